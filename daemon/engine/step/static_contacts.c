// Turns a moving object's obstacles into its footings.
//
// A floor is many parts, and the edges between them must not be felt. A convex body that lies on a face is
// wholly above that face's plane, so nothing in or under the plane can really touch it. That rule needs no
// knowledge of which parts are neighbours, so it holds across the seams of meshes and boxes too.
#include "daemon/engine/collide/support_face.h"
#include "daemon/engine/step/state.h"

#include <string.h>

enum { FOOTINGS_LIMIT = 32, DEFERRED_LIMIT = 256 };

// Cosines between normals.
#define ONE_PLANE 0.9999  // The touches become one.
#define NEAR_LEVEL 0.99   // A triangle under a plane may still carry the body.
#define NOT_A_RIM 0.9     // A face is too level to be the hidden side of the next floor tile.
#define SAME_CONTACT 0.9f // It goes on from the last step.

struct find {
    struct touch touch;
    struct approach approach;
    const struct obstacle *obstacle;
    vec3 centre;  // Of the body, at the time of the touch.
    double plane; // Of a face: its offset along the normal.
    bool hidden;
};

struct survey {
    const struct rigid *rigid;
    double step;
    int count;
    struct find finds[FOOTINGS_LIMIT];
};

static struct approach approach_to(const struct survey *survey, const struct obstacle *obstacle) {
    const struct rigid *rigid = survey->rigid;
    struct approach approach = {rigid->motion, rigid->swing, rigid->slack + rigid->skin, rigid->tolerance};
    if (obstacle->mover) {
        double swing = v3_length(obstacle->mover->spin) * survey->step * rigid->outer_radius;
        approach.motion =
            v3_sub(rigid->motion, rigid_motion_at(obstacle->mover, rigid->convex.centre, survey->step));
        approach.swing += swing;
        approach.slack += swing;
    }
    return approach;
}

static double gap_now(const struct find *find) {
    return patch_gap(&find->touch.patch) -
           find->touch.time * v3_dot(find->approach.motion, find->touch.normal);
}

static bool can_join(const struct find *find, const struct obstacle *obstacle, const struct touch *touch) {
    const struct obstacle *other = find->obstacle;
    return v3_dot(find->touch.normal, touch->normal) > ONE_PLANE && find->touch.on_face == touch->on_face &&
           other->mover == obstacle->mover && other->party.type == obstacle->party.type &&
           other->friction == obstacle->friction && other->bounce == obstacle->bounce &&
           find->touch.time == touch->time;
}

static void add_touch(struct survey *survey, const struct obstacle *obstacle, const struct approach *approach,
                      const struct touch *touch) {
    struct find fresh = {*touch, *approach, obstacle};
    fresh.centre = v3_add_scaled(survey->rigid->convex.centre, approach->motion, touch->time);
    fresh.plane =
        v3_dot(v3_add(fresh.centre, touch->patch.points[0].arm), touch->normal) - touch->patch.points[0].gap;
    for (struct find *find = survey->finds; find < survey->finds + survey->count; find++) {
        if (!can_join(find, obstacle, touch))
            continue;
        if (patch_gap(&touch->patch) < patch_gap(&find->touch.patch) - approach->tolerance) {
            struct patch higher = find->touch.patch;
            *find = fresh;
            patch_merge(&find->touch.patch, &higher, touch->normal, approach->tolerance);
        } else {
            patch_merge(&find->touch.patch, &touch->patch, touch->normal, approach->tolerance);
        }
        return;
    }
    if (survey->count < FOOTINGS_LIMIT) {
        survey->finds[survey->count++] = fresh;
        return;
    }
    struct find *furthest = survey->finds;
    for (struct find *find = survey->finds; find < survey->finds + survey->count; find++)
        furthest = gap_now(find) > gap_now(furthest) ? find : furthest;
    if (gap_now(&fresh) < gap_now(furthest))
        *furthest = fresh;
}

static void try_obstacle(struct survey *survey, const struct obstacle *obstacle,
                         const struct approach *approach) {
    struct touch touch;
    if (touch_find(&survey->rigid->convex, &obstacle->convex, approach, &touch))
        add_touch(survey, obstacle, approach, &touch);
}

static bool is_under(const struct find *face, vec3 point) {
    return v3_dot(point, face->touch.normal) - face->plane <= 2 * face->approach.tolerance;
}

// The face whose plane hides all of a triangle, or NULL.
static const struct find *face_over(const struct survey *survey, const struct obstacle *triangle) {
    const vec3 *corners = triangle->convex.corners;
    for (const struct find *face = survey->finds; face < survey->finds + survey->count; face++)
        if (face->touch.on_face && face->obstacle->mover == triangle->mover && is_under(face, corners[0]) &&
            is_under(face, corners[1]) && is_under(face, corners[2]))
            return face;
    return NULL;
}

static void try_triangle(struct survey *survey, const struct obstacle *triangle) {
    const struct find *face = face_over(survey, triangle);
    if (!face) {
        struct approach approach = approach_to(survey, triangle);
        try_obstacle(survey, triangle, &approach);
        return;
    }
    struct axis axis = {turned_towards(triangle->normal, face->touch.normal), gap_now(face), true};
    if (survey->rigid->convex.kind == CONVEX_SPHERE || v3_dot(axis.normal, face->touch.normal) < NEAR_LEVEL)
        return;
    struct convex moved = survey->rigid->convex;
    moved.centre = face->centre;
    struct approach approach = face->approach;
    struct touch touch = {axis.normal, true, face->touch.time};
    patch_between(&moved, &triangle->convex, &axis, approach.tolerance, &touch.patch);
    if (touch.patch.count > 0)
        add_touch(survey, triangle, &approach, &touch);
}

