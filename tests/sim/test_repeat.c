// The same commands give the same bits.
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

TEST(sims_on_different_threads_do_not_disturb_each_other) {
    pthread_t threads[THREADS];
    uint64_t hashes[THREADS], alone;
    for (int i = 0; i < THREADS; i++)
        CHECK_INT(pthread_create(&threads[i], NULL, run_storm, &hashes[i]), 0);
    for (int i = 0; i < THREADS; i++)
        CHECK_INT(pthread_join(threads[i], NULL), 0);
    run_storm(&alone);
    for (int i = 0; i < THREADS; i++)
        CHECK(hashes[i] == alone);
}
