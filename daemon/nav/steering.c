#include "daemon/nav/steering.h"

#include "common/random.h"
#include "world/character.h"
#include "world/goal.h"

// Metres. The end of a path is reached within the first. A follower sets off again past its range and the
// second.
#define END_RANGE 0.1
#define RESUMING_MARGIN 0.3

// Metres. Moving this far on is progress, and so is several times that in any direction.
#define PROGRESS 0.5
#define WANDERING 4.0

// A fast character takes a corner at about a walk, or it would run wide.
#define CORNER_STEP 0.22

// In ticks: how long one is held up before it joins those who stand, or walks through those in its way.
enum { JOINING_TICKS = 4, STRANGER_PATIENCE = 40, QUEUE_PATIENCE = 300, SQUEEZING_TICKS = 25 };

// One who is held up too far out goes sideways for some ticks, so that a crowd grows round and not long. If
// that brings it no nearer for long, as in a passage, it joins where it is.
enum { SKIRTING_AFTER = 3, SKIRTING_TICKS = 8, CROWD_PATIENCE = 100 };

// In widths: a crowd of n fills a disc whose radius is about this times the root of n.
#define CROWD_SPREAD 0.62

// What one tries who is caught on something, by the tick: each side, then a jump, then a new path.
enum { TRY_RIGHT = 3, TRY_LEFT = 7, TRY_AHEAD = 14, TRY_JUMP = 20, TRY_SEARCH = 30, TRY_AGAIN = 36 };

// A swimmer is lifted up a bank only from below floating depth, so it dips for some ticks of each round.
enum { DIP_TICKS = 9, WADING_ROUND = 26 };

static bool is_at_end(const struct agent *agent, double margin) {
    const struct heading *heading = &agent->heading;
    if (heading->verdict != WAY_OPEN && heading->verdict != WAY_CLOSED)
        return agent->rank == 1 &&
               flat_distance(agent->ends.feet, agent->ends.goal) <= agent->ends.range + margin;
    return heading->left <= END_RANGE + margin ||
           (heading->verdict == WAY_OPEN && heading->left + heading->miss <= agent->ends.range + margin);
}

static bool may_join(const struct agent *agent) {
    double range = agent->heading.verdict == WAY_OPEN ? agent->ends.range - agent->heading.miss : 0;
    return agent->waited >= CROWD_PATIENCE ||
           agent->heading.left <=
               max_of(range, 0) + agent->width * (1 + CROWD_SPREAD * sqrt(agent->standing));
}

static unsigned next_rank(const struct agent *agent) {
    bool supported = agent->ends.standing || agent->ends.swimming;
    if (agent->rank == 1 ? is_at_end(agent, RESUMING_MARGIN) : supported && is_at_end(agent, 0))
        return 1;
    if (agent->rank > 1)
        return agent->neighbour_rank && agent->neighbour_rank < agent->rank ? agent->neighbour_rank + 1 : 0;
    return agent->neighbour_rank && agent->held >= JOINING_TICKS && may_join(agent)
               ? agent->neighbour_rank + 1
               : 0;
}

static vec3 wish_of(const struct agent *agent) {
    const struct heading *heading = &agent->heading;
    vec3 line = flattened(v3_sub(heading->point, agent->ends.feet));
    double distance = v3_length(line);
    double length =
        heading->halts ? distance * (1 - agent->handling.drag / 1.1) : max_of(distance, CORNER_STEP);
    vec3 wish = v3_scale(v3_normalize(line), min_of(length, agent->top_step));
    vec3 right = v3(wish.y, -wish.x, 0);
    if (agent->skirting > 0 && !heading->crossing)
        return way_keep_on_mesh(agent->way,
                                v3_scale(right, mix_bits(agent->handle) % 2 == agent->changed_side ? 1 : -1));
    if (agent->bumping < TRY_RIGHT || agent->bumping >= TRY_AHEAD)
        return wish;
    return v3_add_scaled(
        way_keep_on_mesh(agent->way, v3_scale(right, agent->bumping < TRY_LEFT ? 0.6 : -0.6)), wish, 0.4);
}

void agent_choose_wish(struct agent *agent) {
    agent->top_step = agent->handling.acceleration / (1 - agent->handling.drag);
    agent->heading = (struct heading){WAY_CLOSED, .left = INFINITY};
    if (agent->over_limit)
        agent->heading.verdict = WAY_REFUSED;
    else if (agent->can_meet)
        agent->heading = way_heading(agent->way);
    agent->rank = agent->heading.leads ? next_rank(agent) : 0;
    agent->wish = agent->heading.leads && !agent->rank ? wish_of(agent) : v3_splat(0);
}

// Catching on a corner shows as a wall that takes most of the velocity.
static void count_bumping(struct agent *agent) {
    bool free_to_go = !agent->held_up && !agent->heading.crossing && v3_length2(agent->wish) > 0;
    bool caught = agent->state & STATE_AGAINST_WALL &&
                  flat_length(agent->velocity) < 0.25 * agent->handling.drag * v3_length(agent->wish);
    bool sidestepping = agent->bumping >= TRY_RIGHT && agent->stalled > 0;
    agent->bumping = free_to_go && agent->ends.standing == !agent->ends.swimming && (caught || sidestepping)
                         ? (agent->bumping + 1) % TRY_AGAIN
                     : free_to_go && agent->bumping >= TRY_JUMP && sidestepping
                         ? (agent->bumping + 1) % TRY_AGAIN
                         : 0;
    if (agent->ends.swimming)
        agent->bumping = 0;
    if (agent->bumping == TRY_SEARCH)
        way_restart(agent->way);
}

