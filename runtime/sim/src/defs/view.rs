//! How a kind, a state or a tile looks, and the `Look`, which each entity may change.

use glam::{DVec2, UVec2};

use super::{Style, StyleKey};
use crate::{Callback, Color, Name, SheetId};

#[derive(Clone, Debug, Default)]
pub struct ViewDef {
    /// The sprite of `style`, cut into frames.
    pub sheet: Option<SheetId>,
    /// Kept apart from the picture, for a state that changes only the sprite.
    pub frame_size: Option<UVec2>,
    pub animations: Vec<Animation>,
    pub draw: Option<Callback>,
    /// The pixel of the picture that sits on the entity's position. The default is the centre.
    pub origin: Option<DVec2>,
    pub y_sort: bool,
    pub face: Option<Face>,
    pub background: Option<Color>,
    pub autotile: bool,
    pub look: Look,
    /// The keys of `look` that the state sets itself, which entering and leaving it therefore reset.
    pub own_keys: Vec<LookKey>,
    pub style: Style,
    /// The same, for `style`.
    pub style_keys: Vec<StyleKey>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Face {
    Flip,
    Rotate,
}

#[derive(Clone, Debug)]
pub struct Animation {
    pub name: Name,
    /// Each frame of the sheet, with the time in ticks at which it ends. Never empty.
    pub frames: Vec<(u32, f64)>,
    pub looping: bool,
}

impl Animation {
    /// Rounding errors in the frames' times must not hold a frame for an extra tick.
    const SLACK: f64 = 1e-6;

    fn length(&self) -> f64 {
        self.frames.last().map_or(1.0, |(_, end)| *end)
    }

    pub fn frame(&self, elapsed_ticks: u32) -> u32 {
        let elapsed = f64::from(elapsed_ticks) + Self::SLACK;
        let time = if self.looping { elapsed % self.length() } else { elapsed };
        let index = self.frames.partition_point(|(_, end)| *end <= time);
        self.frames[index.min(self.frames.len() - 1)].0
    }

    fn rounds(&self, elapsed_ticks: u32) -> u32 {
        ((f64::from(elapsed_ticks) + Self::SLACK) / self.length()) as u32
    }

    /// Whether it has finished, or finished a loop, in the `last` of its elapsed ticks.
    pub fn ends_within(&self, elapsed_ticks: u32, last: u32) -> bool {
        let before = self.rounds(elapsed_ticks.saturating_sub(last));
        self.rounds(elapsed_ticks) > before && (self.looping || before == 0)
    }

    pub fn has_finished(&self, elapsed_ticks: u32) -> bool {
        !self.looping && self.rounds(elapsed_ticks) > 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Showing {
    Frame(u32),
    /// An index into the animations, which are in the same order in all the states of a kind.
    Animation(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub showing: Showing,
    /// The kind's clock when the animation began.
    pub since: u32,
    /// The kind's clock when a script last said what to show.
    pub named: u32,
    pub flip_x: bool,
    pub flip_y: bool,
    pub rotation: f64,
    pub scale: f64,
    pub tint: Color,
    pub alpha: f64,
    pub visible: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            showing: Showing::Frame(0),
            since: 0,
            named: 0,
            flip_x: false,
            flip_y: false,
            rotation: 0.0,
            scale: 1.0,
            tint: Color::WHITE,
            alpha: 1.0,
            visible: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LookKey {
    Showing,
    FlipX,
    FlipY,
    Rotation,
    Scale,
    Tint,
    Alpha,
    Visible,
}

impl LookKey {
    pub const ALL: [Self; 8] =
        [Self::Showing, Self::FlipX, Self::FlipY, Self::Rotation, Self::Scale, Self::Tint, Self::Alpha, Self::Visible];
}

impl Look {
    /// This look with one key taken from another.
    #[must_use]
    pub fn with(mut self, key: LookKey, other: &Self) -> Self {
        match key {
            LookKey::Showing => self.showing = other.showing,
            LookKey::FlipX => self.flip_x = other.flip_x,
            LookKey::FlipY => self.flip_y = other.flip_y,
            LookKey::Rotation => self.rotation = other.rotation,
            LookKey::Scale => self.scale = other.scale,
            LookKey::Tint => self.tint = other.tint,
            LookKey::Alpha => self.alpha = other.alpha,
            LookKey::Visible => self.visible = other.visible,
        }
        self
    }
}

impl ViewDef {
    /// Starts an animation, unless it is playing. One that has finished starts again, but not if it has been named in
    /// every tick, which holds its last frame. `step` is how far the clock went up in this tick.
    pub fn show(&self, look: &mut Look, showing: Showing, clock: u32, step: u32) {
        let is_held = clock.wrapping_sub(std::mem::replace(&mut look.named, clock)) <= step.max(1);
        let has_finished = || self.animation(look).is_some_and(|it| it.has_finished(clock.wrapping_sub(look.since)));
        if look.showing != showing || (!is_held && has_finished()) {
            (look.showing, look.since) = (showing, clock);
        }
    }

    pub fn animation(&self, look: &Look) -> Option<&Animation> {
        match look.showing {
            Showing::Animation(index) => self.animations.get(index as usize),
            Showing::Frame(_) => None,
        }
    }

    #[inline]
    pub fn frame(&self, look: &Look, clock: u32) -> u32 {
        match look.showing {
            Showing::Frame(frame) => frame,
            Showing::Animation(_) => self.animation(look).map_or(0, |it| it.frame(clock.wrapping_sub(look.since))),
        }
    }
}
