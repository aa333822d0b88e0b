// A step with many bodies awake is done in shares, and idle workers help with those.
#include "tests/sim/joint_lab.h"
#include "tests/sim/on_pool.h"
#include "tests/support/dice.h"

enum { BODIES = 1200, COLUMNS = 24, STEPS = 45 };

static uint64_t mix_vector(uint64_t hash, vec3 v) {
    uint64_t words[3];
    memcpy(words, &v, sizeof words);
    return mix_bits(mix_bits(mix_bits(hash + words[0]) + words[1]) + words[2]);
}

// Some rest and fall asleep, some sleep until they are hit, and the rest fly into those.
static void add_crowd(struct lab *lab) {
    struct random random = {7};
    const struct shape_spec shapes[] = {cube_spec(0.6), sphere_spec(0.3), cube_spec(0.6),
                                        capsule_spec(0.2, 0.6)};
    for (int i = 0; i < BODIES; i++) {
        int row = i / COLUMNS;
        struct body body = moving(shapes[i % 4], v3(1.2 * (i % COLUMNS) - 14, 1.2 * row - 30, 0.3));
        body.awake = i % 20 != 0;
        if (i % 4 == 1) {
            body.position.z = 0.5;
            body.velocity = random_vector(&random, -6, 6);
        }
        lab_add(lab, body);
    }
}

// Every kind of thing that a step treats apart. Returns a hash of all that it reported.
static uint64_t run_yard(struct crew crew) {
    struct joint_lab lab = {lab_flat()};
    sim_set_crew(lab.lab.sim, crew);
    add_crowd(&lab.lab);
    add_loaded_chain(&lab, v3(0, 0, 1.2), v3(1, 0, 0), 4, 20, solid(cube_spec(1), v3_splat(0), 1));
    lab_add(&lab.lab, fixed(BODY_ZONE, cube_spec(6), v3(5, 5, 0)));
    uint64_t wall = lab_add(&lab.lab, fixed(BODY_STATIC, box_spec(v3(8, 0.2, 1)), v3(0, -10.2, 0.5)));
    lab_travel(&lab.lab, wall, v3(0, 0, 0.5), quat_identity(), 3);
    struct body player = body_defaults(BODY_PLAYER);
    player.position = v3(-16, 0, 1);
    struct client client = {lab_add(&lab.lab, player), player.position, v3(5, 0, 0)};
    uint64_t hash = 0;
    for (int step = 0; step < STEPS; step++) {
        lab_step_client(&lab.lab, &client);
        ARRAY_EACH (motion, &lab.lab.output.motions) {
            CHECK(v3_equal(motion->position, lab_body(&lab.lab, motion->handle)->position));
            CHECK(motion->awake == lab_body(&lab.lab, motion->handle)->awake);
            hash = mix_vector(mix_vector(hash + motion->handle, motion->position), motion->spin);
        }
        ARRAY_EACH (event, &lab.lab.output.events)
            hash = mix_vector(hash + event->subject + event->kind, event->position);
        if (step == 20)
            CHECK_INT(lab.lab.output.motions.count, sim_active_count(lab.lab.sim));
    }
    CHECK(lab_count(&lab.lab, EVENT_STOPPED, 0) > 100 && lab_count(&lab.lab, EVENT_COLLIDED, 0) > 300);
    CHECK(lab_count(&lab.lab, EVENT_ENTERED, 0) > 20 && total_gap(&lab) < 0.005);
    hash += sim_budget(lab.lab.sim)->work + sim_budget(lab.lab.sim)->lists;
    joint_lab_close(&lab);
    return hash;
}

static void run_backwards(void *calls, size_t count, crew_job *job, void *context) {
    ++*(int *)calls;
    while (count-- > 0)
        job(context, count, count % CREW_LIMIT);
}

static void run_yard_on_pool(struct pool_run *run) {
    *(uint64_t *)run->context = run_yard(crew_of(run));
}

TEST(the_bits_are_the_same_in_any_order_and_on_any_threads) {
    uint64_t alone = run_yard((struct crew){0}), helped;
    int calls = 0;
    CHECK(run_yard((struct crew){run_backwards, &calls}) == alone);
    CHECK(calls > 4 * 25);
    run_on_pool(3, run_yard_on_pool, &helped);
    CHECK(helped == alone);
}

