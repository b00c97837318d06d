//! Data files: JSON, TOML, CSV, TSV and plain text, as [`Plain`] values. Each error has the file and its line.

mod csv;
mod json;
mod toml;

use snout_sim::{Error, Place, Result, bail};

use crate::{Asset, Plain, extension, limits};
pub use csv::{CsvOptions, DecimalMark};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Json,
    Toml,
    /// Commas, semicolons or tabs.
    Csv,
    Text,
}

impl Format {
    pub const NAMES: [(&str, Self); 5] =
        [("json", Self::Json), ("toml", Self::Toml), ("csv", Self::Csv), ("tsv", Self::Csv), ("text", Self::Text)];

    /// By the file's extension.
    pub fn of(name: &str) -> Self {
        let extension = extension(name);
        Self::NAMES.iter().find(|(known, _)| *known == extension).map_or(Self::Text, |(_, format)| *format)
    }
}

pub struct DataFile {
    /// As messages show it.
    name: String,
    /// Its lines end in LF.
    text: String,
}

impl DataFile {
    pub fn read(asset: &Asset) -> Result<Self> {
        Ok(Self::new(asset.pack.display(&asset.path), asset.pack.read_text(&asset.path)?))
    }

    pub fn new(name: String, text: String) -> Self {
        Self { name, text }
    }

    pub fn parse(&self, format: Format, options: &CsvOptions) -> Result<Plain<'_>> {
        let limit = if format == Format::Toml { limits::TOML_BYTES } else { limits::DATA_BYTES };
        if self.text.len() > limit {
            return Err(self.error_on(1, format!("the file is too large: the limit is {} MiB", limit >> 20)));
        }
        match format {
            Format::Json => json::parse(self),
            Format::Toml => toml::parse(self),
            Format::Csv => csv::parse(self, options),
            Format::Text => Ok(Plain::Text(self.text.as_str().into())),
        }
    }

    fn error_on(&self, line: u32, message: impl Into<String>) -> Error {
        Error::new(message).at(Place { file: self.name.as_str().into(), line })
    }

    /// An error on the line that a byte is on.
    fn error_at(&self, offset: usize, message: impl Into<String>) -> Error {
        self.error_on(crate::pack::line_at(&self.text, offset), message)
    }
}

fn check_count(values: usize) -> Result<()> {
    if values > limits::DATA_VALUES {
        bail!("the file has too many values: the limit is {}", limits::DATA_VALUES);
    }
    Ok(())
}

fn check_depth(depth: usize) -> Result<()> {
    if depth > limits::DATA_DEPTH {
        bail!("this is nested too deeply: the limit is {} levels", limits::DATA_DEPTH);
    }
    Ok(())
}

/// Refuses a whole number that Lua would round, since one so long is usually an id.
fn exactly(number: i128) -> Result<f64> {
    if number as f64 as i128 != number {
        bail!("{number} has more digits than a Lua number holds; keep it as text");
    }
    Ok(number as f64)
}
