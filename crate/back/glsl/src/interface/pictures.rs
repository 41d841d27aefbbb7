//! The variables that are textures, samplers and images.

use phiscope_core::ir::{Function, Inst, Mode, Module, Op, TexRole, Type, Var, Variable};

use super::picture::{Kind, Picture, format_qualifier};
use super::{binding_qualifiers, has_qualifier};
use crate::address::Sum;
use crate::place::{Place, Sharing};
use crate::refusal::Written;
use crate::types::{Structs, is_unsized, without_arrays};

pub struct Pictures {
    all: Vec<Declared>,
    /// Those of buffers too.
    bindings: Vec<u64>,
}

struct Declared {
    global: u32,
    name: String,
    ty: Type,
    /// As the module has it, and as it is written.
    unit: Option<u64>,
    binding: u64,
    format: Option<String>,
    access: String,
}

impl Pictures {
    pub fn of(module: &Module, names: &[String], bindings: Vec<u64>) -> Self {
        let mut pictures = Self { all: Vec::new(), bindings };
        let mut displaced = Vec::new();
        for (variable, global) in module.globals.iter().zip(0..) {
            let Type::Named(type_name) = without_arrays(&variable.ty) else { continue };
            let kind = Picture::named(type_name).map(|picture| picture.kind);
            let is_handle = kind.is_some() || Picture::is_sampler(type_name);
            if !is_handle || !matches!(variable.mode, Mode::Uniform | Mode::Image) {
                continue;
            }
            let unit = variable.location.as_ref().and_then(|location| location.binding());
            // GL counts textures, images and buffers apart. Vulkan lets only a texture and a
            // sampler share a binding.
            let may_share = matches!(kind, None | Some(Kind::Texture));
            match unit.filter(|unit| may_share || !pictures.bindings.contains(unit)) {
                Some(binding) => pictures.bindings.push(binding),
                None => displaced.push(pictures.all.len()),
            }
            let name = names[global as usize].clone();
            pictures.all.push(Declared::new(variable, global, name, unit, kind));
        }
        for position in displaced {
            pictures.all[position].binding = pictures.free_binding();
            pictures.bindings.push(pictures.all[position].binding);
        }
        for func in &module.functions {
            for (_, value) in func.placed() {
                pictures.note_comparison(func, &func[value]);
            }
        }
        pictures
    }

    /// A type from SPIR-V does not say `Shadow`. Only the instructions do.
    fn note_comparison(&mut self, func: &Function, inst: &Inst) {
        let Op::Tex(tex) = &inst.op else { return };
        let mut operands = tex.roles.iter().zip(&inst.operands);
        let texture = operands.find(|(role, _)| **role == TexRole::Texture);
        let variable = texture.and_then(|(_, operand)| func.root_variable(operand.value));
        let found = self.all.iter_mut().find(|it| variable == Some(Var::Global(it.global)));
        if let Some(declared) = found
            && tex.roles.contains(&TexRole::Comparator)
            && let Some(Picture { kind: Kind::Combined, is_shadow: false, .. }) = declared.picture()
        {
            let base = without_arrays(&declared.ty).to_string();
            let text = declared.ty.to_string().replacen(&base, &format!("{base}Shadow"), 1);
            declared.ty = Type::parse(&text);
        }
    }

    /// The lowest that nothing has.
    pub fn free_binding(&self) -> u64 {
        (0..).find(|binding| !self.bindings.contains(binding)).unwrap_or_default()
    }

    pub fn place_of_global(&self, global: u32) -> Option<Place> {
        self.all.iter().find(|declared| declared.global == global).map(Declared::place)
    }

    /// Once a driver has lowered a variable to a number.
    pub fn place_of_unit(&self, kind: Kind, unit: u64) -> Option<Place> {
        let mut holders = self.all.iter().filter_map(|declared| {
            let element = unit.checked_sub(declared.unit?)?;
            let is_there =
                declared.picture()?.kind == kind && element < declared.ty.length().unwrap_or(1);
            is_there.then_some((declared, element))
        });
        let (Some((only, element)), None) = (holders.next(), holders.next()) else { return None };
        match only.ty {
            Type::Array(_) => only.place().element(Sum::number(element as i64)).ok(),
            _ => Some(only.place()),
        }
    }

    pub fn declarations(&self, module: &Module, structs: &Structs) -> Written<String> {
        let mut lines = String::new();
        for Declared { name, ty, unit, binding, format, access, .. } in &self.all {
            let place = binding_qualifiers(module, *binding);
            let format = format.as_ref().map_or(String::new(), |format| format!(", {format}"));
            lines += &format!(
                "layout({place}{format}) uniform {access}{};",
                structs.declarator(ty, name)?
            );
            if let Some(unit) = unit.filter(|unit| unit != binding) {
                lines += &format!(" // Its own binding, {unit}, is taken.");
            }
            lines += "\n";
        }
        Ok(lines)
    }

    pub fn extensions(&self) -> Vec<&'static str> {
        let mut extensions = Vec::new();
        for declared in &self.all {
            match declared.picture().map(|picture| picture.kind) {
                Some(Kind::Texture) => extensions.push("GL_EXT_samplerless_texture_functions"),
                Some(Kind::Image)
                    if declared.format.is_none() && !declared.access.contains("writeonly") =>
                {
                    extensions.push("GL_EXT_shader_image_load_formatted");
                }
                _ => {}
            }
            if is_unsized(&declared.ty) {
                extensions.push("GL_EXT_nonuniform_qualifier");
            }
        }
        extensions
    }
}

impl Declared {
    fn new(
        variable: &Variable,
        global: u32,
        name: String,
        unit: Option<u64>,
        kind: Option<Kind>,
    ) -> Self {
        let is_image = kind == Some(Kind::Image);
        let words = ["coherent ", "volatile ", "readonly ", "writeonly "].into_iter();
        let access =
            words.filter(|word| is_image && has_qualifier(variable, word.trim())).collect();
        let mut qualifiers = variable.qualifiers.as_deref().unwrap_or_default().split_whitespace();
        let format = qualifiers.find_map(format_qualifier).filter(|_| is_image);
        Self {
            global,
            name,
            ty: variable.ty.clone(),
            unit,
            binding: unit.unwrap_or(0),
            format,
            access,
        }
    }

    fn picture(&self) -> Option<Picture> {
        Picture::of(without_arrays(&self.ty))
    }

    fn place(&self) -> Place {
        Place::global(&self.name, Sharing::ReadOnly, self.ty.clone())
    }
}
