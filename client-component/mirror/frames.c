#include "client-component/mirror/frames.h"

#include "client-component/follow/follow.h"
#include "client-component/mirror/mirror.h"
#include "client-component/mirror/outbox.h"
#include "client-component/mirror/shelf.h"

// Whether what the frame says of that handle is about this very body. It is not if the daemon had yet to see
// its creation, as in a rebuild.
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

static void take_state(const struct frame *frame, const struct body_state *state) {
    uint64_t handle = state->body.handle;
    struct mirror_body *body = mirror_by_handle(handle);
    if (body ? !frame_covers(frame, body)
             : handle_identity(handle) == mirror_identity() || outbox_is_destroying(handle))
        return;
    if (body)
        body->unlisted = false;

    struct command checked = {COMMAND_CREATE, .create = state->body};
    checked.create.position = within_world(state->body.position);
    struct error error;
    if (!command_check(&checked, &error))
        return;
    if (!body) {
        body = mirror_adopt(&checked.create);
        if (body)
            mirror_replace_extras(body, state->extras.items, state->extras.count);
        return;
    }
    if (is_own_entity(body) || checked.create.kind != body->body.kind)
        return;
    checked.create.model = body->body.model;
    if (!body->foreign)
        checked.create.id = body->id;
    body->body = checked.create;
    mirror_replace_extras(body, state->extras.items, state->extras.count);
    outbox_replay(body, false);
    if (body->body.awake)
        body->arrival_cancelled = false;
    tell_of_change(body);
}

static void take_motion(const struct frame *frame, const struct motion *motion) {
    if (fabs(quat_dot(motion->rotation, motion->rotation) - 1) > 0.01)
        return;
    struct mirror_body *body = mirror_by_handle(motion->handle);
    if (!body || !frame_covers(frame, body) || is_own_entity(body))
        return;
    body_take_motion(&body->body, motion);
    body->body.position = within_world(motion->position);
    bool replayed = outbox_replay(body, true);
    tell_of_change(body);
    if (body->body.kind == BODY_MOVING && motion->awake && !replayed)
        shelf_admit(body);
}

void frames_expect_listing(void) {
    for (uint32_t slot = 0; slot < mirror_slot_count(); slot++) {
        struct mirror_body *body = mirror_by_slot(slot);
        if (body)
            body->unlisted = true;
    }
}

static void lose_unlisted(const struct frame *frame) {
    for (uint32_t slot = 0; slot < mirror_slot_count(); slot++) {
        struct mirror_body *body = mirror_by_slot(slot);
        if (!body || !body->unlisted)
            continue;
        body->unlisted = false;
        if (frame_covers(frame, body) && !is_own_entity(body))
            mirror_lose(body);
    }
}

// The server has had the cache since the last frame. Asked for together, the waits for memory overlap.
static void prefetch_bodies(const struct frame *frame) {
    uint64_t handles[MIRROR_PREFETCH_LIMIT];
    size_t count = 0;
    for (size_t i = 0; i < frame->motions.count && count < COUNT_OF(handles); i++)
        handles[count++] = frame->motions.items[i].handle;
    for (size_t i = 0; i < frame->moves.count && count < COUNT_OF(handles); i++)
        handles[count++] = frame->moves.items[i].handle;
    for (size_t i = 0; i < frame->events.count && count < COUNT_OF(handles); i++)
        handles[count++] = frame->events.items[i].subject;
    mirror_prefetch(handles, count);
}

void frames_take_bodies(const struct frame *frame) {
    prefetch_bodies(frame);
    ARRAY_EACH (handle, &frame->destroyed) {
        struct mirror_body *body = mirror_by_handle(*handle);
        if (body && frame_covers(frame, body))
            mirror_lose(body);
    }
    ARRAY_EACH (state, &frame->bodies)
        take_state(frame, state);
    ARRAY_EACH (motion, &frame->motions)
        take_motion(frame, motion);
    if (frame->listed)
        lose_unlisted(frame);
}
