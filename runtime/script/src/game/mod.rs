//! A game from the outside: start it, tick it, draw it, reload it.

mod depends;
mod editions;
mod faulty_mods;
mod options;
pub mod snapshot;
mod start;
mod switch;

use std::cell::{Ref, RefMut};
use std::rc::Rc;
use std::time::Duration;

use snout_assets::pack::{Manifest, Pack};
use snout_gfx::{Canvas, Font, Gallery, Renderer};
use snout_luau::Misuse;
use snout_sim::input::Frame;
use snout_sim::{Error, Result, World, controller};

use crate::definitions::Refused;
use crate::limits;
use crate::maps::LoadedMap;
use crate::program::Program;
use crate::services::Services;
use crate::vm::{self, Call, LuaValue, OrError, Stage, Vm, digest, place_in};
use editions::Editions;
pub use options::Options;

/// A game never fails outright. After an [`error`](Self::error) it stands still, until a
/// [`reload`](Self::reload) succeeds.
pub struct Game {
    /// `None` if start-up failed.
    program: Option<Rc<Program>>,
    pub(crate) services: Services,
    pub(crate) vm: Vm,
    pub(crate) options: Options,
    manifest: Manifest,
    renderer: Renderer,
    pub(crate) editions: Editions,
    /// Every fault in the definitions, when those are why start-up failed.
    problems: Vec<Error>,
    pub(crate) refused: Option<Refused>,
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

    /// Starts over from the files as they are now.
    pub fn restart(&mut self) {
        self.has_changed();
        if self.error().is_none() {
            self.services.saves.write_changes();
        }
        let (notices, editions) = (self.take_notices(), Editions::after(&self.editions));
        *self = Self::start(self.services.files.packs.clone(), self.options.clone());
        self.editions = editions;
        self.notices.splice(..0, notices);
    }

