// What a viewer needs: a space's frames, the ghosts of its objects, and the geometry.
#include "daemon/inspect/inspect.h"

enum { MAP_SLICE_BYTES = 256 << 10 };

void ghosts_stop(struct connection *connection) {
    struct peer_inspection *peer = inspection_of_peer(connection);
    if (!peer->haunting)
        return;
    struct space_inspection *inspection = inspection_of_space(peer->haunting);
    size_t index = 0;
    while (inspection->ghost_watchers.items[index] != connection)
        index++;
    array_swap_remove(&inspection->ghost_watchers, index);
    space_want_reports(peer->haunting, false);
    peer->haunting = NULL;
}

void ghosts_forward(void *context, struct shard *shard, const struct move_report *reports, size_t count) {
    (void)context;
    const struct space_inspection *inspection = shard->space->inspection;
    if (!inspection || count == 0)
        return;
    ARRAY_EACH (watcher, &inspection->ghost_watchers) {
        struct peer_inspection *peer = inspection_of_peer(*watcher);
        struct ghost_news news = {shard->identity, {reports, count}, peer->missed_ghosts};
        peer->missed_ghosts =
            connection_is_full(*watcher) || !connection_notify(*watcher, METHOD_GHOSTS, &news);
    }
}

void ghosts_resume(void *context, struct connection *connection) {
    (void)context;
    struct peer_inspection *peer = connection->inspection;
    if (peer && peer->missed_ghosts)
        peer->missed_ghosts =
            !connection_notify(connection, METHOD_GHOSTS, &(struct ghost_news){.gap = true});
}

void handle_watch(const struct request *request) {
    const struct watch_request *wish = request->params;
    struct connection *connection = request->connection;
    if (connection->shard) {
        request_refuse(request, FAILURE_DENIED, "a shard keeps the space that it greeted with");
        return;
    }
    struct error error;
    struct space *space = space_find(connection, wish->space, &error);
    if (!space) {
        request_refuse(request, FAILURE_NOT_FOUND, "%s", error.text);
        return;
    }
    ghosts_stop(connection);
    reply_space_status(request, space);
    space_observe(connection, space, wish->frames);
    if (wish->ghosts) {
        inspection_of_peer(connection)->haunting = space;
        struct space_inspection *inspection = inspection_of_space(space);
        array_push(&inspection->ghost_watchers, connection);
        space_want_reports(space, true);
    }
}

void handle_read_map(const struct request *request) {
    const struct map *map = request->daemon->map;
    uint64_t offset = ((const struct slice_request *)request->params)->offset;
    struct map_slice slice = {map_info(map)->size};
    if (offset < slice.size) {
        slice.data.data = (const uint8_t *)map_image(map) + offset;
        slice.data.size =
            slice.size - offset < MAP_SLICE_BYTES ? (size_t)(slice.size - offset) : MAP_SLICE_BYTES;
    }
    request_reply(request, &slice);
}

void handle_read_model(const struct request *request) {
    const struct space *space = requested_space(request);
    if (!space)
        return;
    const struct space_models *catalogue = scene_catalogue(space->scene);
    uint64_t index = ((const struct slice_request *)request->params)->offset;
    struct custom_model model = {0};
    if (index < space_models_custom_count(catalogue))
        model = space_models_custom_at(catalogue, (size_t)index);
    request_reply(request, &model);
}
