// Maps for tests and benchmarks (map_fixtures_dep). A failure here ends the process with a message.
// Close each map with map_close(); map_save() of map/bake/builder.h makes a file of it.
#pragma once

#include "map/bake/builder.h"

// Ends the process with the error unless `done`.
void fixture_require(bool done, const struct error *error);

// Adds a model that is a sheet of `cells` by `cells` cells. Its vertices run along X, then along Y.
void fixture_add_sheet(struct map_builder *builder, int32_t model, const struct map_vertex *vertices,
                       int cells, uint8_t surface);

// Adds a model that is a level square of `cells` by `cells` cells (at most 255), each `cell_size` wide and
// made of two triangles that face up, centred on the model's origin.
void fixture_add_grid(struct map_builder *builder, int32_t model, int cells, double cell_size,
                      uint8_t surface);

// Adds a model that is a closed box of twelve triangles.
void fixture_add_box_mesh(struct map_builder *builder, int32_t model, aabb box, uint8_t surface);

// Adds the first record of a .col file, or the collision of a .dff.
void fixture_add_file(struct map_builder *builder, int32_t model, const char *path);

// Places a model in every world and interior.
void fixture_place(struct map_builder *builder, int32_t model, vec3 position, quat rotation);

// Bakes, and destroys the builder.
struct map *fixture_bake(struct map_builder *builder);

#define FIXTURE_MODEL 1000

// One grid, or one file, as FIXTURE_MODEL.
struct map *fixture_flat_map(vec3 centre, int cells, double cell_size);
struct map *fixture_file_map(const char *path, transform where);

// At scale 1, a map of the size of San Andreas: 6 by 6 km around the origin, 8,000 models with 1.7 million
// triangles, 45,000 placements. Area, models and placements all follow `scale`; 0.02 suits a test.
struct synthetic {
    uint64_t seed;
    double scale;
};

struct map_builder *synthetic_builder(struct synthetic which);
struct map *synthetic_map(struct synthetic which);

// The terrain's height, to within a metre.
double synthetic_height(double x, double y);

struct fixture_ray {
    vec3 from, to; // Each number is exact as a float.
};

enum synthetic_rays {
    SYNTHETIC_RAYS_100M,  // From 1 to 10 m above the ground, roughly level.
    SYNTHETIC_RAYS_GROUND // From z 700 down to -100.
};

// Rays that start within 40 m of random placements of a synthetic map.
void synthetic_rays(const struct map *map, enum synthetic_rays kind, uint64_t seed, struct fixture_ray *rays,
                    size_t count);
