//! The tweens that stored entities were in the middle of.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::quantities;
use crate::tween::{Ease, PARTS_PER_TICK, Tween, Tweened};
use crate::{EntityId, Result, World};

#[derive(Serialize, Deserialize)]
pub(super) struct StoredTween {
    /// Its place in the list of entities.
    entity: u32,
    target: Target,
    from: f64,
    to: f64,
    /// Both in ticks.
    elapsed: f64,
    duration: u32,
    ease: String,
    message: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Target {
    Number(String),
    View(String),
}

impl World {
    pub(super) fn store_tweens(&self, places: &FxHashMap<EntityId, u32>) -> Vec<StoredTween> {
        let stored = self.tweens.running.iter().filter_map(|((id, what), tween)| {
            let (entity, kind) = (*places.get(id)?, self.kind(self.entities.find(*id)?));
            let target = match *what {
                Tweened::Builtin(builtin) => Target::Number(builtin.name().to_owned()),
                Tweened::Field(field) => Target::Number(kind.fields[field].name.to_string()),
                _ => Target::View(Tweened::VIEW_KEYS.iter().find(|(_, key)| key == what)?.0.to_owned()),
            };
            Some(StoredTween {
                entity,
                target,
                from: tween.from,
                to: tween.to,
                elapsed: tween.elapsed as f64 / PARTS_PER_TICK as f64,
                duration: tween.ticks,
                ease: tween.ease.name().to_owned(),
                message: tween.message.as_deref().map(str::to_owned),
            })
        });
        stored.collect()
    }

    /// The tween of a kind or a field that is gone is dropped.
    pub(super) fn restore_tween(&mut self, stored: &StoredTween, ids: &[Option<EntityId>]) -> Result<()> {
        let Some(row) = ids.get(stored.entity as usize).and_then(|id| self.entities.find_alive((*id)?)) else {
            return Ok(());
        };
        let what = match &stored.target {
            Target::Number(name) => Tweened::number(self.kind(row), name).ok(),
            Target::View(name) => Tweened::VIEW_KEYS.iter().find(|(key, _)| key == name).map(|(_, what)| *what),
        };
        let Some(what) = what else { return Ok(()) };
        let ([from, to], ticks) = (quantities([stored.from, stored.to])?, stored.duration);
        let elapsed = (stored.elapsed.clamp(0.0, ticks.into()) * PARTS_PER_TICK as f64) as u64;
        let (ease, message) = (Ease::named(&stored.ease)?, stored.message.as_deref().map(Into::into));
        self.start_tween(self.entities.id(row), what, Tween { from, to, elapsed, ticks, ease, message });
        Ok(())
    }
}