TEST(bodies_in_shares_fall_bounce_and_sleep_as_one_alone_does) {
    struct lab one = lab_flat(), many = lab_flat();
    int calls = 0;
    sim_set_crew(one.sim, (struct crew){run_backwards, &calls});
    uint64_t single = lab_add(&one, moving(cube_spec(0.5), v3(1, 1, 0.5)));
    for (int i = 0; i < BODIES; i++) {
        int row = i / 36;
        lab_add(&many, moving(cube_spec(0.5), v3(2 * (i % 36) - 35, 2 * row - 35, 0.5)));
    }
    CHECK_NEAR(lab_settle(&many, 2), lab_settle(&one, 2), 0);
    CHECK_INT(calls, 0);
    CHECK_INT(many.events.count, BODIES * one.events.count);
    for (uint32_t i = 1; i <= BODIES; i++)
        CHECK_NEAR(lab_position(&many, handle_make(1, i)).z, lab_position(&one, single).z, 1e-6);
    lab_close(&one);
    lab_close(&many);
}

struct meeting {
    atomic_uint hands;
    atomic_int done;
    unsigned expected; // Each job waits until so many hands have been seen.
};

static void meet(void *context, size_t index, unsigned hand) {
    struct meeting *meeting = context;
    (void)index;
    meeting->hands |= 1u << hand;
    for (int waited = 0; (unsigned)__builtin_popcount(meeting->hands) < meeting->expected; waited++) {
        CHECK(waited < 20000);
        uv_sleep(1);
    }
    uv_sleep(1);
    meeting->done++;
}

static void spread_meeting(struct pool_run *run) {
    pool_spread(run->pool, &run->task, 20, CREW_LIMIT, meet, run->context);
}

TEST(as_many_help_as_the_pool_has_threads) {
    static const unsigned threads[] = {0, 1, 2, 9}, hands[] = {1, 1, 2, CREW_LIMIT};
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        struct meeting meeting = {.expected = hands[i]};
        run_on_pool(threads[i], spread_meeting, &meeting);
        CHECK_INT(meeting.hands, (1u << hands[i]) - 1);
        CHECK_INT(meeting.done, 20);
    }
}

// A task that spreads jobs until another has run.
struct rivals {
    struct task spreader, other;
    struct pool *pool;
    atomic_bool helped, other_runs, other_ran;
    atomic_int helped_meanwhile;
};

static void busy_job(void *context, size_t index, unsigned hand) {
    struct rivals *rivals = context;
    (void)index;
    if (hand > 0) {
        rivals->helped = true;
        rivals->helped_meanwhile += rivals->other_runs;
    }
    if (!rivals->other_ran)
        uv_sleep(1);
}

static void spread_jobs(struct task *task) {
    struct rivals *rivals = (struct rivals *)task;
    pool_spread(rivals->pool, task, 20000, CREW_LIMIT, busy_job, rivals);
    CHECK(rivals->other_ran);
}

static void run_other(struct task *task) {
    struct rivals *rivals = (struct rivals *)(task - 1);
    rivals->other_runs = true;
    uv_sleep(30);
    rivals->other_runs = false;
    rivals->other_ran = true;
}

TEST(a_helper_leaves_when_another_task_needs_its_thread) {
    uv_loop_t loop;
    uv_loop_init(&loop);
    struct rivals rivals = {{spread_jobs, pool_run_end, TASK_HEAVY},
                            {run_other, pool_run_end, TASK_HEAVY},
                            pool_create(&loop, 2, 1e9)};
    pool_submit(rivals.pool, &rivals.spreader);
    for (int waited = 0; !rivals.helped; waited++) {
        CHECK(waited < 20000);
        uv_sleep(1);
    }
    pool_submit(rivals.pool, &rivals.other);
    uv_run(&loop, UV_RUN_DEFAULT);
    // It may just have taken one more job.
    CHECK(rivals.helped_meanwhile <= 1);
    pool_close(rivals.pool);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
}
