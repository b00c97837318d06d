//! Switches a running game to its edited files, between two ticks.
//!
//! First everything that can fail: the assets are read, the scripts are run in fresh environments,
//! and their definitions are checked. Only then does anything change.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use snout_sim::defs::{Defs, FieldDef};
use snout_sim::{Handle, Host, Result, Value, scent};

use crate::program::Program;
use crate::services::Services;
use crate::vm::{Call, Given};

/// `changed` holds the paths of the files that differ from those of `old`. Returns the new program,
/// with a note for each thing that couldn't be carried over.
pub(crate) fn reload(
    call: Call,
    services: &Services,
    old: &Program,
    changed: &[String],
) -> Result<(Program, Vec<String>)> {
    let Services { files, maps, audio, .. } = services;
    let fresh_assets = files.assets.borrow().refreshed(&files.packs, changed)?;
    let old_assets = scopeguard::guard(files.assets.replace(fresh_assets), |old| _ = files.assets.replace(old));
    let new = old.successor(call, services).map_err(|mut problems| problems.errors.swap_remove(0))?;
    scent::check_size(call.cx.world.borrow().map.cell_count(), &new.defs.scents)?;
    let scripts_changed = changed.iter().any(|path| path.ends_with(".lua") || path.ends_with(".luau"));
    let compare_map = || {
        maps.loaded.borrow_mut().as_mut().map_or(Ok(None), |map| map.compare(call, files, &new.defs, scripts_changed))
    };
    // New scripts may bring the legend that the map needs, or move on to another file, so they go first.
    let checked_edit = (!scripts_changed).then(compare_map).transpose()?;
    drop(scopeguard::ScopeGuard::into_inner(old_assets));

    for path in changed {
        files.assets.borrow().loaded_sound(path).into_iter().for_each(|sound| audio.borrow().reloaded(sound));
    }
    let mut notes = call.without_limits(|| take_over(call, services, old, &new, changed))?;
    let edit = checked_edit.map_or_else(compare_map, Ok);
    notes.extend(edit.as_ref().err().map(|error| format!("the map stays as it was: {error}")));
    if let Ok(Some(mut edit)) = edit {
        notes.append(&mut edit.notes);
        // The new code is in play by now, so a callback that fails is an error like any other.
        edit.apply(call, maps, &new.defs).unwrap_or_else(|error| call.report(error));
    }
    Ok((new, notes))
}

fn take_over(call: Call, services: &Services, old: &Program, new: &Program, changed: &[String]) -> Result<Vec<String>> {
    // What drawing has cached came from the old code.
    call.luau.forget_drawing();
    let states = [old, new].map(|program| Given::held(program.state.key()));
    let [update, outdated] = call
        .luau
        .call_for_results(new.prelude.take_over.key(), &states, |it| [1, 2].map(|n| call.hold(it.argument(n))));
    let mut fields = Fields { call, update, equal: &new.prelude.equal, edited: FxHashMap::default() };
    defaults(&new.defs).try_for_each(|default| fields.updated(default).map(drop))?;

    let mut revalue =
        |value: &Value, old: Option<&FieldDef>, new: &FieldDef| fields.revalue(value, old, new).ok().flatten();
    let mut notes = call.cx.world.borrow_mut().redefine(new.defs.clone(), &mut revalue);
    new.activate(call, services);
    let game = call.cx.world.borrow().game();
    game.map_or(Ok(()), |game| new.provide_game(call, game))?;

    let outdated: BTreeMap<String, u32> = call.to_mlua(&outdated)?;
    // A script that was edited starts again, so the others need no note.
    let mut coroutines = Vec::new();
    call.cx.world.borrow().each_held_by_scripts(|held| coroutines.push(Value::Held(held.clone())));
    coroutines.iter().try_for_each(|coroutine| fields.updated(coroutine).map(drop))?;
    let is_edited =
        |file: &str| services.files.packs.iter().any(|pack| changed.iter().any(|path| pack.display(path) == file));
    for (file, line) in outdated.iter().filter(|(file, _)| is_edited(file)) {
        notes.push(format!("{file}:{line}: a closure or coroutine made during play keeps its old code"));
    }
    Ok(notes)
}

fn defaults(defs: &Defs) -> impl Iterator<Item = &Value> {
    defs.kinds.iter().flat_map(|kind| &kind.fields).map(|field| &field.default)
}

/// Decides what each field of each entity holds after the reload.
struct Fields<'a> {
    call: Call<'a>,
    update: Handle,
    equal: &'a Handle,
    /// For each old field, by its address, its default if the edit has changed that.
    edited: FxHashMap<*const FieldDef, Option<Value>>,
}

impl Fields<'_> {
    /// The value with old functions in it replaced by the new.
    fn updated(&self, value: &Value) -> Result<Value> {
        if let Value::Held(_) = value {
            self.call.run(&self.update, std::slice::from_ref(value))
        } else {
            Ok(value.clone())
        }
    }

    fn equal(&self, a: &Value, b: &Value) -> Result<bool> {
        Ok(match (a, b) {
            (Value::Held(_), Value::Held(_)) => {
                matches!(self.call.run(self.equal, &[a.clone(), b.clone()])?, Value::Bool(true))
            }
            (Value::Number(a), Value::Number(b)) => a == b || a.is_nan() && b.is_nan(),
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Nil, Value::Nil) => true,
            _ => false,
        })
    }

    fn revalue(&mut self, value: &Value, old: Option<&FieldDef>, new: &FieldDef) -> Result<Option<Value>> {
        let Some(old) = old else { return self.call.copy(&new.default).map(Some) };
        if !self.edited.contains_key(&std::ptr::from_ref(old)) {
            let default = self.updated(&old.default)?;
            self.edited.insert(old, (!self.equal(&default, &new.default)?).then_some(default));
        }
        let value = self.updated(value)?;
        match &self.edited[&std::ptr::from_ref(old)] {
            Some(default) if self.equal(&value, default)? => self.call.copy(&new.default).map(Some),
            _ => Ok(Some(value)),
        }
    }
}
