//! The trace of why states changed, and of how often pair rules applied.

mod common;

use common::Play;
use snout_sim::limits;

fn traced(main: &str) -> Play {
    let mut play = Play::new(main);
    play.game.world_mut().trace = Some(Box::default());
    play
}

/// The changes of a kind's first entity, oldest first.
fn changes(play: &Play, kind: &str) -> Vec<String> {
    let world = play.game.world();
    let kind = world.defs.kind(kind).unwrap();
    let (trace, id) = (world.trace.as_ref().unwrap(), world.entities.tables[kind].ids[0]);
    let lines = trace.changes(kind, id, world.tick).map(|(tick, change)| {
        let rule =
            change.rule.as_ref().map(|(words, place)| format!(" [{words}, line {}]", place.as_ref().unwrap().line));
        let caller =
            change.caller.as_ref().map(|it| format!(" <{} in {}>", it.place, it.function.as_deref().unwrap_or("?")));
        format!(
            "{tick} {:?} {}>{}{}{}",
            change.verb,
            change.from,
            change.to,
            rule.unwrap_or_default(),
            caller.unwrap_or_default()
        )
    });
    lines.collect::<Vec<_>>().into_iter().rev().collect()
}

fn hits(play: &mut Play, rule: usize) -> Option<(u64, u32)> {
    let world = &mut *play.game.world_mut();
    world.trace.as_mut().unwrap().hits(&world.defs, rule, world.tick)
}

const GUARD: &str = r#"local function wake(self)
    self:send("alarm")
end
local function calm(self)
    self:pop()
end
entity("guard", {
    initial = "asleep",
    states = {
        asleep = { on = {
            { message = "never", go = "alert" },
            { after = 0.05, go = "dozing" },
        } },
        dozing = { update = wake, on = { { message = "alarm", push = "alert" } } },
        alert = { update = calm },
    },
})
entity("game", { init = function() spawn("guard") end })
"#;

#[test]
fn each_change_names_its_rule_or_its_code_even_after_a_reload() {
    let mut play = traced(GUARD);
    play.ticks(4);
    play.folder.write("scripts/main.lua", format!("\n\n{GUARD}").replace("asleep", "zzz"));
    play.game.reload().unwrap();
    assert_eq!(
        changes(&play, "guard"),
        [
            "3 Go asleep>dozing [after 0.05, line 12]",
            "3 Push dozing>alert [message alarm, line 14] <scripts/main.lua:2 in wake>",
            "4 Pop alert>dozing <scripts/main.lua:5 in calm>",
        ]
    );
}

#[test]
fn hits_count_contacts_that_begin_and_follow_their_rule_through_a_reload() {
    let mut play = traced(
        r#"entity("a", { size = { 4, 4 } }) entity("b", { size = { 4, 4 } })
        --
        collide("a", "b", function() end)
        entity("game", { init = function() spawn("a") spawn("b") spawn("b") end })"#,
    );
    assert_eq!(hits(&mut play, 0), None);
    play.ticks(5).eval("spawn('b')");
    assert_eq!(hits(play.ticks(5), 0), Some((3, 6)));
    play.folder.edit("scripts/main.lua", "--", "collide('a', 'a', function() end)");
    play.game.reload().unwrap();
    assert_eq!((hits(&mut play, 0), hits(&mut play, 1)), (None, Some((3, 6))));
    play.game.world_mut().tick = 5;
    assert_eq!(hits(&mut play, 1), Some((2, 1)));
}

#[test]
fn a_crowd_is_bounded_and_leaves_room_for_a_boss() {
    let mut play = traced(
        r#"entity("fly", { initial = "a", states = { a = { on = { { after = 0, go = "b" } } }, b = { on = { { after = 0, go = "a" } } } } })
        entity("boss", { initial = "a", states = { a = { on = { { after = 0, go = "b" } } }, b = {} } })
        entity("game", { init = function() spawn("boss") for _ = 1, 10000 do spawn("fly") end end })"#,
    );
    let kept = limits::TRACE_ENTRIES / 10_000;
    play.ticks(kept as u32 + 10);
    assert!((kept / 2..=kept).contains(&changes(&play, "fly").len()));
    assert_eq!(changes(&play, "boss").len(), 1);
}
