//! Text and fonts.

#[path = "../common/mod.rs"]
mod common;

#[path = "../common/fuzzer.rs"]
mod fuzzer;

mod bmfont;
mod fonts;
mod freetype;
mod layout;
mod styles;

use common::Play;
use snout_gfx::{Canvas, Color, Face, Font, Layout, TextStyle};

fn script(code: &str) -> String {
    format!("entity('game', {{ view = {{ draw = function() {code} end }} }})")
}

fn drawing(code: &str) -> Play {
    Play::new(&script(code))
}

/// Draws, and gives the pixels that aren't black, row by row.
#[track_caller]
fn colored(play: &mut Play) -> Vec<([u32; 2], Color)> {
    play.game.draw();
    play.ticks(0);
    let canvas = play.game.canvas();
    let pixels = (0..).zip(canvas.pixels()).filter(|(_, color)| **color != Color::BLACK);
    pixels.map(|(index, color)| ([index % canvas.size().x, index / canvas.size().x], *color)).collect()
}

#[track_caller]
fn inked(play: &mut Play) -> Vec<[u32; 2]> {
    colored(play).into_iter().map(|(pixel, _)| pixel).collect()
}

#[track_caller]
fn picture(code: &str) -> Vec<([u32; 2], Color)> {
    colored(&mut drawing(code))
}

/// Wraps and draws some text, for the fuzzer.
fn exercise(face: Face, text: &str) {
    let font = Font::new(vec![face.into()], Face::built_in().into(), None);
    let style = TextStyle { width: 30.0, outline: Some(Color::BLACK.faded(0.5)), ..Color::WHITE.into() };
    let mut canvas = Canvas::new([64, 64].into(), &snout_sim::Workers::default());
    _ = canvas.write(&Layout::new(&font, text, &style), &[], [2.0, 2.0].into());
}
