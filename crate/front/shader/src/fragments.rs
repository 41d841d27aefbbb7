//! What only fragment shaders do: derivatives and interpolation.

use phiscope_core::ir::{Builder, DerefStep, Intrinsic, Value};
use phiscope_core::opcode::Family;

use crate::{Leaves, Read, vectors};

/// The sum of the sizes of two derivatives.
pub fn width(builder: &mut Builder, value: Value, derivatives: [Intrinsic; 2]) -> Value {
    let size = builder.size_of(value);
    let sizes = derivatives.map(|derivative| {
        let change = builder.intrinsic(derivative, size, &[value]);
        builder.alu(Family::Fabs, size, &[change])
    });
    builder.alu(Family::Fadd, size, &sizes)
}

/// `operands` are a pointer to an input, and where to sample it. As in Mesa, a component is
/// picked after its whole vector has been interpolated.
pub fn interpolate(
    builder: &mut Builder,
    intrinsic: Intrinsic,
    mut operands: Leaves,
) -> Read<Value> {
    let func = &builder.func;
    let vector_behind = |pointer: Value| func[pointer].as_deref()?.ty.as_vector();
    let pointer = *operands.first().ok_or("it has too few operands")?;
    let (_, mut size) = vector_behind(pointer).ok_or("it is not given an input")?;
    let mut component = None;
    if func[pointer].as_deref().is_some_and(|deref| deref.step == DerefStep::Array)
        && let [parent, index] = func[pointer].operands[..]
        && let Some((_, whole)) = vector_behind(parent.value)
    {
        operands[0] = parent.value;
        size = whole;
        component = Some(index.value);
    }
    let mut result = builder.intrinsic(intrinsic, size, &operands);
    if let Some(index) = component {
        result = vectors::extract_dynamic(builder, result, index);
    }
    Ok(result)
}
