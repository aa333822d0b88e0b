// Tells bodies of a change near them. A notice goes to each body in its box at once. But many changes in one
// crowd would each visit all of it, so a notice whose look-up is cut is put off. Those that were are then put
// in a tree, and each body looks for one that reaches it: the cost is that of the notices plus the bodies,
// and no body is missed.
#include "daemon/engine/step/state.h"

// Few, because a notice loses nothing by being put off.
enum { NOTICE_VISITS = 16 };

// A body among this many notices for other interiors takes the next as its own. That only wakes it for
// nothing.
enum { MISSES_LIMIT = 64 };

// How far beyond its box a notice reaches. Characters feel what is near, and their boxes lag by up to a
// metre.
#define WAKE_DISTANCE 0.1
#define DISTURB_DISTANCE 1.5
#define CHARACTER_LAG 1.0

// Sets the box in which bodies of that type are affected. False if none can be.
static bool reach_of(const struct sim *sim, const struct notice *notice, enum motion_type type, aabb *box) {
    bool dynamic = type == MOTION_DYNAMIC;
    *box = notice->box;
    if (type == MOTION_KINEMATIC)
        return notice->effect == EFFECT_CHECK_ZONES && sim->carried_count > 0;
    switch (notice->effect) {
    case EFFECT_WAKE:
        *box = aabb_grow(*box, WAKE_DISTANCE);
        return true;
    case EFFECT_INVALIDATE:
        // A sleeper gathers them when it wakes.
        return dynamic && sim->awake.count > sim->awake_driven;
    case EFFECT_DISTURB:
        *box = aabb_grow(*box, DISTURB_DISTANCE);
        return !dynamic && sim->character_count > 0;
    case EFFECT_CHECK_ZONES:
        *box = aabb_grow(*box, dynamic ? 0 : CHARACTER_LAG);
        return dynamic || sim->character_count > 0;
    case EFFECTS:
        break;
    }
    return false;
}

static void affect(struct sim *sim, const struct notice *notice, struct rigid *rigid) {
    switch (notice->effect) {
    case EFFECT_WAKE:
        if (rigid->type == MOTION_DYNAMIC ? !rigid->sunk : !drive_has_arrived(rigid))
            wake(sim, rigid, notice->reason, notice->waker);
        break;
    case EFFECT_INVALIDATE:
        rigid->stale = true;
        break;
    case EFFECT_DISTURB:
        if (rigid->record.kind == BODY_CHARACTER && !rigid->disturbed) {
            rigid->disturbed = true;
            array_push(&sim->disturbed, rigid->record.handle);
        }
        break;
    case EFFECT_CHECK_ZONES:
        zones_note_body(sim, rigid);
        break;
    case EFFECTS:
        break;
    }
}

struct delivery {
    struct sim *sim;
    const struct notice *notice;
    aabb box;
};

static bool deliver_now(void *context, struct rigid *rigid) {
    const struct delivery *delivery = context;
    const struct notice *notice = delivery->notice;
    if (notice->effect != EFFECT_WAKE ||
        (rigid->record.handle != notice->waker && aabb_overlaps(rigid_bounds(rigid), delivery->box)))
        affect(delivery->sim, notice, rigid);
    return true;
}

static const enum motion_type affected_types[] = {MOTION_DYNAMIC, MOTION_DRIVEN, MOTION_KINEMATIC};

void notify(struct sim *sim, struct notice notice) {
    struct delivery delivery = {sim, &notice};
    for (size_t i = 0; i < COUNT_OF(affected_types); i++) {
        if (!reach_of(sim, &notice, affected_types[i], &delivery.box))
            continue;
        struct lookup lookup = {delivery.box, notice.world, notice.interior, NOTICE_VISITS};
        if (!visit_rigids(sim, affected_types[i], &lookup, deliver_now, &delivery)) {
            array_push(&sim->notices, notice);
            return;
        }
    }
}

void notify_neighbours(struct sim *sim, const struct rigid *rigid, const char *reason) {
    if (rigid->type == MOTION_SENSOR) {
        notify(sim, notice_from(rigid, EFFECT_CHECK_ZONES, rigid->box));
    } else if (reason) {
        struct notice notice = notice_from(rigid, EFFECT_WAKE, rigid_bounds(rigid));
        notice.reason = reason;
        notify(sim, notice);
    }
    if (rigid->type == MOTION_KINEMATIC || rigid->record.frozen)
        notify(sim, notice_from(rigid, EFFECT_INVALIDATE, rigid->box));
    if (kind_traits(rigid->record.kind)->travels)
        notify(sim, notice_from(rigid, EFFECT_DISTURB, rigid->box));
}

// The notices of one effect, for the bodies of one type.
struct late_delivery {
    struct sim *sim;
    enum effect effect;
    struct broad_phase tree;
    struct rigid *rigid;
    int misses;
};

static bool try_notice(void *context, uint32_t index) {
    struct late_delivery *delivery = context;
    const struct notice *notice = &delivery->sim->notices.items[index];
    budget_of(delivery->sim)->work++;
    if (!layers_meet(notice->interior, delivery->rigid->record.interior) &&
        ++delivery->misses <= MISSES_LIMIT)
        return true;
    affect(delivery->sim, notice, delivery->rigid);
    return false;
}

static bool find_notice(void *context, struct rigid *rigid) {
    struct late_delivery *delivery = context;
    delivery->rigid = rigid;
    delivery->misses = 0;
    broad_phase_visit(&delivery->tree, rigid->record.world, rigid->record.interior,
                      delivery->effect == EFFECT_WAKE ? rigid_bounds(rigid) : rigid->box, try_notice,
                      delivery);
    return !is_abandoned(delivery->sim);
}

static void deliver_late(struct sim *sim, enum effect effect, enum motion_type type) {
    struct late_delivery delivery = {sim, effect};
    struct lookup lookup = {aabb_empty(), -1, -1, SIZE_MAX};
    for (uint32_t i = 0; i < sim->notices.count && !is_abandoned(sim); i++) {
        const struct notice *notice = &sim->notices.items[i];
        aabb box;
        if (notice->effect != effect || !reach_of(sim, notice, type, &box))
            continue;
        broad_phase_put(&delivery.tree, &(struct broad_phase_proxy){0}, notice->world, notice->interior, box,
                        i);
        lookup.box = aabb_union(lookup.box, box);
    }
    if (delivery.tree.count > 0)
        visit_rigids(sim, type, &lookup, find_notice, &delivery);
    broad_phase_free(&delivery.tree);
}

void notices_deliver(struct sim *sim) {
    if (sim->notices.count == 0)
        return;
    for (enum effect effect = 0; effect < EFFECTS; effect++)
        for (size_t i = 0; i < COUNT_OF(affected_types); i++)
            deliver_late(sim, effect, affected_types[i]);
    array_free(&sim->notices);
}
