//! From saving a script to the first frame that shows the change, with the real watcher, at 60 frames a second.
//!
//! `cargo bench --bench reload [NAME]`

mod common;
#[path = "../tests/common/mod.rs"]
mod packs;

use std::time::{Duration, Instant};

use common::{is_wanted, median};
use packs::{Folder, repository};
use snout_script::Game;
use snout_sim::DT;
use snout_sim::input::Buttons;

const MAIN: &str = "scripts/main.lua";
const SAVES: u32 = 40;

/// `MODEL` stands for more fields.
const CROWD: &str = r##"
entity("bee", {
    model = { speed = 20, MODEL },
    view = { color = "#ffd166" },
    size = { 1, 1 },
    initial = "fly",
    states = {
        fly = { steer = { wander = true, speed = "speed" }, on = { { after = { 1, 3 }, go = "rest" } } },
        rest = { steer = { speed = 0 }, on = { { after = { 1, 3 }, go = "fly" } } },
    },
})
entity("game", { init = function()
    for _ = 1, 20000 do spawn("bee", { x = math.random(500, 2000), y = math.random(500, 2000) }) end
    for _, bee in world.near("bee", 600, 600, 100) do bee.x, bee.y = math.random(100, 300), math.random(60, 160) end
end })"##;

/// Each save changes the background. Returns the milliseconds that each took to show.
fn latencies(folder: &Folder) -> Vec<f64> {
    let script = std::fs::read_to_string(folder.path().join(MAIN)).unwrap();
    let mut session =
        snout::session::watched(Game::start(vec![snout::folder::open(folder.path()).unwrap()], snout::options()));
    session.game.world_mut().input.set(0, Buttons::named("enter").unwrap(), true);
    session.advance(120);
    let frame = Duration::from_secs_f64(DT);
    let save = |number: u32| {
        let color = format!("#0000{number:02x}");
        // The saves are spread evenly over the time between two frames.
        let mut next_frame = Instant::now() + frame * number / SAVES;
        let saved = Instant::now();
        folder.write(MAIN, format!("{script}\nextend('game', {{ view = {{ background = '{color}' }} }})"));
        loop {
            std::thread::sleep(next_frame.saturating_duration_since(Instant::now()));
            next_frame += frame;
            session.advance(1);
            if session.frame().pixels()[0].to_string() == color {
                return saved.elapsed().as_secs_f64() * 1000.0;
            }
            assert_eq!(session.game.error().or(session.load_error.clone()), None);
            assert!(saved.elapsed().as_secs() < 10, "the change never showed");
        }
    };
    (1..=SAVES).map(save).collect()
}

fn main() {
    let crowd = |model: &str| Folder::new(&[(MAIN, &CROWD.replace("MODEL", model))]);
    let cases = [
        ("the maze game", Folder::copy_of(repository())),
        ("20,000 entities", crowd("")),
        ("20,000 entities, each with a string and a table", crowd("name = 'bee', bag = { pollen = 0 }")),
    ];
    println!("| game | median ms | worst of {SAVES} |\n|---|--:|--:|");
    for (name, folder) in cases.iter().filter(|(name, _)| is_wanted(name)) {
        let times = latencies(folder);
        println!("| {name} | {:.0} | {:.0} |", median(times.clone()), times.into_iter().fold(0.0, f64::max));
    }
}
