//! Rewinding across reloads and errors.

use std::collections::BTreeMap;

use snout_sim::Rng;

use crate::common::{Folder, repository};
use crate::{Live, MAIN, WALKER};

#[test]
fn the_past_has_its_own_code_and_playing_on_has_the_newest() {
    let mut live = Live::new(WALKER);
    live.key("right", true).ticks(10).edit("step = 1", "step = 100");
    live.ticks(10).edit("self.x += step", "self.x += step * 100");
    live.ticks(10);
    assert_eq!(live.timeline().reloads(), [10, 20]);
    for (tick, x) in [(5, "5"), (25, "51010"), (15, "510"), (30, "101010"), (9, "9"), (11, "110")] {
        assert_eq!(live.seek(tick).eval("game.x"), x);
    }
    assert_eq!(live.seek(5).replay(2).eval("game.x"), "20005");
    assert_eq!(live.timeline().reloads(), [5]);
    assert_eq!(live.seek(2).play_on(1).eval("game.x"), "10002");
}

#[test]
fn a_fix_saved_in_the_past_is_tried_against_the_same_input() {
    let mut live = Live::walked();
    live.seek(40).edit("step = 1", "step = 3");
    assert!(live.timeline().is_paused());
    assert_eq!(live.seek(70).eval("game.x"), "80");
    assert_eq!(live.seek(30).eval("game.x"), "10");
    assert_eq!(live.seek(40).replay(100).eval("world.tick(), game.x"), "100 80");
}

#[test]
fn kinds_fields_and_globals_come_and_go_with_their_code() {
    let old = "count = 0 entity('game', { model = { a = 1 }, update = function(self) count += 1 self.a += 1 end })";
    let new = "tally = 0 entity('bee', {})
        entity('game', { model = { b = 1 }, update = function(self) tally += 1 self.b += 1 spawn('bee') end })";
    let mut live = Live::new(old);
    live.ticks(10).save(|folder| folder.write(MAIN, new));
    live.ticks(10);
    // The second time, the same old code is handed over again.
    for (tick, past, end) in [(5, "5 6 false", "15 16 15 nil"), (4, "4 5 false", "16 17 16 nil")] {
        assert_eq!(live.seek(tick).eval("count, game.a, (pcall(world.count, 'bee'))"), past);
        assert!(live.session.game.eval("tally").is_err() && live.session.game.eval("game.b").is_err());
        assert_eq!(live.replay(100).eval("tally, game.b, world.count('bee'), rawget(_G, 'count')"), end);
    }
}

#[test]
fn saves_that_change_nothing_leave_the_maze_game_the_same_however_it_is_rewound() {
    let mut live = Live::start(Folder::copy_of(repository()));
    live.ticks(1).key("enter", true).key("left", true).ticks(150).touch();
    live.key("up", true).ticks(100).touch();
    let hash = live.ticks(100).hash();
    for tick in [200, 0, 300, 120] {
        assert_eq!(live.seek(tick).replay(400).hash(), hash, "from tick {tick}");
    }
}

#[test]
fn the_error_screen_can_be_rewound_and_the_error_comes_back_until_it_is_fixed() {
    let mut live = Live::new(&WALKER.replace("self.x += step", "self.x += step assert(self.x < 10, 'too far')"));
    live.ticks(20).key("right", true).session.advance(50);
    let error = live.session.game.error().unwrap();
    assert_eq!(live.seek(25).ticks(0).eval("game.x"), "5");
    assert_eq!(live.seek(30).session.game.error().as_ref(), Some(&error));
    live.seek(25).session.play_recorded();
    live.session.advance(50);
    assert_eq!(live.session.game.error(), Some(error));
    live.seek(25).edit("< 10", "< 1000");
    assert_eq!(live.replay(50).eval("world.tick(), game.x"), "30 10");
}

#[test]
fn an_error_in_drawing_the_past_does_not_keep_the_newest_code_from_playing_on() {
    let mut live = Live::new("entity('game', { view = { draw = function() assert(world.tick() ~= 5) end } })");
    live.ticks(10).edit("~= 5", "~= -1");
    live.seek(5).session.frame();
    assert!(live.session.game.error().is_some());
    assert_eq!(live.replay(100).eval("world.tick()"), "10");
}

