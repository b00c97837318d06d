//! An entity as scripts see it: a light userdata that holds its id, so it costs Lua no memory.

use std::ffi::CStr;

use snout_sim::defs::{Builtin, Slope};
use snout_sim::entities::Row;
use snout_sim::{EntityId, Error, Handle, Result, StateId, World, bail, controller};

use super::{library, register, view};
use crate::names::{Meaning, Names, Word};
use crate::runtime::Runtime;
use crate::vm::{Call, Given, Light, OrError, Slot, native};

/// What every entity has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Member {
    Number(Builtin),
    Kind,
    State,
    Alive,
    OnGround,
    View,
    Method(Method),
}

macro_rules! methods {
    ($($name:literal $variant:ident => $function:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Method { $($variant),* }

        impl Method {
            fn run(self, call: Call) -> Result<usize> {
                match self { $(Self::$variant => $function(call)),* }
            }
        }

        impl Member {
            pub const ALL: &[(&str, Self)] = &[
                ("x", Self::Number(Builtin::X)),
                ("y", Self::Number(Builtin::Y)),
                ("vx", Self::Number(Builtin::Vx)),
                ("vy", Self::Number(Builtin::Vy)),
                ("gravity", Self::Number(Builtin::Gravity)),
                ("drag", Self::Number(Builtin::Drag)),
                ("kind", Self::Kind),
                ("state", Self::State),
                ("alive", Self::Alive),
                ("on_ground", Self::OnGround),
                ("view", Self::View),
                $((match $name.to_str() { Ok(name) => name, Err(_) => panic!() }, Self::Method(Method::$variant))),*
            ];
        }

        fn hold_methods(call: Call) -> Methods {
            let hold = |name, function| {
                call.push_native(name, function);
                scopeguard::defer!(call.pop(1));
                call.hold(-1)
            };
            let both = |(name, function): (&'static CStr, _)| {
                let stand_in = hold(c"__namecall", function);
                call.rt.names.borrow_mut().set_method(&name.to_string_lossy(), call.address(&stand_in));
                [hold(name, function), stand_in]
            };
            Methods([$(($name, native($function))),*].map(both))
        }

        /// Each method as a value, for `entity.go` without a call, and as a stand-in for `__namecall`.
        pub(crate) struct Methods([[Handle; 2]; [$($name),*].len()]);
    };
}

methods! {
    c"go" Go => go,
    c"push" Push => push,
    c"pop" Pop => pop,
    c"send" Send => send,
    c"smell" Smell => smell,
    c"follow" Follow => |call| follow(call, Slope::Up),
    c"flee" Flee => |call| follow(call, Slope::Down),
    c"turn" Turn => turn,
    c"impulse" Impulse => impulse,
    c"tween" Tween => |call: Call| this_row(call.playing()?).and_then(|(id, row)| super::effects::tween(call, id, row)),
    c"is" Is => is,
    c"despawn" Despawn => despawn,
}

impl Member {
    pub fn is_read_only(name: &str) -> bool {
        Self::ALL.iter().any(|(own, member)| *own == name && !matches!(member, Self::Number(_) | Self::Method(_)))
    }
}

pub(super) fn install(call: Call) -> Result<()> {
    call.rt.methods.get_or_init(|| hold_methods(call));
    let metatable = call.rt.lua.create_table().or_error()?;
    let metamethods =
        library! { c"__index" => index, c"__newindex" => assign, c"__namecall" => namecall, c"__tostring" => tostring };
    register(call, &metatable, metamethods)?;
    metatable.raw_set("__metatable", "entity").or_error()?;
    metatable.set_readonly(true);
    call.rt.lua.set_type_metatable::<mlua::LightUserData>(Some(metatable));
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

#[inline]
fn key<'a>(call: Call<'a>, index: i32) -> Result<Word<'a>> {
    call.word(index)
        .ok_or_else(|| Error::new(format!("an entity's fields have names, so {} can't be one", call.describe(index))))
}

