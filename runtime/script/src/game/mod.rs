//! A game from the outside: start it, tick it, draw it, reload it.

mod depends;
mod editions;
mod faulty_mods;

use std::cell::{Ref, RefMut};
use std::rc::Rc;

use snout_gfx::{Canvas, Font, Gallery, Renderer};
use snout_sim::input::Frame;
use snout_sim::{Error, KindId, Result, Value, Workers, World, controller};

use crate::audio::SoundSink;
use crate::maps::LoadedMap;
use crate::program::{Prelude, Program};
use crate::runtime::{Runtime, Stage};
use crate::save::Storage;
use crate::vm::{self, Call, OrError};
use crate::{api, digest, limits, reload};
use editions::Editions;
use snout_assets::pack::{Manifest, Pack};

/// All that a game is handed besides its packs. The default connects it to nothing outside.
#[derive(Clone)]
pub struct Options {
    pub seed: u64,
    /// What scripts see as `args`.
    pub args: Vec<(String, String)>,
    pub workers: Workers,
    /// Takes each line that a script prints. The default discards them.
    pub print: Rc<dyn Fn(&str)>,
    /// Takes the sound events. Without it the game is silent.
    pub audio: Option<SoundSink>,
    /// Keeps saved data between runs. Without it the data stays in memory until the game ends or restarts.
    pub saves: Option<Rc<dyn Storage>>,
    /// For players: a mod that fails is switched off, where otherwise it would stop the game.
    pub is_shipped: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            seed: 0,
            args: Vec::new(),
            workers: Workers::default(),
            print: Rc::new(|_| {}),
            audio: None,
            saves: None,
            is_shipped: false,
        }
    }
}

/// A game never fails outright. After an [`error`](Self::error) it stands still, until a
/// [`reload`](Self::reload) succeeds.
pub struct Game {
    /// `None` if start-up failed. It holds Lua values, so it is dropped before the runtime.
    pub(crate) program: Option<Rc<Program>>,
    /// Boxed because the Lua machine points at it.
    pub(crate) rt: Box<Runtime>,
    manifest: Manifest,
    pub(crate) renderer: Renderer,
    pub(crate) editions: Editions,
    /// Every fault in the definitions, when those are why start-up failed.
    problems: Vec<Error>,
    notices: Vec<String>,
    /// Whether a mod has been switched off during play, and so may have left functions behind.
    has_remains_of_mods: bool,
}

impl Game {
    /// Runs the scripts of `packs`, which are the game and then its mods, and spawns the game's entity.
    /// Mods load after those that they depend on, and otherwise in the order given.
    pub fn start(packs: Vec<Pack>, options: Options) -> Self {
        let packs = depends::sorted(packs);
        if options.is_shipped {
            Self::start_without_faulty_mods(packs, &options)
        } else {
            Self::start_as_given(packs, options)
        }
    }

    fn start_as_given(packs: Vec<Pack>, options: Options) -> Self {
        let manifest = packs[0].manifest().unwrap_or_default();
        let rt = Box::new(Runtime::new(packs, options, manifest.window.size()));
        let (renderer, editions, problems, notices) = Default::default();
        let mut game =
            Self { program: None, rt, manifest, renderer, editions, problems, notices, has_remains_of_mods: false };
        let mut problems = Vec::new();
        let program = depends::check(game.packs()).and_then(|()| game.enter(|call| boot(call, &mut problems)));
        game.problems = problems;
        match program {
            Ok(program) => {
                game.program = Some(program.into());
                game.rt.saves.write_changes();
            }
            Err(error) => _ = game.rt.error.replace(Some(error)),
        }
        game
    }

    /// Starts over from the files as they are now.
    pub fn restart(&mut self) {
        self.has_changed();
        self.rt.saves.write_changes();
        let (notices, editions) = (self.take_notices(), Editions::after(&self.editions));
        *self = Self::start(self.rt.packs.clone(), self.rt.options.clone());
        self.editions = editions;
        self.notices.splice(..0, notices);
    }

