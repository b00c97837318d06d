//! `snout test`, `snout check` and `snout new`, through the real binary.

mod common;

use common::{Folder, snout, stderr, stdout};

const MAIN: &str = r##"local rules = require("rules")
LIVES = 3
entity("game", {
	model = { score = 0, color = "#102030" },
	on = {
		{ pressed = "a", run = function(self) self.score += rules.points end },
		{ pressed = "b", run = function(self) self.scroe = 1 end },
	},
	view = { draw = function(self) draw.rect(2, 1, 3, 2, self.color) end },
})
"##;

/// Whether a command succeeded, and all that it said.
fn run(folder: &Folder, args: &[&str]) -> (bool, String) {
    let output = snout().current_dir(folder.path()).args(args).output().unwrap();
    let said = stdout(&output) + &stderr(&output);
    assert!(matches!(output.status.code(), Some(0 | 1)), "{:?}\n{said}", output.status);
    (output.status.success(), said)
}

#[track_caller]
fn expect(folder: &Folder, args: &[&str], success: bool, parts: &[&str]) -> String {
    let (succeeded, said) = run(folder, args);
    assert_eq!(succeeded, success, "{said}");
    parts.iter().for_each(|part| assert!(said.contains(part), "no {part:?} in:\n{said}"));
    said
}

fn tested_by(tests: &str) -> Folder {
    Folder::new(&[("scripts/main.lua", MAIN), ("scripts/rules.lua", "return { points = 10 }"), ("tests/a.lua", tests)])
}

