// Turns a moving object's static candidates into its static contacts.
//
// A floor is many parts, and the edges between them must not be felt. A convex body that lies on a face is
// wholly above that face's plane, so nothing in or under the plane can really touch it. That rule needs no
// knowledge of which parts are neighbours, so it holds across the seams of meshes and boxes too.
#include "daemon/engine/collide/support_face.h"
#include "daemon/engine/step/state.h"

#include <string.h>

enum { STATIC_CONTACTS_LIMIT = 32, DEFERRED_LIMIT = 256 };

// A body gets this many even with no memory to spare: enough for the corner of a room.
enum { ASSURED_CONTACTS = 4 };

// Cosines between normals.
#define ONE_PLANE 0.9999  // The collisions are merged.
#define NEAR_LEVEL 0.99   // A triangle under a plane may still carry the body.
#define NOT_A_RIM 0.9     // A face is too level to be the hidden side of the next floor tile.
#define SAME_CONTACT 0.9f // It is the same contact as in the last step.

// A face whose normal points down by more than this cosine is an underside, and this many metres into it is
// deep.
#define UNDERSIDE 0.75
#define PINNED_DEPTH 0.05

struct static_collision {
    struct collision collision;
    struct approach approach;
    const struct static_candidate *candidate;
    vec3 centre;  // Of the body, at the time of the collision.
    double plane; // Of a face: its offset along the normal.
    bool hidden;
};

struct narrow_phase {
    const struct rigid *rigid;
    double step;
    int count;
    struct static_collision collisions[STATIC_CONTACTS_LIMIT];
};

static struct approach approach_to(const struct narrow_phase *phase,
                                   const struct static_candidate *candidate) {
    const struct rigid *rigid = phase->rigid;
    struct approach approach = {rigid->motion, rigid->angular_margin, rigid->margin + rigid->skin,
                                rigid->tolerance};
    if (candidate->mover) {
        double angular_margin = v3_length(candidate->mover->spin) * phase->step * rigid->outer_radius;
        approach.motion =
            v3_sub(rigid->motion, rigid_motion_at(candidate->mover, rigid->convex.centre, phase->step));
        approach.angular_margin += angular_margin;
        approach.margin += angular_margin;
    }
    return approach;
}

static double gap_now(const struct static_collision *found) {
    return contact_set_gap(&found->collision.set) -
           found->collision.time * v3_dot(found->approach.motion, found->collision.normal);
}

static bool can_join(const struct static_collision *found, const struct static_candidate *candidate,
                     const struct collision *collision) {
    const struct static_candidate *other = found->candidate;
    return v3_dot(found->collision.normal, collision->normal) > ONE_PLANE &&
           found->collision.on_face == collision->on_face && other->mover == candidate->mover &&
           other->party.type == candidate->party.type && other->friction == candidate->friction &&
           other->bounce == candidate->bounce && found->collision.time == collision->time;
}

static void add_collision(struct narrow_phase *phase, const struct static_candidate *candidate,
                          const struct approach *approach, const struct collision *collision) {
    struct static_collision fresh = {*collision, *approach, candidate};
    fresh.centre = v3_add_scaled(phase->rigid->convex.centre, approach->motion, collision->time);
    fresh.plane = v3_dot(v3_add(fresh.centre, collision->set.points[0].arm), collision->normal) -
                  collision->set.points[0].gap;
    for (struct static_collision *found = phase->collisions; found < phase->collisions + phase->count;
         found++) {
        if (!can_join(found, candidate, collision))
            continue;
        if (contact_set_gap(&collision->set) < contact_set_gap(&found->collision.set) - approach->tolerance) {
            struct contact_set higher = found->collision.set;
            *found = fresh;
            contact_set_merge(&found->collision.set, &higher, collision->normal, approach->tolerance);
        } else {
            contact_set_merge(&found->collision.set, &collision->set, collision->normal, approach->tolerance);
        }
        return;
    }
    if (phase->count < STATIC_CONTACTS_LIMIT) {
        phase->collisions[phase->count++] = fresh;
        return;
    }
    struct static_collision *furthest = phase->collisions;
    for (struct static_collision *found = phase->collisions; found < phase->collisions + phase->count;
         found++)
        furthest = gap_now(found) > gap_now(furthest) ? found : furthest;
    if (gap_now(&fresh) < gap_now(furthest))
        *furthest = fresh;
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
    if (!collide(&phase->rigid->convex, &candidate->convex, approach, &collision))
        return;
    if (candidate->party.type == HIT_VEHICLE && candidate->convex.kind == CONVEX_BOX)
        leave_by_side(phase->rigid, &candidate->convex, &collision);
    add_collision(phase, candidate, approach, &collision);
}

static bool is_under(const struct static_collision *face, vec3 point) {
    return v3_dot(point, face->collision.normal) - face->plane <= 2 * face->approach.tolerance;
}

// A vehicle has no seam with anything, and a body that is deep in its side must still feel the ground.
static bool may_hide(const struct static_collision *face, const struct static_candidate *other) {
    return face->collision.on_face && face->candidate->mover == other->mover &&
           face->candidate->party.type != HIT_VEHICLE;
}

