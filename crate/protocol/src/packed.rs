//! Serializes a large value as one run of bytes, in postcard's format.
//!
//! A message crosses to the page as JavaScript objects. A scene or a diff would be several for each
//! word of code, and making, copying and reading those takes far longer than laying out the graph.
//! `docs/playground.md` has the figures.

use serde::de::DeserializeOwned;
use serde::{Deserializer, Serialize, Serializer, de, ser};

pub fn serialize<T: Serialize, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    let bytes = postcard::to_allocvec(value).map_err(ser::Error::custom)?;
    serializer.serialize_bytes(&bytes)
}

pub fn deserialize<'de, T, D>(deserializer: D) -> Result<T, D::Error>
where
    T: DeserializeOwned,
    D: Deserializer<'de>,
{
    let bytes: Vec<u8> = serde_bytes::deserialize(deserializer)?;
    postcard::from_bytes(&bytes).map_err(de::Error::custom)
}
