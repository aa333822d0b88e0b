#include "daemon/space/renewal.h"

#include "daemon/space/lifecycle.h"
#include "daemon/space/shard.h"
#include "daemon/space/writes.h"

#define REASON "the daemon has taken a new map or models.json"

static bool fits_map(const struct state *state, const struct shape_spec *shape, const struct map *map) {
    if (!shape_traits(shape->kind)->from_model ||
        space_models_custom_latest(state->models, shape->model).collision.size > 0)
        return true;
    const struct map_model *model = map_find_model(map, shape->model);
    return model && map_model_is_solid(model);
}

bool spaces_fit_map(const struct space_set *set, const struct map *map, struct error *error) {
    ARRAY_EACH (space, &set->open) {
        const struct state *state = (*space)->state;
        for (uint32_t slot = 0; slot < state->summaries.count; slot++) {
            const struct stored_body *entry = state_at(state, slot);
            // Servers make their entities anew, with whatever shape there then is.
            if (entry && !kind_is_entity(entry->body.kind) && !fits_map(state, &entry->body.shape, map))
                return fail(error,
                            "the new map has no collision for model %d, which a body in space \"%s\" uses: "
                            "destroy such bodies first, or add the model to the map",
                            (int)entry->body.shape.model, (*space)->name.text);
        }
    }
    return true;
}

static bool carry_shape(struct space_models *to, const struct space_models *from, const struct shape *shape,
                        struct error *error) {
    if (shape->compound)
        return space_models_add_compound(to, &shape->compound->spec, error);
    struct custom_model custom;
    return !space_models_custom_of(from, shape, &custom) || space_models_define(to, &custom, error);
}

static bool carry_body(struct space *successor, const struct state *old, const struct stored_body *entry,
                       struct error *error) {
    if (!carry_shape(successor->state->models, old->models, &entry->shape, error))
        return false;
    struct command creation = {COMMAND_CREATE, .create = entry->body};
    creation.create.position = within_world(entry->body.position);
    bool carried = space_submit(successor, creation, error);
    ARRAY_EACH (extra, &entry->extras)
        carried = carried &&
                  space_submit(successor,
                               (struct command){COMMAND_SET_EXTRA, .set_extra = {entry->body.handle, *extra}},
                               error);
    return carried;
}

static void carry_spawned_bodies(struct space *successor, const struct space *old) {
    successor->last_serial = old->last_serial;
    for (uint32_t slot = 0; old->last_serial > 0 && slot < old->state->summaries.count; slot++) {
        const struct slot_summary *summary = &old->state->summaries.items[slot];
        struct error error;
        if (summary->used && summary->identity == DAEMON_IDENTITY &&
            !carry_body(successor, old->state, state_at(old->state, slot), &error))
            log_warning("a body that an admin spawned in space \"%s\" is lost: %s", old->name.text,
                        error.text);
    }
}

static void renew(struct space *old) {
    struct space *successor = NULL;
    ARRAY_EACH (shard, &old->shards) {
        if ((*shard)->purge == PURGE_ALL)
            continue;
        if (!successor)
            successor = space_open(old->set, old->name.text, old->shared);
        shard_expect(successor, *shard);
    }
    if (successor) {
        stepper_pause(successor->stepper, stepper_statistics(old->stepper)->paused);
        carry_spawned_bodies(successor, old);
    }
    old->closing_reason = REASON;
    ARRAY_EACH (shard, &old->shards)
        if ((*shard)->connection)
            connection_dismiss((*shard)->connection, FAILURE_NOT_FOUND, REASON);
    shard_remove_all(old);
}

void spaces_renew(struct space_set *set, struct assets *assets) {
    struct assets *old = set->assets;
    space_set_use(set, assets);
    // Each successor joins the end of the list, as its predecessor leaves the front.
    for (size_t count = set->open.count; count > 0; count--)
        renew(set->open.items[0]);
    router_abandon(old->router);
    assets_release(old);
}
