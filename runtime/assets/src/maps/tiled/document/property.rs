//! Custom properties.

use std::collections::BTreeMap;

use snout_gfx::Color;
use snout_sim::{Name, Result};

use crate::asset::{FOLDER, name_of};
use crate::maps::tiled::syntax::{self, Element};
use crate::pack;

pub type Properties = BTreeMap<String, Property>;

#[derive(Clone)]
pub enum Property {
    Bool(bool),
    Number(f64),
    Text(String),
    /// `None` if unset.
    Color(Option<Color>),
    /// A path from `assets/`, or empty if unset.
    File(String),
    /// An object's id, or 0 if unset.
    Object(u32),
    List(Vec<Property>),
    Class(ClassValue),
}

#[derive(Clone)]
pub struct ClassValue {
    /// Empty where JSON leaves it to the class that this is a member of.
    pub class: String,
    /// Only those that differ from the class's defaults.
    pub members: Properties,
    /// Of the file that it is in, from `assets/`.
    pub folder: Name,
}

impl Property {
    /// The same value with the type of `declared`, where that is a type which JSON doesn't state for members.
    pub fn retyped_like(&self, declared: &Self, folder: &str) -> Option<Self> {
        Some(match (declared, self) {
            (Self::Color(_), Self::Text(text)) => Self::Color(syntax::color(text)),
            (Self::File(_), Self::Text(path)) => Self::file(folder, path),
            (Self::Object(_), Self::Number(id)) => Self::Object(*id as u32),
            _ => return None,
        })
    }

    /// A path that leads out of the pack stays as it is.
    fn file(folder: &str, path: &str) -> Self {
        let inside = pack::normalize(&pack::join(FOLDER, folder), path).ok().filter(|_| !path.is_empty());
        Self::File(inside.map_or_else(|| path.to_owned(), |path| name_of(&path)))
    }
}

/// The properties of a map, a layer, an object, a tile or a class.
pub(super) fn read_all(owner: &Element) -> Result<Properties> {
    let named = |property: &Element| {
        let name = property.get("name").unwrap_or_default();
        Ok((name.to_owned(), read(property, name)?))
    };
    owner.all("properties").flat_map(|properties| properties.all("property")).map(named).collect()
}

fn read(property: &Element, name: &str) -> Result<Property> {
    // A string of several lines is the element's text.
    let text = property.get("value").unwrap_or(&property.text);
    let (type_name, folder) = (property.get("type").unwrap_or_default(), property.folder());
    let filled = Some(text.trim()).filter(|text| !text.is_empty());
    let value = match type_name {
        "int" | "float" => filled.unwrap_or("0").parse().ok().map(Property::Number),
        "bool" => syntax::flag(filled.unwrap_or("0")).map(Property::Bool),
        "color" => filled.map_or(Some(None), |text| syntax::color(text).map(Some)).map(Property::Color),
        "file" => Some(Property::file(folder, text)),
        "object" => syntax::integer(filled.unwrap_or("0")).map(Property::Object),
        "list" => Some(Property::List(property.all("item").map(|item| read(item, name)).collect::<Result<_>>()?)),
        "class" => Some(Property::Class(ClassValue {
            class: property.get("propertytype").or(property.get("propertyType")).unwrap_or_default().to_owned(),
            members: read_all(property)?,
            folder: folder.clone(),
        })),
        // As in Tiled, a type that it doesn't know is a string.
        _ => Some(Property::Text(text.to_owned())),
    };
    value.ok_or_else(|| {
        property.error(format!("the property \"{name:.40}\" is not a valid {type_name}: \"{text:.40}\""))
    })
}
