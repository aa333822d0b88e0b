// The world.db of 3DAndreas: a header, surfaces, models, placements and water. Version 2 ends with two
// graphs of paths.
#include "common/array.h"
#include "map/import/databases.h"

enum {
    SPHERE_SIZE = 17,
    BOX_SIZE = 25,
    VERTEX_SIZE = 6,
    FACE_SIZE = 7,
    PLACEMENT_SIZE = 32,
    WATER_SIZE = 49,
    PATH_NODE_SIZE = 14,
    PATH_LINK_SIZE = 10,
    HAS_PHYSICS = 1,
};

static bool blame(const struct reader *reader, const uint8_t *at, const char *what, uint32_t number) {
    return reader_fail(reader, (size_t)(at - reader->bytes), "%s %u: %s", what, number, reader->error->text);
}

// `out` is all zeros.
static bool read_text(struct reader *reader, char *out, size_t size) {
    const uint8_t *length = reader_take(reader, 1, 1, "a surface's name");
    const uint8_t *text = length ? reader_take(reader, *length, 1, "a surface's name") : NULL;
    if (text)
        memcpy(out, text, *length < size ? *length : size - 1);
    return text;
}

static bool read_surface(struct reader *reader, struct map_builder *builder, uint32_t row) {
    struct map_surface surface = {0};
    const uint8_t *at;
    if (!read_text(reader, surface.name, sizeof surface.name) ||
        !read_text(reader, surface.adhesion, sizeof surface.adhesion) ||
        !(at = reader_take(reader, 1, 12, "a surface")))
        return false;
    surface.tyre_grip = get_f32(at);
    surface.wet_grip = get_f32(at + 4);
    surface.flags = get_u32(at + 8);
    return map_builder_add_surface(builder, &surface, reader->error) || blame(reader, at, "surface", row);
}

static bool read_parts(struct reader *reader, struct model_draft *draft) {
    struct map_model_source *counts = &draft->source;
    const uint8_t *header = reader_take(reader, 1, 12, "a model's counts"), *spheres, *boxes, *vertices,
                  *faces;
    if (!header)
        return false;
    counts->sphere_count = get_u16(header);
    counts->box_count = get_u16(header + 2);
    counts->vertex_count = get_u32(header + 4);
    counts->face_count = get_u32(header + 8);
    if (!(spheres = reader_take(reader, counts->sphere_count, SPHERE_SIZE, "a model's spheres")) ||
        !(boxes = reader_take(reader, counts->box_count, BOX_SIZE, "a model's boxes")) ||
        !(vertices = reader_take(reader, counts->vertex_count, VERTEX_SIZE, "a model's vertices")) ||
        !(faces = reader_take(reader, counts->face_count, FACE_SIZE, "a model's faces")) ||
        !draft_allocate(draft, reader->error))
        return false;
    for (size_t i = 0; i < counts->sphere_count; i++, spheres += SPHERE_SIZE)
        draft->spheres[i] = (struct map_sphere){get_vertex(spheres), get_f32(spheres + 12), spheres[16]};
    for (size_t i = 0; i < counts->box_count; i++, boxes += BOX_SIZE)
        draft->boxes[i] = (struct map_box){get_vertex(boxes), get_vertex(boxes + 12), boxes[24]};
    for (size_t i = 0; i < counts->vertex_count; i++, vertices += VERTEX_SIZE)
        draft->vertices[i] = get_packed_vertex(vertices);
    for (size_t i = 0; i < counts->face_count; i++, faces += FACE_SIZE) {
        for (size_t corner = 0; corner < 3; corner++)
            draft->corners[3 * i + corner] = get_u16(faces + 2 * corner);
        draft->surfaces[i] = faces[6];
    }
    return true;
}

static bool read_model(struct reader *reader, struct map_builder *builder) {
    const uint8_t *header = reader_take(reader, 1, 44, "a model");
    if (!header)
        return false;
    struct map_bounds stored = {get_vertex(header + 4), get_vertex(header + 16), get_vertex(header + 28),
                                get_f32(header + 40)};
    struct model_draft draft = {.source = {.id = get_u16(header), .stored = &stored}};
    struct map_physics physics;
    if (header[2] & HAS_PHYSICS) {
        const uint8_t *at = reader_take(reader, 1, 32, "a model's physics");
        if (!at)
            return false;
        physics = (struct map_physics){get_f32(at),
                                       get_f32(at + 4),
                                       get_f32(at + 8),
                                       get_f32(at + 12),
                                       get_f32(at + 16),
                                       get_f32(at + 20),
                                       get_f32(at + 24),
                                       at[28],
                                       at[29],
                                       at[30],
                                       at[31]};
        draft.source.physics = &physics;
    }
    bool added =
        read_parts(reader, &draft) && (map_builder_add_model(builder, &draft.source, reader->error) ||
                                       blame(reader, header, "model", get_u16(header)));
    draft_free(&draft);
    return added;
}

