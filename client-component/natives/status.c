// The statistics, the connection, and the other shards.
#include "client-component/follow/follow.h"
#include "client-component/link/link.h"
#include "client-component/link/session.h"
#include "client-component/mirror/shards.h"
#include "client-component/natives/arguments.h"
#include "client-component/natives/natives.h"

static double server_seconds;

void status_add_seconds(double seconds) {
    server_seconds += seconds;
}

static cell get_stats(const struct server_call *call) {
    cell *refs[3];
    if (!arg_refs(call, 0, 3, refs))
        return false;
    *refs[0] = (cell)mirror_active_count();
    *refs[1] = (cell)(follow_update_count() & INT32_MAX);
    *refs[2] = float_result((server_seconds + session_daemon_seconds()) * 1000);
    return true;
}

static cell is_connected(const struct server_call *call) {
    (void)call;
    return link_is_up();
}

static cell did_query_fail(const struct server_call *call) {
    (void)call;
    return link_query_failed();
}

static bool put_shard_name(const struct server_call *call, int index, uint32_t identity) {
    return server_script_set_string(call->script, arg_int(call, index), arg_int(call, index + 1),
                                    shards_name(identity));
}

static cell get_shard_name(const struct server_call *call) {
    return put_shard_name(call, 0, mirror_identity());
}

static cell is_foreign_object(const struct server_call *call) {
    const struct mirror_body *body = arg_body(call, 0);
    return body && body->foreign;
}

static cell get_object_owner(const struct server_call *call) {
    const struct mirror_body *body = arg_body(call, 0);
    return body && put_shard_name(call, 1, handle_identity(body->body.handle));
}

static cell get_foreign_entity(const struct server_call *call) {
    uint32_t identity;
    int id;
    cell *ref;
    if (!shards_split_id(arg_int(call, 0), &identity, &id) || !arg_refs(call, 1, 1, &ref) ||
        !put_shard_name(call, 2, identity))
        return false;
    *ref = id;
    return true;
}

void add_status_natives(void) {
    static const struct server_native natives[] = {
        {"A3D_GetStats", get_stats, 3, false},
        {"A3D_IsConnected", is_connected, 0, false},
        {"A3D_DidQueryFail", did_query_fail, 0, true},
        {"A3D_GetShardName", get_shard_name, 2, false},
        {"A3D_IsForeignObject", is_foreign_object, 1, false},
        {"A3D_GetObjectOwner", get_object_owner, 3, false},
        {"A3D_GetForeignEntity", get_foreign_entity, 4, false},
    };
    server_add_natives(natives, COUNT_OF(natives));
}
