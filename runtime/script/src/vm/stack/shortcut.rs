//! Takes `entity.field` and `entity:method()` straight from native code to the model.
//!
//! Native code leaves each access to anything but a table to one of three helpers, which it calls through
//! a list of pointers that is the machine's own. For an entity a helper sets up a whole call of a
//! metamethod, which costs several times what the access does. So functions here take their places in that
//! list. Whatever they can't do, errors included, they leave to the originals, and a script can't tell
//! which has run.
//!
//! The originals are named as the Itanium C++ ABI names them, so Windows does without.

use std::ffi::c_void;
use std::num::NonZeroU64;

use mlua::ffi::{self, lua_State};
use snout_sim::{EntityId, World};

use super::Call;
use super::layout::{RawString, RawThread, RawValue};
use crate::api::quick;
use crate::names::Names;
use crate::runtime::{Runtime, Stage};
use crate::vm::Given;

/// Runs the instruction that it is pointed to, given the function's registers and constants, and returns the next.
type Helper = unsafe extern "C-unwind" fn(State, At, Values, Values) -> At;
type State = *mut lua_State;
type At = *const Access;
type Values = *mut RawValue;

/// `GETTABLEKS`, `SETTABLEKS` or `NAMECALL`, from Luau's `Bytecode.h`.
#[repr(C)]
struct Access {
    operation: u8,
    /// For a method, where the function to call goes, with the object after it.
    value_register: u8,
    object_register: u8,
    cached_slot: u8,
    key_constant: u16,
    /// The rest of the constant's index or, in a variant of the instruction, a cache.
    high_bits: u16,
}

unsafe extern "C-unwind" {
    #[link_name = "_ZN4Luau7CodeGen17executeGETTABLEKSEP9lua_StatePKjP10lua_TValueS6_"]
    fn luau_get(state: State, at: At, _: Values, _: Values) -> At;
    #[link_name = "_ZN4Luau7CodeGen17executeSETTABLEKSEP9lua_StatePKjP10lua_TValueS6_"]
    fn luau_set(state: State, at: At, _: Values, _: Values) -> At;
    #[link_name = "_ZN4Luau7CodeGen15executeNAMECALLEP9lua_StatePKjP10lua_TValueS6_"]
    fn luau_method(state: State, at: At, _: Values, _: Values) -> At;
}

/// `state` must be live, and running no native code.
pub(super) unsafe fn install(state: State) {
    /// The list ends with a table of this many pointers, after the three. So this much can be read.
    const WORDS: usize = 256;
    // SAFETY: in `global_State`, the code generator's context comes right after the callbacks.
    let context = unsafe { ffi::lua_callbacks(state).add(1).cast::<*mut [*const c_void; WORDS]>().read().as_mut() };
    // There is none on a processor that Luau has no native code for.
    let Some(context) = context else { return };
    for (original, replacement) in [(luau_get as Helper, get as Helper), (luau_set, set), (luau_method, method)] {
        let entry = context.iter_mut().find(|entry| **entry == original as *const c_void);
        *entry.expect("Luau's native code has changed its helpers") = replacement as *const c_void;
    }
}

// SAFETY, for what follows: native code passes its thread, and an instruction whose operands are in range and
// whose key is a string. Nothing that borrows the names or the world is called while they are read unguarded.

/// What is being indexed, as an id that the world will refuse if it isn't an entity's, and the atom of the key.
#[inline(always)]
unsafe fn operands(at: &Access, registers: Values, constants: Values) -> Option<(EntityId, usize)> {
    unsafe {
        let object = &*registers.add(at.object_register.into());
        if object.tag != ffi::LUA_TLIGHTUSERDATA || at.high_bits != 0 {
            return None;
        }
        let key: *const RawString = (*constants.add(at.key_constant.into())).address();
        Some((EntityId(NonZeroU64::new(object.payload)?), (*key).atom as usize))
    }
}

/// The names and the world, for a read.
#[inline(always)]
unsafe fn model<'a>(state: State) -> Option<(&'a Runtime, &'a Names, &'a World)> {
    unsafe {
        let rt = Call::runtime(state)?;
        Some((rt, rt.names.try_borrow_unguarded().ok()?, rt.world.try_borrow_unguarded().ok()?))
    }
}

