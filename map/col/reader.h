// Reads little-endian records from untrusted bytes. Nothing here aborts.
#pragma once

#include "map/model.h"

#include <string.h>

// Take a whole record with reader_take(), then pick its fields with the functions below.
struct reader {
    const uint8_t *bytes;
    size_t size, at;
    struct error *error;
};

// Sets the error to "at offset N: " and the cause.
PRINTF_LIKE(3, 4) void reader_blame(const struct reader *reader, size_t offset, const char *cause, ...);

#define reader_fail(...) (reader_blame(__VA_ARGS__), false)

// The next `count` items, or NULL if the bytes end first. `what` names them for the error.
const uint8_t *reader_take(struct reader *reader, uint32_t count, size_t item_size, const char *what);

static inline uint16_t get_u16(const uint8_t *at) {
    return (uint16_t)(at[0] | at[1] << 8);
}
static inline uint32_t get_u32(const uint8_t *at) {
    return get_u16(at) | (uint32_t)get_u16(at + 2) << 16;
}
static inline float get_f32(const uint8_t *at) {
    uint32_t bits = get_u32(at);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
static inline struct map_vertex get_vertex(const uint8_t *at) {
    return (struct map_vertex){get_f32(at), get_f32(at + 4), get_f32(at + 8)};
}

// Three 16-bit numbers of 1/128 m.
static inline struct map_vertex get_packed_vertex(const uint8_t *at) {
    return (struct map_vertex){(float)(int16_t)get_u16(at) / 128, (float)(int16_t)get_u16(at + 2) / 128,
                               (float)(int16_t)get_u16(at + 4) / 128};
}

// In the order x, y, z, w.
static inline quat get_quat(const uint8_t *at) {
    return quat_make(get_f32(at), get_f32(at + 4), get_f32(at + 8), get_f32(at + 12));
}

// A model as a reader fills it in: `source` points at the arrays beside it.
struct model_draft {
    struct map_model_source source;
    struct map_sphere *spheres;
    struct map_box *boxes;
    struct map_vertex *vertices;
    uint32_t *corners;
    uint8_t *surfaces;
    struct map_bounds stored;
    char name[MAP_NAME_SIZE];
};

// Makes room for the counts in `draft->source`. Call it only once the bytes for them have been seen.
bool draft_allocate(struct model_draft *draft, struct error *error);

// Also takes a draft that is all zeros.
void draft_free(struct model_draft *draft);
