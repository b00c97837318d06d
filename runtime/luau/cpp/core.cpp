// The parts of Luau that scripts spend their time in, as one translation unit, so that they can inline each other.

// These come before `snout/math.h`, whose macros would break them.
#include <algorithm>
#include <atomic>

#include "lfunc.h"
#include "lmem.h"
#include "lstring.h"
#include "lvm.h"
#include "snout/vm.h"

#include "ldo.h"

#ifdef __GNUC__
#define SNOUT_FLATTEN __attribute__((flatten))
#else
#define SNOUT_FLATTEN
#endif

// These inline all that they call.
SNOUT_FLATTEN LuaTable* luaH_new(lua_State* L, int narray, int nhash);
SNOUT_FLATTEN LuaTable* luaH_clone(lua_State* L, LuaTable* table);
SNOUT_FLATTEN void luaH_free(lua_State* L, LuaTable* table, lua_Page* page);
SNOUT_FLATTEN const TValue* luaH_get(LuaTable* table, const TValue* key);
SNOUT_FLATTEN const TValue* luaT_gettmbyobj(lua_State* L, const TValue* value, TMS event);
SNOUT_FLATTEN static int call_binTM(lua_State* L, const TValue* a, const TValue* b, StkId result, TMS event);
SNOUT_FLATTEN static int sort_func(lua_State* L, const TValue* a, const TValue* b);

// But not these, which are large and seldom run.
LUAU_NOINLINE size_t luaC_step(lua_State* L, bool assist);
LUAU_NOINLINE CallInfo* luaD_growCI(lua_State* L);
LUAU_NOINLINE void luaD_reallocstack(lua_State* L, int size, int forNewCall);
LUAU_NOINLINE void luaD_checkCstack(lua_State* L);
LUAU_NOINLINE l_noret luaD_throw(lua_State* L, int error);
LUAU_NOINLINE int luaD_rawrunprotected(lua_State* L, Pfunc work, void* context);
LUAU_NOINLINE void luaD_callny(lua_State* L, StkId callee, int results);
LUAU_NOINLINE void luau_finishop(lua_State* L);
LUAU_NOINLINE void luau_poscall(lua_State* L, StkId first);
LUAU_NOINLINE void luaF_close(lua_State* L, StkId level);
LUAU_NOINLINE TString* luaS_newlstr(lua_State* L, const char* text, size_t length);

// For the patches.
namespace snout
{

// Before it is collected, a heap grows by at most 24 MiB or its own size, whichever is more.
inline size_t cappedGoal(const global_State* g, size_t goal)
{
    return std::min(goal, g->totalbytes + std::max(g->totalbytes, size_t(24) << 20));
}

// Unlike `memcpy`, whose masked stores can't be forwarded, this lets the node be read at once.
inline void copyNode(LuaNode* to, const LuaNode* from)
{
    *to = *from;
    // Keeps the compiler from turning a loop of these into that call.
    std::atomic_signal_fence(std::memory_order_seq_cst);
}

} // namespace snout

#include "ldo.cpp"
#include "lfunc.cpp"
#include "lgc.cpp"
#include "lmem.cpp"
#include "lstring.cpp"
#include "ltable.cpp"
#include "ltablib.cpp"
#include "ltm.cpp"
#include "lvmexecute.cpp"
#include "lvmutils.cpp"

#include "calls.h"
