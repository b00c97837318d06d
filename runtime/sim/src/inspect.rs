//! What an inspector asks of a world, and does to it, beyond what a script can.

use std::rc::Rc;

use crate::defs::{Diffusion, ScentModel, Trigger};
use crate::entities::{Activation, Row, Timer, Waiting};
use crate::{DT, Result, ScentId, World, bail, limits, scent};

/// The current value behind one of an entity's triggers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    SecondsLeft(f64),
    Level(f64),
}

/// Some of the scripts that are running: for each, the index of its kind, and its key in that kind's table.
pub struct ScriptSet(Vec<(usize, (u64, Activation))>);

impl World {
    /// Only between ticks.
    pub fn failed_scripts(&self) -> ScriptSet {
        let tables = self.entities.tables.iter().enumerate();
        let scripts = tables.flat_map(|(kind, table)| table.scripts.iter().map(move |(key, it)| ((kind, *key), it)));
        ScriptSet(scripts.filter(|(_, it)| matches!(it.waiting, Waiting::Running)).map(|(key, _)| key).collect())
    }

    /// Makes the next reload start those of them again that are running now.
    pub fn mark_failed(&mut self, scripts: &ScriptSet) {
        for (kind, key) in &scripts.0 {
            if let Some(script) = self.entities.tables.get_mut(*kind).and_then(|table| table.scripts.get_mut(key)) {
                script.waiting = Waiting::Running;
            }
        }
    }

    /// `trigger` must be of the entity's current state. One that waits for an event has no reading.
    pub fn reading(&self, row: Row, trigger: &Trigger) -> Option<Reading> {
        let table = self.table(row);
        match trigger {
            Trigger::Timer(timer) | Trigger::Script(timer) => {
                let due = Some(table.timers_of(row.index())[timer.slot].due).filter(|due| *due != Timer::NEVER)?;
                Some(Reading::SecondsLeft(f64::from(due.saturating_sub(table.clock)) * DT))
            }
            Trigger::Smell(scent, _) => Some(Reading::Level(self.smell(row, *scent).into())),
            Trigger::Field(field, _) => Some(Reading::Level(table.amount(row.index(), *field))),
            _ => None,
        }
    }

    /// Gives a scent other settings, within the limits of a definition, until the next reload.
    pub fn tune_scent(&mut self, id: ScentId, model: ScentModel) -> Result<()> {
        let within = |setting: f32, most: f64| (0.0..=most).contains(&setting.into());
        let is_valid = match model {
            ScentModel::Diffuse(Diffusion { spread, decay, passes, .. }) => {
                within(spread, limits::SCENT_SPREAD)
                    && within(decay, 1.0)
                    && (1..=limits::SCENT_PASSES).contains(&passes)
            }
            ScentModel::Trail { decay } => within(decay, limits::MAGNITUDE),
            ScentModel::Distance { .. } => true,
        };
        let mut scents = self.defs.scents.clone();
        match scents.get_mut(id.index()) {
            Some(scent) if is_valid => scent.model = model,
            _ => bail!("a scent can't have these settings"),
        }
        scent::check_size(self.map.cell_count(), &scents)?;
        self.scents.redefine(scents.len(), &mut self.map);
        Rc::make_mut(&mut self.defs).scents = scents;
        Ok(())
    }
}
