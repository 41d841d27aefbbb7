//! One of an intrinsic's indices, such as `base=0` or `wrmask=xy`.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::ir::integer_op::IntegerOp;
use crate::ir::promise::Promise;
use crate::ir::swizzle::Swizzle;
use crate::opcode::{Family, Opcode};
use crate::spelling::spelled_enum;

#[derive(Clone, Debug, PartialEq)]
pub enum Index {
    Base(u64),
    Component(u64),
    OffsetShift(u64),
    AlignMul(u64),
    AlignOffset(u64),
    WriteMask(u16),
    /// `None` is Mesa's `none`.
    Access(Option<Arc<Access>>),
    CopyAccess(Side, Option<Arc<Access>>),
    Atomic(Atomic),
    /// Which parameter `@load_param` gives.
    Parameter(u64),
    /// How many numbers, from 0 up, an `@any` chooses among.
    Choices(u64),
    /// What the source calls an input or a parameter.
    Name(Box<str>),
    /// The word that a figure has for its `use`.
    Verb(Verb),
    /// With its bits, or 0 where the text has none.
    ResultType(Format, u64),
    SourceType(Format, u64),
    /// How `@print` writes each operand.
    PrintAs(Vec<Format>),
    /// The shape of a register, in `@decl_reg`.
    BitSize(u64),
    ComponentCount(u64),
    ElementCount(u64),
    /// Whether a register's load or store also applies `fabs`, `fneg` or `fsat`.
    Modifier(Family, bool),
    /// How many `@alloca` takes, or `@load` and `@store` move if not all of the value's.
    Bytes(u64),
    /// What `@getelementptr` adds: so many bytes for each index, and then a constant.
    Strides(Vec<u64>),
    Offset(i64),
    /// That of `@integer`.
    Operation(IntegerOp),
    Promise(Promise),
    /// A value is poison unless it is from the first number up to before the second. That may wrap.
    Bounds(u64, u64),
    /// The result is an address.
    Pointer,
    /// The kind of number that a parameter points to, with its bits.
    PointsTo(Format, u64),
    /// An empty `xfb()` or `xfb2()`, which Mesa prints on every output.
    NoTransformFeedback(Box<str>),
    /// One that does not say which thing an intrinsic reads or does, such as `range=16`.
    Hint(Box<str>),
    /// One that no analysis, pass or machine looks into.
    Other(Box<str>),
}

/// Mesa's flags for a load or a store, such as `coherent|volatile`.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Access {
    flags: String,
    is_volatile: bool,
}

/// What an atomic does with the value in memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Atomic {
    Exchange,
    CompareExchange,
    /// Combines it with the operand.
    Combine(Opcode),
}

spelled_enum! {
    /// What bits stand for, where an intrinsic takes them from the outside or shows them there.
    Format {
        Integer = "int",
        Unsigned = "uint",
        Float = "float",
        Character = "char",
    }
}

spelled_enum! {
    /// The ways in which a figure shows a value to the outside.
    Verb {
        Print = "print",
        Write = "write",
        Return = "return",
    }
}

spelled_enum! {
    /// Of a copy.
    Side {
        Destination = "dst",
        Source = "src",
    }
}

/// How the indices start that are an [`Index::Hint`], unless they have a variant of their own.
const HINTS: [&str; 11] = [
    "text=",
    "access",
    "align_",
    "range",
    "component=",
    "xfb",
    "arg_upper_bound",
    "no_",
    "divergent",
    "io ",
    "wrmask",
];

impl Index {
    pub(super) fn parse(item: &str) -> Self {
        if let Some(known) = Self::parse_known(item) {
            known
        } else if matches!(item, "xfb()" | "xfb2()") {
            Self::NoTransformFeedback(item.into())
        } else if HINTS.iter().any(|start| item.starts_with(start)) {
            Self::Hint(item.into())
        } else {
            Self::Other(item.into())
        }
    }

