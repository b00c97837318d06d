//! Mods: what they can change, the order in which they load, and what becomes of one that fails.

mod common;

use std::time::{Duration, Instant};

use common::{Folder, Play, snout, stderr, stdout};
use snout::load;
use snout_script::{Game, Options};

const GAME: &str = r##"
secret = "the game's"
tile("wall", { solid = true })
tile("moss")
entity("ghost", {
    size = { 4, 4 }, tags = { "enemy" }, model = { speed = 10, notes = "" },
    init = function(self) self.notes ..= "a" end,
    on = { { message = "poke", run = function(self) self.notes ..= "b" end } },
    initial = "roam", states = { roam = {} },
})
entity("pig", { size = { 4, 4 } })
collide("pig", "ghost", function() game.notes ..= "caught " end)
entity("game", {
    model = { ticks = 0, notes = "", hook = none },
    init = function()
        map.load({ file = "level.txt", legend = { ["#"] = "wall", m = "moss" } })
        spawn("ghost", { x = 50, y = 50 })
    end,
    update = function(self)
        self.ticks += 1
        if self.hook then self.hook() end
    end,
})
"##;

/// A game, and its mods in the folders beside it.
struct Modded {
    folder: Folder,
    mods: Vec<String>,
}

impl Modded {
    fn new() -> Self {
        let manifest = "name = 'maze'\nversion = '1.4.0'";
        let files = [("game/pack.toml", manifest), ("game/scripts/main.lua", GAME), ("game/assets/level.txt", "##m")];
        Self { folder: Folder::new(&files), mods: Vec::new() }
    }

    fn with(self, name: &str, manifest: &str, main: &str) -> Self {
        self.folder.write(&format!("{name}/pack.toml"), manifest);
        self.with_file(name, "scripts/main.lua", main)
    }

    fn with_file(mut self, name: &str, path: &str, text: &str) -> Self {
        self.folder.write(&format!("{name}/{path}"), text);
        self.mods.push(name.to_owned());
        self.mods.dedup();
        self
    }

    fn start(self, is_shipped: bool) -> Play {
        let mods: Vec<_> = self.mods.iter().map(|name| self.folder.path().join(name)).collect();
        let packs = load::packs(&self.folder.path().join("game"), &mods).unwrap();
        let mut play = Play::start(self.folder, snout::options());
        play.game = Game::start(packs, Options { is_shipped, ..snout::options() });
        play
    }

    #[track_caller]
    fn error(self) -> String {
        self.start(false).game.error().expect("an error").to_string()
    }
}

/// A mod's script that adds a word to the game's notes at the start.
fn signs(word: &str) -> String {
    format!("extend('game', {{ init = function() game.notes ..= '{word} ' end }})")
}

#[test]
fn extend_merges_appends_and_chains() {
    let main = r#"extend("ghost", {
        tags = { "fast" }, model = { speed = 99, mood = "cross" }, states = { nap = {} },
        init = function(self) self.notes ..= "A" end,
        on = { { message = "poke", run = function(self) self.notes ..= "B" end, go = "nap" } },
    })"#;
    let mut play = Modded::new().with("fast", "", main).start(false).checked();
    let code = "local g = world.first('ghost') g:send('poke') return g.notes, g.speed, g.mood, g.state, g:is('enemy'), g:is('fast')";
    assert_eq!(play.eval(code), "aAbB 99 cross nap true true");
}

#[test]
fn a_pair_is_added_to_unless_it_is_replaced() {
    for (replace, expected) in [(false, "caught hugged "), (true, "hugged ")] {
        let main = format!(
            "collide('ghost', 'pig', {{ replace = {replace}, enter = function() game.notes ..= 'hugged ' end }})"
        );
        let mut play = Modded::new().with("kind", "", &main).start(false).checked();
        play.eval("spawn('pig', { x = 50, y = 50 })");
        assert_eq!(play.ticks(2).eval("game.notes"), expected);
    }
}

#[test]
fn the_last_mod_to_have_an_asset_supplies_it() {
    let modded = Modded::new().with_file("a", "assets/level.txt", "mm").with_file("b", "assets/level.txt", "mmm");
    assert_eq!(modded.start(false).checked().eval("map.count('moss')"), "3");
}

