//! The box of an object, in the game's coordinates.

use glam::DVec2;
use snout_sim::{Result, math};

use super::stamps::Stamps;
use crate::maps::tiled::document::{Document, Object, Shape};

/// A point, a polygon or a polyline has a box of no size.
pub(super) struct ObjectBox {
    /// The point that it rotates about.
    pub anchor: DVec2,
    /// From the anchor to the top left corner, before rotating.
    pub corner: DVec2,
    pub size: DVec2,
    /// In radians.
    pub rotation: f64,
    /// The cosine and the sine of the rotation.
    direction: DVec2,
}

impl ObjectBox {
    /// `shift` leads from Tiled's coordinates to the game's.
    pub fn new(object: &Object, shift: DVec2, document: &Document, stamps: &mut Stamps) -> Result<Self> {
        let mut size = if matches!(object.shape, Shape::Box) { object.size } else { DVec2::ZERO };
        let mut corner = DVec2::ZERO;
        if let Some(tile) = object.tile {
            size = DVec2::select(size.cmpgt(DVec2::ZERO), size, stamps.natural_size(tile)?);
            corner = -size * document.tilesets[tile.tileset].object_anchor;
        }
        let rotation = object.degrees.to_radians();
        let direction = math::direction(rotation);
        Ok(Self { anchor: object.position + shift, corner, size, rotation, direction })
    }

    pub fn to_world(&self, from_anchor: DVec2) -> DVec2 {
        self.anchor + self.direction.rotate(from_anchor)
    }

    pub fn center(&self) -> DVec2 {
        self.to_world(self.corner + self.size / 2.0)
    }

    /// The corners of its axis-aligned bounding box.
    pub fn bounds(&self) -> [DVec2; 2] {
        let corners =
            [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|it| self.to_world(self.corner + it * self.size));
        corners.iter().fold([corners[0]; 2], |[low, high], it| [low.min(*it), high.max(*it)])
    }

    pub fn contains(&self, point: DVec2) -> bool {
        let inside = self.direction.with_y(-self.direction.y).rotate(point - self.anchor) - self.corner;
        (inside.cmpge(DVec2::ZERO) & inside.cmplt(self.size)).all()
    }
}
