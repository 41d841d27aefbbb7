//! Links: `#v1.`, then unpadded URL-safe base64 of a zlib stream. The stream holds one line of JSON
//! with the settings that are not at their default, and then the source's bytes.

pub(crate) mod v1;

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD, URL_SAFE_NO_PAD};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde_json::{Map, Value};

use crate::catalogue::Catalogue;
use crate::error::Error;
use crate::limits::LINK_BYTES;
use crate::pipeline::Pipeline;
use crate::state::State;
use v1::Settings;

const MARK: &str = "#v1.";
const LINK_MEGABYTES: usize = LINK_BYTES >> 20;

/// The fragment, with its `#`.
pub fn encode(state: &State, catalogue: &Catalogue) -> Result<String, Error> {
    let mut state = state.clone();
    // A preset may change in a later release, and the link must not.
    if let Ok(spelled_out) = Pipeline::parse(&state.program.pipeline, catalogue) {
        state.program.pipeline = spelled_out.to_string();
    }
    let mut bytes = settings(&state).into_bytes();
    bytes.push(b'\n');
    bytes.extend(&*state.program.source);
    if bytes.len() > LINK_BYTES {
        return Err(Error::whole(format!("a link holds at most {LINK_MEGABYTES} MB")));
    }
    Ok(format!("{MARK}{}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&bytes, 7))))
}

/// Whether its overlays and its exercise exist is for [`Catalogue::check_view`] to say.
pub fn decode(link: &str) -> Result<State, Error> {
    let packed = from_base64(payload(link)?);
    let bytes = inflate(&packed)?;
    let line_end = bytes.iter().position(|&byte| byte == b'\n').ok_or_else(cut_off)?;
    from_settings(&bytes[..line_end], &bytes[line_end + 1..])
}

/// Whether this is a link, whole or not, or the text of a file that holds one.
pub fn is_link(text: &str) -> bool {
    let Some((address, fragment)) = unwrapped(text).split_once("#v") else { return false };
    let is_address = address.is_empty() || address.contains(['/', '.']);
    let has_version = fragment.starts_with(|c: char| c.is_ascii_digit());
    is_address && has_version && !address.contains(char::is_whitespace)
}

/// All but the source, as one line of JSON.
pub fn settings(state: &State) -> String {
    let defaults = fields(&Settings::default());
    let mut given = fields(&Settings::of(state));
    given.retain(|name, value| defaults[name] != *value);
    Value::Object(given).to_string()
}

pub fn from_settings(json: &[u8], source: &[u8]) -> Result<State, Error> {
    match serde_json::from_slice::<Settings>(json) {
        Ok(settings) => Ok(settings.into_state(source.into())),
        Err(error) => Err(Error::whole(format!("the settings cannot be read: {error}"))),
    }
}

/// In alphabetical order.
pub fn setting_names() -> Vec<String> {
    fields(&Settings::default()).keys().cloned().collect()
}

fn fields(settings: &Settings) -> Map<String, Value> {
    match serde_json::to_value(settings) {
        Ok(Value::Object(fields)) => fields,
        _ => unreachable!("a struct of plain data is a JSON object"),
    }
}

fn unwrapped(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}<>\"'().,".contains(c))
}

/// What follows the mark.
fn payload(link: &str) -> Result<&str, Error> {
    let (_, fragment) = unwrapped(link).split_once("#v").ok_or_else(cut_off)?;
    match fragment.split_once('.') {
        Some(("1", payload)) => Ok(payload),
        Some((version, _)) if version.parse::<u32>().is_ok() => {
            let message = format!("this link has format {version}, so a newer phiscope made it");
            Err(Error::whole(message))
        }
        _ => Err(cut_off()),
    }
}

fn inflate(packed: &[u8]) -> Result<Vec<u8>, Error> {
    match decompress_to_vec_zlib_with_limit(packed, LINK_BYTES) {
        Ok(bytes) => Ok(bytes),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => Err(Error::whole(format!(
            "this link unpacks to more than {LINK_MEGABYTES} MB, which is the limit"
        ))),
        Err(_) => Err(cut_off()),
    }
}

fn cut_off() -> Error {
    Error::whole(
        "this link is cut off or damaged, as chat programs do to long ones; ask for it again, or \
         for it as a file",
    )
}

/// The stream knows its own end and has a checksum, so whatever clings to a link's end does no harm.
fn from_base64(payload: &str) -> Vec<u8> {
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
