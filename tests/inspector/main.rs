//! The inspector's panels, driven by synthetic events and checked through the shapes that they would paint.

#[path = "../common/mod.rs"]
mod common;
mod panels;
mod states;

use egui::{Key, PointerButton, pos2};
use panels::Panels;
use snout_sim::defs::ScentModel;

const GAME: &str = r##"scent("smoke", { spread = 0.123456 })
entity("bird", { size = { 8, 8 } })
entity("owl", {
    extends = "bird",
    view = { color = "#fff", layer = 2 },
    emits = { smoke = 500 },
    model = { speed = 7, name = "Hoot", angry = false, odd = 0 / 0, bag = { 1, "two", deep = { { 3 } } }, rival = false },
    initial = "perch",
    states = {
        perch = { on = { { after = 1, go = "hunt" } } },
        hunt = { steer = { speed = 0 }, update = function() for _ = 1, 1000 do math.random() end end },
    },
})
collide("owl", "bird", function() end)
collide("bird", "bird", { response = "pass" })
entity("game", { init = function()
    map.load({ size = { 40, 22 }, tile_size = 8 })
    spawn("bird", { x = 100, y = 60 })
    spawn("owl", { x = 204, y = 60, name = "Other" })
    spawn("owl", { x = 102, y = 60, rival = world.first("owl") })
end })
"##;

fn with_owl() -> Panels {
    let mut panels = Panels::new(GAME, 1.0);
    panels.ticks(5).click_world(100.0, 60.0);
    panels
}

#[test]
fn a_click_picks_what_shows_and_then_what_is_under_it_at_any_scale_factor() {
    for scale in [1.0, 1.5, 2.0] {
        let mut panels = Panels::new(GAME, scale);
        for name in ["owl #3", "bird #1", "owl #3"] {
            panels.click_world(100.0, 60.0).find(name);
        }
        panels.click_world(204.0, 60.0).find("owl #2");
    }
}

#[test]
fn looking_changes_nothing_and_runs_no_script() {
    let mut panels = with_owl();
    panels.eval("world.all('owl')[2].speed = 1 / 3");
    let (hash, defs) = (panels.session.game.hash().unwrap(), panels.session.game.world().defs.clone());
    panels.eval(
        "local _ = setmetatable(world.all('owl')[2].bag, { __tostring = error, __iter = error, __index = error })",
    );
    panels.frame().find("{1, \"two\", deep = {{…}}}");
    panels.find("NaN");
    panels.click("0.3333").click("Scent").click("0.12346").click("Entity");
    for tab in ["Pairs", "Scent", "Time", "Entity"] {
        panels.click(tab).paint();
    }
    panels.eval("setmetatable(world.all('owl')[2].bag, nil)");
    assert_eq!(panels.session.game.hash().unwrap(), hash);
    assert!(std::rc::Rc::ptr_eq(&defs, &panels.session.game.world().defs));
    assert_eq!(panels.log(), [""; 0]);
}

#[test]
fn fields_are_edited_in_place_and_text_stays_text() {
    let mut panels = with_owl();
    panels.click("7").write("-2.5").press(Key::Enter);
    let text = r#"" game.x = 9 --\n]] é"#;
    panels.click("Hoot").press(Key::End).write(text).press(Key::Enter);
    let checkbox = panels.find("angry").left_center() + egui::vec2(93.0, 0.0);
    panels.click_at(checkbox);
    assert_eq!(
        panels.eval("local it = world.all('owl')[2] return it.speed, it.angry, game.x, it.name"),
        format!("-2.5\ttrue\t0\tHoot{text}")
    );
    assert!(!panels.inspector.is_typing());

    panels.click("-2.5").write("inf").press(Key::Enter).find("-2.5");
    panels.click("102").write("1e99").press(Key::Enter);
    assert!(panels.log()[0].contains("\"x\" must be a finite number"));
    panels.click("owl #2, state perch").find("Other");
}

