#include "daemon/engine/step/state.h"

#include "map/lookup/removals.h"

// A tree box holds this many steps of a body's motion, and this much more all round.
#define BOX_LOOKAHEAD 4
#define BOX_PADDING 0.1
#define SWING_PADDING 0.3

// Players, vehicles, actors and characters are many, always on the move and mostly far from any moving
// object, so their boxes are looser. Seconds and metres.
#define ENTITY_LOOKAHEAD 0.5
#define ENTITY_PADDING 0.75

struct sim *sim_create(const struct map *map, const struct physics_settings *settings) {
    static const atomic_bool never;
    struct sim *sim = allocate(1, sizeof *sim);
    sim->accounts = allocate(1, sizeof *sim->accounts);
    sim->accounts->budget = (struct budget){&never, SIZE_MAX};
    sim->map = map;
    sim->removals = map_removals_create(map);
    if (!sim->removals)
        out_of_memory();
    sim->settings = *settings;
    sim->step = 1 / settings->rate;
    return sim;
}

void sim_destroy(struct sim *sim) {
    if (!sim)
        return;
    joints_free(sim);
    ARRAY_EACH (rigid, &sim->bodies.slots) {
        if (*rigid) {
            drop_pairs(sim, *rigid);
            rigid_free(*rigid);
        }
    }
    for (int type = 0; type < MOTION_TYPES; type++)
        broad_phase_free(&sim->trees[type]);
    handle_table_free(&sim->bodies);
    array_free(&sim->awake);
    array_free(&sim->movers);
    array_free(&sim->notices);
    array_free(&sim->found);
    array_free(&sim->riders);
    array_free(&sim->sheltered);
    array_free(&sim->zones_pending);
    array_free(&sim->inside);
    array_free(&sim->disturbed);
    array_free(&sim->stopped);
    array_free(&sim->contacts);
    islands_free(&sim->islands);
    solving_free(&sim->solving);
    shares_free(&sim->shares);
    array_free(&sim->solutions);
    map_removals_destroy(sim->removals);
    free(sim->accounts);
    free(sim);
}

struct budget *sim_budget(const struct sim *sim) {
    return budget_of(sim);
}

size_t sim_memory(const struct sim *sim) {
    return sizeof *sim + budget_of(sim)->bodies + budget_of(sim)->lists + scratch_memory(sim) +
           ARRAY_BYTES(&sim->notices) + ARRAY_BYTES(&sim->inside);
}

void sim_set_crew(struct sim *sim, struct crew crew) {
    sim->crew = crew;
}

void sim_avoid_avx2(struct sim *sim) {
    sim->solving.solver.portable = true;
}

void put_in_tree(struct sim *sim, struct rigid *rigid) {
    broad_phase_put(&sim->trees[rigid->type], &rigid->proxy, rigid->record.world, rigid->record.interior,
                    rigid->box, rigid->index);
}

bool refit(struct sim *sim, struct rigid *rigid, aabb reach) {
    rigid->reach = reach;
    if (proxy_is_in(&rigid->proxy, rigid->record.world, rigid->record.interior) &&
        aabb_contains(rigid->box, reach) && aabb_extent(rigid->box) < 4 * aabb_extent(reach) + 1)
        return false;
    bool entity = rigid->record.kind == BODY_CHARACTER || kind_is_entity(rigid->record.kind);
    vec3 ahead =
        entity ? v3_scale(rigid->drive.velocity, ENTITY_LOOKAHEAD) : v3_scale(rigid->motion, BOX_LOOKAHEAD);
    ahead = v3_limit(ahead, 2 * rigid->outer_radius + 2 * BOX_PADDING);
    double padding = entity ? ENTITY_PADDING : min_of(BOX_PADDING, rigid->outer_radius / 4);
    // A body on a joint swings out of any straight path, and soon comes back.
    if (rigid->linkage)
        padding += min_of(v3_length(ahead), SWING_PADDING);
    rigid->box = aabb_grow(aabb_sweep(reach, ahead), padding);
    if (sim->share)
        array_push(&sim->share->refitted, rigid);
    else
        put_in_tree(sim, rigid);
    return true;
}

void put_body(struct sim *sim, struct rigid *rigid, transform place) {
    rigid->record.position = within_world(place.position);
    rigid->record.rotation = place.rotation;
    rigid_place(rigid);
    if (refit(sim, rigid, aabb_grow(rigid_bounds(rigid), rigid->skin)))
        rigid->stale = rigid->unpaired = true;
}

bool sim_is_idle(const struct sim *sim) {
    return !sim->awake.count && !sim->movers.count && !sim->zones_pending.count && !sim->inside.count &&
           !sim->disturbed.count && !sim->stopped.count && !sim->notices.count &&
           !sim->joints.teleported.count;
}

uint32_t sim_active_count(const struct sim *sim) {
    return (uint32_t)(sim->awake.count - sim->awake_driven + sim->movers.count);
}

const struct body *sim_body(const struct sim *sim, uint64_t handle) {
    const struct rigid *rigid = find_rigid(sim, handle);
    return rigid ? &rigid->record : NULL;
}

const struct shape *sim_shape(const struct sim *sim, uint64_t handle) {
    const struct rigid *rigid = find_rigid(sim, handle);
    return rigid ? &rigid->shape : NULL;
}

const struct map_removals *sim_removals(const struct sim *sim) {
    return sim->removals;
}

static void visit_manifold(const struct manifold *manifold, const struct rigid *a, struct party other,
                           double sign, void (*visit)(void *context, const struct sim_contact *contact),
                           void *context) {
    for (int i = 0; i < manifold->count; i++)
        visit(context,
              &(struct sim_contact){other, v3_add(a->convex.centre, from_float3(manifold->points[i].arm)),
                                    v3_scale(from_float3(manifold->normal), sign), manifold->points[i].gap,
                                    manifold->impulses.normal[i]});
}

void sim_visit_contacts(const struct sim *sim, uint64_t handle,
                        void (*visit)(void *context, const struct sim_contact *contact), void *context) {
    struct rigid *rigid = find_rigid(sim, handle);
    if (!rigid)
        return;
    ARRAY_EACH (static_contact, &rigid->static_contacts)
        visit_manifold(&static_contact->manifold, rigid, static_contact->party, 1, visit, context);
    ARRAY_EACH (neighbour, &rigid->neighbours) {
        struct pair *pair = neighbour->pair;
        for (size_t i = 0; i < pair_manifold_count(pair); i++)
            visit_manifold(pair_manifold(pair, i), pair->a, body_party(&neighbour->other->record),
                           pair->a == rigid ? 1 : -1, visit, context);
    }
}

const char *sim_wake_reason(const struct sim *sim, uint64_t handle, uint64_t *waker) {
    const struct rigid *rigid = find_rigid(sim, handle);
    *waker = rigid ? rigid->waker : 0;
    return rigid ? rigid->wake_reason : "";
}
