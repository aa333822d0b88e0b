// Objects that one player has, and the events and counters of a player's connection.
#include "tests/host/internal.h"

static struct host_entity *player_with_id(const struct host *host, int id) {
    return id >= 0 && id < MAX_ENTITIES ? host->entities[PLAYER][id] : NULL;
}

static struct object *find(const struct host *host, int player, int id) {
    bool valid = player_with_id(host, player) && host->player_objects[player] && id >= 0 && id < MAX_OBJECTS;
    return valid ? host->player_objects[player][id] : NULL;
}

const struct host_object *host_player_object(const struct host *host, int player, int id) {
    const struct object *object = find(host, player, id);
    return object ? &object->shown : NULL;
}

int host_count_player_objects(const struct host *host, int player) {
    int count = 0;
    for (int id = 0; id < MAX_OBJECTS; id++)
        count += find(host, player, id) != NULL;
    return count;
}

int host_create_player_object(struct host *host, int player, int model, vec3 position, vec3 angles) {
    if (!host->player_objects[player])
        host->player_objects[player] = allocate(MAX_OBJECTS, sizeof(struct object *));
    struct object **own = host->player_objects[player];
    int id = host->lowest_free_id[player] > 0 ? host->lowest_free_id[player] : 1;
    while (id < object_id_limit(host) && own[id])
        id++;
    host->lowest_free_id[player] = id;
    while (id < object_id_limit(host) && (own[id] || host->objects[id]))
        id++;
    if (id == object_id_limit(host))
        return NO_OBJECT;
    struct object *object = own[id] = allocate(1, sizeof *object);
    *object = (struct object){
        {id, model, as_floats(position), as_floats(angles)}, .personal = true, .owner = player};
    host->players_with_id[id]++;
    object_created(host, object, false);
    return id;
}

static void release(struct host *host, struct object *object) {
    int id = object->shown.id;
    if (object->advancing) {
        host->advancing.items[host->advancing.count - 1]->advancing = object->advancing;
        array_swap_remove(&host->advancing, object->advancing - 1);
    }
    host->player_objects[object->owner][id] = NULL;
    host->players_with_id[id]--;
    if (id < host->lowest_free_id[object->owner])
        host->lowest_free_id[object->owner] = id;
    free(object);
}

void host_destroy_player_object(struct host *host, int player, int id) {
    struct object *object = find(host, player, id);
    if (!object)
        return;
    struct host_rpc rpc = {.kind = HOST_RPC_DESTROY, .id = id, .personal = true, .player = player};
    release(host, object);
    record_rpc(host, rpc);
}

void player_objects_clear(struct host *host, int player) {
    for (int id = 0; host->player_objects[player] && id < MAX_OBJECTS; id++)
        if (host->player_objects[player][id])
            release(host, host->player_objects[player][id]);
    free(host->player_objects[player]);
    host->player_objects[player] = NULL;
}

void player_objects_advance(struct host *host, double seconds) {
    for (size_t i = host->advancing.count; i-- > 0;) {
        struct object *object = host->advancing.items[i];
        object_advance(object, seconds);
        if (object->shown.moving)
            continue;
        host->advancing.items[host->advancing.count - 1]->advancing = object->advancing;
        array_swap_remove(&host->advancing, i);
        object->advancing = 0;
    }
}

// Events

struct event_arguments {
    int count;
    void **list;
};

void raise_event(struct host *host, const char *name, void **arguments, int count) {
    struct host *outer = enter(host);
    ARRAY_EACH (handler, &host->event_handlers)
        if (strcmp(handler->name, name) == 0)
            ((bool (*)(struct event_arguments *))handler->function)(
                &(struct event_arguments){count, arguments});
    leave(outer);
}

void host_shoot_object(struct host *host, struct host_entity *player, int id) {
    struct object *global = host->objects[id], *object = global ? global : find(host, player->id, id);
    int weapon = 24;
    float offset = 0;
    if (object)
        raise_event(host, global ? "onPlayerShotObject" : "onPlayerShotPlayerObject",
                    (void *[]){&player, &object, &weapon, &offset, &offset, &offset}, 6);
}

