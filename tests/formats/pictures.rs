//! JPEG, GIF, BMP and WebP. Each picture is a flag: red, green and blue squares of 8 pixels, over a white band.

use std::io::Cursor;
use std::sync::Arc;

use image::codecs::gif::GifEncoder;
use image::{Delay, Frame, ImageFormat, RgbaImage};
use snout_assets::Assets;
use snout_gfx::Image;

use crate::*;

fn flag() -> RgbaImage {
    let squares = [[0xe0, 0x20, 0x20, 255], [0x20, 0xc0, 0x40, 255], [0x20, 0x40, 0xe0, 255]];
    RgbaImage::from_fn(24, 16, |x, y| if y < 8 { squares[x as usize / 8] } else { [0xf0, 0xf0, 0xf0, 255] }.into())
}

fn encoded(image: &RgbaImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn animated_gif(frames: impl IntoIterator<Item = (RgbaImage, u32)>) -> Vec<u8> {
    let (mut bytes, delay) = (Vec::new(), |milliseconds| Delay::from_numer_denom_ms(milliseconds, 1));
    let frames = frames.into_iter().map(|(image, time)| Frame::from_parts(image, 0, 0, delay(time)));
    GifEncoder::new(&mut bytes).encode_frames(frames).unwrap();
    bytes
}

/// Each with how far a channel may be off.
fn samples() -> Vec<(Vec<u8>, u8)> {
    let exact = [ImageFormat::Gif, ImageFormat::Bmp, ImageFormat::WebP].map(|format| (encoded(&flag(), format), 0));
    let lossy = ["flag.jpg", "flag-progressive.jpg", "flag-cmyk.jpg", "flag-lossy.webp"].map(|it| (fixture(it), 6));
    [&exact[..], &lossy].concat()
}

/// The name is a PNG's, whatever the contents.
fn decode(bytes: &[u8]) -> Result<Arc<Image>, String> {
    let folder = Folder::new(&[]);
    folder.write("assets/a.png", bytes);
    Assets::default().image(&[snout::folder::open(folder.path()).unwrap()], "a.png").map_err(|error| error.to_string())
}

/// Compares the middle of each square.
#[track_caller]
fn assert_shows(image: &Image, expected: &RgbaImage, tolerance: u8) {
    assert_eq!(image.frame_size().unwrap_or(image.size()), expected.dimensions().into());
    for (x, y, pixel) in expected.enumerate_pixels().filter(|(x, y, _)| x % 8 == 4 && y % 8 == 4) {
        let found = image.pixels()[(y * expected.width() + x) as usize];
        assert!(found.channels().iter().zip(pixel.0).all(|(a, b)| a.abs_diff(b) <= tolerance), "{found} at {x}, {y}");
    }
}

#[test]
fn the_contents_decide_the_format() {
    samples().iter().for_each(|(bytes, tolerance)| assert_shows(&decode(bytes).unwrap(), &flag(), *tolerance));
}

#[test]
fn a_photograph_is_turned_as_its_exif_says() {
    for orientation in 1..=8 {
        let exif =
            [b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation][..], &[0; 6]];
        let mut bytes = fixture("flag.jpg");
        bytes.splice(2..2, exif.concat());
        let mut expected = image::DynamicImage::from(flag());
        expected.apply_orientation(image::metadata::Orientation::from_exif(orientation).unwrap());
        assert_shows(&decode(&bytes).unwrap(), &expected.into_rgba8(), 6);
    }
}

#[test]
fn an_animated_picture_plays() {
    let mut negative = flag();
    image::imageops::invert(&mut negative);
    for bytes in [animated_gif([(flag(), 0), (negative, 100)]), fixture("flag-animated.webp")] {
        let main = "entity('it', { view = { sprite = 'a', origin = { 0, 0 } } })
            entity('game', { init = function() spawn('it') end })";
        let folder = Folder::new(&[("scripts/main.lua", main)]);
        folder.write("assets/a", bytes);
        let mut play = start(folder);
        assert_eq!([5, 1, 6].map(|ticks| play.ticks(ticks).pixel(4, 4)), ["#e02020", "#1fdfdf", "#e02020"]);
    }
}

#[test]
fn a_picture_that_is_cut_short_is_refused_by_name() {
    for (bytes, _) in samples() {
        // The last bytes only mark the end.
        for length in (0..bytes.len() - 4).step_by(7) {
            let error = decode(&bytes[..length]).expect_err(&format!("{:?} cut at {length}", &bytes[..4]));
            assert!(error.starts_with("assets/a.png: ") && error.contains("not a whole"), "{error}");
        }
    }
}

#[test]
fn another_format_is_named() {
    for (bytes, name) in [(&b"II*\0rest"[..], "TIFF"), (b"8BPS\0\x01", "Photoshop's format"), (b"qoif", "QOI")] {
        assert!(decode(bytes).unwrap_err().contains(&format!("the image is in {name}, which Snout doesn't read")));
    }
}

#[test]
fn a_picture_past_a_limit_is_refused() {
    let wide = RgbaImage::new(8193, 1);
    let mut jpeg = fixture("flag.jpg");
    let frame = jpeg.windows(2).position(|marker| marker == b"\xff\xc0").unwrap();
    jpeg[frame + 5..frame + 9].fill(0xff);
    let files = [ImageFormat::Gif, ImageFormat::Bmp, ImageFormat::WebP].map(|format| encoded(&wide, format));
    for bytes in files.iter().chain([&jpeg]) {
        assert!(decode(bytes).unwrap_err().contains("a side must be from 1 to 8192"));
    }
    let endless = animated_gif(vec![(RgbaImage::new(1, 1), 20); 4097]);
    assert!(decode(&endless).unwrap_err().contains("the limit is 4096 frames"));
}
