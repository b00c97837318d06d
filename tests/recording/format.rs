//! Files that are old, new, cut short, damaged or hostile.

use snout_script::recording::{MOST_BYTES, Playback};
use snout_script::{Game, Result};
use snout_sim::Rng;

use crate::common::Folder;
use crate::{FILE, expect, replay, run, tally};

/// It is never made again: every later release must play what the first one recorded.
const FIXTURE: &str = include_str!("../fixtures/format-1.replay");

/// Returns the last tick, and what was said of it.
fn play(folder: &Folder, bytes: &[u8]) -> Result<(u32, String)> {
    let mut playback = Playback::parse(FILE, bytes)?;
    let mut game = Game::start(vec![snout::folder::open(folder.path())?], playback.options(snout::options()));
    let said = playback.play(&mut game, Some(1000), false)?.join("\n");
    Ok((game.world().tick, said))
}

#[test]
fn a_recording_of_format_1_plays_however_its_lines_end() {
    let folder = tally();
    for text in
        [FIXTURE.to_owned(), format!("\u{feff}{}\r\n", FIXTURE.replace('\n', "\r\n")), FIXTURE.trim().to_owned()]
    {
        folder.write(FILE, text);
        expect(replay(&folder), 0, "because the run ended\nthe game is the same as recorded up to tick 100");
    }
}

#[test]
fn every_part_of_the_fixture_counts() {
    let folder = tally();
    let changes =
        [(":7,", ":8,"), ("\"5\"", "\"6\""), ("1000]", "1001]"), ("right", "left"), ("0.25", "0.5"), ("é", "e")];
    for (from, to) in changes.into_iter().chain([("[12.0,", "[13.0,"), ("\"released\":\"z ", "\"released\":\"")]) {
        assert!(FIXTURE.contains(from), "{from}");
        let error = play(&folder, FIXTURE.replace(from, to).as_bytes()).unwrap_err();
        assert!(error.message.contains("differs"), "{from}: {error}");
    }
}

#[test]
fn a_recording_cut_anywhere_plays_up_to_its_last_whole_line() {
    let (folder, header) = (tally(), FIXTURE.find('\n').unwrap());
    assert!(play(&folder, &FIXTURE.as_bytes()[..header - 1]).unwrap_err().message.contains("not a recording"));
    let mut start = header + 1;
    let mut last_whole = 0;
    for line in FIXTURE[start..].lines() {
        for cut in [start, start + 1, start + line.len() / 2, start + line.len() - 1] {
            let (tick, said) = play(&folder, &FIXTURE.as_bytes()[..cut]).unwrap();
            assert!(tick == last_whole && said.contains("cut short"), "at byte {cut}: {tick}, {said}");
        }
        last_whole = line[1..line.find(',').unwrap()].parse().unwrap();
        start += line.len() + 1;
    }
    assert_eq!(last_whole, 100);
}

#[test]
fn a_newer_format_is_refused() {
    let folder = tally();
    folder.write(FILE, "{\"format\":2,\"anything\":[]}\nelse");
    expect(replay(&folder), 1, "run.replay: the recording has format 2, which is from a newer Snout");
}

#[test]
fn damage_is_named_with_its_line() {
    let header = FIXTURE.lines().next().unwrap();
    let deep = format!(
        "[1,{{\"saved\":{{\"of\":\"game\",\"data\":[[\"a\",{}{}]]}}}}]",
        "[".repeat(99_999),
        "]".repeat(99_999)
    );
    let cases = [
        ("nonsense", "expected ident"),
        (r#"[1,{"hash":"1"}"#, "EOF"),
        (r#"[1,{"teleport":1}]"#, "unknown variant `teleport`"),
        (r#"[1,{"hash":"\u001b[2J"}]"#, "\" [2J\" is not a hash"),
        (r#"[-1,{"hash":"1"}]"#, "expected u32"),
        (r#"[4294967295,{"hash":"1"}]"#, "past the limit"),
        (r#"[1,{"input":{"players":[{"number":0}]}}]"#, "from 1 to 8, not 0"),
        (r#"[1,{"input":{"players":[{"number":9}]}}]"#, "from 1 to 8, not 9"),
        (r#"[1,{"input":{"players":[{"number":1,"held":"lfet"}]}}]"#, "did you mean \"left\""),
        (r#"[1,{"input":{"players":[{"number":1,"held":"\u001b[2Jaaaaaaaa"}]}}]"#, "unknown key \" [2J"),
        (r#"[1,{"input":{"players":[{"number":1,"stick":[2,0]}]}}]"#, "the stick is out of range"),
        (r#"[1,{"input":{"mouse":[1e300,0]}}]"#, "the mouse is out of range"),
        (r#"[1,{"saved":{"of":"game","data":[1]}}]"#, "a list of [key, value]"),
        (&deep, "a list of [key, value]"),
    ];
    let error_of =
        |lines: &str| Playback::parse(FILE, format!("{header}\n{lines}\n").as_bytes()).err().unwrap().to_string();
    for (line, words) in cases {
        let error = error_of(&format!("{line}\n[9,{{\"end\":\"\"}}]"));
        assert!(error.starts_with("run.replay:2: the recording is damaged: ") && error.contains(words), "{error}");
    }
    assert!(
        error_of("[2,{\"hash\":\"1\"}]\n\n[1,{\"hash\":\"1\"}]").contains(":4: the recording is damaged: tick 1 comes")
    );
    assert!(error_of("[1,{\"end\":\"\"}]\n[1,{\"hash\":\"1\"}]").contains("more after its end"));
}

#[test]
fn other_files_are_refused() {
    let folder = tally();
    for bytes in [&b""[..], b"\x89PNG\r\n\x1a\n\0\0", include_bytes!("../fixtures/format-1.save"), b"{\"format\":0}"] {
        folder.write(FILE, bytes);
        expect(replay(&folder), 1, "run.replay: this is not a recording");
    }
    expect(run(&folder, "replay missing --headless"), 1, "can't read missing");
    std::fs::File::create(folder.path().join(FILE)).and_then(|file| file.set_len(MOST_BYTES as u64 + 1)).unwrap();
    expect(replay(&folder), 1, "the limit for a recording is 128 MiB");
}

#[test]
fn random_damage_never_panics() {
    let (folder, mut rng) = (tally(), Rng::with_seed(1));
    let mut played = 0;
    for _ in 0..400 {
        let mut bytes = FIXTURE.as_bytes().to_vec();
        let (at, from) = (rng.usize(..bytes.len()), rng.usize(..bytes.len()));
        match rng.u8(..4) {
            0 => bytes[at] = rng.u8(..),
            1 => bytes[at] = rng.digit(10) as u8,
            2 => _ = bytes.drain(at.min(from)..at.max(from)),
            _ => _ = bytes.splice(at..at, FIXTURE.bytes().skip(from).take(rng.usize(..80))),
        }
        played += usize::from(play(&folder, &bytes).is_ok());
    }
    assert!((1..300).contains(&played), "{played}");
}
