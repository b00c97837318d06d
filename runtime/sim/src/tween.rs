//! Eases an entity's numbers to new values over time, with no script running meanwhile.

use std::hash::{Hash, Hasher};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::defs::{Builtin, Defs, KindDef};
pub use crate::ease::{EASES, Ease};
use crate::entities::Row;
use crate::math::canonical_bits;
use crate::motion::TweenStep;
use crate::{EntityId, Error, FieldId, Name, Result, Value, World, limits};

pub(crate) const PARTS_PER_TICK: u64 = 1 << 30;

/// Which of an entity's numbers a tween changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tweened {
    Builtin(Builtin),
    Field(FieldId),
    Alpha,
    Scale,
    ScaleX,
    ScaleY,
    Rotation,
}

impl Tweened {
    pub const VIEW_KEYS: [(&str, Self); 5] = [
        ("alpha", Self::Alpha),
        ("scale", Self::Scale),
        ("rotation", Self::Rotation),
        ("scale_x", Self::ScaleX),
        ("scale_y", Self::ScaleY),
    ];

    /// A field of the model, or a built-in number.
    pub fn number(kind: &KindDef, name: &str) -> Result<Self> {
        let names = kind.fields.iter().map(|field| &*field.name);
        let field = names.clone().position(|field| field == name).map(|field| Self::Field(FieldId::new(field)));
        let unknown = || Error::unknown("field", name, names.chain(Builtin::ALL.map(Builtin::name)).chain(["view"]));
        field.or(Builtin::named(name).map(Self::Builtin)).ok_or_else(unknown)
    }
}

#[derive(Clone, Debug)]
pub struct Tween {
    pub from: f64,
    pub to: f64,
    /// In parts of a tick, as the world may run at any speed.
    pub elapsed: u64,
    pub ticks: u32,
    pub ease: Ease,
    /// Sent to the entity at the end.
    pub message: Option<Name>,
}

#[derive(Clone, Default)]
pub(crate) struct Tweens {
    /// A number has one tween at most, so a new one replaces the old.
    pub running: IndexMap<(EntityId, Tweened), Tween, FxBuildHasher>,
}

/// The messages of finished tweens. Every number of a call carries the message, in case others are replaced, and
/// the set sends it once.
pub(crate) type Messages = IndexSet<(EntityId, Name), FxBuildHasher>;

impl Tweens {
    pub fn count(&self) -> usize {
        self.running.len()
    }

    pub fn hash(&self, hasher: &mut impl Hasher) {
        for (key, tween) in &self.running {
            (key, [tween.from, tween.to].map(canonical_bits), tween.elapsed, tween.ticks, &tween.message).hash(hasher);
        }
    }
}

impl World {
    /// `None` for a field that holds something else.
    pub fn tweened(&self, row: Row, what: Tweened) -> Option<f64> {
        let table = self.table(row);
        let look = table.look(row.index(), self.kind(row));
        match what {
            Tweened::Builtin(builtin) => Some(table.builtin(row.index(), builtin)),
            Tweened::Field(field) => table.field(row.index(), field).as_number(),
            Tweened::Alpha => Some(look.alpha),
            Tweened::Scale => Some(look.scale),
            Tweened::ScaleX => Some(table.style(row.index(), self.kind(row)).scale_x),
            Tweened::ScaleY => Some(table.style(row.index(), self.kind(row)).scale_y),
            Tweened::Rotation => Some(look.rotation),
        }
    }

    pub fn start_tween(&mut self, id: EntityId, what: Tweened, tween: Tween) {
        self.tweens.running.insert((id, what), tween);
    }

    pub(crate) fn advance_tweens(&mut self, defs: &Defs, messages: &mut Messages) {
        let paused = self.paused();
        self.tweens.running.retain(|(id, what), tween| {
            let Some(row) = self.entities.find_alive(*id) else { return false };
            let (def, table, index) = (&defs.kinds[row.kind], &mut self.entities.tables[row.kind], row.index());
            if !def.runs(paused) {
                return true;
            }
            // Rounding up lets ten ticks at a speed of 0.1 make a whole one.
            tween.elapsed += (table.pace.ticks * PARTS_PER_TICK as f64).ceil() as u64;
            let duration = u64::from(tween.ticks) * PARTS_PER_TICK;
            let (share, finished) = (tween.ease.at(tween.elapsed as f64 / duration as f64), tween.elapsed >= duration);
            let number = if finished { tween.to } else { tween.from + (tween.to - tween.from) * share };
            let number = number.clamp(-limits::MAGNITUDE, limits::MAGNITUDE);
            match *what {
                Tweened::Builtin(builtin @ (Builtin::X | Builtin::Y)) => {
                    let (axis, mut position) = (usize::from(builtin == Builtin::Y), table.position(index));
                    let from = std::mem::replace(&mut position[axis], number);
                    if defs.pairs.kinds[row.kind].blocks {
                        self.scratch.mover.tween_steps.push(TweenStep { id: *id, axis, from, to: number });
                    }
                    table.place(index, position);
                }
                Tweened::Builtin(builtin) => table.set_builtin(index, builtin, number),
                Tweened::Field(field) => {
                    *table.field_mut(index, field) = Value::Number(number);
                    table.note_reshape(index, Some(field), def);
                }
                Tweened::Alpha => table.look_mut(index, def).alpha = number.clamp(0.0, 1.0),
                Tweened::Scale => table.look_mut(index, def).scale = number,
                Tweened::ScaleX => table.change_style(index, def, |style| style.scale_x = number),
                Tweened::ScaleY => table.change_style(index, def, |style| style.scale_y = number),
                Tweened::Rotation => table.look_mut(index, def).rotation = number,
            }
            messages.extend(tween.message.take_if(|_| finished).map(|message| (*id, message)));
            !finished
        });
    }

    /// Follows fields to their new places after a reload, and drops the tweens of those that are gone.
    pub(crate) fn renumber_tweens(&mut self, old: &Defs) {
        let renumber = |((id, what), tween)| {
            let Tweened::Field(field) = what else { return Some(((id, what), tween)) };
            let kind = self.entities.find(id)?.kind;
            let name = &old.kinds[kind].fields[field].name;
            let field = self.defs.kinds[kind].fields.iter().position(|field| field.name == *name)?;
            Some(((id, Tweened::Field(FieldId::new(field))), tween))
        };
        self.tweens.running = std::mem::take(&mut self.tweens.running).into_iter().filter_map(renumber).collect();
    }
}
