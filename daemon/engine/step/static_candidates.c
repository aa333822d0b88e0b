// Finds the parts of the map and of kinematic bodies around a moving object, and sweeps it against them.
#include "daemon/engine/collide/support_face.h"
#include "daemon/engine/step/state.h"

// The ball that is swept in a body's place is half its inner radius, but no larger than this.
#define CORE_RADIUS_LIMIT 0.25

// A whole body is swept this many tolerances smaller, to clear the floor that it rests on.
#define WHOLE_INSET_TOLERANCES 5
#define SAME_FACE 0.9 // A cosine.

// A turning body may penetrate by this share of its inner radius, or by this many tolerances.
#define PENETRATION_SHARE 0.125
#define PENETRATION_TOLERANCES 6
enum { HALVINGS_LIMIT = 4 };

// A body that covers more parts than this feels only the first of them.
enum { CANDIDATES_LIMIT = 2048 };

// A body feels no more statics, vehicles and actors than this, not counting much smaller ones.
enum { LARGE_STATICS_LIMIT = 32 };

// It gets this many candidates even with no memory to spare, which is enough for most ground.
enum { ASSURED_CANDIDATES = 8 };

struct candidate_search {
    const struct sim *sim;
    struct rigid *rigid;
    aabb box;
    int large_statics;
    struct static_candidate like; // What the parts of the body at hand have in common.
};

static bool plane_misses_box(vec3 corner, vec3 normal, aabb box) {
    return fabs(v3_dot(v3_sub(aabb_centre(box), corner), normal)) > v3_dot(aabb_half(box), v3_abs(normal));
}

static bool gather_part(void *context, const struct part *part) {
    struct candidate_search *search = context;
    struct static_candidate *candidate = &search->like;
    candidate->bounds = convex_bounds(&part->convex);
    if (!aabb_overlaps(candidate->bounds, search->box))
        return true;
    if (part->convex.kind == CONVEX_TRIANGLE) {
        candidate->normal = triangle_normal(part->convex.corners);
        if (v3_length2(candidate->normal) == 0 ||
            plane_misses_box(part->convex.corners[0], candidate->normal, search->box))
            return true;
    }
    candidate->convex = part->convex;
    candidate->party = part->party;
    if (!budget_make_room(budget_of(search->sim), &search->rigid->candidates, ASSURED_CANDIDATES))
        return false;
    array_push(&search->rigid->candidates, *candidate);
    return search->rigid->candidates.count < CANDIDATES_LIMIT;
}

static bool gather_body(void *context, struct rigid *fixed) {
    struct candidate_search *search = context;
    struct rigid *rigid = search->rigid;
    if (!rigid_meets_fixed(rigid, fixed))
        return true;
    search->like.friction = (float)fixed->record.friction;
    search->like.bounce = (float)fixed->record.bounce;
    search->like.mover = NULL;
    search->box = rigid->box;
    if (fixed->slot != NOWHERE && !fixed->steady) {
        double step = search->sim->step;
        vec3 motion = rigid_motion_at(fixed, rigid->convex.centre, step);
        search->like.mover = fixed;
        search->box = aabb_grow(aabb_sweep(rigid->box, v3_neg(motion)),
                                v3_length(fixed->spin) * step * rigid->outer_radius);
        rigid->stale = true;
    }
    size_t before = rigid->candidates.count;
    if (!rigid_visit_parts(fixed, search->box, gather_part, search))
        return false;
    search->large_statics +=
        rigid->candidates.count > before && 2 * fixed->outer_radius >= rigid->outer_radius;
    return search->large_statics < LARGE_STATICS_LIMIT;
}

void gather_candidates(const struct sim *sim, struct rigid *rigid) {
    struct candidate_search search = {sim, rigid, rigid->box};
    rigid->candidates.count = 0;
    rigid->stale = false;
    struct lookup lookup = lookup_near(rigid, rigid->box);
    bool whole = visit_rigids(sim, MOTION_KINEMATIC, &lookup, gather_body, &search);
    if (rigid_meets_map(rigid) && rigid->candidates.count < CANDIDATES_LIMIT) {
        search.box = rigid->box;
        search.like = (struct static_candidate){.friction = (float)MAP_FRICTION, .bounce = (float)MAP_BOUNCE};
        whole &= map_visit_world_parts(sim->map, map_filter_of(sim, rigid), rigid->box, gather_part, &search);
    }
    rigid->candidates_cut = !whole;
    if (lookup.cut || search.large_statics == LARGE_STATICS_LIMIT ||
        rigid->candidates.count == CANDIDATES_LIMIT)
        budget_of(sim)->limits_met |= ENGINE_LIMIT_NEIGHBOURS;
}

struct core_sweep {
    const struct rigid *rigid;
    const struct convex *convex; // Of the body, or of one of its parts.
    struct convex core;
    vec3 motion;
    aabb box;
    double fraction;
    bool whole;
    int parts;
};

// Skips the faces that the body has contacts with: the solver has dealt with those, and allowed for its turn.
static void sweep_whole(struct core_sweep *sweep, const struct convex *fixed) {
    const struct rigid *rigid = sweep->rigid;
    struct convex body = convex_shrunk(sweep->convex, WHOLE_INSET_TOLERANCES * rigid->tolerance);
    struct separation axis = find_separation(&body, fixed, v3_length(sweep->motion), rigid->tolerance);
    if (axis.distance <= rigid->tolerance)
        return;
    double fraction = time_of_impact(&body, fixed, sweep->motion, rigid->tolerance, &axis);
    for (size_t i = 0; i < rigid->static_contacts.count; i++)
        if (v3_dot(from_float3(rigid->static_contacts.items[i].manifold.normal), axis.normal) > SAME_FACE)
            return;
    sweep->fraction = min_of(sweep->fraction, fraction);
}

