// The helpers that native code calls in place of Luau's own. It is left out where there is no code generator.
#include "snout/native.h"

#include "CodeGenUtils.h"
#include "NativeState.h"

#include "snout/fields.h"
#include "snout/math.h"

namespace snout
{
namespace
{

using namespace Luau::CodeGen;

using Helper = const Instruction* (*)(lua_State*, const Instruction*, StkId, TValue*);

// What is left to try once the host has declined a number.
template<SnoutOtherwise anyField, Helper slowPath>
LUAU_NOINLINE bool otherwise(lua_State* L)
{
    return anyField(L) || slowPath(L, accessInProgress(L), L->base, L->ci->p->k);
}

// Native code never reads a helper's result, so these may end in a tail call of any type.
template<auto fastPath, Helper slowPath>
void accessField(lua_State* L, const Instruction* pc, StkId base, TValue* constants)
{
    if (!ttislightuserdata(base + LUAU_INSN_B(*pc)))
        return void(slowPath(L, pc, base, constants));
    L->ci->savedpc = pc + 2;
    fastPath(L, base, *pc, constants + pc[1]);
}

void accessMethod(lua_State* L, const Instruction* pc, StkId base, TValue* constants)
{
    if (!ttislightuserdata(base + LUAU_INSN_B(*pc)) || !getMethod(L, base, *pc, constants + pc[1]))
        executeNAMECALL(L, pc, base, constants);
}

} // namespace

void overrideHelpers(NativeContext& context)
{
#define SNOUT_OVERRIDE(name) context.libm_##name = snout_##name;
    SNOUT_UNARY_FUNCTIONS(SNOUT_OVERRIDE)
    SNOUT_OVERRIDE(atan2)
    SNOUT_OVERRIDE(pow)
    SNOUT_OVERRIDE(modf)
    SNOUT_OVERRIDE(frexp)

    constexpr auto get = getField<otherwise<getAnyField, executeGETTABLEKS>>;
    constexpr auto set = setField<otherwise<setAnyField, executeSETTABLEKS>>;
    context.executeGETTABLEKS = reinterpret_cast<Helper>(accessField<get, executeGETTABLEKS>);
    context.executeSETTABLEKS = reinterpret_cast<Helper>(accessField<set, executeSETTABLEKS>);
    context.executeNAMECALL = reinterpret_cast<Helper>(accessMethod);
}

} // namespace snout
