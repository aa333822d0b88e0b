#include "daemon/nav/navigator.h"

#include "daemon/engine/character/obstacles.h"
#include "daemon/nav/avoidance.h"
#include "daemon/nav/steering.h"
#include "world/character.h"
#include "world/goal.h"
#include "world/handle_table.h"
#include "world/traits.h"

// A character whose goal has ended is walked round, for as long as there are no more than this in all.
enum { AGENTS_LIMIT = 2 * STEERED_LIMIT };

// The server that gave a goal ends it when the target is destroyed, or names the body that takes its place.
// After so many ticks that server is taken to have left.
enum { DESTROYED_TARGET_TICKS = 20 };

enum { WAY_BYTES = 4600 };

// Metres. A new place within this of the last is the same errand.
#define SAME_ERRAND 4.0

// In their mean width. Two boxes that meet at their corners are nearly this far apart, and so are two who
// avoid each other.
#define NEAREST_APPROACH 1.5

struct navigator {
    struct atlas *atlas;
    struct handle_table agents;
    struct neighbourhood neighbourhood;
    size_t steered;       // Those that have a way.
    uint32_t next_search; // The slot whose turn it is.
};

struct navigator *navigator_create(struct atlas *atlas) {
    struct navigator *navigator = allocate(1, sizeof *navigator);
    navigator->atlas = atlas;
    return navigator;
}

static void drop_way(struct navigator *navigator, struct agent *agent) {
    if (!agent->way)
        return;
    way_destroy(agent->way);
    navigator->steered--;
    agent->way = NULL;
    agent->step = agent->wish = v3_splat(0);
    agent->heading = (struct heading){0};
}

static void drop_agent(struct navigator *navigator, struct agent *agent) {
    drop_way(navigator, agent);
    handle_table_remove(&navigator->agents, agent->handle);
    free(agent);
}

void navigator_destroy(struct navigator *navigator) {
    ARRAY_EACH (agent, &navigator->agents.slots)
        if (*agent)
            drop_agent(navigator, *agent);
    handle_table_free(&navigator->agents);
    neighbourhood_free(&navigator->neighbourhood);
    free(navigator);
}

size_t navigator_memory(const struct navigator *navigator) {
    return handle_table_count(&navigator->agents) * sizeof(struct agent) + navigator->steered * WAY_BYTES;
}

void navigator_admit(struct navigator *navigator, uint64_t handle) {
    if (handle_table_find(&navigator->agents, handle))
        return;
    struct agent *agent = allocate(1, sizeof *agent);
    agent->handle = handle;
    if (handle_table_add(&navigator->agents, handle, agent) == NO_SLOT)
        out_of_memory();
}

static bool is_same_errand(const struct goal *a, const struct goal *b) {
    return a->kind == b->kind && a->target == b->target &&
           v3_distance(a->position, b->position) < SAME_ERRAND;
}

// A new goal near the last keeps the path and the count of being stuck, for scripts that give one on a timer.
// One that is given from the callback of a failure comes before any look has seen that, and keeps nothing.
static void take_goal(struct navigator *navigator, struct agent *agent, const struct goal *goal) {
    bool is_new = goal->serial != agent->goal.serial;
    if (is_new && agent->last.status != GOAL_GOING && agent->last.status != GOAL_ARRIVED)
        drop_way(navigator, agent);
    if (is_new || !agent->way) {
        agent->unsent = true;
        agent->rank = goal->status == GOAL_ARRIVED ? (unsigned)max_of(agent->rank, 1) : 0;
    }
    if (is_new)
        agent->patience = agent->target_gone = 0;
    if (!agent->way)
        agent->held = agent->bumping = agent->squeezing = 0;
    if (!agent->way || !is_same_errand(goal, &agent->goal)) {
        agent->stalled = 0;
        agent->bearing = v3_splat(0);
    }
    agent->goal = *goal;
}

