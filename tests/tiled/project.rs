//! The defaults of a project's classes, and a map's own properties.

use crate::*;

pub const PROJECT: &str = r##"{ "folders": ["."], "propertyTypes": [
    { "name": "coin", "type": "class", "useAs": ["object"], "members": [{ "name": "worth", "type": "int", "value": 3 }] },
    { "name": "thing", "type": "class", "useAs": ["property", "object"], "members": [
        { "name": "value", "type": "class", "propertyType": "loot", "value": { "count": 2, "glow": "#80ff0000" } }] },
    { "name": "loot", "type": "class", "members": [
        { "name": "count", "type": "int", "value": 1 }, { "name": "glow", "type": "color", "value": "" },
        { "name": "rare", "type": "bool", "value": false }, { "name": "icon", "type": "file", "value": "assets/tiles.png" }] },
    { "name": "cave", "type": "class", "useAs": ["map"], "members": [{ "name": "dark", "type": "bool", "value": true }] },
    { "name": "size", "type": "enum", "values": ["small"] }] }"##;

fn with_project(map: &str, project: &str) -> Folder {
    let folder = pack("level.tmx", map);
    folder.write("game.tiled-project", project);
    folder
}

#[test]
fn a_class_gives_its_defaults_under_all_else() {
    let body = r#"<object type="coin"/><object gid="4"/><object type="thing"><properties>
        <property name="value" type="class" propertytype="loot">
        <properties><property name="rare" type="bool" value="true"/></properties></property></properties></object>"#;
    let mut play = start(with_project(&tmx(4, 4, &objects(body)), PROJECT));
    assert_eq!(play.eval("world.all('coin')[1].worth, world.all('coin')[2].worth"), "3 5");
    let loot = "local v = world.first('thing').value return v.count, v.glow, v.rare, v.icon";
    assert_eq!(play.eval(loot), "2 #ff000080 true tiles.png");
    play.folder.edit("game.tiled-project", r#""value": 3"#, r#""value": 4"#);
    assert!(play.game.has_changed());
    play.game.reload().unwrap();
    assert_eq!(play.eval("world.all('coin')[1].worth, world.all('coin')[2].worth"), "5 4");
}

#[test]
fn a_map_has_properties_of_its_own() {
    let map = tmx(4, 4, r#"<properties><property name="song" type="file" value="./a.ogg"/></properties>"#);
    let mut play = start(with_project(&map.replace("<map ", r#"<map class="cave" "#), PROJECT));
    assert_eq!(
        play.eval("map.properties().dark = 1 return map.properties().song, map.properties().dark"),
        "a.ogg true"
    );
    assert_eq!(play.eval("map.load({ size = { 1, 1 } }) return next(map.properties())"), "nil");
}

#[test]
fn a_file_property_is_relative_to_the_file_that_holds_it() {
    let folder = pack("level.tmx", tmx(4, 4, &objects(r#"<object template="parts/a.tx"/>"#)));
    let property = r#"<properties><property name="value" type="file" value="b.wav"/></properties>"#;
    folder.write("assets/parts/a.tx", format!(r#"<template><object type="thing">{property}</object></template>"#));
    assert_eq!(start(folder).eval("world.first('thing').value"), "parts/b.wav");
}

#[test]
fn a_class_that_contains_itself_is_refused() {
    let project = PROJECT.replace(r#""propertyType": "loot""#, r#""propertyType": "thing""#);
    let folder = with_project(&tmx(4, 4, &objects(r#"<object type="thing"/>"#)), &project);
    let error = Play::start(folder, snout::options()).game.error().unwrap().to_string();
    assert!(error.starts_with("assets/level.tmx:3: ") && error.contains("a class contains itself"), "{error}");
}