    /// Runs work that only looks at the game, and so must not use up its serial numbers.
    pub(crate) fn observe<T>(&self, work: impl FnOnce(Call) -> Result<T>) -> Result<T> {
        self.vm.enter(|call| call.luau.aside(|| work(call)))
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
            self.vm.cx.world.borrow_mut().remember_positions(self.renderer.interpolates());
            self.vm.run(tick);
            // A tick that has failed may have set only some of the keys that go together.
            if !self.services.console.is_silent.get() && self.error().is_none() {
                self.services.saves.write_changes();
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

    /// Has later frames show what moves at this share of the way from the tick before, 0, to the latest, 1.
    pub fn set_tick_share(&mut self, share: f64) {
        self.renderer.set_tick_share(share);
    }

    /// Draws the world as it stands on the canvas.
    pub fn draw(&mut self) {
        let (cx, Services { screen, maps, .. }) = (&*self.vm.cx, &self.services);
        // The same tick always gives the same picture.
        cx.side_rng.borrow_mut().seed(self.options.seed ^ u64::from(cx.world.borrow().tick));
        let gallery = Rc::clone(&screen.gallery.borrow());
        let shown = gallery.load_shown(&cx.world.borrow(), |path| screen.files.image(path));
        shown.unwrap_or_else(|error| cx.report(error));
        let scenery = maps.loaded.borrow().as_ref().and_then(LoadedMap::scenery);
        let draw = |call: Call| {
            call.luau.drawing(|misuse| {
                misuse.into_iter().for_each(|misuse| cx.report(explain(&misuse)));
                self.renderer.draw(&call, &gallery, scenery.as_deref(), &screen.canvas);
            });
        };
        cx.during(Stage::Drawing, || self.vm.run(draw));
        if self.drop_faulty_mod() {
            self.draw();
        }
    }

    /// Whether any file that the game has read, or looked for, differs from when this was last asked.
    pub fn has_changed(&mut self) -> bool {
        let changes: Vec<String> = self.services.files.packs.iter().flat_map(Pack::take_changes).collect();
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
        if !self.has_started() {
            self.restart();
            return self.error().map_or(Ok(Vec::new()), Err);
        }
        depends::check(self.packs())?;
        let manifest = self.services.files.packs[0].manifest()?;
        let mut notes = self.switch()?;
        if manifest.window != self.manifest.window {
            notes.push("the window's new size applies when the game restarts".to_owned());
        }
        if !depends::is_sorted(self.packs()) {
            notes.push("the mods' new order applies when the game restarts".to_owned());
        }
        self.manifest = Manifest { window: self.manifest.window, ..manifest };
        self.editions.note_reload();
        Ok(notes)
    }

    /// Runs Lua among the game's globals, as a callback would run, and returns its results as `print`
    /// would show them. An expression will do.
    pub fn eval(&mut self, code: &str) -> Result<String> {
        self.eval_and_show(code, |_, value| value.display().into_owned())
    }

    pub(crate) fn eval_and_show(&mut self, code: &str, show: fn(Call, LuaValue) -> String) -> Result<String> {
        let program = self.program()?;
        self.vm.cx.sources.borrow_mut().insert("eval".into(), code.into());
        let chunk = self.as_chunk(code);
        self.vm.enter(|call| {
            let chunk = vm::compile(self.vm.lua(), "eval", chunk.as_bytes(), Some(program.environment()?))?;
            Ok(call.luau.call_for_results(call.hold_mlua(chunk)?.key(), &[], |results| {
                let results = Call::new(results, call.cx);
                results.arguments_from(1).map(|value| show(results, value)).collect::<Vec<_>>().join("\t")
            }))
        })
    }

    /// What has stopped the game.
    pub fn error(&self) -> Option<Error> {
        self.vm.cx.error()
    }

    /// What the player should be told, since this was last asked.
    pub fn take_notices(&mut self) -> Vec<String> {
        let warnings: Vec<String> = self.take_warnings().iter().map(Error::to_string).collect();
        self.notices.extend((!warnings.is_empty() && !self.options.is_shipped).then(|| warnings.join("\n")));
        self.notices.drain(..).chain(self.services.saves.take_notices()).collect()
    }

    /// The mistakes that haven't stopped the game, since this or [`Self::take_notices`] was last asked.
    pub fn take_warnings(&self) -> Vec<Error> {
        self.services.files.warnings.take()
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
        self.services.console.wants_to_quit.get()
    }

    /// The same for two runs exactly when their worlds are.
    pub fn hash(&self) -> Result<u64> {
        self.observe(digest::full)
    }

    /// Starts timing the game afresh.
    pub fn start_stats(&mut self, clock: snout_sim::stats::Clock) {
        self.world_mut().stats = snout_sim::stats::Stats { clock: Some(clock), ..Default::default() };
        self.vm.cx.callbacks.clock.set(Some(clock));
    }

    /// The bytes that Lua has in use, once its garbage is collected.
    pub fn lua_memory(&self) -> Result<usize> {
        self.observe(|call| self.vm.lua().gc_collect().or_error().map(|()| call.luau.heap_bytes()))
    }

    /// How many reads and writes of entities' fields have gone through a metamethod, not the fast path.
    pub fn slow_field_accesses(&self) -> u64 {
        self.vm.cx.callbacks.slow_field_accesses.get()
    }

    /// Changes the time that scripts get from [`limits::SCRIPT_TIME`], until the game restarts.
    pub fn limit_script_time(&mut self, limit: Duration) {
        self.vm.cx.watchdog.limit.set(limit);
    }

    /// Sets [`Options::on_stall`], from now on.
    pub fn on_stall(&mut self, handler: crate::OnStall) {
        self.options.on_stall = Some(handler);
        self.vm.cx.watchdog.on_stall.replace(self.options.on_stall.clone());
    }

    /// The text of a file that an error names.
    pub fn source(&self, file: &str) -> Option<Rc<str>> {
        let read = |pack: &Pack| pack.clone().read_text(pack.path_of(file)?).ok().map(Rc::from);
        self.vm.cx.sources.borrow().get(file).cloned().or_else(|| self.services.files.packs.iter().rev().find_map(read))
    }

    pub fn world(&self) -> Ref<'_, World> {
        self.vm.cx.world.borrow()
    }

    pub fn world_mut(&mut self) -> RefMut<'_, World> {
        self.vm.cx.world.borrow_mut()
    }

    pub fn canvas(&self) -> RefMut<'_, Canvas> {
        self.services.screen.canvas.borrow_mut()
    }

    pub fn gallery(&self) -> Rc<Gallery> {
        Rc::clone(&self.services.screen.gallery.borrow())
    }

    pub fn font(&self) -> &Font {
        &self.services.screen.font
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    pub fn packs(&self) -> &[Pack] {
        &self.services.files.packs
    }
}

fn tick(call: Call) {
    let number = call.cx.world.borrow().tick;
    call.luau.begin_epoch(number.wrapping_add(1));
    if number.is_multiple_of(limits::WEAK_TABLE_TICKS) && call.luau.may_have_weak_tables() {
        call.luau.clear_weak_tables(&call.cx.roots());
    }
    controller::tick(&call);
}

fn explain(Misuse { name, source, line }: &Misuse) -> Error {
    let message =
        format!("draw can't change the game, but it changes \"{name}\", which the game reads; do that in update");
    Error::new(message).at(place_in(source, Some(*line)))
}
