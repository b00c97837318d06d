//! Real play, pinned to the bit. `.ci/cross` runs this on Arm and on WebAssembly too.
//!
//! A deliberate change to an example or to the simulation changes a pin. Take the new one from the failure here, and
//! let the other systems confirm it.

mod packs;
mod programs;

use std::hash::Hasher;

use snout_script::recording::Playback;
use snout_script::{Game, Options, Pack, Timer, Tuning};
use snout_sim::WorldHasher;

fn start(packs: Vec<Pack>, options: Options) -> Game {
    let game = Game::start(packs, options);
    assert_eq!(game.error(), None);
    game
}

fn ticks(game: &mut Game, count: u32) {
    (0..count).for_each(|_| game.tick());
    assert_eq!(game.error(), None);
}

/// The hashes of the world and of the picture at the end of a recording.
fn replay(name: &str, folders: &[&str]) -> String {
    let recording = packs::read(&format!("runtime/script/tests/portable/recordings/{name}.replay"));
    let mut playback = Playback::parse(name, &recording).unwrap();
    let packs = folders.iter().map(|folder| packs::in_repository(folder)).collect();
    let mut game = start(packs, playback.options(Options::new(Timer::NONE)));
    playback.play(&mut game, None, false).unwrap();
    game.draw();
    assert_eq!((game.world().tick, game.error()), (900, None));
    let mut picture = WorldHasher::new();
    game.canvas().pixels().iter().for_each(|pixel| picture.write(pixel.to_string().as_bytes()));
    format!("{:016x} {:016x}", game.hash().unwrap(), picture.finish())
}

#[test]
fn truffle_hunt_plays_as_pinned() {
    assert_eq!(replay("truffle-hunt", &["."]), "d4f5dbef9190da08 02829f2357102842");
}

#[test]
fn the_ghost_mod_plays_as_pinned() {
    assert_eq!(replay("ghost-mod", &[".", "examples/ghost-mod"]), "b73ccec55d33c11c b4160cb1b85d20ce");
}

#[test]
fn the_platformer_plays_as_pinned() {
    assert_eq!(replay("platformer", &["examples/platformer"]), "b7804175cbc3d14a efc676392d7b838f");
}

#[test]
fn soccer_plays_as_pinned() {
    assert_eq!(replay("soccer", &["examples/soccer"]), "8365b2b9d8f29227 9ef2e44c9b59fae4");
}

#[test]
fn the_horde_plays_as_pinned() {
    assert_eq!(replay("horde", &["examples/horde"]), "ac6a83893ca391bd d95754a23b9892d2");
}

#[test]
fn pinball_plays_as_pinned() {
    assert_eq!(replay("pinball", &["examples/pinball"]), "12dabaae4b08b6c3 781020d481daec97");
}

#[test]
fn delve_plays_as_pinned() {
    assert_eq!(replay("delve", &["examples/delve"]), "b3cbd073105bd194 d263965da852d15e");
}

#[test]
fn quest_plays_as_pinned() {
    assert_eq!(replay("quest", &["examples/quest"]), "9c7401cedba4f6af 3cac21af3f4f2ecf");
}

#[test]
fn all_of_math_gives_the_pinned_bits_natively_and_in_the_interpreter() {
    for native_code in [true, false] {
        let options = Options { tuning: Tuning { native_code, ..Tuning::default() }, ..Options::new(Timer::NONE) };
        let mut game = start(vec![Pack::of_script(include_str!("math.lua"))], options);
        ticks(&mut game, 1);
        // The sums say which function differs.
        let (hash, sums) = (game.hash().unwrap(), game.eval("game.sums").unwrap());
        assert_eq!(format!("{hash:016x}"), "f062e1ad2b03c44f", "{sums}");
    }
}

#[test]
fn random_programs_give_the_pinned_hash() {
    let mut hasher = WorldHasher::new();
    for seed in 0..8 {
        let mut game = start(vec![Pack::of_script(&programs::generate(seed))], Options::new(Timer::NONE));
        ticks(&mut game, programs::TICKS);
        hasher.write_u64(game.hash().unwrap());
    }
    assert_eq!(format!("{:016x}", hasher.finish()), "9c50eb99a4abfaa4");
}

/// One slot goes through more generations than the low 32 bits of an id can tell apart.
#[test]
fn a_kept_id_never_reaches_a_newer_entity() {
    let script = "
        local kept, places = {}, {}
        entity('mote', {})
        entity('game', { model = { last = none, checked = 0 }, update = function(self)
            if self.last then self.last:despawn() end
            self.last = spawn('mote')
            for place, old in kept do
                assert(not old.alive and old ~= self.last and places[old] == place and not places[self.last])
                self.checked += 1
            end
            table.insert(kept, self.last)
            places[self.last] = #kept
        end })";
    let mut game = start(vec![Pack::of_script(script)], Options::new(Timer::NONE));
    ticks(&mut game, 600);
    assert_eq!(game.eval("game.checked").unwrap(), (600 * 599 / 2).to_string());
}
