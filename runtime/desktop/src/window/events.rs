//! Runs winit's event loop in short turns. It draws and closes the window itself, and queues all else for the game.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow};
use snout_script::Game;
use snout_tools::picture::Picture;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::{Window, WindowId};

use super::display::Display;

/// A script that has run for this long is holding up the window.
const SLOW: Duration = Duration::from_millis(100);
/// By now it is probably stuck, so the player is told, and closing the window stops it.
const STUCK: Duration = Duration::from_secs(1);

pub struct Events {
    /// A GPU surface must be dropped before the connection to the display.
    handler: Handler,
    event_loop: EventLoop<()>,
}

#[derive(Default)]
struct Handler {
    /// `None` once the window has closed.
    display: Option<Display>,
    failure: Option<Error>,
    queue: Vec<WindowEvent>,
    is_command_held: bool,
}

/// Handles the loop's first turn, in which a window can be made.
struct Opener<'a> {
    game: &'a Game,
    opened: Option<Result<Display>>,
}

impl Events {
    pub fn open(game: &Game) -> Result<(Self, Arc<Window>)> {
        let mut builder = EventLoop::builder();
        // The default menu's Quit ends the process on the spot, with no end to the run.
        #[cfg(target_os = "macos")]
        winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
        let advice = "to run without one, add --headless";
        let mut event_loop =
            builder.build().map_err(|_| anyhow!("there is no display to open a window on; {advice}"))?;
        let mut opener = Opener { game, opened: None };
        let opened = loop {
            let status = event_loop.pump_app_events(Some(Duration::ZERO), &mut opener);
            match (opener.opened.take(), status) {
                (Some(opened), _) => break opened,
                (None, PumpStatus::Exit(_)) => break Err(anyhow!("the display has closed")),
                (None, PumpStatus::Continue) => {}
            }
        };
        let display = opened.map_err(|error| error.context(format!("can't open a window; {advice}")))?;
        let window = Arc::clone(&display.window);
        Ok((Self { handler: Handler { display: Some(display), ..Handler::default() }, event_loop }, window))
    }

    /// Sleeps until there are events or until `deadline`. `None` if the window has closed.
    pub fn wait(&mut self, deadline: Instant) -> Option<Vec<WindowEvent>> {
        self.pump(deadline.saturating_duration_since(Instant::now()));
        self.handler.display.is_some().then(|| std::mem::take(&mut self.handler.queue))
    }

    fn pump(&mut self, timeout: Duration) {
        if self.handler.display.is_some()
            && let PumpStatus::Exit(_) = self.event_loop.pump_app_events(Some(timeout), &mut self.handler)
        {
            self.handler.failure = Some(anyhow!("the connection to the display was lost"));
            self.handler.display = None;
        }
    }

    /// Called from inside a script that has run for `time`. Returns whether it should go on.
    pub fn answer_during_stall(&mut self, time: Duration) -> ControlFlow<()> {
        if time >= STUCK {
            self.handler.display.iter_mut().for_each(|display| display.show_notice("A script is still running..."));
        }
        if time >= SLOW {
            self.pump(Duration::ZERO);
        }
        if time >= STUCK && self.handler.display.is_none() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn show(&mut self, picture: Picture, fills: bool) {
        self.handler.display.iter_mut().for_each(|display| display.show(picture, fills));
    }

    pub fn has_frame_to_show(&self) -> bool {
        self.handler.display.as_ref().is_some_and(|display| display.is_due)
    }

    pub fn frame_interval(&self) -> Option<Duration> {
        self.handler.display.as_ref()?.frame_interval()
    }

    /// Fails if the window had to close because of a fault.
    pub fn close(&mut self) -> Result<()> {
        self.handler.display = None;
        self.handler.failure.take().map_or(Ok(()), Err)
    }
}

impl ApplicationHandler for Opener<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.opened = Some(Display::open(event_loop, self.game));
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}

impl ApplicationHandler for Handler {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(display) = &mut self.display else { return };
        if let WindowEvent::ModifiersChanged(modifiers) = &event {
            self.is_command_held = cfg!(target_os = "macos") && modifiers.state().super_key();
        }
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.display = None,
            WindowEvent::KeyboardInput { event, .. } if self.is_command_held && event.logical_key == "q" => {
                self.display = None;
            }
            WindowEvent::RedrawRequested => {
                if let Err(error) = display.present() {
                    (self.display, self.failure) = (None, Some(error));
                }
            }
            WindowEvent::Resized(_) => display.window.request_redraw(),
            event => self.queue.push(event),
        }
    }
}
