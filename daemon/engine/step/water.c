// Buoyancy: the share of a body's volume that lies under a level surface, and the middle of that share.
#include "daemon/engine/collide/support_face.h"
#include "daemon/engine/step/state.h"

enum { ROUND_SIDES = 12, CAP_RINGS = 3 };

// Water is looked for this far above the lowest point, which may be a little inside the sea bed.
#define PROBE_TOLERANCES 4

// Sums over the triangles of a closed surface, relative to the body's centre.
struct displacement {
    double level;
    double whole, under; // Six times the volumes.
    vec3 moment;         // Of `under`, about the point of the water straight over or under the centre.
};

static void add_wet(struct displacement *sum, vec3 a, vec3 b, vec3 c) {
    double volume = v3_dot(a, v3_cross(b, c));
    sum->under += volume;
    sum->moment = v3_add_scaled(sum->moment, v3_add(a, v3_add(b, c)), volume / 4);
}

// The tetrahedra have their tip on the water, so the cut along the water adds nothing.
static void add_triangle(struct displacement *sum, vec3 a, vec3 b, vec3 c) {
    vec3 tip = v3(0, 0, sum->level), corners[3] = {v3_sub(a, tip), v3_sub(b, tip), v3_sub(c, tip)}, wet[4];
    sum->whole += v3_dot(a, v3_cross(b, c));
    int count = 0;
    for (int i = 0, last = 2; i < 3; last = i++) {
        if ((corners[i].z < 0) != (corners[last].z < 0))
            wet[count++] =
                v3_lerp(corners[last], corners[i], corners[last].z / (corners[last].z - corners[i].z));
        if (corners[i].z < 0)
            wet[count++] = corners[i];
    }
    for (int i = 2; i < count; i++)
        add_wet(sum, wet[0], wet[i - 1], wet[i]);
}

// A solid of revolution with `sides` sides. Each ring is a radius (x) and a height (z).
static void add_revolved(struct displacement *sum, const mat3 *axes, int sides, const vec3 *rings,
                         int ring_count) {
    vec3 last = v3_splat(0);
    for (int side = 0; side <= sides; side++) {
        double angle = 2 * PI * (side + 0.5) / sides;
        vec3 spoke = mat3_mul(axes, v3(cos(angle), sin(angle), 0));
        for (int i = 1; i < ring_count && side > 0; i++) {
            vec3 low = v3_scale(axes->z, rings[i - 1].z), high = v3_scale(axes->z, rings[i].z);
            vec3 start = v3_add_scaled(low, last, rings[i - 1].x),
                 end = v3_add_scaled(high, spoke, rings[i].x);
            add_triangle(sum, start, v3_add_scaled(low, spoke, rings[i - 1].x), end);
            add_triangle(sum, start, end, v3_add_scaled(high, last, rings[i].x));
        }
        last = spoke;
    }
}

static void add_capsule(struct displacement *sum, const struct convex *capsule) {
    vec3 rings[2 * CAP_RINGS + 2];
    for (int i = 0; i <= CAP_RINGS; i++) {
        double angle = PI / 2 * i / CAP_RINGS;
        double radius = capsule->radius * sin(angle), height = capsule->half.z + capsule->radius * cos(angle);
        rings[i] = v3(radius, 0, -height);
        rings[2 * CAP_RINGS + 1 - i] = v3(radius, 0, height);
    }
    add_revolved(sum, &capsule->axes, ROUND_SIDES, rings, (int)COUNT_OF(rings));
}

static void add_prism(struct displacement *sum, const struct convex *convex, int sides, double radius) {
    const mat3 *axes = &convex->axes;
    mat3 stretched = {v3_scale(axes->x, convex->half.x), v3_scale(axes->y, convex->half.y),
                      v3_scale(axes->z, convex->half.z)};
    const vec3 rings[] = {{0, 0, -1}, {radius, 0, -1}, {radius, 0, 1}, {0, 0, 1}};
    add_revolved(sum, &stretched, sides, rings, (int)COUNT_OF(rings));
}

static void add_hull(struct displacement *sum, const struct convex *convex) {
    const struct hull *hull = convex->hull;
    vec3 points[HULL_POINTS_LIMIT];
    for (size_t i = 0; i < hull->point_count; i++)
        points[i] = mat3_mul(&convex->axes, hull->points[i]);
    for (const struct hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        const uint16_t *loop = hull->loops + face->first;
        for (int i = 2; i < face->count; i++)
            add_triangle(sum, points[loop[0]], points[loop[i - 1]], points[loop[i]]);
    }
}

