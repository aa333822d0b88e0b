// A sparse symmetric matrix of 3 by 3 blocks, factored as L D L^T. It must be quasi-definite: positive
// definite over some of its nodes and negative definite over the rest. Such a matrix can be factored in any
// order, so the order is chosen once, to keep the fill low.
#pragma once

#include "common/array.h"
#include "common/vec.h"

#include <stdint.h>

// Two different nodes whose block is not zero. It may be listed more than once.
struct sparse_edge {
    uint32_t a, b;
};

// A node's rank is its place in the order of elimination. Each rank has a column of slots: its diagonal
// block, then the blocks below that by rising rank.
struct sparse {
    uint32_t count;
    uint32_t *ranks;  // For each node.
    uint32_t *starts; // For each rank and one more, its first slot.
    uint32_t *rows;   // For each slot, a rank.
    size_t work;      // Products of blocks in one factoring.

    // In the memory that it has been lent.
    mat3 *blocks; // For each slot.
    vec3 *least;  // For each rank: see definite_inverse().
    vec3 *values; // For each rank: the right-hand side, and then the solution.
};

// Orders the nodes by minimum degree. False, with nothing to free, if the work would pass the limit.
bool sparse_create(struct sparse *matrix, uint32_t count, const struct sparse_edge *edges, size_t edge_count,
                   size_t work_limit);
void sparse_free(struct sparse *matrix);
size_t sparse_bytes(const struct sparse *matrix);

// The bytes that its numbers take, and the lending of them.
size_t sparse_room(const struct sparse *matrix);
void sparse_lend(struct sparse *matrix, void *memory);

// Of two ranks that an edge joins, or of one twice. The row is not the lower.
uint32_t sparse_slot(const struct sparse *matrix, uint32_t row, uint32_t column);

// In place, as is the next.
void sparse_factor(const struct sparse *matrix);
void sparse_solve(const struct sparse *matrix);
