//! The three-way merge, where play and an edit have both been at one table.

use crate::common::{Folder, Play};
use crate::{MAIN, reload};

/// Runs `played` in a game of `script`, makes an edit, and returns the answer to `asked`, and the notes.
#[track_caller]
fn merged(script: &str, played: &str, [from, to]: [&str; 2], asked: &str) -> (String, String) {
    let mut play = Play::new(script);
    play.eval(played);
    play.folder.edit(MAIN, from, to);
    let notes = reload(&mut play);
    (play.eval(asked), notes)
}

#[track_caller]
fn check(script: &str, played: &str, edit: [&str; 2], asked: &str, expected: &str) {
    assert_eq!(merged(script, played, edit, asked), (expected.to_owned(), String::new()), "{script}");
}

#[test]
fn lists_merge_as_sequences() {
    // The old list, play's, the new one, and the result.
    let cases = [
        ["a b c d", "c d", "a b c X", "c X"],
        ["a b c", "a b c P", "X a b c", "X a b c P"],
        ["a", "a P", "a X", "a X P"],
        ["", "P", "X", "X P"],
        ["a b", "", "a b X", "X"],
        ["a b c", "a c", "a b X c", "a X c"],
        ["a b c", "P a b c", "a c", "P a c"],
        ["a b c d", "d b a c", "a X c d", "d X a c"],
        ["a b c", "a b c P", "c a b", "c a b P"],
        ["a b c", "b c", "c b a", "c b"],
        ["a", "a P", "a P", "a P"],
        ["o o o o", "o P o o", "o o o X", "o P o X"],
        ["o o o a o o", "o o o a P o", "X o o a o o", "X o o a P o"],
    ];
    for [old, played, new, expected] in cases {
        let list =
            |words: &str| format!("{{{}}}", words.split_whitespace().map(|it| format!("'{it}',")).collect::<String>());
        let in_place = format!("table.clear(list) for _, item in {} do table.insert(list, item) end", list(played));
        for played in [in_place, format!("list = {}", list(played))] {
            let script = format!("list = {}", list(old));
            check(&script, &played, [&list(old), &list(new)], "table.concat(list, ' ')", expected);
        }
    }
}

#[test]
fn a_table_with_holes_is_merged_by_key() {
    let asked = "slots[1], slots[2], slots[3], slots[4]";
    check("slots = { 'a', 'b', 'c', 'd' }", "slots[2] = nil", ["'d'", "'X'"], asked, "a nil c X");
}

const WEAPONS: &str = "WEAPONS = { { name = 'sword', power = 1 }, { name = 'bow', power = 2 } } first = WEAPONS[1]";

#[test]
fn an_item_keeps_its_identity_however_its_list_is_edited() {
    let items = "{ name = 'sword', power = 1 }, { name = 'bow', power = 2 }";
    let cases = [
        ("{ name = 'stick', power = 0 }, { name = 'sword', power = 1 }, { name = 'bow', power = 2 }", "bow 2 stick 3"),
        ("{ name = 'stick', power = 2 }, { name = 'sword', power = 3 }, { name = 'bow', power = 4 }", "bow 4 stick 3"),
        ("{ name = 'bow', power = 2 }, { name = 'sword', power = 1 }", "bow 2 bow 1"),
        ("{ name = 'bow', power = 1 }, { name = 'sword', power = 2 }", "bow 1 bow 1"),
        ("{ name = 'bow', power = 5 }", "bow 5 bow 1"),
        ("{ name = 'sword', power = 1 }, { name = 'sling', power = 7 }", "sling 7 sword 2"),
    ];
    for (edited, expected) in cases {
        let asked = "WEAPONS.held.name, WEAPONS.held.power, first.name, table.find(WEAPONS, WEAPONS.held)";
        check(WEAPONS, "WEAPONS.held = WEAPONS[2]", [items, edited], asked, expected);
    }
}

#[test]
fn pointing_a_name_at_another_table_changes_neither() {
    let asked = "first.name, WEAPONS[1].name, WEAPONS[1].kills, WEAPONS[2].kills";
    check(WEAPONS, "first.kills = 9", ["WEAPONS[1]", "WEAPONS[2]"], asked, "bow sword 9 nil");
    let local = "local LEVELS = { wood = { size = 1 }, cave = { size = 2 } } local A = LEVELS.wood
        function ask() return A, LEVELS end";
    let asked = "local a, levels = ask() return a.size, levels.wood.seen, levels.cave.seen";
    check(local, "ask().seen = true", ["LEVELS.wood", "LEVELS.cave"], asked, "2 true nil");
}

#[test]
fn listeners_are_known_by_their_code() {
    let script = "listeners = {}
        function on(listener) table.insert(listeners, listener) end
        --[[new]]
        on(function() return 'once' end)
        on(function() return 'sound' end)
        function fire() local all = '' for _, listener in listeners do all ..= listener() .. ',' end return all end";
    let played = "fire() table.remove(listeners, 1) on(function() return 'quest' end)";
    check(script, played, ["--[[new]]", "on(function() return 'new' end)"], "fire()", "new,sound,quest,");
    check(script, played, ["'sound'", "'music'"], "fire()", "music,quest,");
    check(script, played, ["'once'", "'twice'"], "fire()", "sound,quest,");
}

