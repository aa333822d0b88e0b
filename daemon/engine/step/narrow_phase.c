// A floor is many parts, and the edges between them must not be felt. A convex body that lies on a face is
// wholly above that face's plane, so nothing in or under the plane can really touch it. That rule needs no
// knowledge of which parts are neighbours, so it holds across the seams of meshes and boxes too. It holds
// only for what is convex, so each part of a compound has a narrow phase of its own.
#include "daemon/engine/step/narrow_phase.h"

#include "daemon/engine/collide/support_face.h"

enum { DEFERRED_LIMIT = 256 };

// Cosines between normals.
#define ONE_PLANE 0.9999 // The collisions are merged.
#define NEAR_LEVEL 0.99  // A triangle under a plane may still carry the body.
#define NOT_A_RIM 0.9    // A face is too level to be the hidden side of the next floor tile.

// A face whose normal points down by more than this cosine is an underside, and this many metres into it is
// deep.
#define UNDERSIDE 0.75
#define PINNED_DEPTH 0.05

// Of one convex part of the body.
struct narrow_phase {
    const struct rigid *rigid;
    double step;
    const struct convex *convex;
    double outer_radius;
    struct approach approach; // To what stands still.
    aabb reach;               // Holds it throughout the step, with the margin.
    aabb bounds;              // Holds it now, and may be larger.
    struct collision_list *found;
};

// A body with a mass is not sure of its way, and if it is convex its own margin allows for its turn.
static struct approach approach_to(const struct narrow_phase *phase,
                                   const struct static_candidate *candidate) {
    const struct rigid *mover = candidate->mover;
    struct approach approach = phase->approach;
    if (!mover)
        return approach;
    bool has_mass = motion_traits[mover->type].has_mass, alone = has_mass && !mover->parts;
    double angular_margin =
        alone ? mover->angular_margin : v3_length(mover->spin) * phase->step * phase->outer_radius;
    approach.motion = v3_sub(
        approach.motion, alone ? mover->motion : rigid_motion_at(mover, phase->convex->centre, phase->step));
    approach.angular_margin += angular_margin;
    approach.margin += angular_margin;
    if (has_mass) {
        approach.margin += mover->margin - mover->angular_margin - phase->rigid->skin;
        approach.tolerance = min_of(approach.tolerance, mover->tolerance);
    }
    return approach;
}

static double gap_now(const struct static_collision *found) {
    return contact_set_gap(&found->collision.set) -
           found->collision.time * v3_dot(found->approach.motion, found->collision.normal);
}

static bool are_alike(const struct static_candidate *a, const struct static_candidate *b) {
    return a->mover == b->mover && a->party.type == b->party.type && a->friction == b->friction &&
           a->bounce == b->bounce;
}

static bool can_join(const struct static_collision *found, const struct static_candidate *candidate,
                     const struct collision *collision) {
    return v3_dot(found->collision.normal, collision->normal) > ONE_PLANE &&
           found->collision.on_face == collision->on_face && are_alike(found->candidate, candidate) &&
           found->collision.time == collision->time;
}

static void keep_if_near(struct collision_list *list, const struct static_collision *fresh) {
    if (list->count < COLLISIONS_LIMIT) {
        list->items[list->count++] = *fresh;
        return;
    }
    struct static_collision *furthest = list->items;
    for (struct static_collision *found = list->items; found < list->items + list->count; found++)
        furthest = gap_now(found) > gap_now(furthest) ? found : furthest;
    if (gap_now(fresh) < gap_now(furthest))
        *furthest = *fresh;
}

// The deeper of the two gives the normal.
static void join(struct static_collision *found, const struct static_collision *fresh) {
    const struct collision *collision = &fresh->collision;
    double tolerance = fresh->approach.tolerance;
    if (contact_set_gap(&collision->set) < contact_set_gap(&found->collision.set) - tolerance) {
        struct contact_set higher = found->collision.set;
        *found = *fresh;
        contact_set_merge(&found->collision.set, &higher, collision->normal, tolerance);
    } else {
        contact_set_merge(&found->collision.set, &collision->set, collision->normal, tolerance);
    }
}

static void add_collision(struct narrow_phase *phase, const struct static_candidate *candidate,
                          const struct approach *approach, const struct collision *collision) {
    struct collision_list *list = phase->found;
    struct static_collision fresh = {*collision, *approach, candidate};
    fresh.centre = v3_add_scaled(phase->convex->centre, approach->motion, collision->time);
    fresh.plane = v3_dot(v3_add(fresh.centre, collision->set.points[0].arm), collision->normal) -
                  collision->set.points[0].gap;
    for (struct static_collision *found = list->items; found < list->items + list->count; found++) {
        if (can_join(found, candidate, collision)) {
            join(found, &fresh);
            return;
        }
    }
    keep_if_near(list, &fresh);
}

