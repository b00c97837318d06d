//! Maps that are wrong, cut short or too large.

use crate::formats::base64;
use crate::*;

#[track_caller]
fn refusal(folder: Folder) -> String {
    Play::start(folder, snout::options()).game.error().expect("it should be refused").to_string()
}

#[track_caller]
fn assert_refused(map: &str, start: &str, reason: &str) {
    let error = refusal(pack("level.tmx", map));
    assert!(error.starts_with(start) && error.contains(reason), "{error}");
}

#[test]
fn mistakes_name_the_file_and_the_line() {
    let with_property = |property: &str| {
        objects(&format!(r#"<object type="coin"><properties><property {property}/></properties></object>"#))
    };
    let cases = [
        (
            with_property(r#"name="worth" type="int" value="many""#),
            r#"the property "worth" is not a valid int: "many""#,
        ),
        (objects(r#"<object x="NaN"/>"#), r#""x" must be a number"#),
        (objects(r#"<object><polyline points="0,0 inf,0"/></object>"#), "must be a number"),
        (objects(r#"<object gid="1" width="99999" height="4"/>"#), "a side must be from 1 to 8192"),
        (objects(r#"<object template="none.tx"/>"#), r#"unknown asset "none.tx""#),
        (layer("", "1,1").replace("1,1", "1"), "should have 2 cells, but has 1"),
        (
            tmx(1, 1, "").replace("<map ", r#"<map infinite="1" "#).replace('\n', "")
                + &layer("", "1,1").replace("1,1", "1"),
            "but has 1",
        ),
        (layer("", "1,x"), r#"a cell must be a tile's number, not "x""#),
        (layer("", "1").replace("csv", "base46"), r#"did you mean "base64"?"#),
        (layer("", "1").replace("csv", "base64"), "the layer's data is damaged"),
        (r#"<imagelayer><image source="Tiles.png"/></imagelayer>"#.to_owned(), "letter case matters"),
        (r#"<tileset firstgid="9" source="../../x.tsx"/>"#.to_owned() + &layer("", "9"), "leads out of the pack"),
        (r#"<tileset firstgid="9" source="/x.tsx"/>"#.to_owned() + &layer("", "9"), "absolute path"),
        ("<group>".repeat(100_000), "nested too deeply"),
    ];
    for (body, reason) in cases {
        assert_refused(&tmx(4, 4, &body), "assets/level.tmx:3: ", reason);
    }
}

#[test]
fn other_orientations_are_refused_by_name() {
    for orientation in ["isometric", "staggered", "hexagonal", "oblique"] {
        let reason = format!("this map is {orientation}, and only orthogonal maps are supported");
        assert_refused(&tmx(4, 4, "").replace("orthogonal", orientation), "assets/level.tmx:1: ", &reason);
    }
}

#[test]
fn a_map_or_a_tileset_that_is_cut_short_is_refused() {
    let map = tmx(4, 4, &layer("", "1,2"));
    let json = r#"{ "version": "1.10", "orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 4, "tileheight": 4 }"#;
    for (name, file, text) in
        [("level.tmx", "level.tmx", &*map), ("level.tmx", "tiles.tsx", TILESET), ("a.tmj", "a.tmj", json)]
    {
        for length in (0..text.len()).step_by(17) {
            let folder = pack(name, &map);
            folder.write(&format!("assets/{file}"), &text[..length]);
            let error = refusal(folder);
            assert!(error.starts_with(&format!("assets/{file}:")), "{error}");
        }
    }
}

#[test]
fn oversized_maps_are_refused() {
    assert_refused(&tmx(5000, 5000, ""), "assets/level.tmx:1: ", "too large");
    assert_refused(&tmx(4, 4, r#"<layer width="60000" height="60000"/>"#), "assets/level.tmx:3: ", "too large");
    assert_refused(&tmx(4096, 4096, &layer("", "1").repeat(3)), "assets/level.tmx:1: ", "the layers are too large");
    assert_refused(&tmx(4, 4, &"<objectgroup/>".repeat(1025)), "assets/level.tmx:3: ", "too many layers");
    let far = r#"<layer width="1" height="1"><data encoding="csv"><chunk x="-999999999" y="0" width="1" height="1">1</chunk></data></layer>"#;
    assert_refused(&tmx(1, 1, far).replace("<map ", r#"<map infinite="1" "#), "assets/level.tmx:1: ", "too large");
    let deep = format!("{}{}", r#"{ "layers": ["#.repeat(1000), "] }".repeat(1000));
    assert!(refusal(pack("level.tmj", deep)).starts_with("assets/level.tmj:1: this is nested too deeply"));
}

#[test]
fn a_layer_is_decompressed_no_further_than_its_size() {
    for compression in ["zlib", "gzip", "zstd"] {
        // The end is cut off, so that decompressing it all would give another error.
        let text = base64(compression, &vec![0; 1 << 20]);
        let data = format!(r#"<data encoding="base64" compression="{compression}">{}</data>"#, &text[..text.len() - 8]);
        let map = tmx(4, 4, &format!(r#"<layer width="4" height="4">{data}</layer>"#));
        assert_refused(&map, "assets/level.tmx:3: ", "should have 16 cells, but has more");
    }
}

#[test]
fn a_tilesets_own_counts_are_ignored() {
    let folder = pack("level.tmx", tmx(4, 4, &layer("", "8")));
    folder.edit("assets/tiles.tsx", r#"tilecount="8" columns="4""#, r#"tilecount="4000000000" columns="0""#);
    folder.edit("assets/level.tmx", "source=", r#"tilecount="4000000000" tilewidth="4" tileheight="4" source="#);
    assert_eq!(start(folder).pixel(0, 0), texel(8, 0, 0));
}

#[test]
fn a_template_cannot_use_itself() {
    let folder = pack("level.tmx", tmx(4, 4, &objects(r#"<object template="a.tx"/>"#)));
    folder.write("assets/a.tx", "<template>\n<object template=\"a.tx\"/></template>");
    assert_eq!(refusal(folder), "assets/a.tx:2: a template can't use a template");
}

#[test]
fn no_number_in_a_map_can_crash_the_game() {
    let body = r#"<tileset firstgid="9" tilewidth="4" tileheight="4" margin="1" spacing="1"><tileoffset x="1" y="1"/>
        <image source="tiles.png"/></tileset><imagelayer repeatx="1" parallaxx="2" offsetx="1"><image source="tiles.png"/></imagelayer>
        <objectgroup opacity="1"><object gid="9" x="1" y="1" width="4" height="4" rotation="1"/>
        <object type="wall" x="1" width="4" height="4"/></objectgroup>"#;
    let map = tmx(4, 4, &(body.to_owned() + &layer(r#"offsety="1" parallaxy="1""#, "9,2")));
    let parts: Vec<&str> = map.split('"').collect();
    for index in (0..parts.len()).filter(|index| parts[*index].parse::<u32>().is_ok()) {
        for number in ["0", "-999999999", "999999999", "4294967295"] {
            let changed = [&parts[..index], &[number], &parts[index + 1..]].concat().join("\"");
            let mut play = Play::start(pack("level.tmx", changed), snout::options());
            play.game.draw();
            assert!(play.game.error().is_none_or(|error| error.to_string().starts_with("assets/level.tmx:")));
        }
    }
}
