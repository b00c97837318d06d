//! Where Tiled's objects are, and what they show.

use glam::DVec2;
use snout_sim::Result;
use tiled::{Object, ObjectAlignment, ObjectShape};

use super::art::{Art, Flips, Shown};
use super::fields::{Figure, decimal};

/// An object's box, which turns about its anchor.
pub(super) struct Frame {
    pub anchor: DVec2,
    /// From the anchor to the top left corner, before turning.
    pub corner: DVec2,
    pub size: DVec2,
    pub rotation: f64,
}

pub(super) fn shown<'a>(object: &Object<'a>) -> Option<Shown<'a>> {
    let tile = object.get_tile()?;
    let flips = Flips { x: tile.flip_h, y: tile.flip_v, diagonal: tile.flip_d };
    Some(Shown { set: tile.get_tileset(), id: tile.id(), flips })
}

/// Its own class, or else its tile's.
pub(super) fn class(object: &Object) -> String {
    let of_tile = || Some(shown(object)?.tile()?.user_type.clone());
    Some(object.user_type.clone()).filter(|class| !class.is_empty()).or_else(of_tile).unwrap_or_default()
}

impl Frame {
    /// `shift` leads from Tiled's coordinates to the game's.
    pub fn new(object: &Object, shift: DVec2, art: &mut Art) -> Result<Self> {
        let (mut corner, mut size) = (DVec2::ZERO, DVec2::ZERO);
        if let ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height }
        | ObjectShape::Text { width, height, .. } = object.shape
        {
            size = point((width, height));
        }
        if let Some(shown) = shown(object) {
            size = DVec2::select(size.cmpgt(DVec2::ZERO), size, art.natural_size(shown)?);
            corner = -size * alignment(shown.set.object_alignment);
        }
        let rotation = decimal(object.rotation).to_radians();
        Ok(Self { anchor: point((object.x, object.y)) + shift, corner, size, rotation })
    }

    fn place(&self, from_anchor: DVec2) -> DVec2 {
        self.anchor + DVec2::from_angle(self.rotation).rotate(from_anchor)
    }

    /// The corners of the upright box around it.
    pub fn bounds(&self) -> [DVec2; 2] {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|it| self.place(self.corner + it * self.size));
        corners.iter().fold([corners[0]; 2], |[low, high], it| [low.min(*it), high.max(*it)])
    }

    pub fn contains(&self, point: DVec2) -> bool {
        let inside = DVec2::from_angle(-self.rotation).rotate(point - self.anchor) - self.corner;
        (inside.cmpge(DVec2::ZERO) & inside.cmplt(self.size)).all()
    }

    pub fn figure(&self, object: &Object, is_entity: bool) -> Figure {
        let points = match &object.shape {
            ObjectShape::Polygon { points } | ObjectShape::Polyline { points } => &points[..],
            _ => &[],
        };
        Figure {
            name: object.name.clone(),
            center: self.place(self.corner + self.size / 2.0),
            size: self.size,
            points: points.iter().map(|it| self.place(point(*it))).collect(),
            is_entity,
        }
    }
}

fn point((x, y): (f32, f32)) -> DVec2 {
    DVec2::new(decimal(x), decimal(y))
}

/// Where the anchor of a tile object is, as a share of its size.
fn alignment(alignment: ObjectAlignment) -> DVec2 {
    use ObjectAlignment::*;
    let x = match alignment {
        Unspecified | TopLeft | Left | BottomLeft => 0.0,
        Top | Center | Bottom => 0.5,
        TopRight | Right | BottomRight => 1.0,
    };
    let y = match alignment {
        TopLeft | Top | TopRight => 0.0,
        Left | Center | Right => 0.5,
        Unspecified | BottomLeft | Bottom | BottomRight => 1.0,
    };
    DVec2::new(x, y)
}
