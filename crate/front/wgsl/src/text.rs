//! The source as naga gets it, and the way from its byte offsets to lines and columns.

use phiscope_core::error::Diagnostic;
use phiscope_core::ir::Span;
use phiscope_core::text::code_in;
use phiscope_front_shader::source::tokens;

pub struct Text {
    pub code: String,
    line_starts: Vec<usize>,
}

impl Text {
    pub fn of(source: &[u8]) -> Self {
        let mut code = String::new();
        let mut line_starts = Vec::new();
        for line in code_in(&String::from_utf8_lossy(source)).lines() {
            line_starts.push(code.len());
            code += &without_subgroups_directive(line);
            code.push('\n');
        }
        // So an error at the end is on the last line that has anything.
        code.truncate(code.trim_end().len());
        Self { code, line_starts }
    }

    /// As much of it as is on its first line.
    pub fn span(&self, span: naga::Span) -> Span {
        let Some(range) = span.to_range() else { return Span::None };
        let line = self.line_starts.partition_point(|&start| start <= range.start);
        let line_start = line.checked_sub(1).map_or(0, |index| self.line_starts[index]);
        let Some(before) = self.code.get(line_start..range.start) else { return Span::None };
        let first_line = self.at(span).lines().next().unwrap_or_default();
        Span::Text {
            line: line as u32,
            column: before.chars().count() as u32 + 1,
            length: first_line.chars().count() as u32,
        }
    }

    pub fn at(&self, span: naga::Span) -> &str {
        span.to_range().and_then(|range| self.code.get(range)).unwrap_or_default()
    }

    /// Of its name. naga keeps none for an entry point.
    pub fn span_of_function(&self, name: &str) -> Option<naga::Span> {
        let all = tokens(&self.code);
        let found = all.windows(3).find(|head| *head == ["fn", name, "("])?[1];
        let start = found.as_ptr().addr() - self.code.as_ptr().addr();
        Some((start..start + found.len()).into())
    }

    pub fn diagnostic(&self, span: naga::Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::at(self.span(span), message)
    }
}

/// Browsers ask for `enable subgroups;`. naga has the operations, but refuses the directive.
fn without_subgroups_directive(line: &str) -> String {
    let Some((directive, rest)) = line.split_once(';') else { return line.into() };
    let words = tokens(directive);
    let ["enable", extensions @ ..] = &words[..] else { return line.into() };
    if !extensions.contains(&"subgroups") {
        return line.into();
    }
    let mut kept = extensions.to_vec();
    kept.retain(|word| !["subgroups", ","].contains(word));
    let width = directive.chars().count() + 1;
    let replacement =
        if kept.is_empty() { String::new() } else { format!("enable {};", kept.join(",")) };
    format!("{replacement:width$}{rest}")
}
