// The game's path nodes: nodes0.dat to nodes63.dat, one for each square of the map. Links name nodes of other
// files, so the graphs are made once all are read.
#include "map/bake/builder.h"
#include "map/import/state.h"

enum {
    HEADER_SIZE = 20,
    NODE_SIZE = 28,
    LANE_SIZE = 14,
    LINK_SIZE = 4,
    FILLER_SIZE = 768,
    LINK_COUNT_BITS = 15,
    NO_TRAFFIC_BIT = 1 << 5,
    BOAT_BIT = 1 << 7,
    HIGHWAY_BIT = 1 << 13,
};

int node_area_of(const char *name) {
    if (!starts_with_folded(name, "nodes"))
        return -1;
    size_t digits = strspn(name + 5, "0123456789");
    bool fits = digits >= 1 && digits <= 2 && compare_folded(name + 5 + digits, ".dat") == 0;
    int area = fits ? atoi(name + 5) : -1;
    return area < NODE_AREAS ? area : -1;
}

static bool parse(struct reader *reader, struct node_file *file) {
    const uint8_t *header = reader_take(reader, 1, HEADER_SIZE, "the header");
    if (!header)
        return false;
    if (memcmp(header + 4, "FM92", 4) == 0)
        return reader_fail(reader, 4, "these nodes are in fastman92's format, which is not read");
    uint32_t link_count = get_u32(header + 16);
    file->node_count = get_u32(header);
    file->vehicle_count = get_u32(header + 4);
    file->lane_count = get_u32(header + 12);
    if (file->vehicle_count > file->node_count)
        return reader_fail(reader, 4, "it has more nodes for vehicles than nodes");
    if (!(file->nodes = reader_take(reader, file->node_count, NODE_SIZE, "the nodes")) ||
        !(file->lanes = reader_take(reader, file->lane_count, LANE_SIZE, "the lanes")) ||
        !(file->links = reader_take(reader, link_count, LINK_SIZE, "the links")))
        return false;
    // A file with no links ends here.
    if (link_count > 0 && (!reader_take(reader, 1, FILLER_SIZE, "the filler") ||
                           !(file->link_lanes = reader_take(reader, link_count, 2, "the links' lanes"))))
        return false;
    for (uint32_t i = 0; i < file->node_count; i++) {
        const uint8_t *node = file->nodes + (size_t)i * NODE_SIZE;
        uint32_t count = get_u32(node + 24) & LINK_COUNT_BITS;
        if (count > 0 && get_u16(node + 16) + count > link_count)
            return reader_fail(reader, (size_t)(node - reader->bytes),
                               "node %u has links that the file lacks", i);
    }
    return true;
}

bool read_node_area(struct import *import, int area, struct file_bytes *bytes, struct error *error) {
    struct node_file file = {bytes->data}, *old = &import->node_files[area];
    if (!parse(&(struct reader){bytes->data, bytes->size, 0, error}, &file))
        return false;
    free(old->bytes);
    *old = file;
    bytes->data = NULL;
    return true;
}

void give_up_nodes(struct import *import, const char *file, const struct error *cause) {
    import_note(import, IMPORT_PROBLEM, file, 0, "%s; so the node files give no routes", cause->text);
    import->has_bad_nodes = true;
}

bool read_nodes(struct import *import, const char *file, struct file_bytes *bytes, struct error *error) {
    if (!read_node_area(import, node_area_of(path_name(file)), bytes, error))
        give_up_nodes(import, file, error);
    return true;
}

struct node_graphs {
    const struct node_file *files;
    uint32_t first[MAP_GRAPH_KINDS][NODE_AREAS]; // The number in that graph of an area's first node.
    ARRAY(struct map_path_node) nodes;
    ARRAY(struct map_path_link) links;
};

static vec3 node_position(const struct node_file *file, uint32_t index) {
    const uint8_t *at = file->nodes + (size_t)index * NODE_SIZE + 8;
    return v3_scale(v3((int16_t)get_u16(at), (int16_t)get_u16(at + 2), (int16_t)get_u16(at + 4)), 1.0 / 8);
}

