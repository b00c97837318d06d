//! What is drawn, where the game has a say in it.

use crate::*;

#[test]
fn every_flip_is_drawn_on_cells_objects_and_entities() {
    for flips in 0..8_u32 {
        let (gid, entity) = (flips << 29 | 1, flips << 29 | 4);
        let body = layer("", &format!("{gid},{entity}"))
            + &objects(&format!(r#"<object gid="{gid}" x="8" y="4"/><object gid="{entity}" x="12" y="4"/>"#));
        let mut play = play(&body);
        for (x, y) in [(0, 0), (1, 0), (3, 1), (2, 3)] {
            let (u, v) = (if flips & 4 != 0 { 3 - x } else { x }, if flips & 2 != 0 { 3 - y } else { y });
            let (u, v) = if flips & 1 != 0 { (v, u) } else { (u, v) };
            for (col, tile) in (0..).zip([1, 4, 1, 4]) {
                assert_eq!(play.pixel(col * 4 + x, y), texel(tile, u, v), "flips {flips:03b}, column {col}");
            }
        }
    }
}

#[test]
fn the_art_follows_map_set() {
    let mut play = play(&(layer("", "1,1,1,1") + &layer("", "2,3,0,0")));
    let mut after = |code: &str| {
        play.eval(code);
        [0, 4, 8].map(|x| play.pixel(x, 0))
    };
    let [grass, wall, other_wall, door] = [1, 2, 3, 5].map(|tile| texel(tile, 0, 0));
    assert_eq!(after(""), [&*wall, &other_wall, &grass]);
    assert_eq!(after("map.set(1, 0, nil) map.set(2, 0, 'wall')"), [&*wall, &grass, &wall]);
    assert_eq!(after("map.set(0, 0, 'door') map.set(1, 0, 'wall')"), [&*door, &other_wall, &wall]);
    assert_eq!(after("map.set(0, 0, 'lava') map.set(2, 0, nil)"), ["#ff8000", &other_wall, &grass]);
}

#[test]
fn a_tile_object_of_a_tiles_class_goes_with_its_tile() {
    let mut play = play(&objects(r#"<object gid="2" x="4" y="8"/>"#));
    assert_eq!((play.eval("return map.get(1, 1)"), play.pixel(4, 4)), ("wall".to_owned(), texel(2, 0, 0)));
    play.eval("map.set(1, 1, nil)");
    assert_eq!(play.pixel(4, 4), BLACK);
}

#[test]
fn an_entity_with_no_picture_shows_its_tile_for_as_long_as_it_lives() {
    let mut play = play(&layer("", "4"));
    play.eval("world.first('coin').x = 10");
    assert_eq!([play.pixel(0, 0), play.pixel(8, 0)], [BLACK, &texel(4, 0, 0)]);
    play.eval("world.first('coin'):despawn()");
    assert_eq!(play.pixel(8, 0), BLACK);
}

#[test]
fn tiles_animate_with_their_own_times() {
    let mut play = play(&layer("", "6"));
    let shown: Vec<String> = (0..10).map(|tick| play.ticks(tick.min(1)).pixel(0, 0)).collect();
    assert_eq!(shown, [7, 7, 7, 7, 7, 7, 8, 8, 8, 7].map(|tile| texel(tile, 0, 0)));
}

#[test]
fn what_tiled_shows_over_the_entities_covers_them() {
    let hero = objects(r#"<object type="hero" x="2" y="2"/>"#);
    let on_layer = |number: i32| {
        format!(
            r#"<group><properties><property name="layer" type="int" value="{number}"/></properties>{}</group>"#,
            layer("", "1")
        )
    };
    assert_eq!(play(&(layer("", "1") + &hero)).pixel(0, 0), "#ffffff");
    assert_eq!(play(&(hero.clone() + &layer("", "1"))).pixel(0, 0), texel(1, 0, 0));
    assert_eq!(play(&(hero.clone() + &on_layer(0))).pixel(0, 0), "#ffffff");
    assert_eq!(play(&(on_layer(1) + &hero)).pixel(0, 0), texel(1, 0, 0));
}

#[test]
fn parallax_is_measured_from_the_middle_of_the_view() {
    let body = format!(r#"<group parallaxx="0.5">{}</group>"#, layer(r#"parallaxx="0.5""#, "1"));
    let map = tmx(40, 4, &body).replace("<map ", r##"<map parallaxoriginx="-8" backgroundcolor="#102030" "##);
    let mut play = start(pack("level.tmx", map));
    assert_eq!([play.pixel(0, 0), play.pixel(4, 0)], [&texel(1, 0, 0), "#102030"]);
    play.eval("camera.move(16, 8)");
    assert_eq!([play.pixel(0, 0), play.pixel(2, 0)], [&texel(1, 2, 0), "#102030"]);
}

#[test]
fn a_repeating_image_fills_the_view_wherever_the_camera_is() {
    let body = r#"<imagelayer offsetx="1" offsety="2" repeatx="1"><image source="tiles.png"/></imagelayer>"#;
    let mut play = start(pack("level.tmx", tmx(400, 4, body)));
    play.eval("camera.move(808, 8)");
    assert_eq!([play.pixel(0, 2), play.pixel(1, 2), play.pixel(1, 10)], [&texel(4, 3, 0), &texel(1, 0, 0), BLACK]);
}

#[test]
fn a_large_tile_shows_when_its_cell_is_out_of_view() {
    let tall =
        r#"<tileset firstgid="9" name="tall" tilewidth="16" tileheight="8"><image source="tiles.png"/></tileset>"#;
    let mut play = start(pack("level.tmx", tmx(8, 5, &(tall.to_owned() + &layer("", "0/0/0/0/9")))));
    play.eval("camera.move(23, 8)");
    assert_eq!([play.pixel(0, 12), play.pixel(1, 12)], [&texel(4, 3, 0), BLACK]);
}

#[test]
fn a_tileset_may_stretch_its_tiles_to_the_grid() {
    let wide = |mode: &str| {
        let set =
            format!(r#"<tileset firstgid="9" tilewidth="8" tileheight="4" tilerendersize="grid" fillmode="{mode}">"#);
        play(&(set + r#"<image source="tiles.png"/></tileset>"# + &layer("", "9")))
    };
    assert_eq!([wide("stretch").pixel(3, 0), wide("stretch").pixel(4, 0)], [&texel(2, 3, 0), BLACK]);
    assert_eq!([0, 1].map(|y| wide("preserve-aspect-fit").pixel(0, y)), [BLACK, &texel(1, 1, 1)]);
}

#[test]
fn a_collections_tile_may_be_part_of_an_image() {
    let set = r#"<tileset firstgid="9" tilewidth="4" tileheight="4">
        <tile id="3" x="4" y="4" width="4" height="4"><image source="tiles.png" width="16" height="8"/></tile></tileset>"#;
    let mut play = play(&(set.to_owned() + &layer("", "12")));
    assert_eq!([play.pixel(0, 0), play.pixel(4, 0)], [&texel(6, 0, 0), BLACK]);
}
