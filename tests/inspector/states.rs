//! Nested states, scripts and breakpoints.

use crate::panels::Panels;

/// The frogs enter `air` at ticks 30, 80, 130 and so on, and `fall` 10 ticks later. The first meets a fly each time.
const FROGS: &str = r##"local function croak()
    wait(0.25)
end
entity("frog", { size = { 8, 8 }, view = { color = "#0f0" }, initial = "sit", states = {
    sit = { on = { { after = 0.5, go = "air" } }, script = function(self)
        self.y = 60
        croak()
        wait("kissed")
    end },
    air = { on = { { after = 1 / 3, go = "sit" } }, initial = "rise", states = {
        rise = { on = { { after = 1 / 6, go = "fall" } } },
        fall = { enter = function(self) self.y = 30 end },
    } },
    hide = {},
} })
entity("fly", { size = { 8, 8 } })
collide("frog", "fly", function() end)
entity("game", { init = function()
    spawn("frog", { x = 100 })
    spawn("frog", { x = 200 })
    spawn("fly", { x = 100, y = 30 })
end })"##;

fn with_frog() -> Panels {
    let mut panels = Panels::new(FROGS, 1.0);
    panels.ticks(3).click_world(100.0, 60.0);
    panels
}

/// Plays until something pauses the game, for at most 200 ticks.
fn play(panels: &mut Panels) -> u32 {
    panels.session.play_live();
    panels.ticks(200).session.game.world().tick
}

#[test]
fn inner_states_are_drawn_inside_their_parent() {
    let panels = with_frog();
    let [air, rise, fall, hide] = ["air", "rise", "fall", "hide"].map(|name| panels.find(name));
    let rects = panels.inspector.shapes().iter().filter_map(|it| match &it.shape {
        egui::Shape::Rect(shape) => Some(shape.rect),
        _ => None,
    });
    let is_frame =
        |rect: egui::Rect| [air, rise, fall].iter().all(|it| rect.contains_rect(*it)) && !rect.intersects(hide);
    assert_eq!(rects.filter(|rect| is_frame(*rect)).count(), 1);
}

#[test]
fn a_script_shows_its_line_and_what_it_waits_for() {
    let mut panels = with_frog();
    let rows = [["wait(0.25)", "main.lua:2"], ["croak()", "main.lua:7"]].map(|row| row.map(|it| panels.find(it).top()));
    assert!(rows[0][0] == rows[0][1] && rows[1][0] == rows[1][1] && rows[0][0] < rows[1][0]);
    panels.find("goes on in 0.20 s");
    panels.ticks(15).find("waits for \"kissed\"");
    panels.find("main.lua:8");
    panels.eval("world.first('frog'):push('hide')");
    panels.frame().find("covered");
    panels.session.seek(6);
    panels.frame().find("goes on in 0.15 s");
}

#[test]
fn a_breakpoint_pauses_when_its_entity_enters_its_state_and_leads_back() {
    let mut panels = with_frog();
    panels.eval("world.all('frog')[2]:go('air')");
    panels.right_click("air").find("frog #1 enters air");
    panels.find("none earlier");
    assert_eq!([play(&mut panels), play(&mut panels), play(&mut panels)], [30, 80, 130]);
    assert_eq!(panels.log().last().unwrap(), "paused: frog #1 enters air");
    panels.click("last 0.83 s ago").click("last 0.83 s ago").find("tick 30");

    panels.right_click("air").right_click("fall").click("Replay").ticks(200).find("tick 40");
    assert_eq!(play(panels.click("×")), 240);
    panels.right_click("sit").click("last 0.67 s ago").find("tick 200");
}

#[test]
fn a_breakpoint_on_a_pair_lasts_over_a_reload() {
    let mut panels = with_frog();
    panels.click("Pairs").right_click("frog + fly").find("frog meets fly");
    assert_eq!(play(&mut panels), 40);
    panels.folder.edit("scripts/main.lua", "collide(", "collide('fly', 'fly', print) collide(");
    panels.session.edit(|game| game.reload()).unwrap();
    assert_eq!(play(&mut panels), 90);
    panels.click("last 0.83 s ago").find("tick 40");
}
