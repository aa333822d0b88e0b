#include "client-component/mirror/events.h"

#include "client-component/mirror/shards.h"
#include "client-component/mirror/zones.h"
#include "client-component/omp/server.h"

// In the order of delivery.
enum stage {
    STAGE_CONNECTION,
    STAGE_PRESENCE,
    STAGE_PARTING,
    STAGE_CROSSING,
    STAGE_ARRIVAL,
    STAGE_STOP,
    STAGE_COLLISION,
    STAGE_CHARACTER,
    STAGE_COUNT
};

enum { KEPT_CALLBACKS = 1 << 14 }; // A queue that a burst made larger is freed.
enum { EVERY_SCRIPT = 0, CALLBACK_ARGS_LIMIT = 9, COLLIDED_HIT_ID = 2 };

// Names a body until it goes, and never the one that takes over its id. All zeros is none.
struct weak_ref {
    int id;
    uint32_t generation;
};

struct callback {
    const char *name;
    uint32_t script;
    struct weak_ref needs[2]; // It is dropped once one of these has gone.
    struct weak_ref hit;
    bool announces;   // It tells of the foreign body that it needs.
    bool releases_id; // That of its first argument.
    int count;
    cell args[CALLBACK_ARGS_LIMIT];
    uint32_t goal; // If not 0, it is dropped once the body that it needs has had a later goal than this.
};

typedef ARRAY(struct callback) callback_list;

// What a callback causes waits for the next tick, so there are two sets of queues.
static callback_list queued[STAGE_COUNT], delivering[STAGE_COUNT];
static size_t queued_count, given_up;

// One more than the barriers so far. A body whose `rested_in` is this has come to rest since the last one,
// and the event that says so has not come.
static uint32_t era = 1;
static bool any_rested; // In this era.

static struct weak_ref weak_ref_of(const struct mirror_body *body) {
    return (struct weak_ref){body->id, body->generation};
}

static struct mirror_body *resolve(struct weak_ref ref) {
    struct mirror_body *body = mirror_by_id(ref.id);
    return body && body->generation == ref.generation ? body : NULL;
}

static bool queue(enum stage stage, struct callback callback) {
    size_t collisions = queued[STAGE_COLLISION].count;
    bool full = stage == STAGE_COLLISION ? collisions >= COLLISIONS_QUEUED_LIMIT
                                         : queued_count - collisions >= EVENTS_QUEUED_LIMIT;
    if (full || !array_try_push(&queued[stage], callback)) {
        given_up++;
        return false;
    }
    queued_count++;
    return true;
}

// A callback for the body's owner, with its id as the first argument.
static struct callback about(const struct mirror_body *body, const char *name) {
    return (struct callback){name, body->script, .needs = {weak_ref_of(body)}, .count = 1,
                             .args = {body->id}};
}

static void add_cell(struct callback *callback, cell value) {
    callback->args[callback->count++] = value;
}

static void add_float(struct callback *callback, double value) {
    add_cell(callback, cell_from_float((float)clamp(value, -NUMBER_LIMIT, NUMBER_LIMIT)));
}

static void add_position(struct callback *callback, vec3 position) {
    for (int axis = 0; axis < 3; axis++)
        add_float(callback, v3_get(position, axis));
}

static void take_crossing(const struct mirror_body *zone, const struct event *event) {
    const struct mirror_body *body = mirror_by_handle(event->other.handle);
    bool entered = event->kind == EVENT_ENTERED;
    if (zone->body.kind != BODY_ZONE || !body || body->id == NO_BODY_ID ||
        !(entered ? zones_enter(zone, body) : zones_leave(zone, body)))
        return;
    struct callback callback = about(zone, entered ? "A3D_OnEntered" : "A3D_OnLeft");
    callback.needs[1] = weak_ref_of(body);
    add_cell(&callback, body->id);
    queue(STAGE_CROSSING, callback);
}