    fn parse_known(item: &str) -> Option<Self> {
        let Some((key, value)) = item.split_once('=') else {
            return Promise::named(item).map(Self::Promise);
        };
        Some(match key {
            "base" => Self::Base(parse_number(value)?),
            "choices" => Self::Choices(parse_number(value)?),
            "component" => Self::Component(parse_number(value)?),
            "offset_shift" => Self::OffsetShift(parse_number(value)?),
            "align_mul" => Self::AlignMul(parse_number(value)?),
            "align_offset" => Self::AlignOffset(parse_number(value)?),
            "wrmask" => Self::WriteMask(Swizzle::parse(value).map_or(0, |letters| letters.mask(0))),
            "access" => Self::Access(Access::parse(value).map(Arc::new)),
            "dst_access" => Self::CopyAccess(Side::Destination, Access::parse(value).map(Arc::new)),
            "src_access" => Self::CopyAccess(Side::Source, Access::parse(value).map(Arc::new)),
            "atomic_op" => Self::Atomic(Atomic::named(value)?),
            "param_idx" => Self::Parameter(parse_number(value)?),
            "name" => Self::Name(value.into()),
            "verb" => Self::Verb(Verb::named(value)?),
            "bytes" => Self::Bytes(parse_number(value)?),
            "strides" => Self::Strides(value.split('|').map(parse_number).collect::<Option<_>>()?),
            "byte_offset" => Self::Offset(parse_number(value)?.cast_signed()),
            "op" => Self::Operation(IntegerOp::named(value)?),
            "bounds" => {
                let (low, high) = value.split_once("..")?;
                Self::Bounds(parse_number(low)?, parse_number(high)?)
            }
            "points_to" => parse_type(value, Self::PointsTo)?,
            "dest_type" if value == "ptr" => Self::Pointer,
            "dest_type" => parse_type(value, Self::ResultType)?,
            "src_type" => parse_type(value, Self::SourceType)?,
            "bit_size" => Self::BitSize(parse_number(value)?),
            "num_components" => Self::ComponentCount(parse_number(value)?),
            "num_array_elems" => Self::ElementCount(parse_number(value)?),
            "legacy_fabs" => Self::Modifier(Family::Fabs, parse_flag(value)?),
            "legacy_fneg" => Self::Modifier(Family::Fneg, parse_flag(value)?),
            "legacy_fsat" => Self::Modifier(Family::Fsat, parse_flag(value)?),
            "as" => Self::PrintAs(value.split('|').map(Format::named_or_integer).collect()),
            _ => return None,
        })
    }

    /// Whether two intrinsics that differ only in this read or do the same thing.
    pub fn is_hint(&self) -> bool {
        matches!(
            self,
            Self::Access(_)
                | Self::AlignMul(_)
                | Self::AlignOffset(_)
                | Self::Component(_)
                | Self::WriteMask(_)
                | Self::NoTransformFeedback(_)
                | Self::Verb(_)
                | Self::Hint(_)
        )
    }

    /// `full_mask` is that of what is stored.
    pub fn is_default(&self, full_mask: u16) -> bool {
        match self {
            Self::Base(0) | Self::Component(0) | Self::OffsetShift(0) => true,
            Self::AlignMul(4) | Self::AlignOffset(0) | Self::Access(None) => true,
            Self::WriteMask(mask) => *mask == full_mask,
            Self::NoTransformFeedback(_) | Self::Verb(_) => true,
            _ => false,
        }
    }
}

/// Decimal, which may be negative, or hexadecimal.
fn parse_number(text: &str) -> Option<u64> {
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse::<i64>().ok().map(|number| number as u64),
    }
}

fn parse_flag(text: &str) -> Option<bool> {
    text.parse().ok().or_else(|| Some(parse_number(text)? != 0))
}

/// Such as `float32`.
fn parse_type(text: &str, index: fn(Format, u64) -> Index) -> Option<Index> {
    let name = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let bits = text[name.len()..].parse().unwrap_or(0);
    Some(index(Format::named(name)?, bits))
}

impl Access {
    pub fn parse(flags: &str) -> Option<Self> {
        if flags == "none" || flags == "0" {
            return None;
        }
        // Older releases of Mesa print the flags as a number.
        const VOLATILE: u32 = 4;
        let is_volatile =
            flags.parse().map_or(flags.contains("volatile"), |bits: u32| bits & VOLATILE != 0);
        Some(Self { flags: flags.into(), is_volatile })
    }

