//! Images: memory with a word for each channel of each texel.

use super::action::{Addressing, ImageAccess};
use super::execute::{Cells, Execution, defined};
use super::memory::ByteAddress;
use super::oracle::{Usage, key_of, mix};
use super::resources::ResourceKind;
use super::{Space, Stop, Texel};
use crate::ir::Operand;

impl Execution<'_, '_> {
    pub(super) fn load_image(&mut self, access: ImageAccess) -> Cells {
        let Some(first) = self.texel_address(access, self.inst.operands.get(3)) else {
            return Cells::new();
        };
        let mut cells = Cells::new();
        for at in 0..self.held.size.width.min(4) {
            let usage = if access.holds_floats { Usage::Float } else { self.held.usage(at) };
            // A channel that the format lacks is 0, but for alpha.
            cells.push(match at {
                _ if at < access.channels => {
                    self.load_at(ByteAddress { usage, ..first.further(4 * u64::from(at)) })
                }
                3 if access.holds_floats => Some(1f32.to_bits().into()),
                3 => Some(1),
                _ => Some(0),
            });
        }
        cells
    }

    pub(super) fn store_image(&mut self, access: ImageAccess) -> Result<(), Stop> {
        let first = defined(self.texel_address(access, self.inst.operands.get(4)), self.site)?;
        let channels = (1 << access.channels) - 1;
        self.store_components(&self.inst.operands[3], channels, first, 4);
        Ok(())
    }

    pub(super) fn image_size(&mut self, access: ImageAccess) -> Option<Cells> {
        let image = self.image(access)?;
        let level = self.inst.operands.get(1).and_then(|level| self.read(level, 0));
        Some(self.size_of_resource(mix(key_of("image"), image), level.unwrap_or(0)))
    }

    /// Each side is at least 1, and halves from level to level.
    pub(super) fn size_of_resource(&mut self, key: u64, level: u64) -> Cells {
        const LARGEST: u64 = 1 << 14;
        self.world.outcome.took_input = true;
        let mut sides = Cells::new();
        for at in 0..self.held.size.width {
            let side = self.world.oracle.value(mix(key, at.into()), 32, Usage::Integer) % LARGEST;
            sides.push(Some(((side + 1) >> level.min(31)).max(1)));
        }
        sides
    }

    /// Of the first channel. The coordinates that the image does not have may be undefined.
    pub(super) fn texel_address(
        &self,
        access: ImageAccess,
        level: Option<&Operand>,
    ) -> Option<ByteAddress> {
        let given = &self.inst.operands[1];
        let mut coordinates = [0; 4];
        for at in 0..access.dimensions.min(self.size_of(given).width) {
            coordinates[usize::from(at)] = self.read(given, at)?;
        }
        coordinates[3] = if access.is_multisampled {
            self.read(&self.inst.operands[2], 0)?
        } else {
            level.and_then(|level| self.read(level, 0)).unwrap_or(0)
        };
        let word = Texel { coordinates, channel: 0 }.word();
        Some(ByteAddress::new(Space::Image(self.image(access)?), 4 * word, 32))
    }

    fn image(&self, access: ImageAccess) -> Option<u64> {
        let operand = &self.inst.operands[0];
        match access.addressing {
            Addressing::Deref => self.resource_behind(operand),
            Addressing::Unit => {
                let unit = self.read(operand, 0)?;
                Some(self.world.runner.checking.resources.of_unit(ResourceKind::Image, unit))
            }
            Addressing::Handle => Some(mix(key_of("handle"), self.read_as_number(operand)?)),
        }
    }

    /// The number of the texture, sampler or image that a deref leads to.
    pub(super) fn resource_behind(&self, deref: &Operand) -> Option<u64> {
        let variables = &self.world.variables;
        match variables.pointer(self.read(deref, 0)?) {
            Some(pointer) => Some(variables.resource(pointer)),
            None => self.read_as_number(deref),
        }
    }
}
