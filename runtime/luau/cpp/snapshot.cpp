// Copies every object that a game can reach, and puts the copies back.
//
// Objects are restored in place, so whatever refers to one stays right, and one that was made since drops out of
// reach. A snapshot is one Lua array, so the collector keeps all that it needs. It is the roots' values, and then a
// record for each object, with tables and buffers first:
//
//   table      the table, a copy
//   buffer     the buffer, a copy
//   function   the function, its environment, its upvalues
//   upvalue    the upvalue, its value
//   coroutine  the coroutine, a buffer with its `Outline` and `Frame`s, its stack, its open upvalues and their slots
//
// A copy is never written to, so a later snapshot shares it if its original hasn't changed.
#include "walk.h"

#include "lbuffer.h"
#include "ldo.h"
#include "lfunc.h"

#include <algorithm>

using namespace snout;

namespace
{

struct Outline
{
    int status, frames, openUpvalues;
    // Places in the stack. `extent` is the end of all that its frames may use.
    int base, top, extent;
};

// A `CallInfo` with places for its pointers into the stack. Its function, on that stack, keeps its code alive.
struct Frame
{
    Proto* proto;
    // Or, in a C function, the place of its error handler.
    const Instruction* savedpc;
    int func, base, top, nresults;
    unsigned flags;
};

TValue* upvaluesOf(Closure* closure)
{
    return closure->isC ? closure->c.upvals : closure->l.uprefs;
}

bool haveSameShape(const LuaTable* a, const LuaTable* b)
{
    return a->sizearray == b->sizearray && a->lsizenode == b->lsizenode &&
           (a->node == &luaH_dummynode) == (b->node == &luaH_dummynode);
}

// It compares bytes, since free slots and chains decide where new keys go. Stale padding only costs a needless copy.
bool isUnchanged(LuaTable* table, LuaTable* copy)
{
    return haveSameShape(table, copy) && table->lastfree == copy->lastfree && table->metatable == copy->metatable &&
           luaH_getreadonly(table) == luaH_getreadonly(copy) &&
           (table->sizearray == 0 || memcmp(table->array, copy->array, table->sizearray * sizeof(TValue)) == 0) &&
           memcmp(table->node, copy->node, sizenode(table) * sizeof(LuaNode)) == 0;
}

bool isCopied(const GCObject* object)
{
    return object->gch.tt == LUA_TTABLE || object->gch.tt == LUA_TBUFFER;
}

bool isUnchanged(GCObject* object, GCObject* copy)
{
    return object->gch.tt == LUA_TTABLE ? isUnchanged(&object->h, &copy->h) : memcmp(object->buf.data, copy->buf.data, object->buf.len) == 0;
}

class Writer
{
public:
    explicit Writer(lua_State* L)
        : L(L)
    {
    }

    void write(const TValue* first, size_t count)
    {
        values.insert(values.end(), first, first + count);
    }

    // Takes over an earlier snapshot's records of the objects that a walk has found unchanged, and clears their marks.
    // Returns the bytes that this saves.
    uint64_t shareRecords(const TValue* record, const TValue* end)
    {
        uint64_t saved = 0;
        for (; record < end && isCopied(gcvalue(record)); record += 2)
        {
            // What follows the records of tables and buffers may be any value.
            if (end - record > ptrdiff_t(4 * kAhead + 1))
            {
                SNOUT_PREFETCH(record[4 * kAhead].value.gc);
                SNOUT_PREFETCH(record[4 * kAhead + 1].value.gc);
                for (const TValue* soon : {record + 2 * kAhead, record + 2 * kAhead + 1})
                    if (ttistable(soon))
                        prefetchContents(gcvalue(soon));
            }
            GCObject* object = gcvalue(record);
            if (!(object->gch.marked & kVisited) || !isUnchanged(object, gcvalue(record + 1)))
                continue;
            object->gch.marked &= ~kVisited;
            write(record, 2);
            saved += Walk::sizeOf(object);
        }
        return saved;
    }

    void writeRecord(GCObject* object)
    {
        if (object->gch.tt == LUA_TSTRING || object->gch.tt == LUA_TUSERDATA)
            return;
        write(object);
        switch (object->gch.tt)
        {
        case LUA_TTABLE:
        {
            LuaTable* copy = copyTable(L, &object->h);
            copy->readonly = object->h.readonly & kFrozen;
            return writeCopy(obj2gco(copy));
        }
        case LUA_TFUNCTION:
            write(obj2gco(object->cl.env));
            return write(upvaluesOf(&object->cl), object->cl.nupvalues);
        case LUA_TUPVAL:
            return write(object->uv.v, 1);
        case LUA_TBUFFER:
            memcpy(writeBuffer(object->buf.len), object->buf.data, object->buf.len);
            return;
        case LUA_TTHREAD:
            return writeThread(&object->th);
        }
    }

    std::vector<TValue> values;

private:
    void write(GCObject* object)
    {
        setObject(&values.emplace_back(), object);
    }

