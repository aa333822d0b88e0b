#include "daemon/engine/step/broad_phase.h"
#include "tests/sim/lab.h"

static const int32_t layers[] = {-1, INT32_MIN, 0, 1, 65536, INT32_MAX};

TEST(bodies_meet_when_their_worlds_and_their_interiors_do) {
    static const enum body_kind kinds[] = {BODY_MOVING, BODY_STATIC, BODY_PLAYER, BODY_VEHICLE, BODY_ZONE};
    const size_t count = COUNT_OF(layers);
    for (size_t i = 0; i < 2 * count * count * COUNT_OF(kinds); i++) {
        int32_t mine = layers[i / 2 % count], theirs = layers[i / 2 / count % count];
        struct body other = fixed(kinds[i / 2 / count / count], cube_spec(1), v3(0, 0, 0));
        struct body ball = moving(sphere_spec(0.1), v3(-1, 0, 0));
        check_context("kind %d, %s %d and %d", other.kind, i % 2 ? "worlds" : "interiors", mine, theirs);
        *(i % 2 ? &ball.world : &ball.interior) = mine;
        *(i % 2 ? &other.world : &other.interior) = theirs;
        ball.velocity.x = 10;
        other.awake = false;
        struct lab lab = lab_empty();
        lab_add(&lab, other);
        lab_add(&lab, ball);
        lab_run(&lab, 0.1);
        CHECK_INT(lab.events.count > 0, mine == theirs || mine < 0 || theirs < 0);
        lab_close(&lab);
    }
}

static void count_contact(void *context, const struct sim_contact *contact) {
    *(int *)context += contact->other.type == HIT_OBJECT;
}

TEST(a_thousand_worlds_share_one_spot_and_a_body_of_all_worlds_meets_each) {
    enum { WORLDS = 1000 };
    struct lab lab = lab_flat();
    uint64_t tops[WORLDS];
    for (int i = 0; i < 2 * WORLDS; i++) {
        struct body body = moving(cube_spec(0.5), v3(0.3, 1.3, 0.25 + 0.5 * (i % 2)));
        body.world = i / 2 * 1000003;
        tops[i / 2] = lab_add(&lab, body);
    }
    lab_settle(&lab, 0.6);
    for (int i = 0; i < WORLDS; i++) {
        int contacts = 0;
        sim_visit_contacts(lab.sim, tops[i], count_contact, &contacts);
        CHECK_INT(contacts, 4);
        CHECK_VEC(lab_position(&lab, tops[i]), v3(0.3, 1.3, 0.75), 0.002);
    }
    lab_set_vector(&lab, lab_add(&lab, fixed(BODY_STATIC, cube_spec(1), v3(9, 9, 9))), PROPERTY_POSITION,
                   v3(1.1, 1.3, 0.5));
    CHECK_INT(sim_active_count(lab.sim), 2 * WORLDS);
    lab_close(&lab);
}

TEST(a_body_that_changes_world_drops_its_contacts_and_makes_new_ones) {
    struct lab lab = lab_empty();
    for (int world = 0; world < 2; world++) {
        struct body shelf = fixed(BODY_STATIC, cube_spec(2), v3(0, 0, -1 - world));
        shelf.world = world;
        lab_add(&lab, shelf);
    }
    struct body body = moving(cube_spec(0.5), v3(0, 0, 0.25));
    body.world = 0;
    uint64_t crate = lab_add(&lab, body);
    lab_settle(&lab, 1);
    lab_set(&lab, crate, PROPERTY_WORLD, 1);
    lab_settle(&lab, 2);
    CHECK_NEAR(lab_position(&lab, crate).z, -0.75, 0.002);
    lab_close(&lab);
}

TEST(a_placement_of_an_interior_is_felt_only_there) {
    struct map_builder *builder = map_builder_create();
    struct error error;
    fixture_add_grid(builder, 1, 2, 10, 0);
    fixture_require(
        map_builder_place(builder, 1, transform_make(v3(0, 0, 0), quat_identity()), -1, 5, &error), &error);
    struct lab lab = lab_on_map(fixture_bake(builder), lab_settings());
    for (int interior = -1; interior <= 5; interior++) {
        struct body body = moving(sphere_spec(0.2), v3(interior, 0, 0.2));
        body.interior = interior;
        uint64_t ball = lab_add(&lab, body);
        lab_run(&lab, 0.5);
        CHECK_INT(lab_position(&lab, ball).z > 0, interior == -1 || interior == 5);
    }
    lab_close(&lab);
}

