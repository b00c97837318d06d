//! Sound, as the samples that a device would be given.

mod common;

use std::f32::consts::{SQRT_2, TAU};

use common::{Folder, Play};
use snout::audio::Mixer;
use snout_assets::limits::FILE_FRAMES;
use snout_assets::sound::decode;
use snout_sim::Rng;

const RATE: usize = Mixer::RATE as usize;

/// A WAV file of floats.
fn wav(rate: u32, channels: u16, samples: impl IntoIterator<Item = f32>) -> Vec<u8> {
    let data: Vec<u8> = samples.into_iter().flat_map(f32::to_le_bytes).collect();
    [header(3, 32, rate, channels, data.len() as u32), data].concat()
}

fn header(format: u16, bits: u16, rate: u32, channels: u16, length: u32) -> Vec<u8> {
    let (block, halves) = (channels * bits / 8, |low: u16, high: u16| u32::from(low) | u32::from(high) << 16);
    let fields = [16, halves(format, channels), rate, rate * u32::from(block), halves(block, bits)];
    let (whole, fields) = (length.saturating_add(36).to_le_bytes(), fields.map(u32::to_le_bytes));
    [b"RIFF", &whole[..], b"WAVEfmt ", fields.as_flattened(), b"data", &length.to_le_bytes()].concat()
}

/// A second that stays at one level, so that a sample of the mix says how loud each part is.
fn level(left: f32, right: f32) -> Vec<u8> {
    wav(8000, 2, [left, right].repeat(8000))
}

/// A second that rises from 0, so that a sample of the mix says how far it has got.
fn ramp(top: f32) -> Vec<u8> {
    wav(8000, 1, (0..8000).map(|index| top * index as f32 / 8000.0))
}

fn pack(main: &str) -> Folder {
    let folder = Folder::new(&[("scripts/main.lua", main)]);
    folder.write("assets/both.wav", level(0.25, 0.25));
    folder.write("assets/left.wav", level(0.5, 0.0));
    folder.write("assets/right.wav", level(0.0, 0.5));
    folder.write("assets/ramp.wav", ramp(1.0));
    folder
}

struct Listener {
    play: Play,
    mixer: Mixer,
}

impl Listener {
    fn new() -> Self {
        Self::with("entity('game', {})")
    }

    fn with(main: &str) -> Self {
        let (options, mixer) = common::with_mixer();
        Self { play: Play::start(pack(main), options).checked(), mixer }
    }

    /// In a tick of its own.
    #[track_caller]
    fn run(&mut self, code: &str) -> &mut Self {
        self.play.ticks(1).eval(code);
        self
    }

    fn listen(&mut self, seconds: f32) -> Vec<[f32; 2]> {
        let mut frames = vec![[f32::NAN; 2]; (seconds * RATE as f32).round() as usize];
        frames.chunks_mut(RATE / 100).for_each(|period| self.mixer.fill(period.as_flattened_mut()));
        frames
    }

    /// Checks the last sample of the next stretch of time.
    #[track_caller]
    fn expect(&mut self, seconds: f32, expected: [f32; 2]) -> &mut Self {
        let heard = self.listen(seconds).pop().unwrap();
        assert!((0..2).all(|side| (heard[side] - expected[side]).abs() < 0.002), "{heard:?} is not {expected:?}");
        self
    }

    #[track_caller]
    fn error(&mut self, code: &str) -> String {
        self.play.game.eval(code).unwrap_err().to_string()
    }
}

const SILENCE: [f32; 2] = [0.0; 2];

#[test]
fn an_effect_comes_out_sample_for_sample_and_ends() {
    let mut rng = Rng::with_seed(1);
    let noise: Vec<[f32; 2]> = (0..480).map(|_| [rng.f32() - 0.5, rng.f32() - 0.5]).collect();
    let mut listener = Listener::new();
    listener.play.folder.write("assets/noise.wav", wav(Mixer::RATE, 2, noise.concat()));
    listener.play.game.has_changed();
    let heard = listener.run("audio.play('noise.wav')").listen(0.02);
    let expected = [noise, vec![SILENCE; 480]].concat().concat();
    assert!(heard.concat().iter().zip(expected).all(|(heard, expected)| (heard - expected).abs() < 1e-5));
}

