// The rigid bodies of one space. It knows no clock and no socket: the same commands between the same
// steps give the same bits. One thread uses a sim at a time; different sims share nothing that changes.
#pragma once

#include "common/array.h"
#include "daemon/engine/collide/shape.h"
#include "daemon/engine/step/budget.h"
#include "daemon/engine/step/crew.h"

struct sim;

// Pairs of a zone and a body that is inside it. Past this, no more bodies enter.
enum { ZONE_PAIRS_LIMIT = 1 << 20 };

// A step appends to these, and the caller empties them.
struct sim_output {
    // One for each moving object that was awake, the step in which it fell asleep included, and for each
    // static or zone that travelled. None for players, vehicles, actors or characters.
    ARRAY(struct motion) motions;
    ARRAY(struct event) events;
    // Characters near which a static, a zone or the map has changed since the last step. May repeat.
    ARRAY(uint64_t) disturbed;
    ARRAY(struct joint_load) loads; // One for each joint whose bodies were awake.
};

// `map` may be empty but not NULL, and outlives the sim.
struct sim *sim_create(const struct map *map, const struct physics_settings *settings);
void sim_destroy(struct sim *sim);

// It starts with no limit and no flag, and lasts as long as the sim.
struct budget *sim_budget(const struct sim *sim);

// Bytes, with the budget's lists and without its `others`. Takes constant time.
size_t sim_memory(const struct sim *sim);

// There is none at first. Only a step with many bodies awake calls on it.
void sim_set_crew(struct sim *sim, struct crew crew);

// Solves with the code for old processors, even on a new one.
void sim_avoid_avx2(struct sim *sim);

// Takes a command that passed command_check; `shape` is for COMMAND_CREATE. One about a body that is
// gone, or that it does not fit, is ignored. COMMAND_INSIDE may name bodies that come before the next step.
void sim_apply(struct sim *sim, const struct command *command, const struct shape *shape);

// Wakes now what the commands so far have left for the next step to wake.
void sim_finish_commands(struct sim *sim);

void sim_step(struct sim *sim, struct sim_output *output);

// True if steps would change and report nothing until the next command.
bool sim_is_idle(const struct sim *sim);

// Awake moving objects, and the statics, zones, vehicles and actors that are in motion.
uint32_t sim_active_count(const struct sim *sim);

// The body as it is now, or NULL. Valid until the next command or step.
const struct body *sim_body(const struct sim *sim, uint64_t handle);
const struct shape *sim_shape(const struct sim *sim, uint64_t handle);

// Visits, in an order that repeats from run to run, at least the parts that touch `box` and that a body
// in that world and interior meets. `mask` holds COLLIDE flags; water is not a part. Among hundreds of bodies
// at one spot it leaves some out; see lookup.c.
bool sim_visit_parts(const struct sim *sim, aabb box, int32_t world, int32_t interior, uint32_t mask,
                     part_visitor *visit, void *context);

// The same for the zones whose medium is not MEDIUM_NONE.
bool sim_visit_media(const struct sim *sim, aabb box, int32_t world, int32_t interior, part_visitor *visit,
                     void *context);

// Visits the statics, zones, vehicles and actors that the next step will move.
void sim_visit_movers(const struct sim *sim, void (*visit)(void *context, const struct body *body),
                      void *context);

// The building removals in force, for asking the map directly.
const struct map_removals *sim_removals(const struct sim *sim);

// To the sim a character is a player whose shape is a box, that zones notice and that is hit as an
// object. This is its COMMAND_POSE. sim_body gives back this position and velocity, while the box follows.
void sim_drive_character(struct sim *sim, uint64_t handle, vec3 position, vec3 velocity);

struct sim_contact {
    struct party other;
    vec3 point, normal; // The normal points at the body that was asked about.
    double distance, impulse;
};

void sim_visit_contacts(const struct sim *sim, uint64_t handle,
                        void (*visit)(void *context, const struct sim_contact *contact), void *context);

// The joints that act, in an order that repeats from run to run.
void sim_visit_joints(const struct sim *sim, void (*visit)(void *context, const struct joint *joint),
                      void *context);

// Those of one body, until the visitor returns false.
void sim_visit_joints_of(const struct sim *sim, uint64_t handle,
                         bool (*visit)(void *context, const struct joint *joint), void *context);

// Whether it is a body that joints move; and whether a joint says that two bodies do not meet.
bool sim_is_jointed(const struct sim *sim, uint64_t handle);
bool sim_keeps_apart(const struct sim *sim, uint64_t a, uint64_t b);

// Why the body last woke, in a few words, with the body that woke it or 0.
const char *sim_wake_reason(const struct sim *sim, uint64_t handle, uint64_t *waker);

// Every zone and body for which `entered` has been reported and `left` has not.
void sim_visit_zone_members(const struct sim *sim, void (*visit)(void *context, struct zone_member member),
                            void *context);
