//! One map, saved in every way.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};

use crate::*;

const CELLS: [u32; 4] = [1, 0, 0x8000_0002, 4];

pub fn base64(compression: &str, bytes: &[u8]) -> String {
    let mut packed = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut packed, Compression::fast()).write_all(bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut packed, Compression::fast()).write_all(bytes).unwrap(),
        "zstd" => packed = zstd::encode_all(bytes, 1).unwrap(),
        _ => packed = bytes.to_vec(),
    }
    BASE64_STANDARD.encode(packed)
}

fn outcome(folder: Folder) -> (Vec<u8>, u64) {
    let mut play = start(folder);
    (frame(&mut play), play.game.hash().unwrap())
}

fn json(layer: &str) -> String {
    format!(
        r#"{{ "type": "map", "version": "1.10", "orientation": "orthogonal", "infinite": false,
        "width": 2, "height": 2, "tilewidth": 4, "tileheight": 4, "tilesets": [{{ "firstgid": 1, "source": "tiles.tsx" }}],
        "layers": [{layer}] }}"#
    )
}

#[test]
fn every_encoding_gives_the_same_game() {
    let csv = tmx(2, 2, &layer("", "1,0/2147483650,4"));
    let xml =
        |data: String| ("level.tmx", tmx(2, 2, &format!(r#"<layer width="2" height="2">{data}</layer>"#)).into_bytes());
    let tmj = |data: String| {
        ("level.tmj", json(&format!(r#"{{ "type": "tilelayer", "width": 2, "height": 2, {data} }}"#)).into_bytes())
    };
    let mut maps = vec![
        xml("<data>\n <tile gid=\"1\"/>\n <tile/>\n <tile gid=\"2147483650\"/>\n <tile gid=\"4\"/>\n</data>".to_owned()),
        tmj(format!(r#""data": {CELLS:?}"#).replace(' ', "\n ")),
        tmj(format!(r#""data": {:?}"#, CELLS.map(f64::from))),
        (
            "LEVEL.TMX",
            format!("\u{feff}<?xml version=\"1.0\"?>\n<!-- mine -->{csv}").replace('\n', "\r\n").into_bytes(),
        ),
        ("level.tmx", format!("\u{feff}{csv}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ];
    for compression in ["", "zlib", "gzip", "zstd"] {
        let text = base64(compression, CELLS.map(u32::to_le_bytes).as_flattened());
        maps.push(xml(format!("<data encoding=\"base64\" compression=\"{compression}\">\n {text}\n</data>")));
        let text = text.replace('/', "\\/");
        maps.push(tmj(format!(r#""encoding": "base64", "compression": "{compression}", "data": "{text}""#)));
    }
    let expected = outcome(pack("level.tmx", csv));
    assert!(expected != outcome(pack("level.tmx", tmx(2, 2, ""))));
    for (name, map) in maps {
        assert!(outcome(pack(name, &map)) == expected, "{}", String::from_utf8_lossy(&map));
    }
}

#[test]
fn json_has_tilesets_templates_and_properties_too() {
    let layer = r#"{ "type": "group", "offsetx": 1, "layers": [{ "type": "objectgroup", "objects": [
        { "id": 1, "template": "thing.tj", "x": 2, "y": 8, "properties": [{ "name": "value", "type": "class",
          "value": { "on": true, "text": "<\"é\">", "inner": { "n": 1.5 } } }] },
        { "id": 2, "type": "thing", "x": 1, "y": 1, "polyline": [{ "x": 0, "y": 0 }, { "x": 2, "y": 3 }],
          "properties": [{ "name": "value", "type": "list", "value": [{ "type": "int", "value": 4 }] }] }] }] }"#;
    let folder = pack("level.json", json(layer));
    let object = r#""object": { "gid": 1, "name": "made", "width": 4, "height": 4 }"#;
    folder.write(
        "assets/thing.tj",
        format!(r#"{{ "type": "template", {object}, "tileset": {{ "firstgid": 1, "source": "set.tsj" }} }}"#),
    );
    let tiles = r#""tiles": [{ "id": 0, "type": "thing" }], "objectalignment": "bottom""#;
    folder.write(
        "assets/set.tsj",
        format!(r#"{{ "type": "tileset", "image": "tiles.png", "tilewidth": 4, "tileheight": 4, {tiles} }}"#),
    );
    let code = "local a, b = unpack(world.all('thing'))
        return a.name, a.x, a.y, a.value.on, a.value.text, a.value.inner.n, b.points[2].x, b.value[1]";
    assert_eq!(start(folder).eval(code), "made 3 6 true <\"é\"> 1.5 4 4");
}
