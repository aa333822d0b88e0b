#include "daemon/engine/plan/plan.h"

#include "common/prefetch.h"
#include "daemon/engine/plan/rate_limit.h"
#include "daemon/engine/plan/replan_queue.h"
#include "daemon/engine/plan/track.h"
#include "daemon/engine/plan/travel_plan.h"
#include "world/command.h"
#include "world/handle_table.h"

struct planner {
    const struct sim *sim;
    struct physics_settings settings;
    uint64_t step;
    double now;
    double busy_until; // The end of the last move to end.

    struct handle_table tracks;
    replan_queue queue;
    unsigned overdue_debt;
    ARRAY(uint64_t) teleported; // Since the last step.
    move_list watched_moves;
    size_t watched_due, watched_planned, watched_turns; // In this step.
    struct rate_limit limit;
    struct plan_scratch *scratch; // Made on first use, since an idle space should cost next to nothing.
};

struct planner *planner_create(const struct sim *sim, const struct physics_settings *settings) {
    struct planner *planner = allocate(1, sizeof *planner);
    planner->sim = sim;
    planner->settings = *settings;
    return planner;
}

void planner_destroy(struct planner *planner) {
    if (!planner)
        return;
    ARRAY_EACH (track, &planner->tracks.slots)
        free(*track);
    handle_table_free(&planner->tracks);
    array_free(&planner->queue);
    array_free(&planner->teleported);
    array_free(&planner->watched_moves);
    rate_limit_free(&planner->limit);
    free(planner->scratch);
    free(planner);
}

void planner_rebind(struct planner *planner, const struct sim *sim) {
    planner->sim = sim;
}

static struct track *find_track(const struct planner *planner, uint64_t handle) {
    return handle_table_find(&planner->tracks, handle);
}

// NULL for a body that is gone, or that no object can follow. Statics are many, and few of them show.
static struct track *get_track(struct planner *planner, uint64_t handle) {
    struct track *track = find_track(planner, handle);
    const struct body *body = track ? NULL : sim_body(planner->sim, handle);
    if (!body || !(kind_traits(body->kind)->sleeps || (body->kind == BODY_STATIC && body->tracked)))
        return track;
    track = allocate(1, sizeof *track);
    *track = track_make(body, sim_shape(planner->sim, handle), planner->now);
    if (handle_table_add(&planner->tracks, handle, track) == NO_SLOT)
        out_of_memory();
    return track;
}

static struct track *queued_track(const struct planner *planner, size_t index) {
    return handle_table_at(&planner->tracks, planner->queue.items[index].track);
}

// As a global or a streamer object.
static bool is_seen(const struct planner *planner, const struct track *track) {
    uint64_t shards = planner->limit.shard_bits;
    return (track->has_model || track->tracked) && (!shards || (shards & ~track->unseen_by));
}

static void enqueue(struct planner *planner, struct track *track, double priority) {
    if (!track->queue_place) {
        array_push(&planner->queue, (struct replan_request){
                                        handle_table_slot(&planner->tracks, track->handle), planner->now, 0});
        track->queue_place = (uint32_t)planner->queue.count;
    }
    planner->queue.items[track->queue_place - 1].priority = priority;
}

static void dequeue(struct planner *planner, struct track *track) {
    uint32_t place = track->queue_place;
    if (!place)
        return;
    queued_track(planner, planner->queue.count - 1)->queue_place = place;
    array_swap_remove(&planner->queue, place - 1);
    track->queue_place = 0;
}

static void take_teleport(struct planner *planner, uint64_t handle, const vec3 *position,
                          const quat *rotation) {
    struct track *track = get_track(planner, handle);
    if (!track)
        return;
    track->pose.position = position ? *position : track->pose.position;
    track->pose.rotation = rotation ? *rotation : track->pose.rotation;
    track->move = still_move(track->pose, planner->now);
    track->awake &= !track->travels;
    track->teleports++;
    if (!track->teleport_pending)
        array_push(&planner->teleported, handle);
    track->teleport_pending = true;
}

