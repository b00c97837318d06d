// Lua functions that look inside other objects and rewire them, for the runtime's own Lua. No argument can make one
// unsafe, but they ignore the sandbox, so no script may have them.
#include "snout/vm.h"

#include "Luau/BytecodeUtils.h"
#include "lualib.h"

#include <algorithm>

using namespace snout;

namespace
{

// The closure at an argument, if it is a Lua function.
Closure* toLuaFunction(lua_State* L, int argument)
{
    luaL_checktype(L, argument, LUA_TFUNCTION);
    Closure* closure = clvalue(L->base + argument - 1);
    return closure->isC ? nullptr : closure;
}

// Of the function at an argument and the number after it, counting from 1. It is the variable's value or, if that is
// ever assigned to, the cell that holds it.
TValue* toUpvalue(lua_State* L, int argument)
{
    Closure* closure = toLuaFunction(L, argument);
    unsigned index = unsigned(luaL_checkinteger(L, argument + 1)) - 1;
    return closure && index < closure->nupvalues ? &closure->l.uprefs[index] : nullptr;
}

int metatableOf(lua_State* L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    if (!lua_getmetatable(L, 1))
        lua_pushnil(L);
    return 1;
}

int setMetatable(lua_State* L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    luaL_argexpected(L, lua_isnil(L, 2) || lua_istable(L, 2), 2, "table or nil");
    lua_setmetatable(L, 1);
    return 0;
}

int setFrozen(lua_State* L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_setreadonly(L, 1, lua_toboolean(L, 2));
    return 0;
}

int markConstant(lua_State* L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    hvalue(L->base)->marked |= kConstant;
    return 0;
}

// Its own upvalue is the source of the runtime's functions.
int environmentOf(lua_State* L)
{
    Closure* closure = toLuaFunction(L, 1);
    if (closure && closure->l.p->source != tsvalue(&curr_func(L)->c.upvals[0]))
        lua_getfenv(L, 1);
    else
        lua_pushnil(L);
    return 1;
}

int setEnvironment(lua_State* L)
{
    luaL_argexpected(L, toLuaFunction(L, 1), 1, "Lua function");
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_settop(L, 2);
    lua_setfenv(L, 1);
    return 0;
}

int getUpvalue(lua_State* L)
{
    if (!toUpvalue(L, 1))
        return 0;
    lua_pushstring(L, lua_getupvalue(L, 1, lua_tointeger(L, 2)));
    lua_insert(L, -2);
    return 2;
}

int setUpvalue(lua_State* L)
{
    luaL_argcheck(L, toUpvalue(L, 1), 2, "no such upvalue");
    lua_settop(L, 3);
    lua_setupvalue(L, 1, lua_tointeger(L, 2));
    return 0;
}

int upvalueCell(lua_State* L)
{
    TValue* reference = toUpvalue(L, 1);
    if (reference && ttisupval(reference))
        lua_pushnumber(L, double(uintptr_t(upvalue(reference))));
    else
        lua_pushnil(L);
    return 1;
}

int shareUpvalue(lua_State* L)
{
    TValue *to = toUpvalue(L, 1), *from = toUpvalue(L, 3);
    luaL_argcheck(L, to && from && ttisupval(to) && ttisupval(from), 2, "no such cell");
    *to = *from;
    luaC_barrier(L, clvalue(L->base), from);
    return 0;
}

int bodyOf(lua_State* L)
{
    lua_State* thread = lua_tothread(L, 1);
    luaL_argexpected(L, thread, 1, "thread");
    if (lua_costatus(L, thread) != LUA_COSUS || thread->status != LUA_OK || !lua_isfunction(thread, 1))
        return 0;
    lua_xpush(thread, L, 1);
    return 1;
}

// Null unless `coroutine.wrap` made the function.
lua_State* wrappedBy(Closure* function)
{
    bool isWrapper = function->isC && function->nupvalues > 0 && ttisthread(&function->c.upvals[0]);
    return isWrapper ? thvalue(&function->c.upvals[0]) : nullptr;
}

int coroutineOf(lua_State* L)
{
    return !toLuaFunction(L, 1) && lua_getupvalue(L, 1, 1) && lua_isthread(L, -1);
}

// FNV-1a, a word at a time.
uint64_t mix(uint64_t hash, uint64_t word)
{
    return (hash ^ word ^ word >> 32) * 0x100000001b3;
}

// Objects other than strings count only by their type.
uint64_t hashConstant(const TValue* value)
{
    uint64_t bits = ttisstring(value) ? tsvalue(value)->hash : iscollectable(value) ? 0 : describe(value).bits;
    return mix(mix(ttype(value), bits), ttisvector(value) ? describe(value).size : 0);
}

// Leaves out what the interpreter patches in: slot hints, call feedback, and its own variants of three opcodes.
uint64_t hashInstruction(const Instruction* instruction)
{
    auto withoutHint = [=](LuauOpcode op, uint32_t aux) { return mix(mix(op, *instruction & 0x00ffff00), aux); };
    switch (LuauOpcode op = LuauOpcode(LUAU_INSN_OP(*instruction)))
    {
    case LOP_GETGLOBAL:
    case LOP_SETGLOBAL:
    case LOP_GETTABLEKS:
    case LOP_SETTABLEKS:
    case LOP_NAMECALL:
        return withoutHint(op, instruction[1]);
    case LOP_GETUDATAKS:
        return withoutHint(LOP_GETTABLEKS, instruction[1] & 0xffff);
    case LOP_SETUDATAKS:
        return withoutHint(LOP_SETTABLEKS, instruction[1] & 0xffff);
    case LOP_NAMECALLUDATA:
        return withoutHint(LOP_NAMECALL, instruction[1] & 0xffff);
    default:
        return mix(*instruction, Luau::getOpLength(op) > 1 && op != LOP_CALLFB ? instruction[1] : 0);
    }
}

// Makes each hash a key of the table at the stack's index `all`, unless that is 0.
uint32_t hashCode(lua_State* L, const Proto* proto, int all)
{
    uint64_t hash = mix(proto->numparams + 1, proto->is_vararg);
    for (int at = 0; at < proto->sizecode; at += Luau::getOpLength(LuauOpcode(LUAU_INSN_OP(proto->code[at]))))
        hash = mix(hash, hashInstruction(proto->code + at));
    for (const TValue* constant = proto->k; constant < proto->k + proto->sizek; constant++)
    {
        hash = mix(hash, hashConstant(constant));
        // A constructor's template holds the values of its constant fields. An imported library is frozen.
        if (ttistable(constant) && !luaH_getreadonly(hvalue(constant)))
            for (int index = 0; index < sizenode(hvalue(constant)); index++)
                hash = mix(hash, hashConstant(gval(gnode(hvalue(constant), index))));
    }
    for (int index = 0; index < proto->sizeupvalues; index++)
        hash = mix(hash, proto->upvalues[index] ? proto->upvalues[index]->hash : 0);
    for (int index = 0; index < proto->sizep; index++)
        hash = mix(hash, hashCode(L, proto->p[index], all));
    hash = (hash ^ hash >> 32) & UINT32_MAX;
    if (all)
    {
        lua_pushnumber(L, double(hash));
        lua_pushboolean(L, true);
        lua_rawset(L, all);
    }
    return uint32_t(hash);
}

int codeDigest(lua_State* L)
{
    Closure* closure = toLuaFunction(L, 1);
    lua_pushunsigned(L, closure ? hashCode(L, closure->l.p, lua_istable(L, 2) ? 2 : 0) : 0);
    return 1;
}

// Whether a frame of one function can go on in the other. Digests alone may collide.
bool areInterchangeable(lua_State* L, const Proto* a, const Proto* b)
{
    if (a->sizecode != b->sizecode || a->maxstacksize != b->maxstacksize || a->numparams != b->numparams ||
        a->is_vararg != b->is_vararg || a->nups != b->nups)
        return false;
    for (int at = 0; at < a->sizecode; at += Luau::getOpLength(LuauOpcode(LUAU_INSN_OP(a->code[at]))))
        if (hashInstruction(a->code + at) != hashInstruction(b->code + at))
            return false;
    return hashCode(L, a, 0) == hashCode(L, b, 0);
}

// Moves each frame of a suspended coroutine into the function that a table gives for its own, if that has the same code.
int moveFrames(lua_State* L)
{
    lua_State* thread = lua_tothread(L, 1);
    luaL_argexpected(L, thread, 1, "thread");
    luaL_checktype(L, 2, LUA_TTABLE);
    for (CallInfo* frame = thread->base_ci + 1; thread->status == LUA_YIELD && frame <= thread->ci; frame++)
    {
        const TValue* replacement = luaH_get(hvalue(L->base + 1), frame->func);
        if (!isLua(frame) || !isLfunction(replacement) || !areInterchangeable(L, frame->p, clvalue(replacement)->l.p))
            continue;
        Proto* proto = clvalue(replacement)->l.p;
        frame->savedpc = proto->code + (frame->savedpc - frame->p->code);
        frame->p = proto;
        // Native code relies on type annotations, which may differ. So this call goes on in the interpreter.
        frame->flags &= ~LUA_CALLINFO_NATIVE;
        setobj(L, frame->func, replacement);
        luaC_threadbarrier(thread);
    }
    return 0;
}

// False only for a value that leads to no object but strings. A large table isn't searched.
int mayHoldObjects(lua_State* L)
{
    constexpr int kMostSlots = 32;
    luaL_checkany(L, 1);
    auto isObject = [](const auto& value) { return iscollectable(&value) && !ttisstring(&value); };
    auto hasObject = [=](const LuaNode& node) { return !ttisnil(&node.val) && (isObject(node.key) || isObject(node.val)); };
    LuaTable* table = ttistable(L->base) ? hvalue(L->base) : nullptr;
    lua_pushboolean(
        L,
        table ? table->metatable || table->sizearray + sizenode(table) > kMostSlots ||
                    std::any_of(table->array, table->array + table->sizearray, isObject) ||
                    std::any_of(table->node, table->node + sizenode(table), hasObject)
              : ttisfunction(L->base) || ttisthread(L->base)
    );
    return 1;
}

} // namespace

