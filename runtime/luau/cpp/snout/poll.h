// WebAssembly has no thread to interrupt a script from, so there every so many safepoints call `poll.rs` instead.
#pragma once

#include "lstate.h"

extern "C" void snout_poll(lua_State* L, int gc);

namespace snout
{

using Interrupt = void (*)(lua_State*, int);

// What to call at this safepoint, if anything.
LUAU_FORCEINLINE Interrupt interruptOf(lua_State* L)
{
#ifdef __wasm__
    // A loop may call something slow, so it must not go long unpolled. It wraps at 256.
    static uint8_t safepoints;
    if (LUAU_UNLIKELY(++safepoints == 0) && !L->global->cb.interrupt)
        return snout_poll;
#endif
    return L->global->cb.interrupt;
}

} // namespace snout
