// Finds the objects that a game can reach, without help from the collector and without running any code.
#pragma once

#include "snout/vm.h"

namespace snout
{

// How many objects ahead of its turn one is prefetched.
constexpr size_t kAhead = 12;

inline void prefetchContents(const GCObject* object)
{
    if (object->gch.tt == LUA_TTABLE)
    {
        SNOUT_PREFETCH(object->h.array);
        SNOUT_PREFETCH(object->h.node);
    }
}

class Walk
{
public:
    enum class Follows
    {
        // All that is in memory, for a snapshot.
        everything,
        // Only what a script can come to see, bar weak references. It is the same in native code and the interpreter.
        strongReferences,
    };

    Walk(lua_State* L, Follows follows)
        : L(L)
        , follows(follows)
    {
    }
    Walk(const Walk&) = delete;
    ~Walk();

    // Adds all that the roots, which are held keys, lead to. It gives up once that takes over `mostBytes`.
    void fromRoots(const int* roots, size_t count, uint64_t mostBytes = UINT64_MAX);
    void from(GCObject* object);

    // Constants count as found, though they aren't listed.
    static bool hasFound(GCObject* object);

    // Of a table or a buffer, as `bytes` counts it.
    static uint64_t sizeOf(const GCObject* object);

    // In the order in which they were found.
    std::vector<GCObject*> objects;
    // What those take on a 64-bit system, roughly. It is the same on all.
    uint64_t bytes = 0;

private:
    void reach(GCObject* object);
    void reach(const TValue* first, size_t count = 1);
    void reachFromTable(LuaTable* table);
    void reachFromThread(lua_State* thread);
    void expand(uint64_t mostBytes);

    lua_State* L;
    Follows follows;
    size_t expanded = 0;
};

struct Weakness
{
    bool keys, values;
};

Weakness weaknessOf(lua_State* L, LuaTable* table);

// Whether the function of a suspended frame may read a register before it next writes it.
bool isRegisterLive(const CallInfo* frame, int reg);

} // namespace snout