// The coroutine that has failed inside the function at a level of the stack, if `coroutine.wrap` made that function.
extern "C" lua_State* snout_failed_coroutine(lua_State* L, int level)
{
    if (level >= L->ci - L->base_ci)
        return nullptr;
    lua_State* coroutine = wrappedBy(ci_func(L->ci - level));
    return coroutine && lua_costatus(L, coroutine) == LUA_COERR ? coroutine : nullptr;
}

extern "C" lua_State* snout_wrapped_coroutine(const SnoutValue* value)
{
    return value->type == LUA_TFUNCTION ? wrappedBy(pointerIn<Closure>(*value)) : nullptr;
}

extern "C" void snout_push_reflection(lua_State* L, const char* ownSource)
{
    const luaL_Reg functions[] = {
        {"metatable_of", metatableOf},
        {"set_metatable", setMetatable},
        {"set_frozen", setFrozen},
        {"mark_constant", markConstant},
        {"environment_of", environmentOf},
        {"set_environment", setEnvironment},
        {"upvalue", getUpvalue},
        {"set_upvalue", setUpvalue},
        {"upvalue_cell", upvalueCell},
        {"share_upvalue", shareUpvalue},
        {"code_digest", codeDigest},
        {"body_of", bodyOf},
        {"coroutine_of", coroutineOf},
        {"move_frames", moveFrames},
        {"may_hold_objects", mayHoldObjects},
    };
    lua_rawcheckstack(L, 2);
    lua_newtable(L);
    for (const luaL_Reg& function : functions)
    {
        lua_pushstring(L, ownSource);
        lua_pushcclosure(L, function.func, function.name, 1);
        lua_setfield(L, -2, function.name);
    }
}
