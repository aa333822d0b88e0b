#include "client-component/frames.h"

#include "client-component/follow/follow.h"
#include "client-component/mirror.h"
#include "client-component/outbox.h"

enum { MOTION_GROUP = 32 };

// Whether what the frame says of that handle is about this very body. It is not if the daemon had yet to see
// its creation, as in a rebuild.
static bool frame_covers(const struct frame *frame, const struct mirror_body *body) {
    return body->foreign || (body->created_in > 0 && body->created_in <= frame->applied);
}

// This server knows better than the daemon where its own players are.
static bool is_own_entity(const struct mirror_body *body) {
    return !body->foreign && body->id == NO_BODY_ID;
}

// A body that flies out of the world must still pass command_check(), or a rebuild would lose it.
static vec3 within_world(vec3 position) {
    return v3_max(v3_min(position, v3_splat(COORDINATE_LIMIT)), v3_splat(-COORDINATE_LIMIT));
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

// False if it was skipped.
static bool take_motion(const struct frame *frame, struct mirror_body *body, const struct motion *motion) {
    if (!frame_covers(frame, body) || is_own_entity(body) ||
        fabs(quat_dot(motion->rotation, motion->rotation) - 1) > 0.01)
        return false;
    body_take_motion(&body->body, motion);
    body->body.position = within_world(motion->position);
    outbox_replay(body, true);
    return true;
}

static void prefetch_motion(const struct mirror_body *body) {
    __builtin_prefetch(&body->body.handle);
    __builtin_prefetch(&body->body.position);
    __builtin_prefetch(&body->body.awake);
    __builtin_prefetch(&body->body.spin.z);
    __builtin_prefetch(&body->body.state);
    __builtin_prefetch(&body->id);
    __builtin_prefetch(&body->counted_active);
}

// The server has had the cache since the last frame, so this is mostly waiting for memory. Short loops over
// a group of bodies let those waits overlap.
static void take_motions(const struct frame *frame, const struct motion *motions, size_t count) {
    struct mirror_body *bodies[MOTION_GROUP];
    for (size_t i = 0; i < count; i++) {
        bodies[i] = mirror_guess(motions[i].handle);
        if (bodies[i])
            prefetch_motion(bodies[i]);
    }
    for (size_t i = 0; i < count; i++)
        if (!bodies[i] || bodies[i]->body.handle != motions[i].handle)
            bodies[i] = mirror_by_handle(motions[i].handle);
    for (size_t i = 0; i < count; i++)
        if (bodies[i] && !take_motion(frame, bodies[i], &motions[i]))
            bodies[i] = NULL;
    for (size_t i = 0; i < count; i++)
        if (bodies[i])
            tell_of_change(bodies[i]);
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

void frames_take_bodies(const struct frame *frame) {
    ARRAY_EACH (handle, &frame->destroyed) {
        struct mirror_body *body = mirror_by_handle(*handle);
        if (body && frame_covers(frame, body))
            mirror_lose(body);
    }
    ARRAY_EACH (state, &frame->bodies)
        take_state(frame, state);
    for (size_t done = 0; done < frame->motions.count; done += MOTION_GROUP) {
        size_t left = frame->motions.count - done;
        take_motions(frame, frame->motions.items + done, left < MOTION_GROUP ? left : MOTION_GROUP);
    }
    if (frame->listed)
        lose_unlisted(frame);
}
