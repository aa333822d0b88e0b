#include "daemon/inspect/status.h"

#include "common/system.h"
#include "daemon/inspect/inspect.h"
#include "daemon/space/subscriber.h"

static struct shard_status describe_shard(const struct shard *shard) {
    const struct connection *connection = shard->connection;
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
        .waiting_bodies = (uint32_t)subscriber_waiting_bodies(shard->subscriber),
        .waiting_events = (uint32_t)subscriber_waiting_events(shard->subscriber),
        .waiting_bytes = connection ? connection_backlog(connection) : 0,
    };
}

static enum space_state state_of(const struct space *space, const struct step_statistics *statistics) {
    if (stepper_work_age(space->stepper) > STALL_SECONDS)
        return SPACE_STATE_STALLED;
    if (statistics->paused)
        return SPACE_STATE_PAUSED;
    if (space->frozen)
        return SPACE_STATE_FROZEN;
    return statistics->idle ? SPACE_STATE_IDLE : SPACE_STATE_RUNNING;
}

// The result points into `limits`, and into `shards`, which must have room for the space's.
static struct space_status describe_space(const struct space *space, shard_status_list *shards,
                                          struct error *limits) {
    space_describe_limits(space, limits);
    const struct step_statistics *statistics = stepper_statistics(space->stepper);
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
        .bodies = handle_table_count(&space->state->bodies),
        .awake = statistics->active,
        .busy = statistics->busy,
        .last_step = statistics->last_step,
        .waiting_commands = (uint32_t)statistics->queued,
        .joints = joint_set_count(&space->state->records.joints),
        .removals = (uint32_t)space->removal_count,
        .recording = space->recorder != NULL,
        .shards = {space->shards.count ? shards->items + first : NULL, space->shards.count},
        .step_age = stepper_work_age(space->stepper),
        .memory = space_memory(space),
        .memory_limit = space_memory_limit(space),
        .limited_by = limits->text,
    };
}

void reply_space_status(const struct request *request, const struct space *space) {
    shard_status_list shards = {0};
    struct error limits;
    struct space_status status = describe_space(space, &shards, &limits);
    request_reply(request, &status);
    array_free(&shards);
}

static double seconds_of(uv_timeval_t time) {
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

void status_report_make(struct status_report *report, const struct space_set *set,
                        const struct space_peer *peer, const struct access_token *token) {
    *report = (struct status_report){0};
    size_t shard_count = 0;
    ARRAY_EACH (space, &set->open)
        shard_count += (*space)->shards.count;
    array_reserve(&report->shards, shard_count);
    array_reserve(&report->limits, set->open.count);
    ARRAY_EACH (space, &set->open)
        if (peer ? peer_may_see(peer, *space) : token_may_see(token, *space))
            array_push(&report->spaces, describe_space(*space, &report->shards,
                                                       &report->limits.items[space - set->open.items]));

    uv_rusage_t usage = {0};
    size_t memory = 0;
    uv_getrusage(&usage);
    uv_resident_set_memory(&memory);
    const struct map_info *map = map_info(set->map);
    report->status = (struct daemon_status){
        .release = A3D_VERSION,
        .uptime = system_now() - set->started,
        .cpu_time = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
        .memory = memory,
        .rate = set->settings->physics.rate,
        .map_path = map->path,
        .map_checksum = map->checksum,
        .placements = map->placement_count,
        .connections = (uint32_t)set->network->connections.count,
        .spaces = {report->spaces.items, report->spaces.count},
    };
}

void status_report_free(struct status_report *report) {
    array_free(&report->spaces);
    array_free(&report->shards);
    array_free(&report->limits);
}

void handle_status(const struct request *request) {
    struct status_report report;
    const struct space_peer *peer = peer_of(request->connection);
    status_report_make(&report, peer->spaces, peer, NULL);
    request_reply(request, &report.status);
    status_report_free(&report);
}
