//! The time limit on scripts, from a thread and the system's count of processor time.

use std::time::Duration;

use cpu_time::ThreadTime;
use snout_script::{Options, Timer};

/// A game's options with the time limit, and with no sound, saves or output yet.
pub fn options() -> Options {
    Options::new(Timer { processor_time: || ThreadTime::now().as_duration(), repeat })
}

fn repeat(interval: Duration, goes_on: Box<dyn Fn() -> bool + Send>) {
    std::thread::spawn(move || {
        while goes_on() {
            std::thread::sleep(interval);
        }
    });
}
