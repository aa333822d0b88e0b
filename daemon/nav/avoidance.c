#include "daemon/nav/avoidance.h"

#include "common/random.h"
#include "world/command.h"

// In widths, between centres: what one keeps to those in front, and what nobody comes within.
#define SPACING 1.2
#define LEAST_SPACING 1.0

// Metres beyond the spacing: within the first a neighbour limits a step, and within the second it is seen.
#define BRAKING_ROOM 0.7
#define SIGHT 1.8

// A tick may use up this share of a gap.
#define CLOSING_SHARE 0.5

// Metres between two who stand as one group, beyond the spacing; and between places that are one goal.
#define GROUP_GAP 0.35
#define SAME_PLACE 1.0

// Ticks ahead in which a stranger's course counts.
#define FORESIGHT 20.0

// In a heap, one looks at no more than the first and heeds the nearest of the second.
enum { LOOKED_AT_LIMIT = 192, NEIGHBOURS_LIMIT = 10, PASSES = 4 };

static uint64_t cell_key(const struct neighbourhood *neighbourhood, vec3 point, int east, int north) {
    int32_t x = (int32_t)floor(point.x / neighbourhood->cell) + east;
    int32_t y = (int32_t)floor(point.y / neighbourhood->cell) + north;
    return (uint64_t)(uint32_t)x << 32 | (uint32_t)y;
}

static uint64_t goal_key(const struct goal *goal) {
    vec3 place = v3_scale(goal->position, 1 / (4 * SAME_PLACE));
    return goal->kind == GOAL_BODY ? goal->target
                                   : mix_bits((uint64_t)llround(place.x)) ^ (uint64_t)llround(place.y);
}

static unsigned count_standing(const struct neighbourhood *neighbourhood, const struct agent *agent) {
    uint32_t count = table_get(&neighbourhood->standing, goal_key(&agent->goal));
    return count == TABLE_ABSENT ? 0 : count;
}

void neighbourhood_fill(struct neighbourhood *neighbourhood, struct agent *const *agents, size_t count) {
    double widest = 0;
    for (size_t i = 0; i < count; i++)
        widest = agents[i] ? max_of(widest, min_of(agents[i]->width, STEERED_WIDTH_LIMIT)) : widest;
    neighbourhood->agents = agents;
    neighbourhood->cell = SPACING * widest + SIGHT;
    table_clear(&neighbourhood->first);
    table_clear(&neighbourhood->standing);
    array_pad(&neighbourhood->next, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!agents[i])
            continue;
        uint64_t key = cell_key(neighbourhood, agents[i]->ends.feet, 0, 0);
        neighbourhood->next.items[i] = table_get(&neighbourhood->first, key);
        table_set(&neighbourhood->first, key, i);
        if (agents[i]->rank)
            table_set(&neighbourhood->standing, goal_key(&agents[i]->goal),
                      count_standing(neighbourhood, agents[i]) + 1);
    }
}

void neighbourhood_free(struct neighbourhood *neighbourhood) {
    table_free(&neighbourhood->first);
    table_free(&neighbourhood->standing);
    array_free(&neighbourhood->next);
}

struct neighbours {
    struct neighbour {
        const struct agent *agent;
        double distance;
    } nearest[NEIGHBOURS_LIMIT];
    int count;
};

static double mean_width(const struct agent *a, const struct agent *b) {
    return (a->width + b->width) / 2;
}

static void consider(struct neighbours *neighbours, const struct agent *agent, const struct agent *other) {
    vec3 offset = v3_sub(other->ends.feet, agent->ends.feet);
    double reach = SPACING * mean_width(agent, other) + SIGHT,
           squared = offset.x * offset.x + offset.y * offset.y;
    if (neighbours->count == NEIGHBOURS_LIMIT)
        reach = min_of(reach, neighbours->nearest[NEIGHBOURS_LIMIT - 1].distance);
    if (squared >= reach * reach || other == agent || offset.z >= agent->height ||
        -offset.z >= other->height || !layers_meet(agent->ends.key.world, other->ends.key.world) ||
        !layers_meet(agent->ends.key.interior, other->ends.key.interior))
        return;
    struct neighbour found = {other, sqrt(squared)};
    int slot = neighbours->count < NEIGHBOURS_LIMIT ? neighbours->count++ : NEIGHBOURS_LIMIT - 1;
    for (; slot > 0 && neighbours->nearest[slot - 1].distance > found.distance; slot--)
        neighbours->nearest[slot] = neighbours->nearest[slot - 1];
    neighbours->nearest[slot] = found;
}

static void find_neighbours(const struct neighbourhood *neighbourhood, const struct agent *agent,
                            struct neighbours *neighbours) {
    static const int shifts[3] = {0, -1, 1};
    int left = LOOKED_AT_LIMIT;
    neighbours->count = 0;
    for (int cell = 0; cell < 9; cell++) {
        uint64_t key = cell_key(neighbourhood, agent->ends.feet, shifts[cell % 3], shifts[cell / 3]);
        for (uint32_t i = table_get(&neighbourhood->first, key); i != TABLE_ABSENT && left-- > 0;
             i = neighbourhood->next.items[i])
            consider(neighbours, agent, neighbourhood->agents[i]);
    }
}

static bool share_goal(const struct agent *a, const struct agent *b) {
    if (a->goal.kind != b->goal.kind)
        return false;
    return a->goal.kind == GOAL_BODY ? a->goal.target == b->goal.target
                                     : v3_distance(a->goal.position, b->goal.position) < SAME_PLACE;
}

