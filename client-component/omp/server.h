// The open.mp server, as the rest of the component sees it.
//
// This folder is the only place that knows the server's binary interface. Everything here runs on the
// server's one thread. Every server_ function may be called from the start of component_start() to the end of
// component_stop(). During component_stop() only logging and settings still reach the server: the others give
// their failure value.
//
// A function that sends anything to players may run scripts before it returns: an NPC's sync raises
// OnPlayerUpdate, and plugins such as Pawn.RakNet show every RPC to scripts. Those that can are marked "runs
// scripts". Such a script may call any native, and load or unload other scripts.
//
// Units are metres, seconds and degrees, and z is up. Angles are those of CreateObject: Rz * Rx * Ry. The
// server keeps floats, so what goes in is rounded.
#pragma once

#include "common/error.h"
#include "common/vec.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct server_script;

// Hooks: the binding calls these, and component.c defines them.

// Once, before the first script is announced. It may block. It is never
// called on a server where a3d cannot work (the binding logs why), and then no other hook is.
void component_start(void);
// About 200 times a second.
void component_tick(void);
// Before the script's init callback.
void component_script_loaded(struct server_script *script);
// After its exit callback. Its publics can no longer be called, and the pointer is invalid after this
// returns.
void component_script_unloading(struct server_script *script);
// A gamemode restart, after the gamemode unloaded. All our objects are gone by now, with no
// component_object_destroyed() promised for them, and server_object_create() fails until the next tick.
void component_reset(void);
// Somebody else destroyed an object made by server_object_create(), or one that is watched. This runs inside
// that destruction, so take note and call nothing of the server.
void component_object_destroyed(int object_id);
// Once, at the first sign of shutdown. No hook and no native runs after it. Scripts that are still loaded get
// no component_script_unloading().
void component_stop(void);

// The log

enum server_log_level { SERVER_LOG_DEBUG, SERVER_LOG_INFO, SERVER_LOG_WARNING, SERVER_LOG_ERROR };

// Writes one line, prefixed with "[a3d] " and cut at 1,000 bytes.
PRINTF_LIKE(2, 3) void server_log(enum server_log_level level, const char *format, ...);

// Settings. A key is a dotted path in config.json, such as "a3d.rate".

enum server_config_result {
    SERVER_CONFIG_FOUND,
    SERVER_CONFIG_ABSENT,
    SERVER_CONFIG_WRONG_TYPE,
    SERVER_CONFIG_TOO_LONG, // a string that does not fit its buffer
};

// Each writes its output only with SERVER_CONFIG_FOUND, so put the default there first.
enum server_config_result server_config_int(const char *key, int *value);      // Takes 100.0 too.
enum server_config_result server_config_float(const char *key, double *value); // Takes an integer too.
enum server_config_result server_config_bool(const char *key, bool *value);
enum server_config_result server_config_string(const char *key, char *value, size_t size);
bool server_config_has(const char *key);

// Acknowledgements a second past which the server bans a player.
int server_acks_limit(void);
int server_port(void);

// Scripts

typedef int32_t cell;

static inline float cell_to_float(cell value) {
    float number;
    memcpy(&number, &value, sizeof number);
    return number;
}

static inline cell cell_from_float(float number) {
    cell value;
    memcpy(&value, &number, sizeof value);
    return value;
}

// Three cells, for a list of them.
#define VECTOR_CELLS(v) cell_from_float((v).x), cell_from_float((v).y), cell_from_float((v).z)

// From 1 up, and never reused, unlike the server's own id and the script's address. Store this, not the
// pointer.
uint32_t server_script_serial(const struct server_script *script);
// The server's id for it, as Script_GetID() gives.
int server_script_id(const struct server_script *script);
bool server_script_is_gamemode(const struct server_script *script);
// NULL once that script has unloaded.
struct server_script *server_script_find(uint32_t serial);
// The loaded scripts in load order, from index 0 until NULL.
struct server_script *server_script_at(size_t index);

// One call of a native.
struct server_call {
    struct server_script *script;
    const cell *args; // args[0] is the first argument
    int count;        // at least the native's min_args
    const char *name;
};

struct server_native {
    const char *name;
    cell (*run)(const struct server_call *call);
    int min_args; // a call with fewer does not reach `run`
    cell failure; // the result of such a call, and of every call after component_stop()
};

enum { SERVER_MAX_NATIVES = 512 };

// Offers natives to every script. Call it before component_start() returns, even as the library loads; the
// table must outlive the component. False if that would make more than SERVER_MAX_NATIVES.
bool server_add_natives(const struct server_native *natives, size_t count);

