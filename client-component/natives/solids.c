// What a3d_solid.inc tells of objects, and asks about their statics. Most start with `objectid` and
// `dynamic`.
#include "client-component/local/solids.h"
#include "client-component/natives/native.h"

static struct solid_name arg_name(const struct server_call *call) {
    return (struct solid_name){arg_int(call, 0), arg_int(call, 1) != 0};
}

// `worlds`, `interiors` and their two sizes in a row. False if either array is not the script's.
static bool arg_layers(const struct server_call *call, int index, struct solid_layers *layers) {
    cell worlds = arg_int(call, index + 2), interiors = arg_int(call, index + 3);
    *layers = (struct solid_layers){arg_array(call, index, worlds), arg_array(call, index + 1, interiors),
                                    worlds > 0 ? (size_t)worlds : 0, interiors > 0 ? (size_t)interiors : 0};
    return (layers->worlds || worlds <= 0) && (layers->interiors || interiors <= 0);
}

NATIVE(A3D_SolidAdd, 14, false) {
    struct solid_name name = arg_name(call);
    struct solid_layers layers;
    if (!arg_layers(call, 10, &layers) || (!name.dynamic && !server_object_watch(name.id)))
        return false;
    struct solid *solid = solids_add(name, call->script, arg_vec3(call, 3), arg_vec3(call, 6));
    if (!solid)
        return false;
    solid_describe(solid, arg_int(call, 2), layers);
    solid_set_wanted(solid, arg_int(call, 9));
    return true;
}

// A native that does `action` to `solid`, and gives whether there is one.
#define ON_SOLID(name, min_args, action)                   \
    NATIVE(name, min_args, false) {                        \
        struct solid *solid = solids_find(arg_name(call)); \
        if (solid)                                         \
            (action);                                      \
        return solid != NULL;                              \
    }                                                      \
    struct server_native

ON_SOLID(A3D_SolidRemove, 2, solids_remove(arg_name(call)));
ON_SOLID(A3D_SolidEnable, 3, solid_set_wanted(solid, arg_int(call, 2)));
ON_SOLID(A3D_SolidAttach, 3, solid_set_attached(solid, arg_int(call, 2)));
ON_SOLID(A3D_SolidPlace, 5, solid_set_position(solid, arg_vec3(call, 2)));
ON_SOLID(A3D_SolidRotate, 5, solid_set_angles(solid, arg_vec3(call, 2)));
ON_SOLID(A3D_SolidMove, 9, solid_move(solid, arg_vec3(call, 2), arg_float(call, 5), arg_vec3(call, 6)));
ON_SOLID(A3D_SolidHalt, 5, solid_halt(solid, arg_vec3(call, 2)));

NATIVE(A3D_SolidChange, 7, false) {
    struct solid *solid = solids_find(arg_name(call));
    struct solid_layers layers;
    if (!solid || !arg_layers(call, 3, &layers))
        return false;
    solid_describe(solid, arg_int(call, 2), layers);
    return true;
}

NATIVE(A3D_SolidRemoveAll, 1, false) {
    solids_remove_dynamic(arg_int(call, 0) ? 0 : server_script_serial(call->script));
    return true;
}

NATIVE(A3D_SolidOutlive, 1, false) {
    solids_set_outliving(server_script_serial(call->script), arg_int(call, 0));
    return true;
}

NATIVE(A3D_GetObjectStatic, 3, NO_BODY_ID) {
    const struct solid *solid = solids_find(arg_name(call));
    const struct mirror_body *body = solid ? solid_body(solid, (uint32_t)arg_int(call, 2)) : NULL;
    return body ? body->id : NO_BODY_ID;
}

NATIVE(A3D_GetStaticObject, 3, false) {
    const struct mirror_body *body = arg_body(call, 0);
    const struct solid *solid = body ? solids_find_by_body(body->body.handle) : NULL;
    return solid && PUT(call, 1, solid_name_of(solid).id, solid_name_of(solid).dynamic);
}
