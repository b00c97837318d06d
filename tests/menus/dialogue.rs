use super::*;

const GAME: &str = "
dialogue = require('@snout/dialogue')
local function chat()
    dialogue.say('Good morning to you.', { speaker = 'Ada' })
    print(dialogue.say('Tea?', { choices = { 'Yes', 'No' } }))
end
entity('ada', { states = { chat = { script = chat } } })
entity('hero', { update = function() if input.pressed('a') then print('swing') end end })
entity('game', {
    init = function() spawn('hero') end,
    initial = 'play',
    on = { { message = 'dialogue', push = 'talk' } },
    states = { play = {}, intro = { script = chat }, talk = dialogue.state() },
})";

#[test]
fn a_script_talks_line_by_line_with_no_gap_and_gets_its_answer() {
    for start in ["spawn('ada')", "game:go('intro')"] {
        let mut play = Play::new(GAME);
        play.eval(start);
        assert_eq!(play.tap("z").key("z", true).ticks(1).eval("game.state"), "talk");
        play.key("z", false).ticks(30).tap("down z");
        assert_eq!(play.printed(), ["No 2"]);
        assert_eq!(play.eval("dialogue.is_open()"), "false");
    }
}

#[test]
fn a_finger_dismisses_a_line_and_picks_a_choice() {
    let mut play = Play::new(GAME);
    play.eval("spawn('ada')");
    for at in [[5.0, 5.0], [5.0, 5.0], [300.0, 105.0]] {
        play.ticks(60).finger(Some(at)).finger(None);
    }
    assert_eq!(play.printed(), ["Yes 1"]);
}

#[test]
fn the_text_appears_at_its_speed() {
    let mut play = Play::new(GAME);
    play.eval("dialogue.show('IIIIIIII', { style = { text = '#ff0000', reveal_speed = 15 } })");
    let mut ink_after = |ticks| {
        play.ticks(ticks).game.draw();
        play.game.canvas().pixels().iter().filter(|pixel| pixel.to_string() == "#ff0000").count()
    };
    let [none, one, three, all] = [3, 1, 8, 100].map(&mut ink_after);
    assert!(one > 0);
    assert_eq!([none, three, all], [0, 3 * one, 8 * one]);
}

#[test]
fn lines_from_callbacks_and_from_two_scripts_wait_their_turn() {
    let mut play = Play::new(GAME);
    play.eval("dialogue.show('A sign.', { run = function() print('read') end }) spawn('ada') spawn('ada')");
    for key in ["z", "z", "z", "z", "down", "z"] {
        play.ticks(60).tap(key);
    }
    assert_eq!(play.printed(), ["read", "Yes 1", "No 2"]);
}

#[test]
fn a_line_can_be_dismissed_during_hit_stop_and_can_show_another() {
    let mut play = Play::new(GAME);
    play.eval("world.freeze(0.2) dialogue.show('Argh', { run = function() dialogue.show('') end })");
    assert_eq!(play.ticks(60).tap("z").eval("game.state"), "talk");
    assert_eq!(play.tap("z").eval("game.state"), "play");
}

#[test]
fn a_talk_outlasts_a_reload_and_rewinds() {
    let mut live = Live::new(GAME);
    live.session.eval("spawn('ada')").unwrap();
    live.ticks(60).key("z", true).ticks(1).key("z", false).ticks(30);
    assert_eq!(live.touch(), "reloaded scripts/main.lua");
    assert_eq!(live.key("z", true).ticks(1).key("z", false).eval("game.state"), "play");
    live.session.seek(30);
    live.session.play_live();
    assert_eq!(live.ticks(1).key("z", true).ticks(1).eval("game.state"), "talk", "the question comes again");
}

#[test]
fn a_missing_state_or_script_is_explained() {
    for (call, message) in [("show", "dialogue.state()"), ("say", "use dialogue.show")] {
        let game =
            format!("local d = require('@snout/dialogue')\nentity('game', {{ init = function() d.{call}('Hi') end }})");
        let error = error_of(&game).to_string();
        assert!(error.starts_with("scripts/main.lua:2: ") && error.contains(message), "{error}");
    }
}
