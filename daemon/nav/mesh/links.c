#include "daemon/nav/mesh/links.h"

// Metres between the links along one ledge, and between the heights of two that count as different.
#define LINK_SPACING 2.5
#define SAME_HEIGHT 0.8

// Levels. A ledge may have a lip that high, and a hop needs that much more room overhead.
enum { LIP = 2, HOP_ROOM = 3 };

// Goes out from a floor in a straight line, a cell at a time.
struct ledge_probe {
    const struct tile_field *field;
    double x, y; // In cells.
    vec3 direction;
    int level;
};

static int probe_x(const struct ledge_probe *probe, int steps) {
    return (int)floor(probe->x + probe->direction.x * steps);
}

static int probe_y(const struct ledge_probe *probe, int steps) {
    return (int)floor(probe->y + probe->direction.y * steps);
}

static vec3 probe_point(const struct ledge_probe *probe, int steps, int level) {
    return v3_add(probe->field->spec.origin,
                  v3((probe->x + probe->direction.x * steps) * CELL_SIZE,
                     (probe->y + probe->direction.y * steps) * CELL_SIZE, level * LEVEL_HEIGHT));
}

static bool is_ledge(const struct ledge_probe *probe) {
    int climb = probe->field->spec.climb;
    return !field_floor(probe->field, probe_x(probe, 1), probe_y(probe, 1), probe->level - climb,
                        probe->level + climb);
}

// The first floor out there that is lower than a step, and how many cells away it is.
static const struct recast_floor *find_landing(const struct ledge_probe *probe, int lowest, int *steps) {
    const struct tile_field *field = probe->field;
    for (*steps = 2 * field->key.radius + 1; *steps <= link_cells(field->key); ++*steps) {
        const struct recast_floor *landing =
            field_floor(field, probe_x(probe, *steps), probe_y(probe, *steps), lowest,
                        probe->level - field->spec.climb - 1);
        if (landing)
            return landing;
    }
    return NULL;
}

// Whether the box passes over the edge and down, with no pit on the way.
static bool is_open(const struct ledge_probe *probe, int steps, const struct recast_floor *landing,
                    int spare) {
    const struct tile_field *field = probe->field;
    // On stairs the box rests on a higher step than the one under its middle.
    int lip = 0;
    for (int step = 0; step <= steps; step++)
        while (lip <= LIP && !field_is_clear(field, probe_x(probe, step), probe_y(probe, step),
                                             probe->level + lip, probe->level + field->spec.room))
            lip++;
    int head = probe->level + lip + field->spec.room + spare;
    if (lip > LIP)
        return false;
    for (int step = 1; step <= steps; step++) {
        int x = probe_x(probe, step), y = probe_y(probe, step);
        if (!field_is_clear(field, x, y, probe->level + LIP, head) ||
            recast_gap_at(field->columns, x, y, head).floor < landing->level - field->spec.climb)
            return false;
    }
    return field_is_clear(field, probe_x(probe, steps), probe_y(probe, steps),
                          landing->level + field->spec.climb, head);
}

static bool repeats(const link_list *links, vec3 top, vec3 bottom, double spacing) {
    ARRAY_EACH (link, links)
        if (fabs(link->top.z - top.z) < SAME_HEIGHT && fabs(link->bottom.z - bottom.z) < SAME_HEIGHT &&
            flat_distance(link->top, top) < spacing && flat_distance(link->bottom, bottom) < spacing)
            return true;
    return false;
}

static void try_drop(const struct ledge_probe *probe, const struct recast_floor *ledge, link_list *links) {
    int steps;
    const struct recast_floor *landing =
        find_landing(probe, probe->level - (int)lround(DROP_HEIGHT_LIMIT / LEVEL_HEIGHT), &steps);
    if (!landing)
        return;
    vec3 top = probe_point(probe, 0, probe->level), bottom = probe_point(probe, steps, landing->level);
    if (ledge->area != AREA_GROUND || repeats(links, top, bottom, LINK_SPACING) ||
        !is_open(probe, steps, landing, 0))
        return;
    bool hop = landing->area == AREA_GROUND &&
               probe->level - landing->level <= lround(HOP_HEIGHT_LIMIT / LEVEL_HEIGHT) &&
               is_open(probe, steps, landing, HOP_ROOM);
    array_push(links, (struct recast_link){top, bottom, AREA_DROP, hop});
}

static bool is_in_tile(const struct tile_field *field, int x, int y) {
    int border = field->spec.border;
    return x >= border && y >= border && x < border + TILE_CELLS && y < border + TILE_CELLS;
}

