// What a viewer needs: a space's frames, the moves of its objects, and the geometry.
#include "daemon/inspect/inspect.h"
#include "daemon/inspect/status.h"
#include "daemon/space/observers.h"

enum { MAP_SLICE_BYTES = 256 << 10 };

void handle_watch(const struct request *request) {
    const struct watch_request *watch = request->params;
    struct space_peer *peer = peer_of(request->connection);
    if (peer->shard) {
        request_refuse(request, FAILURE_DENIED, "a shard keeps the space that it greeted with");
        return;
    }
    struct space *space = space_for_request(request, watch->space);
    if (!space)
        return;
    reply_space_status(request, space);
    observer_enter(peer, space, watch->frames, watch->ghosts);
}

void handle_read_map(const struct request *request) {
    const struct map *map = peer_of(request->connection)->spaces->map;
    uint64_t offset = ((const struct slice_request *)request->params)->offset;
    struct map_slice slice = {map_info(map)->size};
    if (offset < slice.size) {
        slice.data.data = (const uint8_t *)map_image(map) + offset;
        slice.data.size =
            slice.size - offset < MAP_SLICE_BYTES ? (size_t)(slice.size - offset) : MAP_SLICE_BYTES;
    }
    request_reply(request, &slice);
}

void handle_read_model(const struct request *request, struct space *space) {
    const struct space_models *models = space->state->models;
    uint64_t index = ((const struct slice_request *)request->params)->offset;
    struct custom_model model = {0};
    if (index < space_models_custom_count(models))
        model = space_models_custom_at(models, (size_t)index);
    request_reply(request, &model);
}
