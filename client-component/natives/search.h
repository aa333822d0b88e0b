// Finds this server's players, vehicles and actors by where the server has them, which never lags.
#pragma once

#include "client-component/omp/server.h"

struct entity_search {
    enum server_entity_kind kind;
    vec3 origin;
    double range;
    bool by_chest; // Measure `range` to the chest, as `sight` and `holds` do. A vehicle's is its centre.
    int world, interior;
    int except; // An id to leave out, or -1.
    bool sight;
    int passing_index; // Of the arguments that say what `sight` passes.

    // A further test of the chest, or NULL.
    bool (*holds)(const void *region, vec3 point);
    const void *region;
};

// Writes the ids, nearest first, into the array at `index`, whose size is the next argument.
cell search_entities(const struct server_call *call, int index, const struct entity_search *search);
