//! The globals and the files that a pack can reach.

use snout_script::Game;

use crate::common::{Folder, Play, error_of};

#[test]
fn these_are_all_the_globals() {
    let lua = "_G _VERSION assert bit32 buffer collectgarbage coroutine debug error getfenv getmetatable ipairs load \
        loadstring math newproxy next os pairs pcall print rawequal rawget rawlen rawset require select setfenv \
        setmetatable string table tonumber tostring type typeof unpack utf8 vector xpcall";
    let snout = "args audio camera collide data draw entity extend font game input map none save scent spawn tile wait window world";
    let mut expected: Vec<&str> = lua.split_whitespace().chain(snout.split(' ')).collect();
    expected.sort_unstable();
    let mut play = Play::new(
        "function keys(t) local all = {} for key in t do table.insert(all, key) end table.sort(all) return unpack(all) end",
    );
    assert_eq!(play.game.globals().unwrap(), expected);
    assert_eq!(play.eval("keys(os)"), "clock difftime time");
    assert_eq!(play.eval("keys(debug)"), "traceback");
}

#[test]
fn what_all_packs_share_is_frozen() {
    for change in
        ["math.floor = nil", "world.all = nil", "getmetatable('').__index = {}", "rawset(map, 'x', 1)", "args.x = 1"]
    {
        assert!(error_of(change).message.contains("readonly"), "{change}");
    }
    assert!(error_of("spawn = 1").message.contains("part of Snout's API"));
    assert!(error_of("setmetatable(_G, {})").message.contains("protected"));
    assert!(error_of("io.open('x')").message.contains("can't reach outside"));
}

#[test]
fn every_way_to_an_environment_leads_to_the_packs_own() {
    let mut play = Play::new("");
    for way in
        ["getfenv()", "getfenv(0)", "getfenv(2)", "getfenv(print)", "getfenv(require)", "loadstring('return _G')()"]
    {
        assert_eq!(play.eval(&format!("{way} == _G")), "true", "{way}");
    }
    for target in ["0", "require", "print", "save.get"] {
        assert_eq!(play.eval(&format!("(pcall(setfenv, {target}, {{}}))")), "false", "{target}");
    }
}

#[test]
fn a_mod_cannot_reach_the_games_globals() {
    let game = Folder::new(&[(
        "scripts/main.lua",
        "secret = 1 entity('game', { model = { f = function() end }, init = function() game:send('go') end })",
    )]);
    let main = "extend('game', { on = { { message = 'go', run = function()
        assert(rawget(_G, 'secret') == nil and not pcall(setfenv, game.f, {}) and getfenv(game.f) == _G)
        for level = 0, 9 do assert(getfenv(level) == _G) end
        world.quit()
    end } } })";
    let other = Folder::new(&[("scripts/main.lua", main)]);
    let packs =
        vec![snout::folder::open(game.path()).unwrap(), snout::folder::open(other.path()).unwrap().labelled("mod")];
    let game = Game::start(packs, snout::options());
    assert_eq!((game.error(), game.wants_to_quit()), (None, true));
}

#[test]
fn bytecode_is_never_loaded() {
    let mut play = Play::new("");
    for bytes in ["'\\27Lua\\81\\0'", "'\\6\\3\\0\\0\\1'"] {
        assert_eq!(play.eval(&format!("(loadstring({bytes})), (load({bytes}, 'x', 'b'))")), "nil nil");
    }
}

/// A game in `inner/`, beside files that aren't its own.
fn nested() -> (Folder, Game) {
    let folder = Folder::new(&[
        ("outside.lua", "return 1"),
        ("outside.txt", "#"),
        (
            "inner/scripts/main.lua",
            "tile('wall') function level(file) map.load({ file = file, legend = { ['#'] = 'wall' } }) end",
        ),
        ("inner/scripts/ai/Ghost.lua", "return 1"),
        ("inner/assets/Maps/one.txt", "#"),
    ]);
    #[cfg(unix)]
    for (target, link) in
        [("outside.lua", "scripts/link.lua"), ("outside.txt", "assets/link.txt"), ("", "scripts/up"), ("", "assets/up")]
    {
        std::os::unix::fs::symlink(folder.path().join(target), folder.path().join("inner").join(link)).unwrap();
    }
    let game = Game::start(vec![snout::folder::open(&folder.path().join("inner")).unwrap()], snout::options());
    (folder, game)
}

#[test]
fn no_path_leads_out_of_the_pack() {
    let (folder, mut game) = nested();
    let absolute = folder.path().join("outside").display().to_string();
    let mut refuse = |code: &str, expected: &str| {
        let error = game.eval(code).expect_err(code);
        assert!(error.message.contains(expected), "{code}: {error}");
    };
    for (function, ending) in [("require", ""), ("level", ".txt"), ("audio.play", ".txt")] {
        refuse(&format!("{function}('../../outside{ending}')"), "leads out of the pack");
        refuse(&format!("{function}('a/../../../outside{ending}')"), "leads out of the pack");
        refuse(&format!("{function}([[..\\..\\outside{ending}]])"), "backslash");
        refuse(&format!("{function}([[{absolute}{ending}]])"), "absolute path");
        refuse(&format!("{function}('C:/outside{ending}')"), "absolute path");
        if cfg!(unix) {
            refuse(&format!("{function}('link{ending}')"), "leads out of the pack");
            refuse(&format!("{function}('up/outside{ending}')"), "unknown");
        }
    }
}

#[test]
fn wrong_letter_case_is_an_error_that_names_the_right_one() {
    let (_folder, mut game) = nested();
    for (code, right) in [
        ("require('ai.ghost')", "ai.Ghost"),
        ("require('AI/Ghost')", "ai.Ghost"),
        ("level('maps/one.txt')", "Maps/one.txt"),
        ("level('Maps/ONE.txt')", "Maps/one.txt"),
    ] {
        let error = game.eval(code).unwrap_err();
        assert!(error.message.contains(&format!("letter case matters, so write \"{right}\"")), "{error}");
    }
    assert_eq!(game.eval("level('Maps/one.txt') return require('ai.Ghost')").unwrap(), "1");
}