// The shortest way out of a vehicle that has landed on a body may be down, where the ground is. So a body
// that is smaller than the vehicle, and deep in its underside, leaves level by the nearest side instead.
static void leave_by_side(const struct rigid *rigid, const struct convex *vehicle,
                          struct collision *collision) {
    if (collision->normal.z > -UNDERSIDE || rigid->outer_radius > v3_length(vehicle->half) ||
        contact_set_gap(&collision->set) > -max_of(rigid->inner_radius / 2, PINNED_DEPTH))
        return;
    double best = -INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        vec3 side =
            turned_towards(column(&vehicle->axes, axis), v3_sub(rigid->convex.centre, vehicle->centre));
        if (fabs(side.z) > UNDERSIDE)
            continue;
        vec3 normal = v3_normalize(v3(side.x, side.y, 0));
        double gap = gap_along(&rigid->convex, vehicle, normal);
        if (gap > best)
            *collision = (struct collision){normal, .set = {1, {{v3_splat(0), best = gap}}}};
    }
}

static void try_candidate(struct narrow_phase *phase, const struct static_candidate *candidate,
                          const struct approach *approach) {
    struct collision collision;
    if (!collide(phase->convex, &candidate->convex, approach, &collision))
        return;
    if (candidate->party.type == HIT_VEHICLE && candidate->convex.kind == CONVEX_BOX)
        leave_by_side(phase->rigid, &candidate->convex, &collision);
    add_collision(phase, candidate, approach, &collision);
}

static bool is_under(const struct static_collision *face, vec3 point) {
    return v3_dot(point, face->collision.normal) - face->plane <= 2 * face->approach.tolerance;
}

// A vehicle has no seam with anything else, and a body that is deep in its side must still feel the ground.
static bool may_hide(const struct static_collision *face, const struct static_candidate *other) {
    return face->collision.on_face && face->candidate->mover == other->mover &&
           (face->candidate->party.type != HIT_VEHICLE ||
            face->candidate->party.handle == other->party.handle);
}

// The face whose plane hides all of a triangle, or NULL.
static const struct static_collision *face_over(const struct narrow_phase *phase,
                                                const struct static_candidate *triangle) {
    const vec3 *corners = triangle->convex.corners;
    for (const struct static_collision *face = phase->found->items;
         face < phase->found->items + phase->found->count; face++)
        if (may_hide(face, triangle) && is_under(face, corners[0]) && is_under(face, corners[1]) &&
            is_under(face, corners[2]))
            return face;
    return NULL;
}

static void try_triangle(struct narrow_phase *phase, const struct static_candidate *triangle) {
    const struct static_collision *face = face_over(phase, triangle);
    if (!face) {
        struct approach approach = approach_to(phase, triangle);
        try_candidate(phase, triangle, &approach);
        return;
    }
    struct separation axis = {turned_towards(triangle->normal, face->collision.normal), gap_now(face), true};
    if (phase->convex->kind == CONVEX_SPHERE || v3_dot(axis.normal, face->collision.normal) < NEAR_LEVEL)
        return;
    struct convex moved = *phase->convex;
    moved.centre = face->centre;
    struct approach approach = face->approach;
    struct collision collision = {axis.normal, true, face->collision.time};
    clip_contacts(&moved, &triangle->convex, &axis, approach.tolerance, &collision.set);
    if (collision.set.count > 0)
        add_collision(phase, triangle, &approach, &collision);
}

// Of the face that is nearest to its centre.
static vec3 thinnest_way(const struct convex *hull) {
    const struct hull_face *face = hull->hull->faces;
    while (face->offset > hull->hull->inner_radius)
        face++;
    return mat3_mul(&hull->axes, face->normal);
}

static bool stay_apart_along(const struct convex *a, const struct convex *b, const struct approach *approach,
                             vec3 axis) {
    axis = turned_towards(axis, v3_sub(a->centre, b->centre));
    return gap_along(a, b, axis) > approach->margin + max_of(-v3_dot(approach->motion, axis), 0);
}

// Two compounds have thousands of pairs of parts, and most are far apart. The hulls of a hollow shape are
// slanting plates, which their boxes fit badly, and for which the full test is slow.
static bool is_out_of_reach(const struct narrow_phase *phase, const struct static_candidate *candidate,
                            const struct approach *approach) {
    if (!candidate->mover || !(phase->rigid->parts || candidate->mover->parts))
        return false;
    const struct convex *a = phase->convex, *b = &candidate->convex;
    return !aabb_overlaps(aabb_sweep(candidate->bounds, v3_neg(approach->motion)),
                          aabb_grow(phase->bounds, approach->margin)) ||
           (b->kind == CONVEX_HULL && stay_apart_along(a, b, approach, thinnest_way(b))) ||
           (a->kind == CONVEX_HULL && stay_apart_along(a, b, approach, thinnest_way(a))) ||
           (a->kind == CONVEX_HULL &&
            stay_apart_along(a, b, approach, v3_normalize(v3_sub(a->centre, b->centre))));
}

