//! PNG and Aseprite files, as sprites.

mod common;

use std::fs;
use std::io::{Cursor, Write};
use std::process::Command;

use common::{Folder, Play};
use flate2::{Compression, write::ZlibEncoder};
use snout_assets::Assets;
use snout_gfx::{Color, Image};
use snout_sim::Rng;

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Puts a length in front that counts itself.
fn block(parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&(body.len() as u32 + 4).to_le_bytes()[..], &body].concat()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// An RGBA Aseprite file. Each frame has its milliseconds and its chunks.
fn aseprite([width, height]: [u16; 2], frames: &[(u16, Vec<Vec<u8>>)]) -> Vec<u8> {
    let mut header = words(&[0xa5e0, frames.len() as u16, width, height, 32, 1]);
    header.resize(124, 0);
    let frame = |(time, chunks): &(u16, Vec<Vec<u8>>)| {
        block(&[&words(&[0xf1fa, chunks.len() as u16, *time, 0, 0, 0]), &chunks.concat()])
    };
    block(&[&header, &frames.iter().flat_map(frame).collect::<Vec<_>>()])
}

fn layer(flags: u16, kind: u16, depth: u16) -> Vec<u8> {
    block(&[&words(&[0x2004, flags, kind, depth, 0, 0, 0, 255, 0, 0, 0, 0])])
}

fn cel(layer: u16, kind: u16, z_index: i16, body: &[u8]) -> Vec<u8> {
    block(&[&words(&[0x2005, layer, 0, 0]), &[255], &words(&[kind, z_index.cast_unsigned()]), &[0; 5], body])
}

/// A cel of one pixel, of which only the red is set.
fn dot(layer: u16, z_index: i16, red: u8) -> Vec<u8> {
    cel(layer, 2, z_index, &[words(&[1, 1]), zlib(&[red, 0, 0, 255])].concat())
}

/// Each tag has a name, its first and last frames, a direction and a number of repeats.
fn tags(tags: &[(&str, u16, u16, u8, u16)]) -> Vec<u8> {
    let tag = |(name, first, last, direction, repeats): &(&str, u16, u16, u8, u16)| {
        [
            words(&[*first, *last]),
            vec![*direction],
            words(&[*repeats, 0, 0, 0, 0, 0, name.len() as u16]),
            name.as_bytes().to_vec(),
        ]
        .concat()
    };
    block(&[&words(&[0x2018, tags.len() as u16, 0, 0, 0, 0]), &tags.iter().flat_map(tag).collect::<Vec<_>>()])
}

/// A sprite of one pixel, whose red is the number of the frame.
fn counter(times: &[u16], tags: Option<Vec<u8>>) -> Vec<u8> {
    let mut frames: Vec<_> = (0..).zip(times).map(|(frame, time)| (*time, vec![dot(0, 0, frame)])).collect();
    frames[0].1.splice(..0, [layer(1, 0, 0)].into_iter().chain(tags));
    aseprite([1, 1], &frames)
}

/// Two by two tiles, each of them the one tile of reds 1 to 4, at different flips.
fn tilemap(flips: [u32; 4]) -> Vec<u8> {
    let pixels = [[0; 16], *b"\x01\0\0\xff\x02\0\0\xff\x03\0\0\xff\x04\0\0\xff"].concat();
    let tileset = block(&[&words(&[0x2023, 0, 0, 2, 0, 2, 0, 2, 2]), &[0; 22], &zlib(&pixels)]);
    let masks = [0x1fff_ffff_u32, 4 << 29, 2 << 29, 1 << 29].map(u32::to_le_bytes).concat();
    let cells = zlib(&flips.map(|flips| (flips << 29 | 1).to_le_bytes()).concat());
    let cel = cel(0, 3, 0, &[words(&[2, 2, 32]), masks, vec![0; 10], cells].concat());
    aseprite([4, 4], &[(100, vec![tileset, layer(1, 2, 0), cel])])
}

fn start(main: &str, name: &str, file: &[u8]) -> Play {
    let folder = Folder::new(&[("scripts/main.lua", main), ("pack.toml", "[window]\nwidth = 32\nheight = 32")]);
    folder.write(&format!("assets/{name}"), file);
    Play::start(folder, snout::options())
}