#[test]
fn a_test_drives_a_fresh_game_among_its_globals_and_modules() {
    let folder = tested_by(
        r#"local rules, helper = require("rules"), require("./helper")
        for round = 1, 2 do
            test("round " .. round, function(t)
                t:equal({ game.score, world.tick(), LIVES, rules.points }, { 0, 0, 3, 10 })
                LIVES, rules.points = 0, 7
                helper.score(t)
                t:equal(game.score, 7)
                t:step(9)
                t:wait(function() return world.tick() == 25 end, 15)
                t:near(world.tick(), 25.4, 0.5)
                t:press("left", 2)
                t:step()
                t:equal({ input.down("left", 1), input.down("left", 2), input.down("a") }, { false, true, false })
                t:release("left", 2)
                t:step()
                t:equal(input.down("left"), false)
            end)
        end
        test("options", function(t) t:equal({ args.level, os.time() }, { "2", 5 }) end, { seed = 5, args = { level = "2" } })"#,
    );
    folder.write("tests/helper.lua", r#"return { score = function(t) t:tap("space") end }"#);
    expect(&folder, &["test"], true, &["ok      tests/a.lua: round 2", "3 passed, 0 failed"]);
    expect(&folder, &["test", "--filter", "round"], true, &["2 passed, 0 failed"]);
    expect(&folder, &["test", "--filter", "nothing"], false, &["0 passed, 0 failed", "no test has \"nothing\""]);
}

#[test]
fn each_failure_has_its_file_and_line_and_the_rest_still_run() {
    let cases = [
        ("t:equal(1, 2)", "expected 2, got 1"),
        ("t:equal({ a = { 1, 'x' } }, { a = { 1, 'y' } })", "expected \"y\" at .a[2], got \"x\""),
        ("t:equal({ 1, 2 }, { 1 })", "expected nil at [2], got 2"),
        ("t:near(0 / 0, 1)", "expected 1 give or take"),
        ("t:step(2) assert(false, 'after ticks')", "after ticks"),
        ("t:wait(function() end, 3)", "still waiting after 3 ticks"),
        ("t:press('spcae')", "unknown key \"spcae\"; did you mean \"space\"?"),
        ("t:press('a', 9)", "there is no player 9"),
        ("t.step(1)", "write t:step(...), with a colon"),
        ("t:step(-1)", "ticks must be a whole number"),
        ("t:step(1e15)", "the test is too long"),
        ("coroutine.wrap(t.step)(t)", "only the test itself can step"),
        ("coroutine.yield()", "a test can't yield"),
        ("t:frame('../escape')", "\"../escape\" can't name a frame"),
        ("test('inner', print)", "unknown global \"test\""),
        ("local function f() return 1 + f() end f()", "stack overflow"),
    ];
    let tests: String = cases.iter().map(|(body, _)| format!("test('case', function(t) {body} end)\n")).collect();
    let folder = tested_by(&tests);
    folder.write("tests/b.lua", "test('crash', function(t)\nt:tap('x')\nend)\ntest('fine', function() end)");
    folder.write("tests/c.lua", "\nlocal = 1");
    let closing = format!("1 passed, {} failed", cases.len() + 2);
    let in_game = "scripts/main.lua:7: ";
    let said = expect(&folder, &["test"], false, &[&closing, in_game, "at tests/b.lua:2", "tests/c.lua:2: "]);
    for (line, (_, message)) in (1..).zip(cases) {
        let place = format!("tests/a.lua:{line}: ");
        assert!(said.lines().any(|it| it.starts_with(&place) && it.contains(message)), "{place}{message}\n{said}");
    }
}

#[test]
fn golden_frames_are_written_only_when_asked() {
    let folder = tested_by("test('looks', function(t)\nt:frame('start')\nend)");
    let read = |name: &str| std::fs::read(folder.path().join("tests").join(name)).ok();
    expect(&folder, &["test"], false, &["tests/a.lua:2: there is no file tests/start.png", "--update"]);
    assert_eq!(read("start.png"), None);
    expect(&folder, &["test", "--update"], true, &["wrote   tests/start.png"]);
    assert!(!expect(&folder, &["test", "--update"], true, &[]).contains("wrote"));
    let golden = read("start.png");

    folder.edit("scripts/main.lua", "#102030", "#102031");
    expect(&folder, &["test"], false, &["differs in 6 of its pixels, first at 2, 1", "start.actual.png"]);
    assert_eq!(read("start.png"), golden);
    let actual = read("start.actual.png");
    expect(&folder, &["test", "--update"], true, &[]);
    assert_eq!((read("start.png"), read("start.actual.png")), (actual, None));

    folder.write("tests/b.lua", "test('same name', function(t) game.color = '#fff' t:frame('start') end)");
    expect(&folder, &["test", "--update"], false, &["give each frame its own name"]);
}

#[test]
fn no_tests_or_a_game_that_does_not_start_is_a_failure() {
    let folder = tested_by("");
    expect(&folder, &["test"], false, &["0 passed, 0 failed", "there are no tests"]);
    folder.write("scripts/main.lua", "\ntest('here', print)");
    expect(&folder, &["test"], false, &["scripts/main.lua:2: unknown global \"test\""]);
}

#[test]
fn an_endless_test_is_stopped_and_the_next_runs() {
    let folder = tested_by(
        "test('endless', function(t)\nt:step()\nwhile true do pcall(os.clock) end\nend)
        test('after it', function(t) t:step(2) end)",
    );
    expect(&folder, &["test"], false, &["tests/a.lua:3: stopped after running", "1 passed, 1 failed"]);
}

#[test]
fn mods_run_their_own_tests_whatever_order_they_are_given_in() {
    let folder = Folder::new(&[("scripts/main.lua", ""), ("tests/a.lua", "test('of the game', error)")]);
    for (name, depends) in [("late", "[depends]\nearly = \"*\""), ("early", "")] {
        folder.write(&format!("{name}/pack.toml"), format!("name = \"{name}\"\n{depends}"));
        folder.write(&format!("{name}/scripts/main.lua"), format!("WHO = '{name}'"));
        folder.write(&format!("{name}/tests/a.lua"), format!("test('who', function(t) t:equal(WHO, '{name}') end)"));
    }
    expect(&folder, &["test", "--mod", "late", "--mod", "early"], true, &["2 passed, 0 failed"]);
    expect(&folder, &["check", "--mod", "late", "--mod", "early"], true, &["0 errors, 0 warnings"]);
    expect(&folder, &["check", "--mod", "late"], false, &["depends on \"early\""]);
}

/// Checks a pack whose faulty lines end in `-- error: TEXT` or `-- warning: TEXT`, and has no others.
#[track_caller]
fn check_marked(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new(files);
    let (succeeded, said) = run(&folder, &["check"]);
    let mut found: Vec<&str> = said.lines().filter(|line| line.contains(".lua:") && !line.starts_with(' ')).collect();
    let mut has_errors = false;
    for (path, text) in files {
        for (number, line) in (1..).zip(text.lines()) {
            let Some((severity, message)) = line.split_once("-- ").and_then(|it| it.1.split_once(": ")) else {
                continue;
            };
            if ["error", "warning"].contains(&severity) {
                let start = format!("{severity}: {path}:{number}: ");
                let index = found.iter().position(|it| it.starts_with(&start) && it.contains(message));
                found.remove(index.unwrap_or_else(|| panic!("no {start}{message} in:\n{said}")));
                has_errors |= severity == "error";
            }
        }
    }
    assert!(found.is_empty(), "unexpected: {found:#?}");
    assert_eq!(succeeded, !has_errors, "{said}");
    folder
}

#[test]
fn check_reports_faults_of_every_sort_at_once() {
    let main = r#"entity("ghost", {
        szie = { 6, 6 }, -- error: did you mean "size"?
        view = { sprite = "ghost.png" }, -- error: unknown asset "ghost.png"
        initial = "roam",
        states = {
            roam = {
                steer = { follow = "pig", speed = 1 }, -- error: unknown scent "pig"
                on = {
                    { after = 1, go = "chsae" }, -- error: did you mean "chase"?
                    { pressed = "jump", go = "chase" }, -- error: unknown action "jump"
                    { animation_end = "fade", go = "chase" },
                },
            },
            chase = { enter = function(self) self:go("raom") end }, -- error: did you mean "roam"?
        },
    })
    entity("pig", { move = "gird", -- error: did you mean "grid"?
        init = function() spawn("gost") end }) -- error: did you mean "ghost"?
    function later() print(mth.pi) end -- error: unknown global "mth"
    collide("pig", "goat", print) -- error: unknown kind or tag "goat"
    "#;
    check_marked(&[
        ("scripts/main.lua", main),
        ("scripts/unused.lua", "\nlocal = 1 -- error: Expected identifier"),
        ("tests/a.lua", "goto done -- error: Luau has no goto"),
    ]);
}

