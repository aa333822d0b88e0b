// What an admin may do to a space.
#include "common/system.h"
#include "daemon/inspect/inspect.h"
#include "daemon/inspect/status.h"
#include "daemon/space/job.h"
#include "daemon/space/writes.h"
#include "daemon/system/chore.h"

#include <inttypes.h>

enum { PACE_STEPS_LIMIT = 100000 };

void handle_spawn(const struct request *request, struct space *space) {
    struct command command = {COMMAND_CREATE, .create = *(const struct body *)request->params};
    struct error error;
    if (kind_is_entity(command.create.kind)) {
        request_refuse(request, FAILURE_INVALID, "only a shard can make a player, a vehicle or an actor");
        return;
    }
    if (!space_is_ready_for(space, peer_of(request->connection), &command))
        return;
    command.create.handle = space_new_handle(space);
    command.create.id = (int32_t)(command.create.handle & INT32_MAX);
    if (space_submit(space, command, &error))
        request_reply(request, &(struct target){command.create.handle});
    else
        request_refuse(request, FAILURE_INVALID, "%s", error.text);
}

static bool submit_write(struct space *space, const struct command *command, struct error *error) {
    if (command->op == COMMAND_CREATE)
        return fail(error, "bodies are made with `spawn`");
    if (command->op == COMMAND_JOIN || (command->op == COMMAND_CARRY && command->carry.carrier.shard))
        return fail(error, "only a shard can make a joint or carry a body");
    uint64_t handle = command_handle(command);
    if (handle) {
        const struct stored_body *entry = state_find(space->state, handle);
        if (!entry)
            return fail(error, "there is no body %016" PRIx64, handle);
        const struct body *body = &entry->body;
        if (kind_is_entity(body->kind))
            return fail(error, "only its own server moves or removes a player, a vehicle or an actor");
        if (command->op == COMMAND_PUSH && !command_fits(command, body))
            return fail(error, "%s cannot be pushed", name_body(body->kind, body->id).text);
    }
    return space_submit(space, *command, error);
}

void handle_write(const struct request *request, struct space *space) {
    const struct admin_writes *writes = request->params;
    struct space_peer *peer = peer_of(request->connection);
    for (double deadline = system_now() + SLICE_SECONDS; peer->progress < writes->commands.count;
         peer->progress++) {
        const struct command *command = &writes->commands.items[peer->progress];
        if (system_now() > deadline) {
            peer_retry(peer, 0);
            return;
        }
        if (!space_is_ready_for(space, peer, command))
            return;
        struct error error;
        if (!submit_write(space, command, &error)) {
            request_refuse(request, FAILURE_INVALID, "%s", error.text);
            return;
        }
    }
    request_reply(request, NULL);
}

static void report_pace(struct job *job) {
    reply_space_status(&job->request, job->space);
}

// It does no work: the answer only waits for the steps.
static const struct job_type pace_job = {sizeof(struct job), .needs_engine = true, .finish = report_pace};

void handle_pace(const struct request *request, struct space *space) {
    const struct pace_request *pace = request->params;
    if (pace->steps > PACE_STEPS_LIMIT) {
        request_refuse(request, FAILURE_LIMIT, "at most %d steps can be made at once", PACE_STEPS_LIMIT);
        return;
    }
    struct job *job = job_create(&pace_job, space, request);
    if (!job)
        return;
    if (pace->paused != stepper_statistics(space->stepper)->paused)
        log_info("%s (%s) %s space %s", request->connection->name.text, request->connection->origin,
                 pace->paused ? "paused" : "resumed", space->name.text);
    stepper_pause(space->stepper, pace->paused);
    if (pace->paused && pace->steps)
        stepper_advance(space->stepper, pace->steps);
    job_start(job);
}
