// What one player is shown, and the budgets of all.
#include "daemon/inspect/inspect.h"
#include "daemon/space/job.h"

struct viewers_job {
    struct job base;
    struct viewer_question question;
    shown_list shown;
};

static void run(struct job *base, struct worker_context *worker) {
    struct viewers_job *job = (struct viewers_job *)base;
    stream_describe(engine_stream(worker->engine), job->question.identity, (uint32_t)job->question.player,
                    &job->shown);
}

static void finish(struct job *base) {
    struct viewers_job *job = (struct viewers_job *)base;
    const struct shard *shard = space_find_shard(base->space, job->question.identity);
    if (!shard) {
        request_refuse(&base->request, FAILURE_NOT_FOUND, "the space has no shard of that identity");
        return;
    }
    ARRAY(struct viewer_state) viewers = {0};
    ARRAY_EACH (viewer, &shard->viewers)
        if (viewer->visit)
            array_push(&viewers, *viewer);
    request_reply(&base->request, &(struct viewer_report){{viewers.items, viewers.count},
                                                          {job->shown.items, job->shown.count}});
    array_free(&viewers);
}

static void release(struct job *base) {
    array_free(&((struct viewers_job *)base)->shown);
}

void handle_viewers(const struct request *request, struct space *space) {
    static const struct job_type type = {sizeof(struct viewers_job), .needs_engine = true, .run = run,
                                         .finish = finish, .release = release};
    struct viewers_job *job = job_create(&type, space, request);
    if (!job)
        return;
    job->question = *(const struct viewer_question *)request->params;
    job_start(&job->base);
}
