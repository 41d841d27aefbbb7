//! One buffer. Where its layout is known, it is declared by its members. Any other is an array of
//! words, or of vectors where Vulkan wants 16 bytes for each element.

use phiscope_core::ir::{
    Function, Inst, Mode, Module, Scalar, Size, Type, Variable, without_number,
};
use phiscope_core::machine::has_default_buffer;

use super::members::Members;
use super::{binding_qualifiers, has_qualifier};
use crate::address::{Action, Address, Memory, Sum};
use crate::names::{Names, member_name};
use crate::place::{Place, Sharing, Step};
use crate::refusal::{Refusal, Remedy, Written};
use crate::types::{Vector, brackets, without_arrays};

/// What an offset that is not constant may reach, where nothing says.
const UNIFORM_BYTES: u64 = 65_536;
const PUSH_CONSTANT_BYTES: u64 = 256;

pub struct Buffer {
    memory: Memory,
    pub binding: Option<u64>,
    block: String,
    /// Its name and its type, unless its members are global names.
    instance: Option<(String, Type)>,
    contents: Contents,
    /// The type of its words, if it has no members.
    pub word: Scalar,
    is_written: bool,
    is_coherent: bool,
    is_volatile: bool,
}

enum Contents {
    Members(Members),
    Words { name: String, bytes: u64 },
}

impl Buffer {
    pub fn new(module: &Module, memory: Memory, as_words: bool, names: &mut Names) -> Self {
        let variable = module.globals.iter().find(|it| memory_of(module, it) == Some(memory));
        let shift = index_shift(module, matches!(memory, Memory::Uniform(_)));
        let stated = variable.and_then(|variable| variable.location.as_ref()?.binding());
        let (binding, usual_name) = match memory {
            Memory::Storage(number) => (stated.or(Some(number)), format!("buffer{number}")),
            Memory::Uniform(number) => match stated.unwrap_or(number).checked_sub(shift) {
                Some(binding) => (Some(binding), format!("uniforms{binding}")),
                None => (Some(binding_after_all(module)), "plain_uniforms".into()),
            },
            Memory::PushConstants => (None, "push_constants".into()),
            Memory::Shared => (None, "shared_memory".into()),
        };
        let block = match variable.map(|variable| without_arrays(&variable.ty)) {
            Some(Type::Named(name)) => names.take(name, "Block"),
            _ => names.take(&format!("Block_{usual_name}"), ""),
        };
        let own_name = variable.filter(|it| has_name_of_its_own(it)).map(|it| &it.name);
        let layout = variable.and_then(|variable| variable.layout.as_deref());
        let array = variable
            .map(|variable| &variable.ty)
            .filter(|ty| layout.is_some() && matches!(ty, Type::Array(_)));

        let mut instance = None;
        if array.is_some() || (own_name.is_some() && layout.is_some()) {
            let name = names.take(own_name.unwrap_or(&usual_name), "");
            instance = Some((name, array.cloned().unwrap_or(Type::Unknown)));
        }
        let is_uniform = matches!(memory, Memory::Uniform(_));
        let members = layout
            .filter(|_| !as_words)
            .and_then(|layout| Members::of(layout, is_uniform, instance.is_none(), names));
        let contents = members.map(Contents::Members).unwrap_or_else(|| {
            let name = match instance {
                Some(_) => member_name("words"),
                None => names.take(own_name.unwrap_or(&usual_name), ""),
            };
            Contents::Words { name, bytes: 4 }
        });
        let has = |word| variable.is_some_and(|variable| has_qualifier(variable, word));
        Self {
            memory,
            binding,
            block,
            instance,
            contents,
            word: Scalar::Int,
            is_written: false,
            is_coherent: has("coherent"),
            is_volatile: has("volatile"),
        }
    }

