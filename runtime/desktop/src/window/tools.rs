//! The window's developer tools, which a shipped game leaves out: the inspector, the F-keys, and captures.

use std::path::PathBuf;
use std::time::Instant;

use snout_sim::UVec2;
use snout_tools::inspector::{Control, Inspector, PREFERRED_SIZE};
use snout_tools::picture::{Fit, Picture};
use snout_tools::session::Session;
use winit::dpi::{LogicalSize, PhysicalPosition};
use winit::event::{DeviceId, KeyEvent, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::Window;

use crate::capture::Captures;

pub struct Tools {
    inspector: Inspector,
    /// Turns the window's events into egui's.
    input: egui_winit::State,
    /// Whether the panels were in the last frame.
    is_showing: bool,
    pointer: Option<PhysicalPosition<f64>>,
    is_shifted: bool,
    pub captures: Captures,
}

impl Tools {
    pub fn new(window: &Window) -> Self {
        let inspector = Inspector::default();
        let input =
            egui_winit::State::new(inspector.context().clone(), egui::ViewportId::ROOT, window, None, None, None);
        Self { inspector, input, is_showing: false, pointer: None, is_shifted: false, captures: Captures::default() }
    }

    /// The canvas still shows the last tick that ran.
    pub fn before_ticks(&mut self, session: &mut Session) {
        self.inspector.watch(session);
        let tick = session.game.world().tick;
        if tick > 0 && session.game.error().is_none() {
            self.captures.note_frame(&session.game.canvas(), tick, Instant::now());
        }
        if let Some(notice) = self.captures.take_notice() {
            session.announce(vec![notice]);
        }
    }

    pub fn is_showing(&self) -> bool {
        self.is_showing
    }

    /// Where the canvas is, if panels have moved it.
    pub fn fit(&self, canvas: UVec2) -> Option<Fit> {
        self.is_showing.then(|| self.inspector.fit(canvas))
    }

    /// Returns whether the event is consumed. A release never is, or the game would see a stuck key.
    pub fn handle_event(&mut self, window: &Window, event: &WindowEvent, session: &mut Session) -> bool {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.is_shifted = modifiers.state().shift_key(),
            WindowEvent::CursorMoved { position, .. } => self.pointer = Some(*position),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if self.key(window, event, session) => {
                return true;
            }
            _ => {}
        }
        match event {
            // These are states, which egui must not miss even while it is hidden.
            WindowEvent::ModifiersChanged(_) | WindowEvent::Focused(_) => {
                _ = self.input.on_window_event(window, event);
                self.input.egui_input_mut().events.retain(|_| self.is_showing);
            }
            _ if !self.is_showing => {}
            WindowEvent::KeyboardInput { event, .. } if event.physical_key == KeyCode::F11 => {}
            // Otherwise a game's Tab and Enter would activate the buttons.
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() && !self.inspector.is_typing() => {}
            // Each is acted on at once, since it decides where the next one goes.
            WindowEvent::KeyboardInput { event: KeyEvent { state, .. }, .. }
            | WindowEvent::MouseInput { state, .. } => {
                _ = self.input.on_window_event(window, event);
                self.update(window, session);
                let is_click = matches!(event, WindowEvent::MouseInput { .. });
                return state.is_pressed() && !(is_click && self.inspector.lets_clicks_through());
            }
            _ => _ = self.input.on_window_event(window, event),
        }
        false
    }

    /// Returns whether it was one of these tools' keys.
    fn key(&mut self, window: &Window, event: &KeyEvent, session: &mut Session) -> bool {
        let (PhysicalKey::Code(code), true) = (event.physical_key, event.state.is_pressed()) else { return false };
        let control = match code {
            KeyCode::F4 => Some(Control::Slower),
            KeyCode::F6 => Some(Control::Rewind),
            KeyCode::F7 => Some(Control::StepBack),
            KeyCode::F8 => Some(Control::Play),
            KeyCode::F9 => Some(Control::StepOn),
            KeyCode::F10 => Some(if self.is_shifted { Control::Mark } else { Control::Replay }),
            _ => None,
        };
        match (code, control) {
            (_, Some(control)) if control.repeats() || !event.repeat => control.apply(session),
            _ if event.repeat => return false,
            (KeyCode::F1, _) => session.overlay.cycle_scent(&session.game.world()),
            (KeyCode::F2, _) => session.overlay.boxes ^= true,
            (KeyCode::F3, _) => self.toggle(window, session),
            (KeyCode::F5, _) => session.restart(),
            (KeyCode::F12, _) => self.capture(session),
            _ => return false,
        }
        self.inspector.watch(session);
        true
    }

    fn toggle(&mut self, window: &Window, session: &mut Session) {
        self.inspector.toggle(session);
        let size: LogicalSize<f64> = window.inner_size().to_logical(window.scale_factor());
        let roomy = LogicalSize::new(size.width.max(PREFERRED_SIZE[0]), size.height.max(PREFERRED_SIZE[1]));
        if self.inspector.is_open() && roomy != size && window.fullscreen().is_none() && !window.is_maximized() {
            _ = window.request_inner_size(roomy);
        }
    }

    fn capture(&mut self, session: &mut Session) {
        // The name comes from the pack, so it is sanitised against path traversal.
        let name = session.game.manifest().name.as_deref().unwrap_or("snout").chars().take(60);
        let name: String = name.map(|letter| if letter.is_alphanumeric() { letter } else { '-' }).collect();
        let stem = std::path::absolute(&name).unwrap_or_else(|_| PathBuf::from(name));
        let notice = match self.is_shifted {
            true => self.captures.gif(stem).or_else(|| Some("making a GIF".to_owned())),
            false => self.captures.screenshot(&session.game.canvas(), stem),
        };
        if let Some(notice) = notice {
            session.announce(vec![notice]);
        }
    }

    fn update(&mut self, window: &Window, session: &mut Session) {
        let output = self.inspector.update(self.input.take_egui_input(window), session);
        self.input.handle_platform_output(window, output);
    }

    /// What the window should show now.
    pub fn frame<'a>(&'a mut self, window: &Window, size: UVec2, session: &'a mut Session) -> Picture<'a> {
        let was_showing = std::mem::replace(&mut self.is_showing, self.inspector.is_showing(session));
        // When the panels open, egui has to be told where the pointer is. When they close, the cursor is reset.
        match (was_showing, self.is_showing, self.pointer) {
            (false, true, Some(position)) => {
                let moved = WindowEvent::CursorMoved { device_id: DeviceId::dummy(), position };
                _ = self.input.on_window_event(window, &moved);
            }
            (true, false, _) => self.input.handle_platform_output(window, Default::default()),
            _ => {}
        }
        if !self.is_showing {
            return session.frame().into();
        }
        self.update(window, session);
        self.inspector.paint(session.frame(), size)
    }
}
