//! Each recipe of the manual does what its heading says.

use super::*;

fn recipe(heading: &str) -> Play {
    let page = std::fs::read_to_string(common::repository().join("docs/recipes.md")).unwrap();
    let section = page.split_once(&format!("## {heading}\n")).unwrap().1;
    Play::new(section.split("```").nth(1).unwrap().strip_prefix("lua").unwrap())
}

fn press(play: &mut Play) -> &mut Play {
    play.key("z", true).ticks(1).key("z", false)
}

#[test]
fn a_hit_flashes_through_its_hit_stop() {
    let mut play = recipe("A hit that lands");
    assert_eq!(play.pixel(160, 90), "#66cc55");
    assert_eq!(press(&mut play).ticks(9).eval("world.first('slime').view.fill"), "#ffffff");
    assert_eq!(ink(play.ticks(60)), [152, 84, 168, 96]);
    assert_eq!(play.pixel(160, 90), "#66cc55");
}

#[test]
fn the_camera_ends_on_the_next_room() {
    let mut play = recipe("Rooms that glide");
    assert_eq!(play.key("right", true).ticks(75).eval("camera.position()"), "160 90");
    assert!((161.0..479.0).contains(&play.ticks(20).number("(camera.position())")));
    assert_eq!(play.ticks(30).eval("camera.position()"), "480 90");
}

#[test]
fn the_level_changes_in_the_dark() {
    let mut play = recipe("A fade between levels");
    assert_eq!(play.pixel(9, 9), "#4488cc");
    assert_eq!([17, 30].map(|ticks| press(&mut play).ticks(ticks).pixel(9, 9)), ["#000000", "#cc6644"]);
}

#[test]
fn the_torch_flickers() {
    let mut play = recipe("A flickering torch");
    let mut seen: Vec<_> = (0..8).map(|_| play.ticks(5).pixel(200, 90)).collect();
    seen.dedup();
    assert!(seen.len() > 3 && seen.iter().all(|lit| *lit > play.pixel(0, 0)), "{seen:?}");
}

#[test]
fn the_barrel_points_at_the_mouse() {
    let mut play = recipe("Aiming with the mouse");
    play.game.world_mut().input.next.mouse = [160.0, 170.0].into();
    assert_eq!([play.ticks(1).pixel(160, 118), play.pixel(188, 90)], ["#cccccc", "#000000"]);
}

#[test]
fn the_dial_clears_clockwise() {
    let mut play = recipe("A cooldown dial");
    press(&mut play).ticks(60);
    assert_eq!([26, 14].map(|x| play.pixel(x, 20) == "#44aaff"), [true, false]);
    assert_eq!(play.ticks(61).pixel(14, 20), "#44aaff");
}

#[test]
fn the_sand_piles_up() {
    let mut play = recipe("Falling sand");
    play.ticks(120);
    assert_eq!([148, 172, 20].map(|x| play.pixel(x, 178)), ["#eecc88", "#eecc88", "#112244"]);
}
