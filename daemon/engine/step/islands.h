// The constraint graph. An island is the awake bodies that constraints join; it sleeps as one. Islands of
// like size are solved together, in groups that fill the solver's lanes and still fit the processor's cache.
#pragma once

#include "common/array.h"

#include <stdint.h>

#define NOWHERE UINT32_MAX

// A group takes no more islands once it has this many edges, or bodies.
enum { GROUP_EDGES = 48, GROUP_MEMBERS = 256 };

// A constraint of any kind, between slots of the awake list. b is NOWHERE if it is a body with no mass.
struct constraint_edge {
    uint32_t a, b;
    bool high_mass_ratio; // One of the bodies is far heavier than the other.
    bool carries;         // Weight can pass through it.
    bool fresh;           // One of its bodies is on the move, so it takes several passes.
};

struct island_node {
    uint32_t root;                 // The first body of its island.
    uint32_t constraints;          // The edges at this body. With none, the solver does not see it.
    uint32_t bodies, edges, group; // Of the island, in its root, as are the next two.
    uint32_t height;               // The most bodies that any weight passes through on its way to the ground.
    bool high_mass_ratio, jointed, fresh;

    uint32_t level, first_link; // Scratch for finding the height.
};

struct island_group {
    uint32_t first_member, member_count, first_edge, edge_count;
    int passes;
    bool heap;    // Its islands are so large that what a step leaves undone is lost in them.
    bool lone;    // Each of its islands is one body.
    bool jointed; // It is one island, which has joints.
};

// All zeros is empty.
struct islands {
    ARRAY(struct constraint_edge) edges; // The input, with the next.
    ARRAY(struct constraint_edge) ties;  // One from each body with joints to the first of its mechanism.
    ARRAY(struct island_node) nodes;     // For each body.
    ARRAY(struct island_group) groups;
    ARRAY(uint32_t) links;                // Scratch: for each end of an edge, the next end at the same body.
    ARRAY(uint32_t) members, group_edges; // Indices of bodies and of edges, by group and in rising order.
};

void islands_build(struct islands *islands, uint32_t body_count);
void islands_free(struct islands *islands);
