#include "client-component/follow/follow.h"

#include "client-component/follow/carried.h"
#include "client-component/follow/objects.h"
#include "client-component/follow/peds.h"
#include "client-component/follow/player_objects.h"
#include "client-component/follow/repairs.h"
#include "client-component/follow/reports.h"
#include "client-component/follow/sending.h"
#include "client-component/follow/showing.h"
#include "client-component/follow/viewers.h"

#define GLIDE_SECONDS 0.1
#define USUAL_STREAM_RADIUS 200.0
#define USUAL_TICK_SECONDS 0.005
#define SHORTEST_TICK_SECONDS 0.0002

// Moves planned before a teleport are dropped. If the counts still disagree after this long, the daemon's
// wins.
#define TELEPORT_ECHO_SECONDS 1.0

enum { PREFETCHED_ORDERS = 64 };

void follow_start(const struct follow_setup *setup) {
    double now = setup->now();
    followers.setup = *setup;
    followers.tick_seconds = USUAL_TICK_SECONDS;
    followers.tick_time = now;
    followers.reported_time = -INFINITY;
    followers.streams = true;
    followers.object_id_limit = server_object_id_limit();
    followers.actor_range = USUAL_STREAM_RADIUS;
    server_config_float("network.stream_radius", &followers.actor_range);
    rpc_budget_start(&followers.budget, setup->max_updates, server_acks_limit(), now);
}

void follow_stop(void) {
    players_stop(player_objects_forget);
    player_objects_stop();
    viewers_stop();
    array_free(&followers.touched);
    ARRAY_EACH (follower, &followers.all.slots)
        free(*follower);
    handle_table_free(&followers.all);
    array_free(&followers.to_report);
    array_free(&followers.reports);
    array_free(&followers.peds);
    array_free(&followers.stopping);
    array_free(&followers.doomed);
    array_free(&followers.abandoned);
    array_free(&followers.due);
    table_free(&followers.by_object);
    table_free(&followers.by_ped);
    queue_free(&followers.queue);
    memset(&followers, 0, sizeof followers);
}

void follow_body_added(int id, const struct body *body) {
    // Even a body with no model gets one: it counts teleports, for the day that it has a streamer object.
    struct follower *follower = kind_traits(body->kind)->sleeps ? follower_add(body, id) : NULL;
    if (!follower || !follower->has_model)
        return;
    object_request(follower, body);
    report_if_watched(follower);
}

void follow_body_removed(uint64_t handle) {
    struct follower *follower = follower_find(handle);
    if (!follower)
        return;
    object_drop(follower);
    ped_detach(follower);
    follower_remove(follower);
}

void follow_body_teleported(const struct body *body, bool counts) {
    struct follower *follower = follower_find(body->handle);
    if (!follower)
        return;
    follower->teleports += counts;
    follower->teleport_time = followers.setup.now();
    if (follower->ped_kind != PED_NONE)
        ped_offer(follower, body);
    if (follower->object_kind != OBJECT_NONE)
        sending_teleport(follower);
}

void follow_body_attached(const struct body *body, const struct server_attachment *attachment) {
    struct follower *follower = follower_find(body->handle);
    if (!follower)
        return;
    follower->attachment_number = attachment ? ++followers.attachments : 0;
    if (attachment)
        follower->attachment = *attachment;
    player_objects_place(follower, body_place(body));
    if (follower->object_kind != OBJECT_NONE)
        sending_teleport(follower);
    if (!attachment && follower->object_kind != OBJECT_NONE)
        report(follower, REPORT_PLACED);
}

void follow_check_attachment(uint64_t handle) {
    struct follower *follower = follower_find(handle);
    if (follower && follower->attachment_sent && follower->object_kind == OBJECT_GLOBAL &&
        !server_object_is_attached(follower->object_id)) {
        follower->attachment_sent = 0;
        sending_teleport(follower);
    }
}

void follow_character_moved(const struct body *body) {
    struct follower *follower = followers.peds.count > 0 ? follower_find(body->handle) : NULL;
    if (follower && follower->ped_kind != PED_NONE)
        ped_offer(follower, body);
}

static void glide_to_body(struct follower *follower, const struct body *body) {
    object_offer_move(follower, body,
                      (struct waiting_move){.target = body_place(body),
                                            .arrival = followers.setup.now() + GLIDE_SECONDS,
                                            .duration = GLIDE_SECONDS,
                                            .rest = true});
}

// The mirror says where a sleeper lies, so its object gets there even if the last move was lost with a link.
static void glide_if_asleep(uint64_t handle) {
    struct follower *follower = follower_find(handle);
    if (!follower || follower->object_kind == OBJECT_NONE)
        return;
    const struct body *body = followers.setup.body_by_handle(handle);
    if (body && !body->awake)
        glide_to_body(follower, body);
}

static bool move_is_sane(const struct move *move) {
    return pose_is_sane(move->position, move->rotation) && duration_is_sane(move->duration) &&
           isfinite(move->priority);
}

