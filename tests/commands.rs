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
