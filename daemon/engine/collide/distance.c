// The distance between convex solids by GJK, and sweeps by Newton's method on that distance.
#include "daemon/engine/collide/cylinders.h"

enum { DISTANCE_ROUNDS = 48, SWEEP_ROUNDS = 40 };

// Metres.
#define DISTANCE_PRECISION 1e-9
#define SWEEP_PRECISION 1e-6

// A point of the difference a - b, with the point of b that it came from.
struct vertex {
    vec3 at, on_b;
};

// The point of a simplex that is nearest to the origin, and what is left of the simplex around it.
struct nearest {
    vec3 at;
    double length2; // Of `at`.
    int count;
    const struct vertex *vertices[3];
    double weights[3]; // In proportion.
};

// Whether `at` is nearer, and so has taken the place. The caller then says where it lies.
static inline bool comes_nearer(struct nearest *best, vec3 at, int count) {
    double length2 = v3_length2(at);
    if (length2 >= best->length2)
        return false;
    best->at = at;
    best->length2 = length2;
    best->count = count;
    return true;
}

static inline void try_point(struct nearest *best, const struct vertex *a) {
    if (comes_nearer(best, a->at, 1)) {
        best->vertices[0] = a;
        best->weights[0] = 1;
    }
}

static inline void try_segment(struct nearest *best, const struct vertex *a, const struct vertex *b) {
    vec3 edge = v3_sub(b->at, a->at);
    double length2 = v3_length2(edge), along = -v3_dot(a->at, edge);
    if (along <= 0 || along >= length2) {
        try_point(best, along <= 0 ? a : b);
        return;
    }
    // Projected twice, because the direction of a short result is lost in the rounding of a long edge.
    double inverse = 1 / length2;
    vec3 at = v3_add_scaled(a->at, edge, along * inverse);
    if (comes_nearer(best, v3_add_scaled(at, edge, -v3_dot(at, edge) * inverse), 2)) {
        best->vertices[0] = a;
        best->vertices[1] = b;
        best->weights[0] = length2 - along;
        best->weights[1] = along;
    }
}

// The newest vertex is `c`, so the side without it is no nearer than what was found before.
static inline void try_triangle(struct nearest *best, const struct vertex *a, const struct vertex *b,
                                const struct vertex *c) {
    vec3 ab = v3_sub(b->at, a->at), bc = v3_sub(c->at, b->at), ca = v3_sub(a->at, c->at);
    vec3 normal = v3_cross(ab, bc);
    double area2 = v3_length2(normal);
    double wa = v3_dot(normal, v3_cross(b->at, bc)), wb = v3_dot(normal, v3_cross(c->at, ca)),
           wc = v3_dot(normal, v3_cross(a->at, ab));
    bool flat = area2 <= 1e-24 * v3_length2(ab) * v3_length2(bc);
    if (flat || wa <= 0)
        try_segment(best, b, c);
    if (flat || wb <= 0)
        try_segment(best, c, a);
    if (!flat && wa > 0 && wb > 0 && wc > 0 &&
        comes_nearer(best, v3_scale(normal, v3_dot(normal, a->at) / area2), 3)) {
        best->vertices[0] = a;
        best->vertices[1] = b;
        best->vertices[2] = c;
        best->weights[0] = wa;
        best->weights[1] = wb;
        best->weights[2] = wc;
    }
}

// Leaves it as it is if the vertex brings it no nearer. With the origin inside, only `length2` changes, to 0.
static void add_vertex(struct nearest *best, const struct vertex *fresh) {
    const struct vertex *const base[] = {best->vertices[0], best->vertices[1], best->vertices[2]};
    int count = best->count;
    if (count == 1) {
        try_segment(best, base[0], fresh);
        return;
    }
    // A triangle, or those faces of a tetrahedron that the origin is in front of.
    bool inside = true;
    for (int i = 0; i < (count == 2 ? 1 : 3); i++) {
        const struct vertex *a = base[i], *b = base[i == 2 ? 0 : i + 1];
        if (count == 3) {
            vec3 normal = v3_cross(v3_sub(a->at, fresh->at), v3_sub(b->at, fresh->at)),
                 inward = v3_sub(base[i == 0 ? 2 : i - 1]->at, fresh->at);
            double height = v3_dot(normal, inward);
            if (height * v3_dot(normal, fresh->at) <= 0 &&
                height * height > 1e-24 * v3_length2(normal) * v3_length2(inward))
                continue;
        }
        inside = false;
        try_triangle(best, a, b, fresh);
    }
    best->length2 = inside ? 0 : best->length2;
}

