//! What history adds to a tick, each game's median and longest tick with it, and how long a jump within the last minute takes.
//!
//! `cargo bench --bench history [NAME]`

mod common;
#[path = "../tests/common/mod.rs"]
mod packs;

use std::path::{Path, PathBuf};
use std::time::Instant;

use common::{Workload, is_wanted, median, path};
use packs::{Folder, repository};
use snout_script::Game;
use snout_sim::Rng;
use snout_sim::input::Buttons;
use snout_tools::session::Session;
use snout_tools::timeline::TICKS;

/// Two minutes: one in which the history fills, and one in which it is full.
const ROUNDS: u32 = 24;
const TICKS_PER_ROUND: u32 = 300;
const JUMPS: usize = 300;

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}

/// Plays the same ticks with and without history, taking turns so that both meet the same noise.
fn swarm(name: &str, folder: &Folder) -> Session {
    let start = || Workload::start(folder.path().to_str().unwrap(), &[], false);
    let (mut plain, mut session) = (start(), snout::session::watched(start().game));
    let (mut without, mut with, mut longest) = (0.0, 0.0, 0.0f64);
    for round in 0..ROUNDS {
        for has_history in [round % 2 == 0, round % 2 == 1] {
            if has_history {
                for time in (0..TICKS_PER_ROUND).map(|_| milliseconds(|| session.advance(1))) {
                    (with, longest) = (with + time / f64::from(TICKS_PER_ROUND), longest.max(time));
                }
            } else {
                without += plain.time(TICKS_PER_ROUND);
            }
        }
    }
    assert_eq!(session.game.hash(), plain.game.hash());
    // Keyframes are rare, so a median would miss them.
    let (without, with) = (without / f64::from(ROUNDS), with / f64::from(ROUNDS));
    println!("| {name} | {without:.3} | {with:.3} | {:.1}% | {longest:.1} |", 100.0 * (with / without - 1.0));
    session
}

/// The maze game and the examples, without the mods.
fn games() -> Vec<(String, PathBuf)> {
    let examples = std::fs::read_dir(repository().join("examples")).unwrap().map(|entry| entry.unwrap());
    let mut games = Vec::from_iter(examples.map(|entry| (entry.file_name().into_string().unwrap(), entry.path())));
    games.retain(|(_, path)| snout::folder::open(path).unwrap().manifest().unwrap().depends.is_empty());
    games.sort();
    games.insert(0, ("maze".to_owned(), repository().to_owned()));
    games
}

/// Presses keys at random for two minutes, with the history and the trace that a window has.
fn game(name: &str, pack: &Path) -> Session {
    let mut session = snout::session::watched(Game::start(vec![snout::folder::open(pack).unwrap()], snout::options()));
    session.game.world_mut().trace.get_or_insert_default();
    let (keys, mut rng, mut times) = (["left", "right", "up", "down", "z"], Rng::with_seed(1), Vec::new());
    for round in 0..TICKS / 10 {
        let is_waiting = session.game.world().scene().is_some_and(|scene| ["title", "over"].contains(&&*scene.name));
        let key = if is_waiting && round % 2 == 0 { "enter" } else { keys[rng.usize(..keys.len())] };
        let key = Buttons::named(key).unwrap();
        session.game.world_mut().input.set(0, key, true);
        times.extend((0..20).map(|_| milliseconds(|| session.advance(1))));
        session.game.world_mut().input.set(0, key, false);
    }
    let longest = times.iter().copied().fold(0.0, f64::max);
    println!("| {name} | {:.3} | {longest:.1} |", median(times));
    session
}

/// Each jump includes drawing its frame.
fn jumps(name: &str, mut session: Session) -> String {
    let (span, bytes) = session.timeline().map(|timeline| (timeline.span(), timeline.bytes())).unwrap();
    assert_eq!((span.end() - span.start(), session.game.error()), (TICKS, None));
    let mut rng = Rng::with_seed(2);
    let mut jump = |tick| {
        let time = milliseconds(|| {
            session.seek(tick);
            session.frame();
        });
        assert_eq!(session.game.world().tick, tick);
        time
    };
    let times: Vec<f64> = (0..JUMPS).map(|_| jump(rng.u32(span.clone()))).collect();
    let worst = times.iter().copied().fold(0.0, f64::max);
    format!("| {name} | {:.1} | {worst:.1} | {:.0} |", median(times), bytes as f64 / f64::from(1 << 20))
}

fn main() {
    let mut rows = Vec::new();
    println!("| game | mean ms a tick | with history | added | longest tick with history, ms |\n|---|--:|--:|--:|--:|");
    let tables = "extend('hunter', { model = { bag = { pollen = 0 } } })";
    let changing = format!("{tables} extend('hunter', {{ update = function(self) self.bag.pollen += 1 end }})");
    let swarms =
        [("swarm", ""), ("the same, with a table in each hunter", tables), ("with all those changing", &changing)];
    for (name, more) in swarms {
        if is_wanted(name) {
            let folder = Folder::copy_of(&path("workloads/swarm"));
            folder.edit("scripts/main.lua", "local function replace", &format!("{more}\nlocal function replace"));
            rows.push(jumps(name, swarm(name, &folder)));
        }
    }
    println!("\n| game | median ms a tick, with history | longest |\n|---|--:|--:|");
    rows.extend(games().iter().filter(|(name, _)| is_wanted(name)).map(|(name, pack)| jumps(name, game(name, pack))));
    println!("\n| game | median ms a jump | worst of {JUMPS} | history, MiB |\n|---|--:|--:|--:|\n{}", rows.join("\n"));
}
