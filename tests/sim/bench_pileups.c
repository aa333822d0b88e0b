// Each case of pileups.c at its size and at ten times that, in a process of its own with capped memory.
#include "common/system.h"
#include "tests/sim/pileups.h"
#include "tests/support/bench.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MEGABYTE = 1 << 20,
    ENGINE_MEGABYTES = 512,
    PROCESS_MEGABYTES = 1024,
    STEPS_BEFORE = 2,
    STEPS_AFTER = 2
};

static void measure(const struct pileup_case *which, uint32_t count) {
    struct pileup pileup = pileup_open(count);
    engine_set_memory_limit(pileup.engine, (size_t)ENGINE_MEGABYTES * MEGABYTE);
    double before = bench_memory(0, "VmHWM"), start = bench_thread_time(), acting = 0, slowest = 0;
    which->prepare(&pileup);
    double making = bench_thread_time() - start;
    for (int step = 0; step < STEPS_BEFORE + STEPS_AFTER; step++) {
        start = bench_thread_time();
        if (step == STEPS_BEFORE && which->act)
            which->act(&pileup);
        pileup_step(&pileup);
        double seconds = bench_thread_time() - start;
        slowest = max_of(slowest, seconds);
        acting = step == STEPS_BEFORE ? seconds : acting;
    }
    double resident = (bench_memory(0, "VmHWM") - before) / MEGABYTE;
    char name[128];
    snprintf(name, sizeof name, "At one spot: %u %s", count, which->name);
    bool has_goal = which == pileup_cases && count == which->count;
    bench_row(name, acting * 1e3, "ms a tick", has_goal ? BENCH_AT_MOST : BENCH_NO_GOAL, 200,
              "made in %.0f ms; slowest tick %.0f ms; %.0f MB resident, %.0f counted", making * 1e3,
              slowest * 1e3, resident, (double)pileup.most_memory / MEGABYTE);
    pileup_close(&pileup);
}

struct alarm {
    atomic_bool flag;
    useconds_t delay;
    double rung;
};

static void *ring(void *context) {
    struct alarm *alarm = context;
    usleep(alarm->delay);
    alarm->rung = system_now();
    alarm->flag = true;
    return NULL;
}

// The flag is raised at moments that are spread over the first steps.
static void measure_abandoning(void) {
    double longest = 0, freeing = 0;
    for (int run = 0; run < 6; run++) {
        struct alarm alarm = {.delay = (useconds_t)(20000 + run * 130000)};
        struct pileup pileup = pileup_open(100000);
        engine_set_abandon_flag(pileup.engine, &alarm.flag);
        pileup_add_mixture(&pileup);
        pthread_t thread;
        if (pthread_create(&thread, NULL, ring, &alarm) != 0)
            exit(1);
        while (!alarm.flag)
            pileup_step(&pileup);
        longest = max_of(longest, system_now() - alarm.rung);
        pthread_join(thread, NULL);
        double start = bench_thread_time();
        pileup_close(&pileup);
        freeing = max_of(freeing, bench_thread_time() - start);
    }
    bench_row("Abandoning a step of 100,000 at one spot", longest * 1e3, "ms", BENCH_NO_GOAL, 0,
              "the longest of 6; destroyed in %.0f ms", freeing * 1e3);
}

static bool measure_apart(const struct pileup_case *which, uint32_t count) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        rlim_t cap = (rlim_t)PROCESS_MEGABYTES * MEGABYTE;
        if (setrlimit(RLIMIT_AS, &(struct rlimit){cap, cap}) != 0)
            exit(1);
        measure(which, count);
        exit(0);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int main(int count, char **arguments) {
    bool passed = true;
    for (const struct pileup_case *which = pileup_cases; which < pileup_cases + pileup_case_count; which++)
        if (count < 2 || strstr(which->name, arguments[1]))
            passed = measure_apart(which, which->count) && measure_apart(which, 10 * which->count) && passed;
    if (count < 2 || strstr("abandoning", arguments[1]))
        measure_abandoning();
    return !passed;
}
