// A baked map: models, their placements, water and surfaces, and the look-ups on them.
//
// A map never changes, so any number of threads may read it. Look-ups allocate nothing and give the same
// bits in 32-bit and 64-bit programs. Nothing here aborts. To make a map, see bake/builder.h and
// import/load.h.
#pragma once

#include "map/model.h"

#define MAP_MAX_SIZE 0x7fff0000u // Bytes of a baked map.

struct map;
struct map_removals;

// Reads a baked file and checks all of it, so that no look-up can leave it. Nothing that is done to the file
// afterwards reaches the map: Linux has a copy, and Windows refuses writers. NULL, with the path and the
// cause, on failure.
struct map *map_open(const char *path, struct error *error);

// The same for a copy of `image`.
struct map *map_open_image(const void *image, size_t size, struct error *error);

// As map_open, but the copy is in sealed memory that other processes can map, where the system allows that.
struct map *map_open_shareable(const char *path, struct error *error);

// Takes a map that is only in memory, and gives it back, shareable where the system allows that.
struct map *map_make_shareable(struct map *map);

// Of a shareable map, to pass to another process; else -1.
int map_descriptor(const struct map *map);

// Maps what another process has passed, if it is sealed, and checks all of it. The descriptor stays the
// caller's. NULL, with the cause, on failure.
struct map *map_open_descriptor(int descriptor, struct error *error);

// A map with nothing in it. It is always there; closing it does nothing.
struct map *map_empty(void);

void map_close(struct map *map);

struct map_info {
    const char *path;  // The absolute path of the baked file; "" for a map that is only in memory.
    uint64_t checksum; // Names the contents. 0 only for map_empty().
    uint64_t size;     // Bytes.
    uint32_t version;
    uint32_t model_count, placement_count, water_count, surface_count;
    uint64_t face_count, box_count, sphere_count; // Each model counted once.
    uint64_t placed_face_count;
    bool has_interiors; // False for a .cadb.
    aabb bounds;        // Around every placement; a point at the origin if there are none.
};

// This and every other pointer that a map gives are good until it is closed.
const struct map_info *map_info(const struct map *map);

// The baked bytes, map_info()->size of them.
const void *map_image(const struct map *map);

// NULL if there is no such model. Indices run in rising order of id.
const struct map_model *map_find_model(const struct map *map, int32_t id);
const struct map_model *map_model_at(const struct map *map, uint32_t index);

#define MAP_EVERY_INTERIOR 13

struct map_placement {
    uint32_t index;
    const struct map_model *model; // Always solid.
    transform transform;
    int32_t world;    // -1, unless a map script gave one.
    int32_t interior; // -1 if unmarked.
};

// `index` must be below the map's count.
struct map_placement map_placement_at(const struct map *map, uint32_t index);

// Which placements a look-up sees. A negative world or interior matches any, and placements of
// MAP_EVERY_INTERIOR show in all. A negative world heeds only the removals made for all worlds.
struct map_filter {
    int32_t world, interior;
    const struct map_removals *removals; // Or NULL.
    const struct map_sieve *sieve;       // Or NULL. Only rays heed it.
};

// One that passes the surfaces with any of those flags.
struct map_sieve map_sieve_for(const struct map *map, uint32_t flags);

#define MAP_EVERYTHING ((struct map_filter){-1, -1, NULL})

bool map_shows(const struct map *map, struct map_filter filter, uint32_t placement);

// The rules for rays are those of struct map_hit. Water is apart: see below.
bool map_ray(const struct map *map, struct map_filter filter, vec3 from, vec3 to, struct map_hit *hit);
bool map_ray_any(const struct map *map, struct map_filter filter, vec3 from, vec3 to);
size_t map_ray_all(const struct map *map, struct map_filter filter, vec3 from, vec3 to, struct map_hit *hits,
                   size_t capacity);

typedef bool map_placement_visitor(void *context, const struct map_placement *placement);

// Visits each placement whose bounds meet `box`, and perhaps some that miss it narrowly.
bool map_visit(const struct map *map, struct map_filter filter, aabb box, map_placement_visitor *visit,
               void *context);

// As map_model_visit_swept, for placements.
bool map_visit_swept(const struct map *map, struct map_filter filter, aabb box, vec3 by, const double *limit,
                     map_placement_visitor *visit, void *context);

// Visits each placement whose origin is no farther than `radius` from `centre`.
bool map_visit_origins(const struct map *map, struct map_filter filter, vec3 centre, double radius,
                       map_placement_visitor *visit, void *context);

// True within a box or a sphere (`*depth` is 0), or if the first face above, within 2000 m, shows its back
// and so does the first below, if there is one (`*depth` is the distance to the one above). Also if
// one model holds it, as for map_model_holds_point(); `*depth` is then along that model's z.
bool map_point_inside(const struct map *map, struct map_filter filter, vec3 point, double *depth);

// The same, with the model that it is in.
bool map_point_inside_what(const struct map *map, struct map_filter filter, vec3 point, double *depth,
                           int32_t *model);

// Water is made of triangles, with open sea at level 0 outside the area that they span. A map with no
// triangles has no sea either.
struct map_water {
    struct map_vertex corners[3];
};

const struct map_water *map_water_at(const struct map *map, uint32_t index);

// The highest water over or under that spot.
bool map_water_level(const struct map *map, double x, double y, double *level);

// Where the segment first crosses water, from above or from below.
bool map_water_ray(const struct map *map, vec3 from, vec3 to, double *fraction);

// Whether the point is wet: nothing of the map lies between it and the water above. `*depth` is that
// distance.
bool map_point_in_water(const struct map *map, struct map_filter filter, vec3 point, double *depth);

// NULL for an unknown row.
const struct map_surface *map_surface_at(const struct map *map, int32_t row);
