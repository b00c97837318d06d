// The fast path from `light.field` and `light:method()` to the host, which skips the call of a metamethod.
//
// Each function takes an instruction whose object is a light userdata, and the constant of its key. If it returns
// false, nothing has changed and the metamethod runs. The host has no means to call Luau, so the stack stays put.
#pragma once

#include "lbytecode.h"

#include "snout/vm.h"

namespace snout
{

// A string with no atom gives an index past the end of every list.
inline size_t atomOf(const TValue* key)
{
    return size_t(tsvalue(key)->atom);
}

// The first word of the instruction in progress. The second is the constant of its key.
inline const Instruction* accessInProgress(lua_State* L)
{
    return L->ci->savedpc - 2;
}

inline bool getAnyField(lua_State* L)
{
    const SnoutFields& fields = vmOf(L).fields;
    const Instruction* pc = accessInProgress(L);
    SnoutValue value;
    return fields.read(fields.host, lightBits(L->base + LUAU_INSN_B(*pc)), atomOf(L->ci->p->k + pc[1]), &value) &&
           storePlain(L, L->base + LUAU_INSN_A(*pc), value);
}

inline bool setAnyField(lua_State* L)
{
    const SnoutFields& fields = vmOf(L).fields;
    const Instruction* pc = accessInProgress(L);
    SnoutValue value = describe(L->base + LUAU_INSN_A(*pc));
    return fields.write(fields.host, lightBits(L->base + LUAU_INSN_B(*pc)), atomOf(L->ci->p->k + pc[1]), &value);
}

template<SnoutOtherwise otherwise = getAnyField>
LUAU_FORCEINLINE bool getField(lua_State* L, StkId base, Instruction instruction, const TValue* key)
{
    const SnoutFields& fields = vmOf(L).fields;
    uint64_t light = lightBits(base + LUAU_INSN_B(instruction));
    return fields.readNumber(L, fields.host, light, atomOf(key), base + LUAU_INSN_A(instruction), otherwise);
}

template<SnoutOtherwise otherwise = setAnyField>
LUAU_FORCEINLINE bool setField(lua_State* L, StkId base, Instruction instruction, const TValue* key)
{
    const SnoutFields& fields = vmOf(L).fields;
    const TValue *value = base + LUAU_INSN_A(instruction), *object = base + LUAU_INSN_B(instruction);
    if (!ttisnumber(value))
        return otherwise(L);
    return fields.writeNumber(L, fields.host, lightBits(object), atomOf(key), nvalue(value), otherwise);
}

// Each call then has one target, which the branch predictor can learn.
LUAU_FORCEINLINE bool getMethod(lua_State* L, StkId base, Instruction instruction, const TValue* key)
{
    const std::vector<int>& methods = vmOf(L).methods;
    const TValue* method = held(L, atomOf(key) < methods.size() ? methods[atomOf(key)] : -1);
    if (!ttisfunction(method))
        return false;
    StkId callee = base + LUAU_INSN_A(instruction);
    setobj2s(L, callee + 1, base + LUAU_INSN_B(instruction));
    setobj2s(L, callee, method);
    return true;
}

} // namespace snout
