#include "tests/daemon/bench_shard.h"

#include "common/system.h"
#include "tests/map/fixtures.h"
#include "tests/support/scratch.h"
#include "world/command.h"

enum { CRATE_MODEL = 1271, PATIENCE_SECONDS = 120, UPDATES_LIMIT = 1000 };

static void take_frame(void *context, struct client *client, enum method method) {
    struct bench_shard *shard = context;
    struct frame frame;
    struct error error;
    if (method != METHOD_FRAME)
        return;
    fixture_require(client_read(client, &frame, &error), &error);
    ARRAY_EACH (refusal, &frame.refusals)
        fixture_require(fail(&error, "a command was refused: %s", refusal->reason), &error);
    shard->step = frame.step;
    shard->events_seen = frame.events_before + frame.events.count;
    shard->moves += frame.moves.count;
    shard->active = frame.active;
    shard->busy = frame.busy;
}

struct bench_shard *bench_shard_join(const struct host_daemon *daemon, const char *space, uint32_t identity) {
    struct bench_shard *shard = allocate(1, sizeof *shard);
    struct hello hello = {.role = ROLE_SHARD, .space = space, .identity = identity};
    struct error error;
    shard->identity = identity;
    shard->client = client_connect(host_daemon_address(daemon), hello, PATIENCE_SECONDS, &error);
    fixture_require(shard->client, &error);
    client_listen(shard->client, take_frame, shard);
    return shard;
}

void bench_shard_leave(struct bench_shard *shard) {
    struct error ignored;
    client_notify(shard->client, METHOD_LEAVE, NULL, &ignored);
    client_close(shard->client);
    array_free(&shard->commands);
    free(shard);
}

uint64_t bench_shard_create(struct bench_shard *shard, struct body body) {
    body.handle = handle_make(shard->identity, ++shard->last_serial);
    body.model = body.kind == BODY_MOVING ? CRATE_MODEL : -1;
    array_push(&shard->commands, (struct command){COMMAND_CREATE, .create = body});
    return body.handle;
}

void bench_shard_play(struct bench_shard *shard, struct scene *scene, uint32_t step) {
    struct scene_commands commands = scene_commands(scene, step);
    ARRAY_EACH (command, &commands) {
        if (command->op == COMMAND_CREATE)
            bench_shard_create(shard, command->create);
        else
            array_push(&shard->commands, *command);
    }
}

void bench_shard_send(struct bench_shard *shard) {
    struct batch batch = {.events_seen = shard->events_seen,
                          .budget = {.updates_limit = UPDATES_LIMIT, .allowance = UPDATES_LIMIT}};
    struct error error;
    for (size_t sent = 0; sent < shard->commands.count; sent += batch.commands.count) {
        size_t left = shard->commands.count - sent;
        batch.number = ++shard->last_batch;
        batch.commands.items = shard->commands.items + sent;
        batch.commands.count = left < BATCH_COMMANDS_LIMIT ? left : BATCH_COMMANDS_LIMIT;
        fixture_require(client_notify(shard->client, METHOD_BATCH, &batch, &error), &error);
    }
    shard->commands.count = 0;
}

void bench_shard_sync(struct bench_shard *shard) {
    struct error error;
    bench_shard_send(shard);
    fixture_require(client_call(shard->client, METHOD_PING, NULL, NULL, &error), &error);
}

void bench_shard_listen(struct bench_shard *shard, double until) {
    struct error error;
    do
        fixture_require(client_poll(shard->client, until - system_now(), &error), &error);
    while (system_now() < until);
}

struct host_daemon *bench_daemon_for(const struct scene *scene) {
    struct error error;
    const char *path = scratch_path("scene.map");
    fixture_require(map_save(scene_map(scene), path, &error), &error);
    return host_daemon_create(&(struct host_daemon_options){.database = path});
}
