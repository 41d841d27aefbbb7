//! Undeclares the locals that no instruction mentions.

use crate::ir::{DerefStep, Function, Local, Var};

/// Returns those that it removes.
pub fn remove_unused_locals(func: &mut Function) -> Vec<Local> {
    let mut is_mentioned = func.locals.side_table(false);
    for (_, value) in func.placed() {
        if let Some(deref) = func[value].as_deref()
            && let DerefStep::Var(Var::Local(local)) = deref.step
        {
            is_mentioned[local] = true;
        }
    }
    func.declared.extract_if(.., |local| !is_mentioned[*local]).collect()
}
