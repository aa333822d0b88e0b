// The streamer plugin, with one player who has every object.
//
// That player's object moves as a global one does. The plugin's own idea of the pose catches up only at every
// fiftieth tick, or when a script asks for it; and a move or a stop takes that idea as it finds it.
#include "tests/host/internal.h"

enum { TICKS_PER_UPDATE = 50 };

static struct dynamic_object *find(const struct host *host, int id) {
    return id >= 1 && (size_t)id <= host->dynamic_objects.count ? host->dynamic_objects.items[id - 1] : NULL;
}

const struct host_object *host_dynamic_object(const struct host *host, int id) {
    struct dynamic_object *dynamic = find(host, id);
    return dynamic ? &dynamic->object.shown : NULL;
}

int host_create_dynamic_object(struct host *host, int model, vec3 position, vec3 angles) {
    int id = 1;
    while (find(host, id))
        id++;
    if ((size_t)id > host->dynamic_objects.count)
        array_push(&host->dynamic_objects, NULL);
    struct dynamic_object *dynamic = host->dynamic_objects.items[id - 1] = allocate(1, sizeof *dynamic);
    dynamic->position = as_floats(position);
    dynamic->angles = as_floats(angles);
    dynamic->object.shown = (struct host_object){id, model, dynamic->position, dynamic->angles};
    host_set_dynamic_object_reach(host, id, -1, 300);
    object_created(host, &dynamic->object, true);
    return id;
}

void host_set_dynamic_object_reach(struct host *host, int id, int world, double stream_distance) {
    find(host, id)->world = world;
    find(host, id)->stream_distance = stream_distance;
}

void host_destroy_dynamic_object(struct host *host, int id) {
    if (find(host, id)) {
        record_rpc(host, (struct host_rpc){.kind = HOST_RPC_DESTROY, .id = id, .dynamic = true});
        free(host->dynamic_objects.items[id - 1]);
        host->dynamic_objects.items[id - 1] = NULL;
    }
}

static void catch_up(struct dynamic_object *dynamic) {
    if (!dynamic->moving)
        return;
    double elapsed = host_now(current) - dynamic->start;
    dynamic->moving = elapsed < dynamic->duration;
    double share = dynamic->moving ? elapsed / dynamic->duration : 1;
    dynamic->position = as_floats(v3_lerp(dynamic->from, dynamic->to, share));
    if (!v3_equal(dynamic->to_angles, v3_splat(-1000)))
        dynamic->angles = as_floats(v3_lerp(dynamic->from_angles, dynamic->to_angles, share));
}

static void start_from_here(struct dynamic_object *dynamic) {
    dynamic->from = dynamic->position;
    dynamic->from_angles = dynamic->angles;
    dynamic->start = host_now(current);
    dynamic->duration = trunc(1000 * v3_distance(dynamic->from, dynamic->to) / dynamic->speed) / 1000;
}

void streamer_advance(struct host *host, double seconds) {
    bool update = ++host->streamer_ticks % TICKS_PER_UPDATE == 0;
    ARRAY_EACH (dynamic, &host->dynamic_objects) {
        if (*dynamic)
            object_advance(&(*dynamic)->object, seconds);
        if (*dynamic && update)
            catch_up(*dynamic);
    }
}

// Natives

// The plugin insists on the exact number of arguments.
static struct dynamic_object *subject(const int32_t *params, int count) {
    if (params[0] != 4 * count)
        give_up("a native of the streamer got %d arguments, not %d", params[0] / 4, count);
    return find(current, params[1]);
}

static vec3 vector_at(const int32_t *params) {
    return v3(host_float(params[0]), host_float(params[1]), host_float(params[2]));
}

static int32_t write_vector(struct host_script *script, const int32_t *addresses, vec3 value) {
    for (int axis = 0; axis < 3; axis++)
        *script_cell(script, addresses[axis]) = host_cell((float)v3_get(value, axis));
    return 1;
}

static int32_t is_valid(UNUSED void *amx, const int32_t *params) {
    return subject(params, 1) != NULL;
}

static int32_t is_moving(UNUSED void *amx, const int32_t *params) {
    struct dynamic_object *dynamic = subject(params, 1);
    return dynamic && dynamic->moving;
}

static int32_t get_position(void *amx, const int32_t *params) {
    struct dynamic_object *dynamic = subject(params, 4);
    if (!dynamic)
        return 0;
    catch_up(dynamic);
    return write_vector(amx, params + 2, dynamic->position);
}

static int32_t get_angles(void *amx, const int32_t *params) {
    struct dynamic_object *dynamic = subject(params, 4);
    if (!dynamic)
        return 0;
    catch_up(dynamic);
    return write_vector(amx, params + 2, dynamic->angles);
}

static int32_t set_position(UNUSED void *amx, const int32_t *params) {
    struct dynamic_object *dynamic = subject(params, 4);
    if (!dynamic)
        return 0;
    dynamic->position = vector_at(params + 2);
    object_set_position(current, &dynamic->object, true, dynamic->position);
    if (dynamic->moving)
        start_from_here(dynamic);
    return 1;
}