// The face whose plane hides all of a triangle, or NULL.
static const struct static_collision *face_over(const struct narrow_phase *phase,
                                                const struct static_candidate *triangle) {
    const vec3 *corners = triangle->convex.corners;
    for (const struct static_collision *face = phase->collisions; face < phase->collisions + phase->count;
         face++)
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
    if (phase->rigid->convex.kind == CONVEX_SPHERE ||
        v3_dot(axis.normal, face->collision.normal) < NEAR_LEVEL)
        return;
    struct convex moved = phase->rigid->convex;
    moved.centre = face->centre;
    struct approach approach = face->approach;
    struct collision collision = {axis.normal, true, face->collision.time};
    clip_contacts(&moved, &triangle->convex, &axis, approach.tolerance, &collision.set);
    if (collision.set.count > 0)
        add_collision(phase, triangle, &approach, &collision);
}

// Solids go first, with the triangles that lie under the body's lowest point. Their planes then spare most
// of the other triangles the full test.
static void try_candidates(struct narrow_phase *phase) {
    const struct rigid *rigid = phase->rigid;
    const struct static_candidate *deferred[DEFERRED_LIMIT];
    int deferred_count = 0;
    aabb reach = aabb_grow(rigid->reach, rigid->skin);
    ARRAY_EACH (candidate, &rigid->candidates) {
        if (!candidate->mover && !aabb_overlaps(candidate->bounds, reach))
            continue;
        struct approach approach = approach_to(phase, candidate);
        if (candidate->convex.kind != CONVEX_TRIANGLE) {
            try_candidate(phase, candidate, &approach);
            continue;
        }
        const vec3 *corners = candidate->convex.corners;
        vec3 up = turned_towards(candidate->normal, v3_sub(rigid->convex.centre, corners[0]));
        vec3 lowest = surface_support(&rigid->convex, v3_neg(up));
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

static bool same_party(struct party a, struct party b) {
    return a.type == b.type && (a.handle == b.handle || a.type == HIT_STATIC);
}

// Each old contact warm-starts one new contact at most.
static void inherit(struct static_contact *contact, struct static_contact *old, size_t old_count) {
    struct static_contact *best = NULL;
    double most = SAME_CONTACT;
    for (struct static_contact *other = old; other < old + old_count; other++) {
        double cosine = v3_dot(from_float3(other->manifold.normal), from_float3(contact->manifold.normal));
        if (cosine > most && same_party(other->party, contact->party)) {
            most = cosine;
            best = other;
        }
    }
    if (best) {
        manifold_inherit(&contact->manifold, &best->manifold);
        best->manifold.impulses = (struct impulses){0};
        best->manifold.rolling = (float3){0};
    }
}

// How far it is past the overlap that resting contacts have.
static double depth_of(const struct static_contact *contact) {
    return max_of(0, -manifold_gap(&contact->manifold) - 2 * contact->manifold.slop);
}

void update_static_contacts(const struct sim *sim, struct rigid *rigid) {
    if (rigid->steady && !rigid->stale) {
        ARRAY_EACH (contact, &rigid->static_contacts)
            manifold_follow(&contact->manifold, rigid, NULL);
        return;
    }
    if (rigid->stale)
        gather_candidates(sim, rigid);
    struct narrow_phase phase;
    phase.rigid = rigid;
    phase.step = sim->step;
    phase.count = 0;
    try_candidates(&phase);
    budget_of(sim)->work += rigid->candidates.count;

    struct static_contact old[STATIC_CONTACTS_LIMIT];
    size_t old_count = rigid->static_contacts.count;
    if (old_count > 0)
        memcpy(old, rigid->static_contacts.items, old_count * sizeof *old);
    rigid->static_contacts.count = 0;
    for (struct static_collision *found = phase.collisions; found < phase.collisions + phase.count; found++) {
        for (int i = 0; i < phase.count && !found->hidden; i++)
            found->hidden = hides(&phase.collisions[i], found);
        if (found->hidden)
            continue;
        const struct static_candidate *candidate = found->candidate;
        struct static_contact contact = {.party = candidate->party, .mover = candidate->mover};
        manifold_set(&contact.manifold, &found->collision, &found->approach, rigid->convex.centre,
                     (contact.mover ? contact.mover : rigid)->convex.centre);
        if (manifold_least_gap(&contact.manifold, rigid, contact.mover, sim->step) > 2 * rigid->skin)
            continue;
        manifold_set_surface(&contact.manifold, rigid, contact.mover, candidate->friction, candidate->bounce);
        inherit(&contact, old, old_count);
        if (!budget_make_room(budget_of(sim), &rigid->static_contacts, ASSURED_CONTACTS))
            break;
        array_push(&rigid->static_contacts, contact);
        // Deepest first. When a body is squeezed the contact solved last wins, and that must be the one that
        // it has not yet sunk into.
        struct static_contact *static_contacts = rigid->static_contacts.items;
        for (size_t i = rigid->static_contacts.count - 1;
             i > 0 && depth_of(&static_contacts[i]) > depth_of(&static_contacts[i - 1]); i--) {
            static_contacts[i] = static_contacts[i - 1];
            static_contacts[i - 1] = contact;
        }
    }
}