    fn enter<T>(&self, work: impl FnOnce(Call) -> Result<T>) -> Result<T> {
        self.rt.enter(work)
    }

    pub(crate) fn program(&self) -> Result<&Rc<Program>> {
        self.program.as_ref().ok_or_else(|| Error::new("the game has not started"))
    }

    /// Whether start-up succeeded. If not, a [`reload`](Self::reload) is a restart.
    pub fn has_started(&self) -> bool {
        self.program.is_some()
    }

    /// Does nothing while there is an error.
    pub fn tick(&mut self) {
        if self.error().is_none() {
            self.rt.run(|call| controller::tick(&call));
            if !self.rt.is_silent.get() {
                self.rt.saves.write_changes();
            }
            self.drop_faulty_mod();
        }
    }

    /// Runs a tick with this input, and leaves the player's own waiting.
    pub fn tick_with(&mut self, input: Frame) {
        let waiting = std::mem::replace(&mut self.world_mut().input.next, input);
        self.tick();
        self.world_mut().input.next = waiting;
    }

    /// Draws the world as it stands on the canvas.
    pub fn draw(&mut self) {
        let (rt, renderer) = (&*self.rt, &mut self.renderer);
        // The same tick always gives the same picture.
        rt.side_rng.borrow_mut().seed(rt.options.seed ^ u64::from(rt.world.borrow().tick));
        let (gallery, scenery) =
            (Rc::clone(&rt.gallery.borrow()), rt.map.borrow().as_ref().and_then(LoadedMap::scenery));
        rt.during(Stage::Drawing, || rt.run(|call| renderer.draw(&call, &gallery, scenery.as_deref(), &rt.canvas)));
        if self.drop_faulty_mod() {
            self.draw();
        }
    }

    /// Whether any file that the game has read, or looked for, differs from when this was last asked.
    pub fn has_changed(&mut self) -> bool {
        let changes: Vec<String> = self.rt.packs.iter().flat_map(Pack::take_changes).collect();
        self.editions.note_changes(&changes);
        !changes.is_empty()
    }

    /// The files that differ from those that were last loaded, as of [`Self::has_changed`].
    pub fn changed_files(&self) -> &[String] {
        self.editions.unloaded()
    }

    /// Whether a snapshot has brought back code from before a reload.
    pub fn is_outdated(&self) -> bool {
        self.editions.is_outdated()
    }

    /// How many times it has read a file. A tick that reads one may go another way if it is run again.
    pub fn files_read(&self) -> u64 {
        self.packs().iter().map(Pack::reads).sum()
    }

    /// Switches to the files as they are now, whole or not at all, and returns notes on whatever
    /// couldn't be carried over. If start-up had failed, it starts again.
    pub fn reload(&mut self) -> Result<Vec<String>> {
        self.has_changed();
        let Some(old) = &self.program else {
            self.restart();
            return self.error().map_or(Ok(Vec::new()), Err);
        };
        depends::check(self.packs())?;
        let manifest = self.rt.packs[0].manifest()?;
        let paused_by = self.rt.error.take();
        let reloaded = self.enter(|call| reload::reload(call, old, &self.editions.stale_files()));
        let (program, mut notes) = reloaded.inspect_err(|_| _ = self.rt.error.replace(paused_by))?;
        if manifest.window != self.manifest.window {
            notes.push("the window's new size applies when the game restarts".to_owned());
        }
        if !depends::is_sorted(self.packs()) {
            notes.push("the mods' new order applies when the game restarts".to_owned());
        }
        self.manifest = Manifest { window: self.manifest.window, ..manifest };
        self.program = Some(program.into());
        self.editions.note_reload();
        Ok(notes)
    }

