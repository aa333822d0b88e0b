#include "tests/sim/lab.h"

TEST(a_collision_names_what_was_hit_where_and_how_fast) {
    for (enum ground ground = GROUND_MAP; ground <= GROUND_STATIC_MESH; ground++) {
        struct lab lab = lab_at((struct site){ground});
        struct body body = undamped(cube_spec(0.5), v3(2, 2, 2.25));
        body.bounce = 0;
        uint64_t crate = lab_add(&lab, body);
        lab_settle(&lab, 2);
        CHECK_INT(lab_count(&lab, EVENT_COLLIDED, 0), 1);
        const struct event *hit = lab_event(&lab, EVENT_COLLIDED, crate);
        CHECK_INT(hit->other.type, ground == GROUND_MAP ? HIT_MAP : HIT_STATIC);
        CHECK_INT(hit->other.handle, lab.ground);
        CHECK_INT(hit->other.id, ground == GROUND_MAP ? FIXTURE_MODEL : lab_body(&lab, lab.ground)->id);
        CHECK_NEAR(hit->amount, sqrt(2 * GRAVITY * 2), 1e-3);
        CHECK_VEC(hit->position, v3(2, 2, 0), 0.01);
        lab_close(&lab);
    }
}

TEST(each_bounce_is_reported_down_to_the_collision_speed) {
    struct lab lab = lab_flat();
    struct body body = undamped(sphere_spec(0.2), v3(0, 0, 0.2 + 64 / (2 * GRAVITY)));
    body.bounce = 0.5;
    body.collision_speed = 1.5;
    uint64_t ball = lab_add(&lab, body);
    lab_settle(&lab, 5);
    CHECK_INT(lab_count(&lab, EVENT_COLLIDED, ball), 3);
    for (int i = 0; i < 3; i++)
        CHECK_NEAR(lab.events.items[i].amount, 8 >> i, 1e-3);
    lab_close(&lab);
}

TEST(the_speed_of_a_collision_is_along_the_normal) {
    struct lab lab = lab_flat();
    struct body body = undamped(sphere_spec(0.2), v3(0, 0, 0.5));
    body.gravity = 0;
    body.velocity = v3(30, 0, -0.9);
    uint64_t grazing = lab_add(&lab, body);
    body.position.y = 5;
    body.velocity.z = -1.1;
    uint64_t steeper = lab_add(&lab, body);
    lab_run(&lab, 0.5);
    CHECK_INT(lab_count(&lab, EVENT_COLLIDED, grazing), 0);
    CHECK_NEAR(lab_event(&lab, EVENT_COLLIDED, steeper)->amount, 1.1, 1e-4);
    CHECK_VEC(lab_event(&lab, EVENT_COLLIDED, steeper)->position, v3(30 * 0.3 / 1.1, 5, 0), 0.02);
    lab_close(&lab);
}

TEST(two_moving_objects_each_get_their_own_collision) {
    for (int deaf = 0; deaf < 2; deaf++) {
        struct lab lab = lab_empty();
        struct body body = undamped(sphere_spec(0.5), v3(-1, 0, 0));
        body.gravity = 0;
        body.velocity.x = 3;
        uint64_t left = lab_add(&lab, body);
        body.position.x = 1;
        body.velocity.x = -1;
        body.collision_speed = deaf ? 4.1 : 3.9;
        uint64_t right = lab_add(&lab, body);
        lab_run(&lab, 0.5);
        const struct event *hit = lab_event(&lab, EVENT_COLLIDED, left);
        CHECK(hit->other.type == HIT_OBJECT && hit->other.handle == right);
        CHECK_NEAR(hit->amount, 4, 1e-4);
        CHECK_VEC(hit->position, v3(0.25, 0, 0), 0.02);
        CHECK_INT(lab_count(&lab, EVENT_COLLIDED, right), !deaf);
        lab_close(&lab);
    }
}

TEST(a_contact_that_goes_on_is_reported_once_but_a_wall_of_the_same_model_is_new) {
    struct map_builder *builder = map_builder_create();
    fixture_add_box_mesh(builder, 1, aabb_make(v3(-5, -5, 0), v3(5, 5, 5)), 0);
    fixture_place(builder, 1, v3(0, 0, 0), quat_identity());
    struct lab lab = lab_on_map(fixture_bake(builder), lab_settings());
    struct body body = undamped(sphere_spec(0.25), v3(-4, 0, 0.25));
    body.collision_speed = body.bounce = body.friction = 0;
    body.velocity.x = 5;
    uint64_t ball = lab_add(&lab, body);
    lab_settle(&lab, 4);
    CHECK_INT(lab_count(&lab, EVENT_COLLIDED, ball), 2);
    CHECK_NEAR(lab.events.items[1].amount, 5, 1e-3);
    lab_set_vector(&lab, ball, PROPERTY_VELOCITY, v3(0, 0.1, 0));
    lab_run(&lab, 1);
    CHECK_INT(lab_count(&lab, EVENT_COLLIDED, ball), 2);
    lab_close(&lab);
}