// A static that has set off is planned at its next motion. One that has halted gives no more.
static void take_change_of_course(struct planner *planner, const struct command *command) {
    struct track *track = find_track(planner, command_handle(command));
    if (!track || !track->travels)
        return;
    const struct body *body = sim_body(planner->sim, track->handle);
    if (command->op == COMMAND_TRAVEL && v3_equal(body->position, body->travel_position))
        take_teleport(planner, track->handle, &body->position, &body->rotation);
    track->awake = body->awake;
    track->move.renewal = -INFINITY;
    if (!body->awake)
        enqueue(planner, track, 0);
}

static void take_setting(struct planner *planner, const struct number_write *write) {
    if (write->property == PROPERTY_SYNC_ERROR) {
        struct track *track = find_track(planner, write->handle);
        if (track)
            track->sync.error = write->value;
    } else if (write->property == PROPERTY_TRACKED) {
        struct track *track = get_track(planner, write->handle);
        if (track && !track->has_model && !track->tracked)
            track->move = still_move(track->pose, planner->now);
        if (track)
            track->tracked = write->value != 0;
    }
}

void planner_apply(struct planner *planner, const struct command *command) {
    if (command->op == COMMAND_CREATE && (body_has_model(&command->create) || command->create.tracked)) {
        get_track(planner, command->create.handle);
    } else if (command->op == COMMAND_DESTROY) {
        struct track *track = find_track(planner, command->destroy.handle);
        if (!track)
            return;
        dequeue(planner, track);
        handle_table_remove(&planner->tracks, track->handle);
        free(track);
    } else if (command->op == COMMAND_SET) {
        take_setting(planner, &command->set);
    } else if (command->op == COMMAND_SET_VECTOR && command->set_vector.property == PROPERTY_POSITION) {
        take_teleport(planner, command->set_vector.handle, &command->set_vector.value, NULL);
    } else if (command->op == COMMAND_SET_ROTATION) {
        take_teleport(planner, command->set_rotation.handle, NULL, &command->set_rotation.value);
    } else if (command_starts_travel(command) || command->op == COMMAND_HALT) {
        take_change_of_course(planner, command);
    }
}

static bool pose_is_sane(vec3 position, quat rotation) {
    return v3_length2(position) < 100 * COORDINATE_LIMIT * COORDINATE_LIMIT &&
           fabs(quat_dot(rotation, rotation) - 1) < 0.01;
}

static void adopt_report(struct planner *planner, struct track *track, const struct move_report *report) {
    if (!pose_is_sane(report->position, report->rotation) ||
        !pose_is_sane(report->target_position, report->target_rotation))
        return;
    transform from = transform_make(report->position, quat_normalize(report->rotation));
    transform to = transform_make(report->target_position, quat_normalize(report->target_rotation));
    double interval = track_interval(track, &planner->settings);
    if (!(report->duration > interval / 2)) {
        track->move = still_move(to, planner->now);
        return;
    }
    bool lags = track->move.lags;
    track->move = straight_move(from, to, planner->now,
                                min_of(report->duration, planner->settings.sync_horizon), interval);
    track->move.lags = lags;
    track->move.gap = v3_distance(from.position, track->pose.position);
    track->move.turn_gap = sqrt(turn_distance2(track->sync, from.rotation, track->pose.rotation));
    track->move.steady_from = INFINITY;
}

void planner_report(struct planner *planner, uint32_t identity, const struct move_report *report) {
    struct track *track = find_track(planner, report->handle);
    if (!track)
        return;
    uint64_t bit = rate_limit_shard_bit(&planner->limit, identity);
    bool was_seen = is_seen(planner, track);
    // A report that only an observer asked for changes nothing.
    if (report->unseen)
        track->unseen_by |= report->refused ? bit : 0;
    else if (report->placed)
        track->unseen_by &= ~bit;
    if (report->unseen || !(report->held || report->placed))
        return;
    // There is one picture of the screen for all shards. It follows the leader of the rate limit.
    if (!track->watched && (!was_seen || identity == planner->limit.leader || !planner->limit.leader))
        adopt_report(planner, track, report);
    if (report->placed && is_seen(planner, track))
        enqueue(planner, track, 0);
}

