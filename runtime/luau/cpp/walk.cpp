#include "walk.h"

#include "ltm.h"

namespace snout
{

Weakness weaknessOf(lua_State* L, LuaTable* table)
{
    const TValue* mode = fasttm(L, table->metatable, TM_MODE);
    if (!mode || !ttisstring(mode) || (table->readonly & kFrozen))
        return {false, false};
    return {strchr(svalue(mode), 'k') != nullptr, strchr(svalue(mode), 'v') != nullptr};
}

Walk::~Walk()
{
    for (GCObject* object : objects)
        object->gch.marked &= ~kVisited;
}

bool Walk::hasFound(GCObject* object)
{
    bool hasSerial = object->gch.tt != LUA_TSTRING && object->gch.tt != LUA_TUPVAL;
    return (object->gch.marked & (kVisited | kConstant)) || (hasSerial && serialOf(object) < kFirstGameSerial);
}

uint64_t Walk::sizeOf(const GCObject* object)
{
    if (object->gch.tt == LUA_TBUFFER)
        return 24 + object->buf.len;
    const LuaTable* table = &object->h;
    return 56 + 16 * uint64_t(table->sizearray) + (table->node == &luaH_dummynode ? 0 : 32 * uint64_t(sizenode(table)));
}

void Walk::fromRoots(const int* roots, size_t count, uint64_t mostBytes)
{
    objects.reserve(count + count / 2);
    for (size_t index = 0; index < count; index++)
    {
        SNOUT_PREFETCH(held(L, roots[std::min(index + kAhead, count - 1)])->value.gc);
        reach(held(L, roots[index]));
    }
    expand(mostBytes);
}

void Walk::from(GCObject* object)
{
    reach(object);
    expand(UINT64_MAX);
}

void Walk::reach(GCObject* object)
{
    if (object && !hasFound(object))
    {
        objects.push_back(object);
        object->gch.marked |= kVisited;
    }
}

void Walk::reach(const TValue* first, size_t count)
{
    for (const TValue* value = first; value < first + count; value++)
        if (iscollectable(value))
            reach(gcvalue(value));
}

void Walk::reachFromTable(LuaTable* table)
{
    Weakness weak = follows == Follows::everything ? Weakness{} : weaknessOf(L, table);
    reach(reinterpret_cast<GCObject*>(table->metatable));
    reach(table->array, weak.values ? 0 : table->sizearray);
    for (LuaNode* node = table->node; node < table->node + sizenode(table); node++)
    {
        if (ttisnil(gval(node)))
            continue;
        if (!weak.keys && iscollectable(gkey(node)))
            reach(gcvalue(gkey(node)));
        if (!weak.values)
            reach(gval(node));
    }
}

void Walk::reachFromThread(lua_State* thread)
{
    if (follows == Follows::everything)
    {
        bytes += 16 * (thread->top - thread->stack) + 40 * (thread->ci - thread->base_ci);
        reach(thread->stack, thread->top - thread->stack);
        for (UpVal* cell = thread->openupval; cell; cell = cell->u.open.threadnext)
            reach(obj2gco(cell));
        return;
    }
    if (thread->isactive || thread->status > LUA_YIELD)
        return;
    // A register that is dead holds whatever was left there, which differs from run to run.
    for (CallInfo* frame = thread->base_ci; frame <= thread->ci; frame++)
    {
        StkId end = frame == thread->ci ? thread->top : frame[1].func;
        reach(frame->func, isLua(frame) ? frame->base - frame->func : end - frame->func);
        for (StkId slot = frame->base; isLua(frame) && slot < end; slot++)
            if (iscollectable(slot) && isRegisterLive(frame, int(slot - frame->base)))
                reach(slot);
    }
}

void Walk::expand(uint64_t mostBytes)
{
    while (expanded < objects.size() && bytes <= mostBytes)
    {
        prefetchContents(objects[std::min(expanded + kAhead, objects.size() - 1)]);
        GCObject* object = objects[expanded++];
        switch (object->gch.tt)
        {
        case LUA_TTABLE:
            bytes += sizeOf(object);
            reachFromTable(&object->h);
            break;
        case LUA_TFUNCTION:
            bytes += 40 + 16 * object->cl.nupvalues;
            reach(obj2gco(object->cl.env));
            reach(object->cl.isC ? object->cl.c.upvals : object->cl.l.uprefs, object->cl.nupvalues);
            break;
        case LUA_TUPVAL:
            bytes += 40;
            reach(object->uv.v);
            break;
        case LUA_TTHREAD:
            bytes += 1024;
            reachFromThread(&object->th);
            break;
        case LUA_TUSERDATA:
            bytes += 32;
            reach(reinterpret_cast<GCObject*>(object->u.metatable));
            break;
        case LUA_TBUFFER:
            bytes += sizeOf(object);
            break;
        case LUA_TSTRING:
            bytes += 24 + object->ts.len;
            break;
        }
    }
}

} // namespace snout
