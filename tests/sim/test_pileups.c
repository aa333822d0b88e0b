// The engine's cost and memory among thousands of things at one spot. Cost is counted, never timed.
#include "tests/sim/pileups.h"
#include "tests/support/check.h"
#include "world/command.h"

enum { MEGABYTE = 1 << 20 };

static uint64_t work_of(const struct pileup *pileup) {
    return sim_budget(engine_sim(pileup->engine))->work;
}

static uint64_t run_case(const struct pileup_case *which, uint32_t count) {
    struct pileup pileup = pileup_open(count);
    which->prepare(&pileup);
    pileup_step(&pileup);
    if (which->act)
        which->act(&pileup);
    pileup_step(&pileup);
    uint64_t work = work_of(&pileup);
    // All that was counted must be given back.
    for (uint64_t handle = 1; handle <= pileup.last_handle; handle++)
        pileup_apply(&pileup, (struct command){COMMAND_DESTROY, .destroy = {handle}});
    const struct budget *budget = sim_budget(engine_sim(pileup.engine));
    CHECK_INT(budget->bodies + budget->lists, 0);
    pileup_close(&pileup);
    return work;
}

// A square would be four times as much. Bodies in zones are a square until their limit, and have their own
// test.
TEST(twice_as_many_cost_about_twice_as_much) {
    for (const struct pileup_case *which = pileup_cases; which < pileup_cases + pileup_case_count; which++) {
        if (which->fills_zones)
            continue;
        check_context("%s", which->name);
        double ratio = (double)run_case(which, 800) / (double)run_case(which, 400);
        CHECK_THAT(ratio < 2.6, "%.2f times the work", ratio);
    }
}

static struct body crate(vec3 position) {
    struct body body = pileup_body(BODY_MOVING, box_spec(v3(1, 1, 1)));
    body.position = position;
    return body;
}

TEST(a_notice_that_is_put_off_wakes_all_that_it_reaches_and_no_others) {
    enum { COUNT = 400 };
    for (int by_step = 0; by_step < 2; by_step++) {
        struct pileup pileup = pileup_open(COUNT);
        struct body sleeper = crate(v3(0, 0, 10));
        sleeper.awake = false;
        sleeper.collisions = COLLIDE_STATIC;
        sleeper.world = 1;
        uint64_t first = pileup_add(&pileup, sleeper, COUNT);
        sleeper.position.x = 50;
        uint64_t late = pileup_add(&pileup, sleeper, COUNT);
        sleeper.world = 2;
        uint64_t other_world = pileup_add(&pileup, sleeper, 1);
        sleeper.world = 1;
        sleeper.position.x = 25;
        uint64_t between = pileup_add(&pileup, sleeper, 1);

        // The first hundred use up the pool, so the last static's notice is put off.
        struct body shelf = pileup_body(BODY_STATIC, box_spec(v3(1, 1, 1)));
        shelf.world = 1;
        for (int i = 0; i <= 100; i++) {
            shelf.position = v3(i < 100 ? 0 : 50, 0, 9);
            pileup_apply(&pileup,
                         (struct command){COMMAND_DESTROY, .destroy = {pileup_add(&pileup, shelf, 1)}});
        }
        CHECK(work_of(&pileup) < 100 * COUNT);
        if (by_step)
            pileup_step(&pileup);
        else
            engine_finish_commands(pileup.engine);
        for (uint64_t handle = first; handle < late + COUNT; handle++)
            CHECK(engine_body(pileup.engine, handle)->awake);
        CHECK(!engine_body(pileup.engine, other_world)->awake && !engine_body(pileup.engine, between)->awake);
        pileup_close(&pileup);
    }
}

TEST(a_stack_beside_a_crowd_stands_and_the_crowd_stays_on_the_ground) {
    struct pileup pileup = pileup_open(600);
    pileup_add_mixture(&pileup);
    pileup_add(&pileup, crate(v3(60, 5, 0.5)), 1);
    uint64_t top = pileup_add(&pileup, crate(v3(60, 5, 1.6)), 1);
    for (int step = 0; step < 20; step++)
        pileup_step(&pileup);
    CHECK_VEC(engine_body(pileup.engine, top)->position, v3(60, 5, 1.5), 0.005);
    for (uint64_t handle = 1; handle <= pileup.count; handle++)
        CHECK(engine_body(pileup.engine, handle)->position.z > 0);
    CHECK_INT(pileup.limits_met, ENGINE_LIMIT_NEIGHBOURS);
    pileup_close(&pileup);
}

// 10,000 may take 150 MB.
TEST(crates_and_balls_take_under_15_kilobytes_each) {
    struct pileup pileup = pileup_open(2000);
    pileup_add_mixture(&pileup);
    for (int step = 0; step < 5; step++)
        pileup_step(&pileup);
    CHECK_THAT(pileup.most_memory < 15000 * (size_t)pileup.count, "%zu bytes", pileup.most_memory);
    pileup_close(&pileup);
}

// Clumps that are just too small to count as crowds take the most memory for each body.
static struct pileup run_clumps(size_t limit) {
    struct pileup pileup = pileup_open(0);
    engine_set_memory_limit(pileup.engine, limit);
    engine_rebuild(pileup.engine, NULL, 0);
    for (int i = 0; i < 6; i++)
        pileup_add(&pileup, crate(v3(20 * i + 3, 5, 0.5)), 150);
    for (int step = 0; step < 10; step++)
        pileup_step(&pileup);
    return pileup;
}

