// Keeps drawing from changing the game, by copy-on-write.
//
// When drawing first writes to a table, upvalue or buffer of the game's, that gets a shadow. The object and its
// shadow trade contents as each frame begins and ends, so drawing sees its own writes from frame to frame, and the
// game never does. What the game writes replaces drawing's version: one entry of a table if that is all that
// changes, and otherwise the whole object.
#include "snout/vm.h"

#include "lbuffer.h"
#include "ldebug.h"
#include "lualib.h"

#include <algorithm>

using namespace snout;

// A variable that drawing has changed and the game has then read.
struct SnoutMisuse
{
    const char* name;
    const char* source;
    int line;
};

namespace
{

// The shadow of an upvalue is a list of these. The last three are of drawing's first write.
enum UpvalueShadow
{
    kDrawingsValue,
    kGamesValue,
    kName,
    kSource,
    kLine,
    kUpvalueShadowSize,
};

bool isInDrawing(lua_State* L)
{
    return L->global->mainthread->owner == kOwnedByDrawing;
}

void store(lua_State* L, LuaTable* shadow, UpvalueShadow slot, const TValue* value)
{
    setobj2t(L, &shadow->array[slot], value);
    luaC_barriert(L, shadow, value);
}

void store(lua_State* L, UpVal* upvalue, const TValue* value)
{
    setobj(L, upvalue->v, value);
    luaC_barrier(L, upvalue, value);
}

void swapContents(Buffer* a, Buffer* b)
{
    std::swap_ranges(a->data, a->data + a->len, b->data);
    std::swap(a->owner, b->owner);
}

// Outside drawing, makes an object the game's alone. Its shadow must leave the map.
void disown(GCObject* object)
{
    if (object->gch.tt == LUA_TTABLE)
        object->h.readonly = kOwnedByGame;
    else if (object->gch.tt == LUA_TBUFFER)
        object->buf.owner = kOwnedByGame;
    else
        object->uv.owner = kOwnedByGame;
}

void dropShadow(lua_State* L, GCObject* object)
{
    vmOf(L).shadows.erase(object);
    disown(object);
}

// Swaps each table and buffer with its shadow. `keepsUpvalue` does the like for an upvalue, or has its shadow dropped.
template<typename KeepsUpvalue>
void swapAll(lua_State* L, KeepsUpvalue keepsUpvalue)
{
    auto& shadows = vmOf(L).shadows;
    for (auto entry = shadows.begin(); entry != shadows.end();)
    {
        auto [object, shadow] = *entry;
        if (object->gch.tt == LUA_TTABLE)
            snout::swapContents(L, &object->h, &shadow->h);
        else if (object->gch.tt == LUA_TBUFFER)
            swapContents(&object->buf, &shadow->buf);
        else if (!keepsUpvalue(&object->uv, &shadow->h))
        {
            disown(object);
            entry = shadows.erase(entry);
            continue;
        }
        ++entry;
    }
}

} // namespace

void snout::claimTable(lua_State* L, LuaTable* table, const TValue* key, const TValue* value)
{
    if (table->readonly & kFrozen)
        luaG_readonlyerror(L);

    if (isInDrawing(L) && table->readonly == kOwnedByGame && table != hvalue(registry(L)))
    {
        LuaTable* shadow = copyTable(L, table);
        shadow->readonly = kShadowed;
        vmOf(L).shadows[obj2gco(table)] = obj2gco(shadow);
        table->readonly = kOwnedByDrawing;
    }
    else if (table->readonly == kShadowed)
    {
        LuaTable* shadow = &vmOf(L).shadows.at(obj2gco(table))->h;
        if (!key || (shadow->readonly & kFrozen))
            return dropShadow(L, obj2gco(table));
        setobj2t(L, luaH_set(L, shadow, key), value);
        luaC_barriert(L, shadow, value);
    }
}

