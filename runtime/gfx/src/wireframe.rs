//! The overlay's outlines of bodies, slopes and routes, and its names of states.

use std::f64::consts::PI;

use glam::DVec2;

use crate::{Align, Canvas, Color, Font, Projection, Space, TextStyle};
use snout_sim::entities::Row;
use snout_sim::shape::Shape;
use snout_sim::{KindId, World, math};

const BODY: Color = Color::rgb(0x40ff80);
const SLOPE: Color = Color::rgb(0xffc040);
const ROUTE: Color = Color::rgb(0x40c0ff);
/// One pixel of the screen, at any zoom.
const THINNEST: f64 = 0.0;
/// More names, or more routes, than this would hide the game.
const MOST_SHOWN: usize = 200;

/// The canvas is in the world's coordinates.
pub(crate) fn draw(world: &World, projection: &Projection, font: &Font, canvas: &mut Canvas) {
    projection.each_map(canvas, |canvas| slopes(world, canvas));
    let (mut labels, mut routes) = (0, 0);
    let kinds = world.defs.kinds.iter().zip(&world.entities.tables).enumerate().skip(1);
    for (kind, (def, table)) in kinds.filter(|(_, (def, _))| !def.dormant) {
        for row in table.living() {
            let (position, state) = (table.position(row), &def.states[table.states[row]].name);
            let shape = table.shape(row, def).unwrap_or(Shape::Box(DVec2::splat(0.5)));
            let on_screen = projection.to_screen(&world.map, position);
            if routes < MOST_SHOWN && projection.shows(on_screen) {
                routes += usize::from(route(world, Row::new(KindId::new(kind), row), canvas));
            }
            body(canvas, position, shape);
            if labels < MOST_SHOWN && projection.shows(on_screen) && !state.is_empty() {
                labels += 1;
                let height = shape.half().y * projection.zoom + f64::from(font.line_height());
                label(canvas, font, state, on_screen - DVec2::Y * height);
            }
        }
    }
}

/// Returns whether the entity has one.
fn route(world: &World, row: Row, canvas: &mut Canvas) -> bool {
    let (points, mut from) = (world.route(row), world.position(row));
    for point in &points {
        let to = from + world.map.offset(from, *point);
        canvas.line(std::mem::replace(&mut from, to), to, ROUTE, THINNEST);
    }
    !points.is_empty()
}

fn slopes(world: &World, canvas: &mut Canvas) {
    let map = &world.map;
    for cell in canvas.visible_cells(map, 0.0) {
        if let Some([left, right]) = world.defs.tiles[map.get(cell)].slope {
            let [from, to] = [DVec2::new(0.0, 1.0 - left), DVec2::new(1.0, 1.0 - right)];
            let point = |share: DVec2| (cell.as_dvec2() + share) * map.tile_size();
            canvas.line(point(from), point(to), SLOPE, THINNEST);
        }
    }
}

fn body(canvas: &mut Canvas, position: DVec2, shape: Shape) {
    match shape {
        Shape::Box(half) => canvas.rectangle(position - half, half * 2.0, BODY, Some(THINNEST)),
        Shape::Round { radius, arm } => {
            const STEPS: u8 = 12;
            let side = arm.normalize_or(DVec2::X).perp() * radius;
            let cap = |center: DVec2, side: DVec2| {
                (0..=STEPS)
                    .map(move |step| center + math::direction(PI * f64::from(step) / f64::from(STEPS)).rotate(side))
            };
            let points: Vec<_> = cap(position, side).chain(cap(position + arm, -side)).collect();
            canvas.polygon(&points, BODY, Some(THINNEST));
        }
    }
}

/// Text with a dark outline, to read over anything. `position` is on the screen.
fn label(canvas: &mut Canvas, font: &Font, text: &str, position: DVec2) {
    let (world_space, style) =
        (canvas.space, TextStyle { align: Align::Center, outline: Some(Color::BLACK), ..Color::WHITE.into() });
    canvas.space = Space { clip: world_space.clip, ..Space::of_screen(canvas.size().as_i64vec2()) };
    canvas.text(font, text, position, &style);
    canvas.space = world_space;
}
