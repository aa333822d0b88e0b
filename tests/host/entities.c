// Players, NPCs, vehicles and actors, and what $CAPI reports of them.
#include "tests/host/internal.h"

#include "common/rotation.h"

#include <stdio.h>

enum { MAX_PLAYERS = 1000, MAX_ACTORS = 1000, FIRST_VEHICLE_MODEL = 400, LAST_VEHICLE_MODEL = 611 };

static struct host_entity *add(struct host *host, enum entity_kind kind, int id, int step, int end,
                               struct host_entity fields) {
    while (host->entities[kind][id])
        if ((id += step) == end)
            give_up("the server has no room for another such entity");
    struct host_entity *entity = host->entities[kind][id] = allocate(1, sizeof *entity);
    *entity = fields;
    entity->id = id;
    array_push(&host->all_entities, entity);
    dispatch(host, &host->entity_pools[kind].dispatcher, 0, entity);
    return entity;
}

struct host_entity *host_add_player(struct host *host, vec3 position) {
    return add(host, PLAYER, 0, 1, MAX_PLAYERS,
               (struct host_entity){.position = position, .state = HOST_ON_FOOT});
}

struct vector {
    float x, y, z;
};

static void set_npc_velocity(struct host_entity *npc, struct vector velocity, bool shifts) {
    if (shifts)
        give_up("this would shift the NPC, and then zero its velocity");
    npc->synced_velocity = v3(velocity.x, velocity.y, velocity.z);
}

static const method npc_methods[] = {[25] = (method)set_npc_velocity};

struct host_entity *host_add_npc(struct host *host, vec3 position) {
    return add(host, PLAYER, MAX_PLAYERS - 1, -1, -1,
               (struct host_entity){npc_methods, .position = position, .state = HOST_ON_FOOT, .npc = true});
}

struct host_entity *host_add_vehicle(struct host *host, int model, vec3 position) {
    return add(host, VEHICLE, 1, 1, MAX_ENTITIES, (struct host_entity){.position = position, .model = model});
}

struct host_entity *host_add_actor(struct host *host, vec3 position) {
    return add(host, ACTOR, 0, 1, MAX_ACTORS, (struct host_entity){.position = position});
}

void host_put_in_vehicle(struct host_entity *player, struct host_entity *vehicle, bool as_driver) {
    player->state = as_driver ? HOST_DRIVER : HOST_PASSENGER;
    player->vehicle = vehicle->id;
    player->position = vehicle->position;
    if (as_driver)
        vehicle->driver = player;
}

void host_remove_entity(struct host *host, struct host_entity *entity) {
    if (host->entities[PLAYER][entity->id] == entity) {
        if (host->phase == HOST_RUNNING)
            raise_event(host, "onPlayerDisconnect", (void *[]){&entity, &(int){1}}, 2);
        player_objects_clear(host, entity->id);
    }
    for (int kind = 0; kind < ENTITY_KINDS; kind++) {
        if (host->entities[kind][entity->id] == entity) {
            dispatch(host, &host->entity_pools[kind].dispatcher, 1, entity);
            host->entities[kind][entity->id] = NULL;
        }
    }
    for (size_t i = host->all_entities.count; i-- > 0;) {
        if (host->all_entities.items[i]->driver == entity)
            host->all_entities.items[i]->driver = NULL;
        if (host->all_entities.items[i] == entity)
            array_swap_remove(&host->all_entities, i);
    }
    free(entity);
}

void entities_clear(struct host *host, enum entity_kind kind) {
    for (int id = 0; id < MAX_ENTITIES; id++)
        if (host->entities[kind][id])
            host_remove_entity(host, host->entities[kind][id]);
}

void entities_advance(struct host *host, double seconds) {
    ARRAY_EACH (entity, &host->all_entities)
        if ((*entity)->travels)
            (*entity)->position = v3_add_scaled((*entity)->position, (*entity)->velocity, seconds);
}

void host_set_vehicle_model_info(struct host *host, int model, int kind, vec3 value) {
    array_push(&host->model_infos, (struct model_info){model, kind, value});
}

// $CAPI

#define ENTITY const struct host_entity *entity
#define VECTOR_OUT float *x, float *y, float *z

static struct host_entity *find(enum entity_kind kind, int id) {
    return id >= 0 && id < MAX_ENTITIES ? capi_host()->entities[kind][id] : NULL;
}

// Clients report metres per fiftieth of a second, and NPCs metres per millisecond.
static bool give_velocity(vec3 velocity, bool npc, VECTOR_OUT) {
    return give_vector(v3_scale(velocity, npc ? 0.001 : 0.02), x, y, z);
}

// Conjugated, and with a sign that nobody may rely on.
static bool give_rotation(ENTITY, float *w, VECTOR_OUT) {
    quat q = quat_from_euler(entity->angles);
    double sign = entity->id % 2 ? -1 : 1;
    *w = (float)(sign * q.w);
    return give_vector(v3_scale(v3(q.x, q.y, q.z), -sign), x, y, z);
}

#define GETTER(result, name, value) \
    CAPI(result, name, ENTITY) {    \
        return value;               \
    }
#define VECTOR_GETTER(name, value)          \
    CAPI(bool, name, ENTITY, VECTOR_OUT) {  \
        return give_vector(value, x, y, z); \
    }

