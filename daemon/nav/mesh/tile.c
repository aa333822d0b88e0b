#include "daemon/nav/mesh/tile.h"

#include "daemon/nav/mesh/links.h"
#include "daemon/nav/recast/detour.h"

// Floors at round heights are common, and must not fall on the line between two levels.
#define LEVEL_OFFSET 0.013

// The heights from `above` on at which one might stand or swim.
struct heights {
    double above, lowest, highest;
};

static void include(struct heights *heights, double low, double high) {
    if (high < heights->above || low > MESH_EXTENT_LIMIT)
        return;
    heights->lowest = min_of(heights->lowest, max_of(low, heights->above));
    heights->highest = max_of(heights->highest, high);
}

static struct heights heights_above(double above, const struct facets *facets, struct water_patches water) {
    struct heights heights = {above, INFINITY, -INFINITY};
    ARRAY_EACH (triangle, &facets->triangles) {
        const vec3 *at = triangle->corners;
        if (triangle->level)
            include(&heights, min_of(at[0].z, min_of(at[1].z, at[2].z)),
                    max_of(at[0].z, max_of(at[1].z, at[2].z)));
    }
    ARRAY_EACH (volume, &facets->volumes)
        if (volume->medium == MEDIUM_WATER)
            include(&heights, volume->bounds.max.z, volume->bounds.max.z);
    for (int i = 0; i < water.side * water.side; i++)
        include(&heights, water.levels[i], water.levels[i]);
    return heights;
}

// Where there are too many polygons, the upper storeys go.
static struct recast_tile make_layer(struct mesh_key key, int x, int y, vec3 corner, double top,
                                     const struct facets *facets, struct water_patches water,
                                     struct tile_layers *made) {
    struct recast_tile tile = {0};
    for (bool fits = false; !fits && top > corner.z + 1; top = (corner.z + top) / 2) {
        struct tile_field field = field_make(key, corner, top, facets, water);
        int polygons = recast_make_polygons(field.columns);
        fits = polygons <= TILE_POLYGONS_LIMIT;
        made->cut |= !fits;
        if (fits && polygons > 0) {
            link_list links = links_find(&field, (size_t)(TILE_POLYGONS_LIMIT - polygons));
            tile = recast_make_tile(field.columns, x, y, made->count, links.items, (int)links.count);
            array_free(&links);
        }
        recast_field_destroy(field.columns);
    }
    return tile;
}

struct tile_layers tile_make(struct mesh_key key, int x, int y, const struct scenery *scenery) {
    struct facets facets = facets_of(scenery);
    struct water_patches water = water_patches_of(scenery, key);
    struct tile_layers made = {.cut = scenery->cut || facets.cut};
    struct heights heights = heights_above(-MESH_EXTENT_LIMIT, &facets, water);
    for (int band = 0; band < TILE_LAYERS_LIMIT && heights.lowest < INFINITY; band++) {
        vec3 corner = scenery->bounds.min;
        corner.z = floor(heights.lowest) - 2 + LEVEL_OFFSET;
        double top = min_of(corner.z + LAYER_HEIGHT, heights.highest + 1);
        made.layers[made.count] = make_layer(key, x, y, corner, top, &facets, water, &made);
        made.count += made.layers[made.count].data != NULL;
        heights = heights_above(top, &facets, water);
    }
    made.cut |= heights.lowest < INFINITY;
    facets_free(&facets);
    free(water.levels);
    return made;
}