    void writeNumber(int number)
    {
        setnvalue(&values.emplace_back(), number);
    }

    // The mark tells a copy from an object of the game's, for comparing snapshots.
    void writeCopy(GCObject* copy)
    {
        copy->gch.marked |= kConstant;
        write(copy);
    }

    char* writeBuffer(size_t length)
    {
        Buffer* buffer = luaB_newbuffer(L, length);
        writeCopy(obj2gco(buffer));
        return buffer->data;
    }

    void writeThread(lua_State* thread)
    {
        if (thread->isactive)
            luaG_runerror(L, "a running coroutine can't be copied");
        auto place = [=](StkId slot) { return int(slot - thread->stack); };
        int frames = int(thread->ci - thread->base_ci) + 1;
        auto* outline = reinterpret_cast<Outline*>(writeBuffer(sizeof(Outline) + frames * sizeof(Frame)));
        *outline = {thread->status, frames, 0, place(thread->base), place(thread->top), place(thread->top)};
        auto* frame = reinterpret_cast<Frame*>(outline + 1);
        for (CallInfo* call = thread->base_ci; call <= thread->ci; call++, frame++)
        {
            frame->func = place(call->func);
            frame->base = place(call->base);
            frame->top = place(call->top);
            outline->extent = std::max(outline->extent, frame->top);
            // Luau sets nothing more in the first.
            if (call == thread->base_ci)
                continue;
            frame->proto = call->p;
            memcpy(&frame->savedpc, &call->savedpc, sizeof(frame->savedpc));
            frame->nresults = call->nresults;
            frame->flags = call->flags;
        }
        write(thread->stack, outline->top);
        for (UpVal* cell = thread->openupval; cell; cell = cell->u.open.threadnext, outline->openUpvalues++)
        {
            write(obj2gco(cell));
            writeNumber(place(cell->v));
        }
    }

    lua_State* L;
};

static_assert(sizeof(Outline) % alignof(Frame) == 0);

void restoreTable(lua_State* L, LuaTable* table, LuaTable* copy)
{
    if (isUnchanged(table, copy))
        return;
    luaH_setreadonly(L, table, false);
    if (!haveSameShape(table, copy))
        swapContents(L, table, luaH_clone(L, copy));
    std::copy_n(copy->array, copy->sizearray, table->array);
    std::copy_n(copy->node, copy->node == &luaH_dummynode ? 0 : sizenode(copy), table->node);
    table->lastfree = copy->lastfree;
    table->metatable = copy->metatable;
    invalidateTMcache(table);
    luaC_barrierfast(L, table);
    luaH_setreadonly(L, table, luaH_getreadonly(copy));
}

// Undoes `luaF_closeupval`. The thread's own list is the caller's business.
void reopen(global_State* g, UpVal* cell, StkId slot)
{
    cell->v = slot;
    cell->u.open.prev = &g->uvhead;
    cell->u.open.next = g->uvhead.u.open.next;
    cell->u.open.next->u.open.prev = cell;
    cell->u.open.threadnext = nullptr;
    g->uvhead.u.open.next = cell;
    // An open upvalue is never black, and the next scan of its thread marks it open.
    resetbit(cell->marked, BLACKBIT);
    cell->markedopen = 0;
}

// Returns the end of the record, as does the next.
const TValue* restoreThread(lua_State* L, lua_State* thread, const TValue* record)
{
    if (thread->isactive)
        luaG_runerror(L, "a running coroutine can't be restored");
    auto* outline = reinterpret_cast<const Outline*>(bufvalue(record)->data);
    record++;
    lua_resetthread(thread);
    if (thread->stack + outline->extent >= thread->stack_last)
        luaD_reallocstack(thread, outline->extent + 1, 0);
    if (outline->frames > thread->size_ci)
        luaD_reallocCI(thread, outline->frames);

    StkId stack = thread->stack;
    auto* frames = reinterpret_cast<const Frame*>(outline + 1);
    for (int index = 0; index < outline->frames; index++)
    {
        const Frame& frame = frames[index];
        thread->ci = thread->base_ci + index;
        *thread->ci = {stack + frame.base, stack + frame.func, stack + frame.top, frame.proto, {}, frame.nresults, frame.flags};
        memcpy(&thread->ci->savedpc, &frame.savedpc, sizeof(frame.savedpc));
    }
    std::copy_n(record, outline->top, stack);
    record += outline->top;
    thread->status = uint8_t(outline->status);
    thread->base = stack + outline->base;
    thread->top = stack + outline->top;

    UpVal** link = &thread->openupval;
    for (int index = 0; index < outline->openUpvalues; index++, record += 2)
    {
        *link = upvalue(record);
        reopen(L->global, *link, stack + int(nvalue(record + 1)));
        link = &(*link)->u.open.threadnext;
    }
    luaC_threadbarrier(thread);
    return record;
}

// Coroutines can come before or after their upvalues, which hold the same values as their stacks.
const TValue* restoreRecord(lua_State* L, const TValue* record)
{
    GCObject* object = gcvalue(record);
    record++;
    switch (object->gch.tt)
    {
    case LUA_TTABLE:
        restoreTable(L, &object->h, hvalue(record));
        return record + 1;
    case LUA_TFUNCTION:
    {
        Closure* closure = &object->cl;
        closure->env = hvalue(record);
        std::copy_n(record + 1, closure->nupvalues, upvaluesOf(closure));
        luaC_barrierfast(L, closure);
        return record + 1 + closure->nupvalues;
    }
    case LUA_TUPVAL:
        setobj(L, object->uv.v, record);
        luaC_barrier(L, &object->uv, record);
        return record + 1;
    case LUA_TBUFFER:
        memcpy(object->buf.data, bufvalue(record)->data, object->buf.len);
        return record + 1;
    default:
        return restoreThread(L, &object->th, record);
    }
}

bool haveSameEntries(LuaTable* a, LuaTable* b)
{
    auto isSameValue = [](const TValue& a, const TValue& b) { return isIdentical(&a, &b); };
    auto isSameNode = [](const LuaNode& a, const LuaNode& b)
    {
        TValue key = {b.key.value, {b.key.extra[0]}, int(b.key.tt)};
        return isIdentical(&a.val, &b.val) && (ttisnil(&a.val) || luaO_rawequalKey(&a.key, &key));
    };
    return haveSameShape(a, b) && a->metatable == b->metatable && a->readonly == b->readonly &&
           std::equal(a->array, a->array + a->sizearray, b->array, isSameValue) &&
           std::equal(a->node, a->node + sizenode(a), b->node, isSameNode);
}

bool areAlike(const TValue& a, const TValue& b)
{
    if (isIdentical(&a, &b))
        return true;
    if (ttype(&a) != ttype(&b) || !iscollectable(&a) || !(gcvalue(&a)->gch.marked & gcvalue(&b)->gch.marked & kConstant))
        return false;
    if (ttistable(&a))
        return haveSameEntries(hvalue(&a), hvalue(&b));
    Buffer *first = bufvalue(&a), *second = bufvalue(&b);
    return first->len == second->len && memcmp(first->data, second->data, first->len) == 0;
}

LuaTable* snapshotAt(lua_State* L, int reference)
{
    return hvalue(luaH_getnum(hvalue(registry(L)), reference));
}

} // namespace

