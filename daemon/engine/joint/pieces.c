// Finds which piece of its law each axis is on: an active-set method. After an exact solve, the rows that
// were held by an impulse which they cannot give are released. Once there are none, the rows that go too fast
// are engaged. Either takes a new factoring, and a stage has only so many; after that, rows lag and get
// passes.
#include "daemon/engine/joint/state.h"

// A stage gets as many factorings as come to this work, within these bounds, and then a few that may only go
// on releasing rows.
enum { FACTORINGS_WORK = 100000, FACTORINGS_LOWEST = 4, FACTORINGS_LIMIT = 64, RELEASES_LIMIT = 16 };

void begin_stage(struct mechanism *mechanism, double tolerance) {
    mechanism->tolerance = tolerance;
    ARRAY_EACH (patch, &mechanism->patches)
        patch->factorings = (int)clamp((double)FACTORINGS_WORK / (double)patch->matrix.work,
                                       FACTORINGS_LOWEST, FACTORINGS_LIMIT);
}

bool follow_piece(const struct mechanism *mechanism, struct axis *axis) {
    struct block *block = &mechanism->blocks[axis->block];
    struct axis_line line = axis_line(&axis->now.law, axis->now.piece);
    bool changed = line.compliance != block->compliance.z;
    block->compliance.z = line.compliance;
    block->target.z = line.target - axis->now.drift;
    axis->now.lagging = false;
    return changed;
}

void follow_pieces(struct mechanism *mechanism) {
    ARRAY_EACH (patch, &mechanism->patches)
        for (uint32_t i = 0; i < patch->axis_count; i++)
            patch->stale |= follow_piece(mechanism, &mechanism->axes[patch->first_axis + i]);
}

// Makes the exact solves leave the row's impulse alone.
static void lag(const struct mechanism *mechanism, struct axis *axis) {
    struct block *block = &mechanism->blocks[axis->block];
    block->target.z = present_speed(mechanism, block).z + block->compliance.z * block->impulse.z;
    axis->now.lagging = true;
}

static bool release(const struct mechanism *mechanism, struct axis *axis) {
    struct axis_state *now = &axis->now;
    if (now->lagging || !axis_is_held(now->piece))
        return false;
    double impulse = mechanism->blocks[axis->block].impulse.z, inverse_mass = axis->inverse_mass;
    double speed = axis_line(&now->law, now->piece).target - inverse_mass * impulse;
    // It goes only to the next piece: an impulse that is far out says little of where the row will end up.
    struct axis_answer answer = axis_answer_within(&now->law, speed, inverse_mass);
    double excess = (answer.impulse - impulse) * inverse_mass;
    excess = now->piece.mode == AXIS_LOW ? excess : now->piece.mode == AXIS_HIGH ? -excess : fabs(excess);
    if (!(excess > mechanism->tolerance) || answer.piece.mode == now->piece.mode)
        return false;
    now->piece = answer.piece;
    follow_piece(mechanism, axis);
    return true;
}

// True if the patch must be solved again.
static bool release_rows(struct mechanism *mechanism, struct patch *patch) {
    struct axis *first = &mechanism->axes[patch->first_axis], *last = first + patch->axis_count;
    for (struct axis *axis = first; axis < last; axis++)
        patch->stale |= release(mechanism, axis);
    if (!patch->stale || --patch->factorings >= -RELEASES_LIMIT)
        return patch->stale;
    // Their impulses may be huge and cancel each other, which passes would take long to undo.
    for (struct axis *axis = first; axis < last; axis++) {
        struct block *block = &mechanism->blocks[axis->block];
        if (block->compliance.z > 0)
            continue;
        give_impulse(mechanism, block, v3(0, 0, -block->impulse.z));
        block->compliance.z = LIMP;
        lag(mechanism, axis);
    }
    return true;
}

// True if that changed the row's speed.
static bool engage(const struct mechanism *mechanism, struct patch *patch, struct axis *axis) {
    struct axis_state *now = &axis->now;
    struct block *block = &mechanism->blocks[axis->block];
    if (block->compliance.z == 0)
        return false;
    double speed = present_speed(mechanism, block).z + now->drift - axis->inverse_mass * block->impulse.z;
    struct axis_answer answer = axis_answer(&now->law, speed, axis->inverse_mass);
    if (!now->lagging && answer.piece.mode == now->piece.mode && answer.piece.sprung == now->piece.sprung)
        return false;
    double change = answer.impulse - block->impulse.z;
    bool matters = fabs(change) * axis->inverse_mass > mechanism->tolerance;
    bool fits_factor = axis_line(&now->law, answer.piece).compliance == block->compliance.z;
    if (!matters && !fits_factor && !now->lagging)
        return false;
    give_impulse(mechanism, block, v3(0, 0, change));
    now->piece = answer.piece;
    if (fits_factor || patch->factorings > 0)
        patch->stale |= follow_piece(mechanism, axis);
    else
        lag(mechanism, axis);
    return matters;
}

static void sweep_patch(struct mechanism *mechanism, struct patch *patch, int passes) {
    while (!is_given_up(mechanism)) {
        do
            patch_solve(mechanism, patch);
        while (!is_given_up(mechanism) && release_rows(mechanism, patch));
        if (passes == 0)
            return;
        bool changed = false;
        for (uint32_t i = 0; i < patch->axis_count; i++)
            changed |= engage(mechanism, patch, &mechanism->axes[patch->first_axis + i]);
        if (patch->stale)
            patch->factorings--;
        else if (changed)
            passes--;
        else
            return;
    }
}

void sweep(struct mechanism *mechanism, int passes) {
    ARRAY_EACH (patch, &mechanism->patches)
        sweep_patch(mechanism, patch, passes);
}
