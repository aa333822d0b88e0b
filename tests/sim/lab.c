#include "tests/sim/lab.h"

#include "protocol/schema.h"

#define GROUND_SIZE 80.0
enum { GROUND_CELLS = 40 };

struct site site_at(int index) {
    static const struct site sites[SITE_COUNT] = {{GROUND_MAP, {0, 0, 0}, "mesh at 0"},
                                                  {GROUND_BOX, {0, 0, 0}, "box at 0"},
                                                  {GROUND_MAP, {2900, 2900, 0}, "mesh at 2900"},
                                                  {GROUND_BOX, {2900, 2900, 0}, "box at 2900"}};
    return sites[index];
}

struct physics_settings lab_settings(void) {
    struct physics_settings settings;
    record_init(physics_settings_schema(), &settings);
    return settings;
}

struct lab lab_on_map(struct map *map, struct physics_settings settings) {
    map = map ? map : map_empty();
    return (struct lab){sim_create(map, &settings), map, .ground_friction = GROUND_FRICTION_OF_MAP};
}

struct lab lab_empty(void) {
    return lab_on_map(NULL, lab_settings());
}

struct lab lab_tilted(struct site site, quat tilt) {
    struct map *map = NULL;
    if (site.ground == GROUND_MAP || site.ground == GROUND_STATIC_MESH) {
        struct map_builder *builder = map_builder_create();
        fixture_add_grid(builder, FIXTURE_MODEL, GROUND_CELLS, GROUND_SIZE / GROUND_CELLS, 0);
        if (site.ground == GROUND_MAP)
            fixture_place(builder, FIXTURE_MODEL, site.origin, tilt);
        map = fixture_bake(builder);
    }
    struct lab lab = lab_on_map(map, lab_settings());
    lab.origin = site.origin;
    struct body ground = fixed(BODY_STATIC, box_spec(v3(GROUND_SIZE, GROUND_SIZE, 1)), v3_splat(0));
    ground.rotation = tilt;
    if (site.ground == GROUND_BOX) {
        ground.position = quat_rotate(tilt, v3(0, 0, -0.5));
        lab.ground = lab_add(&lab, ground);
    } else if (site.ground == GROUND_STATIC_MESH) {
        lab.ground = lab_add_mesh(&lab, ground, map_find_model(map, FIXTURE_MODEL));
    }
    if (lab.ground)
        lab.ground_friction = 0.5;
    return lab;
}

struct lab lab_at(struct site site) {
    return lab_tilted(site, quat_identity());
}

struct lab lab_flat(void) {
    return lab_at(site_at(0));
}

struct lab lab_on_slope(struct site site, double degrees, quat *tilt) {
    *tilt = quat_from_turn(v3(0, degrees * RADIANS_PER_DEGREE, 0));
    return lab_tilted(site, *tilt);
}

void lab_close(struct lab *lab) {
    sim_destroy(lab->sim);
    map_close(lab->map);
    ARRAY_EACH (hull, &lab->hulls)
        free(*hull);
    ARRAY_EACH (model, &lab->models)
        map_model_destroy(*model);
    array_free(&lab->hulls);
    array_free(&lab->models);
    array_free(&lab->events);
    array_free(&lab->output.motions);
    array_free(&lab->output.events);
    array_free(&lab->output.disturbed);
    array_free(&lab->output.loads);
}

struct body fixed(enum body_kind kind, struct shape_spec shape, vec3 position) {
    struct body body = body_defaults(kind);
    body.shape = shape;
    body.position = position;
    return body;
}

struct body moving(struct shape_spec shape, vec3 position) {
    return fixed(BODY_MOVING, shape, position);
}

struct body undamped(struct shape_spec shape, vec3 position) {
    struct body body = moving(shape, position);
    body.linear_damping = body.angular_damping = 0;
    return body;
}

struct shape_spec cube_spec(double size) {
    return box_spec(v3_splat(size));
}

static void apply(struct lab *lab, struct command *command, struct shape shape) {
    struct error error;
    CHECK_THAT(command_check(command, &error), "%s", error.text);
    sim_apply(lab->sim, command, &shape);
}

uint64_t lab_add_shape(struct lab *lab, struct body body, struct shape shape) {
    body.handle = handle_make(1, (uint32_t)++lab->last_handle);
    body.id = (int32_t)lab->last_handle;
    body.position = v3_add(body.position, lab->origin);
    body.shape = shape.spec;
    apply(lab, &(struct command){COMMAND_CREATE, .create = body}, shape);
    return body.handle;
}

uint64_t lab_add(struct lab *lab, struct body body) {
    return lab_add_shape(lab, body, (struct shape){body.shape});
}

uint64_t lab_add_hull(struct lab *lab, struct body body, const vec3 *points, size_t count) {
    struct hull *hull = hull_build(points, count);
    CHECK(hull);
    array_push(&lab->hulls, hull);
    struct shape_spec spec = {SHAPE_HULL, v3_scale(aabb_half(hull->bounds), 2), hull->centre, 2};
    return lab_add_shape(lab, body, (struct shape){spec, hull});
}

