//! The real program with no window: its flags, its output and its exit codes.

mod common;

use std::process::Output;

use common::{Folder, snout, stderr, stdout};

const COUNTER: &str = "entity('game', { update = function() print(world.tick()) end })";

const SWARM: &str = "scent('air') entity('bait', { emits = { air = 9 }, steer = { wander = true, speed = 40 } })
    entity('bee', { size = { 3, 3 }, steer = { follow = 'air', speed = 30 },
        view = { color = '#ff0', draw = function() math.random() end } })
    collide('bee', 'bee', { response = 'separate' })
    entity('game', { init = function()
        map.load({ size = { 40, 20 }, wrap = true }) spawn('bait')
        for _ = 1, 100 do spawn('bee', { x = math.random(320), y = math.random(160) }) end
    end })";

fn game(main: &str) -> Folder {
    Folder::new(&[("scripts/main.lua", main)])
}

/// Runs in the game's folder.
fn run(game: &Folder, args: &str) -> Output {
    snout().current_dir(game.path()).args(args.split(' ')).output().unwrap()
}

/// What a run prints, which must succeed with nothing on stderr.
#[track_caller]
fn printed(game: &Folder, args: &str) -> String {
    let output = run(game, args);
    assert_eq!((output.status.code(), stderr(&output).as_str()), (Some(0), ""));
    stdout(&output)
}

#[track_caller]
fn fails(game: &Folder, args: &str, code: i32, words: &str) -> String {
    let output = run(game, args);
    assert_eq!(output.status.code(), Some(code), "{}", stderr(&output));
    assert!(stderr(&output).contains(words), "{}", stderr(&output));
    stdout(&output)
}

#[test]
fn run_and_the_pack_may_be_left_out() {
    let game = game(COUNTER);
    for args in
        ["--headless --ticks 3", ". --headless --ticks 3", "run --headless --ticks 3", "run --ticks=3 --headless ."]
    {
        assert_eq!(printed(&game, args), "1\n2\n3\n", "{args}");
    }
    assert_eq!(printed(&game, "--headless --ticks 0"), "");
}

#[test]
fn print_separates_its_values_with_tabs() {
    assert_eq!(printed(&game("print('é', 1.5, nil) print()"), "--headless --ticks 0"), "é\t1.5\tnil\n\n");
}

#[test]
fn quit_ends_the_run_when_the_tick_is_over() {
    let game = game(
        "entity('game', { on = { { after = 2 / 60, run = world.quit } }, update = function() print(world.tick()) end })",
    );
    for args in ["--headless", "--headless --ticks 99"] {
        assert_eq!(printed(&game, args), "1\n2\n", "{args}");
    }
    assert_eq!(stdout(&run(&game, "--headless --watch")), "1\n2\n");
}

#[test]
fn watch_stops_after_its_ticks() {
    let output = run(&game(COUNTER), "--headless --watch --ticks 3");
    assert_eq!((output.status.code(), stdout(&output).as_str()), (Some(0), "1\n2\n3\n"));
}

#[test]
fn args_are_strings() {
    let game = game("print(args.level, type(args.level), args.sum, args.empty, args.absent)");
    let output = printed(&game, "--headless --ticks 0 --arg level=3 --arg sum=1+1=2 --arg empty=");
    assert_eq!(output, "3\tstring\t1+1=2\t\tnil\n");
}

#[test]
fn the_seed_decides_the_random_numbers_and_is_0_unless_given() {
    let game = game("entity('game', { init = function() print(math.random()) end })");
    let [default, zero, one] =
        ["", " --seed 0", " --seed 1"].map(|seed| printed(&game, &format!("--headless --ticks 0{seed}")));
    assert_eq!(default, zero);
    assert_ne!(zero, one);
}

#[test]
fn the_hash_depends_on_the_world_and_on_nothing_else() {
    let game = game(SWARM);
    let hash = |args: &str| printed(&game, &format!("--headless --hash {args}"));
    let first = hash("--ticks 20");
    assert!(u64::from_str_radix(first.trim_end(), 16).is_ok(), "{first}");
    for same in ["--render", "--threads 1", "--threads 3", "--vectors 128", "--screenshot last.png"] {
        assert_eq!(hash(&format!("--ticks 20 {same}")), first, "{same}");
    }
    assert_ne!(hash("--ticks 21"), first);
    assert_ne!(hash("--ticks 20 --seed 1"), first);
}

#[test]
fn only_render_draws_every_tick() {
    let game = game("entity('game', { view = { draw = function() print(world.tick()) end } })");
    assert_eq!(printed(&game, "--headless --ticks 3"), "");
    assert_eq!(printed(&game, "--headless --ticks 3 --render"), "1\n2\n3\n");
}

#[test]
fn a_screenshot_is_the_last_frame_at_the_canvass_size() {
    let game = game("entity('game', { view = { draw = function() draw.pixel(world.tick(), 1, '#f80') end } })");
    game.write("pack.toml", "[window]\nwidth = 8\nheight = 2\nscale = 5");
    printed(&game, "--headless --ticks 5 --screenshot last.png");
    let expected = image::RgbImage::from_fn(8, 2, |x, y| if (x, y) == (5, 1) { [255, 136, 0] } else { [0; 3] }.into());
    assert_eq!(image::open(game.path().join("last.png")).unwrap().into_rgb8(), expected);
    fails(&game, "--headless --ticks 1 --screenshot nowhere/last.png", 1, "nowhere/last.png");
}

#[test]
fn stats_go_to_stderr() {
    assert_eq!(fails(&game(COUNTER), "--headless --ticks 1 --stats", 0, "game.update"), "1\n");
    assert_eq!(fails(&game(COUNTER), "--headless --ticks 1 --stats", 0, "the median tick took"), "1\n");
}

#[test]
fn a_script_error_exits_1_with_its_place_on_stderr() {
    let args = "--headless --ticks 9 --hash";
    assert_eq!(fails(&game("print('top')\nlocal = 1"), args, 1, "scripts/main.lua:2: "), "");
    assert_eq!(fails(&game("print('top')\nerror('no')"), args, 1, "scripts/main.lua:2: no"), "top\n");
    let late = game("entity('game', { update = function()\nprint(world.tick())\nassert(world.tick() < 2) end })");
    assert_eq!(fails(&late, args, 1, "scripts/main.lua:3: "), "1\n2\n");
    fails(&late, "--headless --ticks 2", 1, "scripts/main.lua:3: ");
}

#[test]
fn an_error_in_drawing_exits_1_too() {
    let game = game("entity('game', { view = { draw = function()\nerror('no') end } })");
    fails(&game, "--headless --ticks 1 --render", 1, "scripts/main.lua:2: no");
    fails(&game, "--headless --ticks 1 --screenshot last.png", 1, "scripts/main.lua:2: no");
}

#[test]
fn what_is_not_a_game_exits_1() {
    let folder = Folder::new(&[("notes.txt", "")]);
    fails(&folder, "absent --headless --ticks 1", 1, "absent");
    fails(&folder, "--headless --ticks 1", 1, "scripts/main.lua");
    folder.write("scripts/main.lua", "");
    folder.write("pack.toml", "[window]\nwidht = 3");
    fails(&folder, "--headless --ticks 1", 1, "pack.toml:2: ");
}

#[test]
fn a_wrong_flag_exits_2() {
    for (args, words) in
        [("--headles", "--headless"), ("--headless --ticks soon", "soon"), ("--headless --arg level", "NAME=VALUE")]
    {
        fails(&game(""), args, 2, words);
    }
}