static void take_collision(const struct mirror_body *body, const struct event *event) {
    if (!CHOICE_IS_KNOWN(hit_type, event->other.type))
        return;
    struct callback callback = about(body, "A3D_OnCollided");
    cell hit_id = shards_hit_id(&event->other);
    if (event->other.type == HIT_OBJECT || event->other.type == HIT_STATIC) {
        const struct mirror_body *other = mirror_by_id(hit_id);
        if (other)
            callback.hit = weak_ref_of(other);
    }
    add_cell(&callback, (cell)event->other.type);
    add_cell(&callback, hit_id);
    add_position(&callback, event->position);
    add_float(&callback, event->amount);
    queue(STAGE_COLLISION, callback);
}

void events_take(const struct event *event) {
    struct mirror_body *body = mirror_by_handle(event->subject);
    if (!body || body->script == 0)
        return;
    if (event->kind == EVENT_MOVED || event->kind == EVENT_STOPPED)
        body->rested_in = 0;
    struct callback callback;
    switch (event->kind) {
    case EVENT_ENTERED:
    case EVENT_LEFT:
        take_crossing(body, event);
        break;
    case EVENT_MOVED:
        // The script may have ended or replaced the travel while this was on its way.
        if (!body->body.awake && !body->arrival_cancelled)
            queue(STAGE_ARRIVAL, about(body, "A3D_OnMoved"));
        break;
    case EVENT_STOPPED:
        callback = about(body, "A3D_OnStopped");
        add_position(&callback, event->position);
        queue(STAGE_STOP, callback);
        break;
    case EVENT_COLLIDED:
        take_collision(body, event);
        break;
    case EVENT_LANDED:
        callback = about(body, "A3D_OnCharacterLanded");
        add_float(&callback, event->amount);
        queue(STAGE_CHARACTER, callback);
        break;
    case EVENT_STATE_CHANGED:
        callback = about(body, "A3D_OnCharacterStateChanged");
        add_cell(&callback, (cell)event->state);
        add_cell(&callback, (cell)event->old_state);
        queue(STAGE_CHARACTER, callback);
        break;
    case EVENT_BROKEN: // The joint's record says so too, and cannot be lost.
        break;
    }
}

void events_body_rested(struct mirror_body *body) {
    body->rested_in = era;
    any_rested = true;
}

void events_settle(void) {
    era++;
    any_rested = false;
}

void events_rebuild(void) {
    const struct mirror_body *body;
    for (uint32_t slot = 0; any_rested && (body = mirror_next(&slot));) {
        bool travels = kind_traits(body->body.kind)->travels;
        if (body->rested_in == era && !body_is_carried(&body->body) &&
            (travels || body->body.kind == BODY_MOVING))
            events_take(&(struct event){travels ? EVENT_MOVED : EVENT_STOPPED, body->body.handle,
                                        .position = body->body.position});
    }
}

void events_body_appeared(const struct mirror_body *body) {
    struct callback callback = about(body, "A3D_OnForeignCreated");
    callback.announces = true;
    queue(STAGE_PRESENCE, callback);
}

bool events_body_went(const struct mirror_body *body) {
    if (body->id == NO_BODY_ID || (body->foreign ? !body->announced : body->script == 0))
        return false;
    return queue(STAGE_PRESENCE,
                 (struct callback){body->foreign ? "A3D_OnForeignDestroyed" : "A3D_OnObjectLost",
                                   body->script, .releases_id = true, .count = 1, .args = {body->id}});
}

void events_script_loaded(uint32_t script) {
    const struct mirror_body *body;
    for (uint32_t slot = 0; (body = mirror_next(&slot));) {
        if (body->announced) {
            struct callback callback = about(body, "A3D_OnForeignCreated");
            callback.script = script;
            queue(STAGE_PRESENCE, callback);
        }
    }
}

void events_body_dropped(const struct mirror_body *body) {
    queue(STAGE_PARTING, about(body, "A3D_OnDropped"));
}

void events_joint_broken(uint32_t script, int id) {
    queue(STAGE_PARTING, (struct callback){"A3D_OnJointBroken", script, .count = 1, .args = {id}});
}

void events_goal_changed(const struct mirror_body *body, const struct goal *before) {
    const struct goal *goal = &body->body.goal;
    if (body->script == 0 || goal->status == GOAL_GOING ||
        (goal->serial == before->serial && goal->status == before->status))
        return;
    struct callback callback =
        about(body, goal->status == GOAL_ARRIVED ? "A3D_OnCharacterArrived" : "A3D_OnCharacterBlocked");
    if (goal->status != GOAL_ARRIVED)
        add_cell(&callback, script_goal_status(goal->status));
    callback.goal = goal->serial;
    queue(STAGE_CHARACTER, callback);
}

