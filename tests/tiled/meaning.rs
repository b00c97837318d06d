//! Classes and properties.

use crate::*;

#[test]
fn a_class_names_a_tile_or_a_kind_and_the_rest_is_decoration() {
    let mut play = play(&(layer("", "1,2,3,4/0,2,0,0") + &layer("", "0,1,5,0")));
    assert_eq!(play.eval("return map.size()"), "4 4");
    assert_eq!(play.eval("return map.get(0, 0), map.get(1, 0), map.get(2, 0), map.get(3, 0)"), "nil wall door nil");
    assert_eq!(play.eval("local c = world.first('coin') return c.x, c.y, c.worth, world.count('*')"), "14 2 5 1");
}

#[test]
fn a_hidden_layer_with_a_class_is_a_collision_layer() {
    let mut play = play(&(layer("", "1,1") + &layer(r#"class="door" visible="0""#, "7,0,2")));
    assert_eq!(play.eval("return map.get(0, 0), map.get(1, 0), map.get(2, 0)"), "door nil wall");
    assert_eq!(play.pixel(0, 0), texel(1, 0, 0));
}

#[test]
fn an_object_of_a_tiles_class_fills_its_cells() {
    let mut play = play(&objects(
        r#"<object type="wall" x="3.5" y="4" width="9" height="4"/><object type="door" x="13" y="13"><point/></object>"#,
    ));
    assert_eq!(play.eval("return map.count('wall'), map.get(1, 1), map.get(2, 1), map.get(3, 3)"), "2 wall wall door");
}

#[test]
fn an_entity_stands_in_the_middle_of_its_object() {
    let cases = [
        (r#"x="2" y="4" width="6" height="2">"#, "5 5"),
        (r#"x="2.1" y="4"><point/>"#, "2.1 4"),
        (r#"x="2" y="4" width="6" height="2" rotation="90">"#, "1 7"),
        (r#"gid="1" x="4" y="12" width="8" height="8">"#, "8 8"),
        (r#"gid="1" x="4" y="12">"#, "6 10"),
    ];
    for (object, position) in cases {
        let mut play = play(&objects(&format!(r#"<object class="thing" {object}</object>"#)));
        let rounded = "local e = world.first('thing') return math.round(e.x * 1e9) / 1e9, math.round(e.y * 1e9) / 1e9";
        assert_eq!(play.eval(rounded), position, "{object}");
    }
    let shifted =
        r#"<group offsetx="1"><objectgroup offsety="2"><object type="thing" x="3" y="4"/></objectgroup></group>"#;
    assert_eq!(play(shifted).eval("local e = world.first('thing') return e.x, e.y"), "4 6");
}

#[test]
fn properties_of_every_type_set_fields() {
    let cases = [
        (r#"value="a &amp; b">"#, "v", "a & b"),
        (">a\r\nb\rc", "v == 'a\\nb\\nc'", "true"),
        (r#"type="int" value="-3">"#, "v + 1", "-2"),
        (r#"type="float" value="0.1">"#, "v == 0.1", "true"),
        (r#"type="float" value="1234.56789012">"#, "v == 1234.56789012", "true"),
        (">a &lt; &#233; <![CDATA[<b>]]>", "v", "a < é <b>"),
        (r#"type="bool" value="false">"#, "v == false", "true"),
        (r##"type="color" value="#80102030">"##, "v", "#10203080"),
        (r#"type="color" value="">"#, "#v", "0"),
        (r#"type="file" value="a/../b.wav">"#, "v", "b.wav"),
        (r#"type="object" value="0">"#, "v", "nil"),
        (r#"type="object" value="2">"#, "v.kind", "coin"),
        (r#"type="object" value="3">"#, "v.name, v.x, v.points[2].x, v.points[2].y", "path 1 4 6"),
        (r#"type="class"><properties><property name="a" type="int" value="7"/></properties>"#, "v.a", "7"),
        (r#"type="list"><item value="a"/><item type="int" value="2"/>"#, "v[1], v[2]", "a 2"),
    ];
    for (property, expression, expected) in cases {
        let mut play = play(&objects(&format!(
            r#"<object id="1" type="thing"><properties><property name="value" {property}</property></properties></object>
            <object id="2" type="coin"/><object id="3" name="path" x="1" y="2"><polyline points="0,0 3,4"/></object>"#
        )));
        assert_eq!(
            play.eval(&format!("local v = world.first('thing').value return {expression}")),
            expected,
            "{property}"
        );
    }
}

#[test]
fn a_kind_gets_the_name_size_and_points_that_it_has_fields_for() {
    let mut play = play(&objects(
        r#"<object type="thing" name="lift" width="6" height="2"><properties><property name="vx" type="int" value="9"/>
        </properties></object><object type="thing" x="1" y="1"><polygon points="0,0 2,0 2,3"/></object>"#,
    ));
    let code =
        "local a, b = unpack(world.all('thing')) return a.name, a.width, a.height, a.vx, #b.points, b.points[3].y";
    assert_eq!(play.eval(code), "lift 6 2 9 3 4");
}

#[test]
fn an_object_overrides_its_template_and_that_its_tile() {
    let worth = |worth: u32| format!(r#"<properties><property name="worth" type="int" value="{worth}"/></properties>"#);
    let body = format!(
        r#"<object gid="4"/><object template="parts/rich.tx"/><object template="parts/rich.tx">{}</object>"#,
        worth(7)
    );
    let folder = pack("level.tmx", tmx(4, 4, &objects(&body)));
    let template = format!(r#"<tileset firstgid="1" source="../tiles.tsx"/><object gid="4">{}</object>"#, worth(6));
    folder.write("assets/parts/rich.tx", format!("<template>{template}</template>"));
    assert_eq!(start(folder).eval("local c = world.all('coin') return c[1].worth, c[2].worth, c[3].worth"), "5 6 7");
}

#[test]
fn links_are_set_by_the_time_the_map_is_loaded() {
    let link = r#"<properties><property name="value" type="object" value="2"/></properties>"#;
    let folder = pack(
        "level.tmx",
        tmx(4, 4, &objects(&format!(r#"<object type="thing">{link}</object><object id="2" type="coin"/>"#))),
    );
    let rule =
        "on = { { message = 'map_loaded', run = function() print(world.first('thing').value.kind) end } }, init =";
    folder.edit("scripts/main.lua", "init =", rule);
    assert_eq!(start(folder).printed(), ["coin"]);
}

#[test]
fn an_infinite_map_starts_at_its_first_tile_if_that_is_before_zero() {
    let chunks = r#"<layer width="1" height="1"><data encoding="csv">
        <chunk x="-2" y="1" width="2" height="1">2,0</chunk><chunk x="1" y="3" width="1" height="1">5</chunk></data></layer>"#;
    let map = tmx(1, 1, &(chunks.to_owned() + &objects(r#"<object type="thing" x="1" y="2"/>"#)));
    let mut play = start(pack("level.tmx", map.replace("<map ", r#"<map infinite="1" "#)));
    assert_eq!(play.eval("return map.size()"), "4 4");
    assert_eq!(play.eval("return map.get(0, 1), map.get(3, 3), world.first('thing').x"), "wall door 9");
}

#[test]
fn init_sees_the_flips_the_rotation_and_the_id() {
    let body = layer(r#"id="7""#, "0,4") + &objects(r#"<object id="12" gid="2147483652" rotation="90"/>"#);
    let folder = pack("level.tmx", tmx(4, 4, &body));
    let init =
        "init = function(it) print(it:map_id(), it.view.flip_x, math.deg(it.view.rotation)) end, model = { worth";
    folder.edit("scripts/main.lua", "model = { worth", init);
    let mut play = start(folder);
    assert_eq!(play.printed(), ["level.tmx:1,0,7 false 0", "level.tmx#12 true 90"]);
    play.eval("map.load({ file = './level.tmx' }) map.load({ file = 'level.tmx', name = 'cave' })");
    assert_eq!(play.printed()[1..3], ["level.tmx#12 true 90", "cave:1,0,7 false 0"]);
}
