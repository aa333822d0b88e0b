// The daemon's engine, the component's follow/ and omp/, and the stand-in host in one process and in
// simulated time. Only the socket and the mirror are stood in for. The binding starts only once in a process,
// so a second rig needs rig_apart().
#pragma once

#include "daemon/engine/engine.h"
#include "tests/host/host.h"
#include "world/command.h"

// The server sleeps for 5 ms between ticks, so they drift against the steps. A step reaches it at the first
// tick that is this long after the step was due.
#define RIG_TICK_SECONDS 0.00507
#define RIG_DELIVERY_SECONDS 0.001

enum { RIG_IDENTITY = 7, RIG_MODEL = 1271 };

// All zeros gives the defaults, on a flat mesh at z = 0 around `origin`.
struct rig_options {
    vec3 origin;
    const struct map *map;
    int max_updates, acks_limit;
    double rate, sync_horizon, draw_distance;
    bool streamer, large_object_pool;
    bool nearby, show_to_npcs;
    int player_objects;
    double stream_distance;
};

struct rig_body {
    struct body body; // As the server knows it. The handle is 0 once it is destroyed.
    transform before; // Its pose one step before.
    double born, still_since;
    uint64_t moved_in; // The last step that gave it a motion.
};

struct rig {
    struct host *host;
    struct host_script *script;
    struct engine *engine; // NULL while the daemon is away.
    struct physics_settings settings;
    const struct map *map;
    struct map *own_map;
    const struct hull *hull;         // For every body whose shape is a hull.
    const struct compound *compound; // The same.
    ARRAY(struct rig_body) bodies;   // By id; no id is reused.

    uint64_t step;
    struct step_result result; // Of that step.
    move_list moves;           // All that were planned.
    ARRAY(struct move_report) reports;
    struct move_budget budget;
    bool watched;
    struct viewer_state viewers[SHARD_VIEWERS_LIMIT]; // As the daemon last heard.

    // The first runs after each step, the second where scripts would in each tick.
    void (*on_step)(void *context);
    void (*on_tick)(void *context);
    void *step_context, *tick_context;
};

extern struct rig rig;

void rig_start(struct rig_options chosen);
void rig_stop(void);

// Calls `run` in a child process, and copies `size` bytes of `data` back. If the child fails, so does this
// process.
void rig_apart(void (*run)(void *data), void *data, size_t size);

double rig_now(void);
double rig_step_time(uint64_t step);
void rig_tick(void);
void rig_run(double seconds);

// Runs until the body sleeps, and for as long again as its object needs to glide. False if that takes too
// long.
bool rig_run_to_rest(int id, double seconds);

// The daemon dies, and a new one is told the bodies as the server knows them.
void rig_lose_daemon(void);
void rig_restore_daemon(void);

// Bodies with the defaults and RIG_MODEL, to be changed and then given to rig_create().
struct body rig_ball(double radius, vec3 position);
struct body rig_box(vec3 size, vec3 position);
struct body rig_wall(vec3 size, vec3 position);
struct body rig_character(vec3 position);

int rig_create(struct body body);
void rig_destroy(int id);
struct body *rig_body(int id);
int rig_id(uint64_t handle);

// As a script here would. Each fills in the handle.
void rig_set(int id, enum property property, double value);
void rig_set_vector(int id, enum property property, vec3 value);
void rig_set_rotation(int id, quat rotation);
void rig_write(const struct command *command);

// The same from another shard: this server hears of it only through the daemon.
void rig_write_elsewhere(const struct command *command);

int rig_object(int id);
