//! Expressions, as text with just the parentheses that it needs, and with what it depends on.

use phiscope_core::ir::{Scalar, Swizzle};

use crate::statement::Variable;
use crate::types::Vector;

#[derive(Clone)]
pub struct Expression {
    pub text: String,
    pub ty: Vector,
    precedence: Precedence,
    /// The function's own variables in it.
    pub mentions: Vec<Variable>,
    /// A write to memory, or a lane that leaves, may change its value.
    pub is_volatile: bool,
    /// Lanes meet in it, or it may not end. So no `&&` or `?` may skip it.
    pub must_run: bool,
    /// A name, or a fixed part of one. It is no worse to repeat than a temporary is.
    pub is_simple: bool,
    /// Its opposite, where that is shorter than `!(...)`.
    opposite: Option<(String, Precedence)>,
    /// The vector, if it is a swizzle of one.
    swizzled_from: Option<(String, Swizzle)>,
    /// The two sides of a binary operator, and the operator.
    pub sides: Option<(String, &'static str, String)>,
}

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Conditional,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix,
}

impl Precedence {
    fn of(operator: &str) -> Self {
        match operator {
            "||" => Self::Or,
            "&&" => Self::And,
            "|" => Self::BitOr,
            "^" => Self::BitXor,
            "&" => Self::BitAnd,
            "==" | "!=" => Self::Equality,
            "<" | ">" | "<=" | ">=" => Self::Order,
            "<<" | ">>" => Self::Shift,
            "+" | "-" => Self::Sum,
            _ => Self::Product,
        }
    }

    /// Few readers know how these group with others.
    fn is_obscure(self) -> bool {
        matches!(self, Self::BitOr | Self::BitXor | Self::BitAnd | Self::Shift)
    }
}

impl Expression {
    /// A name, or a literal.
    pub fn word(text: impl Into<String>, ty: Vector) -> Self {
        let text = text.into();
        let precedence =
            if text.starts_with('-') { Precedence::Prefix } else { Precedence::Postfix };
        Self { is_simple: true, ..Self::made_of(text, ty, precedence, []) }
    }