// A person is made for by the feet, and anything else by the nearest point of its box, since a bus is not
// reached at its middle.
static void aim_at(struct agent *agent, const struct body *body, const struct body *target, aabb bounds) {
    transform place = body_place(target);
    if (target->kind == BODY_CHARACTER || target->kind == BODY_PLAYER || target->kind == BODY_ACTOR) {
        agent->ends.goal = v3_add(target->position, v3(0, 0, bounds.min.z));
        if (target->goal.kind != GOAL_NONE || obstacle_stops(body, target))
            agent->ends.range =
                max_of(agent->ends.range, NEAREST_APPROACH * (agent->width / 2 + aabb_half(bounds).x));
        return;
    }
    vec3 feet = transform_unpoint(place, agent->ends.feet);
    agent->ends.goal = transform_point(place, v3_min(v3_max(feet, bounds.min), bounds.max));
    agent->ends.range = max_of(agent->ends.range, agent->width);
}

static void look_at_target(struct agent *agent, const struct body *body, body_finder *find, void *context) {
    agent->has_target = agent->can_meet = true;
    agent->ends.goal = agent->goal.position;
    if (agent->goal.kind == GOAL_BODY) {
        aabb bounds;
        const struct body *target = find(context, agent->goal.target, &bounds);
        agent->has_target = target;
        agent->can_meet = target && layers_meet(target->world, body->world) &&
                          layers_meet(target->interior, body->interior);
        agent->ends.goal = agent->ends.feet;
        if (target) {
            aim_at(agent, body, target, bounds);
            agent->patience = kind_is_entity(target->kind) ? 0 : DESTROYED_TARGET_TICKS;
        } else if (agent->patience > 0) {
            agent->target_gone = --agent->patience == 0;
        }
    }
    agent->can_meet &= within_mesh_extent(agent->ends.goal);
}

static void look_at(struct agent *agent, const struct body *body) {
    agent->width = max_of(body->shape.size.x, body->shape.size.y);
    agent->height = body->shape.size.z;
    agent->velocity = v3_scale(body->velocity, 1 / CHARACTER_TICK_RATE);
    agent->state = body->state;
    agent->handling = walker_handling(body->state, body->sneak, body->speed_factor);
    agent->unsent |= agent->holds_jump != body->jump;
    agent->holds_jump = body->jump;
    agent->ends = (struct way_ends){mesh_key_make(body->world, body->interior, agent->width, agent->height),
                                    v3_sub(body->position, v3(0, 0, agent->height / 2)),
                                    body->state & STATE_ON_GROUND,
                                    body->state & (STATE_IN_WATER | STATE_IN_LAVA),
                                    .range = body->goal.range,
                                    .following = body->goal.kind == GOAL_BODY,
                                    .halted = body->speed_factor == 0};
}

void navigator_look(struct navigator *navigator, body_finder *find, void *context) {
    for (uint32_t slot = 0; slot < handle_table_slot_limit(&navigator->agents); slot++) {
        struct agent *agent = handle_table_at(&navigator->agents, slot);
        const struct body *body = agent ? find(context, agent->handle, NULL) : NULL;
        bool active = body && goal_is_active(&body->goal);
        if (!body || body->kind != BODY_CHARACTER || body->goal.kind == GOAL_NONE ||
            (!active && handle_table_count(&navigator->agents) > AGENTS_LIMIT)) {
            if (agent)
                drop_agent(navigator, agent);
            continue;
        }
        take_goal(navigator, agent, &body->goal);
        look_at(agent, body);
        // It stands for its group only where it arrived.
        if (!active && flat_distance(agent->ends.feet, agent->anchor) > 2 * agent->width)
            agent->rank = 0;
        if (!active) {
            drop_way(navigator, agent);
            continue;
        }
        look_at_target(agent, body, find, context);
        agent->over_limit = (!agent->way && navigator->steered >= STEERED_LIMIT) ||
                            agent->width > STEERED_WIDTH_LIMIT || agent->height > STEERED_HEIGHT_LIMIT ||
                            !within_mesh_extent(agent->ends.feet) ||
                            (agent->goal.kind == GOAL_PLACE && !agent->can_meet);
        if (!agent->way && !agent->over_limit) {
            agent->way = way_create(navigator->atlas);
            navigator->steered++;
        }
    }
}

