#include "daemon/nav/mesh/field.h"

#include "daemon/engine/character/slide.h"

// A swimmer who holds the jump floats with the feet about this far down. With a step on top of it, a bank
// that is level with the water can be climbed, and a higher one cannot.
#define FLOATING_DEPTH 0.5

static int field_cells(struct mesh_key key) {
    return TILE_CELLS + 2 * border_cells(key);
}

struct water_patches water_patches_of(const struct scenery *scenery, struct mesh_key key) {
    int side = (field_cells(key) + WATER_PATCH_CELLS - 1) / WATER_PATCH_CELLS;
    struct water_patches water = {allocate((size_t)side * side, sizeof(double)), side};
    for (int i = 0; i < side * side; i++) {
        int row = i / side;
        double x = scenery->bounds.min.x + (i % side + 0.5) * WATER_PATCH_CELLS * CELL_SIZE;
        double y = scenery->bounds.min.y + (row + 0.5) * WATER_PATCH_CELLS * CELL_SIZE;
        if (!map_water_level(scenery->map, x, y, &water.levels[i]))
            water.levels[i] = -INFINITY;
    }
    return water;
}

static int level_at(const struct tile_field *field, double z) {
    return (int)clamp(ceil((z - field->spec.origin.z) / LEVEL_HEIGHT), -1, FIELD_LEVELS);
}

static void add_triangles(struct tile_field *field, double top, bool level) {
    ARRAY_EACH (triangle, &field->facets->triangles) {
        const vec3 *corners = triangle->corners;
        bool low = min_of(corners[0].z, min_of(corners[1].z, corners[2].z)) < top;
        if ((triangle->level && low) == level)
            recast_add_triangle(field->columns, corners, level ? AREA_GROUND : AREA_NONE);
    }
}

typedef void column_action(struct tile_field *field, int x, int y, double bottom, double top);

static int cell_at(const struct tile_field *field, double metres) {
    return (int)clamp(floor(metres / CELL_SIZE), 0, field->spec.cells - 1);
}

static void for_columns_of(struct tile_field *field, enum medium medium, column_action *act) {
    ARRAY_EACH (volume, &field->facets->volumes) {
        vec3 low = v3_sub(volume->bounds.min, field->spec.origin),
             high = v3_sub(volume->bounds.max, field->spec.origin);
        // No floor fits inside a lower solid.
        if (volume->medium != medium ||
            (medium == MEDIUM_NONE && high.z - low.z < field->spec.room * LEVEL_HEIGHT))
            continue;
        for (int y = cell_at(field, low.y); y <= cell_at(field, high.y); y++) {
            for (int x = cell_at(field, low.x); x <= cell_at(field, high.x); x++) {
                vec3 point = field_point(field, x, y, 0);
                double bottom, top;
                if (volume_span(field->facets, volume, point.x, point.y, &bottom, &top))
                    act(field, x, y, bottom, top);
            }
        }
    }
}

// It stops short of the top, whose area the triangles have given.
static void fill_solid(struct tile_field *field, int x, int y, double bottom, double top) {
    int low = (int)max_of(level_at(field, bottom), 0), high = level_at(field, top) - 1;
    if (high > low)
        recast_add_span(field->columns, x, y, low, high, AREA_NONE);
}

// Only the first floor under the surface is flooded, so a tunnel under the sea stays dry.
static void flood(struct tile_field *field, int x, int y, double bottom, double surface) {
    int level = level_at(field, surface - FLOATING_DEPTH);
    if (level < 1 || level >= FIELD_LEVELS || surface - bottom < FLOATING_DEPTH)
        return;
    struct recast_gap gap = recast_gap_at(field->columns, x, y, level_at(field, surface));
    if (gap.floor < level)
        recast_add_span(field->columns, x, y,
                        (int)clamp(max_of(gap.floor, level_at(field, bottom)), 0, level - 1), level,
                        AREA_WATER);
}

static void take_out_floors(struct tile_field *field, int x, int y, double bottom, double top) {
    const int *first = &field->floors.first[y * field->spec.cells + x];
    for (struct recast_floor *floor = field->floors.items + first[0]; floor < field->floors.items + first[1];
         floor++)
        if (floor->level < level_at(field, top) && floor->level + field->spec.room > level_at(field, bottom))
            floor->area = AREA_NONE;
}

// What a row or a square of floors has in it. With a gap in it, `ceiling` is 0.
struct clearance {
    int16_t lowest, highest, ceiling;
    bool wet;
};

