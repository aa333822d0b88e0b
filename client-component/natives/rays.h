// The outputs that natives give for a hit.
#pragma once

#include "client-component/local/rays.h"
#include "client-component/mirror/shards.h"
#include "client-component/natives/native.h"

// `type`, `hitid` and `material`.
#define PARTY_CELLS(hit) (cell)(hit).party.type, shards_hit_id(&(hit).party), (cell)(hit).material

// Casts a ray, and stores `x`, `y`, `z` and those three from that argument on.
static inline cell cast_and_store(const struct server_call *call, int index, struct ray_query query) {
    struct hit hit;
    return ask_ray(&query, &hit) && hit.found && PUT(call, index, VECTOR_CELLS(hit.point), PARTY_CELLS(hit));
}
