// The table of bodies, the removals, and what a request may not ask.
#include "common/random.h"
#include "protocol/schema.h"
#include "tests/query/stage.h"
#include "tests/query/town.h"

static enum apply_outcome try_command(struct command command, struct error *error) {
    struct state_change change;
    CHECK(command_check(&command, error));
    return state_apply(stage, &command, (struct key_sink){0}, &change, error);
}

TEST(a_body_keeps_its_index_and_a_freed_one_is_used_again) {
    stage_open(map_empty(), NULL);
    uint64_t first = stage_put(BODY_MOVING, sphere_spec(1), v3(0, 0, 0));
    uint64_t second = stage_put(BODY_STATIC, sphere_spec(1), v3(5, 0, 0));
    stage_apply((struct command){COMMAND_SET_EXTRA, .set_extra = {first, {3, 77}}});
    CHECK_INT(extras_find(&state_at(stage, 0)->extras, 3)->value, 77);

    // It goes while the tree has yet to catch up with it.
    state_take_motion(stage, &(struct motion){first, v3(9, 0, 0), quat_identity()});
    CHECK_INT(stage_apply((struct command){COMMAND_DESTROY, .destroy = {first}}).slot, 0);
    CHECK(!state_at(stage, 0));
    CHECK_INT(state_take_motion(stage, &(struct motion){first}), NO_SLOT);
    CHECK(!stage_ray(v3(9, 0, 5), v3(9, 0, 0), seeing(COLLIDE_ALL)).found);

    uint64_t third = stage_put(BODY_ZONE, sphere_spec(1), v3(9, 0, 0));
    CHECK_INT(handle_table_slot(&stage->bodies, third), 0);
    CHECK_INT(handle_table_slot(&stage->bodies, second), 1);
    CHECK_INT(state_at(stage, 0)->extras.count, 0);
    CHECK_INT(handle_table_count(&stage->bodies), 2);
    CHECK_INT(handle_table_slot_limit(&stage->bodies), 2);
    stage_close();
}

TEST(a_command_that_cannot_be_applied_changes_nothing) {
    stage_open(town_map(), NULL);
    struct error error;
    struct body body = body_defaults(BODY_STATIC);
    body.shape = sphere_spec(1);
    body.handle = stage_add(body);
    CHECK_INT(try_command((struct command){COMMAND_CREATE, .create = body}, &error), APPLY_REFUSED);
    CHECK_CONTAINS(error.text, "already in use");
    CHECK_INT(try_command((struct command){COMMAND_PUSH, .push = {body.handle}}, &error), APPLY_IGNORED);

    body.handle++;
    CHECK_INT(try_command((struct command){COMMAND_DESTROY, .destroy = {body.handle}}, &error),
              APPLY_IGNORED);
    body.shape = (struct shape_spec){SHAPE_MESH, .model = TOWN_GHOST};
    CHECK_INT(try_command((struct command){COMMAND_CREATE, .create = body}, &error), APPLY_REFUSED);
    CHECK_CONTAINS(error.text, "model 1009 has no collision");
    CHECK_INT(handle_table_count(&stage->bodies), 1);
    stage_close();
}

static void note_key(void *told, struct record_key key) {
    table_set(told, key.id, 0);
}

// Returns how many placements were told of.
static size_t change_houses(enum building_action action, uint64_t owner, int32_t world, uint32_t expected) {
    struct building_change change = {action, owner, TOWN_HOUSE, v3(0, 0, 0), 25, world, -1};
    CHECK_INT(((const struct tally *)stage_ask(METHOD_COUNT_BUILDINGS, &change))->count, expected);
    struct table told = {0};
    struct error error;
    CHECK_INT(state_apply(stage, &(struct command){COMMAND_BUILDING, .building = change},
                          (struct key_sink){note_key, &told}, &(struct state_change){0}, &error),
              APPLY_DONE);
    size_t count = told.count;
    table_free(&told);
    return count;
}

