//! The whole model of a running game, in three parts: its state, what is only for show, and scratch space.

use std::rc::Rc;

use fastrand::Rng;
use glam::{DVec2, UVec2};

use crate::camera::Camera;
use crate::defs::{Builtin, Defs, KindDef, StateDef};
use crate::entities::{Entities, Row, Table};
use crate::input::Input;
use crate::map::Map;
use crate::map_id::MapIds;
use crate::motion::Attachments;
use crate::pairs::Contacts;
use crate::particles::Particles;
use crate::scent::Scents;
use crate::scratch::Scratch;
use crate::stats::Stats;
use crate::time::Time;
use crate::trace::Trace;
use crate::tween::Tweens;
use crate::{EntityId, Error, FieldId, KindId, Result, ScentId, Value, Workers, bail, limits};

pub struct World {
    // The game's state, which decides all that happens next. A snapshot copies it.
    pub defs: Rc<Defs>,
    pub entities: Entities,
    pub map: Map,
    pub map_ids: MapIds,
    pub scents: Scents,
    pub(crate) contacts: Contacts,
    pub(crate) tweens: Tweens,
    pub(crate) attachments: Attachments,
    pub input: Input,
    pub camera: Camera,
    pub rng: Rng,
    pub time: Time,
    /// The tick in progress or, between ticks, the last one.
    pub tick: u32,

    // Only for show: the game never reads these. A snapshot copies the particles, so that a rewind shows them. The
    // stats and the trace are about the run, and outlast a restore.
    pub particles: Particles,
    pub stats: Stats,
    pub trace: Option<Box<Trace>>,

    // Scratch space and the means to compute, which change only how long a tick takes. A snapshot copies no scratch.
    pub workers: Workers,
    pub(crate) scratch: Scratch,
}

impl World {
    /// An empty world, seen through a canvas of size `view`.
    pub fn new(view: UVec2, seed: u64, workers: Workers) -> Self {
        let mut world = Self {
            defs: Rc::default(),
            entities: Entities::default(),
            map: Map::default(),
            map_ids: MapIds::default(),
            scents: Scents::default(),
            contacts: Contacts::default(),
            tweens: Tweens::default(),
            attachments: Attachments::default(),
            input: Input::default(),
            camera: Camera::new(view),
            rng: Rng::with_seed(seed),
            time: Time::default(),
            tick: 0,
            particles: Particles::default(),
            stats: Stats::default(),
            trace: None,
            workers,
            scratch: Scratch::default(),
        };
        world.redefine(Rc::default(), &mut |_, _, _| None);
        world
    }

    /// The entity of kind `"game"`, once it has been spawned.
    pub fn game(&self) -> Option<EntityId> {
        self.entities.tables[KindId::GAME].ids.first().copied()
    }

    #[inline]
    pub fn table(&self, row: Row) -> &Table {
        &self.entities.tables[row.kind]
    }

    #[inline]
    pub fn table_mut(&mut self, row: Row) -> &mut Table {
        &mut self.entities.tables[row.kind]
    }

    #[inline]
    pub fn kind(&self, row: Row) -> &KindDef {
        &self.defs.kinds[row.kind]
    }

    #[inline]
    pub fn state(&self, row: Row) -> &StateDef {
        &self.kind(row).states[self.table(row).states[row.index()]]
    }

    #[inline]
    pub fn position(&self, row: Row) -> DVec2 {
        self.table(row).position(row.index())
    }

    /// The game's current state.
    #[inline]
    pub fn scene(&self) -> Option<&StateDef> {
        self.game().map(|_| self.state(Row::new(KindId::GAME, 0)))
    }

    /// Whether all that is pausable stands still: in a paused state, in a freeze, or at a speed of 0.
    #[inline]
    pub(crate) fn paused(&self) -> bool {
        self.time.pace == 0.0 || self.scene().is_some_and(|scene| scene.pause)
    }

    /// The kinds that are neither paused nor dormant.
    #[inline(always)]
    pub(crate) fn running_kinds<'a>(&self, defs: &'a Defs) -> impl Iterator<Item = (KindId, &'a KindDef)> + use<'a> {
        let paused = self.paused();
        let kinds = defs.kinds.iter().enumerate().map(|(index, def)| (KindId::new(index), def));
        kinds.filter(move |(_, def)| def.runs(paused))
    }

    /// Its kind, and its place in the spawn order.
    pub fn name_of(&self, row: Row) -> String {
        format!("{} #{}", self.kind(row).name, self.entities.serial(row))
    }

    /// An entity as an error message names it.
    pub fn describe(&self, id: EntityId) -> String {
        let Some(row) = self.entities.find(id) else { return "a despawned entity".to_owned() };
        let name = self.name_of(row);
        match &*self.state(row).name {
            "" => name,
            state => format!("{name}, state {state}"),
        }
    }

    #[inline(always)]
    pub fn set_builtin(&mut self, row: Row, builtin: Builtin, number: f64) -> Result<()> {
        if !is_quantity(number) {
            return Err(not_a_quantity(builtin.name(), number));
        }
        self.table_mut(row).set_builtin(row.index(), builtin, number);
        Ok(())
    }

    #[inline]
    pub fn set_field(&mut self, row: Row, field: FieldId, value: Value) -> Result<()> {
        if self.kind(row).fields[field].is_amount {
            return self.set_amount(row, field, &value);
        }
        *self.table_mut(row).field_mut(row.index(), field) = value;
        Ok(())
    }

    fn set_amount(&mut self, row: Row, field: FieldId, value: &Value) -> Result<()> {
        let kind = &self.defs.kinds[row.kind];
        let name = &kind.fields[field].name;
        let Some(number) = value.as_number() else {
            bail!("\"{name}\" must hold a number, because the definition of \"{}\" reads it as one", kind.name);
        };
        // An endless duration or threshold is meaningful, and every reader clamps it.
        if number.is_nan() {
            return Err(not_a_quantity(name, number));
        }
        let table = &mut self.entities.tables[row.kind];
        *table.field_mut(row.index(), field) = Value::Number(number);
        table.note_reshape(row.index(), Some(field), kind);
        table.retime(row.index(), field, kind, &mut self.rng);
        Ok(())
    }

    /// What an entity smells: its own cell or, if it masks the scent, its strongest neighbour.
    #[inline(always)]
    pub fn smell(&self, row: Row, scent: ScentId) -> f32 {
        self.prefetch_scent(row, scent);
        self.scents.field(scent).smell(&self.map, self.position(row), self.state(row).masks(scent))
    }
}

#[inline]
pub(crate) fn is_quantity(number: f64) -> bool {
    number.abs() <= limits::MAGNITUDE
}

#[cold]
fn not_a_quantity(name: &str, number: f64) -> Error {
    Error::new(format!("\"{name}\" must be a finite number no larger than {:e}, not {number:e}", limits::MAGNITUDE))
}
