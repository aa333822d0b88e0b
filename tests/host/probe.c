// A component that is nothing but the binding: its hooks write to the log, and its natives hand the functions
// of server.h to a script. The same library runs on the stand-in host and on a real server.
#include "client-component/omp/peds.h"

#include "common/array.h"

#define SCRIPT call->script
#define ARG(index) call->args[index]
#define NATIVE(name) static cell name(const struct server_call *call)

static int ticks;

static vec3 vector_at(const cell *args) {
    return v3(cell_to_float(args[0]), cell_to_float(args[1]), cell_to_float(args[2]));
}

// Fills the array in argument `index`.
static cell give_numbers(const struct server_call *call, int index, const double *numbers, int count) {
    cell *cells = server_script_array(SCRIPT, ARG(index), count);
    for (int i = 0; cells && i < count; i++)
        cells[i] = cell_from_float((float)numbers[i]);
    return cells != NULL;
}

#define GIVE(index, ...) \
    give_numbers(call, index, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))
#define XYZ(vector) (vector).x, (vector).y, (vector).z

static const char *text_at(const struct server_call *call, int index) {
    static char text[64];
    return server_script_get_string(SCRIPT, ARG(index), text, sizeof text) ? text : "";
}

NATIVE(count_ticks) {
    (void)call;
    return ticks;
}

NATIVE(count_arguments) {
    return call->count;
}

NATIVE(serial) {
    return (cell)server_script_serial(SCRIPT);
}

NATIVE(is_loaded) {
    return server_script_find((uint32_t)ARG(0)) != NULL;
}

NATIVE(is_array) {
    return server_script_array(SCRIPT, ARG(0), ARG(1)) != NULL;
}

// (source[], limit, target[], size)
NATIVE(copy_string) {
    char text[64];
    return server_script_get_string(SCRIPT, ARG(0), text, (size_t)ARG(1)) &&
           server_script_set_string(SCRIPT, ARG(2), ARG(3), text);
}

// (name[], a, b, c)
NATIVE(call_public) {
    cell result;
    return server_call_public(SCRIPT, text_at(call, 0), &ARG(1), 3, &result) ? result : -1;
}

// (name[], args[], count, references)
NATIVE(call_native) {
    return server_call_native(text_at(call, 0), server_script_array(SCRIPT, ARG(1), ARG(2)), ARG(2),
                              (uint32_t)ARG(3));
}

// Each of these four is (key[], &value), and the last also has a size.
NATIVE(config_int) {
    return server_config_int(text_at(call, 0), server_script_ref(SCRIPT, ARG(1)));
}

NATIVE(config_float) {
    double value;
    enum server_config_result result = server_config_float(text_at(call, 0), &value);
    if (result == SERVER_CONFIG_FOUND)
        GIVE(1, value);
    return result;
}

NATIVE(config_bool) {
    bool value;
    enum server_config_result result = server_config_bool(text_at(call, 0), &value);
    if (result == SERVER_CONFIG_FOUND)
        *server_script_ref(SCRIPT, ARG(1)) = value;
    return result;
}

NATIVE(config_string) {
    char value[64];
    enum server_config_result result = server_config_string(text_at(call, 0), value, (size_t)ARG(2));
    if (result == SERVER_CONFIG_FOUND)
        server_script_set_string(SCRIPT, ARG(1), ARG(2), value);
    return result;
}

// (kind, ids[], size)
NATIVE(entity_ids) {
    const uint16_t *ids;
    cell count = (cell)server_entity_ids(ARG(0), &ids), *cells = server_script_array(SCRIPT, ARG(1), ARG(2));
    for (cell i = 0; i < count && i < ARG(2); i++)
        cells[i] = ids[i];
    return count;
}

// (kind, id, Float:fields[17])
NATIVE(entity) {
    struct server_entity e;
    vec3 position;
    return server_entity_get(ARG(0), ARG(1), &e) && server_entity_position(ARG(0), ARG(1), &position) &&
           v3_equal(position, e.position) &&
           GIVE(2, XYZ(e.position), XYZ(e.velocity), XYZ(e.rotation), e.rotation.w, e.world, e.interior,
                e.model, e.vehicle, e.state, e.npc, e.driven);
}

// (playerid, Float:fields[8])
NATIVE(camera) {
    struct server_camera c;
    return server_player_camera(ARG(0), &c) && GIVE(1, XYZ(c.position), XYZ(c.front), c.zoom, c.aspect_ratio);
}

// (model, kind, Float:value[3])
NATIVE(model_info) {
    vec3 value;
    return server_vehicle_model_info(ARG(0), ARG(1), &value) && GIVE(2, XYZ(value));
}

