//! A reload that has nothing to change changes nothing, and leaves nothing behind.

use std::fs;
use std::path::{Path, PathBuf};

use snout_script::Game;
use snout_sim::input::Buttons;

use crate::common::{Play, repository};
use crate::{MAIN, common};

const TICKS: u32 = 240;

/// Each game in the repository, as its packs. A mod goes with the maze game.
fn games() -> Vec<Vec<PathBuf>> {
    let examples = fs::read_dir(repository().join("examples")).into_iter().flatten().map(|entry| entry.unwrap().path());
    let packs = |path: PathBuf| {
        let is_mod = !snout::folder::open(&path).unwrap().manifest().unwrap().depends.is_empty();
        is_mod.then(|| repository().to_owned()).into_iter().chain([path]).collect()
    };
    [repository().to_owned()].into_iter().chain(examples.filter(|path| path.join(MAIN).exists())).map(packs).collect()
}

fn start(packs: &[impl AsRef<Path>]) -> Game {
    let packs = packs.iter().map(|path| snout::folder::open(path.as_ref()).unwrap());
    Game::start(packs.collect(), snout::options())
}

/// Leaves the title screen, then runs about and presses the buttons.
fn play(game: &mut Game, tick: u32) {
    let direction = ["left", "up", "right", "down"][(tick / 25 % 4) as usize];
    for key in ["enter", "z", "x", "left", "up", "right", "down"] {
        let down = match key {
            "enter" => tick == 2,
            "z" => tick % 40 > 30,
            "x" => tick % 70 > 65,
            _ => key == direction,
        };
        game.world_mut().input.set(0, Buttons::named(key).unwrap(), down);
    }
    game.tick();
    assert_eq!(game.error(), None);
}

#[test]
fn reloading_after_every_tick_gives_the_same_hash_as_never_reloading() {
    let compare = |packs: &Vec<PathBuf>| {
        let (mut reloaded, mut left, mut idle) = (start(packs), start(packs), start(packs));
        for tick in 0..TICKS {
            play(&mut reloaded, tick);
            play(&mut left, tick);
            idle.tick();
            assert_eq!(reloaded.reload(), Ok(Vec::new()), "{packs:?}");
            assert_eq!(reloaded.hash(), left.hash(), "{packs:?} at tick {tick}");
        }
        assert_ne!(left.hash(), idle.hash(), "the keys did nothing in {packs:?}");
        reloaded.draw();
        left.draw();
        assert!(reloaded.canvas().pixels() == left.canvas().pixels(), "{packs:?} looks different");
    };
    let games = games();
    std::thread::scope(|scope| games.iter().for_each(|packs| _ = scope.spawn(move || compare(packs))));
}

const BUSY: &str = "
    local Walker = {} Walker.__index = Walker
    function Walker:step() self.steps += 1 return self.steps end
    local total, log = 0, {}
    best = 0
    local function script() while true do total += 2 coroutine.yield() end end
    entity('pig', { model = { walker = setmetatable({ steps = 0 }, Walker), later = none, name = 'pig' }, lifetime = 0.2,
        init = function(self) self.later = function() total += 1 end end,
        update = function(self) best = math.max(best, self.walker:step()) self.later() end })
    entity('game', { model = { script = none, seen = none }, on = { { every = { 0.02, 0.1 }, run = function() spawn('pig') end } },
        init = function(self) self.script = coroutine.wrap(script) end,
        update = function(self) self.script() log[world.tick() % 4] = total self.seen = { total, best, log } end })";

#[test]
fn so_does_a_game_that_keeps_its_state_in_lua() {
    let (mut reloaded, mut left) = (Play::new(BUSY), Play::new(BUSY));
    for tick in 0..60 {
        reloaded.ticks(1).game.reload().unwrap();
        assert_eq!(reloaded.game.hash(), left.ticks(1).game.hash(), "at tick {tick}");
    }
}

#[test]
fn a_thousand_reloads_do_not_grow_memory() {
    let mut play = Play::start(common::Folder::new(&[(MAIN, BUSY)]), snout::options());
    let mut memory_after = |reloads: u32| {
        for number in 0..reloads {
            // One save in ten fails to load, and one in ten removes a kind.
            let ending = if number % 10 == 3 { "error('oops')" } else { "" };
            let extra =
                if number % 10 == 6 { "" } else { "local n = 0 entity('bee', { update = function() n += 1 end })" };
            play.folder.write(MAIN, format!("{BUSY} version = {number} {extra} {ending}"));
            assert_eq!(play.game.reload().is_ok(), ending.is_empty());
            play.ticks(1);
        }
        play.game.lua_memory().unwrap()
    };
    let (early, late) = (memory_after(50), memory_after(1000));
    assert!(late < early + early / 10, "from {early} bytes to {late}");
}
