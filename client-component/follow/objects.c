#include "client-component/follow/objects.h"

#include "client-component/follow/carried.h"
#include "client-component/follow/player_objects.h"
#include "client-component/follow/reports.h"
#include "client-component/follow/streamer.h"

// The plugin stops the object before every move or placement.
enum { DYNAMIC_MOVE_RPCS = 2, DYNAMIC_PLACE_RPCS = 3 };

// A script can change a streamer object's worlds and distance, so the plugin is asked again this often.
#define REACH_SECONDS 1.0

static void take_object(struct follower *follower, enum object_kind kind, int id, transform pose) {
    follower->object_kind = kind;
    follower->object_id = id;
    followers.global_count += kind == OBJECT_GLOBAL;
    follower->current = move_still(pose);
    table_try_set(&followers.by_object, index_key(kind, id), follower->slot);
    if (shows_attached(follower))
        follower_want(follower, WANT_PLACE, WANT_MOVE);
}

static void show_nearby(struct follower *follower) {
    follower->nearby = true;
    follower->overflowed = follower->mode != SHOW_NEARBY;
    followers.overflow_count += follower->overflowed;
    if (followers.nearby_count++ == 0)
        players_scan_soon();
    report(follower, 0);
}

static void stop_showing_nearby(struct follower *follower) {
    player_objects_drop(follower);
    followers.nearby_count--;
    followers.overflow_count -= follower->overflowed;
    follower->nearby = follower->overflowed = false;
    report(follower, REPORT_LEFT);
}

void object_request(struct follower *follower, const struct body *body) {
    if (!follower->has_model || follower->mode == SHOW_NONE)
        return;
    bool crowded = followers.overflow_count > 0 && followers.global_count >= followers.global_limit;
    if (followers.streams && (follower->mode == SHOW_NEARBY || (crowded && !follower->keeps_id))) {
        show_nearby(follower);
        return;
    }
    if (follower->mode == SHOW_NEARBY && !followers.told_old_daemon)
        server_log(SERVER_LOG_WARNING, "showing objects \"nearby\" needs a newer daemon, so they are global "
                                       "until a3dd is updated");
    followers.told_old_daemon |= follower->mode == SHOW_NEARBY;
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
        return;
    }
    if (!followers.told_pool_full)
        server_log(
            SERVER_LOG_WARNING,
            "the server has no room for more global objects, so body %d and others like it %s", follower->id,
            followers.streams ? "show only to nearby players; set a3d.objects to \"nearby\" in config.json"
                              : "will be invisible; update a3dd, which can then show them to nearby players");
    followers.told_pool_full = true;
    if (!followers.streams)
        return;
    if (followers.overflow_count == 0)
        followers.global_limit = (uint32_t)max_of(0, (double)followers.global_count -
                                                         followers.setup.player_objects - SPARED_OBJECT_IDS);
    show_nearby(follower);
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
    int id = server_object_create(body_shown_model(body), pose.position, exact_angles(pose.rotation),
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
    carried_abandon(follower);
    if (follower->object_kind != OBJECT_NONE)
        table_remove(&followers.by_object, index_key(follower->object_kind, follower->object_id));
    if (follower->nearby)
        stop_showing_nearby(follower);
    followers.global_count -= follower->object_kind == OBJECT_GLOBAL;
    follower->object_kind = OBJECT_NONE;
    follower_want(follower, 0, WANT_OBJECT | WANT_PLACE | WANT_MOVE | WANT_REPAIR);
    report_if_watched(follower);
}

void object_drop(struct follower *follower) {
    if (follower->object_kind == OBJECT_GLOBAL)
        doom(follower->object_id);
    object_forget(follower);
}

// Who is sent an update. A global object goes to all, which a range of 0 stands for.
static struct vicinity vicinity_of(struct follower *follower, const struct body *body) {
    if (follower->object_kind != OBJECT_DYNAMIC)
        return (struct vicinity){0};
    if (followers.tick_time >= follower->reach_expiry) {
        follower->reach = streamer_reach(follower->object_id);
        follower->reach_expiry = followers.tick_time + REACH_SECONDS;
    }
    return (struct vicinity){body->position, follower->reach.distance, follower->reach.world};
}

