//! Finds a CSV file's separator and its header, from its first rows.

use snout_sim::Result;

use super::CsvOptions;
use super::number::Reading;
use super::records::{Record, Records};
use crate::data::DataFile;

const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
const SAMPLED_ROWS: usize = 100;

pub(super) struct Layout<'a> {
    pub separator: u8,
    pub header: Record<'a>,
    /// The records after the header.
    pub body: Records<'a>,
}

impl<'a> Layout<'a> {
    pub fn find(file: &'a DataFile, options: &CsvOptions) -> Result<Self> {
        // Excel takes such a first line as an instruction, and doesn't show it.
        let (stated, text) = match file.text.as_bytes() {
            [b's', b'e', b'p', b'=', separator @ ..0x80, b'\n', ..] => (Some(*separator), &file.text[6..]),
            _ => (None, &*file.text),
        };
        let sample = |separator| Sample::new(Records::new(file, text, separator), options.header);
        let separator = match options.separator.or(stated.filter(|it| !b"\"\n".contains(it))) {
            Some(separator) => separator,
            None => likeliest_separator(file, sample)?,
        };
        let (sample, mut body) = (sample(separator), Records::new(file, text, separator));
        let header = body.by_ref().take(sample.header + 1).enumerate().last();
        let header = header.map(|(index, header)| header.map(|it| (index == sample.header).then_some(it)));
        let Some(header) = header.transpose()?.flatten().filter(|header| !header.is_blank()) else {
            return Err(file.error_on(1, format!("row {} should name the columns, but is empty", sample.header + 1)));
        };
        let number = header.cells.iter().find(|cell| Reading::of(cell).is_ok_and(|it| it.any().is_some()));
        if let Some(number) = number.filter(|_| options.header.is_none() && sample.titles() > 0) {
            let doubt = format!("this may be the header, under a title, or data, as it holds {number:.40}");
            return Err(header.position.error(file, format!("{doubt}; give the header's row as `header`")));
        }
        Ok(Self { separator, header, body })
    }
}

/// The one that leaves the fewest rows outside a regular table. A file of one column gets the comma.
fn likeliest_separator<'a>(file: &DataFile, sample: impl Fn(u8) -> Sample<'a>) -> Result<u8> {
    let mut ranked: Vec<_> = SEPARATORS.into_iter().filter_map(|it| Some((sample(it).misfit()?, it))).collect();
    ranked.sort_unstable();
    match ranked[..] {
        [(best, first), (next, second), ..] if best == next => {
            let [first, second] = [first, second].map(|it| format!("\"{}\"", it.escape_ascii()));
            Err(file.error_on(1, format!("either {first} or {second} could separate the cells; give `separator`")))
        }
        [(_, separator), ..] => Ok(separator),
        [] => Ok(b','),
    }
}

struct Sample<'a> {
    records: Vec<Record<'a>>,
    /// An index, which is past the records if there is no header among them.
    header: usize,
}

impl<'a> Sample<'a> {
    fn new(records: Records<'a>, header_row: Option<u32>) -> Self {
        let records: Vec<Record> = records.take(SAMPLED_ROWS).map_while(Result::ok).collect();
        Self { header: header_row.map_or_else(|| find_header(&records), |row| row as usize - 1), records }
    }

    fn titles(&self) -> usize {
        self.records.iter().take(self.header).filter(|record| !record.is_blank()).count()
    }

    /// The rows that are titles or not as long as the header, then those last alone. `None` for a single column.
    fn misfit(&self) -> Option<(usize, usize)> {
        let (header, body) = self.records.get(self.header..)?.split_first()?;
        let fits = |record: &&Record| record.cells.len() >= header.span() && record.span() <= header.cells.len();
        let irregular = body.iter().filter(|record| !record.is_blank() && !fits(record)).count();
        (header.cells.len() > 1).then_some((self.titles() + irregular, irregular))
    }
}

/// The first row that isn't a title. A title is narrower than the header, and is a single cell or has a blank row
/// between itself and the header.
fn find_header(records: &[Record]) -> usize {
    let first = records.iter().position(|record| !record.is_blank()).unwrap_or(0);
    let is_under_titles = |index: &usize| {
        let (above, header) = (&records[first..*index], &records[*index]);
        let near = above.rsplit(Record::is_blank).next().unwrap_or_default();
        let body = || records[index + 1..].iter().filter(|record| !record.is_blank());
        let has_columns = 2 * body().filter(|record| record.cells.len() > 1).count() > body().count();
        above.iter().all(|title| title.span() < header.span())
            && near.iter().all(|title| title.filled() == 1)
            && header.filled() > 1
            && has_columns
    };
    (first + 1..records.len()).find(is_under_titles).unwrap_or(first)
}
