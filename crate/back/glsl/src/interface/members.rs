//! The members of a buffer whose layout is known: how they are declared, and which one an offset is in.

use phiscope_core::ir::{Layout, LayoutMember, Scalar, Size, Type};

use super::packing::Packing;
use crate::address::Sum;
use crate::names::{Names, member_name};
use crate::place::{Place, Sharing, Step};
use crate::types::{Vector, matrix_name};

pub struct Members {
    /// By offset, and with their names in GLSL.
    members: Vec<LayoutMember>,
    pub packing: Packing,
    /// The definitions that go before the block, and the lines between its braces.
    pub structs: String,
    pub lines: String,
}

impl Members {
    /// `None` if GLSL cannot declare them.
    pub fn of(
        layout: &Layout,
        is_uniform: bool,
        are_global: bool,
        names: &mut Names,
    ) -> Option<Self> {
        let Layout::Struct(mut members) = as_declared(layout) else { return None };
        members.sort_by_key(|member| member.offset);
        let mut packings = Packing::usual_first(is_uniform).into_iter();
        let (packing, gaps) =
            packings.find_map(|packing| Some((packing, packing.gaps(&members)?)))?;

        let mut structs = String::new();
        let mut lines = String::new();
        for (member, has_gap) in members.iter_mut().zip(gaps) {
            if are_global {
                member.name = names.take(&member.name, "member");
            }
            let offset = match has_gap {
                true => format!("layout(offset = {}) ", member.offset),
                false => String::new(),
            };
            lines += &format!("    {offset}{};\n", declarator(member, &mut structs, names));
        }
        (!members.is_empty()).then_some(Self { members, packing, structs, lines })
    }

    /// The member of the block, the steps into that, and the type that they lead to.
    pub fn find(&self, mut offset: Sum, size: Size) -> Option<(&str, Vec<Step>, Type)> {
        let outermost = member_at(&self.members, &mut offset)?;
        let mut layout = &outermost.layout;
        let mut place = Place::global("", Sharing::ReadOnly, Type::Unknown);
        loop {
            match layout {
                Layout::Struct(members) => {
                    let member = member_at(members, &mut offset)?;
                    place.steps.push(Step::Member(member.name.clone()));
                    layout = &member.layout;
                }
                Layout::Array { element, stride, length, .. } => {
                    let index = offset.take_strides(*stride as i64);
                    place.steps.push(Step::element(index, length.map(u64::from)));
                    layout = element;
                }
                &Layout::Vector { scalar, size: whole, .. } => {
                    place.ty = Type::vector(scalar, whole);
                    let part = part_of_vector(place, offset, size)?;
                    return Some((&outermost.name, part.steps, part.ty));
                }
            }
        }
    }

    /// The name, the offset and the stride of the array that runs to the end of the buffer.
    pub fn last_array(&self) -> Option<(&str, u64, u64)> {
        let last = self.members.last()?;
        let Layout::Array { stride, length: None, .. } = last.layout else { return None };
        Some((&last.name, last.offset, stride))
    }
}

/// Leaves the offset as it is within the member.
fn member_at<'a>(members: &'a [LayoutMember], offset: &mut Sum) -> Option<&'a LayoutMember> {
    let member = members.iter().rfind(|member| member.offset as i64 <= offset.constant)?;
    offset.constant -= member.offset as i64;
    Some(member)
}

fn part_of_vector(vector: Place, mut offset: Sum, size: Size) -> Option<Place> {
    let index = offset.take_strides(i64::from(size.bits / 8).max(1));
    if Vector::of(&vector.ty).size.bits != size.bits || offset.as_constant() != Some(0) {
        return None;
    }
    match index.as_constant() {
        Some(first) => vector.components(first.try_into().ok()?, size.width),
        None if size.width == 1 => vector.element(index).ok(),
        None => None,
    }
}

/// With GLSL's names. A `bool` is a word there, and a row-major matrix becomes an array of its rows.
fn as_declared(layout: &Layout) -> Layout {
    match layout {
        &Layout::Vector { scalar: Scalar::Bool, size, .. } => {
            Layout::Vector { scalar: Scalar::Uint, size: Size { bits: 32, ..size }, stride: 4 }
        }
        Layout::Vector { .. } => layout.clone(),
        &Layout::Array { ref element, stride, length, is_matrix } => match (&**element, length) {
            (&Layout::Vector { scalar, size, stride: between_rows }, Some(columns))
                if is_matrix && between_rows > stride =>
            {
                let row =
                    Layout::Vector { scalar, size: Size { width: columns as u8, ..size }, stride };
                let length = Some(size.width.into());
                Layout::Array {
                    element: Box::new(row),
                    stride: between_rows,
                    length,
                    is_matrix: false,
                }
            }
            _ => {
                Layout::Array { element: Box::new(as_declared(element)), stride, length, is_matrix }
            }
        },
        Layout::Struct(members) => {
            let declared = |member: &LayoutMember| LayoutMember {
                name: member_name(&member.name),
                offset: member.offset,
                layout: as_declared(&member.layout),
            };
            Layout::Struct(members.iter().map(declared).collect())
        }
    }
}

/// A layout has no names for its structs, so each is named after the member that holds it.
fn declarator(member: &LayoutMember, structs: &mut String, names: &mut Names) -> String {
    let mut brackets = String::new();
    let mut layout = &member.layout;
    let base = loop {
        match layout {
            &Layout::Vector { scalar, size, .. } => break Type::vector(scalar, size).to_string(),
            Layout::Array { element, length: Some(columns), is_matrix: true, .. }
                if let Layout::Vector { scalar, size, .. } = **element =>
            {
                break matrix_name(Vector { scalar, size }, *columns);
            }
            Layout::Array { element, length, .. } => {
                brackets += &length.map_or("[]".into(), |length| format!("[{length}]"));
                layout = element;
            }
            Layout::Struct(members) => {
                let mut lines = String::new();
                for member in members {
                    lines += &format!("    {};\n", declarator(member, structs, names));
                }
                let name = names.take(&format!("{}_struct", member.name), "");
                *structs += &format!("struct {name} {{\n{lines}}};\n\n");
                break name;
            }
        }
    };
    format!("{base} {}{brackets}", member.name)
}
