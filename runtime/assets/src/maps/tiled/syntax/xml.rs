//! Reads TMX, TSX and TX files into elements.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use snout_sim::{Error, Result, bail};

use super::element::{Element, ElementCount, TextFile};

pub(super) fn parse(file: &TextFile) -> Result<Element<'_>> {
    let mut reader = Reader::from_str(&file.text);
    reader.config_mut().expand_empty_elements = true;
    let mut tree = Tree { file, open: Vec::new(), count: ElementCount::default() };
    loop {
        let offset = reader.buffer_position() as usize;
        let root = reader.read_event().map_err(invalid).and_then(|event| tree.add(event, offset));
        if let Some(root) = root.map_err(|error| file.locate(offset, error))? {
            return Ok(root);
        }
    }
}

fn invalid(error: impl std::fmt::Display) -> Error {
    Error::new(format!("this is not valid XML: {error}"))
}

struct Tree<'a> {
    file: &'a TextFile,
    /// From the root inwards.
    open: Vec<Element<'a>>,
    count: ElementCount,
}

impl<'a> Tree<'a> {
    /// Returns the root once it is closed.
    fn add(&mut self, event: Event, offset: usize) -> Result<Option<Element<'a>>> {
        match (event, self.open.last_mut()) {
            (Event::Start(start), parent) => {
                let element = element(&start, self.file, offset)?;
                if !parent.is_some_and(|parent| is_cell(&element, parent)) {
                    self.count.add(self.open.len())?;
                }
                self.open.push(element);
            }
            (Event::Text(text), Some(parent)) => parent.text += &text.xml10_content().map_err(invalid)?,
            (Event::CData(text), Some(parent)) => parent.text += &text.xml10_content().map_err(invalid)?,
            (Event::GeneralRef(entity), Some(parent)) => {
                parent.text += &unescape(&format!("&{};", entity.decode().map_err(invalid)?)).map_err(invalid)?;
            }
            (Event::End(_), _) => match (self.open.pop(), self.open.last_mut()) {
                (Some(cell), Some(data)) if is_cell(&cell, data) => append_cell(&mut data.text, &cell),
                (Some(child), Some(parent)) => parent.children.push(child),
                (root, _) => return Ok(root),
            },
            (Event::Eof, _) => bail!("the file ends too soon"),
            _ => {}
        }
        Ok(None)
    }
}

fn element<'a>(start: &BytesStart, file: &'a TextFile, offset: usize) -> Result<Element<'a>> {
    let mut element = Element::new(&String::from_utf8_lossy(start.name().as_ref()), file, offset);
    for attribute in start.attributes().with_checks(false) {
        let attribute = attribute.map_err(invalid)?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(invalid)?;
        // Tiled reads this as a number, and shows a layer that says "false".
        if attribute.key.as_ref() == b"visible" && value.trim().parse::<i32>().is_err() {
            continue;
        }
        element.set(&String::from_utf8_lossy(attribute.key.as_ref()), value)?;
    }
    Ok(element)
}

/// The oldest encoding has an element for each cell. They are kept as CSV, which takes far less memory.
fn is_cell(element: &Element, parent: &Element) -> bool {
    element.name == "tile" && matches!(&*parent.name, "data" | "chunk")
}

fn append_cell(csv: &mut String, cell: &Element) {
    csv.truncate(csv.trim_end().len());
    if !csv.is_empty() {
        csv.push(',');
    }
    csv.push_str(cell.get("gid").unwrap_or("0"));
}
