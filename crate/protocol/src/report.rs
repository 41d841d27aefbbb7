//! Bug reports, in Markdown. A report opens again, with all that it says of how it was run.

use crate::error::Error;
use crate::language::Language;
use crate::state::{Machine, State};
use crate::verdict::{Verdict, VerdictKind};

/// What is known of the program when the report is made.
pub enum Findings<'a> {
    /// The passes have not finished.
    Pending,
    Unread(&'a Error),
    /// Each step's name, and its verdict if it has been checked.
    Steps(Vec<(&'a str, Option<&'a Verdict>)>),
}

/// Why a report has no link.
#[derive(Clone, Copy, Debug)]
pub enum NoLink {
    TooLong,
    /// Presets cannot be spelled out without the worker's catalogue.
    NoCatalogue,
}

impl NoLink {
    fn reason(self) -> &'static str {
        match self {
            Self::TooLong => "it is too long",
            Self::NoCatalogue => "the worker had not loaded",
        }
    }
}

const FIRST_WORDS: &str = "Checked by phiscope ";
const ON_WAVE: &str = "on the wave machine";
const SHADER: &str = "This is about shader ";
const DUMP: &str = "The pipeline goes on from dump ";
const LANGUAGE: &str = "It is read as ";

/// `shaders` are the titles of all in the source.
pub fn write(
    state: &State,
    shaders: &[String],
    findings: &Findings,
    link: Result<&str, NoLink>,
) -> String {
    let State { program, running, .. } = state;
    let version = env!("CARGO_PKG_VERSION");
    let machine = if running.compares_machines() { ON_WAVE } else { "on the lane machine" };
    let mut report = format!("{FIRST_WORDS}{version} {machine}.\n");
    let number = program.shader.saturating_add(1);
    if shaders.len() > 1 {
        report += &format!("{SHADER}{} of {}.\n", number.min(shaders.len()), shaders.len());
    } else if shaders.is_empty() && number > 1 {
        report += &format!("{SHADER}{number}.\n");
    }
    if let Some(dump) = program.dump {
        report += &format!("{DUMP}{}.\n", dump.saturating_add(1));
    }
    if let Some(language) = program.language {
        report += &format!("{LANGUAGE}{}.\n", language.title());
    }
    if let [_, .., last] = shaders {
        let title = shaders.get(program.shader).unwrap_or(last);
        report += &section("Shader", title);
    }
    report += &section("Verdict", &verdict(findings));
    report += &section("Pipeline", &program.pipeline);
    report += &section("Inputs", &running.inputs);
    report += &section("IR", &String::from_utf8_lossy(&program.source));
    match link {
        Ok(link) => report + &format!("\n[Open in phiscope](<{link}>)\n"),
        Err(no_link) => {
            let reason = no_link.reason();
            format!(
                "{report}\nThe link is left out, as {reason}. Paste this report into phiscope.\n"
            )
        }
    }
}

/// `None` if the text holds no report.
pub(crate) fn read(text: &str) -> Option<State> {
    let lines = unquoted_lines(text)?;
    let mut state = State::default();
    for line in lines.iter().take_while(|line| !line.starts_with("**")) {
        read_opening_line(line, &mut state);
    }
    state.program.pipeline = section_text(&lines, "Pipeline").unwrap_or_default();
    state.running.inputs = section_text(&lines, "Inputs").unwrap_or_default();
    state.program.source = (section_text(&lines, "IR")? + "\n").into_bytes().into();
    Some(state)
}

/// From the report's first words on. A reply quotes the report, and an issue may indent it.
fn unquoted_lines(text: &str) -> Option<Vec<&str>> {
    let start = text.find(FIRST_WORDS)?;
    let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
    let margin = text[line_start..start].trim_start_matches('\u{feff}');
    let mut lines = Vec::new();
    for line in text[start..].lines() {
        let inside = line.strip_prefix(margin).or(line.strip_prefix(margin.trim_end()));
        lines.push(inside.unwrap_or(line));
    }
    Some(lines)
}

fn read_opening_line(line: &str, state: &mut State) {
    if line.contains(ON_WAVE) {
        state.running.checked_on = Machine::Wave;
    }
    if let Some(shader) = index_after(SHADER, line) {
        state.program.shader = shader;
    }
    if let Some(dump) = index_after(DUMP, line) {
        state.program.dump = Some(dump);
    }
    if let Some(title) = line.strip_prefix(LANGUAGE) {
        let title = title.trim_end().trim_end_matches('.');
        state.program.language = Language::ALL.into_iter().find(|known| known.title() == title);
    }
}

fn verdict(findings: &Findings) -> String {
    let steps = match findings {
        Findings::Pending => return "not checked yet: the passes were still running".into(),
        Findings::Unread(error) => return format!("not checked: {error}"),
        Findings::Steps(steps) => steps,
    };
    let mut lines = Vec::new();
    for kind in [VerdictKind::Differs, VerdictKind::Invalid, VerdictKind::Inconclusive] {
        for &(name, verdict) in steps {
            let Some(verdict) = verdict.filter(|verdict| verdict.kind == kind) else { continue };
            // Only the worst is given in full.
            if lines.is_empty() {
                lines.push(format!("{name}: {verdict}"));
            } else {
                lines.push(format!("{name}: {}", verdict.summary));
            }
        }
    }
    let unchecked: Vec<_> =
        steps.iter().filter(|(_, verdict)| verdict.is_none()).map(|&(name, _)| name).collect();
    if !unchecked.is_empty() {
        lines.push(format!("not checked yet: {}", unchecked.join(", ")));
    }
    if lines.is_empty() {
        return "no step differs or is invalid".into();
    }
    lines.join("\n")
}

fn section(heading: &str, text: &str) -> String {
    if text.trim().is_empty() {
        return String::new();
    }
    // A fence longer than any run of backticks inside keeps the text from closing it.
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("\n**{heading}**\n\n{fence}text\n{}\n{fence}\n", text.trim_end())
}

/// What the fence under a heading holds.
fn section_text(lines: &[&str], heading: &str) -> Option<String> {
    let heading = format!("**{heading}**");
    let mut rest = lines.iter().copied().skip_while(|line| line.trim() != heading);
    let opening = rest.find(|line| line.starts_with("```"))?;
    let fence = opening.trim_end_matches(|c| c != '`');
    let inside: Vec<_> = rest.take_while(|line| line.trim_end() != fence).collect();
    Some(inside.join("\n"))
}

/// The report counts from 1.
fn index_after(words: &str, line: &str) -> Option<usize> {
    let digits = line.strip_prefix(words)?.split(|c: char| !c.is_ascii_digit()).next()?;
    digits.parse::<usize>().ok()?.checked_sub(1)
}
