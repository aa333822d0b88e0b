// The daemon's history, on a clock that the tests turn by hand.
#include "common/rotation.h"
#include "daemon/space/shard_clock.h"
#include "tests/query/stage.h"
#include "tests/support/dice.h"

#define START 1000.0

static void keep_history(double seconds, size_t bytes) {
    stage_query.past = (struct past_setting){START, START, bytes};
    stage_ask(METHOD_KEEP_HISTORY, &(struct history_request){seconds});
}

static void open_with_history(void) {
    stage_open(map_empty(), NULL);
    keep_history(1, HISTORY_BYTES_LIMIT);
}

static void at(double time) {
    history_set_time(stage->history, time, time);
}

static void pose(uint64_t handle, vec3 position, vec3 velocity) {
    stage_apply((struct command){COMMAND_POSE, .pose = {handle, position, quat_identity(), velocity}});
}

static struct past_hit past_ray(vec3 from, vec3 to, int world, double now, double ago) {
    stage_query.past.now = stage_query.past.asked = now;
    return ASK(past_hit, METHOD_PAST_RAY, past_ray_query, {from, to, {world, -1, COLLIDE_ALL}}, ago);
}

static bool keep_body(void *found, const struct indexed_body *entry) {
    *(struct body *)found = *entry->body;
    return false;
}

// The body within `reach` of `near` at that time, which must be the only one.
static struct body body_at(double time, vec3 near, double reach) {
    struct body found = {0};
    struct query_filter filter = seeing(COLLIDE_ALL);
    history_visit(stage->history, time,
                  &(struct body_search){&filter, aabb_around(near, v3_splat(reach)), .limit = &(double){1},
                                        .visit = keep_body, &found});
    CHECK(found.handle);
    return found;
}

// A bend that starts at the far corner of the game's map.
struct course {
    enum body_kind kind;
    double speed, radius;
};

static vec3 place_on(struct course course, double time) {
    double angle = course.speed * (time - START) / course.radius;
    return v3(2900 + course.radius * sin(angle), 2900 + course.radius * (1 - cos(angle)), 10);
}

static vec3 velocity_on(struct course course, double time) {
    double angle = course.speed * (time - START) / course.radius;
    return v3(course.speed * cos(angle), course.speed * sin(angle), 0);
}

TEST(a_target_that_runs_or_drives_is_within_5_cm_of_where_it_was) {
    const struct course courses[] = {{BODY_PLAYER, 1.5, 1},
                                     {BODY_PLAYER, 9, 6},
                                     {BODY_VEHICLE, 30, 60},
                                     {BODY_VEHICLE, 75, 1e6},
                                     {BODY_ACTOR, 5, 1e6}};
    struct random random = {1};
    for (size_t i = 0; i < COUNT_OF(courses); i++) {
        struct course course = courses[i];
        open_with_history();
        uint64_t target = stage_put(course.kind, capsule_spec(0.35, 1.8), place_on(course, START));
        for (double time = START + 0.001; time < START + 4;) {
            at(time);
            pose(target, place_on(course, time), velocity_on(course, time));
            double gap = random_between(&random, 0.015, 0.045), now = time + random_between(&random, 0, gap);
            for (int ago = 0; ago <= 500 && time > START + 0.6; ago += 10) {
                check_context("course %zu, %d ms before %.3f", i, ago, now - START);
                vec3 truth = place_on(course, now - ago / 1000.0);
                CHECK_VEC(body_at(now - ago / 1000.0, truth, 0).position, truth, 0.05);
            }
            time += gap;
        }
        stage_close();
    }
}

static void carry(uint64_t handle, struct carrier carrier) {
    stage_apply((struct command){COMMAND_CARRY, .carry = {handle, carrier}});
}

