// Global objects, kept and moved in floats as the server does, and the record of RPCs.
#include "tests/host/internal.h"

#include "common/rotation.h"

#include <limits.h>

#define KEEP_ANGLE (-1000.0)

struct open_send {
    struct host_rpc rpc;
    const struct open_send *outer;
};

void record_rpc(struct host *host, struct host_rpc rpc) {
    rpc.time = host_now(host);
    array_push(&host->rpcs, rpc);
    if (!host->send_callback)
        return;
    struct open_send send = {rpc, host->innermost_send};
    host->innermost_send = &send;
    host->send_callback(&rpc, host->send_context);
    host->innermost_send = send.outer;
}

void host_on_send(struct host *host, void (*callback)(const struct host_rpc *rpc, void *context),
                  void *context) {
    host->send_callback = callback;
    host->send_context = context;
}

bool host_is_sending(const struct host *host, bool dynamic, int id) {
    for (const struct open_send *send = host->innermost_send; send; send = send->outer) {
        enum host_rpc_kind kind = send->rpc.kind;
        bool of_ped = kind == HOST_RPC_ACTOR_POSITION || kind == HOST_RPC_ACTOR_HEADING ||
                      kind == HOST_RPC_ACTOR_ANIMATION || kind == HOST_RPC_NPC_SYNC;
        if (!of_ped && !send->rpc.personal && send->rpc.dynamic == dynamic && (id < 0 || id == send->rpc.id))
            return true;
    }
    return false;
}

host_rpc_list *host_rpcs(struct host *host) {
    return &host->rpcs;
}

int host_count_rpcs(const struct host *host, enum host_rpc_kind kind) {
    int count = 0;
    for (size_t i = 0; i < host->rpcs.count; i++)
        count += host->rpcs.items[i].kind == kind;
    return count;
}

// What one object does

static void send(struct host *host, const struct object *object, bool dynamic, enum host_rpc_kind kind) {
    const struct host_object *shown = &object->shown;
    struct host_rpc rpc = {.kind = kind,
                           .id = shown->id,
                           .dynamic = dynamic,
                           .model = shown->model,
                           .position = shown->position,
                           .angles = shown->angles,
                           .personal = object->personal,
                           .player = object->owner};
    if (kind == HOST_RPC_MOVE) {
        rpc.target = shown->target;
        rpc.angles = shown->target_angles;
        rpc.speed = shown->speed;
    }
    record_rpc(host, rpc);
}

void object_created(struct host *host, struct object *object, bool dynamic) {
    send(host, object, dynamic, HOST_RPC_CREATE);
}

void object_stop(struct host *host, struct object *object, bool dynamic) {
    object->shown.moving = false;
    send(host, object, dynamic, HOST_RPC_STOP);
}

void object_move(struct host *host, struct object *object, bool dynamic, vec3 target, double speed,
                 vec3 angles) {
    struct host_object *shown = &object->shown;
    if (shown->moving)
        object_stop(host, object, dynamic);
    shown->moving = true;
    shown->target = target;
    shown->speed = speed;
    shown->target_angles = v3(angles.x <= KEEP_ANGLE ? shown->angles.x : angles.x,
                              angles.y <= KEEP_ANGLE ? shown->angles.y : angles.y,
                              angles.z <= KEEP_ANGLE ? shown->angles.z : angles.z);
    double distance = v3_distance(shown->position, target);
    object->turn_speed =
        distance > 0 ? v3_distance(shown->angles, shown->target_angles) * speed / distance : 0;
    send(host, object, dynamic, HOST_RPC_MOVE);
}

void object_set_position(struct host *host, struct object *object, bool dynamic, vec3 position) {
    object->shown.position = position;
    send(host, object, dynamic, HOST_RPC_SET_POSITION);
}

// The server passes these angles through a quaternion, and may come out with another triple.
static vec3 canonical_angles(vec3 angles) {
    return as_floats(quat_to_euler(quat_from_euler(angles)));
}

void object_set_angles(struct host *host, struct object *object, bool dynamic, vec3 angles) {
    object->shown.angles = canonical_angles(angles);
    send(host, object, dynamic, HOST_RPC_SET_ROTATION);
}

// Rounding at every tick is what keeps a tiny move far from the origin from ever ending.
static vec3 step_towards(vec3 from, vec3 to, double length) {
    double distance = v3_distance(from, to);
    return distance > 0 ? as_floats(v3_lerp(from, to, length / distance)) : from;
}

void object_advance(struct object *object, double seconds) {
    struct host_object *shown = &object->shown;
    if (!shown->moving)
        return;
    if (shown->speed * seconds >= v3_distance(shown->position, shown->target)) {
        shown->moving = false;
        shown->position = shown->target;
        shown->angles = shown->target_angles;
    } else {
        shown->position = step_towards(shown->position, shown->target, shown->speed * seconds);
        shown->angles = step_towards(shown->angles, shown->target_angles, object->turn_speed * seconds);
    }
}