    pub fn note_access(
        &mut self,
        module: &Module,
        func: &Function,
        inst: &Inst,
        address: &Address,
    ) -> Written {
        let Some(indices) = inst.as_intrinsic().map(|it| it.indices()) else { return Ok(()) };
        self.is_written |= matches!(address.action, Action::Store | Action::Atomic(_));
        if let (Some(access), Action::Load | Action::Store) = (indices.access(), address.action) {
            self.is_coherent |= access.may_see_other_lanes();
            self.is_volatile |= access.is_volatile();
        }
        let Contents::Words { bytes, .. } = &mut self.contents else { return Ok(()) };
        let alignment = ["align_mul", "align_offset"].map(|key| indices.number_of(key));
        if alignment.into_iter().flatten().any(|bytes| bytes % 4 != 0) {
            return Err(Refusal::of_variant(inst, "that is not aligned to a word"));
        }
        let moved = address.moved_size(func, inst);
        let reach = match (address.offset.as_constant(), self.memory) {
            (Some(offset), _) => offset.max(0) as u64 + 4 * u64::from(moved.width),
            (None, Memory::Storage(_)) => 0,
            (None, Memory::Uniform(_)) => UNIFORM_BYTES,
            (None, Memory::PushConstants) => PUSH_CONSTANT_BYTES,
            (None, Memory::Shared) => shared_size(module).ok_or_else(|| {
                Refusal::of_variant(inst, "in shared memory whose size the header does not give")
            })?,
        };
        *bytes = reach.max(*bytes);
        Ok(())
    }

    pub fn has_members(&self) -> bool {
        matches!(self.contents, Contents::Members(_))
    }

    /// The scalar or the vector that starts so many components after the address.
    pub fn place(
        &self,
        inst: &Inst,
        address: &Address,
        component: u8,
        size: Size,
    ) -> Written<Place> {
        let offset = address.offset.plus(i64::from(component) * i64::from(size.bits / 8));
        match &self.contents {
            Contents::Members(members) => {
                let Some((name, steps, ty)) = members.find(offset, size) else {
                    return Err(self.needs_words("an access that lies in no member of its buffer"));
                };
                let mut place = self.member(address, name, ty)?;
                place.steps.extend(steps);
                Ok(place)
            }
            Contents::Words { name, bytes } => {
                let words = self.member(address, name, self.type_of_words(*bytes))?;
                let refusal = || {
                    Refusal::of_variant(inst, "of other than aligned words, with no member there,")
                };
                word_at(words, offset, size).ok_or_else(refusal)
            }
        }
    }

    /// The array that ends a storage buffer, with its offset and its stride.
    pub fn last_array(&self, address: &Address) -> Written<(Place, u64, u64)> {
        let (name, offset, stride) = match &self.contents {
            Contents::Members(members) => {
                members.last_array().ok_or_else(|| self.needs_words("the size of this buffer"))?
            }
            Contents::Words { name, .. } => (name.as_str(), 0, 4),
        };
        Ok((self.member(address, name, Type::Unknown)?, offset, stride))
    }

    pub fn needs_words(&self, what: &str) -> Refusal {
        Refusal::no_form(what).unless(Remedy::AsWords(self.memory))
    }

    fn member(&self, address: &Address, name: &str, ty: Type) -> Written<Place> {
        let sharing = match self.memory {
            Memory::Storage(_) | Memory::Shared => Sharing::Common,
            Memory::Uniform(_) | Memory::PushConstants => Sharing::ReadOnly,
        };
        let is_first = address.element.as_constant() == Some(0);
        let block = match &self.instance {
            Some((instance, array @ Type::Array(lengths))) if lengths.lengths.len() == 1 => {
                Place::global(instance, sharing, array.clone()).element(address.element.clone())?
            }
            Some((instance, Type::Unknown)) if is_first => {
                Place::global(instance, sharing, Type::Unknown)
            }
            None if is_first => return Ok(Place::global(name, sharing, ty)),
            _ => return Err(Refusal::no_form("a buffer that is chosen in this way")),
        };
        Ok(block.then(Step::Member(name.into()), ty))
    }

    fn type_of_words(&self, bytes: u64) -> Type {
        let words = |width| Vector::of_words(self.word, width).to_type();
        match self.memory {
            Memory::Storage(_) => words(1).array(None),
            Memory::Uniform(_) => words(4).array(Some(bytes.div_ceil(16))),
            Memory::PushConstants | Memory::Shared => words(1).array(Some(bytes.div_ceil(4))),
        }
    }

