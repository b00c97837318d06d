//! CSV and TSV as spreadsheets save them, as a list of rows keyed by the header.
//!
//! `records` splits the text, `layout` finds the separator and the header, and `number` reads the columns that a
//! script has named as numbers. What could be read in two ways is an error that names the option which settles it.

mod layout;
mod number;
mod records;

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use snout_sim::{Error, Result};
use unicode_normalization::UnicodeNormalization;

use super::{DataFile, check_count};
use crate::limits;
use crate::plain::{Plain, Rows};
use layout::Layout;
pub use number::DecimalMark;
use number::Reading;
use records::Record;

#[derive(Default, PartialEq)]
pub struct CsvOptions {
    /// The names of the columns that hold numbers.
    pub numbers: Vec<String>,
    pub separator: Option<u8>,
    /// The header's row, from 1.
    pub header: Option<u32>,
    pub decimal: Option<DecimalMark>,
}

struct Column<'a> {
    name: Cow<'a, str>,
    /// Its position in a record.
    index: usize,
    is_number: bool,
}

/// A cell such as `1,234`, which waits for the rest of the file to show what its mark means.
struct Undecided<'a> {
    cell: usize,
    row: records::Position,
    column: &'a str,
    text: Cow<'a, str>,
    reading: Reading,
}

pub(super) fn parse<'a>(file: &'a DataFile, options: &CsvOptions) -> Result<Plain<'a>> {
    let Layout { separator, header, body } = Layout::find(file, options)?;
    let columns = columns(file, &header, &options.numbers)?;
    let (mut cells, mut undecided, mut marks) = (Vec::new(), Vec::new(), FxHashSet::default());
    for record in body {
        let mut record = record?;
        if record.is_blank() {
            continue;
        }
        let at = record.position;
        check_count(cells.len() + columns.len()).map_err(|error| at.error(file, error))?;
        for column in &columns {
            let text = record.cells.get_mut(column.index).map(std::mem::take).unwrap_or_default();
            if !column.is_number {
                cells.push(Plain::Text(text));
                continue;
            }
            let reading = Reading::of(&text).map_err(|error| at.error(file, error.within(quoted(&column.name))))?;
            marks.extend(reading.mark());
            if reading.is_ambiguous() {
                undecided.push(Undecided { cell: cells.len(), row: at, column: &column.name, text, reading });
            }
            cells.push(reading.any().map_or(Plain::Nil, Plain::Number));
        }
        if let Some(stray) = record.cells.iter().find(|cell| !cell.is_empty()) {
            let advice = "name its column, quote a cell that holds the separator, or give `header` or `separator`";
            let header = header.position.row;
            return Err(at.error(file, format!("\"{stray:.40}\" is under no name of row {header}; {advice}")));
        }
    }
    let only_mark = marks.iter().next().copied().filter(|_| marks.len() == 1);
    for Undecided { cell, row, column, text, reading } in undecided {
        // A program that puts semicolons between cells does so because its decimal mark is a comma.
        let is_plain = marks.is_empty() && separator != b';' && text.contains('.');
        let Some(mark) = options.decimal.or(only_mark).or(is_plain.then_some(DecimalMark::Point)) else {
            let question = format!("\"{text}\" could have decimals or thousands; give decimal = \".\" or \",\"");
            return Err(row.error(file, Error::new(question).within(quoted(column))));
        };
        cells[cell] = reading.with(mark).map_or(Plain::Nil, Plain::Number);
    }
    Ok(Plain::Rows(Box::new(Rows { keys: columns.into_iter().map(|column| column.name).collect(), cells })))
}

fn quoted(column: &str) -> String {
    format!("column \"{column:.40}\"")
}

fn columns<'a>(file: &DataFile, header: &Record<'a>, numbers: &[String]) -> Result<Vec<Column<'a>>> {
    let mut columns = Vec::new();
    let (mut names, numbers) = (FxHashSet::default(), FxHashSet::from_iter(numbers.iter().map(|it| composed(it))));
    // A table of texts, or a program's export, often leaves the corner above its row labels blank.
    let has_labels = header.cells.get(1).is_some_and(|second| !second.is_empty());
    for (index, name) in header.cells.iter().enumerate() {
        if name.is_empty() && !(index == 0 && has_labels) {
            continue;
        }
        let name = composed(name.trim());
        if !names.insert(name.clone()) {
            return Err(header.position.error(file, format!("two columns are named \"{name:.40}\"")));
        }
        columns.push(Column { is_number: numbers.contains(&name), name: name.into(), index });
    }
    if columns.len() > limits::DATA_NAMED_COLUMNS {
        return Err(header
            .position
            .error(file, format!("too many columns: the limit is {}", limits::DATA_NAMED_COLUMNS)));
    }
    match numbers.difference(&names).min() {
        Some(missing) => Err(header.position.error(file, Error::unknown("column", missing, &names))),
        None => Ok(columns),
    }
}

/// Scripts spell `é` as one character, and some programs save it as two.
fn composed(name: &str) -> String {
    name.nfc().collect()
}
