//! How much history is kept.

use snout_tools::timeline::{MOST_BYTES, TICKS};

use crate::{Live, WALKER};

#[test]
fn the_last_minute_is_kept() {
    let mut live = Live::new(WALKER);
    live.session.set_mark(Some(10..=20));
    live.key("right", true).ticks(9000);
    assert_eq!((live.timeline().span(), live.timeline().mark()), (9000 - TICKS..=9000, None));
    live.session.seek(0);
    assert_eq!(live.eval("game.x"), "5400");
}

#[test]
fn a_large_game_keeps_its_minute_within_the_budget_and_many_edits_shorten_it() {
    let main = "local bytes = buffer.create(30e6)
        entity('game', { update = function() buffer.writeu32(bytes, 0, world.tick()) end })";
    let mut live = Live::new(main);
    live.ticks(4000);
    assert!(live.timeline().span() == (400..=4000) && live.timeline().bytes() <= MOST_BYTES);
    for _ in 0..16 {
        live.ticks(1).session.edit(|_| {});
        assert!(live.timeline().bytes() <= MOST_BYTES);
    }
    let start = *live.timeline().span().start();
    assert!((4001..4016).contains(&start), "{start}");
    live.seek(start);
}

#[test]
fn keyframes_share_what_has_not_changed() {
    let main = "bytes, grid, bags = buffer.create(4e6), table.create(2e5, 0), {}
        for index = 1, 2000 do bags[index] = table.create(200, 0) end
        entity('game', { update = function() bags[world.tick()][1] += 1 end })";
    let mut live = Live::new(main);
    let (estimate, used) = (live.timeline().bytes(), live.session.game.lua_memory().unwrap());
    (0..20).for_each(|_| live.ticks(1).session.edit(|_| {}));
    assert!(live.timeline().bytes() < estimate + estimate / 2);
    assert!(live.session.game.lua_memory().unwrap() < used + estimate / 2);
    for tick in [3, 17, 0, 20] {
        let changed = live.seek(tick).eval("local sum = 0 for _, bag in bags do sum += bag[1] end return sum");
        assert_eq!(changed, tick.to_string());
    }
}

#[test]
fn strings_that_only_the_history_holds_count() {
    let main = "entity('game', { model = { text = '' }, update = function(self)
        self.text = string.rep('x', 20e6) .. world.tick()
    end })";
    let mut live = Live::new(main);
    (0..30).for_each(|_| live.ticks(1).session.edit(|_| {}));
    assert!(live.session.game.lua_memory().unwrap() <= MOST_BYTES);
}

#[test]
fn a_game_that_is_too_large_plays_on_without_history_until_it_shrinks() {
    let mut live = Live::new(&format!("hoard = nil {WALKER}"));
    live.ticks(10).session.eval("hoard = buffer.create(70e6)").unwrap();
    assert_eq!(live.notice(), "rewinding is off: the game is too large: the limit for a snapshot is 64 MiB");
    live.ticks(10).session.step(-5);
    assert_eq!((live.timeline().span(), live.timeline().position()), (20..=20, 20));
    live.session.eval("hoard = nil").unwrap();
    assert_eq!(live.play_on(10).timeline().span(), 20..=30);
}
