//! Nothing that a script can see depends on an address, on the collector, or on whether frames are drawn.

#[path = "../common/mod.rs"]
mod common;
mod drawing;
mod objects;
#[path = "../../runtime/script/tests/portable/programs.rs"]
mod programs;

use common::{Folder, Play, snout, stderr, stdout};
use snout_script::{Game, Options, Tuning};

const MAIN: &str = "scripts/main.lua";

/// The hash at the end, where `step` runs each tick.
fn hash_of(script: &str, tuning: Tuning, step: impl Fn(&mut Game)) -> String {
    let mut play = Play::start(Folder::new(&[(MAIN, script)]), Options { tuning, ..snout::options() });
    (0..programs::TICKS).for_each(|_| step(&mut play.game));
    assert_eq!(play.ticks(0).game.world().tick, programs::TICKS);
    format!("{:016x}", play.game.hash().unwrap())
}

fn tick_and_draw(game: &mut Game) {
    game.tick();
    game.draw();
}

fn tick_and_collect(game: &mut Game) {
    game.tick();
    game.lua_memory().unwrap();
}

fn tick_after_a_rewind(game: &mut Game) {
    let (snapshot, tick) = (game.snapshot().unwrap(), game.world().tick);
    (0..=tick % 3).for_each(|_| tick_and_draw(game));
    game.hash().unwrap();
    game.restore(&snapshot).unwrap();
    game.tick();
}

/// `SNOUT_PROGRAMS` asks for more of them.
#[test]
fn a_random_program_has_one_hash_however_it_is_run() {
    let usual = Tuning::default();
    let interpreted = Tuning { native_code: false, ..usual };
    let ways: [(_, _, fn(&mut Game)); 7] = [
        ("drawn", usual, tick_and_draw),
        ("interpreted and drawn", interpreted, tick_and_draw),
        ("with an eager collector", Tuning { collector_goal: 101, ..usual }, tick_and_draw),
        ("with a lazy collector", Tuning { collector_goal: 10_000, ..usual }, Game::tick),
        ("collected at every tick", usual, tick_and_collect),
        ("rewound at every tick", usual, tick_after_a_rewind),
        ("interpreted and rewound", Tuning { collector_goal: 101, ..interpreted }, tick_after_a_rewind),
    ];
    for seed in 0..std::env::var("SNOUT_PROGRAMS").map_or(12, |count| count.parse().unwrap()) {
        let script = programs::generate(seed);
        let (folder, ticks) = (Folder::new(&[(MAIN, &script)]), programs::TICKS.to_string());
        let output = snout().arg(folder.path()).args(["--headless", "--hash", "--ticks", &ticks]).output().unwrap();
        assert!(output.status.success(), "seed {seed}: {}\n{script}", stderr(&output));
        for (way, tuning, step) in ways {
            assert_eq!(hash_of(&script, tuning, step), stdout(&output).trim(), "seed {seed}, {way}:\n{script}");
        }
    }
}
