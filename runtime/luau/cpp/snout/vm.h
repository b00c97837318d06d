// What Snout adds to a Luau VM, and the form in which values cross to Rust. `ffi.rs` declares the same.
#pragma once

#include "lgc.h"
#include "lstate.h"
#include "ltable.h"

#include <cstring>
#include <unordered_map>
#include <vector>

// A value on its way to Rust, or back. `type` is one of Luau's or, on the way back only, a `SnoutRecipe`.
struct SnoutValue
{
    int16_t type;
    int16_t atom;
    // The length of a string or a list, or a vector's z.
    uint32_t size;
    // A number, a boolean, a light userdata, a vector's x and y, or the address of an object or of a string's bytes.
    uint64_t bits;
};

enum SnoutRecipe : int16_t
{
    // `bits` is a key in `SnoutVm::held`.
    SNOUT_HELD = 32,
    // In the rest, `bits` points to `size` bytes, values, pairs of values or light userdata, or to a `SnoutNative`.
    SNOUT_BYTES,
    SNOUT_LIST,
    SNOUT_RECORD,
    SNOUT_LIGHTS,
    SNOUT_NATIVE,
};

static_assert(sizeof(TValue) == 16 && offsetof(TValue, tt) == 12, "`ffi.rs` declares this layout");

struct SnoutNative
{
    void (*run)(const SnoutNative* self, lua_State* L, const SnoutValue* arguments, size_t count);
    const char* name;
};

// What a fast path goes on to if it declines. It is a tail call, so that neither side has registers to save.
using SnoutOtherwise = bool (*)(lua_State* L);

// The fields of light userdata. Each function may decline.
struct SnoutFields
{
    const void* host;
    bool (*readNumber)(lua_State* L, const void* host, uint64_t light, size_t atom, TValue* result, SnoutOtherwise otherwise);
    bool (*read)(const void* host, uint64_t light, size_t atom, SnoutValue* result);
    bool (*writeNumber)(lua_State* L, const void* host, uint64_t light, size_t atom, double number, SnoutOtherwise otherwise);
    bool (*write)(const void* host, uint64_t light, size_t atom, const SnoutValue* value);
};

struct SnoutVm
{
    SnoutFields fields;
    // Values that Rust keeps alive. A key is an index into its array.
    LuaTable* held;
    // That array, one load nearer.
    const TValue* heldValues = nullptr;
    unsigned heldCount = 0;
    int errorHandler = -1;
    // By atom, the key of a method of light userdata, or -1.
    std::vector<int> methods;
    // Drawing's copy of each object of the game's that it has written to.
    std::unordered_map<GCObject*, GCObject*> shadows;
};

namespace snout
{

// Spare bits in the `marked` of an object. `kVisited` is set only during a walk.
constexpr uint8_t kVisited = 1 << 4;
constexpr uint8_t kConstant = 1 << 5;
static_assert(FIXEDBIT < 4);

inline SnoutVm& vmOf(lua_State* L)
{
    return *L->global->snout;
}

template<typename T>
T* pointerIn(const SnoutValue& value)
{
    return reinterpret_cast<T*>(uintptr_t(value.bits));
}

inline TString* stringIn(const SnoutValue& value)
{
    return reinterpret_cast<TString*>(pointerIn<char>(value) - offsetof(TString, data));
}

// Nil for a key that holds nothing.
inline const TValue* held(lua_State* L, int key)
{
    const SnoutVm& vm = vmOf(L);
    return LUAU_LIKELY(unsigned(key) < vm.heldCount) ? vm.heldValues + key : luaO_nilobject;
}

// A light userdata has 64 bits on every system. Where a pointer is too short, its tag holds the high half.
inline uint64_t lightBits(const TValue* value)
{
    uint64_t bits = uintptr_t(pvalue(value));
    return sizeof(void*) == 8 ? bits : bits | uint64_t(uint32_t(lightuserdatatag(value))) << 32;
}

inline void store(TValue* slot, uint64_t bits, int extra, int type)
{
    memcpy(&slot->value, &bits, sizeof(bits));
    slot->extra[0] = extra;
    slot->tt = type;
}

inline SnoutValue describe(const TValue* value)
{
    SnoutValue result = {int16_t(ttype(value)), -1, 0, 0};
    if (ttisnumber(value) || ttisvector(value))
    {
        memcpy(&result.bits, &value->value, sizeof(result.bits));
        result.size = uint32_t(value->extra[0]);
    }
    else if (ttislightuserdata(value))
        result.bits = lightBits(value);
    else if (ttisstring(value))
        result = {LUA_TSTRING, tsvalue(value)->atom, tsvalue(value)->len, uintptr_t(svalue(value))};
    else if (iscollectable(value))
        result.bits = uintptr_t(gcvalue(value));
    else if (ttisboolean(value))
        result.bits = bvalue(value) != 0;
    return result;
}

// Puts a value in a slot of the running thread, unless that would allocate.
inline bool storePlain(lua_State* L, TValue* slot, const SnoutValue& value)
{
    if (value.type == SNOUT_HELD)
        setobj2s(L, slot, held(L, int(value.bits)))
    else if (value.type == LUA_TLIGHTUSERDATA)
        store(slot, value.bits, sizeof(void*) == 8 ? 0 : int(value.bits >> 32), LUA_TLIGHTUSERDATA);
    else if (value.type < LUA_TSTRING)
        store(slot, value.bits, int(value.size), value.type);
    else
        return false;
    return true;
}

inline void setObject(TValue* slot, GCObject* object)
{
    slot->value.gc = object;
    slot->tt = object->gch.tt;
}

// Stricter than `rawequal`: 0 and -0 differ, and a NaN is itself.
inline bool isIdentical(const TValue* a, const TValue* b)
{
    if (ttype(a) != ttype(b))
        return false;
    SnoutValue first = describe(a), second = describe(b);
    return first.bits == second.bits && (!ttisvector(a) || first.size == second.size);
}

// A copy that lays out its entries alike, and will lay out new ones alike.
inline LuaTable* copyTable(lua_State* L, LuaTable* table)
{
    LuaTable* copy = luaH_clone(L, table);
    copy->lastfree = table->lastfree;
    return copy;
}

// Exchanges all but the identities of two tables.
inline void swapContents(lua_State* L, LuaTable* a, LuaTable* b)
{
    std::swap(a->tmcache, b->tmcache);
    std::swap(a->readonly, b->readonly);
    std::swap(a->lsizenode, b->lsizenode);
    std::swap(a->nodemask8, b->nodemask8);
    std::swap(a->sizearray, b->sizearray);
    std::swap(a->lastfree, b->lastfree);
    std::swap(a->metatable, b->metatable);
    std::swap(a->array, b->array);
    std::swap(a->node, b->node);
    luaC_barrierfast(L, a);
    luaC_barrierfast(L, b);
}

// Drops all that drawing has written.
void forgetShadows(lua_State* L);

} // namespace snout
