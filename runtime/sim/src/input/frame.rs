//! One tick's input, as plain data that history keeps and recordings store.

use glam::DVec2;

use super::{Buttons, Labels, WindowStatus};

pub const PLAYERS: usize = 8;
pub const MOST_TOUCHES: usize = 10;

/// One player's controls. The keyboard and the mouse arrive as the first player's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    pub held: Buttons,
    pub pressed: Buttons,
    pub released: Buttons,
    /// The left stick, past its dead zone.
    pub stick: DVec2,
    /// The right stick, likewise.
    pub aim: DVec2,
    /// Left and right, from 0 to 1.
    pub triggers: [f64; 2],
}

/// A finger on the screen. It is listed in the tick that it lifts, so that no tap is lost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    pub id: u32,
    /// In canvas pixels.
    pub position: DVec2,
    pub pressed: bool,
    pub released: bool,
}

/// All that one tick knows of the players.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub players: [Controls; PLAYERS],
    pub mouse: DVec2,
    /// In notches, right and down.
    pub wheel: DVec2,
    pub text: String,
    /// Oldest first.
    pub touches: Vec<Touch>,
    /// Whether a finger has just pressed something, be it the mouse's button or one of an on-screen pad.
    pub is_by_touch: bool,
    pub window: WindowStatus,
    pub labels: Labels,
}

impl Frame {
    /// The union of some of each player's buttons.
    #[inline]
    pub(crate) fn of_all_players(&self, buttons: impl Fn(&Controls) -> Buttons) -> Buttons {
        self.players.iter().map(buttons).collect()
    }

    /// A derived `clone_from` would allocate anew, and count the labels' references atomically.
    pub(super) fn copy_from(
        &mut self,
        Self { players, mouse, wheel, text, touches, is_by_touch, window, labels }: &Self,
    ) {
        (self.players, self.mouse, self.wheel) = (*players, *mouse, *wheel);
        (self.is_by_touch, self.window) = (*is_by_touch, *window);
        self.text.clone_from(text);
        self.touches.clone_from(touches);
        if self.labels != *labels {
            self.labels = labels.clone();
        }
    }

    /// Leaves what is held, and where the mouse, the fingers and the sticks are.
    pub fn forget_events(&mut self) {
        self.text.clear();
        (self.wheel, self.is_by_touch) = Default::default();
        self.touches.retain_mut(|touch| {
            touch.pressed = false;
            !touch.released
        });
        for controls in &mut self.players {
            (controls.pressed, controls.released) = Default::default();
        }
    }

    /// A button that went down in this tick, and whose it is.
    pub fn last_key(&self) -> Option<(&'static str, usize)> {
        let (player, controls) = self.players.iter().enumerate().find(|(_, it)| it.pressed != Buttons::NONE)?;
        Some((controls.pressed.members().next()?, player))
    }
}
