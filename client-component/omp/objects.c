// The global objects that a3d made, and those of scripts that it watches.
#include "client-component/omp/binding.h"

// By id. The server announces each destruction, so these handles never dangle.
static capi_handle ours[SERVER_MAX_OBJECTS];
static capi_handle watched[SERVER_MAX_OBJECTS];
static int id_limit, watched_limit;

// The server's own reset may come after ours, and would take new objects along.
static bool resetting;

capi_handle objects_find(int id) {
    return binding_running && id >= 0 && id < SERVER_MAX_OBJECTS ? ours[id] : NULL;
}

int objects_id_of(capi_handle object) {
    for (int id = 0; id < id_limit; id++)
        if (ours[id] == object)
            return id;
    return SERVER_NO_OBJECT;
}

void objects_on_destroyed(capi_handle object) {
    for (int id = 0; id < watched_limit; id++) {
        if (watched[id] == object) {
            watched[id] = NULL;
            component_object_destroyed(id);
            return;
        }
    }
    int id = objects_id_of(object);
    if (id == SERVER_NO_OBJECT)
        return;
    ours[id] = NULL;
    component_object_destroyed(id);
}

void objects_on_reset(void) {
    memset(ours, 0, sizeof ours);
    memset(watched, 0, sizeof watched);
    id_limit = watched_limit = 0;
    resetting = true;
}

void objects_on_tick(void) {
    resetting = false;
}

bool server_object_watch(int id) {
    if (!binding_running || id < 0 || id >= SERVER_MAX_OBJECTS || ours[id])
        return false;
    watched[id] = capi.Object_FromID(id);
    if (watched[id] && id >= watched_limit)
        watched_limit = id + 1;
    return watched[id];
}

int server_object_create(int model, vec3 position, vec3 angles, double draw_distance) {
    if (!binding_running || resetting)
        return SERVER_NO_OBJECT;
    int id = -1;
    capi_handle object = capi.Object_Create(model, position.x, position.y, position.z, angles.x, angles.y,
                                            angles.z, draw_distance, &id);
    if (!object)
        return SERVER_NO_OBJECT;
    if (id < 0 || id >= SERVER_MAX_OBJECTS) {
        capi.Object_Destroy(object);
        return SERVER_NO_OBJECT;
    }
    ours[id] = object;
    if (id >= id_limit)
        id_limit = id + 1;
    return id;
}

bool server_object_destroy(int id) {
    capi_handle object = objects_find(id);
    if (!object)
        return false;
    ours[id] = NULL;
    return capi.Object_Destroy(object);
}

bool server_object_move(int id, vec3 target, double speed, vec3 angles) {
    capi_handle object = objects_find(id);
    if (!object || !((float)speed > 0))
        return false;
    capi.Object_Move(object, target.x, target.y, target.z, speed, angles.x, angles.y, angles.z);
    return true;
}

bool server_object_stop(int id) {
    capi_handle object = objects_find(id);
    return object && capi.Object_Stop(object);
}

bool server_object_set_position(int id, vec3 position) {
    capi_handle object = objects_find(id);
    return object && capi.Object_SetPos(object, position.x, position.y, position.z);
}

bool server_object_set_angles(int id, vec3 angles) {
    capi_handle object = objects_find(id);
    return object && capi.Object_SetRot(object, angles.x, angles.y, angles.z);
}

bool server_object_position(int id, vec3 *position) {
    capi_handle object = objects_find(id);
    if (object)
        *position = capi_vector(capi.Object_GetPos, object);
    return object;
}

bool server_object_angles(int id, vec3 *angles) {
    capi_handle object = objects_find(id);
    if (object)
        *angles = capi_vector(capi.Object_GetRot, object);
    return object;
}

bool server_object_is_moving(int id) {
    capi_handle object = objects_find(id);
    return object && capi.Object_IsMoving(object);
}

bool server_object_recreate(int id) {
    capi_handle object = objects_find(id);
    return object && capi.Object_SetNoCameraCollision(object);
}
