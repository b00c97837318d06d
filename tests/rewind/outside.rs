//! Ticks that are run again have no side effects outside the game: no prints, no sounds, no saves.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use snout::audio::Mixer;
use snout_script::Options;
use snout_script::audio::SoundEvent;

use crate::common::{Folder, Play, repository, with_mixer, with_saves};
use crate::{Live, MAIN};

#[test]
fn a_seek_prints_nothing_and_a_replay_prints_again() {
    let lines = Rc::new(Cell::new(0));
    let counter = Rc::clone(&lines);
    let options = Options { print: Rc::new(move |_| counter.set(counter.get() + 1)), ..snout::options() };
    let mut live = Live::with(Folder::new(&[(MAIN, "entity('game', { update = print })")]), options);
    live.ticks(50).seek(20).seek(45).seek(50).seek(40);
    assert_eq!(lines.get(), 50);
    live.replay(10);
    assert_eq!(lines.get(), 60);
}

#[test]
fn saved_data_goes_back_and_its_file_follows_only_when_play_goes_on() {
    let main = "entity('game', { update = function()
        if world.tick() > 10 then save.set('n', (save.get('n') or 0) + 1) end
    end })";
    let saves = Folder::new(&[("game-a/game.save", "{\"format\":1}\n[\"n\",100]\n")]);
    let on_disk = || std::fs::read_to_string(saves.path().join("game-a/game.save")).unwrap();
    let options = with_saves(saves.path(), "a");
    let mut live = Live::with(Folder::new(&[(MAIN, main)]), options);
    assert_eq!(live.ticks(30).seek(15).eval("save.get('n')"), "105");
    assert_eq!(live.seek(5).eval("save.get('n')"), "100");
    assert!(on_disk().contains("120"));
    live.play_on(1);
    assert!(on_disk().contains("100"));
}

#[test]
fn a_seek_is_silent_and_brings_the_music_and_the_volume_of_its_tick() {
    let main = "entity('game', { update = function()
        if world.tick() == 10 then audio.play('tune.ogg', { loop = true }) end
        if world.tick() == 20 then audio.stop() end
        if world.tick() == 30 then audio.music('tune.ogg') audio.volume(0.5) end
        if world.tick() == 40 then audio.music(nil) end
    end })";
    let folder = Folder::new(&[(MAIN, main)]);
    folder.write("assets/tune.ogg", std::fs::read(repository().join("assets/sounds/maze.ogg")).unwrap());
    let (options, mut mixer) = with_mixer();
    let mut is_heard = || {
        let mut samples = vec![0.0; Mixer::RATE as usize / 2];
        samples.chunks_mut(960).for_each(|period| mixer.fill(period));
        samples[samples.len() / 2..].iter().any(|sample| sample.abs() > 0.001)
    };
    let mut live = Live::with(folder, options);
    live.ticks(50);
    for (tick, volume, music) in [(15, "1", false), (35, "0.5", true), (5, "1", false), (45, "0.5", false)] {
        assert_eq!((&*live.seek(tick).eval("audio.volume()"), is_heard()), (volume, music), "at tick {tick}");
    }
    live.seek(5).replay(10);
    assert!(is_heard());
    live.seek(5);
    assert!(!is_heard());
}

#[test]
fn silent_ticks_send_no_sound_events_but_their_outcome() {
    let folder = Folder::new(&[(MAIN, "entity('game', {})")]);
    folder.write("assets/tune.ogg", std::fs::read(repository().join("assets/sounds/maze.ogg")).unwrap());
    let events = Rc::new(RefCell::new(Vec::new()));
    let sent = Rc::clone(&events);
    let options = Options { audio: Some(Rc::new(move |event| sent.borrow_mut().push(event))), ..snout::options() };
    let mut play = Play::start(folder, options).checked();
    assert!(matches!(events.take()[..], [SoundEvent::Reset]));

    play.game.silently(|game| {
        game.eval("audio.play('tune.ogg') audio.music('tune.ogg', { fade = 2 }) audio.volume(0.5)").unwrap();
        assert!(events.borrow().is_empty());
    });
    assert!(matches!(
        events.take()[..],
        [
            SoundEvent::Volume { volume: 0.5, .. },
            SoundEvent::Volume { volume: 0.5, .. },
            SoundEvent::StopEffects,
            SoundEvent::Music { music: Some(_), fade: 0.0 },
        ]
    ));
}
