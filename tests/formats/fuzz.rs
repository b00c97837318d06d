//! No damaged file makes a parser panic.

use snout_assets::data::{CsvOptions, DataFile, Format};
use snout_assets::{Assets, sound};

use crate::fuzzer::fuzz;
use crate::*;

fn parses(bytes: &[u8], format: Format, options: &CsvOptions) -> bool {
    DataFile::new("a".to_owned(), String::from_utf8_lossy(bytes).into_owned()).parse(format, options).is_ok()
}

#[test]
fn csv() {
    let samples = [
        "name,price,note\nÉpée,\"1,200.5\",\"a \"\"b\"\"\nc\"\n\nKey,(5),\"Run!\" she said\n",
        "sep=;\nItems;;\n\n;price;note\n a ;1 200,50 €;x\nb;5%;\nc;1,234\n",
        "name\tprice\n\u{feff}\"a\" \t1.2E+3\n",
    ];
    fuzz(&samples.map(Vec::from), |bytes| {
        let numbers = vec!["price".to_owned()];
        parses(bytes, Format::Csv, &CsvOptions { header: Some(2), ..CsvOptions::default() });
        parses(bytes, Format::Csv, &CsvOptions { numbers, ..CsvOptions::default() })
    });
}

#[test]
fn json_and_toml() {
    let json = r#"{ "a": [1, -2.5e3, null, { "é\u00e9": true }], "b": 9007199254740992 }"#;
    let toml = "a = [1, 0x1f, -2.5e3, { b = 1979-05-27T07:32:00Z }]\n[[c.d]]\n\"é\" = '''x'''\n";
    fuzz(&[json.into(), toml.into()], |bytes| {
        [Format::Json, Format::Toml].into_iter().any(|format| parses(bytes, format, &CsvOptions::default()))
    });
}

#[test]
fn text_maps() {
    let mut play = Play::new("tile('wall', { solid = true }) entity('coin', {})");
    fuzz(&["#####\r\n# é #\n#e\u{301}🐷 \n\n##\n".into()], |bytes| {
        play.folder.write("assets/map.txt", bytes);
        play.game.has_changed();
        play.game
            .eval("map.load({ file = 'map.txt', legend = { ['#'] = 'wall', ['é'] = 'coin', ['🐷'] = 'coin' } })")
            .is_ok()
    });
}

fn corpus(folder: &str, extension: &str, longest: usize) -> Vec<Vec<u8>> {
    let mut paths: Vec<_> = common::corpus(folder).read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let files = paths.iter().filter(|path| path.extension().is_some_and(|it| it == extension));
    files.map(|path| std::fs::read(path).unwrap()).filter(|bytes| bytes.len() <= longest).collect()
}

fn fuzz_images(samples: &[Vec<u8>]) {
    let folder = Folder::new(&[]);
    fuzz(samples, |bytes| {
        folder.write("assets/a", bytes);
        Assets::default().image(&[snout::folder::open(folder.path()).unwrap()], "a").is_ok()
    });
}

#[test]
fn pictures() {
    fuzz_images(
        &["flag.jpg", "flag-progressive.jpg", "flag-cmyk.jpg", "flag-lossy.webp", "flag-animated.webp"].map(fixture),
    );
}

#[test]
#[ignore = "needs SNOUT_CORPUS"]
fn the_aseprite_corpus() {
    fuzz_images(&corpus("aseprite", "aseprite", 4000));
}

#[test]
fn sounds() {
    let wav = std::fs::read(common::repository().join("assets/sounds/munch.wav")).unwrap();
    let samples = ["tone.mp3", "tone.ogg", "tone.flac", "tone-flac.oga"].map(fixture);
    fuzz(&[&samples[..], &[wav]].concat(), |bytes| sound::decode(bytes.to_vec()).is_ok());
}
