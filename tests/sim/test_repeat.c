// The same commands give the same bits.
#include "tests/sim/joint_lab.h"
#include "tests/sim/storm.h"

#include <pthread.h>

enum { STEPS = 100, THREADS = 3 };

TEST(a_run_repeats_whatever_the_handles_and_the_processor) {
    uint64_t last = 0;
    for (uint64_t seed = 0; seed < 2; seed++) {
        uint64_t hash = storm_run((struct storm){seed, STEPS});
        CHECK(hash != last);
        CHECK(storm_run((struct storm){seed, STEPS, .scramble = 77}) == hash);
        CHECK(storm_run((struct storm){seed, STEPS, .portable = true}) == hash);
        last = hash;
    }
}

static void *run_storm(void *hash) {
    *(uint64_t *)hash = storm_run((struct storm){9, STEPS});
    return NULL;
}

// Bullet makes the rows of both kinds of joint.
static void *run_joints(void *hash) {
    struct joint_lab lab = {lab_empty()};
    struct body like = ghost(cube_spec(1), v3_splat(0), 1);
    uint64_t door, ball = add_loaded_chain(&lab, v3_splat(0), v3(1, 0, 0), 4, 10, like);
    add_door(&lab, ball, like, &door);
    joint_lab_run(&lab, 1);
    memcpy(hash, &lab_body(&lab.lab, door)->position.x, sizeof(uint64_t));
    joint_lab_close(&lab);
    return NULL;
}

static void check_on_threads(void *(*run)(void *hash)) {
    pthread_t threads[THREADS];
    uint64_t hashes[THREADS], alone;
    for (int i = 0; i < THREADS; i++)
        CHECK_INT(pthread_create(&threads[i], NULL, run, &hashes[i]), 0);
    for (int i = 0; i < THREADS; i++)
        CHECK_INT(pthread_join(threads[i], NULL), 0);
    run(&alone);
    for (int i = 0; i < THREADS; i++)
        CHECK(hashes[i] == alone);
}

TEST(sims_on_different_threads_do_not_disturb_each_other) {
    check_on_threads(run_storm);
    check_on_threads(run_joints);
}
