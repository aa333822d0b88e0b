// Collects models, placements, water, surfaces and paths, and bakes them into a map.
// For programs only: it stops the process when memory runs out.
#pragma once

#include "map/map.h"
#include "map/paths.h"

#define MAP_MAX_MODELS 1000000
#define MAP_MAX_PLACEMENTS 4000000
#define MAP_MAX_WATER 20000 // Triangles.
#define MAP_MAX_SURFACES 256

struct map_builder;

struct map_builder *map_builder_create(void);
void map_builder_destroy(struct map_builder *builder);

// Each of these is false, with the cause, for a bad number or past a limit, and then changes nothing.

// Replaces any earlier model with the same id.
bool map_builder_add_model(struct map_builder *builder, const struct map_model_source *source,
                           struct error *error);

// NULL if there is none. Good until that id is added again.
const struct map_model *map_builder_find_model(const struct map_builder *builder, int32_t id);

// The model may be added later. Baking leaves out placements whose model is missing or has no parts, and
// numbers the rest in an order of its own. The position is rounded to floats. A negative world or
// interior matches any.
bool map_builder_place(struct map_builder *builder, int32_t model, transform where, int32_t world,
                       int32_t interior, struct error *error);

// Three corners, or four in strip order: the triangles are (0, 1, 2) and (1, 3, 2).
bool map_builder_add_water(struct map_builder *builder, const vec3 *corners, int count, struct error *error);

// The same for water that reaches only 20 m down.
bool map_builder_add_limited_water(struct map_builder *builder, const vec3 *corners, int count,
                                   struct error *error);

// Copies it, in place of any earlier graph of that kind.
bool map_builder_set_graph(struct map_builder *builder, enum map_graph_kind kind,
                           const struct map_graph *graph, struct error *error);

// Rows are numbered from 0 as they are added.
bool map_builder_add_surface(struct map_builder *builder, const struct map_surface *surface,
                             struct error *error);

// The same calls always give the same bytes. NULL, with the cause, past MAP_MAX_SIZE.
struct map *map_builder_bake(const struct map_builder *builder, struct error *error);

// Writes a map to a file, atomically: after a failure, whatever was at `path` is still there.
bool map_save(const struct map *map, const char *path, struct error *error);
