//! Saving a map, a tileset or an image during play.

use crate::*;

#[track_caller]
fn edit(play: &mut Play, file: &str, from: &str, to: &str) -> Vec<String> {
    play.folder.edit(file, from, to);
    assert!(play.game.has_changed());
    let notes = play.game.reload().unwrap();
    play.ticks(0);
    notes
}

const LEVEL: &str = "assets/level.tmx";

#[test]
fn only_the_edited_cells_change() {
    let mut play = play(&layer("", "2,2,4,0/0,0,0,1"));
    play.eval("map.set(0, 0, nil) world.first('coin'):despawn()");
    edit(&mut play, LEVEL, "2,2,4,0,0,0,0,1", "2,0,4,5,0,0,0,7");
    assert_eq!(play.eval("return map.get(0, 0), map.get(1, 0), map.get(3, 0), world.count('coin')"), "nil nil door 0");
    assert_eq!([play.pixel(0, 0), play.pixel(12, 0), play.pixel(12, 4)], [BLACK, &texel(5, 0, 0), &texel(7, 0, 0)]);
}

#[test]
fn objects_move_go_and_come() {
    let mut play = play(&objects(
        r#"<object id="1" gid="4" x="0" y="4"/><object id="2" type="thing"/><object id="3" type="hero"/>"#,
    ));
    play.eval("world.first('coin').worth = 9 world.first('hero').x = 12");
    edit(
        &mut play,
        LEVEL,
        r#"x="0" y="4"/><object id="2" type="thing"/>"#,
        r#"x="4" y="12"/><object id="4" type="coin"/>"#,
    );
    let code = "local c = world.all('coin') return #c, c[1].x, c[1].y, c[1].worth, world.count('thing'), world.first('hero').x";
    assert_eq!(play.eval(code), "2 6 10 9 0 12");
    assert_eq!(play.pixel(4, 8), texel(4, 0, 0));
}

#[test]
fn an_object_with_new_properties_is_spawned_again_and_links_follow_it() {
    let mut play = play(&objects(
        r#"<object id="1" type="thing"><properties><property name="value" type="object" value="2"/></properties></object>
        <object id="2" gid="4"/>"#,
    ));
    edit(&mut play, "assets/tiles.tsx", r#"value="5""#, r#"value="6""#);
    assert_eq!(play.eval("return world.count('coin'), world.first('thing').value.worth"), "1 6");
}

#[test]
fn tilesets_and_their_images_reload() {
    let mut play = play(&layer("", "2,2"));
    play.eval("map.set(1, 0, nil)");
    play.folder.write("assets/tiles.png", png(16, 8, |_, _| [1, 2, 3, 255]));
    edit(&mut play, "scripts/main.lua", "worth = 1", "worth = 2");
    assert_eq!([play.pixel(0, 0), play.pixel(4, 0)], ["#010203", BLACK]);
    edit(&mut play, "assets/tiles.tsx", r#"id="1" type="wall""#, r#"id="1" type="door""#);
    assert_eq!(play.eval("return map.get(0, 0)"), "door");
}

#[test]
fn a_map_may_be_resized() {
    let mut play = play(&layer("", "2,2,2,2"));
    play.eval("map.set(0, 0, nil)");
    play.folder.write(LEVEL, tmx(3, 5, &layer("", "2,2,2/0,0,0/0,0,0/0,0,0/0,5,0")));
    edit(&mut play, LEVEL, "0,5,0", "5,0,0");
    assert_eq!(play.eval("return map.get(0, 0), map.count('wall'), map.get(0, 4), map.size()"), "nil 2 door 3 5");
    frame(&mut play);
}

#[test]
fn what_would_move_everything_waits_for_the_next_load() {
    let chunk = r#"<layer width="1" height="1"><data encoding="csv"><chunk x="0" y="0" width="2" height="1">2,5</chunk></data></layer>"#;
    let mut play = start(pack("level.tmx", tmx(1, 1, chunk).replace("<map ", r#"<map infinite="1" "#)));
    let notes = edit(&mut play, LEVEL, r#"x="0""#, r#"x="-1""#);
    assert_eq!(notes, ["level.tmx: tiles beyond the top or left edge will appear when the map is next loaded"]);
    assert_eq!(play.eval("return map.get(0, 0)"), "door");
    let notes = edit(&mut play, LEVEL, r#"tilewidth="4""#, r#"tilewidth="8""#);
    assert_eq!(notes, ["level.tmx: a new size of tile applies when the map is next loaded"]);
}

#[test]
fn a_bad_save_changes_nothing_and_the_next_good_one_applies() {
    let mut play = play(&layer("", "2,0"));
    let before = frame(&mut play);
    play.folder.edit(LEVEL, "2,0", "0,x");
    assert!(play.game.has_changed());
    assert!(play.game.reload().unwrap_err().to_string().starts_with("assets/level.tmx:3:"));
    assert!(frame(&mut play) == before);
    edit(&mut play, LEVEL, "0,x", "0,2");
    assert_eq!(play.eval("return map.get(0, 0), map.get(1, 0)"), "nil wall");
}

#[test]
fn a_script_may_drop_a_kind_that_the_map_uses() {
    let mut play = play(&layer("", "4"));
    assert_eq!(edit(&mut play, "scripts/main.lua", "\"coin\"", "\"coil\"").len(), 1);
    edit(&mut play, "scripts/main.lua", "\"coil\"", "\"coin\"");
    assert_eq!(play.pixel(0, 0), texel(4, 0, 0));
}
