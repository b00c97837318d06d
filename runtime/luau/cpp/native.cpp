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

using Helper = const Instruction* (*)(lua_State*, const Instruction*, StkId, TValue*);
using FastPath = bool (*)(lua_State*, Instruction, const TValue*);

// Runs an instruction whose second word is the constant of a key, and returns the next.
template<FastPath fastPath, Helper slowPath>
const Instruction* access(lua_State* L, const Instruction* pc, StkId base, TValue* constants)
{
    if (!ttislightuserdata(base + LUAU_INSN_B(*pc)))
        return slowPath(L, pc, base, constants);
    L->ci->savedpc = pc + 2;
    return fastPath(L, *pc, constants + pc[1]) ? pc + 2 : slowPath(L, pc, L->base, constants);
}

} // namespace

void overrideHelpers(Luau::CodeGen::NativeContext& context)
{
#define SNOUT_OVERRIDE(name) context.libm_##name = snout_##name;
    SNOUT_UNARY_FUNCTIONS(SNOUT_OVERRIDE)
    SNOUT_OVERRIDE(atan2)
    SNOUT_OVERRIDE(pow)
    SNOUT_OVERRIDE(modf)
    SNOUT_OVERRIDE(frexp)

    context.executeGETTABLEKS = access<getField, Luau::CodeGen::executeGETTABLEKS>;
    context.executeSETTABLEKS = access<setField, Luau::CodeGen::executeSETTABLEKS>;
    context.executeNAMECALL = access<getMethod, Luau::CodeGen::executeNAMECALL>;
}

} // namespace snout
