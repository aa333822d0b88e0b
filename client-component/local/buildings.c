#include "client-component/local/buildings.h"

#include "client-component/link/link.h"
#include "client-component/local/local_map.h"
#include "client-component/mirror/outbox.h"
#include "client-component/omp/server.h"
#include "common/table.h"

#include <string.h>

struct told_removal {
    struct removal removal; // Its claims are ours.
    bool unlisted;          // No frame has named it since the last greeting.
};

struct pending_change {
    struct building_change change;
    uint64_t mark;
};

typedef ARRAY(struct pending_change) pending_list;

static ARRAY(struct told_removal) told;
static struct table told_by_placement;
static pending_list pending; // Oldest first.
static struct table scripts_with_removals;

// Gives the count, or 0 with no local map.
static int32_t apply_locally(const struct building_change *change) {
    struct map_removals *removals = local_removals();
    struct map_selection selection = {change->model, change->centre, change->radius, change->world,
                                      change->interior};
    if (!removals)
        return 0;
    if (change->action == BUILDING_RELEASE)
        return map_removals_drop_owner(removals, change->owner, NULL, NULL);
    if (change->action == BUILDING_RESTORE)
        return map_restore(removals, selection, NULL, NULL);
    int32_t count = map_remove(removals, selection, change->owner, NULL, NULL);
    if (count < 0)
        local_map_give_up();
    return count < 0 ? 0 : count;
}

static void claim_locally(const struct removal *removal) {
    struct map_removals *removals = local_removals();
    if (!removals || removal->placement >= map_info(local_map())->placement_count)
        return;
    map_removals_forget(removals, removal->placement);

    for (size_t i = 0; i < removal->claims.count; i++) {
        struct removal_claim claim = removal->claims.items[i];
        if (!map_removals_add(removals, (struct map_removal){removal->placement, claim.world, claim.owner}))
            local_map_give_up();
    }
}

// Each change only sets or clears claims, so applying a run of them twice is the same as once.
static void apply_pending(void) {
    ARRAY_EACH (entry, &pending)
        apply_locally(&entry->change);
}

static void remake_local_removals(void) {
    struct map_removals *removals = local_removals();
    if (removals)
        map_removals_clear(removals);
    ARRAY_EACH (entry, &told)
        claim_locally(&entry->removal);
    apply_pending();
}

static bool submit(struct building_change change) {
    return array_try_reserve(&pending, pending.count + 1) &&
           mirror_send((struct command){COMMAND_BUILDING, .building = change}) &&
           array_try_push(&pending, (struct pending_change){change, outbox_mark()});
}

int32_t buildings_change(struct building_change change, uint32_t script) {
    change.owner = handle_make(mirror_identity(), script);
    link_set_query_failed(false);
    if (!v3_finite(change.centre) || !isfinite(change.radius) || change.radius < 0)
        return 0;
    struct tally tally = {0};
    bool counted_here = local_map_if_current();
    if (!counted_here && !link_call(METHOD_COUNT_BUILDINGS, &change, &tally))
        tally.count = 0;

    // A script's own loop takes no frames, so nothing is acknowledged unless we ask.
    if (pending.count >= BUILDING_CHANGES_LIMIT)
        link_call(METHOD_PING, NULL, &(struct nothing){});
    if (pending.count >= BUILDING_CHANGES_LIMIT || !table_try_set(&scripts_with_removals, script, 1) ||
        !submit(change)) {
        static bool logged;
        if (!logged)
            server_log(SERVER_LOG_WARNING,
                       "a change to buildings is refused: %u wait for the daemon (the limit is %d)",
                       (unsigned)pending.count, BUILDING_CHANGES_LIMIT);
        logged = true;
        link_set_query_failed(true);
        return 0;
    }
    int32_t count = apply_locally(&change);
    return counted_here ? count : (int32_t)tally.count;
}

void buildings_release(uint32_t script) {
    struct building_change change = {BUILDING_RELEASE, handle_make(mirror_identity(), script)};
    if (table_remove(&scripts_with_removals, script) && submit(change))
        apply_locally(&change);
}

static void forget_told(size_t index) {
    struct removal *removal = &told.items[index].removal;
    table_remove(&told_by_placement, removal->placement);
    free((void *)removal->claims.items);
    array_swap_remove(&told, index);
    if (index < told.count)
        table_try_set(&told_by_placement, removal->placement, (uint32_t)index);
}

static bool keep_told(const struct removal *removal) {
    uint32_t index = table_get(&told_by_placement, removal->placement);
    if (index != TABLE_ABSENT)
        forget_told(index);
    size_t size = removal->claims.count * sizeof *removal->claims.items;
    if (size == 0)
        return true;
    void *claims = malloc(size);
    if (!claims || !array_try_reserve(&told, told.count + 1) ||
        !table_try_set(&told_by_placement, removal->placement, (uint32_t)told.count)) {
        free(claims);
        return false;
    }
    told.items[told.count] = (struct told_removal){*removal};
    told.items[told.count++].removal.claims.items = memcpy(claims, removal->claims.items, size);
    return true;
}

static void forget_all_told(void) {
    while (told.count)
        forget_told(told.count - 1);
}

// Placements are named by model and origin, which mean the same in a map that was baked anew.
static void tell_again(void) {
    pending_list later = pending;
    pending = (pending_list){0};
    size_t commands = later.count;
    ARRAY_EACH (entry, &told)
        commands += entry->removal.claims.count;
    // The outbox counts its room in writes of an extra.
    bool kept = outbox_reserve(commands * (sizeof(struct building_change) / sizeof(struct extra_write) + 1));
    ARRAY_EACH (entry, &told) {
        const struct removal *removal = &entry->removal;
        for (size_t i = 0; i < removal->claims.count; i++) {
            struct removal_claim claim = removal->claims.items[i];
            if (handle_identity(claim.owner) == mirror_identity())
                kept &= submit((struct building_change){BUILDING_REMOVE, claim.owner, removal->model,
                                                        removal->origin, 0, claim.world, removal->interior});
        }
    }
    ARRAY_EACH (entry, &later)
        kept &= submit(entry->change);
    array_free(&later);
    forget_all_told();
    if (!kept)
        server_log(SERVER_LOG_ERROR, "some building removals could not be given to the new daemon");
}

void buildings_connected(const struct welcome *welcome) {
    if (!welcome->resumed)
        tell_again();
    ARRAY_EACH (entry, &told)
        entry->unlisted = true;
    remake_local_removals();
}

static void drop_acknowledged(void) {
    size_t done = 0;
    while (done < pending.count && outbox_is_acknowledged(pending.items[done].mark))
        done++;
    if (done) {
        pending.count -= done;
        memmove(pending.items, pending.items + done, pending.count * sizeof *pending.items);
    }
}

void buildings_frame(const struct frame *frame) {
    drop_acknowledged();
    for (size_t i = 0; i < frame->removals.count; i++) {
        if (!keep_told(&frame->removals.items[i]))
            local_map_give_up();
        claim_locally(&frame->removals.items[i]);
    }
    for (size_t i = told.count; frame->listed && i-- > 0;)
        if (told.items[i].unlisted)
            forget_told(i);
    // A change that the daemon refused is still in the local map.
    if (frame->listed || frame->refusals.count)
        remake_local_removals();
    else if (frame->removals.count)
        apply_pending();
}

void buildings_stop(void) {
    forget_all_told();
    array_free(&told);
    array_free(&pending);
    table_free(&told_by_placement);
    table_free(&scripts_with_removals);
}
