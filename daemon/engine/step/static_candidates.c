// Finds the parts of the map and of fixed bodies around a moving object.
#include "daemon/engine/collide/support_face.h"
#include "daemon/engine/step/state.h"

// The ball that is swept in a body's place is half its inner radius, but no larger than this.
#define CORE_RADIUS_LIMIT 0.25

// A whole body is swept this many tolerances smaller, to clear the floor that it rests on.
#define WHOLE_INSET_TOLERANCES 5
#define SAME_FACE 0.9 // A cosine.

// A tumbling body may dig in by this share of its inner radius, or by this many tolerances.
#define DIG_SHARE 0.125
#define DIG_TOLERANCES 6
enum { HALVINGS_LIMIT = 4 };

struct gathering {
    const struct sim *sim;
    struct rigid *rigid;
    aabb box;
    struct obstacle like; // What the parts of the body at hand have in common.
};

static bool plane_misses_box(vec3 corner, vec3 normal, aabb box) {
    return fabs(v3_dot(v3_sub(aabb_centre(box), corner), normal)) > v3_dot(aabb_half(box), v3_abs(normal));
}

static bool gather_part(void *context, const struct part *part) {
    struct gathering *gathering = context;
    struct obstacle *obstacle = &gathering->like;
    obstacle->bounds = convex_bounds(&part->convex);
    if (!aabb_overlaps(obstacle->bounds, gathering->box))
        return true;
    if (part->convex.kind == CONVEX_TRIANGLE) {
        obstacle->normal = triangle_normal(part->convex.corners);
        if (v3_length2(obstacle->normal) == 0 ||
            plane_misses_box(part->convex.corners[0], obstacle->normal, gathering->box))
            return true;
    }
    obstacle->convex = part->convex;
    obstacle->party = part->party;
    array_push(&gathering->rigid->obstacles, *obstacle);
    return gathering->rigid->obstacles.count < OBSTACLES_LIMIT;
}

static bool gather_body(void *context, struct rigid *fixed) {
    struct gathering *gathering = context;
    struct rigid *rigid = gathering->rigid;
    if (!(rigid->record.collisions & rigid_flag(fixed)))
        return true;
    gathering->like.friction = (float)fixed->record.friction;
    gathering->like.bounce = (float)fixed->record.bounce;
    gathering->like.mover = NULL;
    gathering->box = rigid->box;
    if (fixed->slot != NOWHERE && !fixed->steady) {
        double step = gathering->sim->step;
        vec3 motion = rigid_motion_at(fixed, rigid->convex.centre, step);
        gathering->like.mover = fixed;
        gathering->box = aabb_grow(aabb_sweep(rigid->box, v3_neg(motion)),
                                   v3_length(fixed->spin) * step * rigid->outer_radius);
        rigid->stale = true;
    }
    return rigid_visit_parts(fixed, gathering->box, gather_part, gathering);
}

void gather_obstacles(const struct sim *sim, struct rigid *rigid) {
    const struct body *record = &rigid->record;
    struct gathering gathering = {sim, rigid, rigid->box};
    rigid->obstacles.count = 0;
    rigid->stale = false;
    if (!visit_rigids(sim, NATURE_FIXED, rigid->box, record->world, record->interior, gather_body,
                      &gathering) ||
        !(record->collisions & COLLIDE_MAP))
        return;
    gathering.box = rigid->box;
    gathering.like = (struct obstacle){.friction = (float)MAP_FRICTION, .bounce = (float)MAP_BOUNCE};
    map_visit_world_parts(sim->map, map_filter_of(sim, rigid), rigid->box, gather_part, &gathering);
}

struct core_sweep {
    const struct rigid *rigid;
    struct convex core;
    vec3 motion;
    aabb box;
    double fraction;
    bool whole;
    int parts;
};

// The solver has dealt with the faces that the body stands on, turning it as it went.
static void sweep_whole(struct core_sweep *sweep, const struct convex *fixed) {
    const struct rigid *rigid = sweep->rigid;
    struct convex body = convex_shrunk(&rigid->convex, WHOLE_INSET_TOLERANCES * rigid->tolerance);
    struct axis axis = axis_between(&body, fixed, v3_length(sweep->motion), rigid->tolerance);
    if (axis.distance <= rigid->tolerance)
        return;
    double fraction = touch_advance(&body, fixed, sweep->motion, rigid->tolerance, &axis);
    for (size_t i = 0; i < rigid->footings.count; i++)
        if (v3_dot(from_float3(rigid->footings.items[i].manifold.normal), axis.normal) > SAME_FACE)
            return;
    sweep->fraction = min_of(sweep->fraction, fraction);
}