static void check_teleports(enum body_kind kind) {
    const double speeds[] = {0, 7, 30};
    const vec3 jumps[] = {{2, 0, 0}, {-2, 0, 0}, {0, 2, 0}, {0, 0, 5}, {900, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(speeds) * COUNT_OF(jumps); i++) {
        vec3 velocity = v3(speeds[i % COUNT_OF(speeds)], 0, 0), jump = jumps[i / COUNT_OF(speeds)];
        open_with_history();
        uint64_t target = stage_put(kind, capsule_spec(0.35, 1.8), v3_splat(0));
        if (kind == BODY_MOVING)
            carry(target, (struct carrier){7, BODY_PLAYER, 3});
        // There at the 16th pose, and straight back at the next.
        for (int tick = 0; tick <= 24; tick++) {
            vec3 place = v3_add_scaled(v3_scale(velocity, tick / 32.0), jump, tick == 16);
            at(START + tick / 32.0);
            pose(target, place, velocity);
            // The engine repeats a carried body's pose at its next step.
            at(START + (tick + 0.5) / 32);
            if (kind == BODY_MOVING)
                state_take_motion(stage, &(struct motion){target, place, quat_identity(), velocity});
        }
        for (int part = 128; part < 25 * 32; part++) {
            check_context("case %zu, at %d/1024 s", i, part);
            vec3 truth = v3_add_scaled(v3_scale(velocity, part / 1024.0), jump, part / 32 == 16);
            CHECK_VEC(body_at(START + part / 1024.0, truth, 0).position, truth, 0.001);
        }
        stage_close();
    }
}

TEST(a_teleport_is_never_blended) {
    check_teleports(BODY_PLAYER);
}

TEST(nor_is_that_of_a_carried_body) {
    check_teleports(BODY_MOVING);
}

// As when the truck that it lies on is teleported. No command tells of that.
TEST(nor_is_a_jump_that_a_step_makes_although_a_bounce_is_motion) {
    open_with_history();
    uint64_t crate = stage_put(BODY_MOVING, sphere_spec(0.5), v3_splat(0));
    static const double places[] = {0, 1, 2, 52, 53, 53.5, 52.5}, speeds[] = {0, 64, 64, 64, 64, -64, -64};
    for (size_t i = 1; i < COUNT_OF(places); i++) {
        at(START + (double)i / 64);
        state_take_motion(stage,
                          &(struct motion){crate, v3(places[i], 0, 0), quat_identity(), v3(speeds[i], 0, 0)});
    }
    static const double halfway[] = {0.5, 1.5, 2, 52.5, 53.25, 53};
    for (size_t i = 0; i < COUNT_OF(halfway); i++)
        CHECK_NEAR(body_at(START + ((double)i + 0.5) / 64, v3_splat(0), 99).position.x, halfway[i], 1e-6);
    stage_close();
}

TEST(a_body_jumps_into_its_carriers_hands_and_follows_its_steps_again_once_it_is_let_go) {
    open_with_history();
    uint64_t ball = stage_put(BODY_MOVING, sphere_spec(0.5), v3_splat(0));
    at(START + 0.25);
    carry(ball, (struct carrier){7, BODY_PLAYER, 3});
    pose(ball, v3(9, 0, 0), v3_splat(0));
    at(START + 0.5);
    carry(ball, (struct carrier){0});
    at(START + 0.5 + 1 / 64.0);
    state_take_motion(stage, &(struct motion){ball, v3(10, 0, 0), quat_identity(), v3(64, 0, 0)});
    const double moments[][2] = {{0.249, 0}, {0.25, 9}, {0.5, 9}, {0.5 + 1 / 128.0, 9.5}, {0.6, 10}};
    for (size_t i = 0; i < COUNT_OF(moments); i++)
        CHECK_NEAR(body_at(START + moments[i][0], v3_splat(0), 20).position.x, moments[i][1], 1e-6);
    stage_close();
}

TEST(one_who_is_carried_along_with_no_velocity_is_not_teleported) {
    open_with_history();
    uint64_t rider = stage_put(BODY_PLAYER, capsule_spec(0.35, 1.8), v3_splat(0));
    for (int tick = 1; tick <= 8; tick++) {
        at(START + tick / 32.0);
        pose(rider, v3(tick, 0, 0), v3_splat(0));
    }
    CHECK_NEAR(body_at(START + 4.5 / 32, v3_splat(0), 100).position.x, 4.5, 0.001);
    stage_close();
}

TEST(a_body_that_was_at_rest_sets_off_only_with_its_first_step) {
    open_with_history();
    uint64_t ball = stage_put(BODY_MOVING, sphere_spec(0.5), v3_splat(0));
    at(START + 5);
    stage_apply((struct command){COMMAND_SET_VECTOR, .set_vector = {ball, PROPERTY_VELOCITY, v3(32, 0, 0)}});
    quat quarter = quat_from_euler(v3(0, 0, 90));
    at(START + 5 + 1 / 64.0);
    state_take_motion(stage, &(struct motion){ball, v3(0.5, 0, 0), quarter, v3(32, 0, 0), .awake = true});
    CHECK_NEAR(body_at(START + 4.999, v3_splat(0), 0).position.x, 0, 1e-6);
    struct body halfway = body_at(START + 5 + 1 / 128.0, v3_splat(0), 0);
    CHECK_NEAR(halfway.position.x, 0.25, 1e-6);
    CHECK_NEAR(quat_to_euler(halfway.rotation).z, 45, 1e-3);
    stage_close();
}

TEST(a_carried_body_that_has_long_been_still_moves_again) {
    open_with_history();
    uint64_t crate = stage_put(BODY_MOVING, sphere_spec(0.5), v3_splat(0));
    carry(crate, (struct carrier){7, BODY_PLAYER, 3});
    at(START + 5);
    at(START + 10);
    pose(crate, v3(9, 0, 0), v3_splat(0));
    at(START + 10.1);
    CHECK_NEAR(body_at(START + 9.5, v3_splat(0), 0).position.x, 0, 1e-6);
    CHECK_NEAR(body_at(START + 10.05, v3(9, 0, 0), 0).position.x, 9, 1e-6);
    stage_close();
}

enum { BODIES = 40, TICKS = 256, TICKS_A_SECOND = 64 };

static void move_by(const struct body *body, vec3 step, quat rotation) {
    vec3 position = v3_add(body->position, step), velocity = v3_scale(step, TICKS_A_SECOND);
    if (kind_is_entity(body->kind))
        pose(body->handle, position, velocity);
    else
        state_take_motion(stage, &(struct motion){body->handle, position, rotation, velocity});
}

static void change_something(const struct body *body, struct random *random) {
    uint32_t choice = random_below(random, 20);
    vec3 anywhere = random_vector(random, -10, 10), step = random_vector(random, -0.2, 0.2);
    if (choice == 0)
        stage_apply((struct command){COMMAND_DESTROY, .destroy = {body->handle}});
    else if (choice == 1)
        stage_apply(
            (struct command){COMMAND_SET, .set = {body->handle, PROPERTY_WORLD, random_below(random, 2)}});
    else if (choice == 2 && kind_is_entity(body->kind))
        pose(body->handle, anywhere, v3_splat(0));
    else if (choice == 2)
        stage_apply(
            (struct command){COMMAND_SET_VECTOR, .set_vector = {body->handle, PROPERTY_POSITION, anywhere}});
    else
        move_by(body, step, quat_from_euler(random_vector(random, 0, 360)));
}

// Gives the body as it is after one more tick; all zeros for none.
static struct body live_on(struct body body, bool changes, struct random *random) {
    static const enum body_kind kinds[] = {BODY_MOVING, BODY_STATIC, BODY_PLAYER, BODY_VEHICLE, BODY_ZONE};
    if (changes && !body.handle) {
        enum body_kind kind = kinds[random_below(random, COUNT_OF(kinds))];
        vec3 size = random_vector(random, 1, 4);
        body.handle = stage_put(kind, box_spec(size), random_vector(random, -10, 10));
    } else if (changes) {
        change_something(&body, random);
    } else if (v3_length2(body.velocity) > 0) {
        move_by(&body, v3_splat(0), body.rotation);
    }
    const struct stored_body *stored = state_find(stage, body.handle);
    return stored ? stored->body : (struct body){0};
}

static struct hit nearest_of(const struct body *bodies, vec3 from, vec3 to, int world) {
    struct hit nearest = {0};
    for (const struct body *body = bodies; body < bodies + BODIES; body++) {
        struct map_hit met;
        if (body->handle && body->kind != BODY_ZONE && (body->world < 0 || body->world == world) &&
            shape_ray(&(struct shape){body->shape}, body_place(body), from, to, &met) &&
            (!nearest.found || met.fraction < nearest.fraction))
            nearest = body_hit(body, met.fraction, met.normal, 0);
    }
    return nearest;
}

TEST(a_ray_in_the_past_meets_what_a_copy_of_that_moment_holds) {
    static struct body copies[TICKS][BODIES];
    struct random random = {2};
    int hits = 0;
    open_with_history();
    for (int tick = 1; tick < TICKS; tick++) {
        double now = START + (double)tick / TICKS_A_SECOND;
        at(now);
        // From those that change in every tick to those that rest for seconds.
        for (uint32_t i = 0; i < BODIES; i++)
            copies[tick][i] =
                live_on(copies[tick - 1][i], random_below(&random, 1 + i * i / 8) == 0, &random);
        for (int ray = 0; ray < 20; ray++) {
            int back =
                (int)random_below(&random, (uint32_t)(tick < TICKS_A_SECOND ? tick : TICKS_A_SECOND + 1));
            vec3 from = random_vector(&random, -12, 12), to = random_vector(&random, -12, 12);
            check_context("tick %d, ray %d, %d back", tick, ray, back);
            struct past_hit past = past_ray(from, to, ray % 2, now, (double)back / TICKS_A_SECOND);
            struct hit truth = nearest_of(copies[tick - back], from, to, ray % 2);
            CHECK_NEAR(past.ago, (double)back / TICKS_A_SECOND, 0);
            CHECK_INT(past.hit.party.handle, truth.party.handle);
            CHECK_NEAR(past.hit.fraction, truth.fraction, 1e-4);
            hits += truth.found;
        }
    }
    CHECK(hits > TICKS * 20 / 10);
    stage_close();
}

TEST(past_what_is_kept_it_uses_the_oldest_and_says_so) {
    stage_open(map_empty(), NULL);
    uint64_t car = stage_put(BODY_VEHICLE, box_spec(v3_splat(2)), v3(11, 0, 0));
    struct past_hit present = past_ray(v3_splat(0), v3(100, 0, 0), 0, START, 0.2);
    CHECK(present.hit.found && present.ago == 0 && !stage->history);
    keep_history(1, HISTORY_BYTES_LIMIT);
    for (int tick = 1; tick <= 96; tick++) {
        double seconds = tick / 32.0, reach = min_of(seconds, 1);
        at(START + seconds);
        pose(car, v3(11 + 4 * seconds, 0, 0), v3(4, 0, 0));
        struct past_hit oldest = past_ray(v3_splat(0), v3(100, 0, 0), 0, START + seconds, 1e9);
        CHECK_NEAR(oldest.ago, reach, 1e-9);
        CHECK_NEAR(oldest.hit.point.x, 10 + 4 * (seconds - reach), 1e-4);
    }
    // What a longer one would have had is gone by now.
    stage_ask(METHOD_KEEP_HISTORY, &(struct history_request){3});
    CHECK_NEAR(history_reach(stage->history, START + 3.5), 1.5, 1e-9);
    CHECK_CONTAINS(stage_refusal(METHOD_KEEP_HISTORY, &(struct history_request){11}).reason,
                   "no longer than 10 s");
    stage_close();
}

TEST(its_memory_follows_what_moved_and_stays_within_the_limit) {
    enum { BALLS = 500, LIMIT = 512 << 10 };
    uint64_t balls[BALLS];
    stage_open(map_empty(), NULL);
    for (int i = 0; i < BALLS; i++)
        balls[i] = stage_put(BODY_MOVING, sphere_spec(0.5), v3(0, 2 * i, 0));
    size_t without = state_memory(stage);
    keep_history(1, LIMIT);
    CHECK_INT(state_memory(stage), without);
    for (int tick = 1; tick <= 128; tick++) {
        at(START + tick / 64.0);
        for (int i = 0; i < BALLS; i++)
            state_take_motion(stage,
                              &(struct motion){balls[i], v3(tick, 2 * i, 0), quat_identity(), v3(64, 0, 0)});
        CHECK(history_memory(stage->history) <= LIMIT);
    }
    CHECK(state_memory(stage) > without + LIMIT / 2);
    struct past_hit oldest = past_ray(v3(500, 0, 0), v3(0, 0, 0), 0, START + 2, 1);
    CHECK(oldest.ago > 0.1 && oldest.ago < 0.5);
    CHECK_NEAR(oldest.hit.point.x, 128.5 - 64 * oldest.ago, 1e-3);
    at(START + 4);
    CHECK(history_memory(stage->history) <= 64 << 10);

    for (int i = 0; i < 5000; i++) {
        uint64_t brief = stage_put(BODY_STATIC, sphere_spec(1), v3_splat(0));
        stage_apply((struct command){COMMAND_DESTROY, .destroy = {brief}});
        CHECK(history_memory(stage->history) <= LIMIT);
    }
    CHECK_NEAR(history_reach(stage->history, START + 4.25), 0.25, 1e-9);
    stage_close();
}

TEST(a_message_that_was_held_up_keeps_its_time) {
    struct shard_clock clock = {0};
    struct random random = {3};
    for (int message = 0; message < 100000; message++) {
        // The shard's clock began elsewhere, and runs slow by 50 in a million. Every 30th message is prompt.
        double sent = START + message * 0.03, delay = message % 30 ? random_between(&random, 0, 0.025) : 0;
        CHECK_NEAR(shard_clock_read(&clock, 7 + sent * (1 - 5e-5), sent + delay), sent, 0.0005);
    }
    CHECK_NEAR(shard_clock_read(&clock, 0, 9000), 9000, 0);
    CHECK_NEAR(shard_clock_read(&clock, 1, 9000), 9000 - CLOCK_DELAY_LIMIT, 1e-9);
    CHECK_NEAR(shard_clock_read(&clock, 1e30, 9000), 9000, 0);
}
