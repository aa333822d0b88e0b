// Scripts: a memory laid out as Pawn's, with C callbacks for publics.
//
//     0 ... data ... DATA_BYTES ... heap ... heap_end    unused    stack_start ... stack ... MEMORY_BYTES
#include "tests/host/internal.h"

enum { DATA_BYTES = 1 << 20, MEMORY_BYTES = 4 << 20, FIRST_FRAME_BYTES = 64 };
enum { AMX_OK = 0, AMX_BAD_ADDRESS = 5, AMX_NO_MEMORY = 16, AMX_NOT_FOUND = 19 };

int32_t *script_cell(struct host_script *script, int32_t address) {
    if (address < 0 || address >= MEMORY_BYTES ||
        (address >= script->heap_end && address < script->stack_start))
        return NULL;
    return (int32_t *)((char *)script->memory + address);
}

int32_t *script_allot(struct host_script *script, int count, int32_t *address) {
    if (count < 0 || count >= (script->stack_start - script->heap_end) / 4)
        return NULL;
    *address = script->heap_end;
    script->heap_end += 4 * count;
    return script->memory + *address / 4;
}

int32_t *host_script_data(struct host_script *script, int count, int32_t *address) {
    if (count > (DATA_BYTES - script->data_end) / 4)
        give_up("the script has no room for %d more cells", count);
    *address = script->data_end;
    script->data_end += 4 * count;
    return script->memory + *address / 4;
}

// Publics

static const char *keep_name(struct host *host, const char *name) {
    ARRAY_EACH (kept, &host->public_names)
        if (strcmp(*kept, name) == 0)
            return *kept;
    array_push(&host->public_names, strdup(name));
    return host->public_names.items[host->public_names.count - 1];
}

// Adds the entry if it is new.
static int public_index(struct host_script *script, const char *name) {
    for (size_t i = 0; i < script->publics.count; i++)
        if (strcmp(script->publics.items[i].name, name) == 0)
            return (int)i;
    array_push(&script->publics, (struct public_function){keep_name(script->host, name),
                                                          .removed = strncmp(name, "A3D_", 4) != 0});
    return (int)script->publics.count - 1;
}

void host_on_public(struct host_script *script, const char *name, host_public callback, void *context) {
    int index = public_index(script, name);
    struct public_function *function = &script->publics.items[index];
    *function = (struct public_function){function->name, false, callback, context};
}

void host_remove_public(struct host_script *script, const char *name) {
    int index = public_index(script, name);
    script->publics.items[index].removed = true;
}

host_event_list *host_events(struct host *host) {
    return &host->events;
}

int host_count_events(const struct host *host, const char *name) {
    int count = 0;
    for (size_t i = 0; i < host->events.count; i++)
        count += strcmp(host->events.items[i].name, name) == 0;
    return count;
}

const struct host_event *host_find_event(const struct host *host, const char *name, int number) {
    for (size_t i = 0; i < host->events.count; i++)
        if (strcmp(host->events.items[i].name, name) == 0 && number-- == 0)
            return &host->events.items[i];
    return NULL;
}

// Natives. As on the server, all scripts of a host share one register.

host_native host_find_native(const struct host *host, const char *name) {
    for (size_t i = 0; i < host->natives.count; i++)
        if (strcmp(host->natives.items[i].name, name) == 0)
            return host->natives.items[i].function;
    return NULL;
}

const char *host_native_name(const struct host *host, size_t index) {
    return index < host->natives.count ? host->natives.items[index].name : NULL;
}

bool host_has_native(const struct host *host, const char *name) {
    return host_find_native(host, name);
}

void host_add_native(struct host *host, const char *name, host_native function) {
    host_native known = host_find_native(host, name);
    if (known && known != function)
        give_up("two natives are named %s", name);
    if (!known)
        array_push(&host->natives, (struct native){name, function});
}

int32_t *host_script_cell(void *amx, int32_t address) {
    return script_cell(amx, address);
}

// The functions of the virtual machine

static struct host_script *loaded(struct host_script *script) {
    if (!script->id)
        give_up("a script was used after it unloaded");
    return script;
}

static int amx_allot(struct host_script *script, int count, int32_t *address, int32_t **cells) {
    *cells = script_allot(loaded(script), count, address);
    return *cells ? AMX_OK : AMX_NO_MEMORY;
}

static int amx_release(struct host_script *script, int32_t address) {
    if (address < loaded(script)->heap_end)
        script->heap_end = address;
    return AMX_OK;
}

static int amx_resolve_address(struct host_script *script, int32_t address, int32_t **cell) {
    *cell = script_cell(loaded(script), address);
    return *cell ? AMX_OK : AMX_BAD_ADDRESS;
}

static int amx_find_public(struct host_script *script, const char *name, int *index) {
    *index = public_index(loaded(script), name);
    return script->publics.items[*index].removed ? AMX_NOT_FOUND : AMX_OK;
}