/// A game with an entity at its top left corner. `rest` is more of its view.
fn show(name: &str, file: &[u8], rest: &str) -> Play {
    let main = format!(
        "entity('it', {{ view = {{ sprite = '{name}', origin = {{ 0, 0 }}, {rest} }} }})
        entity('game', {{ init = function() spawn('it') end }})"
    );
    start(&main, name, file)
}

fn red(play: &mut Play, x: u32, y: u32) -> u8 {
    u8::from_str_radix(&play.pixel(x, y)[1..3], 16).unwrap()
}

/// The frames that a [`counter`] shows, as digits, at intervals of some ticks.
fn watch(play: &mut Play, ticks: u32, count: u32) -> String {
    (0..count).map(|index| red(play.ticks(ticks * index.min(1)), 0, 0).to_string()).collect()
}

#[track_caller]
fn refusal(name: &str, file: &[u8]) -> String {
    let error = show(name, file, "").game.error().expect("it should be refused").to_string();
    assert!(error.starts_with("scripts/main.lua:1: ") && error.contains(&format!("assets/{name}: ")), "{error}");
    error
}

#[test]
fn tags_play_in_their_directions_and_repeat_as_often_as_they_say() {
    let cases = [
        (0, 0, "1231231231"),
        (1, 0, "3213213213"),
        (2, 0, "1232123212"),
        (3, 0, "3212321232"),
        (0, 2, "1231233333"),
        (2, 1, "1233333333"),
        (3, 3, "3212321111"),
    ];
    for (direction, repeats, expected) in cases {
        let file = counter(&[100; 5], Some(tags(&[("idle", 0, 0, 2, 0), ("run", 1, 3, direction, repeats)])));
        assert_eq!(watch(&mut show("a.aseprite", &file, "animation = 'run'"), 6, 10), expected);
    }
}

#[test]
fn frames_last_as_long_as_the_file_says() {
    assert_eq!(watch(&mut show("a.ASE", &counter(&[50, 100, 25], None), ""), 1, 12), "000111111220");
}

#[test]
fn a_view_may_adjust_a_tag_or_replace_it() {
    let file = counter(&[100; 3], Some(tags(&[("run", 0, 2, 0, 0)])));
    let watch_with = |rest: &str| watch(&mut show("a.aseprite", &file, rest), 6, 5);
    assert_eq!(watch_with(""), "01201");
    assert_eq!(watch_with("index = 2"), "22222");
    assert_eq!(watch_with("animations = { run = { loop = false } }"), "01222");
    assert_eq!(watch_with("animations = { run = { fps = 5 } }"), "00112");
    assert_eq!(watch_with("animations = { run = { 2, 1, fps = 10 } }"), "21212");
    let error = show("a.aseprite", &file, "animation = 'rum'").game.error().unwrap();
    assert!(error.message.ends_with("did you mean \"run\"?"), "{error}");
}

#[test]
fn states_tiles_and_draw_take_aseprite_files_too() {
    let main = "entity('it', { initial = 'a', view = { sprite = 'a.ase', origin = { 0, 0 } }, states = {
            a = { view = { animation = 'once' }, on = { { animation_end = true, go = 'b' } } },
            b = { view = { animation = 'rest' } } } })
        tile('t', { view = { sprite = 'a.ase', animation = 'rest' } })
        entity('game', { view = { draw = function() draw.sprite('a.ase', 1, 0, { index = 1 }) end }, init = function()
            map.load({ size = { 32, 32 }, tile_size = 1 }) map.set(2, 0, 't') spawn('it') end })";
    let mut play = start(main, "a.ase", &counter(&[100; 3], Some(tags(&[("once", 0, 1, 0, 1), ("rest", 2, 2, 0, 0)]))));
    assert_eq!(watch(&mut play, 7, 3), "012");
    assert_eq!([red(&mut play, 1, 0), red(&mut play, 2, 0)], [1, 2]);
}

#[test]
fn a_saved_file_brings_its_new_tags() {
    let file = |first, last| counter(&[100; 4], Some(tags(&[("run", first, last, 0, 0)])));
    let mut play = show("a.aseprite", &file(0, 1), "");
    assert_eq!(watch(&mut play, 6, 3), "010");
    play.folder.write("assets/a.aseprite", file(2, 3));
    assert!(play.game.has_changed());
    play.game.reload().unwrap();
    assert_eq!(watch(&mut play, 6, 3), "232");
}

