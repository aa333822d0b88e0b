#include "tests/map/writer.h"

#include "common/rotation.h"
#include "tests/support/check.h"
#include "tests/support/scratch.h"

#include <stdarg.h>
#include <string.h>

static void put_bytes(struct writer *writer, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        array_push(&writer->bytes, ((const uint8_t *)data)[i]);
}

void put(struct writer *writer, const char *layout, ...) {
    va_list arguments;
    va_start(arguments, layout);
    for (; *layout; layout++) {
        if (strchr("bhi", *layout)) {
            put_bytes(writer, &(int){va_arg(arguments, int)}, *layout == 'b' ? 1 : *layout == 'h' ? 2 : 4);
        } else if (*layout == 'f') {
            put_bytes(writer, &(float){(float)va_arg(arguments, double)}, 4);
        } else if (*layout == 'v') {
            vec3 v = va_arg(arguments, vec3);
            put(writer, "fff", v.x, v.y, v.z);
        } else if (*layout != ' ') {
            const char *text = va_arg(arguments, const char *);
            put_bytes(writer, &(uint8_t){(uint8_t)strlen(text)}, *layout == 't');
            put_bytes(writer, text, strlen(text));
        }
    }
    va_end(arguments);
}

void put_zeros(struct writer *writer, size_t count) {
    while (count--)
        put(writer, "b", 0);
}

// Junk follows the NUL, as in real files.
void put_name(struct writer *writer, const char *name, size_t size) {
    put(writer, "sb", name, 0);
    for (size_t i = strlen(name) + 1; i < size; i++)
        put(writer, "b", 0xcd);
}

void patch_u32(struct writer *writer, size_t offset, uint32_t value) {
    memcpy(writer->bytes.items + offset, &value, sizeof value);
}

const char *writer_save(struct writer *writer, const char *name) {
    const char *path = scratch_write(name, writer->bytes.items, writer->bytes.count);
    array_free(&writer->bytes);
    return path;
}

static const vec3 square[] = {{-4, -4, 0}, {4, -4, 0}, {-4, 4, 0}, {4, 4, 0}};
static const int faces[][3] = {{0, 2, 3}, {1, 1, 2}, {0, 3, 1}};
static const vec3 box_min = {10, -1, 0}, box_max = {12, 1, 3}, ball = {0, 20, 1};

static void put_packed_square(struct writer *writer) {
    for (int i = 0; i < 4; i++)
        put(writer, "hhh", (int)square[i].x * 128, (int)square[i].y * 128, 0);
}

void put_col(struct writer *writer, int version, const char *name) {
    size_t start = writer->bytes.count;
    put(writer, "si", version == 1 ? "COLL" : version == 2 ? "COL2" : "COL3", 0);
    put_name(writer, name, 22);
    put(writer, "h", 12868);
    if (version == 1) {
        put(writer, "fvvv", 52.0, v3_splat(0), v3_splat(-30), v3_splat(30));
        put(writer, "i fvi i i vvi i", 1, 2.0, ball, 43, 0, 1, box_min, box_max, 50, 4);
        put(writer, "vvvv i", square[0], square[1], square[2], square[3], 3);
        for (int i = 0; i < 3; i++)
            put(writer, "iii i", faces[i][0], faces[i][1], faces[i][2], 0x7f000009);
    } else {
        int at = version == 2 ? 104 : 116;
        put(writer, "vvvf hhh h i", v3_splat(-30), v3_splat(30), v3_splat(0), 52.0, 1, 1, 3, 0, 2);
        put(writer, "iiiiii", at, at + 20, 0, at + 48, at + 72, 0);
        put_zeros(writer, version == 2 ? 0 : 12);
        put(writer, "vfi vvi", ball, 2.0, 43, box_min, box_max, 50);
        put_packed_square(writer);
        for (int i = 0; i < 3; i++)
            put(writer, "hhh bb", faces[i][0], faces[i][1], faces[i][2], 9, 0x7f);
    }
    patch_u32(writer, start + 4, (uint32_t)(writer->bytes.count - start - 8));
}

void put_dff(struct writer *writer, bool with_collision) {
    const int library = 0x1803ffff;
    put(writer, "iii iii iii", 0x10, 0, library, 0x01, 12, library, 0, 0, 0);
    put(writer, "iii", 0x03, 0, library);
    if (with_collision) {
        put(writer, "iii", 0x253f2ff, 0, library);
        put_col(writer, 3, "samp");
        patch_u32(writer, 52, (uint32_t)writer->bytes.count - 60);
    }
    patch_u32(writer, 40, (uint32_t)writer->bytes.count - 48);
    patch_u32(writer, 4, (uint32_t)writer->bytes.count - 12);
}

