//! Stops scripts that don't end.
//!
//! A thread nudges the machine a few times a second, so between nudges scripts pay nothing. The time
//! counted is the processor's, so a busy or sleeping computer doesn't count against a game.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use cpu_time::ThreadTime;
use mlua::luau::InterruptHandle;
use mlua::{Lua, VmState};
use snout_sim::{Error, Place};

use super::trace::Frame;
use crate::{Game, limits};

const NUDGE_INTERVAL: Duration = Duration::from_millis(50);
/// What the rest of the tick gets, after a callback has been stopped.
const GRACE: Duration = Duration::from_millis(250);
/// After this many have been stopped, the tick's other callbacks are skipped.
const MOST_STOPPED: usize = 4;

#[derive(Default)]
pub(crate) struct Watchdog {
    /// The thread runs for as long as this is alive.
    handle: RefCell<Option<Arc<InterruptHandle>>>,
    /// The first nudge of this tick, frame or load.
    since: Cell<Option<ThreadTime>>,
    allowed: Cell<Duration>,
    /// Stands in for [`limits::SCRIPT_TIME`].
    limit: Cell<Duration>,
    /// Set from when a script is stopped until it has unwound.
    verdict: RefCell<Option<Error>>,
    /// The functions that have been stopped in this tick, by their keys.
    stopped: RefCell<Vec<i32>>,
}

impl Watchdog {
    pub fn guard(lua: &Lua) -> Rc<Self> {
        let watchdog = Rc::new(Self { limit: limits::SCRIPT_TIME.into(), ..Self::default() });
        let checker = Rc::clone(&watchdog);
        let handle = Arc::new(lua.set_interrupt_oneshot(move |lua| checker.check(lua)));
        let weak = Arc::downgrade(&handle);
        std::thread::spawn(move || {
            while weak.upgrade().is_some_and(|handle| handle.arm()) {
                std::thread::sleep(NUDGE_INTERVAL);
            }
        });
        watchdog.handle.replace(Some(handle));
        watchdog
    }

    /// Starts the count for a tick, a frame or a load.
    pub fn reset(&self) {
        self.since.set(None);
        self.allowed.set(self.limit.get());
        self.verdict.take();
        self.stopped.borrow_mut().clear();
    }

    /// Allows for filling a map. It doesn't add up, or loading maps in a loop would never be stopped.
    pub fn allow_for_cells(&self, cells: usize) {
        self.allowed.update(|allowed| allowed.max(self.limit.get() + limits::SCRIPT_TIME_PER_CELL * cells as u32));
    }

    /// Runs the runtime's own Luau, which always ends, and must not be stopped half way.
    pub fn excusing<T>(&self, work: impl FnOnce() -> T) -> T {
        self.allowed.set(Duration::MAX);
        scopeguard::defer!(self.reset());
        work()
    }

    pub fn verdict(&self) -> Option<Error> {
        self.verdict.borrow().clone()
    }

    /// Called when an outermost callback has failed. If it was stopped, the tick may go on without it.
    pub fn unwound(&self, function: i32) {
        if self.verdict.take().is_some() {
            self.stopped.borrow_mut().push(function);
            self.since.set(None);
            self.allowed.set(GRACE);
        }
    }

    /// Whether a function must be skipped for the rest of this tick.
    #[inline]
    pub fn bars(&self, function: i32) -> bool {
        let stopped = self.stopped.borrow();
        !stopped.is_empty() && (stopped.len() >= MOST_STOPPED || stopped.contains(&function))
    }

    fn check(&self, lua: &Lua) -> mlua::Result<VmState> {
        let mut verdict = self.verdict.borrow_mut();
        if verdict.is_none() {
            let since = self.since.get().unwrap_or_else(ThreadTime::now);
            self.since.set(Some(since));
            if since.elapsed() < self.allowed.get() {
                return Ok(VmState::Continue);
            }
            let seconds = self.allowed.get().max(self.limit.get()).as_secs_f32();
            let message = format!("stopped after running for {seconds:.0} seconds; is there an endless loop?");
            *verdict = Some(Error::new(message).at(running_line(lua)));
        }
        // `pcall` would swallow one interrupt, so they keep coming until the script has unwound.
        self.handle.borrow().iter().for_each(|handle| _ = handle.arm());
        Err(mlua::Error::runtime("stopped"))
    }
}

impl Game {
    /// Changes the time that scripts get from [`limits::SCRIPT_TIME`], until the game restarts.
    pub fn limit_script_time(&mut self, limit: Duration) {
        self.rt.watchdog.limit.set(limit);
    }
}

fn running_line(lua: &Lua) -> Option<Place> {
    let frame = |level| {
        lua.inspect_stack(level, |debug| Frame {
            source: debug.source().source.unwrap_or_default().into_owned(),
            line: debug.current_line().map(|line| line as u32),
            function: None,
        })
    };
    (0..64).map_while(frame).find_map(|frame| frame.place())
}