#[test]
fn only_what_aseprite_exports_is_drawn_and_in_its_order() {
    let top = |chunks: Vec<Vec<u8>>| red(&mut show("a.ase", &aseprite([1, 1], &[(100, chunks)]), ""), 0, 0);
    let plain = || layer(1, 0, 0);
    assert_eq!(top(vec![plain(), plain(), dot(0, 0, 1), dot(1, 0, 2)]), 2);
    assert_eq!(top(vec![plain(), plain(), dot(0, 1, 1), dot(1, 0, 2)]), 1, "a z-index");
    assert_eq!(top(vec![plain(), layer(65, 0, 0), dot(0, 0, 1), dot(1, 0, 2)]), 1, "a reference layer");
    assert_eq!(top(vec![plain(), layer(0, 1, 0), layer(1, 0, 1), dot(0, 0, 1), dot(2, 0, 2)]), 1, "a hidden group");
}

#[test]
fn two_tags_of_one_name_get_a_warning() {
    let file = counter(&[100; 2], Some(tags(&[("idle", 0, 0, 0, 0), ("idle", 1, 1, 0, 0)])));
    let warnings = show("a.ase", &file, "").game.take_warnings();
    assert!(warnings.len() == 1 && warnings[0].message.starts_with("assets/a.ase: two tags are named \"idle\""));
}

#[test]
fn slices_give_the_origin_and_the_nine_slice() {
    let slice = |flags: i32, key: &[i32]| {
        let dwords = |dwords: &[i32]| dwords.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>();
        block(&[&words(&[0x2022]), &dwords(&[1, flags, 0]), &words(&[0]), &dwords(&[0]), &dwords(key)])
    };
    let slices = [slice(0, &[0, 0, 1, 1]), slice(3, &[1, 2, 6, 6, 1, 1, 2, 4, -3, 4]), slice(2, &[0, 0, 8, 8, 5, 5])];
    let file = aseprite([8, 8], &[(100, [&[layer(1, 0, 0), dot(0, 0, 200)], &slices[..]].concat())]);
    let main = "entity('it', { view = { sprite = 'a.ase' } })
        entity('game', { init = function() spawn('it', { x = 10, y = 10 }) end })";
    let mut play = start(main, "a.ase", &file);
    assert_eq!(red(&mut play, 12, 4), 200);
    let image = Assets::default().image(&[snout::folder::open(play.folder.path()).unwrap()], "a.ase").unwrap();
    assert_eq!(image.border(), Some([2, 3, 4, 1]));
}

#[test]
fn a_tilemaps_tiles_may_be_flipped() {
    let mut play = show("a.ase", &tilemap([0, 4, 2, 1]), "");
    let reds = [0, 1, 2, 3].map(|y| [0, 1, 2, 3].map(|x| red(&mut play, x, y)));
    assert_eq!(reds, [[1, 2, 2, 1], [3, 4, 4, 3], [3, 4, 1, 3], [1, 2, 2, 4]]);
}

#[test]
fn each_blend_mode_mixes_two_opaque_layers_by_its_formula() {
    let cases = [
        ("normal", "#3264c8"),
        ("multiply", "#273100"),
        ("screen", "#d3b0c8"),
        ("overlay", "#a76200"),
        ("darken", "#326400"),
        ("lighten", "#c87dc8"),
        ("colour dodge", "#f9ce00"),
        ("colour burn", "#000000"),
        ("hard light", "#4e6291"),
        ("soft light", "#ae6f00"),
        ("difference", "#9619c8"),
        ("exclusion", "#ac7fc8"),
        ("hue", "#508aff"),
        ("saturation", "#b77f21"),
        ("colour", "#5789ed"),
        ("luminosity", "#8f5900"),
        ("addition", "#fae1c8"),
        ("subtract", "#961900"),
        ("divide", "#ffff00"),
    ];
    let file = |mode: u16| {
        let top = block(&[&words(&[0x2004, 1, 0, 0, 0, 0, mode, 255, 0, 0])]);
        let pixel = |layer, rgba: [u8; 4]| cel(layer, 0, 0, &[&words(&[1, 1]), &rgba[..]].concat());
        let chunks = vec![layer(1, 0, 0), top, pixel(0, [200, 125, 0, 255]), pixel(1, [50, 100, 200, 255])];
        aseprite([1, 1], &[(100, chunks)])
    };
    for (mode, (name, expected)) in (0..).zip(cases) {
        assert_eq!(show("a.ase", &file(mode), "").pixel(0, 0), expected, "{name}");
    }
    assert!(refusal("a.ase", &file(19)).ends_with("a layer has an unknown blend mode"));
}