#[test]
fn each_pack_has_its_own_globals_modules_and_saves() {
    let main = r#"
        assert(rawget(_G, "secret") == nil and not pcall(require, "private"))
        secret = require("shared")
        save.set("who", secret)
        extend("game", { init = function() game.notes = secret .. ", " .. save.get("who") end })"#;
    let modded = Modded::new().with("nosy", "", main).with_file("nosy", "scripts/shared.lua", "return 'mod'");
    modded.folder.write("game/scripts/shared.lua", "return 'game'");
    modded.folder.write("game/scripts/private.lua", "return 1");
    let mut play = modded.start(false).checked();
    assert_eq!(play.eval("game.notes, secret, require('shared'), save.get('who')"), "mod, mod the game's game nil");
}

#[test]
fn mods_load_after_what_they_depend_on_and_otherwise_as_given() {
    let modded = Modded::new()
        .with("top", "[depends]\nmiddle = '>=2.1, <3'\nmaze = '1.2'", &signs("top"))
        .with("free", "", &signs("free"))
        .with("file-name", "name = 'middle'\nversion = '2.5'\ndepends = { base = '*' }", &signs("middle"))
        .with("base", "", &signs("base"));
    assert_eq!(modded.start(false).checked().eval("game.notes"), "base middle top free ");
}