#[cold]
fn unknown_field(world: &World, row: Row, name: Word) -> Error {
    let kind = world.kind(row);
    let names = kind.fields.iter().map(|field| &*field.name).chain(Member::ALL.iter().map(|(name, _)| *name));
    let mut error = Error::unknown("field", &name.text(), names).within(&kind.name);
    error.message.push_str(" (a new field goes in the kind's `model`)");
    error
}

fn index(call: Call) -> Result<usize> {
    let Some(id) = call.light(1).entity() else { return view::index(call) };
    let name = key(call, 2)?;
    let (names, world) = (call.rt.names.borrow(), call.rt.world.borrow());
    let meaning = names.get(name);
    let row = match row_of(&world, id) {
        Err(_) if meaning.member == Some(Member::Alive) => return call.give(false),
        row => row?,
    };
    call.give(read(call.rt, &names, &world, row, meaning).ok_or_else(|| unknown_field(&world, row, name))?)
}

/// What a name is to an entity, if it is anything.
#[inline(always)]
pub(super) fn read<'a>(
    rt: &'a Runtime,
    names: &'a Names,
    world: &'a World,
    row: Row,
    meaning: &Meaning,
) -> Option<Given<'a>> {
    let (table, index) = (world.table(row), row.index());
    if let Some(field) = meaning.field(row.kind) {
        return Some(table.field(index, field).into());
    }
    Some(match meaning.member? {
        Member::Number(builtin) => Given::Number(table.builtin(index, builtin)),
        Member::Kind => Given::Held(&names.kinds[row.kind]),
        Member::State => Given::Held(&names.states[row.kind][table.states[index]]),
        Member::Alive => Given::Bool(table.alive[index]),
        Member::OnGround => Given::Bool(table.on_ground(index)),
        Member::View => Given::Light(Light::view_of(table.ids[index])),
        Member::Method(method) => Given::Held(&rt.methods.get()?.0[method as usize][0]),
    })
}

fn assign(call: Call) -> Result<usize> {
    let Some(id) = call.playing()?.light(1).entity() else { return view::assign(call) };
    let name = key(call, 2)?;
    let world = &mut *call.rt.world.borrow_mut();
    set(call, world, row_of(world, id)?, name, 3).map(|()| 0)
}

/// Stores the value at `index` in a field.
#[inline(always)]
pub(super) fn set(call: Call, world: &mut World, row: Row, name: Word, index: i32) -> Result<()> {
    let names = call.rt.names.borrow();
    let meaning = names.get(name);
    if let Some(field) = meaning.field(row.kind) {
        return world.set_field(row, field, call.value(index));
    }
    match (meaning.member, call.slot(index)) {
        (Some(Member::Number(builtin)), Slot::Number(number)) => world.set_builtin(row, builtin, number),
        (Some(member), _) => Err(unassignable(call, member, name, index)),
        (None, _) => Err(unknown_field(world, row, name)),
    }
}

#[cold]
fn unassignable(call: Call, member: Member, name: Word, index: i32) -> Error {
    let name = name.text();
    Error::new(match member {
        Member::Number(_) => format!("\"{name}\" must be a number, not {}", call.describe(index)),
        Member::State => "\"state\" is read-only; change it with self:go(name)".to_owned(),
        Member::View => "\"view\" is read-only; set its keys, as in self.view.alpha = 0.5".to_owned(),
        _ => format!("\"{name}\" is read-only"),
    })
}

fn namecall(call: Call) -> Result<usize> {
    let member = call.rt.names.borrow().get(call.method()).member;
    match member {
        Some(Member::Method(method)) => method.run(call),
        _ => call_field(call),
    }
}

