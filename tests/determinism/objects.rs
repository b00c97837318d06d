//! What a script can learn of an object's identity and of its death.

use snout_script::limits::WEAK_TABLE_TICKS;

use crate::MAIN;
use crate::common::{Folder, Play, snout, stdout};

#[test]
fn the_order_and_the_names_of_objects_are_the_same_in_every_process() {
    let main = "local set = {}
        for _ = 1, 20 do set[{}], set[function() end], set[coroutine.create(print)] = true, true, true end
        for object in set do print(object) end";
    let folder = Folder::new(&[(MAIN, main)]);
    let run = || stdout(&snout().arg(folder.path()).args(["--headless", "--ticks", "1"]).output().unwrap());
    let first = run();
    assert_eq!(first.lines().collect::<std::collections::BTreeSet<_>>().len(), 60);
    assert_eq!([run(), run()], [first.clone(), first]);
}

#[test]
fn a_weak_table_loses_its_garbage_at_set_ticks_and_not_when_the_collector_runs() {
    let mut play = Play::new(
        "kept, weak = {}, setmetatable({}, { __mode = 'k' })
        function count() local n = 0 for _ in weak do n += 1 end return n end",
    );
    play.ticks(1).eval("weak[kept], weak[{}], weak.name = 1, 2, 3");
    play.game.lua_memory().unwrap();
    assert_eq!(play.ticks(WEAK_TABLE_TICKS - 1).eval("count()"), "3");
    assert_eq!(play.ticks(1).eval("count(), weak[kept], weak.name"), "2 1 3");
}

#[test]
fn the_count_of_memory_follows_what_is_alive() {
    let mut play = Play::new("held = nil");
    let before = play.number("collectgarbage('count')");
    play.eval("held = buffer.create(100 * 1024) for _ = 1, 100 do buffer.create(1024) end");
    assert_eq!(((play.number("collectgarbage('count')") - before) / 10.0).round(), 10.0);
}
