// Quickhull, adding the furthest point first so that it can stop at the limit of corners. Points are snapped
// to a grid on which every test is exact in 64-bit integers, because game models are full of coplanar and
// collinear points, which a hull with tolerances gets wrong.
#include "daemon/engine/collide/hull.h"

#include "common/array.h"

#include <assert.h>
#include <string.h>

// The cloud spans at most 2^GRID_BITS cells, so a triple product stays under 2^63.
enum { GRID_BITS = 19, NONE = -1 };

// A cloud that is thinner than this many cells counts as flat.
#define THINNEST_CELLS 4.0

typedef struct {
    int64_t x, y, z;
} cell;

struct hull_triangle {
    size_t corners[3];
    cell normal;
    double length; // Of the normal.
    bool gone;
};

struct cloud_point {
    cell at;
    size_t above; // The triangle that it is furthest above, while `height` is positive.
    double height;
};

struct hull_builder {
    struct cloud_point *points;
    size_t count;
    vec3 origin;
    double cell_size;
    ARRAY(struct hull_triangle) triangles;
    ARRAY(size_t) live;
};

static cell cell_sub(cell a, cell b) {
    return (cell){a.x - b.x, a.y - b.y, a.z - b.z};
}
static vec3 cell_vector(cell a) {
    return v3((double)a.x, (double)a.y, (double)a.z);
}

static struct hull_triangle make_triangle(const struct hull_builder *builder, size_t a, size_t b, size_t c) {
    cell u = cell_sub(builder->points[b].at, builder->points[a].at),
         v = cell_sub(builder->points[c].at, builder->points[a].at);
    cell normal = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    return (struct hull_triangle){{a, b, c}, normal, v3_length(cell_vector(normal)), false};
}

// Positive above the triangle, and exactly 0 in its plane.
static int64_t side(const struct hull_builder *builder, const struct hull_triangle *triangle, size_t point) {
    cell d = cell_sub(builder->points[point].at, builder->points[triangle->corners[0]].at);
    return d.x * triangle->normal.x + d.y * triangle->normal.y + d.z * triangle->normal.z;
}

static void add_triangle(struct hull_builder *builder, size_t a, size_t b, size_t c) {
    array_push(&builder->live, builder->triangles.count);
    array_push(&builder->triangles, make_triangle(builder, a, b, c));
}

static void snap(struct hull_builder *builder, const vec3 *points) {
    aabb box = aabb_empty();
    for (size_t i = 0; i < builder->count; i++)
        box = aabb_include(box, points[i]);
    vec3 size = v3_sub(box.max, box.min);
    int exponent;
    frexp(max_of(size.x, max_of(size.y, size.z)), &exponent);
    builder->origin = box.min;
    builder->cell_size = ldexp(1, exponent - GRID_BITS);
    for (size_t i = 0; i < builder->count; i++) {
        vec3 at = v3_scale(v3_sub(points[i], box.min), 1 / builder->cell_size);
        builder->points[i].at = (cell){llround(at.x), llround(at.y), llround(at.z)};
    }
}

// How far a point is from the first `known` of the corners: a point, a line or a plane.
static double spread(const struct hull_builder *builder, const size_t *corners, int known, size_t point) {
    vec3 from_first = cell_vector(cell_sub(builder->points[point].at, builder->points[corners[0]].at));
    if (known < 2)
        return v3_length(from_first);
    if (known == 2)
        return make_triangle(builder, corners[0], corners[1], point).length /
               v3_length(
                   cell_vector(cell_sub(builder->points[corners[1]].at, builder->points[corners[0]].at)));
    struct hull_triangle base = make_triangle(builder, corners[0], corners[1], corners[2]);
    return fabs((double)side(builder, &base, point)) / base.length;
}

static bool start_tetrahedron(struct hull_builder *builder) {
    size_t c[4] = {0};
    for (int known = 0; known < 4; known++) {
        size_t best = 0;
        double widest = 0;
        for (size_t i = 0; i < builder->count; i++) {
            double width = spread(builder, c, known, i);
            if (width > widest) {
                widest = width;
                best = i;
            }
        }
        if (widest < THINNEST_CELLS)
            return false;
        c[known] = best;
    }
    struct hull_triangle base = make_triangle(builder, c[0], c[1], c[2]);
    int flip = side(builder, &base, c[3]) > 0;
    add_triangle(builder, c[0], c[1 + flip], c[2 - flip]);
    add_triangle(builder, c[1 + flip], c[0], c[3]);
    add_triangle(builder, c[2 - flip], c[1 + flip], c[3]);
    add_triangle(builder, c[0], c[2 - flip], c[3]);
    return true;
}

