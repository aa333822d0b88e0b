#include "client-component/natives/filters.h"

#include "client-component/follow/followers.h"
#include "client-component/mirror/entities.h"
#include "client-component/mirror/shards.h"

enum { HIT_NONE = -1 };

uint64_t handle_of_entity(enum server_entity_kind kind, int id) {
    const struct mirror_body *body = entities_body(kind, id);
    if (body || kind == SERVER_VEHICLE)
        return body ? body->body.handle : 0;
    const struct follower *follower =
        follower_in(&followers.by_ped, kind == SERVER_ACTOR ? PED_ACTOR : PED_NPC, id);
    return follower ? follower->handle : 0;
}

struct query_filter filter_of_player(int id, const struct server_entity *player, uint32_t flags) {
    return (struct query_filter){player->world, player->interior, flags, handle_of_entity(SERVER_PLAYER, id),
                                 player->vehicle ? handle_of_entity(SERVER_VEHICLE, player->vehicle) : 0};
}

// One who sits in a vehicle has no body but that.
static const struct mirror_body *body_named(cell type, cell id) {
    struct server_entity player;
    switch (type) {
    case HIT_OBJECT:
    case HIT_STATIC:
        return mirror_by_id(id);
    case HIT_PLAYER:
        if (!entities_body(SERVER_PLAYER, id) && server_entity_get(SERVER_PLAYER, id, &player) &&
            player.vehicle)
            return entities_body(SERVER_VEHICLE, player.vehicle);
        return mirror_by_handle(handle_of_entity(SERVER_PLAYER, id));
    case HIT_VEHICLE:
        return entities_body(SERVER_VEHICLE, id);
    case HIT_ACTOR:
        return mirror_by_handle(handle_of_entity(SERVER_ACTOR, id));
    default:
        return NULL;
    }
}

static void ignore_party(struct query_filter *filter, struct party party) {
    filter->ignores = true;
    filter->ignored = party;
}

void ignore_entity(struct query_filter *filter, enum hit_type type, int id, uint64_t stand_in) {
    ignore_party(filter, (struct party){type, stand_in ? stand_in : handle_make(mirror_identity(), 0), id});
}

struct query_filter arg_passing(const struct server_call *call, int index, struct query_filter filter) {
    filter.through = (uint32_t)arg_int_or(call, index, 0);
    cell type = arg_int_or(call, index + 1, HIT_NONE), id = arg_int_or(call, index + 2, 0);
    if (type == HIT_NONE)
        return filter;
    bool entity = type == HIT_PLAYER || type == HIT_VEHICLE || type == HIT_ACTOR;
    const struct mirror_body *body = body_named(type, id);
    uint32_t identity;
    int own_id;
    if (body && !filter.skip) {
        // Every daemon knows this way. What an entity carries is passed only by its name.
        filter.skip = body->body.handle;
        if (entity && session_welcome()->filters)
            ignore_entity(&filter, (enum hit_type)type, id, body->foreign ? 0 : body->body.handle);
    } else if (body && entity && !body->foreign)
        ignore_entity(&filter, (enum hit_type)type, id, body->body.handle);
    else if (body)
        ignore_party(&filter, body_party(&body->body));
    else if (entity && shards_split_id(id, &identity, &own_id))
        ignore_party(&filter, (struct party){(enum hit_type)type, handle_make(identity, 0), own_id});
    else if (type == HIT_MAP)
        ignore_party(&filter, (struct party){HIT_MAP, 0, id});
    else if (type == HIT_WATER)
        filter.flags &= ~(uint32_t)COLLIDE_WATER;
    return filter;
}
