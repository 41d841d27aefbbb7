//! Results that are kept for as long as what they depend on, their key, stays the same.

pub struct Memo<K, T>(Option<Entry<K, T>>);

struct Entry<K, T> {
    key: K,
    value: T,
}

impl<K: PartialEq, T: Clone> Memo<K, T> {
    pub fn get(&self, key: &K) -> Option<T> {
        let entry = self.0.as_ref().filter(|entry| entry.key == *key)?;
        Some(entry.value.clone())
    }

    pub fn get_or_make(&mut self, key: K, make: impl FnOnce() -> T) -> T {
        if let Some(value) = self.get(&key) {
            return value;
        }
        // The old result goes first, as two of them may not fit in memory.
        self.0 = None;
        let value = make();
        self.0 = Some(Entry { key, value: value.clone() });
        value
    }

    /// A failure is not kept, since a front end that was missing may yet arrive.
    pub fn get_or_try<E>(&mut self, key: K, make: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        if let Some(value) = self.get(&key) {
            return Ok(value);
        }
        self.0 = None;
        let value = make()?;
        self.0 = Some(Entry { key, value: value.clone() });
        Ok(value)
    }
}

impl<K, T> Default for Memo<K, T> {
    fn default() -> Self {
        Self(None)
    }
}
