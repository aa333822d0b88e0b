// Each body keeps the zones that it is in, and is checked only when it moved or a zone near it changed.
#include "daemon/engine/step/state.h"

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

static bool note(void *context, struct rigid *rigid) {
    zones_note_body(context, rigid);
    return true;
}

void zones_note_zone(struct sim *sim, const struct rigid *zone) {
    const struct body *record = &zone->record;
    visit_rigids(sim, MOTION_DYNAMIC, zone->box, record->world, record->interior, note, sim);
    // A character's box can be up to a metre behind it.
    if (sim->character_count > 0)
        visit_rigids(sim, MOTION_DRIVEN, aabb_grow(zone->box, 1), record->world, record->interior, note, sim);
}

static struct rigid *linked_zone(const struct sim *sim, struct zone_link link) {
    struct rigid *zone = handle_table_at(&sim->bodies, link.index);
    return zone && zone->generation == link.generation ? zone : NULL;
}

void zones_restore_members(struct sim *sim) {
    ARRAY_EACH (member, &sim->inside) {
        struct rigid *zone = find_rigid(sim, member->zone), *rigid = find_rigid(sim, member->body);
        if (!zone || !rigid || zone->type != MOTION_SENSOR || !is_noticed(rigid))
            continue;
        array_push(&rigid->zones, (struct zone_link){zone->index, zone->generation});
        zones_note_body(sim, rigid);
    }
    array_free(&sim->inside);
}

struct zone_check {
    struct sim_output *output;
    struct rigid *rigid;
    struct convex convex;
    vec3 path; // Back to where it began the step, if that is far enough to have crossed a zone.
    uint64_t was_inside, is_inside; // Marks.
    uint32_t step_number;
};

static void report(const struct zone_check *check, enum event_kind kind, const struct rigid *zone) {
    const struct body *record = &check->rigid->record;
    array_push(&check->output->events,
               (struct event){kind, zone->record.handle, body_party(record), record->position});
}

// Whether a body that is outside a zone at both ends of the step went through it in between.
static bool has_crossed(const struct zone_check *check, const struct rigid *zone) {
    const struct rigid *rigid = check->rigid;
    vec3 path = check->path;
    if (zone->travel_step == check->step_number && v3_length(zone->moved) > rigid->inner_radius)
        path = v3_sub(zone->moved, rigid->type == MOTION_DYNAMIC ? rigid->moved : v3_splat(0));
    struct convex_hit hit;
    if (v3_length2(path) == 0 || !convex_sweep(&check->convex, path, &zone->convex, &hit) ||
        hit.fraction >= 1)
        return false;
    // The sweep ignores rotation. If the two then overlap where the step began, the hit may be false, so only
    // a
    // hit by the inscribed ball counts.
    struct convex start = check->convex, core = convex_sphere(start.centre, rigid->inner_radius);
    start.centre = v3_add(start.centre, path);
    if (convex_distance(&start, &zone->convex).distance > SWEEP_ERROR)
        return true;
    return convex_sweep(&core, path, &zone->convex, &hit) && hit.fraction < 1;
}

static bool check_zone(void *context, struct rigid *zone) {
    struct zone_check *check = context;
    bool inside = aabb_overlaps(convex_bounds(&check->convex), zone->reach) &&
                  convex_overlap(&check->convex, &zone->convex);
    if (zone->mark != check->was_inside) {
        if (!inside && !has_crossed(check, zone))
            return true;
        report(check, EVENT_ENTERED, zone);
        array_push(&check->rigid->zones, (struct zone_link){zone->index, zone->generation});
    }
    zone->mark = inside ? check->is_inside : check->was_inside;
    return true;
}

// Forgets zones that are gone or listed twice, and marks the rest.
static void mark_zones(const struct sim *sim, struct rigid *rigid, uint64_t mark) {
    size_t kept = 0;
    ARRAY_EACH (link, &rigid->zones) {
        struct rigid *zone = linked_zone(sim, *link);
        if (zone && zone->mark != mark) {
            zone->mark = mark;
            rigid->zones.items[kept++] = *link;
        }
    }
    rigid->zones.count = kept;
}

static void check_body(struct sim *sim, struct rigid *rigid, struct sim_output *output) {
    const struct body *record = &rigid->record;
    struct zone_check check = {
        output,          rigid, rigid->convex, .was_inside = sim->marks + 1, .is_inside = sim->marks + 2,
        sim->step_number};
    sim->marks += 2;
    if (rigid->type == MOTION_DRIVEN)
        check.convex.centre = v3_add(record->position, rigid->offset);
    else if (v3_length2(rigid->moved) > rigid->inner_radius * rigid->inner_radius)
        check.path = v3_neg(rigid->moved);
    mark_zones(sim, rigid, check.was_inside);
    aabb box = aabb_sweep(convex_bounds(&check.convex), check.path);
    visit_rigids(sim, MOTION_SENSOR, box, record->world, record->interior, check_zone, &check);

    size_t kept = 0;
    ARRAY_EACH (link, &rigid->zones) {
        const struct rigid *zone = handle_table_at(&sim->bodies, link->index);
        if (zone->mark == check.is_inside)
            rigid->zones.items[kept++] = *link;
        else
            report(&check, EVENT_LEFT, zone);
    }
    rigid->zones.count = kept;
}

void zones_report(struct sim *sim, struct sim_output *output) {
    ARRAY_EACH (index, &sim->zones_pending) {
        struct rigid *rigid = handle_table_at(&sim->bodies, *index);
        if (rigid && rigid->zones_pending) {
            rigid->zones_pending = false;
            check_body(sim, rigid, output);
        }
    }
    sim->zones_pending.count = 0;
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
