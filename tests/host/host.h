// A stand-in for an open.mp server. It loads the real a3d.so through the server's binary interface, keeps
// scripts, objects, players and a streamer plugin as the server does, and records what players would be sent.
//
//     struct host *host = host_create(&(struct host_options){0});
//     host_start(host);
//     struct host_script *script = host_load_gamemode(host);
//     int ball = CALL(script, "A3D_CreateSphere", 1598, 0.3, v3(0, 0, 5), 1.0, -1, -1);
//     CHECK(HOST_WAIT(host_count_events(host, "A3D_OnStopped") > 0, 20));
//     vec3 position;
//     CHECK(CALL(script, "A3D_GetPosition", ball, &position));
//     host_destroy(host);
//
// A process may hold any number of hosts, all on one thread. Each has its own folder and its own copy of the
// library, and the process works in that folder while the host runs: so use absolute paths. A mistake in the
// use of this interface ends the process with a message. With A3D_HOST_LOG set, logs also go to stderr.
#pragma once

#include "common/array.h"
#include "common/system.h"
#include "common/vec.h"
#include "tests/host/daemon.h"

#include <stdint.h>

struct host;
struct host_script;

// All zeros gives an ordinary server with no settings, which starts a private daemon.
struct host_options {
    const struct host_daemon *daemon; // These three set the keys of the same names.
    const char *space;
    const char *database;

    const char *component;      // The library. The default is $A3D_COMPONENT.
    void *(*entry_point)(void); // In its place: that of a component which is linked into the test.
    const char *daemon_program; // Linked into the folder as a3dd. The default is $A3DD; "" links nothing.
    const char *folder;         // A name in the scratch folder. The default is a new one.

    bool manual_clock;         // Its time starts at 0, and passes only in host_tick_after().
    bool streamer;             // Has the streamer plugin.
    bool large_object_pool;    // Object ids run to 1999, not 999.
    bool scripts_before_ready; // The component's "ready" comes only with the first tick.
    bool pawn_freed_last;      // At shutdown, scripts exit after the component was freed.
    bool objects_reset_last;   // In a restart, objects go after the component's "reset".

    uint8_t version[3]; // The default is 1.5.8.
    bool without_capi;
    bool with_3dandreas;
};

// The life of a server

struct host *host_create(const struct host_options *options);
const char *host_folder(const struct host *host);

// Keys of config.json, such as "3dandreas.rate". Each host has a "network.port" of its own.
void host_set_int(struct host *host, const char *key, int value);
void host_set_float(struct host *host, const char *key, double value);
void host_set_bool(struct host *host, const char *key, bool value);
void host_set_string(struct host *host, const char *key, const char *value);

// Loads the component and takes it through the phases of start-up.
void host_start(struct host *host);

// Unloads the gamemode, and removes all global objects, vehicles and actors. Load the next one yourself.
void host_restart_gamemode(struct host *host);

// Shuts down as the server does. What was recorded can still be read.
void host_stop(struct host *host);

// Breaks the component's sockets and never calls it again: what the daemon sees of a crash.
void host_crash(struct host *host);

// Breaks the component's sockets, and carries on.
void host_cut_connections(struct host *host);

// Stops it if it runs, and frees it.
void host_destroy(struct host *host);

// Time: that of system_now(), unless the host has a manual clock

// One tick of one host, now: objects advance, then the tick callback runs, then the component.
void host_tick(struct host *host);

// For a host with a manual clock: lets that much time pass, and ticks.
void host_tick_after(struct host *host, double seconds);
// The time that the host stamps its records with.
double host_now(const struct host *host);

// Waits until 5 ms after its last call, then ticks every host that runs and is not paused.
void host_tick_all(void);
void host_run(double seconds);

// Runs all hosts until `condition` holds, and gives false if `seconds` pass first.
#define HOST_WAIT(condition, seconds)                                     \
    __extension__({                                                       \
        double host_deadline = system_now() + (seconds);                  \
        bool host_met;                                                    \
        while (!(host_met = (condition)) && system_now() < host_deadline) \
            host_tick_all();                                              \
        host_met;                                                         \
    })

// A paused host gets no ticks. The component uses its socket only in those, so to the daemon this is a
// SIGSTOP.
void host_pause(struct host *host, bool paused);

// What a script would do in a timer.
void host_on_tick(struct host *host, void (*callback)(struct host *host, void *context), void *context);

// Totals of the component's ticks, with the callbacks and server functions that they called. Yours to zero.
struct host_timing {
    uint64_t ticks;
    double cpu_seconds;
    double longest_tick; // By the wall clock.
};
struct host_timing *host_timing(struct host *host);

// The log

