#include "daemon/engine/collide/separation.h"

#include "daemon/engine/bullet/bullet.h"
#include "daemon/engine/collide/support_face.h"

// GJK has no normal for solids that touch, so it is given ones that are smaller by this many tolerances.
#define SHRINK_TOLERANCES 8

// Of a tolerance: how far from the truth a distance may be.
#define PRECISION_SHARE 0.002

// More than the share of its radius that a cylinder loses to its sixteen facets.
#define FACET_SHORTFALL 0.02

// Edges closer to parallel than this (the squared sine) give no axis of their own.
#define PARALLEL 1e-8

// A normal that points through a triangle, as a cosine.
#define THROUGH (-0.3)

double gap_along(const struct convex *a, const struct convex *b, vec3 normal) {
    return v3_dot(v3_sub(surface_support(a, v3_neg(normal)), surface_support(b, normal)), normal);
}

static struct separation from_sphere(const struct convex *sphere, vec3 normal, double centre_distance,
                                     bool on_face) {
    return (struct separation){normal, centre_distance - sphere->radius, on_face, true,
                               v3_add_scaled(sphere->centre, normal, -sphere->radius)};
}

static struct separation sphere_to_ball(const struct convex *sphere, vec3 centre, double radius) {
    vec3 apart = v3_sub(sphere->centre, centre);
    double length = v3_length(apart);
    return from_sphere(sphere, length > 1e-12 ? v3_scale(apart, 1 / length) : v3(0, 0, 1), length - radius,
                       false);
}

// A sphere just past the rim of a face still counts as over it, which bridges hairline cracks.
static struct separation sphere_to_rim(const struct convex *sphere, vec3 nearest, vec3 face_normal,
                                       double height, double tolerance) {
    struct separation axis = sphere_to_ball(sphere, nearest, 0);
    if (axis.distance + sphere->radius - height < tolerance / 50)
        return from_sphere(sphere, face_normal, height, true);
    return axis;
}

static struct separation sphere_to_box(const struct convex *sphere, const struct convex *box,
                                       double tolerance) {
    vec3 local = mat3_mul_transposed(&box->axes, v3_sub(sphere->centre, box->centre));
    vec3 out = v3_sub(v3_abs(local), box->half);
    double height = max_of(out.x, max_of(out.y, out.z));
    int side = largest_axis(out);
    vec3 face = v3_scale(column(&box->axes, side), copysign(1, v3_get(local, side)));
    if ((out.x > 0) + (out.y > 0) + (out.z > 0) <= 1)
        return from_sphere(sphere, face, height, true);
    vec3 nearest = mat3_mul(&box->axes, v3_max(v3_min(local, box->half), v3_neg(box->half)));
    return sphere_to_rim(sphere, v3_add(box->centre, nearest), face, height, tolerance);
}

static struct separation sphere_to_cylinder(const struct convex *sphere, const struct convex *cylinder,
                                            double tolerance) {
    vec3 apart = v3_sub(sphere->centre, cylinder->centre), cap = turned_towards(cylinder->axes.z, apart);
    double along = v3_dot(apart, cap);
    vec3 across = v3_add_scaled(apart, cap, -along);
    double reach = v3_length(across), above = along - cylinder->half.z, beside = reach - cylinder->half.x;
    vec3 side = reach > 1e-9 ? v3_scale(across, 1 / reach) : cylinder->axes.x;
    if (above <= 0 || beside <= 0)
        return above >= beside ? from_sphere(sphere, cap, above, true)
                               : from_sphere(sphere, side, beside, false);
    vec3 rim = v3_add_scaled(v3_add_scaled(cylinder->centre, cap, cylinder->half.z), side, cylinder->half.x);
    return sphere_to_rim(sphere, rim, cap, above, tolerance);
}

static struct separation sphere_to_triangle(const struct convex *sphere, const vec3 corners[3], double limit,
                                            double tolerance) {
    vec3 normal = triangle_normal(corners), apart = v3_sub(sphere->centre, corners[0]);
    vec3 face = turned_towards(normal, apart);
    double height = v3_dot(apart, face);
    if (height - sphere->radius > limit || polygon_covers(corners, 3, normal, sphere->centre))
        return from_sphere(sphere, face, height, true);
    vec3 nearest = corners[0];
    for (int i = 0, last = 2; i < 3; last = i++) {
        vec3 point = nearest_on_segment(corners[last], corners[i], sphere->centre);
        if (v3_length2(v3_sub(point, sphere->centre)) < v3_length2(v3_sub(nearest, sphere->centre)))
            nearest = point;
    }
    return sphere_to_rim(sphere, nearest, face, height, tolerance);
}

