#include "daemon/space/job.h"

#include "common/system.h"

#define LEND_GAP_SECONDS 0.002

static struct job *allocate_job(const struct job_type *type, struct space *space, struct space_peer *peer,
                                bool holds_peer) {
    struct job *job = allocate(1, type->size);
    job->type = type;
    job->space = space;
    space->jobs++;
    space_hold(space);
    if (peer) {
        job->request = (struct request){peer->connection.network, NULL, peer->connection.id};
        peer->jobs++;
        peer->held = holds_peer;
    }
    return job;
}

void *job_create_for(const struct job_type *type, struct space *space, struct space_peer *peer) {
    return allocate_job(type, space, peer, true);
}

struct space_peer *job_peer(const struct job *job) {
    return job->request.network ? peer_of(request_connection(&job->request)) : NULL;
}

bool job_may_borrow(const struct space *space) {
    return !space->lent && system_now() >= space->lend_again_at;
}

static void take_state_back(struct space *space) {
    space->lent = false;
    space->lend_again_at = space->lend_contended ? system_now() + LEND_GAP_SECONDS : 0;
    space->lend_contended = false;
    ARRAY_EACH (shard, &space->shards)
        if ((*shard)->connection)
            connection_wake((*shard)->connection);
    ARRAY_EACH (observer, &space->observers)
        connection_wake(&(*observer)->connection);
}

void *job_create(const struct job_type *type, struct space *space, const struct request *request) {
    struct space_peer *peer = request ? peer_of(request->connection) : NULL;
    if (peer && !type->holds_peer && (peer->jobs >= PEER_JOBS_LIMIT || space->jobs >= SPACE_JOBS_LIMIT)) {
        bool own = peer->jobs >= PEER_JOBS_LIMIT;
        request_refuse(request, FAILURE_LIMIT, "%d requests of this %s already wait for a %s",
                       own ? PEER_JOBS_LIMIT : SPACE_JOBS_LIMIT, own ? "peer" : "space",
                       type->needs_engine ? "step" : "worker");
        return NULL;
    }
    struct job *job = allocate_job(type, space, peer, type->holds_peer);
    if (peer) {
        job->answers = true;
        job->request.id = request->id;
        job->request.method = request->method;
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
    struct space_peer *peer = job_peer(job);
    bool borrowed = job->type->borrows_state;
    if (peer)
        peer->jobs--;
    if (peer && (job->type->holds_peer || !job->answers)) {
        peer->held = false;
        connection_wake(&peer->connection);
    }
    if (borrowed)
        take_state_back(space);
    if (space->closed && job->answers)
        request_refuse(&job->request, FAILURE_NOT_FOUND, "the space has closed");
    if (!space->closed && job->type->finish)
        job->type->finish(job);
    if (job->type->release)
        job->type->release(job);
    free(job);
    space->jobs--;
    if (borrowed && space->stepper)
        stepper_lock(space->stepper, space->lent);
    space_release(space);
}

static void run_alone(struct task *task) {
    run(&((struct job *)task)->engine_task, NULL);
}

static void finish_alone(struct task *task) {
    finish(&((struct job *)task)->engine_task);
}

void job_start(struct job *job) {
    if (job->space->closed) {
        finish(&job->engine_task);
    } else if (job->type->needs_engine) {
        job->engine_task = (struct engine_task){prepare, run, finish};
        stepper_run(job->space->stepper, &job->engine_task);
    } else {
        prepare(&job->engine_task);
        if (job->type->borrows_state) {
            job->space->lent = true;
            stepper_lock(job->space->stepper, true);
        }
        job->task = (struct task){run_alone, finish_alone, job->type->weight};
        pool_submit(job->space->set->pool, &job->task);
    }
}