static vec3 point_on_b(const struct nearest *nearest) {
    vec3 first = nearest->vertices[0]->on_b, way = v3_splat(0);
    double total = nearest->weights[0];
    for (int i = 1; i < nearest->count; i++) {
        way = v3_add_scaled(way, v3_sub(nearest->vertices[i]->on_b, first), nearest->weights[i]);
        total += nearest->weights[i];
    }
    return v3_add_scaled(first, way, 1 / total);
}

static struct vertex vertex_against(const struct convex *a, vec3 shift, const struct convex *b,
                                    vec3 direction) {
    vec3 on_b = convex_support(b, direction);
    return (struct vertex){v3_sub(v3_add(convex_support(a, v3_neg(direction)), shift), on_b), on_b};
}

// With `a` moved by `shift`. `guess` points roughly from b to a.
static struct convex_gap find_gap(const struct convex *a, vec3 shift, const struct convex *b, vec3 guess,
                                  double limit, double precision) {
    struct vertex vertices[1 + DISTANCE_ROUNDS];
    vertices[0] = vertex_against(a, shift, b, guess);
    struct nearest nearest = {vertices->at, v3_length2(vertices->at), 1, {vertices}, {1}};
    double distance = sqrt(nearest.length2), radii = a->radius + b->radius;
    for (int round = 1; round <= DISTANCE_ROUNDS && distance > DISTANCE_PRECISION; round++) {
        // Only the direction of the support counts, so it need not wait for the square root.
        vertices[round] = vertex_against(a, shift, b, nearest.at);
        double lower = v3_dot(vertices[round].at, nearest.at) / distance;
        if (lower > 0 && (distance - lower <= precision || lower - radii > limit))
            break;
        double before = nearest.length2;
        add_vertex(&nearest, &vertices[round]);
        if (nearest.length2 >= before)
            break;
        distance = sqrt(nearest.length2);
    }
    if (distance <= DISTANCE_PRECISION)
        return (struct convex_gap){-radii, v3_splat(0), point_on_b(&nearest)};
    vec3 normal = v3_scale(nearest.at, 1 / distance);
    return (struct convex_gap){distance - radii, normal,
                               v3_add_scaled(point_on_b(&nearest), normal, b->radius)};
}

struct convex_gap convex_distance(const struct convex *a, const struct convex *b) {
    return find_gap(a, v3_splat(0), b, v3_sub(a->centre, b->centre), INFINITY, DISTANCE_PRECISION);
}

static bool has_round_side(const struct convex *convex) {
    return convex->kind == CONVEX_CYLINDER || convex->kind == CONVEX_CAPSULE;
}

struct convex_gap convex_gap_within(const struct convex *a, const struct convex *b, vec3 guess, double limit,
                                    double precision) {
    struct convex_gap gap;
    if (has_round_side(a) && has_round_side(b) && cylinders_gap(a, b, limit, precision, &gap))
        return gap;
    return find_gap(a, v3_splat(0), b, guess, limit, precision);
}

bool convex_overlap(const struct convex *a, const struct convex *b) {
    return find_gap(a, v3_splat(0), b, v3_sub(a->centre, b->centre), 0, DISTANCE_PRECISION).distance <= 0;
}

// The gap is a convex function of the fraction, so a Newton step never passes the touch.
bool convex_sweep(const struct convex *moving, vec3 motion, const struct convex *fixed,
                  struct convex_hit *hit) {
    struct convex_gap gap = convex_distance(moving, fixed);
    struct convex_hit found = {0, gap.normal, gap.point};
    for (int round = 0; round < SWEEP_ROUNDS && gap.distance > 0; round++) {
        double closing = -v3_dot(motion, gap.normal);
        if (gap.distance > closing * (1 - found.fraction))
            return false;
        found.normal = gap.normal;
        found.point = gap.point;
        if (gap.distance <= SWEEP_PRECISION)
            break;
        found.fraction += (gap.distance - SWEEP_PRECISION / 2) / closing;
        gap = find_gap(moving, v3_scale(motion, found.fraction), fixed, gap.normal, INFINITY,
                       DISTANCE_PRECISION);
    }
    *hit = found;
    return true;
}