void navigator_give_up(struct navigator *navigator, target_judge *is_given_up, void *context) {
    for (uint32_t slot = 0; slot < handle_table_slot_limit(&navigator->agents); slot++) {
        struct agent *agent = handle_table_at(&navigator->agents, slot);
        if (agent && agent->way && !agent->has_target)
            agent->target_gone |= is_given_up(context, agent->handle, agent->goal.target);
    }
}

bool navigator_is_busy(const struct navigator *navigator) {
    for (uint32_t slot = 0; navigator->steered == 0 && slot < handle_table_slot_limit(&navigator->agents);
         slot++) {
        const struct agent *agent = handle_table_at(&navigator->agents, slot);
        if (agent && goal_is_active(&agent->goal))
            return true;
    }
    return navigator->steered > 0;
}

static bool has_way_to_go(const struct agent *agent) {
    return agent && agent->way && agent->can_meet && !agent->over_limit;
}

// They take turns, so that none waits for ever when there is more to search than a call may do.
static void search_for(struct navigator *navigator, enum way_urge urge, int *nodes) {
    uint32_t slots = handle_table_slot_limit(&navigator->agents), first = navigator->next_search;
    for (uint32_t turn = 0; *nodes > 0 && turn < slots; turn++) {
        struct agent *agent = handle_table_at(&navigator->agents, (first + turn) % slots);
        if (has_way_to_go(agent) && way_urge(agent->way) == urge) {
            *nodes -= way_search(agent->way);
            navigator->next_search = *nodes > 0 ? navigator->next_search : (first + turn + 1) % slots;
        }
    }
}

void navigator_search(struct navigator *navigator) {
    int nodes = SEARCH_NODES_A_CALL;
    search_for(navigator, URGE_ANY, &nodes);
}

static void give_order(struct agent *agent, struct steering steering, steering_list *orders) {
    if (agent->unsent || steering.status != agent->goal.status || steering.jump != agent->last.jump ||
        !v3_equal(steering.input, agent->last.input))
        array_push(orders, (struct steering_order){steering, agent->goal.serial});
    agent->last = steering;
    agent->unsent = false;
}

void navigator_steer(struct navigator *navigator, steering_list *orders) {
    struct agent *const *agents = (struct agent *const *)navigator->agents.slots.items;
    size_t count = navigator->agents.slots.count;
    for (size_t i = 0; i < count; i++)
        if (has_way_to_go(agents[i]))
            way_track(agents[i]->way, &agents[i]->ends);
    int nodes = SEARCH_NODES_A_CALL;
    search_for(navigator, URGE_ANY, &nodes);
    nodes /= 4;
    search_for(navigator, URGE_BETTER, &nodes);

    for (size_t i = 0; i < count; i++)
        if (agents[i] && agents[i]->way)
            agent_choose_wish(agents[i]);
    neighbourhood_fill(&navigator->neighbourhood, agents, count);
    for (size_t i = 0; i < count; i++) {
        struct agent *agent = agents[i];
        if (agent && agent->way) {
            avoid_others(&navigator->neighbourhood, agent);
            give_order(agent, agent_steering(agent), orders);
        } else if (agent && goal_is_active(&agent->goal)) {
            give_order(agent, (struct steering){agent->handle, .status = GOAL_OVER_LIMIT}, orders);
        }
    }
}

size_t navigator_path(struct navigator *navigator, uint64_t handle, vec3 *corners, size_t capacity,
                      struct mesh_key *key) {
    const struct agent *agent = handle_table_find(&navigator->agents, handle);
    if (!has_way_to_go(agent))
        return 0;
    *key = agent->ends.key;
    return way_corners(agent->way, corners, capacity);
}