// Every line so far, each as "[Info] text\n", or with Debug, Warning or Error.
const char *host_log(const struct host *host);
int host_count_log_lines(const struct host *host, const char *part);

// Scripts

// The memory of an unloaded script is freed, and the next script takes its address, as on the server.
struct host_script *host_load_gamemode(struct host *host);
struct host_script *host_load_filterscript(struct host *host);
void host_unload_script(struct host_script *script);
int host_script_id(const struct host_script *script);

// Calls a native and gives its result. No argument has a default, and the C type decides what is passed:
//
//   an integer, bool or enum        a cell
//   double, float, vec3             one Float, or three (so write 1.0, never 1, for a Float)
//   int *, double *, float *, vec3 *   one reference, or three, copied in and back out
//   char *                          a string
//   host_cells(items, count)        an array of int32_t or float, copied in and back out
//   host_text(buffer, size)         an array of `size` cells, read back as a string
#define CALL(script, ...) HOST_CALL(script, __VA_ARGS__)
#define CALL_FLOAT(script, ...) host_float(CALL(script, __VA_ARGS__))

#include "tests/host/arguments.h"

// In the order of registration, from 0 until NULL.
const char *host_native_name(const struct host *host, size_t index);
bool host_has_native(const struct host *host, const char *name);

// For tight loops and for bad input: a native called with nothing in between. `params[0]` is the size in
// bytes of the arguments that follow it. Pass host_enter(script) as `amx`.
typedef int32_t (*host_native)(void *amx, const int32_t *params);
host_native host_find_native(const struct host *host, const char *name);
// As another plugin would. `name` must outlive the host.
void host_add_native(struct host *host, const char *name, host_native function);
// For such a native: the cell that a reference argument names.
int32_t *host_script_cell(void *amx, int32_t address);
// Makes the script's host the one that runs, until another host is used.
void *host_enter(struct host_script *script);
// Gives `count` zeroed cells of the script's data, and their address for a native's argument.
int32_t *host_script_data(struct host_script *script, int count, int32_t *address);

enum { HOST_MAX_EVENT_ARGS = 12 };

// One call of a public.
struct host_event {
    double time;
    int script_id;
    const char *name;
    int count;
    int32_t args[HOST_MAX_EVENT_ARGS]; // host_float() reads a Float.
};

// A script has every public whose name starts with "A3D_", and those that are given a callback here. Besides
// the component's, the host calls OnGameModeExit and OnFilterScriptExit. A callback may call natives.
typedef void (*host_public)(struct host_script *script, const struct host_event *event, void *context);
void host_on_public(struct host_script *script, const char *name, host_public callback, void *context);
void host_remove_public(struct host_script *script, const char *name);

// Every call of a public, oldest first. Set `count` to 0 to start afresh.
typedef ARRAY(struct host_event) host_event_list;
host_event_list *host_events(struct host *host);
int host_count_events(const struct host *host, const char *name);
// The event of that name with that number, from 0; or NULL.
const struct host_event *host_find_event(const struct host *host, const char *name, int number);

// Objects

struct host_attachment {
    bool attached, to_vehicle;
    int id;
    vec3 offset, angles;
};

struct host_object {
    int id, model;
    vec3 position, angles;
    double draw_distance;
    bool moving;
    vec3 target, target_angles;
    double speed;
    struct host_attachment attachment;
};

// NULL if there is none with that id.
const struct host_object *host_object(const struct host *host, int id);
int host_count_objects(const struct host *host);

// A script's CreateObject, which gives 65535 when the pool is full, and its DestroyObject.
int host_create_object(struct host *host, int model, vec3 position, vec3 angles);
void host_destroy_object(struct host *host, int id);

// Objects that one player has. They take the lowest id that is neither global nor that player's, and no
// global object can have an id while any player does.
const struct host_object *host_player_object(const struct host *host, int player, int id);
int host_count_player_objects(const struct host *host, int player);
int host_create_player_object(struct host *host, int player, int model, vec3 position, vec3 angles);
void host_destroy_player_object(struct host *host, int player, int id);

// The streamer's objects. It offers IsValidDynamicObject, MoveDynamicObject, StopDynamicObject,
// IsDynamicObjectMoving, Streamer_GetTickRate, and the Get and Set natives of DynamicObjectPos and
// DynamicObjectRot.
const struct host_object *host_dynamic_object(const struct host *host, int id);
int host_create_dynamic_object(struct host *host, int model, vec3 position, vec3 angles);
// Streamer_GetItemStreamerID then names it for that player object, of any player.
void host_stream_dynamic_object(struct host *host, int id, int player_object);
// What Streamer_GetIntData and its like give. At first, world -1 and 300 m.
void host_set_dynamic_object_reach(struct host *host, int id, int world, double stream_distance);
void host_destroy_dynamic_object(struct host *host, int id);

