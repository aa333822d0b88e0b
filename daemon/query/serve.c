#include "daemon/query/serve.h"

#include "common/system.h"
#include "daemon/query/slow_shapes.h"
#include "daemon/space/frames.h"
#include "daemon/space/job.h"
#include "daemon/space/subscriber.h"
#include "daemon/space/writes.h"

// A larger model is parsed by a worker.
enum { QUICK_MODEL_BYTES = 8 << 10 };

static void want_named_bodies(struct subscriber *subscriber, enum method method,
                              const struct query_run *run) {
    const struct schema *result = method_info(method)->result();
    if (result == hit_schema())
        subscriber_want(subscriber, run->hit.party.handle);
    if (result == identified_hit_schema())
        subscriber_want(subscriber, run->identified.hit.party.handle);
    if (result == past_hit_schema())
        subscriber_want(subscriber, run->past_hit.hit.party.handle);
    if (result == hit_list_schema())
        ARRAY_EACH (hit, &run->hit_list.hits)
            subscriber_want(subscriber, hit->party.handle);
    if (result == hit_rows_schema())
        ARRAY_EACH (row, &run->rows)
            subscriber_want(subscriber, row->handle);
    if (result == party_list_schema())
        ARRAY_EACH (party, &run->parties)
            subscriber_want(subscriber, party->handle);
}

void query_continue_answer(struct space_peer *peer) {
    if (peer->subscriber && !frames_introduce(peer->subscriber))
        return;
    buffer_append(&peer->connection.output, peer->answer.items, peer->answer.count);
    array_free(&peer->answer);
    connection_flush(&peer->connection);
}

static void reply(const struct request *request, struct space_peer *peer, const struct query_run *run,
                  const void *result, struct failure failure) {
    if (!result) {
        request_refuse(request, failure.code, "%s", failure.reason);
        return;
    }
    struct dirty_set *dirty = peer->shard ? &peer->subscriber->feed.dirty : NULL;
    if (dirty && dirty->untold > 0)
        want_named_bodies(peer->subscriber, request->method, run);
    if (!dirty || dirty->wanted.count == 0 ||
        !encode_result(&peer->answer, request->id, request->method, result))
        request_reply(request, result);
    else
        query_continue_answer(peer); // At once, before another peer's turn can destroy what it names.
}

struct query_job {
    struct job base;
    void *params;
    struct segment segment;
    struct query_run run;
    const void *result;
    struct failure failure;
};

static void run_query(struct job *base, struct worker_context *worker) {
    (void)worker;
    struct query_job *job = (struct query_job *)base;
    job->result =
        query_answer(&job->run, base->space->state, base->request.method, job->params, &job->failure);
}

static void finish_query(struct job *base) {
    const struct query_job *job = (struct query_job *)base;
    if (job_peer(base))
        reply(&base->request, job_peer(base), &job->run, job->result, job->failure);
}

static void release_query(struct job *base) {
    struct query_job *job = (struct query_job *)base;
    query_run_free(&job->run);
    free(job->params);
}

// The params are copied, because the peer may go meanwhile.
static void start_query(const struct request *request, struct space *space, const struct query_run *hurried) {
    static const struct job_type type = {sizeof(struct query_job), .holds_peer = true,
                                         .borrows_state = true,    .run = run_query,
                                         .finish = finish_query,   .release = release_query};
    struct query_job *job = job_create(&type, space, request);
    size_t size = method_info(request->method)->params()->size;
    job->params = memcpy(allocate(1, size), request->params, size);
    job->run.probe = hurried->probe;
    job->run.has_probe = true;
    job->run.past = hurried->past;
    // Only the first of many rays can give up, and an answer may end after any.
    if (request->method == METHOD_RAYS) {
        struct rays_query *rays = job->params;
        job->segment = rays->segments.items[0];
        rays->segments.items = &job->segment;
        rays->segments.count = 1;
    }
    job_start(&job->base);
}

struct model_job {
    struct job base;
    int32_t id;
    void *collision;
    size_t size;
    struct map_model *parsed;
    struct error error;
};

static void parse_model(struct job *base, struct worker_context *worker) {
    (void)worker;
    struct model_job *job = (struct model_job *)base;
    job->parsed = map_model_from_col(job->id, job->collision, job->size, &job->error);
}

