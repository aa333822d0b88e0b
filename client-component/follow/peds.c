#include "client-component/follow/peds.h"

#include "client-component/follow/players.h"

#define ORIGIN_HEIGHT 1.0 // Of a ped, above its feet.
#define SAME_HEADING 1.0  // Degrees.

// A ped whose character has sent no motion for this long, as while the daemon is away, stops running on the
// spot.
#define STALE_SECONDS 0.5

enum { CHECKS_PER_TICK = 8 };

static bool read_ped(enum ped_kind kind, int id, struct server_ped *ped) {
    return server_ped_get(kind == PED_NPC, id, ped) && ped->on_foot;
}

bool ped_can_follow(enum ped_kind kind, int id) {
    return read_ped(kind, id, &(struct server_ped){0});
}

static uint32_t serial_of(enum ped_kind kind, int id) {
    return server_entity_ref(kind == PED_NPC ? SERVER_PLAYER : SERVER_ACTOR, id).serial;
}

// Lets go of a ped that can follow no longer, and gives false. Takes the character to any new world of the
// ped.
static bool check_ped(struct follower *follower) {
    struct server_ped ped;
    if (!read_ped(follower->ped_kind, follower->ped_id, &ped) ||
        follower->ped_serial != serial_of(follower->ped_kind, follower->ped_id)) {
        ped_detach(follower);
        return false;
    }
    if (ped.world != follower->ped_world) {
        follower->ped_world = ped.world;
        followers.setup.write(
            &(struct command){COMMAND_SET, .set = {follower->handle, PROPERTY_WORLD, ped.world}});
    }
    return true;
}

bool ped_attach(struct follower *follower, const struct body *body, enum ped_kind kind, int id,
                bool animated) {
    struct follower *previous = follower_in(&followers.by_ped, kind, id);
    if (previous)
        ped_detach(previous);
    ped_detach(follower);
    if (!table_try_reserve(&followers.by_ped, followers.peds.count + 1) ||
        !array_try_reserve(&followers.stopping, followers.stopping.count + followers.peds.count + 1) ||
        !array_try_push(&followers.peds, follower))
        return false;
    table_try_set(&followers.by_ped, index_key(kind, id), follower->slot);
    follower->ped_kind = kind;
    follower->ped_id = id;
    follower->ped_serial = serial_of(kind, id);
    follower->ped_index = (uint32_t)followers.peds.count - 1;
    follower->ped_heading = -1;
    follower->ped_position = v3_splat(2 * COORDINATE_LIMIT); // Far from anywhere, so it goes early.
    follower->ped_world = body->world;
    follower->ped_animated = animated;
    follower->gait = gait_start(body);
    ped_offer(follower, body);
    return check_ped(follower);
}

static bool strides_match(struct server_stride a, struct server_stride b) {
    return a.forward == b.forward && a.keys == b.keys && v3_equal(a.velocity, b.velocity);
}

// Runs no scripts.
static void show_npc_gait(struct follower *follower, const struct gait *gait) {
    if (gait->kind != follower->shown_gait)
        server_ped_animate(true, follower->ped_id, gait_animation(follower->shown_gait),
                           gait_animation(gait->kind));
    if (!strides_match(gait->stride, follower->shown_stride))
        server_npc_set_stride(follower->ped_id, gait->stride);
    follower->shown_gait = gait->kind;
    follower->shown_stride = gait->stride;
}

void ped_detach(struct follower *follower) {
    if (follower->ped_kind == PED_NONE)
        return;
    if (follower->ped_kind == PED_NPC)
        show_npc_gait(follower, &(struct gait){GAIT_STAND});
    else if (follower->shown_gait != GAIT_STAND && ped_can_follow(PED_ACTOR, follower->ped_id))
        followers.stopping.items[followers.stopping.count++] = follower->ped_id;
    follower->shown_gait = GAIT_STAND;
    table_remove(&followers.by_ped, index_key(follower->ped_kind, follower->ped_id));
    followers.peds.items[followers.peds.count - 1]->ped_index = follower->ped_index;
    array_swap_remove(&followers.peds, follower->ped_index);
    follower->ped_kind = PED_NONE;
    follower->npc_due = false;
    follower_want(follower, 0, WANT_PED);
}

void peds_stop_actors(void) {
    // A script that runs meanwhile could add more for ever.
    for (size_t left = followers.stopping.count; left > 0; left--) {
        int id = followers.stopping.items[--followers.stopping.count];
        struct follower *follower = follower_in(&followers.by_ped, PED_ACTOR, id);
        struct server_entity actor;
        if ((follower && follower->shown_gait != GAIT_STAND) || !server_entity_get(SERVER_ACTOR, id, &actor))
            continue;
        server_ped_animate(false, id, NULL, NULL);
        players_spend_near((struct vicinity){actor.position, followers.actor_range, actor.world}, 1);
    }
}

// A ped has one height, so with a character of another their feet meet rather than their centres.
static vec3 ped_place(const struct body *body) {
    return v3_add(body->position, v3(0, 0, ORIGIN_HEIGHT - body->shape.size.z / 2));
}

