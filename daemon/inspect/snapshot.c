#include "daemon/inspect/snapshot.h"

static void add_command(void *commands, const struct command *command) {
    array_push((resolved_list *)commands, (struct resolved_command){*command});
}

static int compare_handles(const void *a, const void *b) {
    uint64_t first = (*(const struct stored_body *const *)a)->body.handle;
    uint64_t second = (*(const struct stored_body *const *)b)->body.handle;
    return (first > second) - (first < second);
}

void snapshot_state(const struct state *state, resolved_list *commands) {
    record_store_restate(&state->records, (struct command_sink){add_command, commands});
    const struct stored_body **entries = allocate(handle_table_count(&state->bodies) + 1, sizeof *entries);
    size_t count = 0;
    for (uint32_t slot = 0; slot < handle_table_slot_limit(&state->bodies); slot++)
        if (state_at(state, slot))
            entries[count++] = state_at(state, slot);
    qsort(entries, count, sizeof *entries, compare_handles);
    for (size_t i = 0; i < count; i++) {
        const struct stored_body *entry = entries[i];
        array_push(commands,
                   (struct resolved_command){{COMMAND_CREATE, .create = entry->body}, entry->shape});
        ARRAY_EACH (extra, &entry->extras)
            array_push(commands, (struct resolved_command){
                                     {COMMAND_SET_EXTRA, .set_extra = {entry->body.handle, *extra}}});
    }
    free(entries);
}

static void add_member(void *context, struct zone_member member) {
    resolved_list *commands = context;
    array_push(commands, (struct resolved_command){{COMMAND_INSIDE, .inside = member}});
}

void snapshot_engine(const struct engine *engine, resolved_list *commands) {
    ARRAY_EACH (resolved, commands) {
        struct body *body = &resolved->command.create;
        const struct body *exact =
            resolved->command.op == COMMAND_CREATE ? engine_body(engine, body->handle) : NULL;
        if (!exact)
            continue;
        *body = *exact;
        // A replay checks its commands, and would refuse a body that has flown out of range.
        body->position = within_world(body->position);
    }
    sim_visit_zone_members(engine_sim(engine), add_member, commands);
}
