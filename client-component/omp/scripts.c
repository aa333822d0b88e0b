// The table of loaded scripts, their memory, and calls into them.
#include "client-component/omp/binding.h"

#include "common/array.h"

// A first cell above this holds four characters, the first in its top byte.
#define LARGEST_UNPACKED_CHARACTER 0x00ffffffu

struct server_script {
    struct omp_object *object;
    struct amx *amx;
    uint32_t serial;
    int id;
    bool gamemode;
    bool callable;
};

static struct omp_object *pawn;
static ARRAY(struct server_script *) scripts;
static uint32_t last_serial;

// Read at each call, because plugins put hooks of their own into this table.
static const any_function *amx_functions;
#define AMX_FUNCTION(index, ...) ((int (*)(struct amx *, __VA_ARGS__))amx_functions[index])

void scripts_attach(struct omp_object *component) {
    pawn = component;
    amx_functions = METHOD_OF(pawn, PAWN_AMX_FUNCTIONS, const any_function *)(pawn);
}

struct server_script *scripts_add(struct omp_object *object) {
    struct server_script *script = malloc(sizeof *script);
    if (!script || !array_try_push(&scripts, script)) {
        free(script);
        return NULL;
    }
    *script = (struct server_script){
        .object = object,
        .amx = METHOD_OF(object, SCRIPT_AMX, struct amx *)(object),
        .serial = ++last_serial,
        .id = METHOD_OF(object, SCRIPT_ID, int)(object),
        .gamemode = METHOD_OF(pawn, PAWN_GAMEMODE, struct omp_object *)(pawn) == object,
        .callable = true,
    };
    return script;
}

struct server_script *scripts_remove(struct omp_object *object) {
    for (size_t i = 0; i < scripts.count; i++) {
        struct server_script *script = scripts.items[i];
        if (script->object == object) {
            memmove(scripts.items + i, scripts.items + i + 1, (--scripts.count - i) * sizeof *scripts.items);
            script->callable = false;
            return script;
        }
    }
    return NULL;
}

void scripts_clear(void) {
    ARRAY_EACH (script, &scripts)
        free(*script);
    array_free(&scripts);
}

struct server_script *scripts_find_by_amx(const struct amx *amx) {
    ARRAY_EACH (script, &scripts)
        if ((*script)->amx == amx)
            return *script;
    return NULL;
}

// The result only says whether natives of other plugins are still missing.
void scripts_register(struct server_script *script, const struct amx_native_entry *entries, size_t count) {
    AMX_FUNCTION(AMX_REGISTER, const struct amx_native_entry *, int)(script->amx, entries, (int)count);
}

uint32_t server_script_serial(const struct server_script *script) {
    return script->serial;
}

int server_script_id(const struct server_script *script) {
    return script->id;
}

bool server_script_is_gamemode(const struct server_script *script) {
    return script->gamemode;
}

struct server_script *server_script_find(uint32_t serial) {
    ARRAY_EACH (script, &scripts)
        if ((*script)->serial == serial)
            return *script;
    return NULL;
}

struct server_script *server_script_at(size_t index) {
    return index < scripts.count ? scripts.items[index] : NULL;
}

static cell *allot(struct server_script *script, int count, cell *address) {
    cell *cells;
    return AMX_FUNCTION(AMX_ALLOT, int, cell *, cell **)(script->amx, count, address, &cells) == 0 ? cells
                                                                                                   : NULL;
}

cell *server_script_ref(struct server_script *script, cell address) {
    cell *pointer;
    if (address % (cell)sizeof(cell) != 0 ||
        AMX_FUNCTION(AMX_RESOLVE_ADDRESS, cell, cell **)(script->amx, address, &pointer) != 0)
        return NULL;
    return pointer;
}

cell *server_script_array(struct server_script *script, cell address, cell count) {
    int64_t last = address + ((int64_t)count - 1) * (int64_t)sizeof(cell);
    cell *first = server_script_ref(script, address);
    if (!first || count <= 0 || last > INT32_MAX || !server_script_ref(script, (cell)last))
        return NULL;
    // Both ends can be good with the unused memory between heap and stack in the middle. Allotting
    // nothing tells where the heap ends.
    cell heap_end;
    if (!allot(script, 0, &heap_end) || (address < heap_end && last >= heap_end))
        return NULL;
    return first;
}

bool server_script_get_string(struct server_script *script, cell address, char *text, size_t size) {
    const cell *source = server_script_ref(script, address);
    bool packed = source && (uint32_t)*source > LARGEST_UNPACKED_CHARACTER;
    for (size_t length = 0; source; source = server_script_ref(script, address += (cell)sizeof(cell))) {
        for (int shift = packed ? 24 : 0; shift >= 0; shift -= 8) {
            if (length == size)
                return false;
            text[length] = (char)((uint32_t)*source >> shift);
            if (text[length++] == '\0')
                return true;
        }
    }
    return false;
}

bool server_script_set_string(struct server_script *script, cell address, cell size, const char *text) {
    cell *cells = server_script_array(script, address, size);
    if (!cells)
        return false;
    cell length = 0;
    for (; length < size - 1 && text[length]; length++)
        cells[length] = (unsigned char)text[length];
    cells[length] = 0;
    return true;
}

bool server_call_public(struct server_script *script, const char *name, const cell *args, int count,
                        cell *result) {
    // Plugins built on sampgdk, the streamer among them, "find" absent publics at negative indices.
    int index;
    if (!binding_running || !script->callable ||
        AMX_FUNCTION(AMX_FIND_PUBLIC, const char *, int *)(script->amx, name, &index) != 0 || index < 0)
        return false;

    uint32_t serial = script->serial;
    cell returned = 0;
    int error = 0;
    while (count > 0 && !error)
        error = AMX_FUNCTION(AMX_PUSH, cell)(script->amx, args[--count]);
    if (!error)
        error = AMX_FUNCTION(AMX_EXECUTE, cell *, int)(script->amx, &returned, index);
    if (error && server_script_find(serial))
        METHOD_OF(script->object, SCRIPT_PRINT_ERROR, void, int)(script->object, error);
    if (!error && result)
        *result = returned;
    return !error;
}

cell server_call_native(const char *name, cell *args, int count, uint32_t references) {
    struct server_script *script = server_script_at(0);
    if (!binding_running || !script || count > SERVER_MAX_CALL_ARGS)
        return 0;

    // What goes by reference is lent a cell of the script's heap.
    cell address = 0;
    cell *lent = references ? allot(script, count, &address) : NULL;
    if (references && !lent)
        return 0;
    struct omp_argument items[SERVER_MAX_CALL_ARGS];
    for (int i = 0; i < count; i++) {
        items[i] =
            (struct omp_argument){.value = references >> i & 1 ? address + i * (cell)sizeof(cell) : args[i]};
        if (lent)
            lent[i] = args[i];
    }

    uint32_t serial = script->serial;
    cell result = METHOD_OF(script->object, SCRIPT_CALL_NATIVE, cell, const char *, struct omp_arguments)(
        script->object, name, (struct omp_arguments){items, (size_t)count});
    // A script that ran meanwhile may have unloaded the lender.
    if (lent && server_script_find(serial)) {
        memcpy(args, lent, (size_t)count * sizeof *args);
        AMX_FUNCTION(AMX_RELEASE, cell)(script->amx, address);
    }
    return result;
}