TEST(every_change_of_claims_is_told_even_if_nothing_goes_or_returns) {
    stage_open(town_map(), NULL);
    uint64_t first = handle_make(7, 1), second = handle_make(8, 1);
    CHECK_INT(change_houses(BUILDING_REMOVE, first, 3, 2), 2);
    CHECK_INT(change_houses(BUILDING_REMOVE, first, 3, 0), 0);
    CHECK_INT(change_houses(BUILDING_REMOVE, first, -1, 2), 2);
    CHECK_INT(change_houses(BUILDING_REMOVE, second, 4, 0), 2);
    CHECK_INT(change_houses(BUILDING_RESTORE, second, 5, 0), 0);

    const struct record_store *store = &stage->records;
    struct record_batch batch = {0};
    struct frame frame = {0};
    record_batch_add(&batch, store,
                     (struct record_key){RECORD_REMOVAL, map_removals_at(store->removals, 0).placement});
    record_batch_attach(&batch, &frame);
    CHECK_INT(frame.removals.count, 1);
    struct removal removal = frame.removals.items[0];
    CHECK_INT(removal.model, TOWN_HOUSE);
    CHECK_NEAR(fabs(removal.origin.x), 20, 0);
    CHECK_INT(removal.claims.count, 3);
    record_batch_free(&batch);

    struct command release;
    CHECK(record_store_next_release(store, 7, &release) && release.building.owner == first);
    CHECK_INT(change_houses(BUILDING_RELEASE, first, -1, 0), 2);
    CHECK(!record_store_next_release(store, 7, &release));
    CHECK_INT(change_houses(BUILDING_RESTORE, first, 4, 2), 2);
    CHECK_INT(map_removals_count(store->removals), 0);
    stage_close();
}

TEST(a_building_holds_no_more_claims_than_a_frame_can_carry) {
    stage_open(town_map(), NULL);
    struct command command = {COMMAND_BUILDING,
                              .building = {BUILDING_REMOVE, 1, TOWN_ROCK, v3(0, -30, 0), 1, 0, -1}};
    struct error error;
    while (try_command(command, &error) == APPLY_DONE)
        command.building.world++;
    CHECK_CONTAINS(error.text, "limit");
    CHECK_INT(command.building.world, removal_schema()->fields[4].limit);
    stage_close();
}

TEST(bad_requests_are_refused_with_the_cause) {
    stage_open(town_map(), NULL);
    struct query_filter all = seeing(COLLIDE_ALL);
    CHECK_CONTAINS(stage_refusal(METHOD_RAY, &(struct ray_query){.to = v3(1e300, 0, 0)}).reason, "too large");
    CHECK_CONTAINS(stage_refusal(METHOD_SWEEP, &(struct sweep_query){0}).reason, "radius must be above 0");
    CHECK_CONTAINS(stage_refusal(METHOD_OVERLAP, &(struct overlap_query){box_spec(v3(1, -1, 1))}).reason,
                   "size");
    CHECK_CONTAINS(stage_refusal(METHOD_OVERLAP, &(struct overlap_query){{SHAPE_MESH}}).reason,
                   "takes a sphere");
    CHECK_CONTAINS(stage_refusal(METHOD_OVERLAP, &(struct overlap_query){{SHAPE_HULL, .model = 5}}).reason,
                   "model 5");
    CHECK_CONTAINS(stage_refusal(METHOD_COUNT_BUILDINGS, &(struct building_change){.radius = -1}).reason,
                   "radius");

    // The largest numbers that a script can pass.
    vec3 far = v3_splat(NUMBER_LIMIT);
    stage_put(BODY_MOVING, capsule_spec(1, 4), v3(0, 0, 50));
    stage_ray(far, v3_neg(far), all);
    CHECK(ASK(hit, METHOD_SWEEP, sweep_query, 1e6, v3(0, 0, 0), far, all).found);
    CHECK_INT(ASK(party_list, METHOD_OVERLAP, overlap_query, sphere_spec(1e30), .filter = all, UINT32_MAX)
                  .parties.count,
              map_info(stage->map)->placement_count + 1);
    stage_close();
}

TEST(the_work_of_one_query_is_bounded) {
    stage_open(map_empty(), NULL);
    struct throw_query endless = {.velocity = v3(1, 0, 0), .duration = 1e30, .filter = seeing(COLLIDE_ALL)};
    struct failure failure = stage_refusal(METHOD_THROW, &endless);
    CHECK_INT(failure.code, FAILURE_LIMIT);
    CHECK_CONTAINS(failure.reason, "262144");
    CHECK(stage_query.work.spent <= QUERY_WORK_LIMIT + RAY_WORK);

    // Each ray passes through the boxes of all the balls, and touches none.
    static struct segment segments[4096];
    for (size_t i = 0; i < COUNT_OF(segments); i++)
        segments[i] = (struct segment){v3(-10, 0.9, 0.9), v3(1000, 0.9, 0.9)};
    for (int i = 0; i < 100; i++)
        stage_put(BODY_STATIC, sphere_spec(1), v3(3 * i, 0, 0));
    size_t answered =
        ASK(hit_rows, METHOD_RAYS, rays_query, {segments, 4096}, seeing(COLLIDE_ALL)).rows.count;
    CHECK_INT(answered, (QUERY_WORK_LIMIT - 1) / (RAY_WORK + 100));
    CHECK_INT(ASK(hit_rows, METHOD_RAYS, rays_query, {segments, 1024}, seeing(COLLIDE_ALL)).rows.count, 1024);
    stage_close();
}

