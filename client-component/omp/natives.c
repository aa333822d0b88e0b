// The way from a script into a native.
//
// The server tells a native nothing of the name that it was called by, so each has an entry function of its
// own. These all lead to dispatch(), which keeps the checks in one place.
#include "client-component/omp/binding.h"

#include "common/array.h"

static const struct server_native *natives[SERVER_MAX_NATIVES];
static struct amx_native_entry entries[SERVER_MAX_NATIVES];
static size_t native_count;

__attribute__((noinline)) static cell dispatch(struct amx *amx, const cell *params, size_t index) {
    const struct server_native *native = natives[index];
    if (!binding_running)
        return native->failure;
    struct server_call call = {scripts_find_by_amx(amx), params + 1, params[0] / (cell)sizeof(cell),
                               native->name};
    return call.script && call.count >= native->min_args ? native->run(&call) : native->failure;
}

// clang-format off
#define SIXTEEN(F, high) \
    F(high##0) F(high##1) F(high##2) F(high##3) F(high##4) F(high##5) F(high##6) F(high##7) \
    F(high##8) F(high##9) F(high##a) F(high##b) F(high##c) F(high##d) F(high##e) F(high##f)
#define EACH_INDEX(F) \
    SIXTEEN(F, 0x0) SIXTEEN(F, 0x1) SIXTEEN(F, 0x2) SIXTEEN(F, 0x3) \
    SIXTEEN(F, 0x4) SIXTEEN(F, 0x5) SIXTEEN(F, 0x6) SIXTEEN(F, 0x7) \
    SIXTEEN(F, 0x8) SIXTEEN(F, 0x9) SIXTEEN(F, 0xa) SIXTEEN(F, 0xb) \
    SIXTEEN(F, 0xc) SIXTEEN(F, 0xd) SIXTEEN(F, 0xe) SIXTEEN(F, 0xf) \
    SIXTEEN(F, 0x10) SIXTEEN(F, 0x11) SIXTEEN(F, 0x12) SIXTEEN(F, 0x13) \
    SIXTEEN(F, 0x14) SIXTEEN(F, 0x15) SIXTEEN(F, 0x16) SIXTEEN(F, 0x17) \
    SIXTEEN(F, 0x18) SIXTEEN(F, 0x19) SIXTEEN(F, 0x1a) SIXTEEN(F, 0x1b) \
    SIXTEEN(F, 0x1c) SIXTEEN(F, 0x1d) SIXTEEN(F, 0x1e) SIXTEEN(F, 0x1f)
// clang-format on

#define DEFINE_ENTRY(index)                                          \
    static cell enter_##index(struct amx *amx, const cell *params) { \
        return dispatch(amx, params, index);                         \
    }
EACH_INDEX(DEFINE_ENTRY)

#define NAME_ENTRY(index) enter_##index,
static const amx_native entry_functions[] = {EACH_INDEX(NAME_ENTRY)};
_Static_assert(COUNT_OF(entry_functions) == SERVER_MAX_NATIVES, "one entry function for each native");

bool server_add_natives(const struct server_native *table, size_t count) {
    if (count > SERVER_MAX_NATIVES - native_count)
        return false;
    for (size_t i = 0; i < count; i++, native_count++) {
        natives[native_count] = &table[i];
        entries[native_count] = (struct amx_native_entry){table[i].name, entry_functions[native_count]};
    }
    return true;
}

void natives_offer(struct server_script *script) {
    scripts_register(script, entries, native_count);
}
