// A mechanism is the free bodies that joints tie to each other, with those joints. It is solved exactly, by
// factoring its matrix, because passes over single joints let a chain come apart under a heavy load.
//
// A step is: mechanism_lend; fill in the bodies; mechanism_begin; mechanism_solve, or the contact solver with
// a coupling; mechanism_review, which may ask for all that again; mechanism_finish.
#pragma once

#include "world/joint.h"

#include <stdatomic.h>

struct mechanism;

struct twist {
    vec3 linear, angular;
};

struct mechanism_body {
    vec3 centre;
    quat rotation;
    struct twist start;    // Before this step's forces.
    struct twist velocity; // In: after them. Out: at the end of the step.

    // Of a free body only.
    double mass;
    const mat3 *inertia, *inverse_inertia; // Of one kilogram, in its own axes.
    bool planar;
    bool touches;          // It has contacts, so it may be moved only a little without asking them.
    bool pinned;           // It is to stay where it is, in mechanism_assemble.
    uint32_t solver_index; // For a coupling.

    struct twist move, push; // Out: as in a solver_body.
};

struct mechanism_joint {
    const struct joint *record; // Outlives the mechanism.
    uint64_t handle;
    uint32_t bodies[2];
    vec3 arms[2];         // From each body's centre to its anchor, in its axes.
    double force, torque; // Out, of mechanism_review.
    bool broken;          // Set it, and the joint does nothing from the next mechanism_begin.
};

// The first `free_count` bodies are free, and the rest are immovable. Joints that are near each other should
// be so in the list, which is copied. Of the records only the limits, motor, spring and length may change
// afterwards, and not whether a ball joint is limited. Once `abandon` is true, all calls return soon and find
// nothing of use.
struct mechanism *mechanism_create(uint32_t free_count, uint32_t body_count,
                                   const struct mechanism_joint *joints, uint32_t joint_count,
                                   const atomic_bool *abandon);
void mechanism_destroy(struct mechanism *mechanism);
size_t mechanism_bytes(const struct mechanism *mechanism);

// What it needs only while it is solved is in memory that mechanisms take turns at, and that so stays in the
// cache. That holds its bodies too, so lend it `mechanism_room` bytes before filling them in.
size_t mechanism_room(const struct mechanism *mechanism);
void mechanism_lend(struct mechanism *mechanism, void *memory);

// Hints that it will be solved: first with `soon` false, and then true.
void mechanism_prefetch(const struct mechanism *mechanism, bool soon);

struct mechanism_body *mechanism_bodies(const struct mechanism *mechanism);
struct mechanism_joint *mechanism_joints(const struct mechanism *mechanism);

// Call it when a record has changed.
void mechanism_forget(struct mechanism *mechanism);

// False if it has too many loops to be factored whole. It then needs the passes of a coupling.
bool mechanism_is_exact(const struct mechanism *mechanism);

void mechanism_begin(struct mechanism *mechanism, double step);
void mechanism_solve(struct mechanism *mechanism);

// False if the loads came out so far above those that it was prepared for that the result is unstable.
bool mechanism_review(struct mechanism *mechanism);

// Closes the gaps that the step would leave, and sets `push`.
void mechanism_finish(struct mechanism *mechanism);

// Whether a motor is getting anywhere, however slowly.
bool mechanism_is_driving(const struct mechanism *mechanism);

// These two are for outside a step, as after a teleport, and make it forget the loads of the last.
// Whether the joints hold with the bodies as they are filled in.
bool mechanism_holds(struct mechanism *mechanism, double step);

// Moves the free bodies' `centre` and `rotation` towards where the joints hold; the lighter a body, the
// further. False if it did not get there.
bool mechanism_assemble(struct mechanism *mechanism, double step);

// Products of blocks since the last call. For tests of cost.
size_t mechanism_take_work(struct mechanism *mechanism);
