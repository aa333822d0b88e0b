#include "daemon/inspect/inspect.h"

#include "http/server.h"

#include <inttypes.h>

struct peer_inspection *inspection_of_peer(struct connection *connection) {
    if (!connection->inspection)
        connection->inspection = allocate(1, sizeof(struct peer_inspection));
    return connection->inspection;
}

struct space_inspection *inspection_of_space(struct space *space) {
    if (!space->inspection)
        space->inspection = allocate(1, sizeof(struct space_inspection));
    return space->inspection;
}

struct space *requested_space(const struct request *request) {
    if (!request->connection->space)
        request_refuse(request, FAILURE_NOT_FOUND, "the space has closed, or none was picked with `watch`");
    return request->connection->space;
}

const struct scene_body *requested_body(const struct request *request, const struct space *space,
                                        uint64_t handle) {
    uint32_t index = scene_find(space->scene, handle);
    if (index != SCENE_NO_BODY)
        return scene_body_at(space->scene, index);
    request_refuse(request, FAILURE_NOT_FOUND, "there is no body %016" PRIx64, handle);
    return NULL;
}

static const char *find_shard_name(const void *space, uint32_t identity) {
    const struct shard *shard = space_find_shard(space, identity);
    return shard ? shard->name.text : NULL;
}

struct shard_names shard_names_of(const struct space *space) {
    return (struct shard_names){find_shard_name, space};
}

static void finish_deferred(struct job *job, bool ran) {
    struct deferred *deferred = (struct deferred *)job;
    struct connection *connection = request_connection(&deferred->request);
    if (connection && connection->inspection)
        inspection_of_peer(connection)->jobs--;
    if (!ran)
        request_refuse(&deferred->request, FAILURE_NOT_FOUND, "the space has closed");
    else if (connection)
        deferred->answer(deferred);
    free(deferred);
}

void *deferred_create(const struct request *request, struct space *space, size_t size) {
    struct peer_inspection *peer = inspection_of_peer(request->connection);
    if (peer->jobs == PEER_JOBS_LIMIT) {
        request_refuse(request, FAILURE_LIMIT, "%d requests of this peer already wait for a step",
                       PEER_JOBS_LIMIT);
        return NULL;
    }
    peer->jobs++;
    struct deferred *deferred = allocate(1, size);
    *deferred = (struct deferred){.job.finish = finish_deferred, .request = *request, .space = space};
    return deferred;
}

static void forget_peer(void *context, struct connection *connection) {
    (void)context;
    struct peer_inspection *peer = connection->inspection;
    if (!peer)
        return;
    ghosts_stop(connection);
    if (peer->recorder)
        recorder_lose_peer(peer->recorder);
    free(peer);
    connection->inspection = NULL;
}

static void forget_space(void *context, struct space *space) {
    (void)context;
    struct space_inspection *inspection = space->inspection;
    if (!inspection)
        return;
    ARRAY_EACH (watcher, &inspection->ghost_watchers)
        inspection_of_peer(*watcher)->haunting = NULL;
    array_free(&inspection->ghost_watchers);
    if (inspection->recorder)
        recorder_lose_space(inspection->recorder);
    free(inspection);
    space->inspection = NULL;
}

static void close_metrics(void *metrics) {
    if (metrics)
        http_close(metrics);
}

bool inspect_start(struct daemon *daemon, struct error *error) {
    static request_handler *const handlers[METHOD_UNKNOWN] = {
        [METHOD_STATUS] = handle_status,
        [METHOD_WATCH] = handle_watch,
        [METHOD_FIND_BODIES] = handle_find_bodies,
        [METHOD_INSPECT] = handle_inspect,
        [METHOD_CONTACTS] = handle_contacts,
        [METHOD_EXPLAIN_RAY] = handle_explain_ray,
        [METHOD_READ_MAP] = handle_read_map,
        [METHOD_READ_MODEL] = handle_read_model,
        [METHOD_SPAWN] = handle_spawn,
        [METHOD_WRITE] = handle_write,
        [METHOD_PACE] = handle_pace,
        [METHOD_RECORD] = handle_record,
        [METHOD_STOP_RECORDING] = handle_stop_recording,
    };
    for (size_t method = 0; method < COUNT_OF(handlers); method++)
        if (handlers[method])
            daemon->handlers[method] = handlers[method];

    daemon->hooks = (struct daemon_hooks){.connection_closed = forget_peer,
                                          .connection_drained = ghosts_resume,
                                          .space_closed = forget_space,
                                          .reported = ghosts_forward,
                                          .stopping = close_metrics};
    if (!daemon->settings.metrics[0])
        return true;
    daemon->hooks.context = metrics_listen(daemon, error);
    return daemon->hooks.context != NULL;
}
