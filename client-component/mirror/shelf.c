#include "client-component/mirror/shelf.h"

#include "common/prefetch.h"

#include <assert.h>
#include <string.h>

// Serials run in order, so few bodies want the same place.
enum { PLACES = 8192, WORD_BITS = 64, ROWS_AHEAD = 24 };

// Of the sum of a motion's squares. Anything larger is left to the decoder's own checks.
#define SQUARES_LIMIT 1e18f

// All but the slot is the start of a motion's row, where `awake` comes next.
struct place {
    uint64_t handle; // 0 while it is free.
    float position[3], rotation[4], velocity[3], spin[3];
    uint32_t slot;
};

enum { AWAKE_IN_ROW = offsetof(struct place, slot) };

static_assert(sizeof(struct place) == CACHE_LINE_BYTES, "a motion costs one line of the cache");

static struct {
    bool any_moved;
    struct {
        uint64_t filled, moved;
    } marks[PLACES / WORD_BITS];
    _Alignas(CACHE_LINE_BYTES) struct place places[PLACES];
} shelf;

static size_t index_of(uint64_t handle) {
    return ((uint32_t)handle + handle_identity(handle)) % PLACES;
}

static uint64_t bit_of(size_t index) {
    return (uint64_t)1 << index % WORD_BITS;
}

void shelf_admit(struct mirror_body *body) {
    struct place *place = &shelf.places[index_of(body->body.handle)];
    if (place->handle)
        return;
    place->handle = body->body.handle;
    place->slot = body->slot;
    body->shelved = true;
}

void shelf_dismiss(struct mirror_body *body) {
    if (!body->shelved)
        return;
    size_t index = index_of(body->body.handle);
    shelf.marks[index / WORD_BITS].filled &= ~bit_of(index);
    shelf.marks[index / WORD_BITS].moved &= ~bit_of(index);
    shelf.places[index].handle = 0;
    body->shelved = false;
}

static uint64_t handle_in(const uint8_t *row) {
    uint64_t handle;
    memcpy(&handle, row, sizeof handle);
    return handle;
}

static float squares(const uint8_t *floats, size_t count) {
    float sum = 0, number;
    for (size_t i = 0; i < count; i++) {
        memcpy(&number, floats + i * sizeof number, sizeof number);
        sum += number * number;
    }
    return sum;
}

static bool is_ordinary(const uint8_t *row) {
    return row[AWAKE_IN_ROW] && fabsf(squares(row + offsetof(struct place, rotation), 4) - 1) < 0.001f &&
           squares(row + offsetof(struct place, position), 3) +
                   squares(row + offsetof(struct place, velocity), 3) +
                   squares(row + offsetof(struct place, spin), 3) <
               SQUARES_LIMIT;
}

size_t shelf_put(const uint8_t *rows, size_t stride, size_t count) {
    size_t taken = 0;
    for (; taken < count && stride > AWAKE_IN_ROW; taken++, rows += stride) {
        if (taken + ROWS_AHEAD < count)
            __builtin_prefetch(&shelf.places[index_of(handle_in(rows + ROWS_AHEAD * stride))], 1);
        uint64_t handle = handle_in(rows);
        size_t index = index_of(handle);
        if (!handle || shelf.places[index].handle != handle || !is_ordinary(rows))
            break;
        memcpy(&shelf.places[index], rows, AWAKE_IN_ROW);
        shelf.marks[index / WORD_BITS].filled |= bit_of(index);
        shelf.marks[index / WORD_BITS].moved |= bit_of(index);
        shelf.any_moved = true;
    }
    return taken;
}

static vec3 widen(const float from[3]) {
    return v3(from[0], from[1], from[2]);
}

void shelf_take(struct mirror_body *body) {
    size_t index = index_of(body->body.handle);
    if (!(shelf.marks[index / WORD_BITS].filled & bit_of(index)))
        return;
    shelf.marks[index / WORD_BITS].filled &= ~bit_of(index);
    const struct place *place = &shelf.places[index];
    const float *rotation = place->rotation;
    body->body.position = within_world(widen(place->position));
    body->body.rotation = quat_make(rotation[0], rotation[1], rotation[2], rotation[3]);
    body->body.velocity = widen(place->velocity);
    body->body.spin = widen(place->spin);
}

void shelf_visit_moved(void (*visit)(const struct mirror_body *body)) {
    for (size_t word = 0; shelf.any_moved && word < COUNT_OF(shelf.marks); word++)
        for (uint64_t *moved = &shelf.marks[word].moved; *moved; *moved &= *moved - 1)
            visit(mirror_by_slot(shelf.places[word * WORD_BITS + (size_t)__builtin_ctzll(*moved)].slot));
    shelf.any_moved = false;
}

void shelf_stop(void) {
    memset(&shelf, 0, sizeof shelf);
}
