//! Backward slices: the instructions that may feed one, the nearest first.

use rustc_hash::FxHashSet;

use crate::ir::{Function, Inst, InstId, Intrinsic, Module, Op};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Through {
    Operands,
    /// Also from a load to the stores that it may read, and across calls.
    Everything,
}

/// Breadth first from `start`, which is the first of them.
pub(super) fn backward_slice(
    module: &Module,
    start: InstId,
    through: Through,
    limit: usize,
) -> Vec<InstId> {
    let mut found = vec![start];
    let mut known = FxHashSet::from_iter([start]);
    let mut visited = 0;
    while visited < found.len() && found.len() < limit {
        let id = found[visited];
        visited += 1;
        let operands = module.inst(id).operands.iter();
        let mut feeders: Vec<_> =
            operands.map(|operand| InstId { value: operand.value, ..id }).collect();
        if through == Through::Everything {
            feeders.extend(distant_feeders(module, id));
        }
        found.extend(feeders.into_iter().filter(|&feeder| known.insert(feeder)));
    }
    found.truncate(limit);
    found
}

fn distant_feeders(module: &Module, id: InstId) -> Vec<InstId> {
    let func = &module.functions[id.function];
    let inst = &func[id.value];
    let within = |function: usize, feeds: &dyn Fn(&Function, &Inst) -> bool| {
        let other = &module.functions[function];
        let values = other.placed().filter(|&(_, value)| feeds(other, &other[value]));
        values.map(|(_, value)| InstId { function, value }).collect::<Vec<_>>()
    };
    match &inst.op {
        Op::Load { .. } => {
            let root = func.root_variable(inst.operands[0].value);
            within(id.function, &|func, store| {
                matches!(store.op, Op::Store { .. })
                    && func.root_variable(store.operands[0].value) == root
            })
        }
        Op::Call(callee) => module.function_named(callee).map_or(Vec::new(), |callee| {
            within(callee, &|_, result| result.is_intrinsic(Intrinsic::Result))
        }),
        _ if inst.is_intrinsic(Intrinsic::LoadShared) => {
            within(id.function, &|_, store| store.is_intrinsic(Intrinsic::StoreShared))
        }
        _ if inst.is_intrinsic(Intrinsic::LoadParam) => {
            let calls_it = |_: &Function, call: &Inst| matches!(&call.op, Op::Call(name) if **name == func.name);
            (0..module.functions.len()).flat_map(|caller| within(caller, &calls_it)).collect()
        }
        _ => Vec::new(),
    }
}
