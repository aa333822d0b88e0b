// Finds the bodies near a box. Thousands may lie at one spot, and if each looked at all the others a step
// would cost their square. So a look-up gets a fixed number of visits, and the few that rightly need more,
// such as that of a ship among its cargo, share a pool that grows with the number of bodies.
#include "daemon/engine/step/state.h"

enum { POOL_VISITS = 16384, POOL_VISITS_PER_BODY = 2 };

// What each share of a step may take from the pool.
enum { SHARE_VISITS = 4096 };

static size_t pool_of(const struct sim *sim) {
    return POOL_VISITS + POOL_VISITS_PER_BODY * (size_t)handle_table_count(&sim->bodies);
}

size_t lookup_share(const struct sim *sim) {
    return pool_of(sim) - SHARE_VISITS;
}

struct rigid_visit {
    const struct sim *sim;
    struct lookup *lookup;
    size_t *taken; // From the pool.
    rigid_visitor *visit;
    void *context;
};

static bool visit_index(void *context, uint32_t index) {
    const struct rigid_visit *visit = context;
    const struct sim *sim = visit->sim;
    struct lookup *lookup = visit->lookup;
    if (lookup->visits > 0) {
        lookup->visits--;
    } else if (++*visit->taken > pool_of(sim) || is_abandoned(sim)) {
        lookup->cut = true;
        return false;
    }
    budget_of(sim)->work++;
    struct rigid *rigid = sim->bodies.slots.items[index];
    return (lookup->interior >= 0 && !layers_meet(rigid->record.interior, lookup->interior)) ||
           visit->visit(visit->context, rigid);
}

static bool look_up(enum motion_type type, struct rigid_visit visit) {
    const struct lookup *lookup = visit.lookup;
    return broad_phase_visit(&visit.sim->trees[type], lookup->world, lookup->interior, lookup->box,
                             visit_index, &visit);
}

bool visit_rigids(const struct sim *sim, enum motion_type type, struct lookup *lookup, rigid_visitor *visit,
                  void *context) {
    return look_up(type, (struct rigid_visit){sim, lookup, &sim->accounts->shared_visits, visit, context});
}

struct part_visit {
    aabb box;
    uint32_t mask;
    part_visitor *visit;
    void *context;
};

static bool visit_parts(void *context, struct rigid *rigid) {
    const struct part_visit *visit = context;
    bool wanted =
        rigid->type == MOTION_SENSOR ? rigid->record.medium != MEDIUM_NONE : visit->mask & rigid_flag(rigid);
    return !wanted || rigid_visit_parts(rigid, visit->box, visit->visit, visit->context);
}

// False only if the visitor ended it.
static bool visit_parts_of(const struct sim *sim, enum motion_type type, int32_t world, int32_t interior,
                           struct part_visit *visit) {
    struct lookup lookup = {visit->box, world, interior, LOOKUP_VISITS};
    bool whole =
        look_up(type, (struct rigid_visit){sim, &lookup, &sim->accounts->part_visits, visit_parts, visit});
    budget_of(sim)->limits_met |= lookup.cut ? ENGINE_LIMIT_NEIGHBOURS : 0;
    return whole || lookup.cut;
}

static uint32_t flags_of(const struct sim *sim, enum motion_type type) {
    return motion_traits[type].collide_flags |
           (type == MOTION_KINEMATIC && sim->carried_count > 0 ? COLLIDE_OBJECTS : 0);
}

bool sim_visit_parts(const struct sim *sim, aabb box, int32_t world, int32_t interior, uint32_t mask,
                     part_visitor *visit, void *context) {
    struct map_filter filter = {world, interior, sim->removals};
    if ((mask & COLLIDE_MAP) && !map_visit_world_parts(sim->map, filter, box, visit, context))
        return false;
    struct part_visit wrapped = {box, mask, visit, context};
    for (enum motion_type type = 0; type < MOTION_TYPES; type++)
        if ((mask & flags_of(sim, type)) && !visit_parts_of(sim, type, world, interior, &wrapped))
            return false;
    return true;
}

bool sim_visit_media(const struct sim *sim, aabb box, int32_t world, int32_t interior, part_visitor *visit,
                     void *context) {
    struct part_visit wrapped = {box, 0, visit, context};
    return visit_parts_of(sim, MOTION_SENSOR, world, interior, &wrapped);
}

void sim_visit_movers(const struct sim *sim, void (*visit)(void *context, const struct body *body),
                      void *context) {
    ARRAY_EACH (rigid, &sim->movers)
        visit(context, &(*rigid)->record);
}
