//! Turns Tiled's JSON into the elements that its XML would have. The two have nearly the same names.
//!
//! Values are left as slices of the file until they are wanted. So each knows its line, and the
//! cells of a layer pass through as the comma-separated text that they already are.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use snout_sim::{Error, Place, Result};

use super::element::{Document, Element, Growth, check_depth};

type Members<'a> = BTreeMap<String, &'a RawValue>;

/// `root` names the element that the file should hold.
pub(super) fn parse(document: &Document, root: &str) -> Result<Element> {
    let value = serde_json::from_str(&document.text).map_err(|error| {
        let place = Place { file: document.file.clone(), line: error.line() as u32 };
        Error::new(format!("this is not valid JSON: {error}")).at(place)
    })?;
    Converter { document, growth: Growth::default() }.element(root, value, 0)
}

struct Converter<'a> {
    document: &'a Document,
    growth: Growth,
}

impl<'a> Converter<'a> {
    fn offset(&self, value: &RawValue) -> usize {
        value.get().as_ptr().addr() - self.document.text.as_ptr().addr()
    }

    fn read<T: Deserialize<'a>>(&self, value: &'a RawValue, expected: &str) -> Result<T> {
        let wrong = |_| Error::new(format!("expected {expected}, not {:.40}", value.get()));
        serde_json::from_str(value.get()).map_err(|error| self.document.blame(self.offset(value), wrong(error)))
    }

    /// A string, a number or a boolean, as text.
    fn scalar(&self, value: &'a RawValue) -> Result<String> {
        if value.get().starts_with('"') { self.read(value, "a string") } else { Ok(value.get().to_owned()) }
    }

    fn start(&mut self, name: &str, value: &RawValue, depth: usize) -> Result<Element> {
        check_depth(depth).and(self.growth.add()).map_err(|error| self.document.blame(self.offset(value), error))?;
        Ok(Element::new(name, self.offset(value)))
    }

    fn each(&mut self, name: &str, list: &'a RawValue, depth: usize) -> Result<Vec<Element>> {
        let items: Vec<&RawValue> = self.read(list, "a list")?;
        items.into_iter().map(|item| self.element(name, item, depth + 1)).collect()
    }

    fn element(&mut self, name: &str, value: &'a RawValue, depth: usize) -> Result<Element> {
        let mut members: Members = self.read(value, "an object")?;
        let mut element = self.start(name, value, depth)?;
        let content = if matches!(name, "property" | "item") { members.remove("value") } else { None };
        for (key, value) in members {
            self.member(&mut element, &key, value, depth).map_err(|it| self.document.blame(self.offset(value), it))?;
        }
        content.map_or(Ok(()), |content| self.property(&mut element, content, depth))?;
        // Elsewhere, "type" is what XML says with the element's name.
        if depth == 0 || matches!(name, "layer" | "tileset") {
            let kind = element.take("type").filter(|kind| kind != "tilelayer");
            element.name = kind.unwrap_or(element.name);
        }
        regroup(&mut element);
        Ok(element)
    }

    fn member(&mut self, element: &mut Element, key: &str, value: &'a RawValue, depth: usize) -> Result<()> {
        let mut child = Element::new(key, self.offset(value));
        match (key, value.get()) {
            (_, "null") | ("ellipse" | "point" | "capsule", "false") => return Ok(()),
            ("ellipse" | "point" | "capsule", _) => {}
            ("layers" | "tilesets" | "tiles" | "objects" | "chunks", _) => {
                element.children.extend(self.each(&key[..key.len() - 1], value, depth)?);
                return Ok(());
            }
            ("properties", _) => child.children = self.each("property", value, depth)?,
            ("animation", _) => child.children = self.each("frame", value, depth)?,
            ("tileoffset" | "tileset" | "object", _) => child = self.element(key, value, depth + 1)?,
            ("polygon" | "polyline", _) => {
                #[derive(Deserialize)]
                struct Point {
                    x: f64,
                    y: f64,
                }
                let points: Vec<Point> = self.read(value, "a list of points")?;
                child.set("points", points.iter().map(|it| format!("{},{}", it.x, it.y)).collect::<Vec<_>>().join(" "));
            }
            ("data", _) => {
                element.text = self.scalar(value)?.trim_matches(['[', ']']).to_owned();
                return Ok(());
            }
            (_, text) if text.starts_with(['[', '{']) => return Ok(()),
            (_, "true") => return element.accept(key, "1"),
            (_, "false") => return element.accept(key, "0"),
            _ => return element.accept(key, &self.scalar(value)?),
        }
        element.children.push(child);
        Ok(())
    }

    /// Gives a property its value. The members of a class come with no types, and take JSON's.
    fn property(&mut self, property: &mut Element, value: &'a RawValue, depth: usize) -> Result<()> {
        let kind = match value.get().as_bytes()[0] {
            b'[' => {
                property.children = self.each("item", value, depth)?;
                "list"
            }
            b'{' => {
                let mut members = Element::new("properties", property.offset);
                for (name, value) in self.read::<Members>(value, "an object")? {
                    let mut member = self.start("property", value, depth + 2)?;
                    member.set("name", name);
                    self.property(&mut member, value, depth + 2)?;
                    members.children.push(member);
                }
                property.children.push(members);
                "class"
            }
            first => {
                property.set("value", self.scalar(value)?);
                match first {
                    b'"' => "string",
                    b't' | b'f' => "bool",
                    _ => "float",
                }
            }
        };
        if property.get("type").is_none() {
            property.set("type", kind);
        }
        Ok(())
    }
}

/// Moves what JSON keeps side by side into the elements that XML has for it.
fn regroup(element: &mut Element) {
    if let Some(source) = element.take("image") {
        let mut image = Element::new("image", element.offset);
        image.set("source", source);
        element.take("transparentcolor").into_iter().for_each(|color| image.set("trans", color));
        element.children.push(image);
    }
    if element.name == "layer" {
        let mut data = Element::new("data", element.offset);
        data.text = std::mem::take(&mut element.text);
        data.children.extend(element.children.extract_if(.., |child| child.name == "chunk"));
        for key in ["encoding", "compression"] {
            element.take(key).into_iter().for_each(|value| data.set(key, value));
        }
        element.children.push(data);
    }
}
