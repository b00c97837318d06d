//! Data from files: `data.load` and `map.properties`.

use std::rc::Rc;

use snout_assets::Asset;
use snout_assets::data::{CsvOptions, DataFile, DecimalMark, Format};
use snout_sim::{Result, bail};

use crate::files::Files;
use crate::maps::{self, Maps};
use crate::options::Setting;
use crate::plain;
use crate::vm::{Call, Library};

const SEPARATORS: [(&str, u8); 4] = [(",", b','), (";", b';'), ("\t", b'\t'), ("|", b'|')];
const DECIMAL_MARKS: [(&str, DecimalMark); 2] = [(".", DecimalMark::Point), (",", DecimalMark::Comma)];

pub(super) fn add(library: &mut Library, files: &Rc<Files>, maps: &Rc<Maps>) {
    library.add_with(c"data.load", files, load);
    library.add_with(c"map.properties", maps, |call, maps| maps::properties(call.reading()?, maps));
}

fn load(call: Call, files: &Files) -> Result<()> {
    let name = call.text(1)?;
    let (mut format, mut csv) = (Format::of(&name), CsvOptions::default());
    call.options(2, "data.load", &["format", "numbers", "separator", "header", "decimal"], |key, value| {
        match key {
            "format" => format = value.choice("format", &Format::NAMES)?,
            "numbers" => value.each_item(&mut |column| column.string().map(|it| csv.numbers.push(it.into_owned())))?,
            "separator" => csv.separator = Some(value.choice("separator", &SEPARATORS)?),
            "header" => csv.header = Some(value.whole(1, 1_000_000)?),
            _ => csv.decimal = Some(value.choice("decimal mark", &DECIMAL_MARKS)?),
        }
        Ok(())
    })?;
    if format != Format::Csv && csv != CsvOptions::default() {
        bail!("only CSV and TSV have columns; if \"{name}\" is one of those, give format = \"csv\"");
    }
    let file = DataFile::read(&Asset::find(&files.packs, &name)?)?;
    call.give(&plain::to_value(call, &file.parse(format, &csv)?)?)
}
