//! The promise of both syntaxes.

use phiscope_core::check::{Relation, Verdict, compare_within};
use phiscope_core::ir::Module;
use phiscope_core::machine::Inputs;
use phiscope_core::text::{print_mesa, print_short, read};
use phiscope_core::verify::verify;

/// In each syntax, the module's text reads back with no guess, prints the same and behaves the same.
pub fn assert_reads_back(name: &str, module: &Module) {
    let inputs = Inputs { lanes: 2, ..Inputs::default() };
    for print in [print_mesa, print_short] {
        let text = print(module);
        let line = |number: u32| text.lines().nth(number.saturating_sub(1) as usize);
        let parsed = read(&text)
            .unwrap_or_else(|error| panic!("{name}: {error:?} in {:?}", line(error.line)));
        let mut guesses = parsed.notes.iter().filter(|note| !note.message.contains("opcode"));
        assert_eq!(guesses.next(), None, "{name}");
        let again = print(&parsed.module);
        let changed = text.lines().zip(again.lines()).find(|(old, new)| old != new);
        assert_eq!((changed, text.len()), (None, again.len()), "{name}");
        if verify(module).is_empty() {
            assert!(verify(&parsed.module).is_empty(), "{name}: {:?}", verify(&parsed.module));
            let verdict =
                compare_within(module, &parsed.module, Some(&inputs), Relation::OwnPass, 100_000);
            assert!(!matches!(verdict, Verdict::Differs(_)), "{name}: {verdict:?}");
        }
    }
}