#[test]
fn it_says_what_a_state_waits_for_and_why_it_changed_as_of_the_tick_shown() {
    let mut panels = with_owl();
    panels.ticks(25).find("after 1 → hunt");
    panels.find("in 0.50 s");
    panels.ticks(90).find("main.lua:10");
    panels.find("1.00 s ago");
    panels.click("perch → hunt").find("tick 60");
    panels.click("◀◀").find("No change of state is on record.");
    panels.session.seek(110);
    panels.frame().find("0.83 s ago");

    let perch = panels.find("perch").center();
    panels.double_click_at(perch).find("hunt → perch");
    panels.eval("world.all('owl')[2]:despawn()");
    panels.frame().find("This entity is not in play at this tick.");
    panels.find("perch → hunt");
}

#[test]
fn the_console_knows_self_and_remembers_its_commands() {
    let mut panels = with_owl();
    panels.click("Lua, with the chosen entity as self");
    for command in ["self.speed, self.name", "self.speed += 1", "self.sped", "((("] {
        panels.write(command).press(Key::Enter);
    }
    let log = panels.log();
    assert_eq!(log[..4], ["> self.speed, self.name", "7\tHoot", "> self.speed += 1", "> self.sped"]);
    assert!(log[4].starts_with("owl: unknown field \"sped\"") && log[6].starts_with("Expected"), "{log:?}");

    panels.write("half typed").press(Key::ArrowUp).press(Key::ArrowDown).find("half typed");
    (0..9).for_each(|_| _ = panels.press(Key::ArrowUp));
    panels.write(", 1").press(Key::Enter);
    assert_eq!(panels.log().last().unwrap(), "8\tHoot\t1");
    assert!(panels.inspector.is_typing() && !panels.press(Key::Escape).inspector.is_typing());
}

#[test]
fn the_console_shows_what_a_table_holds() {
    let mut panels = with_owl();
    assert_eq!(panels.eval("{ 1, 'a', { deep = { {} } } }, 'text'"), "{1, \"a\", {deep = {{…}}}}\ttext");
    assert_eq!(panels.eval("setmetatable({ 1 }, { __tostring = function() return 'mine' end })"), "mine");
    let long = panels.eval("local all = table.create(999, 7) all[1] = all return all");
    assert_eq!((long.lines().count(), long.lines().nth(2)), (103, Some("  7,")));
}

#[test]
fn pairs_are_counted_and_filtered() {
    let mut panels = with_owl();
    let row = panels.click("Pairs").find("owl + bird");
    assert_eq!(panels.find("1").top(), row.top());
    panels.click("Filter").write("bird + b").find("1 of 2 rules");
    panels.find("not counted");
}

#[test]
fn a_scent_is_read_under_the_cursor_and_tuned_within_its_limits() {
    let mut panels = with_owl();
    let spread = |panels: &Panels| match panels.session.game.world().defs.scents[0].model {
        ScentModel::Diffuse(model) => model.spread,
        _ => unreachable!(),
    };
    panels.click("Scent").click_world(204.0, 60.0).find("at cell 25, 7");
    panels.find("500");
    assert!(panels.click("smoke").session.overlay.scent.is_some());

    let slider = pos2(panels.find("smoke").left() + 20.0, panels.find("spread").center().y);
    panels.drag(PointerButton::Primary, slider, slider + egui::vec2(900.0, 0.0));
    assert_eq!(spread(&panels), 0.25);
    for (typed, expected) in [("0.5", 0.25), ("nan", 0.25), ("0", 0.0)] {
        panels.click("0.2500").write(typed).press(Key::Enter);
        assert_eq!(spread(&panels), expected, "{typed}");
    }
    panels.eval("world.all('owl')[1].y = 150");
    assert_eq!(panels.ticks(5).eval("world.smell('smoke', 204, 150), world.smell('smoke', 212, 150) < 1"), "500\ttrue");
}