TEST(a_body_sleeps_after_half_a_second_under_three_centimetres_a_second) {
    struct lab lab = lab_empty();
    struct body body = undamped(cube_spec(0.8), v3(0, 0, 0));
    body.gravity = 0;
    body.velocity.x = 0.027;
    uint64_t slow = lab_add(&lab, body);
    body.position.y = 5;
    body.velocity.x = 0.033;
    uint64_t fast = lab_add(&lab, body);
    body.position.y = 10;
    body.velocity.x = 0;
    body.spin.z = 0.2;
    uint64_t turning = lab_add(&lab, body);
    lab_run(&lab, 29 * STEP);
    CHECK_INT(lab.events.count, 0);
    lab_step(&lab);
    CHECK_VEC(lab_event(&lab, EVENT_STOPPED, slow)->position, lab_position(&lab, slow), 0);
    const struct motion *last = &lab.output.motions.items[0];
    CHECK(last->handle == slow && !last->awake && v3_length(last->velocity) == 0);
    lab_run(&lab, 5);
    CHECK(lab_body(&lab, fast)->awake && lab_body(&lab, turning)->awake);
    CHECK_INT(lab.output.motions.count, 2);
    CHECK_INT(lab.events.count, 1);
    CHECK_INT(sim_active_count(lab.sim), 2);
    lab_close(&lab);
}

TEST(a_body_that_falls_under_the_floor_is_stopped_there) {
    struct physics_settings settings = lab_settings();
    settings.floor = -20;
    struct lab lab = lab_on_map(NULL, settings);
    uint64_t first = lab_add(&lab, moving(cube_spec(1), v3(0, 0, 0)));
    uint64_t second = lab_add(&lab, moving(cube_spec(1), v3(0, 0, 10)));
    lab_settle(&lab, 4);
    CHECK_NEAR(lab_position(&lab, first).z, -20.2, 0.2);
    CHECK_NEAR(lab_position(&lab, second).z, -20.2, 0.2);
    CHECK_INT(lab_count(&lab, EVENT_STOPPED, first), 1);
    lab_set_vector(&lab, first, PROPERTY_POSITION, v3(0, 0, 0));
    lab_run(&lab, 1);
    CHECK(lab_body(&lab, first)->awake && lab_position(&lab, first).z < -4);
    lab_close(&lab);
}

struct burden {
    int count;
    double impulse;
    vec3 normal;
};

static void add_contact(void *context, const struct sim_contact *contact) {
    struct burden *burden = context;
    if (contact->other.type == HIT_OBJECT) {
        burden->count++;
        burden->impulse += contact->impulse;
        burden->normal = contact->normal;
    }
}

TEST(contacts_can_be_listed_from_both_sides_and_carry_the_weight) {
    struct lab lab = lab_flat();
    uint64_t boxes[2] = {lab_add(&lab, undamped(cube_spec(1), v3(0, 0, 0.5))),
                         lab_add(&lab, undamped(cube_spec(0.5), v3(0, 0, 1.25)))};
    lab_settle(&lab, 1);
    for (int i = 0; i < 2; i++) {
        struct burden burden = {0};
        sim_visit_contacts(lab.sim, boxes[i], add_contact, &burden);
        CHECK_INT(burden.count, 4);
        CHECK_NEAR(burden.impulse, GRAVITY * STEP, 1e-3);
        CHECK_VEC(burden.normal, v3(0, 0, i ? 1 : -1), 1e-3);
    }
    lab_close(&lab);
}

TEST(a_body_that_is_put_back_and_thrown_again_collides_again) {
    for (enum body_kind kind = BODY_MOVING; kind <= BODY_STATIC; kind++) {
        check_context("kind %d", kind);
        struct lab lab = lab_empty();
        struct body wall = fixed(kind, cube_spec(2), v3(1, 0, 0)),
                    body = undamped(sphere_spec(0.1), v3(-1, 0, 0));
        wall.gravity = body.gravity = 0;
        wall.mass = 1e4;
        lab_add(&lab, wall);
        uint64_t ball = lab_add(&lab, body);
        for (int shot = 1; shot <= 3; shot++) {
            lab_set_vector(&lab, ball, PROPERTY_POSITION, body.position);
            lab_set_vector(&lab, ball, PROPERTY_VELOCITY, v3(100, 0, 0));
            lab_step(&lab);
            CHECK_INT(lab_count(&lab, EVENT_COLLIDED, ball), shot);
        }
        lab_close(&lab);
    }
}
