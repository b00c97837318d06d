// Calls between Rust and Luau. It is a part of `core.cpp`, so that the layers of Luau's call inline into one function.
//
// Rust never sees the stack. It is shown values only while they are anchored there: a function's arguments for the
// length of its call, and anything else for the length of a visitor. Each function here leaves the stack as it
// found it or higher, so nothing can take an anchor away.
#include "lualib.h"
#include "snout/vm.h"

#include "ldo.h"
#include "lstring.h"

#include <algorithm>

using namespace snout;

// Returns false to end a traversal.
using Visitor = bool (*)(void* context, const SnoutValue* values, size_t count);

namespace
{

LUAU_NOINLINE void grow(lua_State* L, size_t count)
{
    if (count > LUAI_MAXCSTACK)
        luaG_runerror(L, "too many values at once");
    lua_rawcheckstack(L, int(count));
}

LUAU_FORCEINLINE void reserve(lua_State* L, size_t count)
{
    if (LUAU_UNLIKELY(ptrdiff_t(count) > L->ci->top - L->top))
        grow(L, count);
}

template<typename Use>
LUAU_NOINLINE void showMany(const TValue* first, size_t count, Use use)
{
    std::vector<SnoutValue> many(count);
    std::transform(first, first + count, many.begin(), [](const TValue& value) { return describe(&value); });
    use(many.data(), count);
}

// Shows `use` the values from `first` to the top of the stack.
template<typename Use>
LUAU_FORCEINLINE void show(lua_State* L, const TValue* first, Use use)
{
    constexpr size_t kUsual = 8;
    size_t count = L->top - first;
    if (LUAU_UNLIKELY(count > kUsual))
        return showMany(first, count, use);
    SnoutValue few[kUsual];
    for (size_t index = 0; index < count; index++)
        few[index] = describe(first + index);
    use(few, count);
}

// Shows a visitor all that has been pushed since the stack had this height, and pops it.
void visitAndPop(lua_State* L, ptrdiff_t height, Visitor visitor, void* context)
{
    auto visit = [=](const SnoutValue* values, size_t count) { visitor(context, values, count); };
    show(L, restorestack(L, height), visit);
    L->top = restorestack(L, height);
}

// Its results are whatever it has pushed.
int callNative(lua_State* L)
{
    auto* native = static_cast<const SnoutNative*>(pvalue(&curr_func(L)->c.upvals[0]));
    ptrdiff_t arguments = L->top - L->base;
    show(L, L->base, [=](const SnoutValue* values, size_t count) { native->run(native, L, values, count); });
    return int(L->top - L->base - arguments);
}

void push(lua_State* L, const SnoutValue* values, size_t count);

void pushList(lua_State* L, const SnoutValue& list)
{
    lua_createtable(L, int(std::min<uint32_t>(list.size, INT32_MAX)), 0);
    LuaTable* table = hvalue(L->top - 1);
    for (uint32_t index = 0; index < list.size; index++)
    {
        if (list.type == SNOUT_LIGHTS)
            storePlain(L, &table->array[index], {LUA_TLIGHTUSERDATA, -1, 0, pointerIn<uint64_t>(list)[index]});
        else
        {
            push(L, pointerIn<SnoutValue>(list) + index, 1);
            lua_rawseti(L, -2, int(index + 1));
        }
    }
}

void pushRecord(lua_State* L, const SnoutValue& record)
{
    lua_createtable(L, 0, int(std::min<uint32_t>(record.size, INT32_MAX)));
    for (size_t index = 0; index < record.size; index++)
    {
        push(L, pointerIn<SnoutValue>(record) + 2 * index, 2);
        lua_rawset(L, -3);
    }
}

LUAU_NOINLINE void pushObject(lua_State* L, const SnoutValue& value)
{
    switch (value.type)
    {
    case SNOUT_BYTES:
        return lua_pushlstring(L, pointerIn<char>(value), value.size);
    case SNOUT_LIST:
    case SNOUT_LIGHTS:
        return pushList(L, value);
    case SNOUT_RECORD:
        return pushRecord(L, value);
    case SNOUT_NATIVE:
        lua_pushlightuserdata(L, pointerIn<SnoutNative>(value));
        return lua_pushcclosure(L, callNative, pointerIn<SnoutNative>(value)->name, 1);
    default:
        setObject(L->top++, value.type == LUA_TSTRING ? obj2gco(stringIn(value)) : pointerIn<GCObject>(value));
    }
}

// There must be room.
LUAU_FORCEINLINE void pushReserved(lua_State* L, const SnoutValue* values, size_t count)
{
    luaC_threadbarrier(L);
    StkId top = L->top;
    for (const SnoutValue* value = values; value < values + count; value++)
    {
        if (LUAU_LIKELY(storePlain(L, top, *value)))
        {
            top++;
            continue;
        }
        L->top = top;
        pushObject(L, *value);
        // That may have moved the stack, or run a step of the collector that marked this thread.
        luaC_threadbarrier(L);
        top = L->top;
    }
    L->top = top;
}

LUAU_NOINLINE void push(lua_State* L, const SnoutValue* values, size_t count)
{
    reserve(L, count);
    pushReserved(L, values, count);
}

// There must be room.
LUAU_FORCEINLINE void pushHeld(lua_State* L, int key)
{
    luaC_threadbarrier(L);
    setobj2s(L, L->top, held(L, key));
    L->top++;
}

// Pushes a held function and its arguments, and returns where the function is.
LUAU_FORCEINLINE StkId pushCall(lua_State* L, int function, const SnoutValue* arguments, size_t count)
{
    reserve(L, count + 2);
    pushHeld(L, function);
    pushReserved(L, arguments, count);
    return L->top - count - 1;
}

// Like `luaD_call`, which can't yield from here either. A function in Lua takes the short way that metamethods do.
LUAU_FORCEINLINE void call(lua_State* L, StkId callee, int results)
{
    if (LUAU_UNLIKELY(!isLfunction(callee)))
        return luaD_callny(L, callee, results);
    bool wasActive = L->isactive;
    L->isactive = true;
    luaC_threadbarrier(L);
    callTMluau(L, callee, clvalue(callee), results);
    L->isactive = wasActive;
    luaC_checkGC(L);
}

// Returns where it is.
ptrdiff_t pushErrorHandler(lua_State* L)
{
    reserve(L, 2);
    pushHeld(L, vmOf(L).errorHandler);
    return savestack(L, L->top - 1);
}

} // namespace

