// Objects that one player has. Nothing announces their end, so each call looks its object up again.
#include "client-component/omp/binding.h"

struct found {
    capi_handle player, object;
};

static bool find(struct server_player player, int id, struct found *found) {
    found->player = players_find(player);
    found->object = found->player ? capi.PlayerObject_FromID(found->player, id) : NULL;
    return found->object;
}

int server_object_id_limit(void) {
    bool artwork = false, old_clients = true;
    server_config_bool("artwork.enable", &artwork);
    server_config_bool("network.allow_037_clients", &old_clients);
    return artwork && !old_clients ? SERVER_MAX_OBJECTS : SERVER_MAX_OBJECTS / 2;
}

int server_player_object_create(struct server_player player, int model, vec3 position, vec3 angles,
                                double draw_distance) {
    capi_handle owner = players_find(player);
    int id = SERVER_NO_OBJECT;
    return owner && capi.PlayerObject_Create(owner, model, position.x, position.y, position.z, angles.x,
                                             angles.y, angles.z, draw_distance, &id)
               ? id
               : SERVER_NO_OBJECT;
}

bool server_player_object_get(struct server_player player, int id, struct server_player_object *object) {
    struct found it;
    if (!find(player, id, &it))
        return false;
    float x = 0, y = 0, z = 0;
    capi.PlayerObject_GetPos(it.player, it.object, &x, &y, &z);
    *object = (struct server_player_object){capi.PlayerObject_GetModel(it.player, it.object), v3(x, y, z),
                                            capi.PlayerObject_IsMoving(it.player, it.object)};
    return true;
}

void server_player_object_destroy(struct server_player player, int id) {
    struct found it;
    if (find(player, id, &it))
        capi.PlayerObject_Destroy(it.player, it.object);
}

void server_player_object_move(struct server_player player, int id, vec3 target, double speed, vec3 angles) {
    struct found it;
    if ((float)speed > 0 && find(player, id, &it))
        capi.PlayerObject_Move(it.player, it.object, target.x, target.y, target.z, speed, angles.x, angles.y,
                               angles.z);
}

void server_player_object_place(struct server_player player, int id, bool stop, vec3 position, vec3 angles) {
    struct found it;
    if (stop && find(player, id, &it))
        capi.PlayerObject_Stop(it.player, it.object);
    if (find(player, id, &it))
        capi.PlayerObject_SetPos(it.player, it.object, position.x, position.y, position.z);
    if (find(player, id, &it))
        capi.PlayerObject_SetRot(it.player, it.object, angles.x, angles.y, angles.z);
}

void server_player_object_recreate(struct server_player player, int id) {
    struct found it;
    if (find(player, id, &it))
        capi.PlayerObject_SetNoCameraCollision(it.player, it.object);
}