#[test]
fn check_goes_on_after_a_script_that_does_not_load() {
    let main = "require('a')\nfunction f()\naudio.play('x.wav') -- error: unknown asset\nspawn('of_a')\n\
        print(OF_A) -- warning: unknown global\nend";
    let folder =
        check_marked(&[("scripts/main.lua", main), ("scripts/a.lua", "OF_A = = 1 -- error: Expected identifier")]);
    expect(&folder, &["check"], false, &["once the scripts load"]);
    check_marked(&[(
        "scripts/main.lua",
        "entity('game', { init = function(self)\nspawn('gost') -- error: unknown kind\nself.hp = 1 -- error: unknown field\nend })",
    )]);
}

#[test]
fn check_looks_up_the_names_in_code_that_has_not_run() {
    let main = r##"scent("food") tile("wall")
    local function think(self)
        self:go(if self.hp > 1 then "chase" else "raom") -- error: did you mean "roam"?
        self:push("open") -- warning: unknown state "open"
        self.hp = self.hpp -- error: ghost: unknown field "hpp"; did you mean "hp"?
        self:despwan() -- error: did you mean "despawn"?
        self:follow("fod", 1) -- error: unknown scent "fod"
        game.scroe += 1 -- error: did you mean "score"?
        count = 1 -- error: unknown global "count"
        print(mth.pi) -- error: did you mean "math"?
        world.frist("ghost") -- error: world: unknown function "frist"
        world.count("ghost:sacred") -- error: unknown state "sacred"
        spawn "gost" -- error: unknown kind "gost"
        spawn("ghost", { hq = 1 }) -- error: unknown field "hq"
        for _, door in ipairs(world.all("door")) do door.locked = true end -- error: door: unknown field "locked"
        map.set(0, 0, "wal") -- error: unknown tile "wal"
        input.down("jmup") -- error: unknown action "jmup"
        draw.sprite("Ghost.png", 0, 0) -- error: letter case matters
        draw.sprite("ghost.png", 0, 0) -- error: not a whole PNG
        audio.play("ghost.png") -- error: assets/ghost.png
        draw.rect(0, 0, 1, 1, "red") -- error: red
        draw.text("hi", 0, 0, { font = "big" }) -- error: unknown font "big"
        require("levls") -- error: did you mean "levels"?
        require("./levels")
        test("x", print) -- error: unknown global "test"
    end
    function anywhere(thing) thing:go("nowhere") end -- error: unknown state "nowhere"
    entity("game", { model = { score = 0 } })
    entity("door", { size = { 1, 1 }, states = { open = {} } })
    entity("ghost", { size = { 1, 1 }, model = { hp = 1 }, update = think, initial = "roam", states = { roam = {}, chase = {} } })
    collide("door", "ghost", function(door, ghost)
        ghost.hp, door.ajar = 0, true -- error: door: unknown field "ajar"
    end)
    "##;
    let levels = r#"return { file = "two.txt", -- error: unknown asset "two.txt"
        legend = { w = "wall", g = "gohst", -- error: unknown tile or kind "gohst"
            [" "] = " ", d = { tile = "wall", spawn = "dor" } } } -- error: unknown kind "dor"
    "#;
    check_marked(&[
        ("scripts/main.lua", main),
        ("scripts/levels.lua", levels),
        ("scripts/boss.lua", "entity('boss', { init = function() spawn('boss') end }) -- warning: nothing requires"),
        ("tests/a.lua", "test('a', function(t) t:step() anywhere(spawn('dore')) end) -- error: unknown kind"),
        ("assets/ghost.png", ""),
    ]);
}