#[test]
fn effects_add_up_at_their_volumes_and_never_pass_full_scale() {
    let mut listener = Listener::new();
    listener.run("audio.play('left.wav', { volume = 0.5 }) audio.play('both.wav')").expect(0.1, [0.5, 0.25]);
    listener.run("audio.play('right.wav', { volume = 0 })").expect(0.1, [0.5, 0.25]);
    listener.run("audio.play('right.wav', { volume = 16 })").expect(0.1, [0.5, 1.0]);
}

#[test]
fn panning_keeps_the_power() {
    let whole = 0.25 * SQRT_2;
    for (pan, heard) in [(-1.0, [whole, 0.0]), (0.5, [whole * 0.5, whole * 0.75f32.sqrt()]), (7.0, [0.0, whole])] {
        Listener::new().run(&format!("audio.play('both.wav', {{ pan = {pan} }})")).expect(0.1, heard);
    }
}

#[test]
fn pitch_sets_frequency_and_length_at_any_sample_rate() {
    for (rate, pitch) in [(11_025, 1.0), (44_100, 2.0), (96_000, 0.5)] {
        let mut listener = Listener::new();
        let tone = (0..rate / 5).map(|index| 0.5 * (TAU * 440.0 * index as f32 / rate as f32).sin());
        listener.play.folder.write("assets/tone.wav", wav(rate, 1, tone));
        listener.play.game.has_changed();
        let heard = listener.run(&format!("audio.play('tone.wav', {{ pitch = {pitch} }})")).listen(0.5);
        let end = (0.2 / pitch * RATE as f32) as usize;
        for (index, [left, right]) in heard[..end - 20].iter().enumerate().skip(20) {
            let expected = 0.5 * (TAU * 440.0 * pitch * index as f32 / RATE as f32).sin();
            assert!((left - expected).abs() < 0.002 && left == right, "{rate} Hz, sample {index}");
        }
        assert!(heard[end + 20..].iter().all(|frame| *frame == SILENCE));
    }
}

#[test]
fn music_loops_with_no_gap_unless_told_not_to() {
    let heard = Listener::new().run("audio.music('both.wav')").listen(2.1);
    assert!(heard[20..].iter().all(|[left, _]| (left - 0.25).abs() < 1e-6));
    Listener::new().run("audio.music('ramp.wav')").expect(1.25, [0.25; 2]);
    Listener::new().run("audio.play('ramp.wav', { loop = true })").expect(1.25, [0.25; 2]);

    let (mut listener, once) = (Listener::new(), "audio.music('ramp.wav', { loop = false })");
    listener.run(once).expect(1.25, SILENCE).run(once).expect(0.5, [0.5; 2]);
}

#[test]
fn asking_for_the_same_music_changes_only_its_settings() {
    let mut listener = Listener::new();
    listener.run("audio.music('ramp.wav')").expect(0.2, [0.2; 2]);
    listener.run("audio.music('./ramp.wav')").expect(0.2, [0.4; 2]);
    listener.run("audio.music('ramp.wav', { volume = 0.5, loop = false })").expect(0.2, [0.3; 2]).expect(0.6, SILENCE);
}

