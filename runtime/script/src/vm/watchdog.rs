//! Stops scripts that don't end.
//!
//! A timer interrupts the VM a few times a second, so between interrupts scripts pay nothing. The time counted is the
//! processor's, so a busy or sleeping computer doesn't count against a game. The timer also raises a flag, which the
//! simulation's own long loops poll.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use snout_luau::mlua::luau::InterruptHandle;
use snout_luau::mlua::{self, Lua, VmState};
use snout_sim::{Error, Place, Result};

use super::place_in;
use crate::limits;

const INTERRUPT_INTERVAL: Duration = Duration::from_millis(50);
/// In WebAssembly, the simulation reads the clock at one check in this many.
const POLL_INTERVAL: u8 = 32;
/// What the rest of the tick gets, after a callback has been stopped.
const GRACE: Duration = Duration::from_millis(250);
/// After this many have been stopped, the tick's other callbacks are skipped.
const MOST_STOPPED: usize = 4;

/// What the time limit on scripts needs from the system.
#[derive(Clone, Copy)]
pub struct Timer {
    /// The processor time that the calling thread has used.
    pub processor_time: fn() -> Duration,
    /// Calls a function at an interval, even while the calling thread is busy, until it returns false.
    pub repeat: fn(Duration, Box<dyn Fn() -> bool + Send>),
}

impl Timer {
    /// For a host that has its own way to stop a game that hangs.
    pub const NONE: Self = Self { processor_time: || Duration::ZERO, repeat: |_, _| {} };
}

/// Called at each interrupt of a tick, frame or load, with the time that it has taken. `Break` stops it.
pub type OnStall = Rc<dyn Fn(Duration) -> ControlFlow<()>>;

pub(crate) struct Watchdog {
    processor_time: fn() -> Duration,
    /// The timer runs for as long as this is alive.
    handle: OnceCell<Arc<InterruptHandle>>,
    /// Raised with each interrupt.
    is_due: Arc<AtomicBool>,
    pub on_stall: RefCell<Option<OnStall>>,
    /// Counts up to [`POLL_INTERVAL`].
    checks: Cell<u8>,
    /// The first interrupt of this tick, frame or load. Most have none, and never read the clock.
    since: Cell<Option<Duration>>,
    allowed: Cell<Duration>,
    /// Stands in for [`limits::SCRIPT_TIME`].
    pub limit: Cell<Duration>,
    /// Set from when a script is stopped until it has unwound.
    verdict: RefCell<Option<Error>>,
    /// The functions that have been stopped in this tick, by their keys.
    stopped: [Cell<Option<i32>>; MOST_STOPPED],
}

impl Watchdog {
    pub fn guard(lua: &Lua, Timer { processor_time, repeat }: Timer) -> Rc<Self> {
        let (handle, is_due, on_stall, checks, since, allowed, verdict, stopped) = Default::default();
        let limit = limits::SCRIPT_TIME.into();
        let watchdog =
            Rc::new(Self { processor_time, handle, is_due, on_stall, checks, since, allowed, limit, verdict, stopped });
        let checker = Rc::clone(&watchdog);
        let handle = watchdog.handle.get_or_init(|| Arc::new(lua.set_interrupt_oneshot(move |lua| checker.check(lua))));
        let (weak, is_due) = (Arc::downgrade(handle), Arc::clone(&watchdog.is_due));
        let interrupt = move || {
            is_due.store(true, Ordering::Relaxed);
            weak.upgrade().is_some_and(|handle| handle.arm())
        };
        repeat(INTERRUPT_INTERVAL, Box::new(interrupt));
        watchdog
    }

    /// Starts the count for a tick, a frame or a load.
    pub fn reset(&self) {
        self.since.set(None);
        self.allowed.set(self.limit.get());
        self.verdict.take();
        self.stopped.iter().for_each(|slot| slot.set(None));
    }

    /// Allows for filling a map. It doesn't add up, or loading maps in a loop would never be stopped.
    pub fn allow_for_cells(&self, cells: usize) {
        self.allowed.update(|allowed| allowed.max(self.limit.get() + limits::SCRIPT_TIME_PER_CELL * cells as u32));
    }

    /// Runs the runtime's own Luau, which always ends, and must not be stopped half way.
    pub fn without_time_limit<T>(&self, work: impl FnOnce() -> T) -> T {
        self.allowed.set(Duration::MAX);
        scopeguard::defer!(self.reset());
        work()
    }

    pub fn verdict(&self) -> Option<Error> {
        self.verdict.borrow().clone()
    }

    /// Called when an outermost callback has failed. If it was stopped, the tick may go on without it.
    pub fn note_unwound(&self, function: i32) {
        if self.verdict.take().is_some() {
            self.stopped.iter().find(|slot| slot.get().is_none()).inspect(|slot| slot.set(Some(function)));
            self.since.set(None);
            self.allowed.set(GRACE);
        }
    }

    /// Whether a function must be skipped for the rest of this tick.
    #[inline]
    pub fn is_skipped(&self, function: i32) -> bool {
        let [first, .., last] = &self.stopped;
        first.get().is_some() && (last.get().is_some() || self.stopped.iter().any(|slot| slot.get() == Some(function)))
    }

    /// Fails if the tick has taken too long, in work that no interrupt reaches.
    #[inline]
    pub fn check_native(&self) -> Result<()> {
        // In WebAssembly the flag is raised only while a script runs.
        let is_polled =
            cfg!(target_family = "wasm") && self.checks.replace((self.checks.get() + 1) % POLL_INTERVAL) == 0;
        if is_polled || self.is_due.load(Ordering::Relaxed) { self.check_clock() } else { Ok(()) }
    }

    #[cold]
    fn check_clock(&self) -> Result<()> {
        // The short grace after a stopped callback is for scripts alone.
        let error = self.overrun(self.allowed.get().max(self.limit.get()), "the tick has too much to do");
        self.is_due.store(error.is_some(), Ordering::Relaxed);
        error.map_or(Ok(()), Err)
    }

    /// The error to stop with, if it is time to.
    #[cold]
    fn overrun(&self, allowed: Duration, cause: &str) -> Option<Error> {
        let now = (self.processor_time)();
        let since = self.since.get().unwrap_or(now);
        self.since.set(Some(since));
        let on_stall = self.on_stall.borrow().clone().filter(|_| now > since);
        if on_stall.is_some_and(|on_stall| on_stall(now - since).is_break()) && allowed != Duration::MAX {
            return Some(Error::new("stopped, since the window was closed"));
        }
        let seconds = allowed.max(self.limit.get()).as_secs_f32();
        (now - since >= allowed).then(|| Error::new(format!("stopped after running for {seconds:.0} seconds; {cause}")))
    }

    fn check(&self, lua: &Lua) -> mlua::Result<VmState> {
        let mut verdict = self.verdict.borrow_mut();
        if verdict.is_none() {
            let Some(error) = self.overrun(self.allowed.get(), "is there an endless loop?") else {
                return Ok(VmState::Continue);
            };
            *verdict = Some(error.at(running_line(lua)));
        }
        // `pcall` would swallow one interrupt, so they keep coming until the script has unwound.
        self.handle.get().inspect(|handle| _ = handle.arm());
        Err(mlua::Error::runtime("stopped"))
    }
}

fn running_line(lua: &Lua) -> Option<Place> {
    let place = |level| {
        lua.inspect_stack(level, |debug| {
            place_in(&debug.source().source?, debug.current_line().map(|line| line as u32))
        })
    };
    (0..64).map_while(place).flatten().next()
}
