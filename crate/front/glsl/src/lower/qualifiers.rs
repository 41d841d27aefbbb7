//! What the words before a type say. One that would change the meaning, and is not known, is refused.

use glsl_lang::ast::{
    Expr, InterpolationQualifierData, LayoutQualifierSpecData, StorageQualifierData, TypeQualifier,
    TypeQualifierSpecData,
};
use phiscope_front_shader::Read;
use phiscope_front_shader::bytes::Coherence;

use super::Lowering;
use crate::Stage;
use crate::block_layout::Packing;
use crate::built_ins::image_format;
use crate::words::is_among;

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    In,
    Out,
    InOut,
    Uniform,
    Buffer,
    Shared,
}

#[derive(Clone, Copy, Default)]
pub enum Interpolation {
    #[default]
    Smooth,
    Flat,
    NoPerspective,
}

#[derive(Clone, Default)]
pub struct Qualifiers {
    pub storage: Option<Storage>,
    pub is_const: bool,
    pub is_read_only: bool,
    pub is_write_only: bool,
    pub coherence: Coherence,
    pub interpolation: Interpolation,
    pub is_centroid: bool,
    pub is_per_sample: bool,

    pub location: Option<u32>,
    pub component: Option<u32>,
    pub index: Option<u32>,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub offset: Option<u32>,
    pub align: Option<u32>,
    pub constant_id: Option<u32>,
    pub local_size: [Option<u32>; 3],
    pub packing: Option<Packing>,
    pub is_row_major: Option<bool>,
    pub is_push_constant: bool,
    /// Of an image, as SPIR-V numbers it.
    pub format: Option<u32>,
}

/// They concern the pipeline around the shader, and not what it computes.
const WITHOUT_EFFECT: &str = "early_fragment_tests post_depth_coverage depth_any depth_greater \
    depth_less depth_unchanged origin_upper_left input_attachment_index xfb_buffer xfb_offset \
    xfb_stride num_views pixel_interlock_ordered \
    pixel_interlock_unordered sample_interlock_ordered sample_interlock_unordered";

