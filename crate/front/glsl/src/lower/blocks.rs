//! Blocks: `uniform Scene { … } scene;` and its kin. Buffers are reached by byte offsets.

use std::rc::Rc;
use std::sync::Arc;

use glsl_lang::ast::Block;
use phiscope_core::ir::{self, Mode};
use phiscope_front_shader::Read;
use phiscope_front_shader::bindings::PLAIN_UNIFORMS;
use phiscope_front_shader::bytes::{Bytes, Index};
use phiscope_front_shader::layout::layout_of;
use phiscope_front_shader::place::{MemberVariable, Place};
use phiscope_front_shader::slots::location_count;
use phiscope_front_shader::space::Memory;
use phiscope_front_shader::types::Type;

use super::Lowering;
use super::globals::resource_location;
use super::qualifiers::{Qualifiers, Storage};
use super::scopes::{Access, Symbol, Variable};
use super::specifiers::Member;
use crate::block_layout::{Field, Packing};
use crate::types::is_unsized;

impl Lowering<'_> {
    pub fn block(&mut self, block: &Block) -> Read {
        let qualifiers = self.qualifiers(Some(&block.qualifier))?;
        let members = self.members(&block.fields)?;
        self.at(&block.name);
        match qualifiers.storage {
            Some(Storage::Uniform) if qualifiers.is_push_constant => {
                self.buffer(block, &members, &qualifiers, Memory::PushConstants)
            }
            Some(Storage::Uniform) if block.name.as_str() == PLAIN_UNIFORMS => {
                for member in &members {
                    self.move_to(member.span);
                    let variable =
                        self.uniform(member.name, member.ty.clone(), &Qualifiers::default())?;
                    self.scopes.declare(member.name, Symbol::Variable(variable))?;
                }
                Ok(())
            }
            Some(Storage::Uniform) => self.buffer(block, &members, &qualifiers, Memory::Uniform),
            Some(Storage::Buffer) => self.buffer(block, &members, &qualifiers, Memory::Storage),
            Some(Storage::Out) if block.name.as_str() == "gl_PerVertex" => {
                for member in &members {
                    self.move_to(member.span);
                    self.redeclare_built_in(member.name, &member.ty)?;
                }
                Ok(())
            }
            Some(Storage::In | Storage::Out) => self.interface_block(block, &members, &qualifiers),
            Some(Storage::Shared) => Err("a `shared` block is not supported".into()),
            Some(Storage::InOut) | None => {
                Err("a block must be `uniform`, `buffer`, `in` or `out`".into())
            }
        }
    }

    fn buffer(
        &mut self,
        block: &Block,
        members: &[Member],
        qualifiers: &Qualifiers,
        memory: Memory,
    ) -> Read {
        let laid_out = self.lay_out(block.name.as_str(), members, qualifiers, memory)?;
        let instance = block.identifier.as_ref();
        let brackets = instance.and_then(|instance| instance.array_spec.as_ref());
        let ty = self.arrayed(laid_out.clone(), brackets)?;
        let name = instance.map_or(&block.name, |instance| &instance.ident);
        self.at(name);

        let (mode, access) = match memory {
            Memory::Uniform => (Mode::Ubo, Access::ReadOnly("a uniform")),
            Memory::PushConstants => (Mode::PushConst, Access::ReadOnly("a push constant")),
            _ if qualifiers.is_read_only => (Mode::Ssbo, Access::ReadOnly("a `readonly` buffer")),
            _ => (Mode::Ssbo, Access::Shared),
        };
        // No instruction uses the variable. It tells which buffer has which number, name and layout.
        let mut declared = ir::Variable::new(name.as_str(), ty.name.clone(), mode);
        declared.layout = layout_of(&laid_out, None, &mut self.budget).map(Arc::new);
        let mut start = Bytes::start_of(memory, 0);
        if memory != Memory::PushConstants {
            let number = self.resource_number(qualifiers, &ty);
            declared.location = Some(resource_location(qualifiers, number));
            start = Bytes::of_binding(memory, number);
        }
        self.add_global(declared, ty.clone(), access);

        // What one member asks for holds for the whole buffer.
        let mut coherence = qualifiers.coherence;
        for member in members {
            coherence = coherence.max(self.qualifiers(member.qualifier)?.coherence);
        }
        self.at(name);
        let whole = Place::in_buffer(start.with_coherence(coherence), ty);
        if instance.is_some() {
            return self.scopes.declare(name.as_str(), Symbol::Place(whole, access));
        }
        for (position, member) in (0..).zip(members) {
            self.move_to(member.span);
            let place = whole.step(&mut self.builder, Index::Constant(position))?;
            self.scopes.declare(member.name, Symbol::Place(place, access))?;
        }
        Ok(())
    }

    fn lay_out(
        &mut self,
        name: &str,
        members: &[Member],
        qualifiers: &Qualifiers,
        memory: Memory,
    ) -> Read<Rc<Type>> {
        let (defaults, usual) = match memory {
            Memory::Uniform => (self.globals.uniform_defaults.clone(), Packing::Std140),
            Memory::PushConstants => (Qualifiers::default(), Packing::Std430),
            _ => (self.globals.buffer_defaults.clone(), Packing::Std430),
        };
        let mut fields = Vec::new();
        for (index, member) in members.iter().enumerate() {
            let inherited = Qualifiers { storage: None, ..qualifiers.clone() };
            let own = self.qualifiers_over(inherited, member.qualifier)?;
            self.move_to(member.span);
            if is_unsized(&member.ty) && index + 1 < members.len() {
                return Err("only a block's last array may have no length".into());
            }
            self.spend(declared_parts(&member.ty, self.budget))?;
            fields.push(Field {
                name: member.name.into(),
                ty: member.ty.clone(),
                is_row_major: own.is_row_major.or(defaults.is_row_major).unwrap_or(false),
                offset: own.offset.map(u64::from),
                alignment: own.align.map(u64::from),
            });
        }
        let name = self.struct_of(name, members)?.name.clone();
        qualifiers.packing.or(defaults.packing).unwrap_or(usual).block(name, fields)
    }

    /// As in Mesa, each member is a variable of its own.
    fn interface_block(
        &mut self,
        block: &Block,
        members: &[Member],
        qualifiers: &Qualifiers,
    ) -> Read {
        let instance = block.identifier.as_ref();
        if instance.is_some_and(|instance| instance.array_spec.is_some()) {
            return Err("an array of input or output blocks is not supported".into());
        }
        let is_output = qualifiers.storage == Some(Storage::Out);
        let mut variables = Vec::new();
        let mut inherited = qualifiers.clone();
        for member in members {
            let own = self.qualifiers_over(inherited.clone(), member.qualifier)?;
            self.move_to(member.span);
            let name = match instance {
                Some(instance) => format!("{}.{}", instance.ident.as_str(), member.name),
                None => member.name.into(),
            };
            let variable = self.interface_variable(&name, member.ty.clone(), &own, is_output)?;
            // A member with no location follows the one before it.
            let count = location_count(&member.ty) as u32;
            inherited.location = own.location.map(|location| location.saturating_add(count));
            if instance.is_none() {
                self.scopes.declare(member.name, Symbol::Variable(variable.clone()))?;
            }
            let Variable { var, mode, ty, .. } = variable;
            variables.push(MemberVariable { var, mode, ty });
        }
        let Some(instance) = instance else { return Ok(()) };
        let place =
            Place::of_split_block(variables.into(), self.struct_of(block.name.as_str(), members)?);
        let access = if is_output { Access::Private } else { Access::ReadOnly("an input") };
        self.at(&instance.ident);
        self.scopes.declare(instance.ident.as_str(), Symbol::Place(place, access))
    }
}

/// How many parts a layout of the type has, where an array has one element. It stops past `most`.
fn declared_parts(ty: &Type, most: usize) -> usize {
    let mut left = most;
    match layout_of(ty, None, &mut left) {
        Some(_) => most - left,
        None => usize::MAX,
    }
}
