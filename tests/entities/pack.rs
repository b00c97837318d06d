//! How a pack is laid out and loaded.

use super::*;

#[test]
fn a_module_runs_once_however_it_is_named() {
    let main = r#"local ghost = require("ai.ghost")
        print(ghost == require("./ai/ghost"), ghost == require("ai/ghost"), ghost.brain == require("ai.brain"))
        print(require("pig") == require("./pig"))"#;
    let folder = Folder::new(&[
        ("scripts/main.lua", main),
        ("scripts/pig.lua", "print('pig') return {}"),
        ("scripts/ai/ghost.lua", "print('ghost') return { brain = require('./brain') }"),
        ("scripts/ai/brain.lua", "return {}"),
    ]);
    assert_eq!(said(&mut Play::start(folder, snout::options()).checked()), "ghost, true true true, pig, true");
}

#[test]
fn the_canvas_is_320_by_180_unless_the_manifest_says() {
    assert_eq!(play("").eval("draw.width, draw.height"), "320 180");
    let folder = Folder::new(&[("scripts/main.lua", ""), ("pack.toml", "[window]\nwidth = 64\nheight = 48")]);
    assert_eq!(Play::start(folder, snout::options()).checked().eval("draw.width, draw.height"), "64 48");
}

#[test]
fn top_level_code_only_defines() {
    for code in ["game.x = 1", "world.count('e')", "world.tick()", "map.size()", "map.clear()", "spawn('e')"] {
        let error = error_of(&format!("entity('e', {{}})\n{code}"));
        assert!(error.message.contains("top level"), "{code}: {error}");
        assert_eq!(error.place.as_ref().unwrap().line, 2, "{code}");
    }
}

#[test]
fn callbacks_cannot_define() {
    let error = error_of("entity('game', { init = function() entity('late', {}) end })");
    assert!(error.message.contains("top level"), "{error}");
}

#[test]
fn definitions_come_in_any_order() {
    let mut play = play(
        "collide('cub', 'mud', say('squelch'))
         entity('cub', { extends = 'bear', emits = { musk = 1 } })
         entity('bear', { size = { 4, 4 } }) scent('musk') tile('mud')",
    );
    play.eval("map.load({ rows = { 'm' }, legend = { m = { tile = 'mud', spawn = 'cub' } } })");
    assert_eq!(said(play.ticks(1)), "squelch");
}

#[test]
fn a_global_is_declared_at_top_level_and_probed_with_rawget() {
    let mut play = play("score = 1 later = nil");
    play.eval("score += 1; later = 'set'");
    assert_eq!(play.eval("score, later, rawget(_G, 'score'), rawget(_G, 'absent')"), "2 set 2 nil");
    play.eval("score = nil");
    assert_eq!(play.eval("score"), "nil");
    refuses(&mut play, "absent = 1", "unknown global");
    refuses(&mut play, "return absent", "unknown global");
}