uint64_t lab_add_box_hull(struct lab *lab, struct body body) {
    vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = v3_mul(body.shape.size, v3((i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5));
    return lab_add_hull(lab, body, corners, 8);
}

uint64_t lab_add_mesh(struct lab *lab, struct body body, const struct map_model *model) {
    vec3 size = v3_max(v3_scale(aabb_half(model->bounds), 2), v3_splat(SIZE_LOWEST));
    struct shape_spec spec = {SHAPE_MESH, size, aabb_centre(model->bounds), 2, model->id};
    return lab_add_shape(lab, body, (struct shape){spec, .mesh = model});
}

uint64_t lab_add_triangle(struct lab *lab, vec3 a, vec3 b, vec3 c) {
    const struct map_vertex vertices[] = {{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}};
    const uint32_t corners[] = {0, 1, 2};
    struct error error;
    struct map_model *model =
        map_model_create(&(struct map_model_source){1, .vertices = vertices, .corners = corners,
                                                    .vertex_count = 3, .face_count = 1},
                         &error);
    CHECK_THAT(model, "%s", error.text);
    array_push(&lab->models, model);
    return lab_add_mesh(lab, body_defaults(BODY_STATIC), model);
}

void lab_apply(struct lab *lab, struct command command) {
    apply(lab, &command, (struct shape){0});
}

void lab_set(struct lab *lab, uint64_t handle, enum property property, double value) {
    lab_apply(lab, (struct command){COMMAND_SET, .set = {handle, property, value}});
}

void lab_set_vector(struct lab *lab, uint64_t handle, enum property property, vec3 value) {
    value = property == PROPERTY_POSITION ? v3_add(value, lab->origin) : value;
    lab_apply(lab, (struct command){COMMAND_SET_VECTOR, .set_vector = {handle, property, value}});
}

void lab_destroy(struct lab *lab, uint64_t handle) {
    lab_apply(lab, (struct command){COMMAND_DESTROY, .destroy = {handle}});
}

void lab_travel(struct lab *lab, uint64_t handle, vec3 to, quat rotation, double speed) {
    lab_apply(lab,
              (struct command){COMMAND_TRAVEL, .travel = {handle, v3_add(to, lab->origin), rotation, speed}});
}

void lab_pose(struct lab *lab, uint64_t handle, vec3 position, vec3 velocity) {
    lab_apply(lab, (struct command){COMMAND_POSE, .pose = {handle, v3_add(position, lab->origin),
                                                           quat_identity(), velocity}});
}

void lab_step(struct lab *lab) {
    lab->output.motions.count = lab->output.events.count = lab->output.disturbed.count = 0;
    lab->output.loads.count = 0;
    sim_step(lab->sim, &lab->output);
    ARRAY_EACH (event, &lab->output.events)
        array_push(&lab->events, *event);
    ARRAY_EACH (motion, &lab->output.motions) {
        vec3 far = v3_abs(motion->position);
        CHECK(far.x <= COORDINATE_LIMIT && far.y <= COORDINATE_LIMIT && far.z <= COORDINATE_LIMIT);
        CHECK(v3_length(motion->velocity) <= SPEED_LIMIT + 1e-9 &&
              v3_distance(motion->spin, body_limit_spin(sim_body(lab->sim, motion->handle), motion->spin)) <=
                  1e-6);
        CHECK(fabs(quat_dot(motion->rotation, motion->rotation) - 1) < 1e-9);
    }
}

void lab_run(struct lab *lab, double seconds) {
    for (long steps = lround(seconds / STEP); steps > 0; steps--)
        lab_step(lab);
}

double lab_settle(struct lab *lab, double limit) {
    int steps = 0;
    for (; !sim_is_idle(lab->sim); steps++) {
        CHECK_THAT(steps * STEP < limit, "%u still awake after %g s", sim_active_count(lab->sim), limit);
        lab_step(lab);
    }
    return steps * STEP;
}

const struct body *lab_body(const struct lab *lab, uint64_t handle) {
    const struct body *body = sim_body(lab->sim, handle);
    CHECK(body);
    return body;
}

vec3 lab_position(const struct lab *lab, uint64_t handle) {
    return v3_sub(lab_body(lab, handle)->position, lab->origin);
}

aabb lab_bounds(const struct lab *lab, uint64_t handle) {
    transform place = transform_make(lab_position(lab, handle), lab_body(lab, handle)->rotation);
    struct convex convex = shape_convex(sim_shape(lab->sim, handle), place);
    aabb bounds = aabb_empty();
    for (int i = 0; i < 6; i++) {
        vec3 direction = v3_scale(v3(i % 3 == 0, i % 3 == 1, i % 3 == 2), i < 3 ? 1 : -1);
        bounds = aabb_include(bounds, convex_support(&convex, direction));
    }
    return aabb_grow(bounds, convex.radius);
}

static bool matches(const struct event *event, enum event_kind kind, uint64_t subject) {
    return event->kind == kind && (!subject || event->subject == subject);
}

int lab_count(const struct lab *lab, enum event_kind kind, uint64_t subject) {
    int count = 0;
    for (size_t i = 0; i < lab->events.count; i++)
        count += matches(&lab->events.items[i], kind, subject);
    return count;
}

const struct event *lab_event(const struct lab *lab, enum event_kind kind, uint64_t subject) {
    for (size_t i = 0; i < lab->events.count; i++)
        if (matches(&lab->events.items[i], kind, subject))
            return &lab->events.items[i];
    check_fail(__FILE__, __LINE__, "no event of kind %d", kind);
}

void lab_step_client(struct lab *lab, struct client *client) {
    while (client->arrives <= client->now) {
        lab_pose(lab, client->handle, v3_add_scaled(client->start, client->velocity, client->sent),
                 client->velocity);
        client->sent += 0.03;
        client->arrives = client->sent + random_between(&client->random, 0, 0.015);
    }
    lab_step(lab);
    client->now += STEP;
}
