#include "world/buildings.h"

#include "world/command.h"
#include "world/record_type.h"

#include <string.h>

enum { PLACEMENT_CLAIMS_LIMIT = 4096 }; // That of `removal.claims`.

int32_t buildings_apply(struct map_removals *removals, const struct building_change *change,
                        map_change_listener *changed, void *context) {
    struct map_selection selection = {change->model, change->centre, change->radius, change->world,
                                      change->interior};
    switch (change->action) {
    case BUILDING_REMOVE:
        return map_remove(removals, selection, change->owner, changed, context);
    case BUILDING_RESTORE:
        return map_restore(removals, selection, changed, context);
    case BUILDING_RELEASE:
        break;
    }
    return map_removals_drop_owner(removals, change->owner, changed, context);
}

// Of the placements that a change is about, gone or not.
struct survey {
    const struct map *map;
    const struct map_removals *removals;
    const struct building_change *change;
    uint32_t tested, changing;
    size_t most_claims;
};

static bool survey_placement(void *context, const struct map_placement *placement) {
    struct survey *survey = context;
    const struct building_change *change = survey->change;
    if (change->model != -1 && change->model != placement->model->id)
        return true;
    size_t claims = map_removals_of(survey->removals, placement->index, NULL, 0);
    bool stands =
        map_shows(survey->map, (struct map_filter){change->world, -1, survey->removals}, placement->index);
    if (change->action == BUILDING_REMOVE)
        survey->changing += stands;
    else if (change->world < 0)
        survey->changing += claims > 0;
    else
        survey->changing += !stands && map_shows(survey->map, (struct map_filter){-1, -1, survey->removals},
                                                 placement->index);
    survey->tested++;
    survey->most_claims = claims > survey->most_claims ? claims : survey->most_claims;
    return true;
}

static struct survey survey_of(const struct map *map, const struct map_removals *removals,
                               const struct building_change *change) {
    struct survey survey = {map, removals, change};
    if (change->action != BUILDING_RELEASE)
        map_visit_origins(map, (struct map_filter){change->world, change->interior}, change->centre,
                          change->radius, survey_placement, &survey);
    return survey;
}

uint32_t buildings_count(const struct map *map, const struct map_removals *removals,
                         const struct building_change *change, uint32_t *tested) {
    struct survey survey = survey_of(map, removals, change);
    *tested += survey.tested;
    return survey.changing;
}

// A removal as a kind of record. Its id is its placement.

static uint64_t removal_id(const void *record) {
    return ((const struct removal *)record)->placement;
}

static size_t removal_bytes(const void *record) {
    return sizeof(struct removal) +
           ((const struct removal *)record)->claims.count * sizeof(struct removal_claim);
}

static bool removal_is_gone(const void *record) {
    return ((const struct removal *)record)->claims.count == 0;
}

// A removal with room for its claims behind it.
struct removal_block {
    struct removal removal;
    struct removal_claim claims[];
};

static struct removal_block *make_block(struct removal removal) {
    struct removal_block *block = malloc(sizeof *block + removal.claims.count * sizeof *block->claims);
    if (block) {
        block->removal = removal;
        block->removal.claims.items = block->claims;
    }
    return block;
}

static void *removal_copy(const void *record) {
    const struct removal *removal = record;
    struct removal_block *block = make_block(*removal);
    if (block && removal->claims.count)
        memcpy(block->claims, removal->claims.items, removal->claims.count * sizeof *block->claims);
    return block;
}

// The placement is named by model and origin, which mean the same in a map that was baked anew.
static void restate_claim(const struct removal *removal, struct removal_claim claim,
                          struct command_sink commands) {
    struct building_change change = {BUILDING_REMOVE, claim.owner,      removal->model, removal->origin, 0,
                                     claim.world,     removal->interior};
    commands.take(commands.context, &(struct command){COMMAND_BUILDING, .building = change});
}

static void removal_restate(const void *record, uint32_t identity, struct command_sink commands) {
    const struct removal *removal = record;
    ARRAY_EACH (claim, &removal->claims)
        if (handle_identity(claim->owner) == identity)
            restate_claim(removal, *claim, commands);
}

static struct removal removal_without_claims(const struct map *map, uint32_t index) {
    struct map_placement placement = map_placement_at(map, index);
    // Asking for every interior would also pick out a twin that belongs to one.
    return (struct removal){index, placement.model->id, placement.transform.position,
                            placement.interior < 0 ? MAP_EVERY_INTERIOR : placement.interior};
}

static void *removal_get(const struct record_store *store, uint64_t id) {
    struct removal removal = removal_without_claims(store->map, (uint32_t)id);
    size_t count = removal.claims.count = map_removals_of(store->removals, removal.placement, NULL, 0);
    struct map_removal *entries = malloc((count + 1) * sizeof *entries);
    struct removal_block *block = entries ? make_block(removal) : NULL;
    if (block) {
        map_removals_of(store->removals, removal.placement, entries, count);
        for (size_t i = 0; i < count; i++)
            block->claims[i] = (struct removal_claim){entries[i].owner, entries[i].world};
    }
    free(entries);
    return block;
}

