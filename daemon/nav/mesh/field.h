// One band of heights of a tile as columns of solid, and the floors in them on which a character's box fits.
#pragma once

#include "daemon/nav/mesh/facets.h"
#include "daemon/nav/recast/recast.h"

// The map's water is looked up once for each square of this many cells.
enum { WATER_PATCH_CELLS = 4 };

// The level of the map's water in each patch of a tile, row by row; -INFINITY where there is none.
struct water_patches {
    double *levels;
    int side;
};

struct water_patches water_patches_of(const struct scenery *scenery, struct mesh_key key);

struct tile_field {
    struct mesh_key key;
    struct field_spec spec;
    const struct facets *facets;
    struct recast_field *columns;
    struct recast_floors floors;
};

// Of what lies from `corner` up, as far as `top`. Destroy its `columns`.
struct tile_field field_make(struct mesh_key key, vec3 corner, double top, const struct facets *facets,
                             struct water_patches water);

static inline bool field_has(const struct tile_field *field, int x, int y) {
    return x >= 0 && y >= 0 && x < field->spec.cells && y < field->spec.cells;
}

// The middle of a column.
static inline vec3 field_point(const struct tile_field *field, int x, int y, int level) {
    return v3_add(field->spec.origin, v3((x + 0.5) * CELL_SIZE, (y + 0.5) * CELL_SIZE, level * LEVEL_HEIGHT));
}

// The highest floor with room from `lowest` to `highest`, or NULL.
const struct recast_floor *field_floor(const struct tile_field *field, int x, int y, int lowest, int highest);

// Whether nothing solid lies between those levels, in the columns that a character's box covers there.
bool field_is_clear(const struct tile_field *field, int x, int y, int bottom, int top);
