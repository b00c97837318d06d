//! The stored form of an entity's stack of states, with their timers, scripts and animations.

use serde::{Deserialize, Serialize};

use crate::defs::{KindDef, Showing, StateDef, TimerRole, find, pair_timers};
use crate::entities::{Activation, Script, Table, Timer};
use crate::{Result, Rng, StateId, bail, limits};

#[derive(Serialize, Deserialize)]
pub(super) struct StoredState {
    /// From the outside in.
    path: Vec<String>,
    /// How many of those it shares with the state that it covers.
    shared: Option<usize>,
    timers: Vec<StoredTimer>,
    /// The states whose scripts had ended. A coroutine can't be stored, so the others start again.
    ended_scripts: Option<Vec<String>>,
    animation: Option<StoredAnimation>,
    /// Set in place of an animation, if that isn't the state's own frame.
    frame: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct StoredTimer {
    #[serde(flatten)]
    role: TimerRole,
    /// In ticks. One that is used up has none `left`.
    elapsed: u32,
    left: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct StoredAnimation {
    name: String,
    elapsed: u32,
}

impl Table {
    pub(super) fn store_states(&self, row: usize, def: &KindDef) -> Vec<StoredState> {
        let current = self.cover(row);
        let mut below: &[Activation] = &[];
        let stays = self.covered_of(row).iter().chain([&current]).map(|stay| {
            let StateDef { path, view, .. } = &def.states[stay.state];
            let name = |state: &StateId| def.states[*state].name.to_string();
            let shared = stay.activations.iter().zip(std::mem::replace(&mut below, &stay.activations));
            let has_ended = |(state, activation): &(&StateId, &Activation)| {
                def.states[**state].script.is_some() && !self.scripts.contains_key(&(self.serials[row], **activation))
            };
            let ended: Vec<String> =
                path.iter().zip(&stay.activations).filter(has_ended).map(|(state, _)| name(state)).collect();
            let timers = def.timers_in(stay.state).into_iter().filter(|(role, _)| role.duration.is_some()).map(
                |(role, timer)| {
                    let is_overdue = self.overdue.iter().any(|(id, overdue)| {
                        let rule = &def.states[overdue.state].rules[overdue.rule];
                        *id == self.ids[row]
                            && stay.activations.contains(&overdue.activation)
                            && rule.timer() == Some(&timer)
                    });
                    let Timer { started, due } = stay.timers[timer.slot];
                    let left = if is_overdue {
                        Some(0)
                    } else {
                        (due != Timer::NEVER).then(|| due.saturating_sub(stay.since))
                    };
                    StoredTimer { role, elapsed: stay.since.saturating_sub(started), left }
                },
            );
            let (animation, frame) = match stay.showing {
                Some((Showing::Animation(index), since)) => {
                    let (animation, elapsed) = (view.animations.get(index as usize), stay.since.wrapping_sub(since));
                    (animation.map(|animation| StoredAnimation { name: animation.name.to_string(), elapsed }), None)
                }
                Some((shown @ Showing::Frame(frame), _)) if shown != view.look.showing => (None, Some(frame)),
                _ => (None, None),
            };
            StoredState {
                path: path.iter().map(name).collect(),
                shared: Some(shared.take_while(|(own, other)| own == other).count()).filter(|levels| *levels > 0),
                timers: timers.collect(),
                ended_scripts: (!ended.is_empty()).then_some(ended),
                animation,
                frame,
            }
        });
        stays.collect()
    }

    /// Builds the stack as pushes would, with no callback. The row must be new.
    pub(super) fn restore_states(
        &mut self,
        row: usize,
        def: &KindDef,
        stack: &[StoredState],
        rng: &mut Rng,
    ) -> Result<()> {
        if !(1..=limits::NESTING + 1).contains(&stack.len()) {
            bail!("an entity can't be in {} states", stack.len());
        }
        for (height, stored) in stack.iter().enumerate() {
            let surviving = stored.path.iter().rev().find_map(|name| def.state(name).ok());
            let state = surviving.map_or(def.initial, |state| def.states[state].innermost);
            let mut shared = 0;
            if height > 0 {
                shared = def.shared_levels(self.states[row], state).min(stored.shared.unwrap_or(0));
                let covered = self.cover(row);
                self.covered.entry(self.ids[row]).or_default().push(covered);
            }
            let path = &def.states[state].path;
            self.switch(row, state, shared, def);
            self.activate(row, shared..path.len());
            self.restore_timers(row, def, &stored.timers, rng);
            self.restore_animation(row, def, stored);
            for (level, state) in (1..).zip(path).skip(shared).filter(|(_, state)| def.states[**state].script.is_some())
            {
                if !stored.ended_scripts.iter().flatten().any(|name| **name == *def.states[*state].name) {
                    let activation = self.activation(row, level);
                    self.scripts.insert((self.serials[row], activation), Script::unstarted(*state));
                }
            }
            // Those of shared parents too, since every timer has just been set.
            (1..=path.len()).for_each(|level| self.wake_script(row, self.activation(row, level), 0, def));
        }
        Ok(())
    }

    fn restore_timers(&mut self, row: usize, def: &KindDef, stored: &[StoredTimer], rng: &mut Rng) {
        self.timers_mut(row).fill(Timer::STOPPED);
        let (old, now) = (stored.iter().map(|timer| (timer.role.clone(), timer)).collect(), self.clock);
        for (timer, source) in pair_timers(old, def.timers_in(self.states[row])) {
            self.timers_mut(row)[timer.slot] = match source {
                None => self.new_timer(row, &timer, now, rng),
                Some((StoredTimer { left: None, .. }, _)) => Timer::STOPPED,
                Some((StoredTimer { left: Some(left), elapsed, .. }, is_unchanged)) => {
                    let mut retimed = || self.new_timer(row, &timer, 0, rng).due.saturating_sub(*elapsed);
                    let left = if is_unchanged { *left } else { retimed() };
                    Timer { started: now.saturating_sub(*elapsed), due: now.saturating_add(left) }
                }
            };
        }
        self.schedule(row);
    }

    fn restore_animation(&mut self, row: usize, def: &KindDef, stored: &StoredState) {
        let animations = &def.states[self.states[row]].view.animations;
        let animation = stored.animation.as_ref().and_then(|StoredAnimation { name, elapsed }| {
            Some((
                Showing::Animation(find("animation", animations, name).ok()? as u32),
                self.clock.wrapping_sub(*elapsed),
            ))
        });
        if let Some(shown) = animation.or(stored.frame.map(|frame| (Showing::Frame(frame), self.clock))) {
            let look = self.look_mut(row, def);
            (look.showing, look.since) = shown;
        }
    }
}