TEST(at_its_limit_of_memory_an_engine_stops_growing_and_says_so) {
    const size_t limit = 8 * (size_t)MEGABYTE;
    struct pileup unbound = run_clumps(SIZE_MAX), bound = run_clumps(limit);
    CHECK(unbound.most_memory > 2 * limit && !(unbound.limits_met & ENGINE_LIMIT_MEMORY));
    CHECK_THAT(bound.most_memory < limit + 2500 * bound.last_handle, "%zu bytes", bound.most_memory);
    CHECK(bound.limits_met & ENGINE_LIMIT_MEMORY);

    // With the memory free again, bodies meet again.
    for (uint64_t handle = 1; handle <= bound.last_handle; handle++)
        pileup_apply(&bound, (struct command){COMMAND_DESTROY, .destroy = {handle}});
    pileup_add(&bound, crate(v3(3, 5, 0.5)), 1);
    uint64_t top = pileup_add(&bound, crate(v3(3, 5, 1.6)), 1);
    bound.limits_met = 0;
    for (int step = 0; step < 20; step++)
        pileup_step(&bound);
    CHECK_NEAR(engine_body(bound.engine, top)->position.z, 1.5, 0.005);
    CHECK_INT(bound.limits_met, 0);
    pileup_close(&unbound);
    pileup_close(&bound);
}

TEST(with_no_memory_to_spare_bodies_and_characters_still_stand_on_the_ground) {
    struct pileup pileup = pileup_open(0);
    engine_set_memory_limit(pileup.engine, 0);
    uint64_t box = pileup_add(&pileup, crate(v3(0, 0, 3)), 1);
    uint64_t walker = pileup_add(&pileup, pileup_body(BODY_CHARACTER, box_spec(v3(0.6, 0.6, 1.8))), 1);
    for (int step = 0; step < 60; step++)
        pileup_step(&pileup);
    CHECK_NEAR(engine_body(pileup.engine, box)->position.z, 0.5, 0.005);
    CHECK_NEAR(engine_body(pileup.engine, walker)->position.z, 0.9, 1e-6);
    pileup_close(&pileup);
}

// What a script would know from the events. Zones have the handles from 1, and the bodies follow.
struct membership {
    struct pileup pileup;
    uint32_t zones;
    bool *inside;
    size_t pairs, entries;
};

static struct membership fill_zones(uint32_t zones, uint32_t bodies) {
    struct membership members = {pileup_open(bodies), zones, allocate((size_t)zones * bodies, sizeof(bool))};
    pileup_add(&members.pileup, pileup_body(BODY_ZONE, box_spec(v3(13000, 50, 50))), zones);
    for (uint32_t i = 0; i < bodies; i++) {
        struct body body = crate(v3(2 * i, 0, 5));
        body.awake = false;
        body.gravity = 0;
        pileup_add(&members.pileup, body, 1);
    }
    return members;
}

static void follow_events(struct membership *members) {
    while (!engine_is_idle(members->pileup.engine)) {
        struct step_result result = pileup_step(&members->pileup);
        ARRAY_EACH (event, &result.events) {
            bool enters = event->kind == EVENT_ENTERED;
            if (!enters && event->kind != EVENT_LEFT)
                continue;
            bool *inside = &members->inside[(event->other.handle - members->zones - 1) * members->zones +
                                            event->subject - 1];
            CHECK(*inside != enters);
            *inside = enters;
            members->pairs = enters ? members->pairs + 1 : members->pairs - 1;
            members->entries += enters;
        }
    }
}

static void move_body(struct membership *members, uint32_t index, double y) {
    struct vector_write write = {members->zones + 1 + index, PROPERTY_POSITION, {2 * index, y, 5}};
    pileup_apply(&members->pileup, (struct command){COMMAND_SET_VECTOR, .set_vector = write});
}

static void close_zones(struct membership *members) {
    free(members->inside);
    pileup_close(&members->pileup);
}

TEST(below_the_limit_every_body_enters_every_zone) {
    struct membership members = fill_zones(400, 400);
    follow_events(&members);
    CHECK_INT(members.pairs, 400 * 400);
    CHECK_INT(members.pileup.limits_met, 0);
    close_zones(&members);
}

TEST(zones_hold_no_more_than_the_limit_of_pairs_and_freed_pairs_serve_again) {
    enum { ZONES = 3000, BODIES = 3000, LAST = BODIES - 1 };
    struct membership members = fill_zones(ZONES, BODIES);
    follow_events(&members);
    CHECK_INT(members.pairs, ZONE_PAIRS_LIMIT);
    CHECK_INT(members.pileup.limits_met, ENGINE_LIMIT_ZONE_PAIRS);
    CHECK(work_of(&members.pileup) < 2 * (uint64_t)ZONE_PAIRS_LIMIT);
    CHECK(members.pileup.most_memory < 64 * (size_t)MEGABYTE);

    // The first bodies were let in and the last were not. Room comes from one that leaves,
    move_body(&members, 0, 100);
    follow_events(&members);
    CHECK_INT(members.pairs, ZONE_PAIRS_LIMIT - ZONES);
    move_body(&members, LAST, 1);
    follow_events(&members);
    CHECK_INT(members.entries, ZONE_PAIRS_LIMIT + ZONES);

    // and from one that is destroyed.
    pileup_apply(&members.pileup, (struct command){COMMAND_DESTROY, .destroy = {ZONES + 2}});
    move_body(&members, LAST - 1, 1);
    follow_events(&members);
    CHECK_INT(members.entries, ZONE_PAIRS_LIMIT + 2 * ZONES);

    // So it does from zones that are destroyed: this leaves 100 of them over 2,998 bodies.
    for (uint64_t zone = 101; zone <= ZONES; zone++)
        pileup_apply(&members.pileup, (struct command){COMMAND_DESTROY, .destroy = {zone}});
    follow_events(&members);
    for (size_t body = 2; body < BODIES; body++)
        for (size_t zone = 0; zone < 100; zone++)
            CHECK(members.inside[body * ZONES + zone]);
    close_zones(&members);
}
