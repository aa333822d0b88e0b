#include "daemon/engine/solve/solver.h"

#include "daemon/engine/solve/kernel.h"

#include <string.h>

// Graph colouring. Contacts of one colour share no movable body, and colours are solved in turn. Those with
// the ground come last, and those with other immovable bodies before them: when the passes run out, the error
// is then left between the bodies, and nothing is pressed into a wall.
enum colour_rank { RANK_MOVABLE, RANK_IMMOVABLE, RANK_GROUND, RANKS };

// A contact that finds no free colour gets the last of its rank, and there a wide contact of its own.
enum {
    RANK_COLOURS = SOLVER_COLOURS + 1,
    OVERFLOW_COLOUR = RANK_COLOURS - 1,
    COLOURS = RANKS * RANK_COLOURS
};

static const struct kernel *choose_kernel(const struct solver *solver) {
#ifdef SOLVER_HAS_AVX2
    if (!solver->portable && __builtin_cpu_supports("avx2"))
        return kernel_avx2();
#endif
    (void)solver;
    return kernel_portable();
}

static uint32_t take_colour(uint64_t *used, const struct solver_task *task, struct solver_contact contact) {
    enum colour_rank rank = contact.b == 0                              ? RANK_GROUND
                            : task->bodies[contact.b].inverse_mass == 0 ? RANK_IMMOVABLE
                                                                        : RANK_MOVABLE;
    uint64_t *a = &used[contact.a * RANKS + rank], *b = rank == RANK_MOVABLE ? &used[contact.b * RANKS] : a;
    int colour = __builtin_ctzll(~(*a | *b));
    if (colour != OVERFLOW_COLOUR) {
        *a |= (uint64_t)1 << colour;
        *b |= (uint64_t)1 << colour;
    }
    return rank * RANK_COLOURS + (uint32_t)colour;
}

// Fills `solver->order`, and returns the number of wide contacts.
static size_t arrange(struct solver *solver, const struct solver_task *task, uint32_t width) {
    array_reserve(&solver->used_colours, task->body_count * RANKS);
    array_reserve(&solver->colours, task->contact_count);
    memset(solver->used_colours.items, 0, task->body_count * RANKS * sizeof(uint64_t));
    uint32_t next[COLOURS] = {0}, total = 0;
    for (size_t i = 0; i < task->contact_count; i++) {
        solver->colours.items[i] = take_colour(solver->used_colours.items, task, task->contacts[i]);
        next[solver->colours.items[i]]++;
    }
    for (uint32_t rank = 0; rank < RANKS; rank++) {
        for (uint32_t colour = 0, *count = &next[rank * RANK_COLOURS]; colour < RANK_COLOURS && *count;
             colour++, count++) {
            uint32_t lanes =
                colour == OVERFLOW_COLOUR ? *count * width : (*count + width - 1) / width * width;
            *count = total;
            total += lanes;
        }
    }
    array_reserve(&solver->order, total);
    for (uint32_t i = 0; i < total; i++)
        solver->order.items[i] = (uint32_t)task->contact_count;
    for (uint32_t i = 0; i < task->contact_count; i++) {
        uint32_t colour = solver->colours.items[i];
        solver->order.items[next[colour]] = i;
        next[colour] += colour % RANK_COLOURS == OVERFLOW_COLOUR ? width : 1;
    }
    return total / width;
}

void solver_run(struct solver *solver, const struct solver_task *task) {
    if (task->island_count == 1) // No body has a constraint.
        return;
    const struct kernel *kernel = choose_kernel(solver);
    size_t wide_count = arrange(solver, task, kernel->width);
    size_t bytes = wide_count * kernel->wide_size + KERNEL_ALIGNMENT;
    if (bytes > solver->rows.capacity) {
        // The largest block of a space, so it is neither doubled nor copied.
        array_free(&solver->rows);
        array_reserve(&solver->rows, bytes + bytes / 16);
    }
    char *memory = solver->rows.items + -(uintptr_t)solver->rows.items % KERNEL_ALIGNMENT;
    array_reserve(&solver->islands, task->island_count);
    array_reserve(&solver->unconverged, task->body_count + task->island_count);
    kernel->run(task, solver->order.items, wide_count, memory, solver->islands.items,
                solver->unconverged.items);
}

size_t solver_memory(const struct solver *solver) {
    return solver->rows.capacity + solver->used_colours.capacity * sizeof(uint64_t) +
           (solver->colours.capacity + solver->order.capacity + solver->unconverged.capacity) *
               sizeof(uint32_t) +
           solver->islands.capacity * sizeof(struct island_progress);
}

void solver_free(struct solver *solver) {
    array_free(&solver->used_colours);
    array_free(&solver->colours);
    array_free(&solver->order);
    array_free(&solver->unconverged);
    array_free(&solver->rows);
    array_free(&solver->islands);
}
