//! Turns the window's events and the gamepads' into the game's input.

use snout_script::Rumble;
use snout_sim::DVec2;
use snout_sim::input::{Buttons, Gamepads, Input, Labels, PLAYERS, WindowStatus};
use snout_tools::picture::Fit;
use winit::event::{KeyEvent, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::keyboard::PhysicalKey;
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::window::Window;

use super::gamepads::PadSource;

/// A touchpad scrolls by pixels, and this many count as a notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 50.0;

pub struct Controls {
    pad_source: PadSource,
    pads: Gamepads,
    /// These two are in the window's pixels, until a tick needs them.
    pointer: Option<DVec2>,
    touches: Vec<Touch>,
    labels: Labels,
    shows_cursor: bool,
}

pub fn button_at(key: PhysicalKey) -> Option<Buttons> {
    let PhysicalKey::Code(code) = key else { return None };
    Buttons::of_code(&format!("{code:?}"))
}

impl Controls {
    pub fn new() -> Self {
        let (pads, pointer, touches, labels) = Default::default();
        let mut controls = Self { pad_source: PadSource::open(), pads, pointer, touches, labels, shows_cursor: true };
        controls.read_layout();
        controls
    }

    /// Where the system can't be asked, labels are learnt as their keys are pressed.
    fn read_layout(&mut self) {
        #[cfg(target_os = "linux")]
        if let Ok(labels) = super::keymap::labels() {
            self.labels = labels;
        }
    }

    pub fn handle(&mut self, event: &WindowEvent, input: &mut Input) {
        match event {
            WindowEvent::Focused(true) => self.read_layout(),
            WindowEvent::Focused(false) => input.release_keys(),
            // On gaining focus, winit synthesises a press for each key that is down, such as the Tab of Alt+Tab.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(event, input),
            WindowEvent::MouseInput { button, state, .. } => {
                input.set(0, Buttons::of_code(&format!("Mouse{button:?}")).unwrap_or_default(), state.is_pressed());
            }
            WindowEvent::CursorMoved { position, .. } => self.pointer = Some(DVec2::new(position.x, position.y)),
            // winit gives the way that the content moves.
            WindowEvent::MouseWheel { delta, .. } => {
                input.next.wheel -= match *delta {
                    MouseScrollDelta::LineDelta(x, y) => DVec2::new(x.into(), y.into()),
                    MouseScrollDelta::PixelDelta(pixels) => DVec2::new(pixels.x, pixels.y) / PIXELS_PER_NOTCH,
                }
            }
            WindowEvent::Touch(touch) => {
                self.touches.push(*touch);
                self.pointer = None;
            }
            _ => {}
        }
    }

    fn key(&mut self, event: &KeyEvent, input: &mut Input) {
        let down = event.state.is_pressed();
        event.text.iter().filter(|_| down).for_each(|text| input.type_text(text));
        let Some(button) = button_at(event.physical_key).filter(|_| !event.repeat) else { return };
        event.key_without_modifiers().to_text().into_iter().for_each(|typed| self.labels.set(button, typed));
        input.set(0, button, down);
    }

    /// It reports all that lasts afresh, since a pointer that stays still may be over a new pixel, or a new game.
    pub fn before_ticks(&mut self, fit: Fit, window: WindowStatus, input: &mut Input) {
        self.pads.update(self.pad_source.events(), input);
        for Touch { id, phase, location, .. } in self.touches.drain(..) {
            let is_down = matches!(phase, TouchPhase::Started | TouchPhase::Moved);
            input.touch(id as u32, is_down.then(|| fit.to_canvas(DVec2::new(location.x, location.y))));
        }
        input.next.mouse = self.pointer.map_or(input.next.mouse, |pointer| fit.to_canvas(pointer));
        (input.next.window, input.next.labels) = (window, self.labels.clone());
    }

    pub fn rumble(&mut self, requests: [Option<Rumble>; PLAYERS]) {
        for (player, rumble) in requests.into_iter().enumerate() {
            if let Some((rumble, pad)) = rumble.zip(self.pads.pad_of(player)) {
                self.pad_source.rumble(pad, rumble);
            }
        }
    }

    pub fn show_cursor(&mut self, window: &Window, shows: bool) {
        if std::mem::replace(&mut self.shows_cursor, shows) != shows {
            window.set_cursor_visible(shows);
        }
    }
}
