//! The reader's tables list their words in one string, with spaces between them.

pub fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}
