#include "map/col/col.h"

enum {
    NAME_AT = 8,
    NAME_SIZE = 22,
    ID_AT = 30,
    BOUNDS_AT = 32,
    COMMON_SIZE = 72,
    COL2_HEADER_SIZE = 108,
    SPHERE_SIZE = 20,
    BOX_SIZE = 28,
    // Some exporters count four or eight bytes twice. All that the record lists must still be there.
    MOST_BYTES_SHORT = 8,
};

// Where a record's lists start. The counts are in the draft.
struct lists {
    const uint8_t *spheres, *boxes, *vertices, *faces;
};

// 1 to 4, or 0 if no record starts at `at`.
static int version_at(const struct reader *reader, size_t at) {
    static const char magics[][5] = {"COLL", "COL2", "COL3", "COL4"};
    for (int i = 0; i < 4 && at < reader->size && reader->size - at >= 4; i++)
        if (memcmp(reader->bytes + at, magics[i], 4) == 0)
            return i + 1;
    return 0;
}

bool col_is_next(const struct reader *reader) {
    return version_at(reader, reader->at);
}

static const uint8_t *take_list(struct reader *record, uint32_t *count, size_t item_size, const char *what) {
    const uint8_t *lead = reader_take(record, 1, 4, "a count");
    *count = lead ? get_u32(lead) : 0;
    return lead ? reader_take(record, *count, item_size, what) : NULL;
}

static bool find_lists_v1(struct reader *record, struct map_model_source *counts, struct lists *lists) {
    uint32_t line_count;
    return (lists->spheres = take_list(record, &counts->sphere_count, SPHERE_SIZE, "the spheres")) &&
           take_list(record, &line_count, 24, "the lines") &&
           (lists->boxes = take_list(record, &counts->box_count, BOX_SIZE, "the boxes")) &&
           (lists->vertices = take_list(record, &counts->vertex_count, 12, "the vertices")) &&
           (lists->faces = take_list(record, &counts->face_count, 16, "the faces"));
}

// `field` holds the list's offset, counted from the record's fifth byte.
static const uint8_t *take_at(struct reader *record, size_t start, size_t field, uint32_t count,
                              size_t item_size, const char *what) {
    uint64_t offset = (uint64_t)get_u32(record->bytes + start + field) + 4;
    if (count && (offset < COL2_HEADER_SIZE || offset > record->size - start)) {
        reader_blame(record, start + field, "%s lie outside their record", what);
        return NULL;
    }
    record->at = count ? start + (size_t)offset : start;
    return reader_take(record, count, item_size, what);
}

static bool find_lists_v2(struct reader *record, size_t start, struct map_model_source *counts,
                          struct lists *lists) {
    const uint8_t *header = reader_take(record, 1, COL2_HEADER_SIZE - COMMON_SIZE, "a record's counts");
    if (!header)
        return false;
    counts->sphere_count = get_u16(header);
    counts->box_count = get_u16(header + 2);
    counts->face_count = get_u16(header + 4);
    if (!(lists->spheres = take_at(record, start, 84, counts->sphere_count, SPHERE_SIZE, "the spheres")) ||
        !(lists->boxes = take_at(record, start, 88, counts->box_count, BOX_SIZE, "the boxes")) ||
        !(lists->faces = take_at(record, start, 100, counts->face_count, 8, "the faces")))
        return false;
    for (size_t face = 0; face < counts->face_count; face++) {
        for (size_t corner = 0; corner < 3; corner++) {
            uint32_t vertex = get_u16(lists->faces + 8 * face + 2 * corner);
            counts->vertex_count = vertex < counts->vertex_count ? counts->vertex_count : vertex + 1;
        }
    }
    lists->vertices = take_at(record, start, 96, counts->vertex_count, 6, "the vertices");
    return lists->vertices;
}