extern "C" void snout_give(lua_State* L, const SnoutValue* values, size_t count)
{
    // The usual result is one plain value, and this way to it saves no registers.
    if (count == 1 && L->top < L->ci->top && !isblack(obj2gco(L)) && storePlain(L, L->top, *values))
        L->top++;
    else
        push(L, values, count);
}

extern "C" void snout_hold(lua_State* L, const SnoutValue* value, int key)
{
    push(L, value, 1);
    LuaTable* table = vmOf(L).held;
    if (key >= table->sizearray)
        luaH_resizearray(L, table, key + key / 2 + 64);
    vmOf(L).heldValues = table->array;
    vmOf(L).heldCount = unsigned(table->sizearray);
    setobj2t(L, &table->array[key], L->top - 1);
    luaC_barriert(L, table, L->top - 1);
    L->top--;
}

extern "C" void snout_hold_top(lua_State* L, int key)
{
    SnoutValue value = describe(L->top - 1);
    snout_hold(L, &value, key);
}

extern "C" void snout_view(lua_State* L, const SnoutValue* value, Visitor visitor, void* context)
{
    ptrdiff_t height = savestack(L, L->top);
    push(L, value, 1);
    visitAndPop(L, height, visitor, context);
}

extern "C" void snout_view_as_text(lua_State* L, const SnoutValue* value, Visitor visitor, void* context)
{
    ptrdiff_t height = savestack(L, L->top);
    push(L, value, 1);
    reserve(L, LUA_MINSTACK);
    luaL_tolstring(L, lua_gettop(L), nullptr);
    lua_remove(L, -2);
    visitAndPop(L, height, visitor, context);
}

extern "C" void snout_pairs(lua_State* L, const SnoutValue* table, Visitor visitor, void* context)
{
    reserve(L, 2);
    ptrdiff_t height = savestack(L, L->top);
    LuaTable* source = pointerIn<LuaTable>(*table);
    // A visitor may change the table, so its sizes are read afresh.
    for (int position = 0; position < source->sizearray + sizenode(source); position++)
    {
        const LuaNode* node = position < source->sizearray ? nullptr : gnode(source, position - source->sizearray);
        const TValue* value = node ? gval(node) : &source->array[position];
        if (ttisnil(value))
            continue;
        luaC_threadbarrier(L);
        StkId pair = L->top;
        if (node)
            getnodekey(L, pair, node)
        else
            setnvalue(pair, position + 1)
        setobj2s(L, pair + 1, value);
        L->top += 2;
        SnoutValue shown[] = {describe(pair), describe(value)};
        bool goesOn = visitor(context, shown, 2);
        L->top = restorestack(L, height);
        if (!goesOn)
            break;
    }
}

extern "C" SNOUT_FLATTEN void snout_call(lua_State* L, int function, const SnoutValue* arguments, size_t count)
{
    call(L, pushCall(L, function, arguments, count), 0);
}

// With no visitor, the results stay as those of the running function.
extern "C" void snout_call_for_results(
    lua_State* L,
    int function,
    const SnoutValue* arguments,
    size_t count,
    Visitor visitor,
    void* context
)
{
    ptrdiff_t height = savestack(L, L->top);
    pushCall(L, function, arguments, count);
    lua_call(L, int(count), LUA_MULTRET);
    if (visitor)
        visitAndPop(L, height, visitor, context);
}

// Returns a status of Luau's. `isTruthy` is of the first result.
extern "C" int snout_call_protected(lua_State* L, int function, const SnoutValue* arguments, size_t count, bool* isTruthy)
{
    ptrdiff_t handler = pushErrorHandler(L);
    StkId callee = pushCall(L, function, arguments, count);
    Pfunc work = [](lua_State* L, void* callee) SNOUT_FLATTEN { call(L, static_cast<StkId>(callee), 1); };
    int status = luaD_pcall(L, work, callee, savestack(L, callee), handler);
    *isTruthy = !l_isfalse(L->top - 1);
    L->top = restorestack(L, handler);
    return status;
}

// Returns a status of Luau's.
extern "C" int snout_protect(lua_State* L, Pfunc work, void* context)
{
    if (!lua_checkstack(L, 2))
        return LUA_ERRMEM;
    ptrdiff_t handler = pushErrorHandler(L);
    int status = luaD_pcall(L, work, context, savestack(L, L->top), handler);
    L->top = restorestack(L, handler);
    return status;
}
