#include "daemon/space/state.h"

#include "common/prefetch.h"

// A box is a little larger than its body, so that rounding cannot hide a touch.
#define BOX_MARGIN 1e-6

struct state *state_create(struct model_cache *cache, const struct physics_settings *settings) {
    struct state *state = allocate(1, sizeof *state);
    state->map = model_cache_map(cache);
    state->models = space_models_create(cache);
    state->settings = *settings;
    state->index = (struct body_index){BOX_MARGIN, .handles = &state->bodies};
    if (!record_store_open(&state->records, state->map))
        out_of_memory();
    return state;
}

static void free_body(struct stored_body *entry) {
    if (entry)
        array_free(&entry->extras);
    free(entry);
}

void state_destroy(struct state *state) {
    ARRAY_EACH (entry, &state->bodies.slots)
        free_body(*entry);
    history_destroy(state->history);
    handle_table_free(&state->bodies);
    body_index_free(&state->index);
    record_store_close(&state->records);
    array_free(&state->summaries);
    space_models_destroy(state->models);
    free(state);
}

size_t state_memory(const struct state *state) {
    enum {
        SLOT_BYTES = 384
    }; // In the table of handles, the index and the space's arrays, which never shrink.
    return handle_table_count(&state->bodies) * sizeof(struct stored_body) +
           state->summaries.count * SLOT_BYTES + state->extras_bytes + space_models_memory(state->models) +
           (state->history ? history_memory(state->history) : 0);
}

bool state_table_is_full(const struct state *state) {
    enum { QUICK_HANDLES = 8192 };
    const struct table *table = &state->bodies.slot_of;
    return table->count >= QUICK_HANDLES && table->count < SPACE_BODIES_LIMIT &&
           table->count >= table->capacity / 2;
}

struct table state_larger_table(const struct state *state) {
    struct table table = {0};
    if (!table_try_reserve(&table, handle_table_count(&state->bodies) + 1))
        out_of_memory();
    for (uint32_t slot = 0; slot < handle_table_slot_limit(&state->bodies); slot++)
        if (state_at(state, slot))
            table_set(&table, state_at(state, slot)->body.handle, slot);
    return table;
}

void state_swap_table(struct state *state, struct table *table) {
    struct table old = state->bodies.slot_of;
    state->bodies.slot_of = *table;
    *table = old;
}

static size_t bytes_of(const extra_set *extras) {
    return extras->capacity * sizeof *extras->items;
}

static void tell_watcher(const struct state *state, uint32_t slot) {
    if (state->watcher)
        state->watcher(state->watcher_context, slot);
}

static bool create_body(struct state *state, const struct body *body, uint32_t *slot, struct error *error) {
    if (state_find(state, body->handle))
        return fail(error, "the handle of a new body is already in use");
    if (handle_table_count(&state->bodies) == SPACE_BODIES_LIMIT)
        return fail(error, "the space is at its limit of %d bodies", SPACE_BODIES_LIMIT);
    struct shape shape;
    if (!space_models_shape(state->models, &body->shape, &shape, error))
        return false;

    struct stored_body *entry = allocate(1, sizeof *entry);
    *entry = (struct stored_body){*body, shape};
    body_take_shape(&entry->body, &shape);
    entry->body.in_game = space_models_in_game(state->models, body);
    entry->body.friction = space_models_friction(state->models, body);
    *slot = handle_table_add(&state->bodies, body->handle, entry);
    if (*slot != NO_SLOT)
        body_index_put(&state->index, *slot, &entry->body, &shape);
    if (*slot == NO_SLOT || state->index.incomplete)
        out_of_memory();
    array_pad(&state->summaries, *slot + 1);
    state->summaries.items[*slot] =
        (struct slot_summary){handle_identity(body->handle), true, kind_is_entity(body->kind)};
    if (state->history)
        history_came(state->history, *slot);
    tell_watcher(state, *slot);
    return true;
}

