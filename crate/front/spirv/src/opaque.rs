//! What the machines cannot compute: images, and every instruction with no translation.

use std::sync::Arc;

use phiscope_core::ir::{self, Inst, Operand, Size, Tex, Value};
use rspirv::grammar::{OperandKind, OperandQuantifier};
use rspirv::spirv::Op;

use super::binary::Instruction;
use super::translator::{Leaves, Meaning, Translator};
use super::types::Shape;
use crate::{Id, Read};

/// The ids that each bit of an image instruction's mask brings, by their roles in Mesa.
const IMAGE_OPERANDS: [&[&str]; 8] = [
    &["bias"],
    &["lod"],
    &["ddx", "ddy"],
    &["offset"],
    &["offset"],
    &["offsets"],
    &["ms_index"],
    &["min_lod"],
];

impl Translator<'_> {
    pub fn image(&mut self, instruction: &Instruction) -> Read<Option<Meaning>> {
        let (opname, operands) = (instruction.grammar.opname, instruction.operands);
        let (name, mut roles) = match instruction.op() {
            Op::SampledImage => {
                return Ok(Some(Meaning::SampledImage {
                    image: self.value(operands[0])?,
                    sampler: self.value(operands[1])?,
                }));
            }
            Op::ImageFetch => ("txf", vec!["coord"]),
            Op::ImageGather => ("tg4", vec!["coord", "component"]),
            Op::ImageDrefGather => ("tg4", vec!["coord", "comparator"]),
            Op::ImageQuerySizeLod => ("txs", vec!["lod"]),
            Op::ImageQuerySize => ("txs", vec![]),
            Op::ImageQueryLod => ("lod", vec!["coord"]),
            Op::ImageQueryLevels => ("query_levels", vec![]),
            Op::ImageQuerySamples => ("texture_samples", vec![]),
            _ if opname.starts_with("ImageSample") && opname.ends_with("Lod") => {
                let coord = if opname.contains("Proj") { "projective_coord" } else { "coord" };
                (
                    "tex",
                    if opname.contains("Dref") { vec![coord, "comparator"] } else { vec![coord] },
                )
            }
            _ => return Ok(None),
        };
        let (fixed, optional) = operands[1..].split_at(roles.len());
        let (mask, optional) = optional.split_first().unwrap_or((&0, &[]));
        roles.extend(
            (0..)
                .zip(IMAGE_OPERANDS)
                .filter(|(bit, _)| mask >> bit & 1 == 1)
                .flat_map(|(_, roles)| roles),
        );
        let variants = [("bias", "txb"), ("lod", "txl"), ("ddx", "txd")];
        let variant = variants.iter().find(|(role, _)| name == "tex" && roles.contains(role));
        let mut sources = vec![("texture_deref", self.value(operands[0])?)];
        if let (_, Meaning::SampledImage { sampler, .. }) = self.meaning(operands[0])? {
            sources.push(("sampler_deref", *sampler));
        }
        for (role, &id) in roles.iter().zip(fixed.iter().chain(optional)) {
            sources.extend(self.leaves(id)?.into_iter().map(|leaf| (*role, leaf)));
        }
        let roles = sources.iter().map(|&(role, _)| role.into()).collect();
        let tex = Tex {
            name: variant.map_or(name, |variant| variant.1).into(),
            roles,
            details: Vec::new(),
        };
        let inst = Inst::new(
            ir::Op::Tex(Arc::new(tex)),
            self.result_size(instruction)?,
            sources.iter().map(|source| source.1.into()),
        );
        Ok(Some(Meaning::Leaves([self.emit(inst)].into())))
    }

    pub fn opaque(&mut self, instruction: &Instruction) -> Read<Leaves> {
        let (ids, literals) = self.ids_and_literals(instruction);
        let (operands, sizes) = (self.all_leaves(&ids)?, self.result_sizes(instruction)?);
        let (known_name, _) = self.operation(instruction);
        let name = mesa_name(instruction.op())
            .map_or_else(|| snake_case(known_name.unwrap_or("ExtInst")), str::to_owned);
        let is_number = |&id: &Id| {
            self.type_of(id)
                .is_ok_and(|ty| matches!(ty.shape, Shape::Vector(..) | Shape::Array { .. }))
        };
        // The extended sets that we know are functions of their operands, unless they take a pointer.
        let is_pure = instruction.op() == Op::ExtInst
            && known_name.is_some()
            && !operands.is_empty()
            && ids.iter().all(is_number);
        let indices = if literals.is_empty() {
            String::new()
        } else {
            format!("literals={}", literals.join("|"))
        };
        if sizes.is_empty() {
            self.emit(crate::translator::named_intrinsic(&name, &indices, Size::NONE, &operands));
        }
        let is_split = sizes.len() > 1;
        let leaf = |(index, size): (usize, Size)| -> Value {
            let name = if is_split { format!("{name}_{index}") } else { name.clone() };
            self.emit(match is_pure {
                true => crate::translator::named_alu(
                    &name,
                    size,
                    operands.iter().copied().map(Operand::from),
                ),
                false => crate::translator::named_intrinsic(&name, &indices, size, &operands),
            })
        };
        Ok(sizes.into_iter().enumerate().map(leaf).collect())
    }

    /// Sorts the operands by the grammar. An id that is no value, such as a function's, counts as a literal.
    fn ids_and_literals(&self, instruction: &Instruction) -> (Vec<Id>, Vec<String>) {
        use OperandKind::{IdMemorySemantics, IdRef, IdScope, ImageOperands};
        let (mut ids, mut literals, mut kinds) =
            (Vec::new(), Vec::new(), instruction.operand_kinds().peekable());
        let (known_name, operands) = self.operation(instruction);
        let mut only_ids_follow = instruction.op() == Op::ExtInst;
        literals.extend(known_name.is_none().then(|| instruction.operands[1].to_string()));
        for &word in operands {
            let kind = kinds.peek().map(|operand| operand.kind);
            kinds.next_if(|operand| operand.quantifier != OperandQuantifier::ZeroOrMore);
            let is_id =
                only_ids_follow || matches!(kind, Some(IdRef | IdScope | IdMemorySemantics));
            match is_id && self.meaning(word).is_ok() {
                true => ids.push(word),
                false => literals.push(word.to_string()),
            }
            only_ids_follow |= kind == Some(ImageOperands);
        }
        (ids, literals)
    }
}

