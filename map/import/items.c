// Item definitions (IDE) and item placements (IPL, as text and as binary).
#include "common/text.h"
#include "map/format.h"
#include "map/import/rows.h"
#include "map/import/state.h"

enum { BINARY_HEADER_SIZE = 76, BINARY_ROW_SIZE = 40, KEEPS_TILT = 512 };

#define SMALL_TILT 0.05

// Moves to the next row that is inside a section. `*section` starts as NULL.
static bool next_in_section(struct import *import, const char *file, struct text_rows *rows,
                            const char **section) {
    while (rows_next(rows)) {
        const char *first = rows->words[0];
        bool is_keyword = rows->count == 1 && strspn(first, "-+.0123456789") < strlen(first);
        if (compare_folded(first, "end") == 0)
            *section = NULL;
        else if (is_keyword && !*section)
            *section = first;
        else if (*section)
            return true;
        else
            import_note(import, IMPORT_PROBLEM, file, rows->line, "the row is outside any section");
    }
    if (*section)
        import_note(import, IMPORT_PROBLEM, file, rows->line,
                    "the section %.20s has no end: the file may be cut short", *section);
    return false;
}

static bool defines_objects(const char *section) {
    static const char *const sections[] = {"objs", "tobj", "anim", "weap"};
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        if (compare_folded(section, sections[i]) == 0)
            return true;
    return false;
}

bool read_ide(struct import *import, const char *file, struct file_bytes *bytes, struct error *error) {
    struct text_rows rows = rows_start(bytes, "#");
    for (const char *section = NULL; next_in_section(import, file, &rows, &section);) {
        bool is_vehicle = compare_folded(section, "cars") == 0;
        if (!is_vehicle && !defines_objects(section))
            continue;
        struct item_definition definition;
        if (!row_integer(&rows, 0, &definition.id, error) ||
            !(rows.count > 1 || fail(error, "the model has no name"))) {
            import_note(import, IMPORT_PROBLEM, file, rows.line, "%s", error->text);
            continue;
        }
        text_copy(definition.name, sizeof definition.name, rows.words[1]);
        array_push(is_vehicle ? &import->vehicles : &import->definitions, definition);
        import->counts.definitions += !is_vehicle;
    }
    return true;
}

// The file holds the inverse rotation, and the game sets a model upright if it leans only a little. It then
// takes the heading as 2 acos(w), with the sign from z, so the lean goes into the heading.
static struct placing make_placing(int32_t model, uint32_t flags, vec3 position, quat stored) {
    bool small = fabs(stored.x) <= (float)SMALL_TILT && fabs(stored.y) <= (float)SMALL_TILT;
    if (small && !(flags & KEEPS_TILT && stored.x != 0 && stored.y != 0) && isfinite(stored.z)) {
        double sine = sqrt(fmax(1 - stored.w * stored.w, 0));
        stored = quat_make(0, 0, stored.z < 0 ? -sine : sine, stored.w);
    }
    return (struct placing){transform_make(position, quat_conjugate(stored)), model, -1,
                            (int32_t)(flags & 0xff)};
}

static void link_distant_copy(struct import *import, uint64_t area, int32_t row) {
    if (row >= 0)
        array_push(&import->lod_links, (struct lod_link){area, (uint32_t)row});
}

// "lae.ipl" and "LAe_stream3.ipl" belong to the same area.
static uint64_t area_key(const char *file) {
    const char *name = path_name(file);
    size_t length = 0;
    while (name[length] && name[length] != '.' && !starts_with_folded(name + length, "_stream"))
        length++;
    return name_key(name, length);
}

static bool read_text_row(const struct text_rows *rows, struct placing *placing, int32_t *distant_row,
                          struct error *error) {
    int32_t model, flags;
    double numbers[7];
    if (rows->count > 11)
        return fail(error, "the row has %d fields, where San Andreas has 11", rows->count);
    if (!row_integer(rows, 0, &model, error) || !row_numbers(rows, 3, 7, numbers, error) ||
        !row_integer(rows, 2, &flags, error) ||
        (rows->count == 11 && !row_integer(rows, 10, distant_row, error)))
        return false;
    // Rounded as the game reads them, so that a row means the same as text and as binary.
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = round_to_float(numbers[i]);
    *placing = make_placing(model, (uint32_t)flags, v3(numbers[0], numbers[1], numbers[2]),
                            quat_make(numbers[3], numbers[4], numbers[5], numbers[6]));
    return true;
}

static bool read_text_ipl(struct import *import, const char *file, struct file_bytes *bytes,
                          struct error *error) {
    struct area area = {import->placings.count, 0};
    // Two folders may each hold a file of this name, so its own rows go by its whole path.
    uint64_t own_key = ~path_key(file);
    struct text_rows rows = rows_start(bytes, "#");
    for (const char *section = NULL; next_in_section(import, file, &rows, &section);) {
        if (compare_folded(section, "inst") != 0)
            continue;
        struct placing placing = {.is_removed = true}; // A bad row still takes up its number.
        int32_t distant_row = -1;
        if (!read_text_row(&rows, &placing, &distant_row, error))
            import_note(import, IMPORT_PROBLEM, file, rows.line, "%s", error->text);
        placing.file = file;
        placing.line = rows.line;
        array_push(&import->placings, placing);
        if (distant_row != (int32_t)area.count)
            link_distant_copy(import, own_key, distant_row);
        area.count++;
    }
    table_set(&import->area_of_name, own_key, (uint32_t)import->areas.count);
    table_set(&import->area_of_name, area_key(file), (uint32_t)import->areas.count);
    array_push(&import->areas, area);
    return true;
}

static bool read_binary_ipl(struct import *import, const char *file, struct file_bytes *bytes,
                            struct error *error) {
    struct reader reader = {bytes->data, bytes->size, 0, error};
    const uint8_t *header = reader_take(&reader, 1, BINARY_HEADER_SIZE, "the header");
    if (!header)
        return false;
    uint32_t count = get_u32(header + 4);
    reader.at = get_u32(header + 28);
    if (count && (reader.at < BINARY_HEADER_SIZE || reader.at > reader.size))
        return reader_fail(&reader, 28, "the placements lie outside the file");
    const uint8_t *at = reader_take(&reader, count, BINARY_ROW_SIZE, "the placements");
    uint64_t area = area_key(file);
    for (uint32_t i = 0; at && i < count; i++, at += BINARY_ROW_SIZE) {
        struct placing placing = make_placing((int32_t)get_u32(at + 28), get_u32(at + 32),
                                              map_vec3(get_vertex(at)), get_quat(at + 12));
        if (!point_fits(placing.where.position) ||
            !isfinite(quat_dot(placing.where.rotation, placing.where.rotation)))
            return reader_fail(&reader, (size_t)(at - reader.bytes),
                               "placement %u has a number that is not finite or is beyond 1,000 km", i);
        placing.file = file;
        array_push(&import->placings, placing);
        link_distant_copy(import, area, (int32_t)get_u32(at + 36));
    }
    return at;
}

bool read_ipl(struct import *import, const char *file, struct file_bytes *bytes, struct error *error) {
    bool binary = bytes->size >= 4 && memcmp(bytes->data, "bnry", 4) == 0;
    return (binary ? read_binary_ipl : read_text_ipl)(import, file, bytes, error);
}
