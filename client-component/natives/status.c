// The statistics, the connection, and the other shards.
#include "client-component/natives/status.h"
#include "client-component/follow/follow.h"
#include "client-component/mirror/shards.h"
#include "client-component/natives/native.h"

static double server_seconds;

void status_add_seconds(double seconds) {
    server_seconds += seconds;
}

NATIVE(A3D_GetStats, 3, false) {
    return PUT(call, 0, (cell)mirror_active_count(), (cell)(follow_update_count() & INT32_MAX),
               cell_from_float((server_seconds + session_daemon_seconds()) * 1000));
}

NATIVE_ROW(A3D_IsConnected, 0, false, link_is_up());
NATIVE_ROW(A3D_DidQueryFail, 0, true, link_query_failed());

NATIVE(A3D_Reload, 0, false) {
    struct reload_report empty;
    return link_call(METHOD_RELOAD, &(struct reload_request){0}, &empty);
}

static bool put_shard_name(const struct server_call *call, int index, uint32_t identity) {
    return server_script_set_string(call->script, arg_int(call, index), arg_int(call, index + 1),
                                    shards_name(identity));
}

NATIVE_ROW(A3D_GetShardName, 2, false, put_shard_name(call, 0, mirror_identity()));

NATIVE(A3D_IsForeignObject, 1, false) {
    const struct mirror_body *body = arg_body(call, 0);
    return body && body->foreign;
}

NATIVE(A3D_GetObjectOwner, 3, false) {
    const struct mirror_body *body = arg_body(call, 0);
    return body && put_shard_name(call, 1, handle_identity(body->body.handle));
}

NATIVE(A3D_GetForeignEntity, 4, false) {
    uint32_t identity;
    int id;
    return shards_split_id(arg_int(call, 0), &identity, &id) && put_cells(call, 1, NULL, 1) &&
           put_shard_name(call, 2, identity) && PUT(call, 1, id);
}