#[test]
fn a_cross_fade_is_smooth_and_has_no_dip() {
    let mut listener = Listener::new();
    listener.run("audio.music('left.wav')").expect(0.1, [0.5, 0.0]);
    // Asking every frame must not start it over.
    let heard: Vec<_> =
        (0..50).flat_map(|_| listener.run("audio.music('right.wav', { fade = 0.5 })").listen(0.01)).collect();
    for pair in heard[20..].windows(2) {
        let (fall, rise) = (pair[0][0] - pair[1][0], pair[1][1] - pair[0][1]);
        assert!((-1e-6..0.002).contains(&fall) && (-1e-6..0.002).contains(&rise), "{pair:?}");
        assert!((0.45..0.52).contains(&pair[0][0].hypot(pair[0][1])), "{pair:?}");
    }
    assert!(heard[heard.len() / 2].iter().all(|side| (0.3..0.35).contains(side)));
    listener.expect(0.02, [0.0, 0.5]);
    listener.run("audio.music(nil, { fade = 0.2 })").expect(0.1, [0.0, 0.325]).expect(0.11, SILENCE);
}

#[test]
fn stop_ends_one_file_or_all_without_a_click() {
    let mut listener = Listener::new();
    listener.run("audio.play('left.wav') audio.play('both.wav') audio.music('right.wav')").expect(0.1, [0.75, 0.75]);
    let heard = listener.run("audio.stop('left.wav')").listen(0.02);
    assert!(heard.windows(2).all(|pair| (pair[0][0] - pair[1][0]).abs() < 0.01), "{heard:?}");
    listener.expect(0.01, [0.25, 0.75]);
    listener.run("audio.stop(nil, { fade = 60 })").expect(0.1, [0.25, 0.75]);
    listener.run("audio.stop()").expect(0.02, SILENCE);
    listener.run("audio.music('right.wav')").expect(0.02, [0.0, 0.5]);
}

#[test]
fn music_plays_its_intro_once_and_loops_between_its_points() {
    let (mut listener, music) = (Listener::new(), "audio.music('ramp.wav', { loop_start = 0.5, loop_end = 0.75 })");
    listener.run(music).expect(0.2, [0.2; 2]).expect(0.6, [0.55; 2]).run(music).expect(2.6, [0.65; 2]);
    // Without the loop it goes on to its ending.
    listener.run("audio.music('ramp.wav', { loop = false })").expect(0.25, [0.9; 2]).expect(0.2, SILENCE);
    Listener::new().run("audio.play('ramp.wav', { loop_start = 0.5, loop_end = 1.004 })").expect(1.1, [0.6; 2]);
}

#[test]
fn loop_points_are_exact_to_the_sample() {
    let mut listener = Listener::new();
    listener.play.folder.write("assets/steps.wav", wav(Mixer::RATE, 1, (0..100).map(|index| index as f32 / 100.0)));
    listener.play.game.has_changed();
    let heard =
        listener.run("audio.music('steps.wav', { loop_start = 29 / 48000, loop_end = 57 / 48000 })").listen(0.01);
    let expected: Vec<f32> = (0..29).chain((29..57).cycle()).take(480).map(|index| index as f32).collect();
    assert_eq!(heard.iter().map(|[left, _]| (left * 100.0).round()).collect::<Vec<_>>(), expected);
}

#[test]
fn loop_points_outside_a_reloaded_file_loop_all_of_it() {
    let mut listener = Listener::new();
    listener.run("audio.music('ramp.wav', { loop_start = 0.5 })").expect(0.6, [0.6; 2]);
    listener.play.folder.write("assets/ramp.wav", wav(8000, 1, [0.125; 80]));
    listener.play.game.reload().unwrap();
    listener.expect(0.1, [0.125; 2]);
}

const TWO_VOICES: &str = "entity('game', { model = { a = 0, b = 0 } })";

#[test]
fn a_voice_is_stopped_or_changed_alone() {
    let mut listener = Listener::with(TWO_VOICES);
    listener.run("game.a = audio.play('both.wav', { loop = true })");
    listener.run("game.b = audio.play('both.wav', { loop = true })").expect(0.1, [0.5; 2]);
    listener.run("audio.change(game.a, { volume = 0.5 })").expect(0.1, [0.375; 2]);
    listener.run("audio.change(game.a, { pan = -1 })").expect(0.1, [0.25 + 0.125 * SQRT_2, 0.25]);
    listener.play.folder.write("assets/both.wav", level(0.125, 0.125));
    listener.play.game.reload().unwrap();
    listener.run("audio.stop(game.a)").expect(0.1, [0.125; 2]);
    listener.run("audio.stop(game.a) audio.change(game.a, { volume = 1 }) audio.stop(999)").expect(0.1, [0.125; 2]);
}