// From the other to the agent. Two on one spot each take a way of their own.
static vec3 away_from(const struct agent *agent, const struct neighbour *other) {
    if (other->distance > 1e-3)
        return v3_scale(flattened(v3_sub(agent->ends.feet, other->agent->ends.feet)), 1 / other->distance);
    double angle = random_between(&(struct random){agent->handle}, 0, 2 * PI);
    return v3(cos(angle), sin(angle), 0);
}

static bool gives_way(const struct agent *agent, const struct agent *other, vec3 away) {
    if (!other->way || other->heading.crossing)
        return true;
    if (agent->rank || other->rank)
        return other->rank && (!agent->rank || agent->rank > other->rank);
    return v3_dot(away, v3_add(v3_normalize(agent->wish), v3_normalize(other->wish))) <= 0;
}

static bool is_on_course(const struct agent *agent, const struct agent *other) {
    vec3 offset = flattened(v3_sub(other->ends.feet, agent->ends.feet)),
         closing = v3_sub(agent->wish, other->step);
    double ticks = v3_dot(offset, closing) / max_of(v3_length2(closing), 1e-9);
    return ticks > 0 && ticks < FORESIGHT &&
           v3_length(v3_add_scaled(offset, closing, -ticks)) < SPACING * mean_width(agent, other);
}

static bool is_overtaken(const struct agent *agent, const struct agent *other) {
    return other->way && !other->rank && other->top_step < agent->top_step / 2;
}

// Those who are bound elsewhere are passed in good time. Those with the same goal are queued behind.
static vec3 dodge_strangers(const struct agent *agent, const struct neighbours *neighbours) {
    struct passer passers[PASSERS_LIMIT];
    int count = 0;
    bool threatened = false;
    for (int i = 0; i < neighbours->count && count < PASSERS_LIMIT; i++) {
        const struct agent *other = neighbours->nearest[i].agent;
        if (share_goal(agent, other) && !is_overtaken(agent, other))
            continue;
        threatened |= is_on_course(agent, other);
        passers[count++] = (struct passer){flattened(v3_sub(other->ends.feet, agent->ends.feet)), other->step,
                                           SPACING * other->width / 2};
    }
    return threatened
               ? way_dodge(agent->way, (struct passer){.step = agent->step, SPACING * agent->width / 2},
                           agent->wish, agent->top_step, passers, count)
               : agent->wish;
}

// A step must go at least `least` along `away`; and never less than `safe`, which standing still satisfies.
struct bound {
    vec3 away;
    double least, safe;
};

static struct bound bound_by(const struct agent *agent, const struct neighbour *neighbour) {
    const struct agent *other = neighbour->agent;
    vec3 away = away_from(agent, neighbour);
    double width = mean_width(agent, other), coming = v3_dot(away, other->step);
    double safe = min_of(coming, 0) - CLOSING_SHARE * (neighbour->distance - LEAST_SPACING * width);
    double least = gives_way(agent, other, away) ? (agent->rank ? min_of(coming, 0) : coming) -
                                                       CLOSING_SHARE * (neighbour->distance - SPACING * width)
                                                 : safe;
    return (struct bound){away, min_of(least, agent->top_step / 2), min_of(safe, 0)};
}

static vec3 step_within(const struct agent *agent, vec3 step, const struct bound *bounds, int count) {
    // The nearest comes last, so that it counts most where not all can be met.
    for (int pass = 0; pass < PASSES; pass++)
        for (int i = count; i-- > 0;)
            step = v3_add_scaled(step, bounds[i].away,
                                 max_of(bounds[i].least - v3_dot(step, bounds[i].away), 0));
    if (!v3_equal(step, agent->wish))
        step = way_keep_on_mesh(agent->way, v3_limit(step, agent->top_step));
    double share = 1;
    for (int i = 0; i < count; i++)
        if (v3_dot(step, bounds[i].away) < bounds[i].safe - 1e-3)
            share = min_of(share, (bounds[i].safe - 1e-3) / v3_dot(step, bounds[i].away));
    return v3_scale(step, share);
}

void avoid_others(const struct neighbourhood *neighbourhood, struct agent *agent) {
    struct neighbours neighbours;
    find_neighbours(neighbourhood, agent, &neighbours);
    struct bound bounds[NEIGHBOURS_LIMIT];
    int count = 0;
    bool strangers = false;
    agent->neighbour_rank = 0;
    for (const struct neighbour *each = neighbours.nearest; each < neighbours.nearest + neighbours.count;
         each++) {
        const struct agent *other = each->agent;
        double gap = each->distance - SPACING * mean_width(agent, other);
        bool together = share_goal(agent, other);
        if (gap < GROUP_GAP && together && other->rank &&
            (!agent->neighbour_rank || other->rank < agent->neighbour_rank))
            agent->neighbour_rank = other->rank;
        strangers |= gap < GROUP_GAP && !together;
        if (gap < max_of(BRAKING_ROOM, 3 * agent->top_step))
            bounds[count++] = bound_by(agent, each);
    }
    agent->standing = agent->neighbour_rank ? count_standing(neighbourhood, agent) : 0;
    if (agent->heading.crossing || agent->squeezing > 0) {
        agent->step = agent->wish;
        agent->held_up = false;
        return;
    }
    agent->step = step_within(agent, dodge_strangers(agent, &neighbours), bounds, count);
    agent->held_up = count > 0 && v3_dot(agent->step, agent->wish) < 0.3 * v3_length2(agent->wish);
    agent->held_by_strangers = agent->held_up && strangers;
}
