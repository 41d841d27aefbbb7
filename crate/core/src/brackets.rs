//! Finding and splitting in text, while stepping over whatever stands between brackets.

/// Pairs of an opening and a closing bracket. They share one depth, so `(a}` counts as closed.
#[derive(Clone, Copy)]
pub struct Brackets(pub &'static [(char, char)]);

impl Brackets {
    pub const ROUND: Self = Self(&[('(', ')')]);
    pub const CURLY: Self = Self(&[('{', '}')]);

    /// The byte offset of the first wanted character that no bracket encloses.
    ///
    /// The brackets of a group count as inside it. So a closing bracket is found only if it closes
    /// something that was opened before the text.
    pub fn find_outside(self, text: &str, is_wanted: impl Fn(char) -> bool) -> Option<usize> {
        let mut depth = 0usize;
        for (offset, character) in text.char_indices() {
            if self.opens(character) {
                depth += 1;
            } else if depth > 0 && self.closes(character) {
                depth -= 1;
            } else if depth == 0 && is_wanted(character) {
                return Some(offset);
            }
        }
        None
    }

    /// The items of a comma-separated list, trimmed.
    pub fn split_at_commas(self, text: &str) -> impl Iterator<Item = &str> {
        let mut rest = Some(text);
        std::iter::from_fn(move || {
            let list = rest?;
            let comma = self.find_outside(list, |character| character == ',');
            rest = comma.map(|comma| &list[comma + 1..]);
            Some(list[..comma.unwrap_or(list.len())].trim())
        })
    }

    fn opens(self, character: char) -> bool {
        self.0.iter().any(|&(opening, _)| opening == character)
    }

    fn closes(self, character: char) -> bool {
        self.0.iter().any(|&(_, closing)| closing == character)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commas_inside_brackets_do_not_split() {
        let items: Vec<_> = Brackets::ROUND.split_at_commas("a, f(b, (c, d)) ,e").collect();
        assert_eq!(items, ["a", "f(b, (c, d))", "e"]);
    }

    #[test]
    fn only_an_unmatched_closing_bracket_is_found() {
        assert_eq!(Brackets::ROUND.find_outside("(a) b) c", |c| c == ')'), Some(5));
        assert_eq!(Brackets::ROUND.find_outside("(a (b) c", |c| c == ')'), None);
    }
}
