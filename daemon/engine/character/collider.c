// Triangles and boxes are tested exactly, by the separating axis test, swept over the motion.
#include "daemon/engine/character/collider.h"

#include "common/array.h"
#include "daemon/engine/collide/support_face.h"

#define DOWNWARD_PENALTY 4.0

struct collider collider_from_part(const struct part *part) {
    bool flat = part->convex.kind == CONVEX_TRIANGLE;
    return (struct collider){part->convex, flat ? triangle_normal(part->convex.corners) : v3_splat(0),
                             part->party.handle, SOLID_FIXED};
}

static bool is_polyhedral(const struct collider *collider) {
    return collider->convex.kind == CONVEX_TRIANGLE || collider->convex.kind == CONVEX_BOX;
}

// A collider as seen from the centre of the box.
struct sat_view {
    const struct convex *convex;
    vec3 centre, half;
    vec3 corners[3]; // Of a triangle.
    vec3 axes[15];   // Of any length.
    int axis_count;
};

// The collider's faces come first, so that they win ties against the edges between them.
static void prepare_axes(const struct collider *collider, vec3 centre, vec3 half, struct sat_view *view) {
    const struct convex *convex = &collider->convex;
    vec3 edges[3], *axis = view->axes;
    if (convex->kind == CONVEX_TRIANGLE) {
        for (int i = 0; i < 3; i++) {
            view->corners[i] = v3_sub(convex->corners[i], centre);
            edges[i] = v3_sub(convex->corners[(i + 1) % 3], convex->corners[i]);
        }
        *axis++ = collider->normal;
    } else {
        *axis++ = edges[0] = convex->axes.z;
        *axis++ = edges[1] = convex->axes.x;
        *axis++ = edges[2] = convex->axes.y;
    }
    // Every further axis of a box that is not turned would repeat those three.
    bool aligned =
        convex->kind == CONVEX_BOX && v3_equal(edges[0], v3(0, 0, 1)) && v3_equal(edges[1], v3(1, 0, 0));
    for (int i = 2; i >= 0 && !aligned; i--)
        *axis++ = v3(i == 0, i == 1, i == 2);
    if (is_polyhedral(collider)) {
        for (int i = 0; i < 3 && !aligned; i++) {
            *axis++ = v3(edges[i].y, -edges[i].x, 0);
            *axis++ = v3(0, edges[i].z, -edges[i].y);
            *axis++ = v3(-edges[i].z, 0, edges[i].x);
        }
    } else {
        vec3 outward = v3_normalize(v3_sub(centre, convex->centre));
        *axis++ = outward;
        *axis++ = v3_normalize(v3(outward.x, outward.y, 0));
    }
    view->convex = convex;
    view->centre = centre;
    view->half = half;
    view->axis_count = (int)(axis - view->axes);
}

// The moves of the box along an axis for which the two overlap on it, in units of that axis.
struct axis_span {
    double low, high;
    double slack; // TOUCH_DEPTH in those units, near enough.
};

static inline struct axis_span span_around(double low, double high, vec3 half, vec3 axis) {
    vec3 size = v3_abs(axis);
    double reach = v3_dot(size, half);
    return (struct axis_span){low - reach, high + reach, TOUCH_DEPTH * (size.x + size.y + size.z)};
}

static struct axis_span solid_span(const struct sat_view *view, vec3 axis) {
    const struct convex *convex = view->convex;
    double low = v3_dot(axis, v3_sub(convex_support(convex, v3_neg(axis)), view->centre));
    double high = v3_dot(axis, v3_sub(convex_support(convex, axis), view->centre));
    return span_around(low - convex->radius, high + convex->radius, view->half, axis);
}

static inline struct axis_span span_along(const struct sat_view *view, vec3 axis) {
    if (view->convex->kind != CONVEX_TRIANGLE)
        return solid_span(view, axis);
    double a = v3_dot(axis, view->corners[0]), b = v3_dot(axis, view->corners[1]),
           c = v3_dot(axis, view->corners[2]);
    return span_around(min_of(a, min_of(b, c)), max_of(a, max_of(b, c)), view->half, axis);
}

// Parallel edges give no axis.
static inline bool is_void(struct axis_span span) {
    return span.slack < TOUCH_DEPTH * 1e-6;
}

static inline bool stays_clear(struct axis_span span, double travel) {
    return max_of(travel, 0) <= span.low + span.slack || min_of(travel, 0) >= span.high - span.slack;
}

// The quick tests that dismiss most triangles: the plane, and the edges as seen from above.
static bool clears_triangle(const struct collider *collider, vec3 centre, vec3 half, vec3 motion) {
    if (collider->convex.kind != CONVEX_TRIANGLE)
        return false;
    const vec3 *corners = collider->convex.corners;
    double plane = v3_dot(collider->normal, v3_sub(corners[0], centre));
    if (stays_clear(span_around(plane, plane, half, collider->normal), v3_dot(motion, collider->normal)))
        return true;
    double turn = copysign(1, collider->normal.z);
    for (int i = 0, before = 2; i < 3; before = i++) {
        double x = turn * (corners[i].y - corners[before].y), y = turn * (corners[before].x - corners[i].x);
        double outside = x * (centre.x - corners[i].x) + y * (centre.y - corners[i].y) +
                         min_of(x * motion.x + y * motion.y, 0);
        if (outside > fabs(x) * half.x + fabs(y) * half.y)
            return true;
    }
    return false;
}

