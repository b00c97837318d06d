//! No damaged file makes a map panic as it loads or draws.

use crate::fuzzer::fuzz;
use crate::*;

const BODY: &str = r##"<properties><property name="a" type="color" value="#80ff0000"/></properties>
<tileset firstgid="9" tilewidth="4" tileheight="4" margin="1" spacing="1" objectalignment="center">
<tileoffset x="1" y="1"/><image source="tiles.png" trans="100000"/></tileset>
<group offsetx="1" opacity="0.5"><imagelayer repeatx="1" parallaxx="2"><image source="tiles.png"/></imagelayer></group>
<layer width="2" height="1"><data encoding="base64">BgAAAAIAAKA=</data></layer>
<layer width="2" height="1"><data><tile gid="4"/><tile/></data></layer>
<objectgroup><object id="1" gid="9" x="1" y="5" width="4" height="4" rotation="30"/><object template="a.tx" x="2"/>
<object id="3" type="thing"><polygon points="0,0 4,1"/><properties><property name="value" type="object" value="1"/>
</properties></object></objectgroup>"##;

const JSON: &str = r#"{ "orientation": "orthogonal", "infinite": true, "width": 4, "height": 4, "tilewidth": 4, "tileheight": 4,
"properties": { "old": 1 }, "propertytypes": { "old": "int" },
"tilesets": [{ "firstgid": 1, "source": "tiles.tsx" },
    { "firstgid": 9, "tilewidth": 4, "tileheight": 4, "image": "tiles.png", "tiles": { "0": { "type": "wall" } } }],
"layers": [{ "type": "tilelayer", "chunks": [{ "x": -2, "y": 0, "width": 2, "height": 1, "data": [6, 2147483657] }] },
    { "type": "objectgroup", "objects": [{ "id": 1, "type": "thing", "polyline": [{ "x": 0, "y": 1 }],
        "properties": [{ "name": "value", "type": "class", "propertytype": "loot", "value": { "count": 2 } }] }] }] }"#;

const TEMPLATE: &str =
    r#"<template><tileset firstgid="1" source="tiles.tsx"/><object gid="4" width="4" height="4"/></template>"#;

fn fuzz_file(path: &str, samples: &[Vec<u8>]) {
    let folder = pack("level.tmx", tmx(4, 4, BODY));
    folder.write("assets/a.tx", TEMPLATE);
    folder.write("game.tiled-project", project::PROJECT);
    let mut play = start(folder);
    fuzz(samples, |bytes| {
        play.folder.write(path, bytes);
        let has_loaded = play.game.eval("map.load({ file = 'level.tmx' })").is_ok();
        play.ticks(1).game.draw();
        has_loaded
    });
}

#[test]
fn maps() {
    fuzz_file("assets/level.tmx", &[tmx(4, 4, BODY).into(), JSON.into()]);
}

#[test]
fn tilesets() {
    fuzz_file("assets/tiles.tsx", &[TILESET.into()]);
}

#[test]
fn projects() {
    fuzz_file("game.tiled-project", &[project::PROJECT.into()]);
}
