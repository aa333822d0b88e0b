// Giving up a step from another thread. Under the sanitizers this also shows that the engine is then
// destroyed cleanly, wherever it stopped.
#include "tests/sim/pileups.h"
#include "tests/support/check.h"
#include "world/command.h"

#include <pthread.h>
#include <unistd.h>

TEST(an_abandoned_engine_does_no_more_work) {
    atomic_bool flag = false;
    struct pileup pileup = pileup_open(200);
    engine_set_abandon_flag(pileup.engine, &flag);
    engine_rebuild(pileup.engine, NULL, 0);
    pileup_add_mixture(&pileup);
    CHECK_INT(pileup_step(&pileup).motions.count, pileup.count);
    const struct budget *budget = sim_budget(engine_sim(pileup.engine));
    uint64_t work = budget->work;
    flag = true;
    pileup_apply(&pileup, (struct command){COMMAND_DESTROY, .destroy = {1}});
    CHECK_INT(pileup_step(&pileup).motions.count, 0);
    CHECK_INT(budget->work, work);
    pileup_close(&pileup);
}

struct alarm {
    atomic_bool flag;
    useconds_t delay;
};

static void *ring(void *context) {
    struct alarm *alarm = context;
    usleep(alarm->delay);
    alarm->flag = true;
    return NULL;
}

TEST(a_step_may_be_abandoned_at_any_moment) {
    for (size_t i = 0; i < 2 * pileup_case_count; i++) {
        const struct pileup_case *which = &pileup_cases[i / 2];
        check_context("%s", which->name);
        struct alarm alarm = {false, (useconds_t)(i * 7919 % 20000)};
        struct pileup pileup = pileup_open(200);
        engine_set_abandon_flag(pileup.engine, &alarm.flag);
        which->prepare(&pileup);
        if (which->act)
            which->act(&pileup);
        pthread_t thread;
        CHECK_INT(pthread_create(&thread, NULL, ring, &alarm), 0);
        while (!alarm.flag)
            pileup_step(&pileup);
        struct step_result result = pileup_step(&pileup);
        CHECK_INT(result.motions.count + result.events.count + result.moves.count, 0);
        pthread_join(thread, NULL);
        pileup_close(&pileup);
    }
}
