#include "map/lookup/ray.h"

#include "common/ray_clip.h"
#include "map/lookup/walk.h"

// Metres. A ray that passes this close to a face hits it, which also seals the seams between placements.
#define EDGE_TOLERANCE 1e-7

// A face that looks thinner than this is seen edge-on. Its neighbours' tolerance covers it.
#define EDGE_ON 1e-9

// A surface this close to an end of the segment is touched.
#define END_TOLERANCE 1e-9

// Faces of one placement that are hit this close together are one crossing.
#define SAME_CROSSING 1e-6

// Space sheared so that the ray runs along one axis, `depth`, and looks like the point (0, 0). A vertex
// lands on the same spot whichever face it belongs to, so the faces around it leave no gap.
struct shear {
    int x, y, depth;
    double slope_x, slope_y, offset_x, offset_y;
    double start, inverse_delta; // Along `depth`.
};

struct model_ray {
    struct ray_search *search;
    const struct map_tree *tree;
    const vec3 *from, *by;
    uint32_t placement;
};

static struct shear shear_along(const vec3 *from, const vec3 *by) {
    const double start[3] = {from->x, from->y, from->z}, step[3] = {by->x, by->y, by->z};
    int depth = fabs(step[1]) > fabs(step[0]);
    depth = fabs(step[2]) > fabs(step[depth]) ? 2 : depth;
    struct shear shear = {.x = depth == 0, .y = 2 - (depth == 2), .depth = depth};
    shear.start = start[depth];
    shear.inverse_delta = 1 / step[depth];
    shear.slope_x = step[shear.x] * shear.inverse_delta;
    shear.slope_y = step[shear.y] * shear.inverse_delta;
    shear.offset_x = start[shear.x] - shear.slope_x * shear.start;
    shear.offset_y = start[shear.y] - shear.slope_y * shear.start;
    return shear;
}

// Ties are broken by identity, so that the order of the walk never shows in a result.
static bool comes_before(const struct map_hit *a, const struct map_hit *b) {
    if (a->fraction != b->fraction)
        return a->fraction < b->fraction;
    if (a->back != b->back)
        return b->back;
    if (a->placement != b->placement)
        return a->placement < b->placement;
    return a->kind != b->kind ? a->kind < b->kind : a->part < b->part;
}

// The index of the kept hit that `hit` repeats, or the count.
static size_t find_same_crossing(const struct model_ray *ray, const struct map_hit *hit) {
    const struct ray_search *search = ray->search;
    if (hit->kind != MAP_PART_FACE)
        return search->count;
    double near = SAME_CROSSING / v3_length(*ray->by);
    for (size_t i = search->count; i-- > 0 && search->hits[i].fraction >= hit->fraction - near;) {
        const struct map_hit *other = &search->hits[i];
        if (other->fraction <= hit->fraction + near && other->kind == MAP_PART_FACE &&
            other->placement == hit->placement)
            return i;
    }
    return search->count;
}

static void keep(const struct model_ray *ray, struct map_hit *hit) {
    struct ray_search *search = ray->search;
    if (sieve_passes_surface(search->sieve, hit->surface))
        return;
    hit->fraction = clamp(hit->fraction, 0, 1);
    hit->placement = ray->placement;
    hit->model = ray->tree->id;
    size_t at = search->capacity > 1 ? find_same_crossing(ray, hit) : search->count;
    if (at == search->capacity)
        at--;
    if (at == search->count)
        search->count++;
    else if (!comes_before(hit, &search->hits[at]))
        return;
    for (; at > 0 && comes_before(hit, &search->hits[at - 1]); at--)
        search->hits[at] = search->hits[at - 1];
    search->hits[at] = *hit;
    if (search->count == search->capacity)
        search->limit = search->hits[search->count - 1].fraction;
}

static inline bool is_within(const struct model_ray *ray, double fraction, double slack) {
    return fraction >= -slack && fraction <= ray->search->limit + slack;
}