// A record of lanes has a direction of its own, and a count for each way.
static uint32_t lanes_along(const struct node_file *files, uint16_t name, vec3 direction) {
    const struct node_file *file = &files[name >> 10];
    if ((name & 1023u) >= file->lane_count)
        return 1;
    const uint8_t *record = file->lanes + (name & 1023u) * LANE_SIZE;
    uint32_t with = get_u32(record + 10) >> 8 & 7, against = get_u32(record + 10) >> 11 & 7;
    if (with + against == 0)
        return 1;
    return direction.x * (int8_t)record[8] + direction.y * (int8_t)record[9] > 0 ? with : against;
}

static void add_node(struct node_graphs *graphs, enum map_graph_kind kind, const struct node_file *file,
                     uint32_t index) {
    const uint8_t *at = file->nodes + (size_t)index * NODE_SIZE;
    uint32_t bits = get_u32(at + 24), first = get_u16(at + 16);
    vec3 position = node_position(file, index);
    struct map_path_node node = {{(float)position.x, (float)position.y, (float)position.z},
                                 (bits & HIGHWAY_BIT ? MAP_NODE_HIGHWAY : 0) |
                                     (bits & NO_TRAFFIC_BIT ? MAP_NODE_NO_TRAFFIC : 0) |
                                     (bits & BOAT_BIT ? MAP_NODE_BOAT : 0)};
    for (size_t link = first; link < first + (bits & LINK_COUNT_BITS); link++) {
        uint32_t area = get_u16(file->links + link * LINK_SIZE),
                 target = get_u16(file->links + link * LINK_SIZE + 2);
        const struct node_file *other = &graphs->files[area % NODE_AREAS];
        if (area >= NODE_AREAS || target >= other->node_count ||
            (target < other->vehicle_count) != (kind == MAP_ROADS))
            continue;
        struct map_path_link made = {graphs->first[kind][area] + target, 1};
        if (kind == MAP_ROADS)
            made.lanes = lanes_along(graphs->files, get_u16(file->link_lanes + 2 * link),
                                     v3_sub(node_position(other, target), position));
        else
            made.target -= other->vehicle_count;
        array_push(&graphs->links, made);
        node.link_count++;
    }
    array_push(&graphs->nodes, node);
}

static bool make_graph(struct import *import, struct node_graphs *graphs, enum map_graph_kind kind,
                       struct error *error) {
    graphs->nodes.count = graphs->links.count = 0;
    for (const struct node_file *file = graphs->files; file < graphs->files + NODE_AREAS; file++)
        for (uint32_t i = kind == MAP_ROADS ? 0 : file->vehicle_count;
             i < (kind == MAP_ROADS ? file->vehicle_count : file->node_count) &&
             graphs->nodes.count <= MAP_MAX_PATH_NODES;
             i++)
            add_node(graphs, kind, file, i);
    struct map_graph graph = {graphs->nodes.items, graphs->links.items, (uint32_t)graphs->nodes.count,
                              (uint32_t)graphs->links.count};
    return map_builder_set_graph(import->builder, kind, &graph, error);
}

void bind_nodes(struct import *import) {
    struct node_graphs graphs = {import->node_files};
    int missing = 0, first_missing = 0;
    for (int area = 0; area < NODE_AREAS; area++) {
        const struct node_file *file = &graphs.files[area];
        if (!file->bytes && missing++ == 0)
            first_missing = area;
        if (area + 1 == NODE_AREAS)
            break;
        graphs.first[MAP_ROADS][area + 1] = graphs.first[MAP_ROADS][area] + file->vehicle_count;
        graphs.first[MAP_FOOTPATHS][area + 1] =
            graphs.first[MAP_FOOTPATHS][area] + file->node_count - file->vehicle_count;
    }
    if (missing == NODE_AREAS || import->has_bad_nodes)
        return;
    if (missing > 0)
        import_note(import, IMPORT_PROBLEM, "", 0,
                    "%d of the %d node files are missing, nodes%d.dat among them, so routes keep out of "
                    "their squares",
                    missing, NODE_AREAS, first_missing);
    struct error error;
    if (!make_graph(import, &graphs, MAP_ROADS, &error) ||
        !make_graph(import, &graphs, MAP_FOOTPATHS, &error)) {
        map_builder_set_graph(import->builder, MAP_ROADS, &(struct map_graph){0}, &error);
        map_builder_set_graph(import->builder, MAP_FOOTPATHS, &(struct map_graph){0}, &error);
        give_up_nodes(import, "", &error);
    }
    array_free(&graphs.nodes);
    array_free(&graphs.links);
}