// Returns a reference into the registry, or `LUA_NOREF` if the snapshot would take over `*bytes`. It sets that, and how
// much of it is shared with `earlier`, which is a snapshot of `earlierRoots` roots or `LUA_NOREF`.
extern "C" int snout_capture(lua_State* L, const int* roots, size_t count, int earlier, size_t earlierRoots, uint64_t* bytes, uint64_t* shared)
{
    lua_rawcheckstack(L, 1);
    luaC_checkGC(L);
    Walk walk(L, Walk::Follows::everything);
    walk.fromRoots(roots, count, *bytes);
    uint64_t length = count + 2 * uint64_t(walk.objects.size());
    if (walk.bytes + sizeof(TValue) * length > *bytes)
        return LUA_NOREF;
    *bytes = walk.bytes + sizeof(TValue) * length;

    // The copies are anchored nowhere until the end, and nothing before then runs the collector.
    Writer writer(L);
    writer.values.reserve(size_t(length));
    for (size_t index = 0; index < count; index++)
        writer.write(held(L, roots[index]), 1);
    if (LuaTable* base = earlier == LUA_NOREF ? nullptr : snapshotAt(L, earlier))
        *shared = writer.shareRecords(base->array + earlierRoots, base->array + base->sizearray);
    for (bool copied : {true, false})
        for (GCObject* object : walk.objects)
            if (isCopied(object) == copied && (object->gch.marked & kVisited))
                writer.writeRecord(object);
    LuaTable* snapshot = luaH_new(L, int(std::min<size_t>(writer.values.size(), INT32_MAX)), 0);
    std::copy(writer.values.begin(), writer.values.end(), snapshot->array);
    luaC_threadbarrier(L);
    sethvalue(L, L->top, snapshot);
    L->top++;
    int reference = lua_ref(L, -1);
    L->top--;
    return reference;
}

extern "C" void snout_restore(lua_State* L, int reference, size_t roots)
{
    forgetShadows(L);
    LuaTable* snapshot = snapshotAt(L, reference);
    for (const TValue* record = snapshot->array + roots; record < snapshot->array + snapshot->sizearray;)
        record = restoreRecord(L, record);
}

extern "C" bool snout_are_alike(lua_State* L, int first, int second)
{
    LuaTable *a = snapshotAt(L, first), *b = snapshotAt(L, second);
    return std::equal(a->array, a->array + a->sizearray, b->array, b->array + b->sizearray, areAlike);
}
