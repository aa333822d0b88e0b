#include "client-component/mirror/frames.h"

#include "client-component/follow/follow.h"
#include "client-component/mirror/carrying.h"
#include "client-component/mirror/events.h"
#include "client-component/mirror/joints.h"
#include "client-component/mirror/mirror.h"
#include "client-component/mirror/outbox.h"
#include "client-component/mirror/pose_cache.h"
#include "client-component/mirror/supports.h"

// After a greeting, the daemon names again each body that it has.
static struct {
    uint32_t number;
    uint32_t newest; // Bodies of later generations need no naming. 0 once the listing is over.
    bool of_rebuild;
} listing;

// Whether the frame was made after the daemon applied this body's creation. In a rebuild, earlier frames may
// name the same handle, and are out of date.
static bool frame_covers(const struct frame *frame, const struct mirror_body *body) {
    return body->foreign || (body->created_in > 0 && body->created_in <= frame->applied);
}

// This server knows better than the daemon where its own players are.
static bool is_own_entity(const struct mirror_body *body) {
    return !body->foreign && body->id == NO_BODY_ID;
}

static void tell_of_change(struct mirror_body *body) {
    mirror_changed(body);
    if (body->body.kind == BODY_CHARACTER)
        follow_character_moved(&body->body);
}

static void take_extras(struct mirror_body *body, const struct body_state *state) {
    body->extras.count = 0;
    ARRAY_EACH (extra, &state->extras)
        if (body->id != NO_BODY_ID && extra_key_is_valid(extra->key))
            mirror_apply_extra(body, &(struct extra_write){.extra = *extra});
}

static void take_state(const struct frame *frame, const struct body_state *state) {
    uint64_t handle = state->body.handle;
    struct mirror_body *body = mirror_by_handle(handle);
    if (body ? !frame_covers(frame, body)
             : handle_identity(handle) == mirror_identity() || outbox_is_destroying(handle))
        return;
    if (body && body->foreign && listing.of_rebuild && body->listed_in != listing.number)
        follow_body_rebuilt(handle);
    if (body)
        body->listed_in = listing.number;

    struct command checked = {COMMAND_CREATE, .create = state->body};
    checked.create.position = within_world(state->body.position);
    struct error error;
    if (!command_check(&checked, &error))
        return;
    if (!body) {
        body = mirror_add(&checked.create, true, 0);
        if (body && body->id != NO_BODY_ID) {
            events_body_appeared(body);
            take_extras(body, state);
        }
        return;
    }
    if (is_own_entity(body) || checked.create.kind != body->body.kind)
        return;
    checked.create.model = body->body.model;
    if (!body->foreign)
        checked.create.id = body->id;
    if (body->body.awake && !checked.create.awake)
        events_body_rested(body);
    struct goal goal = body->body.goal;
    body->body = checked.create;
    take_extras(body, state);
    outbox_replay(body, false);
    events_goal_changed(body, &goal);
    if (body->body.awake)
        body->arrival_cancelled = false;
    tell_of_change(body);
}

static void take_motion(const struct frame *frame, const struct motion *motion) {
    if (fabs(quat_dot(motion->rotation, motion->rotation) - 1) > 0.01)
        return;
    struct mirror_body *body = mirror_by_handle(motion->handle);
    if (!body || !frame_covers(frame, body) || is_own_entity(body) ||
        body_is_carried_by(&body->body, mirror_identity()))
        return;
    if (body->body.awake && !motion->awake)
        events_body_rested(body);
    body_take_motion(&body->body, motion);
    body->body.position = within_world(motion->position);
    bool replayed = outbox_replay(body, true);
    tell_of_change(body);
    if (body->body.kind == BODY_MOVING && motion->awake && !replayed)
        pose_cache_admit(body);
}

void frames_expect_listing(bool rebuilding) {
    listing.number++;
    listing.newest = mirror_last_generation();
    listing.of_rebuild = rebuilding;
    joints_connected(rebuilding);
}

static void lose_unlisted(const struct frame *frame) {
    struct mirror_body *body;
    for (uint32_t slot = 0; (body = mirror_next(&slot));) {
        bool lost = body->generation <= listing.newest && body->listed_in != listing.number &&
                    frame_covers(frame, body) && !is_own_entity(body);
        // The new daemon never had it, and so cannot know what lay on it.
        if (lost && listing.of_rebuild)
            supports_note(&body->body);
        if (lost)
            mirror_remove(body, events_body_went(body));
    }
    listing.newest = 0;
    if (listing.of_rebuild)
        supports_wake(false);
}

void frames_take_bodies(const struct frame *frame) {
    // The server has had the cache since the last frame. Asked for together, the waits for memory overlap.
    if (frame->motions.count > 0)
        mirror_prefetch(&frame->motions.items->handle, sizeof(struct motion), frame->motions.count);
    if (frame->moves.count > 0)
        mirror_prefetch(&frame->moves.items->handle, sizeof(struct move), frame->moves.count);
    if (frame->events.count > 0)
        mirror_prefetch(&frame->events.items->subject, sizeof(struct event), frame->events.count);
    ARRAY_EACH (handle, &frame->destroyed) {
        struct mirror_body *body = mirror_by_handle(*handle);
        if (body && frame_covers(frame, body))
            mirror_remove(body, events_body_went(body));
    }
    ARRAY_EACH (state, &frame->bodies)
        take_state(frame, state);
    ARRAY_EACH (motion, &frame->motions)
        take_motion(frame, motion);
    if (frame->listed)
        lose_unlisted(frame);
    joints_take_frame(frame);
    carrying_take_frame(frame);
}
