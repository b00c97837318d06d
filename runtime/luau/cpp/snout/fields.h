// The fast path from `light.field` and `light:method()` to the host, which skips the call of a metamethod.
//
// Each function takes an instruction whose object is a light userdata, and the constant of its key. If it returns
// false, nothing has changed and the metamethod runs. The host may move the stack, so `L->base` is read after it.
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

inline LUAU_NOINLINE bool getAnyField(lua_State* L, Instruction instruction, const TValue* key)
{
    const SnoutFields& fields = vmOf(L).fields;
    SnoutValue value;
    return fields.read(fields.host, lightBits(L->base + LUAU_INSN_B(instruction)), atomOf(key), &value) &&
           storePlain(L, L->base + LUAU_INSN_A(instruction), value);
}

inline bool getField(lua_State* L, Instruction instruction, const TValue* key)
{
    const SnoutFields& fields = vmOf(L).fields;
    double number = fields.readNumber(fields.host, lightBits(L->base + LUAU_INSN_B(instruction)), atomOf(key));
    if (number != number)
        return getAnyField(L, instruction, key);
    uint64_t bits;
    memcpy(&bits, &number, sizeof(bits));
    storeWhole(L->base + LUAU_INSN_A(instruction), bits, 0, LUA_TNUMBER);
    return true;
}

inline LUAU_NOINLINE bool setAnyField(lua_State* L, Instruction instruction, const TValue* key)
{
    const SnoutFields& fields = vmOf(L).fields;
    SnoutValue value = describe(L->base + LUAU_INSN_A(instruction));
    return fields.write(fields.host, lightBits(L->base + LUAU_INSN_B(instruction)), atomOf(key), &value);
}

inline bool setField(lua_State* L, Instruction instruction, const TValue* key)
{
    const SnoutFields& fields = vmOf(L).fields;
    const TValue *value = L->base + LUAU_INSN_A(instruction), *object = L->base + LUAU_INSN_B(instruction);
    return (ttisnumber(value) && fields.writeNumber(fields.host, lightBits(object), atomOf(key), nvalue(value))) ||
           setAnyField(L, instruction, key);
}

// Each call then has one target, which the branch predictor can learn.
inline bool getMethod(lua_State* L, Instruction instruction, const TValue* key)
{
    const std::vector<int>& methods = vmOf(L).methods;
    const TValue* method = held(L, atomOf(key) < methods.size() ? methods[atomOf(key)] : -1);
    if (!ttisfunction(method))
        return false;
    StkId callee = L->base + LUAU_INSN_A(instruction);
    setobj2s(L, callee + 1, L->base + LUAU_INSN_B(instruction));
    setobj2s(L, callee, method);
    return true;
}

} // namespace snout
