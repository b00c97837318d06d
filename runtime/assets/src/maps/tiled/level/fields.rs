//! Turns an object's properties into an entity's fields.

use std::hash::{Hash, Hasher};

use glam::DVec2;
use rustc_hash::FxHashMap;
use snout_sim::controller::Placement;
use snout_sim::defs::{Builtin, Defs, find};
use snout_sim::{FieldId, KindId, Result, Value, bail};
use xxhash_rust::xxh3::Xxh3Default;

use super::setup::EntitySetup;
use crate::maps::spawn::Spawn;
use crate::maps::tiled::document::{Properties, Property};
use crate::maps::tiled::limits;
use crate::plain::Plain;

/// What a script can learn about an object, in the game's coordinates.
#[derive(Default)]
pub(super) struct ObjectInfo<'a> {
    pub name: &'a str,
    pub center: DVec2,
    pub size: DVec2,
    /// Of a polygon or a polyline.
    pub points: Vec<DVec2>,
    pub is_entity: bool,
}

impl ObjectInfo<'_> {
    const KEYS: [&'static str; 4] = ["name", "width", "height", "points"];

    fn get(&self, key: &str) -> Option<Plain<'_>> {
        Some(match key {
            "name" if !self.name.is_empty() => Plain::Text(self.name.into()),
            "width" if self.size.x > 0.0 => Plain::Number(self.size.x),
            "height" if self.size.y > 0.0 => Plain::Number(self.size.y),
            "points" if !self.points.is_empty() => Plain::Points(&self.points),
            _ => return None,
        })
    }

    fn record(&self) -> Plain<'_> {
        let position = [("x", Plain::Number(self.center.x)), ("y", Plain::Number(self.center.y))];
        let rest = Self::KEYS.into_iter().filter_map(|key| Some((key, self.get(key)?)));
        Plain::Record(position.into_iter().chain(rest).collect())
    }
}

pub(super) struct Fields<'a> {
    pub defs: &'a Defs,
    pub to_value: &'a dyn Fn(&Plain) -> Result<Value>,
    /// Every object of the map, by its id.
    pub objects: FxHashMap<u32, ObjectInfo<'a>>,
    /// The map's folder under `assets/`, which file properties are relative to.
    pub folder: &'a str,
}

impl Fields<'_> {
    /// Later `properties` override earlier ones. Those that refer to entities go into `setup`.
    pub fn spawn<'p>(
        &self,
        kind: KindId,
        object: &ObjectInfo,
        properties: impl Iterator<Item = &'p Properties>,
        setup: &mut EntitySetup,
    ) -> Result<Spawn> {
        let def = &self.defs.kinds[kind];
        let mut placement = Placement { kind, position: object.center, builtins: Vec::new(), fields: Vec::new() };
        let mut fingerprint = Xxh3Default::new();
        let quantities = [object.size.x, object.size.y, setup.rotation].map(f64::to_bits);
        (&def.name, object.name, setup.object, setup.flips, quantities).hash(&mut fingerprint);
        for (index, field) in def.fields.iter().enumerate() {
            let Some(plain) = object.get(&field.name) else { continue };
            placement.fields.push((FieldId::new(index), (self.to_value)(&plain)?));
            if matches!(plain, Plain::Points(_)) {
                plain.hash(&mut fingerprint);
            }
        }
        for (name, property) in properties.flatten() {
            let plain = self.plain(property);
            let number = if let Plain::Number(number) = plain { Some(number) } else { None };
            if let Some(builtin) = Builtin::named(name) {
                let Some(number) = number.filter(|it| it.abs() <= limits::QUANTITY) else {
                    bail!("the property \"{name}\" must be an int or a float, no larger than {:e}", limits::QUANTITY);
                };
                placement.builtins.push((builtin, number));
                (name, plain).hash(&mut fingerprint);
                continue;
            }
            let field = FieldId::new(find("field", &def.fields, name).map_err(|error| error.within(&def.name))?);
            if def.fields[field].is_amount && number.is_none_or(f64::is_nan) {
                let kind = &def.name;
                bail!("the property \"{name}\" must be an int or a float, because \"{kind}\" reads it as a number");
            }
            setup.links.retain(|(linked, _)| **linked != **name);
            match property {
                Property::Object(id) if self.objects.get(id).is_some_and(|it| it.is_entity) => {
                    setup.links.push((name.as_str().into(), *id));
                    (name, id).hash(&mut fingerprint);
                }
                _ => {
                    placement.fields.push((field, (self.to_value)(&plain)?));
                    (name, plain).hash(&mut fingerprint);
                }
            }
        }
        Ok(Spawn { placement, fingerprint: fingerprint.finish() })
    }

    fn plain<'p>(&'p self, property: &'p Property) -> Plain<'p> {
        match property {
            Property::Bool(flag) => Plain::Bool(*flag),
            Property::Number(number) => Plain::Number(*number),
            Property::Text(text) => Plain::Text(text.into()),
            Property::Color(color) => Plain::Text(color.to_string().into()),
            Property::File(path) if path.is_empty() => Plain::Nil,
            Property::File(path) => {
                Plain::Text(crate::pack::normalize(self.folder, path).map_or(path.into(), Into::into))
            }
            Property::Object(id) => self.objects.get(id).map_or(Plain::Nil, ObjectInfo::record),
            Property::List(items) => Plain::List(items.iter().map(|item| self.plain(item)).collect()),
            Property::Class(members) => {
                Plain::Record(members.iter().map(|(name, member)| (&**name, self.plain(member))).collect())
            }
        }
    }
}