impl Lowering<'_> {
    pub fn qualifiers(&mut self, written: Option<&TypeQualifier>) -> Read<Qualifiers> {
        self.qualifiers_over(Qualifiers::default(), written)
    }

    /// What is written overrules what is inherited, as a member's qualifiers do its block's.
    pub fn qualifiers_over(
        &mut self,
        mut qualifiers: Qualifiers,
        written: Option<&TypeQualifier>,
    ) -> Read<Qualifiers> {
        for qualifier in written.iter().flat_map(|written| &written.qualifiers) {
            self.at(qualifier);
            match &qualifier.content {
                TypeQualifierSpecData::Storage(storage) => {
                    self.storage(&mut qualifiers, storage)?
                }
                TypeQualifierSpecData::Interpolation(interpolation) => {
                    qualifiers.interpolation = match interpolation.content {
                        InterpolationQualifierData::Smooth => Interpolation::Smooth,
                        InterpolationQualifierData::Flat => Interpolation::Flat,
                        InterpolationQualifierData::NoPerspective => Interpolation::NoPerspective,
                    };
                }
                TypeQualifierSpecData::Layout(layout) => {
                    for item in &layout.ids {
                        self.at(item);
                        let (name, value) = match &item.content {
                            LayoutQualifierSpecData::Identifier(name, value) => {
                                (name.as_str(), value.as_deref())
                            }
                            LayoutQualifierSpecData::Shared => ("shared", None),
                        };
                        self.layout(&mut qualifiers, &name.to_lowercase(), value)?;
                    }
                }
                // Everything is computed at full precision.
                TypeQualifierSpecData::Precision(_)
                | TypeQualifierSpecData::Invariant
                | TypeQualifierSpecData::Precise => {}
            }
        }
        Ok(qualifiers)
    }

    fn storage(&self, qualifiers: &mut Qualifiers, word: &StorageQualifierData) -> Read {
        use StorageQualifierData as Word;
        match word {
            Word::In if qualifiers.storage == Some(Storage::Out) => {
                qualifiers.storage = Some(Storage::InOut)
            }
            Word::Out if qualifiers.storage == Some(Storage::In) => {
                qualifiers.storage = Some(Storage::InOut)
            }
            Word::Varying if self.stage() == Stage::Vertex => {
                qualifiers.storage = Some(Storage::Out)
            }
            Word::In | Word::Attribute | Word::Varying => qualifiers.storage = Some(Storage::In),
            Word::Out => qualifiers.storage = Some(Storage::Out),
            Word::InOut => qualifiers.storage = Some(Storage::InOut),
            Word::Uniform => qualifiers.storage = Some(Storage::Uniform),
            Word::Buffer => qualifiers.storage = Some(Storage::Buffer),
            Word::Shared => qualifiers.storage = Some(Storage::Shared),
            Word::Const => qualifiers.is_const = true,
            Word::Centroid => qualifiers.is_centroid = true,
            Word::Sample => qualifiers.is_per_sample = true,
            Word::ReadOnly => qualifiers.is_read_only = true,
            Word::WriteOnly => qualifiers.is_write_only = true,
            Word::Coherent => qualifiers.coherence = qualifiers.coherence.max(Coherence::Coherent),
            Word::Volatile => qualifiers.coherence = Coherence::Volatile,
            Word::Restrict => {}
            Word::Patch => return Err("`patch` is for tessellation, which is not supported".into()),
            Word::Subroutine(_) => return Err("`subroutine` is not supported".into()),
        }
        Ok(())
    }

    fn layout(&mut self, qualifiers: &mut Qualifiers, name: &str, value: Option<&Expr>) -> Read {
        match name {
            "location" => qualifiers.location = self.layout_number(name, value)?,
            "component" => qualifiers.component = self.layout_number(name, value)?,
            "index" => qualifiers.index = self.layout_number(name, value)?,
            "set" => qualifiers.set = self.layout_number(name, value)?,
            "binding" => qualifiers.binding = self.layout_number(name, value)?,
            "offset" => qualifiers.offset = self.layout_number(name, value)?,
            "align" => qualifiers.align = self.layout_number(name, value)?,
            "constant_id" => qualifiers.constant_id = self.layout_number(name, value)?,
            "local_size_x" => qualifiers.local_size[0] = self.layout_number(name, value)?,
            "local_size_y" => qualifiers.local_size[1] = self.layout_number(name, value)?,
            "local_size_z" => qualifiers.local_size[2] = self.layout_number(name, value)?,
            "local_size_x_id" | "local_size_y_id" | "local_size_z_id" => {
                let id = self.layout_number(name, value)?;
                self.globals.frozen.extend(id);
                self.note(format!(
                    "`{name}` decides the workgroup's size, so it keeps its default"
                ));
            }
            // A driver may lay out `shared` and `packed` as it likes, and Mesa's way is std140.
            "std140" | "shared" | "packed" => qualifiers.packing = Some(Packing::Std140),
            "std430" => qualifiers.packing = Some(Packing::Std430),
            "scalar" => qualifiers.packing = Some(Packing::Scalar),
            "row_major" => qualifiers.is_row_major = Some(true),
            "column_major" => qualifiers.is_row_major = Some(false),
            "push_constant" => qualifiers.is_push_constant = true,
            _ if let Some(format) = image_format(name) => qualifiers.format = Some(format),
            _ if is_among(name, WITHOUT_EFFECT) => {}
            _ => return Err(format!("the layout qualifier `{name}` is unknown or not supported")),
        }
        Ok(())
    }

    fn layout_number(&mut self, name: &str, value: Option<&Expr>) -> Read<Option<u32>> {
        let value = value.ok_or_else(|| format!("`{name}` needs a number, as in `{name} = 0`"))?;
        let number = self.constant_integer(value, &format!("`{name}`"))?;
        Ok(Some(number.try_into().map_err(|_| format!("`{name}` cannot be {number}"))?))
    }
}