static void copy_lists(struct model_draft *draft, struct lists lists, bool old) {
    for (size_t i = 0; i < draft->source.sphere_count; i++) {
        const uint8_t *at = lists.spheres + i * SPHERE_SIZE;
        draft->spheres[i] =
            (struct map_sphere){get_vertex(old ? at + 4 : at), get_f32(old ? at : at + 12), at[16]};
    }
    for (size_t i = 0; i < draft->source.box_count; i++) {
        const uint8_t *at = lists.boxes + i * BOX_SIZE;
        draft->boxes[i] = (struct map_box){get_vertex(at), get_vertex(at + 12), at[24]};
    }
    for (size_t i = 0; i < draft->source.vertex_count; i++)
        draft->vertices[i] =
            old ? get_vertex(lists.vertices + 12 * i) : get_packed_vertex(lists.vertices + 6 * i);
    for (size_t i = 0; i < draft->source.face_count; i++) {
        const uint8_t *at = lists.faces + i * (old ? 16 : 8);
        for (size_t corner = 0; corner < 3; corner++)
            draft->corners[3 * i + corner] = old ? get_u32(at + 4 * corner) : get_u16(at + 2 * corner);
        draft->surfaces[i] = at[old ? 12 : 6];
    }
}

static void copy_header(struct model_draft *draft, const uint8_t *header, bool old) {
    const uint8_t *at = header + BOUNDS_AT;
    draft->stored =
        old ? (struct map_bounds){get_vertex(at + 16), get_vertex(at + 28), get_vertex(at + 4), get_f32(at)}
            : (struct map_bounds){get_vertex(at), get_vertex(at + 12), get_vertex(at + 24), get_f32(at + 36)};
    for (size_t i = 0; i < NAME_SIZE && header[NAME_AT + i]; i++)
        draft->name[i] = (char)header[NAME_AT + i];
    draft->source.id = get_u16(header + ID_AT);
    draft->source.name = draft->name;
    draft->source.stored = &draft->stored;
}

// A short record ends with its file, or where the next one plainly starts.
static bool find_end(const struct reader *reader, size_t start, size_t *end) {
    uint64_t declared = (uint64_t)get_u32(reader->bytes + start + 4) + 8, held = reader->size - start;
    if (declared < COMMON_SIZE)
        return reader_fail(reader, start + 4, "a record of %u bytes is too small for its header",
                           (unsigned)declared);
    if (declared > held + MOST_BYTES_SHORT)
        return reader_fail(reader, start + 4, "truncated: the record declares %llu bytes, and %llu are left",
                           (unsigned long long)declared, (unsigned long long)held);
    *end = start + (size_t)(declared < held ? declared : held);
    for (size_t missing = 4; missing <= MOST_BYTES_SHORT && !version_at(reader, *end); missing += 4)
        if (version_at(reader, *end - missing))
            *end -= missing;
    return true;
}

bool col_read(struct reader *reader, struct model_draft *draft) {
    *draft = (struct model_draft){0};
    size_t start = reader->at;
    int version = version_at(reader, start);
    if (!version)
        return reader_fail(reader, start, "this is not a COL record");
    if (version == 4)
        return reader_fail(reader, start, "COL version 4 is not one of the game's");
    struct reader record = *reader;
    const uint8_t *header = reader_take(&record, 1, COMMON_SIZE, "a record's header");
    if (!header)
        return false;
    copy_header(draft, header, version == 1);
    struct lists lists;
    if (!find_end(reader, start, &record.size) ||
        !(version == 1 ? find_lists_v1(&record, &draft->source, &lists)
                       : find_lists_v2(&record, start, &draft->source, &lists)) ||
        !draft_allocate(draft, reader->error))
        return false;
    copy_lists(draft, lists, version == 1);
    reader->at = record.size;
    return true;
}

struct map_model *map_model_from_col(int32_t id, const void *record, size_t size, struct error *error) {
    struct reader reader = {record, size, 0, error};
    struct model_draft draft;
    struct map_model *model = NULL;
    if (col_read(&reader, &draft)) {
        draft.source.id = id;
        model = map_model_create(&draft.source, error);
    }
    draft_free(&draft);
    return model;
}
