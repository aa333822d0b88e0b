// Parts of the daemon whose promises are hard to see from the far end of a socket.
#include "common/random.h"
#include "daemon/space/event_queue.h"
#include "daemon/system/pool.h"
#include "tests/daemon/fuzz_daemon.h"
#include "tests/support/check.h"

struct errand {
    struct task task;
    uv_sem_t *gate; // If it has one, it runs until that is posted.
    uv_sem_t *started;
    bool finished;
};

static void run_errand(struct task *task) {
    struct errand *errand = (struct errand *)task;
    if (errand->gate) {
        uv_sem_post(errand->started);
        uv_sem_wait(errand->gate);
    }
}

static void finish_errand(struct task *task) {
    ((struct errand *)task)->finished = true;
}

TEST(a_light_task_passes_heavy_ones_that_fill_the_pool) {
    enum { THREADS = 2, HEAVY = 5 };
    uv_loop_t *loop = uv_default_loop();
    uv_sem_t gate, started;
    uv_sem_init(&gate, 0);
    uv_sem_init(&started, 0);
    struct pool *pool = pool_create(loop, THREADS, INFINITY);
    struct errand heavy[HEAVY], light = {{run_errand, finish_errand}};
    for (int index = 0; index < HEAVY; index++) {
        heavy[index] = (struct errand){{run_errand, finish_errand, TASK_HEAVY}, &gate, &started};
        pool_submit(pool, &heavy[index].task);
    }
    for (int index = 0; index < THREADS; index++)
        uv_sem_wait(&started);
    pool_submit(pool, &light.task);
    while (!light.finished)
        uv_run(loop, UV_RUN_ONCE);
    CHECK_INT(uv_sem_trywait(&started), UV_EAGAIN);

    for (int index = 0; index < HEAVY; index++)
        uv_sem_post(&gate);
    uv_run(loop, UV_RUN_DEFAULT);
    pool_close(pool);
    uv_run(loop, UV_RUN_DEFAULT);
    for (int index = 0; index < HEAVY; index++)
        CHECK(heavy[index].finished);
}

static void push_numbered(struct event_queue *queue, enum event_kind kind, uint32_t limit) {
    event_queue_push(queue, &(struct event){kind, .subject = queue->end}, limit, SIZE_MAX);
}

TEST(collisions_leave_room_for_events_that_last) {
    size_t bytes = 0;
    struct event_queue queue = {&bytes};
    for (int count = 0; count < 100; count++)
        push_numbered(&queue, EVENT_COLLIDED, 16);
    CHECK_INT(queue.end, 8);
    for (int count = 0; count < 100; count++)
        push_numbered(&queue, EVENT_ENTERED, 16);
    CHECK_INT(queue.end, 16);
    CHECK_INT(queue.lost, 184);
    event_queue_free(&queue);
}

TEST(events_that_are_never_acknowledged_are_bounded_and_their_loss_is_counted) {
    enum { COUNT = 5 * UNACKNOWLEDGED_EVENTS_LIMIT };
    size_t bytes = 0;
    struct event_queue queue = {&bytes};
    for (int count = 0; count < COUNT; count++) {
        push_numbered(&queue, EVENT_LEFT, 16);
        CHECK_INT(event_queue_send(&queue)->subject, count);
        CHECK(bytes <= 2 * UNACKNOWLEDGED_EVENTS_LIMIT * sizeof(struct event));
    }
    event_queue_rewind(&queue, 10);
    CHECK_INT(queue.lost, COUNT - UNACKNOWLEDGED_EVENTS_LIMIT - 10);
    CHECK_INT(event_queue_send(&queue)->subject, COUNT - UNACKNOWLEDGED_EVENTS_LIMIT);
    event_queue_free(&queue);
}

TEST(random_traffic_leaves_nothing_behind) {
    struct random random = {1};
    for (int round = 0; round < 150; round++) {
        uint64_t input[128];
        for (size_t index = 0; index < COUNT_OF(input); index++)
            input[index] = random_next(&random);
        check_context("round %d", round);
        LLVMFuzzerTestOneInput((const uint8_t *)input, sizeof input);
        CHECK_INT(uv_loop_close(uv_default_loop()), 0);
    }
}
