//! The whole process's memory, native code included. No other test may run beside this one.
#![cfg(target_os = "linux")]

mod common;

use common::Play;

fn resident_kib() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim().trim_end_matches(" kB").parse().unwrap()
}

#[test]
fn a_thousand_reloads_do_not_grow_the_process() {
    let mut play = Play::new("entity('game', { model = { n = 0 }, update = function(self) self.n += 1 end })");
    let mut after = |reloads: u32| {
        (0..reloads).for_each(|_| _ = play.ticks(1).game.reload().unwrap());
        resident_kib()
    };
    let (early, late) = (after(100), after(1000));
    assert!(late < early + 1024, "from {early} KiB to {late}");
}