    fn made_of<'a>(
        text: String,
        ty: Vector,
        precedence: Precedence,
        parts: impl IntoIterator<Item = &'a Self>,
    ) -> Self {
        let mut whole = Self {
            text,
            ty,
            precedence,
            mentions: Vec::new(),
            is_volatile: false,
            must_run: false,
            is_simple: false,
            opposite: None,
            swizzled_from: None,
            sides: None,
        };
        for part in parts {
            whole.mentions.extend(&part.mentions);
            whole.is_volatile |= part.is_volatile;
            whole.must_run |= part.must_run;
        }
        whole
    }

    pub fn call(function: &str, arguments: &[Self], ty: Vector) -> Self {
        let texts: Vec<_> = arguments.iter().map(|argument| argument.text.as_str()).collect();
        let text = format!("{function}({})", texts.join(", "));
        Self::made_of(text, ty, Precedence::Postfix, arguments)
    }

    pub fn construct(ty: Vector, parts: &[Self]) -> Self {
        match parts {
            [only] if only.ty == ty => only.clone(),
            _ => Self::call(&ty.to_string(), parts, ty),
        }
    }

    /// The vector of these components, which are of one scalar type.
    pub fn gather(parts: &[Self]) -> Self {
        let width = parts.iter().map(|part| part.ty.size.width).sum();
        Self::construct(parts[0].ty.with_width(width), parts)
    }

    pub fn prefix(operator: &str, operand: &Self) -> Self {
        let text = format!("{operator}{}", operand.bracketed_below(Precedence::Postfix));
        Self::made_of(text, operand.ty, Precedence::Prefix, [operand])
    }

    pub fn binary(left: &Self, operator: &'static str, right: &Self, ty: Vector) -> Self {
        let precedence = Precedence::of(operator);
        let tighter = if precedence.is_obscure() { Precedence::Prefix } else { precedence };
        let left_text = match left.precedence == precedence {
            true => left.text.clone(),
            false => left.bracketed_below(tighter),
        };
        let right_text = match right.precedence == precedence {
            true => format!("({})", right.text),
            false => right.bracketed_below(tighter),
        };
        let text = format!("{left_text} {operator} {right_text}");
        let opposite = opposite_operator(operator, left.ty.scalar)
            .map(|opposite| (format!("{left_text} {opposite} {right_text}"), precedence));
        let sides = Some((left.text.clone(), operator, right.text.clone()));
        Self { opposite, sides, ..Self::made_of(text, ty, precedence, [left, right]) }
    }

    pub fn conditional(condition: &Self, then: &Self, otherwise: &Self) -> Self {
        let parts = [condition, then, otherwise];
        let [first, second, third] = parts.map(|part| part.bracketed_below(Precedence::Or));
        let text = format!("{first} ? {second} : {third}");
        Self::made_of(text, then.ty, Precedence::Conditional, parts)
    }

    pub fn negated(&self) -> Self {
        if self.ty.size.width > 1 {
            return Self::call("not", std::slice::from_ref(self), self.ty);
        }
        let negated = match self.opposite.clone() {
            Some((text, precedence)) => Self::made_of(text, self.ty, precedence, [self]),
            None => Self::prefix("!", self),
        };
        Self { opposite: Some((self.text.clone(), self.precedence)), ..negated }
    }

    pub fn member(&self, name: &str, ty: Vector) -> Self {
        let text = format!("{}.{name}", self.bracketed_below(Precedence::Postfix));
        Self { is_simple: self.is_simple, ..Self::made_of(text, ty, Precedence::Postfix, [self]) }
    }

    pub fn element(&self, index: &Self, ty: Vector) -> Self {
        let text = format!("{}[{}]", self.text, index.text);
        let is_simple = self.is_simple && index.text.bytes().all(|byte| byte.is_ascii_digit());
        Self { is_simple, ..Self::made_of(text, ty, Precedence::Postfix, [self, index]) }
    }

    pub fn swizzled(&self, swizzle: Swizzle) -> Self {
        let width = self.ty.size.width;
        if swizzle.is_identity(width) {
            return self.clone();
        }
        let ty = self.ty.with_width(swizzle.len(width));
        if width == 1 {
            return Self::construct(ty, std::slice::from_ref(self));
        }
        self.components(swizzle, ty)
    }

    /// Of a vector. Two swizzles in a row become one.
    pub fn components(&self, swizzle: Swizzle, ty: Vector) -> Self {
        let (vector, swizzle) = match &self.swizzled_from {
            Some((vector, first)) => {
                (vector.clone(), swizzle.components(4).map(|index| first.get(index)).collect())
            }
            None => (self.bracketed_below(Precedence::Postfix), swizzle),
        };
        let text = format!("{vector}.{}", swizzle.letters(4));
        let whole = Self::made_of(text, ty, Precedence::Postfix, [self]);
        Self { is_simple: self.is_simple, swizzled_from: Some((vector, swizzle)), ..whole }
    }

    /// The same bits, as another type.
    pub fn cast(self, scalar: Scalar) -> Self {
        let ty = Vector::new(scalar, self.ty.size);
        if ty == self.ty {
            return self;
        }
        if ty.scalar != Scalar::Float && self.ty.scalar != Scalar::Float {
            return Self::construct(ty, &[self]);
        }
        // Such as `floatBitsToUint` and `int64BitsToDouble`.
        let [from, to] = [self.ty, ty].map(|ty| ty.with_width(1).to_string().replace("_t", ""));
        let function = format!("{from}BitsTo{}{}", to[..1].to_uppercase(), &to[1..]);
        Self::call(&function, &[self], ty)
    }

    pub fn volatile(self) -> Self {
        Self { is_volatile: true, ..self }
    }

    /// For what has to be evaluated by the very lanes that reach it.
    pub fn convergent(self) -> Self {
        Self { must_run: true, ..self.volatile() }
    }

    fn bracketed_below(&self, needed: Precedence) -> String {
        if self.precedence < needed { format!("({})", self.text) } else { self.text.clone() }
    }
}

fn opposite_operator(operator: &str, operands: Scalar) -> Option<&'static str> {
    match operator {
        "==" => Some("!="),
        "!=" => Some("=="),
        // With a NaN, `a < b` and `a >= b` are both false.
        _ if operands == Scalar::Float => None,
        "<" => Some(">="),
        ">=" => Some("<"),
        ">" => Some("<="),
        "<=" => Some(">"),
        _ => None,
    }
}
