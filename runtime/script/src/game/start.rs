//! Builds a game's services and VM, loads its scripts, and spawns its entity.

use std::cell::RefCell;
use std::rc::Rc;

use snout_assets::Pack;
use snout_gfx::{Canvas, Font};
use snout_sim::{KindId, Result, UVec2, Value, World, controller};

use super::{Game, Options, depends};
use crate::audio::Audio;
use crate::definitions::Problems;
use crate::files::Files;
use crate::maps::Maps;
use crate::program::{Prelude, Program};
use crate::save::Saves;
use crate::services::{Console, Screen, Services};
use crate::vm::{Call, OrError, Vm};
use crate::{api, limits};

impl Game {
    pub(super) fn start_as_given(packs: Vec<Pack>, options: Options) -> Self {
        let manifest = packs[0].manifest().unwrap_or_default();
        let size = manifest.window.size();
        let mut game = Self {
            program: None,
            services: services(packs, &options, size),
            vm: Vm::new(World::new(size, options.seed, options.workers.clone()), options.timer, options.tuning),
            options,
            manifest,
            renderer: Default::default(),
            editions: Default::default(),
            problems: Vec::new(),
            refused: None,
            notices: Vec::new(),
            has_remains_of_mods: false,
        };
        game.world_mut().input.window.scale = game.manifest.window.scale;
        game.vm.cx.watchdog.on_stall.replace(game.options.on_stall.clone());
        let started = depends::check(game.packs()).and_then(|()| game.vm.enter(|call| game.boot(call)));
        match started {
            Ok(Ok(program)) => {
                game.program = Some(program.into());
                game.services.saves.write_changes();
            }
            Ok(Err(Problems { errors, refused })) => {
                game.vm.cx.replace_error(Some(errors[0].clone()));
                game.problems = errors;
                if let Some((refused, gallery)) = refused.map(|both| *both) {
                    game.refused = Some(refused);
                    game.services.screen.gallery.replace(gallery.into());
                }
            }
            Err(error) => _ = game.vm.cx.replace_error(Some(error)),
        }
        game
    }

    /// The inner error is of the scripts' top-level code or their definitions.
    fn boot(&self, call: Call) -> Result<Result<Program, Problems>> {
        let (lua, Self { services, options, .. }) = (self.vm.lua(), self);
        let prelude = Prelude::load(call, services, options.tuning.native_code)?;
        api::install(call, services, &prelude.additions, options.seed, &options.args)?;
        lua.sandbox(true).and_then(|()| lua.set_memory_limit(limits::LUA_BYTES)).or_error()?;
        call.cx.names.borrow_mut().redefine(call, &call.cx.defs());
        call.luau.begin_epoch(0);

        let loaded = Program::first(call, services, prelude, options.seed);
        let Ok(program) = &loaded else { return Ok(loaded) };
        let mut world = call.cx.world.borrow_mut();
        world.redefine(Rc::clone(&program.defs), &mut |_: &Value, _, _| None);
        // A seed that top-level code has set holds for the game.
        world.rng = call.cx.side_rng.borrow().clone();
        drop(world);
        program.activate(call, services);
        let provide_game = |row| program.provide_game(call, call.cx.world.borrow().entities.id(row));
        controller::spawn(&call, &program.defs, KindId::GAME, provide_game)?;
        Ok(loaded)
    }
}

fn services(packs: Vec<Pack>, options: &Options, size: UVec2) -> Services {
    let saves = Saves::open(options.saves.as_deref(), &packs).into();
    let (files, canvas) = (Rc::new(Files::new(packs)), Canvas::new(size, &options.workers).into());
    let print = Rc::clone(&options.print);
    Services {
        screen: Screen { files: Rc::clone(&files), canvas, font: Font::built_in(), gallery: RefCell::default() }.into(),
        audio: RefCell::new(Audio::start(Rc::clone(&files), options.audio.clone())).into(),
        saves,
        maps: Maps { files: Rc::clone(&files), loaded: RefCell::default() }.into(),
        drafts: Rc::default(),
        console: Console { print, is_silent: false.into(), wants_to_quit: false.into(), requests: RefCell::default() }
            .into(),
        files,
    }
}