static bool has_room(struct vicinity near, enum budget_use use, uint32_t rpcs) {
    return rpc_budget_allows(&followers.budget, use, near.range > 0 ? 0 : rpcs) &&
           (near.range == 0 || players_check_near(near, rpcs) != ONLOOKERS_FULL);
}

static void spend(struct vicinity near, enum budget_use use, uint32_t rpcs) {
    followers_spend(use, near.range > 0 ? 0 : rpcs);
    if (near.range > 0)
        players_spend_near(near, rpcs);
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
    follower->reach_expiry = -INFINITY;
    report(follower, REPORT_PLACED);
    struct vicinity near = vicinity_of(follower, body);
    streamer_move(script, id, body->position, 0, exact_angles(body->rotation));
    spend(near, BUDGET_FORCED, DYNAMIC_PLACE_RPCS);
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
    if (carried_has_object(follower))
        return carried_try_place(follower, body, use);
    int id = follower->object_id;
    bool dynamic = follower->object_kind == OBJECT_DYNAMIC;
    transform shown = follower->current.to;
    // A player's game may still be on a move that the server has finished.
    bool travels = dynamic || server_object_is_moving(id) || followers.setup.now() < follower->current.end;
    bool repairs = follower->wants & WANT_REPAIR, smashed = repairs && !dynamic && body_can_be_smashed(body);
    bool shifts = travels || repairs || !positions_match(shown.position, body->position);
    bool turns = travels || repairs || !rotations_match(shown.rotation, body->rotation);
    uint32_t rpcs = (uint32_t)travels + shifts + turns + smashed;
    struct vicinity near = vicinity_of(follower, body);
    if (rpcs > 0 && !has_room(near, use, rpcs))
        return false;
    follower_want(follower, 0, WANT_PLACE | WANT_REPAIR);
    if (rpcs == 0 || forget_if_gone(follower))
        return true;

    follower->current = move_still(
        transform_make(shifts ? body->position : shown.position, turns ? body->rotation : shown.rotation));
    // The daemon knows of a teleport, but not that a repair has ended the move.
    if (repairs)
        report(follower, REPORT_PLACED);
    else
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
        if (smashed && still_shows(id, handle))
            server_object_recreate(id);
    }
    spend(near, use, rpcs);
    return true;
}

void object_offer_move(struct follower *follower, const struct body *body, struct waiting_move move) {
    if (shows_attached(follower))
        return;
    double now = followers.setup.now();
    if (!(follower->wants & WANT_PLACE) && !move_is_needed(&follower->current, &move, now)) {
        follower_want(follower, 0, WANT_MOVE);
        return;
    }
    // Where moves are held back, the object is further off than the daemon thinks.
    move.priority =
        max_of(move.priority, v3_distance(move_position(&follower->current, now), body->position));
    follower->move = move;
    follower_want(follower, WANT_MOVE, 0);
}

bool object_try_move(struct follower *follower, const struct body *body) {
    const struct waiting_move *move = &follower->move;
    int id = follower->object_id;
    bool dynamic = follower->object_kind == OBJECT_DYNAMIC;
    uint32_t rpcs = dynamic ? DYNAMIC_MOVE_RPCS : 1 + server_object_is_moving(id);
    enum budget_use use = move->rest ? BUDGET_PACED : BUDGET_PLANNED;
    struct vicinity near = vicinity_of(follower, body);
    if (!has_room(near, use, rpcs))
        return false;
    double now = followers.setup.now();
    bool late = follower->held;
    follower_want(follower, 0, WANT_MOVE);
    if (!move_is_needed(&follower->current, move, now) || forget_if_gone(follower))
        return true;

    transform from = move_pose(&follower->current, now);
    if (!dynamic)
        server_object_position(id, &from.position);
    double duration = move_seconds_left(move, now, late);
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
    spend(near, use, rpcs);
    return true;
}