/// Numbers go first and apart, here and in [`set`], since their way makes no call and so saves no registers.
unsafe extern "C-unwind" fn get(state: State, at: At, registers: Values, constants: Values) -> At {
    unsafe {
        let Some((id, atom)) = operands(&*at, registers, constants) else {
            return luau_get(state, at, registers, constants);
        };
        if let Some((_, names, world)) = model(state)
            && let Some(number) = quick::read_number(names, world, id, atom)
        {
            RawValue::write(registers.add((*at).value_register.into()), ffi::LUA_TNUMBER, number.to_bits());
            return at.add(1);
        }
        get_any(state, at, registers, constants)
    }
}

/// The registers of a running thread need no write barrier.
#[inline(never)]
unsafe extern "C-unwind" fn get_any(state: State, at: At, registers: Values, constants: Values) -> At {
    unsafe {
        if let Some((id, atom)) = operands(&*at, registers, constants)
            && let Some((rt, names, world)) = model(state)
            && let Some(given) = quick::read_any(rt, names, world, id, atom)
        {
            let register = registers.add((*at).value_register.into());
            match given {
                Given::Nil => RawValue::write(register, ffi::LUA_TNIL, 0),
                Given::Bool(flag) => RawValue::write(register, ffi::LUA_TBOOLEAN, flag.into()),
                Given::Number(number) => RawValue::write(register, ffi::LUA_TNUMBER, number.to_bits()),
                Given::Light(light) => RawValue::write(register, ffi::LUA_TLIGHTUSERDATA, light.0),
                Given::Held(held) => match (Call { state, rt }).held(held.key()) {
                    Some(value) => *register = value,
                    None => return luau_get(state, at, registers, constants),
                },
            }
            return at.add(1);
        }
        luau_get(state, at, registers, constants)
    }
}

/// Readies the call of a method's own function. Each call then has one target, which the processor can predict.
unsafe extern "C-unwind" fn method(state: State, at: At, registers: Values, constants: Values) -> At {
    unsafe {
        if let Some((id, atom)) = operands(&*at, registers, constants)
            && let Some(rt) = Call::runtime(state)
            && let Ok(names) = rt.names.try_borrow_unguarded()
            && let Some(function) = names.method(atom)
        {
            let callee = registers.add((*at).value_register.into());
            RawValue::write(callee, ffi::LUA_TFUNCTION, function.get());
            RawValue::write(callee.add(1), ffi::LUA_TLIGHTUSERDATA, id.0.get());
            (*state.cast::<RawThread>()).method = (*constants.add((*at).key_constant.into())).address();
            return at.add(1);
        }
        luau_method(state, at, registers, constants)
    }
}

unsafe extern "C-unwind" fn set(state: State, at: At, registers: Values, constants: Values) -> At {
    unsafe { write((state, at, registers, constants), RawValue::number, quick::write_number, set_any) }
}

#[inline(never)]
unsafe extern "C-unwind" fn set_any(state: State, at: At, registers: Values, constants: Values) -> At {
    unsafe { write((state, at, registers, constants), |value| value.slot().native(), quick::write_any, luau_set) }
}

#[inline(always)]
unsafe fn write<T>(
    (state, at, registers, constants): (State, At, Values, Values),
    take: impl Fn(&RawValue) -> Option<T>,
    store: impl Fn(&Names, &mut World, EntityId, usize, T) -> Option<()>,
    otherwise: Helper,
) -> At {
    unsafe {
        let Some((id, atom)) = operands(&*at, registers, constants) else {
            return luau_set(state, at, registers, constants);
        };
        if let Some(value) = take(&*registers.add((*at).value_register.into()))
            && let Some(rt) = Call::runtime(state).filter(|rt| rt.stage.get() == Stage::Playing)
            && let Ok(names) = rt.names.try_borrow_unguarded()
            && rt.world.try_borrow_mut().is_ok_and(|mut world| store(names, &mut world, id, atom, value).is_some())
        {
            return at.add(1);
        }
        otherwise(state, at, registers, constants)
    }
}
