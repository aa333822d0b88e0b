// One space for a test: a state, an engine and a navigator, driven as the daemon drives them, on one thread.
#pragma once

#include "daemon/engine/engine.h"
#include "daemon/nav/navigator.h"
#include "daemon/nav/questions.h"
#include "daemon/space/nav_notes.h"
#include "world/goal.h"

struct trip {
    struct map *map;
    struct model_cache *models;
    struct state *state;
    struct engine *engine;
    struct atlas *atlas;
    struct navigator *navigator;
    struct nav_notes notes;
    uint32_t serial;
    int ticks;
    int tiles_a_tick; // No limit at first.
    int tiles_built, tiles_cut;
    double tile_seconds, steering_seconds; // Of this thread.
};

extern struct trip trip;

// Takes the map.
void trip_open(struct map *map, size_t cache_bytes);
void trip_open_flat(void);
void trip_close(void);

// The command must be applied.
void trip_apply(struct command command);

// Each gives the new body's handle.
uint64_t trip_add(struct body body);
uint64_t trip_block(vec3 low, vec3 high);
uint64_t trip_zone(vec3 low, vec3 high, enum medium medium);
uint64_t trip_character(vec3 feet);
struct body trip_character_body(vec3 feet, double width, double height);

// Solid steps from `foot`, the middle of the lowest edge, along a level direction of unit length.
void trip_stairs(vec3 foot, vec3 along, double width, int steps, double rise, double tread);

const struct body *trip_body(uint64_t handle);
vec3 trip_feet(uint64_t handle);

void trip_go_to(uint64_t handle, vec3 place, double range);
void trip_follow(uint64_t handle, uint64_t target, double range);

void trip_tick(void);

// Ticks while the goal's status is `going`, and gives the status.
enum goal_status trip_finish(uint64_t handle, double seconds_limit);

// Asks until the answer is no longer pending. The points are good until the next call.
enum walk_outcome trip_ask(enum method method, struct walk_query query, const walk_point_list **points);

// The corners of a character's path; good until the next call.
size_t trip_path(uint64_t handle, const vec3 **corners);

// Whether the map or a static lies across the segment.
bool trip_is_blocked(vec3 from, vec3 to);

// The height of the first of those within `depth` below the point, or else `fallback`.
double trip_ground(vec3 point, double depth, double fallback);