static bool must_turn(const struct follower *follower) {
    double change = fabs(follower->gait.heading - follower->ped_heading);
    return follower->gait.heading >= 0 &&
           (follower->ped_heading < 0 || min_of(change, 360 - change) > SAME_HEADING);
}

static void queue_if_changed(struct follower *follower, const struct body *body) {
    bool npc = follower->ped_kind == PED_NPC;
    bool same_gait = follower->gait.kind == follower->shown_gait &&
                     (!npc || strides_match(follower->gait.stride, follower->shown_stride));
    if (positions_match(follower->ped_position, ped_place(body)) && !must_turn(follower) &&
        (same_gait || !follower->ped_animated))
        return;
    if (npc)
        follower->npc_due = followers.npcs_due = true;
    else
        follower_want(follower, WANT_PED, 0);
}

void ped_offer(struct follower *follower, const struct body *body) {
    gait_update(&follower->gait, body);
    follower->gait_time = followers.tick_time;
    queue_if_changed(follower, body);
}

// Whether a script that has just run has left that ped with that character.
static bool still_follows(uint64_t handle, enum ped_kind kind, int id) {
    const struct follower *follower = follower_find(handle);
    return follower && follower->ped_kind == kind && follower->ped_id == id;
}

bool ped_try_send(struct follower *follower, const struct body *body) {
    if (!check_ped(follower))
        return true;
    enum ped_kind kind = follower->ped_kind;
    const struct gait gait = follower->gait;
    vec3 position = ped_place(body);
    bool npc = kind == PED_NPC, shifts = !positions_match(follower->ped_position, position),
         turns = must_turn(follower);
    bool animates = !npc && follower->ped_animated && gait.kind != follower->shown_gait;
    uint32_t rpcs = (uint32_t)shifts + turns + animates;
    // Nobody acknowledges an NPC's sync, and an actor costs only those who are near it.
    struct vicinity near = {position, followers.actor_range, follower->ped_world};
    enum onlookers onlookers = rpcs > 0 && !npc ? players_check_near(near, rpcs) : ONLOOKERS_NONE;
    if (onlookers == ONLOOKERS_FULL ||
        (onlookers == ONLOOKERS_READY && !rpc_budget_allows(&followers.budget, BUDGET_PACED, 0)))
        return false;
    follower->npc_due = false;
    follower_want(follower, 0, WANT_PED);

    follower->ped_heading = turns ? gait.heading : follower->ped_heading;
    follower->ped_position = shifts ? position : follower->ped_position;
    follower->shown_gait = animates ? gait.kind : follower->shown_gait;
    if (npc && follower->ped_animated)
        show_npc_gait(follower, &gait);

    uint64_t handle = follower->handle;
    int id = follower->ped_id;
    if (animates)
        server_ped_animate(false, id, NULL, gait_animation(gait.kind));
    if (turns && still_follows(handle, kind, id))
        server_ped_set_heading(npc, id, gait.heading);
    if (shifts && still_follows(handle, kind, id))
        server_ped_set_position(npc, id, position);
    if (onlookers == ONLOOKERS_READY) {
        followers_spend(BUDGET_PACED, 0);
        players_spend_near(near, rpcs);
    } else if (rpcs > 0) {
        followers.updates++;
    }
    return true;
}

void peds_send_npcs(void) {
    if (!followers.npcs_due)
        return;
    followers.npcs_due = false;
    // From the end, because a script that runs meanwhile fills each gap in the list from there.
    for (size_t i = followers.peds.count; i-- > 0;) {
        struct follower *follower = i < followers.peds.count ? followers.peds.items[i] : NULL;
        const struct body *body =
            follower && follower->npc_due ? followers.setup.body_by_handle(follower->handle) : NULL;
        if (body)
            ped_try_send(follower, body);
    }
}

void peds_check_some(void) {
    for (size_t i = 0; i < CHECKS_PER_TICK && i < followers.peds.count; i++) {
        struct follower *follower = followers.peds.items[followers.next_ped_check++ % followers.peds.count];
        if (!check_ped(follower) || followers.tick_time < follower->gait_time + STALE_SECONDS)
            continue;
        follower->gait_time = INFINITY;
        gait_halt(&follower->gait);
        const struct body *body = followers.setup.body_by_handle(follower->handle);
        if (body)
            queue_if_changed(follower, body);
    }
}

uint64_t npc_character(int id, vec3 *velocity) {
    const struct follower *follower = follower_in(&followers.by_ped, PED_NPC, id);
    if (follower)
        *velocity = follower->gait.stride.velocity;
    return follower ? follower->handle : 0;
}

bool ped_follows_character(enum server_entity_kind kind, int id) {
    return followers.peds.count > 0 && kind != SERVER_VEHICLE &&
           follower_in(&followers.by_ped, kind == SERVER_ACTOR ? PED_ACTOR : PED_NPC, id);
}

uint64_t ped_character(enum server_entity_kind kind, int id) {
    return follower_in(&followers.by_ped, kind == SERVER_ACTOR ? PED_ACTOR : PED_NPC, id)->handle;
}
