#include "daemon/query/slow_shapes.h"

#include "daemon/models/hollow.h"
#include "daemon/space/job.h"

struct shape_job {
    struct job base;
    const struct map_model *model; // What a hollow shape is made of,
    struct compound *draft;        // or else the parts, with no hulls yet.
    struct compound *made;
    struct error error;
};

static void build(struct job *base, struct worker_context *worker) {
    (void)worker;
    struct shape_job *job = (struct shape_job *)base;
    job->made = job->model ? hollow_of_model(job->model, &job->error)
                           : compound_create(&job->draft->spec, hull_build, &job->error);
}

static void release(struct job *base) {
    const struct shape_job *job = (struct shape_job *)base;
    compound_destroy(job->draft);
    compound_destroy(job->made);
}

static void keep_hollow(struct job *base) {
    struct shape_job *job = (struct shape_job *)base;
    space_models_adopt_hollow(base->space->state->models, job->made, &job->error);
    job->made = NULL;
    make_wanted_hollows(base->space);
}

void make_wanted_hollows(struct space *space) {
    static const struct job_type type = {sizeof(struct shape_job), .run = build, .finish = keep_hollow,
                                         .release = release};
    const struct map_model *model = space_models_begin_hollow(space->state->models);
    if (!model)
        return;
    struct shape_job *job = job_create(&type, space, NULL);
    job->model = model;
    job_start(&job->base);
}

static void keep_compound(struct job *base) {
    struct shape_job *job = (struct shape_job *)base;
    if (job->made && space_models_adopt_compound(base->space->state->models, job->made, &job->error))
        request_reply(&base->request, NULL);
    else
        request_refuse(&base->request, FAILURE_INVALID, "%s", job->error.text);
    job->made = NULL;
}

bool divert_compound(const struct request *request, struct space *space) {
    static const struct job_type type = {sizeof(struct shape_job), .holds_peer = true, .run = build,
                                         .finish = keep_compound, .release = release};
    const struct compound_spec *spec = request->params;
    if (space_models_compound(space->state->models, compound_hash(spec)))
        return false;
    struct error error;
    struct compound *draft = compound_create(spec, NULL, &error);
    bool refused = draft && !space_has_room(space, peer_of(request->connection)->shard, draft->bytes, &error);
    if (refused)
        request_refuse(request, FAILURE_LIMIT, "a compound: %s", error.text);
    if (refused || !draft || draft->whole) {
        compound_destroy(draft);
        return refused;
    }
    struct shape_job *job = job_create(&type, space, request);
    job->draft = draft;
    job_start(&job->base);
    return true;
}
