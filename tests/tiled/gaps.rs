//! Maps that ask for what the game doesn't have, and maps that only Tiled's leniency opens.

use crate::*;

fn object_with(class: &str, property: &str) -> String {
    format!("<object type=\"{class}\"><properties><property {property}/></properties></object>\n")
}

fn unfinished() -> String {
    let things = [
        "\n<object type=\"coim\" gid=\"1\" x=\"4\" y=\"4\"/><object type=\"coim\"/>\n".to_owned(),
        object_with("dragon", r#"name="hp" value="1""#),
        object_with("coin", r#"name="wroth" type="int" value="7""#),
        object_with("hero", r#"name="drag" value="true""#),
    ];
    layer("", "2,9") + &objects(&things.concat())
}

const WARNINGS: [&str; 5] = [
    r#"assets/level.tmx:3: the tileset "tiles" has no tile 8, so it is not drawn"#,
    r#"assets/level.tmx:4: no tile or kind is named "coim"; did you mean "coin"?"#,
    r#"assets/level.tmx:5: no tile or kind is named "dragon""#,
    r#"assets/level.tmx:6: "coin" has no field "wroth"; did you mean "worth"?"#,
    r#"assets/level.tmx:7: "drag" is built in, and takes a number up to 1e9, so it was left alone"#,
];

#[test]
fn a_map_loads_before_its_game_is_written_with_one_notice() {
    let mut play = play(&unfinished());
    assert_eq!(play.game.take_notices(), [WARNINGS.join("\n")]);
    assert_eq!([play.pixel(3, 3), play.pixel(7, 3)], [texel(2, 3, 3), texel(1, 3, 3)]);
    assert_eq!(play.eval("world.count('*'), world.first('coin').worth, world.first('hero').drag"), "2 1 0");
    play.eval("map.load({ file = 'level.tmx' })");
    assert_eq!(play.game.take_notices(), [""; 0]);
    let options = snout_script::Options { is_shipped: true, ..snout::options() };
    assert_eq!(Play::start(play.folder, options).checked().game.take_notices(), [""; 0]);
}

#[test]
fn what_a_script_then_defines_appears_at_once() {
    let mut play = play(&unfinished());
    play.eval("world.first('hero').x = 9");
    play.folder.edit("scripts/main.lua", "worth = 1 } })", "worth = 1, wroth = 0 } }) entity('coim', {})");
    play.game.reload().unwrap();
    assert_eq!(play.eval("world.count('coim'), world.first('coin').wroth, world.first('hero').x"), "2 7 9");
}

#[test]
fn check_lists_the_gaps_of_a_map_that_has_not_been_loaded() {
    let folder = pack("level.tmx", tmx(4, 4, &unfinished()));
    folder.edit("scripts/main.lua", "init =", "update =");
    let packs = vec![snout::folder::open(folder.path()).unwrap()];
    let findings = snout_tools::check::Report::new(packs, &snout::options()).unwrap().findings;
    assert_eq!(findings.errors, []);
    assert_eq!(Vec::from_iter(findings.warnings.iter().map(ToString::to_string)), WARNINGS);
}

#[test]
fn what_tiled_forgives_is_forgiven() {
    let cases = [
        layer(r#"visible="false" opacity="" offsetx="""#, "1"),
        layer("", "1").replace(">1<", ">1,\n<"),
        layer("", "1").replace(r#"csv">1"#, r#"base64">AQAAAA"#),
        layer("", "1")
            + r#"<tileset firstgid="99" source=":/automap-tiles.tsx"/><tileset firstgid="9" source="gone.tsx"/>"#,
        layer("", "1").replace("<data", r#"<properties><property name="layer" value="floor"/></properties><data"#),
        layer("", "1") + &objects(&object_with("coin", r#"name="worth" type="int" value="""#)),
        layer("", "1") + &objects(&object_with("coin", r#"name="worth" type="money" value="1""#)),
    ];
    cases.iter().for_each(|body| assert_eq!(play(body).pixel(3, 3), texel(1, 3, 3), "{body}"));
}

#[test]
fn json_from_before_tiled_1_2_loads() {
    let map = r##"{ "version": 1, "orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 4, "tileheight": 4,
        "properties": { "sky": "#ff102030", "song": "a" }, "propertytypes": { "sky": "color", "song": "string" },
        "tilesets": [{ "firstgid": 1, "image": "tiles.png", "tilewidth": 4, "tileheight": 4, "properties": {},
            "tiles": { "0": { "type": "wall", "terrain": [0, 0, 0, 0] }, "1": { "type": "coin" } },
            "tileproperties": { "1": { "worth": 8 }, "2": { "a": "b" } }, "tilepropertytypes": { "1": { "worth": "int" } } }],
        "layers": [{ "type": "tilelayer", "width": 2, "height": 1, "data": [1, 2], "properties": { "mood": "calm" } },
            { "type": "objectgroup", "objects": [{ "type": "thing", "properties": { "value": "old" } }] }] }"##;
    let code = "map.get(0, 0), world.first('coin').worth, world.first('thing').value, map.properties().sky";
    assert_eq!(start(pack("level.json", map)).eval(code), "wall 8 old #102030");
}
