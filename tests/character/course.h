// One character in an engine of its own, for the tests of this folder.
#pragma once

#include "daemon/engine/engine.h"
#include "tests/map/fixtures.h"
#include "tests/support/check.h"
#include "world/command.h"

#define HALF_HEIGHT 0.9
#define HALF_WIDTH 0.3

// The handle of the character that `spawn` makes.
enum { HERO = 1 };

// Takes over `map`, which may be NULL, and ends the course before. The last one ends with the test.
void course_start(struct map *map, double rate);

struct engine *course_engine(void);
void submit(struct command command);
void set_number(uint64_t handle, enum property property, double value);
void set_vector(uint64_t handle, enum property property, vec3 value);

uint64_t add_body(enum body_kind kind, struct shape_spec spec, vec3 centre, vec3 angles);
uint64_t add_block(vec3 min, vec3 max);
uint64_t add_medium(enum medium medium, vec3 min, vec3 max);

// Adds two triangles, given in order around the rim, as a model of their own.
void add_quad(struct map_builder *builder, vec3 a, vec3 b, vec3 c, vec3 d);

// With its feet at `at`.
void spawn(vec3 at, enum rules rules);
const struct body *hero(void);
vec3 feet(void);

// Runs so many twentieths of a second, and returns how far the last one moved the character.
vec3 run_ticks(int ticks);

// Events since the start, or since they were last forgotten.
int count_events(enum event_kind kind);
struct event last_event(enum event_kind kind);
void forget_events(void);
