//! Entities as plain data, for `world.store` and `world.restore`. The host adds their fields and their views' keys.
//!
//! Games put this in their saves, so every later release must read it. Things go by name, and whatever is still at its
//! default is left out. So data from an older version of a game is treated as a reload would treat it.

mod attachments;
mod states;
mod tweens;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::defs::{Builtin, Defs};
use crate::entities::{Row, Side};
use crate::map_id::{MapId, Spot};
use crate::world::is_quantity;
use crate::{EntityId, KindId, Result, World, bail};
use attachments::StoredAttachment;
use states::StoredState;
use tweens::StoredTween;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Stored {
    format: u32,
    entities: Vec<StoredEntity>,
    attachments: Option<Vec<StoredAttachment>>,
    tweens: Option<Vec<StoredTween>>,
}

#[derive(Serialize, Deserialize)]
struct StoredEntity {
    kind: String,
    x: f64,
    y: f64,
    vx: Option<f64>,
    vy: Option<f64>,
    gravity: Option<f64>,
    drag: Option<f64>,
    impulse: Option<[f64; 2]>,
    on_ground: Option<bool>,
    course: Option<StoredCourse>,
    /// The map that spawned it, and where.
    map_id: Option<(String, Spot)>,
    /// The covered states, lowest first, and then the current one.
    states: Vec<StoredState>,
}

#[derive(Serialize, Deserialize)]
struct StoredCourse {
    heading: Option<[f64; 2]>,
    turn: Option<[f64; 2]>,
    speed: f64,
}

fn quantities<const N: usize>(numbers: [f64; N]) -> Result<[f64; N]> {
    match numbers.into_iter().find(|number| !is_quantity(*number)) {
        Some(number) => bail!("{number:e} is out of range"),
        None => Ok(numbers),
    }
}

impl World {
    /// The living entity of a kind, if there is just one. That is how stored data names an entity outside it.
    pub fn only_one(&self, kind: &str) -> Option<Row> {
        let kind = self.defs.kind(kind).ok()?;
        let table = &self.entities.tables[kind];
        table.living().next().filter(|_| table.population() == 1).map(|row| Row::new(kind, row))
    }

    /// `ids` must be of living entities.
    pub fn store(&self, ids: &[EntityId]) -> Result<Stored> {
        let rows: Vec<Row> = ids.iter().filter_map(|id| self.entities.find(*id)).collect();
        if rows.iter().any(|row| row.kind == KindId::GAME) {
            bail!("the game can't be stored, as it can't be spawned; save the fields that you need");
        }
        let places = ids.iter().copied().zip(0..).collect();
        Ok(Stored {
            format: FORMAT,
            entities: rows.iter().map(|row| self.store_entity(*row)).collect(),
            attachments: Some(self.store_attachments(ids, &places)?).filter(|list| !list.is_empty()),
            tweens: Some(self.store_tweens(&places)).filter(|list| !list.is_empty()),
        })
    }

    fn store_entity(&self, row: Row) -> StoredEntity {
        let (table, def, index) = (self.table(row), self.kind(row), row.index());
        let changed = |builtin: Builtin| {
            Some(table.builtin(index, builtin)).filter(|it| it.to_bits() != def.builtins[builtin as usize].to_bits())
        };
        let ([x, y], body) = (table.position(index).to_array(), table.body(index));
        let [heading, turn] = [body.course.heading, body.course.queued_turn].map(|side| Some(side?.unit().to_array()));
        StoredEntity {
            kind: def.name.to_string(),
            x,
            y,
            vx: changed(Builtin::Vx),
            vy: changed(Builtin::Vy),
            gravity: changed(Builtin::Gravity),
            drag: changed(Builtin::Drag),
            impulse: (body.impulse != DVec2::ZERO).then(|| body.impulse.to_array()),
            on_ground: table.on_ground(index).then_some(true),
            course: table.on_grid.then_some(StoredCourse { heading, turn, speed: body.course.speed }),
            map_id: self.map_ids.get(table.ids[index]).map(|id| (id.map.to_string(), id.spot)),
            states: table.store_states(index, def),
        }
    }

    /// Adds an entity with its kind's defaults for each that was stored, or `None` if its kind is gone. Then, once the
    /// host has set their fields, [`Self::finish_restoring`] does the rest. After an error, `ids` has those to remove.
    pub fn begin_restoring(&mut self, defs: &Defs, stored: &Stored, ids: &mut Vec<Option<EntityId>>) -> Result<()> {
        if stored.format != FORMAT {
            bail!("it has format {}, and this version of Snout reads format {FORMAT}", stored.format);
        }
        for entity in &stored.entities {
            let kind = defs.kind(&entity.kind).ok().filter(|kind| *kind != KindId::GAME);
            ids.push(kind.map(|kind| self.entities.insert(kind, &defs.kinds[kind])).transpose()?.map(|(id, _)| id));
        }
        Ok(())
    }

    pub fn finish_restoring(&mut self, defs: &Defs, stored: &Stored, ids: &[Option<EntityId>]) -> Result<()> {
        for (entity, id) in stored.entities.iter().zip(ids) {
            let Some(row) = id.and_then(|id| self.entities.find_alive(id)) else { continue };
            self.restore_body(row, entity)?;
            if let Some((map, spot)) = &entity.map_id {
                self.map_ids.insert(self.entities.id(row), MapId { map: map.as_str().into(), spot: *spot });
            }
            self.entities.tables[row.kind].restore_states(
                row.index(),
                &defs.kinds[row.kind],
                &entity.states,
                &mut self.rng,
            )?;
        }
        stored.tweens.iter().flatten().try_for_each(|tween| self.restore_tween(tween, ids))?;
        stored.attachments.iter().flatten().try_for_each(|attachment| self.restore_attachment(attachment, ids))
    }

    /// Removes what a failed restore has added, with no callback.
    pub fn abandon_restoring(&mut self, ids: &[Option<EntityId>]) {
        for id in ids.iter().flatten() {
            self.entities.find_alive(*id).into_iter().for_each(|row| self.entities.kill(row));
            self.attachments.release(*id, &mut Vec::new());
        }
    }

    fn restore_body(&mut self, row: Row, stored: &StoredEntity) -> Result<()> {
        let numbers = [Some(stored.x), Some(stored.y), stored.vx, stored.vy, stored.gravity, stored.drag];
        for (builtin, number) in Builtin::ALL.into_iter().zip(numbers) {
            number.map_or(Ok(()), |number| self.set_builtin(row, builtin, number))?;
        }
        let (table, index) = (self.table_mut(row), row.index());
        if let Some(impulse) = stored.impulse {
            table.body_mut(index).impulse = quantities(impulse)?.into();
        }
        if stored.on_ground == Some(true) {
            table.grounded.grow_and_insert(index);
        }
        if let Some(StoredCourse { heading, turn, speed }) = stored.course.as_ref().filter(|_| table.on_grid) {
            let course = &mut table.body_mut(index).course;
            [course.heading, course.queued_turn] = [heading, turn].map(|unit| Side::of((*unit)?.into(), 0));
            (course.speed, course.halted) = (quantities([speed.abs()])?[0], false);
        }
        Ok(())
    }
}
