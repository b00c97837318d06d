//! `draw.sprite`, `draw.panel`, `draw.cells` and `draw.scent`.

use std::rc::Rc;

use snout_gfx::{Canvas, Color, Panel, Pose, Projection, Sheet};
use snout_sim::defs::{Look, Style};
use snout_sim::math::Bound;
use snout_sim::{DVec2, Result, UVec2, bail, limits};

use super::draw::canvas;
use super::view;
use crate::options::{Entry, Setting};
use crate::services::Screen;
use crate::vm::{Call, Library, Slot};

pub(super) fn add(library: &mut Library, screen: &Rc<Screen>) {
    library.add_with(c"draw.sprite", screen, sprite);
    library.add_with(c"draw.panel", screen, panel);
    library.add_with(c"draw.cells", screen, cells);
    library.add_with(c"draw.scent", screen, scent);
}

/// The options that say which frame of an image to draw, and how.
#[derive(Default)]
struct PictureOptions {
    frame_size: Option<UVec2>,
    index: f64,
    origin: Option<DVec2>,
    look: Look,
    style: Style,
}

impl PictureOptions {
    #[inline]
    fn read(&mut self, key: &str, value: &Entry) -> Result<()> {
        match key {
            "frame" => self.frame_size = Some(value.point()?.as_uvec2()),
            "index" => self.index = value.number()?,
            "origin" => self.origin = Some(value.point()?),
            _ => view::pose(key, value, &mut self.look, &mut self.style)?,
        }
        Ok(())
    }

    /// With no origin, a flipped picture stays in the same rectangle.
    fn pose(&self, size: DVec2) -> Pose<'_> {
        let corner = || size * DVec2::new(self.look.flip_x.into(), self.look.flip_y.into());
        Pose::new(&self.look, &self.style, self.origin.unwrap_or_else(corner))
    }
}

fn sprite(call: Call, screen: &Screen) -> Result<()> {
    const KEYS: [&str; 15] = [
        "frame", "index", "origin", "flip_x", "flip_y", "rotation", "scale", "tint", "alpha", "scale_x", "scale_y",
        "fill", "outline", "palette", "blend",
    ];
    let (path, position, mut options) = (call.text(1)?, call.point(2)?, PictureOptions::default());
    call.options(4, "draw.sprite", &KEYS, |key, value| options.read(key, value))?;
    screen.files.with_image(&path, |image| {
        let sheet = Sheet::new(image, options.frame_size)?;
        let (frame, pose) = (sheet.check_frame(options.index)?, options.pose(sheet.frame_size().as_dvec2()));
        canvas(call, screen)?.sprite(&sheet, frame, position, &pose);
        Ok(())
    })
}

fn panel(call: Call, screen: &Screen) -> Result<()> {
    const KEYS: [&str; 10] =
        ["border", "tile", "frame", "index", "tint", "alpha", "fill", "outline", "palette", "blend"];
    let (image, corner, size) = (screen.files.image(&call.text(1)?)?, call.point(2)?, call.point(4)?);
    let (mut border, mut tiles, mut options) = (image.border(), false, PictureOptions::default());
    call.options(6, "draw.panel", &KEYS, |key, value| match key {
        "border" => sides(value).map(|sides| border = Some(sides)),
        "tile" => value.boolean().map(|flag| tiles = flag),
        _ => options.read(key, value),
    })?;
    let sheet = Sheet::new(image, options.frame_size)?;
    let thirds = sheet.frame_size() / 3;
    let panel = Panel { corner, size, border: border.unwrap_or([thirds.x, thirds.y, thirds.x, thirds.y]), tiles };
    canvas(call, screen)?.panel(&sheet, sheet.check_frame(options.index)?, &panel, &options.pose(size))
}

/// Four numbers, or one for all.
fn sides(value: &Entry) -> Result<[u32; 4]> {
    match value.slot() {
        Slot::Table => four(value, "{ left, top, right, bottom }", |side| side.whole(0, limits::IMAGE_SIDE)),
        _ => value.whole(0, limits::IMAGE_SIDE).map(|side| [side; 4]),
    }
}

/// A list of four values, whose meaning is `shape`.
pub(super) fn four<T: Copy + Default>(
    list: &Entry,
    shape: &str,
    read: impl Fn(&dyn Setting) -> Result<T>,
) -> Result<[T; 4]> {
    let (mut values, mut count) = ([T::default(); 4], 0);
    let wrong = || list.error(format!("expected four numbers, {shape}"));
    list.each_item(&mut |item| {
        *values.get_mut(count).ok_or_else(wrong)? = read(item)?;
        count += 1;
        Ok(())
    })?;
    if count == 4 { Ok(values) } else { Err(wrong()) }
}

fn cells(call: Call, screen: &Screen) -> Result<()> {
    const KEYS: [&str; 10] =
        ["scale", "scale_x", "scale_y", "origin", "flip_x", "flip_y", "rotation", "tint", "alpha", "blend"];
    let bytes = call.argument(1).buffer().ok_or_else(|| call.wrong_argument(1, "a buffer"))?;
    let columns = u32::try_from(call.whole(2)?).ok().filter(|columns| *columns > 0);
    let columns = columns.ok_or_else(|| call.wrong_argument(2, "a number of columns, 1 or more"))?;
    let (list, mut palette, mut count) = (call.entry(3, "draw.cells"), [Color::CLEAR; 256], 0);
    list.each_item(&mut |color| {
        *palette.get_mut(count).ok_or_else(|| list.error("a byte can pick from only 256 colours"))? = color.color()?;
        count += 1;
        Ok(())
    })?;
    let mut options = PictureOptions::default();
    call.options(6, "draw.cells", &KEYS, |key, value| options.read(key, value))?;
    if bytes.len() > limits::MAP_CELLS {
        bail!("too many cells: the limit is {}", limits::MAP_CELLS);
    }
    if let Some(byte) = bytes.iter().copied().max().filter(|byte| usize::from(*byte) >= count) {
        bail!("a cell holds {byte}, which needs {} colours in the palette, but it has {count}", usize::from(byte) + 1);
    }
    let size = UVec2::new(columns, (bytes.len() as u32).div_ceil(columns));
    canvas(call, screen)?.cells(&bytes, size, &palette, call.point(4)?, &options.pose(size.as_dvec2()));
    Ok(())
}

fn scent(call: Call, screen: &Screen) -> Result<()> {
    let (canvas, scent) = (&mut *canvas(call, screen)?, call.scent(1)?);
    let (mut color, mut max) = (Color::WHITE, None);
    call.options(2, "draw.scent", &["color", "max"], |key, value| match key {
        "color" => value.color().map(|given| color = given),
        _ => value.number().map(|given| max = Some(given as f32)),
    })?;
    let world = &*call.read_world()?;
    let values = world.scents.field(scent).values();
    let max = max.unwrap_or_else(|| values.iter().copied().fold(0.0, f32::at_least));
    let draw = |canvas: &mut Canvas| canvas.field(&world.map, values, color, max);
    match world.camera.drawing.viewport {
        _ if max == 0.0 => {}
        Some(_) => draw(canvas),
        None => Projection::all(world, &screen.gallery.borrow()).for_each(|it| it.draw_over(canvas, &world.map, draw)),
    }
    Ok(())
}
