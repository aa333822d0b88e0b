#include "client-component/follow/objects.h"

#include "client-component/follow/reports.h"
#include "client-component/follow/streamer.h"

// The plugin stops the object before every move or placement.
enum { DYNAMIC_MOVE_RPCS = 2, DYNAMIC_PLACE_RPCS = 3 };

// A move whose time has run out still takes this long, so that it is no jump.
#define CATCH_UP_SECONDS 0.1

static void take_object(struct follower *follower, enum object_kind kind, int id, const struct body *body) {
    follower->object_kind = kind;
    follower->object_id = id;
    follower->current = move_still(body_place(body));
    table_try_set(&followers.by_object, index_key(kind, id), follower->slot);
}

void object_create(struct follower *follower, const struct body *body, enum budget_use use) {
    follower_want(follower, 0, WANT_OBJECT | WANT_PLACE | WANT_MOVE);
    if (!body_has_model(body))
        return;
    int id = server_object_create(body->model, body->position, exact_angles(body->rotation),
                                  followers.setup.draw_distance);
    if (id != SERVER_NO_OBJECT) {
        take_object(follower, OBJECT_GLOBAL, id, body);
        followers_spend(use, 1);
    } else if (followers.restarting) {
        follower_want(follower, WANT_OBJECT, 0);
    } else if (!followers.told_pool_full) {
        followers.told_pool_full = true;
        server_log(SERVER_LOG_WARNING,
                   "the server has no room for more global objects, so body %d and others like it will "
                   "be invisible; give them streamer objects with A3D_AttachDynamicObject",
                   follower->id);
    }
}

void object_forget(struct follower *follower) {
    if (follower->object_kind != OBJECT_NONE)
        table_remove(&followers.by_object, index_key(follower->object_kind, follower->object_id));
    follower->object_kind = OBJECT_NONE;
    follower_want(follower, 0, WANT_OBJECT | WANT_PLACE | WANT_MOVE);
    report_if_watched(follower);
}

void object_drop(struct follower *follower) {
    if (follower->object_kind == OBJECT_GLOBAL && server_object_destroy(follower->object_id))
        followers_spend(BUDGET_FORCED, 1);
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
    take_object(follower, OBJECT_DYNAMIC, id, body);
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

bool object_try_place(struct follower *follower, const struct body *body, enum budget_use use) {
    int id = follower->object_id;
    bool dynamic = follower->object_kind == OBJECT_DYNAMIC;
    transform shown = follower->current.to;
    // A player's game may still be on a move that the server has finished.
    bool travels = dynamic || server_object_is_moving(id) || followers.setup.now() < follower->current.end;
    bool shifts = travels || !positions_match(shown.position, body->position);
    bool turns = travels || !rotations_match(shown.rotation, body->rotation);
    uint32_t rpcs = (uint32_t)travels + shifts + turns;
    if (rpcs > 0 && !budget_allows(&followers.budget, use, rpcs))
        return false;
    follower_want(follower, 0, WANT_PLACE);
    if (rpcs == 0 || forget_if_gone(follower))
        return true;

    follower->current = move_still(
        transform_make(shifts ? body->position : shown.position, turns ? body->rotation : shown.rotation));
    report_if_watched(follower);
    if (dynamic) {
        streamer_move(follower->bridge_script, id, body->position, 0, exact_angles(body->rotation));
    } else {
        if (travels)
            server_object_stop(id);
        if (shifts)
            server_object_set_position(id, body->position);
        if (turns)
            server_object_set_angles(id, exact_angles(body->rotation));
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
    if (!budget_allows(&followers.budget, use, rpcs))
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
