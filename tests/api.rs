//! `snout.d.luau` declares exactly the runtime's API, and `docs/api.md` is generated from it.

mod common;
mod reference;

use std::collections::BTreeSet;

use common::{Folder, Play, repository, snout, stderr, stdout};
use reference::{Item, Sort};

type Names = BTreeSet<String>;

/// What packs get of Lua's own globals, which editors know already.
const LUA: &str = "_G _VERSION assert bit32 buffer collectgarbage coroutine debug error getfenv getmetatable ipairs load \
    loadstring math newproxy next os pairs pcall print rawequal rawget rawlen rawset require select setfenv setmetatable \
    string table tonumber tostring type typeof unpack utf8 vector xpcall";

/// For each table that the runtime reads, code that hands it one with the key `KEY`. Some take other
/// keys in other places. `entity`, `tile` and the like run at top level, and the rest in play.
const READ: &[(&str, &[&str])] = &[
    ("Entity", &["print(game.KEY)"]),
    ("View", &["print(game.view.KEY)"]),
    ("Kind", &["entity('k', { KEY = 1 })"]),
    ("State", &["entity('k', { states = { s = { KEY = 1 } } })"]),
    ("Rule", &["entity('k', { on = { { KEY = 1 } } })"]),
    ("Steer", &["entity('k', { steer = { KEY = 1 } })"]),
    ("ViewDefinition", &["extend('game', { view = { KEY = 1 } })", "tile('t', { view = { KEY = 1 } })"]),
    ("Animation", &["entity('k', { view = { sprite = 'pig.png', animations = { a = { 0, KEY = 1 } } } })"]),
    ("Pair", &["collide('*', '*', { KEY = 1 })"]),
    ("TileDefinition", &["tile('t', { KEY = 1 })"]),
    (
        "Scent",
        &[
            "scent('s', { KEY = 1 })",
            "scent('s', { model = 'trail', KEY = 1 })",
            "scent('s', { model = 'distance', KEY = 1 })",
        ],
    ),
    ("Font", &["font('f', { file = 'pig.png', KEY = 1 })", "font('f', { file = 'empty.ttf', KEY = 1 })"]),
    ("MapSource", &["map.load({ KEY = 1 })"]),
    ("DataOptions", &["data.load('a.csv', { KEY = 1 })"]),
    ("TweenOptions", &["game:tween({ x = 1 }, 1, { KEY = 1 })"]),
    ("RayOptions", &["world.raycast(0, 0, 1, 1, nil, { KEY = 1 })"]),
    ("Particles", &["world.particles(0, 0, { KEY = 1 })"]),
    ("SpriteOptions", &["draw.sprite('pig.png', 0, 0, { KEY = 1 })"]),
    ("PanelOptions", &["draw.panel('pig.png', 0, 0, 9, 9, { KEY = 1 })"]),
    ("CellsOptions", &["draw.cells(buffer.create(0), 1, {}, 0, 0, { KEY = 1 })"]),
    ("Transform", &["draw.with({ KEY = 1 })"]),
    ("LayerOptions", &["draw.layer({ KEY = 1 })"]),
    ("Light", &["game.view.light = { KEY = 1 }"]),
    ("Following", &["camera.follow(nil, { KEY = 1 })"]),
    ("SplitView", &["camera.split({ { KEY = 1 } })"]),
    ("TextOptions", &["draw.text_width('', { KEY = 1 })"]),
    ("SoundOptions", &["audio.play('sound.wav', { KEY = 1 })"]),
    ("VoiceOptions", &["audio.change(1, { KEY = 1 })"]),
    ("MusicOptions", &["audio.music('sound.wav', { KEY = 1 })"]),
    ("PathOptions", &["map.path(0, 0, 1, 1, { KEY = 1 })"]),
    ("MenuPage", &["menu.state({ KEY = 1 })"]),
    ("MenuItem", &["menu.state({ items = { { label = '', KEY = 1 } } })"]),
    ("MenuPicture", &["menu.state({ items = { { label = '', icon = { KEY = 1 } } } })"]),
    ("MenuStyle", &["menu.restyle({ KEY = 1 })"]),
    ("DialogueOptions", &["dialogue.show('', { KEY = 1 })"]),
    ("OptionsPage", &["options.page({ KEY = 1 })"]),
    ("OptionsControl", &["options.page({ controls = { { KEY = 1 } } })"]),
];

const MODULES: &str =
    "menu, dialogue, options = require('@snout/menu'), require('@snout/dialogue'), require('@snout/options')";

/// For each table that the runtime makes, a test's expression for some that have all its keys between them.
const MADE: &[(&str, &str)] = &[
    ("Test", "t"),
    ("Touch", "input.touches()[1]"),
    ("Contact", "met"),
    ("Tile", "map.find('wall')[1]"),
    ("Cell", "map.visible(0, 0, 1)[1]"),
    ("Hit", "world.raycast(4, 4, 40, 4), world.raycast(-20, 4, 40, 4, 'ball')"),
];

fn names(words: &str) -> Names {
    words.split_whitespace().map(str::to_owned).collect()
}

fn declared(name: &str) -> Names {
    reference::items().iter().find(|item| item.name == name).unwrap_or_else(|| panic!("{name} is not declared")).keys()
}

#[track_caller]
fn assert_same(what: &str, declared: &Names, live: &Names) {
    let (undeclared, missing): (Vec<_>, Vec<_>) =
        (live.difference(declared).collect(), declared.difference(live).collect());
    assert!(declared == live, "{what}: snout.d.luau lacks {undeclared:?}, and the runtime lacks {missing:?}");
}

