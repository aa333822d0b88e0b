// The distance between convex solids by GJK, and sweeps by Newton's method on that distance.
#include "daemon/engine/collide/convex.h"

enum { DISTANCE_ROUNDS = 48, SWEEP_ROUNDS = 40 };

// Metres.
#define DISTANCE_PRECISION 1e-9
#define SWEEP_PRECISION 1e-6

// A point of the difference a - b, with the point of b that it came from.
struct vertex {
    vec3 at, on_b;
};

// What is left of a simplex around its point nearest to the origin.
struct simplex {
    struct vertex vertices[4];
    int count;
    struct vertex nearest;
};

static struct simplex on_point(struct vertex a) {
    return (struct simplex){{a}, 1, a};
}

static struct simplex on_segment(struct vertex a, struct vertex b) {
    vec3 edge = v3_sub(b.at, a.at);
    double length2 = v3_length2(edge), along = -v3_dot(a.at, edge);
    if (along <= 0)
        return on_point(a);
    if (along >= length2)
        return on_point(b);
    // Projected twice, because the direction of a short result is lost in the rounding of a long edge.
    vec3 at = v3_add_scaled(a.at, edge, along / length2);
    at = v3_add_scaled(at, edge, -v3_dot(at, edge) / length2);
    return (struct simplex){{a, b}, 2, {at, v3_lerp(a.on_b, b.on_b, along / length2)}};
}

static void keep_nearer(struct simplex *best, struct simplex other) {
    if (best->count == 0 || v3_length2(other.nearest.at) < v3_length2(best->nearest.at))
        *best = other;
}

static struct simplex on_triangle(struct vertex a, struct vertex b, struct vertex c) {
    vec3 ab = v3_sub(b.at, a.at), bc = v3_sub(c.at, b.at), ca = v3_sub(a.at, c.at);
    vec3 normal = v3_cross(ab, bc);
    double area2 = v3_length2(normal);
    double wa = v3_dot(normal, v3_cross(b.at, bc)), wb = v3_dot(normal, v3_cross(c.at, ca)),
           wc = v3_dot(normal, v3_cross(a.at, ab));
    bool flat = area2 <= 1e-24 * v3_length2(ab) * v3_length2(bc);
    if (!flat && wa > 0 && wb > 0 && wc > 0) {
        vec3 on_b = v3_add_scaled(v3_add_scaled(v3_scale(a.on_b, wa), b.on_b, wb), c.on_b, wc);
        return (struct simplex){
            {a, b, c},
            3,
            {v3_scale(normal, v3_dot(normal, a.at) / area2), v3_scale(on_b, 1 / (wa + wb + wc))}};
    }
    struct simplex best = {0};
    if (flat || wa <= 0)
        keep_nearer(&best, on_segment(b, c));
    if (flat || wb <= 0)
        keep_nearer(&best, on_segment(c, a));
    if (flat || wc <= 0)
        keep_nearer(&best, on_segment(a, b));
    return best;
}

// The newest vertex is `d`. If the origin is inside, the result has no vertices.
static struct simplex on_tetrahedron(const struct vertex *base, struct vertex d) {
    struct simplex best = {0};
    for (int i = 0; i < 3; i++) {
        struct vertex a = base[i], b = base[(i + 1) % 3];
        vec3 normal = v3_cross(v3_sub(a.at, d.at), v3_sub(b.at, d.at)),
             inward = v3_sub(base[(i + 2) % 3].at, d.at);
        double height = v3_dot(normal, inward);
        if (height * v3_dot(normal, d.at) > 0 ||
            height * height <= 1e-24 * v3_length2(normal) * v3_length2(inward))
            keep_nearer(&best, on_triangle(a, b, d));
    }
    return best;
}

static struct simplex with_vertex(const struct simplex *simplex, struct vertex fresh) {
    const struct vertex *v = simplex->vertices;
    return simplex->count == 1   ? on_segment(v[0], fresh)
           : simplex->count == 2 ? on_triangle(v[0], v[1], fresh)
                                 : on_tetrahedron(v, fresh);
}

static struct vertex vertex_against(const struct convex *a, vec3 shift, const struct convex *b,
                                    vec3 direction) {
    vec3 on_b = convex_support(b, direction);
    return (struct vertex){v3_sub(v3_add(convex_support(a, v3_neg(direction)), shift), on_b), on_b};
}

// With `a` moved by `shift`. `guess` points roughly from b to a.
static struct convex_gap find_gap(const struct convex *a, vec3 shift, const struct convex *b, vec3 guess) {
    struct simplex simplex = on_point(vertex_against(a, shift, b, guess));
    double distance = v3_length(simplex.nearest.at);
    for (int round = 0; round < DISTANCE_ROUNDS && distance > DISTANCE_PRECISION; round++) {
        vec3 normal = v3_scale(simplex.nearest.at, 1 / distance);
        struct vertex fresh = vertex_against(a, shift, b, normal);
        if (distance - v3_dot(fresh.at, normal) <= DISTANCE_PRECISION)
            break;
        struct simplex next = with_vertex(&simplex, fresh);
        double nearer = next.count ? v3_length(next.nearest.at) : 0;
        if (nearer >= distance)
            break;
        distance = nearer;
        if (next.count)
            simplex = next;
    }
    if (distance <= DISTANCE_PRECISION)
        return (struct convex_gap){-a->radius - b->radius, v3_splat(0), simplex.nearest.on_b};
    vec3 normal = v3_scale(simplex.nearest.at, 1 / distance);
    return (struct convex_gap){distance - a->radius - b->radius, normal,
                               v3_add_scaled(simplex.nearest.on_b, normal, b->radius)};
}

struct convex_gap convex_distance(const struct convex *a, const struct convex *b) {
    return find_gap(a, v3_splat(0), b, v3_sub(a->centre, b->centre));
}

bool convex_overlap(const struct convex *a, const struct convex *b) {
    return convex_distance(a, b).distance <= 0;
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
        gap = find_gap(moving, v3_scale(motion, found.fraction), fixed, gap.normal);
    }
    *hit = found;
    return true;
}