#[test]
fn a_missing_clashing_or_circular_dependency_is_named() {
    let needing = |line: &str| Modded::new().with("a", &format!("[depends]\n{line}"), "");
    let cases = [
        (needing("b = '1'"), "mods/a/pack.toml:2: \"a\" depends on \"b\" ^1, which is missing"),
        (needing("maze = '2'"), "mods/a/pack.toml:2: \"a\" depends on \"maze\" ^2, but the one here is version 1.4.0"),
        (
            needing("b = '1'").with("b", "", ""),
            "mods/a/pack.toml:2: \"a\" depends on \"b\" ^1, but the one here has no",
        ),
        (needing("b = 'newest'"), "mods/a/pack.toml:2: unexpected character"),
        (needing("a = '*'"), "mods/a/pack.toml:2: mods depend on each other in a circle: a -> a"),
        (
            needing("b = '*'").with("b", "depends.c = '*'", "").with("c", "depends.b = '*'", ""),
            "mods/c/pack.toml:1: mods depend on each other in a circle: c -> b -> c",
        ),
        (needing("").with("b", "name = 'a'", ""), "mods/b/pack.toml:1: two packs are named \"a\": this one and mods/a"),
        (
            Modded::new().with("b", "name = 'maze'", ""),
            "mods/b/pack.toml:1: two packs are named \"maze\": this one and the",
        ),
        (
            Modded::new().with_file("a", "scripts/ghost.lua", ""),
            "mods/a/pack.toml:1: \"a\" has scripts but no scripts/main",
        ),
    ];
    for (modded, expected) in cases {
        let error = modded.error();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn a_mod_reloads_when_it_is_saved() {
    let Play { game, folder, .. } =
        Modded::new().with("fast", "", "extend('ghost', { model = { speed = 20 } })").start(false);
    let mut session = snout::session::watched(game);
    session.advance(5);
    folder.edit("fast/scripts/main.lua", "20", "30");
    let deadline = Instant::now() + Duration::from_secs(60);
    while session.game.eval("world.first('ghost').speed").unwrap() != "30" {
        assert!(Instant::now() < deadline, "there was no reload");
        std::thread::sleep(Duration::from_millis(5));
        session.advance(0);
    }
    assert_eq!(session.game.eval("game.ticks").unwrap(), "5");
}

#[test]
fn while_it_is_being_made_a_mod_that_fails_stops_the_game() {
    let modded = Modded::new().with("bad", "", "\nextend('game', { update = function() error('oops') end })");
    let [game, bad] = ["game", "bad"].map(|name| modded.folder.path().join(name));
    let output = snout().arg(game).arg("--mod").arg(bad).args(["--headless", "--ticks", "3"]).output().unwrap();
    assert_eq!((output.status.code(), &*stdout(&output)), (Some(1), ""));
    assert!(stderr(&output).contains("mods/bad/scripts/main.lua:2: oops"), "{}", stderr(&output));
}

/// The mods that the notices say are switched off.
fn switched_off(play: &mut Play) -> Vec<String> {
    let notices = play.game.take_notices();
    notices.iter().filter_map(|notice| Some(notice.split_once(" is switched off: ")?.0.to_owned())).collect()
}

#[test]
fn a_shipped_game_starts_without_a_mod_that_fails_to_load() {
    let faults = [
        ("scripts/main.lua", "this is not Lua"),
        ("scripts/main.lua", "error()"),
        ("scripts/main.lua", "entity('ghost', {})"),
        ("scripts/main.lua", "extend('ghost', { initial = 'nowhere' })"),
        ("scripts/main.lua", "extend('game', { init = function() game.notes = 'spoilt' error('oops') end })"),
        // It is the game's own code that then fails.
        ("scripts/main.lua", "extend('ghost', { model = { notes = false } })"),
        ("pack.toml", "name = "),
        ("pack.toml", "depends.maze = '2'"),
        ("assets/level.txt", "#?#"),
    ];
    for (path, text) in faults {
        let modded = Modded::new().with("first", "", &signs("first")).with_file("bad", path, text);
        let modded = modded.with("needy", "depends.bad = '*'", &signs("needy")).with("last", "", &signs("last"));
        let mut play = modded.start(true).checked();
        assert_eq!(switched_off(&mut play), ["mods/bad", "mods/needy"], "{text}");
        assert_eq!(play.ticks(2).eval("game.notes, game.ticks, map.count('wall')"), "first last  2 2", "{text}");
    }
}

#[test]
fn a_shipped_game_plays_on_without_a_mod_that_fails_during_play() {
    let lurker = |kind: &str| {
        format!(
            "entity('lurker', {kind}) extend('ghost', {{ model = {{ speed = 99 }} }})
            extend('game', {{ on = {{ {{ after = 0.05, run = function() spawn('lurker') end }} }} }})"
        )
    };
    let faults = [
        lurker("{ update = function() error('oops') end }"),
        lurker("{ view = { draw = function() draw.sprite('missing.png', 0, 0) end } }"),
        lurker("{ update = function() while true do end end }"),
        lurker("{ extends = 'ghost', model = { notes = false } }"),
    ];
    for main in faults {
        let modded = Modded::new().with("bad", "", &main).with_file("bad", "assets/level.txt", "mmm");
        let modded =
            modded.with("needy", "depends.bad = '*'", "").with("good", "", "extend('ghost', { tags = { 'good' } })");
        let mut play = modded.start(true).checked();
        assert_eq!(play.eval("world.first('ghost').speed, map.count('moss')"), "99 3");
        for _ in 0..10 {
            play.ticks(1).pixel(0, 0);
        }
        assert_eq!(switched_off(&mut play), ["mods/bad", "mods/needy"], "{main}");
        let state = play.eval("game.ticks, world.count('*'), world.first('good').speed, map.count('moss')");
        assert_eq!(state, "10 1 10 1", "{main}");
    }
}

#[test]
fn a_shipped_game_starts_again_if_a_mod_has_left_a_failing_function_behind() {
    let main = "extend('game', { init = function() local n = 0 game.hook = function() n += 1 assert(n < 3) end end })";
    let mut play = Modded::new().with("bad", "", main).start(true).checked();
    let notices = play.ticks(10).game.take_notices();
    assert!(notices.len() == 2 && notices[1].contains("start again"), "{notices:?}");
    assert_eq!(play.eval("game.hook, game.ticks"), "nil 6");
}

#[test]
fn of_two_mods_with_one_name_neither_runs() {
    let modded = Modded::new().with("fake", "name = 'real'", &signs("fake")).with("real", "", &signs("real"));
    let mut play = modded.start(true).checked();
    assert_eq!(switched_off(&mut play), ["mods/fake", "mods/real"]);
    assert_eq!(play.eval("game.notes"), "");
}

#[test]
fn the_games_own_error_is_not_put_down_to_a_mod() {
    for line in ["self.ticks += 1", "spawn(\"ghost\", { x = 50, y = 50 })"] {
        let modded =
            Modded::new().with("good", "", "extend('game', { update = function() end, init = function() end })");
        modded.folder.edit("game/scripts/main.lua", line, "error('oops')");
        let mut play = modded.start(true);
        play.game.tick();
        assert_eq!(&*play.game.error().unwrap().place.as_ref().unwrap().file, "scripts/main.lua");
        assert_eq!(play.game.take_notices(), [""; 0]);
    }
}
