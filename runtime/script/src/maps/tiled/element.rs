//! A file of Tiled's as a tree of XML elements, which is the form in which it is vetted.

use std::fmt::Write;

use quick_xml::escape::escape;
use quick_xml::events::{BytesStart, Event};
use snout_sim::{Error, Name, Place, Result, bail};

use super::limits;

/// The text of a file, for saying where in it something is wrong.
pub(super) struct Document {
    pub file: Name,
    pub text: String,
}

impl Document {
    pub fn blame(&self, offset: usize, error: Error) -> Error {
        if error.place.is_some() {
            return error;
        }
        let line = 1 + self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() as u32;
        error.at(Place { file: self.file.clone(), line })
    }
}

#[derive(Default)]
pub(super) struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    /// Where it starts in its document.
    pub offset: usize,
}

pub(super) fn check_depth(depth: usize) -> Result<()> {
    if depth > limits::DEPTH {
        bail!("this is nested too deeply: the limit is {} levels", limits::DEPTH);
    }
    Ok(())
}

/// Counts the elements of a tree as it is built, to refuse one that would take too much memory.
#[derive(Default)]
pub(super) struct Growth(usize);

impl Growth {
    pub fn add(&mut self) -> Result<()> {
        self.0 += 1;
        if self.0 > limits::ELEMENTS {
            bail!("the file has too many objects, properties and the like: the limit is {}", limits::ELEMENTS);
        }
        Ok(())
    }
}

impl Element {
    pub fn new(name: &str, offset: usize) -> Self {
        Self { name: name.to_owned(), offset, ..Self::default() }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub fn take(&mut self, key: &str) -> Option<String> {
        let index = self.attributes.iter().position(|(name, _)| name == key)?;
        Some(self.attributes.swap_remove(index).1)
    }

    pub fn set(&mut self, key: &str, value: impl ToString) {
        self.take(key);
        self.attributes.push((key.to_owned(), value.to_string()));
    }

    /// Sets an attribute that the file names. Tiled's names are plain words, and no other can be written safely.
    pub fn accept(&mut self, key: &str, value: &str) -> Result<()> {
        if self.attributes.len() >= limits::ATTRIBUTES {
            bail!("too many attributes: the limit is {}", limits::ATTRIBUTES);
        }
        if is_word(key) {
            self.set(key, value);
        }
        Ok(())
    }

    pub fn from_xml(document: &Document) -> Result<Self> {
        let mut reader = quick_xml::Reader::from_str(&document.text);
        reader.expand_empty_elements(true);
        let (mut open, mut growth) = (Vec::new(), Growth::default());
        loop {
            let offset = reader.buffer_position();
            let root =
                reader.read_event().map_err(not_xml).and_then(|event| step(event, offset, &mut open, &mut growth));
            if let Some(root) = root.map_err(|error| document.blame(reader.buffer_position(), error))? {
                return Ok(root);
            }
        }
    }

    /// Writes it as pieces of XML, each with the offset of the element that it is of.
    pub fn write(self, pieces: &mut Vec<(usize, String)>) {
        let mut start = format!("<{}", self.name);
        self.attributes.iter().for_each(|(key, value)| _ = write!(start, " {key}=\"{}\"", escape(value)));
        // The crate takes the end tag of a reference to a tileset for the end of the map.
        if self.name == "tileset" && self.get("source").is_some() {
            return pieces.push((self.offset, start + "/>"));
        }
        start.push('>');
        if self.children.is_empty() {
            start.push_str(&escape(&self.text));
        }
        pieces.push((self.offset, start));
        self.children.into_iter().filter(|child| is_word(&child.name)).for_each(|child| child.write(pieces));
        pieces.push((self.offset, format!("</{}>", self.name)));
    }
}

fn is_word(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn not_xml(error: impl std::fmt::Display) -> Error {
    Error::new(format!("this is not valid XML: {error}"))
}

/// Adds an event to the open elements, and returns the root once that is closed.
fn step(event: Event, offset: usize, open: &mut Vec<Element>, growth: &mut Growth) -> Result<Option<Element>> {
    match (event, open.last_mut()) {
        (Event::Start(start), _) => {
            check_depth(open.len())?;
            open.push(opened(&start, offset)?);
        }
        (Event::Text(text), Some(parent)) => {
            parent.text += &text.unescape().map_err(not_xml)?.replace("\r\n", "\n").replace('\r', "\n")
        }
        (Event::CData(text), Some(parent)) => parent.text += &String::from_utf8_lossy(&text),
        (Event::End(_), _) => match (open.pop(), open.last_mut()) {
            // The oldest encoding has an element for each cell, which the `tiled` crate can't read.
            (Some(cell), Some(data)) if cell.name == "tile" && matches!(&*data.name, "data" | "chunk") => {
                data.text.truncate(data.text.trim_end().len());
                _ = write!(
                    data.text,
                    "{}{}",
                    if data.text.is_empty() { "" } else { "," },
                    cell.get("gid").unwrap_or("0")
                );
            }
            (Some(child), Some(parent)) => {
                parent.children.push(child);
                growth.add()?;
            }
            (root, _) => return Ok(root),
        },
        (Event::Eof, _) => bail!("the file ends too soon"),
        _ => {}
    }
    Ok(None)
}

fn opened(start: &BytesStart, offset: usize) -> Result<Element> {
    let mut element = Element::new(&String::from_utf8_lossy(start.name().as_ref()), offset);
    // Looking for repeated attributes takes quadratic time.
    for attribute in start.attributes().with_checks(false) {
        let attribute = attribute.map_err(not_xml)?;
        element
            .accept(&String::from_utf8_lossy(attribute.key.as_ref()), &attribute.unescape_value().map_err(not_xml)?)?;
    }
    Ok(element)
}
