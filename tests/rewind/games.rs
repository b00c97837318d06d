//! The maze game and every example, played with random keys, come out the same however they are rewound.

use std::path::{Path, PathBuf};

use snout::load;
use snout_script::{Game, Options};
use snout_sim::Rng;
use snout_sim::input::{Buttons, Input};
use snout_tools::session::Session;

use crate::common::repository;

const TICKS: u32 = 400;

fn packs() -> Vec<PathBuf> {
    let examples = std::fs::read_dir(repository().join("examples")).unwrap().map(|entry| entry.unwrap().path());
    let packs: Vec<_> = examples.filter(|path| path.is_dir()).chain([repository().to_owned()]).collect();
    assert!(packs.len() >= 5);
    packs
}

fn start(pack: &Path) -> Game {
    let is_mod = !snout::folder::open(pack).unwrap().manifest().unwrap().depends.is_empty();
    let packs = if is_mod { load::packs(repository(), &[pack.to_owned()]) } else { load::packs(pack, &[]) };
    Game::start(packs.unwrap(), Options { seed: 7, print: std::rc::Rc::new(|_| {}), ..snout::options() })
}

/// Leaves the title screen, and then changes a key every few ticks.
fn press_keys(input: &mut Input, tick: u32) {
    let mut rng = Rng::with_seed(tick.into());
    input.set(0, Buttons::named("enter").unwrap(), tick == 5);
    if rng.u8(..6) == 0 {
        input.set(
            0,
            Buttons::named(rng.choice(["left", "right", "up", "down", "space"]).unwrap()).unwrap(),
            rng.bool(),
        );
    }
}

/// The hash, and now and then the picture, which shows what the hash leaves out.
fn outcome(game: &mut Game, is_drawn: bool) -> (u64, Option<u64>) {
    let picture = is_drawn.then(|| {
        game.draw();
        xxhash_rust::xxh3::xxh3_64(game.canvas().bytes())
    });
    assert_eq!(game.error(), None);
    (game.hash().unwrap(), picture)
}

/// Indexed by tick.
fn uninterrupted(pack: &Path) -> Vec<(u64, Option<u64>)> {
    let mut game = start(pack);
    let first = outcome(&mut game, true);
    let later = (1..=TICKS).map(|tick| {
        press_keys(&mut game.world_mut().input, tick);
        game.tick();
        outcome(&mut game, tick.is_multiple_of(10))
    });
    [first].into_iter().chain(later).collect()
}

#[test]
fn a_snapshot_and_a_restore_after_every_tick_change_nothing() {
    for pack in packs() {
        let (expected, mut game) = (uninterrupted(&pack), start(&pack));
        for tick in 1..=TICKS {
            press_keys(&mut game.world_mut().input, tick);
            game.tick();
            let snapshot = game.snapshot().unwrap();
            // There must be something to undo.
            let mut other = Input::default();
            other.set(0, Buttons(u128::MAX), true);
            game.tick_with(other.next);
            game.restore(&snapshot).unwrap();
            assert_eq!(outcome(&mut game, tick.is_multiple_of(10)), expected[tick as usize], "{pack:?} at tick {tick}");
        }
    }
}

#[test]
fn rewinding_to_random_ticks_and_replaying_changes_nothing() {
    for pack in packs() {
        let (expected, mut session) = (uninterrupted(&pack), snout::session::watched(start(&pack)));
        let check = |session: &mut Session, tick: u32| {
            assert_eq!(
                outcome(&mut session.game, tick.is_multiple_of(10)),
                expected[tick as usize],
                "{pack:?} at tick {tick}"
            );
        };
        let mut rng = Rng::with_seed(1);
        for tick in 1..=TICKS {
            press_keys(&mut session.game.world_mut().input, tick);
            session.advance(1);
            if tick.is_multiple_of(100) {
                for target in [rng.u32(..tick), rng.u32(..tick / 10) * 10, tick, rng.u32(tick - 100..tick)] {
                    session.seek(target);
                    check(&mut session, target);
                }
                session.play_recorded();
                session.advance(TICKS.into());
                session.play_live();
            }
            check(&mut session, tick);
        }
    }
}

#[test]
fn a_snapshot_takes_no_more_memory_than_it_says() {
    for pack in packs().into_iter().chain([repository().join("benches/workloads/swarm")]) {
        let mut game = start(&pack);
        for tick in 1..=130 {
            press_keys(&mut game.world_mut().input, tick);
            game.tick();
        }
        let mut snapshot = None;
        // Lua's memory comes from the same allocator, in pages, of which a first snapshot finds some part-filled.
        let _first = game.snapshot();
        game.lua_memory().unwrap();
        let taken = allocation_counter::measure(|| snapshot = game.snapshot().ok()).bytes_current as usize;
        let estimate = snapshot.unwrap().bytes();
        assert!(taken <= estimate + estimate / 4 + (128 << 10), "{pack:?} takes {taken} bytes, and says {estimate}");
    }
}
