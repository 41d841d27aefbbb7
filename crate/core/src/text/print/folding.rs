//! Which instructions the short form writes inside others.
//!
//! Constants, undefs and paths to variables fold into every use. A load folds into its one use,
//! and a computation into the one store that takes it, unless a write comes between.

use rustc_hash::FxHashMap;

use crate::ir::{
    DerefStep, Effect, Function, Inst, Intrinsic, Module, Op, Size, Swizzle, Table, Type, Value,
};

pub(super) struct Folding {
    pub is_hidden: Table<Value, bool>,
    /// The derefs that can be written like `table[i].low`.
    pub is_path: Table<Value, bool>,
}

/// The type of each field of each struct, as the module's derefs show them.
pub(super) type Fields = FxHashMap<(Type, std::sync::Arc<str>), Type>;

/// Steps in a path, and loads within loads.
const DEPTH: u8 = 8;

pub(super) fn fields(module: &Module) -> Fields {
    let mut fields = Fields::default();
    for func in &module.functions {
        let depths = path_depths(module, func, None);
        for (_, value) in func.placed().filter(|&(_, value)| depths[value] > 0) {
            if let Some(key) = field_key(func, &func[value]) {
                fields.entry(key).or_insert_with(|| {
                    func[value].as_deref().map_or(Type::parse(""), |deref| deref.ty.clone())
                });
            }
        }
    }
    fields
}

fn field_key(func: &Function, inst: &Inst) -> Option<(Type, std::sync::Arc<str>)> {
    let DerefStep::Field(field) = &inst.as_deref()?.step else { return None };
    Some((func[inst.operands[0].value].as_deref()?.ty.clone(), field.clone()))
}

/// The length of each path from which the reader would rebuild the very same deref; else 0.
fn path_depths(module: &Module, func: &Function, fields: Option<&Fields>) -> Table<Value, u8> {
    let mut depths = func.insts.side_table(0);
    for (_, value) in func.placed() {
        let inst = &func[value];
        let Some(deref) = inst.as_deref().filter(|_| inst.size == Size::WORD) else { continue };
        let parent =
            inst.operands.first().filter(|parent| (1..DEPTH).contains(&depths[parent.value]));
        let parent =
            parent.and_then(|parent| Some((func[parent.value].as_deref()?, depths[parent.value])));
        depths[value] = match (&deref.step, parent.filter(|(parent, _)| parent.mode == deref.mode))
        {
            (&DerefStep::Var(var), _) => {
                let variable = module.variable(func, var);
                u8::from(
                    variable.ty == deref.ty
                        && variable.mode == deref.mode
                        && !variable.name.contains('"'),
                )
            }
            (DerefStep::Array, Some((parent, depth)))
                if parent.ty.element().as_ref() == Some(&deref.ty) =>
            {
                depth + 1
            }
            (DerefStep::Field(name), Some((parent, depth)))
                if parent.ty.as_vector().is_none() && !name.contains('"') =>
            {
                let agrees = |fields: &Fields| {
                    field_key(func, inst).and_then(|key| fields.get(&key)) == Some(&deref.ty)
                };
                if fields.is_none_or(agrees) { depth + 1 } else { 0 }
            }
            _ => 0,
        };
    }
    depths
}