#[test]
fn check_looks_up_every_argument_and_option_that_is_declared_as_a_name() {
    let groups: &[(&str, &[&str])] = &[
        ("unknown kind", &["spawn(N)", "world.all(N)", "world.first(N)", "world.count(N)", "world.near(N, 0, 0, 1)"]),
        (
            "unknown kind",
            &["world.nearest(N, 0, 0)", "world.send(N, args.m)", "world.raycast(0, 0, 1, 1, N)", "game:is(N)"],
        ),
        ("unknown state", &["game:go(N)", "game:push(N)"]),
        ("unknown scent", &["world.smell(N, 0, 0)", "world.gradient(N, 0, 0)", "game:smell(N)"]),
        ("unknown scent", &["game:follow(N, 1)", "game:flee(N, 1)"]),
        ("unknown tile", &["map.count(N)", "map.find(N)", "map.set(0, 0, N)"]),
        ("unknown action", &["input.down(N)", "input.pressed(N)", "input.released(N)"]),
        ("unknown font", &["draw.text('', 0, 0, { font = N })", "draw.text_width('', { font = N })"]),
        ("nope", &["draw.sprite(N, 0, 0)", "map.load({ file = N })"]),
        ("nope", &["audio.load(N)", "audio.play(N)", "audio.music(N)", "audio.stop(N)"]),
        ("nope", &["draw.pixel(0, 0, N)", "draw.text('', 0, 0, N)", "draw.circle(0, 0, 1, N)"]),
        ("nope", &["draw.rect(0, 0, 1, 1, N)", "draw.line(0, 0, 1, 1, N)", "draw.text('', 0, 0, { color = N })"]),
        ("nope", &["draw.sprite(args.path, 0, 0, { tint = N })", "world.particles(0, 0, { colors = { '#fff', N } })"]),
    ];
    let line = |message: &str, call: &str| format!("{} -- error: {message}\n", call.replace('N', "'nope'"));
    let body: String =
        groups.iter().flat_map(|(message, calls)| calls.iter().map(|call| line(message, call))).collect();
    check_marked(&[("scripts/main.lua", &format!("entity('game', {{}}) function unused()\n{body}end"))]);
    // Start-up and the scan both meet this one.
    let init = "entity('game', { init = function() world.particles(0, 0, { colors = { 'red' } }) end }) -- error: red";
    check_marked(&[("scripts/main.lua", init)]);
}

