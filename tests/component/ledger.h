// A server that holds every kind of state, with a record of what it should be that the component has no part
// in.
#pragma once

#include "common/random.h"
#include "tests/component/shard.h"

// Saves a map of cubes of 2 m that stand on z = 0, with no ground, and gives its path. Their model is
// CUBE_MODEL.
enum { CUBE_MODEL = 1000 };
const char *save_cubes(int count);
vec3 cube_centre(int cube);

// A3D_RemoveBuilding or A3D_RestoreBuilding of one cube.
void change_cube(struct shard shard, int cube, int world, bool removed);
// By a ray that asks the daemon, or by one that may stay in the server. It must be answered.
bool cube_stands(struct shard shard, int cube, int world, bool ask_daemon);

enum { LEDGER_WORLDS = 3, LEDGER_BODIES = 24, LEDGER_IDS = 4096 };

struct ledger {
    struct shard shard;
    struct random dice;
    int number, cubes, last_tag;
    bool (*removed)[LEDGER_WORLDS]; // By cube, of those that are this ledger's.
    struct ledger_body {
        int id, tag, extra, world;
        vec3 position;
        double mass; // 0 unless it moves.
    } bodies[LEDGER_BODIES];
    int tower, lift, travels, walker, shown, dynamic_object;
    int frozen, asleep, falling, curving, ghost, thrown;
    struct host_entity *actor;
};

// Joins the space "pitch" of a daemon whose map has at least `(number + 1) * cubes` cubes.
void ledger_open(struct ledger *ledger, const struct host_daemon *daemon, int number, int cubes);
void ledger_close(struct ledger *ledger);

// Makes a few random changes.
void ledger_change(struct ledger *ledger);

// Waits for the daemon, and counts what is not as the record says. Each fault is printed.
int ledger_audit(struct ledger *ledger, const struct host_daemon *daemon);

// Kills the daemon and starts it, `kills` times, while all the ledgers change. Most kills come within a few
// frames of a greeting. Returns how many came before every server had caught up.
int ledgers_endure(struct ledger *ledgers, int count, struct host_daemon *daemon, int kills);
