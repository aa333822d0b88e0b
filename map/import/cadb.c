// ColAndreas.cadb: a header, the models, the placements.
#include "map/import/databases.h"

enum { VERSION = 2, SPHERE_SIZE = 16, BOX_SIZE = 24, FACE_SIZE = 36, PLACEMENT_SIZE = 30 };

static bool read_parts(struct reader *reader, struct model_draft *draft) {
    const struct map_model_source *counts = &draft->source;
    const uint8_t *spheres = reader_take(reader, counts->sphere_count, SPHERE_SIZE, "a model's spheres");
    const uint8_t *boxes =
        spheres ? reader_take(reader, counts->box_count, BOX_SIZE, "a model's boxes") : NULL;
    const uint8_t *faces =
        boxes ? reader_take(reader, counts->face_count, FACE_SIZE, "a model's faces") : NULL;
    if (!faces || !draft_allocate(draft, reader->error))
        return false;
    for (uint32_t i = 0; i < counts->sphere_count; i++, spheres += SPHERE_SIZE)
        draft->spheres[i] = (struct map_sphere){get_vertex(spheres), get_f32(spheres + 12), 0};
    for (uint32_t i = 0; i < counts->box_count; i++, boxes += BOX_SIZE) {
        struct map_vertex centre = get_vertex(boxes), half = get_vertex(boxes + 12);
        draft->boxes[i] = (struct map_box){{centre.x - half.x, centre.y - half.y, centre.z - half.z},
                                           {centre.x + half.x, centre.y + half.y, centre.z + half.z},
                                           0};
    }
    for (uint32_t i = 0; i < counts->vertex_count; i++, faces += FACE_SIZE / 3) {
        draft->vertices[i] = get_vertex(faces);
        draft->corners[i] = i;
    }
    return true;
}

static bool read_model(struct reader *reader, struct map_builder *builder) {
    size_t start = reader->at;
    const uint8_t *header = reader_take(reader, 1, 8, "a model");
    if (!header)
        return false;
    struct model_draft draft = {.source = {.id = get_u16(header),
                                           .sphere_count = get_u16(header + 2),
                                           .box_count = get_u16(header + 4),
                                           .face_count = get_u16(header + 6),
                                           .vertex_count = 3u * get_u16(header + 6)}};
    bool added = read_parts(reader, &draft) &&
                 (map_builder_add_model(builder, &draft.source, reader->error) ||
                  reader_fail(reader, start, "model %d: %s", draft.source.id, reader->error->text));
    draft_free(&draft);
    return added;
}

bool cadb_read(struct reader *reader, struct map_builder *builder) {
    const uint8_t *header = reader_take(reader, 1, 12, "the header");
    if (!header)
        return false;
    if (get_u16(header + 4) != VERSION)
        return reader_fail(reader, 4,
                           "this .cadb has version %d; make one of version %d with a recent wizard",
                           get_u16(header + 4), VERSION);
    for (uint32_t i = 0; i < get_u16(header + 6); i++)
        if (!read_model(reader, builder))
            return false;
    uint32_t count = get_u32(header + 8);
    const uint8_t *at = reader_take(reader, count, PLACEMENT_SIZE, "the placements");
    for (uint32_t i = 0; at && i < count; i++, at += PLACEMENT_SIZE) {
        transform where = transform_make(map_vec3(get_vertex(at + 2)), get_quat(at + 14));
        if (!map_builder_place(builder, get_u16(at), where, -1, -1, reader->error))
            return reader_fail(reader, (size_t)(at - reader->bytes), "placement %u: %s", i,
                               reader->error->text);
    }
    return at;
}
