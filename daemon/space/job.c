#include "daemon/space/job.h"

#include "daemon/space/lifecycle.h"

void *job_create(const struct job_type *type, struct space *space, const struct request *request) {
    struct space_peer *peer = request ? peer_of(request->connection) : NULL;
    if (peer && (peer->jobs == PEER_JOBS_LIMIT || space->jobs >= SPACE_JOBS_LIMIT)) {
        bool own = peer->jobs == PEER_JOBS_LIMIT;
        request_refuse(request, FAILURE_LIMIT, "%d requests of this %s already wait for a %s",
                       own ? PEER_JOBS_LIMIT : SPACE_JOBS_LIMIT, own ? "peer" : "space",
                       type->needs_engine ? "step" : "worker");
        return NULL;
    }
    struct job *job = allocate(1, type->size);
    job->type = type;
    job->space = space;
    space->jobs++;
    if (peer) {
        job->request =
            (struct request){request->network, NULL, request->connection_id, request->id, request->method};
        peer->jobs++;
    }
    return job;
}

static void prepare(struct engine_task *task) {
    struct job *job = (struct job *)task;
    if (job->type->prepare)
        job->type->prepare(job);
}

static void run(struct engine_task *task, struct worker_context *worker) {
    struct job *job = (struct job *)task;
    if (job->type->run)
        job->type->run(job, worker);
}

static void finish(struct engine_task *task) {
    struct job *job = (struct job *)task;
    struct space *space = job->space;
    struct connection *connection = job->request.network ? request_connection(&job->request) : NULL;
    if (connection)
        peer_of(connection)->jobs--;
    if (space->closed && connection)
        request_refuse(&job->request, FAILURE_NOT_FOUND, "the space has closed");
    if (!space->closed && job->type->finish)
        job->type->finish(job);
    if (job->type->release)
        job->type->release(job);
    free(job);
    space->jobs--;
    space_free_if_unused(space);
}

static void run_alone(struct task *task) {
    run(&((struct job *)task)->engine_task, NULL);
}

static void finish_alone(struct task *task) {
    finish(&((struct job *)task)->engine_task);
}

void job_start(struct job *job) {
    if (job->type->needs_engine) {
        job->engine_task = (struct engine_task){prepare, run, finish};
        stepper_run(job->space->stepper, &job->engine_task);
    } else {
        prepare(&job->engine_task);
        job->task = (struct task){run_alone, finish_alone, .heavy = true};
        pool_submit(job->space->set->pool, &job->task);
    }
}