static void sweep_core(struct core_sweep *sweep, const struct convex *fixed) {
    if (sweep->whole)
        sweep_whole(sweep, fixed);
    struct convex core = sweep->core;
    double tolerance = core.radius / 8;
    struct axis axis = axis_between(&core, fixed, v3_length(sweep->motion), tolerance);
    if (axis.distance < 2 * tolerance) {
        // It is pressed in that far already. The centre must still stay out.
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
    sweep->fraction = min_of(sweep->fraction, touch_advance(&core, fixed, sweep->motion, tolerance, &axis));
}

static bool sweep_part(void *context, const struct part *part) {
    struct core_sweep *sweep = context;
    sweep_core(sweep, &part->convex);
    // A giant falls back on its core, which covers few parts.
    return !sweep->whole || ++sweep->parts < OBSTACLES_LIMIT;
}

static bool sweep_body(void *context, struct rigid *fixed) {
    struct core_sweep *sweep = context;
    return (fixed->slot != NOWHERE && !fixed->steady) ||
           !(sweep->rigid->record.collisions & rigid_flag(fixed)) ||
           rigid_visit_parts(fixed, sweep->box, sweep_part, sweep);
}

double clear_fraction(const struct sim *sim, const struct rigid *rigid, vec3 motion, bool whole) {
    const struct body *record = &rigid->record;
    double radius = min_of(rigid->inner_radius / 2, CORE_RADIUS_LIMIT);
    aabb box =
        aabb_sweep(whole ? rigid_bounds(rigid) : aabb_around(rigid->convex.centre, v3_splat(radius)), motion);
    bool gathered = aabb_contains(rigid->box, box) && rigid->obstacles.count < OBSTACLES_LIMIT;
    struct core_sweep sweep = {rigid, convex_sphere(rigid->convex.centre, radius), motion, box, 1, whole};
    if (gathered) {
        for (size_t i = 0; i < rigid->obstacles.count; i++) {
            const struct obstacle *obstacle = &rigid->obstacles.items[i];
            if (!obstacle->mover && aabb_overlaps(obstacle->bounds, box))
                sweep_core(&sweep, &obstacle->convex);
        }
        return sweep.fraction;
    }
    visit_rigids(sim, NATURE_FIXED, box, record->world, record->interior, sweep_body, &sweep);
    if (record->collisions & COLLIDE_MAP)
        map_visit_world_parts(sim->map, map_filter_of(sim, rigid), box, sweep_part, &sweep);
    return sweep.parts < OBSTACLES_LIMIT ? sweep.fraction : clear_fraction(sim, rigid, motion, false);
}

static bool digs_in(const struct rigid *rigid, const struct convex *after) {
    double allowance = max_of(rigid->inner_radius * DIG_SHARE, DIG_TOLERANCES * rigid->tolerance);
    aabb bounds = convex_bounds(after);
    for (size_t i = 0; i < rigid->obstacles.count; i++) {
        const struct obstacle *obstacle = &rigid->obstacles.items[i];
        if (obstacle->mover || !aabb_overlaps(obstacle->bounds, bounds))
            continue;
        double gap = axis_between(after, &obstacle->convex, -allowance, rigid->tolerance).distance;
        if (gap < -allowance &&
            gap < axis_between(&rigid->convex, &obstacle->convex, 0, rigid->tolerance).distance - allowance)
            return true;
    }
    return false;
}

double tumble_fraction(const struct rigid *rigid, vec3 motion, vec3 turn) {
    double fraction = 1;
    for (int i = 0; i < HALVINGS_LIMIT; i++) {
        struct convex after = rigid->convex;
        mat3 by = mat3_from_quat(quat_from_turn(v3_scale(turn, fraction)));
        after.centre = v3_add_scaled(after.centre, motion, fraction);
        after.axes =
            (mat3){mat3_mul(&by, after.axes.x), mat3_mul(&by, after.axes.y), mat3_mul(&by, after.axes.z)};
        if (!digs_in(rigid, &after))
            break;
        fraction /= 2;
    }
    return fraction;
}
