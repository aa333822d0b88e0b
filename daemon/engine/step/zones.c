// Each body keeps the zones that it is in, and is checked only when it moved or a zone near it changed.
#include "daemon/engine/step/state.h"

#include <string.h>

// Once a step has made this many events of zones, the other bodies wait for the next.
enum { STEP_EVENTS_LIMIT = 1 << 16 };

// A body can enter this many zones even with no memory to spare.
enum { ASSURED_ZONES = 4 };

// A sweep may take a smaller gap than this for a touch.
#define SWEEP_ERROR 1e-5

static bool is_noticed(const struct rigid *rigid) {
    return kind_traits(rigid->record.kind)->sleeps;
}

void zones_note_body(struct sim *sim, struct rigid *rigid) {
    if (rigid->zones_pending || !is_noticed(rigid) || sim->trees[MOTION_SENSOR].count == 0)
        return;
    rigid->zones_pending = true;
    array_push(&sim->zones_pending, rigid->index);
}

static struct rigid *linked_zone(const struct sim *sim, struct zone_link link) {
    struct rigid *zone = handle_table_at(&sim->bodies, link.index);
    return zone && zone->generation == link.generation ? zone : NULL;
}

// False if a limit refuses it.
static bool link_zone(struct sim *sim, struct rigid *rigid, struct rigid *zone, size_t assured) {
    if (sim->zone_pairs == ZONE_PAIRS_LIMIT) {
        budget_of(sim)->limits_met |= ENGINE_LIMIT_ZONE_PAIRS;
        return false;
    }
    if (!budget_make_room(budget_of(sim), &rigid->zones, assured))
        return false;
    array_push(&rigid->zones, (struct zone_link){zone->index, zone->generation});
    zone->member_count++;
    sim->zone_pairs++;
    return true;
}

static void uncount_link(struct sim *sim, struct rigid *zone) {
    zone->member_count--;
    sim->zone_pairs--;
}

void zones_forget(struct sim *sim, const struct rigid *rigid) {
    sim->zone_pairs -= rigid->member_count;
    ARRAY_EACH (link, &rigid->zones) {
        struct rigid *zone = linked_zone(sim, *link);
        if (zone)
            uncount_link(sim, zone);
    }
}

void zones_restore_members(struct sim *sim) {
    ARRAY_EACH (member, &sim->inside) {
        if (is_abandoned(sim))
            break;
        struct rigid *zone = find_rigid(sim, member->zone), *rigid = find_rigid(sim, member->body);
        if (!zone || !rigid || zone->type != MOTION_SENSOR || !is_noticed(rigid))
            continue;
        // Scripts were told of these, so memory is no reason to forget them.
        link_zone(sim, rigid, zone, SIZE_MAX);
        zones_note_body(sim, rigid);
    }
    array_free(&sim->inside);
}

struct zone_check {
    struct sim *sim;
    struct sim_output *output;
    struct rigid *rigid;
    struct convex convex;
    aabb bounds;
    struct lookup lookup;
    vec3 path; // Back to where it began the step, if that is far enough to have crossed a zone.
    uint64_t was_inside, is_inside, has_left; // Marks of its zones: not yet tested, and the two outcomes.
};

static void report(const struct zone_check *check, enum event_kind kind, const struct rigid *zone) {
    const struct body *record = &check->rigid->record;
    array_push(&check->output->events,
               (struct event){kind, zone->record.handle, body_party(record), record->position});
}

static const struct convex *part_of(const struct zone_check *check, size_t part) {
    return check->rigid->parts ? rigid_convex(check->rigid, part) : &check->convex;
}

static bool part_has_crossed(const struct zone_check *check, size_t part, vec3 path,
                             const struct rigid *zone) {
    struct convex_hit hit;
    if (!convex_sweep(part_of(check, part), path, &zone->convex, &hit) || hit.fraction >= 1)
        return false;
    // The sweep ignores rotation. If the two then overlap where the step began, the hit may be false, so
    // only a hit by the inscribed ball counts.
    struct convex start = *part_of(check, part);
    struct convex core = convex_sphere(start.centre, rigid_inner_radius(check->rigid, part));
    start.centre = v3_add(start.centre, path);
    if (convex_distance(&start, &zone->convex).distance > SWEEP_ERROR)
        return true;
    return convex_sweep(&core, path, &zone->convex, &hit) && hit.fraction < 1;
}

// Whether a body that is outside a zone at both ends of the step went through it in between.
static bool has_crossed(const struct zone_check *check, const struct rigid *zone) {
    const struct rigid *rigid = check->rigid;
    vec3 path = check->path;
    if (zone->travel_step == check->sim->step_number && v3_length(zone->moved) > rigid->inner_radius)
        path = v3_sub(zone->moved, rigid->type == MOTION_DYNAMIC ? rigid->moved : v3_splat(0));
    for (size_t i = 0; i < rigid_part_count(rigid) && v3_length2(path) > 0; i++)
        if (part_has_crossed(check, i, path, zone))
            return true;
    return false;
}

