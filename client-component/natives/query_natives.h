// What the files of natives in this folder share.
#pragma once

#include "client-component/link/link.h"
#include "client-component/natives/arguments.h"
#include "common/array.h"

void add_ray_natives(void);
void add_overlap_natives(void);
void add_search_natives(void);
void add_map_natives(void);
void add_model_natives(void);
void add_geometry_natives(void);
void add_screen_natives(void);

enum { SIGHT_FLAGS = COLLIDE_MAP | COLLIDE_STATIC };

// For a question whose arguments allow no answer but "nothing".
static inline cell answer_nothing(void) {
    link_set_query_failed(false);
    return 0;
}

// `worldid`, `flags` and `interiorid` in a row.
static inline struct query_filter arg_filter(const struct server_call *call, int index, uint32_t flags) {
    return (struct query_filter){.world = arg_int_or(call, index, -1),
                                 .flags = (uint32_t)arg_int_or(call, index + 1, (cell)flags),
                                 .interior = arg_int_or(call, index + 2, -1)};
}

static inline void store_vec3(cell *const *refs, vec3 value) {
    *refs[0] = float_result(value.x);
    *refs[1] = float_result(value.y);
    *refs[2] = float_result(value.z);
}

// Into `type`, `hitid` and `material`.
static inline void store_party(cell *const *refs, const struct hit *hit) {
    *refs[0] = (cell)hit->party.type;
    *refs[1] = mirror_hit_id(&hit->party);
    *refs[2] = (cell)hit->material;
}

// Casts a ray, and stores `x`, `y`, `z`, `type`, `hitid` and `material` from that argument on.
cell cast_and_store(const struct server_call *call, int index, const struct ray_query *query);
