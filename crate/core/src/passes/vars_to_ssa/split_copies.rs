//! Turns each `copy_deref` of a scalar or vector into a load and a store, which can be promoted.
//!
//! ```text
//! @copy_deref &a, &b     =>     a = b
//! ```

use super::events::PromotionEvent;
use crate::edit::Insertions;
use crate::ir::{Function, Inst, Intrinsic, Size, Value};
use crate::recorder::Recorder;

struct VectorCopy {
    inst: Value,
    to: Value,
    from: Value,
    size: Size,
}

/// Returns whether there were any.
pub fn split_copies(func: &mut Function, recorder: &mut Recorder) -> bool {
    let mut loads = Insertions::default();
    for copy in find_copies(func) {
        recorder.note(|| PromotionEvent::Split { copy: copy.inst });
        let load = func.make_inst(Inst::load(copy.from, copy.size));
        loads.put_before(copy.inst, load);
        func[copy.inst].turn_into(Inst::store(copy.to, load, copy.size.full_mask()));
    }
    loads.finish(func)
}

fn find_copies(func: &Function) -> Vec<VectorCopy> {
    let mut copies = Vec::new();
    for &block in &func.layout {
        for &value in &func[block].insts {
            if let Some(copy) = as_vector_copy(func, value) {
                copies.push(copy);
            }
        }
    }
    copies
}

fn as_vector_copy(func: &Function, inst: Value) -> Option<VectorCopy> {
    let intrinsic = func[inst].as_intrinsic()?;
    if intrinsic.known() != Some(Intrinsic::CopyDeref) || intrinsic.indices().is_volatile() {
        return None;
    }
    let [to, from] = func[inst].operands[..] else { return None };
    let size = pointee_size(func, to.value)?;
    if pointee_size(func, from.value) != Some(size) {
        return None;
    }
    Some(VectorCopy { inst, to: to.value, from: from.value, size })
}

/// `None` unless the pointer is a deref of a scalar or a vector.
fn pointee_size(func: &Function, pointer: Value) -> Option<Size> {
    let (_, size) = func[pointer].as_deref()?.ty.as_vector()?;
    Some(size)
}