// Solids go first, with the triangles that lie under the body's lowest point. Their planes then spare most
// of the other triangles the full test.
static void survey_obstacles(struct survey *survey) {
    const struct rigid *rigid = survey->rigid;
    const struct obstacle *deferred[DEFERRED_LIMIT];
    int deferred_count = 0;
    aabb reach = aabb_grow(rigid->reach, rigid->skin);
    for (size_t i = 0; i < rigid->obstacles.count; i++) {
        const struct obstacle *obstacle = &rigid->obstacles.items[i];
        if (!obstacle->mover && !aabb_overlaps(obstacle->bounds, reach))
            continue;
        struct approach approach = approach_to(survey, obstacle);
        if (obstacle->convex.kind != CONVEX_TRIANGLE) {
            try_obstacle(survey, obstacle, &approach);
            continue;
        }
        const vec3 *corners = obstacle->convex.corners;
        vec3 up = turned_towards(obstacle->normal, v3_sub(rigid->convex.centre, corners[0]));
        vec3 lowest = surface_support(&rigid->convex, v3_neg(up));
        if (v3_dot(v3_sub(lowest, corners[0]), up) > approach.slack + max_of(-v3_dot(approach.motion, up), 0))
            continue;
        if (triangle_covers(corners, obstacle->normal, lowest))
            try_obstacle(survey, obstacle, &approach);
        else if (deferred_count < DEFERRED_LIMIT)
            deferred[deferred_count++] = obstacle;
        else
            try_triangle(survey, obstacle);
    }
    for (int i = 0; i < deferred_count; i++)
        try_triangle(survey, deferred[i]);
}

static bool hides(const struct find *face, const struct find *find) {
    const struct touch *touch = &find->touch;
    if (face == find || face->hidden || !face->touch.on_face ||
        face->obstacle->mover != find->obstacle->mover ||
        (touch->on_face && v3_dot(touch->normal, face->touch.normal) > NOT_A_RIM))
        return false;
    for (const struct patch_point *point = touch->patch.points;
         point < touch->patch.points + touch->patch.count; point++)
        if (!is_under(face, v3_add_scaled(v3_add(find->centre, point->arm), touch->normal, -point->gap)))
            return false;
    return true;
}

static bool same_party(struct party a, struct party b) {
    return a.type == b.type && (a.handle == b.handle || a.type == HIT_STATIC);
}

// Each old footing hands its impulses to one new footing at most.
static void inherit(struct footing *footing, struct footing *old, size_t old_count) {
    struct footing *best = NULL;
    double most = SAME_CONTACT;
    for (struct footing *other = old; other < old + old_count; other++) {
        double cosine = v3_dot(from_float3(other->manifold.normal), from_float3(footing->manifold.normal));
        if (cosine > most && same_party(other->party, footing->party)) {
            most = cosine;
            best = other;
        }
    }
    if (best) {
        manifold_inherit(&footing->manifold, &best->manifold);
        best->manifold.impulses = (struct impulses){0};
    }
}

// How far it is past the overlap that resting contacts have.
static double depth_of(const struct footing *footing) {
    return max_of(0, -manifold_gap(&footing->manifold) - 2 * footing->manifold.slop);
}

void update_footings(const struct sim *sim, struct rigid *rigid) {
    if (rigid->steady && !rigid->stale) {
        ARRAY_EACH (footing, &rigid->footings)
            manifold_follow(&footing->manifold, rigid, NULL);
        return;
    }
    if (rigid->stale)
        gather_obstacles(sim, rigid);
    struct survey survey;
    survey.rigid = rigid;
    survey.step = sim->step;
    survey.count = 0;
    survey_obstacles(&survey);

    struct footing old[FOOTINGS_LIMIT];
    size_t old_count = rigid->footings.count;
    if (old_count > 0)
        memcpy(old, rigid->footings.items, old_count * sizeof *old);
    rigid->footings.count = 0;
    for (struct find *find = survey.finds; find < survey.finds + survey.count; find++) {
        for (int i = 0; i < survey.count && !find->hidden; i++)
            find->hidden = hides(&survey.finds[i], find);
        if (find->hidden)
            continue;
        const struct obstacle *obstacle = find->obstacle;
        struct footing footing = {.party = obstacle->party, .mover = obstacle->mover};
        manifold_set(&footing.manifold, &find->touch, &find->approach, rigid->convex.centre,
                     (footing.mover ? footing.mover : rigid)->convex.centre);
        if (manifold_least_gap(&footing.manifold, rigid, footing.mover, sim->step) > 2 * rigid->skin)
            continue;
        manifold_set_surface(&footing.manifold, &rigid->record, obstacle->friction, obstacle->bounce);
        inherit(&footing, old, old_count);
        array_push(&rigid->footings, footing);
        // Between two things that leave it no room, the later footing wins. It must be the one that still
        // holds.
        struct footing *footings = rigid->footings.items;
        for (size_t i = rigid->footings.count - 1;
             i > 0 && depth_of(&footings[i]) > depth_of(&footings[i - 1]); i--) {
            footings[i] = footings[i - 1];
            footings[i - 1] = footing;
        }
    }
}
