// Discs of one mass that slide on a table, in two dimensions and apart from the space. A run computes a whole
// shot, from event to event. All is in single precision, as in 3DAndreas, so that a shot ends as it did
// there.
#pragma once

#include "common/array.h"

#include <stdint.h>

// For each table. Past one of the first three, an addition is refused; at one of the others, a run ends.
enum {
    TABLE_DISCS_LIMIT = 1024,
    TABLE_WALLS_LIMIT = 4096,
    TABLE_POCKETS_LIMIT = 1024,
    RUN_STEPS_LIMIT = 1 << 16,
    RUN_TESTS_LIMIT = 1 << 24, // Of one disc against a disc, a wall or a pocket.
};

typedef struct {
    float x, y;
} vec2f;

struct disc {
    vec2f position;
    float radius, bounce;
    bool on_table;
};

struct disc_wall {
    vec2f from, to;
    float bounce, keep; // The shares of the speed across it and along it that a disc leaves with.
};

struct disc_pocket {
    vec2f position;
    float radius;
};

// The values are those of A3D_DISC_STEP.
enum disc_step_kind { DISC_STEP_MOVE, DISC_STEP_DISC, DISC_STEP_WALL, DISC_STEP_POCKET };

// A point at which a disc's velocity changes.
struct disc_step {
    int32_t disc;
    enum disc_step_kind kind;
    int32_t milliseconds;
    vec2f position;
    int32_t next, other; // Its following step, and the disc, wall or pocket that it met; or -1.
    float speed;         // At which it met a disc or a wall.
};

typedef ARRAY(struct disc_step) disc_step_list;

struct disc_table {
    // Every `period` seconds a speed s loses (rolling + damping * s) * period, and is 0 if no more than
    // `stop` is left.
    float rolling, damping, stop, period;
    ARRAY(struct disc) discs;
    ARRAY(struct disc_wall) walls;
    ARRAY(struct disc_pocket) pockets;
    disc_step_list steps; // Of the latest run, in order of time.
};

void disc_table_free(struct disc_table *table);

struct disc_shot {
    size_t disc; // One that is on the table.
    vec2f velocity;
    float seconds; // The run ends at the first event from then on,
    size_t steps;  // or before it could need more steps than this, which is at least 4 for each disc.
};

enum disc_run_result {
    DISC_RUN_DONE,
    DISC_RUN_CUT, // One of this file's limits ended it early.
    // These two change nothing.
    DISC_RUN_OVERFLOW,
    DISC_RUN_NO_MEMORY,
};

// Replaces the table's steps, and leaves each disc where it ends.
enum disc_run_result disc_table_run(struct disc_table *table, const struct disc_shot *shot);