static inline bool misses_span(const double values[3]) {
    return min_of(values[0], min_of(values[1], values[2])) > EDGE_TOLERANCE ||
           max_of(values[0], max_of(values[1], values[2])) < -EDGE_TOLERANCE;
}

static void test_face(const struct model_ray *ray, const struct shear *shear, uint32_t index) {
    const struct map_face *face = &tree_faces(ray->tree)[index];
    const struct map_vertex *vertices = tree_vertices(ray->tree);
    const struct map_vertex *corners[3] = {&vertices[face->a], &vertices[face->b], &vertices[face->c]};
    double x[3], y[3], depth[3];
    for (int i = 0; i < 3; i++) {
        const float *corner = (const float *)corners[i];
        depth[i] = corner[shear->depth];
        x[i] = corner[shear->x] - shear->slope_x * depth[i] - shear->offset_x;
        y[i] = corner[shear->y] - shear->slope_y * depth[i] - shear->offset_y;
    }
    // Each corner's weight is twice the area between the ray and the opposite edge.
    double weight[3] = {x[1] * y[2] - y[1] * x[2], x[2] * y[0] - y[2] * x[0], x[0] * y[1] - y[0] * x[1]};
    double area = weight[0] + weight[1] + weight[2], sign = copysign(1, area), perimeter = 0;
    for (int i = 0; i < 3; i++) {
        int from = (i + 1) % 3, to = (i + 2) % 3;
        double edge = fabs(x[to] - x[from]) + fabs(y[to] - y[from]);
        if (!(weight[i] * sign >= -EDGE_TOLERANCE * edge))
            return;
        weight[i] = max_of(weight[i] * sign, 0);
        perimeter += edge;
    }
    if (fabs(area) <= EDGE_ON * perimeter || misses_span(x) || misses_span(y))
        return;
    double crossing = depth[0] + (weight[1] * (depth[1] - depth[0]) + weight[2] * (depth[2] - depth[0])) /
                                     (weight[0] + weight[1] + weight[2]);
    double fraction = (crossing - shear->start) * shear->inverse_delta;
    if (!is_within(ray, fraction, END_TOLERANCE * fabs(shear->inverse_delta)))
        return;
    vec3 a = map_vec3(*corners[0]);
    vec3 outward = v3_cross(v3_sub(map_vec3(*corners[2]), a), v3_sub(map_vec3(*corners[1]), a));
    double facing = v3_dot(outward, *ray->by);
    keep(ray, &(struct map_hit){.fraction = fraction,
                                .normal = v3_scale(outward, copysign(1, -facing)),
                                .part = index,
                                .kind = MAP_PART_FACE,
                                .surface = face->surface,
                                .back = facing > 0});
}

// One bit for each of four faces that the ray's line may cross: test_face in floats, with room for their
// error. A run of fewer than four repeats its last.
ALWAYS_INLINE unsigned sift_faces(const struct map_tree *tree, const struct shear *shear, uint32_t first,
                                  uint32_t count) {
    const struct map_face *faces = tree_faces(tree) + first;
    const struct map_vertex *vertices = tree_vertices(tree);
    const uint16_t *four[4];
    for (uint32_t i = 0; i < 4; i++)
        four[i] = (const uint16_t *)&faces[i < count ? i : count - 1];
    float4 x[3], y[3], size = f4_splat(0);
    for (int i = 0; i < 3; i++) {
        float4 axes[3];
        f4_transpose(f4_load(&vertices[four[0][i]]), f4_load(&vertices[four[1][i]]),
                     f4_load(&vertices[four[2][i]]), f4_load(&vertices[four[3][i]]), axes);
        x[i] = axes[shear->x] - axes[shear->depth] * (float)shear->slope_x - (float)shear->offset_x;
        y[i] = axes[shear->y] - axes[shear->depth] * (float)shear->slope_y - (float)shear->offset_y;
        size += f4_abs(x[i]) + f4_abs(y[i]);
    }
    float4 u = x[1] * y[2] - y[1] * x[2], v = x[2] * y[0] - y[2] * x[0], w = x[0] * y[1] - y[0] * x[1];
    float error = tree->reach * 0x1p-19f + 2 * (float)EDGE_TOLERANCE;
    float4 slack = (size + error) * error;
    unsigned bits = mask_bits((f4_min(u, f4_min(v, w)) >= -slack) | (f4_max(u, f4_max(v, w)) <= slack));
    return bits & ((1u << count) - 1);
}