// A script's memory. `address` is the value of a reference, array or string argument. The pointers are good
// until the native returns.

// NULL if the address is not the script's.
cell *server_script_ref(struct server_script *script, cell address);
// NULL unless `count` is positive and all those cells lie in the script's data and heap, or all in its stack.
cell *server_script_array(struct server_script *script, cell address, cell count);
// Reads a packed or unpacked string. False if it runs past the script's memory or needs more than `size`
// bytes.
bool server_script_get_string(struct server_script *script, cell address, char *text, size_t size);
// Writes an unpacked string into an array of `size` cells, cut to fit. False, with nothing written, for a bad
// array.
bool server_script_set_string(struct server_script *script, cell address, cell size, const char *text);

// Calls a public with arguments by value, first one first. False if the script has no such public or the call
// failed; the server logs a run-time error. `result` may be NULL. The script may call any native meanwhile,
// and may unload itself or another script, so look scripts up again afterwards.
bool server_call_public(struct server_script *script, const char *name, const cell *args, int count,
                        cell *result);

enum { SERVER_MAX_CALL_ARGS = 16 };

// Calls another plugin's native, such as MoveDynamicObject, through any loaded script. Runs scripts. Where
// bit i of `references` is set, args[i] is passed by reference and updated. An unknown name gives 0, and so
// does a server with no script.
cell server_call_native(const char *name, cell *args, int count, uint32_t references);

// Players, NPCs, vehicles and actors. An NPC is a player.

enum server_entity_kind { SERVER_PLAYER, SERVER_VEHICLE, SERVER_ACTOR };

// Every id is below these.
enum { SERVER_MAX_PLAYERS = 1000, SERVER_MAX_VEHICLES = 2000, SERVER_MAX_ACTORS = 1000 };

enum server_entity_state {
    SERVER_STATE_ABSENT,  // a player who is not spawned, is dead or spectates; a wrecked vehicle
    SERVER_STATE_PRESENT, // a player on foot; any other vehicle; every actor
    SERVER_STATE_DRIVER,
    SERVER_STATE_PASSENGER,
};

struct server_entity {
    vec3 position;
    quat rotation; // Textbook, unit length, w >= 0. Players and actors have only a heading.
    vec3 velocity; // m/s, but 20 times that while an NPC plays a recording. Zero for an actor and a seated
                   // player
    int world;
    int interior; // -1 for an actor, which shows in all of them
    int model;    // a vehicle's, else 0
    int vehicle;  // the vehicle that a player sits in, else 0
    enum server_entity_state state;
    bool npc;    // an NPC, or a vehicle driven by one
    bool driven; // a vehicle with a driver. The velocity of any other is the last one reported, however old
};

// Points `ids` at the ids in use, ascending, and returns their number. They are good until the next call for
// the same kind. Vehicles and actors cost a scan only after one was created or destroyed.
size_t server_entity_ids(enum server_entity_kind kind, const uint16_t **ids);
// The same for every step's scan, at a fraction of the cost: a player who joins out of the server's usual
// order of ids may be missing for a few calls, which is far less than a client takes to spawn.
size_t server_entity_ids_cheaply(enum server_entity_kind kind, const uint16_t **ids);
// False for an unknown id, and for an entity whose client sent numbers that are not finite.
bool server_entity_get(enum server_entity_kind kind, int id, struct server_entity *entity);
// The same for the position alone, at a fraction of the cost.
bool server_entity_position(enum server_entity_kind kind, int id, vec3 *position);

enum server_vehicle_info {
    SERVER_VEHICLE_SIZE = 1, // full extents
    SERVER_VEHICLE_FRONT_SEAT,
    SERVER_VEHICLE_REAR_SEAT,
    SERVER_VEHICLE_PETROL_CAP,
    SERVER_VEHICLE_FRONT_WHEELS,
    SERVER_VEHICLE_REAR_WHEELS,
    SERVER_VEHICLE_MIDDLE_WHEELS,
    SERVER_VEHICLE_FRONT_BUMPER_Z, // the height is in z
    SERVER_VEHICLE_REAR_BUMPER_Z,
};

// False for an unknown model, and for a part that the model lacks (an entry of all zeros).
bool server_vehicle_model_info(int model, enum server_vehicle_info info, vec3 *value);

struct server_camera {
    vec3 position;
    vec3 front;          // unit length
    double zoom;         // the horizontal field of view as reported, in degrees; may be 0
    double aspect_ratio; // as reported; may be 0
};

