//! What reaches the canvas: views, layers, animation, `draw.*`, text and the camera.

#[path = "../common/mod.rs"]
mod common;

mod animation;
mod between_ticks;
mod camera;
mod groups;
mod layers;
mod lights;
mod overlay;
mod recipes;
mod shapes;
mod styles;
mod text;
mod view;
mod wrapping;

use common::{Folder, Play};
use image::{Rgba, RgbaImage};

/// Each colour that the tests use, by a letter. A dot is clear in an image, and black on the canvas.
const PALETTE: [(char, [u8; 3]); 6] = [
    ('.', [0, 0, 0]),
    ('r', [255, 0, 0]),
    ('g', [0, 255, 0]),
    ('b', [0, 0, 255]),
    ('y', [255, 255, 0]),
    ('w', [255; 3]),
];

/// Four frames of 2 by 2.
const SHEET: &str = "rgww bby. yygg yygg";

/// A game with `sheet.png`, the 2 by 2 `tile.png`, and the global `e`.
#[track_caller]
fn play(script: &str) -> Play {
    let folder = Folder::new(&[("scripts/main.lua", &format!("e = nil {script}")), ("assets/keep", "")]);
    for (name, picture) in [("sheet", SHEET), ("tile", "rg b.")] {
        let rows: Vec<&[u8]> = picture.split(' ').map(str::as_bytes).collect();
        let image = RgbaImage::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| {
            let letter = char::from(rows[y as usize][x as usize]);
            let [red, green, blue] = PALETTE.iter().find(|(it, _)| *it == letter).unwrap().1;
            Rgba([red, green, blue, if letter == '.' { 0 } else { 255 }])
        });
        image.save(folder.path().join(format!("assets/{name}.png"))).unwrap();
    }
    Play::start(folder, snout::options()).checked()
}

/// One entity of a kind with these keys, at 2, 2.
#[track_caller]
fn showing(kind: &str) -> Play {
    let mut play = play(&format!("entity('e', {{ {kind} }})"));
    play.eval("e = spawn('e', { x = 2, y = 2 })");
    play
}

#[track_caller]
fn drawing(code: &str) -> Play {
    play(&format!("entity('game', {{ view = {{ draw = function() {code} end }} }})"))
}

/// Checks the canvas's top left corner against rows of letters.
#[track_caller]
fn shows(play: &mut Play, expected: &str) {
    play.game.draw();
    let canvas = play.ticks(0).game.canvas();
    let letter = |x: usize, y: usize| {
        let channels = canvas.pixels()[y * canvas.size().x as usize + x].channels();
        PALETTE.iter().find(|(_, color)| *color == channels[..3]).map_or('?', |(letter, _)| *letter)
    };
    let row = |(y, row): (usize, &str)| (0..row.len()).map(|x| letter(x, y)).collect::<String>();
    assert_eq!(expected.split(' ').enumerate().map(row).collect::<Vec<_>>().join(" "), expected);
}

/// The left, top, right and bottom of all that isn't black, the last two exclusive.
fn ink(play: &mut Play) -> [u32; 4] {
    play.game.draw();
    let canvas = play.ticks(0).game.canvas();
    let inked = (0..).zip(canvas.pixels()).filter(|(_, pixel)| pixel.channels()[..3] != [0; 3]);
    inked
        .map(|(index, _)| (index % canvas.size().x, index / canvas.size().x))
        .fold([u32::MAX, u32::MAX, 0, 0], |[left, top, right, bottom], (x, y)| {
            [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
        })
}
