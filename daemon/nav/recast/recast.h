// The C face of Recast: from triangles to columns of solid, to floors, to a tile of polygons. All is in the
// game's axes, with z up. A field belongs to one thread. Running out of memory stops the process.
#pragma once

#include "common/vec.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// What a surface is. Of two at one height, the higher number wins.
enum walk_area { AREA_NONE, AREA_GROUND, AREA_WATER, AREA_DROP, AREA_LADDER };
#define AREA_BIT(area) (1u << (area))

// Heights are counted in levels above the field's origin.
enum { FIELD_LEVELS = 8191 };

struct field_spec {
    vec3 origin;     // The least corner, with the border.
    int cells;       // Along x and along y, with the border.
    int border;      // Cells at each side that become no polygons.
    double cell;     // Metres across a column.
    double level;    // Metres of a level.
    int climb, room; // Levels that a walker steps up, and needs above its feet.
};

struct recast_field;

struct recast_field *recast_field_create(const struct field_spec *spec);
void recast_field_destroy(struct recast_field *field);

// Add what can be walked on first: a span takes the area of whatever is merged into it later.
void recast_add_triangle(struct recast_field *field, const vec3 corners[3], enum walk_area area);
void recast_add_span(struct recast_field *field, int x, int y, int bottom, int top, enum walk_area area);

// The top of the highest solid that begins below `level` in that column, or -1; and the bottom of the next
// one up, or INT_MAX.
struct recast_gap {
    int floor, ceiling;
};
struct recast_gap recast_gap_at(const struct recast_field *field, int x, int y, int level);

// The top of a solid with room above it.
struct recast_floor {
    int level, ceiling;
    int next[4]; // The floor that a step leads to along -x, +y, +x and -y; or -1.
    enum walk_area area;
};

struct recast_floors {
    struct recast_floor *items;
    int count;
    int *first; // Those of column (x, y) are from first[y * cells + x] to the next entry, lowest first.
};

// Call it once, when all is added. They are the field's. Set areas to AREA_NONE to take floors out.
struct recast_floors recast_find_floors(struct recast_field *field);

// Makes polygons of the floors, and returns how many.
int recast_make_polygons(struct recast_field *field);

// A way between two floors that are not neighbours.
struct recast_link {
    vec3 top, bottom; // `top` is in this tile, and `bottom` at most in the next.
    enum walk_area area;
    bool both_ways;
};

struct recast_tile {
    unsigned char *data; // For recast_tile_free, or detour_add_tile.
    int size;
};

// Of the polygons just made. All zeros if there are none.
struct recast_tile recast_make_tile(struct recast_field *field, int x, int y, int layer,
                                    const struct recast_link *links, int link_count);
void recast_tile_free(struct recast_tile tile);

#ifdef __cplusplus
}
#endif
