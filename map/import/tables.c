// The game's tables: water.dat, surfinfo.dat, object.dat, and the lists of files in gta.dat.
#include "common/text.h"
#include "map/import/rows.h"
#include "map/import/state.h"

enum { WATER_CORNER_FIELDS = 7, LIMITED_DEPTH_FLAG = 2, FIRST_SURFACE_FLAG = 6, SURFACE_FLAGS = 29 };

static bool read_water_row(struct import *import, const struct text_rows *rows, struct error *error) {
    int count = rows->count / WATER_CORNER_FIELDS;
    if (count < 3 || count > 4 || rows->count % WATER_CORNER_FIELDS > 1)
        return fail(error, "the row has %d fields, where a triangle has 22 and a rectangle 29", rows->count);
    int32_t flags = 0;
    if (rows->count % WATER_CORNER_FIELDS && !row_integer(rows, rows->count - 1, &flags, error))
        return false;
    vec3 corners[4];
    for (int i = 0; i < count; i++) {
        double numbers[3];
        if (!row_numbers(rows, i * WATER_CORNER_FIELDS, 3, numbers, error))
            return false;
        corners[i] = v3(trunc(numbers[0]), trunc(numbers[1]), numbers[2]);
    }
    // The game sorts a rectangle's corners, so a row that goes round the edge works there too.
    if (count == 4 && (corners[0].x == corners[3].x || corners[0].y == corners[3].y)) {
        int opposite = corners[0].x != corners[2].x && corners[0].y != corners[2].y ? 2 : 1;
        vec3 swapped = corners[3];
        corners[3] = corners[opposite];
        corners[opposite] = swapped;
    }
    return (flags & LIMITED_DEPTH_FLAG ? map_builder_add_limited_water
                                       : map_builder_add_water)(import->builder, corners, count, error);
}

bool read_water(struct import *import, const char *file, struct file_bytes *bytes, struct error *error) {
    for (struct text_rows rows = rows_start(bytes, "#;*"); rows_next(&rows);)
        if (compare_folded(rows.words[0], "processed") != 0 && !read_water_row(import, &rows, error))
            import_note(import, IMPORT_PROBLEM, file, rows.line, "%s", error->text);
    return true;
}

static bool read_surface_row(const struct text_rows *rows, struct map_surface *surface, struct error *error) {
    text_copy(surface->name, sizeof surface->name, rows->words[0]);
    double grips[2], flags[SURFACE_FLAGS];
    if (!row_numbers(rows, FIRST_SURFACE_FLAG, SURFACE_FLAGS, flags, error) ||
        !row_numbers(rows, 2, 2, grips, error))
        return false;
    text_copy(surface->adhesion, sizeof surface->adhesion, rows->words[1]);
    surface->tyre_grip = (float)grips[0];
    surface->wet_grip = (float)grips[1];
    for (int bit = 0; bit < SURFACE_FLAGS; bit++)
        surface->flags |= (uint32_t)(flags[bit] != 0) << bit;
    return true;
}

bool read_surfinfo(struct import *import, const char *file, struct file_bytes *bytes, struct error *error) {
    if (import->has_surfaces) {
        import_note(import, IMPORT_SKIPPED, file, 0, "an earlier input gave the surfaces");
        return true;
    }
    for (struct text_rows rows = rows_start(bytes, "#"); rows_next(&rows);) {
        struct map_surface surface = {0};
        // A bad row still takes up its number.
        if (!read_surface_row(&rows, &surface, error))
            import_note(import, IMPORT_PROBLEM, file, rows.line, "%s", error->text);
        if (!map_builder_add_surface(import->builder, &surface, error))
            return fail(error, "line %u: %s", rows.line, error->text);
        import->has_surfaces = true;
    }
    return true;
}

static uint8_t to_byte(double number) {
    return (uint8_t)clamp(number, 0, UINT8_MAX);
}

bool read_object_dat(struct import *import, const char *file, struct file_bytes *bytes, struct error *error) {
    for (struct text_rows rows = rows_start(bytes, ";#"); rows_next(&rows) && rows.words[0][0] != '*';) {
        double field[11];
        if (!row_numbers(&rows, 1, COUNT_OF(field), field, error)) {
            import_note(import, IMPORT_PROBLEM, file, rows.line, "%s", error->text);
            continue;
        }
        table_set(&import->physics_of_name, name_key(rows.words[0], MAP_NAME_SIZE - 1),
                  (uint32_t)import->physics.count);
        array_push(&import->physics,
                   (struct map_physics){(float)field[0], (float)field[1], (float)field[2], (float)field[3],
                                        (float)field[4], (float)field[5], (float)field[6], to_byte(field[7]),
                                        to_byte(field[8]), to_byte(field[9]), to_byte(field[10])});
    }
    return true;
}

// A path runs to the end of its row, spaces and all.
static const char *rest_of_row(struct text_rows *rows, int first) {
    for (char *at = rows->words[first]; at < rows->words[rows->count - 1]; at++)
        if (!*at)
            *at = ' ';
    return rows->words[first];
}

void read_file_list(struct file_bytes *bytes, struct listed_files *files) {
    static const char *const keywords[] = {
        [LISTED_IMG] = "IMG", [LISTED_IDE] = "IDE", [LISTED_IPL] = "IPL", [LISTED_COL] = "COLFILE"};
    for (struct text_rows rows = rows_start(bytes, "#");
         rows_next(&rows) && compare_folded(rows.words[0], "EXIT") != 0;) {
        for (enum listed_kind kind = 0; kind < COUNT_OF(keywords); kind++) {
            int first = kind == LISTED_COL && rows.count > 2 ? 2 : 1;
            if (rows.count > first && compare_folded(rows.words[0], keywords[kind]) == 0)
                array_push(&files->list, (struct listed_file){kind, rest_of_row(&rows, first), rows.line});
        }
    }
}