/// Under Mesa's name, the passes know whether an instruction may be moved or removed.
fn mesa_name(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::Kill | Op::TerminateInvocation => "terminate",
        Op::DemoteToHelperInvocation => "demote",
        Op::IsHelperInvocationEXT => "is_helper_invocation",
        Op::ControlBarrier => "control_barrier",
        Op::MemoryBarrier => "memory_barrier",
        Op::ImageRead => "image_deref_load",
        Op::ImageWrite => "image_deref_store",
        Op::ImageTexelPointer => "image_deref_texel_address",
        Op::EmitVertex => "emit_vertex",
        Op::EndPrimitive => "end_primitive",
        Op::DPdx => "ddx",
        Op::DPdy => "ddy",
        Op::DPdxFine => "ddx_fine",
        Op::DPdyFine => "ddy_fine",
        Op::DPdxCoarse => "ddx_coarse",
        Op::DPdyCoarse => "ddy_coarse",
        Op::GroupNonUniformElect => "elect",
        Op::GroupNonUniformAll => "vote_all",
        Op::GroupNonUniformAny => "vote_any",
        Op::GroupNonUniformAllEqual => "vote_ieq",
        Op::GroupNonUniformBallot => "ballot",
        Op::GroupNonUniformBroadcast => "read_invocation",
        Op::GroupNonUniformBroadcastFirst => "read_first_invocation",
        _ => return None,
    })
}

/// `MatrixInverse` becomes `spv_matrix_inverse`.
fn snake_case(name: &str) -> String {
    let mut words = String::from("spv_");
    let previous = std::iter::once(' ').chain(name.chars());
    for (previous, letter) in previous.zip(name.chars()) {
        words.extend((previous.is_lowercase() && letter.is_uppercase()).then_some('_'));
        words.push(letter.to_ascii_lowercase());
    }
    words
}