// (id, x, y, z, heading)
NATIVE(place_actor) {
    return server_ped_set_position(false, ARG(0), vector_at(&ARG(1))) &&
           server_ped_set_heading(false, ARG(0), cell_to_float(ARG(4)));
}

NATIVE(place_npc) {
    return server_npc_exists(ARG(0)) && server_ped_set_position(true, ARG(0), vector_at(&ARG(1))) &&
           server_ped_set_heading(true, ARG(0), cell_to_float(ARG(4)));
}

// (model, x, y, z)
NATIVE(create_object) {
    return server_object_create(ARG(0), vector_at(&ARG(1)), v3_splat(0), 150);
}

NATIVE(destroy_object) {
    return server_object_destroy(ARG(0));
}

// (id, x, y, z, speed, rx, ry, rz)
NATIVE(move_object) {
    return server_object_move(ARG(0), vector_at(&ARG(1)), cell_to_float(ARG(4)), vector_at(&ARG(5)));
}

// (id, x, y, z, rx, ry, rz)
NATIVE(place_object) {
    return server_object_stop(ARG(0)) && server_object_set_position(ARG(0), vector_at(&ARG(1))) &&
           server_object_set_angles(ARG(0), vector_at(&ARG(4)));
}

// (id, Float:fields[7])
NATIVE(object) {
    vec3 position, angles;
    return server_object_position(ARG(0), &position) && server_object_angles(ARG(0), &angles) &&
           GIVE(1, XYZ(position), XYZ(angles), server_object_is_moving(ARG(0)));
}

// (npc, x, y, z)
NATIVE(set_npc_velocity) {
    server_npc_set_stride(ARG(0), (struct server_stride){.velocity = vector_at(&ARG(1))});
    return true;
}

// (model, path[], size)
NATIVE(model_path) {
    char path[64];
    return server_custom_model_path(ARG(0), path, (size_t)ARG(2)) &&
           server_script_set_string(SCRIPT, ARG(1), ARG(2), path);
}

static const struct server_native natives[] = {
    {"Probe_Ticks", count_ticks, 0, -1},
    {"Probe_CountArguments", count_arguments, 2, -1},
    {"Probe_Serial", serial, 0, -1},
    {"Probe_IsLoaded", is_loaded, 1},
    {"Probe_IsArray", is_array, 2},
    {"Probe_CopyString", copy_string, 4},
    {"Probe_CallPublic", call_public, 4},
    {"Probe_CallNative", call_native, 4},
    {"Probe_ConfigInt", config_int, 2},
    {"Probe_ConfigFloat", config_float, 2},
    {"Probe_ConfigBool", config_bool, 2},
    {"Probe_ConfigString", config_string, 3},
    {"Probe_EntityIds", entity_ids, 3},
    {"Probe_Entity", entity, 3},
    {"Probe_Camera", camera, 2},
    {"Probe_ModelInfo", model_info, 3},
    {"Probe_PlaceActor", place_actor, 5},
    {"Probe_PlaceNPC", place_npc, 5},
    {"Probe_SetNPCVelocity", set_npc_velocity, 4},
    {"Probe_CreateObject", create_object, 4, SERVER_NO_OBJECT},
    {"Probe_DestroyObject", destroy_object, 1},
    {"Probe_MoveObject", move_object, 8},
    {"Probe_PlaceObject", place_object, 7},
    {"Probe_Object", object, 2},
    {"Probe_ModelPath", model_path, 3},
};

void component_start(void) {
    server_add_natives(natives, COUNT_OF(natives));
    server_log(SERVER_LOG_INFO, "start, with port %d and %d acks", server_port(), server_acks_limit());
}

void component_tick(void) {
    ticks++;
}

void component_script_loaded(struct server_script *script) {
    server_log(SERVER_LOG_INFO, "loaded %s %d",
               server_script_is_gamemode(script) ? "gamemode" : "filterscript", server_script_id(script));
}

void component_script_unloading(struct server_script *script) {
    server_log(SERVER_LOG_INFO, "unloading %d%s", server_script_id(script),
               server_call_public(script, "A3D_OnProbe", NULL, 0, NULL) ? ", and still callable" : "");
}

void component_reset(void) {
    bool created = server_object_create(1, v3_splat(0), v3_splat(0), 0) != SERVER_NO_OBJECT;
    server_log(SERVER_LOG_INFO, "reset%s", created ? ", with an object made too early" : "");
}

void component_object_destroyed(int object_id) {
    server_log(SERVER_LOG_INFO, "object %d was destroyed", object_id);
}

void component_stop(void) {
    const uint16_t *ids;
    vec3 position;
    bool reached = server_entity_ids(SERVER_ACTOR, &ids) > 0 || server_object_position(1, &position);
    server_log(SERVER_LOG_INFO, "stop%s", reached ? ", with the server still in reach" : "");
}