static inline struct clearance joined(struct clearance a, struct clearance b) {
    return (struct clearance){a.lowest < b.lowest ? a.lowest : b.lowest,
                              a.highest > b.highest ? a.highest : b.highest,
                              a.ceiling < b.ceiling ? a.ceiling : b.ceiling, a.wet | b.wet};
}

// Joins those within the radius of a floor, along x (0) or y (1).
static inline struct clearance along(const struct tile_field *field, const struct clearance *parts, int index,
                                     int axis) {
    struct clearance all = parts[index];
    for (int side = axis; side < 4; side += 2) {
        for (int step = 0, at = index; step < field->key.radius; step++) {
            at = field->floors.items[at].next[side];
            if (at < 0)
                return (struct clearance){0};
            all = joined(all, parts[at]);
        }
    }
    return all;
}

// Rows joined by one column can hide a step that is too high, as at the side of stairs.
static bool has_whole_columns(const struct tile_field *field, const struct clearance *own, int index) {
    for (int side = 0; side < 4; side += 2)
        for (int step = 0, at = index; step < field->key.radius; step++)
            if (along(field, own, at = field->floors.items[at].next[side], 1).ceiling == 0)
                return false;
    return true;
}

// A character is a box that never turns and rests on the highest thing under it, so Recast's round erosion
// would let it cut corners and squeeze under stairs.
static void keep_floors_that_fit(struct tile_field *field) {
    int count = field->floors.count;
    struct clearance *own = allocate(2 * (size_t)count + 1, sizeof *own), *rows = own + count;
    struct recast_floor *floors = field->floors.items;
    double slope = sqrt(1 - GROUND_COSINE * GROUND_COSINE) / GROUND_COSINE;
    int steepest = field->spec.climb + (int)(field->key.radius * CELL_SIZE * slope / LEVEL_HEIGHT);
    for (int i = 0; i < count; i++)
        own[i] = (struct clearance){(int16_t)floors[i].level, (int16_t)floors[i].level,
                                    (int16_t)(floors[i].area == AREA_NONE ? 0 : floors[i].ceiling),
                                    floors[i].area == AREA_WATER};
    for (int i = 0; i < count; i++)
        rows[i] = along(field, own, i, 0);
    for (int i = 0; i < count; i++) {
        struct clearance square = along(field, rows, i, 1);
        if (square.ceiling - square.highest < field->spec.room ||
            square.highest - floors[i].level > steepest ||
            (square.highest - square.lowest > field->spec.climb && !has_whole_columns(field, own, i)))
            floors[i].area = AREA_NONE;
        else if (square.wet)
            floors[i].area = AREA_WATER;
    }
    free(own);
}

struct tile_field field_make(struct mesh_key key, vec3 corner, double top, const struct facets *facets,
                             struct water_patches water) {
    struct tile_field field = {key,
                               {corner, field_cells(key), border_cells(key), CELL_SIZE, LEVEL_HEIGHT,
                                (int)lround(STEP_HEIGHT / LEVEL_HEIGHT), key.height},
                               facets};
    field.columns = recast_field_create(&field.spec);
    add_triangles(&field, top, true);
    add_triangles(&field, top, false);
    for_columns_of(&field, MEDIUM_NONE, fill_solid);
    for (int y = 0; y < field.spec.cells; y++) {
        for (int x = 0; x < field.spec.cells; x++) {
            double surface = water.levels[y / WATER_PATCH_CELLS * water.side + x / WATER_PATCH_CELLS];
            if (surface > -INFINITY)
                flood(&field, x, y, -INFINITY, surface);
        }
    }
    for_columns_of(&field, MEDIUM_WATER, flood);
    field.floors = recast_find_floors(field.columns);
    for_columns_of(&field, MEDIUM_LAVA, take_out_floors);
    keep_floors_that_fit(&field);
    return field;
}

const struct recast_floor *field_floor(const struct tile_field *field, int x, int y, int lowest,
                                       int highest) {
    if (!field_has(field, x, y))
        return NULL;
    const int *first = &field->floors.first[y * field->spec.cells + x];
    for (int index = first[1]; index-- > first[0];) {
        const struct recast_floor *floor = &field->floors.items[index];
        if (floor->area != AREA_NONE && floor->level >= lowest && floor->level <= highest)
            return floor;
    }
    return NULL;
}

bool field_is_clear(const struct tile_field *field, int x, int y, int bottom, int top) {
    int radius = field->key.radius;
    for (int row = y - radius; row <= y + radius; row++)
        for (int column = x - radius; column <= x + radius; column++)
            if (!field_has(field, column, row) ||
                recast_gap_at(field->columns, column, row, top).floor > bottom)
                return false;
    return true;
}