// The usual case on terrain: the box's leading corner comes down inside the triangle.
static bool corner_meets_face(const struct collider *collider, vec3 centre, vec3 half, vec3 motion,
                              struct box_hit *hit) {
    const vec3 *corners = collider->convex.corners;
    vec3 normal = v3_dot(collider->normal, motion) < 0 ? collider->normal : v3_neg(collider->normal);
    vec3 corner = v3_sub(
        centre, v3(copysign(half.x, normal.x), copysign(half.y, normal.y), copysign(half.z, normal.z)));
    double gap = v3_dot(normal, v3_sub(corner, corners[0])), closing = -v3_dot(normal, motion);
    if (gap < -TOUCH_DEPTH)
        return false;
    double fraction = max_of(gap, 0) / closing;
    corner = v3_add_scaled(corner, motion, fraction);
    for (int i = 0; i < 3; i++)
        if (v3_dot(collider->normal,
                   v3_cross(v3_sub(corners[(i + 1) % 3], corners[i]), v3_sub(corner, corners[i]))) < 1e-4)
            return false;
    *hit = (struct box_hit){fraction, normal};
    return true;
}

static bool sweep_polyhedron(const struct collider *collider, vec3 centre, vec3 half, vec3 motion,
                             struct box_hit *hit) {
    struct sat_view view;
    prepare_axes(collider, centre, half, &view);
    struct box_hit entry = {.fraction = -1};
    double leave = 1;
    for (int i = 0; i < view.axis_count && entry.fraction < leave; i++) {
        vec3 axis = view.axes[i];
        struct axis_span span = span_along(&view, axis);
        double travel = v3_dot(motion, axis);
        if (is_void(span))
            continue;
        if (stays_clear(span, travel))
            return false;
        double speed = fabs(travel), gap = travel > 0 ? span.low : -span.high;
        double exit = (travel > 0 ? span.high : -span.low) - span.slack;
        if (exit < leave * speed)
            leave = exit / speed;
        if (gap >= -span.slack && (entry.fraction < 0 || gap - entry.fraction * speed > span.slack / 2))
            entry = (struct box_hit){max_of(gap, 0) / speed, travel > 0 ? v3_neg(axis) : axis};
    }
    if (entry.fraction < 0 || entry.fraction >= leave)
        return false;
    *hit = (struct box_hit){entry.fraction, v3_normalize(entry.normal)};
    return true;
}

static struct convex inset_box(vec3 centre, vec3 half) {
    return convex_box(transform_make(centre, quat_identity()), v3_sub(half, v3_splat(TOUCH_DEPTH)));
}

bool collider_sweep(const struct collider *collider, vec3 centre, vec3 half, vec3 motion,
                    struct box_hit *hit) {
    if (clears_triangle(collider, centre, half, motion))
        return false;
    if (collider->convex.kind == CONVEX_TRIANGLE && corner_meets_face(collider, centre, half, motion, hit))
        return true;
    if (is_polyhedral(collider))
        return sweep_polyhedron(collider, centre, half, motion, hit);
    struct convex box = inset_box(centre, half);
    struct convex_hit swept;
    if (!convex_sweep(&box, motion, &collider->convex, &swept) ||
        (swept.fraction == 0 && convex_overlap(&box, &collider->convex)))
        return false;
    *hit = (struct box_hit){swept.fraction, swept.normal};
    return true;
}

bool collider_overlap(const struct collider *collider, vec3 centre, vec3 half, vec3 *way_out) {
    if (clears_triangle(collider, centre, half, v3_splat(0)))
        return false;
    struct convex box = inset_box(centre, half);
    if (!is_polyhedral(collider) && !convex_overlap(&box, &collider->convex))
        return false;
    struct sat_view view;
    prepare_axes(collider, centre, half, &view);
    double cheapest = INFINITY;
    for (int i = 0; i < view.axis_count; i++) {
        struct axis_span span = span_along(&view, view.axes[i]);
        if (is_void(span))
            continue;
        if (stays_clear(span, 0))
            return false;
        const double ends[] = {span.low, span.high};
        for (size_t k = 0; k < COUNT_OF(ends); k++) {
            vec3 way = v3_scale(view.axes[i], ends[k] / v3_length2(view.axes[i]));
            double cost = v3_length(way) + (DOWNWARD_PENALTY - 1) * max_of(-way.z, 0);
            if (cost < cheapest) {
                cheapest = cost;
                *way_out = way;
            }
        }
    }
    return true;
}