void planner_budget(struct planner *planner, uint32_t identity, const struct move_budget *budget) {
    uint64_t bit = budget ? 0 : rate_limit_shard_bit(&planner->limit, identity);
    for (uint32_t slot = 0; bit && slot < handle_table_slot_limit(&planner->tracks); slot++) {
        struct track *track = handle_table_at(&planner->tracks, slot);
        if (track)
            track->unseen_by &= ~bit;
    }
    rate_limit_set(&planner->limit, identity, budget);
}

void planner_watch(struct planner *planner, uint64_t handle, bool watched) {
    struct track *track = find_track(planner, handle);
    if (!track)
        return;
    if (watched && !is_seen(planner, track)) {
        track->move = still_move(track->pose, planner->now);
        track->starts_afresh = track->awake;
    } else if (watched) {
        enqueue(planner, track, 0);
    }
    track->watched = watched;
}

const move_list *planner_watched_moves(const struct planner *planner) {
    return &planner->watched_moves;
}

static void emit_move(struct planner *planner, struct track *track, double priority, move_list *moves) {
    const struct current_move *move = &track->move;
    // A travel keeps the steps going by itself, and may be cut short.
    if (!(track->travels && track->awake))
        planner->busy_until = max_of(planner->busy_until, move->end);
    track->teleport_pending = false;
    struct move told = {.handle = track->handle,
                        .position = move->to.position,
                        .rotation = move->to.rotation,
                        .step = planner->step,
                        .duration = move->end > move->start ? move->end - move->start : GLIDE_SECONDS,
                        .priority = priority,
                        .teleports = track->teleports,
                        .rest = !track->awake};
    if (is_seen(planner, track) || !track->watched)
        array_push(moves, told);
    if (track->watched)
        array_push(&planner->watched_moves, told);
}

static void plan_awake(struct planner *planner, struct track *track, bool scarce) {
    if (track->travels) {
        track->move =
            travel_plan(sim_body(planner->sim, track->handle), shown_pose(&track->move, planner->now),
                        planner->now, track_interval(track, &planner->settings));
        return;
    }
    if (!planner->scratch)
        planner->scratch = allocate(1, sizeof *planner->scratch);
    track_plan(track, planner->scratch, planner->sim, &planner->settings, planner->now, scarce);
}

static void plan_move(struct planner *planner, struct track *track, bool scarce, move_list *moves) {
    double priority = v3_distance(shown_position(&track->move, planner->now), track->pose.position);
    if (track->awake) {
        plan_awake(planner, track, scarce);
        if (!track->watched)
            rate_limit_spend(&planner->limit);
    } else {
        // Many moves to rest are never sent, so they cost no credit here: a shard counts those that it sends.
        track_plan_rest(track, planner->now);
    }
    emit_move(planner, track, priority, moves);
}

// When more were due in the last step than it could plan, bodies take turns.
static bool may_plan_watched(struct planner *planner, const struct track *track) {
    planner->watched_due++;
    if (planner->watched_planned == WATCHED_MOVES_LIMIT ||
        (handle_table_slot(&planner->tracks, track->handle) + planner->step) % planner->watched_turns != 0)
        return false;
    planner->watched_planned++;
    return true;
}

static bool is_due(const struct planner *planner, struct track *track, const struct motion *motion) {
    return track->travels
               ? planner->now > track->move.renewal
               : needs_replan(&track->move, track->sync, motion, track->velocity, track->last_velocity,
                              planner->now, track_interval(track, &planner->settings));
}