GETTER(int, Player_GetID, entity->id)
GETTER(int, Player_GetVirtualWorld, entity->world)
GETTER(int, Player_GetInterior, entity->interior)
GETTER(int, Player_GetState, (int)entity->state)
GETTER(int, Player_GetVehicleID, entity->vehicle)
GETTER(bool, Player_IsNPC, entity->npc)
GETTER(float, Player_GetCameraZoom, (float)entity->camera_zoom)
GETTER(float, Player_GetCameraAspectRatio, (float)entity->camera_aspect_ratio)
GETTER(int, Vehicle_GetVirtualWorld, entity->world)
GETTER(int, Vehicle_GetInterior, entity->interior)
GETTER(int, Vehicle_GetModel, entity->model)
GETTER(bool, Vehicle_IsDead, entity->wrecked)
GETTER(void *, Vehicle_GetDriver, entity->driver)
GETTER(int, Actor_GetVirtualWorld, entity->world)
GETTER(float, Actor_GetFacingAngle, (float)wrap_degrees(entity->angles.z))
VECTOR_GETTER(Player_GetPos, entity->position)
VECTOR_GETTER(Player_GetCameraPos, entity->camera_position)
VECTOR_GETTER(Player_GetCameraFrontVector, entity->camera_front)
VECTOR_GETTER(Vehicle_GetPos, entity->position)
VECTOR_GETTER(Actor_GetPos, entity->position)

CAPI(void *, Player_FromID, int id) {
    return find(PLAYER, id);
}

CAPI(void *, Vehicle_FromID, int id) {
    return find(VEHICLE, id);
}

CAPI(void *, Actor_FromID, int id) {
    return find(ACTOR, id);
}

CAPI(void *, NPC_FromID, int id) {
    struct host_entity *player = find(PLAYER, id);
    return player && player->npc ? player : NULL;
}

CAPI(bool, Player_GetVelocity, ENTITY, VECTOR_OUT) {
    return give_velocity(entity->state == HOST_ON_FOOT ? entity->velocity : v3_splat(0), entity->npc, x, y,
                         z);
}

CAPI(bool, Vehicle_GetVelocity, ENTITY, VECTOR_OUT) {
    return give_velocity(entity->velocity, entity->driver && entity->driver->npc, x, y, z);
}

CAPI(bool, Player_GetRotationQuat, ENTITY, float *w, VECTOR_OUT) {
    return give_rotation(entity, w, x, y, z);
}

CAPI(bool, Vehicle_GetRotationQuat, ENTITY, float *w, VECTOR_OUT) {
    return give_rotation(entity, w, x, y, z);
}

CAPI(bool, Vehicle_GetModelInfo, int model, int kind, VECTOR_OUT) {
    bool sized = kind == 1 && model >= FIRST_VEHICLE_MODEL && model <= LAST_VEHICLE_MODEL;
    vec3 value = sized ? v3(2, 5, 1.5) : v3_splat(0);
    ARRAY_EACH (info, &capi_host()->model_infos)
        if (info->model == model && info->kind == kind)
            value = info->value;
    return give_vector(value, x, y, z);
}

static bool send(ENTITY, enum host_rpc_kind kind) {
    record_rpc(capi_host(),
               (struct host_rpc){
                   .kind = kind, .id = entity->id, .position = entity->position, .angles = entity->angles});
    return true;
}

CAPI(bool, Actor_SetPos, struct host_entity *actor, float x, float y, float z) {
    actor->position = v3(x, y, z);
    return send(actor, HOST_RPC_ACTOR_POSITION);
}

CAPI(bool, Actor_SetFacingAngle, struct host_entity *actor, float heading) {
    actor->angles.z = heading;
    return send(actor, HOST_RPC_ACTOR_HEADING);
}

CAPI(bool, NPC_SetPos, struct host_entity *npc, float x, float y, float z) {
    npc->position = v3(x, y, z);
    return send(npc, HOST_RPC_NPC_SYNC);
}

CAPI(bool, NPC_SetFacingAngle, struct host_entity *npc, float heading) {
    npc->angles.z = heading;
    return send(npc, HOST_RPC_NPC_SYNC);
}

GETTER(bool, NPC_IsMoving, entity->moved_by_script)
GETTER(void *, NPC_GetEnteringVehicle, entity->entering)
GETTER(void *, NPC_GetVehicle, find(VEHICLE, entity->vehicle))

CAPI(bool, NPC_GetKeys, ENTITY, uint16_t *up_down, uint16_t *left_right, uint16_t *keys) {
    *up_down = (uint16_t)entity->up_down;
    *left_right = 0;
    *keys = entity->keys;
    return true;
}

CAPI(bool, NPC_SetKeys, struct host_entity *npc, uint16_t up_down, UNUSED uint16_t left_right,
     uint16_t keys) {
    npc->up_down = (int16_t)up_down;
    npc->keys = keys;
    return true;
}

#define PLAYING \
    UNUSED float blend, UNUSED bool loop, UNUSED bool lock_x, UNUSED bool lock_y, UNUSED bool freeze

CAPI(bool, NPC_SetAnimation, struct host_entity *npc, int index, PLAYING, int time) {
    npc->animation = index;
    npc->animation_time = time;
    return true;
}

CAPI(bool, NPC_GetAnimation, ENTITY, int *index, float *blend, bool *loop, bool *lock_x, bool *lock_y,
     bool *freeze, int *time) {
    *index = entity->animation;
    *time = entity->animation_time;
    *blend = 0;
    *loop = *lock_x = *lock_y = *freeze = false;
    return true;
}

CAPI(bool, NPC_ResetAnimation, struct host_entity *npc) {
    npc->animation = npc->animation_time = 0;
    return true;
}

CAPI(bool, Actor_ApplyAnimation, struct host_entity *actor, const char *name, const char *library, PLAYING,
     UNUSED int time) {
    snprintf(actor->animation_name, sizeof actor->animation_name, "%s/%s", library, name);
    return send(actor, HOST_RPC_ACTOR_ANIMATION);
}

CAPI(bool, Actor_ClearAnimations, struct host_entity *actor) {
    actor->animation_name[0] = 0;
    return send(actor, HOST_RPC_ACTOR_ANIMATION);
}