// A character climbs by pressing against a wall, so there must be one in reach at every height.
static bool has_wall(const struct ledge_probe *probe, int steps, int bottom) {
    const struct tile_field *field = probe->field;
    for (int feet = bottom + field->spec.climb; feet < probe->level - LIP; feet += field->spec.climb) {
        bool found = false;
        for (int step = steps - 1; !found && step >= steps - field->key.radius - 1; step--)
            found = !field_is_clear(field, probe_x(probe, step), probe_y(probe, step), feet,
                                    feet + field->spec.room);
        if (!found)
            return false;
    }
    return true;
}

// Whether a box on the way up is in the zone from the ground until its feet are level with the top.
static bool is_laddered(const struct ledge_probe *probe, int steps, const struct volume *ladder,
                        double ground) {
    const struct tile_field *field = probe->field;
    double reach = field->key.radius + 1, bottom, top;
    for (int eighths = 0; eighths <= 8 * (2 * reach - 2); eighths++) {
        double step = steps - reach + eighths / 8.0;
        vec3 point = v3_add_scaled(probe_point(probe, 0, probe->level), probe->direction, step * CELL_SIZE);
        if (volume_span(field->facets, ladder, point.x, point.y, &bottom, &top) &&
            bottom < ground + (field->spec.room - LIP) * LEVEL_HEIGHT && top > point.z - LIP * LEVEL_HEIGHT)
            return true;
    }
    return false;
}

static void try_ladder(const struct ledge_probe *probe, const struct volume *ladder, link_list *links) {
    int steps;
    const struct recast_floor *landing = find_landing(probe, 0, &steps);
    if (!landing)
        return;
    vec3 top = probe_point(probe, 0, probe->level), bottom = probe_point(probe, steps, landing->level);
    if (is_laddered(probe, steps, ladder, bottom.z) && !repeats(links, top, bottom, 1) &&
        is_open(probe, steps, landing, 0) && has_wall(probe, steps, landing->level))
        array_push(links, (struct recast_link){top, bottom, AREA_LADDER, true});
}

// Along a line through the middle of the zone, so that pressing on does not slide a climber off it.
static void try_ladder_facing(const struct tile_field *field, const struct volume *ladder, vec3 direction,
                              link_list *links) {
    vec3 middle = v3_scale(v3_sub(ladder->centre, field->spec.origin), 1 / CELL_SIZE);
    int reach =
        (int)min_of(flat_length(aabb_half(ladder->bounds)) / CELL_SIZE, TILE_CELLS) + link_cells(field->key);
    for (int step = -reach; step <= reach; step++) {
        struct ledge_probe probe = {field, middle.x + direction.x * step, middle.y + direction.y * step,
                                    direction};
        int x = probe_x(&probe, 0), y = probe_y(&probe, 0);
        const struct recast_floor *floor;
        for (int highest = FIELD_LEVELS;
             is_in_tile(field, x, y) && (floor = field_floor(field, x, y, 0, highest));
             highest = floor->level - 1) {
            probe.level = floor->level;
            if (is_ledge(&probe))
                try_ladder(&probe, ladder, links);
        }
    }
}

static void find_ladders(const struct tile_field *field, size_t limit, link_list *links) {
    ARRAY_EACH (ladder, &field->facets->volumes) {
        const vec3 axes[] = {ladder->axes.x, ladder->axes.y, ladder->axes.z};
        for (int side = 0; ladder->medium == MEDIUM_LADDER && side < 6 && links->count < limit; side++)
            if (fabs(axes[side % 3].z) < 0.5)
                try_ladder_facing(field, ladder,
                                  v3_scale(v3_normalize(flattened(axes[side % 3])), side < 3 ? 1 : -1),
                                  links);
    }
}

static void find_drops(const struct tile_field *field, int x, int y, link_list *links) {
    static const vec3 directions[4] = {{-1, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, -1, 0}};
    const struct recast_floor *floors = field->floors.items;
    const int *first = &field->floors.first[y * field->spec.cells + x];
    for (const struct recast_floor *floor = floors + first[0]; floor < floors + first[1]; floor++)
        for (int side = 0; floor->area != AREA_NONE && side < 4; side++)
            if (floors[floor->next[side]].area == AREA_NONE)
                try_drop(&(struct ledge_probe){field, x + 0.5, y + 0.5, directions[side], floor->level},
                         floor, links);
}

link_list links_find(const struct tile_field *field, size_t limit) {
    link_list links = {0};
    find_ladders(field, limit, &links);
    for (int cell = 0; cell < TILE_CELLS * TILE_CELLS && links.count < limit; cell++)
        find_drops(field, field->spec.border + cell % TILE_CELLS, field->spec.border + cell / TILE_CELLS,
                   &links);
    links.count = links.count < limit ? links.count : limit;
    return links;
}
