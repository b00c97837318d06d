//! Snapshots of a whole game, between two ticks.
//!
//! A snapshot holds the code that was running, as well as the data. So one from before a reload brings the old
//! code back, and an ordinary reload then leads from there to the files as they are now.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use snout_assets::Assets;
use snout_sim::{Error, Name, Result, World, bail};

use super::Game;
use crate::audio::AudioState;
use crate::maps::LoadedMap;
use crate::program::Program;
use crate::save::SavesSnapshot;
use crate::services::Services;
use crate::vm::Call;

/// The most that one snapshot may take.
pub const MOST_BYTES: usize = 64 << 20;

pub struct Snapshot {
    program: Rc<Program>,
    edition: u32,
    assets: Assets,
    sources: FxHashMap<Name, Rc<str>>,
    world: World,
    heap: snout_luau::Snapshot,
    map: Option<LoadedMap>,
    saved: SavesSnapshot,
    audio: AudioState,
    error: Option<Error>,
    quit: bool,
    bytes: usize,
}

impl Snapshot {
    pub fn tick(&self) -> u32 {
        self.world.tick
    }

    /// An estimate of the memory that it takes.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The same, less what it shares with the earlier snapshot that it was given.
    pub fn added_bytes(&self) -> usize {
        self.bytes - self.heap.shared_bytes() as usize
    }
}

impl Game {
    /// Fails if the game has not started, or is too large.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.snapshot_after(None)
    }

    /// Copies only those of Lua's tables and buffers that have changed since `earlier`, and shares the rest with it.
    pub fn snapshot_after(&mut self, earlier: Option<&Snapshot>) -> Result<Snapshot> {
        let (cx, program) = (&*self.vm.cx, Rc::clone(self.program()?));
        let Services { files, audio, saves, maps, console, .. } = &self.services;
        let (saved, map) = (saves.snapshot(), maps.loaded.borrow().clone());
        let bytes = cx.world.borrow().snapshot_bytes() + map.as_ref().map_or(0, LoadedMap::bytes) + saved.bytes();
        let room = MOST_BYTES.checked_sub(bytes).ok_or_else(too_large)?;
        let earlier = earlier.map(|it| &it.heap);
        let heap = self.vm.enter(|call| call.luau.snapshot(&cx.roots(), earlier, room as u64).ok_or_else(too_large))?;
        Ok(Snapshot {
            program,
            edition: self.editions.running,
            assets: files.assets.borrow().clone(),
            sources: cx.sources.borrow().clone(),
            world: cx.world.borrow_mut().snapshot(),
            bytes: bytes + heap.bytes() as usize,
            heap,
            map,
            saved,
            audio: audio.borrow().snapshot(),
            error: cx.error(),
            quit: console.wants_to_quit.get(),
        })
    }

    /// Puts the game back as it was. The input that is waiting for the next tick stays, and so do the files of
    /// saved data, until a tick ends.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let (cx, Services { files, audio, saves, maps, console, .. }) = (&*self.vm.cx, &self.services);
        let restore = |call: Call| {
            if !call.luau.owns(&snapshot.heap) {
                bail!("that snapshot is of another run of the game");
            }
            call.luau.restore(&snapshot.heap);
            if !Rc::ptr_eq(self.program()?, &snapshot.program) {
                snapshot.program.activate(call, &self.services);
                files.assets.replace(snapshot.assets.clone());
                cx.sources.replace(snapshot.sources.clone());
            }
            Ok(())
        };
        self.vm.enter(|call| call.without_limits(|| restore(call)))?;
        let mut world = cx.world.borrow_mut();
        let waiting = std::mem::take(&mut world.input.next);
        world.restore(&snapshot.world);
        world.input.next = waiting;
        drop(world);
        maps.loaded.replace(snapshot.map.clone());
        saves.restore(&snapshot.saved);
        audio.borrow_mut().restore(&snapshot.audio);
        cx.replace_error(snapshot.error.clone());
        console.wants_to_quit.set(snapshot.quit);
        (self.program, self.editions.running) = (Some(Rc::clone(&snapshot.program)), snapshot.edition);
        self.renderer = Default::default();
        Ok(())
    }

    /// Runs `work` with no prints, no sound and no writing of saved data, for ticks that have been seen before.
    pub fn silently<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_silent = self.services.console.is_silent.replace(true);
        self.services.audio.borrow_mut().set_muted(true);
        let result = work(self);
        self.services.console.is_silent.set(was_silent);
        self.services.audio.borrow_mut().set_muted(was_silent);
        result
    }

    /// Runs `work`, and says whether it may have changed the course of the game.
    pub fn watching_for_changes<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let (before, hash) = (self.snapshot(), self.hash());
        let result = work(self);
        let is_unchanged = || {
            let (before, after) = (before?, self.snapshot()?);
            let are_alike = self.observe(|call| Ok(call.luau.are_alike(&before.heap, &after.heap)))?;
            Ok(are_alike && hash? == self.hash()? && before.unhashed() == after.unhashed())
        };
        (result, is_unchanged() != Ok::<_, Error>(true))
    }
}

impl Snapshot {
    /// What can affect the future, and is neither in Lua nor in the world's hash.
    fn unhashed(&self) -> impl PartialEq {
        let World { input, camera, .. } = &self.world;
        (input.bindings(), input.window, camera, &self.saved, &self.audio, self.quit)
    }
}

fn too_large() -> Error {
    Error::new(format!("the game is too large: the limit for a snapshot is {} MiB", MOST_BYTES >> 20))
}