static void keep_model(struct job *base) {
    struct model_job *job = (struct model_job *)base;
    if (!job->parsed) {
        request_refuse(&base->request, FAILURE_INVALID, "model %d: %s", (int)job->id, job->error.text);
        return;
    }
    if (space_models_adopt(base->space->state->models, job->parsed, job->collision, job->size, &job->error))
        request_reply(&base->request, NULL);
    else
        request_refuse(&base->request, FAILURE_INVALID, "%s", job->error.text);
    job->collision = job->parsed = NULL;
}

static void release_model(struct job *base) {
    struct model_job *job = (struct model_job *)base;
    if (job->parsed)
        map_model_destroy(job->parsed);
    free(job->collision);
}

// True if it has refused the request or given it to a worker.
static bool divert_definition(const struct request *request, struct space *space) {
    static const struct job_type type = {sizeof(struct model_job), .holds_peer = true, .run = parse_model,
                                         .finish = keep_model, .release = release_model};
    const struct custom_model *model = request->params;
    struct bytes old = space_models_custom_latest(space->state->models, model->model).collision;
    size_t size = model->collision.size;
    if (model->model >= 0 || size == 0 || size > CUSTOM_MODEL_BYTES_LIMIT ||
        (old.size == size && memcmp(old.data, model->collision.data, size) == 0))
        return false;
    struct error error;
    if (!space_has_room(space, peer_of(request->connection)->shard, size, &error)) {
        request_refuse(request, FAILURE_LIMIT, "model %d: %s", (int)model->model, error.text);
        return true;
    }
    if (size <= QUICK_MODEL_BYTES)
        return false;
    struct model_job *job = job_create(&type, space, request);
    job->id = model->model;
    job->size = size;
    job->collision = memcpy(allocate(size, 1), model->collision.data, size);
    job_start(&job->base);
    return true;
}

static bool has_hull(const struct request *request, struct space *space) {
    struct space_peer *peer = peer_of(request->connection);
    if (request->method == METHOD_MODEL) {
        const struct model_request *model = request->params;
        return model->fixed || space_has_hull(space, peer, model->model);
    }
    const struct shape_spec *shape = NULL;
    if (request->method == METHOD_OVERLAP)
        shape = &((const struct overlap_query *)request->params)->shape;
    if (request->method == METHOD_FLIGHT)
        shape = &((const struct flight_query *)request->params)->body.shape;
    return !shape || shape->kind != SHAPE_HULL || space_has_hull(space, peer, shape->model);
}

static struct past_setting past_setting_for(const struct request *request, const struct space *space) {
    enum { SHARE_OF_SPACE = 8 };
    struct shard *shard = peer_of(request->connection)->shard;
    size_t share = space_memory_limit(space) / SHARE_OF_SPACE;
    double now = system_now(), asked = now;
    if (shard && request->method == METHOD_PAST_RAY)
        asked = shard_clock_read(&shard->clock, ((const struct past_ray_query *)request->params)->clock, now);
    return (struct past_setting){now, asked, share < HISTORY_BYTES_LIMIT ? share : HISTORY_BYTES_LIMIT};
}

void query_serve(struct query_run *run, const struct request *request) {
    struct space_peer *peer = peer_of(request->connection);
    struct space *space = space_for_request(request, NULL);
    if (!space || !has_hull(request, space) ||
        (request->method == METHOD_DEFINE_MODEL && divert_definition(request, space)) ||
        (request->method == METHOD_DEFINE_COMPOUND && divert_compound(request, space)))
        return;
    struct failure failure = {0};
    run->hurried = true;
    if (request->method == METHOD_PAST_RAY || request->method == METHOD_KEEP_HISTORY)
        run->past = past_setting_for(request, space);
    const void *result = query_answer(run, space->state, request->method, request->params, &failure);
    if (request->method == METHOD_MODEL)
        make_wanted_hollows(space);
    if (request->method == METHOD_KEEP_HISTORY)
        space_publish_soon(space);
    if (!run->gave_up)
        reply(request, peer, run, result, failure);
    else if (job_may_borrow(space))
        start_query(request, space, run);
    else
        peer_retry(peer, RETRY_SECONDS);
}
