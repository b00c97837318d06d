//! Playing in a window. Each frame waits for the display, runs the ticks that are due, and draws.
//!
//! Scripts never run inside one of winit's callbacks, so the window can answer while a script is stuck in a loop.

mod controls;
mod display;
mod events;
mod fill;
mod gamepads;
mod gpu;
#[cfg(target_os = "linux")]
mod keymap;
mod present;
mod sizing;
mod tools;

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use snout_tools::picture::Fit;
use snout_tools::session::Session;
use winit::event::{ElementState, KeyEvent, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::Window;

use crate::clock::Clock;
use crate::log;
use controls::Controls;
use events::Events;
use sizing::{Sizing, size_of};
use tools::Tools;

/// A hidden window may never be asked to draw. The game waits this long for it, and goes on.
const LONGEST_WAIT: Duration = Duration::from_millis(50);

/// Returns the session as it was when the window closed.
pub fn run(mut session: Session, ticks: Option<u64>) -> Result<Session> {
    let (events, window) = Events::open(&session.game)?;
    let events = Rc::new(RefCell::new(events));
    let while_open = Rc::downgrade(&events);
    session.game.on_stall(Rc::new(move |time| {
        while_open.upgrade().map_or(ControlFlow::Continue(()), |events| events.borrow_mut().answer_during_stall(time))
    }));
    let mut app = App {
        tools: (!session.is_shipped).then(|| Tools::new(&window)),
        session,
        controls: Controls::new(),
        sizing: Sizing::new(&window),
        clock: Clock::new(Instant::now(), ticks),
        window,
        events,
    };
    while !app.clock.is_done() && !app.session.game.wants_to_quit() && app.wait_for_frame() {
        app.run_frame();
    }
    app.events.borrow_mut().close()?;
    app.tools.and_then(|mut tools| tools.captures.finish()).into_iter().for_each(log::diagnostic);
    Ok(app.session)
}

struct App {
    session: Session,
    /// A shipped game has none.
    tools: Option<Tools>,
    controls: Controls,
    sizing: Sizing,
    clock: Clock,
    window: Arc<Window>,
    /// Never borrowed while a script runs.
    events: Rc<RefCell<Events>>,
}

impl App {
    /// Handles events until the last frame has been shown and the next is due. Returns whether the window is open.
    fn wait_for_frame(&mut self) -> bool {
        let (earliest, latest) = (self.clock.next_tick(), Instant::now() + LONGEST_WAIT);
        let deadline = |events: &Events| if events.has_frame_to_show() { latest } else { earliest };
        loop {
            let until = deadline(&self.events.borrow());
            let Some(events) = self.events.borrow_mut().wait(until) else { return false };
            events.into_iter().for_each(|event| self.handle(&event));
            if Instant::now() >= deadline(&self.events.borrow()) {
                return true;
            }
        }
    }

    fn handle(&mut self, event: &WindowEvent) {
        let session = &mut self.session;
        if self.tools.as_mut().is_some_and(|tools| tools.handle_event(&self.window, event, session)) {
            return;
        }
        match pressed_key(event) {
            Some(KeyCode::F5) if session.game.error().is_some() => session.restart(),
            Some(KeyCode::F11) => self.sizing.set_fullscreen(self.window.fullscreen().is_none()),
            _ => self.controls.handle(event, &mut session.game.world_mut().input),
        }
    }

    fn run_frame(&mut self) {
        let interval = self.events.borrow().frame_interval();
        let step = self.clock.step(Instant::now(), interval);
        if step.ticks > 0 {
            self.run_ticks(step.ticks);
        }
        let (window, session) = (&self.window, &mut self.session);
        // A paused or slowed game would otherwise rock between its last two ticks.
        let keeps_time = session.timeline().is_none_or(|timeline| !timeline.is_paused() && timeline.speed() == 1.0);
        session.game.set_tick_share(if keeps_time && interval.is_some() { step.share } else { 1.0 });
        let settings = session.game.world().input.window;
        let needs_cursor = session.game.error().is_some();
        let picture = match &mut self.tools {
            Some(tools) => tools.frame(window, size_of(window.inner_size()), session),
            None => session.frame().into(),
        };
        self.events.borrow_mut().show(picture, settings.fill);
        self.controls
            .show_cursor(window, settings.cursor || needs_cursor || self.tools.as_ref().is_some_and(Tools::is_showing));
    }

    fn run_ticks(&mut self, ticks: u64) {
        let game = &mut self.session.game;
        let (canvas, fills) = (game.canvas().size(), game.world().input.window.fill);
        let inspector_fit = self.tools.as_ref().and_then(|tools| tools.fit(canvas));
        let fit = inspector_fit.unwrap_or_else(|| Fit::filling(canvas, size_of(self.window.inner_size()), fills));
        self.controls.before_ticks(fit, self.sizing.status(canvas), &mut game.world_mut().input);
        self.tools.iter_mut().for_each(|tools| tools.before_ticks(&mut self.session));

        self.session.advance(ticks);

        let requests = self.session.game.take_requests();
        self.controls.rumble(requests.rumble);
        self.sizing.obey(&requests, canvas);
    }
}

fn pressed_key(event: &WindowEvent) -> Option<KeyCode> {
    match event {
        WindowEvent::KeyboardInput {
            event: KeyEvent { physical_key: PhysicalKey::Code(code), state: ElementState::Pressed, repeat: false, .. },
            is_synthetic: false,
            ..
        } => Some(*code),
        _ => None,
    }
}