void events_connection_changed(bool up) {
    queue(STAGE_CONNECTION, (struct callback){up ? "A3D_OnConnectionRestored" : "A3D_OnConnectionLost"});
}

void events_reloaded(bool success) {
    queue(STAGE_CONNECTION, (struct callback){"A3D_OnReloaded", .count = 1, .args = {success}});
}

static bool is_still_true(const struct callback *callback, enum stage stage) {
    for (size_t i = 0; i < COUNT_OF(callback->needs); i++)
        if (callback->needs[i].generation && !resolve(callback->needs[i]))
            return false;
    if (callback->goal && resolve(callback->needs[0])->body.goal.serial != callback->goal)
        return false;
    return stage != STAGE_STOP ||
           !(resolve(callback->needs[0])->body.awake || body_is_carried(&resolve(callback->needs[0])->body));
}

// Scripts may load and unload in between, so each is found by its serial, which only grows. One that loads
// meanwhile is left out.
static void call_every_script(const struct callback *callback, enum stage stage) {
    struct server_script *script;
    uint32_t newest = 0, called = 0;
    for (size_t i = 0; (script = server_script_at(i)); i++)
        newest = server_script_serial(script);
    while (is_still_true(callback, stage)) {
        size_t i = 0;
        while ((script = server_script_at(i)) && server_script_serial(script) <= called)
            i++;
        if (!script || server_script_serial(script) > newest)
            return;
        called = server_script_serial(script);
        server_call_public(script, callback->name, callback->args, callback->count, NULL);
    }
}

static void deliver(struct callback *callback, enum stage stage) {
    if (!is_still_true(callback, stage))
        return;
    if (callback->announces)
        resolve(callback->needs[0])->announced = true;
    // What was hit may have gone, and its id must not stand for a successor.
    if (callback->hit.generation && !resolve(callback->hit) && mirror_by_id(callback->hit.id))
        callback->args[COLLIDED_HIT_ID] = NO_BODY_ID;
    struct server_script *script = server_script_find(callback->script);
    if (callback->script == EVERY_SCRIPT)
        call_every_script(callback, stage);
    else if (script)
        server_call_public(script, callback->name, callback->args, callback->count, NULL);
    if (callback->releases_id)
        mirror_release_id(callback->args[0]);
}

void events_tell_now(uint64_t handle, const char *name, int player, int object) {
    const struct mirror_body *body = mirror_by_handle(handle);
    if (!body)
        return;
    struct callback callback = about(body, name);
    add_cell(&callback, player);
    add_cell(&callback, object);
    deliver(&callback, STAGE_PRESENCE);
}

void events_object_shot(const struct mirror_body *body, int player, int weapon, vec3 point, vec3 direction) {
    struct callback callback = about(body, "A3D_OnObjectShot");
    add_cell(&callback, player);
    add_cell(&callback, weapon);
    add_position(&callback, point);
    add_position(&callback, direction);
    queue(STAGE_COLLISION, callback);
}

bool events_are_queued(void) {
    return queued_count > 0;
}

void events_deliver(void) {
    if (given_up > 0)
        server_log(SERVER_LOG_WARNING,
                   "%lu callbacks were given up: one tick takes %d collisions and %d others",
                   (unsigned long)given_up, COLLISIONS_QUEUED_LIMIT, EVENTS_QUEUED_LIMIT);
    queued_count = given_up = 0;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        callback_list emptied = delivering[stage];
        delivering[stage] = queued[stage];
        queued[stage] = emptied;
    }
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        for (size_t i = 0; i < delivering[stage].count; i++)
            deliver(&delivering[stage].items[i], stage);
        delivering[stage].count = 0;
        if (delivering[stage].capacity > KEPT_CALLBACKS)
            array_free(&delivering[stage]);
    }
}

void events_stop(void) {
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        array_free(&queued[stage]);
        array_free(&delivering[stage]);
    }
    queued_count = given_up = 0;
}
