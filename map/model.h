// One model's collision, in the model's own space, and the look-ups on it.
// A model never changes, so any number of threads may read it. Nothing here aborts.
#pragma once

#include "common/error.h"
#include "map/parts.h"

// Equal vertices are merged; faces with no area and repeated faces are gone; the order is the tree's.
struct map_model {
    int32_t id;
    const char *name; // "" if unknown. It is the user's text: escape it before showing it.
    const struct map_sphere *spheres;
    const struct map_box *boxes;
    const struct map_vertex *vertices;
    const struct map_face *faces;
    uint32_t sphere_count, box_count, vertex_count, face_count;
    struct map_bounds stored;
    aabb bounds;                       // Exactly around the parts; a point at the origin if there are none.
    const struct map_physics *physics; // NULL without a row.
    const struct map_tree *tree;
};

// Some models state bounds, yet hold nothing to hit.
static inline bool map_model_is_solid(const struct map_model *model) {
    return model->sphere_count || model->box_count || model->face_count;
}

// What a model is made from. The arrays are copied.
struct map_model_source {
    int32_t id;
    const char *name; // Or NULL.
    const struct map_sphere *spheres;
    const struct map_box *boxes;
    const struct map_vertex *vertices;
    const uint32_t *corners; // Three vertex numbers for each face.
    const uint8_t *surfaces; // One for each face, or NULL for all 0.
    uint32_t sphere_count, box_count, vertex_count, face_count;
    const struct map_bounds *stored;   // Or NULL, to take them from the parts.
    const struct map_physics *physics; // Or NULL.
};

// Models that belong to no map. NULL, with the cause, for bad input or a lack of memory.
struct map_model *map_model_create(const struct map_model_source *source, struct error *error);
struct map_model *map_model_from_col(int32_t id, const void *record, size_t size, struct error *error);
void map_model_destroy(struct map_model *model);

// Finds the COL record that a .dff holds; `*record` then points into `dff`. False, with the cause, if the
// file is damaged or has no collision; in the latter case the error is exactly MAP_NO_COLLISION.
#define MAP_NO_COLLISION "the model has no collision embedded in it"
bool map_dff_collision(const void *dff, size_t size, const void **record, size_t *record_size,
                       struct error *error);

// Rays are segments. Faces are hit from either side, and no ray slips between faces that share an edge.
// A box or a sphere is hit where the ray enters it, and not by a ray that starts inside. A segment of no
// length, or with a number that is not finite, hits nothing.
struct map_hit {
    double fraction;    // The point is from + (to - from) * fraction.
    vec3 normal;        // Of unit length, against the ray.
    uint32_t placement; // MAP_NO_PLACEMENT from a look-up on one model.
    int32_t model;
    uint32_t part; // Its index among the model's faces, boxes or spheres.
    uint8_t kind;  // enum map_part_kind
    uint8_t surface;
    bool back; // A face showed its inner side.
};

// What a ray or a sweep passes through. Get one from map_sieve_for().
struct map_sieve {
    const struct map_surface *surfaces;
    uint32_t surface_count;
    uint32_t flags;   // Each part whose surface has one of these.
    bool skips_model; // Each placement of `model`.
    int32_t model;
};

// A sieve of NULL lets nothing pass.
static inline bool sieve_passes_surface(const struct map_sieve *sieve, uint32_t surface) {
    return sieve && surface < sieve->surface_count && sieve->surfaces[surface].flags & sieve->flags;
}

static inline bool sieve_passes_model(const struct map_sieve *sieve, int32_t model) {
    return sieve && sieve->skips_model && sieve->model == model;
}

// The nearest hit. `hit` is untouched on a miss.
bool map_model_ray(const struct map_model *model, vec3 from, vec3 to, struct map_hit *hit);

// The nearest `capacity` hits, nearest first; returns how many. A ray through an edge or a corner that
// faces share counts once.
size_t map_model_ray_all(const struct map_model *model, vec3 from, vec3 to, struct map_hit *hits,
                         size_t capacity);

// The same, without the surfaces that the sieve passes. Hits past the fraction `limit` may be left out.
size_t map_model_ray_sifted(const struct map_model *model, const struct map_sieve *sieve, vec3 from, vec3 to,
                            double limit, struct map_hit *hits, size_t capacity);

// True within a box or a sphere, and where the model's faces show their backs above and below. If no face is
// below, as in a house with no floor, they must do so on all four sides.
bool map_model_holds_point(const struct map_model *model, vec3 point);

struct map_part {
    enum map_part_kind kind;
    uint32_t index; // Among the model's parts of that kind.
    uint8_t surface;
    union {
        vec3 corners[3]; // A face, in the order of struct map_face.
        aabb box;
        struct {
            vec3 centre;
            double radius;
        } sphere;
    };
};

// Visitors return false to stop, and the look-up then returns false too. The order is always the same.
typedef bool map_part_visitor(void *context, const struct map_part *part);

// Visits each part whose bounds meet `box`.
bool map_model_visit(const struct map_model *model, aabb box, map_part_visitor *visit, void *context);

// For sweeps: visits each part whose bounds `box` may touch while it travels by `by * *limit`, roughly
// nearest first. Start `*limit` at 1; the visitor lowers it as it finds hits.
bool map_model_visit_swept(const struct map_model *model, aabb box, vec3 by, const double *limit,
                           map_part_visitor *visit, void *context);
