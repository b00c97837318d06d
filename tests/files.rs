//! Files as people save them give the same game as clean ones.

mod common;

use common::{Folder, Play, snout, stderr, stdout};

const SCRIPT: &str = "tile(\"wall\", { solid = true })
entity(\"pig\", { model = { says = [[oink
é]] } })
entity(\"game\", { init = function()
	map.load({ file = \"map.txt\", legend = { [\"█\"] = \"wall\", [\"🐷\"] = \"pig\", [\"é\"] = \"wall\" } })
end })
function fail() error(\"oops\") end
";
const MAP: &str = "█████\n█🐷 é \n\n█    \n";
const MANIFEST: &str = "title = \"Café\"\n\n[window]\nwidth = 64\n";

type Save = fn(&str) -> Vec<u8>;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

const WAYS: [(&str, Save); 10] = [
    ("clean", |text| text.into()),
    ("a BOM", |text| format!("\u{feff}{text}").into()),
    ("UTF-16 LE", |text| utf16(text, u16::to_le_bytes)),
    ("UTF-16 BE", |text| utf16(text, u16::to_be_bytes)),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("UTF-16 and CRLF", |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
    ("no last newline", |text| text.trim_end_matches('\n').into()),
    ("trailing spaces trimmed", |text| {
        text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect::<String>().into()
    }),
    ("blank lines after", |text| format!("{text}\n  \r\n\n").into()),
];

fn start(script: impl AsRef<[u8]>, map: impl AsRef<[u8]>, manifest: impl AsRef<[u8]>) -> Play {
    let folder = Folder::new(&[]);
    folder.write("scripts/main.lua", script);
    folder.write("assets/map.txt", map);
    folder.write("pack.toml", manifest);
    Play::start(folder, snout::options())
}

#[test]
fn every_way_of_saving_gives_the_same_game() {
    let clean = start(SCRIPT, MAP, MANIFEST).game.hash();
    for (way, save) in WAYS {
        let mut play = start(save(SCRIPT), save(MAP), save(MANIFEST)).checked();
        assert_eq!(play.game.hash(), clean, "{way}");
        let ask = "local pig = world.first('pig') return pig.says, pig.x, map.get(3, 1), map.count('wall'), draw.width, map.size()";
        assert_eq!(play.eval(ask), "oink\né 12 wall 8 64 5 4", "{way}");
        assert_eq!(play.game.manifest().title.as_deref(), Some("Café"), "{way}");
        assert_eq!(play.game.eval("fail()").unwrap_err().to_string(), "scripts/main.lua:7: oops", "{way}");
    }
}

#[test]
fn saving_in_another_way_during_play_changes_nothing() {
    let mut play = start(SCRIPT, MAP, MANIFEST);
    play.eval("world.first('pig'):despawn() map.set(0, 0, nil)");
    let before = play.ticks(1).game.hash();
    for (way, save) in WAYS {
        play.folder.write("scripts/main.lua", save(SCRIPT));
        play.folder.write("assets/map.txt", save(MAP));
        assert_eq!((play.game.reload(), play.game.hash()), (Ok(Vec::new()), before.clone()), "{way}");
    }
}

#[test]
fn a_character_is_what_a_reader_sees_as_one() {
    let mut play = start(SCRIPT.replace('🐷', "👩‍🌾"), "e\u{301}👩‍🌾█", "").checked();
    assert_eq!(play.eval("map.get(0, 0), world.first('pig').x, map.size()"), "wall 12 3 1");
}

#[test]
fn an_unknown_map_character_is_an_error_with_its_row_and_column() {
    for (character, shown) in [("?", "\"?\""), ("\t", "\"\\t\""), ("\u{a0}", "\"\\u{a0}\"")] {
        let error = start(SCRIPT, format!("███\r\n█🐷{character}█"), "").game.error().unwrap().to_string();
        assert!(
            error.starts_with(&format!("assets/map.txt:2: unknown map character {shown} at row 1, column 2")),
            "{error}"
        );
    }
}

#[test]
fn text_in_an_old_encoding_is_an_error_with_its_line() {
    let error = start(b"-- fine\n-- caf\xe9\n", "", "").game.error().unwrap();
    assert_eq!(error.to_string(), "scripts/main.lua:2: this is not UTF-8 text; save the file as UTF-8");
}

#[test]
fn paths_may_hold_spaces_and_accents_in_either_spelling() {
    let main = "tile('wall') entity('game', { init = function()
        map.load({ file = 'más mapas/niveau é.txt', legend = { x = 'wall' } }) print(require('mes idées.zoé'), map.size())
    end })";
    let folder = Folder::new(&[
        ("mon jeu é/scripts/main.lua", main),
        ("mon jeu é/scripts/mes idées/zoe\u{301}.lua", "return 'ok'"),
        ("mon jeu é/assets/ma\u{301}s mapas/niveau é.txt", "xx"),
    ]);
    let output = snout().arg(folder.path().join("mon jeu é")).args(["--headless", "--ticks", "1"]).output().unwrap();
    assert_eq!(stdout(&output), "ok\t2\t1\n", "{}", stderr(&output));
}
