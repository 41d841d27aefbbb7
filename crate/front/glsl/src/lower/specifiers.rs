//! Types as the source writes them: names, structs and arrays.

use std::rc::Rc;

use glsl_lang::ast::{
    ArraySpecifier, ArraySpecifierDimensionData, StructFieldSpecifier, StructSpecifier,
    TypeQualifier, TypeSpecifier, TypeSpecifierNonArrayData,
};
use phiscope_core::ir::{self, Span};
use phiscope_core::limits;
use phiscope_front_shader::Read;
use phiscope_front_shader::types::{DeclaredMember, DeclaredStruct, Type};
use rustc_hash::FxHashSet;

use super::Lowering;
use super::access::with_suggestion;
use super::scopes::Symbol;
use crate::types::{built_in_type, is_unsized, is_void};

/// A member of a struct or a block.
pub struct Member<'a> {
    pub name: &'a str,
    pub ty: Rc<Type>,
    pub qualifier: Option<&'a TypeQualifier>,
    pub span: Span,
}

const COMMON_TYPES: [&str; 8] =
    ["float", "int", "uint", "bool", "vec2", "vec3", "vec4", "sampler2D"];

impl Lowering<'_> {
    pub fn type_of(&mut self, specifier: &TypeSpecifier) -> Read<Rc<Type>> {
        self.at(&specifier.ty);
        let ty = match &specifier.ty.content {
            TypeSpecifierNonArrayData::Void => Rc::new(Type::void()),
            TypeSpecifierNonArrayData::Struct(declared) => {
                self.nested(|this| this.structure(declared))?
            }
            _ => self.type_named(&self.syntax.first_token(&specifier.ty).text)?,
        };
        self.arrayed(ty, specifier.array_specifier.as_ref())
    }

    fn type_named(&self, name: &str) -> Read<Rc<Type>> {
        if let Some(Symbol::Struct(ty)) = self.scopes.find(name) {
            return Ok(ty.clone());
        }
        built_in_type(name).ok_or_else(|| {
            let message = format!("`{name}` is not a type that phiscope knows");
            with_suggestion(message, name, self.scopes.struct_names().chain(COMMON_TYPES))
        })
    }

    pub fn arrayed(
        &mut self,
        mut ty: Rc<Type>,
        brackets: Option<&ArraySpecifier>,
    ) -> Read<Rc<Type>> {
        for dimension in brackets.iter().flat_map(|brackets| brackets.dimensions.iter().rev()) {
            let length = match &dimension.content {
                ArraySpecifierDimensionData::Unsized => None,
                ArraySpecifierDimensionData::ExplicitlySized(expr) => {
                    let length = self.constant_integer(expr, "an array's length")?;
                    let allowed = u32::try_from(length).ok().filter(|&length| length > 0);
                    Some(allowed.ok_or_else(|| format!("an array's length cannot be {length}"))?)
                }
            };
            if is_void(&ty) {
                return Err("there are no arrays of `void`".into());
            }
            ty = within_depth(Type::array(ty, length, None))?;
        }
        Ok(ty)
    }

    fn structure(&mut self, declared: &StructSpecifier) -> Read<Rc<Type>> {
        let members = self.members(&declared.fields)?;
        if let Some(member) = members.iter().find(|member| is_unsized(&member.ty)) {
            self.move_to(member.span);
            return Err("an array in a struct needs a length".into());
        }
        let name = declared.name.as_ref().map_or("anonymous", |name| name.as_str());
        let ty = self.struct_of(name, &members)?;
        if let Some(name) = &declared.name {
            self.at(name);
            self.scopes.declare(name.as_str(), Symbol::Struct(ty.clone()))?;
        }
        Ok(ty)
    }

    pub fn struct_of(&mut self, name: &str, members: &[Member]) -> Read<Rc<Type>> {
        let mut declared = Vec::new();
        for member in members {
            let name = member.name.into();
            declared.push(DeclaredMember {
                name,
                ty: member.ty.clone(),
                offset: None,
                matrix: None,
            });
        }
        within_depth(Type::structure(DeclaredStruct {
            id: 0,
            name: ir::Type::Named(self.type_names.unique(name).into()),
            members: declared,
            is_packed: false,
            is_buffer_block: false,
        }))
    }

    pub fn members<'f>(&mut self, fields: &'f [StructFieldSpecifier]) -> Read<Vec<Member<'f>>> {
        let mut members = Vec::new();
        let mut names = FxHashSet::default();
        for field in fields {
            let base = self.type_of(&field.ty)?;
            for declarator in &field.identifiers {
                let ty = self.arrayed(base.clone(), declarator.array_spec.as_ref())?;
                let name = declarator.ident.as_str();
                self.at(&declarator.ident);
                if is_void(&ty) {
                    return Err("a member cannot be `void`".into());
                }
                if !names.insert(name) {
                    return Err(format!("there is already a member `{name}`"));
                }
                members.push(Member {
                    name,
                    ty,
                    qualifier: field.qualifier.as_ref(),
                    span: self.span,
                });
            }
        }
        if members.is_empty() {
            return Err("a struct or a block needs a member".into());
        }
        Ok(members)
    }
}

fn within_depth(ty: Type) -> Read<Rc<Type>> {
    if ty.depth > limits::TYPE_NESTING {
        return Err(format!("types may nest {} deep", limits::TYPE_NESTING));
    }
    Ok(Rc::new(ty))
}