#[test]
fn a_change_asked_for_every_tick_takes_its_fade_once() {
    let mut listener = Listener::with(TWO_VOICES);
    listener.run("game.a = audio.play('ramp.wav')").expect(0.1, [0.1; 2]);
    for _ in 0..19 {
        listener.run("audio.change(game.a, { pitch = 3, fade = 0.2 })").listen(0.01);
    }
    listener.expect(0.01, [0.5; 2]).expect(0.1, [0.8; 2]);
}

#[test]
fn plays_that_sound_as_one_keep_their_own_voices() {
    let mut listener = Listener::with(TWO_VOICES);
    let both = "game.a, game.b = audio.play('ramp.wav'), audio.play('ramp.wav')";
    listener.run(both).expect(0.1, [0.1; 2]).run("audio.stop(game.a)").expect(0.1, [0.2; 2]);
    listener.run("audio.stop(game.b)").expect(0.1, SILENCE);

    // The mixer reports its position at the start of each hundredth of a second.
    listener.run(both).expect(0.21, [0.21; 2]).run("audio.change(game.b, { volume = 0.5 })");
    listener.expect(0.2, [0.41 + 0.2; 2]).run("audio.stop(game.a)").expect(0.2, [0.3; 2]);
}

#[test]
fn voices_are_numbered_alike_with_no_device_and_after_a_rewind() {
    for options in [common::with_mixer().0, snout::options()] {
        let mut play = Play::start(pack(TWO_VOICES), options);
        assert_eq!(play.eval("audio.play('left.wav'), audio.play('left.wav')"), "1 2");
        let snapshot = play.game.snapshot().unwrap();
        assert_eq!(play.eval("audio.play('left.wav')"), "3");
        play.game.restore(&snapshot).unwrap();
        assert_eq!(play.eval("audio.play('left.wav')"), "3");
    }
}

#[test]
fn volumes_multiply_and_apply_to_what_is_playing() {
    let mut listener = Listener::new();
    listener.run("audio.volume(0, 'music') audio.music('right.wav') audio.play('left.wav')");
    assert!(listener.listen(0.1).iter().all(|[_, right]| *right == 0.0));
    listener.run("audio.volume(0.5, 'music')").expect(0.1, [0.5, 0.25]);
    listener.run("audio.volume(0.5) audio.volume(0.2, 'effects')").expect(0.1, [0.05, 0.125]);
    assert_eq!(listener.play.eval("audio.volume(), audio.volume(nil, 'effects'), audio.volume(-0.1)"), "0.5 0.2 0");
}

#[test]
fn a_flood_of_effects_is_no_louder_than_a_few() {
    let mut listener = Listener::new();
    listener.run("for _ = 1, 1000 do audio.play('left.wav') end").expect(0.05, [0.5, 0.0]);
    let flood = "for i = 1, 1000 do audio.play('right.wav', { volume = 0.1, pitch = 1 + i / 1000 }) end";
    for _ in 0..3 {
        listener.run(flood).expect(0.05, [0.5, 8.0 * 0.05]);
    }

    // Past 64 in all, the oldest are stolen.
    (0..70).for_each(|index| listener.play.folder.write(&format!("assets/{index}.wav"), level(0.0, 0.01)));
    listener.play.game.has_changed();
    listener.run("for i = 0, 69 do audio.play(i .. '.wav') end").expect(0.05, [0.0, 0.64]);
}

