#include "client-component/follow/objects.h"

#include "client-component/follow/reports.h"
#include "client-component/follow/streamer.h"

// The plugin stops the object before every move or placement.
enum { DYNAMIC_MOVE_RPCS = 2, DYNAMIC_PLACE_RPCS = 3 };

// A move whose time has run out still takes this long, so that it is no jump.
#define CATCH_UP_SECONDS 0.1

static void take_object(struct follower *follower, enum object_kind kind, int id, transform pose) {
    follower->object_kind = kind;
    follower->object_id = id;
    follower->current = move_still(pose);
    table_try_set(&followers.by_object, index_key(kind, id), follower->slot);
}

void object_request(struct follower *follower, const struct body *body) {
    if (!follower->has_model)
        return;
    follower->object_kind = OBJECT_PENDING;
    follower->current = move_still(body_place(body));
    if (!array_try_push(&followers.due, follower->handle))
        follower_want(follower, WANT_OBJECT, 0);
}

// The room is there, since an id is listed at most once and only while its object exists.
static void doom(int id) {
    followers.doomed.items[followers.doomed.count++] = id;
}

static void go_without_object(struct follower *follower) {
    if (follower->wants & WANT_MOVE)
        report(follower, REPORT_REFUSED);
    object_forget(follower);
    if (followers.restarting) {
        follower_want(follower, WANT_OBJECT, 0);
    } else if (!followers.told_pool_full) {
        followers.told_pool_full = true;
        server_log(SERVER_LOG_WARNING,
                   "the server has no room for more global objects, so body %d and others like it will "
                   "be invisible; give them streamer objects with A3D_AttachDynamicObject",
                   follower->id);
    }
}

void object_create(struct follower *follower, const struct body *body, enum budget_use use) {
    uint64_t handle = follower->handle;
    transform pose = body_place(body);
    if (follower->wants & WANT_OBJECT)
        report(follower, REPORT_PLACED);
    follower->object_kind = OBJECT_PENDING;
    follower_want(follower, 0, WANT_OBJECT | WANT_PLACE);

    bool was_sending = followers.sending;
    followers.sending = followers.creating = true;
    int id = server_object_create(body->model, pose.position, exact_angles(pose.rotation),
                                  followers.setup.draw_distance);
    followers.sending = was_sending;
    followers.creating = false;

    follower = follower_find(handle);
    bool wanted = follower && follower->object_kind == OBJECT_PENDING;
    if (id == SERVER_NO_OBJECT) {
        if (wanted)
            go_without_object(follower);
        return;
    }
    followers_spend(use, 1);
    if (wanted)
        take_object(follower, OBJECT_GLOBAL, id, pose);
    else
        doom(id);
}

void object_forget(struct follower *follower) {
    if (follower->object_kind != OBJECT_NONE)
        table_remove(&followers.by_object, index_key(follower->object_kind, follower->object_id));
    follower->object_kind = OBJECT_NONE;
    follower_want(follower, 0, WANT_OBJECT | WANT_PLACE | WANT_MOVE);
    report_if_watched(follower);
}

void object_drop(struct follower *follower) {
    if (follower->object_kind == OBJECT_GLOBAL)
        doom(follower->object_id);
    object_forget(follower);
}

static void tell_why_not(int body_id, int id) {
    if (!streamer_is_loaded()) {
        if (!followers.told_no_streamer)
            server_log(SERVER_LOG_WARNING,
                       "A3D_AttachDynamicObject: the streamer plugin is not loaded; add it "
                       "to pawn.legacy_plugins in config.json");
        followers.told_no_streamer = true;
    } else if (!followers.told_wrong_id || followers.last_wrong_id != id) {
        server_log(SERVER_LOG_WARNING,
                   "A3D_AttachDynamicObject: there is no streamer object %d, so body %d shows nothing", id,
                   body_id);
        followers.told_wrong_id = true;
        followers.last_wrong_id = id;
    }
}

void object_attach_dynamic(struct follower *follower, const struct body *body, int id, uint32_t script) {
    object_drop(follower);
    struct follower *previous = follower_in(&followers.by_object, OBJECT_DYNAMIC, id);
    if (previous)
        object_forget(previous);
    if (!streamer_has_object(id)) {
        tell_why_not(follower->id, id);
        return;
    }
    take_object(follower, OBJECT_DYNAMIC, id, body_place(body));
    follower->bridge_script = script;
    report(follower, REPORT_PLACED);
    streamer_move(script, id, body->position, 0, exact_angles(body->rotation));
    followers_spend(BUDGET_FORCED, DYNAMIC_PLACE_RPCS);
}