#[test]
fn check_finds_no_fault_in_code_that_only_looks_wrong() {
    let main = r#"require("library")
    if args.hard then require("boss") end
    local Stack = {}
    function Stack:push(item) table.insert(self, item) end
    local function declare() late, unset = 1, nil end
    declare()
    _G["com" .. "puted"] = 1
    type Point = typeof(only_a_type)
    tile("wall", { tags = { "hard" } })
    local function kind(name, fields)
        entity(name, { size = { 1, 1 }, tags = { "hard" }, model = fields, update = function(self)
            if self.kind == "bird" then self.wings += 1 end
        end })
    end
    kind("bird", { wings = 2 })
    kind("worm", {})
    collide("bird", "hard", function(bird, other) print(other.col, bird.wings) end)
    entity("game", { init = function(self) table.sort({}, function(a, b) return a.rank < b.rank end) end })
    function unused(spawn, ...)
        spawn("anything")
        Stack:push("anything")
        print(late, unset, computed, rawget(_G, "maybe") and maybe, _G.other, `{select(1, ...)}`)
        for index = 1, 2 do print(index) end
        repeat local done = true until done
        local map = { set = print }
        map.set(0, 0, "anything")
        local thing = world.first("bird")
        thing = Stack
        thing:push("anything")
        pcall(function() world.first("optional") end)
        world.first("of_a_mod") -- snout: ignore
        world.first("boss:angry"):go("angry")
        world.first("bi\114d")
    end
    "#;
    check_marked(&[
        ("scripts/main.lua", &format!("\u{feff}{}", main.replace('\n', "\r\n"))),
        ("scripts/boss.lua", "entity('boss', { states = { angry = {} } })"),
        ("scripts/library.lua", "return { log = function(text) io.write(text) end } -- warning: unknown global \"io\""),
    ]);
}

#[test]
fn check_survives_the_deepest_code_that_luau_takes() {
    let nested = |open: &str, close: &str| format!("local _ = {}1{}\n", open.repeat(240), close.repeat(240));
    let main = [
        nested("((((", "))))"),
        nested("{", "}"),
        nested("1 + 1 + 1 + 1 + ", ""),
        nested("function() return ", " end"),
    ];
    check_marked(&[(
        "scripts/main.lua",
        &format!("function f()\n{}print(g) -- warning: unknown global\nend", main.concat()),
    )]);
}

#[test]
fn check_stops_at_200_errors() {
    let main: String = (0..1000).map(|number| format!("spawn('k{number}')\n")).collect();
    let folder = Folder::new(&[("scripts/main.lua", &format!("function f()\n{main}end"))]);
    expect(&folder, &["check"], false, &["there may be more", "200 errors"]);
}

#[test]
fn a_rule_with_only_a_guard_is_tried_every_tick() {
    let main = "entity('game', { model = { count = 0 }, on = {
        { when = function() return world.tick() % 2 == 1 end, run = function(self) self.count += 1 end } } })";
    assert_eq!(common::Play::new(main).ticks(9).number("game.count"), 5.0);
}

const MACHINES: &str = r#"entity("pig", { size = { 1, 1 }, tags = { "animal" } })
entity("ghost", { size = { 1, 1 }, tags = { "enemy" }, initial = "roam",
    on = { { message = "scare", go = "scared" } },
    states = {
        roam = { update = function(self) self:push("hide") end },
        hide = { on = { { after = { 1, 2 }, pop = true } } },
        scared = { on = { { when = print, go = "roam" } } },
        chase = {},
        lost = { on = { { after = 1, go = "found" } } }, -- warning: ghost: the state "lost" is unreachable
        found = { on = { { after = 1, go = "lost" } } }, -- warning: "found" is unreachable
    } })
entity("hound", { extends = "ghost", on = { { message = "hunt", go = "chase" } } })
entity("free", { initial = "a", states = { a = {}, b = {} }, update = function(self) self:go(args.state) end })
tile("gate", { solid = true })
collide("pig", "enemy", { enter = print, response = "block" })
collide("animal", "ghost", print) -- warning: overlaps collide("pig", "enemy") at scripts/main.lua:15 when pig meets ghost:
collide("pig", "ghost:scared", { stay = print })
collide("ghost", "gate", { response = "pass" })
collide("ghost", "gate", { response = "bounce" }) -- warning: the later response wins
collide("pig", "free", print) -- warning: never applies: "free" has no size
"#;

