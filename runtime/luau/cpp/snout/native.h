// For Luau's code generator.
#pragma once

namespace Luau::CodeGen
{
struct NativeContext;
}

namespace snout
{

// Points native code at the portable maths, and at the fast path to fields.
void overrideHelpers(Luau::CodeGen::NativeContext& context);

} // namespace snout
