//! What scripts read of the players and the window, and what they ask of it.

mod common;

use common::{Folder, Play, error_of, snout, stderr, stdout};
use snout_script::recording::{Playback, Recorder};
use snout_script::{Requests, Rumble};
use snout_sim::DVec2;
use snout_sim::input::{Buttons, Input, WindowStatus};

const MAIN: &str = "scripts/main.lua";

fn input(play: &mut Play, change: impl FnOnce(&mut Input)) -> &mut Play {
    change(&mut play.game.world_mut().input);
    play.ticks(1)
}

#[test]
fn a_key_in_a_players_own_binding_is_that_players() {
    let mut play = Play::new("input.bind('left', { 'a', 'pad_left' }, { player = 2 })");
    let read = "input.down('left', 1), input.down('left', 2), input.down('left', 3), input.down('left')";
    assert_eq!(play.key("a", true).ticks(1).eval(read), "false true false true");
    assert_eq!(play.eval("input.vector(2), input.device(2)"), "-1 keyboard");
    assert_eq!(play.key("a", false).key("left", true).ticks(1).eval(read), "true false false true");
    assert_eq!(play.key("left", false).key("pad_left", true).ticks(1).eval(read), "true false false true");

    play.key("pad_left", false).eval("input.bind('left', { 'j' }, { player = 2 })");
    assert_eq!(play.key("a", true).ticks(1).eval(read), "true false false true");
}

#[test]
fn binding_nil_in_play_puts_back_the_top_levels_keys() {
    let mut play = Play::new("input.bind('b', { 'k' }, { player = 2 })");
    play.eval("for _, player in { false, 2, 3 } do input.bind('b', { 'q' }, { player = player or nil }) end");
    play.eval("for _, player in { false, 2, 3 } do input.bind('b', nil, { player = player or nil }) end");
    assert_eq!(play.eval("input.keys('b')[1], input.keys('b', 2)[1], input.keys('b', 3)[1]"), "x k x");
}

#[test]
fn a_rule_can_wait_for_one_player_and_stops_only_that_players_press() {
    let mut play = Play::new(
        "input.bind('a', { 'k' }, { player = 2 })
        local function say(words) return function() print(words) end end
        entity('game', {
            states = { only = { on = { { pressed = 'a', player = 2, run = say('two'), stop = true } } } },
            on = { { pressed = 'a', run = say('any') }, { released = 'a', player = 1, run = say('one up') } },
        })",
    );
    assert_eq!(play.key("k", true).ticks(1).key("k", false).ticks(1).printed(), ["two"]);
    assert_eq!(play.key("k", true).key("z", true).ticks(1).printed(), ["two", "any"]);
    assert_eq!(play.key("k", false).key("z", false).ticks(1).printed(), ["one up"]);
    let error = error_of("entity('game', { on = { { every = 1, player = 2, run = print } } })");
    assert!(error.message.contains("goes only with \"pressed\""), "{error}");
}

#[test]
fn keys_keep_their_order_and_plays_bindings_outlast_a_reload() {
    let mut play = Play::new("input.bind('jump', { 'space', 'a', 'space' }) input.bind('fire', { 'f' })");
    let read = "table.concat(input.keys('jump'), ','), table.concat(input.keys('jump', 2), ','), input.keys('fire')[1]";
    assert_eq!(play.eval(read), "space,a space,a f");
    play.eval("input.bind('jump', { 'k' }, { player = 2 }) input.bind('fire', { 'g' })");
    play.folder.edit(MAIN, "'a', ", "'b', ");
    play.game.reload().unwrap();
    assert_eq!(play.eval(read), "space,b k g");
}

#[test]
fn a_label_follows_the_layout() {
    let mut play = Play::new("");
    let read = "input.label('w'), input.label('minus'), input.label('enter'), input.label('numpad7')";
    assert_eq!(play.eval(read), "W - Enter Num 7");
    input(&mut play, |input| {
        for (key, typed) in [("w", "z"), ("minus", "ß"), ("enter", "\r"), ("numpad7", "7")] {
            input.next.labels.set(Buttons::listed(key), typed);
        }
    });
    assert_eq!(play.eval(read), "Z ß Enter Num 7");
    assert_eq!(play.eval("input.label('shift_left'), input.label('pad_south')"), "Left Shift Pad A");
}

#[test]
fn a_finger_alone_is_also_the_mouse_and_a_tap_is_not_lost() {
    let mut play = Play::new(
        "input.bind('click', { 'mouse_left' })
        function fingers()
            local all = {}
            for _, it in input.touches() do table.insert(all, `{it.id}@{it.x} {it.pressed} {it.released}`) end
            return table.concat(all, ', '), input.down('click'), input.device(), (input.mouse())
        end",
    );
    let mut after = |events: &[(u32, Option<f64>)]| {
        input(&mut play, |it| events.iter().for_each(|(id, x)| it.touch(*id, x.map(DVec2::splat)))).eval("fingers()")
    };
    assert_eq!(after(&[(7, Some(5.0)), (7, None)]), "7@5 true true true touch 5");
    assert_eq!(after(&[]), " false touch 5");
    assert_eq!(after(&[(1, Some(1.0)), (2, Some(2.0))]), "1@1 true false, 2@2 true false true touch 1");
    assert_eq!(after(&[(1, None), (2, Some(9.0))]), "1@1 false true, 2@9 false false false touch 1");
    assert_eq!(play.key("z", true).ticks(1).eval("input.device(), input.last_key()"), "keyboard z 1");
    assert_eq!(play.ticks(1).eval("input.last_key()"), "nil");
}

