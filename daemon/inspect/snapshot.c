#include "daemon/inspect/snapshot.h"

#define ORIGIN_TOLERANCE 1e-4

static void add_removals(const struct scene *scene, order_list *orders) {
    const struct map_removals *removals = scene_removals(scene);
    for (size_t i = 0; i < map_removals_count(removals); i++) {
        struct map_removal removal = map_removals_at(removals, i);
        struct map_placement placement = map_placement_at(scene_map(scene), removal.placement);
        struct building_change change = {
            BUILDING_REMOVE,  removal.owner, placement.model->id, placement.transform.position,
            ORIGIN_TOLERANCE, removal.world, placement.interior};
        array_push(orders, (struct order){{COMMAND_BUILDING, .building = change}});
    }
}

static int compare_handles(const void *a, const void *b) {
    uint64_t first = (*(const struct scene_body *const *)a)->body.handle;
    uint64_t second = (*(const struct scene_body *const *)b)->body.handle;
    return (first > second) - (first < second);
}

void snapshot_scene(const struct scene *scene, order_list *orders) {
    add_removals(scene, orders);
    const struct scene_body **entries = allocate(scene_body_count(scene) + 1, sizeof *entries);
    size_t count = 0;
    for (uint32_t index = 0; index < scene_index_limit(scene); index++)
        if (scene_body_at(scene, index))
            entries[count++] = scene_body_at(scene, index);
    qsort(entries, count, sizeof *entries, compare_handles);
    for (size_t i = 0; i < count; i++) {
        const struct scene_body *entry = entries[i];
        array_push(orders, (struct order){{COMMAND_CREATE, .create = entry->body}, entry->shape});
        ARRAY_EACH (extra, &entry->extras)
            array_push(orders,
                       (struct order){{COMMAND_SET_EXTRA, .set_extra = {entry->body.handle, *extra}}});
    }
    free(entries);
}

static void add_member(void *context, struct zone_member member) {
    order_list *orders = context;
    array_push(orders, (struct order){{COMMAND_INSIDE, .inside = member}});
}

void snapshot_engine(const struct engine *engine, order_list *orders) {
    ARRAY_EACH (order, orders) {
        struct body *body = &order->command.create;
        const struct body *exact =
            order->command.op == COMMAND_CREATE ? engine_body(engine, body->handle) : NULL;
        if (!exact)
            continue;
        *body = *exact;
        // A replay checks its commands, and would refuse a body that has flown out of range.
        body->position =
            v3_min(v3_max(body->position, v3_splat(-COORDINATE_LIMIT)), v3_splat(COORDINATE_LIMIT));
    }
    sim_visit_zone_members(engine_sim(engine), add_member, orders);
}
