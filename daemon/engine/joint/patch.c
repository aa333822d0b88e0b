// The matrix of a patch, J M^-1 J^T, with a node for each block.
//
// That ties together all the blocks at one body, so a hub with a hundred joints would make it dense. A hub's
// velocity and spin are therefore two more nodes, with -M on the diagonal, and each block is tied only to
// those.
#include "daemon/engine/joint/state.h"

// A body with more blocks is a hub.
enum { CLIQUE_BLOCKS = 8 };

// Products of blocks that a factoring may take for each node. That is enough for a net of 40 by 40 bodies.
// Joints that need more are halved, until each half can do with it.
enum { NODE_WORK_LIMIT = 200 };

// Added to the diagonal in proportion, since doubles could not tell a smaller pivot from rounding.
#define ROUNDING_SOFTNESS 1e-9

// A planar hub is this many times heavier upwards.
#define PLANAR_MASS_RATIO 1e12

static int compare_ends(const void *a, const void *b) {
    const struct block_end *first = a, *second = b;
    if (first->rank != second->rank)
        return first->rank > second->rank ? 1 : -1;
    return (first->block > second->block) - (first->block < second->block);
}

// Until the matrix is ordered, an end's rank holds its body, and a hub's ranks hold its nodes. Returns the
// number of nodes.
static uint32_t gather_ends(const struct mechanism *mechanism, struct patch *patch) {
    for (uint32_t block = patch->first_block; block < patch->first_block + patch->block_count; block++)
        for (uint32_t side = 0; side < 2; side++)
            if (mechanism->plans[block].bodies[side] < mechanism->free_count)
                array_push(&patch->ends,
                           (struct block_end){mechanism->plans[block].bodies[side], block, side});
    qsort(patch->ends.items, patch->ends.count, sizeof *patch->ends.items, compare_ends);
    uint32_t nodes = patch->block_count;
    for (uint32_t first = 0, last; first < patch->ends.count; first = last) {
        struct patch_body body = {patch->ends.items[first].rank, first, .hub = {NO_RANK, NO_RANK}};
        for (last = first; last < patch->ends.count && patch->ends.items[last].rank == body.body;)
            last++;
        body.end_count = last - first;
        for (int i = 0; i < 2 && body.end_count > CLIQUE_BLOCKS; i++)
            body.hub[i] = nodes++;
        array_push(&patch->bodies, body);
    }
    return nodes;
}

static bool order_nodes(const struct mechanism *mechanism, struct patch *patch) {
    uint32_t nodes = gather_ends(mechanism, patch);
    ARRAY(struct sparse_edge) edges = {0};
    ARRAY_EACH (body, &patch->bodies) {
        const struct block_end *ends = &patch->ends.items[body->first_end];
        bool hub = body->hub[0] != NO_RANK;
        for (uint32_t i = 0; i < body->end_count; i++)
            for (uint32_t k = 0; k < (hub ? 2 : i); k++)
                array_push(&edges,
                           (struct sparse_edge){ends[i].block - patch->first_block,
                                                hub ? body->hub[k] : ends[k].block - patch->first_block});
    }
    bool affordable =
        sparse_create(&patch->matrix, nodes, edges.items, edges.count, (size_t)nodes * NODE_WORK_LIMIT);
    array_free(&edges);
    return affordable;
}

static void add_slot(struct patch *patch, uint32_t a, uint32_t b) {
    array_push(&patch->slots, sparse_slot(&patch->matrix, a > b ? a : b, a > b ? b : a));
}

