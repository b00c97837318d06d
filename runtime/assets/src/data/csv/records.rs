//! Splits CSV into records. `csv_core` reads quoted cells, and this refuses the broken quotes that it would accept.

use std::borrow::Cow;
use std::fmt::Display;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use snout_sim::{Error, Result};

use crate::data::DataFile;
use crate::limits;

#[derive(Clone, Copy)]
pub(super) struct Position {
    /// As a spreadsheet counts them, from 1. A row may take several lines.
    pub row: u32,
    offset: usize,
}

impl Position {
    pub fn error(self, file: &DataFile, message: impl Display) -> Error {
        file.error_at(self.offset, format!("row {}: {message}", self.row))
    }
}

pub(super) struct Record<'a> {
    pub position: Position,
    /// Without the spaces around them, unless those are inside quotes.
    pub cells: Vec<Cow<'a, str>>,
}

impl Record<'_> {
    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| cell.is_empty())
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// How many cells there are, up to the last that is filled.
    pub fn span(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

pub(super) struct Records<'a> {
    file: &'a DataFile,
    rest: &'a str,
    rows: u32,
    separator: char,
    reader: Reader,
}

impl<'a> Records<'a> {
    /// `text` is the file's, from the start of a line to its end.
    pub fn new(file: &'a DataFile, text: &'a str, separator: u8) -> Self {
        let reader = ReaderBuilder::new().delimiter(separator).build();
        Self { file, rest: text, rows: 0, separator: separator.into(), reader }
    }

    fn record(&mut self) -> Result<Record<'a>> {
        self.rows += 1;
        let position = Position { row: self.rows, offset: self.file.text.len() - self.rest.len() };
        let mut cells = Vec::new();
        while cells.len() < limits::DATA_COLUMNS {
            cells.push(self.cell().map_err(|message| position.error(self.file, message))?);
            let mut rest = self.rest.chars();
            let end = rest.next();
            self.rest = rest.as_str();
            if end != Some(self.separator) {
                return Ok(Record { position, cells });
            }
        }
        Err(position.error(self.file, format!("too many columns: the limit is {}", limits::DATA_COLUMNS)))
    }

    /// Reads up to the next separator or line end.
    fn cell(&mut self) -> Result<Cow<'a, str>, String> {
        let ends = [self.separator, '\n'];
        let start = self.rest.trim_start_matches(|it: char| it.is_whitespace() && !ends.contains(&it));
        let (length, unquoted) =
            if start.starts_with('"') { self.quoted(start) } else { (start.find(ends).unwrap_or(start.len()), vec![]) };
        let (raw, rest) = start.split_at(length);
        let trimmed = raw.trim_end();
        self.rest = rest;
        let Some(inside) = trimmed.strip_prefix('"') else { return Ok(trimmed.into()) };
        let is_closed = |inside: &str| inside.split("\"\"").all(|part| !part.contains('"'));
        if inside.strip_suffix('"').is_some_and(is_closed) {
            let text = &unquoted[..unquoted.len() - (raw.len() - trimmed.len())];
            return Ok(String::from_utf8_lossy(text).into_owned().into());
        }
        // Programs that never quote write such cells as `"Run!" she said`.
        if !is_closed(inside) && !raw.contains(ends) {
            return Ok(trimmed.into());
        }
        let start = raw.lines().next().unwrap_or_default();
        Err(format!("the quote that opens {start:.40} is not closed at the end of its cell"))
    }

    /// The length of a cell that starts with a quote, and its contents.
    fn quoted(&mut self, text: &str) -> (usize, Vec<u8>) {
        let (mut length, mut contents, mut buffer) = (0, Vec::new(), [0; 256]);
        self.reader.reset();
        loop {
            let (result, read, written) = self.reader.read_field(&text.as_bytes()[length..], &mut buffer);
            length += read;
            contents.extend(&buffer[..written]);
            match result {
                // It has read the separator or the line end too.
                ReadFieldResult::Field { .. } if read > 0 => return (length - 1, contents),
                ReadFieldResult::Field { .. } | ReadFieldResult::End => return (length, contents),
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            }
        }
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Result<Record<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.rest.is_empty()).then(|| self.record().inspect_err(|_| self.rest = ""))
    }
}
