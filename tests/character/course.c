#include "tests/character/course.h"

#include "common/rotation.h"
#include "protocol/schema.h"

static struct {
    struct engine *engine;
    struct map *map;
    double rate, steps_due;
    uint64_t last_handle;
    int counts[EVENT_STATE_CHANGED + 1];
    struct event latest[EVENT_STATE_CHANGED + 1];
} course;

__attribute__((destructor)) static void course_end(void) {
    engine_destroy(course.engine);
    if (course.map)
        map_close(course.map);
}

void course_start(struct map *map, double rate) {
    course_end();
    struct physics_settings settings;
    record_init(physics_settings_schema(), &settings);
    settings.rate = rate;
    settings.floor = -5000;
    course = (__typeof__(course)){engine_create(map ? map : map_empty(), &settings, 0), map, rate,
                                  .last_handle = HERO};
}

struct engine *course_engine(void) {
    return course.engine;
}

void submit(struct command command) {
    struct error error;
    CHECK_THAT(command_check(&command, &error), "%s", error.text);
    engine_apply(course.engine, &(struct resolved_command){command, {command.create.shape}});
}

void set_number(uint64_t handle, enum property property, double value) {
    submit((struct command){COMMAND_SET, .set = {handle, property, value}});
}

void set_vector(uint64_t handle, enum property property, vec3 value) {
    submit((struct command){COMMAND_SET_VECTOR, .set_vector = {handle, property, value}});
}

uint64_t add_body(enum body_kind kind, struct shape_spec spec, vec3 centre, vec3 angles) {
    struct body body = body_defaults(kind);
    body.handle = kind == BODY_CHARACTER ? HERO : ++course.last_handle;
    body.shape = spec;
    body.position = centre;
    body.rotation = quat_from_euler(angles);
    submit((struct command){COMMAND_CREATE, .create = body});
    return body.handle;
}

uint64_t add_block(vec3 min, vec3 max) {
    return add_body(BODY_STATIC, box_spec(v3_sub(max, min)), v3_lerp(min, max, 0.5), v3_splat(0));
}

uint64_t add_medium(enum medium medium, vec3 min, vec3 max) {
    uint64_t zone = add_body(BODY_ZONE, box_spec(v3_sub(max, min)), v3_lerp(min, max, 0.5), v3_splat(0));
    set_number(zone, PROPERTY_MEDIUM, medium);
    return zone;
}

void add_quad(struct map_builder *builder, vec3 a, vec3 b, vec3 c, vec3 d) {
    static int32_t model = 5000;
    const vec3 rim[] = {a, b, c, d};
    struct map_vertex vertices[4];
    for (int i = 0; i < 4; i++)
        vertices[i] = (struct map_vertex){rim[i].x - a.x, rim[i].y - a.y, rim[i].z - a.z};
    struct map_model_source source = {++model, .vertices = vertices,
                                      .corners = (uint32_t[]){0, 1, 2, 0, 2, 3}, .vertex_count = 4,
                                      .face_count = 2};
    struct error error;
    CHECK_THAT(map_builder_add_model(builder, &source, &error), "%s", error.text);
    fixture_place(builder, model, a, quat_identity());
}

void spawn(vec3 at, enum rules rules) {
    add_body(BODY_CHARACTER, box_spec(v3(2 * HALF_WIDTH, 2 * HALF_WIDTH, 2 * HALF_HEIGHT)),
             v3_add(at, v3(0, 0, HALF_HEIGHT)), v3_splat(0));
    set_number(HERO, PROPERTY_RULES, rules);
}

const struct body *hero(void) {
    return engine_body(course.engine, HERO);
}

vec3 feet(void) {
    return v3_sub(hero()->position, v3(0, 0, HALF_HEIGHT));
}

vec3 run_ticks(int ticks) {
    vec3 before = feet();
    for (int i = 0; i < ticks; i++) {
        before = feet();
        course.steps_due += course.rate / 20;
        while (course.steps_due >= 1) {
            course.steps_due--;
            struct step_result result = engine_step(course.engine);
            ARRAY_EACH (event, &result.events) {
                course.counts[event->kind]++;
                course.latest[event->kind] = *event;
            }
        }
    }
    return v3_sub(feet(), before);
}

int count_events(enum event_kind kind) {
    return course.counts[kind];
}

struct event last_event(enum event_kind kind) {
    CHECK(course.counts[kind] > 0);
    return course.latest[kind];
}

void forget_events(void) {
    for (size_t i = 0; i < COUNT_OF(course.counts); i++)
        course.counts[i] = 0;
}