// The separating axis test, in the frame of b.
static struct separation box_to_box(const struct convex *a, const struct convex *b, double limit,
                                    double tolerance) {
    const vec3 axes_a[3] = {a->axes.x, a->axes.y, a->axes.z}, axes_b[3] = {b->axes.x, b->axes.y, b->axes.z};
    const double half_a[3] = {a->half.x, a->half.y, a->half.z}, half_b[3] = {b->half.x, b->half.y, b->half.z};
    vec3 apart = v3_sub(a->centre, b->centre);
    double turn[3][3], size[3][3], offset[3], best = -INFINITY;
    int chosen = 0;
    for (int i = 0; i < 3; i++) {
        offset[i] = v3_dot(apart, axes_b[i]);
        double gap = fabs(offset[i]) - half_b[i];
        for (int j = 0; j < 3; j++) {
            turn[i][j] = v3_dot(axes_b[i], axes_a[j]);
            size[i][j] = fabs(turn[i][j]);
            gap -= size[i][j] * half_a[j];
        }
        chosen = gap > best ? i : chosen;
        best = max_of(gap, best);
    }
    struct separation axis = {turned_towards(axes_b[chosen], apart), best, true};
    if (best > limit)
        return axis;

    best += tolerance;
    for (int j = 0; j < 3; j++) {
        double gap = fabs(v3_dot(apart, axes_a[j])) - half_a[j] - size[0][j] * half_b[0] -
                     size[1][j] * half_b[1] - size[2][j] * half_b[2];
        if (gap > best)
            axis = (struct separation){turned_towards(axes_a[j], apart), best = gap};
    }
    if (axis.distance > limit)
        return axis;

    best = axis.distance + tolerance;
    static const int next[3] = {1, 2, 0}, last[3] = {2, 0, 1};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
#pragma GCC unroll 3
        for (int j = 0; j < 3; j++) {
            int i1 = next[i], i2 = last[i], j1 = next[j], j2 = last[j];
            double gap = fabs(offset[i2] * turn[i1][j] - offset[i1] * turn[i2][j]) -
                         half_b[i1] * size[i2][j] - half_b[i2] * size[i1][j] - half_a[j1] * size[i][j2] -
                         half_a[j2] * size[i][j1];
            double length2 = turn[i1][j] * turn[i1][j] + turn[i2][j] * turn[i2][j];
            if (gap * fabs(gap) <= best * fabs(best) * length2 || length2 < PARALLEL)
                continue;
            double scale = 1 / sqrt(length2);
            vec3 normal = v3_scale(v3_cross(axes_b[i], axes_a[j]), scale);
            axis = (struct separation){turned_towards(normal, apart), best = gap * scale};
        }
    }
    return axis;
}

// One axis of the separating axis test, in the frame of the box. Gaps are compared as signed squares, which
// saves the square root for all but a better axis.
static void try_box_direction(vec3 half, const vec3 corners[3], vec3 direction, double *best, vec3 *normal) {
    double a = v3_dot(corners[0], direction), b = v3_dot(corners[1], direction);
    double c = v3_dot(corners[2], direction);
    double ahead = min_of(a, min_of(b, c)), behind = -max_of(a, max_of(b, c));
    double gap = max_of(ahead, behind) - v3_dot(half, v3_abs(direction)), length2 = v3_length2(direction);
    if (gap * fabs(gap) <= *best * fabs(*best) * length2 || length2 < PARALLEL)
        return;
    double scale = 1 / sqrt(length2);
    *best = gap * scale;
    *normal = v3_scale(direction, ahead > behind ? -scale : scale);
}

static struct separation box_to_triangle(const struct convex *box, const struct convex *triangle,
                                         struct separation face, double limit, double tolerance) {
    vec3 corners[3], normal = v3_splat(0);
    for (int i = 0; i < 3; i++)
        corners[i] = mat3_mul_transposed(&box->axes, v3_sub(triangle->corners[i], box->centre));
    double best = face.distance + tolerance;
    try_box_direction(box->half, corners, v3(1, 0, 0), &best, &normal);
    try_box_direction(box->half, corners, v3(0, 1, 0), &best, &normal);
    try_box_direction(box->half, corners, v3(0, 0, 1), &best, &normal);
    for (int i = 0, last = 2; i < 3 && best <= limit; last = i++) {
        vec3 edge = v3_normalize(v3_sub(corners[i], corners[last]));
        try_box_direction(box->half, corners, v3(0, -edge.z, edge.y), &best, &normal);
        try_box_direction(box->half, corners, v3(edge.z, 0, -edge.x), &best, &normal);
        try_box_direction(box->half, corners, v3(-edge.y, edge.x, 0), &best, &normal);
    }
    return v3_length2(normal) > 0 ? (struct separation){mat3_mul(&box->axes, normal), best} : face;
}