impl Folding {
    pub fn new(module: &Module, func: &Function, fields: &Fields) -> Self {
        let is_path =
            path_depths(module, func, Some(fields)).values().map(|&depth| depth > 0).collect();
        let mut folding = Self { is_hidden: func.insts.side_table(false), is_path };
        let (mut uses, mut needs_name) =
            (func.insts.side_table(0u32), func.insts.side_table(false));
        for (_, user) in func.placed() {
            for operand in &func[user].operands {
                uses[operand.value] += 1;
                let is_literal = func[operand.value].is_literal();
                needs_name[operand.value] |= !match &func[user].op {
                    Op::Phi => is_literal,
                    Op::Tex(_) => folding.is_path[operand.value],
                    Op::Deref(_) => folding.is_path[user],
                    Op::UnknownAlu(_) => !is_literal && !folding.is_path[operand.value],
                    Op::Alu(..) => !folding.is_path[operand.value],
                    _ => true,
                };
            }
        }
        for condition in func.layout.iter().filter_map(|&block| func[block].seam.condition()) {
            uses[condition] += 1;
            needs_name[condition] |= folding.is_path[condition];
        }
        let may_hide =
            |value: Value| uses[value] > 0 && !needs_name[value] && !func[value].label.is_named();
        // For a value with one use: the stretch between writes in which it would be written out,
        // and how deep.
        let mut written_at = func.insts.side_table(None);
        let mut stretch = 0u32;
        for &block in &func.layout {
            stretch += 1;
            let condition = func[block].seam.condition().filter(|_| func[block].jump.is_none());
            condition
                .into_iter()
                .for_each(|value| written_at[value] = Some((stretch, 0, Site::Condition)));
            for &value in func[block].insts.iter().rev() {
                let inst = &func[value];
                let site = written_at[value]
                    .filter(|&(at, depth, _)| uses[value] == 1 && at == stretch && depth < DEPTH);
                let is_constant = inst.is_literal() || folding.is_path[value];
                let folds = is_constant
                    || site.is_some_and(|(_, _, site)| folding.folds_into(func, inst, site));
                folding.is_hidden[value] = may_hide(value) && folds;
                stretch += u32::from(inst.effect() == Effect::Writes);
                let depth = if folding.is_hidden[value] {
                    site.map(|(_, depth, _)| depth + 1)
                } else {
                    Some(0)
                };
                for (index, operand) in inst.operands.iter().enumerate() {
                    let site = match index == 1 && folding.is_assignment(func, inst) {
                        true if partial_mask(func, inst).is_some() => Site::PartlyStored,
                        true if func[inst.operands[0].value].operands.is_empty() => {
                            Site::StoredInVariable
                        }
                        true => Site::Stored,
                        false => Site::Operand,
                    };
                    written_at[operand.value] = depth.map(|depth| (stretch, depth, site));
                }
            }
        }
        folding
    }

    fn folds_into(&self, func: &Function, inst: &Inst, site: Site) -> bool {
        match &inst.op {
            Op::Load { .. } => self.is_plain_access(func, inst),
            Op::Intrinsic(any)
                if any.known() == Some(Intrinsic::Any) && site == Site::Condition =>
            {
                is_any(inst) && inst.size == Size::BOOL
            }
            Op::Intrinsic(_) => {
                // The target's indices are read first, so they must not see the effect.
                site == Site::StoredInVariable
                    || (site == Site::Stored && inst.effect() != Effect::Writes)
            }
            Op::Alu(opcode, flags) if site == Site::PartlyStored => {
                opcode.name() == "mov" && *flags == Default::default()
            }
            Op::Alu(..) => matches!(site, Site::Stored | Site::StoredInVariable),
            _ => false,
        }
    }

    /// A load or store that can be written as its path alone.
    pub fn is_plain_access(&self, func: &Function, inst: &Inst) -> bool {
        let moved = match inst.op {
            Op::Load { access: None } => inst.size,
            Op::Store { mask, access: None }
                if (1..=func[inst.operands[1].value].size.full_mask()).contains(&mask) =>
            {
                func[inst.operands[1].value].size
            }
            _ => return false,
        };
        let pointer = inst.operands[0].value;
        let held = func[pointer].as_deref().and_then(|deref| deref.ty.as_vector());
        self.is_path[pointer]
            && !func[pointer].label.is_named()
            && held.is_some_and(|(_, size)| size == moved)
    }

    pub fn is_assignment(&self, func: &Function, inst: &Inst) -> bool {
        matches!(inst.op, Op::Store { .. }) && self.is_plain_access(func, inst)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Site {
    Operand,
    Stored,
    StoredInVariable,
    PartlyStored,
    Condition,
}

/// The components that a store writes, unless it writes all.
pub(super) fn partial_mask(func: &Function, store: &Inst) -> Option<Swizzle> {
    let Op::Store { mask, .. } = store.op else { return None };
    (mask != func[store.operands[1].value].size.full_mask()).then(|| Swizzle::of_mask(mask))
}

/// Written as `?`.
pub(super) fn is_any(inst: &Inst) -> bool {
    matches!(&inst.op, Op::Intrinsic(any) if any.known() == Some(Intrinsic::Any) && any.indices().is_empty())
        && inst.operands.is_empty()
        && inst.has_result()
}