#[test]
fn check_warns_of_unreachable_states_and_overlaps_and_prints_the_pairs() {
    let folder = check_marked(&[("scripts/main.lua", MACHINES)]);
    let scared = "pig  +  ghost:scared
    collide(\"pig\", \"ghost:scared\") at scripts/main.lua:17: stay
    response of the first: block
";
    expect(&folder, &["check", "--pairs"], true, &[scared, "ghost:chase|found|hide|lost|roam  +  gate"]);
    folder.edit("scripts/main.lua", "response = \"block\"", "priority = 1");
    assert!(!expect(&folder, &["check"], true, &[]).contains("both run"));
}

#[test]
fn diagrams_show_rules_and_code_and_keep_names_as_text() {
    let odd = r#"entity("<b>", { states = { ['a" as x\n```'] = { on = { { message = "direction TB;", restart = true, go = 'a" as x\n```' } } } } })"#;
    let folder = Folder::new(&[("scripts/main.lua", &format!("{MACHINES}{odd}"))]);
    let ghost = "    [*] --> s4
    s1 --> s3 : after 1
    s2 --> covered : after 1 to 2, pop
    s3 --> s1 : after 1
    s4 --> s2 : code, push
    s5 --> s4 : every tick, guarded
    any --> s5 : message scare
```";
    let odd = "## &#60;b&#62;

```mermaid
stateDiagram-v2
    state \"a#34;#32;as#32;x#10;#96;#96;#96;\" as s0
    [*] --> s0
    s0 --> s0 : message #100;irection#32;TB#59;
```";
    expect(&folder, &["check", "--mermaid"], true, &["state \"scared\" as s5", ghost, odd]);
}

#[test]
fn a_new_game_passes_its_check_and_its_tests() {
    let (folder, dir) = (Folder::new(&[]), "games/Über pig's day");
    expect(&folder, &["new", dir], true, &[]);
    expect(&folder, &["check", dir], true, &["0 errors, 0 warnings"]);
    expect(&folder, &["test", dir], true, &["4 passed, 0 failed"]);
    expect(&folder, &[dir, "--headless", "--render", "--ticks", "2"], true, &[]);

    let read = |path: &str| std::fs::read_to_string(folder.path().join(dir).join(path)).unwrap();
    assert!(read("pack.toml").starts_with("name = \"über-pig-s-day\""), "{}", read("pack.toml"));
    assert_eq!(read("snout.d.luau"), snout_script::API_DEFINITIONS);
    assert!(read(".luaurc").contains(".snout-modules") && read(".snout-modules/menu.luau").contains("menu.state"));
    assert!(read(".vscode/settings.json").contains("\"snout.d.luau\""));
}

#[test]
fn new_overwrites_nothing_and_leaves_nothing_when_it_refuses() {
    let folder = Folder::new(&[("g/tests/game.lua", "mine"), ("h/assets", "a file"), ("notes.txt", "mine")]);
    let read = |path: &str| std::fs::read_to_string(folder.path().join(path)).ok();
    expect(&folder, &["new", "g"], false, &["game.lua is there already"]);
    expect(&folder, &["new", "h"], false, &["assets"]);
    assert_eq!([read("g/tests/game.lua"), read("g/pack.toml"), read("h/pack.toml")], [Some("mine".into()), None, None]);
    expect(&folder, &["new", "."], true, &[]);
    assert_eq!(read("notes.txt").unwrap(), "mine");
}

#[test]
fn check_knows_animations_messages_nested_states_and_a_games_own_names() {
    let main = r##"
wait = { ready = function(name) end }
entity("hero", { view = { color = "#fff", animations = { walk = { 0 }, run = { 0 } } }, initial = "ground",
    on = { { message = "hurt", go = "fall" } },
    states = {
        ground = { script = function(self)
            self.view.animation = if self.vx > 0 then "walk" else "rnu" -- error: did you mean "run"
            self.view.alhpa = 1 -- error: did you mean "alpha"
            self:go("flal") -- error: did you mean "fall"
        end },
        air = { initial = "rise", states = {
            rise = {}, -- warning: "rise" is unreachable
            fall = {},
        } },
    } })
function unused()
    world.send("hero", "hurt")
    world.send("hero", "hrut") -- warning: did you mean "hurt"
    game:tween({ x = 1 }, 1, { message = "done" }) -- warning: nothing listens for it
    wait.ready("anything")
end"##;
    let folder = check_marked(&[("scripts/main.lua", main)]);
    expect(&folder, &["check", "--mermaid"], false, &["state s0 {", "[*] --> s2", "any --> s1 : message hurt"]);
    check_marked(&[(
        "scripts/main.lua",
        "entity('game', { states = { s = { script = function(self) wait('go') self:send('go') end } } })",
    )]);
}
