// Slow work, in a daemon that runs in this process with one space and one peer.
#include "common/system.h"
#include "daemon/daemon.h"
#include "daemon/space/job.h"
#include "daemon/space/lifecycle.h"
#include "daemon/space/writes.h"
#include "tests/support/check.h"
#include "world/command.h"

#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

static struct rig {
    struct daemon daemon;
    struct map *map;
    struct space *space;
    struct request request;
    int socket; // The peer's end.
    uv_thread_t loop_thread;
    uv_sem_t started, gate;
    int finished, released;
    atomic_int demoted, motions;
} rig;

struct probe {
    struct job base;
    const struct space_models *models;
    bool on_worker, had_engine;
};

static void prepare(struct job *job) {
    ((struct probe *)job)->models = job->space->state->models;
}

static void run(struct job *job, struct worker_context *worker) {
    struct probe *probe = (struct probe *)job;
    uv_thread_t self = uv_thread_self();
    uv_sem_post(&rig.started);
    uv_sem_wait(&rig.gate);
    // The sanitizer objects here if the space has been freed.
    probe->on_worker =
        !uv_thread_equal(&self, &rig.loop_thread) && space_models_custom_count(probe->models) == 0;
    probe->had_engine = worker != NULL;
}

static void finish(struct job *job) {
    const struct probe *probe = (struct probe *)job;
    uv_thread_t self = uv_thread_self();
    CHECK(uv_thread_equal(&self, &rig.loop_thread) && probe->on_worker);
    CHECK(probe->had_engine == job->type->needs_engine);
    if (job->request.network)
        request_refuse(&job->request, FAILURE_INVALID, "the probe is done");
    rig.finished++;
}

static void release(struct job *job) {
    (void)job;
    rig.released++;
}

static const struct job_type types[] = {
    {sizeof(struct probe), .needs_engine = false, prepare, run, finish, release},
    {sizeof(struct probe), .needs_engine = true, prepare, run, finish, release}};

static void open_rig(void) {
    rig = (struct rig){{settings_defaults()}, map_empty(), .loop_thread = uv_thread_self()};
    rig.daemon.spaces = (struct space_set){.map = rig.map, .model_cache = model_cache_create(rig.map)};
    uv_sem_init(&rig.started, 0);
    uv_sem_init(&rig.gate, 0);
    daemon_start(&rig.daemon, uv_default_loop());
    rig.space = space_open(&rig.daemon.spaces, "test", true);

    int ends[2];
    CHECK_INT(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends), 0);
    struct connection *connection = connection_create(&rig.daemon.network, ADDRESS_UNIX);
    uv_pipe_open(&connection->socket.pipe, ends[1]);
    rig.socket = ends[0];
    rig.request = (struct request){&rig.daemon.network, connection, connection->id, 1, METHOD_PING};
}

static void close_rig(void) {
    if (rig.daemon.spaces.open.count > 0)
        space_close(rig.space);
    daemon_stop(&rig.daemon);
    daemon_run(&rig.daemon);
    close(rig.socket);
    model_cache_destroy(rig.daemon.spaces.model_cache);
    map_close(rig.map);
    CHECK_INT(uv_loop_close(uv_default_loop()), 0);
}

static bool start(const struct job_type *type, const struct request *request) {
    struct job *job = job_create(type, rig.space, request);
    if (job)
        job_start(job);
    return job != NULL;
}

// Leaves a job on its worker, until let_finish.
static void start_and_hold(const struct job_type *type) {
    CHECK(start(type, &rig.request));
    while (uv_sem_trywait(&rig.started) != 0)
        uv_run(uv_default_loop(), UV_RUN_NOWAIT);
}

static void spin(void) {
    for (int round = 0; round < 4; round++)
        uv_run(uv_default_loop(), UV_RUN_NOWAIT);
}

static void let_finish(int count) {
    for (int index = 0; index < count; index++)
        uv_sem_post(&rig.gate);
    for (int goal = rig.released + count; rig.released < goal;)
        uv_run(uv_default_loop(), UV_RUN_ONCE);
}

static bool peer_was_told(const char *text) {
    char bytes[4096];
    ssize_t size = read(rig.socket, bytes, sizeof bytes);
    return size > 0 && memmem(bytes, (size_t)size, text, strlen(text));
}

TEST(a_job_runs_on_a_worker_and_is_answered_from_the_loop) {
    for (size_t kind = 0; kind < COUNT_OF(types); kind++) {
        open_rig();
        start_and_hold(&types[kind]);
        spin();
        CHECK_INT(rig.finished, 0);
        let_finish(1);
        CHECK(peer_was_told("the probe is done"));
        close_rig();
    }
}

TEST(a_space_steps_while_a_job_that_needs_no_engine_runs) {
    open_rig();
    start_and_hold(&types[0]);
    stepper_advance(rig.space->stepper, 10);
    while (stepper_statistics(rig.space->stepper)->step < 10)
        uv_run(uv_default_loop(), UV_RUN_ONCE);
    CHECK_INT(rig.finished, 0);
    let_finish(1);
    close_rig();
}

TEST(a_job_outlives_its_peer) {
    for (size_t kind = 0; kind < COUNT_OF(types); kind++) {
        open_rig();
        start_and_hold(&types[kind]);
        rig.request.connection->peer_gone = true;
        connection_end(rig.request.connection);
        spin();
        CHECK_INT(rig.daemon.network.connections.count, 0);
        let_finish(1);
        CHECK_INT(rig.finished, 1);
        close_rig();
    }
}