static int amx_push(struct host_script *script, int32_t value) {
    if (++loaded(script)->pushed > HOST_MAX_EVENT_ARGS)
        give_up("a public got more than %d arguments", HOST_MAX_EVENT_ARGS);
    script->stack_start -= 4;
    script->memory[script->stack_start / 4] = value;
    return AMX_OK;
}

static int amx_execute(struct host_script *script, int32_t *result, int index) {
    struct public_function function = loaded(script)->publics.items[index];
    struct host_event event = {host_now(script->host), script->id, function.name, script->pushed};
    memcpy(event.args, script->memory + script->stack_start / 4, 4 * (size_t)event.count);
    script->stack_start += 4 * event.count;
    script->pushed = 0;
    array_push(&script->host->events, event);
    if (function.callback)
        function.callback(script, &event, function.context);
    *result = 1;
    return AMX_OK;
}

static int amx_register(struct host_script *script, const struct native *natives, int count) {
    for (int i = 0; i != count && natives[i].name; i++)
        host_add_native(loaded(script)->host, natives[i].name, natives[i].function);
    return AMX_NOT_FOUND;
}

const method amx_functions[52] = {
    [3] = (method)amx_allot,       [7] = (method)amx_execute,
    [9] = (method)amx_find_public, [13] = (method)amx_resolve_address,
    [29] = (method)amx_push,       [33] = (method)amx_register,
    [34] = (method)amx_release,
};

// The server's script object

struct named_argument {
    int kind;
    union {
        int32_t value;
        void *pointer;
    };
    size_t count;
};

struct named_arguments {
    const struct named_argument *items;
    size_t count;
};

static int32_t script_call_native(struct host_script *script, const char *name,
                                  struct named_arguments arguments) {
    host_native native = host_find_native(loaded(script)->host, name);
    int32_t params[33] = {4 * (int32_t)arguments.count};
    for (size_t i = 0; i < arguments.count; i++) {
        if (i + 1 == COUNT_OF(params) || arguments.items[i].kind != 0)
            give_up("a call of %s has arguments that are not modelled", name);
        params[i + 1] = arguments.items[i].value;
    }
    return native ? native(script, params) : 0;
}

static void *script_amx(struct host_script *script) {
    return script;
}

int host_script_id(const struct host_script *script) {
    return script->id;
}

static struct host_script *load(struct host *host, bool gamemode) {
    static const method methods[] = {
        [57] = (method)script_amx, [59] = (method)host_script_id, [61] = (method)script_call_native};
    if (host->phase != HOST_RUNNING || (gamemode && host->gamemode))
        give_up("scripts load into a running host, and only one is its gamemode");
    struct host_script *script = host->scripts;
    while (script->id)
        if (++script == host->scripts + MAX_SCRIPTS)
            give_up("a host has room for %d scripts", MAX_SCRIPTS);
    *script = (struct host_script){
        .instance = {methods},
        .host = host,
        .id = ++host->last_script_id,
        .memory = allocate(MEMORY_BYTES, 1),
        .heap_end = DATA_BYTES,
        .stack_start = MEMORY_BYTES - FIRST_FRAME_BYTES,
    };
    if (gamemode)
        host->gamemode = script;
    dispatch(host, &host->script_dispatcher, 0, script);
    return script;
}

struct host_script *host_load_gamemode(struct host *host) {
    return load(host, true);
}

struct host_script *host_load_filterscript(struct host *host) {
    return load(host, false);
}

static void discard(struct host_script *script) {
    free(script->memory);
    array_free(&script->publics);
    *script = (struct host_script){0};
}

void host_unload_script(struct host_script *script) {
    struct host *host = loaded(script)->host;
    int index, result;
    if (amx_find_public(script, script == host->gamemode ? "OnGameModeExit" : "OnFilterScriptExit", &index) ==
        AMX_OK)
        amx_execute(script, &result, index);
    dispatch(host, &host->script_dispatcher, 1, script);
    if (script == host->gamemode)
        host->gamemode = NULL;
    discard(script);
}

void scripts_unload_all(struct host *host) {
    if (host->gamemode)
        host_unload_script(host->gamemode);
    for (int i = 0; i < MAX_SCRIPTS; i++)
        if (host->scripts[i].id)
            host_unload_script(&host->scripts[i]);
}

void scripts_free(struct host *host) {
    for (int i = 0; i < MAX_SCRIPTS; i++)
        discard(&host->scripts[i]);
    ARRAY_EACH (name, &host->public_names)
        free(*name);
    array_free(&host->public_names);
    array_free(&host->natives);
    array_free(&host->events);
}

void *host_enter(struct host_script *script) {
    leave(enter(loaded(script)->host));
    return script;
}