    pub fn declaration(&self, module: &Module) -> String {
        let (structs, packing, lines) = match &self.contents {
            Contents::Members(members) => {
                (&*members.structs, members.packing.name(), members.lines.clone())
            }
            Contents::Words { name, bytes } => {
                let ty = self.type_of_words(*bytes);
                let line = format!("{} {name}{};\n", without_arrays(&ty), brackets(&ty));
                match self.memory {
                    Memory::Shared => return format!("shared {line}"),
                    Memory::Uniform(_) => ("", "std140", format!("    {line}")),
                    _ => ("", "std430", format!("    {line}")),
                }
            }
        };
        let place =
            self.binding.map_or("push_constant".into(), |it| binding_qualifiers(module, it));
        let storage = match self.memory {
            Memory::Storage(_) if self.is_volatile => "volatile buffer",
            Memory::Storage(_) if self.is_coherent => "coherent buffer",
            Memory::Storage(_) if self.is_written => "buffer",
            Memory::Storage(_) => "readonly buffer",
            _ => "uniform",
        };
        let instance = match &self.instance {
            Some((name, ty)) => format!(" {name}{}", brackets(ty)),
            None => String::new(),
        };
        let block = &self.block;
        format!("{structs}layout({packing}, {place}) {storage} {block} {{\n{lines}}}{instance};\n")
    }

    pub fn extension(&self) -> Option<&'static str> {
        let Contents::Members(members) = &self.contents else { return None };
        members.packing.extension(matches!(self.memory, Memory::Uniform(_)))
    }
}

/// `words` is an array of words, or of vectors of four.
fn word_at(words: Place, offset: Sum, size: Size) -> Option<Place> {
    let element = words.ty.element()?;
    let width = Vector::of(&element).size.width;
    let mut rest = offset.clone();
    let index = rest.take_strides(4 * i64::from(width));
    if size.bits != 32 {
        return None;
    }
    if let Some(within) = rest.as_constant() {
        let first = (within % 4 == 0).then_some(within as u8 / 4)?;
        return words.element(index).ok()?.components(first, size.width);
    }
    if size.width > 1 {
        return None;
    }
    let shifted =
        |shift, is_in_vector| Step::Shifted { offset: offset.clone(), shift, is_in_vector };
    match element.element() {
        Some(word) => Some(words.then(shifted(4, false), element).then(shifted(2, true), word)),
        None => Some(words.then(shifted(2, false), element)),
    }
}

/// As the instructions have it. Vulkan numbers a buffer by its binding, and GL by its place.
pub fn memory_of(module: &Module, variable: &Variable) -> Option<Memory> {
    let number = || {
        let location = variable.location.as_ref()?;
        // Until GL has given out its indices, all are 0.
        let mut others = module.globals.iter().filter(|other| other.mode == variable.mode);
        let has_indices = others.any(|other| {
            other.location.as_ref().and_then(|it| it.index_in_gl()).is_some_and(|index| index > 0)
        });
        location.index_in_gl().filter(|_| has_indices).or(location.binding())
    };
    match variable.mode {
        Mode::Ssbo => number().map(Memory::Storage),
        Mode::Ubo => number().map(Memory::Uniform),
        Mode::PushConst => Some(Memory::PushConstants),
        _ => None,
    }
}

/// GL's drivers put the plain uniforms in buffer 0, and move the shader's own up by one.
fn index_shift(module: &Module, is_uniform: bool) -> u64 {
    u64::from(is_uniform && has_default_buffer(module))
}

fn binding_after_all(module: &Module) -> u64 {
    let bindings = module.globals.iter().filter_map(|global| global.location.as_ref()?.binding());
    bindings.max().map_or(0, |last| last.saturating_add(1))
}

fn shared_size(module: &Module) -> Option<u64> {
    let text = module.header_value("shared_size").or(module.header_value("shared-size"))?;
    text.parse().ok().filter(|&bytes| bytes > 0)
}

/// Mesa leaves a block that has none at `#1`. Our readers call it `v18`, or by its type.
fn has_name_of_its_own(block: &Variable) -> bool {
    let name = without_number(&block.name);
    let is_made_up = name.strip_prefix('v').is_some_and(|digits| digits.parse::<u32>().is_ok());
    !name.is_empty() && !is_made_up && name != block.ty.to_string()
}
