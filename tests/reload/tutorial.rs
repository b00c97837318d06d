//! The tutorial's own blocks and edits, made in a running game in the order that it gives.

use crate::{Live, MAIN};

const PAGE: &str = include_str!("../../docs/tutorial.md");

/// Replaces text with other text, which the page must give as code.
#[track_caller]
fn edit(live: &mut Live, from: &str, to: &str, given: &str) -> String {
    assert!(PAGE.contains(&format!("`{given}`")) && to.contains(given), "{given}");
    live.edit(from, to)
}

fn append(live: &mut Live, block: &str) -> String {
    let text = std::fs::read_to_string(live.folder.path().join(MAIN)).unwrap();
    live.save(|folder| folder.write(MAIN, format!("{text}\n{block}")))
}

fn tap(live: &mut Live, key: &str, then_ticks: u64) {
    live.key(key, true).ticks(2).key(key, false).ticks(then_ticks);
}

#[test]
fn each_step_does_what_the_page_says() {
    let blocks = PAGE.split("```").skip(1).step_by(2).filter_map(|it| it.strip_prefix("lua")?.split_once('\n'));
    let [entity, map, pair, scent, whole] = Vec::from_iter(blocks.map(|(_, code)| code))[..] else { panic!() };
    let (mouse, reloaded) = ("world.first('mouse').x, world.first('mouse').y", "reloaded scripts/main.lua");

    let live = &mut Live::new(entity);
    tap(live, "right", 300);
    assert_eq!(live.eval(mouse), "163 90");

    edit(live, "\tmodel = { speed", "\tmove = \"grid\",\n\tmodel = { speed", "move = \"grid\",");
    live.edit(&entity[entity.find("entity(\"game\"").unwrap()..], map);
    live.session.restart();
    tap(live, "right", 60);
    assert_eq!(live.eval(&format!("game.score, {mouse}")), "0 88 24");

    assert_eq!(append(live, pair), reloaded);
    tap(live, "left", 60);
    assert_eq!(live.eval(&format!("game.score, {mouse}")), "4 24 24");

    append(live, scent);
    edit(live, "M = \"mouse\"", "M = \"mouse\", C = \"cat\"", "C = \"cat\"");
    live.edit("\"#.....#.....#.....#\"", "\"#.....#.....#...CC#\"");
    assert_eq!(std::fs::read_to_string(live.folder.path().join(MAIN)).unwrap(), whole);
    live.session.restart();
    tap(live, "right", 60);

    let score = "game.score, world.count('cheese')";
    let before = live.eval(score);
    assert_eq!(edit(live, "speed = 50", "speed = 75", "75"), reloaded);
    assert_eq!((live.eval(score), &*live.eval("world.first('cat').speed")), (before, "75"));
    edit(live, "hunt = {", "hunt = { masks = { mouse = 0 },", "masks = { mouse = 0 },");
    edit(live, "game.score", "game.scroe", "game.scroe");
    live.key("down", true).session.advance(20);
    assert!(live.session.game.error().unwrap().message.contains("did you mean \"score\""));
    live.edit("game.scroe", "game.score");
    assert_eq!(live.eval("game.score"), "5");

    live.key("down", false);
    let is_caught = |live: &mut Live| live.ticks(30).eval("game.score") == "0";
    assert!((0..200).any(|_| is_caught(live)), "the cats never came");
}