#[test]
fn a_saved_sound_is_swapped_in_where_it_had_got_to() {
    let mut listener = Listener::new();
    listener.run("audio.music('ramp.wav')").expect(0.4, [0.4; 2]);
    listener.play.folder.write("assets/ramp.wav", ramp(-1.0));
    listener.play.game.reload().unwrap();
    // The mixer reports its position at the start of each hundredth of a second.
    listener.expect(0.21, [-0.6; 2]).expect(0.5, [-0.1; 2]);

    listener.play.folder.write("assets/ramp.wav", wav(8000, 1, [0.125; 80]));
    listener.play.game.reload().unwrap();
    listener.expect(0.1, [0.125; 2]);
}

#[test]
fn a_reload_that_fails_changes_no_sound() {
    let mut listener = Listener::new();
    listener.run("audio.music('both.wav')").expect(0.1, [0.25; 2]);
    listener.play.folder.write("assets/both.wav", &level(0.5, 0.5)[..1000]);
    assert!(listener.play.game.reload().unwrap_err().to_string().contains("assets/both.wav: the sound is cut short"));
    listener.expect(0.1, [0.25; 2]);

    listener.play.folder.write("assets/both.wav", level(0.5, 0.5));
    listener.play.folder.write("scripts/main.lua", "entity('game', {");
    listener.play.game.reload().unwrap_err();
    listener.expect(0.1, [0.25; 2]);

    listener.play.folder.write("scripts/main.lua", "audio.load('both.wav') entity('game', {})");
    listener.play.game.reload().unwrap();
    listener.expect(0.1, [0.5; 2]);
}

#[test]
fn a_restart_ends_the_old_sound_and_not_the_new() {
    let mut listener = Listener::with("entity('game', { init = function() audio.music('left.wav') end })");
    // More often than the mixer has room for tracks.
    for _ in 0..70 {
        listener.run("audio.play('right.wav') audio.volume(0.5)").expect(0.02, [0.25, 0.25]);
        listener.play.game.restart();
        listener.expect(0.02, [0.5, 0.0]);
    }
}