static bool touches(const struct convex *part, const struct rigid *zone) {
    // Most bodies in a zone have their centre in it, which needs no GJK.
    const struct convex *convex = &zone->convex;
    vec3 apart = v3_sub(part->centre, convex->centre);
    if (v3_length2(apart) < zone->inner_radius * zone->inner_radius)
        return true;
    if (convex->kind == CONVEX_BOX &&
        aabb_contains(aabb_around(v3_splat(0), convex->half),
                      aabb_around(mat3_mul_transposed(&convex->axes, apart), v3_splat(0))))
        return true;
    return convex_overlap(part, convex);
}

static bool is_inside(const struct zone_check *check, const struct rigid *zone) {
    for (size_t i = 0; i < rigid_part_count(check->rigid) && aabb_overlaps(check->bounds, zone->reach); i++)
        if (touches(part_of(check, i), zone))
            return true;
    return false;
}

// Only zones that the body misses use up the look-up's visits. The others are bounded by the limit of pairs.
static bool check_zone(void *context, struct rigid *zone) {
    struct zone_check *check = context;
    bool inside = is_inside(check, zone);
    if (zone->mark != check->was_inside) {
        if (!inside && !has_crossed(check, zone))
            return true;
        if (!link_zone(check->sim, check->rigid, zone, ASSURED_ZONES))
            return false;
        report(check, EVENT_ENTERED, zone);
    }
    zone->mark = inside ? check->is_inside : check->has_left;
    check->lookup.visits++;
    return !is_abandoned(check->sim);
}

// Forgets zones that are gone or listed twice, and marks the rest.
static void mark_zones(struct sim *sim, struct rigid *rigid, uint64_t mark) {
    size_t kept = 0;
    ARRAY_EACH (link, &rigid->zones) {
        struct rigid *zone = linked_zone(sim, *link);
        if (zone && zone->mark == mark) {
            uncount_link(sim, zone);
        } else if (zone) {
            zone->mark = mark;
            rigid->zones.items[kept++] = *link;
        }
    }
    rigid->zones.count = kept;
}

// Unless the look-up was `whole`, a zone that it did not reach may still hold the body.
static void report_departures(struct zone_check *check, bool whole) {
    struct rigid *rigid = check->rigid;
    size_t kept = 0;
    ARRAY_EACH (link, &rigid->zones) {
        struct rigid *zone = handle_table_at(&check->sim->bodies, link->index);
        if (zone->mark == check->is_inside ||
            (!whole && zone->mark == check->was_inside &&
             layers_meet(zone->record.world, rigid->record.world) &&
             layers_meet(zone->record.interior, rigid->record.interior) && is_inside(check, zone))) {
            rigid->zones.items[kept++] = *link;
        } else {
            uncount_link(check->sim, zone);
            report(check, EVENT_LEFT, zone);
        }
    }
    rigid->zones.count = kept;
    if (kept == 0)
        budget_free(budget_of(check->sim), &rigid->zones);
}

static void check_body(struct sim *sim, struct rigid *rigid, struct sim_output *output) {
    struct zone_check check = {sim, output, rigid, rigid->convex};
    check.was_inside = ++sim->marks;
    check.is_inside = ++sim->marks;
    check.has_left = ++sim->marks;
    if (rigid->type == MOTION_DRIVEN)
        check.convex.centre = v3_add(rigid->record.position, rigid->offset);
    else if (v3_length2(rigid->moved) > rigid->inner_radius * rigid->inner_radius)
        check.path = v3_neg(rigid->moved);
    mark_zones(sim, rigid, check.was_inside);
    check.bounds = convex_bounds(&check.convex);
    check.lookup = lookup_near(rigid, aabb_sweep(check.bounds, check.path));
    bool whole = visit_rigids(sim, MOTION_SENSOR, &check.lookup, check_zone, &check);
    budget_of(sim)->limits_met |= check.lookup.cut ? ENGINE_LIMIT_NEIGHBOURS : 0;
    report_departures(&check, whole);
}

void zones_report(struct sim *sim, struct sim_output *output) {
    size_t done = 0, enough = output->events.count + STEP_EVENTS_LIMIT;
    while (done < sim->zones_pending.count && output->events.count < enough && !is_abandoned(sim)) {
        struct rigid *rigid = handle_table_at(&sim->bodies, sim->zones_pending.items[done++]);
        if (rigid && rigid->zones_pending) {
            rigid->zones_pending = false;
            check_body(sim, rigid, output);
        }
    }
    sim->zones_pending.count -= done;
    if (sim->zones_pending.count > 0)
        memmove(sim->zones_pending.items, sim->zones_pending.items + done,
                sim->zones_pending.count * sizeof(uint32_t));
}

void sim_visit_zone_members(const struct sim *sim, void (*visit)(void *context, struct zone_member member),
                            void *context) {
    for (uint32_t i = 0; i < handle_table_slot_limit(&sim->bodies); i++) {
        const struct rigid *rigid = handle_table_at(&sim->bodies, i);
        for (size_t j = 0; rigid && j < rigid->zones.count; j++) {
            const struct rigid *zone = linked_zone(sim, rigid->zones.items[j]);
            if (zone)
                visit(context, (struct zone_member){zone->record.handle, rigid->record.handle});
        }
    }
    for (size_t i = 0; i < sim->inside.count; i++)
        if (find_rigid(sim, sim->inside.items[i].zone) && find_rigid(sim, sim->inside.items[i].body))
            visit(context, sim->inside.items[i]);
}