// False for an unknown player, and for one who has sent no usable camera yet.
bool server_player_camera(int player_id, struct server_camera *camera);

// A ped is an actor or an NPC. Each costs one RPC, or one sync packet, to the players nearby, and runs
// scripts. False for an unknown id.
bool server_ped_set_position(bool npc, int id, vec3 position);
bool server_ped_set_heading(bool npc, int id, double heading);
// Whether that player is one of the server's own NPCs, which those two can move.
bool server_npc_exists(int id);

// Global objects. The binding remembers which ones it made, and every function fails for any other id, so an
// id that a script destroyed and somebody else reused is never touched. Each that costs an RPC runs scripts.

enum { SERVER_MAX_OBJECTS = 2000, SERVER_NO_OBJECT = 65535 };

// One RPC. SERVER_NO_OBJECT if the pool is full.
int server_object_create(int model, vec3 position, vec3 angles, double draw_distance);
// One RPC. It raises no component_object_destroyed().
bool server_object_destroy(int id);
// One RPC, or two if the object is moving. `speed` must be positive. An angle of -1000 or less means "keep".
bool server_object_move(int id, vec3 target, double speed, vec3 angles);
// One RPC each, even if nothing changes. Setting a position or angles does not end a move.
bool server_object_stop(int id);
bool server_object_set_position(int id, vec3 position);
bool server_object_set_angles(int id, vec3 angles);
// Where the server believes that the object is. The angles are in [0, 360), and maybe not the triple that was
// sent.
bool server_object_position(int id, vec3 *position);
bool server_object_angles(int id, vec3 *angles);
bool server_object_is_moving(int id);
// One RPC. Players' games make the object anew, with its id and its materials, and from then on their cameras
// pass through it: that is the one call which has the server send an object again.
bool server_object_recreate(int id);
// Has component_object_destroyed() called when that object, a script's, goes. False if there is none.
bool server_object_watch(int id);
// Every object id is below this. Global objects and player objects share them.
int server_object_id_limit(void);

// A player, and never the one who gets that id next. Every function fails once they have left.
struct server_player {
    int id;
    uint32_t serial;
};

enum { SERVER_NO_PLAYER = -1 };

struct server_player server_player_with_id(int id);

struct server_view {
    vec3 position; // Also in a vehicle, and of the camera while spectating.
    int world, interior;
    bool npc;
    bool placed; // False until the first spawn, when the position means nothing.
};

bool server_player_view(struct server_player player, struct server_view *view);

// Whether that player holds a key that moves them.
bool server_player_is_walking(int id);

// The latest round trip in milliseconds; 0 for an NPC or an unknown id.
int server_player_ping(int id);

// Counts of messages.
struct server_link {
    uint32_t queued, unacknowledged;
    uint32_t resent; // Since connecting.
    uint32_t kbits;  // The rate that the server allows the link now; 0 if it says none.
};

bool server_player_link(struct server_player player, struct server_link *link);

// A bullet hit one of our global objects, or any object of player `owner`.
struct server_shot {
    int owner, object;
};

// False when none is left. Up to 256 are kept between calls.
bool server_take_shot(struct server_shot *shot);

// The same, as it is heard of before any script, and again if all allow it. The points are as the client
// gives them, but finite.
struct server_bullet {
    int player, weapon, object;
    bool global; // Otherwise the object is that player's.
    bool allowed;
    vec3 origin, point;
};

// The listener is called inside the server's event, so it must run no script. NULL for none.
void server_listen_for_bullets(void (*listener)(const struct server_bullet *bullet));

// Player objects. They cost the RPCs that global ones do, and run scripts likewise. Nothing says when a
// script destroys one, so these act on whatever has that id.

struct server_player_object {
    int model;
    vec3 position;
    bool moving;
};

// SERVER_NO_OBJECT if the player has no free id.
int server_player_object_create(struct server_player player, int model, vec3 position, vec3 angles,
                                double draw_distance);
bool server_player_object_get(struct server_player player, int id, struct server_player_object *object);
void server_player_object_destroy(struct server_player player, int id);
void server_player_object_move(struct server_player player, int id, vec3 target, double speed, vec3 angles);
// Two RPCs, and one more with `stop`.
void server_player_object_place(struct server_player player, int id, bool stop, vec3 position, vec3 angles);
void server_player_object_recreate(struct server_player player, int id);

// Custom models

// The path of the .dff of a model added with AddSimpleModel, relative to the server's folder. False if there
// is no such model or the path does not fit.
bool server_custom_model_path(int model, char *path, size_t size);
