//! One rectangle of the canvas, and how its centre follows a target.
//!
//! On a wrapped map the centre is never wrapped, so easing and parallax know of no seam.

use glam::{BVec2, DVec2, UVec2};

use super::transition::Transition;
use crate::entities::{Entities, is_motion};
use crate::map::Map;
use crate::{DT, EntityId, math};

/// How fast the lead swings to the other side when the target turns, as a rate like `smooth`.
const LEAD_RATE: f64 = 4.0;
/// An approach ends when it is this many pixels short.
const CLOSE: f64 = 1.0 / 64.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aim {
    pub target: Option<EntityId>,
    /// Where to look, with no target. With neither, the view stays where it is.
    pub point: Option<DVec2>,
    /// The size of the box within which the target moves freely.
    pub deadzone: DVec2,
    /// The distance left is multiplied by `exp(-smooth)` each second. At 0 there is none.
    pub smooth: f64,
    /// How far to look ahead of the target, on each axis.
    pub lead: DVec2,
    /// The corner and size of what may show, in place of the map's.
    pub bounds: Option<[DVec2; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Viewport {
    pub corner: UVec2,
    pub size: UVec2,
    aim: Aim,
    center: DVec2,
    /// Where the centre would be with no easing.
    goal: DVec2,
    /// The way that the target last moved on each axis, and how far ahead of it the goal is.
    heading: DVec2,
    ahead: DVec2,
    /// From where the centre was when the aim changed.
    glide: Transition<DVec2>,
    zoom: Transition<[f64; 2]>,
    /// The centre at the end of the last tick.
    last_center: DVec2,
    /// How far it went in that tick and in the one before, unless it jumped.
    steps: [DVec2; 2],
    zoom_step: f64,
}

impl Viewport {
    pub(super) fn new(size: UVec2) -> Self {
        let center = size.as_dvec2() / 2.0;
        Self {
            corner: UVec2::ZERO,
            size,
            aim: Aim::default(),
            center,
            goal: center,
            heading: DVec2::ZERO,
            ahead: DVec2::ZERO,
            glide: Transition::new(center, 0),
            zoom: Transition::new([1.0; 2], 0),
            last_center: center,
            steps: [DVec2::ZERO; 2],
            zoom_step: 0.0,
        }
    }

    pub fn target(&self) -> Option<EntityId> {
        self.aim.target
    }

    /// As it was `lag` of a tick ago. It isn't wrapped.
    pub fn center(&self, lag: f64) -> DVec2 {
        self.center - self.step() * lag
    }

    pub fn zoom(&self, lag: f64) -> f64 {
        let [from, to] = self.zoom.ends;
        // In ratios, since from 1 to 2 looks as far as from 2 to 4.
        let zoom = if self.zoom.is_over() { to } else { from * math::pow(to / from, self.zoom.eased_share()) };
        zoom - self.zoom_step * lag
    }

    /// How far it moved in the last tick.
    pub fn step(&self) -> DVec2 {
        self.steps[0]
    }

    /// Whether it moved in the tick before that, and so the entities' own steps are known.
    pub fn was_moving(&self) -> bool {
        self.steps[1] != DVec2::ZERO
    }

    /// The axes on which it scrolls across a wrapped map's seam. A map that fits in the view is held still.
    pub fn crosses_seam(&self, map: &Map) -> BVec2 {
        map.extent().cmpgt(self.size.as_dvec2() / self.zoom(0.0)) & BVec2::splat(map.wraps())
    }

    pub(super) fn aim(&mut self, aim: Aim, ticks: u32, snaps: bool, entities: &Entities, map: &Map) {
        if (aim.target, aim.point, aim.bounds) != (self.aim.target, self.aim.point, self.aim.bounds) {
            self.glide = Transition::new(self.center, ticks);
        }
        if aim.target != self.aim.target {
            (self.goal, self.heading, self.ahead) = (self.center, DVec2::ZERO, DVec2::ZERO);
        }
        self.aim = aim;
        self.settle(snaps, entities, map);
    }

    pub(super) fn zoom_to(&mut self, zoom: f64, ticks: u32) {
        if zoom != self.zoom.ends[1] || ticks == 0 {
            (self.zoom, self.zoom_step) = (Transition::new([self.zoom(0.0), zoom], ticks), 0.0);
        }
    }

    /// A point and bounds belong to the map that they were given on.
    pub(super) fn enter_map(&mut self, entities: &Entities, map: &Map) {
        (self.aim.point, self.aim.bounds) = (None, None);
        self.settle(true, entities, map);
    }

    /// Finds the goal, and goes there unless it is easing. No time passes.
    pub(super) fn settle(&mut self, snaps: bool, entities: &Entities, map: &Map) {
        let Aim { target, point, deadzone, smooth, bounds, .. } = self.aim;
        let is_free = self.crosses_seam(map) & BVec2::splat(bounds.is_none());
        let target = target.and_then(|id| entities.find(id)).map(|row| entities.tables[row.kind].position(row.index()));
        if let Some(point) = target.map(|target| target + self.ahead).or(point) {
            let laps = || DVec2::select(is_free, ((self.goal - point) / map.extent()).round(), DVec2::ZERO);
            let laps = if is_free.any() { laps() } else { DVec2::ZERO };
            let (point, slack) = (point + laps * map.extent(), (deadzone / 2.0).floor());
            self.goal = self.goal.clamp(point - slack, point + slack);
        }
        if let Some([corner, size]) = bounds.or((map.cell_count() > 0).then(|| [DVec2::ZERO, map.extent()])) {
            let (zoom, half) = (self.zoom(0.0), self.size.as_dvec2() / 2.0);
            // A zoomed view is centred on a whole pixel, which must not be over the edge.
            let room = (size / 2.0 - if zoom == 1.0 { half } else { (half / zoom).ceil() }).max(DVec2::ZERO);
            let middle = corner + size / 2.0;
            self.goal = DVec2::select(is_free, self.goal, self.goal.clamp(middle - room, middle + room));
        }
        if snaps {
            self.glide = Transition::new(self.goal, 0);
        }
        if snaps || (smooth == 0.0 && self.glide.is_over()) {
            self.center = self.goal;
        }
    }

    pub(super) fn advance(&mut self, snaps: bool, entities: &Entities, map: &Map) {
        let target = self.aim.target.and_then(|id| entities.find(id));
        let velocity = target.map_or(DVec2::ZERO, |row| entities.tables[row.kind].total_velocity(row.index()));
        self.heading = DVec2::select(velocity.cmpeq(DVec2::ZERO), self.heading, velocity.signum());
        self.ahead = approach(self.ahead, self.heading * self.aim.lead, LEAD_RATE);
        let (zoom, is_zooming) = (self.zoom(0.0), !self.zoom.is_over());
        self.zoom.advance();
        self.zoom_step = self.zoom(0.0) - zoom;

        let is_gliding = !self.glide.is_over();
        self.settle(snaps, entities, map);
        let is_eased = is_gliding || is_zooming || self.aim.smooth > 0.0;
        if is_gliding {
            self.glide.advance();
            self.center = self.goal + (self.glide.ends - self.goal) * (1.0 - self.glide.eased_share());
        } else {
            self.center = approach(self.center, self.goal, self.aim.smooth);
        }
        let step = self.center - std::mem::replace(&mut self.last_center, self.center);
        let is_motion = is_eased || is_motion(step, velocity) || is_motion(step - self.step(), DVec2::ZERO);
        self.steps = [if is_motion && !snaps { step } else { DVec2::ZERO }, self.step()];
    }
}

/// One tick of exponential easing.
fn approach(from: DVec2, to: DVec2, rate: f64) -> DVec2 {
    if from == to {
        return to;
    }
    let left = (from - to) * math::exp(-rate * DT);
    if left.abs().max_element() < CLOSE { to } else { to + left }
}
