// What the files of the stand-in host share. They include nothing of the component: the binary interface is
// written out a second time, so that a wrong slot on one side shows.
#pragma once

#include "common/error.h"
#include "tests/host/host.h"

#include <string.h>

#define UNUSED __attribute__((unused))
// A function of $CAPI, which the component finds by name.
#define CAPI(result, name, ...)                                      \
    __attribute__((visibility("default"))) result name(__VA_ARGS__); \
    result name(__VA_ARGS__)

enum {
    MAX_SCRIPTS = 17,
    MAX_OBJECTS = 2000,
    MAX_ENTITIES = 2000,
    NO_OBJECT = 65535,
    SECOND_BASE_WORD = sizeof(void *) == 8 ? 8 : 10,
};

typedef void (*method)(void);

// An object of either side, as the other sees it.
struct instance {
    const method *methods;
};

#define INVOKE(object, slot, result, ...) \
    ((result(*)(struct instance *, ##__VA_ARGS__))(object)->methods[slot])

// Holds one handler, since there is one component.
struct dispatcher {
    struct instance instance;
    struct instance *handler;
};

struct pool {
    struct instance words[SECOND_BASE_WORD + 2];
    struct dispatcher dispatcher;
};

enum setting_type { SETTING_INT, SETTING_STRING, SETTING_FLOAT, SETTING_BOOL = 4 };

struct setting {
    char *key;
    enum setting_type type;
    int integer;
    float number;
    bool flag;
    char *text;
};

struct public_function {
    const char *name;
    bool removed;
    host_public callback;
    void *context;
};

// Both the server's script object and its virtual machine.
struct host_script {
    struct instance instance;
    struct host *host;
    int id; // 0 for a free slot.
    int32_t *memory;
    int32_t data_end, heap_end, stack_start; // Byte addresses.
    int pushed;
    ARRAY(struct public_function) publics;
};

struct native {
    const char *name;
    host_native function;
};

struct object {
    struct host_object shown;
    double turn_speed; // Degrees a second, through the space of angle triples.
    bool personal;
    int owner;
    size_t advancing; // One more than a player object's index in that list; else 0.
};

struct event_handler {
    const char *name;
    method function;
};

// The streamer keeps a pose of its own, which lags behind the object that players have.
struct dynamic_object {
    struct object object;
    vec3 position, angles;
    bool moving;
    vec3 from, from_angles, to, to_angles;
    double start, duration, speed;
    int world;
    double stream_distance;
    int player_object; // 0 for none.
};

enum entity_kind { PLAYER, VEHICLE, ACTOR, ENTITY_KINDS };

struct model_info {
    int model, kind;
    vec3 value;
};

struct custom_model {
    int model;
    char *dff;
};

struct host {
    struct host_options options;
    char *folder;
    enum { HOST_CREATED, HOST_RUNNING, HOST_STOPPED } phase;
    bool paused, ready;
    struct instance *component;

    struct instance core[SECOND_BASE_WORD + 1];
    struct dispatcher tick_dispatcher, script_dispatcher;
    struct pool object_pool, entity_pools[ENTITY_KINDS];
    bool pawn_freed, capi_freed;
    ARRAY(struct setting) settings;
    ARRAY(char) log;

    double last_tick, manual_time;
    void (*tick_callback)(struct host *host, void *context);
    void *tick_context;
    struct host_timing timing;

    struct host_script scripts[MAX_SCRIPTS], *gamemode;
    int last_script_id;
    ARRAY(struct native) natives;
    ARRAY(char *) public_names;
    host_event_list events;

    struct object *objects[MAX_OBJECTS];
    struct object **player_objects[MAX_ENTITIES]; // By player, then id.
    int lowest_free_id[MAX_ENTITIES];             // That player has all below it.
    int players_with_id[MAX_OBJECTS];
    ARRAY(struct object *) advancing;
    ARRAY(struct event_handler) event_handlers;
    ARRAY(struct dynamic_object *) dynamic_objects;
    int streamer_ticks;
    ARRAY(struct custom_model) custom_models;
    host_rpc_list rpcs;
    void (*send_callback)(const struct host_rpc *rpc, void *context);
    void *send_context;
    const struct open_send *innermost_send;

    struct host_entity *entities[ENTITY_KINDS][MAX_ENTITIES];
    ARRAY(struct host_entity *) all_entities;
    ARRAY(struct model_info) model_infos;
};

// host.c
// The host whose component runs, or ran last.
extern struct host *current;
// Brackets every call into a component. Such calls nest, also from one host into another.
struct host *enter(struct host *host);
void leave(struct host *outer);
// `current`, for a function of $CAPI: calling one before start-up or after it was freed is a crash on the
// server.
struct host *capi_host(void);
__attribute__((noreturn)) PRINTF_LIKE(1, 2) void give_up(const char *format, ...);
// The path in `given`, else in that variable, made absolute; to be freed. Skips the test if there is none.
char *find_program(const char *given, const char *variable);

// interface.c
void interface_create(struct host *host);
struct instance *interface_component_list(void);
struct instance *interface_pawn(void);
// Calls slot 0 (created, loaded) or 1 (destroyed, unloading) of the handler, if there is one.
void dispatch(struct host *host, struct dispatcher *dispatcher, int slot, void *subject);
void settings_free(struct host *host);

// scripts.c
extern const method amx_functions[];
int32_t *script_cell(struct host_script *script, int32_t address);
int32_t *script_allot(struct host_script *script, int count, int32_t *address);
void scripts_unload_all(struct host *host);
void scripts_free(struct host *host);

// objects.c. Those that take an object record the RPCs of the change.
void record_rpc(struct host *host, struct host_rpc rpc);
void object_created(struct host *host, struct object *object, bool dynamic);
void object_move(struct host *host, struct object *object, bool dynamic, vec3 target, double speed,
                 vec3 angles);
void object_stop(struct host *host, struct object *object, bool dynamic);
void object_set_position(struct host *host, struct object *object, bool dynamic, vec3 position);
void object_set_angles(struct host *host, struct object *object, bool dynamic, vec3 angles);
void object_advance(struct object *object, double seconds);
void objects_advance(struct host *host, double seconds);
void objects_clear(struct host *host);

static inline int object_id_limit(const struct host *host) {
    return host->options.large_object_pool ? MAX_OBJECTS : 1000;
}

// player_objects.c
void player_objects_advance(struct host *host, double seconds);
void player_objects_clear(struct host *host, int player);
void raise_event(struct host *host, const char *name, void **arguments, int count);

// streamer.c
void streamer_load(struct host *host);
void streamer_advance(struct host *host, double seconds);

// entities.c
void entities_advance(struct host *host, double seconds);
void entities_clear(struct host *host, enum entity_kind kind);

// sockets.c
void sockets_forget(const struct host *host);
// The host whose component is being called, or NULL.
struct host *running_host(void);

// Volatile, because GCC 12's vectoriser drops a cast to float whose result is widened again.
static inline vec3 as_floats(vec3 v) {
    volatile float x = (float)v.x, y = (float)v.y, z = (float)v.z;
    return v3(x, y, z);
}

static inline bool give_vector(vec3 v, float *x, float *y, float *z) {
    *x = (float)v.x, *y = (float)v.y, *z = (float)v.z;
    return true;
}