#[test]
fn the_game_is_timed_only_while_the_time_tab_shows() {
    let mut panels = with_owl();
    let is_timed = |panels: &Panels| panels.session.game.world().stats.clock.is_some();
    panels.ticks(60).click("Time");
    (0..3).for_each(|_| _ = panels.ticks(5));
    panels.find("pair detection");
    panels.find("owl:hunt");
    assert!(!is_timed(panels.click("Pairs")) && is_timed(panels.click("Time")));
    panels.inspector.toggle(&mut panels.session);
    assert!(!is_timed(&panels) && !panels.inspector.is_showing(&panels.session));
}

#[test]
fn the_bar_scrubs_marks_slows_and_replays() {
    let mut panels = Panels::new(GAME, 1.0);
    let timeline = |panels: &Panels| {
        let timeline = panels.session.timeline().unwrap();
        (timeline.position(), timeline.is_paused(), timeline.mark())
    };
    let (left, right) = (panels.ticks(100).find("◀◀").left(), panels.find("Clear").right() - 124.0);
    let y = panels.find("◀◀").top() - 15.0;
    let middle = pos2((left + right) / 2.0, y);
    panels.drag(PointerButton::Primary, middle, pos2(-50.0, y));
    assert_eq!(timeline(&panels), (0, true, None));
    panels.click("▶").click("▶").click("◀").drag(PointerButton::Secondary, middle, pos2(right + 50.0, y));
    let (position, _, mark) = timeline(&panels);
    assert!(position == 1 && mark.is_some_and(|mark| mark.start().abs_diff(50) <= 2 && *mark.end() == 100));

    panels.session.seek(100);
    assert!(timeline(panels.click("Replay")).0.abs_diff(50) <= 2);
    panels.session.seek(1);
    panels.frame().click("Mark").click("1x").click("Replay").ticks(20).find("replaying");
    assert_eq!(timeline(&panels), (11, false, None));
    panels.click("Pause").click("Play").ticks(2).find("live");
    assert_eq!(*panels.session.timeline().unwrap().span().end(), 12);
}

#[test]
fn a_huge_game_lays_out_only_what_is_in_view_in_a_window_of_any_size() {
    let mut panels = Panels::new(
        r#"local states, model = {}, {}
        for index = 1, 200 do
            local on = {}
            for other = 1, 20 do on[other] = { message = `m{other}`, go = `s{(index * other) % 200 + 1}` } end
            states[`s{index}`], model[`f{index}`] = { on = on }, string.rep("long\n", 10000)
        end
        entity("boss", { size = { 8, 8 }, initial = "s1", states = states, model = model })
        entity("dust", { size = { 1, 1 } })
        for index = 1, 2000 do collide("boss", "boss", function() end) end
        entity("game", { init = function()
            spawn("boss", { x = 50, y = 50 })
            for index = 1, 20000 do spawn("dust", { x = 90, y = 90 }) end
        end })"#,
        1.0,
    );
    (0..3000).for_each(|line| panels.session.journal.keep(snout_tools::journal::Tone::Print, &format!("line {line}")));
    panels.click_world(90.0, 90.0).click("◀").find("dust #20001");
    panels.click_world(50.0, 50.0).find("boss #1");
    for tab in ["Pairs", "Scent", "Time", "Entity"] {
        assert!(panels.click(tab).texts().len() < 150, "{tab}");
        for size in [[1, 1], [64, 48], [700, 30], [30, 700], Panels::SIZE] {
            panels.size = size.into();
            panels.frame().paint();
        }
        panels.frame();
    }
}

#[test]
fn it_opens_on_a_game_that_did_not_start() {
    let mut panels = Panels::new("error('no')", 1.0);
    for words in ["Pairs", "Scent", "Time", "Entity", "◀◀", "▶", "Replay", "Kind"] {
        panels.ticks(1).click(words).paint();
    }
    assert!(panels.log()[0].starts_with("error: scripts/main.lua:1: no"));
}
