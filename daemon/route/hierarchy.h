// Cheapest paths in a directed graph, through a contraction hierarchy.
//
// Vertices are taken out one by one, and shortcuts keep the costs between the rest. A search then goes only
// towards vertices that were taken out later, from both ends. Those that were never taken out are the core,
// which the forward search crosses as Dijkstra's does. So a hierarchy that is all core costs nothing to make,
// and gives the same answers slowly.
#pragma once

#include "daemon/route/cost_heap.h"

#include <stdatomic.h>

struct graph_arc {
    uint32_t from, to;
    float cost;
    uint32_t name; // What a path gives back for it. Below SHORTCUT_BIT.
};

struct arc_graph {
    uint32_t vertex_count;
    ARRAY(struct graph_arc) arcs;
};

#define SHORTCUT_BIT 0x80000000u

enum search_direction { SEARCH_FORWARD, SEARCH_BACKWARD };

struct upward_arc {
    uint32_t other;
    float cost;
    uint32_t name; // With SHORTCUT_BIT, the index of a shortcut.
};

struct shortcut {
    uint32_t halves[2]; // Names.
};

// It never changes, so any number of threads may search it.
struct hierarchy {
    uint32_t vertex_count,
        first_core; // Vertices are known by their rank: the order in which they were taken out.
    uint32_t *rank_of_vertex;
    uint32_t *first_arcs; // At twice the rank plus the direction; and one more.
    ARRAY(struct upward_arc) arcs;
    ARRAY(struct shortcut) shortcuts;
};

// Contracts until `stop` is true, or it no longer pays. With NULL, not at all.
struct hierarchy *hierarchy_create(const struct arc_graph *graph, const atomic_bool *stop);
void hierarchy_destroy(struct hierarchy *hierarchy);

// Where a path may start or end, and what that adds to its cost.
struct path_end {
    uint32_t vertex;
    float cost;
};

typedef ARRAY(uint32_t) name_list;

// Memory for one thread's searches. All zeros at first.
struct hierarchy_search {
    ARRAY(struct search_label) labels[2]; // By direction and rank.
    uint32_t rounds[2];
    cost_heap heap;
    name_list stack;

    // The cheapest path that the last search found.
    float cost;
    uint32_t meeting;
};

void hierarchy_search_free(struct hierarchy_search *search);

// Labels all that can be reached from those ends, in place of the last search in that direction.
void hierarchy_spread(const struct hierarchy *hierarchy, struct hierarchy_search *search,
                      enum search_direction direction, const struct path_end *ends, size_t count);

// The same, after a spread in the other direction, but only until it has the cheapest path between the two.
// False if none costs less than `bound`.
bool hierarchy_meet(const struct hierarchy *hierarchy, struct hierarchy_search *search,
                    enum search_direction direction, const struct path_end *ends, size_t count, float bound);

// Adds the names of that path's arcs. `chosen` gets the index of its end among those of each direction.
void hierarchy_trace(const struct hierarchy *hierarchy, struct hierarchy_search *search, name_list *names,
                     size_t chosen[2]);