    /// Runs Lua among the game's globals, as a callback would run, and returns its results as `print`
    /// would show them. An expression will do.
    pub fn eval(&mut self, code: &str) -> Result<String> {
        let program = self.program()?;
        self.rt.sources.borrow_mut().insert("eval".into(), code.into());
        let chunk = self.as_chunk(code);
        self.enter(|call| {
            call.push_mlua(vm::compile(&call.rt.lua, "eval", chunk.as_bytes(), Some(program.environment()?))?)?;
            call.call_unprotected(0, None);
            call.reserve(2)?;
            Ok((1..=call.count() as i32).map(|index| call.display(index)).collect::<Vec<_>>().join("\t"))
        })
    }

    /// What has stopped the game.
    pub fn error(&self) -> Option<Error> {
        self.rt.error.borrow().clone()
    }

    /// What the player should be told, since this was last asked.
    pub fn take_notices(&mut self) -> Vec<String> {
        self.notices.drain(..).chain(self.rt.saves.take_notices()).collect()
    }

    pub fn add_notices(&mut self, notices: Vec<String>) {
        self.notices.extend(notices);
    }

    /// Every fault in the definitions, if they are why it didn't start. The first is [`Self::error`].
    pub fn problems(&self) -> &[Error] {
        &self.problems
    }

    /// Whether a script has called `world.quit`.
    pub fn wants_to_quit(&self) -> bool {
        self.rt.quit.get()
    }

    /// The same for two runs exactly when their worlds are.
    pub fn hash(&self) -> Result<u64> {
        self.enter(digest::digest)
    }

    /// Starts timing the game afresh.
    pub fn start_stats(&mut self, clock: snout_sim::stats::Clock) {
        self.world_mut().stats = snout_sim::stats::Stats { clock: Some(clock), ..Default::default() };
        self.rt.calls.timed.set(true);
    }

    /// The bytes that Lua has in use, once its garbage is collected.
    pub fn lua_memory(&self) -> Result<usize> {
        self.enter(|call| call.rt.lua.gc_collect().or_error().map(|()| call.rt.lua.used_memory()))
    }

    /// The text of a file that an error names.
    pub fn source(&self, file: &str) -> Option<Rc<str>> {
        let read = |pack: &Pack| pack.clone().read_text(pack.path_of(file)?).ok().map(Rc::from);
        self.rt.sources.borrow().get(file).cloned().or_else(|| self.rt.packs.iter().rev().find_map(read))
    }

    pub fn world(&self) -> Ref<'_, World> {
        self.rt.world.borrow()
    }

    pub fn world_mut(&mut self) -> RefMut<'_, World> {
        self.rt.world.borrow_mut()
    }

    pub fn canvas(&self) -> RefMut<'_, Canvas> {
        self.rt.canvas.borrow_mut()
    }

    pub fn gallery(&self) -> Rc<Gallery> {
        Rc::clone(&self.rt.gallery.borrow())
    }

    pub fn font(&self) -> &Font {
        &self.rt.font
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    pub fn packs(&self) -> &[Pack] {
        &self.rt.packs
    }
}

fn boot(call: Call, problems: &mut Vec<Error>) -> Result<Program> {
    let rt = call.rt;
    let prelude = Prelude::load(call)?;
    rt.prelude.get_or_init(|| prelude);
    api::install(call)?;
    rt.lua.sandbox(true).and_then(|()| rt.lua.set_memory_limit(limits::LUA_BYTES)).or_error()?;
    rt.names.borrow_mut().redefine(&rt.defs());

    let program = Program::load(call, None).map_err(|found| {
        *problems = found;
        problems[0].clone()
    })?;
    let mut world = rt.world.borrow_mut();
    world.redefine(Rc::clone(&program.defs), &mut |_: &Value, _, _| None);
    // A seed that top-level code has set holds for the game.
    world.rng = rt.side_rng.borrow().clone();
    drop(world);
    program.publish_names(call)?;
    controller::spawn(&call, &program.defs, KindId::GAME, |row| {
        program.provide_game(rt.world.borrow().entities.id(row))
    })?;
    Ok(program)
}
