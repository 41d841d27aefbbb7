//! Constants as text: `7`, `-1.5`, `0xff`, `true`, `[1, 2]`, `undefined`, `7:64`.

use smallvec::SmallVec;

use super::Read;
use super::cursor::{Cursor, is_word_char};
use crate::ir::{Inst, Op, Size};
use crate::scalar::float_bits;
use crate::text::infer::Known;

#[derive(Clone)]
pub struct Literal<'a> {
    at: Cursor<'a>,
    /// None for `undefined`.
    components: SmallVec<[Number; 1]>,
    suffix: Option<Size>,
}

#[derive(Clone, Copy)]
enum Number {
    Integer(i128),
    Bits(u64),
    Float(f64),
    Boolean(bool),
}

impl<'a> Literal<'a> {
    pub fn is_next(at: &Cursor) -> bool {
        let unsigned = at.rest.strip_prefix('-').unwrap_or(at.rest);
        let word = unsigned.split(|c| !is_word_char(c)).next().unwrap_or_default();
        unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '[')
            || matches!(word, "true" | "false" | "undefined" | "inf" | "nan")
    }

    pub fn read(at: &mut Cursor<'a>) -> Read<Self> {
        let mut literal = Self { at: *at, components: SmallVec::new(), suffix: None };
        if at.eat("[") {
            literal.read_list(at, "]")?;
        } else if !at.eat_word("undefined") {
            literal.components.push(read_number(at)?);
        }
        if at.touches() && at.eat(":") {
            literal.suffix = Some(at.size()?);
        }
        Ok(literal)
    }

    /// `(0x40000000 = 2.000000, ...)`: the first form of each is exact, the others only renderings.
    pub fn read_mesa(at: &mut Cursor<'a>) -> Read<Self> {
        let mut literal = Self { at: *at, components: SmallVec::new(), suffix: None };
        at.expect("(")?;
        literal.read_list(at, ")")?;
        while at.eat("=") {
            at.group()?;
        }
        Ok(literal)
    }

    fn read_list(&mut self, at: &mut Cursor<'a>, closing: &str) -> Read {
        loop {
            self.components.push(read_number(at)?);
            if at.sees("=") {
                at.take_while(|c| c != ',' && c != ')');
            }
            if self.components.len() > 16 {
                return self.at.fail("a vector has at most 16 components");
            }
            if !at.eat(",") {
                return at.expect(closing);
            }
        }
    }

    pub fn is_float(&self) -> bool {
        self.components.iter().any(|number| matches!(number, Number::Float(_)))
    }

    pub fn as_integer(&self) -> Option<i64> {
        if let ([Number::Integer(number)], None) = (&self.components[..], self.suffix) {
            Some(*number as i64)
        } else {
            None
        }
    }

    pub fn known(&self) -> Known {
        let is_boolean = matches!(self.components.first(), Some(Number::Boolean(_)));
        let width = (self.components.len() as u8).max(self.suffix.map_or(1, |size| size.width));
        Known::Literal {
            bits: self.suffix.map(|size| size.bits).or(is_boolean.then_some(1)),
            width,
        }
    }

    /// A lone number fills every component. Where a float is wanted, `1` means `1.0`.
    pub fn to_inst(&self, wanted: Size, is_float: bool) -> Read<Inst> {
        let size = match (self.suffix, self.components.len() as u8, self.known()) {
            (Some(suffix), 0 | 1, _) => suffix,
            (_, count, Known::Literal { bits, .. }) => Size {
                bits: bits.unwrap_or(wanted.bits),
                width: if count > 1 { count } else { wanted.width },
            },
            _ => wanted,
        };
        if self.components.is_empty() {
            return Ok(Inst::new(Op::Undef, size, []));
        }
        let bits = |number: &Number| match *number {
            Number::Boolean(set) => Some(set.into()),
            Number::Bits(bits) => Some(bits).filter(|&bits| bits <= size.mask()),
            Number::Float(value) => (size.bits >= 16).then(|| float_bits(value, size.bits)),
            Number::Integer(value) if is_float && size.bits >= 16 => {
                Some(float_bits(value as f64, size.bits))
            }
            Number::Integer(value) => {
                (-(1 << (size.bits - 1))..1 << size.bits).contains(&value).then_some(value as u64)
            }
        };
        match self
            .components
            .iter()
            .cycle()
            .take(size.width.into())
            .map(bits)
            .collect::<Option<SmallVec<[_; 4]>>>()
        {
            Some(components) => Ok(Inst::constant(size, components)),
            None => self.at.fail(format!("this does not fit in {} bits", size.bits)),
        }
    }
}

fn read_number(at: &mut Cursor) -> Read<Number> {
    let start = *at;
    // Old versions pad 64-bit constants with spaces after the prefix.
    let number = if at.eat("0x") || at.eat("0X") {
        u64::from_str_radix(at.word(), 16).ok().map(Number::Bits)
    } else {
        let continues = |&(index, c): &(usize, char)| {
            let is_sign =
                matches!(c, '-' | '+') && (index == 0 || at.rest[..index].ends_with(['e', 'E']));
            is_word_char(c) || c == '.' || is_sign
        };
        let length = at
            .rest
            .char_indices()
            .find(|next| !continues(next))
            .map_or(at.rest.len(), |(index, _)| index);
        let text = at.advance(length);
        let integer = text.parse().ok().map(Number::Integer);
        integer
            .or_else(|| text.parse().ok().map(Number::Boolean))
            .or_else(|| text.parse().ok().map(Number::Float))
            // As C writes a float.
            .or_else(|| text.strip_suffix('f')?.parse().ok().map(Number::Float))
    };
    number.map_or_else(|| start.expected("a number"), Ok)
}
