//! The instructions that declare types.

use std::rc::Rc;

use phiscope_core::front::Names;
use phiscope_core::ir::{self, Mode, Scalar, Size};
use phiscope_core::limits::TYPE_NESTING;
use phiscope_front_shader::image::Image;
use phiscope_front_shader::space::{Memory, Space};
use phiscope_front_shader::types::{DeclaredMember, DeclaredStruct, MatrixLayout, Shape, Type};
use rspirv::spirv::{Decoration, Op};

use super::Translator;
use crate::annotations::Subject;
use crate::binary::Instruction;
use crate::{Id, Read};

impl Translator<'_> {
    pub fn ty(&self, id: Id) -> Read<Rc<Type>> {
        self.types.get(&id).cloned().ok_or_else(|| format!("%{id} is not a type"))
    }

    pub fn pointee(&self, pointer: &Type) -> Read<(Space, Rc<Type>)> {
        match &pointer.shape {
            Shape::Pointer { space, pointee, .. } => {
                let pointee = self.ty(*pointee)?;
                match space {
                    Space::Variables(Mode::Uniform) => {
                        Ok((Space::Variables(pointee.uniform_mode()), pointee))
                    }
                    _ => Ok((space.clone(), pointee)),
                }
            }
            _ => Err(format!("a {} stands where a pointer should", pointer.name)),
        }
    }

    /// `kind` is the name for a type that we know nothing else about.
    pub fn declare_type(&mut self, instruction: &Instruction, kind: &str) -> Read {
        let ty = self.make_type(instruction, kind)?;
        if ty.depth > TYPE_NESTING {
            return Err(format!("types nest more than {TYPE_NESTING} deep, which is the limit"));
        }
        let id = match instruction.op() {
            Op::TypeForwardPointer => instruction.operands[0],
            _ => instruction.result,
        };
        self.types.insert(id, Rc::new(ty));
        Ok(())
    }

    fn make_type(&mut self, instruction: &Instruction, kind: &str) -> Read<Type> {
        let id = instruction.result;
        let operands = instruction.operands;
        let stride = self.annotations.decoration(Subject::Id(id), Decoration::ArrayStride);
        Ok(match instruction.op() {
            Op::TypeVoid | Op::TypeFunction => Type::void(),
            Op::TypeBool => Type::vector(Scalar::Bool, Size::BOOL),
            Op::TypeInt => {
                let is_signed = operands[1] != 0;
                Type::number(if is_signed { Scalar::Int } else { Scalar::Uint }, operands[0])?
            }
            Op::TypeFloat => Type::number(Scalar::Float, operands[0])?,
            Op::TypeVector => Type::vector_of(&*self.ty(operands[0])?, operands[1])?,
            Op::TypeMatrix => Type::matrix(self.ty(operands[0])?, operands[1])?,
            Op::TypeArray => {
                let length = self.constant(operands[1]).and_then(|length| length.try_into().ok());
                Type::array(self.ty(operands[0])?, length, stride)
            }
            Op::TypeRuntimeArray => Type::array(self.ty(operands[0])?, None, stride),
            Op::TypeStruct => self.structure(id, operands)?,
            Op::TypePointer => Type::pointer(self.space(operands[0]), operands[1], stride),
            // An `OpTypePointer` takes its place later, and brings the pointee.
            Op::TypeForwardPointer => Type::pointer(self.space(operands[1]), 0, None),
            Op::TypeUntypedPointerKHR => {
                return Err(
                    "phiscope does not support untyped pointers (SPV_KHR_untyped_pointers)".into(),
                );
            }
            Op::TypeImage => {
                // A kernel's images have `void` texels.
                let texel = self.ty(operands[0])?.name.as_vector();
                let image =
                    Image::new(texel.map_or(Scalar::Float, |(scalar, _)| scalar), &operands[1..])?;
                Type::of_image(image, if image.is_storage { "image" } else { "texture" })
            }
            Op::TypeSampledImage => {
                let image = self.ty(operands[0])?.image.ok_or("it is not given an image type")?;
                Type::of_image(image.sampled(), "sampler")
            }
            Op::TypeSampler => Type::handle("sampler"),
            _ => Type::handle(kind),
        })
    }

    fn space(&self, storage_class: u32) -> Space {
        match Space::of(storage_class) {
            Space::Variables(Mode::Generic) if self.survey.generic_means_buffer => {
                Space::Bytes(Memory::Storage)
            }
            space => space,
        }
    }

    fn structure(&mut self, id: Id, member_types: &[Id]) -> Read<Type> {
        let mut members = Vec::new();
        let mut names = Names::default();
        for (index, &ty) in (0..).zip(member_types) {
            let subject = Subject::Member(id, index);
            let name = match self.annotations.name(subject) {
                Some(name) => names.unique(name),
                None => names.unique(&format!("field{index}")),
            };
            members.push(DeclaredMember {
                name,
                ty: self.ty(ty)?,
                offset: self.annotations.decoration(subject, Decoration::Offset).map(u64::from),
                matrix: self.matrix_layout(subject),
            });
        }
        Ok(Type::structure(DeclaredStruct {
            id,
            name: self.struct_name(id),
            members,
            is_packed: self.annotations.has(Subject::Id(id), Decoration::CPacked),
            is_buffer_block: self.annotations.has(Subject::Id(id), Decoration::BufferBlock),
        }))
    }

    fn matrix_layout(&self, member: Subject) -> Option<MatrixLayout> {
        Some(MatrixLayout {
            stride: self.annotations.decoration(member, Decoration::MatrixStride)?.into(),
            is_row_major: self.annotations.has(member, Decoration::RowMajor),
        })
    }

    /// A struct that is called `vec3` would read back as a vector.
    fn struct_name(&mut self, id: Id) -> ir::Type {
        let wanted = match self.annotations.name(Subject::Id(id)) {
            Some(name) if ir::Type::parse(name).as_vector().is_none() => name,
            _ => "Struct",
        };
        ir::Type::parse(&self.type_names.unique(wanted))
    }
}
