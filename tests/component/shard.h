// A stand-in server with one gamemode, and short ways to say what most tests of the component do.
#pragma once

#include "protocol/records.h"
#include "tests/host/host.h"
#include "tests/host/script_words.h"

// A server whose queries outwait a busy machine. Set more keys, then call shard_start().
struct host *shard_prepare(struct host_options options);
struct shard shard_start(struct host *host);

// The two in one: with a private daemon, or in the space "pitch" of a separate one.
struct shard shard_alone(void);
struct shard shard_join(const struct host_daemon *daemon, const char *name);

// A TCP port of the loopback address.
int free_port(void);

// A static box, 200 m wide, whose top is at z = 0.
int add_floor(struct shard shard);

// Each weighs 1 kg, shows nothing, and has no damping. The ball's radius is 0.5 and the crate's side 1.
int add_ball(struct shard shard, vec3 position);
int add_crate(struct shard shard, vec3 position);

// A ball with no gravity.
int add_drifter(struct shard shard, vec3 position, vec3 velocity);

// A cube.
int add_zone(struct shard shard, vec3 position, double side);

vec3 position_of(struct shard shard, int id);
vec3 velocity_of(struct shard shard, int id);
bool is_valid(struct shard shard, int id);
bool is_moving(struct shard shard, int id);
bool is_connected(struct shard shard);
int count_events(struct shard shard, const char *name);

// The id of the body whose extra 0 is `tag`, or NO_ID. It looks at the ids below `ids`.
int find_tagged(struct shard shard, int tag, int ids);

// What a small ball meets on its way down through (x, y), from z = 50. It always asks the daemon.
struct probe {
    bool hit;
    int type, id;
    double z; // Of the surface.
};
struct probe probe_down(struct shard shard, double x, double y, int world);

// Runs until the daemon has simulated that long, however slow the machine is.
void simulate(struct shard shard, double seconds);

// Saves a map with two models: MAP_GROUND_MODEL, a sheet placed at z = 0, and MAP_CRATE_MODEL, a cube of 2 m
// that is placed at (20, 0, 1). Gives its path.
enum { MAP_GROUND_MODEL = 1000, MAP_CRATE_MODEL = 1001 };
const char *save_small_map(void);
