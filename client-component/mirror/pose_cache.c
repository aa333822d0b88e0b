#include "client-component/mirror/pose_cache.h"

#include "common/prefetch.h"

#include <assert.h>
#include <string.h>

// The cache is direct-mapped by handle. Serials run in order, so few bodies want the same entry.
enum { ENTRIES = 8192, WORD_BITS = 64, ROWS_AHEAD = 24 };

// This many looks at a body's entry cost about what it does to bring the body and the index up to date.
enum { LOOKS_LIMIT = 16 };

// Metres. More than the index's own margin.
#define LOOK_MARGIN 0.05

// Of the sum of a motion's squares. Anything larger is left to the decoder's own checks.
#define SQUARES_LIMIT 1e18f

// Up to `slot` it has the layout of a motion's row on the wire, where `awake` comes next.
struct cached_pose {
    uint64_t handle; // 0 while it is free.
    float position[3], rotation[4], velocity[3], spin[3];
    uint32_t slot;
};

enum { AWAKE_IN_ROW = offsetof(struct cached_pose, slot) };

static_assert(sizeof(struct cached_pose) == CACHE_LINE_BYTES, "a motion costs one line of the cache");

static struct {
    bool any_moved;
    unsigned looks; // Calls of pose_cache_visit_near() since the last motion.
    struct {
        uint64_t filled, moved; // A bit for each entry: its body, or the index, has yet to see its motion.
    } marks[ENTRIES / WORD_BITS];
    _Alignas(CACHE_LINE_BYTES) struct cached_pose entries[ENTRIES];
    float reaches[ENTRIES]; // From its origin to its furthest point, or more.
} cache;

static size_t index_of(uint64_t handle) {
    return ((uint32_t)handle + handle_identity(handle)) % ENTRIES;
}

static uint64_t bit_of(size_t index) {
    return (uint64_t)1 << index % WORD_BITS;
}

void pose_cache_admit(struct mirror_body *body) {
    struct cached_pose *entry = &cache.entries[index_of(body->body.handle)];
    if (entry->handle)
        return;
    entry->handle = body->body.handle;
    entry->slot = body->slot;
    aabb bounds = shape_local_bounds(&(struct shape){body->body.shape});
    cache.reaches[entry - cache.entries] = (float)v3_length(v3_max(v3_abs(bounds.min), v3_abs(bounds.max)));
    body->pose_cached = true;
}

void pose_cache_evict(struct mirror_body *body) {
    if (!body->pose_cached)
        return;
    size_t index = index_of(body->body.handle);
    cache.marks[index / WORD_BITS].filled &= ~bit_of(index);
    cache.marks[index / WORD_BITS].moved &= ~bit_of(index);
    cache.entries[index].handle = 0;
    body->pose_cached = false;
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
    return row[AWAKE_IN_ROW] &&
           fabsf(squares(row + offsetof(struct cached_pose, rotation), 4) - 1) < 0.001f &&
           squares(row + offsetof(struct cached_pose, position), 3) +
                   squares(row + offsetof(struct cached_pose, velocity), 3) +
                   squares(row + offsetof(struct cached_pose, spin), 3) <
               SQUARES_LIMIT;
}

size_t pose_cache_put(const uint8_t *rows, size_t stride, size_t count) {
    size_t taken = 0;
    for (; taken < count && stride > AWAKE_IN_ROW; taken++, rows += stride) {
        if (taken + ROWS_AHEAD < count)
            __builtin_prefetch(&cache.entries[index_of(handle_in(rows + ROWS_AHEAD * stride))], 1);
        uint64_t handle = handle_in(rows);
        size_t index = index_of(handle);
        if (!handle || cache.entries[index].handle != handle || !is_ordinary(rows))
            break;
        memcpy(&cache.entries[index], rows, AWAKE_IN_ROW);
        cache.marks[index / WORD_BITS].filled |= bit_of(index);
        cache.marks[index / WORD_BITS].moved |= bit_of(index);
        cache.any_moved = true;
        cache.looks = 0;
    }
    return taken;
}

static vec3 widen(const float from[3]) {
    return v3(from[0], from[1], from[2]);
}

void pose_cache_apply(struct mirror_body *body) {
    size_t index = index_of(body->body.handle);
    if (!(cache.marks[index / WORD_BITS].filled & bit_of(index)))
        return;
    cache.marks[index / WORD_BITS].filled &= ~bit_of(index);
    const struct cached_pose *entry = &cache.entries[index];
    const float *rotation = entry->rotation;
    body->body.position = within_world(widen(entry->position));
    body->body.rotation = quat_make(rotation[0], rotation[1], rotation[2], rotation[3]);
    body->body.velocity = widen(entry->velocity);
    body->body.spin = widen(entry->spin);
}

void pose_cache_visit_moved(void (*visit)(uint32_t slot)) {
    for (size_t word = 0; cache.any_moved && word < COUNT_OF(cache.marks); word++)
        for (uint64_t *moved = &cache.marks[word].moved; *moved; *moved &= *moved - 1)
            visit(cache.entries[word * WORD_BITS + (size_t)__builtin_ctzll(*moved)].slot);
    cache.any_moved = false;
}

void pose_cache_visit_near(vec3 from, vec3 to, void (*visit)(uint32_t slot)) {
    if (!cache.any_moved)
        return;
    aabb span = aabb_make(v3_min(from, to), v3_max(from, to));
    if (++cache.looks > LOOKS_LIMIT ||
        !aabb_contains(aabb_around(v3_splat(0), v3_splat(COORDINATE_LIMIT)), span)) {
        pose_cache_visit_moved(visit);
        return;
    }
    vec3 by = v3_sub(to, from);
    double inverse = 1 / max_of(v3_length2(by), 1e-30);
    for (size_t word = 0; word < COUNT_OF(cache.marks); word++) {
        for (uint64_t moved = cache.marks[word].moved; moved; moved &= moved - 1) {
            size_t index = word * WORD_BITS + (size_t)__builtin_ctzll(moved);
            vec3 offset = v3_sub(within_world(widen(cache.entries[index].position)), from);
            double reach = cache.reaches[index] * 1.001 + LOOK_MARGIN;
            if (v3_length2(v3_add_scaled(offset, by, -clamp(v3_dot(offset, by) * inverse, 0, 1))) >
                reach * reach)
                continue;
            cache.marks[word].moved &= ~bit_of(index);
            visit(cache.entries[index].slot);
        }
    }
}

void pose_cache_stop(void) {
    memset(&cache, 0, sizeof cache);
}
