//! `data.load`, with JSON, TOML and text.

use snout_assets::limits;

use crate::*;

#[test]
fn json_and_toml_give_the_same_tables() {
    let expected = "{big=9007199254740992 items={{name='é\n' price=0.1} {name='b' price=-1000}} on=true}";
    let json = r#"{ "on": true, "off": null, "big": 9007199254740992,
        "items": [{ "price": 0.1, "name": "\u00e9\n" }, { "name": "b", "price": -1e3 }] }"#;
    let toml = "on = true\nbig = 0x20_0000_0000_0000\n[[items]]\nname = '''\né\n'''\nprice = 0.1\n\
        [[items]]\nname = 'b'\nprice = -1_000";
    for (name, text) in [("a.json", json), ("A.TOML", toml)] {
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved = [text.into(), text.replace('\n', "\r\n").into(), format!("\u{feff}{text}\n\n").into(), utf16];
        saved.iter().for_each(|bytes| assert_eq!(load(name, bytes, ""), expected));
    }
    assert_eq!(load("a.json", "[1, null, 3]", ""), "{1 3=3}");
    assert_eq!(load("a.toml", "day = 2024-02-29\nfar = -inf", ""), "{day='2024-02-29' far=-inf}");
}

#[test]
fn any_other_file_is_text_unless_its_format_is_given() {
    assert_eq!(load("a.ldtk", "\u{feff}[1,\r\n2]", ""), "'[1,\n2]'");
    assert_eq!(load("a.ldtk", "[1,\r\n2]", "format = 'json'"), "{1 2}");
}

#[test]
fn mistakes_name_the_file_the_line_and_the_cause() {
    let deep = "[".repeat(100_000);
    let cases = [
        ("a.json", "[1,\n2,]", "2: this is not valid JSON: trailing comma"),
        ("a.json", "[1]\n[2]", "2: this is not valid JSON: trailing characters"),
        ("a.json", "{ \"a\": 1,\n\"a\": 2 }", "2: the key \"a\" is twice"),
        ("a.json", "[\n76561198000000001]", "2: 76561198000000001 has more digits than a Lua number holds"),
        ("a.json", &deep, "1: this is nested too deeply"),
        ("a.toml", "a = 1\na = 2", "2: this is not valid TOML: duplicate key"),
        ("a.toml", "\na = 76561198000000001", "2: 76561198000000001 has more digits"),
        ("a.toml", &format!("a = {deep}"), "1: "),
        ("a.toml", &format!("{}a = 1", "a.".repeat(100_000)), "1: "),
    ];
    for (name, text, reason) in cases {
        let error = load(name, text, "");
        assert!(error.starts_with(&format!("assets/{name}:{reason}")), "{error:.300}");
    }
    assert!(load("a.json", b"[\n\"\xe9\"]", "").starts_with("assets/a.json:2: this is not UTF-8"));
    assert!(load("a.json", "1", "numbers = { 'a' }").contains("only CSV and TSV have columns"));
    assert!(load("a.json", "1", "format = 'jsno'").contains("did you mean \"json\"?"));
}

#[test]
fn json_that_is_cut_short_is_refused() {
    let text = r#"{ "a": [1, "two", { "b": true }] }"#;
    for length in (0..text.len()).step_by(3) {
        assert!(load("a.json", &text[..length], "").starts_with("assets/a.json:1: this is not valid JSON"));
    }
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let too_large = |name, limit: usize| load(name, " ".repeat(limit + 1), "");
    assert!(too_large("a.csv", limits::DATA_BYTES).ends_with("the limit is 32 MiB"));
    assert!(too_large("a.toml", limits::TOML_BYTES).ends_with("the limit is 2 MiB"));
    // Short rows are filled out, so a small file can ask for many cells.
    let header: Vec<String> = (0..4000).map(|column| format!("c{column}")).collect();
    let sparse = format!("{}\n{}", header.join(","), "x\n".repeat(1001));
    assert!(load("a.csv", sparse, "").contains("row 1002: the file has too many values"));
    assert!(load("a.csv", ",".repeat(20_000), "").contains("too many columns"));
}

#[test]
fn an_edit_in_play_reloads_the_data_and_keeps_what_play_has_changed() {
    let main = "items = data.load('items.csv', { numbers = { 'price', 'stock' } })";
    let mut play = start(Folder::new(&[("scripts/main.lua", main), ("assets/items.csv", "price,stock\n5,9\n")]));
    play.eval("items[1].stock -= 1");
    play.folder.edit("assets/items.csv", "5,9", "6,9");
    assert!(play.game.has_changed());
    play.game.reload().unwrap();
    assert_eq!(play.eval("items[1].price, items[1].stock"), "6 8");
    play.folder.edit("assets/items.csv", "6,9", "six,9");
    assert!(play.game.reload().unwrap_err().to_string().starts_with("assets/items.csv:2: row 2: column \"price\""));
    assert_eq!(play.eval("items[1].price"), "6");
}

#[test]
fn check_reads_the_files_of_code_that_has_not_run() {
    let main = "function later()\ndata.load('a.json')\ndata.load('b.json') end";
    let [errors, _] = check(&Folder::new(&[("scripts/main.lua", main), ("assets/a.json", "[1,]")]));
    assert!(errors[0].starts_with("assets/a.json:1: this is not valid JSON"), "{errors:?}");
    assert!(errors[1].starts_with("scripts/main.lua:3: unknown asset \"b.json\""), "{errors:?}");
}
