//! Reads TMJ, TSJ, TJ and project files into elements.
//!
//! Values stay slices of the file until they are needed. So each knows its line, and a layer's array of cells
//! is already CSV.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use snout_sim::{Error, Place, Result};

use super::element::{Element, ElementCount, TextFile};

type Members<'a> = BTreeMap<String, &'a RawValue>;

/// `root` names the root element, if the file doesn't give its "type".
pub(super) fn parse<'a>(file: &'a TextFile, root: &str) -> Result<Element<'a>> {
    let value = serde_json::from_str(&file.text).map_err(|error| {
        let place = Place { file: file.name.clone(), line: error.line() as u32 };
        Error::new(format!("this is not valid JSON: {error}")).at(place)
    })?;
    Tree { file, count: ElementCount::default() }.element(root, value, 0)
}

struct Tree<'a> {
    file: &'a TextFile,
    count: ElementCount,
}

impl<'a> Tree<'a> {
    fn offset(&self, value: &RawValue) -> usize {
        value.get().as_ptr().addr() - self.file.text.as_ptr().addr()
    }

    fn read<T: Deserialize<'a>>(&self, value: &'a RawValue, expected: &str) -> Result<T> {
        let wrong = || Error::new(format!("expected {expected}, not {:.40}", value.get()));
        serde_json::from_str(value.get()).map_err(|_| self.file.locate(self.offset(value), wrong()))
    }

    /// A string, a number or a boolean, as text.
    fn scalar(&self, value: &'a RawValue) -> Result<String> {
        if value.get().starts_with('"') { self.read(value, "a string") } else { Ok(value.get().to_owned()) }
    }

    fn start(&mut self, name: &str, value: &RawValue, depth: usize) -> Result<Element<'a>> {
        let element = Element::new(name, self.file, self.offset(value));
        self.count.add(depth).map_err(|error| element.locate(error))?;
        Ok(element)
    }

    fn list(&mut self, name: &str, list: &'a RawValue, depth: usize) -> Result<Vec<Element<'a>>> {
        let items: Vec<&RawValue> = self.read(list, "a list")?;
        items.into_iter().map(|item| self.element(name, item, depth + 1)).collect()
    }

    fn element(&mut self, name: &str, value: &'a RawValue, depth: usize) -> Result<Element<'a>> {
        let mut members: Members = self.read(value, "an object")?;
        let mut element = self.start(name, value, depth)?;
        if let Some(value) = members.remove("value").filter(|_| matches!(name, "property" | "item")) {
            self.property_value(&mut element, value, depth)?;
        }
        self.old_members(&mut element, &mut members, depth)?;
        for (key, value) in members {
            self.member(&mut element, &key, value, depth)?;
        }
        // On these, "type" is what XML says with the element's name.
        if depth == 0 || matches!(name, "layer" | "tileset") {
            let name = element.take("type").filter(|name| name != "tilelayer");
            element.name = name.unwrap_or(element.name);
        }
        self.nest(&mut element)?;
        Ok(element)
    }

    /// Takes the members that Tiled wrote before 1.2: properties by name and tiles by id, with their types apart.
    fn old_members(&mut self, element: &mut Element<'a>, members: &mut Members<'a>, depth: usize) -> Result<()> {
        let mut take = |key: &str| {
            let value =
                members.get(key).filter(|value| value.get().starts_with('{')).is_some().then(|| members.remove(key));
            value.flatten()
        };
        if let Some(values) = take("properties") {
            element.children.push(self.by_name(values, take("propertytypes"), depth)?);
        }
        let [tiles, values, types] =
            ["tiles", "tileproperties", "tilepropertytypes"].map(take).map(|it| self.members(it));
        let (tiles, values, types) = (tiles?, values?, types?);
        for (id, first) in tiles.iter().chain(values.iter().filter(|(id, _)| !tiles.contains_key(*id))) {
            let mut tile = match tiles.get(id) {
                Some(tile) => self.element("tile", tile, depth + 1)?,
                None => self.start("tile", first, depth + 1)?,
            };
            tile.set("id", id)?;
            if let Some(values) = values.get(id) {
                tile.children.push(self.by_name(values, types.get(id).copied(), depth + 1)?);
            }
            element.children.push(tile);
        }
        Ok(())
    }

    fn members(&self, object: Option<&'a RawValue>) -> Result<Members<'a>> {
        object.map_or(Ok(Members::new()), |object| self.read(object, "an object"))
    }

    /// The "properties" element for an object of values by name, and perhaps one of their types.
    fn by_name(&mut self, values: &'a RawValue, types: Option<&'a RawValue>, depth: usize) -> Result<Element<'a>> {
        let (mut properties, types) =
            (Element::new("properties", self.file, self.offset(values)), self.members(types)?);
        for (name, value) in self.members(Some(values))? {
            let mut property = self.start("property", value, depth + 2)?;
            self.property_value(&mut property, value, depth + 2)?;
            if let Some(stated) = types.get(&name) {
                property.set("type", self.scalar(stated)?)?;
            }
            property.set("name", name)?;
            properties.children.push(property);
        }
        Ok(properties)
    }

    fn member(&mut self, element: &mut Element<'a>, key: &str, value: &'a RawValue, depth: usize) -> Result<()> {
        let mut child = Element::new(key, self.file, self.offset(value));
        match (key, value.get()) {
            (_, "null") | ("ellipse" | "point" | "capsule", "false") => return Ok(()),
            ("ellipse" | "point" | "capsule" | "text", _) => {}
            ("layers" | "tilesets" | "tiles" | "objects" | "chunks" | "propertyTypes", _) => {
                element.children.extend(self.list(&key[..key.len() - 1], value, depth)?);
                return Ok(());
            }
            ("properties" | "members", _) => {
                child.name = "properties".to_owned();
                child.children = self.list("property", value, depth)?;
            }
            ("useAs", _) => return element.set(key, self.read::<Vec<String>>(value, "a list of strings")?.join(" ")),
            ("animation", _) => child.children = self.list("frame", value, depth)?,
            ("tileoffset" | "tileset" | "object", _) => child = self.element(key, value, depth + 1)?,
            ("polygon" | "polyline", _) => {
                #[derive(Deserialize)]
                struct Point<'a> {
                    #[serde(borrow)]
                    x: &'a RawValue,
                    y: &'a RawValue,
                }
                let points: Vec<Point> = self.read(value, "a list of points")?;
                child.set("points", points.iter().map(|Point { x, y }| format!("{x},{y} ")).collect::<String>())?;
            }
            ("data", _) => {
                element.text = self.scalar(value)?.trim_matches(['[', ']']).to_owned();
                return Ok(());
            }
            (_, text) if text.starts_with(['[', '{']) => return Ok(()),
            _ => return element.set(key, self.scalar(value)?),
        }
        element.children.push(child);
        Ok(())
    }

    /// Also sets the type that JSON implies, because the members of a class don't state theirs.
    fn property_value(&mut self, property: &mut Element<'a>, value: &'a RawValue, depth: usize) -> Result<()> {
        let implied = match value.get().as_bytes()[0] {
            b'[' => {
                property.children = self.list("item", value, depth)?;
                "list"
            }
            b'{' => {
                property.children.push(self.by_name(value, None, depth)?);
                "class"
            }
            b'n' => "string",
            first => {
                property.set("value", self.scalar(value)?)?;
                match first {
                    b'"' => "string",
                    b't' | b'f' => "bool",
                    _ => "float",
                }
            }
        };
        property.set("type", implied)
    }

    /// Moves members that JSON keeps side by side into the child elements that XML has for them.
    fn nest(&self, element: &mut Element<'a>) -> Result<()> {
        if let Some(source) = element.take("image") {
            let mut image = Element::new("image", self.file, element.offset);
            image.set("source", source)?;
            image.set("trans", element.take("transparentcolor").unwrap_or_default())?;
            element.children.push(image);
        }
        if element.name == "layer" {
            let mut data = Element::new("data", self.file, element.offset);
            data.text = std::mem::take(&mut element.text);
            data.children.extend(element.children.extract_if(.., |child| child.name == "chunk"));
            for key in ["encoding", "compression"] {
                data.set(key, element.take(key).unwrap_or_default())?;
            }
            element.children.push(data);
        }
        Ok(())
    }
}