#[test]
fn a_later_palette_changes_only_the_colours_that_it_lists() {
    let palette = |first: u16, reds: &[u16]| {
        let colors: Vec<u16> = reds.iter().flat_map(|red| [0, *red, 0xff00]).collect();
        block(&[&words(&[0x2019, 3, 0, first, 0, first + reds.len() as u16 - 1, 0, 0, 0, 0, 0]), &words(&colors)])
    };
    let file = |indices: [u8; 2]| {
        let pixels = || cel(0, 0, 0, &[&words(&[2, 1]), &indices[..]].concat());
        let first = vec![palette(0, &[0, 1, 2]), layer(1, 0, 0), pixels()];
        let mut file = aseprite([2, 1], &[(100, first), (100, vec![palette(2, &[9]), pixels()])]);
        // Eight bits to a pixel.
        file[12] = 8;
        file
    };
    for (index, expected) in [(0, [1, 2]), (1, [1, 9])] {
        let mut play = show("a.ase", &file([1, 2]), &format!("index = {index}"));
        assert_eq!([0, 1].map(|x| red(&mut play, x, 0)), expected);
    }
    assert!(refusal("a.ase", &file([1, 3])).ends_with("a pixel's colour is not in the palette"));
}

#[test]
fn a_cached_image_is_found_by_any_spelling_without_allocating() {
    let folder = Folder::new(&[("pack.toml", "include = ['art']")]);
    folder.write("assets/art/a.png", png(1, 1));
    folder.write("art/a.png", png(2, 2));
    let (packs, mut assets) = ([snout::folder::open(folder.path()).unwrap()], Assets::default());
    let names = ["art/a.png", "./art//a.png", "../assets/art/a.png", "../art/a.png", "art/../../art/a.png"];
    let mut look_up = || names.map(|name| assets.image(&packs, name).unwrap().size().x);
    assert_eq!((look_up(), packs[0].reads()), ([1, 1, 1, 2, 2], 3));
    assert_eq!(allocation_counter::measure(|| assert_eq!(look_up(), [1, 1, 1, 2, 2])).count_total, 0);
}

fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image::GrayImage::new(width, height).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn a_file_that_is_cut_short_is_refused_by_name() {
    let (sprite, png) = (counter(&[100; 2], None), png(4, 4));
    for length in (0..sprite.len()).step_by(11) {
        assert!(refusal("a.ase", &sprite[..length]).contains("not a whole"));
    }
    // The last 16 bytes only mark the end.
    for length in (0..png.len() - 16).step_by(5) {
        assert!(refusal("a.png", &png[..length]).contains("not a whole"));
    }
}

#[test]
fn an_oversized_file_is_refused_by_name() {
    let one = |size, chunks| aseprite(size, &[(100, chunks)]);
    let cases = [
        (one([8193, 1], vec![]), "a side must be from 1 to 8192"),
        (aseprite([8192, 8192], &vec![(100, vec![]); 2]), "too many pixels"),
        (aseprite([1, 1], &vec![(100, vec![]); 4097]), "too many frames"),
        (one([1, 1], vec![layer(1, 0, 0); 1025]), "too many layers"),
        (one([1, 1], vec![layer(1, 0, 0), cel(0, 2, 0, &words(&[65535, 65535]))]), "too many pixels in its layers"),
        (counter(&[100; 2], Some(tags(&[("a", 0, 1, 0, 65535)]))), "too many frames in its tags"),
    ];
    for (file, reason) in cases {
        assert!(refusal("a.ase", &file).contains(reason), "{reason}");
    }
    assert!(refusal("a.png", &png(8193, 1)).contains("a side must be from 1 to 8192"));
}

#[test]
fn a_cel_is_decompressed_no_further_than_its_size() {
    // The end is cut off, so that decompressing it all would fail.
    let endless = zlib(&vec![255; 1 << 20]);
    let cel = cel(0, 2, 0, &[&words(&[1, 1]), &endless[..endless.len() / 2]].concat());
    assert_eq!(red(&mut show("a.ase", &aseprite([1, 1], &[(100, vec![layer(1, 0, 0), cel])]), ""), 0, 0), 255);
}

