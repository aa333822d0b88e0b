#include "client-component/mirror/carrying.h"

#include "client-component/follow/follow.h"
#include "client-component/follow/peds.h"
#include "client-component/mirror/entities.h"
#include "client-component/mirror/events.h"
#include "client-component/mirror/pace.h"
#include "client-component/mirror/shards.h"
#include "client-component/mirror/writes.h"
#include "common/rotation.h"
#include "common/system.h"
#include "world/checks.h"
#include "world/handle_table.h"

// These are for a carrier that has no body, and as for one that has.
#define STALE_SECONDS 0.15
#define FASTEST_CARRIER 100.0

#define LONGEST_HOLD_SECONDS 2.0

struct load {
    uint64_t handle;
    struct server_entity_ref carrier;
    transform offset;

    struct pace pace;
    vec3 last_position; // Of the carrier.
    double moved_at;
    uint64_t character; // That of an NPC that carries it, or 0.

    struct entity_pose framed; // Its own when the last frame came; a handle of 0 before that.
    double held_until;         // In a rebuild it stays there, until its creation is sent or this time.
};

static struct handle_table loads; // By the handle of the body.

// What the body follows: a seated player's vehicle, or the carrier itself.
struct mount {
    struct server_entity entity;
    const struct mirror_body *body; // Or NULL.
    uint64_t character;             // That it follows, or 0; and that one's own velocity.
    vec3 walk;
    double time; // For the history: that of its pose, or 0 for now.
};

static bool find_mount(struct server_entity_ref carrier, struct mount *mount) {
    struct server_entity seat;
    if (!server_entity_follow(carrier, &mount->entity) || mount->entity.state == SERVER_STATE_ABSENT)
        return false;
    int vehicle = mount->entity.vehicle;
    if (vehicle && server_entity_get(SERVER_VEHICLE, vehicle, &seat)) {
        mount->entity.position = seat.position;
        mount->entity.rotation = seat.rotation;
    }
    mount->body = vehicle ? entities_body(SERVER_VEHICLE, vehicle) : entities_body(carrier.kind, carrier.id);
    mount->walk = v3_splat(0);
    mount->time = 0;
    mount->character = carrier.kind == SERVER_PLAYER ? npc_character(carrier.id, &mount->walk) : 0;
    return true;
}

static transform place_of(const struct mount *mount) {
    return transform_make(mount->entity.position, mount->entity.rotation);
}

static vec3 velocity_of(struct load *load, const struct mount *mount, double now) {
    if (!v3_equal(mount->entity.position, load->last_position)) {
        pace_note(&load->pace, v3_sub(mount->entity.position, load->last_position), now - load->moved_at);
        load->last_position = mount->entity.position;
        load->moved_at = now;
    }
    if (mount->body)
        return mount->body->body.velocity;
    vec3 measured = now - load->moved_at < STALE_SECONDS
                        ? pace_velocity(&load->pace, v3_splat(0), FASTEST_CARRIER)
                        : v3_splat(0);
    // What is measured is rough, and zero after a late tick. But a character's own velocity lacks that of a
    // deck.
    bool rides = v3_length2(measured) > 0 && v3_distance(measured, mount->walk) > v3_length(mount->walk);
    return rides ? measured : mount->walk;
}

// A character that its own load stopped would back away from it for ever.
static void pass_through(struct load *load, struct mirror_body *body, uint64_t character) {
    uint64_t ignored = body->body.ignored;
    if (ignored != character && (ignored == 0 || ignored == load->character))
        mirror_write(body, (struct command){COMMAND_IGNORE, .ignore = {load->handle, character}});
    load->character = character;
}

// A body that is in every world or interior stays so.
static void follow_layer(struct mirror_body *body, enum property property, int own, int carriers) {
    if (own >= 0 && carriers >= 0 && own != carriers)
        mirror_set(body, property, carriers);
}

static void follow_mount(struct load *load, struct mirror_body *body, const struct mount *mount, double now) {
    transform place = transform_mul(place_of(mount), load->offset);
    struct command command = {COMMAND_POSE,
                              .pose = {load->handle, within_world(place.position), place.rotation,
                                       velocity_of(load, mount, now), mount->time}};
    const struct body *held = &body->body;
    struct error ignored;
    pass_through(load, body, mount->character);
    follow_layer(body, PROPERTY_WORLD, held->world, mount->entity.world);
    follow_layer(body, PROPERTY_INTERIOR, held->interior, mount->entity.interior);
    if (command_check(&command, &ignored) && !(v3_equal(command.pose.position, held->position) &&
                                               v3_equal(command.pose.velocity, held->velocity) &&
                                               quat_equal(command.pose.rotation, held->rotation)))
        mirror_write(body, command);
}

static bool write_carrier(struct mirror_body *body, struct carrier carrier) {
    return mirror_write(body, (struct command){COMMAND_CARRY, .carry = {body->body.handle, carrier}});
}

static void forget(struct load *load) {
    handle_table_remove(&loads, load->handle);
    free(load);
}