#[test]
fn the_globals_and_their_members_are_those_declared() {
    let (items, live) = (reference::items(), snout_tools::check::api().unwrap());
    let globals = || items.iter().filter(|item| item.sort != Sort::Type);
    // `test` is only there in a test file.
    let live_names = live.keys().cloned().chain(["test".to_owned()]).collect();
    assert_same("the globals", &globals().map(|item| item.name.clone()).chain(names(LUA)).collect(), &live_names);

    let mut play = Play::new("");
    for item in globals().filter(|item| item.name != "test") {
        assert_eq!(
            play.eval(&format!("type({})", item.name)) == "function",
            item.sort == Sort::Function,
            "{}",
            item.name
        );
        let members = live[&item.name].iter().flatten().cloned().collect();
        assert_same(&item.name, &if item.members.is_empty() { Names::new() } else { item.keys() }, &members);
    }
    let entity = items.iter().filter(|item| item.name == "Entity").map(|item| ("game", item));
    for (table, item) in globals().map(|item| (&*item.name, item)).chain(entity) {
        for Item { name, signature, .. } in item.members.iter().filter(|member| !member.name.contains([' ', '['])) {
            let expected = if signature.contains("->") { "function" } else { signature };
            assert_eq!(play.eval(&format!("type({table}.{name})")), expected, "{table}.{name}");
        }
    }
}

#[test]
fn an_entitys_members_are_read_only_just_where_declared() {
    let mut play = Play::new("");
    let entity = reference::items().into_iter().find(|item| item.name == "Entity").unwrap();
    for member in entity.members.iter().filter(|it| !it.signature.contains("->") && !it.name.starts_with('[')) {
        let name = member.name.trim_start_matches("read ");
        assert_eq!(play.game.eval(&format!("game.{name} = game.{name}")).is_err(), name != member.name, "{name}");
    }
}

/// The keys that errors offer for wrong ones. An error lists only the nearest dozen, so if there are more,
/// it tries a wrong key of each letter to collect them all.
fn accepted(code: &str) -> Names {
    let is_definition =
        ["entity(", "extend(", "tile(", "collide(", "scent(", "font("].iter().any(|it| code.starts_with(it));
    let asset = |path: &str| std::fs::read(repository().join("assets").join(path)).unwrap();
    let sound = snout::folder::open(repository()).unwrap().files("assets").into_iter().find(|it| it.ends_with(".wav"));
    let sound = std::fs::read(repository().join(sound.unwrap())).unwrap();
    let mut keys = Names::new();
    for letter in 'a'..='z' {
        let code = code.replace("KEY", &letter.to_string().repeat(40));
        let main = format!("entity('game', {{}}) {MODULES}\n{}", if is_definition { &code } else { "" });
        let folder = Folder::new(&[("scripts/main.lua", &main), ("assets/empty.ttf", "")]);
        folder.write("assets/pig.png", asset("pig.png"));
        folder.write("assets/sound.wav", &sound);
        let mut play = Play::start(folder, snout::options());
        let error = play.game.error().unwrap_or_else(|| play.game.eval(&code).unwrap_err());
        let (_, listed) = error.message.split_once("; expected ").unwrap_or_else(|| panic!("{code}: {error}"));
        keys.extend(listed.split('"').skip(1).step_by(2).map(str::to_owned));
        if !listed.contains("...") {
            break;
        }
    }
    keys
}

#[test]
fn the_tables_that_the_runtime_reads_take_the_keys_declared() {
    for (name, uses) in READ {
        assert_same(name, &declared(name), &uses.iter().flat_map(|code| accepted(code)).collect());
    }
}

#[test]
fn the_tables_that_the_runtime_makes_have_the_keys_declared() {
    let main = "tile('wall', { solid = true }) entity('ball', { size = { 2, 2 }, model = { x = 4, y = 4, vx = 60 } })
        met = nil
        collide('ball', 'wall', function(_, _, contact) met = contact end)";
    let show = |(name, tables): &(&str, &str)| {
        format!("for _, made in {{ {tables} }} do for key in made do print('{name}', key) end end\n")
    };
    let test = format!(
        "test('keys', function(t) map.load({{ rows = {{ ' #' }}, legend = {{ ['#'] = 'wall' }} }}) spawn('ball') t:touch(0, 0) t:step(10)\n{} end)",
        MADE.iter().map(show).collect::<String>()
    );
    let folder = Folder::new(&[("scripts/main.lua", main), ("tests/keys.lua", &test)]);
    let output = snout().arg("test").arg(folder.path()).output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    for (name, _) in MADE {
        let live =
            stdout(&output).lines().filter_map(|line| Some(line.strip_prefix(name)?.trim().to_owned())).collect();
        assert_same(name, &declared(name), &live);
    }
}

#[test]
fn every_declared_type_that_has_keys_is_compared() {
    let items = reference::items();
    let tables = items.iter().filter(|item| item.sort == Sort::Type && item.signature.starts_with('{'));
    let compared = READ.iter().map(|it| it.0).chain(MADE.iter().map(|it| it.0));
    assert_eq!(tables.map(|item| &*item.name).collect::<BTreeSet<_>>(), compared.collect());
}

#[test]
fn the_reference_is_up_to_date() {
    let (path, fresh) = (repository().join("docs/api.md"), reference::markdown(&reference::items()));
    if std::env::var_os("SNOUT_UPDATE_DOCS").is_some() {
        std::fs::write(&path, &fresh).unwrap();
    }
    let is_fresh = std::fs::read_to_string(path).is_ok_and(|written| written.lines().eq(fresh.lines()));
    assert!(
        is_fresh,
        "docs/api.md is stale; write it afresh with: SNOUT_UPDATE_DOCS=1 cargo test --test api reference"
    );
}
