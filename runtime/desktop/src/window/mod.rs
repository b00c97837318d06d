//! Playing in a window. The loop sleeps until the next tick is due, and draws only after a tick.

mod gamepads;
mod gpu;
mod present;
mod tools;

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, anyhow};
use snout_sim::input::{Buttons, Gamepads};
use snout_sim::{DVec2, UVec2};
use snout_tools::picture::Fit;
use snout_tools::session::Session;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Fullscreen, Window, WindowId};

use crate::clock::Clock;
use crate::log;
use gamepads::PadSource;
use present::Presenter;
use tools::Tools;

/// Returns the session as it was when the window closed.
pub fn run(session: Session, ticks: Option<u64>) -> Result<Session> {
    let event_loop = EventLoop::new()
        .map_err(|_| anyhow!("there is no display to open a window on; to run without one, add --headless"))?;
    let (clock, pad_source) = (Clock::new(Instant::now(), ticks), PadSource::open());
    let mut app =
        App { session, clock, pad_source, pads: Gamepads::default(), pointer: None, display: None, failure: None };
    event_loop.run_app(&mut app)?;
    app.failure.map_or(Ok(app.session), Err)
}

struct App {
    session: Session,
    clock: Clock,
    pad_source: PadSource,
    pads: Gamepads,
    /// In the window's pixels.
    pointer: Option<DVec2>,
    display: Option<Display>,
    failure: Option<anyhow::Error>,
}

struct Display {
    presenter: Presenter,
    /// A shipped game has none.
    tools: Option<Tools>,
    window: Arc<Window>,
}

fn size_of(size: PhysicalSize<u32>) -> UVec2 {
    UVec2::new(size.width, size.height)
}

impl Display {
    fn open(event_loop: &ActiveEventLoop, session: &Session) -> Result<Self> {
        let manifest = session.game.manifest();
        let canvas = manifest.window.size();
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        // The scale is in logical pixels, so that a game is as large on a high-DPI screen, and is then rounded.
        let wanted = f64::from(manifest.window.scale) * monitor.as_ref().map_or(1.0, |monitor| monitor.scale_factor());
        let max_scale = monitor.map_or(u32::MAX, |monitor| (size_of(monitor.size()) * 9 / 10 / canvas).min_element());
        let size = canvas * (wanted.round() as u32).min(max_scale).max(1);
        let attributes = Window::default_attributes()
            .with_title(manifest.title.as_deref().or(manifest.name.as_deref()).unwrap_or("Snout").replace('\0', ""))
            .with_inner_size(PhysicalSize::new(size.x, size.y))
            .with_min_inner_size(PhysicalSize::new(canvas.x, canvas.y));
        let window = Arc::new(event_loop.create_window(attributes)?);
        let tools = (!session.is_shipped).then(|| Tools::new(&window));
        Ok(Self { presenter: Presenter::new(&window, canvas), tools, window })
    }

    fn toggle_fullscreen(&self) {
        self.window.set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
    }
}

impl App {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: anyhow::Error) {
        self.failure = Some(error);
        event_loop.exit();
    }

    fn button(&mut self, buttons: Option<Buttons>, down: bool) {
        self.session.game.world_mut().input.set(0, buttons.unwrap_or_default(), down);
    }

    /// Before every tick, since a pointer that stays still may be over a new pixel, or a new game.
    fn gather_input(&mut self) {
        let canvas = self.session.game.canvas().size();
        let input = &mut self.session.game.world_mut().input;
        self.pads.update(self.pad_source.events(), input);
        if let (Some(display), Some(pointer)) = (&self.display, self.pointer) {
            let inspector_fit = display.tools.as_ref().and_then(|tools| tools.fit(canvas));
            let fit = inspector_fit.unwrap_or_else(|| Fit::new(canvas, size_of(display.window.inner_size())));
            input.next.mouse = fit.to_canvas(pointer);
        }
    }

    fn key(&mut self, event: &KeyEvent) {
        let (session, down) = (&mut self.session, event.state.is_pressed());
        if let Some(text) = event.text.as_ref().filter(|_| down) {
            session.game.world_mut().input.next.text.extend(text.chars().filter(|character| !character.is_control()));
        }
        let PhysicalKey::Code(code) = event.physical_key else { return };
        match code {
            _ if event.repeat => {}
            KeyCode::F5 if down && session.game.error().is_some() => session.restart(),
            KeyCode::F11 if down => self.display.iter().for_each(Display::toggle_fullscreen),
            _ => self.button(Buttons::of_code(&format!("{code:?}")), down),
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match Display::open(event_loop, &self.session) {
            Ok(display) => self.display = Some(display),
            Err(error) => {
                self.fail(event_loop, error.context("can't open a window; to run without one, add --headless"))
            }
        }
        self.clock.skip_to(Instant::now());
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(display) = &mut self.display else { return };
        if display.tools.as_mut().is_some_and(|tools| tools.handle_event(&display.window, &event, &mut self.session)) {
            return;
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let size = size_of(display.window.inner_size());
                let picture = match &mut display.tools {
                    Some(tools) => tools.frame(&display.window, size, &mut self.session),
                    None => self.session.frame().into(),
                };
                if let Err(error) = display.presenter.present(size, picture) {
                    self.fail(event_loop, error);
                }
            }
            WindowEvent::Focused(false) => self.session.game.world_mut().input.release_keys(),
            // On gaining focus, winit synthesises a press for each key that is down, such as the Tab of Alt+Tab.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(&event),
            WindowEvent::MouseInput { button, state, .. } => {
                self.button(Buttons::of_code(&format!("Mouse{button:?}")), state.is_pressed())
            }
            WindowEvent::CursorMoved { position, .. } => self.pointer = Some(DVec2::new(position.x, position.y)),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let due = self.clock.take_due(Instant::now());
        if due > 0 {
            self.gather_input();
            if let Some(Display { tools: Some(tools), .. }) = &mut self.display {
                tools.before_ticks(&mut self.session);
            }
            self.session.advance(due);
            for (player, rumble) in self.session.game.take_requests().rumble.into_iter().enumerate() {
                self.pads.pad_of(player).zip(rumble).into_iter().for_each(|(pad, it)| self.pad_source.rumble(pad, it));
            }
            self.display.iter().for_each(|display| display.window.request_redraw());
        }
        if self.clock.is_done() || self.session.game.wants_to_quit() {
            event_loop.exit();
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.clock.next_tick()));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // A GPU surface must be dropped before the connection to the display.
        let tools = self.display.take().and_then(|display| display.tools);
        tools.and_then(|mut tools| tools.captures.finish()).into_iter().for_each(log::diagnostic);
    }
}
