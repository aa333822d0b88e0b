// The figures of the daemon, its spaces and their shards.
#include "daemon/inspect/inspect.h"

#include "common/system.h"

static struct shard_status describe_shard(const struct shard *shard) {
    const struct connection *connection = shard->connection;
    const struct subscriber *subscriber = shard->subscriber;
    return (struct shard_status){
        .identity = shard->identity,
        .name = shard->name.text,
        .space = shard->space->name.text,
        .connected = connection != NULL,
        .origin = connection ? connection->origin : "",
        .age = system_now() - shard->joined,
        .bodies = shard->bodies,
        .entities = shard->entities,
        .commands = shard->commands,
        .refusals = shard->refusals,
        .budget = shard->budget,
        .waiting_bodies = subscriber ? (uint32_t)subscriber_waiting_bodies(subscriber) : 0,
        .waiting_events = subscriber ? (uint32_t)subscriber_waiting_events(subscriber) : 0,
        .waiting_bytes = connection ? connection_backlog(connection) : 0,
    };
}

static enum space_state state_of(const struct space *space, const struct step_statistics *statistics) {
    if (statistics->paused)
        return SPACE_STATE_PAUSED;
    if (space_is_frozen(space))
        return SPACE_STATE_FROZEN;
    return statistics->idle ? SPACE_STATE_IDLE : SPACE_STATE_RUNNING;
}

// The result points into `shards`, which must have room for the space's.
static struct space_status describe_space(const struct space *space, shard_status_list *shards) {
    const struct step_statistics *statistics = stepper_statistics(space->stepper);
    const struct space_inspection *inspection = space->inspection;
    size_t first = shards->count;
    ARRAY_EACH (shard, &space->shards)
        array_push(shards, describe_shard(*shard));
    return (struct space_status){
        .id = space->id,
        .name = space->name.text,
        .shared = space->shared,
        .state = state_of(space, statistics),
        .step = statistics->step,
        .dropped_steps = statistics->dropped_steps,
        .bodies = scene_body_count(space->scene),
        .awake = statistics->active,
        .busy = statistics->busy,
        .last_step = statistics->last_step,
        .waiting_commands = (uint32_t)statistics->orders,
        .removals = (uint32_t)map_removals_count(scene_records(space->scene)->removals),
        .recording = inspection && inspection->recorder,
        .shards = {space->shards.count ? shards->items + first : NULL, space->shards.count},
    };
}

void reply_space_status(const struct request *request, const struct space *space) {
    shard_status_list shards = {0};
    struct space_status status = describe_space(space, &shards);
    request_reply(request, &status);
    array_free(&shards);
}

static double seconds_of(uv_timeval_t time) {
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

void census_take(struct census *census, const struct daemon *daemon, space_test *is_visible,
                 const void *context) {
    *census = (struct census){0};
    size_t shard_count = 0;
    ARRAY_EACH (space, &daemon->spaces)
        shard_count += (*space)->shards.count;
    array_reserve(&census->shards, shard_count);
    ARRAY_EACH (space, &daemon->spaces)
        if (is_visible(context, *space))
            array_push(&census->spaces, describe_space(*space, &census->shards));

    uv_rusage_t usage = {0};
    size_t memory = 0;
    uv_getrusage(&usage);
    uv_resident_set_memory(&memory);
    const struct map_info *map = map_info(daemon->map);
    census->status = (struct daemon_status){
        .release = A3D_VERSION,
        .uptime = system_now() - daemon->started,
        .cpu_time = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
        .memory = memory,
        .rate = daemon->settings.physics.rate,
        .map_path = map->path,
        .map_checksum = map->checksum,
        .placements = map->placement_count,
        .connections = (uint32_t)daemon->connections.count,
        .spaces = {census->spaces.items, census->spaces.count},
    };
}

void census_free(struct census *census) {
    array_free(&census->spaces);
    array_free(&census->shards);
}

static bool peer_may_see(const void *connection, const struct space *space) {
    return connection_may_see(connection, space);
}

void handle_status(const struct request *request) {
    struct census census;
    census_take(&census, request->daemon, peer_may_see, request->connection);
    request_reply(request, &census.status);
    census_free(&census);
}