static void sweep_core(struct core_sweep *sweep, const struct convex *fixed) {
    if (sweep->whole)
        sweep_whole(sweep, fixed);
    struct convex core = sweep->core;
    double tolerance = core.radius / 8;
    struct separation axis = find_separation(&core, fixed, v3_length(sweep->motion), tolerance);
    if (axis.distance < 2 * tolerance) {
        // The core touches already, so sweep a smaller one: the centre must still stay out.
        double clearance = axis.distance + core.radius;
        if (clearance <= 0)
            return;
        if (clearance < tolerance) {
            sweep->fraction = v3_dot(sweep->motion, axis.normal) < 0 ? 0 : sweep->fraction;
            return;
        }
        axis.distance = core.radius = clearance / 2;
        tolerance = clearance / 16;
    }
    sweep->fraction = min_of(sweep->fraction, time_of_impact(&core, fixed, sweep->motion, tolerance, &axis));
}

static bool sweep_part(void *context, const struct part *part) {
    struct core_sweep *sweep = context;
    sweep_core(sweep, &part->convex);
    // A body that covers too many parts is swept again by its core alone.
    return !sweep->whole || ++sweep->parts < CANDIDATES_LIMIT;
}

static bool sweep_body(void *context, struct rigid *fixed) {
    struct core_sweep *sweep = context;
    return (fixed->slot != NOWHERE && !fixed->steady) || !rigid_meets_fixed(sweep->rigid, fixed) ||
           rigid_visit_parts(fixed, sweep->box, sweep_part, sweep);
}

static double sweep_part_fraction(const struct sim *sim, const struct rigid *rigid, size_t part, vec3 motion,
                                  bool whole) {
    const struct convex *convex = rigid_convex(rigid, part);
    double radius = min_of(rigid_inner_radius(rigid, part) / 2, CORE_RADIUS_LIMIT);
    aabb box =
        aabb_sweep(whole ? convex_bounds(convex) : aabb_around(convex->centre, v3_splat(radius)), motion);
    bool gathered = aabb_contains(rigid->box, box) && !rigid->candidates_cut;
    if (gathered && rigid->candidates.count == 0)
        return 1;
    struct core_sweep sweep = {rigid, convex, convex_sphere(convex->centre, radius), motion, box, 1, whole};
    if (gathered) {
        ARRAY_EACH (candidate, &rigid->candidates)
            if (!candidate->mover && aabb_overlaps(candidate->bounds, box))
                sweep_core(&sweep, &candidate->convex);
        return sweep.fraction;
    }
    struct lookup lookup = lookup_near(rigid, box);
    visit_rigids(sim, MOTION_KINEMATIC, &lookup, sweep_body, &sweep);
    if (rigid_meets_map(rigid))
        map_visit_world_parts(sim->map, map_filter_of(sim, rigid), box, sweep_part, &sweep);
    return sweep.parts < CANDIDATES_LIMIT ? sweep.fraction
                                          : sweep_part_fraction(sim, rigid, part, motion, false);
}

// How far a turn of the body takes the centre of one of its parts.
static vec3 swing_of(const struct rigid *rigid, size_t part, quat turn) {
    vec3 arm = v3_sub(rigid_convex(rigid, part)->centre, rigid->convex.centre);
    return v3_sub(quat_rotate(turn, arm), arm);
}

double sweep_fraction(const struct sim *sim, const struct rigid *rigid, vec3 motion, bool whole) {
    if (!rigid->parts)
        return sweep_part_fraction(sim, rigid, 0, motion, whole);
    double fraction = 1;
    quat turn = quat_from_turn(rigid->turned);
    for (size_t i = 0; i < rigid_part_count(rigid) && fraction > 0; i++)
        fraction = min_of(
            fraction, sweep_part_fraction(sim, rigid, i, v3_add(motion, swing_of(rigid, i, turn)), whole));
    return fraction;
}

static bool penetrates(const struct rigid *rigid, size_t part, const struct convex *after) {
    double allowance = max_of(rigid_inner_radius(rigid, part) * PENETRATION_SHARE,
                              PENETRATION_TOLERANCES * rigid->tolerance);
    aabb bounds = convex_bounds(after);
    ARRAY_EACH (candidate, &rigid->candidates) {
        if (candidate->mover || !aabb_overlaps(candidate->bounds, bounds))
            continue;
        double gap = find_separation(after, &candidate->convex, -allowance, rigid->tolerance).distance;
        if (gap < -allowance &&
            gap <
                find_separation(rigid_convex(rigid, part), &candidate->convex, 0, rigid->tolerance).distance -
                    allowance)
            return true;
    }
    return false;
}

static bool move_penetrates(const struct rigid *rigid, vec3 motion, quat turn) {
    mat3 by = mat3_from_quat(turn);
    for (size_t i = 0; i < rigid_part_count(rigid); i++) {
        struct convex after = *rigid_convex(rigid, i);
        after.centre = v3_add(after.centre, rigid->parts ? v3_add(motion, swing_of(rigid, i, turn)) : motion);
        after.axes =
            (mat3){mat3_mul(&by, after.axes.x), mat3_mul(&by, after.axes.y), mat3_mul(&by, after.axes.z)};
        if (penetrates(rigid, i, &after))
            return true;
    }
    return false;
}

double rotation_fraction(const struct rigid *rigid, vec3 motion, vec3 turn) {
    if (rigid->candidates.count == 0)
        return 1;
    double fraction = 1;
    for (int i = 0; i < HALVINGS_LIMIT; i++) {
        if (!move_penetrates(rigid, v3_scale(motion, fraction), quat_from_turn(v3_scale(turn, fraction))))
            break;
        fraction /= 2;
    }
    return fraction;
}