bool carrying_start(struct mirror_body *body, enum server_entity_kind kind, int id, const transform *offset) {
    struct server_entity_ref carrier = server_entity_ref(kind, id);
    uint64_t handle = body->body.handle;
    struct mount mount;
    struct error ignored;
    if (!find_mount(carrier, &mount))
        return false;
    transform held =
        offset ? *offset : transform_mul(transform_inverse(place_of(&mount)), body_place(&body->body));
    if (!check_vector(held.position, -SIZE_LIMIT, SIZE_LIMIT, "offset", &ignored) ||
        !check_rotation(&held.rotation, &ignored))
        return false;
    struct load *load = handle_table_find(&loads, handle);
    bool is_new = !load;
    if (is_new && (!(load = calloc(1, sizeof *load)) || handle_table_add(&loads, handle, load) == NO_SLOT)) {
        free(load);
        return false;
    }
    load->handle = handle;
    if (!write_carrier(body, (struct carrier){mirror_identity(),
                                              kind == SERVER_PLAYER ? BODY_PLAYER : BODY_VEHICLE, id})) {
        if (is_new)
            forget(load);
        return false;
    }
    double now = system_now();
    *load = (struct load){handle,
                          carrier,
                          held,
                          .last_position = mount.entity.position,
                          .moved_at = now,
                          .character = load->character};
    follow_mount(load, body, &mount, now);
    follow_body_attached(&body->body,
                         &(struct server_attachment){carrier, held.position, quat_to_euler(held.rotation)});
    return true;
}

bool carrying_end(struct mirror_body *body) {
    struct load *load = handle_table_find(&loads, body->body.handle);
    struct mount mount;
    if (!body_is_carried(&body->body))
        return false;
    if (load && body_is_carried_by(&body->body, mirror_identity()) && find_mount(load->carrier, &mount))
        follow_mount(load, body, &mount, system_now());
    vec3 velocity = body->body.velocity;
    if (!write_carrier(body, (struct carrier){0}))
        return false;
    if (load) {
        pass_through(load, body, 0);
        forget(load);
        follow_body_attached(&body->body, NULL);
    }
    // The daemon has it a little ahead or behind, and believes only so much of a velocity.
    mirror_hold_pose(body);
    mirror_set_vector(body, PROPERTY_VELOCITY, velocity);
    return true;
}

static void keep_up(struct load *load, double now) {
    struct mirror_body *body = mirror_by_handle(load->handle);
    struct mount mount;
    if (!body) {
        forget(load);
    } else if (!body_is_carried_by(&body->body, mirror_identity())) {
        pass_through(load, body, 0);
        forget(load);
        follow_body_attached(&body->body, NULL);
        events_body_dropped(body);
    } else if (find_mount(load->carrier, &mount)) {
        mount.time = mount.entity.vehicle ? entities_pose_time(SERVER_VEHICLE, mount.entity.vehicle, now)
                                          : entities_pose_time(load->carrier.kind, load->carrier.id, now);
        if (body->created_in > 0 || now >= load->held_until)
            follow_mount(load, body, &mount, now);
        follow_check_attachment(load->handle);
    } else if (carrying_end(body)) {
        events_body_dropped(body);
    }
}

void carrying_tick(double now) {
    for (uint32_t slot = 0; handle_table_count(&loads) > 0 && slot < handle_table_slot_limit(&loads); slot++)
        if (handle_table_at(&loads, slot))
            keep_up(handle_table_at(&loads, slot), now);
}

// A daemon frees what a shard carried when that leaves, but a new one never hears of a shard that does not
// return.
static bool is_abandoned(const struct mirror_body *body) {
    const struct body *held = &body->body;
    return body_is_carried(held) && held->carrier.shard != mirror_identity() && !body->foreign &&
           !shards_is_present(held->carrier.shard);
}

void carrying_take_frame(const struct frame *frame) {
    struct mirror_body *body;
    for (uint32_t slot = 0; handle_table_count(&loads) > 0 && slot < handle_table_slot_limit(&loads);
         slot++) {
        struct load *load = handle_table_at(&loads, slot);
        if (load && (body = mirror_by_handle(load->handle)))
            load->framed = (struct entity_pose){load->handle, body->body.position, body->body.rotation,
                                                body->body.velocity};
    }
    // The letting go of another shard's body can be lost with a daemon.
    ARRAY_EACH (state, &frame->bodies)
        if (body_is_carried_by(&state->body, mirror_identity()) &&
            !handle_table_find(&loads, state->body.handle) && (body = mirror_by_handle(state->body.handle)) &&
            body_is_carried_by(&body->body, mirror_identity()))
            carrying_end(body);
    for (uint32_t slot = 0; frame->listed && (body = mirror_next(&slot));)
        if (is_abandoned(body))
            carrying_end(body);
}

void carrying_rebuild(void) {
    for (uint32_t slot = 0; slot < handle_table_slot_limit(&loads); slot++) {
        struct load *load = handle_table_at(&loads, slot);
        struct mirror_body *body = load && load->framed.handle ? mirror_by_handle(load->handle) : NULL;
        if (body && !body->foreign &&
            mirror_write(body, (struct command){COMMAND_POSE, .pose = load->framed}))
            load->held_until = system_now() + LONGEST_HOLD_SECONDS;
    }
}

void carrying_stop(void) {
    ARRAY_EACH (load, &loads.slots)
        free(*load);
    handle_table_free(&loads);
}
