//! What every call between Luau and Rust needs. Anything more is a service, which a function is given by name.

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;
use snout_sim::defs::Defs;
use snout_sim::{Handle, Name, Released, Rng, World};

use super::errors::Errors;
use super::host::Callbacks;
use super::names::Names;
use super::watchdog::Watchdog;

/// What scripts are being run for, which decides what they may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Top-level code, which only defines things.
    Loading,
    Playing,
    /// `draw` functions, which only read.
    Drawing,
}

/// The prelude's functions that calls need.
pub(crate) struct Helpers {
    /// Makes a deep copy of a field's default.
    pub deep_copy: Handle,
    pub start_script: Handle,
    pub script_digest: Handle,
    pub store: Handle,
    pub restore: Handle,
}

pub(crate) struct Context {
    pub world: RefCell<World>,
    pub stage: Cell<Stage>,
    pub names: RefCell<Names>,
    /// The text of each script, by its name in messages, as it was when it last ran.
    pub sources: RefCell<FxHashMap<Name, Rc<str>>>,
    /// `math.random` outside play, where it must not disturb the world's generator.
    pub side_rng: RefCell<Rng>,
    /// The table that leads to all of the scripts' own data.
    pub root: RefCell<Option<Handle>>,
    pub helpers: OnceCell<Helpers>,
    pub callbacks: Callbacks,
    pub watchdog: Rc<Watchdog>,
    pub(super) errors: Errors,
    pub(super) released: Released,
    pub(super) this: Weak<Self>,
}

impl Context {
    pub(super) fn new(world: World, watchdog: Rc<Watchdog>) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            side_rng: world.rng.clone().into(),
            world: world.into(),
            stage: Stage::Playing.into(),
            names: RefCell::default(),
            sources: RefCell::default(),
            root: RefCell::default(),
            helpers: OnceCell::new(),
            callbacks: Callbacks::default(),
            watchdog,
            errors: Errors::default(),
            released: Released::default(),
            this: this.clone(),
        })
    }

    pub fn helpers(&self) -> &Helpers {
        self.helpers.get().expect("the prelude runs before any script")
    }

    pub fn defs(&self) -> Rc<Defs> {
        Rc::clone(&self.world.borrow().defs)
    }

    #[inline]
    pub fn rng(&self) -> RefMut<'_, Rng> {
        match self.stage.get() {
            Stage::Playing => RefMut::map(self.world.borrow_mut(), |world| &mut world.rng),
            Stage::Loading | Stage::Drawing => self.side_rng.borrow_mut(),
        }
    }

    /// Runs `work` in another stage, and comes back even if a Lua error unwinds through it.
    pub fn during<T>(&self, stage: Stage, work: impl FnOnce() -> T) -> T {
        let _restore = scopeguard::guard(self.stage.replace(stage), |before| self.stage.set(before));
        work()
    }

    /// The keys of the Lua values from which all the game's others are reached.
    pub fn roots(&self) -> Vec<snout_luau::Key> {
        let mut roots = Vec::from_iter(self.root.borrow().as_ref().map(Handle::key));
        self.world.borrow().each_held(|handle| roots.push(handle.key()));
        roots
    }
}
