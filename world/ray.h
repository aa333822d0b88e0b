// A ray against the map, its water and the bodies. The daemon, `a3dctl ray` and the component all cast with
// this, so they get the same bits.
#pragma once

#include "map/lookup/removals.h"
#include "world/body_index.h"

// A ray through the map counts as this much work.
enum { RAY_WORK = 8 };

// What a query looks at.
struct query_world {
    const struct map *map;
    const struct map_removals *removals; // May be NULL.
    struct body_index *bodies;
    struct work *work; // May be NULL.
    bool zones;        // Zones count as statics. Otherwise no query sees them.

    // For a process that has only a copy of the bodies: whether it knows this one's pose and form to the last
    // bit. NULL if it knows all.
    bool (*is_exact)(const struct indexed_body *entry);

    // If set, a ray meets the bodies that this visits, in place of those of the index.
    void (*visit_bodies)(void *context, const struct body_search *search);
    void *context;
};

static inline struct map_filter query_map_filter(const struct query_world *world,
                                                 const struct query_filter *filter) {
    return (struct map_filter){filter->world, filter->interior, world->removals};
}

// What the filter lets a ray or a sweep pass of the map and of meshes: `room`, filled in, or NULL for
// nothing.
static inline const struct map_sieve *query_sieve(const struct query_world *world,
                                                  const struct query_filter *filter, struct map_sieve *room) {
    if (!filter->through && !filter->ignores)
        return NULL;
    *room = map_sieve_for(world->map, filter->through);
    room->skips_model = filter->ignores && filter->ignored.type == HIT_MAP;
    room->model = filter->ignored.id;
    return room;
}

// The nearest hit; with `any`, only `found` is filled in. False if a body that is not known exactly could
// change the answer.
bool ray_cast(const struct query_world *world, vec3 from, vec3 to, const struct query_filter *filter,
              bool any, struct hit *nearest);

// Memory for ray_cast_all, which keeps it for the next call. All zeros is empty.
struct ray_hits {
    ARRAY(struct hit) hits;
    ARRAY(struct map_hit) of_one_mesh;
};

// Leaves the nearest `count` in `out->hits`, in order. It knows every body exactly, and aborts when memory
// runs out.
void ray_cast_all(const struct query_world *world, vec3 from, vec3 to, const struct query_filter *filter,
                  size_t count, struct ray_hits *out);
void ray_hits_free(struct ray_hits *hits);

// Whether a body's hit takes the place of the nearest so far. Of equally near ones the map wins, then
// water, then the lowest handle, so the order in which they are tried does not matter.
static inline bool hit_is_beaten(const struct hit *nearest, double fraction, uint64_t handle) {
    return !nearest->found || fraction < nearest->fraction ||
           (fraction == nearest->fraction && handle < nearest->party.handle);
}

// These two leave the point to the caller.

static inline struct hit body_hit(const struct body *body, double fraction, vec3 normal, uint32_t material) {
    return (struct hit){true, body_party(body), .normal = normal, .fraction = fraction, .material = material};
}

static inline struct hit water_hit(vec3 from, vec3 to, double fraction) {
    return (struct hit){true, {HIT_WATER}, .normal = v3(0, 0, to.z > from.z ? -1 : 1), .fraction = fraction};
}

static inline struct hit_row row_of_hit(const struct hit *hit) {
    return (struct hit_row){hit->found,    hit->party.type, hit->party.handle,
                            hit->party.id, hit->point,      hit->material};
}
