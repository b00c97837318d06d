//! Compares whole maps with what Tiled's own `tmxrasterizer` draws, and with the JSON that Tiled exports.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::*;

fn run(program: &str, args: &[&str], folder: &Folder) {
    let mut command = Command::new(program);
    command.args(args).current_dir(folder.path().join("assets")).env("QT_QPA_PLATFORM", "offscreen");
    let output = command.env("XDG_CONFIG_HOME", folder.path()).output();
    let output = output.unwrap_or_else(|error| panic!("can't run {program}: {error}"));
    assert!(output.status.success(), "{program} {args:?}: {}", common::stderr(&output));
}

fn play_map(folder: Folder, name: &str) -> Play {
    let main = format!(
        "tile('wall') tile('door') entity('coin', {{ model = {{ worth = 1 }} }})
        entity('simple_figure', {{ model = {{ playable = false }} }})
        entity('game', {{ view = {{ background = '#000' }}, init = function() map.load({{ file = '{name}' }}) end }})"
    );
    folder.write("scripts/main.lua", main);
    Play::start(folder, snout::options())
}

/// What Tiled draws over black: its width, and its pixels as RGB.
fn rasterize(folder: &Folder, name: &str, hidden: &[&str]) -> (usize, Vec<u8>) {
    let read = |name: &str| fs::read_to_string(folder.path().join("assets").join(name)).unwrap();
    let mut name = name;
    // The rasterizer of Tiled 1.8 can't read templates, so Tiled writes them into a copy of the map.
    if read(name).contains("template=") {
        run("tiled", &["--detach-templates", "--export-map", "tmx", name, "copy.tmx"], folder);
        name = "copy.tmx";
    }
    let backed = format!("{name}.tmx");
    let backing = r#"<imagelayer repeatx="1" repeaty="1"><image source="black.png"/></imagelayer>"#;
    folder.write(&format!("assets/{backed}"), read(name).replacen("<tileset", &format!("{backing}<tileset"), 1));
    folder.write(&format!("assets/{}/black.png", snout_assets::pack::parent(name)), png(16, 16, |_, _| [0, 0, 0, 255]));
    let hide = hidden.iter().flat_map(|layer| ["--hide-layer", layer]);
    run("tmxrasterizer", &hide.chain(["--no-smoothing", &backed, "copy.ppm"]).collect::<Vec<_>>(), folder);
    let ppm = fs::read(folder.path().join("assets/copy.ppm")).unwrap();
    let parts: Vec<&[u8]> = ppm.splitn(5, u8::is_ascii_whitespace).collect();
    (str::from_utf8(parts[1]).unwrap().parse().unwrap(), parts[4].to_vec())
}

/// Plays a map in a view of its own size, and again as Tiled exports it to JSON.
fn compare(folder: Folder, name: &str, hidden: &[&str]) {
    let (width, reference) = rasterize(&folder, name, hidden);
    let measured = play_map(folder, name).checked();
    let size = measured.game.world().map.extent().as_uvec2().to_array();
    set_view(&measured.folder, size);
    let mut play = play_map(measured.folder, name).checked();
    let drawn = frame(&mut play);
    assert!(width >= size[0] as usize && reference.len() >= 3 * width * size[1] as usize, "{name} is too large");
    let mut rows: Vec<_> = drawn.chunks(4 * size[0] as usize).zip(reference.chunks(3 * width)).enumerate().collect();
    rows.dedup_by_key(|(_, rows)| *rows);
    for (y, (ours, theirs)) in rows {
        for (x, (&[r, g, b, _], theirs)) in ours.as_chunks().0.iter().zip(theirs.as_chunks::<3>().0).enumerate() {
            // Qt blends with premultiplied colours, which round differently.
            let is_near = r.abs_diff(theirs[0]) <= 2 && g.abs_diff(theirs[1]) <= 2 && b.abs_diff(theirs[2]) <= 2;
            assert!(is_near, "{name} at {x}, {y}: {:?}, not {theirs:?}", [r, g, b]);
        }
    }
    let exported = format!("{name}.tmj");
    run("tiled", &["--export-map", "json", name, &exported], &play.folder);
    let mut again = play_map(play.folder, &exported).checked();
    assert!(frame(&mut again) == drawn, "{exported} differs from {name}");
}