// The pool

static struct object *find(const struct host *host, int id) {
    return id >= 0 && id < MAX_OBJECTS ? host->objects[id] : NULL;
}

const struct host_object *host_object(const struct host *host, int id) {
    struct object *object = find(host, id);
    return object ? &object->shown : NULL;
}

int host_count_objects(const struct host *host) {
    int count = 0;
    for (int id = 0; id < MAX_OBJECTS; id++)
        count += host->objects[id] != NULL;
    return count;
}

int host_create_object(struct host *host, int model, vec3 position, vec3 angles) {
    int id = 1;
    while (host->objects[id] || host->players_with_id[id] > 0)
        if (++id == object_id_limit(host))
            return NO_OBJECT;
    struct object *object = host->objects[id] = allocate(1, sizeof *object);
    object->shown = (struct host_object){id, model, as_floats(position), as_floats(angles)};
    dispatch(host, &host->object_pool.dispatcher, 0, object);
    object_created(host, object, false);
    return id;
}

static void release(struct host *host, int id) {
    dispatch(host, &host->object_pool.dispatcher, 1, host->objects[id]);
    free(host->objects[id]);
    host->objects[id] = NULL;
}

void host_destroy_object(struct host *host, int id) {
    if (id >= 0 && host_is_sending(host, false, id))
        give_up("object %d was destroyed inside a call that still uses it", id);
    if (find(host, id)) {
        send(host, host->objects[id], false, HOST_RPC_DESTROY);
        release(host, id);
    }
}

void objects_clear(struct host *host) {
    for (int player = 0; player < MAX_ENTITIES; player++)
        player_objects_clear(host, player);
    for (int id = 0; id < MAX_OBJECTS; id++)
        if (host->objects[id])
            release(host, id);
}

void objects_advance(struct host *host, double seconds) {
    player_objects_advance(host, seconds);
    for (int id = 0; id < MAX_OBJECTS; id++)
        if (host->objects[id])
            object_advance(host->objects[id], seconds);
}

void host_add_custom_model(struct host *host, int model, const char *dff) {
    array_push(&host->custom_models, (struct custom_model){model, strdup(dff)});
}

// $CAPI

CAPI(struct object *, Object_Create, int model, float x, float y, float z, float rx, float ry, float rz,
     float draw_distance, int *id) {
    struct object *object =
        find(current, host_create_object(capi_host(), model, v3(x, y, z), v3(rx, ry, rz)));
    if (object) {
        object->shown.draw_distance = draw_distance;
        *id = object->shown.id;
    }
    return object;
}

CAPI(struct object *, Object_FromID, int id) {
    return find(capi_host(), id);
}

CAPI(bool, Object_Destroy, struct object *object) {
    host_destroy_object(capi_host(), object->shown.id);
    return true;
}

CAPI(int, Object_Move, struct object *object, float x, float y, float z, float speed, float rx, float ry,
     float rz) {
    object_move(capi_host(), object, false, v3(x, y, z), speed, v3(rx, ry, rz));
    double milliseconds = 1000 * v3_distance(object->shown.position, object->shown.target) / speed;
    return fabs(milliseconds) < INT_MAX ? (int)milliseconds : INT_MIN;
}

CAPI(bool, Object_Stop, struct object *object) {
    object_stop(capi_host(), object, false);
    return true;
}

CAPI(bool, Object_SetPos, struct object *object, float x, float y, float z) {
    object_set_position(capi_host(), object, false, v3(x, y, z));
    return true;
}

CAPI(bool, Object_SetRot, struct object *object, float x, float y, float z) {
    object_set_angles(capi_host(), object, false, v3(x, y, z));
    return true;
}

// The server sends the object again, with its materials.
CAPI(bool, Object_SetNoCameraCollision, struct object *object) {
    object_created(capi_host(), object, false);
    return true;
}

CAPI(bool, Object_GetPos, struct object *object, float *x, float *y, float *z) {
    return give_vector(object->shown.position, x, y, z);
}

CAPI(bool, Object_GetRot, struct object *object, float *x, float *y, float *z) {
    return give_vector(canonical_angles(object->shown.angles), x, y, z);
}

CAPI(bool, Object_IsMoving, struct object *object) {
    return object->shown.moving;
}

struct counted_text {
    unsigned length;
    const char *data;
};

CAPI(bool, CustomModel_GetPath, int model, struct counted_text *dff, struct counted_text *txd) {
    *dff = *txd = (struct counted_text){0};
    ARRAY_EACH (custom, &capi_host()->custom_models)
        if (custom->model == model)
            *dff = (struct counted_text){(unsigned)strlen(custom->dff), custom->dff};
    return dff->data;
}
