// For Luau's code generator for 64-bit Arm.
#pragma once

#include "Luau/AssemblyBuilderA64.h"

#include "IrRegAllocA64.h"

namespace snout
{

// Follows a conversion of `number` to an integer of `bits`, whose low half is in `result`. Arm saturates where
// `toInt` and `toInt64` give the least integer.
inline void overflowAsX64(
    Luau::CodeGen::A64::AssemblyBuilderA64& build,
    Luau::CodeGen::A64::IrRegAllocA64& regs,
    Luau::CodeGen::A64::RegisterA64 result,
    Luau::CodeGen::A64::RegisterA64 number,
    int bits
)
{
    using namespace Luau::CodeGen::A64;
    constexpr int kExponentBias = 1023;
    RegisterA64 integer = regs.allocTemp(KindA64::x), limit = regs.allocTemp(KindA64::d);
    build.movz(integer, uint16_t((kExponentBias + bits - 1) << 4), 48);
    build.fmov(limit, integer);
    build.fcmp(number, limit);
    build.movz(integer, bits == 32 ? 0x8000 : 0, 16);
    // After a comparison of floats, `Minus` means less, and not NaN.
    build.csel(result, result, castReg(KindA64::w, integer), ConditionA64::Minus);
}

} // namespace snout