// As AddSimpleModel: `dff` is a name under the folder's "models".
void host_add_custom_model(struct host *host, int model, const char *dff);

// What a player who sees everything is sent

enum host_rpc_kind {
    HOST_RPC_CREATE, // model, position, angles
    HOST_RPC_DESTROY,
    HOST_RPC_MOVE, // position (the server's, at that moment), target, speed, angles (at the target)
    HOST_RPC_STOP,
    HOST_RPC_SET_POSITION, // position
    HOST_RPC_SET_ROTATION, // angles
    HOST_RPC_ACTOR_POSITION,
    HOST_RPC_ACTOR_HEADING, // angles.z
    HOST_RPC_ACTOR_ANIMATION,
    HOST_RPC_NPC_SYNC, // position, angles.z. A sync packet, which no player acknowledges.
};

struct host_rpc {
    double time;
    enum host_rpc_kind kind;
    int id;
    bool dynamic; // `id` is the streamer's.
    int model;
    vec3 position, target, angles;
    double speed;
    bool personal; // It is about a player object, and goes to `player` alone.
    int player;
};

// Oldest first. Set `count` to 0 to start afresh.
typedef ARRAY(struct host_rpc) host_rpc_list;
host_rpc_list *host_rpcs(struct host *host);
int host_count_rpcs(const struct host *host, enum host_rpc_kind kind);

// What a script would do inside each send. On the server an NPC's sync raises OnPlayerUpdate, and a plugin
// may show any RPC to scripts. The callback may call natives, and so be entered again.
void host_on_send(struct host *host, void (*callback)(const struct host_rpc *rpc, void *context),
                  void *context);

// Whether a send about that object, or with -1 about any, is under way. The server goes on using the object
// afterwards, so it must not be destroyed.
bool host_is_sending(const struct host *host, bool dynamic, int id);

// Players, NPCs, vehicles and actors

enum host_player_state {
    HOST_NOT_SPAWNED = 0,
    HOST_ON_FOOT = 1,
    HOST_DRIVER = 2,
    HOST_PASSENGER = 3,
    HOST_DEAD = 7,
    HOST_SPECTATING = 9,
};

// Change any field at any time. The host turns them into the server's units and conventions.
struct host_entity {
    const void *methods; // The host's own.
    int id;
    vec3 position;
    vec3 angles;   // Degrees, as for objects; z is the heading.
    vec3 velocity; // m/s
    bool travels;  // The host moves it by its velocity at every tick.
    int world, interior;

    // Players
    enum host_player_state state;
    bool npc;
    int vehicle; // The one they sit in.
    vec3 camera_position, camera_front;
    double camera_zoom, camera_aspect_ratio;
    int ping;                     // Milliseconds.
    vec3 shot_origin, shot_point; // Of their last shot.
    bool walks;                   // Holds the forward key.
    // Writes the text of GetPlayerNetworkStats as snprintf would. With none, the link is perfect.
    int (*network_stats)(void *context, char *text, size_t size);
    void *network_context;

    // NPCs and actors
    int16_t up_down;
    uint16_t keys;
    vec3 synced_velocity;          // As it was set, in a client's units.
    int animation, animation_time; // Of an NPC.
    char animation_name[32];       // Of an actor, as "LIBRARY/NAME".
    bool moved_by_script;          // With NPC_Move, or on its way to the next.
    struct host_entity *entering;

    // Vehicles
    int model;
    struct host_entity *driver;
    bool wrecked;
};

// Each takes the lowest free id, except that NPCs count down from 999. Vehicles start at 1.
struct host_entity *host_add_player(struct host *host, vec3 position);
struct host_entity *host_add_npc(struct host *host, vec3 position);
struct host_entity *host_add_vehicle(struct host *host, int model, vec3 position);
struct host_entity *host_add_actor(struct host *host, vec3 position);
void host_put_in_vehicle(struct host_entity *player, struct host_entity *vehicle, bool as_driver);
// The server then takes global objects off that player.
void host_respawn_player(struct host *host, const struct host_entity *player);
void host_remove_entity(struct host *host, struct host_entity *entity);

// A bullet hits the global object with that id, or else the player's own.
void host_shoot_object(struct host *host, struct host_entity *player, int id);

// What GetVehicleModelInfo gives for `kind` (1 is the size). Until it is set, every model from 400 to 611
// measures 2 by 5 by 1.5 m and has no parts.
void host_set_vehicle_model_info(struct host *host, int model, int kind, vec3 value);
