// What scripts can learn of garbage. It comes from a walk at a moment that the host picks, so it depends neither on
// the collector nor on what snapshots keep alive.
#include "walk.h"

using namespace snout;

namespace
{

template<typename Slot>
bool isGarbage(const Slot* slot)
{
    return iscollectable(slot) && !ttisstring(slot) && !Walk::hasFound(gcvalue(slot));
}

void clearGarbage(lua_State* L, LuaTable* table)
{
    Weakness weak = weaknessOf(L, table);
    for (int index = 0; weak.values && index < table->sizearray; index++)
        if (isGarbage(&table->array[index]))
            setnilvalue(&table->array[index]);
    for (LuaNode* node = table->node; (weak.keys || weak.values) && node < table->node + sizenode(table); node++)
        if (!ttisnil(gval(node)) && (isGarbage(gkey(node)) || isGarbage(gval(node))))
            setnilvalue(gval(node));
}

// Clears the tables that a walk has found from `first` on.
void clearGarbage(lua_State* L, const Walk& walk, size_t first)
{
    for (size_t index = first; index < walk.objects.size(); index++)
        if (walk.objects[index]->gch.tt == LUA_TTABLE)
            clearGarbage(L, &walk.objects[index]->h);
}

} // namespace

extern "C" bool snout_has_weak_tables(lua_State* L)
{
    return L->global->hasweaktables;
}

extern "C" void snout_clear_weak_tables(lua_State* L, const int* roots, size_t count)
{
    Walk walk(L, Walk::Follows::strongReferences);
    walk.fromRoots(roots, count);
    clearGarbage(L, walk, 0);

    // Drawing's objects come second, so that they keep nothing in the game's tables.
    size_t gameObjects = walk.objects.size();
    for (size_t index = 0; index < walk.objects.size() && !vmOf(L).shadows.empty(); index++)
        if (auto entry = vmOf(L).shadows.find(walk.objects[index]); entry != vmOf(L).shadows.end())
            walk.from(entry->second);
    clearGarbage(L, walk, gameObjects);
}

extern "C" uint64_t snout_reachable_bytes(lua_State* L, const int* roots, size_t count)
{
    Walk walk(L, Walk::Follows::strongReferences);
    walk.fromRoots(roots, count);
    return walk.bytes;
}
