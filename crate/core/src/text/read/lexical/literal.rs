//! Constants as text: `7`, `-1.5`, `0xff`, `true`, `[1, 2]`, `undefined`, `7:64`.

use std::ops::Range;

use smallvec::SmallVec;

use super::cursor::{Cursor, is_word_char, length_of, starts_with_digit};
use super::mistake::{Mistake, Read};
use crate::ir::{Inst, Op, Scalar, Size};
use crate::scalar::float_bits;
use crate::text::infer::Known;
use crate::text::words::Keyword;

pub struct Literal<'a> {
    start: Cursor<'a>,
    /// The offset of the token after it.
    end: usize,
    /// None for `undefined`.
    components: Numbers,
    /// The `:64` of `7:64`.
    suffix: Option<Size>,
}

type Numbers = SmallVec<[Number; 1]>;

#[derive(Clone, Copy)]
enum Number {
    Integer(i128),
    Bits(u64),
    Float(f64),
    Boolean(bool),
}

impl<'a> Literal<'a> {
    pub fn is_next(at: Cursor) -> bool {
        let unsigned = at.rest.strip_prefix('-').unwrap_or(at.rest);
        if starts_with_digit(unsigned) || unsigned.starts_with('[') {
            return true;
        }
        let word = &unsigned[..length_of(unsigned, is_word_char)];
        let keywords =
            [Keyword::True, Keyword::False, Keyword::Undefined, Keyword::Inf, Keyword::Nan];
        keywords.iter().any(|keyword| keyword.name() == word)
    }

    pub fn read(at: &mut Cursor<'a>) -> Read<Self> {
        let start = *at;
        let mut components = Numbers::new();
        if at.eat("[") {
            components = read_list(at, start, "]")?;
        } else if !at.eat_keyword(Keyword::Undefined) {
            components.push(read_number(at)?);
        }
        let mut suffix = None;
        if at.touches() && at.sees(":") {
            at.advance(1);
            suffix = Some(at.size()?);
        }
        Ok(Self { start, end: at.offset(), components, suffix })
    }

    /// `(0x40000000 = 2.000000, ...)`: the first form of each is exact, the others only renderings.
    pub fn read_mesa(at: &mut Cursor<'a>) -> Read<Self> {
        let start = *at;
        at.expect("(")?;
        let components = read_list(at, start, ")")?;
        while at.eat("=") {
            at.group()?;
        }
        Ok(Self { start, end: at.offset(), components, suffix: None })
    }

    /// Its bytes in its line.
    pub fn extent(&self) -> Range<usize> {
        self.start.extent_to(self.end)
    }

    pub fn is_float(&self) -> bool {
        self.components.iter().any(|number| matches!(number, Number::Float(_)))
    }

    pub fn as_integer(&self) -> Option<i64> {
        match self.components[..] {
            [Number::Integer(number)] if self.suffix.is_none() => Some(number as i64),
            _ => None,
        }
    }

    pub fn known(&self) -> Known {
        let width = (self.components.len() as u8).max(self.suffix.map_or(1, |size| size.width));
        Known::Literal { bits: self.stated_bits(), width }
    }

    /// For a place that asks for this size and scalar. A lone number fills every component.
    pub fn to_inst(&self, wanted: Size, scalar: Scalar) -> Read<Inst> {
        let size = self.size(wanted);
        if self.components.is_empty() {
            return Ok(Inst::new(Op::Undef, size, []));
        }
        let mut components = SmallVec::<[u64; 4]>::new();
        for number in self.components.iter().cycle().take(size.width.into()) {
            let Some(bits) = number.to_bits(size, scalar) else {
                return self.start.fail(format!("this does not fit in {} bits", size.bits));
            };
            components.push(bits);
        }
        Ok(Inst::constant(size, components))
    }

    fn size(&self, wanted: Size) -> Size {
        let width = match self.components.len() {
            0 | 1 => self.suffix.unwrap_or(wanted).width,
            count => count as u8,
        };
        Size { bits: self.stated_bits().unwrap_or(wanted.bits), width }
    }

    fn stated_bits(&self) -> Option<u8> {
        match (self.suffix, self.components.first()) {
            (Some(suffix), _) => Some(suffix.bits),
            (None, Some(Number::Boolean(_))) => Some(1),
            (None, _) => None,
        }
    }
}

impl Number {
    fn parse(text: &str) -> Option<Self> {
        if let Ok(integer) = text.parse() {
            return Some(Self::Integer(integer));
        }
        if let Ok(boolean) = text.parse() {
            return Some(Self::Boolean(boolean));
        }
        if let Ok(float) = text.parse() {
            return Some(Self::Float(float));
        }
        // As C writes a float.
        text.strip_suffix('f')?.parse().ok().map(Self::Float)
    }

    /// `None` if it does not fit. Where a float is wanted, `1` means `1.0`.
    fn to_bits(self, size: Size, wanted: Scalar) -> Option<u64> {
        let has_floats = size.bits >= 16;
        match self {
            Self::Boolean(set) => Some(set.into()),
            Self::Bits(bits) => (bits <= size.mask()).then_some(bits),
            Self::Float(value) => has_floats.then(|| float_bits(value, size.bits)),
            Self::Integer(value) if wanted == Scalar::Float && has_floats => {
                Some(float_bits(value as f64, size.bits))
            }
            Self::Integer(value) => {
                let signed_or_unsigned = -(1 << (size.bits - 1))..1 << size.bits;
                signed_or_unsigned.contains(&value).then_some(value as u64)
            }
        }
    }
}

fn read_list(at: &mut Cursor, start: Cursor, closing: &str) -> Read<Numbers> {
    let mut numbers = Numbers::new();
    loop {
        numbers.push(read_number(at)?);
        if at.sees("=") {
            at.take_while(|c| c != ',' && c != ')');
        }
        if numbers.len() > 16 {
            return start.fail("a vector has at most 16 components");
        }
        if !at.eat(",") {
            at.expect(closing)?;
            return Ok(numbers);
        }
    }
}

fn read_number(at: &mut Cursor) -> Read<Number> {
    let start = *at;
    let number = if at.sees("0x") || at.sees("0X") {
        // Old versions pad 64-bit constants with spaces after the prefix.
        at.advance(2);
        u64::from_str_radix(at.word(), 16).ok().map(Number::Bits)
    } else {
        Number::parse(at.advance(decimal_length(at.rest)))
    };
    number.ok_or_else(|| Mistake::NotANumber(start.note_on_missing("a number")))
}

fn decimal_length(text: &str) -> usize {
    for (offset, c) in text.char_indices() {
        let may_be_sign = offset == 0 || text[..offset].ends_with(['e', 'E']);
        let belongs = is_word_char(c) || c == '.' || (may_be_sign && matches!(c, '-' | '+'));
        if !belongs {
            return offset;
        }
    }
    text.len()
}
