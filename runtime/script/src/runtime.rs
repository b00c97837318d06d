//! All that belongs to one run of one game. Every function of the API is handed this.

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::rc::Rc;

use mlua::Lua;
use rustc_hash::FxHashMap;
use snout_gfx::{Canvas, Font, Gallery};
use snout_sim::defs::Defs;
use snout_sim::{Error, Name, Released, Result, Rng, UVec2, World};

use crate::api::Methods;
use crate::audio::Audio;
use crate::definitions::Draft;
use crate::maps::LoadedMap;
use crate::names::Names;
use crate::program::Prelude;
use crate::save::Saves;
use crate::vm::{Call, Calls, OrError, Watchdog};
use crate::{Options, limits};
use snout_assets::Assets;
use snout_assets::pack::Pack;

/// What scripts are being run for, which decides what they may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Top-level code, which only defines things.
    Loading,
    Playing,
    /// `draw` functions, which only look.
    Drawing,
}

pub(crate) struct Runtime {
    pub world: RefCell<World>,
    pub stage: Cell<Stage>,
    pub names: RefCell<Names>,
    pub canvas: RefCell<Canvas>,
    pub font: Font,
    pub gallery: RefCell<Rc<Gallery>>,
    /// The game, then its mods.
    pub packs: Vec<Pack>,
    pub options: Options,
    pub assets: RefCell<Assets>,
    pub audio: RefCell<Audio>,
    pub saves: Saves,
    /// The text of each script, by its name in messages, as it was when it last ran.
    pub sources: RefCell<FxHashMap<Name, Rc<str>>>,
    /// What top-level code has defined so far, while it runs.
    pub draft: RefCell<Option<Draft>>,
    /// The files whose top-level code is running, outermost first.
    pub running_files: RefCell<Vec<Name>>,
    pub map: RefCell<Option<LoadedMap>>,
    /// `math.random` outside play, where it must not disturb the world's generator.
    pub side_rng: RefCell<Rng>,
    /// The first error since the game last ran cleanly.
    pub error: RefCell<Option<Error>>,
    pub quit: Cell<bool>,
    /// Whether ticks are being run again, and must leave no mark outside the game.
    pub is_silent: Cell<bool>,
    pub calls: Calls,
    pub released: Released,
    pub watchdog: Rc<Watchdog>,
    pub methods: OnceCell<Methods>,
    pub prelude: OnceCell<Prelude>,
    pub lua: Lua,
}

impl Runtime {
    pub fn new(packs: Vec<Pack>, options: Options, size: UVec2) -> Self {
        let lua = Lua::new();
        Self {
            world: RefCell::new(World::new(size, options.seed, options.workers.clone())),
            stage: Stage::Playing.into(),
            names: RefCell::default(),
            canvas: RefCell::new(Canvas::new(size, &options.workers)),
            font: Font::built_in(),
            gallery: RefCell::default(),
            audio: Audio::start(options.audio.clone()).into(),
            saves: Saves::open(options.saves.as_deref(), &packs),
            packs,
            assets: RefCell::default(),
            sources: RefCell::default(),
            draft: RefCell::default(),
            running_files: RefCell::default(),
            map: RefCell::default(),
            side_rng: RefCell::new(Rng::with_seed(options.seed)),
            options,
            error: RefCell::default(),
            quit: false.into(),
            is_silent: false.into(),
            calls: Default::default(),
            released: Default::default(),
            watchdog: Watchdog::guard(&lua),
            methods: Default::default(),
            prelude: Default::default(),
            lua,
        }
    }

    pub fn enter<T>(&self, work: impl FnOnce(Call) -> Result<T>) -> Result<T> {
        self.watchdog.reset();
        let result = Call::enter(self, work);
        // Luau doesn't collect before it gives up, so what ran it out of memory may be garbage by now.
        if self.lua.used_memory() > limits::LUA_BYTES / 2 && (result.is_err() || self.error.borrow().is_some()) {
            self.watchdog.reset();
            self.lua.gc_collect().or_error()?;
        }
        result
    }

    /// Runs work that reports its own errors, and reports one that cuts it short.
    pub fn run(&self, work: impl FnOnce(Call)) {
        let work = |call: Call| {
            work(call);
            Ok(())
        };
        if let Err(error) = self.enter(work) {
            self.error.borrow_mut().get_or_insert(error);
        }
    }

    pub fn defs(&self) -> Rc<Defs> {
        Rc::clone(&self.world.borrow().defs)
    }

    pub fn prelude(&self) -> &Prelude {
        self.prelude.get().expect("the prelude runs before any script")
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
}
