//! Texture reads. No picture is given, so each channel is a made-up wave between two seeded values.
//! It is smooth in the coordinates, so that a change in their last bits stays one in the result's.

use super::action::{TextureAccess, TextureQuery};
use super::execute::{Cells, Execution};
use super::oracle::{Usage, key_of, mix};
use super::resources::ResourceKind;
use crate::ir::{Op, Operand, Tex, TexRole};
use crate::scalar::{float_bits, float_value, signed_value};

/// One number that a read depends on.
struct Term {
    /// Stands for its role and component.
    key: u64,
    value: f64,
}

impl<'a> Execution<'_, 'a> {
    pub(super) fn texture(&mut self, access: TextureAccess) -> Option<Cells> {
        let Op::Tex(tex) = &self.inst.op else { return None };
        self.world.outcome.took_input = true;
        let texture = self.texture_number(tex, access)?;
        let key = texture_key(texture);
        match access.query {
            TextureQuery::Size => {
                let level = self.operand_for(tex, &TexRole::Lod).and_then(|lod| self.read(lod, 0));
                Some(self.size_of_resource(mix(key, key_of("size")), level.unwrap_or(0)))
            }
            TextureQuery::Count(what) => Some(self.size_of_resource(mix(key, what), 0)),
            TextureQuery::Fetch(how) => self.waves(tex, key, how),
            TextureQuery::Sample(how) => {
                let sampler = self.sampler_number(tex, access, texture)?;
                self.waves(tex, key, mix(how, sampler.wrapping_sub(texture)))
            }
        }
    }

    /// `how` stands for the kind of read.
    fn waves(&mut self, tex: &'a Tex, key: u64, how: u64) -> Option<Cells> {
        let terms = self.terms(tex)?;
        let bits = self.held.size.bits;
        let mut cells = Cells::new();
        for at in 0..self.held.size.width {
            let shape = mix(mix(key, how), mix(self.world.oracle.seed(), at.into()));
            let share = wave(shape, &terms);
            let is_float = tex.gives_floats() || self.held.usage(at) == Usage::Float;
            let usage = if is_float { Usage::Float } else { Usage::Integer };
            let [low, high] = ends(key, at).map(|end| self.world.oracle.value(end, 32, usage));
            cells.push(Some(if is_float {
                let low = float_value(low, 32);
                float_bits(low + (float_value(high, 32) - low) * share, bits)
            } else {
                let step = (high as f64 - low as f64) * share;
                low.wrapping_add_signed(libm::rint(step) as i64) & self.held.size.mask()
            }));
        }
        Some(cells)
    }

    /// One that is zero adds nothing, just as if it were left out.
    fn terms(&self, tex: &Tex) -> Option<Vec<Term>> {
        let mut terms = Vec::new();
        for (index, (role, operand)) in tex.roles.iter().zip(&self.inst.operands).enumerate() {
            let Some(role_key) = term_key(tex, role) else { continue };
            let size = self.size_of(operand);
            for at in 0..size.width {
                let bits = self.read(operand, at)?;
                let value = match tex.reads_floats(index) {
                    true => float_value(bits, size.bits),
                    false => signed_value(bits, size.bits) as f64,
                };
                if value.is_finite() {
                    terms.push(Term { key: mix(role_key, at.into()), value });
                }
            }
        }
        // Releases of Mesa list the operands in different orders, and a sum of floats would tell.
        terms.sort_by_key(|term| term.key);
        Some(terms)
    }

    fn texture_number(&self, tex: &Tex, access: TextureAccess) -> Option<u64> {
        if let Some(deref) = self.operand_for(tex, &TexRole::Texture) {
            return self.resource_behind(deref);
        }
        if let Some(handle) = self.operand_for(tex, &TexRole::TextureHandle) {
            return self.read_as_number(handle);
        }
        self.unit(access.texture_unit, self.operand_for(tex, &TexRole::TextureOffset))
    }

    /// Where none is named, the texture is its own sampler.
    fn sampler_number(&self, tex: &Tex, access: TextureAccess, texture: u64) -> Option<u64> {
        if let Some(deref) = self.operand_for(tex, &TexRole::Sampler) {
            return self.resource_behind(deref);
        }
        if let Some(handle) = self.operand_for(tex, &TexRole::SamplerHandle) {
            return self.read_as_number(handle);
        }
        let Some(first) = access.sampler_unit else { return Some(texture) };
        self.unit(first, self.operand_for(tex, &TexRole::SamplerOffset))
    }

    fn unit(&self, first: u32, offset: Option<&Operand>) -> Option<u64> {
        let further = offset.map_or(Some(0), |offset| self.read(offset, 0))?;
        let unit = further.wrapping_add(first.into());
        Some(self.world.runner.checking.resources.of_unit(ResourceKind::Texture, unit))
    }

    fn operand_for(&self, tex: &Tex, role: &TexRole) -> Option<&'a Operand> {
        self.inst.operands.get(tex.roles.iter().position(|other| other == role)?)
    }
}

pub(super) fn texture_key(texture: u64) -> u64 {
    mix(key_of("texture"), texture)
}

/// The keys of the two values between which a channel swings.
pub(super) fn ends(texture_key: u64, channel: u8) -> [u64; 2] {
    [0, 1].map(|end| mix(mix(texture_key, channel.into()), end))
}

/// `None` for an operand that only says which texture.
fn term_key(tex: &Tex, role: &TexRole) -> Option<u64> {
    let counts_in_texels = tex.op().is_some_and(|op| op.counts_in_texels());
    match role {
        _ if role.picks_resource() => None,
        // So that to fetch at an offset is to fetch at the sum.
        TexRole::Offset if counts_in_texels => Some(key_of(TexRole::Coordinate.name())),
        _ => Some(key_of(role.name())),
    }
}

/// A triangle wave from 0 to 1, with a phase and slopes that `shape` decides.
fn wave(shape: u64, terms: &[Term]) -> f64 {
    // Few bits, so that integer coordinates add up exactly.
    let fraction = |key: u64| (mix(shape, key) % 1_024) as f64 / 1_024.0;
    let mut phase = fraction(0);
    for term in terms {
        phase += (0.125 + fraction(term.key)) * term.value;
    }
    (2.0 * (phase - libm::floor(phase)) - 1.0).abs()
}
