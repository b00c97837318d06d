//! An entity's methods, and whatever the fast path to its fields leaves to metamethods.

use std::rc::Rc;

use snout_luau::mlua::LightUserData;
use snout_sim::defs::Slope;
use snout_sim::entities::Row;
use snout_sim::{EntityId, Error, Result, StateId, Value, World, bail, controller};

use super::{effects, view};
use crate::services::Screen;
use crate::vm::{Call, Given, Library, Light, LuaValue, Member, OrError, Slot, Text, describe, read_field};

pub(super) fn install(call: Call, screen: &Rc<Screen>) -> Result<()> {
    let mut methods = Library::new(call);
    methods.add(c"go", go);
    methods.add(c"push", push);
    methods.add(c"pop", pop);
    methods.add(c"send", send);
    methods.add(c"smell", smell);
    methods.add(c"follow", |call| follow(call, Slope::Up));
    methods.add(c"flee", |call| follow(call, Slope::Down));
    methods.add(c"turn", turn);
    methods.add(c"impulse", impulse);
    methods.add(c"blocked", blocked);
    methods.add(c"attach", attach);
    methods.add(c"detach", detach);
    methods.add(c"attached_to", attached_to);
    methods.add(c"tween", |call| this_row(call.playing()?).and_then(|(id, row)| effects::tween(call, id, row)));
    methods.add(c"is", is);
    methods.add(c"despawn", despawn);
    methods.add(c"map_id", map_id);
    methods.into_methods();

    let mut metamethods = Library::new(call);
    metamethods.add(c"__index", index);
    metamethods.add_with(c"__newindex", screen, assign);
    metamethods.add(c"__namecall", call_field);
    metamethods.add(c"__tostring", tostring);
    let metatable = metamethods.into_table()?;
    metatable.raw_set("__metatable", "entity").or_error()?;
    metatable.set_readonly(true);
    call.luau.lua().set_type_metatable::<LightUserData>(Some(metatable));
    Ok(())
}

/// The row of an entity that can still be read.
#[inline]
pub(super) fn row_of(world: &World, id: EntityId) -> Result<Row> {
    #[cold]
    #[inline(never)]
    fn despawned() -> Error {
        Error::new("this entity has been despawned; check `alive` before using one that you have kept")
    }
    world.entities.find(id).ok_or_else(despawned)
}