// Gives a cylinder sixteen sides, on which EPA ends in a few rounds.
static vec3 faceted_support(const void *shape, vec3 direction) {
    static const vec3 spokes[] = {{0.98078528, 0.19509032},
                                  {0.83146961, 0.55557023},
                                  {0.55557023, 0.83146961},
                                  {0.19509032, 0.98078528}};
    const struct convex *convex = shape;
    if (convex->kind != CONVEX_CYLINDER)
        return convex_support(convex, direction);
    vec3 local = mat3_mul_transposed(&convex->axes, direction), best = spokes[0];
    for (int i = 1; i < 4; i++)
        best = v3_dot(v3_sub(spokes[i], best), v3_abs(local)) > 0 ? spokes[i] : best;
    vec3 corner = v3(copysign(best.x, local.x), copysign(best.y, local.y), copysign(1, local.z));
    return v3_add(convex->centre, mat3_mul(&convex->axes, v3_mul(corner, convex->half)));
}

static struct convex core_of(const struct convex *convex, double tolerance) {
    double by = SHRINK_TOLERANCES * tolerance;
    // A hull shrinks by scale, which takes far more off its ends than off its sides.
    if (convex->kind == CONVEX_HULL)
        by *= min_of(1, 2 * convex->hull->inner_radius / convex->hull->outer_radius);
    return convex->radius > 0 ? *convex : convex_shrunk(convex, by);
}

static struct convex inside_facets(const struct convex *core, double tolerance) {
    return convex_shrunk(core,
                         tolerance + (core->kind == CONVEX_CYLINDER ? FACET_SHORTFALL * core->half.x : 0));
}

// GJK while they are apart, else EPA. Sets the normal and the point.
static bool gap_of_cores(const struct convex *a, const struct convex *b, vec3 guess, double limit,
                         double tolerance, struct convex_gap *gap) {
    struct bullet_solid faceted_a = {faceted_support, a}, faceted_b = {faceted_support, b};
    *gap = convex_gap_within(a, b, guess, limit, PRECISION_SHARE * tolerance);
    if (v3_length2(gap->normal) > 0 ||
        bullet_penetration(faceted_a, faceted_b, a->centre, guess, &gap->normal, &gap->point))
        return true;
    // EPA fails if the facets only just touch or are apart, and smaller copies are then apart. It also fails
    // on a perfectly symmetric start, which a skew one cures.
    struct convex inner_a = inside_facets(a, tolerance), inner_b = inside_facets(b, tolerance);
    *gap = convex_distance(&inner_a, &inner_b);
    guess = v3_add(guess, v3(0.31, 0.17, 0.23));
    return v3_length2(gap->normal) > 0 ||
           bullet_penetration(faceted_a, faceted_b, a->centre, guess, &gap->normal, &gap->point);
}

static bool has_flat_face(const struct convex *convex, vec3 normal) {
    if (convex->kind == CONVEX_CYLINDER)
        return fabs(v3_dot(normal, convex->axes.z)) > 0.5;
    return convex->radius == 0;
}

// The direction is found for smaller copies. The nearest face of either solid then takes its place if
// it is as good, which makes resting contacts exact.
static struct separation any_to_any(const struct convex *a, const struct convex *b, vec3 hint, double limit,
                                    double tolerance) {
    struct convex core_a = core_of(a, tolerance), core_b = core_of(b, tolerance);
    vec3 guess = v3_length2(hint) > 0 ? hint : v3_sub(a->centre, b->centre);
    guess = v3_length2(guess) > 1e-20 ? v3_normalize(guess) : v3(0, 0, 1);
    struct convex_gap gap;
    // The corner of a core is within twice its shrinking of the true one.
    bool found =
        gap_of_cores(&core_a, &core_b, guess, limit + 4 * SHRINK_TOLERANCES * tolerance, tolerance, &gap);
    struct separation axis = {found ? gap.normal : guess};
    axis.distance = gap_along(a, b, axis.normal);
    if (axis.distance > limit)
        return axis;
    if (found) {
        vec3 deepest = surface_support(a, v3_neg(axis.normal));
        axis.has_point = true;
        axis.point = v3_add_scaled(gap.point, axis.normal, v3_dot(v3_sub(deepest, gap.point), axis.normal));
    }

    // A ball rolls, so it would show the slightest error in its normal.
    double allowance = a->kind == CONVEX_SPHERE ? tolerance / 50 : tolerance;
    vec3 face_a = v3_neg(support_face_normal(a, v3_neg(axis.normal))),
         face_b = support_face_normal(b, axis.normal);
    double gap_a = a->radius > 0 ? -INFINITY : gap_along(a, b, face_a);
    double gap_b = b->radius > 0 ? -INFINITY : gap_along(a, b, face_b);
    if (gap_b >= max_of(gap_a, axis.distance) - allowance)
        return (struct separation){face_b, gap_b, has_flat_face(b, face_b), axis.has_point, axis.point};
    if (gap_a >= axis.distance - allowance)
        return (struct separation){face_a, gap_a, false, axis.has_point, axis.point};
    return axis;
}