    pub fn is_volatile(&self) -> bool {
        self.is_volatile
    }

    /// Whether a load with these flags may be waiting for what another lane writes.
    pub fn may_see_other_lanes(&self) -> bool {
        const COHERENT: u32 = 1;
        let is_named = self.flags.contains("coherent") || self.flags.contains("atomic");
        self.is_volatile || self.flags.parse().map_or(is_named, |bits: u32| bits & COHERENT != 0)
    }
}

impl Atomic {
    fn named(name: &str) -> Option<Self> {
        match name {
            "xchg" => Some(Self::Exchange),
            "cmpxchg" => Some(Self::CompareExchange),
            _ => Opcode::named(name).filter(|opcode| opcode.inputs().len() == 2).map(Self::Combine),
        }
    }
}

impl Format {
    /// Booleans and pointers need no format of their own: their size tells.
    fn named_or_integer(name: &str) -> Self {
        Self::named(name).unwrap_or(Self::Integer)
    }
}

impl fmt::Display for Index {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Base(base) => write!(f, "base={}", *base as i64),
            Self::Component(first) => write!(f, "component={first}"),
            Self::OffsetShift(shift) => write!(f, "offset_shift={shift}"),
            Self::AlignMul(multiple) => write!(f, "align_mul={multiple}"),
            Self::AlignOffset(offset) => write!(f, "align_offset={offset}"),
            Self::WriteMask(mask) => write!(f, "wrmask={}", Swizzle::mask_letters(*mask, 0)),
            Self::Access(None) => f.write_str("access=none"),
            Self::Access(Some(access)) => write!(f, "access={access}"),
            Self::CopyAccess(side, None) => write!(f, "{side}_access=none"),
            Self::CopyAccess(side, Some(access)) => write!(f, "{side}_access={access}"),
            Self::Atomic(Atomic::Exchange) => f.write_str("atomic_op=xchg"),
            Self::Atomic(Atomic::CompareExchange) => f.write_str("atomic_op=cmpxchg"),
            Self::Atomic(Atomic::Combine(opcode)) => write!(f, "atomic_op={}", opcode.name()),
            Self::Parameter(number) => write!(f, "param_idx={number}"),
            Self::Choices(count) => write!(f, "choices={count}"),
            Self::Name(name) => write!(f, "name={name}"),
            Self::Verb(verb) => write!(f, "verb={verb}"),
            Self::ResultType(format, 0) => write!(f, "dest_type={format}"),
            Self::ResultType(format, bits) => write!(f, "dest_type={format}{bits}"),
            Self::SourceType(format, 0) => write!(f, "src_type={format}"),
            Self::SourceType(format, bits) => write!(f, "src_type={format}{bits}"),
            Self::PrintAs(formats) => {
                let names: Vec<_> = formats.iter().map(|format| format.name()).collect();
                write!(f, "as={}", names.join("|"))
            }
            Self::BitSize(bits) => write!(f, "bit_size={bits}"),
            Self::ComponentCount(count) => write!(f, "num_components={count}"),
            Self::ElementCount(count) => write!(f, "num_array_elems={count}"),
            Self::Modifier(family, is_set) => write!(f, "legacy_{family}={}", u8::from(*is_set)),
            Self::Bytes(count) => write!(f, "bytes={}", count.cast_signed()),
            Self::Strides(strides) => {
                let each: Vec<_> =
                    strides.iter().map(|one| one.cast_signed().to_string()).collect();
                write!(f, "strides={}", each.join("|"))
            }
            Self::Offset(offset) => write!(f, "byte_offset={offset}"),
            Self::Operation(op) => write!(f, "op={op}"),
            Self::Promise(promise) => promise.fmt(f),
            Self::Bounds(low, high) => {
                write!(f, "bounds={}..{}", low.cast_signed(), high.cast_signed())
            }
            Self::Pointer => f.write_str("dest_type=ptr"),
            Self::PointsTo(format, bits) => write!(f, "points_to={format}{bits}"),
            Self::NoTransformFeedback(text) | Self::Hint(text) | Self::Other(text) => {
                f.write_str(text)
            }
        }
    }
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.flags)
    }
}