#[test]
fn a_script_reads_back_what_it_set_until_the_player_changes_it() {
    let mut play = Play::new("");
    let read = "window.fullscreen(), window.scale(), window.cursor(), window.fill(), window.focused()";
    assert_eq!(play.eval(read), "false 4 true false true");
    play.eval("window.fullscreen(true) window.scale(2) window.cursor(false) window.fill(true) input.rumble(9, 1, 2)");
    assert_eq!(play.ticks(2).eval(read), "true 2 false true true");
    let mut asked = Requests { fullscreen: Some(true), scale: Some(2), ..Requests::default() };
    asked.rumble[1] = Some(Rumble { strength: 1.0, seconds: 1.0 });
    assert_eq!(play.game.take_requests(), asked);

    input(&mut play, |input| input.next.window = WindowStatus { fullscreen: true, focused: true, scale: 2 });
    input(&mut play, |input| input.next.window = WindowStatus { fullscreen: false, focused: false, scale: 3 });
    assert_eq!(play.eval(read), "false 3 false true false");
    play.game.silently(|game| game.eval("window.scale(5)")).unwrap();
    assert_eq!(play.game.take_requests(), Requests::default(), "neither reading nor rewinding asks for anything");
}

#[test]
fn wrong_arguments_are_named() {
    for (code, words) in [
        ("window.scale(0)", "a whole number from 1 to 64"),
        ("window.fullscreen('yes')", "expected true or false"),
        ("input.trigger('lfet')", "did you mean \"left\""),
        ("input.label('spcae')", "did you mean \"space\""),
        ("input.bind('a', {}, { player = 9 })", "from 1 to 8"),
    ] {
        let error = error_of(&format!("entity('game', {{ init = function() {code} end }})"));
        assert!(error.message.contains(words), "{error}");
    }
    let error = error_of("entity('game', { view = { draw = function() window.fill(true) end } })");
    assert!(error.message.contains("not allowed in draw"), "{error}");
}

const READER: &str = "entity('game', { update = function()
    local touch = input.touches()[1] or {}
    print(input.wheel(), input.aim(), input.trigger('left'), input.device(), input.label('q'), input.last_key(),
        touch.x, touch.pressed, touch.released, window.fullscreen(), window.focused(), window.scale())
    if world.tick() % 17 == 0 then window.scale(9) end
end })";

fn shuffle(input: &mut Input, rng: &mut fastrand::Rng) {
    match rng.u8(..8) {
        0 => input.next.wheel.y += rng.f64(),
        1 => input.next.players[1].aim.x = rng.f64(),
        2 => input.next.players[0].triggers[0] = rng.f64(),
        3 => input.next.labels.set(Buttons::listed("q"), rng.choice(["q", "a", "й"]).unwrap()),
        4 => input.touch(rng.u32(..2), rng.bool().then(|| DVec2::splat(rng.f64()))),
        5 => input.set_on_screen(Buttons::listed("pad_south"), rng.bool()),
        6 => input.set(0, Buttons::listed("z"), rng.bool()),
        _ => input.next.window = WindowStatus { fullscreen: rng.bool(), focused: rng.bool(), scale: rng.u32(..4) },
    }
}

#[test]
fn all_that_a_script_reads_replays_and_rewinds() {
    let (mut play, mut rng) = (Play::new(READER), fastrand::Rng::with_seed(5));
    let (mut recorder, mut frames, mut snapshot) = (Recorder::new(&play.game), Vec::new(), None);
    for tick in 0..300 {
        snapshot = snapshot.or_else(|| (tick == 100).then(|| play.game.snapshot().unwrap()));
        (0..rng.u8(..3)).for_each(|_| shuffle(&mut play.game.world_mut().input, &mut rng));
        frames.push(play.game.world().input.next.clone());
        recorder.note_input(&play.game, &frames[tick]);
        recorder.observe(&play.ticks(1).game);
    }
    recorder.finish(&play.game);
    let seen = play.printed();

    let mut again = Play::new(READER);
    Playback::parse("run", recorder.text().as_bytes()).unwrap().play(&mut again.game, None, false).unwrap();
    assert_eq!(again.printed(), seen);
    play.game.restore(&snapshot.unwrap()).unwrap();
    frames.drain(100..).for_each(|frame| play.game.tick_with(frame));
    assert_eq!(play.printed(), seen[100..]);
}

#[test]
fn a_test_stands_in_for_the_mouse_the_keyboard_the_sticks_and_a_finger() {
    let test = "test('all', function(t)
        t:mouse(12.5, 34) t:type('é\\n!') t:wheel(2) t:stick(-0.75, 0, 2) t:aim(0, 5) t:step()
        t:equal({ input.mouse() }, { 12, 34 })
        t:equal({ input.text(), input.wheel() }, { 'é!', 2, 0 })
        t:equal({ input.pressed('left', 2), input.vector(2) }, { true, -0.75, 0 })
        t:equal({ input.aim() }, { 0, 1 })
        t:touch(3, 4) t:step()
        t:equal(input.touches(), { { id = 1, x = 3, y = 4, pressed = true, released = false } })
        t:touch() t:step(2)
        t:equal({ input.text(), input.wheel(), input.touches() }, { '', 0, {} })
    end)";
    let folder = Folder::new(&[(MAIN, ""), ("tests/all.lua", test)]);
    let output = snout().arg("test").arg(folder.path()).output().unwrap();
    assert!(output.status.success(), "{}{}", stdout(&output), stderr(&output));
}