#[test]
fn sound_leaves_the_world_alone() {
    let game = |sound| {
        format!(
            "entity('game', {{ model = {{ n = 0 }}, update = function(self) {sound} self.n += math.random() end }})"
        )
    };
    let noisy = game("audio.play('left.wav') audio.music('ramp.wav') audio.volume(0.3)");
    let mut games = [Listener::with(&noisy).play, Play::start(pack(&noisy), snout::options()), Play::new(&game(""))];
    let hashes = games.each_mut().map(|play| play.ticks(30).game.hash().unwrap());
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn mistakes_get_the_same_errors_with_no_device() {
    let cases = [
        ("audio.play('lefty.wav')", "unknown asset \"lefty.wav\"; did you mean \"left.wav\"?"),
        ("audio.stop('Left.wav')", "letter case matters"),
        ("audio.music('../../a.ogg')", "leads out of the pack"),
        ("audio.load('../scripts/main.lua')", "scripts/main.lua: this is not a WAV, Ogg Vorbis, MP3 or FLAC sound"),
        ("audio.play()", "argument 1 of audio.play must be a string, not nil"),
        ("audio.play('left.wav', { volum = 1 })", "did you mean \"volume\"?"),
        ("audio.play('left.wav', { volume = 80 })", "expected a number from 0 to 16, not 80"),
        ("audio.play('left.wav', { pitch = 0 })", "expected a number from 0.0625 to 16, not 0"),
        ("audio.play('left.wav', { pan = 0 / 0 })", "expected a finite number"),
        ("audio.music('left.wav', { fade = -1 })", "expected a number from 0 to 3600"),
        (
            "audio.music('left.wav', { loop_start = 4000 })",
            "in seconds, from 0 to the 1.000 that assets/left.wav lasts",
        ),
        ("audio.play('left.wav', { loop_end = 2 })", "in seconds, from 0 to the 1.000"),
        ("audio.music('left.wav', { loop_start = 0.5, loop_end = 0.5 })", "must be after loop_start"),
        ("audio.change(nil, { volume = 1 })", "argument 1 of audio.change must be a voice from audio.play, not nil"),
        ("audio.stop(0.5)", "must be a path, a voice from audio.play, or nil, not 0.5"),
        ("audio.volume(1, 'effect')", "did you mean \"effects\"?"),
    ];
    let (mut listener, mut silent) = (Listener::new(), Play::start(pack("entity('game', {})"), snout::options()));
    for (code, message) in cases {
        let error = listener.error(code);
        assert!(error.starts_with("eval:1: ") && error.contains(message), "{error}");
        assert_eq!(silent.game.eval(code).unwrap_err().to_string(), error);
    }
    assert!(common::error_of("audio.music('a.ogg')").message.contains("not allowed at top level"));
    let drawing = "entity('game', { view = { draw = function() audio.volume(audio.volume()) end } })";
    assert!(common::error_of(drawing).message.contains("not allowed in draw"));
}

#[test]
fn a_bad_file_is_refused_by_name() {
    let too_long = FILE_FRAMES as u32 + 2;
    let cases = [
        (Vec::new(), "not a WAV, Ogg Vorbis, MP3 or FLAC sound"),
        (ramp(1.0)[..30].to_vec(), "cut short"),
        (ramp(1.0)[..32_040].to_vec(), "cut short"),
        ([header(1, 8, 8000, 1, too_long), vec![0; too_long as usize]].concat(), "too long"),
        (wav(8000, 6, [0.0; 60]), "6 channels; save it as mono or stereo"),
        (wav(4_000_000, 1, [0.0; 60]), "the sample rate is 4000000 Hz"),
        (wav(0, 1, [0.0; 60]), ""),
    ];
    for (bytes, message) in cases {
        let folder = pack("\naudio.load('bad.wav')");
        folder.write("assets/bad.wav", bytes);
        let error = Play::start(folder, snout::options()).game.error().expect(message).to_string();
        assert!(error.starts_with("scripts/main.lua:2: assets/bad.wav: ") && error.contains(message), "{error}");
    }
}

#[test]
fn empty_and_wild_samples_do_no_harm() {
    let mut listener = Listener::new();
    listener.play.folder.write("assets/left.wav", wav(8000, 1, []));
    listener.play.folder.write("assets/right.wav", wav(8000, 2, [f32::NAN, f32::INFINITY].repeat(800)));
    listener.run("audio.music('left.wav') audio.play('right.wav', { volume = 0.5 }) audio.play('both.wav')");
    listener.expect(0.05, [0.25, 0.75]);
}

#[test]
fn a_wav_written_to_a_pipe_has_no_length_and_plays_whole() {
    let bytes = [header(1, 16, 8000, 1, u32::MAX), vec![0; 6000]].concat();
    assert_eq!(decode(bytes).unwrap().frames.len(), 3000);
}

/// Each copy is cut or has bytes changed. One that is cut within its samples must be refused.
fn survives_damage(bytes: &[u8], rounds: usize) {
    let (mut rng, whole) = (Rng::with_seed(5), decode(bytes.to_vec()).unwrap().frames.len());
    for _ in 0..rounds {
        let cut = rng.usize(..bytes.len());
        assert!(decode(bytes[..cut].to_vec()).ok().is_none_or(|sound| sound.frames.len() == whole), "cut at {cut}");
        let mut changed = bytes.to_vec();
        for _ in 0..rng.usize(1..4) {
            let reach = [64, bytes.len()][rng.usize(..2)].min(bytes.len());
            changed[rng.usize(..reach)] = [0, 1, 255, rng.u8(..)][rng.usize(..4)];
        }
        assert!(decode(changed).iter().flat_map(|sound| &*sound.frames).all(|frame| frame.left.abs() <= 1.0));
    }
}

#[test]
fn a_damaged_wav_never_panics() {
    for (format, bits) in [(1, 8), (1, 24), (3, 32)] {
        survives_damage(&[header(format, bits, 8000, 2, 240), vec![77; 240]].concat(), 1000);
    }
}

#[test]
#[ignore = "needs the files in SNOUT_CORPUS"]
fn a_damaged_ogg_from_the_corpus_never_panics() {
    let corpus = common::corpus("audio");
    for (file, rounds) in [("jump.ogg", 60), ("beep3.ogg", 6)] {
        survives_damage(&std::fs::read(corpus.join(file)).unwrap(), rounds);
    }
}

/// From `sox FILE -n stat`: channels, rate, samples, and the greatest, least and RMS amplitudes.
const SOX: &str = "
audacity16bit.wav 1 44100 132300 0.999969 -1.000000 0.707107
pcmwaveformat-16bit-44100Hz-mono-extra.wav 1 44100 4 0.000153 -0.000214 0.000142
pcmwaveformat-16bit-44100Hz-mono.wav 1 44100 4 0.000153 -0.000214 0.000142
pcmwaveformat-24bit-4byte-48kHz-stereo.wav 2 48000 4 0.703491 -0.007813 0.351773
pcmwaveformat-8bit-44100Hz-mono.wav 1 44100 4 0.695313 -0.992188 0.644472
pop.wav 1 44100 100 0.999939 -0.999908 0.707871
waveformatex-16bit-44100Hz-mono-extra.wav 1 44100 4 0.000153 -0.000214 0.000142
waveformatex-16bit-44100Hz-mono.wav 1 44100 4 0.000153 -0.000214 0.000142
waveformatex-16bit-44100Hz-stereo.wav 2 44100 8 0.000519 -0.000580 0.000346
waveformatex-8bit-11025Hz-mono.wav 1 11025 4 -1.000000 -1.000000 1.000000
waveformatex-ieeefloat-44100Hz-mono.wav 1 44100 4 1.000000 -1.000000 1.000000
waveformatextensible-24bit-192kHz-mono.wav 1 192000 4 0.996091 -0.749998 0.671695
waveformatextensible-32bit-48kHz-stereo.wav 2 48000 4 0.015640 -1.000000 0.500061
waveformatextensible-ieeefloat-44100Hz-mono.wav 1 44100 4 1.000000 -1.000000 1.000000
beep3.ogg 1 44100 441000 0.825043 -0.817200 0.570300
coin.ogg 2 44100 25286 0.265198 -0.257111 0.040814
jump.ogg 1 44100 7403 0.437836 -0.427948 0.118618
";

#[test]
#[ignore = "needs the files in SNOUT_CORPUS"]
fn the_corpus_matches_sox() {
    let corpus = common::corpus("audio");
    let mut wrong = Vec::new();
    for (file, figures) in SOX.lines().filter_map(|line| line.split_once(' ')) {
        let expected: Vec<f64> = figures.split(' ').map(|figure| figure.parse().unwrap()).collect();
        let found = decode(std::fs::read(corpus.join(file)).unwrap()).map(|sound| {
            let sides = sound.frames.iter().flat_map(|frame| [frame.left, frame.right]);
            let samples: Vec<f64> = sides.map(f64::from).collect();
            let rms = (samples.iter().map(|sample| sample * sample).sum::<f64>() / samples.len() as f64).sqrt();
            let [most, least] = [f64::max, f64::min].map(|pick| samples.iter().copied().reduce(pick).unwrap_or(0.0));
            [sound.sample_rate.into(), sound.frames.len() as f64 * expected[0], most, least, rms]
        });
        // sox decodes Vorbis to 16 bits.
        let tolerance = if file.ends_with(".ogg") { 4e-5 } else { 1e-6 };
        if !found.as_ref().is_ok_and(|found| found.iter().zip(&expected[1..]).all(|(a, b)| (a - b).abs() < tolerance)) {
            wrong.push(format!("{file}: {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