CAPI(bool, Event_AddHandler, const char *name, UNUSED int priority, method function) {
    array_push(&current->event_handlers, (struct event_handler){name, function});
    return true;
}

CAPI(bool, Event_RemoveHandler, UNUSED const char *name, UNUSED int priority, method function) {
    if (current->capi_freed)
        give_up("the component removed a handler after $CAPI was freed");
    for (size_t i = current->event_handlers.count; i-- > 0;)
        if (current->event_handlers.items[i].function == function)
            array_swap_remove(&current->event_handlers, i);
    return true;
}

// $CAPI

#define OWNED UNUSED const struct host_entity *player, struct object *object

CAPI(struct object *, PlayerObject_Create, const struct host_entity *player, int model, float x, float y,
     float z, float rx, float ry, float rz, float draw_distance, int *id) {
    *id = host_create_player_object(capi_host(), player->id, model, v3(x, y, z), v3(rx, ry, rz));
    struct object *object = find(current, player->id, *id);
    if (object)
        object->shown.draw_distance = draw_distance;
    return object;
}

CAPI(struct object *, PlayerObject_FromID, const struct host_entity *player, int id) {
    return find(capi_host(), player->id, id);
}

CAPI(bool, PlayerObject_Destroy, OWNED) {
    host_destroy_player_object(capi_host(), object->owner, object->shown.id);
    return true;
}

CAPI(int, PlayerObject_Move, OWNED, float x, float y, float z, float speed, float rx, float ry, float rz) {
    if (!object->advancing) {
        array_push(&capi_host()->advancing, object);
        object->advancing = current->advancing.count;
    }
    object_move(capi_host(), object, false, v3(x, y, z), speed, v3(rx, ry, rz));
    return 0;
}

CAPI(bool, PlayerObject_Stop, OWNED) {
    object_stop(capi_host(), object, false);
    return true;
}

CAPI(bool, PlayerObject_SetPos, OWNED, float x, float y, float z) {
    object_set_position(capi_host(), object, false, v3(x, y, z));
    return true;
}

CAPI(bool, PlayerObject_SetRot, OWNED, float x, float y, float z) {
    object_set_angles(capi_host(), object, false, v3(x, y, z));
    return true;
}

CAPI(bool, PlayerObject_SetNoCameraCollision, OWNED) {
    object_created(capi_host(), object, false);
    return true;
}

CAPI(bool, PlayerObject_GetPos, OWNED, float *x, float *y, float *z) {
    return give_vector(object->shown.position, x, y, z);
}

CAPI(int, PlayerObject_GetID, OWNED) {
    return object->shown.id;
}

CAPI(int, PlayerObject_GetModel, OWNED) {
    return object->shown.model;
}

CAPI(bool, PlayerObject_IsMoving, OWNED) {
    return object->shown.moving;
}

CAPI(int, Player_GetPing, const struct host_entity *player) {
    return player->ping;
}

CAPI(bool, Player_GetLastShotVectors, const struct host_entity *player, float *x, float *y, float *z,
     float *hit_x, float *hit_y, float *hit_z) {
    return give_vector(player->shot_origin, x, y, z) && give_vector(player->shot_point, hit_x, hit_y, hit_z);
}

CAPI(bool, Player_GetKeys, const struct host_entity *player, int *keys, int *up_down, int *left_right) {
    *keys = *left_right = 0;
    *up_down = player->walks ? -128 : 0;
    return true;
}

struct text_buffer {
    unsigned capacity, length;
    char *data;
};

CAPI(int, Player_GetNetworkStats, const struct host_entity *player, struct text_buffer *buffer) {
    int length =
        player->network_stats
            ? player->network_stats(player->network_context, buffer->data, buffer->capacity)
            : snprintf(buffer->data, buffer->capacity,
                       "Messages in Send buffer: 0\nMessages waiting for ack: 0\nMessages resent: 0\n"
                       "Inst. KBits per second: 0.0\n");
    buffer->length = (unsigned)length;
    return length;
}
