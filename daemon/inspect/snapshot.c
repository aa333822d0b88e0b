#include "daemon/inspect/snapshot.h"

static void add_command(void *orders, const struct command *command) {
    array_push((resolved_list *)orders, (struct resolved_command){*command});
}

static int compare_handles(const void *a, const void *b) {
    uint64_t first = (*(const struct scene_body *const *)a)->body.handle;
    uint64_t second = (*(const struct scene_body *const *)b)->body.handle;
    return (first > second) - (first < second);
}

void snapshot_scene(const struct scene *scene, resolved_list *orders) {
    record_store_restate(scene_records(scene), (struct command_sink){add_command, orders});
    const struct scene_body **entries = allocate(scene_body_count(scene) + 1, sizeof *entries);
    size_t count = 0;
    for (uint32_t index = 0; index < scene_index_limit(scene); index++)
        if (scene_body_at(scene, index))
            entries[count++] = scene_body_at(scene, index);
    qsort(entries, count, sizeof *entries, compare_handles);
    for (size_t i = 0; i < count; i++) {
        const struct scene_body *entry = entries[i];
        array_push(orders, (struct resolved_command){{COMMAND_CREATE, .create = entry->body}, entry->shape});
        ARRAY_EACH (extra, &entry->extras)
            array_push(orders, (struct resolved_command){
                                   {COMMAND_SET_EXTRA, .set_extra = {entry->body.handle, *extra}}});
    }
    free(entries);
}

static void add_member(void *context, struct zone_member member) {
    resolved_list *orders = context;
    array_push(orders, (struct resolved_command){{COMMAND_INSIDE, .inside = member}});
}

void snapshot_engine(const struct engine *engine, resolved_list *orders) {
    ARRAY_EACH (order, orders) {
        struct body *body = &order->command.create;
        const struct body *exact =
            order->command.op == COMMAND_CREATE ? engine_body(engine, body->handle) : NULL;
        if (!exact)
            continue;
        *body = *exact;
        // A replay checks its commands, and would refuse a body that has flown out of range.
        body->position = within_world(body->position);
    }
    sim_visit_zone_members(engine_sim(engine), add_member, orders);
}