// Solids go first, with the triangles that lie under the body's lowest point. Their planes then spare most
// of the other triangles the full test.
static void try_candidates(struct narrow_phase *phase, const struct static_candidate *candidates,
                           size_t count) {
    const struct static_candidate *deferred[DEFERRED_LIMIT];
    int deferred_count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct static_candidate *candidate = &candidates[i];
        if (!candidate->mover && !aabb_overlaps(candidate->bounds, phase->reach))
            continue;
        struct approach approach = approach_to(phase, candidate);
        if (is_out_of_reach(phase, candidate, &approach))
            continue;
        if (candidate->convex.kind != CONVEX_TRIANGLE) {
            try_candidate(phase, candidate, &approach);
            continue;
        }
        const vec3 *corners = candidate->convex.corners;
        vec3 up = turned_towards(candidate->normal, v3_sub(phase->convex->centre, corners[0]));
        vec3 lowest = surface_support(phase->convex, v3_neg(up));
        if (v3_dot(v3_sub(lowest, corners[0]), up) >
            approach.margin + max_of(-v3_dot(approach.motion, up), 0))
            continue;
        if (polygon_covers(corners, 3, candidate->normal, lowest))
            try_candidate(phase, candidate, &approach);
        else if (deferred_count < DEFERRED_LIMIT)
            deferred[deferred_count++] = candidate;
        else
            try_triangle(phase, candidate);
    }
    for (int i = 0; i < deferred_count; i++)
        try_triangle(phase, deferred[i]);
}

static bool hides(const struct static_collision *face, const struct static_collision *found) {
    const struct collision *collision = &found->collision;
    if (face == found || face->hidden || !may_hide(face, found->candidate) ||
        (collision->on_face && v3_dot(collision->normal, face->collision.normal) > NOT_A_RIM))
        return false;
    for (const struct contact_point *point = collision->set.points;
         point < collision->set.points + collision->set.count; point++)
        if (!is_under(face, v3_add_scaled(v3_add(found->centre, point->arm), collision->normal, -point->gap)))
            return false;
    return true;
}

static void run_phase(struct narrow_phase *phase, const struct static_candidate *candidates, size_t count) {
    struct collision_list *list = phase->found;
    list->count = 0;
    try_candidates(phase, candidates, count);
    for (struct static_collision *found = list->items; found < list->items + list->count; found++)
        for (int i = 0; i < list->count && !found->hidden; i++)
            found->hidden = hides(&list->items[i], found);
}

// A part goes along the tangent of its circle, and its margin holds what it strays from that.
static struct narrow_phase phase_of_part(const struct rigid *rigid, size_t index, double step) {
    const struct compound_part *form = &rigid->shape.compound->parts[index];
    const struct rigid_part *part = &rigid->parts[index];
    double turn = v3_length(rigid->spin) * step;
    double angular_margin = min_of(turn * form->outer_radius, form->outer_radius - form->inner_radius) +
                            v3_distance(part->convex.centre, rigid->convex.centre) * turn * turn / 2;
    struct approach approach = {rigid_motion_at(rigid, part->convex.centre, step), angular_margin,
                                rigid->margin - rigid->angular_margin + angular_margin + rigid->skin,
                                rigid->tolerance};
    return (struct narrow_phase){
        rigid,         step,
        &part->convex, form->outer_radius,
        approach,      aabb_grow(aabb_sweep(part->bounds, approach.motion), approach.margin),
        part->bounds};
}

static vec3 shift_of(const struct static_collision *found) {
    return v3_scale(found->approach.motion, found->collision.time);
}

// So the legs of a table make one contact with the floor, as the corners of a box do.
static void add_part_collision(struct collision_list *list, struct static_collision *fresh, vec3 arm) {
    struct collision *collision = &fresh->collision;
    for (int i = 0; i < collision->set.count; i++)
        collision->set.points[i].arm = v3_add(collision->set.points[i].arm, arm);
    for (struct static_collision *found = list->items; found < list->items + list->count; found++) {
        if (v3_dot(found->collision.normal, collision->normal) > ONE_PLANE &&
            are_alike(found->candidate, fresh->candidate) &&
            v3_distance(shift_of(found), shift_of(fresh)) < fresh->approach.tolerance / 2) {
            join(found, fresh);
            return;
        }
    }
    keep_if_near(list, fresh);
}

static void find_part_collisions(const struct rigid *rigid, const struct static_candidate *candidates,
                                 size_t count, double step, struct collision_list *found) {
    struct collision_list own;
    found->count = 0;
    for (size_t part = 0; part < rigid_part_count(rigid) && count > 0; part++) {
        struct narrow_phase phase = phase_of_part(rigid, part, step);
        phase.found = &own;
        run_phase(&phase, candidates, count);
        for (int i = 0; i < own.count; i++)
            if (!own.items[i].hidden)
                add_part_collision(found, &own.items[i], v3_sub(phase.convex->centre, rigid->convex.centre));
    }
}

void find_collisions(const struct rigid *rigid, const struct static_candidate *candidates, size_t count,
                     double step, struct collision_list *found) {
    if (rigid->parts) {
        find_part_collisions(rigid, candidates, count, step, found);
        return;
    }
    struct narrow_phase phase = {
        rigid,
        step,
        &rigid->convex,
        rigid->outer_radius,
        {rigid->motion, rigid->angular_margin, rigid->margin + rigid->skin, rigid->tolerance},
        aabb_grow(rigid->reach, rigid->skin),
        rigid->reach,
        found};
    run_phase(&phase, candidates, count);
}