static bool note_type(void *context, const struct part *part) {
    *(uint32_t *)context |= 1u << part->party.type;
    return true;
}

TEST(parts_are_visited_by_mask_world_and_medium) {
    struct lab lab = lab_flat();
    for (enum body_kind kind = BODY_MOVING; kind <= BODY_ACTOR; kind++) {
        struct body body = fixed(kind, cube_spec(1), v3(0, 0, 0));
        body.world = 2;
        lab_add(&lab, body);
    }
    aabb box = aabb_around(v3(0, 0, 0), v3_splat(0.1));
    for (uint32_t mask = 0; mask < 128; mask++) {
        uint32_t here = 0, elsewhere = 0;
        sim_visit_parts(lab.sim, box, 2, 0, mask, note_type, &here);
        sim_visit_parts(lab.sim, box, 3, 0, mask, note_type, &elsewhere);
        CHECK_INT(here, mask & COLLIDE_ALL);
        CHECK_INT(elsewhere, mask & COLLIDE_MAP);
    }
    uint32_t media = 0;
    sim_visit_media(lab.sim, box, 2, 0, note_type, &media);
    CHECK_INT(media, 0);
    lab_set(&lab, handle_make(1, 1 + BODY_ZONE), PROPERTY_MEDIUM, MEDIUM_LAVA);
    sim_visit_media(lab.sim, box, 2, 0, note_type, &media);
    CHECK_INT(media, COLLIDE_STATIC);
    lab_close(&lab);
}

static bool count_visit(void *context, uint32_t value) {
    ((int *)context)[value]++;
    return true;
}

TEST(a_look_up_visits_no_other_world_and_no_other_rare_interior) {
    enum { BOXES = 100 };
    static const int32_t numbers[] = {-1,  INT32_MIN, 0,        COMMON_INTERIORS - 1, COMMON_INTERIORS,
                                      255, 65536,     INT32_MAX};
    struct broad_phase filed = {0};
    struct broad_phase_proxy entries[BOXES] = {0};
    struct {
        int32_t world, interior;
        bool present;
    } boxes[BOXES] = {0};
    struct random random = {5};
    aabb box = aabb_around(v3(0, 0, 0), v3_splat(1));
    for (uint32_t round = 0; round < 3000; round++) {
        uint32_t changed = random_below(&random, BOXES);
        int32_t world = numbers[random_below(&random, COUNT_OF(numbers))];
        int32_t interior = numbers[random_below(&random, COUNT_OF(numbers))];
        int visits[BOXES] = {0};
        size_t count = 0;
        broad_phase_visit(&filed, world, interior, box, count_visit, visits);
        for (int i = 0; i < BOXES; i++) {
            count += boxes[i].present;
            CHECK_INT(visits[i],
                      boxes[i].present && layers_meet(boxes[i].world, world) &&
                          (layers_meet(boxes[i].interior, interior) || boxes[i].interior < COMMON_INTERIORS));
        }
        CHECK_INT(filed.count, count);
        // It fills up and empties in turn.
        boxes[changed].present = round / 500 % 2 == 0;
        boxes[changed].world = world;
        boxes[changed].interior = interior;
        if (boxes[changed].present)
            broad_phase_put(&filed, &entries[changed], world, interior, box, changed);
        else
            broad_phase_remove(&filed, &entries[changed]);
    }
    broad_phase_free(&filed);
}

TEST(a_support_that_changes_interior_in_place_is_found_in_the_new_one) {
    static const int32_t interiors[] = {0, 200, 201, 3};
    struct lab lab = lab_empty();
    uint64_t shelf = lab_add(&lab, fixed(BODY_STATIC, cube_spec(2), v3(0, 0, -1)));
    for (size_t i = 0; i < COUNT_OF(interiors) * COUNT_OF(interiors); i++) {
        struct body body = moving(sphere_spec(0.2), v3(0, 0, 0.2));
        body.interior = interiors[i % COUNT_OF(interiors)];
        int32_t interior = interiors[i / COUNT_OF(interiors)];
        lab_set(&lab, shelf, PROPERTY_INTERIOR, interior);
        uint64_t ball = lab_add(&lab, body);
        lab_run(&lab, 0.3);
        CHECK_INT(lab_position(&lab, ball).z > 0.19, body.interior == interior);
        lab_destroy(&lab, ball);
    }
    lab_close(&lab);
}