// Half the thickness where the solid is thinnest.
static double thickness_of(const struct convex *convex) {
    if (convex->kind == CONVEX_HULL)
        return convex->hull->inner_radius;
    return convex->radius + min_of(convex->half.x, min_of(convex->half.y, convex->half.z));
}

static struct separation face_or_better(struct separation face, struct separation axis, double tolerance) {
    face.has_point = axis.has_point;
    face.point = axis.point;
    return face.distance >= axis.distance - tolerance ? face : axis;
}

static struct separation any_to_triangle(const struct convex *a, const struct convex *triangle, double limit,
                                         double tolerance) {
    vec3 normal = triangle_normal(triangle->corners);
    vec3 up = turned_towards(normal, v3_sub(a->centre, triangle->corners[0]));
    vec3 deepest = surface_support(a, v3_neg(up));
    struct separation face = {up, v3_dot(v3_sub(deepest, triangle->corners[0]), up), true};
    if (face.distance > limit || (face.distance > -SHRINK_TOLERANCES * tolerance &&
                                  polygon_covers(triangle->corners, 3, normal, deepest)))
        return face;
    struct separation axis =
        a->kind == CONVEX_BOX
            ? box_to_triangle(a, triangle, face, limit, tolerance)
            : face_or_better(face, any_to_any(a, triangle, v3_splat(0), limit, tolerance), tolerance);
    // Deep in a mesh, the shortest way off one triangle can lead on through its neighbours.
    return axis.distance < -thickness_of(a) / 2 && v3_dot(axis.normal, up) < THROUGH ? face : axis;
}

static struct separation any_to_box(const struct convex *a, const struct convex *box, vec3 hint, double limit,
                                    double tolerance) {
    vec3 apart = v3_sub(a->centre, box->centre);
    vec3 out = v3_sub(v3_abs(mat3_mul_transposed(&box->axes, apart)), box->half);
    int side = largest_axis(out);
    vec3 up = turned_towards(column(&box->axes, side), apart);
    vec3 deepest = mat3_mul_transposed(&box->axes, v3_sub(surface_support(a, v3_neg(up)), box->centre));
    struct separation face = {up, gap_along(a, box, up), true};
    out = v3_sub(v3_abs(deepest), box->half);
    bool covered = v3_get(out, (side + 1) % 3) <= 0 && v3_get(out, (side + 2) % 3) <= 0;
    if (face.distance > limit || (covered && face.distance > -SHRINK_TOLERANCES * tolerance))
        return face;
    return face_or_better(face, any_to_any(a, box, hint, limit, tolerance), tolerance);
}

static struct separation sphere_to_any(const struct convex *a, const struct convex *b, double limit,
                                       double tolerance) {
    switch (b->kind) {
    case CONVEX_SPHERE:
        return sphere_to_ball(a, b->centre, b->radius);
    case CONVEX_CAPSULE: {
        vec3 end = v3_scale(b->axes.z, b->half.z);
        return sphere_to_ball(
            a, nearest_on_segment(v3_sub(b->centre, end), v3_add(b->centre, end), a->centre), b->radius);
    }
    case CONVEX_BOX:
        return sphere_to_box(a, b, tolerance);
    case CONVEX_CYLINDER:
        return sphere_to_cylinder(a, b, tolerance);
    case CONVEX_TRIANGLE:
        return sphere_to_triangle(a, b->corners, limit, tolerance);
    case CONVEX_HULL:
        break;
    }
    return any_to_any(a, b, v3_splat(0), limit, tolerance);
}

struct separation find_separation_near(const struct convex *a, const struct convex *b, vec3 hint,
                                       double limit, double tolerance) {
    if (a->kind == CONVEX_SPHERE)
        return sphere_to_any(a, b, limit, tolerance);
    if (b->kind == CONVEX_TRIANGLE)
        return any_to_triangle(a, b, limit, tolerance);
    if (b->kind == CONVEX_SPHERE) {
        struct separation back = sphere_to_any(b, a, limit, tolerance);
        vec3 point = v3_add_scaled(b->centre, back.normal, -b->radius - back.distance);
        return (struct separation){v3_neg(back.normal), back.distance, false, true, point};
    }
    if (b->kind == CONVEX_BOX)
        return a->kind == CONVEX_BOX ? box_to_box(a, b, limit, tolerance)
                                     : any_to_box(a, b, hint, limit, tolerance);
    return any_to_any(a, b, hint, limit, tolerance);
}
