//! How a host adds to the input that the next tick will see.

use glam::DVec2;

use super::{Buttons, Controls, Input, MOST_TOUCHES, Touch};

impl Input {
    pub fn set(&mut self, player: usize, buttons: Buttons, down: bool) {
        let Controls { held, pressed, released, .. } = &mut self.next.players[player];
        if down {
            pressed.set(buttons & !*held, true);
        } else {
            released.set(buttons & *held, true);
        }
        held.set(buttons, down);
    }

    /// Drops control characters, which come from keys such as Enter.
    pub fn type_text(&mut self, text: &str) {
        self.next.text.extend(text.chars().filter(|character| !character.is_control()));
    }

    /// Presses or releases buttons of a pad that is drawn on a touch screen.
    pub fn set_on_screen(&mut self, buttons: Buttons, down: bool) {
        self.next.is_by_touch |= down;
        self.set(0, buttons, down);
    }

    /// Puts a finger down or moves it, or with no position lifts it. A finger that lands alone is also the mouse.
    pub fn touch(&mut self, id: u32, position: Option<DVec2>) {
        let (touches, click) = (&mut self.next.touches, Buttons::listed("mouse_left"));
        let is_known = |touch: &Touch| touch.id == id && !touch.released;
        let is_new = !touches.iter().any(is_known);
        if let Some(position) = position.filter(|_| is_new && touches.len() < MOST_TOUCHES) {
            touches.push(Touch { id, position, pressed: true, released: false });
        }
        let is_oldest = touches.iter().find(|touch| !touch.released).is_some_and(is_known);
        let Some(touch) = touches.iter_mut().find(|touch| is_known(touch)) else { return };
        (touch.position, touch.released) = (position.unwrap_or(touch.position), position.is_none());
        if is_oldest && (is_new || self.next.players[0].held.intersects(click)) {
            self.next.mouse = touch.position;
            self.set(0, click, position.is_some());
        }
        self.next.is_by_touch |= is_new;
    }

    /// For when the window loses focus, since it then gets no events for keys and mouse buttons going up.
    pub fn release_keys(&mut self) {
        self.set(0, !Buttons::GAMEPAD, false);
        self.next.touches.iter_mut().for_each(|touch| touch.released = true);
    }

    /// For when the player takes over from other input: presses and releases whatever the two hold differently.
    pub fn take_over(&mut self) {
        for (next, last) in self.next.players.iter_mut().zip(&self.current.players) {
            next.pressed.set(next.held & !last.held, true);
            next.released.set(last.held & !next.held, true);
        }
    }
}