/// `entity:name()`, where a field holds the function.
#[cold]
fn call_field(call: Call) -> Result<usize> {
    let (name, world) = (call.method(), call.rt.world.borrow());
    let row = row_of(&world, this(call)?)?;
    let Some(field) = call.rt.names.borrow().get(name).field(row.kind) else {
        let methods =
            Member::ALL.iter().filter(|(_, member)| matches!(member, Member::Method(_))).map(|(name, _)| *name);
        let fields = world.kind(row).fields.iter().map(|field| &*field.name);
        return Err(Error::unknown("method", &name.text(), methods.chain(fields)));
    };
    call.push_value(world.table(row).field(row.index(), field));
    drop(world);
    if !matches!(call.slot(-1), Slot::Function | Slot::Table) {
        bail!("the field \"{}\" holds {}, which can't be called", name.text(), call.describe(-1));
    }
    call.insert(1);
    call.call_unprotected(call.count() - 1, None);
    Ok(call.count())
}

fn tostring(call: Call) -> Result<usize> {
    let light = call.light(1);
    let describe = |id| call.rt.world.borrow().describe(id);
    let view = || light.viewed().map(|id| format!("view of {}", describe(id)));
    call.give(light.entity().map(describe).or_else(view).as_deref().unwrap_or("none"))
}

/// The entity that a method was called on.
#[inline]
fn this(call: Call) -> Result<EntityId> {
    #[cold]
    #[inline(never)]
    fn misuse(call: Call) -> Error {
        let given = call.describe(1);
        Error::new(format!("a method needs an entity, not {given}; call it with a colon, as in self:go(name)"))
    }
    call.light(1).entity().ok_or_else(|| misuse(call))
}

#[inline]
fn this_row(call: Call) -> Result<(EntityId, Row)> {
    let id = this(call)?;
    Ok((id, row_of(&call.rt.world.borrow(), id)?))
}

#[inline]
fn state(call: Call, row: Row) -> Result<StateId> {
    call.named(2, |meaning| meaning.state(row.kind), |defs, name| defs.kinds[row.kind].state(name))
}

fn go(call: Call) -> Result<usize> {
    let (id, row) = this_row(call.playing()?)?;
    controller::go(&call, &call.rt.defs(), id, state(call, row)?, false, None).map(|()| 0)
}

fn push(call: Call) -> Result<usize> {
    let (id, row) = this_row(call.playing()?)?;
    controller::push(&call, &call.rt.defs(), id, state(call, row)?, None).map(|()| 0)
}

fn pop(call: Call) -> Result<usize> {
    controller::pop(&call, &call.rt.defs(), this_row(call.playing()?)?.0, None).map(|()| 0)
}

fn send(call: Call) -> Result<usize> {
    let (id, _) = this_row(call.playing()?)?;
    controller::send(&call, &call.rt.defs(), id, &call.text(2)?, &call.values(3)).map(|()| 0)
}

fn despawn(call: Call) -> Result<usize> {
    controller::despawn(&call, &call.rt.defs(), this(call.playing()?)?).map(|()| 0)
}

#[inline(always)]
fn smell(call: Call) -> Result<usize> {
    let (id, scent) = (this(call)?, call.scent(2)?);
    let world = call.rt.world.borrow();
    call.give(f64::from(world.smell(row_of(&world, id)?, scent)))
}

#[inline(always)]
fn follow(call: Call, slope: Slope) -> Result<usize> {
    let (id, scent, speed) = (this(call.playing()?)?, call.scent(2)?, call.number(3)?);
    let world = &mut *call.rt.world.borrow_mut();
    world.follow(row_of(world, id)?, scent, slope, speed);
    Ok(0)
}

fn turn(call: Call) -> Result<usize> {
    let ((_, row), direction, speed) = (this_row(call.playing()?)?, call.point(2)?, call.optional(4, Call::number)?);
    call.rt.world.borrow_mut().turn(row, direction, speed).map(|()| 0)
}

fn impulse(call: Call) -> Result<usize> {
    let ((_, row), velocity) = (this_row(call.playing()?)?, call.point(2)?);
    call.rt.world.borrow_mut().impulse(row, velocity);
    Ok(0)
}

fn is(call: Call) -> Result<usize> {
    let ((_, row), selection) = (this_row(call)?, call.selection(2)?);
    call.give(selection.contains(row.kind, call.rt.world.borrow().table(row).states[row.index()]))
}
