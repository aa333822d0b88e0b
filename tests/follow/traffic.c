#include "tests/follow/traffic.h"

static bool ends_update(const host_rpc_list *rpcs, size_t index) {
    const struct host_rpc *rpc = &rpcs->items[index], *next = index + 1 < rpcs->count ? rpc + 1 : NULL;
    if (rpc->kind == HOST_RPC_STOP)
        return false;
    if (!next || next->id != rpc->id)
        return true;
    return !(rpc->kind == HOST_RPC_SET_POSITION && next->kind == HOST_RPC_SET_ROTATION) &&
           !(rpc->kind == HOST_RPC_ACTOR_ANIMATION &&
             (next->kind == HOST_RPC_ACTOR_HEADING || next->kind == HOST_RPC_ACTOR_POSITION)) &&
           !(rpc->kind == HOST_RPC_ACTOR_HEADING && next->kind == HOST_RPC_ACTOR_POSITION);
}

struct traffic count_traffic(const host_rpc_list *rpcs, double from, double until) {
    struct traffic traffic = {0};
    int updates = 0;
    for (size_t first = 0, last = 0; last < rpcs->count; last++) {
        double time = rpcs->items[last].time;
        updates += ends_update(rpcs, last);
        for (; rpcs->items[first].time < time - 1; first++)
            updates -= ends_update(rpcs, first);
        traffic.most_updates = (int)max_of(traffic.most_updates, updates);
        traffic.most_rpcs = (int)max_of(traffic.most_rpcs, (double)(last - first + 1));
        if (time >= from && time <= until) {
            traffic.updates += ends_update(rpcs, last) / (until - from);
            traffic.rpcs += 1 / (until - from);
        }
    }
    return traffic;
}
