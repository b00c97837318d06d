//! Calls every function of the API, and spoils every part of a definition, with seeded nonsense.
//! Errors are expected. A panic fails the test.

use std::fmt::Write;

use snout_gfx::Canvas;
use snout_script::{API_DEFINITIONS, Options};
use snout_sim::{UVec2, Workers};

use crate::common::{Folder, Play};

/// The keys of each table type in the API's definitions, as Lua.
fn types() -> String {
    let mut lua = String::new();
    for definition in API_DEFINITIONS.split("export type ").skip(1) {
        let (name, body) = definition.split_once([' ', '<']).unwrap();
        let lines = body.split("\n\n").next().unwrap().lines().skip(1);
        let keys = lines.filter_map(|line| line.trim().trim_start_matches("read ").split_once(':')).map(|(key, _)| key);
        let keys: Vec<&str> = keys.filter(|key| key.chars().all(|it| it.is_alphanumeric() || it == '_')).collect();
        write!(lua, "{name} = {{ {} }}, ", format!("{keys:?}").trim_matches(['[', ']'])).unwrap();
    }
    lua
}

fn start(seed: u64) -> Play {
    let globals = format!("{:?}", Play::new("").game.globals().unwrap()).replace(['[', ']'], "");
    let folder = Folder::new(&[
        ("scripts/main.lua", include_str!("abuse.lua")),
        ("scripts/api.lua", &format!("return {{ globals = {{ {globals} }}, types = {{ {} }} }}", types())),
        ("scripts/case.lua", "return 0"),
        ("assets/map.txt", "####\n#p #\n####"),
    ]);
    folder.write("assets/pig.png", Canvas::new(UVec2::splat(16), &Workers::default()).to_png().unwrap());
    Play::start(folder, Options { seed, ..snout::options() }).checked()
}

fn play_on(play: &mut Play) {
    for _ in 0..3 {
        play.game.tick();
        play.game.draw();
    }
    play.game.hash().unwrap();
}

#[test]
fn every_function_survives_any_arguments() {
    for seed in 0..4 {
        let mut play = start(seed);
        for _ in 0..10 {
            play.eval("require('main').abuse()");
            play_on(&mut play);
            // This also clears any error that has stopped the game.
            play.game.reload().unwrap();
        }
        let (accepted, refused) =
            (play.number("require('main').tally[true]"), play.number("require('main').tally[false]"));
        assert!(accepted > refused / 20.0 && refused > 1000.0, "{accepted} calls were accepted, and {refused} refused");
    }
}

#[test]
fn every_definition_survives_any_value() {
    let mut play = start(0);
    let mut loaded = 0;
    for case in 1..=400 {
        play.folder.write("scripts/case.lua", format!("return {case}"));
        match play.game.reload() {
            Ok(_) => loaded += 1,
            Err(error) => assert!(error.place.is_some(), "case {case} has no file and line: {error}"),
        }
        _ = play.game.eval("require('main').populate()");
        play_on(&mut play);
    }
    assert!((20..380).contains(&loaded), "{loaded} cases loaded");
}