static int32_t set_angles(UNUSED void *amx, const int32_t *params) {
    struct dynamic_object *dynamic = subject(params, 4);
    if (!dynamic)
        return 0;
    dynamic->angles = dynamic->from_angles = vector_at(params + 2);
    object_set_angles(current, &dynamic->object, true, dynamic->angles);
    return 1;
}

static int32_t move(UNUSED void *amx, const int32_t *params) {
    struct dynamic_object *dynamic = subject(params, 8);
    if (!dynamic || host_float(params[5]) == 0)
        return 0;
    if (dynamic->object.shown.attachment.attached)
        give_up("the streamer refuses to move an object that is attached");
    dynamic->moving = true;
    dynamic->to = vector_at(params + 2);
    dynamic->speed = host_float(params[5]);
    dynamic->to_angles = vector_at(params + 6);
    start_from_here(dynamic);
    object_stop(current, &dynamic->object, true);
    object_move(current, &dynamic->object, true, dynamic->to, dynamic->speed, dynamic->to_angles);
    return (int32_t)clamp(round(1000 * dynamic->duration), INT32_MIN, INT32_MAX);
}

static int32_t stop(UNUSED void *amx, const int32_t *params) {
    struct dynamic_object *dynamic = subject(params, 1);
    if (!dynamic || !dynamic->moving)
        return 0;
    dynamic->moving = false;
    object_stop(current, &dynamic->object, true);
    return 1;
}

static int32_t attach(const int32_t *params, bool vehicle) {
    struct dynamic_object *dynamic = subject(params, 8);
    if (!dynamic)
        return 0;
    if (dynamic->moving)
        give_up("the streamer refuses to attach an object that moves");
    dynamic->object.shown.attachment = (struct host_attachment){params[2] != NO_OBJECT, vehicle, params[2],
                                                                vector_at(params + 3), vector_at(params + 6)};
    object_created(current, &dynamic->object, true);
    return 1;
}

static int32_t attach_to_player(UNUSED void *amx, const int32_t *params) {
    return attach(params, false);
}

static int32_t attach_to_vehicle(UNUSED void *amx, const int32_t *params) {
    return attach(params, true);
}

static int32_t tick_rate(UNUSED void *amx, UNUSED const int32_t *params) {
    return TICKS_PER_UPDATE;
}

enum { E_STREAMER_STREAM_DISTANCE = 43, E_STREAMER_WORLD_ID = 48 };

static struct dynamic_object *data_subject(const int32_t *params, int count, int data) {
    subject(params, count);
    return params[1] == 0 && params[3] == data ? find(current, params[2]) : NULL;
}

static int32_t get_float_data(void *amx, const int32_t *params) {
    const struct dynamic_object *dynamic = data_subject(params, 4, E_STREAMER_STREAM_DISTANCE);
    if (dynamic)
        memcpy(script_cell(amx, params[4]), &(float){(float)dynamic->stream_distance}, sizeof(float));
    return dynamic != NULL;
}

static int32_t get_int_data(UNUSED void *amx, const int32_t *params) {
    const struct dynamic_object *dynamic = data_subject(params, 3, E_STREAMER_WORLD_ID);
    return dynamic ? dynamic->world : 0;
}

static int32_t get_array_length(UNUSED void *amx, const int32_t *params) {
    const struct dynamic_object *dynamic = data_subject(params, 3, E_STREAMER_WORLD_ID);
    return dynamic && dynamic->world >= 0;
}

void host_stream_dynamic_object(struct host *host, int id, int player_object) {
    find(host, id)->player_object = player_object;
}

static int32_t get_streamer_id(UNUSED void *amx, const int32_t *params) {
    subject(params, 3);
    for (int id = 1; (size_t)id <= current->dynamic_objects.count; id++)
        if (params[2] == 0 && find(current, id) && find(current, id)->player_object == params[3])
            return id;
    return 0;
}

void streamer_load(struct host *host) {
    static const struct native natives[] = {
        {"IsValidDynamicObject", is_valid},
        {"IsDynamicObjectMoving", is_moving},
        {"GetDynamicObjectPos", get_position},
        {"GetDynamicObjectRot", get_angles},
        {"SetDynamicObjectPos", set_position},
        {"SetDynamicObjectRot", set_angles},
        {"MoveDynamicObject", move},
        {"StopDynamicObject", stop},
        {"AttachDynamicObjectToPlayer", attach_to_player},
        {"AttachDynamicObjectToVehicle", attach_to_vehicle},
        {"Streamer_GetTickRate", tick_rate},
        {"Streamer_GetFloatData", get_float_data},
        {"Streamer_GetItemStreamerID", get_streamer_id},
        {"Streamer_GetIntData", get_int_data},
        {"Streamer_GetArrayDataLength", get_array_length},
    };
    for (size_t i = 0; i < COUNT_OF(natives); i++)
        host_add_native(host, natives[i].name, natives[i].function);
}