static bool read_placements(struct reader *reader, struct map_builder *builder, uint32_t count) {
    const uint8_t *at = reader_take(reader, count, PLACEMENT_SIZE, "the placements");
    for (uint32_t i = 0; at && i < count; i++, at += PLACEMENT_SIZE) {
        transform where = transform_make(map_vec3(get_vertex(at + 4)), quat_conjugate(get_quat(at + 16)));
        if (!map_builder_place(builder, get_u16(at), where, -1, at[2], reader->error))
            return blame(reader, at, "placement", i);
    }
    return at;
}

static bool read_water(struct reader *reader, struct map_builder *builder, uint32_t count) {
    const uint8_t *at = reader_take(reader, count, WATER_SIZE, "the water");
    for (uint32_t i = 0; at && i < count; i++, at += WATER_SIZE) {
        vec3 corners[4];
        for (size_t k = 0; k < 4; k++)
            corners[k] = v3(get_f32(at + 1 + 4 * k), get_f32(at + 17 + 4 * k), get_f32(at + 33 + 4 * k));
        if (!map_builder_add_water(builder, corners, at[0], reader->error))
            return blame(reader, at, "water polygon", i);
    }
    return at;
}

static bool read_paths(struct reader *reader, struct map_builder *builder, enum map_graph_kind kind,
                       struct error *warning) {
    const uint8_t *counts = reader_take(reader, 1, 8, "the counts of the paths"), *node, *start, *link;
    if (!counts || !(node = reader_take(reader, get_u32(counts), PATH_NODE_SIZE, "the paths' nodes")) ||
        !(start = reader_take(reader, get_u32(counts) + 1, 4, "the paths' index")) ||
        !(link = reader_take(reader, get_u32(counts + 4), PATH_LINK_SIZE, "the paths' links")))
        return false;
    struct map_path_node *nodes = allocate(get_u32(counts) + 1, sizeof *nodes);
    struct map_path_link *links = allocate(get_u32(counts + 4) + 1, sizeof *links);
    struct map_graph graph = {nodes, links, get_u32(counts), get_u32(counts + 4)};
    for (uint32_t i = 0; i < graph.node_count; i++, node += PATH_NODE_SIZE, start += 4)
        nodes[i] = (struct map_path_node){get_vertex(node), node[12] & MAP_NODE_FLAGS,
                                          get_u32(start + 4) - get_u32(start)};
    for (uint32_t i = 0; i < graph.link_count; i++, link += PATH_LINK_SIZE)
        links[i] = (struct map_path_link){get_u32(link), link[8]};
    if (!*warning->text && !map_builder_set_graph(builder, kind, &graph, warning)) {
        error_set(warning, "at offset %zu: %s; so the map has no routes", (size_t)(counts - reader->bytes),
                  warning->text);
        map_builder_set_graph(builder, MAP_ROADS, &(struct map_graph){0}, warning);
    }
    free(nodes);
    free(links);
    return true;
}

bool world_db_read(struct reader *reader, struct map_builder *builder, struct error *warning) {
    const uint8_t *header = reader_take(reader, 1, 24, "the header");
    if (!header)
        return false;
    uint32_t version = get_u32(header + 4);
    if (version != 1 && version != 2)
        return reader_fail(reader, 4, "this world.db has version %u, and only 1 and 2 are known", version);
    for (uint32_t row = 0; row < get_u32(header + 8); row++)
        if (!read_surface(reader, builder, row))
            return false;
    for (uint32_t i = 0; i < get_u32(header + 12); i++)
        if (!read_model(reader, builder))
            return false;
    if (!read_placements(reader, builder, get_u32(header + 16)) ||
        !read_water(reader, builder, get_u32(header + 20)))
        return false;
    for (enum map_graph_kind kind = 0; version == 2 && kind < MAP_GRAPH_KINDS; kind++)
        if (!read_paths(reader, builder, kind, warning))
            return false;
    return true;
}
