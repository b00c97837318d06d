// What the patches call from inside Luau's VM. `lstate.h` includes this at its end.
#pragma once

#include <cstddef>
#include <cstdint>

namespace snout
{

// Serial numbers below this belong to the runtime's own objects, which never change once a game has started.
constexpr uint64_t kFirstGameSerial = uint64_t(1) << 32;
// Set in the serial number of whatever is made outside the game's course, such as in drawing.
constexpr uint64_t kAsideSerial = uint64_t(1) << 63;

// The bits of a table's `readonly`. The owners also go in the `owner` of a thread, an upvalue and a buffer.
constexpr uint8_t kFrozen = 1;
constexpr uint8_t kOwnedByGame = 0;
constexpr uint8_t kOwnedByDrawing = 4;
// Owned by the game, and drawing has a copy. It equals no thread's owner, so every write takes the slow path.
constexpr uint8_t kShadowed = 8;

static_assert(offsetof(UpVal, owner) == offsetof(LuaTable, readonly), "native code checks both with one instruction");
static_assert(offsetof(Buffer, owner) == offsetof(LuaTable, readonly), "native code checks both with one instruction");

inline uint64_t takeSerial(lua_State* L)
{
    return L->global->nextserial++;
}

template<typename Object>
void stamp(lua_State*, Object*)
{
}

inline void stamp(lua_State* L, LuaTable* table)
{
    table->serial = takeSerial(L);
}

inline void stamp(lua_State* L, Closure* closure)
{
    closure->serial = takeSerial(L);
}

inline void stamp(lua_State* L, lua_State* thread)
{
    thread->serial = takeSerial(L);
    thread->owner = L->owner;
}

inline void stamp(lua_State* L, Buffer* buffer)
{
    buffer->serial = takeSerial(L);
    buffer->owner = L->owner;
}

inline void stamp(lua_State* L, UpVal* upvalue)
{
    upvalue->owner = L->owner;
    upvalue->wasread = 0;
}

// mlua makes a C function for each protected call. No script sees one, so it gives its number back.
inline void stampNative(lua_State* L, Closure* closure)
{
    if (closure->nupvalues == 0 && closure->serial >= kFirstGameSerial)
    {
        L->global->nextserial--;
        closure->serial = 0;
    }
}

// 0 for what has none.
inline uint64_t serialOf(const GCObject* object)
{
    switch (object->gch.tt)
    {
    case LUA_TTABLE:
        return object->h.serial;
    case LUA_TFUNCTION:
        return object->cl.serial;
    case LUA_TTHREAD:
        return object->th.serial;
    case LUA_TBUFFER:
        return object->buf.serial;
    case LUA_TUSERDATA:
        return object->u.serial;
    default:
        return 0;
    }
}

uint64_t serialAt(lua_State* L, int index);

// What to hash in place of an object's address. Luau's hash mixes its low 32 bits.
inline const void* hashInput(const GCObject* object)
{
    uint64_t serial = serialOf(object);
    return reinterpret_cast<const void*>(uintptr_t(uint32_t(serial) + uint32_t(serial >> 32) * 0x9e3779b9u));
}

// `luaH_getn` is given no thread to ask.
inline thread_local bool isDrawing = false;

// The length of a table with holes depends on the one cached last, so drawing caches none in the game's tables.
inline bool mayCacheLength(const LuaTable* table)
{
    return !isDrawing || (table->readonly & kOwnedByDrawing);
}

void claimTable(lua_State* L, LuaTable* table, const TValue* key, const TValue* value);
void claimUpvalue(lua_State* L, int index);

// Call it with a key and a value if only that entry is written.
inline void beforeWrite(lua_State* L, LuaTable* table, const TValue* key = nullptr, const TValue* value = nullptr)
{
    if (LUAU_UNLIKELY(table->readonly != L->owner))
        claimTable(L, table, key, value);
}

inline TValue* read(UpVal* upvalue)
{
    upvalue->wasread = 1;
    return upvalue->v;
}

// Like `luaL_checkbuffer` on the first argument.
void* checkWritableBuffer(lua_State* L, size_t* length);

// Raises an error if drawing is about to change an object of the game's that it can't have a copy of.
void checkOwned(lua_State* L, uint64_t serial, const char* action);

// Marks drawing's copies of whatever is alive. Returns false once there are none left to mark.
bool markShadows(global_State* g, void (*mark)(global_State*, GCObject*));

} // namespace snout

#ifdef __GNUC__
#define SNOUT_PREFETCH(address) __builtin_prefetch(reinterpret_cast<const void*>(address))
#else
#define SNOUT_PREFETCH(address) ((void)0)
#endif
