//! Links: `#v1.`, then unpadded URL-safe base64 of a zlib stream. The stream holds one line of JSON
//! with the fields of the state that are not at their default, and then the source's bytes.

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD, URL_SAFE_NO_PAD};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use phiscope_core::limits::LINK_BYTES;
use phiscope_core::pipeline::Pipeline;
use serde_json::Value;

use crate::Error;
use crate::state::State;

const MARK: &str = "#v1.";

/// The fragment, with its `#`.
pub fn encode(state: &State) -> Result<String, Error> {
    // A preset may change in a later release, and the link must not.
    let pipeline = Pipeline::parse(&state.pipeline)
        .map_or(state.pipeline.clone(), |parsed| parsed.to_string());
    let mut bytes = settings(&State { pipeline, ..state.clone() }).into_bytes();
    bytes.push(b'\n');
    bytes.extend(&*state.source);
    if bytes.len() > LINK_BYTES {
        return Err(Error::whole(format!("a link holds at most {} MB", LINK_BYTES >> 20)));
    }
    Ok(format!("{MARK}{}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&bytes, 7))))
}

/// All but the source, as one line of JSON.
pub fn settings(state: &State) -> String {
    let [mut fields, defaults] =
        [state, &State::default()].map(|state| serde_json::to_value(state).unwrap_or_default());
    if let Value::Object(fields) = &mut fields {
        fields.retain(|name, value| defaults[name] != *value);
    }
    fields.to_string()
}

pub fn from_settings(json: &[u8], source: &[u8]) -> Result<State, Error> {
    let state: State = serde_json::from_slice(json)
        .map_err(|error| Error::whole(format!("the settings cannot be read: {error}")))?;
    Ok(State { source: source.into(), ..state })
}

/// Whether this is a link, whole or not, or the text of a file that holds one.
pub fn is_link(text: &str) -> bool {
    let text = unwrapped(text);
    let after_mark =
        text.split_once("#v").filter(|(before, _)| !before.contains(char::is_whitespace));
    after_mark.is_some_and(|(before, rest)| {
        rest.starts_with(|c: char| c.is_ascii_digit())
            && (before.is_empty() || before.contains(['/', '.']))
    })
}

fn unwrapped(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}<>\"'().,".contains(c))
}

pub fn decode(link: &str) -> Result<State, Error> {
    let cut_off = || {
        Error::whole(
            "this link is cut off or damaged, as chat programs do to long ones; ask for it again, \
             or for it as a file",
        )
    };
    let fragment = unwrapped(link).split_once("#v").map_or("", |(_, fragment)| fragment);
    let payload = match fragment.split_once('.') {
        Some(("1", payload)) => payload,
        Some((version, _)) if version.parse::<u32>().is_ok() => {
            return Err(Error::whole(format!(
                "this link has format {version}, so a newer phiscope made it"
            )));
        }
        _ => return Err(cut_off()),
    };
    let packed = unpack(payload);
    let bytes =
        decompress_to_vec_zlib_with_limit(&packed, LINK_BYTES).map_err(|error| {
            match error.status {
                TINFLStatus::HasMoreOutput => Error::whole(format!(
                    "this link unpacks to more than {} MB, which is the limit",
                    LINK_BYTES >> 20
                )),
                _ => cut_off(),
            }
        })?;
    let line_end = bytes.iter().position(|&byte| byte == b'\n').ok_or_else(cut_off)?;
    from_settings(&bytes[..line_end], &bytes[line_end + 1..])
}

/// The stream knows its own end and has a checksum, so whatever clings to a link's end does no harm.
fn unpack(payload: &str) -> Vec<u8> {
    const LENIENT: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::URL_SAFE,
        NO_PAD.with_decode_allow_trailing_bits(true),
    );
    let mut digits = Vec::new();
    let mut bytes = payload.bytes();
    while let Some(byte) = bytes.next() {
        // Mail programs wrap and quote long lines, and a browser escapes what they add.
        if byte == b'%' {
            bytes.nth(1);
        } else if byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_' {
            digits.push(byte);
        }
    }
    if digits.len() % 4 == 1 {
        digits.pop();
    }
    LENIENT.decode(digits).unwrap_or_default()
}
