// The server's own objects, laid out as its C++ compiler does on Linux. A slot that is not filled here is
// NULL, so a call through the wrong one crashes.
#include "tests/host/internal.h"

#include <stdarg.h>

struct view {
    const char *data;
    size_t length;
};

struct version {
    uint8_t major, minor, patch;
    uint16_t build;
};

// Dispatchers

static bool dispatcher_add(struct dispatcher *dispatcher, struct instance *handler, UNUSED int8_t priority) {
    if (dispatcher->handler)
        give_up("the component subscribed twice");
    dispatcher->handler = handler;
    return true;
}

static bool dispatcher_remove(struct dispatcher *dispatcher, struct instance *handler) {
    if (dispatcher == &current->script_dispatcher
            ? current->pawn_freed
            : dispatcher != &current->tick_dispatcher && current->capi_freed)
        give_up("the component used the dispatcher of a component that was freed");
    if (dispatcher->handler != handler)
        return false;
    dispatcher->handler = NULL;
    return true;
}

static const method dispatcher_methods[] = {(method)dispatcher_add, (method)dispatcher_remove};

void dispatch(struct host *host, struct dispatcher *dispatcher, int slot, void *subject) {
    if (dispatcher->handler && host->phase == HOST_RUNNING) {
        struct host *outer = enter(host);
        INVOKE(dispatcher->handler, slot, void, void *)(dispatcher->handler, subject);
        leave(outer);
    }
}

static struct dispatcher *pool_dispatcher(struct instance *third_base) {
    return &((struct pool *)(third_base - (SECOND_BASE_WORD + 1)))->dispatcher;
}

static void create_pool(struct pool *pool) {
    static const method methods[] = {[5] = (method)pool_dispatcher};
    pool->words[SECOND_BASE_WORD + 1].methods = methods;
    pool->dispatcher.instance.methods = dispatcher_methods;
}

// Settings

static struct setting *find_setting(struct host *host, struct view key) {
    ARRAY_EACH (setting, &host->settings)
        if (strlen(setting->key) == key.length && memcmp(setting->key, key.data, key.length) == 0)
            return setting;
    return NULL;
}

static void set(struct host *host, const char *key, struct setting value) {
    struct setting *old = find_setting(host, (struct view){key, strlen(key)});
    if (old) {
        free(old->text);
        value.key = old->key;
        *old = value;
    } else {
        value.key = strdup(key);
        array_push(&host->settings, value);
    }
}

void host_set_int(struct host *host, const char *key, int value) {
    set(host, key, (struct setting){.type = SETTING_INT, .integer = value});
}

void host_set_float(struct host *host, const char *key, double value) {
    set(host, key, (struct setting){.type = SETTING_FLOAT, .number = (float)value});
}

void host_set_bool(struct host *host, const char *key, bool value) {
    set(host, key, (struct setting){.type = SETTING_BOOL, .flag = value});
}

// Stored with a stray character after it, since the server promises no NUL.
void host_set_string(struct host *host, const char *key, const char *value) {
    char *text;
    if (asprintf(&text, "%s#", value) < 0)
        out_of_memory();
    set(host, key, (struct setting){.type = SETTING_STRING, .text = text});
}

void settings_free(struct host *host) {
    ARRAY_EACH (setting, &host->settings) {
        free(setting->key);
        free(setting->text);
    }
    array_free(&host->settings);
}

static int config_type(UNUSED void *self, struct view key) {
    struct setting *setting = find_setting(current, key);
    return setting ? (int)setting->type : -1;
}

static struct setting *typed(struct view key, enum setting_type type) {
    struct setting *setting = find_setting(current, key);
    return setting && setting->type == type ? setting : NULL;
}

static struct view config_string(UNUSED void *self, struct view key) {
    struct setting *setting = typed(key, SETTING_STRING);
    return setting ? (struct view){setting->text, strlen(setting->text) - 1} : (struct view){0};
}

static int *config_int(UNUSED void *self, struct view key) {
    struct setting *setting = typed(key, SETTING_INT);
    return setting ? &setting->integer : NULL;
}