// `planned` is when its step was due, on this server's clock.
static void take_move(const struct move *move, double planned, double now) {
    const struct body *body = followers.setup.body_by_handle(move->handle);
    struct follower *follower = body && move_is_sane(move) ? follower_find(move->handle) : NULL;
    if (!follower)
        return;
    if (follower->object_kind == OBJECT_NONE || shows_attached(follower)) {
        follower->teleports = move->teleports > follower->teleports ? move->teleports : follower->teleports;
        report(follower, REPORT_REFUSED);
        return;
    }
    if (move->teleports < follower->teleports && now < follower->teleport_time + TELEPORT_ECHO_SECONDS)
        return;
    if (move->teleports > follower->teleports)
        follower_want(follower, WANT_PLACE, 0);
    follower->teleports = move->teleports;
    object_offer_move(follower, body,
                      (struct waiting_move){.target = {move->position, quat_normalize(move->rotation)},
                                            .arrival = planned + move->duration,
                                            .duration = move->duration,
                                            .priority = min_of(move->priority, COORDINATE_LIMIT),
                                            .rest = move->rest});
}

static double planning_time(const struct frame *frame, uint64_t step, double step_time, double rate) {
    return step_time - (frame->step > step && rate > 0 ? (double)(frame->step - step) / rate : 0);
}

void follow_take_frame(const struct frame *frame, double rate) {
    reports_set_watched(frame->watched);
    double now = followers.setup.now(), step_time = now - (frame->age > 0 ? frame->age : 0);
    if (frame->moves.count > 0)
        handle_table_prefetch(&followers.all, &frame->moves.items->handle, sizeof(struct move),
                              frame->moves.count, sizeof(struct follower));
    ARRAY_EACH (move, &frame->moves)
        take_move(move, planning_time(frame, move->step, step_time, rate), now);
    ARRAY_EACH (order, &frame->orders) {
        size_t index = (size_t)(order - frame->orders.items), left = frame->orders.count - index;
        if (index % PREFETCHED_ORDERS == 0)
            player_objects_prefetch(order, left < PREFETCHED_ORDERS ? left : PREFETCHED_ORDERS);
        if (order->kind == ORDER_TOUCHED)
            repairs_note_touch(order->handle);
        else
            player_objects_take_order(order, planning_time(frame, order->step, step_time, rate));
    }
    ARRAY_EACH (state, &frame->bodies)
        if (!state->body.awake)
            glide_if_asleep(state->body.handle);
    ARRAY_EACH (motion, &frame->motions)
        if (!motion->awake)
            glide_if_asleep(motion->handle);
}

void follow_tick(void) {
    double now = followers.setup.now();
    double elapsed = clamp(now - followers.tick_time, SHORTEST_TICK_SECONDS, USUAL_TICK_SECONDS);
    followers.tick_seconds += (elapsed - followers.tick_seconds) / 16;
    followers.tick_time = now;
    followers.restarting = false;
    rpc_budget_tick(&followers.budget, now);
    players_tick(player_objects_forget);
    repairs_tick();
    showing_free_ids();
    peds_check_some();
    sending_run();
    followers.ticks++;
}

void follow_link_changed(bool rebuilding) {
    followers.watched = false;
    followers.reported_budget = (struct move_budget){0};
    struct follower *follower;
    for (uint32_t slot = 0; (follower = follower_next(&slot));) {
        const struct body *body = followers.setup.body_by_handle(follower->handle);
        if (rebuilding)
            follower->teleports = 0;
        if (body && follower->object_kind != OBJECT_NONE)
            glide_to_body(follower, body);
        // The daemon plans a whole travel at once, so it must hear that the object has left that move.
        if (body && follower->object_kind != OBJECT_NONE && body->kind == BODY_STATIC && body->awake)
            report(follower, REPORT_PLACED);
    }
}

void follow_body_rebuilt(uint64_t handle) {
    struct follower *follower = follower_find(handle);
    if (follower && follower->nearby)
        report(follower, 0);
}

void follow_daemon_changed(bool streams) {
    showing_daemon_changed(streams);
}

void follow_reset(void) {
    ARRAY_EACH (player, &players.all)
        player_objects_forget(*player);
    followers.restarting = true;
    followers.told_pool_full = false;
    followers.doomed.count = 0;
    struct follower *follower;
    for (uint32_t slot = 0; (follower = follower_next(&slot));) {
        if (follower->ped_kind == PED_ACTOR)
            ped_detach(follower);
        follower->keeps_id = false;
        if (follower->has_model && follower->object_kind != OBJECT_DYNAMIC && !follower->nearby &&
            follower->mode != SHOW_NONE) {
            object_forget(follower);
            follower_want(follower, WANT_OBJECT, 0);
        }
    }
}

void follow_object_destroyed(int object_id) {
    struct follower *follower = follower_in(&followers.by_object, OBJECT_GLOBAL, object_id);
    if (follower)
        object_forget(follower);
    for (size_t i = followers.doomed.count; i-- > 0;)
        if (followers.doomed.items[i] == object_id)
            array_swap_remove(&followers.doomed, i);
}

uint64_t follow_update_count(void) {
    return followers.updates;
}