// The plugin reuses ids, so let go of one as soon as it is seen to be free.
static bool forget_if_gone(struct follower *follower) {
    if (follower->object_kind != OBJECT_DYNAMIC || streamer_has_object(follower->object_id))
        return false;
    server_log(SERVER_LOG_WARNING, "streamer object %d was destroyed while it followed body %d",
               follower->object_id, follower->id);
    object_forget(follower);
    return true;
}

// A script that ran in the last call may have destroyed the object, and its id may be another body's by now.
static bool still_shows(int id, uint64_t handle) {
    const struct follower *follower = follower_in(&followers.by_object, OBJECT_GLOBAL, id);
    return follower && follower->handle == handle;
}

bool object_try_place(struct follower *follower, const struct body *body, enum budget_use use) {
    int id = follower->object_id;
    bool dynamic = follower->object_kind == OBJECT_DYNAMIC;
    transform shown = follower->current.to;
    // A player's game may still be on a move that the server has finished.
    bool travels = dynamic || server_object_is_moving(id) || followers.setup.now() < follower->current.end;
    bool shifts = travels || !positions_match(shown.position, body->position);
    bool turns = travels || !rotations_match(shown.rotation, body->rotation);
    uint32_t rpcs = (uint32_t)travels + shifts + turns;
    if (rpcs > 0 && !rpc_budget_allows(&followers.budget, use, rpcs))
        return false;
    follower_want(follower, 0, WANT_PLACE);
    if (rpcs == 0 || forget_if_gone(follower))
        return true;

    follower->current = move_still(
        transform_make(shifts ? body->position : shown.position, turns ? body->rotation : shown.rotation));
    report_if_watched(follower);
    uint64_t handle = follower->handle;
    vec3 position = body->position, angles = exact_angles(body->rotation);
    if (dynamic) {
        streamer_move(follower->bridge_script, id, position, 0, angles);
    } else {
        if (travels)
            server_object_stop(id);
        if (shifts && still_shows(id, handle))
            server_object_set_position(id, position);
        if (turns && still_shows(id, handle))
            server_object_set_angles(id, angles);
    }
    followers_spend(use, rpcs);
    return true;
}

static bool needs_move(const struct follower *follower, const struct waiting_move *move, double now) {
    const struct linear_move *current = &follower->current;
    return !positions_match(current->to.position, move->target.position) ||
           !rotations_match(current->to.rotation, move->target.rotation) ||
           current->end > max_of(move->arrival, now) + CATCH_UP_SECONDS;
}

void object_offer_move(struct follower *follower, const struct body *body, struct waiting_move move) {
    double now = followers.setup.now();
    if (!(follower->wants & WANT_PLACE) && !needs_move(follower, &move, now)) {
        follower_want(follower, 0, WANT_MOVE);
        return;
    }
    // Where moves are held back, the object is further off than the daemon thinks.
    move.priority =
        max_of(move.priority, v3_distance(move_position(&follower->current, now), body->position));
    follower->move = move;
    follower_want(follower, WANT_MOVE, 0);
}

bool object_try_move(struct follower *follower) {
    const struct waiting_move *move = &follower->move;
    int id = follower->object_id;
    bool dynamic = follower->object_kind == OBJECT_DYNAMIC;
    uint32_t rpcs = dynamic ? DYNAMIC_MOVE_RPCS : 1 + server_object_is_moving(id);
    enum budget_use use = move->rest ? BUDGET_PACED : BUDGET_PLANNED;
    if (!rpc_budget_allows(&followers.budget, use, rpcs))
        return false;
    double now = followers.setup.now();
    bool late = follower->held;
    follower_want(follower, 0, WANT_MOVE);
    if (!needs_move(follower, move, now) || forget_if_gone(follower))
        return true;

    transform from = move_pose(&follower->current, now);
    if (!dynamic)
        server_object_position(id, &from.position);
    double shortest = min_of(move->duration, CATCH_UP_SECONDS) * (late ? 1 : 0.5);
    double duration = max_of(move->arrival - now, shortest);
    follower->current = move_plan(from, move->target, now, duration, followers.tick_seconds, move->rest);
    if (late)
        report(follower, REPORT_HELD);
    else
        report_if_watched(follower);

    vec3 target = follower->current.to.position, angles = exact_angles(move->target.rotation);
    double speed = move_speed(&follower->current);
    if (dynamic)
        streamer_move(follower->bridge_script, id, target, speed, angles);
    else
        server_object_move(id, target, speed, angles);
    followers_spend(use, rpcs);
    return true;
}
