// What the files of map/ share and its users need not see.
#pragma once

#include "map/format.h"
#include "map/map.h"
#include "map/mapping.h"

struct map {
    struct map_info info;
    const char *image;
    const struct baked_placement *placements;
    const struct map_tree *placement_tree, *origin_tree;
    const struct map_surface *surfaces;
    struct map_model *models, water;
    struct map_water *water_triangles;
    struct mapping mapping; // Either this holds the image,
    void *memory;           // or this does.
};

// Room for an image in memory: zeroed and aligned. `*memory` is for free(). NULL when memory runs out.
char *image_allocate(size_t size, void **memory);

// Makes a map of an image from image_allocate(), which the map owns from now on, even after a failure.
struct map *map_adopt(void *memory, const char *image, size_t size, struct error *error);

bool removals_hide(const struct map_removals *removals, uint32_t placement, int32_t world);

static inline bool placement_shows(const struct map *map, const struct map_filter *filter, uint32_t index) {
    const struct baked_placement *placement = &map->placements[index];
    if ((filter->world | placement->world) >= 0 && filter->world != placement->world)
        return false;
    if ((filter->interior | placement->interior) >= 0 && filter->interior != placement->interior &&
        placement->interior != MAP_EVERY_INTERIOR)
        return false;
    return !filter->removals || !removals_hide(filter->removals, index, filter->world);
}

static inline const struct map_tree *tree_at(const struct map *map, uint32_t offset) {
    return (const struct map_tree *)(map->image + offset);
}
