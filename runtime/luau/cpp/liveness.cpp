// Liveness of one register, from a function's bytecode. `Bytecode.h` describes the instructions.
#include "walk.h"

#include "Luau/BytecodeUtils.h"

namespace snout
{
namespace
{

enum class Use
{
    none,
    read,
    written,
};

// A count of -1 means all the registers from `first` up.
bool isWithin(int reg, int first, int count)
{
    return reg >= first && (count < 0 || reg < first + count);
}

// A fast call is followed by the plain call that it stands for, so it counts for nothing.
Use useOf(const Instruction* instruction, int reg)
{
    int a = LUAU_INSN_A(*instruction), b = LUAU_INSN_B(*instruction), c = LUAU_INSN_C(*instruction);
    auto use = [](bool isRead, bool isWritten) { return isRead ? Use::read : isWritten ? Use::written : Use::none; };
    // clang-format off
    switch (LUAU_INSN_OP(*instruction))
    {
    case LOP_LOADNIL: case LOP_LOADB: case LOP_LOADN: case LOP_LOADK: case LOP_LOADKX: case LOP_GETGLOBAL:
    case LOP_GETUPVAL: case LOP_GETIMPORT: case LOP_NEWCLOSURE: case LOP_DUPCLOSURE: case LOP_NEWTABLE: case LOP_DUPTABLE:
        return use(false, reg == a);
    case LOP_MOVE: case LOP_GETTABLEKS: case LOP_GETTABLEN: case LOP_NOT: case LOP_MINUS: case LOP_LENGTH: case LOP_ANDK:
    case LOP_ORK: case LOP_ADDK: case LOP_SUBK: case LOP_MULK: case LOP_DIVK: case LOP_IDIVK: case LOP_MODK: case LOP_POWK:
        return use(reg == b, reg == a);
    case LOP_SUBRK: case LOP_DIVRK:
        return use(reg == c, reg == a);
    case LOP_GETTABLE: case LOP_AND: case LOP_OR: case LOP_ADD: case LOP_SUB: case LOP_MUL: case LOP_DIV: case LOP_IDIV:
    case LOP_MOD: case LOP_POW:
        return use(reg == b || reg == c, reg == a);
    case LOP_SETGLOBAL: case LOP_SETUPVAL: case LOP_JUMPIF: case LOP_JUMPIFNOT: case LOP_JUMPXEQKNIL: case LOP_JUMPXEQKB:
    case LOP_JUMPXEQKN: case LOP_JUMPXEQKS:
        return use(reg == a, false);
    case LOP_JUMPIFEQ: case LOP_JUMPIFLE: case LOP_JUMPIFLT: case LOP_JUMPIFNOTEQ: case LOP_JUMPIFNOTLE: case LOP_JUMPIFNOTLT:
        return use(reg == a || reg == int(instruction[1]), false);
    case LOP_SETTABLEKS: case LOP_SETTABLEN:
        return use(reg == a || reg == b, false);
    case LOP_SETTABLE:
        return use(reg == a || reg == b || reg == c, false);
    case LOP_NAMECALL:
        return use(reg == b, isWithin(reg, a, 2));
    case LOP_CALL: case LOP_CALLFB:
        return use(isWithin(reg, a, b == 0 ? -1 : b), reg >= a);
    case LOP_RETURN:
        return use(isWithin(reg, a, b - 1), false);
    case LOP_GETVARARGS:
        return use(false, isWithin(reg, a, b - 1));
    case LOP_CONCAT:
        return use(reg >= b && reg <= c, reg == a);
    case LOP_SETLIST:
        return use(reg == a || isWithin(reg, b, c - 1), false);
    case LOP_CAPTURE:
        return use(a != LCT_UPVAL && reg == b, false);
    case LOP_FORNPREP: case LOP_FORNLOOP: case LOP_FORGPREP: case LOP_FORGPREP_NEXT: case LOP_FORGPREP_INEXT:
        return use(isWithin(reg, a, 3), false);
    case LOP_FORGLOOP:
        return use(isWithin(reg, a, 3), reg >= a);
    default:
        return Use::none;
    }
    // clang-format on
}

LuauOpcode opcodeAt(const Proto* proto, int pc)
{
    return LuauOpcode(LUAU_INSN_OP(proto->code[pc]));
}

} // namespace

bool isRegisterLive(const CallInfo* frame, int reg)
{
    const Proto* proto = clvalue(frame->func)->l.p;
    int current = 0;
    while (proto->code + current + Luau::getOpLength(opcodeAt(proto, current)) < frame->savedpc)
        current += Luau::getOpLength(opcodeAt(proto, current));

    std::vector<bool> isSeen(proto->sizecode);
    std::vector<int> pending = {current};
    while (!pending.empty())
    {
        int pc = pending.back();
        pending.pop_back();
        if (pc < 0 || pc >= proto->sizecode || isSeen[pc])
            continue;
        isSeen[pc] = true;
        Use use = useOf(proto->code + pc, reg);
        if (use == Use::read)
            return true;
        LuauOpcode opcode = opcodeAt(proto, pc);
        if (use == Use::none && !Luau::isFastCall(opcode))
            pending.push_back(Luau::getJumpTarget(proto->code[pc], pc));
        if (use == Use::none && Luau::isFallthrough(opcode))
            pending.push_back(pc + Luau::getOpLength(opcode));
    }
    return false;
}

} // namespace snout