void snout::claimUpvalue(lua_State* L, int index)
{
    Closure* closure = curr_func(L);
    UpVal* cell = upvalue(&closure->l.uprefs[index]);
    if (!isInDrawing(L))
        return dropShadow(L, obj2gco(cell));

    Proto* proto = closure->l.p;
    LuaTable* shadow = luaH_new(L, kUpvalueShadowSize, 0);
    store(L, shadow, kGamesValue, cell->v);
    setsvalue(L, &shadow->array[kName], index < proto->sizeupvalues ? proto->upvalues[index] : proto->source);
    setsvalue(L, &shadow->array[kSource], proto->source);
    setnvalue(&shadow->array[kLine], luaG_getline(proto, pcRel(L->ci->savedpc, proto)));
    vmOf(L).shadows[obj2gco(cell)] = obj2gco(shadow);
    cell->owner = kOwnedByDrawing;
}

void* snout::checkWritableBuffer(lua_State* L, size_t* length)
{
    void* bytes = luaL_checkbuffer(L, 1, length);
    Buffer* buffer = bufvalue(L->base);
    if (buffer->owner == kShadowed)
        dropShadow(L, obj2gco(buffer));
    else if (buffer->owner == kOwnedByGame && isInDrawing(L))
    {
        Buffer* shadow = luaB_newbuffer(L, *length);
        memcpy(shadow->data, bytes, *length);
        shadow->owner = kShadowed;
        vmOf(L).shadows[obj2gco(buffer)] = obj2gco(shadow);
        buffer->owner = kOwnedByDrawing;
    }
    return bytes;
}

void snout::checkOwned(lua_State* L, uint64_t serial, const char* action)
{
    if (isInDrawing(L) && !(serial & kAsideSerial))
        luaL_error(L, "draw can't change the game, so it can't %s that was made outside draw", action);
}

bool snout::markShadows(global_State* g, void (*mark)(global_State*, GCObject*))
{
    if (!g->snout)
        return false;
    auto& shadows = g->snout->shadows;
    bool hasMarked = false;
    for (auto [object, shadow] : shadows)
    {
        if (!iswhite(object) && iswhite(shadow))
        {
            mark(g, shadow);
            hasMarked = true;
        }
    }
    for (auto entry = shadows.begin(); !hasMarked && entry != shadows.end();)
        entry = iswhite(entry->first) ? shadows.erase(entry) : std::next(entry);
    return hasMarked;
}

void snout::forgetShadows(lua_State* L)
{
    if (isInDrawing(L))
        luaG_runerror(L, "this can't be done while drawing");
    for (auto [object, shadow] : vmOf(L).shadows)
        disown(object);
    vmOf(L).shadows.clear();
}

extern "C" void snout_forget_drawing(lua_State* L)
{
    forgetShadows(L);
}

// `L` is the main thread. The strings of a misuse last until the next allocation. Of several, it gives the first by line.
extern "C" bool snout_begin_drawing(lua_State* L, SnoutMisuse* misuse)
{
    bool isMisused = false;
    auto keepsUpvalue = [&](UpVal* cell, LuaTable* shadow)
    {
        const TValue* slots = shadow->array;
        // A coroutine writes its own locals with no barrier.
        if (!isIdentical(cell->v, &slots[kGamesValue]))
            return false;
        if (cell->wasread)
        {
            SnoutMisuse found = {svalue(&slots[kName]), svalue(&slots[kSource]), int(nvalue(&slots[kLine]))};
            if (!isMisused || found.line < misuse->line)
                *misuse = found;
            isMisused = true;
            return false;
        }
        store(L, cell, &slots[kDrawingsValue]);
        cell->owner = kOwnedByDrawing;
        return true;
    };
    swapAll(L, keepsUpvalue);
    L->owner = kOwnedByDrawing;
    isDrawing = true;
    return isMisused;
}

extern "C" void snout_end_drawing(lua_State* L)
{
    auto keepsUpvalue = [=](UpVal* cell, LuaTable* shadow)
    {
        store(L, shadow, kDrawingsValue, cell->v);
        store(L, cell, &shadow->array[kGamesValue]);
        cell->owner = kShadowed;
        cell->wasread = 0;
        return !isIdentical(cell->v, &shadow->array[kDrawingsValue]);
    };
    swapAll(L, keepsUpvalue);
    L->owner = kOwnedByGame;
    isDrawing = false;
}
