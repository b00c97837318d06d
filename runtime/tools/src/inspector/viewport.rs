//! The viewport that the panels leave for the game: picking, the hovered cell, and the selection's outline.

use egui::{Align2, CursorIcon, Painter, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};
use snout_gfx::{Gallery, Projection};
use snout_sim::{DVec2, UVec2, World};

use super::entity::EntityTab;
use super::theme;
use crate::picture::Fit;
use crate::session::Session;

/// How far a click may miss by, in points.
const PICK_TOLERANCE: f64 = 4.0;

#[derive(Default)]
pub struct Viewport {
    /// In the window's pixels, from its top left.
    room: UVec2,
    pub is_hovered: bool,
    /// The point of the world that the pointer is over, or last was.
    pub cursor: Option<DVec2>,
}

/// Converts between the canvas's coordinates and egui's points.
struct CanvasToScreen {
    fit: Fit,
    pixels_per_point: f64,
}

impl CanvasToScreen {
    fn to_canvas(&self, point: Pos2) -> DVec2 {
        self.fit.to_canvas(DVec2::new(point.x.into(), point.y.into()) * self.pixels_per_point) + 0.5
    }

    fn to_screen(&self, corners: [DVec2; 2]) -> Rect {
        let [low, high] = corners.map(|it| (self.fit.to_window(it) / self.pixels_per_point).as_vec2());
        Rect::from_min_max(pos2(low.x, low.y), pos2(high.x, high.y))
    }

    /// For a box in the world, by its middle and half its size.
    fn project(&self, projection: &Projection, world: &World, (middle, half): (DVec2, DVec2)) -> Rect {
        let (middle, half) = (projection.to_screen(&world.map, middle), half * projection.zoom);
        self.to_screen([middle - half, middle + half])
    }
}

impl Viewport {
    pub fn fit(&self, canvas: UVec2) -> Fit {
        // In whole steps, the bar alone would take a third off most games.
        Fit::in_steps(canvas, self.room, 0.25)
    }

    /// The window may have shrunk since the panels were laid out.
    pub fn keep_within(&mut self, window: UVec2) {
        self.room = self.room.min(window);
    }

    /// With only the bar showing there is no `entity` tab, and nothing is drawn over the game.
    pub fn show(&mut self, ui: &mut Ui, session: &Session, entity: Option<&mut EntityTab>, picks: bool) {
        let (rect, scale) = (ui.max_rect(), ui.pixels_per_point());
        let response = ui.allocate_rect(rect, Sense::click());
        self.room = UVec2::new((rect.right() * scale) as u32, (rect.bottom() * scale) as u32);
        self.is_hovered = response.hovered();
        // The error screen is not a picture of the world.
        let Some(entity) = entity.filter(|_| session.game.error().is_none()) else { return };

        let (world, gallery, size) = (session.game.world(), session.game.gallery(), session.game.canvas().size());
        let transform = CanvasToScreen { fit: self.fit(size), pixels_per_point: scale.into() };
        let picture = transform.to_screen([DVec2::ZERO, size.as_dvec2()]);
        if let Some(pointer) = response.hover_pos().filter(|pointer| picture.contains(*pointer)) {
            let projection = Projection::under(&world, &gallery, transform.to_canvas(pointer));
            let point = *self.cursor.insert(projection.to_world(&world.map, transform.to_canvas(pointer)));
            if picks && response.on_hover_cursor(CursorIcon::Crosshair).clicked() {
                let slack = PICK_TOLERANCE * transform.pixels_per_point / (transform.fit.scale * projection.zoom);
                entity.select_among(&world, &gallery.pick(&world, point, slack));
            }
            if let Some(scent) = session.overlay.scent.filter(|scent| scent.index() < world.defs.scents.len()) {
                let cell = (world.map.center(world.map.cell(point)), world.map.tile_size() / 2.0);
                let level = theme::number(world.scents.field(scent).smell(&world.map, point, false).into());
                outline(&ui.painter_at(picture), transform.project(&projection, &world, cell), &level, theme::TEXT);
            }
        }
        outline_selected(ui, &transform, &world, &gallery, entity);
    }
}

fn outline_selected(ui: &Ui, transform: &CanvasToScreen, world: &World, gallery: &Gallery, entity: &EntityTab) {
    let row = entity.selected().and_then(|id| world.entities.find_alive(id));
    let Some(row) = row.filter(|row| row.kind != snout_sim::KindId::GAME) else { return };
    for projection in Projection::all(world, gallery) {
        let painter = ui.painter_at(transform.to_screen(projection.area()));
        let rect = transform.project(&projection, world, gallery.outline(world, row));
        let rect = rect.expand(1.0).intersect(painter.clip_rect().expand(4.0));
        if rect.is_positive() {
            outline(&painter, rect, &theme::shorten(&world.state(row).name, 24), theme::HIGHLIGHT);
        }
    }
}

/// An outline with a caption over it, legible on any background.
fn outline(painter: &Painter, rect: Rect, caption: &str, color: egui::Color32) {
    painter.rect_stroke(rect, 2.0, Stroke::new(4.0, theme::INSET), StrokeKind::Middle);
    painter.rect_stroke(rect, 2.0, Stroke::new(2.0, color), StrokeKind::Middle);
    if !caption.is_empty() {
        let text = painter.layout_no_wrap(caption.to_owned(), theme::FONT, color);
        let place = Align2::CENTER_BOTTOM.anchor_size(rect.center_top() - vec2(0.0, 4.0), text.size());
        let clip = painter.clip_rect().shrink(3.0);
        let place = Rect::from_min_size(place.min.min(clip.max - place.size()).max(clip.min), place.size());
        painter.rect_filled(place.expand2(vec2(3.0, 1.0)), 2.0, theme::INSET);
        painter.galley(place.min, text, color);
    }
}
