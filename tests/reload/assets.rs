//! Images and maps that are edited during play.

use std::fs;

use crate::common::Folder;
use crate::{Live, MAIN, png};

fn with_sprites() -> Live {
    let folder = Folder::new(&[(
        MAIN,
        "entity('pig', { view = { sprite = 'pig.png' } })
        entity('game', {
            init = function() spawn('pig', { x = 100, y = 100 }) end,
            view = { draw = function() draw.sprite('hud/icon.png', 0, 100) end },
        })",
    )]);
    ["assets/pig.png", "assets/hud/icon.png"].iter().for_each(|path| folder.write(path, png(0xff0000)));
    let mut live = Live::start(folder);
    assert_eq!([live.pixel(100, 100), live.pixel(2, 102)], ["#ff0000"; 2]);
    live
}

#[test]
fn an_image_is_swapped_in_place() {
    let mut live = with_sprites();
    live.save(|folder| folder.write("assets/pig.png", png(0x00ff00)));
    live.save(|folder| folder.write("assets/hud/icon.png", png(0x0000ff)));
    assert_eq!([live.pixel(100, 100), live.pixel(2, 102)], ["#00ff00", "#0000ff"]);
}

#[test]
fn a_half_written_image_leaves_the_old_one_showing() {
    for (path, x) in [("assets/pig.png", 100), ("assets/hud/icon.png", 2)] {
        let (mut live, image) = (with_sprites(), png(0x00ff00));
        let error = live.try_save(|folder| folder.write(path, &image[..image.len() / 2])).unwrap_err();
        assert!(error.to_string().contains(path), "{error}");
        assert_eq!(live.ticks(1).pixel(x, 102), "#ff0000");
        live.save(|folder| folder.write(path, &image));
        assert_eq!(live.ticks(1).pixel(x, 102), "#00ff00");
    }
}

const MAP: &str = "assets/map.txt";

fn with_map() -> Live {
    let main = "tile('wall', { solid = true }) tile('crumb') entity('dot', {}) entity('pig', { model = { hp = 3 } })
        local level = { file = 'map.txt', legend = { ['#'] = 'wall', [','] = 'crumb', ['.'] = 'dot', P = 'pig' } }
        entity('game', { init = function() map.load(level) end })";
    Live::of(&[(MAIN, main), (MAP, "#####\n#...#\n#,,P#\n#   #\n")])
}

#[test]
fn only_the_edited_cells_of_a_map_change() {
    let mut live = with_map();
    live.eval("world.first('dot'):despawn() map.set(1, 2, nil)");
    live.ticks(1).save(|folder| folder.write(MAP, "## ##\n#..##\n#,,P#\n#   #\n"));
    let ask = "world.count('dot'), map.get(1, 2), map.get(2, 2), map.get(2, 0), map.get(3, 1)";
    assert_eq!(live.eval(ask), "1 nil crumb nil wall");
    live.save(|folder| folder.edit(MAP, "#   #", "#.. #"));
    assert_eq!(live.eval(ask), "3 nil crumb nil wall");
}

#[test]
fn an_entity_goes_with_its_character() {
    let mut live = with_map();
    live.eval("world.first('pig').hp = 1");
    live.save(|folder| folder.edit(MAP, "P#\n#   #", " #\n#P  #"));
    assert_eq!(
        live.eval("local pig = world.first('pig') return world.count('pig'), pig.hp, pig.x, pig.y"),
        "1 1 12 28"
    );
}

#[test]
fn a_map_can_grow_and_shrink() {
    let mut live = with_map();
    live.eval("map.set(1, 2, nil)");
    live.save(|folder| folder.edit(MAP, "#   #\n", "#   #,\n#####\n"));
    assert_eq!(live.eval("map.get(1, 2), map.get(5, 3), map.get(0, 4), map.size()"), "nil crumb wall 6 5");
    live.save(|folder| folder.write(MAP, "###\n#..\n"));
    assert_eq!(live.ticks(1).eval("world.count('*'), map.size()"), "2 3 2");
}