static void measure(struct hull_builder *builder, size_t index) {
    struct cloud_point *point = &builder->points[index];
    point->height = 0;
    ARRAY_EACH (live, &builder->live) {
        const struct hull_triangle *triangle = &builder->triangles.items[*live];
        double height = (double)side(builder, triangle, index) / triangle->length;
        if (height > point->height) {
            point->height = height;
            point->above = *live;
        }
    }
}

static bool has_edge(const struct hull_triangle *triangle, size_t from, size_t to) {
    for (int k = 0; k < 3; k++)
        if (triangle->corners[k] == from && triangle->corners[(k + 1) % 3] == to)
            return true;
    return false;
}

// Triangles in the apex's plane go too, so that no corner is left in the middle of a face or an edge.
static void add_apex(struct hull_builder *builder, size_t apex) {
    struct hull_triangle seen[2 * HULL_POINTS_LIMIT];
    size_t count = 0;
    for (size_t i = builder->live.count; i-- > 0;) {
        struct hull_triangle *triangle = &builder->triangles.items[builder->live.items[i]];
        if (side(builder, triangle, apex) >= 0) {
            triangle->gone = true;
            seen[count++] = *triangle;
            array_swap_remove(&builder->live, i);
        }
    }
    for (size_t i = 0; i < 3 * count; i++) {
        size_t from = seen[i / 3].corners[i % 3], to = seen[i / 3].corners[(i + 1) % 3];
        bool inner = false;
        for (size_t k = 0; k < count && !inner; k++)
            inner = has_edge(&seen[k], to, from);
        if (!inner)
            add_triangle(builder, from, to, apex);
    }
}

static void grow(struct hull_builder *builder) {
    for (size_t i = 0; i < builder->count; i++)
        measure(builder, i);
    // By Euler's formula, n corners make 2n - 4 triangles.
    while (builder->live.count < 2 * HULL_POINTS_LIMIT - 4) {
        size_t apex = 0;
        for (size_t i = 0; i < builder->count; i++) {
            const struct cloud_point *point = &builder->points[i];
            if (point->height > 0 && builder->triangles.items[point->above].gone)
                measure(builder, i);
            if (point->height > builder->points[apex].height)
                apex = i;
        }
        if (builder->points[apex].height <= 0)
            return;
        add_apex(builder, apex);
    }
}

static vec3 model_point(const struct hull_builder *builder, size_t index) {
    return v3_add_scaled(builder->origin, cell_vector(builder->points[index].at), builder->cell_size);
}

// Sums over the tetrahedra between a reference point and each triangle. One with corners p and their sum s
// has the second moment V/20 (sum of p p^T + s s^T). With C the covariance, the inertia is trace(C) I - C.
static void compute_mass_properties(const struct hull_builder *builder, struct hull *hull) {
    vec3 reference = model_point(builder, builder->triangles.items[0].corners[0]), moment = {0};
    mat3 second = {0};
    ARRAY_EACH (live, &builder->live) {
        vec3 p[4];
        for (int k = 0; k < 3; k++)
            p[k] = v3_sub(model_point(builder, builder->triangles.items[*live].corners[k]), reference);
        p[3] = v3_add(p[0], v3_add(p[1], p[2]));
        double volume = v3_dot(p[0], v3_cross(p[1], p[2])) / 6;
        hull->volume += volume;
        moment = v3_add_scaled(moment, p[3], volume / 4);
        for (int k = 0; k < 4; k++) {
            second.x = v3_add_scaled(second.x, p[k], p[k].x * volume / 20);
            second.y = v3_add_scaled(second.y, p[k], p[k].y * volume / 20);
            second.z = v3_add_scaled(second.z, p[k], p[k].z * volume / 20);
        }
    }
    double share = 1 / hull->volume;
    vec3 c = v3_scale(moment, share);
    hull->centre = v3_add(reference, c);
    mat3 m = {v3_add_scaled(v3_scale(c, c.x), second.x, -share),
              v3_add_scaled(v3_scale(c, c.y), second.y, -share),
              v3_add_scaled(v3_scale(c, c.z), second.z, -share)};
    double trace = m.x.x + m.y.y + m.z.z;
    m.x.x -= trace;
    m.y.y -= trace;
    m.z.z -= trace;
    hull->unit_inertia = m;
}