void put_cadb(struct writer *writer) {
    put(writer, "shhi", "cadf", 2, 3, 2);
    put(writer, "hhhh vf", 700, 1, 0, 0, v3_splat(0), 99.0); // The later one wins.
    put(writer, "hhhh vf vv", 700, 1, 1, 3, ball, 2.0, v3(11, 0, 1.5), v3(1, -1, 1.5));
    for (int i = 0; i < 3; i++)
        put(writer, "vvv", square[faces[i][0]], square[faces[i][1]], square[faces[i][2]]);
    put(writer, "hhhh", 701, 0, 0, 0);
    for (int model = 700; model <= 701; model++)
        put(writer, "hv ffff", model, v3(100, 200, 10), 0.0, 0.0, -0.70711, -0.70711);
}

void put_world_db(struct writer *writer, int version) {
    put(writer, "siiiii", "PHDB", version, 2, 2, 2, 1);
    put(writer, "ttffi ttffi", "DEFAULT", "ROAD", 1.0, 0.0, 0, "P_SAND", "SAND", 0.5, -0.25, 8);
    put(writer, "hbb vvvf", 700, 1, 0, v3_splat(-30), v3_splat(30), v3_splat(0), 52.0);
    put(writer, "fffffff bbbb", 30.0, 40.0, 0.99, 0.25, 50.0, 7.0, 1.5, 20, 2, 1, 0);
    put(writer, "hhii vfb vvb", 1, 1, 4, 2, ball, 2.0, 43, box_min, box_max, 50);
    put_packed_square(writer);
    put(writer, "hhhb hhhb", 0, 2, 3, 9, 0, 3, 1, 9);
    put(writer, "hbb vvvf hhii", 701, 0, 0, v3_splat(-1), v3_splat(1), v3_splat(0), 2.0, 0, 0, 0, 0);
    for (int model = 700; model <= 701; model++)
        put(writer, "hbb v ffff", model, 3, 0, v3(100, 200, 10), 0.0, 0.0, -0.70711, 0.70711);
    put(writer, "b ffff ffff ffff", 4, 0.0, 50.0, 0.0, 50.0, 0.0, 0.0, 50.0, 50.0, 5.0, 5.0, 5.0, 5.0);
    for (int graph = 0; version == 2 && graph < 2; graph++)
        put(writer, "ii vbb ii ifbb", 1, 1, v3_splat(1), 0, 0, 0, 1, 0, 1.0, 1, 0);
}

void check_sample_model(const struct map *map, vec3 position, double degrees, bool has_surfaces) {
    static const struct {
        vec3 top;
        int surface;
    } spots[] = {{{3, -2, 0}, 9}, {{-3, 2, 0}, 9}, {{11.9, 0.9, 3}, 50}, {{0, 20, 3}, 43}};
    transform where = transform_make(position, quat_from_euler(v3(0, 0, degrees)));
    for (size_t i = 0; i < COUNT_OF(spots); i++) {
        vec3 top = transform_point(where, spots[i].top);
        struct map_hit hit;
        CHECK_THAT(map_ray(map, MAP_EVERYTHING, v3_add(top, v3(0, 0, 1)), v3_add(top, v3(0, 0, -1)), &hit),
                   "part %zu is not at %g, %g, %g", i, top.x, top.y, top.z);
        CHECK_NEAR(hit.fraction, 0.5, 1e-5);
        CHECK(!hit.back);
        CHECK_INT(hit.surface, has_surfaces ? spots[i].surface : 0);
        CHECK_INT(map_find_model(map, hit.model)->face_count, 2);
    }
}

void put_binary_ipl(struct writer *writer, const struct binary_row *rows, int count) {
    put(writer, "s iiiiii i", "bnry", count, 0, 0, 0, 0, 0, 76);
    put_zeros(writer, 44);
    for (const struct binary_row *row = rows; row < rows + count; row++)
        put(writer, "v ffff iii", row->position, row->stored.x, row->stored.y, row->stored.z, row->stored.w,
            row->model, row->flags, row->distant_row);
}

void put_img(struct writer *writer, struct archive_entry *entries, int count) {
    enum { SECTOR = 2048 };
    put(writer, "si", "VER2", count);
    for (int i = 0, sector = 1; i < count; i++) {
        int length = (int)(entries[i].contents.bytes.count + SECTOR - 1) / SECTOR;
        put(writer, "ihh", sector, length, 0);
        put_name(writer, entries[i].name, 24);
        sector += length;
    }
    for (int i = 0; i <= count; i++) {
        put_zeros(writer, (SECTOR - writer->bytes.count % SECTOR) % SECTOR);
        if (i < count) {
            put_bytes(writer, entries[i].contents.bytes.items, entries[i].contents.bytes.count);
            array_free(&entries[i].contents.bytes);
        }
    }
}
