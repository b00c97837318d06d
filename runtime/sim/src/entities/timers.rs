//! A timer is the tick at which it is due, on its kind's clock, so waiting costs nothing.

use std::ops::Range;

use fastrand::Rng;

use super::Table;
use crate::FieldId;
use crate::defs::{Amount, KindDef, Rule, TimerDef, Trigger, ticks};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Timer {
    /// Kept so that a reload can apply a new duration to the time already elapsed.
    pub started: u32,
    pub due: u32,
}

impl Timer {
    pub const NEVER: u32 = u32::MAX;
    pub const STOPPED: Self = Self { started: 0, due: Self::NEVER };
}

impl Table {
    pub(crate) fn timers_of(&self, row: usize) -> &[Timer] {
        &self.timers[row * self.timer_count..][..self.timer_count]
    }

    pub(crate) fn timers_mut(&mut self, row: usize) -> &mut [Timer] {
        &mut self.timers[row * self.timer_count..][..self.timer_count]
    }

    pub(crate) fn new_timer(&self, row: usize, def: &TimerDef, started: u32, rng: &mut Rng) -> Timer {
        let shortest = self.amount(row, def.seconds);
        let seconds =
            def.up_to.map_or(shortest, |longest| shortest + (self.amount(row, longest) - shortest) * rng.f64());
        Timer { started, due: started.saturating_add(ticks(seconds)) }
    }

    /// Starts those of the current state's timers that use `slots`.
    #[inline(always)]
    pub(crate) fn start_timers(&mut self, row: usize, slots: Range<usize>, def: &KindDef, rng: &mut Rng) {
        if self.timer_count == 0 {
            return;
        }
        self.timers_mut(row)[slots.clone()].fill(Timer::STOPPED);
        for rule in &def.states[self.states[row]].rules {
            if let Trigger::Timer(timer) = &rule.trigger
                && slots.contains(&timer.slot)
            {
                self.timers_mut(row)[timer.slot] = self.new_timer(row, timer, self.clock, rng);
            }
        }
        self.schedule(row);
    }

    /// If the timer is due, starts it again or stops it, and says so.
    pub(crate) fn expire(&mut self, row: usize, def: &TimerDef, rng: &mut Rng) -> bool {
        let due = self.timers_of(row)[def.slot].due;
        if due <= self.clock {
            // The clock can pass several ticks at once, and a repeating timer must lose none of them.
            let now = due.max(self.clock - self.pace.step.saturating_sub(1));
            self.timers_mut(row)[def.slot] =
                if def.repeats { self.new_timer(row, def, now, rng) } else { Timer::STOPPED };
        }
        due <= self.clock
    }

    /// Lets an `init`, `enter` or `run` choose the duration of a timer that has only just started.
    pub(crate) fn retime(&mut self, row: usize, field: FieldId, def: &KindDef, rng: &mut Rng) {
        for timer in def.states[self.states[row]].rules.iter().filter_map(Rule::timer) {
            let Timer { started, due } = self.timers_of(row)[timer.slot];
            let reads_field = [Some(timer.seconds), timer.up_to].contains(&Some(Amount::Field(field)));
            if reads_field && started == self.clock && due != Timer::NEVER {
                self.timers_mut(row)[timer.slot] = self.new_timer(row, timer, started, rng);
                self.schedule(row);
            }
        }
    }

    pub(crate) fn schedule(&mut self, row: usize) {
        let soonest = self.timers_of(row).iter().map(|timer| timer.due).min();
        self.next_due[row] = soonest.filter(|_| self.alive[row]).unwrap_or(Timer::NEVER);
    }
}
