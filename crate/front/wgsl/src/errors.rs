//! naga's errors, in their place and in one line.
//!
//! Its parser's words are meant for people. Its validator's speak of handles such as `[12]`, so the
//! common ones are worded here, and the rest lose their handles.

use std::error::Error;

use naga::common::wgsl::TypeContext;
use naga::front::wgsl::ParseError;
use naga::proc::TypeResolution;
use naga::valid::{CallError, EntryPointError, ExpressionError, FunctionError, ValidationError};
use naga::{BinaryOperator, Expression, Handle, Module, Span, Statement, TypeInner, WithSpan};
use phiscope_core::error::Diagnostic;

use crate::statements::all_statements;
use crate::text::Text;

pub fn of_parser(error: &ParseError, text: &Text) -> Diagnostic {
    let mut message = error.message().replace(", found \"\"", ", but the text ends");
    if message.starts_with("invalid access into expression") {
        message = "only a vector, a matrix or an array has parts to select".into();
    }
    // Most labels only say the message again, and several notes are a list of overloads.
    let mut remarks: Vec<_> = error.notes().filter(|_| error.notes().len() == 1).collect();
    remarks.extend(error.labels().map(|(_, label)| label).find(|l| l.starts_with("argument #")));
    for remark in remarks {
        message += &format!("; {}", plain(remark));
    }
    // A wrong value's own label may be far away, where it was declared.
    let demand = error.labels().find(|(_, label)| label.ends_with("is required here"));
    let span =
        demand.into_iter().chain(error.labels()).map(|(span, _)| span).find(Span::is_defined);
    text.diagnostic(span.unwrap_or_default(), plain(&message))
}

pub fn of_validator(error: &WithSpan<ValidationError>, module: &Module, text: &Text) -> Diagnostic {
    let mut span = innermost_span(error);
    let mut message = of_cause(error.as_inner()).message;
    let (name, cause) = match error.as_inner() {
        ValidationError::Function { name, source, .. }
        | ValidationError::EntryPoint { name, source: EntryPointError::Function(source), .. } => {
            (name, Some(source))
        }
        ValidationError::EntryPoint { name, .. } => (name, None),
        _ => return text.diagnostic(span, message),
    };
    if let Some(cause) = cause {
        message = in_own_words(cause, module).unwrap_or(message);
    }
    if let Some(&FunctionError::InvalidIfType(condition)) = cause {
        span = span_of_test(condition, name, module).unwrap_or(span);
    }
    if !span.is_defined() {
        span = text.span_of_function(name).unwrap_or_default();
    }
    text.diagnostic(span, message)
}

/// naga would point to where the condition was declared.
fn span_of_test(wrong: Handle<Expression>, name: &str, module: &Module) -> Option<Span> {
    let functions = module.functions.iter().map(|(_, function)| function);
    let mut all = functions.chain(module.entry_points.iter().map(|entry| &entry.function));
    let function = all.find(|function| function.name.as_deref() == Some(name))?;
    let tests_it = |statement: &Statement| matches!(*statement, Statement::If { condition, .. } if condition == wrong);
    let (_, &span) =
        all_statements(&function.body).into_iter().find(|(found, _)| tests_it(found))?;
    Some(span)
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
    Diagnostic::whole(plain(&message))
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
        FunctionError::Expression {
            source: ExpressionError::SelectConditionNotABool { actual },
            ..
        } => {
            format!("the last argument of `select` has to be a `bool`, not `{}`", name_of(actual))
        }
        FunctionError::InvalidStoreValue { actual_ty, expected_ty, .. } => {
            format!("this texture holds `{}`, not `{}`", name_of(expected_ty), name_of(actual_ty))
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

/// On one line, and starting as phiscope's messages do. A word such as `WGSL` stays.
fn plain(sentence: &str) -> String {
    let words: Vec<_> = sentence.trim_end_matches('.').split_whitespace().collect();
    let mut sentence = without_handles(&words.join(" "));
    let is_in_capitals = sentence.chars().nth(1).is_some_and(char::is_uppercase);
    if let Some(first) = sentence.get_mut(..1).filter(|_| !is_in_capitals) {
        first.make_ascii_lowercase();
    }
    sentence
}

/// `The value [3] is no integer` becomes `The value here is no integer`.
fn without_handles(message: &str) -> String {
    let mut pieces = message.split('[');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        plain += &match piece.split_once(']') {
            Some((number, rest)) if number.parse::<u32>().is_ok() && plain.ends_with(' ') => {
                format!("here{rest}")
            }
            _ => format!("[{piece}"),
        };
    }
    plain
}