// Most commands move nothing, and which do is known only afterwards.
static unsigned apply_with_history(struct state *state, uint32_t slot, const struct command *command) {
    struct body *body = &((struct stored_body *)handle_table_at(&state->bodies, slot))->body;
    if (command->op == COMMAND_POSE) {
        history_posed(state->history, slot, &command->pose);
        return body_apply(body, command);
    }
    struct body after = *body;
    unsigned changed = body_apply(&after, command);
    // A shot passes what its shooter carried then, and the history keeps a copy of a body that goes.
    if (after.carrier.shard != body->carrier.shard || after.carrier.kind != body->carrier.kind ||
        after.carrier.id != body->carrier.id) {
        history_will_go(state->history, slot);
        *body = after;
        history_came(state->history, slot);
        return changed;
    }
    bool jumped = changed & (CHANGED_POSE | CHANGED_LAYER);
    if (jumped)
        history_will_move(state->history, slot);
    *body = after;
    if (jumped)
        history_moved(state->history, slot, true);
    return changed;
}

enum apply_outcome state_apply(struct state *state, const struct command *command, struct key_sink records,
                               struct state_change *change, struct error *error) {
    *change = (struct state_change){.slot = NO_SLOT};
    enum command_subject subject = command_traits(command->op)->subject;
    if (subject == SUBJECT_NONE)
        return APPLY_DONE;
    if (subject == SUBJECT_RECORD)
        return record_store_apply(&state->records, command, records, error) ? APPLY_DONE : APPLY_REFUSED;
    if (command->op == COMMAND_CREATE)
        return create_body(state, &command->create, &change->slot, error) ? APPLY_DONE : APPLY_REFUSED;

    uint32_t slot = handle_table_slot(&state->bodies, command_handle(command));
    struct stored_body *entry = handle_table_at(&state->bodies, slot);
    if (!entry || !command_fits(command, &entry->body))
        return APPLY_IGNORED;
    change->slot = slot;
    if (command->op == COMMAND_DESTROY) {
        if (state->history)
            history_will_go(state->history, slot);
        body_index_remove(&state->index, slot);
        handle_table_remove(&state->bodies, entry->body.handle);
        state->summaries.items[slot] = (struct slot_summary){0};
        state->extras_bytes -= bytes_of(&entry->extras);
        free_body(entry);
        tell_watcher(state, slot);
    } else if (command->op == COMMAND_SET_EXTRA) {
        size_t before = bytes_of(&entry->extras);
        if (!extras_apply(&entry->extras, &command->set_extra)) {
            error_set(error, "a body is at its limit of %d extras", BODY_EXTRAS_LIMIT);
            return APPLY_REFUSED;
        }
        state->extras_bytes += bytes_of(&entry->extras) - before;
        tell_watcher(state, slot);
    } else {
        change->changed =
            state->history ? apply_with_history(state, slot, command) : body_apply(&entry->body, command);
        if (change->changed & (CHANGED_MOTION | CHANGED_POSE))
            body_index_moved(&state->index, slot);
    }
    return APPLY_DONE;
}

// What moving those bodies touches besides them.
static void prefetch_slots(const struct state *state, const uint32_t *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (slots[i] == NO_SLOT)
            continue;
        __builtin_prefetch(&state->summaries.items[slots[i]]);
        body_index_prefetch(&state->index, slots[i]);
        if (state->history)
            history_prefetch(state->history, slots[i], i);
    }
    // Without this, GCC drops a function that does nothing but prefetch.
    __asm__ volatile("");
}

void state_prefetch_poses(const struct state *state, const struct command *commands, size_t count) {
    uint64_t handles[POSES_AHEAD] = {0};
    size_t poses = 0;
    for (size_t i = 0; i < count && i < POSES_AHEAD; i++)
        if (commands[i].op == COMMAND_POSE)
            handles[poses++] = commands[i].pose.handle;
    uint32_t slots[POSES_AHEAD];
    handle_table_find_run(&state->bodies, handles, sizeof *handles, poses, offsetof(struct body, spin),
                          slots);
    prefetch_slots(state, slots, poses);
}

void state_take_motions(struct state *state, const struct motion *motions, size_t count, uint32_t *slots) {
    // A body need not begin where a line of the cache does.
    handle_table_find_run(&state->bodies, &motions->handle, sizeof *motions, count,
                          offsetof(struct body, world) + CACHE_LINE_BYTES - 1, slots);
    prefetch_slots(state, slots, count);
    for (size_t i = 0; i < count; i++) {
        if (slots[i] == NO_SLOT)
            continue;
        struct stored_body *entry = handle_table_at(&state->bodies, slots[i]);
        if (state->history)
            history_will_move(state->history, slots[i]);
        body_take_motion(&entry->body, &motions[i]);
        if (state->history)
            history_moved(state->history, slots[i], false);
        body_index_moved(&state->index, slots[i]);
    }
}
