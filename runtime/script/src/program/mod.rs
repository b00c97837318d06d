//! One load of a game's scripts: their environments, and the definitions that they made.

mod align;
mod chunks;
mod modules;
mod natives;
mod prelude;
mod standard;

use std::rc::Rc;

use snout_gfx::Gallery;
use snout_luau::mlua::{Function, Table};
use snout_sim::defs::Defs;
use snout_sim::{EntityId, Handle, Result, Value, bail};

pub(crate) use modules::module_path;
pub(crate) use prelude::Prelude;
pub use standard::STANDARD_MODULES;

use crate::definitions::{Draft, Origin, Problems};
use crate::services::Services;
use crate::vm::{Call, Light, OrError, Stage};

const ENTRY: &str = "main";

pub(crate) struct Program {
    /// The prelude's record of this load, which leads to all of the scripts' own data.
    pub state: Handle,
    /// Each pack's `Scope`, of `scope.lua`.
    pub scopes: Vec<Table>,
    pub prelude: Rc<Prelude>,
    pub defs: Rc<Defs>,
    gallery: Rc<Gallery>,
    seed: u64,
}

impl Program {
    pub fn first(call: Call, services: &Services, prelude: Prelude, seed: u64) -> Result<Self, Problems> {
        Self::load(call, services, prelude.into(), seed, Value::Nil)
    }

    /// Loads the files as they are now, and touches nothing of the game in play.
    pub fn successor(&self, call: Call, services: &Services) -> Result<Self, Problems> {
        Self::load(call, services, Rc::clone(&self.prelude), self.seed, Value::Held(self.state.clone()))
    }

    /// Runs every pack's scripts in fresh environments.
    fn load(
        call: Call,
        services: &Services,
        prelude: Rc<Prelude>,
        seed: u64,
        previous: Value,
    ) -> Result<Self, Problems> {
        call.cx.side_rng.borrow_mut().seed(seed);
        services.drafts.replace(Some(Draft::new()));
        let state = call.cx.during(Stage::Loading, || run_scripts(call, services, &prelude, previous));
        let (draft, state) = (services.drafts.take().unwrap_or_default(), state?);

        let record: Table = call.to_mlua(&state)?;
        let roots = &record.raw_get("definitions").or_error()?;
        let origin = Origin { files: &services.files, roots, chain: &prelude.chain };
        let built = draft.build(call, &call.cx.defs(), origin);
        call.run(&call.hold_mlua(record.raw_get::<Function>("finish").or_error()?)?, &[])?;
        let ((defs, gallery), scopes) = (built?, record.raw_get("scopes").or_error()?);
        Ok(Self { state, scopes, prelude, defs: defs.into(), gallery: gallery.into(), seed })
    }

    /// Makes it the one whose names, pictures and data the API uses.
    pub fn activate(&self, call: Call, services: &Services) {
        call.cx.names.borrow_mut().redefine(call, &self.defs);
        call.cx.root.replace(Some(self.state.clone()));
        services.screen.gallery.replace(Rc::clone(&self.gallery));
    }

    /// Gives every pack the global `game`.
    pub fn provide_game(&self, call: Call, game: EntityId) -> Result<()> {
        let provide =
            |scope: &Table| call.set_key(&scope.raw_get("provided").or_error()?, "game", Light::give_entity(game));
        self.scopes.iter().try_for_each(provide)
    }

    /// The game's own globals.
    pub fn environment(&self) -> Result<Table> {
        self.scopes[0].raw_get("environment").or_error()
    }
}

fn run_scripts(call: Call, services: &Services, prelude: &Prelude, previous: Value) -> Result<Handle> {
    let packs = &services.files.packs;
    if !packs[0].has("scripts/main.lua") && !packs[0].has("scripts/main.luau") {
        bail!("there is no scripts/main.lua, which is where a game starts");
    }
    let arguments = [Value::Number(packs.len() as f64), call.value_from_mlua(ENTRY)?, previous];
    let Value::Held(state) = call.run(&prelude.load, &arguments)? else { unreachable!("the prelude returns a table") };
    Ok(state)
}