// `level` is above the centre. Sets `arm` to the level offset of the middle of what is under water.
static double share_under(const struct convex *convex, double level, vec3 *arm) {
    struct displacement sum = {level};
    *arm = v3_splat(0);
    if (convex->kind == CONVEX_SPHERE) {
        // A spherical cap, with its depth in radii.
        double depth = clamp(level / convex->radius + 1, 0, 2);
        return depth * depth * (3 - depth) / 4;
    }
    if (convex->kind == CONVEX_HULL)
        add_hull(&sum, convex);
    else if (convex->kind == CONVEX_CAPSULE)
        add_capsule(&sum, convex);
    else if (convex->kind == CONVEX_BOX)
        add_prism(&sum, convex, 4, sqrt(2));
    else
        add_prism(&sum, convex, ROUND_SIDES, 1);
    if (!(sum.under / sum.whole > 1e-9))
        return 0;
    *arm = v3(sum.moment.x / sum.under, sum.moment.y / sum.under, 0);
    return min_of(sum.under / sum.whole, 1);
}

// Water fills what the parts leave open, so only they displace it.
static double parts_share_under(const struct rigid *rigid, double level, vec3 *arm) {
    const struct compound *compound = rigid->shape.compound;
    double under = 0;
    vec3 moment = v3_splat(0);
    for (size_t i = 0; i < compound->count; i++) {
        const struct rigid_part *part = &rigid->parts[i];
        vec3 centre = part->convex.centre, own = v3_splat(0);
        double share = level <= part->bounds.min.z   ? 0
                       : level >= part->bounds.max.z ? 1
                                                     : share_under(&part->convex, level - centre.z, &own);
        under += share * compound->parts[i].volume;
        moment = v3_add_scaled(moment, v3_add(own, v3_sub(centre, rigid->convex.centre)),
                               share * compound->parts[i].volume);
    }
    *arm = under > 0 ? v3(moment.x / under, moment.y / under, 0) : v3_splat(0);
    return under / compound->volume;
}

static bool find_level(const struct sim *sim, const struct rigid *rigid, aabb bounds, double *level) {
    size_t lowest = 0;
    for (size_t i = 1; i < rigid_part_count(rigid); i++)
        lowest = rigid->parts[i].bounds.min.z < rigid->parts[lowest].bounds.min.z ? i : lowest;
    vec3 centre = rigid->convex.centre, low = surface_support(rigid_convex(rigid, lowest), v3(0, 0, -1));
    const vec3 probes[] = {centre, v3(low.x, low.y, bounds.min.z + PROBE_TOLERANCES * rigid->tolerance)};
    for (size_t i = 0; i < COUNT_OF(probes); i++) {
        double depth;
        if (map_point_in_water(sim->map, map_filter_of(sim, rigid), probes[i], &depth)) {
            *level = probes[i].z + depth;
            return true;
        }
    }
    return false;
}

bool apply_water(const struct sim *sim, struct rigid *rigid) {
    const struct body *record = &rigid->record;
    aabb bounds = rigid_bounds(rigid);
    double level, step = sim->step;
    if (!find_level(sim, rigid, bounds, &level))
        return false;
    vec3 arm = v3_splat(0);
    bool submerged = level >= bounds.max.z;
    double share = rigid->parts ? parts_share_under(rigid, level, &arm)
                   : submerged  ? 1
                                : share_under(&rigid->convex, level - rigid->convex.centre.z, &arm);
    double lift = record->gravity * record->buoyancy;

    // At the surface the water is a spring, and under a small light body too stiff for an explicit step.
    // Implicit Euler divides the velocity by 1 + stiffness dt^2.
    double stiffness = submerged ? 0 : fabs(lift) / (bounds.max.z - bounds.min.z);
    double implicit = 1 / (1 + stiffness * step * step), kept = max_of(0, 1 - record->drag * step);
    rigid->velocity.z = (rigid->velocity.z + lift * share * step) * implicit;
    vec3 moment = quat_unrotate(record->rotation, v3_cross(arm, v3(0, 0, lift * share * step)));
    vec3 spin = v3_add(rigid->spin, quat_rotate(record->rotation, mat3_mul(&rigid->inertia.inverse, moment)));
    rigid->spin = v3_scale(v3(spin.x * implicit, spin.y * implicit, spin.z), kept);
    rigid->velocity = v3_scale(rigid->velocity, kept);
    return true;
}
