// Triangles and boxes are tested exactly, along every axis that could separate them from the box.
#include "daemon/character/obstacle.h"

#include "common/array.h"

#define DOWNWARD_PENALTY 4.0

typedef struct {
    vec3 items[15];
    int count;
} axis_list;

struct obstacle obstacle_from_part(const struct part *part) {
    struct obstacle obstacle = {part->convex, convex_bounds(&part->convex), .handle = part->party.handle};
    const vec3 *corners = part->convex.corners;
    if (part->convex.kind == CONVEX_TRIANGLE)
        obstacle.normal =
            v3_normalize(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0])));
    return obstacle;
}

static bool is_polyhedral(const struct obstacle *obstacle) {
    return obstacle->convex.kind == CONVEX_TRIANGLE || obstacle->convex.kind == CONVEX_BOX;
}

static void add_axis(axis_list *axes, vec3 axis) {
    double length2 = v3_length2(axis);
    if (length2 > 1e-12)
        axes->items[axes->count++] = v3_scale(axis, 1 / sqrt(length2));
}

static void add_edge(axis_list *axes, vec3 edge) {
    add_axis(axes, v3(0, edge.z, -edge.y));
    add_axis(axes, v3(-edge.z, 0, edge.x));
    add_axis(axes, v3(edge.y, -edge.x, 0));
}

// The obstacle's faces come first, so that they win ties against the edges between them.
static void list_axes(const struct obstacle *obstacle, vec3 centre, axis_list *axes) {
    const struct convex *convex = &obstacle->convex;
    bool triangle = convex->kind == CONVEX_TRIANGLE;
    const vec3 own[] = {convex->axes.z, convex->axes.x, convex->axes.y};
    axes->count = 0;
    for (int i = 0; i < (triangle ? 1 : 3); i++)
        axes->items[axes->count++] = triangle ? obstacle->normal : own[i];
    for (int i = 2; i >= 0; i--)
        axes->items[axes->count++] = v3(i == 0, i == 1, i == 2);
    if (!is_polyhedral(obstacle)) {
        vec3 outward = v3_sub(centre, convex->centre);
        add_axis(axes, outward);
        add_axis(axes, v3(outward.x, outward.y, 0));
        return;
    }
    for (int i = 0; i < 3; i++)
        add_edge(axes, triangle ? v3_sub(convex->corners[(i + 1) % 3], convex->corners[i]) : own[i]);
}

// The moves of the box along an axis for which the two overlap on it.
struct span {
    double low, high;
};

static struct span overlap_span(const struct convex *convex, vec3 centre, vec3 half, vec3 axis) {
    double reach = v3_dot(v3_abs(axis), half) + convex->radius, low, high;
    if (convex->kind == CONVEX_TRIANGLE) {
        double a = v3_dot(axis, v3_sub(convex->corners[0], centre)),
               b = v3_dot(axis, v3_sub(convex->corners[1], centre)),
               c = v3_dot(axis, v3_sub(convex->corners[2], centre));
        low = min_of(a, min_of(b, c));
        high = max_of(a, max_of(b, c));
    } else if (convex->kind == CONVEX_BOX) {
        low = high = v3_dot(axis, v3_sub(convex->centre, centre));
        reach += v3_dot(v3_abs(mat3_mul_transposed(&convex->axes, axis)), convex->half);
    } else {
        low = v3_dot(axis, v3_sub(convex_support(convex, v3_neg(axis)), centre));
        high = v3_dot(axis, v3_sub(convex_support(convex, axis), centre));
    }
    return (struct span){low - reach, high + reach};
}

static bool stays_clear(struct span span, double travel) {
    return max_of(travel, 0) <= span.low + TOUCH_DEPTH || min_of(travel, 0) >= span.high - TOUCH_DEPTH;
}

static bool face_stays_clear(const struct obstacle *obstacle, vec3 centre, vec3 half, vec3 motion) {
    return obstacle->convex.kind == CONVEX_TRIANGLE &&
           stays_clear(overlap_span(&obstacle->convex, centre, half, obstacle->normal),
                       v3_dot(motion, obstacle->normal));
}