#[test]
#[ignore = "needs Tiled"]
fn tilesets_layers_and_objects_are_drawn_as_tiled_draws_them() {
    let flipped = |gid: u32| (0..8).map(move |flips| flips << 29 | gid);
    let row = |gid: u32| flipped(gid).map(|gid| format!("{gid},0")).collect::<Vec<_>>().join(",");
    let blank = ["0"; 16].join(",");
    let rows = |rows: &[(usize, u32)]| {
        let cells = |y| rows.iter().find(|(at, _)| *at == y).map_or(blank.clone(), |(_, gid)| row(*gid));
        (0..16).map(cells).collect::<Vec<_>>().join("/")
    };
    let stretched: String = (0..)
        .zip(flipped(1))
        .map(|(x, gid)| format!(r#"<object gid="{gid}" x="{}" y="48" width="8" height="4"/>"#, x * 8))
        .collect();
    let body = format!(
        r##"<tileset firstgid="9" name="spaced" tilewidth="3" tileheight="2" margin="1" spacing="2" tilecount="6" columns="3">
         <tileoffset x="1" y="-2"/><image source="tiles.png" trans="108040" width="16" height="8"/></tileset>
        <tileset firstgid="20" name="loose" tilewidth="6" tileheight="10" tilecount="1" columns="0" objectalignment="center">
         <tile id="2"><image source="tall.png" width="6" height="10"/></tile></tileset>
        <imagelayer offsetx="20" opacity="0.5"><image source="tiles.png" trans="200000" width="16" height="8"/></imagelayer>
        {}<group opacity="0.5" offsetx="1" offsety="2">{}{}</group>
        <objectgroup>{stretched}<object gid="22" x="10" y="56" width="6" height="10" rotation="90"/>
         <object gid="2" x="30" y="62" width="8" height="8"/><object gid="1" x="28" y="58" width="4" height="8"/>
         <object gid="1" x="40" y="60" width="4" height="4" visible="0"/><object gid="9" x="50" y="62" width="6" height="4"/>
        </objectgroup>"##,
        layer("", &rows(&[(0, 1), (1, 4), (3, 9), (4, 13), (7, 22), (8, 22)])),
        layer(r##"tintcolor="#80ff40" offsetx="2""##, &rows(&[(0, 7), (9, 8)])),
        layer(r#"visible="0""#, &rows(&[(5, 1)])),
    );
    for order in ["right-down", "left-up"] {
        let folder = pack("level.tmx", tmx(16, 16, &body).replace("<map ", &format!(r#"<map renderorder="{order}" "#)));
        folder.write(
            "assets/tall.png",
            png(6, 10, |x, y| [200, x as u8 * 40, y as u8 * 25, if x == y { 0 } else { 255 }]),
        );
        compare(folder, "level.tmx", &[]);
    }
}

/// The names of a map's object layers, if it has no tile objects. Tiled outlines shapes, and games don't.
fn shape_layers(text: &str) -> Vec<&str> {
    let layers =
        text.split("<objectgroup ").skip(1).filter(|_| !text.contains("template=") && !text.contains("<object gid"));
    layers.filter_map(|rest| rest.split_once("name=\"")?.1.split('"').next()).collect()
}

fn copy_of(corpus: &Path) -> Folder {
    let folder = Folder::new(&[]);
    for path in snout::folder::open(corpus).unwrap().files("") {
        folder.write(&format!("assets/{path}"), fs::read(corpus.join(&path)).unwrap());
    }
    folder
}

#[test]
#[ignore = "needs Tiled, and the files in SNOUT_CORPUS"]
fn the_corpus_is_drawn_as_tiled_draws_it() {
    let corpus = common::corpus("tiled");
    let mut maps = snout::folder::open(&corpus).unwrap().files("");
    maps.retain(|name| name.ends_with(".tmx"));
    assert!(maps.len() > 20);
    for name in maps {
        let text = fs::read_to_string(corpus.join(&name)).unwrap();
        if text.contains(r#"orientation="orthogonal""#) {
            // The rasterizer has no camera, and so no parallax.
            let folder = copy_of(&corpus);
            folder.write(&format!("assets/{name}"), text.replace(" parallax", " unused"));
            compare(folder, &name, &shape_layers(&text));
        } else {
            let error = play_map(copy_of(&corpus), &name).game.error().unwrap();
            assert!(error.message.ends_with("only orthogonal maps are supported"), "{error}");
        }
    }
}
