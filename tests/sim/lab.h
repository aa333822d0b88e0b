// A sim for a test, with short ways to fill it and to read what it reported. Positions are relative to the
// lab's origin, so that one test can run anywhere in the world.
#pragma once

#include "common/random.h"
#include "common/rotation.h"
#include "daemon/engine/step/sim.h"
#include "tests/map/fixtures.h"
#include "tests/support/check.h"
#include "world/command.h"

#define GRAVITY 9.81
#define STEP (1.0 / 60)
#define GROUND_FRICTION_OF_MAP 0.2

enum ground { GROUND_NONE, GROUND_MAP, GROUND_BOX, GROUND_STATIC_MESH };

struct lab {
    struct sim *sim;
    struct map *map;
    vec3 origin;
    uint64_t ground; // The static that is the ground, or 0.
    double ground_friction;
    uint64_t last_handle;
    struct sim_output output;   // Of the last step.
    ARRAY(struct event) events; // Since the lab was opened, or since the test emptied it.
    ARRAY(struct hull *) hulls; // Freed with the lab, as are the models.
    ARRAY(struct map_model *) models;
};

// Where a test runs.
struct site {
    enum ground ground;
    vec3 origin;
    const char *name;
};

enum { SITE_COUNT = 4 };

// On the map and on a static box, at the origin and at x = y = 2900.
struct site site_at(int index);

struct physics_settings lab_settings(void);

// Takes over `map`, which may be NULL.
struct lab lab_on_map(struct map *map, struct physics_settings settings);
struct lab lab_empty(void);

// Ground 80 m square through the origin, turned by `tilt`. A mesh has cells of 2 m.
struct lab lab_tilted(struct site site, quat tilt);
struct lab lab_at(struct site site);
struct lab lab_flat(void);

// Ground that falls towards +x. `tilt` gets its rotation.
struct lab lab_on_slope(struct site site, double degrees, quat *tilt);

void lab_close(struct lab *lab);

struct body moving(struct shape_spec shape, vec3 position);
struct body undamped(struct shape_spec shape, vec3 position);
struct body fixed(enum body_kind kind, struct shape_spec shape, vec3 position);
struct shape_spec cube_spec(double size);

// These give the body a handle, and return it.
uint64_t lab_add(struct lab *lab, struct body body);
uint64_t lab_add_shape(struct lab *lab, struct body body, struct shape shape);
uint64_t lab_add_hull(struct lab *lab, struct body body, const vec3 *points, size_t count);
uint64_t lab_add_box_hull(struct lab *lab, struct body body); // Of the corners of the body's box.
uint64_t lab_add_mesh(struct lab *lab, struct body body, const struct map_model *model);
uint64_t lab_add_triangle(struct lab *lab, vec3 a, vec3 b, vec3 c);

// The command must pass command_check.
void lab_apply(struct lab *lab, struct command command);
void lab_set(struct lab *lab, uint64_t handle, enum property property, double value);
void lab_set_vector(struct lab *lab, uint64_t handle, enum property property, vec3 value);
void lab_destroy(struct lab *lab, uint64_t handle);
void lab_travel(struct lab *lab, uint64_t handle, vec3 to, quat rotation, double speed);
void lab_pose(struct lab *lab, uint64_t handle, vec3 position, vec3 velocity);

void lab_step(struct lab *lab);
void lab_run(struct lab *lab, double seconds);

// Steps until the sim is idle, and returns how long that took. Fails the test after `limit` seconds.
double lab_settle(struct lab *lab, double limit);

const struct body *lab_body(const struct lab *lab, uint64_t handle);
vec3 lab_position(const struct lab *lab, uint64_t handle);
aabb lab_bounds(const struct lab *lab, uint64_t handle); // Exact, for any shape but a mesh.

// A `subject` of 0 stands for any.
int lab_count(const struct lab *lab, enum event_kind kind, uint64_t subject);
const struct event *lab_event(const struct lab *lab, enum event_kind kind, uint64_t subject); // The first.

// A player's or a vehicle's client: it goes straight on, and a pose arrives every 30 ms with jitter.
struct client {
    uint64_t handle;
    vec3 start, velocity;
    struct random random;
    double now, sent, arrives;
};

// Delivers the poses that are due, and takes one step.
void lab_step_client(struct lab *lab, struct client *client);
