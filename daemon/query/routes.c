#include "daemon/query/routes.h"

#include "protocol/schema.h"

// On a hierarchy each takes some tens of microseconds.
enum { QUICK_TARGETS = 16 };

struct route_question {
    enum method method;
    union {
        struct route_start start; // The others begin with one.
        struct route_query query;
        struct route_targets targets;
    };
    union {
        struct route_answer route;
        struct route_target target;
        struct path_point point;
    } answer;
};

static void answer(const struct router *router, struct route_scratch *scratch,
                   struct route_question *question) {
    if (question->method == METHOD_ROUTE)
        question->answer.route = router_find(router, scratch, &question->query);
    else if (question->method == METHOD_NEAREST_BY_ROUTE)
        question->answer.target = router_pick(router, scratch, &question->targets);
    else
        question->answer.point = router_snap(router, &question->start);
}

// It may outlast its peer, and a reload.
struct route_task {
    struct task task;
    struct assets *assets;
    struct request request;
    struct route_question question;
    struct route_scratch scratch;
    ARRAY(struct route_point) targets;
};

static void run_search(struct task *base) {
    struct route_task *task = (struct route_task *)base;
    answer(task->assets->router, &task->scratch, &task->question);
}

static void run_speeding_up(struct task *base) {
    struct route_task *task = (struct route_task *)base;
    router_speed_up(task->assets->router, task->question.start.type);
}

static void release(struct task *base) {
    struct route_task *task = (struct route_task *)base;
    assets_release(task->assets);
    route_scratch_free(&task->scratch);
    array_free(&task->targets);
    free(task);
}

static void finish_search(struct task *base) {
    struct route_task *task = (struct route_task *)base;
    struct connection *connection = request_connection(&task->request);
    request_reply(&task->request, &task->question.answer);
    if (connection) {
        peer_of(connection)->held = false;
        connection_wake(connection);
    }
    release(base);
}

static void submit(const struct request *request, const struct route_question *question, struct task base) {
    struct space_set *spaces = peer_of(request->connection)->spaces;
    struct route_task *task = allocate(1, sizeof *task);
    *task = (struct route_task){base, assets_hold(spaces->assets), *request, *question};
    if (question->method == METHOD_NEAREST_BY_ROUTE) {
        array_append(&task->targets, &question->targets.targets);
        task->question.targets.targets.items = task->targets.items;
    }
    pool_submit(spaces->pool, &task->task);
}

void routes_serve(struct route_scratch *scratch, const struct request *request) {
    struct space_peer *peer = peer_of(request->connection);
    struct route_question question = {request->method};
    memcpy(&question.start, request->params, method_info(request->method)->params()->size);
    enum route_type type = question.start.type;
    if ((uint32_t)type >= ROUTE_TYPES || !(question.start.reach > 0)) {
        request_refuse(request, FAILURE_INVALID, "a route needs a known type, and a reach above 0");
        return;
    }
    if (!peer->spaces->assets) {
        request_refuse(request, FAILURE_NOT_FOUND, "this daemon has no paths");
        return;
    }
    struct router *router = peer->spaces->assets->router;
    bool has_many =
        question.method == METHOD_NEAREST_BY_ROUTE && question.targets.targets.count > QUICK_TARGETS;
    if (question.method == METHOD_PATH_POINT || (router_is_fast(router, type) && !has_many)) {
        answer(router, scratch, &question);
        request_reply(request, &question.answer);
        return;
    }
    // Answers keep the order of their requests.
    peer->held = true;
    submit(request, &question, (struct task){run_search, finish_search});
    // With no workers it would stop the loop.
    if (peer->spaces->settings->threads > 0 && router_claim_speeding_up(router, type))
        submit(request, &question, (struct task){run_speeding_up, release, TASK_LONG});
}