/// The name in `entity.name`, which the fast path has declined.
#[inline]
fn field_name(call: Call<'_>) -> Result<Text<'_>> {
    call.cx.callbacks.slow_field_accesses.update(|count| count + 1);
    let key = call.argument(2);
    key.text().ok_or_else(|| Error::new(format!("an entity's fields have names, so {} can't be one", describe(key))))
}

#[cold]
fn unknown_field(call: Call, world: &World, row: Row, name: Text) -> Error {
    let (kind, names) = (world.kind(row), call.cx.names.borrow());
    let known = kind.fields.iter().map(|field| &*field.name).chain(names.members().map(|(name, _)| -> &str { name }));
    let mut error = Error::unknown("field", &name.to_str(), known).within(&kind.name);
    error.message.push_str(" (a new field goes in the kind's `model`)");
    error
}

fn index(call: Call) -> Result<()> {
    let Some(id) = Light::of(call.argument(1)).entity() else { return view::index(call) };
    let name = field_name(call)?;
    let (names, world) = (call.cx.names.borrow(), call.cx.world.borrow());
    let meaning = names.get(name);
    let row = match row_of(&world, id) {
        Err(_) if meaning.member == Some(Member::Alive) => return call.give(false),
        row => row?,
    };
    call.give(read_field(&names, &world, row, meaning).ok_or_else(|| unknown_field(call, &world, row, name))?)
}

fn assign(call: Call, screen: &Screen) -> Result<()> {
    let Some(id) = Light::of(call.playing()?.argument(1)).entity() else { return view::assign(call, screen) };
    let name = field_name(call)?;
    let world = &mut *call.cx.world.borrow_mut();
    set(call, world, row_of(world, id)?, name, call.argument(3))
}

/// Stores a value in a field.
#[inline(always)]
pub(super) fn set(call: Call, world: &mut World, row: Row, name: Text, value: LuaValue) -> Result<()> {
    let names = call.cx.names.borrow();
    let meaning = names.get(name);
    if let Some(field) = meaning.field(row.kind) {
        return world.set_field(row, field, call.value(value));
    }
    match (meaning.member, value.slot()) {
        (Some(Member::Number(builtin)), Slot::Number(number)) => world.set_builtin(row, builtin, number),
        (Some(member), _) => Err(unassignable(member, name, value)),
        (None, _) => Err(unknown_field(call, world, row, name)),
    }
}

#[cold]
fn unassignable(member: Member, name: Text, value: LuaValue) -> Error {
    let name = name.to_str();
    Error::new(match member {
        Member::Number(_) => format!("\"{name}\" must be a number, not {}", describe(value)),
        Member::State => "\"state\" is read-only; change it with self:go(name)".to_owned(),
        Member::View => "\"view\" is read-only; set its keys, as in self.view.alpha = 0.5".to_owned(),
        _ => format!("\"{name}\" is read-only"),
    })
}

/// `entity:name()`, where a field holds the function, or hides the method in some other kind.
fn call_field(call: Call) -> Result<()> {
    let (name, (_, row)) = (call.luau.method_name().unwrap_or_default(), this_row(call)?);
    let function = call.luau.view(Given::text(&name), |text| {
        let (names, world) = (call.cx.names.borrow(), call.cx.world.borrow());
        match text.text().map(|text| names.get(text)).map(|meaning| (meaning.field(row.kind), meaning.member)) {
            Some((Some(field), _)) => Ok(world.table(row).field(row.index(), field).clone()),
            Some((None, Some(Member::Method(method)))) => Ok(Value::Held(call.hold_given(Given::held(method)))),
            _ => {
                let fields = world.kind(row).fields.iter().map(|field| &*field.name);
                Err(Error::unknown("method", &name, names.method_names().map(|it| -> &str { it }).chain(fields)))
            }
        }
    })?;
    match &function {
        Value::Held(held) if call.view(&function, |it| matches!(it.slot(), Slot::Function | Slot::Table)) => {
            call.luau.forward(held.key());
            Ok(())
        }
        _ => bail!("the field \"{name}\" holds {}, which can't be called", call.view(&function, describe)),
    }
}

fn tostring(call: Call) -> Result<()> {
    let light = Light::of(call.argument(1));
    let describe = |id| call.cx.world.borrow().describe(id);
    let view = || light.viewed().map(|id| format!("view of {}", describe(id)));
    call.give(light.entity().map(describe).or_else(view).as_deref().unwrap_or("none"))
}

/// The entity that a method was called on.
#[inline]
fn this(call: Call) -> Result<EntityId> {
    #[cold]
    #[inline(never)]
    fn misuse(call: Call) -> Error {
        let given = describe(call.argument(1));
        Error::new(format!("a method needs an entity, not {given}; call it with a colon, as in self:go(name)"))
    }
    Light::of(call.argument(1)).entity().ok_or_else(|| misuse(call))
}

#[inline]
fn this_row(call: Call) -> Result<(EntityId, Row)> {
    let id = this(call)?;
    Ok((id, row_of(&call.cx.world.borrow(), id)?))
}

#[inline]
fn state(call: Call, row: Row) -> Result<StateId> {
    call.named(2, |meaning| meaning.state(row.kind), |defs, name| defs.kinds[row.kind].state(name))
}

fn go(call: Call) -> Result<()> {
    let (id, row) = this_row(call.playing()?)?;
    controller::go(&call, &call.cx.defs(), id, state(call, row)?, false, None)
}

fn push(call: Call) -> Result<()> {
    let (id, row) = this_row(call.playing()?)?;
    controller::push(&call, &call.cx.defs(), id, state(call, row)?, None)
}

fn pop(call: Call) -> Result<()> {
    controller::pop(&call, &call.cx.defs(), this_row(call.playing()?)?.0, None)
}

fn send(call: Call) -> Result<()> {
    let (id, _) = this_row(call.playing()?)?;
    controller::send(&call, &call.cx.defs(), id, &call.text(2)?, &call.values_from(3))
}

fn despawn(call: Call) -> Result<()> {
    controller::despawn(&call, &call.cx.defs(), this(call.playing()?)?)
}

#[inline(always)]
fn smell(call: Call) -> Result<()> {
    let (id, scent) = (this(call)?, call.scent(2)?);
    let mut world = call.cx.world.borrow_mut();
    world.refresh_scent(scent);
    call.give(f64::from(world.smell(row_of(&world, id)?, scent)))
}

#[inline(always)]
fn follow(call: Call, slope: Slope) -> Result<()> {
    let (id, scent, speed) = (this(call.playing()?)?, call.scent(2)?, call.number(3)?);
    let world = &mut *call.cx.world.borrow_mut();
    world.follow(row_of(world, id)?, scent, slope, speed);
    Ok(())
}

fn turn(call: Call) -> Result<()> {
    let ((_, row), direction, speed) = (this_row(call.playing()?)?, call.point(2)?, call.optional(4, Call::number)?);
    call.cx.world.borrow_mut().turn(row, direction, speed)
}

fn blocked(call: Call) -> Result<()> {
    let ((_, row), travel) = (this_row(call.reading()?)?, call.point(2)?);
    call.give(call.cx.world.borrow_mut().is_blocked(row, travel))
}

fn impulse(call: Call) -> Result<()> {
    let ((_, row), velocity) = (this_row(call.playing()?)?, call.point(2)?);
    call.cx.world.borrow_mut().impulse(row, velocity);
    Ok(())
}

fn attach(call: Call) -> Result<()> {
    let (id, child) = this_row(call.playing()?)?;
    let (parent, offset) = (call.entity(2)?, call.optional(3, Call::point)?);
    let mut world = call.cx.world.borrow_mut();
    let parent = row_of(&world, parent)?;
    world.attach(child, parent, offset)?;
    call.give(Light::give_entity(id))
}

fn detach(call: Call) -> Result<()> {
    let id = this(call.playing()?)?;
    call.cx.world.borrow_mut().detach(id);
    Ok(())
}

fn attached_to(call: Call) -> Result<()> {
    let parent = call.cx.world.borrow().attachment(this_row(call)?.0).map(|(parent, _)| parent);
    call.give(parent.map_or(Given::NIL, Light::give_entity))
}

fn map_id(call: Call) -> Result<()> {
    let id = call.cx.world.borrow().map_ids.get(this_row(call)?.0).map(ToString::to_string);
    call.give(id.as_deref())
}

fn is(call: Call) -> Result<()> {
    let ((_, row), selection) = (this_row(call)?, call.selection(2)?);
    call.give(selection.contains(row.kind, call.cx.world.borrow().table(row).states[row.index()]))
}
