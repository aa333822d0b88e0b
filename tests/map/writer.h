// Writes the formats that the importers read, field by field from their descriptions.
#pragma once

#include "common/array.h"
#include "map/map.h"

struct writer {
    ARRAY(uint8_t) bytes;
};

// Each letter of `layout` takes one argument: b, h and i an int, as 1, 2 and 4 bytes; f a double, as a
// float; v a vec3; s a string with no end; t a string led by its length. Spaces are skipped.
void put(struct writer *writer, const char *layout, ...);
void put_zeros(struct writer *writer, size_t count);
void put_name(struct writer *writer, const char *name, size_t size);
void patch_u32(struct writer *writer, size_t offset, uint32_t value);

// Writes the bytes to a scratch file, frees them, and returns the path.
const char *writer_save(struct writer *writer, const char *name);

// The writers below all give this model: a square of two faces at z = 0 from -4 to 4 (surface 9), a box
// from (10, -1, 0) to (12, 1, 3) (surface 50), and a sphere of radius 2 at (0, 20, 1) (surface 43). Its
// stated bounds reach 30 each way. Some add a face with no area.
void put_col(struct writer *writer, int version, const char *name);
void put_dff(struct writer *writer, bool with_collision);

// Model 700 as above and model 701 with no parts, each placed at (100, 200, 10) with its +X turned to +Y.
void put_cadb(struct writer *writer);

// The same in interior 3, with physics (mass 30), two surfaces, and water at z = 5 from (0, 0) to (50, 50).
void put_world_db(struct writer *writer, int version);

// Checks by rays that the model above stands at `position`, turned about Z by `degrees`.
void check_sample_model(const struct map *map, vec3 position, double degrees, bool has_surfaces);

struct binary_row {
    int model, flags, distant_row;
    vec3 position;
    quat stored;
};

void put_binary_ipl(struct writer *writer, const struct binary_row *rows, int count);

struct archive_entry {
    const char *name;
    struct writer contents;
};

// Frees the entries' contents.
void put_img(struct writer *writer, struct archive_entry *entries, int count);
