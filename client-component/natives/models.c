// Models and surfaces.
#include "client-component/local/models.h"
#include "client-component/local/custom_models.h"
#include "client-component/local/local_map.h"
#include "client-component/local/queries.h"
#include "client-component/local/spelling.h"
#include "client-component/natives/query_natives.h"
#include "common/rotation.h"

static cell get_bounding_box(const struct server_call *call) {
    vec3 angles = arg_vec3_or(call, 7, v3_splat(0));
    const struct model_info *info = queries_fixed_model(arg_int(call, 0));
    cell *refs[6];
    if (!info || !info->has_bounds || !v3_finite(angles) || !arg_refs(call, 1, 6, refs))
        return false;
    aabb box =
        aabb_transform(aabb_make(info->min, info->max), transform_make(v3_splat(0), quat_from_euler(angles)));
    store_vec3(refs, box.min);
    store_vec3(refs + 3, box.max);
    return true;
}

static cell get_bounding_sphere(const struct server_call *call) {
    const struct model_info *info = queries_fixed_model(arg_int(call, 0));
    cell *refs[4];
    if (!info || !info->has_bounds || !arg_refs(call, 1, 4, refs))
        return false;
    store_vec3(refs, info->centre);
    *refs[3] = float_result(info->radius);
    return true;
}

static cell get_physics(const struct server_call *call) {
    const struct model_info *info = queries_fixed_model(arg_int(call, 0));
    cell *refs[4];
    if (!info || !info->has_physics || !arg_refs(call, 1, 4, refs))
        return false;
    store_vec3(refs, v3(info->mass, info->bounce, info->buoyancy));
    *refs[3] = float_result(info->damping);
    return true;
}

// Players' text can end up in a file name, so it may not leave the folder.
static bool path_among_models(char *name, char *path, size_t size) {
    for (char *at = name; *at; at++)
        if (*at == '\\')
            *at = '/';
    for (const char *part = name; part; part = strchr(part, '/')) {
        part += *part == '/';
        if (strncmp(part, "..", 2) == 0 && (part[2] == '/' || !part[2]))
            return false;
    }
    char folder[512] = "models";
    server_config_string("artwork.models_path", folder, sizeof folder);
    return (size_t)snprintf(path, size, "%s/%s", folder, name) < size;
}

static cell load_model(const struct server_call *call) {
    cell model = arg_int(call, 0);
    char name[512], path[1024];
    if (model >= 0 || !server_script_get_string(call->script, arg_int(call, 1), name, sizeof name) ||
        !path_among_models(name, path, sizeof path)) {
        server_log(SERVER_LOG_WARNING,
                   "A3D_LoadModel takes a negative id (not %d) and a file inside the models folder",
                   (int)model);
        return MODEL_NO_FILE;
    }
    spell_as_on_disk(path);
    enum model_load result = custom_model_load(model, path);
    models_expire(model);
    return result;
}

static struct material_info ask_material(cell row) {
    const struct map *map = local_map_if_current();
    struct material_info info;
    if (!map)
        return link_call(METHOD_MATERIAL, &(struct material_request){row}, &info) ? info
                                                                                  : (struct material_info){0};
    const struct map_surface *surface = map_surface_at(map, row);
    link_set_query_failed(false);
    return surface ? (struct material_info){true, surface->name, surface->flags} : (struct material_info){0};
}

static cell get_material_name(const struct server_call *call) {
    struct material_info info = ask_material(arg_int(call, 0));
    return info.found &&
           server_script_set_string(call->script, arg_int(call, 1), arg_int(call, 2), info.name);
}

static cell get_material_flags(const struct server_call *call) {
    return (cell)ask_material(arg_int(call, 0)).flags;
}

static cell is_map_loaded(const struct server_call *call) {
    (void)call;
    return link_welcome()->map_checksum != 0;
}

void add_model_natives(void) {
    static const struct server_native natives[] = {
        {"A3D_GetModelBoundingBox", get_bounding_box, 7, false},
        {"A3D_GetModelBoundingSphere", get_bounding_sphere, 5, false},
        {"A3D_GetModelPhysics", get_physics, 5, false},
        {"A3D_LoadModel", load_model, 2, MODEL_NO_FILE},
        {"A3D_GetMaterialName", get_material_name, 3, false},
        {"A3D_GetMaterialFlags", get_material_flags, 1, 0},
        {"A3D_IsMapLoaded", is_map_loaded, 0, false},
    };
    server_add_natives(natives, COUNT_OF(natives));
}