TEST(the_jobs_of_a_space_that_closes_are_refused_whether_they_had_begun_or_not) {
    for (size_t kind = 0; kind < COUNT_OF(types); kind++) {
        open_rig();
        start_and_hold(&types[kind]);
        CHECK(start(&types[kind], &rig.request));
        space_close(rig.space);
        spin();
        let_finish(2);
        CHECK_INT(rig.finished, 0);
        CHECK(peer_was_told("the space has closed"));
        close_rig();
    }
}

TEST(jobs_are_bounded_for_a_peer_and_for_a_space) {
    open_rig();
    for (int count = 0; count < PEER_JOBS_LIMIT; count++)
        CHECK(start(&types[0], &rig.request));
    CHECK(!start(&types[0], &rig.request));
    CHECK(peer_was_told("16 requests of this peer"));
    let_finish(PEER_JOBS_LIMIT);

    for (int count = 0; count < SPACE_JOBS_LIMIT - 1; count++)
        CHECK(start(&types[0], NULL));
    CHECK(start(&types[0], &rig.request));
    CHECK(!start(&types[0], &rig.request));
    CHECK(peer_was_told("1024 requests of this space"));
    let_finish(SPACE_JOBS_LIMIT);
    close_rig();
}

static void stall(struct job *job, struct worker_context *worker) {
    (void)job;
    uv_sem_post(&rig.started);
    uv_sem_wait(&rig.gate);
    rig.demoted +=
        getpriority(PRIO_PROCESS, 0) > getpriority(PRIO_PROCESS, (id_t)getpid()); // 0 is this thread.
    rig.motions += (int)engine_step(worker->engine).motions.count;
}

static const struct job_type long_step = {sizeof(struct job), .needs_engine = true, .run = stall,
                                          .release = release};

static void add_falling_ball(struct space *space) {
    struct command command = {COMMAND_CREATE, .create = body_defaults(BODY_MOVING)};
    command.create.handle = space_new_handle(space);
    command.create.shape = sphere_spec(1);
    struct error error;
    CHECK_THAT(space_submit(space, command, &error), "%s", error.text);
}

static void run_until_started(int count) {
    for (double end = system_now() + 60; count > 0; count -= uv_sem_trywait(&rig.started) == 0) {
        CHECK(system_now() < end);
        uv_run(uv_default_loop(), UV_RUN_NOWAIT);
        system_sleep(0.001);
    }
}

TEST(spaces_in_a_long_step_are_noticed_give_way_and_starve_no_other) {
    enum { STALLED = 12 };
    struct space *spaces[STALLED];
    open_rig();
    for (int index = 0; index < STALLED; index++) {
        spaces[index] = space_open(&rig.daemon.spaces, "slow", false);
        job_start(job_create(&long_step, spaces[index], NULL));
    }
    run_until_started(STALLED);
    add_falling_ball(rig.space);
    for (int index = 0; index < STALLED; index++)
        while (spaces[index]->troubles[TROUBLE_STALL].logged == 0)
            uv_run(uv_default_loop(), UV_RUN_ONCE);
    while (stepper_statistics(rig.space->stepper)->step < 10)
        uv_run(uv_default_loop(), UV_RUN_ONCE);
    CHECK(stepper_work_age(spaces[0]->stepper) >= STALL_SECONDS - 0.01);
    CHECK(rig.space->troubles[TROUBLE_STALL].logged == 0);
    let_finish(STALLED);
    CHECK_INT(rig.demoted, STALLED);
    for (int index = 0; index < STALLED; index++)
        space_close(spaces[index]);
    close_rig();
}

TEST(the_step_of_a_space_that_closes_is_abandoned) {
    for (int closes = 0; closes < 2; closes++) {
        open_rig();
        add_falling_ball(rig.space);
        start_and_hold(&long_step);
        if (closes)
            space_close(rig.space);
        let_finish(1);
        CHECK_INT(rig.motions, closes ? 0 : 1);
        close_rig();
    }
}

struct errand {
    struct task task;
    bool waits;
    uv_thread_t thread;
};

static void run_errand(struct task *task) {
    struct errand *errand = (struct errand *)task;
    errand->thread = uv_thread_self();
    if (errand->waits) {
        uv_sem_post(&rig.started);
        uv_sem_wait(&rig.gate);
    }
}

static void finish_errand(struct task *task) {
    (void)task;
}

TEST(work_that_comes_one_piece_at_a_time_stays_on_one_thread) {
    enum { ROUNDS = 40 };
    uv_sem_init(&rig.started, 0);
    uv_sem_init(&rig.gate, 0);
    struct pool *pool = pool_create(uv_default_loop(), 2, 1000);
    struct errand errands[2];
    for (int i = 0; i < 2; i++) {
        errands[i] = (struct errand){{run_errand, finish_errand}, .waits = true};
        pool_submit(pool, &errands[i].task);
        uv_sem_wait(&rig.started);
    }
    uv_sem_post(&rig.gate);
    uv_sem_post(&rig.gate);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    CHECK(!uv_thread_equal(&errands[0].thread, &errands[1].thread));

    int changes = 0;
    for (int round = 0; round < ROUNDS; round++) {
        system_sleep(0.005);
        errands[round % 2] = (struct errand){{run_errand, finish_errand}};
        pool_submit(pool, &errands[round % 2].task);
        uv_run(uv_default_loop(), UV_RUN_DEFAULT);
        changes += !uv_thread_equal(&errands[0].thread, &errands[1].thread);
    }
    // Taking turns would change it every time. On a busy machine the last worker is not always back in time.
    CHECK_THAT(changes < ROUNDS / 2, "it changed %d times", changes);
    pool_close(pool);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
