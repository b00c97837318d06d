//! BMFont's text and XML forms, which have the same tags and attributes.

use std::borrow::Cow;

use glam::IVec2;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use snout_sim::{Error, Result};

use super::{Character, Record, cut_short};

/// With the byte of the text that it is at.
type Located<T> = Result<T, (usize, Error)>;

struct Tag<'a> {
    name: Cow<'a, str>,
    attributes: Vec<(Cow<'a, str>, Cow<'a, str>)>,
}

pub(super) fn parse(text: &str, add: &mut dyn FnMut(Record) -> Result<()>) -> Located<()> {
    if text.trim_start().starts_with('<') { parse_xml(text, add) } else { parse_lines(text, add) }
}

fn parse_lines(text: &str, add: &mut dyn FnMut(Record) -> Result<()>) -> Located<()> {
    let (mut offset, mut awaited) = (0, 0_i32);
    for line in text.split_inclusive(['\n', '\r']) {
        let tag = Tag::of_line(line.trim());
        tag.record().and_then(|record| record.map_or(Ok(()), &mut *add)).map_err(|error| (offset, error))?;
        awaited = match &*tag.name {
            "chars" | "kernings" => tag.number("count").unwrap_or(0),
            "char" | "kerning" => awaited.saturating_sub(1),
            _ => awaited,
        };
        offset += line.len();
    }
    // Some tools count one too many, and people delete lines, so a count alone is no sign of a cut.
    if awaited > 1 && !text.ends_with(['\n', '\r']) { Err((offset, cut_short())) } else { Ok(()) }
}

fn parse_xml(text: &str, add: &mut dyn FnMut(Record) -> Result<()>) -> Located<()> {
    let mut reader = Reader::from_str(text);
    loop {
        let offset = reader.buffer_position() as usize;
        let added = match reader.read_event() {
            Ok(Event::Start(start) | Event::Empty(start)) => {
                Tag::of_element(&start).and_then(|tag| tag.record()?.map_or(Ok(()), &mut *add))
            }
            Ok(Event::End(end)) if end.name().as_ref() == b"font" => return Ok(()),
            Ok(Event::Eof) => Err(cut_short()),
            Ok(_) => Ok(()),
            Err(error) => Err(invalid_xml(error)),
        };
        added.map_err(|error| (offset, error))?;
    }
}

fn invalid_xml(error: impl std::fmt::Display) -> Error {
    Error::new(format!("not a whole, valid BMFont: {error}"))
}

/// No tag has half as many.
const MOST_ATTRIBUTES: usize = 32;

impl<'a> Tag<'a> {
    fn of_line(line: &'a str) -> Self {
        let (name, mut rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let attributes = std::iter::from_fn(|| {
            let (key, after) = rest.split_once('=')?;
            let value;
            (value, rest) = match after.trim_start().strip_prefix('"') {
                Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
                None => after.trim_start().split_once(char::is_whitespace).unwrap_or((after, "")),
            };
            // Nothing is escaped, so `letter="""` leaves a quote before the next key.
            Some((key.trim_matches(|it: char| it == '"' || it.is_whitespace()).into(), value.trim().into()))
        });
        Self { name: name.into(), attributes: attributes.take(MOST_ATTRIBUTES).collect() }
    }

    fn of_element(start: &'a BytesStart) -> Result<Self> {
        let mut tag = Self { name: String::from_utf8_lossy(start.name().into_inner()), attributes: Vec::new() };
        // Some tools end a character with a `letter` that they don't escape.
        for attribute in start.attributes().with_checks(false).take(MOST_ATTRIBUTES).flatten() {
            if let Ok(value) = attribute.normalized_value(XmlVersion::Implicit1_0) {
                tag.attributes.push((String::from_utf8_lossy(attribute.key.into_inner()), value));
            }
        }
        Ok(tag)
    }

    fn get(&self, key: &str) -> Result<&str> {
        let found = self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| &**value);
        found.ok_or_else(|| Error::new(format!("not a whole BMFont: this \"{}\" has no \"{key}\"", self.name)))
    }

    /// Some tools write fractions of a pixel.
    fn number(&self, key: &str) -> Result<i32> {
        let text = self.get(key)?;
        let number = text.parse().ok().filter(|number: &f64| number.is_finite()).map(|number| number.round() as i32);
        number.ok_or_else(|| Error::new(format!("\"{key}\" must be a number, not \"{text:.40}\"")))
    }

    fn optional(&self, key: &str) -> Result<i32> {
        if self.attributes.iter().any(|(name, _)| name == key) { self.number(key) } else { Ok(0) }
    }

    fn vector(&self, x: &str, y: &str) -> Result<IVec2> {
        Ok(IVec2::new(self.number(x)?, self.number(y)?))
    }

    fn record(&self) -> Result<Option<Record>> {
        Ok(Some(match &*self.name {
            "common" => Record::Common { line_height: self.number("lineHeight")?, base: self.number("base")? },
            "page" => Record::Page { id: self.number("id")?, file: self.get("file")?.to_owned() },
            "char" => Record::Character(Character {
                id: self.number("id")?,
                corner: self.vector("x", "y")?,
                size: self.vector("width", "height")?,
                offset: self.vector("xoffset", "yoffset")?,
                advance: self.number("xadvance")?,
                page: self.optional("page")?,
                channels: self.optional("chnl")?,
            }),
            "kerning" => {
                Record::Kerning { pair: self.vector("first", "second")?.into(), amount: self.number("amount")? }
            }
            _ => return Ok(None),
        }))
    }
}
