// Sets a VM up, and keeps its settings.
#include "snout/vm.h"

#include "lapi.h"

using namespace snout;

uint64_t snout::serialAt(lua_State* L, int index)
{
    const TValue* value = luaA_toobject(L, index);
    return ttislightuserdata(value) ? lightBits(value) : iscollectable(value) ? serialOf(gcvalue(value)) : 0;
}

extern "C" SnoutVm* snout_open(lua_State* L)
{
    lua_createtable(L, 0, 0);
    lua_ref(L, -1);
    SnoutVm* vm = new SnoutVm;
    vm->held = hvalue(L->top - 1);
    lua_pop(L, 1);
    vm->fields = {
        nullptr,
        [](lua_State* L, const void*, uint64_t, size_t, TValue*, SnoutOtherwise otherwise) { return otherwise(L); },
        [](const void*, uint64_t, size_t, SnoutValue*) { return false; },
        [](lua_State* L, const void*, uint64_t, size_t, double, SnoutOtherwise otherwise) { return otherwise(L); },
        [](const void*, uint64_t, size_t, const SnoutValue*) { return false; },
    };
    return L->global->snout = vm;
}

extern "C" void snout_free(SnoutVm* vm)
{
    delete vm;
}

extern "C" void snout_set_fields(SnoutVm* vm, const SnoutFields* fields)
{
    vm->fields = *fields;
}

extern "C" void snout_set_error_handler(SnoutVm* vm, int key)
{
    vm->errorHandler = key;
}

extern "C" void snout_set_method(SnoutVm* vm, uint16_t atom, int key)
{
    if (vm->methods.size() <= atom)
        vm->methods.resize(atom + 1, -1);
    vm->methods[atom] = key;
}

extern "C" void snout_set_atom(const SnoutValue* string, int16_t atom)
{
    stringIn(*string)->atom = atom;
}

extern "C" uint64_t* snout_next_serial(lua_State* L)
{
    return &L->global->nextserial;
}

extern "C" void snout_release(SnoutVm* vm, int key)
{
    if (unsigned(key) < unsigned(vm->held->sizearray))
        setnilvalue(&vm->held->array[key]);
}

extern "C" const char* snout_buffer_bytes(const SnoutValue* buffer, size_t* length)
{
    *length = pointerIn<Buffer>(*buffer)->len;
    return pointerIn<Buffer>(*buffer)->data;
}