static float *config_float(UNUSED void *self, struct view key) {
    struct setting *setting = typed(key, SETTING_FLOAT);
    return setting ? &setting->number : NULL;
}

static bool *config_bool(UNUSED void *self, struct view key) {
    struct setting *setting = typed(key, SETTING_BOOL);
    return setting ? &setting->flag : NULL;
}

// The core

static struct version core_version(UNUSED void *self) {
    const uint8_t *chosen = current->options.version;
    return chosen[0] ? (struct version){chosen[0], chosen[1], chosen[2], 0} : (struct version){1, 5, 8, 3079};
}

static struct dispatcher *core_tick_dispatcher(UNUSED void *self) {
    return &current->tick_dispatcher;
}

static struct instance *core_config(UNUSED void *self) {
    static const method methods[] = {
        [6] = (method)config_string, [7] = (method)config_int,   [8] = (method)config_float,
        [11] = (method)config_type,  [23] = (method)config_bool,
    };
    static struct instance config = {methods};
    return &config;
}

PRINTF_LIKE(3, 4) static void core_log(UNUSED void *self, int level, const char *format, ...) {
    static const char *const levels[] = {"Debug", "Info", "Warning", "Error"};
    char text[4096], line[sizeof text + 16];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    size_t length = (size_t)snprintf(line, sizeof line, "[%s] %s\n", levels[level], text);
    array_reserve(&current->log, current->log.count + length + 1);
    memcpy(current->log.items + current->log.count, line, length + 1);
    current->log.count += length;
    if (getenv("A3D_HOST_LOG"))
        fprintf(stderr, "%s: %s", strrchr(current->folder, '/') + 1, line);
}

void interface_create(struct host *host) {
    static const method core_methods[] = {
        [6] = (method)core_version, [9] = (method)core_tick_dispatcher, [10] = (method)core_config};
    static const method logger_methods[] = {[2] = (method)core_log};
    host->core[0].methods = core_methods;
    host->core[SECOND_BASE_WORD].methods = logger_methods;
    host->tick_dispatcher.instance.methods = dispatcher_methods;
    host->script_dispatcher.instance.methods = dispatcher_methods;
    create_pool(&host->object_pool);
    create_pool(&host->entity_pools[VEHICLE]);
    create_pool(&host->entity_pools[ACTOR]);
}

// The other components

static struct host *pawn_host(void) {
    if (current->pawn_freed)
        give_up("the component called Pawn after it was freed");
    return current;
}

static struct dispatcher *pawn_dispatcher(UNUSED void *self) {
    return &pawn_host()->script_dispatcher;
}

static const method *pawn_amx_functions(UNUSED void *self) {
    return amx_functions;
}

static struct host_script *pawn_gamemode(UNUSED void *self) {
    return pawn_host()->gamemode;
}

struct instance *interface_pawn(void) {
    static const method methods[] = {
        [18] = (method)pawn_dispatcher, [19] = (method)pawn_amx_functions, [22] = (method)pawn_gamemode};
    static struct instance pawn = {methods};
    return &pawn;
}

static struct instance *find_component(UNUSED void *self, uint64_t uid) {
    static struct instance opaque;
    switch (uid) {
    case 0x78906cd9f19c36a6:
        return interface_pawn();
    case 0x59f8415f72da6160:
        return current->object_pool.words;
    case 0x3f1f62ee9e22ab19:
        return current->entity_pools[VEHICLE].words;
    case 0xc81ca021eae2ad5c:
        return current->entity_pools[ACTOR].words;
    case 0x10467dd8d4c56fc6:
        return current->options.without_capi ? NULL : &opaque;
    case 0x7a3c91e45d2b8f16:
        return current->options.with_3dandreas ? &opaque : NULL;
    default:
        return NULL;
    }
}

struct instance *interface_component_list(void) {
    static const method methods[] = {[6] = (method)find_component};
    static struct instance list = {methods};
    return &list;
}
