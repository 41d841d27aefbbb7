//! Buffers that are still reached through descriptors and derefs, as in Mesa's early dumps.
//!
//! Such a dump names the members that are used, but prints neither their offsets nor the others.
//! So the block is declared with a comment that says so.

use phiscope_core::ir::{Deref, DerefStep, Function, Intrinsic, Mode, Module, Type, Value};

use super::{SET_STEP, binding_qualifiers};
use crate::names::Names;
use crate::place::{Place, Sharing};
use crate::refusal::{Refusal, Written};
use crate::types::Structs;

const WARNING: &str =
    "// The dump does not say where these members lie. They are in the order of their first use.";

#[derive(Default)]
pub struct Described(Vec<Block>);

struct Block {
    mode: Mode,
    /// Push constants have none.
    number: Option<u64>,
    ty: Type,
    name: String,
    instance: String,
}

impl Described {
    pub fn of(module: &Module, structs: &Structs, names: &mut Names) -> Self {
        let mut blocks = Self::default();
        for func in &module.functions {
            for (_, value) in func.placed() {
                let Some(Deref { step, mode, ty }) = func[value].as_deref() else { continue };
                let number = match (step, mode) {
                    (DerefStep::Var(_), Mode::PushConst) => None,
                    (DerefStep::Cast(_), Mode::Ubo | Mode::Ssbo)
                        if let Some(number) = number_of(func, value) =>
                    {
                        Some(number)
                    }
                    _ => continue,
                };
                let Some(declared) = structs.get(ty) else { continue };
                if blocks.find(number, ty).is_some() {
                    continue;
                }
                let is_second = blocks.0.iter().any(|block| block.ty == *ty);
                let name =
                    if is_second { names.take(&declared.name, "") } else { declared.name.clone() };
                let instance = names.take(&name.to_lowercase(), "");
                blocks.0.push(Block { mode: mode.clone(), number, ty: ty.clone(), name, instance });
            }
        }
        blocks
    }

    fn find(&self, number: Option<u64>, ty: &Type) -> Option<Place> {
        let block = self.0.iter().find(|block| block.number == number && block.ty == *ty)?;
        let sharing = if block.mode == Mode::Ssbo { Sharing::Common } else { Sharing::ReadOnly };
        Some(Place::global(&block.instance, sharing, ty.clone()))
    }

    /// `cast` is of a descriptor.
    pub fn place(&self, func: &Function, cast: Value) -> Written<Place> {
        let place = || self.find(Some(number_of(func, cast)?), &func[cast].as_deref()?.ty);
        place()
            .ok_or_else(|| Refusal::no_form("a pointer into a buffer that is chosen at run time"))
    }

    pub fn push_constants(&self, ty: &Type) -> Written<Place> {
        self.find(None, ty).ok_or_else(|| Refusal::no_form("a push constant that is no block"))
    }

    pub fn declarations(&self, module: &Module, structs: &Structs) -> Written<Vec<String>> {
        let mut paragraphs = Vec::new();
        for Block { mode, number, ty, name, instance } in &self.0 {
            let Some(declared) = structs.get(ty) else { continue };
            let place = number.map_or("push_constant".into(), |it| binding_qualifiers(module, it));
            let packing = if *mode == Mode::Ubo { "std140" } else { "std430" };
            let storage = if *mode == Mode::Ssbo { "buffer" } else { "uniform" };
            let lines = structs.members(declared)?;
            paragraphs.push(format!(
                "{WARNING}\nlayout({packing}, {place}) {storage} {name} {{\n{lines}}} {instance};\n"
            ));
        }
        Ok(paragraphs)
    }
}

/// Of the binding behind `cast(@load_vulkan_descriptor (@vulkan_resource_index (0)))`.
fn number_of(func: &Function, cast: Value) -> Option<u64> {
    let descriptor = &func[func[cast].operands.first()?.value];
    let resource = &func[descriptor.operands.first()?.value];
    let is_plain = descriptor.is_intrinsic(Intrinsic::LoadVulkanDescriptor)
        && resource.is_intrinsic(Intrinsic::VulkanResourceIndex)
        && func.constant(resource.operands.first()?.reads(0)) == Some(0);
    let indices = resource.as_intrinsic().filter(|_| is_plain)?.indices();
    let binding = indices.number_of("binding").filter(|&binding| binding < SET_STEP)?;
    indices.number_of("desc_set")?.checked_mul(SET_STEP)?.checked_add(binding)
}
