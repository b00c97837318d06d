//! Custom properties.

use std::collections::BTreeMap;

use snout_gfx::Color;
use snout_sim::{Error, Result};

use crate::maps::tiled::syntax::{self, Element};

pub type Properties = BTreeMap<String, Property>;

#[derive(Clone)]
pub enum Property {
    Bool(bool),
    Number(f64),
    Text(String),
    Color(Color),
    /// A path, or empty if unset.
    File(String),
    /// An object's id, or 0 if unset.
    Object(u32),
    List(Vec<Property>),
    Class(Properties),
}

const TYPES: [&str; 9] = ["string", "int", "float", "bool", "color", "file", "object", "list", "class"];

/// The properties of a layer, an object, a tile or a class.
pub(super) fn read_all(owner: &Element) -> Result<Properties> {
    let named = |property: &Element| {
        let name = property.get("name").ok_or_else(|| property.error("a property needs a name"))?;
        Ok((name.to_owned(), read(property, name)?))
    };
    owner.all("properties").flat_map(|properties| properties.all("property")).map(named).collect()
}

fn read(property: &Element, name: &str) -> Result<Property> {
    // A string of several lines is the element's text.
    let text = property.get("value").unwrap_or(&property.text);
    let (type_name, trimmed) = (property.get("type").unwrap_or("string"), text.trim());
    let value = match type_name {
        "string" => Some(Property::Text(text.to_owned())),
        "int" => syntax::integer::<i64>(trimmed).map(|number| Property::Number(number as f64)),
        "float" => trimmed.parse().ok().map(Property::Number),
        "bool" => syntax::flag(trimmed).map(Property::Bool),
        "color" if trimmed.is_empty() => Some(Property::Text(String::new())),
        "color" => syntax::color(trimmed).map(Property::Color),
        "file" => Some(Property::File(text.to_owned())),
        "object" => syntax::integer(trimmed).map(Property::Object),
        "list" => Some(Property::List(property.all("item").map(|item| read(item, name)).collect::<Result<_>>()?)),
        "class" => Some(Property::Class(read_all(property)?)),
        other => return Err(property.locate(Error::unknown("type of property", other, TYPES))),
    };
    value.ok_or_else(|| {
        property.error(format!("the property \"{name:.40}\" is not a valid {type_name}: \"{text:.40}\""))
    })
}
