#include "common/rotation.h"
#include "tests/support/check.h"
#include "world/command.h"
#include "world/extras.h"
#include "world/properties.h"

static struct body crate(void) {
    struct body body = body_defaults(BODY_MOVING);
    body.handle = 1;
    body.shape = box_spec(v3(1, 2, 3));
    return body;
}

static void check_refused(struct command command, const char *cause) {
    struct error error;
    CHECK(!command_check(&command, &error));
    CHECK_CONTAINS(error.text, cause);
}

TEST(no_number_of_a_new_body_may_be_nan_or_infinite) {
    struct command good = {COMMAND_CREATE, .create = crate()};
    struct error error;
    CHECK(command_check(&good, &error));
    const struct schema *schema = body_schema();
    for (size_t i = 0; i < 2 * schema->count; i++) {
        const struct field *field = &schema->fields[i / 2];
        if (field->type != VALUE_f64 && field->type != VALUE_vec3 && field->type != VALUE_quat)
            continue;
        struct command bad = good;
        *(double *)((char *)&bad.create + field->offset) = i % 2 ? NAN : INFINITY;
        check_context("%s", field->name);
        check_refused(bad, "not finite");
    }
}

TEST(each_property_is_the_field_of_its_name) {
    const struct schema *schema = body_schema();
    for (size_t property = 0; property < property_choice()->count; property++) {
        const char *name = "";
        for (size_t i = 0; i < schema->count; i++)
            if (schema->fields[i].offset == property_info(property)->offset &&
                schema->fields[i].type == property_info(property)->type)
                name = schema->fields[i].name;
        CHECK_TEXT(name, choice_label(property_choice(), property));
    }
}

TEST(a_refusal_names_the_cause) {
    struct body flat = crate(), hollow = crate();
    flat.shape.size.y = 0;
    hollow.shape.kind = SHAPE_MESH;
    check_refused((struct command){COMMAND_CREATE, .create = flat}, "size is 0");
    check_refused((struct command){COMMAND_CREATE, .create = hollow}, "only a static");
    check_refused((struct command){COMMAND_SET, .set = {1, PROPERTY_SYNC_ERROR, 0}}, "sync_error is 0");
    check_refused((struct command){COMMAND_SET, .set = {1, PROPERTY_WORLD, 0.5}}, "whole number");
    check_refused((struct command){COMMAND_SET, .set = {1, PROPERTY_SPIN, 1}}, "not a number");
    check_refused((struct command){COMMAND_SET_VECTOR, .set_vector = {1, PROPERTY_POSITION, {0, 2e5, 0}}},
                  "position is 200000");
    check_refused((struct command){COMMAND_SET_ROTATION, .set_rotation = {1}}, "rotation is zero");
    check_refused((struct command){COMMAND_SET_EXTRA, .set_extra = {1, {8}}}, "not the key");
    check_refused((struct command){COMMAND_UNKNOWN}, "unknown");
}

TEST(a_push_off_centre_keeps_both_momenta) {
    struct body body = crate();
    body.mass = 6;
    body.awake = false;
    body.position = v3(10, 0, 0);
    body.rotation = quat_from_euler(v3(0, 0, 90));
    body_apply(&body, &(struct command){COMMAND_PUSH, .push = {1, {0, 0, 3}, true, {11, 0, 0}}});
    CHECK(body.awake);
    CHECK_VEC(body.velocity, v3(0, 0, 0.5), 1e-12);
    // The world's y is the box's x, about which it has 6 * (2^2 + 3^2) / 12 kg m^2.
    CHECK_VEC(body.spin, v3(0, -3 / 6.5, 0), 1e-12);
}

TEST(speed_is_capped_and_a_teleport_ends_a_travel) {
    struct body body = crate();
    body_apply(&body,
               &(struct command){COMMAND_SET_VECTOR, .set_vector = {1, PROPERTY_VELOCITY, {3e38, 0, 0}}});
    CHECK_VEC(body.velocity, v3(500, 0, 0), 1e-9);

    struct body lift = body_defaults(BODY_STATIC);
    body_apply(&lift, &(struct command){COMMAND_TRAVEL, .travel = {1, {0, 0, 5}, quat_identity(), 1}});
    CHECK(lift.awake);
    body_apply(&lift, &(struct command){COMMAND_SET_VECTOR, .set_vector = {1, PROPERTY_POSITION, {1, 2, 3}}});
    CHECK(!lift.awake);
}

TEST(a_full_set_of_extras_takes_no_new_key) {
    extra_set extras = {0};
    for (int32_t i = BODY_EXTRAS_LIMIT; i > 0; i--)
        CHECK(extras_apply(&extras, &(struct extra_write){1, {EXTRA_KEY_BIT + i, i}}));
    CHECK(!extras_apply(&extras, &(struct extra_write){1, {3, 3}}));
    CHECK(extras_apply(&extras, &(struct extra_write){1, {EXTRA_KEY_BIT + 7, -1}}));
    CHECK(extras_apply(&extras, &(struct extra_write){1, {EXTRA_KEY_BIT + 6}, true}));
    CHECK(!extras_find(&extras, EXTRA_KEY_BIT + 6));
    CHECK_INT(extras_find(&extras, EXTRA_KEY_BIT + 7)->value, -1);
    CHECK_INT(extras_find(&extras, EXTRA_KEY_BIT + 8)->value, 8);
    array_free(&extras);
}
