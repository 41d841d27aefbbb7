//! The words for how each of two programs comes to its side of a difference.

use phiscope_core::check::{Difference, Link, Pair, Relation, Side};
use phiscope_core::ir::{Inst, Module};
use phiscope_core::opcode::Cell;
use phiscope_core::text::{ShortForm, Text};
use phiscope_protocol::{Chain, ChainLink};
use rustc_hash::FxHashMap;

use super::run_words::describe_cell;
use super::spot::spots;
use crate::timeline::operation_name;

/// Of each chain, in text.
const LINES_SHOWN: usize = 12;
/// The values line up after code of up to this many characters.
const ALIGNED_WIDTH: usize = 48;
const NO_INSTRUCTION: &str = "nothing here does this";

/// A chain, and the module that it points into.
#[derive(Clone, Copy)]
struct Trail<'a> {
    module: &'a Module,
    links: &'a [Link],
}

/// The first program's, then the second's.
pub fn chains(modules: Pair<&Module>, difference: &Difference, relation: Relation) -> Vec<Chain> {
    let before = Trail { module: modules.before, links: &difference.chains.before };
    let after = Trail { module: modules.after, links: &difference.chains.after };
    let titles = match relation {
        Relation::Machines => Pair { before: "lane machine", after: "wave machine" },
        _ => Pair { before: "before", after: "after" },
    };
    let spots = spots(modules, difference);
    let chain = |side: Side, links, spot| Chain { title: titles.on(side).into(), links, spot };
    vec![
        chain(Side::Before, before.describe(after), spots.before),
        chain(Side::After, after.describe(before), spots.after),
    ]
}

/// Each chain under its title. A `*` marks a value that the other chain lacks.
pub fn lines(chains: &[Chain]) -> Vec<String> {
    let shown = chains.iter().flat_map(|chain| chain.links.iter().take(LINES_SHOWN));
    let widths = shown
        .filter(|link| !link.values.is_empty() || link.line.is_some())
        .map(|link| link.code.chars().count());
    let width = widths.filter(|&width| width <= ALIGNED_WIDTH).max().unwrap_or(0);
    let mut lines = Vec::new();
    for chain in chains {
        lines.push(format!("{}:", chain.title));
        if chain.links.is_empty() {
            lines.push(format!("  {NO_INSTRUCTION}"));
        }
        for link in chain.links.iter().take(LINES_SHOWN) {
            let ChainLink { code, values, is_unmatched, line, .. } = link;
            let mark = if *is_unmatched { '*' } else { ' ' };
            lines.push(match (values.is_empty(), line) {
                (true, None) => format!("{mark} {code}"),
                (true, Some(line)) => format!("{mark} {code:width$}  // line {line}"),
                (false, None) => format!("{mark} {code:width$}  // {values}"),
                (false, Some(line)) => format!("{mark} {code:width$}  // {values} (line {line})"),
            });
        }
        if chain.links.len() > LINES_SHOWN {
            lines.push("  … and those that feed these".into());
        }
    }
    lines
}

impl<'a> Trail<'a> {
    /// What feeds only values that both programs have is left out: the cause is not there.
    fn describe(self, other: Self) -> Vec<ChainLink> {
        let mut forms = FxHashMap::default();
        let mut described: Vec<ChainLink> = Vec::new();
        let mut followed = Vec::new();
        for (index, link) in self.links.iter().enumerate() {
            if index > 0 && !self.is_worth_showing(link, &self.links[..index], &followed) {
                continue;
            }
            let is_matched = self.has_match_in(other, link);
            if index == 0 || !is_matched {
                followed.push(link);
            }
            let func = &self.module.functions[link.function];
            let form =
                forms.entry(link.function).or_insert_with(|| ShortForm::new(self.module, func));
            let is_written_in_its_user =
                self.inst(link).is_literal() || self.inst(link).as_deref().is_some();
            if index > 0 && form.is_hidden(link.value) && is_written_in_its_user {
                continue;
            }
            let is_unmatched = !is_matched && !link.cells.is_empty() && !other.links.is_empty();
            let line = self.describe_link(link, form, is_unmatched);
            if !described.contains(&line) {
                described.push(line);
            }
        }
        described
    }

    /// One that no earlier link reads feeds the chain in another way, such as through memory.
    fn is_worth_showing(self, link: &Link, earlier: &[Link], followed: &[&Link]) -> bool {
        let reads_it = |user: &Link| {
            let mut operands = self.inst(user).operands.iter();
            user.function == link.function && operands.any(|operand| operand.value == link.value)
        };
        followed.iter().any(|user| reads_it(user)) || !earlier.iter().any(reads_it)
    }

    /// Whether the same operation gives the same values there.
    fn has_match_in(self, other: Self, link: &Link) -> bool {
        let inst = self.inst(link);
        let is_match = |candidate: &Link| {
            candidate.cells == link.cells
                && operation_name(other.inst(candidate)) == operation_name(inst)
                // Any two comparisons may well give the same answer.
                && (inst.size.bits > 1 || other.operands_of(candidate) == self.operands_of(link))
        };
        !link.cells.is_empty() && inst.as_deref().is_none() && other.links.iter().any(is_match)
    }

    /// Their values, as far as the chain has them.
    fn operands_of(self, user: &Link) -> Vec<Option<&'a [Cell]>> {
        let mut values = Vec::new();
        for operand in &self.inst(user).operands {
            let mut links = self.links.iter().filter(|link| link.function == user.function);
            values.push(links.find(|link| link.value == operand.value).map(|link| &link.cells[..]));
        }
        values
    }

    fn describe_link(self, link: &Link, form: &ShortForm, is_unmatched: bool) -> ChainLink {
        let func = &self.module.functions[link.function];
        let inst = self.inst(link);
        let mut code = form.instruction(link.value).string;
        // What has no name is found by its text.
        let mut selection = code.clone();
        if inst.has_result() && form.is_hidden(link.value) {
            let mut text = Text::default();
            form.write_use(&mut text, link.value, inst.size);
            code = text.string;
            selection = code.clone();
        } else if inst.has_result() {
            selection = form.name(link.value);
        }
        let mut values = Vec::new();
        // An address is no number that anyone could check.
        if inst.as_deref().is_none() {
            for (component, &cell) in (0..).zip(&link.cells) {
                let is_float = form.is_float(link.value, component);
                values.push(describe_cell(cell, inst.size.bits, is_float));
            }
        }
        ChainLink {
            code,
            is_unmatched: is_unmatched && !values.is_empty(),
            values: values.join(", "),
            function: func.name.clone(),
            selection,
            line: func.line(link.value),
        }
    }

    fn inst(self, link: &Link) -> &'a Inst {
        &self.module.functions[link.function][link.value]
    }
}
