//! What rewinds, reloads, edits and restarts do to a recording, and replaying one in a session.

use snout::recording_file::RecordingFile;
use snout_script::recording::{Playback, Recorder};

use crate::live::Live;
use crate::{FILE, MAIN, expect, read, replay, run, tally};

impl Live {
    /// The tally after 100 ticks, being recorded.
    fn recorded() -> Self {
        let mut live = Self::start(tally());
        live.record().ticks(10).key("right", true).ticks(40).key("z", true).ticks(50);
        live
    }

    fn record(&mut self) -> &mut Self {
        let recorder = self.session.recorder.insert(Recorder::new(&self.session.game));
        recorder.write_to(RecordingFile::create(&self.folder.path().join(FILE)).unwrap()).unwrap();
        self
    }

    /// Ends the run, and checks that its recording replays to the same hash.
    #[track_caller]
    fn expect_replay(&mut self, hash: &str, words: &str) {
        self.session.recorder.take().unwrap().finish(&self.session.game);
        assert_eq!(expect(replay(&self.folder), 0, words).trim(), hash);
    }

    fn hash(&self) -> String {
        format!("{:016x}", self.session.game.hash().unwrap())
    }

    fn notice(&mut self) -> String {
        self.session.advance(0);
        self.session.notice.take().unwrap().0.join("\n")
    }
}

#[test]
fn playing_on_from_the_past_cuts_the_recording_back() {
    let mut live = Live::recorded();
    live.session.seek(35);
    live.session.play_live();
    let hash = live.key("right", false).ticks(30).hash();
    assert_eq!(read(&live.folder, FILE).matches("saved").count(), 1);
    live.expect_replay(&hash, "up to tick 65");
}

#[test]
fn looking_at_the_past_leaves_the_recording_whole() {
    let mut live = Live::recorded();
    let hash = live.hash();
    live.session.seek(20);
    live.session.eval("game.total").unwrap();
    live.session.play_recorded();
    live.ticks(30).expect_replay(&hash, "up to tick 100");
}

#[test]
fn a_reload_ends_the_recording_wherever_the_game_is() {
    for tick in [100, 20] {
        let mut live = Live::recorded();
        let hash = live.hash();
        live.session.seek(tick);
        assert!(live.touch().contains("the recording ends at tick 100, because the game was reloaded"));
        live.session.play_live();
        live.ticks(10)
            .expect_replay(&hash, "because the game was reloaded\nthe game is the same as recorded up to tick 100");
    }
}

#[test]
fn a_save_that_does_not_load_leaves_the_recording_running() {
    let mut live = Live::recorded();
    live.try_save(|folder| folder.edit(MAIN, "tile(", "tile(((")).unwrap_err();
    let hash = live.ticks(10).hash();
    live.folder.edit(MAIN, "tile(((", "tile(");
    live.expect_replay(&hash, "up to tick 110");
}

#[test]
fn an_edit_ends_the_recording() {
    let mut live = Live::recorded();
    let hash = live.hash();
    live.session.eval("game.total = 0").unwrap();
    assert_eq!(live.notice(), "the recording ends at tick 100, because the game was edited");
    live.ticks(10).expect_replay(&hash, "up to tick 100");
}

#[test]
fn a_recording_goes_on_after_a_rewind_of_a_coroutine() {
    let mut live = Live::new(
        "local count = coroutine.wrap(function() for n = 1, 99 do coroutine.yield(n) end end)
        entity('game', { update = function(self) self.x = count() end })",
    );
    live.record().ticks(40).session.seek(5);
    live.session.play_live();
    let hash = live.ticks(55).hash();
    live.expect_replay(&hash, "up to tick 60");
}

#[test]
fn a_restart_starts_the_recording_again_and_keeps_the_last() {
    let mut live = Live::recorded();
    live.session.restart();
    assert!(live.notice().starts_with("the recording starts again; the run before is in "));
    let hash = live.key("z", true).ticks(45).hash();
    live.expect_replay(&hash, "up to tick 45");
    expect(
        run(&live.folder, "replay run.replay.bak --headless"),
        0,
        "ends at tick 100, because the game was restarted",
    );
}

#[test]
fn a_world_that_is_slow_to_hash_gets_fewer_hashes_and_if_nobody_asked_for_a_file_no_more() {
    for (values, has_file, hashes) in [(10, false, 20), (2000, false, 6), (9000, true, 2), (9000, false, 1)] {
        let mut live = Live::new(&format!("entity('game', {{ model = {{ list = table.create({values}, 1) }} }})"));
        let mut recorder = Recorder::new(&live.session.game);
        has_file
            .then(|| recorder.write_to(RecordingFile::create(&live.folder.path().join(FILE))?))
            .transpose()
            .unwrap();
        live.session.recorder = Some(recorder);
        let recorder = live.ticks(599).session.recorder.as_ref().unwrap();
        assert_eq!(recorder.text().matches("hash").count(), hashes, "{values} values");
    }
}

/// A session that replays what another recorded, after an edit to the game.
fn replaying(from: &str, to: &str) -> (Live, String) {
    let mut recorded = Live::recorded();
    recorded.session.recorder.take().unwrap().finish(&recorded.session.game);
    let playback = Playback::parse(FILE, read(&recorded.folder, FILE).as_bytes()).unwrap();
    let folder = tally();
    folder.edit(MAIN, from, to);
    let mut live = Live::with(folder, playback.options(snout::options()));
    live.session.replay(playback);
    (live, recorded.hash())
}

#[test]
fn a_replay_can_be_rewound_restarted_and_taken_over() {
    let (mut live, hash) = replaying("x - y", "x - y + 0");
    live.key("z", true).ticks(70).session.seek(5);
    live.session.play_recorded();
    assert_eq!(live.ticks(500).hash(), hash);
    assert!(live.notice().ends_with("up to tick 100") && live.session.timeline().unwrap().is_paused());
    live.session.restart();
    assert_eq!(live.ticks(500).hash(), hash);
    live.session.play_live();
    assert_eq!(live.ticks(5).eval("world.tick(), input.down('right')"), "105 false");
}

#[test]
fn a_replay_pauses_at_the_first_difference_and_can_go_on() {
    let (mut live, _) = replaying("\"bonus\") or 0", "\"bonus\") or 1");
    assert_eq!(live.ticks(500).eval("world.tick()"), "60");
    assert!(live.notice().contains("differs from the recording at tick 60") && live.session.difference.is_some());
    live.session.play_recorded();
    assert_eq!(live.ticks(500).eval("world.tick()"), "100");
}
