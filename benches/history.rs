//! What history adds to a tick, and how long a jump within the last minute takes.
//!
//! `cargo bench --bench history [NAME]`

mod common;

use std::time::Instant;

use common::{Workload, is_wanted, median, path};
use snout::session::Session;
use snout::timeline::TICKS;
use snout_core::Rng;
use snout_core::input::Buttons;
use snout_script::{Game, Options, Pack};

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
fn swarm() -> Session {
    let mut plain = Workload::start("swarm", &[], false);
    let mut session = Session::new(Workload::start("swarm", &[], false).game);
    let (mut without, mut with) = (0.0, 0.0);
    for round in 0..ROUNDS {
        for has_history in [round % 2 == 0, round % 2 == 1] {
            if has_history {
                with +=
                    milliseconds(|| (0..TICKS_PER_ROUND).for_each(|_| session.advance(1))) / f64::from(TICKS_PER_ROUND);
            } else {
                without += plain.time(TICKS_PER_ROUND);
            }
        }
    }
    assert_eq!(session.game.hash(), plain.game.hash());
    // Keyframes are rare, so a median would miss them.
    let (without, with) = (without / f64::from(ROUNDS), with / f64::from(ROUNDS));
    println!("| game | mean ms a tick | with history | added |\n|---|--:|--:|--:|");
    println!("| swarm | {without:.3} | {with:.3} | {:.1}% |\n", 100.0 * (with / without - 1.0));
    session
}

/// Wanders for over a minute, and starts a new game whenever one ends.
fn maze() -> Session {
    let mut session = Session::new(Game::start(vec![Pack::from_folder(&path("..")).unwrap()], Options::default()));
    let (keys, mut rng) = (["left", "right", "up", "down"], Rng::with_seed(1));
    for _ in 0..TICKS / 10 {
        let is_waiting = session.game.world().scene().is_some_and(|scene| ["title", "over"].contains(&&*scene.name));
        let key = Buttons::named(if is_waiting { "enter" } else { keys[rng.usize(..keys.len())] }).unwrap();
        session.game.world_mut().input.set(0, key, true);
        (0..20).for_each(|_| session.advance(1));
        session.game.world_mut().input.set(0, key, false);
    }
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
    let cases = [("swarm", swarm as fn() -> Session), ("maze", maze)];
    let wanted = cases.into_iter().filter(|(name, _)| is_wanted(name));
    let rows: Vec<String> = wanted.map(|(name, play)| jumps(name, play())).collect();
    println!("| game | median ms a jump | worst of {JUMPS} | history, MiB |\n|---|--:|--:|--:|\n{}", rows.join("\n"));
}
