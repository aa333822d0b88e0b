// One body as the simulation holds it.
#pragma once

#include "daemon/engine/collide/shape.h"
#include "daemon/engine/joint/mechanism.h"
#include "daemon/engine/solve/solver.h"
#include "daemon/engine/step/broad_phase.h"
#include "daemon/engine/step/islands.h"
#include "daemon/engine/step/tumble.h"
#include "world/traits.h"

// Which tree a body is in, and how a step treats it.
enum motion_type {
    MOTION_DYNAMIC,
    MOTION_DRIVEN,    // Players and characters: they have a mass, but meet only moving objects.
    MOTION_KINEMATIC, // Statics, vehicles, actors and what is carried: nothing pushes them.
    MOTION_SENSOR,
    MOTION_TYPES
};

struct motion_traits {
    bool has_mass;          // In motion it is in the awake list; the other types are then movers.
    uint32_t collide_flags; // Of all the kinds that have this type.
};

#define MOTION_ROWS(ROW)                                                             \
    ROW(MOTION_DYNAMIC, true, COLLIDE_OBJECTS)                                       \
    ROW(MOTION_DRIVEN, true, COLLIDE_OBJECTS | COLLIDE_PLAYERS)                      \
    ROW(MOTION_KINEMATIC, false, COLLIDE_STATIC | COLLIDE_VEHICLES | COLLIDE_ACTORS) \
    ROW(MOTION_SENSOR, false, 0)
TRAITS_COMPLETE(MOTION_ROWS, MOTION_TYPES);

static const struct motion_traits motion_traits[] = {MOTION_ROWS(TRAITS_ROW)};

// A convex part of the map or of a kinematic body, near an awake moving object.
struct static_candidate {
    aabb bounds;
    struct convex convex;
    vec3 normal; // Of a triangle.
    struct party party;
    float friction, bounce;
    const struct rigid *mover; // Its body, if that is in motion; the candidate then lasts for one step.
};

// A contact with one or more static candidates.
struct static_contact {
    struct manifold manifold;
    struct party party;
    const struct rigid *mover; // Good only within the step.
};

// Two bodies with a mass whose tree boxes overlap.
struct pair {
    uint32_t step;            // The last in which it was looked at; 0 for never.
    uint32_t places[2];       // In the lists of a and b.
    bool counted[2];          // It counts towards that body's limits on pairs and contacts.
    bool of_compound;         // Either is one. It then has `manifolds` in place of `manifold`.
    struct rigid *a, *b;      // The smaller is a.
    struct manifold manifold; // With no points, its normal is the axis that last kept them apart.
    ARRAY(struct manifold) manifolds;
};

// How many of its manifolds have points.
static inline size_t pair_manifold_count(const struct pair *pair) {
    return pair->of_compound ? pair->manifolds.count : pair->manifold.count > 0;
}

static inline struct manifold *pair_manifold(struct pair *pair, size_t index) {
    return pair->of_compound ? &pair->manifolds.items[index] : &pair->manifold;
}

struct pair_link {
    struct rigid *other;
    struct pair *pair;
    bool has_points; // The pair's manifold has points.
};

// Names a zone that may be gone by now.
struct zone_link {
    uint32_t index;
    uint64_t generation;
};

// The last pose of a player, a vehicle, an actor or a character.
struct drive {
    vec3 position, velocity;
    quat rotation;
    double age;

    // How far the velocities in its poses can be believed; see drive.c.
    double trusted_speed, claimed_speed;
    vec3 heading;             // Of the claimed velocity.
    double promised, covered; // Metres of late: by those velocities, and by the positions.
    uint32_t step_number;     // When the pose came.

    // Of a vehicle with a shape of its own: the first filter of its error, as a velocity, and that of its
    // turn.
    vec3 easing;
    quat aim;
};

// What a holder's riders have had of its motion; see riders.c.
struct ride {
    struct twist twist;        // As contacts saw it in the last step.
    vec3 claimed, eased, felt; // The velocity of its poses, and that after one filter and after two.
    bool trusted;              // Its positions bore that out.
    bool owes_stop;            // It stays a mover until it has stopped its riders too.
    uint32_t let_go_step;      // Of a body that was carried: the first step without its carrier.
};

// A part of a compound, where it is now.
struct rigid_part {
    struct convex convex;
    aabb bounds;
};

struct rigid {
    enum motion_type type;
    uint32_t index;          // Among the sim's bodies.
    uint32_t slot;           // In the sim's list of awake bodies or of movers, or NOWHERE.
    uint32_t pair_count;     // Pairs with bodies that are not much smaller.
    uint32_t touching_count; // Those of them that have touched in this step.
    uint32_t contact_count;  // Its contacts through pairs in this step, of any size.
    uint32_t joint_count;
    struct linkage *linkage; // Of a free body with joints, once it has been awake.
    uint64_t mark;           // Scratch for set operations.
    bool stale;              // Its static candidates must be gathered again.
    bool unpaired;           // It must look for pairs again.
    bool crowded;            // It has more neighbours than a real heap gives, and keeps only a few pairs.
    bool candidates_cut;     // A limit left some of its static candidates out.
    bool steady;             // Its contacts can be kept, as it has hardly moved. Of a mover: it stands still.
    bool supported;          // In the last step a constraint carried an impulse, and none was an impact.
    bool balanced;           // The last step showed no force that would set it going.
    bool held;               // A sweep kept it from moving at all in the last step.
    bool wet, sunk;          // In water; stopped by the floor.
    bool zones_pending;      // It is in the sim's list of bodies to check against the zones.
    bool stop_pending;       // A command put it to sleep, and no motion has said so yet.
    bool sheltered; // A carried body walls it in. It then meets only moving objects that are not frozen.
    bool disturbed; // It is in the sim's list of disturbed characters.

