#include "tests/route/streets.h"

#include "common/random.h"
#include "tests/map/fixtures.h"

struct street_node {
    struct map_path_node node;
    struct map_path_link links[MAP_MAX_NODE_LINKS];
};

uint32_t street_node(struct streets *streets, enum map_graph_kind kind, vec3 position, uint32_t flags) {
    struct map_vertex vertex = {(float)position.x, (float)position.y, (float)position.z};
    array_push(&streets->nodes[kind], (struct street_node){{vertex, flags}});
    return (uint32_t)streets->nodes[kind].count - 1;
}

void street_link(struct streets *streets, enum map_graph_kind kind, uint32_t from, uint32_t to,
                 enum street_ways ways) {
    struct street_node *nodes = streets->nodes[kind].items;
    nodes[from].links[nodes[from].node.link_count++] = (struct map_path_link){to, 1};
    nodes[to].links[nodes[to].node.link_count++] = (struct map_path_link){from, ways == TWO_WAY};
}

void streets_finish(struct streets *streets, struct map_builder *builder) {
    for (enum map_graph_kind kind = 0; kind < MAP_GRAPH_KINDS; kind++) {
        ARRAY(struct map_path_node) nodes = {0};
        ARRAY(struct map_path_link) links = {0};
        ARRAY_EACH (each, &streets->nodes[kind]) {
            array_push(&nodes, each->node);
            for (uint32_t i = 0; i < each->node.link_count; i++)
                array_push(&links, each->links[i]);
        }
        struct map_graph graph = {nodes.items, links.items, (uint32_t)nodes.count, (uint32_t)links.count};
        struct error error;
        fixture_require(map_builder_set_graph(builder, kind, &graph, &error), &error);
        array_free(&nodes);
        array_free(&links);
        array_free(&streets->nodes[kind]);
    }
}

struct street_grid {
    struct streets *streets;
    struct random random;
    enum map_graph_kind kind;
    int size, bends;
    double spacing, kept;
};

static double chance(struct street_grid *grid) {
    return random_between(&grid->random, 0, 1);
}

static vec3 scatter(struct street_grid *grid, vec3 position, double by) {
    position.x += random_between(&grid->random, -by, by);
    position.y += random_between(&grid->random, -by, by);
    position.z = 20 * sin(position.x / 300) * cos(position.y / 400) + random_between(&grid->random, 0, 0.5);
    return position;
}

// `line` is the row or column that it runs along.
static void add_street(struct street_grid *grid, uint32_t from, uint32_t to, int line) {
    bool is_road = grid->kind == MAP_ROADS, is_highway = is_road && line % 9 == 4;
    if (!is_highway && chance(grid) > grid->kept)
        return;
    enum street_ways ways = is_road && !is_highway && chance(grid) < 0.2 ? ONE_WAY : TWO_WAY;
    bool is_reversed = chance(grid) < 0.5;
    struct map_path_node a = grid->streets->nodes[grid->kind].items[is_reversed ? to : from].node;
    struct map_path_node b = grid->streets->nodes[grid->kind].items[is_reversed ? from : to].node;
    uint32_t flags = (a.flags & b.flags & MAP_NODE_BOAT) | (is_highway ? MAP_NODE_HIGHWAY : 0) |
                     (is_road && !is_highway && chance(grid) < 0.12 ? MAP_NODE_NO_TRAFFIC : 0);
    uint32_t last = is_reversed ? to : from;
    for (int i = 1; i <= grid->bends; i++) {
        vec3 position = v3_lerp(map_vec3(a.position), map_vec3(b.position), i / (grid->bends + 1.0));
        uint32_t next = street_node(grid->streets, grid->kind, scatter(grid, position, 3), flags);
        street_link(grid->streets, grid->kind, last, next, ways);
        last = next;
    }
    street_link(grid->streets, grid->kind, last, is_reversed ? from : to, ways);
}

static void add_grid(struct street_grid grid) {
    int size = grid.size;
    for (int i = 0; i < size * size; i++) {
        int column = i % size, row = i / size;
        uint32_t flags =
            (row % 9 == 4 || column % 9 == 4 ? MAP_NODE_HIGHWAY : 0) | (row < 4 ? MAP_NODE_BOAT : 0);
        vec3 position = v3((column - size / 2.0) * grid.spacing, (row - size / 2.0) * grid.spacing, 0);
        street_node(grid.streets, grid.kind, scatter(&grid, position, 0.35 * grid.spacing),
                    grid.kind == MAP_ROADS ? flags : 0);
    }
    for (int i = 0; i < size * size; i++) {
        if (i % size + 1 < size)
            add_street(&grid, (uint32_t)i, (uint32_t)i + 1, i / size);
        if (i / size + 1 < size)
            add_street(&grid, (uint32_t)i, (uint32_t)(i + size), i % size);
    }
}

struct map *streets_generate(int size, uint64_t seed) {
    struct streets streets = {0};
    add_grid((struct street_grid){&streets, {seed}, MAP_ROADS, size, 8, 125, 0.58});
    add_grid((struct street_grid){&streets, {seed + 1}, MAP_FOOTPATHS, size * 8 / 5, 4, 125.0 * 5 / 8, 0.52});
    struct map_builder *builder = map_builder_create();
    streets_finish(&streets, builder);
    return fixture_bake(builder);
}