#[test]
fn so_are_the_members_of_a_set() {
    let script = "-- note
        set = { [function() return 'once' end] = true, [function() return 'sound' end] = true }
        uses = { [{}] = { tag = 'a' }, [{}] = { tag = 'b' }, [{}] = { tag = 'c' } }";
    let played = "for member in set do if member() == 'once' then set[member] = nil end end
        for key, use in uses do key.tag, use.count = use.tag, 1 end";
    let asked = "local all, count = '', 0 for member in set do all ..= member() end
        for key, use in uses do count += if key.tag == use.tag then use.count else 100 end return all, count";
    check(script, played, ["-- note", "-- other"], asked, "sound 3");
    check(script, played, ["'sound'", "'music'"], asked, "music 3");
}

#[test]
fn an_edit_reaches_the_table_that_play_has_put_in_the_place_of_the_scripts() {
    let script = "state = { speed = 1, bag = {}, hero = { jump = 3, hp = 5 } }";
    let played = "state = { speed = 1, bag = { 'key', 'gem' }, hero = { jump = 3, hp = 2 } }";
    let asked = "state.speed, #state.bag, state.hero.jump, state.hero.hp";
    check(script, played, ["speed = 1", "speed = 2"], asked, "2 2 3 2");
    check(script, played, ["jump = 3", "jump = 4"], asked, "1 2 4 2");
    check(WEAPONS, "WEAPONS = { table.clone(WEAPONS[2]) }", ["power = 2", "power = 8"], "WEAPONS[1].power", "8");
    check(WEAPONS, "first = WEAPONS[2]", ["power = 1", "power = 1, new = 1"], "first.name, first.new", "bow nil");
}

#[test]
fn no_edit_reaches_a_table_of_the_apis() {
    check("lib = math", "nil", ["math", "{ pi = 3 }"], "lib.pi, math.pi > 3, math.floor ~= nil", "3 true true");
    check("lib = {}", "lib = math", ["{}", "{ tau2 = 1 }"], "math.tau2", "nil");
}

#[test]
fn a_conflict_keeps_plays_value_and_says_so() {
    let script = "local score = 0 function add() score += 5 return score end
        stats = { old = 1, list = { 'a', 'b' }, ['two words'] = { mode = 'idle' } } bytes = buffer.create(1)";
    let played = "add() stats.old, stats.new, stats['two words'].mode = 2, 3, 'run' table.remove(stats.list, 1)
        buffer.writeu8(bytes, 0, 1)";
    let cases = [
        (["score = 0", "score = 1"], "add()", "10", "score of scripts/main.lua", "made it 5"),
        (["old = 1,", ""], "stats.old", "2", "stats.old", "made it 2"),
        (["old = 1,", "old = 1, new = 0,"], "stats.new", "3", "stats.new", "made it 3"),
        (["'a'", "'x'"], "#stats.list", "1", "stats.list[1]", "removed it"),
        (["idle", "nap"], "stats['two words'].mode", "run", "stats[\"two words\"].mode", "made it \"run\""),
        (["create(1)", "create(2)"], "buffer.len(bytes)", "1", "bytes", "changed it"),
    ];
    for (edit, asked, value, name, outcome) in cases {
        let note = format!("the edit of {name} waits for a restart: play has {outcome}");
        assert_eq!(merged(script, played, edit, asked), (value.to_owned(), note));
    }
    check(script, played, ["score = 0", "score = 5"], "add()", "10");
    let (_, notes) = merged("grid = table.create(50, 0)", "grid = table.create(50, 1)", ["0)", "2)"], "nil");
    assert_eq!(notes.lines().nth(5), Some("so do 45 more edits"));
}

#[test]
fn what_play_has_saved_is_not_taken_for_an_edit() {
    let script = "-- note
        coins, best = save.get('coins') or 0, save.get('best') or 0
        save.set('runs', (save.get('runs') or 0) + 1) save.set('volume', 1) save.set('speed', 1)";
    let played = "save.set('coins', 5) save.set('best', 9) save.set('volume', 2) coins = 105";
    let asked = "coins, best, save.get('runs'), save.get('volume'), save.get('speed')";
    check(script, played, ["-- note", "-- other"], asked, "105 0 1 2 1");
    check(script, played, ["'speed', 1", "'speed', 3"], asked, "105 0 1 2 3");
    check(script, "save.set('level', 4)", ["-- note", "level = save.get('level')"], "level", "4");
    let (values, notes) = merged(script, played, ["'volume', 1", "'volume', 3"], asked);
    assert_eq!(values, "105 0 1 2 1");
    assert_eq!(notes, "the edit of saved \"volume\" waits for a restart: play has changed it");
}

#[test]
fn a_module_that_play_required_reads_what_it_read_then() {
    let shop = ("scripts/shop.lua", "return { coins = save.get('coins'), luck = math.random() }");
    let mut play = Play::start(Folder::new(&[(MAIN, "coins = save.get('coins')"), shop]), snout::options());
    play.eval("save.set('coins', 5) require('shop') save.set('coins', 6)");
    let asked = "coins, require('shop').coins, require('shop').luck";
    let before = play.eval(asked);
    assert!(before.starts_with("nil 5 "), "{before}");
    assert_eq!((reload(&mut play), play.eval(asked)), (String::new(), before));
}

#[test]
fn a_reload_that_fails_saves_nothing() {
    let mut play = Play::new("save.set('n', 1)");
    play.folder.write(MAIN, "save.set('n', 2) error('oops')");
    play.game.reload().unwrap_err();
    assert_eq!(play.eval("save.set('m', 3) return save.get('n'), save.get('m')"), "1 3");
}