    aabb reach;           // Holds it throughout this step, with the margin.
    aabb box;             // In the tree. Holds the reach.
    struct convex convex; // For a mesh, only the centre is set. For a compound, a box around its parts.
    vec3 offset;          // From the origin to the centre, in the body's frame.

    vec3 velocity, spin;   // After this step's forces. The record keeps those from before.
    vec3 motion;           // Where its centre is expected to go in this step.
    vec3 moved, turned;    // What it did in the last.
    double angular_margin; // How far this step's turn can bring its surface forward.
    double skin;           // Its share of the gap at which a contact begins.
    double margin;         // The skin, the angular margin, and what `motion` may be off by.
    double drift;          // How far it has moved since its contacts were made.
    double tolerance, inner_radius, outer_radius;
    double inverse_mass;
    struct inertia inertia; // Of one kilogram.
    double bounce_limit;    // Of an entity: no contact with it bounces more in this step.

    vec3 rest_centre; // Where it was `window_time` ago.
    quat rest_rotation;
    double window_time;
    double rest_time; // For how long it has been slow.
    vec3 last_change; // Of its velocity, in the last step.
    vec3 sleep_arms2; // For each of its axes, the square of the arm by which a turn about that counts as
                      // movement.

    ARRAY(struct pair_link) neighbours;
    ARRAY(struct static_candidate) candidates;
    ARRAY(struct static_contact) static_contacts;
    ARRAY(struct zone_link) zones; // Those that it has entered.

    struct broad_phase_proxy proxy;
    struct rigid_part *parts; // Of a compound; else NULL.
    struct shape shape;
    struct body record; // prefetch_rigid() covers it only up to `sync_error`, and the air.
    struct broad_phase_proxy
        frozen_proxy;    // A frozen body is in the kinematic tree too, and is met only there.
    uint64_t generation; // Tells it from earlier bodies with the same index.
    struct drive drive;
    struct ride ride;
    uint64_t holder;                // What it last rode on, or 0,
    uint32_t ridden_step;           // and when.
    uint32_t placed_step;           // The first after a script last put it somewhere, or 0.
    transform next;                 // Of a mover: where this step takes it.
    uint32_t travel_step;           // Of a zone: the step that `moved` is from.
    uint32_t member_count;          // Of a zone: the links to it.
    const struct joint_set *joints; // The sim's, if it has any in that.
    uint32_t teleport; // One more than its place among the teleports that joints must follow, or 0.
    const char *wake_reason;
    uint64_t waker;
};

static inline double aabb_extent(aabb box) {
    vec3 size = v3_sub(box.max, box.min);
    return max_of(size.x, max_of(size.y, size.z));
}

// The true form of any body but a mesh is this many convex parts.
static inline size_t rigid_part_count(const struct rigid *rigid) {
    return rigid->parts ? rigid->shape.compound->count : 1;
}

static inline const struct convex *rigid_convex(const struct rigid *rigid, size_t part) {
    return rigid->parts ? &rigid->parts[part].convex : &rigid->convex;
}

static inline double rigid_inner_radius(const struct rigid *rigid, size_t part) {
    return rigid->parts ? rigid->shape.compound->parts[part].inner_radius : rigid->inner_radius;
}

// With thousands awake, a step would spend most of its time waiting for memory.
static inline void prefetch(const void *start, size_t size) {
    enum { LINE = 64, MOST = 24 * LINE, TO_SECOND_LEVEL = 2 };
    for (size_t at = 0; at < size && at < MOST; at += LINE)
        __builtin_prefetch((const char *)start + at, 0, TO_SECOND_LEVEL);
    // Without this, GCC drops a function that does nothing but prefetch.
    __asm__ volatile("");
    if (size > 0)
        __builtin_prefetch((const char *)start + size - 1, 0, TO_SECOND_LEVEL);
}

static inline void prefetch_rigid(const struct rigid *rigid) {
    prefetch(rigid, offsetof(struct rigid, record.sync_error));
    prefetch(&rigid->record.air_drag, 2 * sizeof(double));
}

// Give it to rigid_free(). It is in no tree and no list.
struct rigid *rigid_create(const struct body *body, const struct shape *shape, double contact_distance);
void rigid_free(struct rigid *rigid);

// Bytes, without the pairs themselves.
size_t rigid_list_bytes(const struct rigid *rigid);

// Follows a change of the record's mass.
void rigid_update_mass(struct rigid *rigid);

// Puts the shape where the record says.
void rigid_place(struct rigid *rigid);

aabb rigid_bounds(const struct rigid *rigid);

// The COLLIDE flag that stands for it.
uint32_t rigid_flag(const struct rigid *rigid);

// In joints.c. Both have joints.
bool joint_keeps_apart(const struct rigid *a, const struct rigid *b);

// Whether a joint between them says that they do not meet.
static inline bool rigids_joined(const struct rigid *a, const struct rigid *b) {
    return a->joint_count > 0 && b->joint_count > 0 && joint_keeps_apart(a, b);
}

static inline bool rigid_meets_map(const struct rigid *rigid) {
    return (rigid->record.collisions & COLLIDE_MAP) && !rigid->sheltered;
}

// Whether a moving object meets a kinematic or frozen body.
bool rigid_meets_fixed(const struct rigid *rigid, const struct rigid *fixed);

// How far this step takes the point of a mover that is now at `point`.
vec3 rigid_motion_at(const struct rigid *mover, vec3 point, double step);

// Visits at least its parts that touch `box`.
bool rigid_visit_parts(const struct rigid *rigid, aabb box, part_visitor *visit, void *context);
