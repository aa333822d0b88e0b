#include "daemon/inspect/inspect.h"

#include <inttypes.h>

const struct stored_body *requested_body(const struct request *request, const struct space *space,
                                         uint64_t handle) {
    const struct stored_body *entry = state_find(space->state, handle);
    if (!entry)
        request_refuse(request, FAILURE_NOT_FOUND, "there is no body %016" PRIx64, handle);
    return entry;
}

static const char *find_shard_name(const void *space, uint32_t identity) {
    const struct shard *shard = space_find_shard(space, identity);
    return shard ? shard->name.text : NULL;
}

struct shard_names shard_names_of(const struct space *space) {
    return (struct shard_names){find_shard_name, space};
}
