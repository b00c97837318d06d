//! Maps made in Tiled.

#[path = "../common/mod.rs"]
mod common;

#[path = "../common/fuzzer.rs"]
mod fuzzer;

mod drawing;
mod edits;
mod formats;
mod fuzz;
mod gaps;
mod meaning;
mod project;
mod rasterizer;
mod refusals;

use std::io::Cursor;

use common::{Folder, Play};

/// Tiles of 4 by 4 pixels. In `tiles.png` the red of a pixel says which tile it is of, from 1, and its
/// green and blue which column and row of that tile.
const TILESET: &str = r#"<tileset name="tiles" tilewidth="4" tileheight="4" tilecount="8" columns="4">
 <image source="tiles.png" width="16" height="8"/>
 <tile id="1" type="wall"/>
 <tile id="2" type="wall"/>
 <tile id="3" type="coin"><properties><property name="worth" type="int" value="5"/></properties></tile>
 <tile id="4" type="door"/>
 <tile id="5"><animation><frame tileid="6" duration="100"/><frame tileid="7" duration="50"/></animation></tile>
</tileset>"#;

const DEFINITIONS: &str = r##"
tile("wall", { solid = true, view = { color = "#0000ff" } })
tile("door")
tile("lava", { view = { color = "#ff8000" } })
entity("coin", { model = { worth = 1 } })
entity("thing", { model = { name = "", width = 0, height = 0, points = none, value = none } })
entity("hero", { size = { 4, 4 }, view = { color = "#ffffff" } })
"##;

const BLACK: &str = "#000000";

/// The colour of a pixel of the tile with this number.
fn texel(tile: u32, x: u32, y: u32) -> String {
    format!("#{:02x}{:02x}{:02x}", tile * 16, x * 64, y * 64)
}

fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let image = image::RgbaImage::from_fn(width, height, |x, y| pixel(x, y).into());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A map that uses [`TILESET`]. Its `body` starts on line 3.
fn tmx(cols: u32, rows: u32, body: &str) -> String {
    format!(
        r#"<map version="1.8" orientation="orthogonal" width="{cols}" height="{rows}" tilewidth="4" tileheight="4">
<tileset firstgid="1" source="tiles.tsx"/>
{body}
</map>"#
    )
}

/// `rows` are lists of tiles, with `/` between them.
fn layer(attributes: &str, rows: &str) -> String {
    let (width, height) = (rows.split('/').next().unwrap().split(',').count(), rows.split('/').count());
    let cells = rows.replace('/', ",");
    format!(r#"<layer width="{width}" height="{height}" {attributes}><data encoding="csv">{cells}</data></layer>"#)
}

fn objects(body: &str) -> String {
    format!("<objectgroup>{body}</objectgroup>")
}

fn set_view(folder: &Folder, [width, height]: [u32; 2]) {
    folder.write("pack.toml", format!("[window]\nwidth = {width}\nheight = {height}\n"));
}

/// A pack that loads the map `name`, and has a view of 16 by 16 pixels.
fn pack(name: &str, map: impl AsRef<[u8]>) -> Folder {
    let main = format!("{DEFINITIONS} entity('game', {{ init = function() map.load({{ file = '{name}' }}) end }})");
    let folder = Folder::new(&[("scripts/main.lua", &main), ("assets/tiles.tsx", TILESET)]);
    let pixel = |x: u32, y: u32| [(1 + x / 4 + y / 4 * 4) * 16, x % 4 * 64, y % 4 * 64, 255].map(|it| it as u8);
    folder.write("assets/tiles.png", png(16, 8, pixel));
    folder.write(&format!("assets/{name}"), map);
    set_view(&folder, [16, 16]);
    folder
}

#[track_caller]
fn start(folder: Folder) -> Play {
    Play::start(folder, snout::options()).checked()
}

/// Plays a map of 4 by 4 cells, which just fills the view.
#[track_caller]
fn play(body: &str) -> Play {
    start(pack("level.tmx", tmx(4, 4, body)))
}

fn frame(play: &mut Play) -> Vec<u8> {
    play.game.draw();
    play.ticks(0).game.canvas().bytes().to_vec()
}
