//! Turns an object's properties into an entity's fields.

use std::hash::{Hash, Hasher};

use snout_sim::controller::Placement;
use snout_sim::defs::{Builtin, Defs, Named};
use snout_sim::map_id::MapId;
use snout_sim::{FieldId, KindId, Result, Value};
use xxhash_rust::xxh3::Xxh3Default;

use super::gaps::{Gap, Gaps};
use super::setup::EntitySetup;
use super::values::{ObjectInfo, Values};
use crate::maps::spawn::{Orientation, Spawn};
use crate::maps::tiled::document::{Properties, Property};
use crate::maps::tiled::limits;
use crate::plain::Plain;

pub(super) struct Fields<'a> {
    pub defs: &'a Defs,
    pub to_value: &'a dyn Fn(&Plain) -> Result<Value>,
    pub values: Values<'a>,
    pub gaps: &'a Gaps,
}

impl Fields<'_> {
    /// Later `properties` override earlier ones. Those that refer to entities go into `setup`.
    pub fn spawn<'p>(
        &self,
        (kind, id, orientation): (KindId, MapId, Orientation),
        object: &ObjectInfo,
        properties: impl Iterator<Item = &'p Properties>,
        setup: &mut EntitySetup,
    ) -> Result<Spawn> {
        let def = &self.defs.kinds[kind];
        let mut placement = Placement { kind, position: object.center, builtins: Vec::new(), fields: Vec::new() };
        let mut fingerprint = Xxh3Default::new();
        let quantities = [object.size.x, object.size.y, orientation.rotation].map(f64::to_bits);
        (&def.name, object.name, setup.object, orientation.flips, quantities).hash(&mut fingerprint);
        for (index, field) in def.fields.iter().enumerate() {
            let Some(plain) = object.get(&field.name) else { continue };
            placement.fields.push((FieldId::new(index), (self.to_value)(&plain)?));
            if matches!(plain, Plain::Points(_)) {
                plain.hash(&mut fingerprint);
            }
        }
        for (name, overrides) in self.values.by_name(properties)? {
            let plain = self.values.plain(&overrides)?;
            let number = if let Plain::Number(number) = plain { Some(number) } else { None };
            if let Some(builtin) = Builtin::named(name) {
                match number.filter(|it| it.abs() <= limits::QUANTITY) {
                    Some(number) => placement.builtins.push((builtin, number)),
                    None => self.gaps.add(Gap::Builtin(name.to_owned())),
                }
                (name, plain).hash(&mut fingerprint);
                continue;
            }
            let Some(field) = def.fields.iter().position(|field| field.name() == Some(name)).map(FieldId::new) else {
                self.gaps.add(Gap::Field(kind, name.to_owned()));
                continue;
            };
            match overrides.last() {
                _ if def.fields[field].is_amount && number.is_none_or(f64::is_nan) => {
                    self.gaps.add(Gap::Amount(kind, name.to_owned()));
                }
                Some(Property::Object(id)) if self.values.objects.get(id).is_some_and(|it| it.is_entity) => {
                    setup.links.push((name.into(), *id));
                    (name, id).hash(&mut fingerprint);
                }
                _ => {
                    placement.fields.push((field, (self.to_value)(&plain)?));
                    (name, plain).hash(&mut fingerprint);
                }
            }
        }
        Ok(Spawn { placement, id, orientation, fingerprint: fingerprint.finish() })
    }
}
