// Models and surfaces.
#include "client-component/local/models.h"
#include "client-component/local/custom_models.h"
#include "client-component/local/local_map.h"
#include "client-component/local/solids.h"
#include "client-component/local/spelling.h"
#include "client-component/natives/native.h"

NATIVE(A3D_GetModelBoundingBox, 7, false) {
    vec3 angles = arg_vec3_or(call, 7, v3_splat(0));
    const struct model_info *info = models_find(arg_int(call, 0), MODEL_FIXED);
    if (!info || !info->has_bounds || !v3_finite(angles))
        return false;
    aabb box =
        aabb_transform(aabb_make(info->min, info->max), transform_make(v3_splat(0), quat_from_euler(angles)));
    return PUT(call, 1, VECTOR_CELLS(box.min), VECTOR_CELLS(box.max));
}

NATIVE(A3D_GetModelBoundingSphere, 5, false) {
    const struct model_info *info = models_find(arg_int(call, 0), MODEL_FIXED);
    return info && info->has_bounds &&
           PUT(call, 1, VECTOR_CELLS(info->centre), cell_from_float(info->radius));
}

NATIVE(A3D_GetModelPhysics, 5, false) {
    const struct model_info *info = models_find(arg_int(call, 0), MODEL_FIXED);
    return info && info->has_physics &&
           PUT(call, 1, cell_from_float(info->mass), cell_from_float(info->bounce),
               cell_from_float(info->buoyancy), cell_from_float(info->damping));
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

NATIVE(A3D_LoadModel, 2, MODEL_NO_FILE) {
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
    solids_look_again();
    return result;
}

static struct material_info ask_material(cell row) {
    const struct map *map = local_map_as_last_known();
    struct material_info info;
    if (!map)
        return link_call(METHOD_MATERIAL, &(struct material_request){row}, &info) ? info
                                                                                  : (struct material_info){0};
    const struct map_surface *surface = map_surface_at(map, row);
    link_set_query_failed(false);
    return surface ? (struct material_info){true, surface->name, surface->flags} : (struct material_info){0};
}

NATIVE(A3D_GetMaterialName, 3, false) {
    struct material_info info = ask_material(arg_int(call, 0));
    return info.found &&
           server_script_set_string(call->script, arg_int(call, 1), arg_int(call, 2), info.name);
}

NATIVE_ROW(A3D_GetMaterialFlags, 1, 0, (cell)ask_material(arg_int(call, 0)).flags);
NATIVE_ROW(A3D_IsMapLoaded, 0, false, session_welcome()->map_checksum != 0);
