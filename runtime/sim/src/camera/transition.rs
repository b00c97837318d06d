//! A change that takes a set number of ticks.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Transition<T> {
    pub ends: T,
    elapsed: u32,
    ticks: u32,
}

impl<T> Transition<T> {
    pub fn new(ends: T, ticks: u32) -> Self {
        Self { ends, elapsed: 0, ticks }
    }

    pub fn is_over(&self) -> bool {
        self.elapsed == self.ticks
    }

    pub fn advance(&mut self) {
        self.elapsed += u32::from(!self.is_over());
    }

    /// From 0 to 1.
    pub fn share(&self) -> f64 {
        if self.is_over() { 1.0 } else { f64::from(self.elapsed) / f64::from(self.ticks) }
    }

    /// The same, slow at both ends (smoothstep).
    pub fn eased_share(&self) -> f64 {
        let share = self.share();
        share * share * (3.0 - 2.0 * share)
    }
}