static void keep_entry(const struct model_ray *ray, const struct span *span, uint32_t part,
                       enum map_part_kind kind, uint8_t surface) {
    if (is_within(ray, span->enter, END_TOLERANCE / v3_length(*ray->by)))
        keep(ray, &(struct map_hit){.fraction = span->enter,
                                    .normal = span->normal,
                                    .part = part,
                                    .kind = kind,
                                    .surface = surface});
}

static void test_box(const struct model_ray *ray, uint32_t index) {
    const struct map_box *box = &tree_boxes(ray->tree)[index];
    struct span span = WHOLE_LINE;
    aabb bounds = {map_vec3(box->min), map_vec3(box->max)};
    if (clip_to_box(&span, *ray->from, *ray->by, bounds, EDGE_TOLERANCE))
        keep_entry(ray, &span, index, MAP_PART_BOX, (uint8_t)box->surface);
}

static void test_sphere(const struct model_ray *ray, uint32_t index) {
    const struct map_sphere *sphere = &tree_spheres(ray->tree)[index];
    struct span span = WHOLE_LINE;
    if (clip_to_ball(&span, v3_sub(*ray->from, map_vec3(sphere->centre)), *ray->by, sphere->radius) &&
        span.enter < span.leave)
        keep_entry(ray, &span, index, MAP_PART_SPHERE, (uint8_t)sphere->surface);
}

void ray_search_tree(struct ray_search *search, const struct map_tree *tree, uint32_t placement,
                     const vec3 *from, const vec3 *by) {
    const struct model_ray ray = {search, tree, from, by, placement};
    const struct shear shear = shear_along(from, by);
    struct tree_walk walk;
    walk_start(&walk, tree, aabb_make(*from, *from), *by);
    for (uint32_t leaf;
         !ray_search_is_done(search) && (leaf = walk_next(&walk, (float)search->limit, true));) {
        uint32_t first = leaf_first(leaf), count = leaf_count(leaf);
        if (leaf_kind(leaf) == MAP_PART_BOX) {
            test_box(&ray, first);
        } else if (leaf_kind(leaf) == MAP_PART_SPHERE) {
            test_sphere(&ray, first);
        } else {
            unsigned likely = 0;
            for (uint32_t done = 0; done < count; done += 4)
                likely |= sift_faces(tree, &shear, first + done, count - done) << done;
            for (; likely; likely &= likely - 1)
                test_face(&ray, &shear, first + (uint32_t)__builtin_ctz(likely));
        }
    }
}

size_t map_model_ray_sifted(const struct map_model *model, const struct map_sieve *sieve, vec3 from, vec3 to,
                            double limit, struct map_hit *hits, size_t capacity) {
    struct ray_search search = {hits, 0, capacity, limit, false, sieve};
    for (int line = 0; line < 6; line++) // The header, the root and the root's children.
        __builtin_prefetch(model->tree + line);
    vec3 by = v3_sub(to, from);
    if (capacity && segment_is_usable(from, by))
        ray_search_tree(&search, model->tree, MAP_NO_PLACEMENT, &from, &by);
    for (size_t i = 0; i < search.count; i++)
        hits[i].normal = v3_normalize(hits[i].normal);
    return search.count;
}

size_t map_model_ray_all(const struct map_model *model, vec3 from, vec3 to, struct map_hit *hits,
                         size_t capacity) {
    return map_model_ray_sifted(model, NULL, from, to, 1, hits, capacity);
}

bool map_model_ray(const struct map_model *model, vec3 from, vec3 to, struct map_hit *hit) {
    return map_model_ray_sifted(model, NULL, from, to, 1, hit, 1);
}