#[test]
fn an_unknown_character_in_an_edited_map_changes_nothing() {
    let mut live = with_map();
    let error = live.try_save(|folder| folder.edit(MAP, "#   #", "## ?#")).unwrap_err();
    assert!(
        error.to_string().starts_with("assets/map.txt:4: unknown map character \"?\" at row 3, column 3"),
        "{error}"
    );
    assert_eq!(live.eval("map.get(1, 3)"), "nil");
    live.save(|folder| folder.edit(MAP, "?", " "));
    assert_eq!(live.eval("map.get(1, 3)"), "wall");
}

#[test]
fn a_character_can_be_used_as_soon_as_the_legend_has_it() {
    let mut live = with_map();
    live.save(|folder| {
        folder.edit(MAIN, "tile('crumb')", "tile('crumb') tile('pond')");
        folder.edit(MAIN, "P = 'pig'", "P = 'pig', ['~'] = 'pond'");
        folder.edit(MAP, "#   #", "#~  #");
    });
    live.save(|folder| folder.edit(MAP, "#~  #", "#~ ~#"));
    assert_eq!(live.eval("map.count('pond')"), "2");
}

#[test]
fn renaming_a_tile_or_the_maps_file_does_not_stop_reloads() {
    let mut live = with_map();
    live.save(|folder| {
        folder.edit(MAIN, "'crumb'", "'seed'");
        folder.edit(MAP, "#   #", "#,  #");
    });
    assert_eq!(live.eval("map.get(1, 3)"), "seed");
    live.save(|folder| {
        folder.edit(MAIN, "map.txt", "level.txt");
        fs::rename(folder.path().join(MAP), folder.path().join("assets/level.txt")).unwrap();
    });
    live.touch();
    assert_eq!(live.eval("map.size()"), "5 4");
}

#[test]
fn a_map_and_scripts_that_are_saved_together_switch_together_or_not_at_all() {
    let main = "tile('wall') speed = 1 entity('orc', { init = function(self) self.x += speed end })
        local level = { file = 'map.txt', legend = { w = 'wall', o = 'orc' } }
        entity('game', { init = function() map.load(level) end })";
    let faults = [("ww?o", "self.x", "assets/map.txt:1: unknown map"), ("wwoo", "self.typo", "scripts/main.lua:1: ")];
    for (map, field, expected) in faults {
        let mut live = Live::of(&[(MAIN, main), (MAP, "w  o")]);
        let (hash, ask) = (live.ticks(3).session.game.hash(), "speed, map.count('wall'), world.count('orc')");
        let edited = main.replace("speed = 1", "speed = 2");
        let saved = live.try_save(|folder| {
            folder.write(MAIN, edited.replace("self.x", field));
            folder.write(MAP, map);
        });
        assert!(saved.as_ref().is_err_and(|error| error.to_string().starts_with(expected)), "{saved:?}");
        assert_eq!((live.session.game.hash(), &*live.ticks(1).eval(ask)), (hash, "1 1 1"));
        live.save(|folder| {
            folder.write(MAIN, edited);
            folder.write(MAP, "wwoo");
        });
        assert_eq!(live.ticks(1).eval(ask), "2 2 2");
    }
}

#[test]
fn a_legend_that_is_written_inside_a_callback_waits_for_the_next_load() {
    let main = "tile('wall') entity('game', { init = function() map.load({ file = 'map.txt', legend = { w = 'wall' } }) end })";
    let mut live = Live::of(&[(MAIN, main), (MAP, "w w")]);
    let saved = live.try_save(|folder| {
        folder.edit(MAIN, "w = 'wall'", "w = 'wall', v = 'wall'");
        folder.write(MAP, "wvw");
    });
    assert!(saved.as_ref().is_err_and(|error| error.message.contains("when the map is next loaded")), "{saved:?}");
    assert_eq!(live.eval("map.count('wall')"), "2");
    live.session.restart();
    assert_eq!(live.eval("map.count('wall')"), "3");
}