#[test]
fn a_damaged_aseprite_file_never_crashes_the_game() {
    let samples = [tilemap([0, 1, 2, 7]), counter(&[100; 3], Some(tags(&[("a", 0, 2, 2, 2)])))];
    let play = start("", "unused", b"");
    let mut rng = Rng::with_seed(1);
    let names: Vec<String> = (0..600).map(|index| format!("{index}.ase")).collect();
    for (name, sample) in names.iter().zip(samples.iter().cycle()) {
        let mut file = sample.clone();
        let at = if rng.u8(..10) == 0 { rng.usize(..36) } else { rng.usize(128..file.len()) };
        file[at] = rng.choice([0, 1, 2, 3, 8, 255]).unwrap();
        play.folder.write(&format!("assets/{name}"), file);
    }
    let each = "for i = 0, 599 do local ok, why = pcall(draw.sprite, i .. '.ase', 0, 0) print(ok or why) end";
    play.folder.write("scripts/main.lua", format!("entity('game', {{ view = {{ draw = function() {each} end }} }})"));
    let mut play = Play::start(play.folder, snout::options());
    play.pixel(0, 0);
    let results = play.printed();
    assert!(results.iter().zip(&names).all(|(result, name)| result == "true" || result.contains(name)));
    assert!((100..500).contains(&results.iter().filter(|result| *result == "true").count()));
}

#[test]
#[ignore = "needs the files in SNOUT_CORPUS"]
fn the_aseprite_corpus_matches_what_aseprite_exports() {
    let corpus = common::corpus("aseprite");
    const NOT_FRAMES: [&str; 2] = ["layers_and_tags.png", "tileset.png"];
    let mut compared = 0;
    for name in snout::folder::open(&corpus).unwrap().files("") {
        let Some(stem) = name.strip_suffix(".aseprite") else { continue };
        let play = show(&name, &fs::read(corpus.join(&name)).unwrap(), "").checked();
        let world = play.game.world();
        let view = &world.defs.kinds[world.defs.kind("it").unwrap()].states[0].view;
        let sheet = play.game.gallery().sheets().of_view(view, &view.style).unwrap().clone();
        let frames: Vec<_> = sheet.image().pixels().chunks(sheet.frame_size().element_product() as usize).collect();
        let numbered = (0..4).map(|frame| (frame, format!("{stem}_{:02}.png", frame + 1)));
        for (frame, export) in numbered.chain([(0, format!("{stem}.png"))]) {
            let Some(bytes) = fs::read(corpus.join(&export)).ok().filter(|_| !NOT_FRAMES.contains(&&*export)) else {
                continue;
            };
            assert!(same_pixels(frames[frame], Image::from_png(&bytes).unwrap().pixels()), "{export}");
            compared += 1;
        }
    }
    assert_eq!(compared, 21);
}

fn same_pixels(a: &[Color], b: &[Color]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b || a.alpha() | b.alpha() == 0)
}

#[test]
#[ignore = "needs ImageMagick, and the files in SNOUT_CORPUS"]
fn the_pngsuite_corpus_matches_libpng() {
    let corpus = common::corpus("png");
    let mut names = snout::folder::open(&corpus).unwrap().files("");
    names.retain(|name| name.ends_with(".png"));
    assert!(names.len() > 150);
    for name in names {
        let image =
            Image::from_png(&fs::read(corpus.join(&name)).unwrap()).unwrap_or_else(|error| panic!("{name}: {error}"));
        // ImageMagick would convert a grey or linear image to sRGB, unless told that it is so already.
        let args = ["-set", "colorspace", "sRGB", "-depth", "16", "-endian", "LSB", "rgba:-"];
        let output = Command::new("convert").arg(corpus.join(&name)).args(args).output().expect("ImageMagick");
        let channels =
            output.stdout.as_chunks().0.iter().map(|it| ((u32::from(u16::from_le_bytes(*it)) + 128) / 257) as u8);
        let expected = Image::new(image.size(), &channels.collect::<Vec<_>>());
        assert!(same_pixels(image.pixels(), expected.pixels()), "{name}");
    }
}