struct topology {
    size_t sources[HULL_POINTS_LIMIT]; // Which point of the cloud each corner is.
    const struct hull_triangle *planes[2 * HULL_POINTS_LIMIT];
    int16_t face_of[HULL_POINTS_LIMIT][HULL_POINTS_LIMIT]; // To the left of each directed edge.
};

static size_t corner_for(const struct hull_builder *builder, struct hull *hull, struct topology *topology,
                         size_t source) {
    for (size_t i = 0; i < hull->point_count; i++)
        if (topology->sources[i] == source)
            return i;
    vec3 point = v3_sub(model_point(builder, source), hull->centre);
    hull->bounds = aabb_include(hull->bounds, point);
    hull->outer_radius = max_of(hull->outer_radius, v3_length(point));
    topology->sources[hull->point_count] = source;
    hull->points[hull->point_count] = point;
    return hull->point_count++;
}

static size_t face_for(const struct hull_builder *builder, struct hull *hull, struct topology *topology,
                       const struct hull_triangle *triangle) {
    for (size_t i = 0; i < hull->face_count; i++) {
        const struct hull_triangle *plane = topology->planes[i];
        if (!side(builder, plane, triangle->corners[0]) && !side(builder, plane, triangle->corners[1]) &&
            !side(builder, plane, triangle->corners[2]))
            return i;
    }
    struct hull_face *face = &hull->faces[hull->face_count];
    face->normal = v3_normalize(cell_vector(triangle->normal));
    face->offset = v3_dot(face->normal, v3_sub(model_point(builder, triangle->corners[0]), hull->centre));
    hull->inner_radius = min_of(hull->inner_radius, face->offset);
    topology->planes[hull->face_count] = triangle;
    return hull->face_count++;
}

// The corner after `from` on the rim of a face, or NONE.
static int next_on_rim(const struct hull *hull, const struct topology *topology, int face, int from) {
    for (int to = 0; to < (int)hull->point_count; to++)
        if (topology->face_of[from][to] == face && topology->face_of[to][from] != face)
            return to;
    return NONE;
}

static void trace_rims(struct hull *hull, const struct topology *topology) {
    uint16_t used = 0;
    for (int face = 0; face < (int)hull->face_count; face++) {
        int start = 0;
        while (next_on_rim(hull, topology, face, start) == NONE)
            start++;
        hull->faces[face].first = used;
        int from = start;
        do {
            int to = next_on_rim(hull, topology, face, from);
            assert(to != NONE && used < COUNT_OF(hull->loops));
            hull->loops[used++] = (uint16_t)from;
            from = to;
        } while (from != start);
        hull->faces[face].count = used - hull->faces[face].first;
    }
}

static struct hull *finish(const struct hull_builder *builder) {
    struct hull *hull = allocate(1, sizeof *hull);
    struct topology topology;
    memset(topology.face_of, NONE, sizeof topology.face_of);
    hull->bounds = aabb_empty();
    hull->inner_radius = INFINITY;
    compute_mass_properties(builder, hull);
    ARRAY_EACH (live, &builder->live) {
        const struct hull_triangle *triangle = &builder->triangles.items[*live];
        size_t face = face_for(builder, hull, &topology, triangle), corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = corner_for(builder, hull, &topology, triangle->corners[k]);
        for (int k = 0; k < 3; k++)
            topology.face_of[corners[k]][corners[(k + 1) % 3]] = (int16_t)face;
    }
    trace_rims(hull, &topology);
    return hull;
}

struct hull *hull_build(const vec3 *points, size_t count) {
    if (count < 4)
        return NULL;
    struct hull_builder builder = {.points = allocate(count, sizeof(struct cloud_point)), .count = count};
    struct hull *hull = NULL;
    snap(&builder, points);
    if (start_tetrahedron(&builder)) {
        grow(&builder);
        hull = finish(&builder);
    }
    free(builder.points);
    array_free(&builder.triangles);
    array_free(&builder.live);
    return hull;
}