TEST(rays_along_the_axes_of_round_solids) {
    stage_open(map_empty(), NULL);
    struct query_filter all = seeing(COLLIDE_ALL);
    stage_put(BODY_STATIC, cylinder_spec(1, 4), v3(0, 0, 0));
    stage_put(BODY_PLAYER, capsule_spec(0.35, 1.8), v3(10, 0, 0));
    CHECK_VEC(stage_ray(v3(0.5, 0, 9), v3(0.5, 0, -9), all).point, v3(0.5, 0, 2), 1e-12);
    CHECK(!stage_ray(v3(0.8, 0.8, 9), v3(0.8, 0.8, -9), all).found);
    CHECK_VEC(stage_ray(v3(10, 0, 9), v3(10, 0, -9), all).point, v3(10, 0, 0.9), 1e-12);
    // From inside its trunk, the ray must not find the cap's ball.
    CHECK(!stage_ray(v3(10, 0, 0), v3(10, 0, 9), all).found);
    CHECK_VEC(stage_ray(v3(10, -50000, 0), v3(10, 50000, 0), all).point, v3(10, -0.35, 0), 1e-9);
    stage_close();
}

static double odd_number(struct random *dice) {
    static const double numbers[] = {0, 1e-40, 1e-3, 0.5, 1, 8, 20, 1e5, 1e12, 1e30, NUMBER_LIMIT};
    double size = numbers[random_below(dice, COUNT_OF(numbers))];
    return random_below(dice, 3) ? size : -size;
}

static vec3 odd_vector(struct random *dice) {
    double x = odd_number(dice), y = odd_number(dice);
    return v3(x, y, odd_number(dice));
}

// An answer that is not finite could not be sent.
static void check_odd_request(enum method method, const void *params) {
    struct failure failure;
    const struct hit *hit = query_answer(&stage_query, stage, method, params, &failure);
    CHECK(hit || failure.reason[0]);
    if (hit && method_info(method)->result == hit_schema)
        CHECK(v3_finite(hit->point) && v3_finite(hit->normal) && isfinite(hit->fraction));
}

TEST(extreme_numbers_give_an_answer_or_a_refusal) {
    stage_open(town_map(), NULL);
    struct shape_spec shapes[] = {
        sphere_spec(1),       box_spec(v3(1, 2, 20000)),         cylinder_spec(1, 0.001),
        capsule_spec(0.5, 1), {SHAPE_HULL, .model = TOWN_WEDGE}, {SHAPE_MESH, .model = TOWN_HOUSE}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        stage_put(BODY_STATIC, shapes[i], v3((double)i, 1, 1));
    struct random dice = {1};
    struct query_filter all = seeing(COLLIDE_ALL | COLLIDE_WATER);
    for (int round = 0; round < 3000; round++) {
        vec3 a = odd_vector(&dice), b = odd_vector(&dice), c = odd_vector(&dice);
        check_context("(%g, %g, %g), (%g, %g, %g), (%g, %g, %g)", a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y,
                      c.z);
        check_odd_request(METHOD_RAY, &(struct ray_query){a, b, all});
        check_odd_request(METHOD_RAY_ALL, &(struct ray_all_query){a, b, all, 3});
        check_odd_request(METHOD_SWEEP, &(struct sweep_query){c.x, a, b, all});
        check_odd_request(METHOD_THROW, &(struct throw_query){a, b, c.x, c.y, min_of(c.z, 0.1), all});
        check_odd_request(METHOD_FIND_SPOT, &(struct spot_query){a, c.x, c.y, c.z, -1, -1});
        check_odd_request(METHOD_INSIDE_MAP, &(struct point_query){a});
        check_odd_request(METHOD_IN_WATER, &(struct point_query){a});
        struct shape_spec probe = {round % SHAPE_MESH, v3_abs(b), c, (uint32_t)round % 3, TOWN_WEDGE};
        check_odd_request(METHOD_OVERLAP,
                          &(struct overlap_query){probe, a, quat_make(c.x, c.y, c.z, b.x), all, 9});
    }
    stage_close();
}