static void take_ranks(struct mechanism *mechanism, struct patch *patch) {
    const uint32_t *ranks = patch->matrix.ranks;
    for (uint32_t i = 0; i < patch->block_count; i++)
        mechanism->plans[patch->first_block + i].rank = ranks[i];
    ARRAY_EACH (end, &patch->ends)
        end->rank = mechanism->plans[end->block].rank;
    ARRAY_EACH (body, &patch->bodies) {
        struct block_end *ends = &patch->ends.items[body->first_end];
        qsort(ends, body->end_count, sizeof *ends, compare_ends);
        bool hub = body->hub[0] != NO_RANK;
        for (int k = 0; hub && k < 2; k++)
            body->hub[k] = ranks[body->hub[k]];
        for (uint32_t i = 0; i < body->end_count; i++)
            for (uint32_t k = hub ? 0 : i; k < (hub ? 2 : body->end_count); k++)
                add_slot(patch, ends[i].rank, hub ? body->hub[k] : ends[k].rank);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): it halves the joints, and one joint always makes a patch.
static void add_patches(struct mechanism *mechanism, uint32_t first_joint, uint32_t count) {
    if (is_given_up(mechanism))
        return;
    const struct joint_entry *links = &mechanism->links[first_joint];
    const struct patch *last =
        mechanism->patches.count ? &mechanism->patches.items[mechanism->patches.count - 1] : NULL;
    struct patch patch = {links->block, .first_axis = last ? last->first_axis + last->axis_count : 0};
    for (uint32_t i = 0; i < count; i++) {
        patch.block_count += links[i].block_count;
        patch.axis_count += links[i].axis != NULL;
    }
    if (order_nodes(mechanism, &patch)) {
        take_ranks(mechanism, &patch);
        array_push(&mechanism->patches, patch);
        return;
    }
    patch_free(&patch);
    add_patches(mechanism, first_joint, count / 2);
    add_patches(mechanism, first_joint + count / 2, count - count / 2);
}

void make_patches(struct mechanism *mechanism) {
    add_patches(mechanism, 0, mechanism->joint_count);
}

void patch_free(struct patch *patch) {
    sparse_free(&patch->matrix);
    array_free(&patch->bodies);
    array_free(&patch->ends);
    array_free(&patch->slots);
}

static inline void add_linear_part(mat3 *sum, const struct block *row, const struct block *column,
                                   vec3 inverse_mass) {
    if (row->plan.form == LINEAR_IDENTITY && column->plan.form == LINEAR_IDENTITY) {
        add_to_diagonal(sum, inverse_mass);
    } else if (row->plan.form != LINEAR_ZERO && column->plan.form != LINEAR_ZERO) {
        const mat3 *linear = &column->rows.linear;
        *sum = (mat3){v3_add(sum->x, along_rows(row, v3_mul(linear->x, inverse_mass))),
                      v3_add(sum->y, along_rows(row, v3_mul(linear->y, inverse_mass))),
                      v3_add(sum->z, along_rows(row, v3_mul(linear->z, inverse_mass)))};
    }
}

// Of a diagonal block only the lower half is read.
static void add_own_part(mat3 *sum, const struct block *block, const mat3 *angular, const mat3 *spins,
                         vec3 inverse_mass) {
    sum->x = v3_add(sum->x, mat3_mul_transposed(angular, spins->x));
    sum->y.y += v3_dot(angular->y, spins->y);
    sum->y.z += v3_dot(angular->z, spins->y);
    sum->z.z += v3_dot(angular->z, spins->z);
    add_linear_part(sum, block, block, inverse_mass);
}

// Each of these two returns the slots that are left.
static const uint32_t *fill_clique(const struct mechanism *mechanism, const struct patch *patch,
                                   const struct patch_body *body, const uint32_t *slots) {
    const struct member *member = &mechanism->members[body->body];
    const struct block_end *first = &patch->ends.items[body->first_end], *last = first + body->end_count;
    for (const struct block_end *end = first; end < last; end++) {
        const struct block *column = &mechanism->blocks[end->block];
        const mat3 spins = mat3_product(&member->inverse_inertia, &column->rows.angular[end->side]);
        add_own_part(&patch->matrix.blocks[*slots++], column, &column->rows.angular[end->side], &spins,
                     member->inverse_mass);
        for (const struct block_end *other = end + 1; other < last; other++) {
            const struct block *row = &mechanism->blocks[other->block];
            const mat3 *angular = &row->rows.angular[other->side];
            mat3 *sum = &patch->matrix.blocks[*slots++];
            *sum = (mat3){v3_add(sum->x, mat3_mul_transposed(angular, spins.x)),
                          v3_add(sum->y, mat3_mul_transposed(angular, spins.y)),
                          v3_add(sum->z, mat3_mul_transposed(angular, spins.z))};
            add_linear_part(sum, row, column,
                            v3_scale(member->inverse_mass, other->side == end->side ? 1 : -1));
        }
    }
    return slots;
}

static const uint32_t *fill_hub(const struct mechanism *mechanism, const struct patch *patch,
                                const struct patch_body *body, const uint32_t *slots) {
    const struct sparse *matrix = &patch->matrix;
    const struct member *member = &mechanism->members[body->body];
    double mass = 1 / member->inverse_mass.x;
    vec3 least = v3_scale(diagonal_of(&member->inverse_inertia), ROUNDING_SOFTNESS);
    const mat3 masses[2] = {
        mat3_diagonal(v3(mass, mass, mass * (member->inverse_mass.z > 0 ? 1 : PLANAR_MASS_RATIO))),
        definite_inverse(&member->inverse_inertia, least)};
    const mat3 *inverse = &member->inverse_inertia;
    for (int k = 0; k < 2; k++) {
        matrix->blocks[matrix->starts[body->hub[k]]] = mat3_scaled(&masses[k], -1);
        matrix->least[body->hub[k]] = v3_splat(k ? -1 / (inverse->x.x + inverse->y.y + inverse->z.z) : -mass);
    }
    for (uint32_t i = 0; i < body->end_count; i++) {
        const struct block_end *end = &patch->ends.items[body->first_end + i];
        const struct joint_rows *rows = &mechanism->blocks[end->block].rows;
        const mat3 parts[2] = {mat3_scaled(&rows->linear, end->side ? -1 : 1), rows->angular[end->side]};
        for (int k = 0; k < 2; k++)
            matrix->blocks[*slots++] = body->hub[k] > end->rank ? parts[k] : mat3_transposed(&parts[k]);
    }
    return slots;
}

static void factor(struct mechanism *mechanism, struct patch *patch) {
    const struct sparse *matrix = &patch->matrix;
    memset(matrix->blocks, 0, matrix->starts[matrix->count] * sizeof *matrix->blocks);
    const uint32_t *slots = patch->slots.items;
    ARRAY_EACH (body, &patch->bodies)
        slots = (body->hub[0] == NO_RANK ? fill_clique : fill_hub)(mechanism, patch, body, slots);
    for (uint32_t i = 0; i < patch->block_count; i++) {
        const struct block *block = &mechanism->blocks[patch->first_block + i];
        mat3 *diagonal = &matrix->blocks[matrix->starts[block->plan.rank]];
        vec3 softness = v3_add(block->compliance, v3_splat(mechanism->softness[block->plan.turns]));
        matrix->least[block->plan.rank] = v3_add_scaled(softness, diagonal_of(diagonal), ROUNDING_SOFTNESS);
        add_to_diagonal(diagonal, matrix->least[block->plan.rank]);
    }
    sparse_factor(matrix);
    mechanism->work += matrix->work;
    patch->stale = false;
}

// Unless the mechanism is strained, the softness is not in the residual, so each further solve undoes most of
// what it let through.
void patch_solve(struct mechanism *mechanism, struct patch *patch) {
    if (is_given_up(mechanism))
        return;
    if (patch->stale)
        factor(mechanism, patch);
    const struct sparse *matrix = &patch->matrix;
    struct block *first = &mechanism->blocks[patch->first_block], *last = first + patch->block_count;
    if (matrix->count > patch->block_count)
        memset(matrix->values, 0, matrix->count * sizeof *matrix->values);
    for (const struct block *block = first; block < last; block++) {
        vec3 compliance = mechanism->strained
                              ? v3_add(block->compliance, v3_splat(mechanism->softness[block->plan.turns]))
                              : block->compliance;
        matrix->values[block->plan.rank] = v3_sub(v3_sub(block->target, v3_mul(compliance, block->impulse)),
                                                  present_speed(mechanism, block));
    }
    sparse_solve(matrix);
    for (struct block *block = first; block < last; block++)
        give_impulse(mechanism, block, matrix->values[block->plan.rank]);
    mechanism->work += matrix->starts[matrix->count];
}
