//! Snapshots of a whole game, between two ticks.
//!
//! A snapshot holds the code that was running, as well as the data. So one from before a reload brings the old
//! code back, and an ordinary reload then leads from there to the files as they are now.

use std::rc::Rc;
use std::sync::Arc;

use mlua::Table;
use rustc_hash::FxHashMap;
use snout_sim::{Error, Handle, Name, Released, Result, Value, World, bail};

use crate::Game;
use crate::audio::AudioState;
use crate::maps::LoadedMap;
use crate::program::Program;
use crate::save::SavesSnapshot;
use crate::vm::{Call, OrError};
use snout_assets::Assets;

/// The most that one snapshot may take.
pub const MOST_BYTES: usize = 64 << 20;

pub struct Snapshot {
    /// Tells the Lua machine that it belongs to.
    machine: Released,
    program: Rc<Program>,
    edition: u32,
    assets: Assets,
    sources: FxHashMap<Name, Rc<str>>,
    world: World,
    heap: Heap,
    map: Option<LoadedMap>,
    saved: SavesSnapshot,
    audio: AudioState,
    error: Option<Error>,
    quit: bool,
    bytes: usize,
}

/// What `heap.lua` has captured.
struct Heap {
    captured: Value,
    bytes: usize,
    suspended: Option<String>,
}

impl Snapshot {
    pub fn tick(&self) -> u32 {
        self.world.tick
    }

    /// An estimate of the memory that it takes.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The file and line of a coroutine that was suspended, which a restore leaves as far on as it has got.
    pub fn suspended_coroutine(&self) -> Option<&str> {
        self.heap.suspended.as_deref()
    }
}

impl Game {
    /// Fails if the game has not started, or is too large.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        let (rt, program) = (&*self.rt, Rc::clone(self.program()?));
        let saved = rt.saves.snapshot();
        let map_bytes = rt.map.borrow().as_ref().map_or(0, LoadedMap::bytes);
        let bytes = rt.world.borrow().snapshot_bytes() + map_bytes + saved.bytes();
        let room = MOST_BYTES.checked_sub(bytes).ok_or_else(too_large)?;
        let heap = rt.enter(|call| rt.watchdog.excusing(|| capture(call, &program, room)))?;
        Ok(Snapshot {
            machine: Arc::clone(&rt.released),
            program,
            edition: self.editions.running,
            assets: rt.assets.borrow().clone(),
            sources: rt.sources.borrow().clone(),
            world: rt.world.borrow_mut().snapshot(),
            bytes: bytes + heap.bytes,
            heap,
            map: rt.map.borrow().clone(),
            saved,
            audio: rt.audio.borrow().snapshot(),
            error: self.error(),
            quit: rt.quit.get(),
        })
    }

    /// Puts the game back as it was. The input that is waiting for the next tick stays, and so do the files of
    /// saved data, until a tick ends.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let rt = &*self.rt;
        if !Arc::ptr_eq(&snapshot.machine, &rt.released) {
            bail!("that snapshot is of another run of the game");
        }
        let is_other_code = !Rc::ptr_eq(self.program()?, &snapshot.program);
        let restore = |call: Call| {
            call.run(&rt.prelude().restore, std::slice::from_ref(&snapshot.heap.captured))?;
            if is_other_code { snapshot.program.publish_names(call) } else { Ok(()) }
        };
        rt.enter(|call| rt.watchdog.excusing(|| call.without_collector(|| restore(call))))?;
        if is_other_code {
            rt.assets.replace(snapshot.assets.clone());
            rt.sources.replace(snapshot.sources.clone());
        }
        let mut world = rt.world.borrow_mut();
        let waiting = std::mem::take(&mut world.input.next);
        world.restore(&snapshot.world);
        world.input.next = waiting;
        drop(world);
        rt.map.replace(snapshot.map.clone());
        rt.saves.restore(&snapshot.saved);
        rt.audio.borrow_mut().restore(&snapshot.audio, &rt.assets.borrow());
        rt.error.replace(snapshot.error.clone());
        rt.quit.set(snapshot.quit);
        (self.program, self.editions.running) = (Some(Rc::clone(&snapshot.program)), snapshot.edition);
        self.renderer = Default::default();
        Ok(())
    }

    /// Runs `work` with no prints, no sound and no writing of saved data, for ticks that have been seen before.
    pub fn silently<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_silent = self.rt.is_silent.replace(true);
        self.rt.audio.borrow_mut().set_muted(true, &self.rt.assets.borrow());
        let result = work(self);
        self.rt.is_silent.set(was_silent);
        self.rt.audio.borrow_mut().set_muted(was_silent, &self.rt.assets.borrow());
        result
    }

    /// Runs `work`, and says whether it may have changed the course of the game.
    pub fn watching_for_changes<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let (before, hash) = (self.snapshot(), self.hash());
        let result = work(self);
        let is_unchanged = || {
            let (before, after) = (before?, self.snapshot()?);
            let heaps = [before.heap.captured.clone(), after.heap.captured.clone()];
            let heaps = self.rt.enter(|call| call.run(&call.rt.prelude().are_alike, &heaps))?;
            Ok(matches!(heaps, Value::Bool(true)) && hash? == self.hash()? && before.unhashed() == after.unhashed())
        };
        (result, is_unchanged() != Ok::<_, Error>(true))
    }
}

impl Snapshot {
    /// What can affect the future, and is neither in Lua nor in the world's hash.
    fn unhashed(&self) -> impl PartialEq {
        (&self.world.input.bindings, &self.world.camera, &self.saved, &self.audio, self.quit)
    }
}

fn too_large() -> Error {
    Error::new(format!("the game is too large: the limit for a snapshot is {} MiB", MOST_BYTES >> 20))
}

fn capture(call: Call, program: &Program, room: usize) -> Result<Heap> {
    let mut held: Vec<Handle> = Vec::new();
    call.rt.world.borrow().each_held(|handle| held.push(handle.clone()));
    call.push_list(held.iter(), |handle| call.push_held(handle));
    let args = [call.value_from(&program.state)?, call.value(-1), Value::Number(room as f64)];
    let Value::Held(captured) = call.run(&call.rt.prelude().capture, &args)? else { return Err(too_large()) };
    let table: Table = call.rt.lua.unpack(call.to_mlua(&captured)?).or_error()?;
    let (bytes, suspended) = (table.raw_get("bytes").or_error()?, table.raw_get("suspended").or_error()?);
    Ok(Heap { captured: Value::Held(captured), bytes, suspended })
}