static bool removal_put(struct record_store *store, const void *record) {
    const struct removal *removal = record;
    if (removal->placement >= map_info(store->map)->placement_count)
        return true;
    map_removals_forget(store->removals, removal->placement);
    ARRAY_EACH (claim, &removal->claims)
        if (!map_removals_add(store->removals,
                              (struct map_removal){removal->placement, claim->world, claim->owner}))
            return false;
    return true;
}

static bool removal_is_permitted(const struct command *command, uint32_t identity, struct error *error) {
    return command->building.action == BUILDING_RESTORE ||
           handle_identity(command->building.owner) == identity ||
           fail(error, "the owner of a removal must carry the identity of its shard");
}

static bool removal_adds(const struct command *command) {
    return command->building.action == BUILDING_REMOVE;
}

// So many placements or claims take well under a millisecond to change. A walk of the whole map takes about
// one.
enum { QUICK_CHANGES = 2048, QUICK_RADIUS = 100 };

static bool count_changes(void *context, const struct map_placement *placement) {
    struct survey *survey = context;
    const struct building_change *change = survey->change;
    if (change->model == -1 || change->model == placement->model->id)
        survey->changing += 1 + (change->action == BUILDING_RESTORE
                                     ? (uint32_t)map_removals_of(survey->removals, placement->index, NULL, 0)
                                     : 0);
    return survey->changing <= QUICK_CHANGES;
}

static bool removal_is_slow(const struct record_store *store, const struct command *command) {
    const struct building_change *change = &command->building;
    bool many_claims =
        change->action != BUILDING_REMOVE && map_removals_count(store->removals) > QUICK_CHANGES;
    if (change->action == BUILDING_RELEASE)
        return many_claims;
    return (many_claims || (change->model == -1 && change->radius > QUICK_RADIUS)) &&
           !map_visit_origins(store->map, (struct map_filter){change->world, change->interior},
                              change->centre, change->radius, count_changes,
                              &(struct survey){store->map, store->removals, change});
}

// An entry and its index, in arrays that may be half empty.
static size_t removal_memory(const struct record_store *store) {
    return map_removals_count(store->removals) * 2 * (sizeof(struct map_removal) + sizeof(uint32_t));
}

static void tell_key(void *context, uint32_t placement) {
    const struct key_sink *keys = context;
    keys->take(keys->context, (struct record_key){RECORD_REMOVAL, placement});
}

static bool removal_apply(struct record_store *store, const struct command *command, struct key_sink changed,
                          struct error *error) {
    const struct building_change *change = &command->building;
    if (change->action == BUILDING_REMOVE && map_removals_count(store->removals) >= PLACEMENT_CLAIMS_LIMIT &&
        survey_of(store->map, store->removals, change).most_claims >= PLACEMENT_CLAIMS_LIMIT)
        return fail(error, "a building is at its limit of %d removals", PLACEMENT_CLAIMS_LIMIT);
    map_removals_watch(store->removals, changed.take ? tell_key : NULL, &changed);
    int32_t count = buildings_apply(store->removals, change, NULL, NULL);
    map_removals_watch(store->removals, NULL, NULL);
    return count >= 0 || fail(error, "the space is at its limit of %d building removals", MAP_MAX_REMOVALS);
}

static void removal_list(const struct record_store *store, struct key_sink keys) {
    map_removals_visit_placements(store->removals, tell_key, &keys);
}

static void removal_restate_all(const struct record_store *store, struct command_sink commands) {
    for (size_t i = 0; i < map_removals_count(store->removals); i++) {
        struct map_removal entry = map_removals_at(store->removals, i);
        struct removal removal = removal_without_claims(store->map, entry.placement);
        restate_claim(&removal, (struct removal_claim){entry.owner, entry.world}, commands);
    }
}

static bool removal_next_release(const struct record_store *store, uint32_t identity,
                                 struct command *command) {
    for (size_t i = map_removals_count(store->removals); i-- > 0;) {
        uint64_t owner = map_removals_at(store->removals, i).owner;
        if (handle_identity(owner) == identity) {
            *command = (struct command){COMMAND_BUILDING, .building = {BUILDING_RELEASE, owner}};
            return true;
        }
    }
    return false;
}

const struct record_type *removal_type(void) {
    static const struct record_type type = {
        .size = sizeof(struct removal),
        .frame_list = offsetof(struct frame, removals),
        .id = removal_id,
        .bytes = removal_bytes,
        .is_gone = removal_is_gone,
        .copy = removal_copy,
        .restate = removal_restate,
        .get = removal_get,
        .put = removal_put,
        .is_permitted = removal_is_permitted,
        .adds = removal_adds,
        .is_slow = removal_is_slow,
        .memory = removal_memory,
        .apply = removal_apply,
        .list = removal_list,
        .restate_all = removal_restate_all,
        .next_release = removal_next_release,
    };
    return &type;
}
