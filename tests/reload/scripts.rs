//! States' scripts, over edits, errors and their fixes.

use crate::{Live, MAIN};

const CUTSCENE: &str = "log = {}
local function say(line)
    wait(0.1)
    table.insert(log, line)
end
entity('game', { initial = 'intro', states = { intro = { script = function(self)
    local count = 1
    say('one')
    say('two')
    count += wait('answered')
    say(`three {count}`)
    assert(count < 9, 'too many')
end } } })";

const RELOADED: &str = "reloaded scripts/main.lua";
const RESTARTED: &str = "the script of \"game:intro\" starts again";

fn log(live: &mut Live) -> String {
    live.eval("table.concat(log, ',')")
}

#[test]
fn a_script_goes_on_over_a_reload_with_its_locals_and_its_timer() {
    let mut live = Live::new(CUTSCENE);
    for _ in 0..12 {
        assert_eq!(live.ticks(1).touch(), RELOADED);
    }
    assert_eq!(log(&mut live), "one,two");
    assert_eq!(live.edit("log, line", "log, line:upper()"), RELOADED);
    live.eval("game:send('answered', 2)");
    assert_eq!(log(live.ticks(5)), "one,two");
    assert_eq!(log(live.ticks(1)), "one,two,THREE 3");
}

#[test]
fn a_script_whose_own_code_is_edited_starts_again_with_a_notice() {
    let mut live = Live::new(CUTSCENE);
    assert_eq!(live.ticks(8).edit("'one'", "'first'"), format!("{RELOADED}\n{RESTARTED}"));
    assert_eq!(log(live.ticks(30)), "one,first,two");
}

#[test]
fn a_script_that_has_ended_stays_ended() {
    let mut live = Live::new(CUTSCENE);
    live.ticks(12).eval("game:send('answered', 1)");
    assert_eq!(live.ticks(9).edit("'one'", "'first'"), RELOADED);
    assert_eq!(log(live.ticks(30)), "one,two,three 2");
}

#[test]
fn a_script_that_failed_inside_another_function_starts_again_with_its_fix() {
    let mut live = Live::new(&CUTSCENE.replace("log, line", "log, if line == 'two' then TYPO else line"));
    live.session.advance(30);
    live.try_save(|folder| folder.edit(MAIN, "TYPO", "(")).unwrap_err();
    assert_eq!(live.session.game.error().unwrap().place.as_ref().unwrap().line, 4);
    let notes = live.edit("then ( else", "then 'fixed' else");
    assert_eq!(notes, format!("{RELOADED}\n{RESTARTED}\ntick 12, which failed, has run again"));
    assert_eq!(log(live.ticks(30)), "one,one,fixed");
}

#[test]
fn a_script_that_goes_on_has_the_new_line_numbers_and_a_rewind_has_the_old() {
    let lines = |live: &Live| {
        let (game, world) = (&live.session.game, live.session.game.world());
        let row = world.entities.find(world.game().unwrap()).unwrap();
        let (_, script) = world.table(row).scripts_of(row.index()).next().unwrap();
        Vec::from_iter(game.suspended_at(script.coroutine.as_ref().unwrap()).iter().map(|place| place.line))
    };
    let mut live = Live::new(CUTSCENE);
    assert_eq!(lines(live.ticks(8)), [3, 9]);
    assert_eq!(live.edit("log = {}", "log = {}\n\n-- Two more lines."), RELOADED);
    assert_eq!(lines(&live), [5, 11]);
    live.session.seek(7);
    assert_eq!(lines(&live), [3, 9]);
    live.session.play_live();
    live.ticks(9).eval("game:send('answered', 8)");
    live.session.advance(9);
    assert_eq!(live.session.game.error().unwrap().to_string(), "scripts/main.lua:14: too many");
}
