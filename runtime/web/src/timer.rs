//! The time limit on scripts, with no thread: running scripts poll the clock.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use snout_script::Timer;

/// A page can't read its processor time, so the time that has passed stands in for it.
pub const TIMER: Timer = Timer { processor_time: || START.elapsed(), repeat };

static START: LazyLock<Instant> = LazyLock::new(Instant::now);

fn repeat(interval: Duration, goes_on: Box<dyn Fn() -> bool + Send>) {
    let mut due = Instant::now() + interval;
    snout_luau::poll_while_running(move || {
        let now = Instant::now();
        if now < due {
            return true;
        }
        due = now + interval;
        goes_on()
    });
}
