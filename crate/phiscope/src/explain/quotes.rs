//! Which source lines a sentence is about, judged by the code that it quotes.

use std::collections::BTreeSet;

#[derive(Default)]
pub struct Quotes {
    quotes: Vec<Quote>,
    /// The line that the sentence names itself.
    subject: Option<u32>,
}

struct Quote {
    text: String,
    lines: BTreeSet<u32>,
}

impl Quotes {
    pub fn add(&mut self, text: &str, lines: BTreeSet<u32>) {
        self.quotes.push(Quote { text: text.into(), lines });
    }

    pub fn set_subject(&mut self, line: u32) {
        self.subject = Some(line);
    }

    /// Those of the quote that opens the sentence, or else those that all its quotes share. With
    /// any others, a reader could not tell which quote they are of.
    pub fn lines_of_subject(mut self, sentence: &str) -> Vec<u32> {
        if let Some(line) = self.subject {
            return vec![line];
        }
        self.quotes.retain(|quote| sentence.contains(&quote.text));
        let opening = sentence.strip_prefix("The ").unwrap_or(sentence);
        let opens = |quote: &Quote| opening.starts_with(&quote.text);
        if self.quotes.iter().any(opens) {
            self.quotes.retain(opens);
        }
        match self.quotes.split_first() {
            Some((first, others)) if others.iter().all(|other| other.lines == first.lines) => {
                first.lines.iter().copied().collect()
            }
            _ => Vec::new(),
        }
    }
}
