//! naga's errors, in their place and in one line.
//!
//! Its parser's words are meant for people. Its validator's speak of handles such as `[12]`, so the
//! common ones are worded here, and the rest lose their handles.

use std::error::Error;

use naga::common::wgsl::TypeContext;
use naga::front::wgsl::ParseError;
use naga::proc::TypeResolution;
use naga::valid::{CallError, EntryPointError, ExpressionError, FunctionError, ValidationError};
use naga::{BinaryOperator, Module, Span, TypeInner, WithSpan};
use phiscope_core::error::Diagnostic;

use crate::text::Text;

pub fn of_parser(error: &ParseError, text: &Text) -> Diagnostic {
    let mut message = error.message().replace(", found \"\"", ", but the text ends");
    // A label such as "unknown identifier" only says the message again.
    let labels = error.labels().map(|(_, label)| label).filter(|label| label.contains("type "));
    for remark in labels.chain(error.notes()) {
        if !message.contains(remark) {
            message += &format!("; {}", in_lower_case(remark));
        }
    }
    let span = error.labels().map(|(span, _)| span).find(Span::is_defined);
    text.diagnostic(span.unwrap_or_default(), in_lower_case(&on_one_line(&message)))
}

pub fn of_validator(error: &WithSpan<ValidationError>, module: &Module, text: &Text) -> Diagnostic {
    let in_function = match error.as_inner() {
        ValidationError::Function { source, .. }
        | ValidationError::EntryPoint { source: EntryPointError::Function(source), .. } => {
            Some(source)
        }
        _ => None,
    };
    match in_function.and_then(|error| in_own_words(error, module)) {
        Some(message) => text.diagnostic(innermost_span(error), message),
        None => of_resolved(error, text),
    }
}

/// For a module that is not at hand, such as the one in which naga has resolved the overrides.
pub fn of_resolved(error: &WithSpan<ValidationError>, text: &Text) -> Diagnostic {
    text.diagnostic(innermost_span(error), of_cause(error.as_inner()).message)
}

/// The innermost cause. Those around it only say that some function is invalid.
pub fn of_cause(mut error: &dyn Error) -> Diagnostic {
    while let Some(cause) = error.source() {
        error = cause;
    }
    let message = error.to_string();
    if let Some((_, rest)) = message.split_once("Capabilities(")
        && let Some((feature, _)) = rest.split_once(')')
    {
        return Diagnostic::whole(format!("`{}` is not supported", feature.to_lowercase()));
    }
    Diagnostic::whole(in_lower_case(&on_one_line(&without_handles(&message))))
}

/// Without the `OpLoad at byte 0x40: `, as the user has no such binary.
pub fn of_reader(error: Diagnostic) -> Diagnostic {
    match error.message.split_once(": ") {
        Some((place, cause)) if place.starts_with("Op") => Diagnostic::whole(cause),
        _ => Diagnostic::whole(error.message),
    }
}

fn innermost_span(error: &WithSpan<ValidationError>) -> Span {
    let spans = error.spans().map(|&(span, _)| span);
    spans.filter(Span::is_defined).last().unwrap_or_default()
}

fn in_own_words(error: &FunctionError, module: &Module) -> Option<String> {
    let types = module.to_ctx();
    let name_of =
        |ty: &TypeInner| types.type_resolution_to_string(&TypeResolution::Value(ty.clone()));
    Some(match error {
        FunctionError::Expression {
            source: ExpressionError::InvalidBinaryOperandTypes { op, lhs_type, rhs_type, .. },
            ..
        } => {
            let [left, right] = [lhs_type, rhs_type].map(name_of);
            format!("`{}` cannot take `{left}` and `{right}`", sign_of(*op))
        }
        FunctionError::InvalidReturnType { expected_ty: None, .. } => {
            "this function has no return type, so it cannot return a value".into()
        }
        FunctionError::InvalidReturnType { expected_ty: Some(ty), expression } => {
            let ty = types.type_to_string(*ty);
            match expression {
                Some(_) => format!("this is not the `{ty}` that the function returns"),
                None => format!("this function has to return `{ty}` on every path"),
            }
        }
        FunctionError::InvalidIfType(_) => "a condition has to be a `bool`".into(),
        FunctionError::InvalidStoreTypes { .. } => {
            "the two sides of this assignment have different types".into()
        }
        FunctionError::InvalidStorePointer(_) => "this cannot be assigned to".into(),
        FunctionError::InvalidCall { function, error } => {
            let callee = module.functions[*function].name.as_deref()?;
            match *error {
                CallError::ArgumentCount { required, seen } => {
                    format!("the number of arguments of `{callee}` is {required}, not {seen}")
                }
                CallError::ArgumentType { index, required, .. } => {
                    let ty = types.type_to_string(required);
                    format!("argument {} of `{callee}` has to be `{ty}`", index + 1)
                }
                _ => return None,
            }
        }
        _ => return None,
    })
}

fn sign_of(operator: BinaryOperator) -> &'static str {
    use BinaryOperator::*;
    match operator {
        Add => "+",
        Subtract => "-",
        Multiply => "*",
        Divide => "/",
        Modulo => "%",
        Equal => "==",
        NotEqual => "!=",
        Less => "<",
        LessEqual => "<=",
        Greater => ">",
        GreaterEqual => ">=",
        And => "&",
        ExclusiveOr => "^",
        InclusiveOr => "|",
        LogicalAnd => "&&",
        LogicalOr => "||",
        ShiftLeft => "<<",
        ShiftRight => ">>",
    }
}

/// `The value [3] is no integer` becomes `The value here is no integer`.
fn without_handles(message: &str) -> String {
    let mut pieces = message.split('[');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        plain += &match piece.split_once(']') {
            Some((number, rest)) if number.parse::<u32>().is_ok() => format!("here{rest}"),
            _ => format!("[{piece}"),
        };
    }
    plain
}

fn on_one_line(message: &str) -> String {
    message.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// As phiscope's messages start. A word such as `WGSL` stays.
fn in_lower_case(sentence: &str) -> String {
    let mut sentence = sentence.trim_end_matches('.').to_owned();
    let is_in_capitals = sentence.chars().nth(1).is_some_and(char::is_uppercase);
    if let Some(first) = sentence.get_mut(..1).filter(|_| !is_in_capitals) {
        first.make_ascii_lowercase();
    }
    sentence
}
