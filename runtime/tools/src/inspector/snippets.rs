//! Writes the Lua with which the inspector changes an entity.
//!
//! A change is Lua, and not a call into the world, so that it is validated as a script's is.

use snout_script::Game;
use snout_script::tooling::quote;
use snout_sim::defs::Selector;
use snout_sim::{EntityId, Error, Result};

/// Lua that gives one of an entity's fields the value of an expression.
pub fn assignment(game: &Game, entity: EntityId, field: &str, value: &str) -> Result<String> {
    Ok(format!("{}[{}] = {value}", expression_for(game, entity)?, quote(field)))
}

/// Lua that runs `code`, an expression or statements, with an entity as `self`.
pub fn with_self(game: &Game, entity: EntityId, code: &str) -> Result<String> {
    Ok(format!("local self = {}; {}", expression_for(game, entity)?, game.as_chunk(code)))
}

fn expression_for(game: &Game, entity: EntityId) -> Result<String> {
    let (world, gone) = (game.world(), || Error::new("this entity is no longer in play"));
    let kind = world.entities.find_alive(entity).map(|row| world.kind(row)).ok_or_else(gone)?;
    let selection = Selector::parse(&kind.name, &world.defs.kinds, &[])?.select(&world.defs.kinds);
    let index = world.all(&selection).into_iter().position(|id| id == entity).ok_or_else(gone)?;
    Ok(format!("world.all({})[{}]", quote(&kind.name), index + 1))
}