static void count_progress(struct agent *agent) {
    bool tries = agent->heading.leads && !agent->rank && agent->top_step > 0;
    bool falls = !agent->ends.standing && !agent->ends.swimming && !(agent->state & STATE_ON_LADDER);
    if (tries && v3_length2(agent->bearing) == 0) {
        agent->anchor = agent->ends.feet;
        agent->bearing = v3_normalize(flattened(v3_sub(agent->heading.point, agent->ends.feet)));
    }
    vec3 moved = v3_sub(agent->ends.feet, agent->anchor);
    // A jump on the spot is no progress, and a climb is.
    double gained = agent->heading.crossing && !falls
                        ? v3_length(moved)
                        : max_of(v3_dot(moved, agent->bearing), flat_length(moved) / WANDERING);
    if (gained > min_of(PROGRESS * max_of(agent->width, 1), 10 * agent->top_step) || agent->rank) {
        agent->anchor = agent->ends.feet;
        agent->bearing = v3_splat(0);
        agent->stalled = agent->held = 0;
    } else if (agent->held_up) {
        agent->held++;
    } else if (tries || (falls && agent->top_step > 0 && agent->can_meet)) {
        agent->stalled++;
    }
    agent->squeezing -= agent->squeezing > 0;
    if (agent->held >= (agent->held_by_strangers ? STRANGER_PATIENCE : QUEUE_PATIENCE)) {
        agent->squeezing = SQUEEZING_TICKS;
        agent->held = 0;
    }
}

static void count_skirting(struct agent *agent) {
    agent->waited++;
    if (agent->heading.left < agent->least_left - PROGRESS ||
        v3_distance(agent->ends.goal, agent->awaited_goal) > 2 * PROGRESS ||
        (agent->heading.left == INFINITY && agent->held == 0 && !agent->neighbour_rank)) {
        agent->waited = 0;
        agent->least_left = agent->heading.left;
        agent->awaited_goal = agent->ends.goal;
    }
    if (agent->skirting == 1 && v3_length(agent->step) < 0.25 * agent->top_step)
        agent->changed_side = !agent->changed_side;
    agent->skirting -= agent->skirting > 0;
    if (agent->rank)
        agent->skirting = 0;
    else if (agent->neighbour_rank && agent->held >= SKIRTING_AFTER && !agent->skirting && !may_join(agent))
        agent->skirting = SKIRTING_TICKS;
    if (agent->skirting > 0)
        agent->held = agent->stalled = 0;
}

static enum goal_status status_of(const struct agent *agent) {
    enum way_verdict verdict = agent->heading.verdict;
    if (verdict == WAY_REFUSED)
        return GOAL_OVER_LIMIT;
    if (!agent->has_target)
        return agent->target_gone ? GOAL_TARGET_GONE : GOAL_GOING;
    if (verdict == WAY_CLOSED)
        return GOAL_NO_WAY;
    if (verdict == WAY_FAILING || agent->stalled >= STUCK_SECONDS * CHARACTER_TICK_RATE)
        return GOAL_STUCK;
    if (verdict == WAY_OPEN)
        return agent->rank ? GOAL_ARRIVED : GOAL_GOING;
    // While a search is under way, what was last said stands, unless it has plainly set off.
    bool left = agent->goal.status != GOAL_NO_WAY && agent->heading.leads && !agent->rank;
    return left || (agent->goal.status == GOAL_STUCK && agent->stalled == 0) ? GOAL_GOING
                                                                             : agent->goal.status;
}

static bool wants_jump(struct agent *agent) {
    bool at_bank = agent->ends.swimming && !agent->ends.standing && agent->state & STATE_AGAINST_WALL &&
                   agent->stalled > 2 && !agent->heading.crossing && !agent->held_up;
    agent->wading =
        at_bank || (agent->wading > 0 && agent->stalled > 0) ? (agent->wading + 1) % WADING_ROUND : 0;
    if (agent->ends.swimming)
        return !agent->ends.standing || agent->heading.leads ? agent->wading == 0 || agent->wading > DIP_TICKS
                                                             : false;
    return agent->heading.jump || agent->bumping == TRY_JUMP;
}

struct steering agent_steering(struct agent *agent) {
    count_progress(agent);
    count_bumping(agent);
    count_skirting(agent);
    struct steering steering = {agent->handle, .jump = agent->holds_jump, status_of(agent)};
    struct goal goal = agent->goal;
    goal.status = steering.status;
    if (!goal_is_active(&goal))
        return steering;
    steering.jump |= wants_jump(agent);
    // With nowhere to go it holds no move, so that it can fall asleep, and a blow carries it.
    if (v3_length(agent->step) > 1e-3 * agent->top_step &&
        (v3_length2(agent->wish) > 0 || v3_length(agent->step) > 0.005))
        steering.input = v3_limit(
            v3_scale(flattened(v3_sub(agent->step, agent->velocity)), 1 / agent->handling.acceleration), 1);
    else if (agent->held_up || (agent->rank && agent->ends.standing && flat_length(agent->velocity) > 0.02 &&
                                agent->top_step > 0))
        steering.input = v3_limit(v3_scale(flattened(agent->velocity), -1 / agent->handling.acceleration), 1);
    return steering;
}
