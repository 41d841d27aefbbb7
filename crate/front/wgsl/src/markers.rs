//! Carries places in the source, and the names of `let`s, through SPIR-V.
//!
//! Before each statement, naga writes an `OpLine` with the column at which its span starts. So each
//! statement gets a made-up span, whose column is the number of a *marker* in this table.

use phiscope_core::error::Diagnostic;
use phiscope_core::front::Translation;
use phiscope_core::ir::Span;

use crate::text::Text;

#[derive(Default)]
pub struct Markers(Vec<Marker>);

struct Marker {
    span: naga::Span,
    /// Of the value that the statement gives.
    name: Option<String>,
}

impl Markers {
    /// Returns the made-up span.
    pub fn add(&mut self, span: naga::Span, name: Option<String>) -> naga::Span {
        let offset = self.0.len() as u32;
        self.0.push(Marker { span, name });
        naga::Span::new(offset, offset + 1)
    }

    /// The one line that the made-up spans lie in.
    pub fn made_up_source(&self) -> String {
        " ".repeat(self.0.len())
    }

    pub fn name(&self, number: u32) -> Option<&str> {
        self.numbered(number)?.name.as_deref()
    }

    /// The SPIR-V reader has taken the markers' numbers for lines.
    pub fn place_in_text(&self, translation: &mut Translation, text: &Text) {
        let spans: Vec<_> = self.0.iter().map(|marker| text.span(marker.span)).collect();
        let placed = |number: Option<u32>| {
            let index = number.and_then(|number| number.checked_sub(1));
            index.map_or(Span::None, |index| spans[index as usize])
        };
        for func in &mut translation.module.functions {
            for inst in func.insts.values_mut() {
                inst.span = placed(inst.span.line());
            }
            for block in func.blocks.values_mut() {
                block.span = placed(block.span.line());
                block.seam_span = placed(block.seam_span.line());
            }
        }
        for note in &mut translation.notes {
            let message = std::mem::take(&mut note.message);
            *note = Diagnostic::at(placed(Some(note.line)), message);
        }
    }

    fn numbered(&self, number: u32) -> Option<&Marker> {
        self.0.get(number.checked_sub(1)? as usize)
    }
}
