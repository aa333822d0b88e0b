// What the solver is given, and what it finds. The structs are blocks of eight floats, which the kernel moves
// to and from its lanes.
#pragma once

#include "common/vec.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    float x, y, z;
} float3;

static inline float3 to_float3(vec3 v) {
    return (float3){(float)v.x, (float)v.y, (float)v.z};
}

static inline vec3 from_float3(float3 v) {
    return v3(v.x, v.y, v.z);
}

struct solver_velocity {
    float3 linear, angular;
    float unused[2];
};

struct solver_body {
    struct solver_velocity velocity;  // In: after this step's forces. Out: at the end of the step.
    struct solver_velocity start;     // In: before those forces.
    struct solver_velocity direction; // Scratch for NNCG, as `start` is once it has been read.
    struct solver_velocity push;      // Out: the pseudo-velocity that only takes it out of other bodies.
    struct solver_velocity move;      // Out: what carries it to the end of the step.
    float inverse_mass, inverse_mass_z;
    float inverse_inertia[6]; // About the world's axes: xx, xy, xz, yy, yz, zz.
};

enum { MANIFOLD_POINTS = 4 };

// The gap of a point that is not in use.
#define NO_POINT_GAP 1e9f

struct impulses {
    float normal[MANIFOLD_POINTS];
    float3 friction; // On a, at the middle of the points that touch.
    float twist;
};

// Up to four points with one normal, between bodies a and b.
struct manifold {
    float3 normal; // From b towards a.
    float friction;
    float3 arm_offset; // Added to a point's arm, gives its arm from the centre of b.
    float bounce;
    struct {
        float3 arm; // From the centre of a.
        float gap;
    } points[MANIFOLD_POINTS];
    struct impulses impulses; // Of the last step, for the warm start.
    float3 rolling;           // The angular impulse of rolling resistance on a, for the warm start too.
    float rolling_arm;        // Times the load, the most that rolling resistance gives.
    float slop;               // An overlap this deep is left alone.
    float time;               // The fraction of the step at which the points meet.
    uint8_t count;
    bool touching; // It has carried an impulse since it began.
    bool struck;   // The last step was an impact.
};

struct solver_result {
    struct impulses impulses;
    float load;            // The sum of the normal impulses.
    float closing;         // The speed at which the points met.
    float error;           // The change of velocity that the last pass still made.
    float struck, sliding; // 0 or 1.
    float3 rolling;
};

struct solver_contact {
    struct manifold *manifold;
    uint32_t a, b; // Into the bodies. Only b may be immovable, and body 0 is the ground.
};

enum solver_stage { STAGE_VELOCITY = 1, STAGE_POSITION = 2, STAGE_RESTITUTION = 4 };

// What a pass did to the velocities: the sum of the squares by mass, and the largest.
struct coupling_change {
    float residual, error;
};

// Other constraints on the bodies, which are solved in turn with the contacts.
struct solver_coupling {
    // Solves them once, on `push` in the position stage and else on `velocity`. That has just gone on by
    // `beta` times what the last pass did to it; see passes.h.
    struct coupling_change (*pass)(const struct solver_coupling *coupling, enum solver_stage stage,
                                   float beta);
    // Lets them revise their targets for the present velocities. True if those need solving again.
    bool (*aim)(const struct solver_coupling *coupling);
    // These come before and after the position stage, even if it is left out. True if they need it.
    bool (*begin_positions)(const struct solver_coupling *coupling);
    void (*end_positions)(const struct solver_coupling *coupling);
};

struct solver_task {
    struct solver_body *bodies;
    const struct solver_contact *contacts;
    struct solver_result *results; // One for each contact, and one to spare.
    const uint32_t *islands;       // For each body: which it is in, from 1; 0 if it is immovable.
    size_t body_count, contact_count, island_count; // With body 0 and island 0.
    float step, bounce_speed;
    int passes, rebound_passes; // At most; it stops once they change nothing.
    const atomic_bool *abandon; // Once true, the solver returns soon, and its results mean nothing.
    const struct solver_coupling *coupling; // Or NULL. With one, there is only island 1.
};

// Bounds on a wide contact and on one lane of it, for any processor.
enum { SOLVER_WIDE_BYTES = 7168, SOLVER_LANE_BYTES = SOLVER_WIDE_BYTES / 8 };