static void take_motion(struct planner *planner, struct track *track, const struct motion *motion,
                        move_list *moves) {
    track_take_motion(track, motion);
    if (!track->watched && !is_seen(planner, track))
        return;
    if (track->starts_afresh)
        track->move = still_move(track->pose, planner->now);
    track->starts_afresh = false;
    if (!motion->awake) {
        dequeue(planner, track);
        plan_move(planner, track, false, moves);
    } else if (track->queue_place || is_due(planner, track, motion)) {
        if (track->watched) {
            if (!may_plan_watched(planner, track))
                return;
            dequeue(planner, track);
            plan_move(planner, track, planner->watched_turns > 1, moves);
        } else {
            enqueue(planner, track,
                    v3_distance(shown_position(&track->move, planner->now), motion->position));
        }
    }
}

static void plan_queued_moves(struct planner *planner, move_list *moves) {
    replan_queue *queue = &planner->queue;
    size_t room = rate_limit_room(&planner->limit, queue->count);
    if (room == 0)
        return;
    bool scarce = room < queue->count;
    replan_queue_select(queue, room, planner->now, &planner->overdue_debt);
    while (room-- > 0 && !budget_abandoned(sim_budget(planner->sim))) {
        struct track *track = queued_track(planner, --queue->count);
        track->queue_place = 0;
        plan_move(planner, track, scarce, moves);
    }
    for (size_t i = 0; i < queue->count; i++)
        queued_track(planner, i)->queue_place = (uint32_t)i + 1;
}

// Other shards learn of a teleport from a move. One that stays put does that, outside the rate limit.
static void tell_teleports(struct planner *planner, move_list *moves) {
    for (size_t i = 0; i < planner->teleported.count; i++) {
        struct track *track = find_track(planner, planner->teleported.items[i]);
        if (!track || !track->teleport_pending)
            continue;
        track->teleport_pending = false;
        track->move = still_move(track->pose, planner->now);
        if (track->watched || is_seen(planner, track))
            emit_move(planner, track, 0, moves);
    }
    planner->teleported.count = 0;
}

// A pipeline: the table's slot is fetched well ahead, and then the track that it names.
static void take_motions(struct planner *planner, const struct sim_output *output, move_list *moves) {
    const struct budget *budget = sim_budget(planner->sim);
    const struct motion *motions = output->motions.items;
    size_t count = handle_table_count(&planner->tracks) > 0 ? output->motions.count : 0;
    struct track *fetched[PREFETCH_AHEAD] = {0};
    for (size_t i = 0; i < count + PREFETCH_AHEAD && !budget_abandoned(budget); i++) {
        struct track **place = &fetched[i % PREFETCH_AHEAD], *track = *place;
        if (i + PREFETCH_AHEAD < count)
            table_prefetch(&planner->tracks.slot_of, motions[i + PREFETCH_AHEAD].handle);
        *place = i < count ? find_track(planner, motions[i].handle) : NULL;
        if (*place)
            prefetch_bytes(*place, sizeof **place);
        if (track)
            take_motion(planner, track, &motions[i - PREFETCH_AHEAD], moves);
    }
}

void planner_step(struct planner *planner, uint64_t step, const struct sim_output *output, move_list *moves) {
    planner->step = step;
    planner->watched_turns = 1 + planner->watched_due / (WATCHED_MOVES_LIMIT + 1);
    planner->watched_moves.count = planner->watched_due = planner->watched_planned = 0;
    planner->now = (double)step / planner->settings.rate;
    rate_limit_refill(&planner->limit, 1 / planner->settings.rate);
    take_motions(planner, output, moves);
    plan_queued_moves(planner, moves);
    tell_teleports(planner, moves);
}

size_t planner_memory(const struct planner *planner) {
    return handle_table_count(&planner->tracks) * (sizeof(struct track) + HANDLE_BYTES) +
           (planner->scratch ? sizeof *planner->scratch : 0);
}

bool planner_is_idle(const struct planner *planner) {
    return planner->queue.count == 0 && planner->teleported.count == 0 &&
           planner->now >= planner->busy_until && rate_limit_is_full(&planner->limit);
}
