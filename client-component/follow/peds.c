#include "client-component/follow/peds.h"

#include "client-component/follow/players.h"
#include "common/rotation.h"

#define PED_HEIGHT 1.8
#define SAME_HEADING 1.0 // Degrees.

enum { CHECKS_PER_TICK = 8 };

bool ped_exists(enum ped_kind kind, int id) {
    vec3 position;
    return kind == PED_NPC ? server_npc_exists(id) : server_entity_position(SERVER_ACTOR, id, &position);
}

bool ped_attach(struct follower *follower, const struct body *body, enum ped_kind kind, int id) {
    struct follower *previous = follower_in(&followers.by_ped, kind, id);
    if (previous)
        ped_detach(previous);
    ped_detach(follower);
    if (!table_try_reserve(&followers.by_ped, followers.peds.count + 1) ||
        !array_try_push(&followers.peds, follower))
        return false;
    table_try_set(&followers.by_ped, index_key(kind, id), follower->slot);
    follower->ped_kind = kind;
    follower->ped_id = id;
    follower->ped_index = (uint32_t)followers.peds.count - 1;
    follower->ped_heading = -1;
    follower->ped_position = v3_splat(2 * COORDINATE_LIMIT); // Far from anywhere, so it goes early.
    ped_offer(follower, body);
    return true;
}

void ped_detach(struct follower *follower) {
    if (follower->ped_kind == PED_NONE)
        return;
    table_remove(&followers.by_ped, index_key(follower->ped_kind, follower->ped_id));
    followers.peds.items[followers.peds.count - 1]->ped_index = follower->ped_index;
    array_swap_remove(&followers.peds, follower->ped_index);
    follower->ped_kind = PED_NONE;
    follower->npc_due = false;
    follower_want(follower, 0, WANT_PED);
}

// A ped has one height, so with a character of another their feet meet rather than their centres.
static vec3 ped_place(const struct body *body) {
    return v3_add(body->position, v3(0, 0, (PED_HEIGHT - body->shape.size.z) / 2));
}

// Negative if it need not turn.
static double new_heading(const struct follower *follower, const struct body *body) {
    if (body->input.x == 0 && body->input.y == 0)
        return -1;
    double heading = wrap_degrees(atan2(-body->input.x, body->input.y) / RADIANS_PER_DEGREE);
    double change = fabs(heading - follower->ped_heading);
    return follower->ped_heading < 0 || min_of(change, 360 - change) > SAME_HEADING ? heading : -1;
}

void ped_offer(struct follower *follower, const struct body *body) {
    if (positions_match(follower->ped_position, ped_place(body)) && new_heading(follower, body) < 0)
        return;
    if (follower->ped_kind == PED_NPC)
        follower->npc_due = followers.npcs_due = true;
    else
        follower_want(follower, WANT_PED, 0);
}

bool ped_try_send(struct follower *follower, const struct body *body) {
    vec3 position = ped_place(body);
    double heading = new_heading(follower, body);
    bool shifts = !positions_match(follower->ped_position, position), turns = heading >= 0;
    uint32_t rpcs = (uint32_t)shifts + turns;
    // Nobody acknowledges an NPC's sync, and an actor costs only those who are near it.
    struct vicinity near = {position, followers.actor_range, -1};
    struct server_entity actor;
    if (follower->ped_kind == PED_ACTOR && server_entity_get(SERVER_ACTOR, follower->ped_id, &actor))
        near.world = actor.world;
    enum onlookers onlookers =
        rpcs > 0 && follower->ped_kind == PED_ACTOR ? players_check_near(near, rpcs) : ONLOOKERS_NONE;
    if (onlookers == ONLOOKERS_FULL ||
        (onlookers == ONLOOKERS_READY && !rpc_budget_allows(&followers.budget, BUDGET_PACED, 0)))
        return false;
    follower->npc_due = false;
    follower_want(follower, 0, WANT_PED);

    follower->ped_heading = turns ? heading : follower->ped_heading;
    follower->ped_position = shifts ? position : follower->ped_position;

    uint64_t handle = follower->handle;
    int id = follower->ped_id;
    bool npc = follower->ped_kind == PED_NPC, exists = true;
    if (turns)
        exists = server_ped_set_heading(npc, id, heading);
    if (shifts && (follower = follower_find(handle)) && follower->ped_kind != PED_NONE &&
        follower->ped_id == id)
        exists = server_ped_set_position(npc, id, position);
    if (!exists && (follower = follower_find(handle)))
        ped_detach(follower);
    if (exists && onlookers == ONLOOKERS_READY) {
        followers_spend(BUDGET_PACED, 0);
        players_spend_near(near, rpcs);
    } else if (exists && rpcs > 0) {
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
        if (!ped_exists(follower->ped_kind, follower->ped_id))
            ped_detach(follower);
    }
}

bool ped_follows_character(enum server_entity_kind kind, int id) {
    return followers.peds.count > 0 && kind != SERVER_VEHICLE &&
           follower_in(&followers.by_ped, kind == SERVER_ACTOR ? PED_ACTOR : PED_NPC, id);
}