#[test]
fn whatever_is_done_in_any_order_the_past_stays_as_it_was_seen() {
    let main = "local step, log = 1, {}
        entity('mote', { lifetime = 0.2, model = { bag = {} } })
        entity('game', { update = function(self)
            table.insert(log, if input.down('right') then step else math.random())
            self.x += #log * log[math.random(#log)]
            spawn('mote').bag.x = self.x
        end })";
    let (mut live, mut rng) = (Live::new(main), Rng::with_seed(3));
    let mut seen = BTreeMap::from([(0, live.hash())]);
    for round in 0..300 {
        let (before, span) = (live.timeline().position(), live.timeline().span());
        let is_change = match rng.u8(..20) {
            0 => !live.save(|folder| folder.write(MAIN, main.replace("= 1,", &format!("= {round}.5,")))).is_empty(),
            1 => live.session.eval("game.y += 1").is_ok(),
            2..10 => {
                live.key("right", rng.bool()).play_on(rng.u64(1..12));
                true
            }
            10..13 => live.replay(1).timeline().position() > before,
            _ => {
                live.seek(rng.u32(span.end().saturating_sub(12)..=*span.end()));
                false
            }
        };
        let now = live.timeline().position();
        if is_change {
            seen.split_off(&now.min(before + 1));
        }
        assert_eq!(*seen.entry(now).or_insert(live.hash()), live.hash(), "round {round}, tick {now}");
    }
    assert!(seen.len() > 10, "{}", seen.len());
    seen.iter().for_each(|(tick, hash)| assert_eq!(live.seek(*tick).hash(), *hash, "tick {tick}"));
}

#[test]
fn each_save_plays_the_marked_stretch_again() {
    let mut live = Live::walked();
    live.session.set_mark(Some(30..=50));
    for (from, to, x) in [("step = 1", "step = 2", "50"), ("step = 2", "step = 5", "110")] {
        live.edit(from, to);
        assert_eq!(live.ticks(500).eval("world.tick(), game.x"), format!("50 {x}"));
        assert!(live.timeline().is_paused());
    }
    live.seek(70).try_save(|folder| folder.edit(MAIN, "step = 5", "step = = 5")).unwrap_err();
    assert_eq!(live.ticks(5).eval("world.tick(), game.x"), "70 160", "a save that doesn't load moves nothing");
}

#[test]
fn while_the_files_are_broken_the_past_plays_on_with_its_own_code() {
    let mut live = Live::walked();
    live.edit("step = 1", "step = 2");
    live.try_save(|folder| folder.edit(MAIN, "step = 2", "step = = 3")).unwrap_err();
    assert_eq!(live.seek(30).replay(10).eval("game.x"), "20");
    live.edit("= = 3", "= 3");
    assert_eq!(live.ticks(10).eval("game.x"), "50");
}

#[test]
fn an_edited_map_file_is_old_in_the_past_and_new_from_there_on() {
    let main = "tile('wall', {}) entity('game', { update = function()
        if world.tick() == 10 then map.load({ file = 'map.txt', legend = { ['#'] = 'wall' } }) end
    end })";
    let mut live = Live::of(&[(MAIN, main), ("assets/map.txt", "#  #")]);
    live.ticks(20).save(|folder| folder.write("assets/map.txt", "## #"));
    live.ticks(10);
    for (tick, walls) in [(5, "0"), (15, "2"), (25, "3"), (10, "2")] {
        assert_eq!(live.seek(tick).eval("map.count('wall')"), walls);
    }
    assert_eq!(live.replay(1).eval("map.count('wall')"), "3");
}

#[test]
fn a_game_that_failed_to_start_gets_a_history_once_it_is_fixed() {
    let mut live = Live::start(Folder::new(&[(MAIN, "oops(")]));
    live.session.step(-1);
    live.session.step(1);
    live.session.play_live();
    live.save(|folder| folder.write(MAIN, WALKER));
    assert_eq!(live.key("right", true).ticks(9).seek(4).eval("game.x"), "4");
}