// The usual case on terrain: the box's leading corner comes down inside the triangle.
static bool corner_meets_face(const struct obstacle *obstacle, vec3 centre, vec3 half, vec3 motion,
                              struct touch *touch) {
    const vec3 *corners = obstacle->convex.corners;
    vec3 normal = v3_dot(obstacle->normal, motion) < 0 ? obstacle->normal : v3_neg(obstacle->normal);
    vec3 corner = v3_sub(
        centre, v3(copysign(half.x, normal.x), copysign(half.y, normal.y), copysign(half.z, normal.z)));
    double gap = v3_dot(normal, v3_sub(corner, corners[0])), closing = -v3_dot(normal, motion);
    if (gap < -TOUCH_DEPTH)
        return false;
    double fraction = max_of(gap, 0) / closing;
    corner = v3_add_scaled(corner, motion, fraction);
    for (int i = 0; i < 3; i++)
        if (v3_dot(obstacle->normal,
                   v3_cross(v3_sub(corners[(i + 1) % 3], corners[i]), v3_sub(corner, corners[i]))) < 1e-4)
            return false;
    *touch = (struct touch){fraction, normal};
    return true;
}

static bool sweep_polyhedron(const struct obstacle *obstacle, vec3 centre, vec3 half, vec3 motion,
                             struct touch *touch) {
    axis_list axes;
    list_axes(obstacle, centre, &axes);
    struct touch entry = {.fraction = -1};
    double leave = 1;
    for (int i = 0; i < axes.count; i++) {
        vec3 axis = axes.items[i];
        struct span span = overlap_span(&obstacle->convex, centre, half, axis);
        double travel = v3_dot(motion, axis);
        if (stays_clear(span, travel))
            return false;
        if (travel == 0)
            continue;
        double speed = fabs(travel), gap = travel > 0 ? span.low : -span.high;
        leave = min_of(leave, ((travel > 0 ? span.high : -span.low) - TOUCH_DEPTH) / speed);
        if (gap >= -TOUCH_DEPTH && (entry.fraction < 0 || gap - entry.fraction * speed > TOUCH_DEPTH / 2))
            entry = (struct touch){max_of(gap, 0) / speed, travel > 0 ? v3_neg(axis) : axis};
    }
    *touch = entry;
    return entry.fraction >= 0 && entry.fraction < leave;
}

static struct convex upright_box(vec3 centre, vec3 half) {
    return convex_box(transform_make(centre, quat_identity()), half);
}

bool obstacle_sweep(const struct obstacle *obstacle, vec3 centre, vec3 half, vec3 motion,
                    struct touch *touch) {
    if (face_stays_clear(obstacle, centre, half, motion))
        return false;
    if (obstacle->convex.kind == CONVEX_TRIANGLE && corner_meets_face(obstacle, centre, half, motion, touch))
        return true;
    if (is_polyhedral(obstacle))
        return sweep_polyhedron(obstacle, centre, half, motion, touch);
    struct convex box = upright_box(centre, v3_sub(half, v3_splat(TOUCH_DEPTH)));
    struct convex_hit hit;
    if (!convex_sweep(&box, motion, &obstacle->convex, &hit) ||
        (hit.fraction == 0 && convex_overlap(&box, &obstacle->convex)))
        return false;
    *touch = (struct touch){hit.fraction, hit.normal};
    return true;
}

bool obstacle_overlap(const struct obstacle *obstacle, vec3 centre, vec3 half, vec3 *way_out) {
    if (face_stays_clear(obstacle, centre, half, v3_splat(0)))
        return false;
    struct convex box = upright_box(centre, v3_sub(half, v3_splat(TOUCH_DEPTH)));
    if (!is_polyhedral(obstacle) && !convex_overlap(&box, &obstacle->convex))
        return false;
    axis_list axes;
    list_axes(obstacle, centre, &axes);
    double cheapest = INFINITY;
    for (int i = 0; i < axes.count; i++) {
        struct span span = overlap_span(&obstacle->convex, centre, half, axes.items[i]);
        if (stays_clear(span, 0))
            return false;
        const double ends[] = {span.low, span.high};
        for (size_t k = 0; k < COUNT_OF(ends); k++) {
            vec3 way = v3_scale(axes.items[i], ends[k]);
            double cost = fabs(ends[k]) + (DOWNWARD_PENALTY - 1) * max_of(-way.z, 0);
            if (cost < cheapest) {
                cheapest = cost;
                *way_out = way;
            }
        }
    }
    return true;
}
