//! GLSL's rules for laying out a block, and whether they give the bytes that a buffer has.

use phiscope_core::ir::{Layout, LayoutMember};

#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    Std140,
    Std430,
    Scalar,
}

/// In bytes.
#[derive(Clone, Copy)]
struct Extent {
    size: u64,
    alignment: u64,
}

impl Packing {
    pub fn usual_first(is_uniform: bool) -> [Self; 3] {
        match is_uniform {
            true => [Self::Std140, Self::Std430, Self::Scalar],
            false => [Self::Std430, Self::Std140, Self::Scalar],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Std140 => "std140",
            Self::Std430 => "std430",
            Self::Scalar => "scalar",
        }
    }

    pub fn extension(self, is_uniform: bool) -> Option<&'static str> {
        let is_needed = self == Self::Scalar || (self == Self::Std430 && is_uniform);
        is_needed.then_some("GL_EXT_scalar_block_layout")
    }

    /// For each member of a block, whether it has to state its offset. `None` if even that will not do.
    pub fn gaps(self, members: &[LayoutMember]) -> Option<Vec<bool>> {
        let mut gaps = Vec::new();
        let mut end = 0;
        for (position, member) in members.iter().enumerate() {
            let is_last = position + 1 == members.len();
            let Extent { size, alignment } = self.extent(&member.layout, is_last)?;
            if member.offset < end || member.offset % alignment != 0 {
                return None;
            }
            gaps.push(member.offset != end.next_multiple_of(alignment));
            end = member.offset.checked_add(size).filter(|&end| end < 1 << 31)?;
        }
        Some(gaps)
    }

    /// `None` if a part of it lies elsewhere than these rules put it.
    fn extent(self, layout: &Layout, may_be_unsized: bool) -> Option<Extent> {
        match layout {
            Layout::Vector { size, stride, .. } => {
                let component = u64::from(size.bits / 8);
                let width = u64::from(size.width);
                let aligned_width =
                    if self == Self::Scalar { 1 } else { width.next_power_of_two() };
                let is_plain = component > 0 && width <= 4 && (width == 1 || *stride == component);
                is_plain.then_some(Extent {
                    size: component * width,
                    alignment: component * aligned_width,
                })
            }
            Layout::Array { element, stride, length, .. } => {
                let element = self.extent(element, false)?;
                let alignment = self.alignment_of_aggregate(element.alignment);
                let length = length.map(u64::from).or(may_be_unsized.then_some(0))?;
                let size = stride.checked_mul(length).filter(|&size| size < 1 << 31)?;
                (*stride == element.size.next_multiple_of(alignment))
                    .then_some(Extent { size, alignment })
            }
            Layout::Struct(members) => {
                let mut end = 0u64;
                let mut alignment = self.alignment_of_aggregate(1);
                for member in members {
                    let extent = self.extent(&member.layout, false)?;
                    if member.offset != end.next_multiple_of(extent.alignment) {
                        return None;
                    }
                    end = member.offset + extent.size;
                    alignment = alignment.max(extent.alignment);
                }
                let size = if self == Self::Scalar { end } else { end.next_multiple_of(alignment) };
                (size > 0).then_some(Extent { size, alignment })
            }
        }
    }

    fn alignment_of_aggregate(self, of_parts: u64) -> u64 {
        if self == Self::Std140 { of_parts.max(16) } else { of_parts }
    }
}
