//! Turns Tiled's properties into an entity's fields.

use std::hash::{Hash, Hasher};

use glam::DVec2;
use mlua::IntoLua;
use rustc_hash::FxHashMap;
use snout_sim::controller::Placement;
use snout_sim::defs::{Builtin, KindDef, find};
use snout_sim::{FieldId, Name, Result, bail};
use tiled::{Properties, PropertyValue};

use super::art::color;
use super::limits;
use crate::vm::{Call, OrError};

/// Where an object is, in the game's coordinates.
#[derive(Clone, Debug, Default)]
pub(super) struct Figure {
    pub name: String,
    pub center: DVec2,
    pub size: DVec2,
    /// Of a polygon or a polyline.
    pub points: Vec<DVec2>,
    pub is_entity: bool,
}

/// The number that Tiled showed: 0.1, and not the nearest `f32` to that.
pub(super) fn decimal(number: f32) -> f64 {
    number.to_string().parse().expect("Rust reads the numbers that it writes")
}

/// A field that is to hold the entity of the object with this id. A reload may renumber the fields.
pub(super) type Link = (Name, u32);

pub(super) struct Fields<'a> {
    pub call: Call<'a>,
    /// Every object of the map, by its id.
    pub figures: FxHashMap<u32, Figure>,
    /// The folder of the map under `assets/`, which its file properties are relative to.
    pub folder: &'a str,
}

impl Fields<'_> {
    /// Sets `name`, `width`, `height` and `points`, for a kind that has such fields.
    pub fn describe(&self, placement: &mut Placement, kind: &KindDef, figure: &Figure) -> Result<()> {
        for (index, field) in kind.fields.iter().enumerate() {
            if let Some(value) = self.aspect(figure, &field.name).or_error()? {
                placement.fields.push((FieldId::new(index), self.call.value_from(value)?));
            }
        }
        Ok(())
    }

    pub fn set(
        &self,
        placement: &mut Placement,
        kind: &KindDef,
        properties: &Properties,
        links: &mut Vec<Link>,
    ) -> Result<()> {
        for (name, property) in sorted(properties) {
            let value = self.call.value_from(self.lua(property).or_error()?)?;
            if let Some(builtin) = Builtin::named(name) {
                let Some(number) = value.as_number().filter(|it| it.abs() <= limits::QUANTITY) else {
                    bail!("the property \"{name}\" must be an int or a float, no larger than {:e}", limits::QUANTITY);
                };
                placement.builtins.push((builtin, number));
                continue;
            }
            let field = FieldId::new(find("field", &kind.fields, name).map_err(|error| error.within(&kind.name))?);
            if kind.fields[field].is_amount && value.as_number().is_none_or(f64::is_nan) {
                bail!(
                    "the property \"{name}\" must be an int or a float, because \"{}\" reads it as a number",
                    kind.name
                );
            }
            links.retain(|(linked, _)| **linked != **name);
            match property {
                PropertyValue::ObjectValue(id) if self.figures.get(id).is_some_and(|it| it.is_entity) => {
                    links.push((name.as_str().into(), *id))
                }
                _ => placement.fields.push((field, value)),
            }
        }
        Ok(())
    }

    /// Feeds a hasher with all that the properties would put in fields.
    pub fn hash(&self, properties: &Properties, hasher: &mut impl Hasher) {
        for (name, property) in sorted(properties) {
            name.hash(hasher);
            self.hash_value(property, hasher);
        }
    }

    fn hash_value(&self, property: &PropertyValue, hasher: &mut impl Hasher) {
        match property {
            PropertyValue::ClassValue { properties, .. } => self.hash(properties, hasher),
            PropertyValue::ListValue(items) => items.iter().for_each(|item| self.hash_value(item, hasher)),
            PropertyValue::ObjectValue(id) => {
                (id, format!("{:?}", self.figures.get(id).filter(|it| !it.is_entity))).hash(hasher)
            }
            plain => format!("{plain:?}").hash(hasher),
        }
    }

    fn aspect(&self, figure: &Figure, key: &str) -> mlua::Result<Option<mlua::Value>> {
        let lua = &self.call.rt.lua;
        let point = |point: &DVec2| lua.create_table_from([("x", point.x), ("y", point.y)]);
        Ok(Some(match key {
            "name" if !figure.name.is_empty() => figure.name.as_str().into_lua(lua)?,
            "width" if figure.size.x > 0.0 => mlua::Value::Number(figure.size.x),
            "height" if figure.size.y > 0.0 => mlua::Value::Number(figure.size.y),
            "points" if !figure.points.is_empty() => {
                figure.points.iter().map(point).collect::<mlua::Result<Vec<_>>>()?.into_lua(lua)?
            }
            _ => return Ok(None),
        }))
    }

    fn lua(&self, property: &PropertyValue) -> mlua::Result<mlua::Value> {
        let lua = &self.call.rt.lua;
        match property {
            PropertyValue::BoolValue(flag) => flag.into_lua(lua),
            PropertyValue::IntValue(number) => f64::from(*number).into_lua(lua),
            PropertyValue::FloatValue(number) => decimal(*number).into_lua(lua),
            PropertyValue::StringValue(text) => text.as_str().into_lua(lua),
            PropertyValue::ColorValue(value) => color(*value).to_string().into_lua(lua),
            PropertyValue::FileValue(path) if path.is_empty() => Ok(mlua::Nil),
            PropertyValue::FileValue(path) => {
                snout_assets::pack::normalize(self.folder, path).unwrap_or_else(|_| path.clone()).into_lua(lua)
            }
            PropertyValue::ObjectValue(id) => {
                let Some(figure) = self.figures.get(id) else { return Ok(mlua::Nil) };
                let table = lua.create_table_from([("x", figure.center.x), ("y", figure.center.y)])?;
                for key in ["name", "width", "height", "points"] {
                    table.raw_set(key, self.aspect(figure, key)?)?;
                }
                table.into_lua(lua)
            }
            PropertyValue::ListValue(items) => {
                let table = lua.create_table()?;
                (1..).zip(items).try_for_each(|(index, item)| table.raw_set(index, self.lua(item)?))?;
                table.into_lua(lua)
            }
            PropertyValue::ClassValue { properties, .. } => {
                let table = lua.create_table()?;
                sorted(properties)
                    .into_iter()
                    .try_for_each(|(name, it)| table.raw_set(name.as_str(), self.lua(it)?))?;
                table.into_lua(lua)
            }
        }
    }
}

/// The crate's own order differs from run to run.
fn sorted(properties: &Properties) -> Vec<(&String, &PropertyValue)> {
    let mut sorted: Vec<_> = properties.iter().collect();
    sorted.sort_unstable_by_key(|(name, _)| *name);
    sorted
}
