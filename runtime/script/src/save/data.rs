//! One pack's saved data, and its format.
//!
//! Format 1 is lines of JSON: a header with a checksum, then `[key, value]` for each key. Values are kept as those
//! lines, so writing needs no encoding and the size is always known.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use serde_json::{Value as Json, json};
use snout_sim::{Result, bail};
use xxhash_rust::xxh3::Xxh3;

use super::MOST_BYTES;

const FORMAT: u64 = 1;

#[derive(Clone, Default, PartialEq)]
pub struct SaveData {
    /// The line for each key, by the key's JSON.
    lines: BTreeMap<String, String>,
    /// The total length of the lines.
    bytes: usize,
}

#[derive(Debug, PartialEq)]
pub enum DecodeError {
    Damaged,
    /// Holds the number of the format.
    NewerFormat(u64),
}

impl SaveData {
    /// No more than this need be read. It leaves room for the header, and for line ends.
    pub const MAX_ENCODED_BYTES: usize = 2 * MOST_BYTES;

    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let mut lines = text.lines().filter(|line| !line.is_empty());
        let found: Json = lines.next().and_then(|line| serde_json::from_str(line).ok()).unwrap_or_default();
        if let Some(format) = found["format"].as_u64().filter(|format| *format > FORMAT) {
            return Err(DecodeError::NewerFormat(format));
        }
        // A save that was edited by hand has no checksum.
        if found != header(lines.clone()) && found != json!({ "format": FORMAT }) {
            return Err(DecodeError::Damaged);
        }
        Self::from_lines(lines).ok_or(DecodeError::Damaged)
    }

    pub fn encode(&self) -> String {
        let header = header(self.lines.values().map(String::as_str)).to_string();
        [&header].into_iter().chain(self.lines.values()).flat_map(|line| [line, "\n"]).collect()
    }

    /// Reads what [`Self::to_list`] wrote.
    pub(crate) fn from_list(list: &str) -> Option<Self> {
        Self::from_lines(serde_json::from_str::<Vec<&RawValue>>(list).ok()?.into_iter().map(RawValue::get))
    }

    /// A JSON list of `[key, value]`, as a recording holds it.
    pub(crate) fn to_list(&self) -> String {
        format!("[{}]", self.lines.values().map(String::as_str).collect::<Vec<_>>().join(","))
    }

    fn from_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Option<Self> {
        let keyed = lines.map(|line| Some((parse_line(line)?.0.to_string(), line.to_owned())));
        let lines: BTreeMap<String, String> = keyed.collect::<Option<_>>()?;
        Some(Self { bytes: lines.values().map(String::len).sum(), lines })
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn get(&self, key: &Json) -> Json {
        self.lines.get(&key.to_string()).and_then(|line| parse_line(line)).unwrap_or_default().1
    }

    /// With each key that differs between `before` and `after` as it is in `after`.
    pub(super) fn with_changes(mut self, before: &Self, after: &Self) -> Self {
        self.lines.retain(|key, _| after.lines.contains_key(key) || !before.lines.contains_key(key));
        let changed = after.lines.iter().filter(|(key, line)| before.lines.get(*key) != Some(line));
        self.lines.extend(changed.map(|(key, line)| (key.clone(), line.clone())));
        Self { bytes: self.lines.values().map(String::len).sum(), ..self }
    }

    /// The change that sets a key, or `None` if it has that value already. Null removes the key.
    pub(super) fn plan_set(&self, key: &Json, value: &Json) -> Result<Option<Change>> {
        let key = key.to_string();
        let line = (!value.is_null()).then(|| format!("[{key},{value}]"));
        let old = self.lines.get(&key);
        if old == line.as_ref() {
            return Ok(None);
        }
        let bytes = self.bytes - old.map_or(0, String::len) + line.as_ref().map_or(0, String::len);
        if bytes > MOST_BYTES.max(self.bytes) {
            bail!("can't save {key:.40}: the limit for saved data is {} MiB", MOST_BYTES >> 20);
        }
        Ok(Some(Change { key, line, bytes }))
    }

    pub(super) fn apply(&mut self, Change { key, line, bytes }: Change) {
        match line {
            Some(line) => self.lines.insert(key, line),
            None => self.lines.remove(&key),
        };
        self.bytes = bytes;
    }
}

/// Checked apart from being applied, so that data shared with a snapshot is copied only if it will change.
pub(super) struct Change {
    key: String,
    line: Option<String>,
    /// The size of the data afterwards.
    bytes: usize,
}

fn parse_line(line: &str) -> Option<(Json, Json)> {
    serde_json::from_str(line).ok()
}

fn header<'a>(lines: impl Iterator<Item = &'a str>) -> Json {
    let mut hasher = Xxh3::new();
    lines.for_each(|line| hasher.update(line.as_bytes()));
    json!({ "format": FORMAT, "checksum": format!("{:016x}", hasher.digest()) })
}
