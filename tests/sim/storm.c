#include "tests/sim/storm.h"

#include <string.h>

enum { FIRST_BODIES = 60, COMMANDS_PER_STEP = 3 };

struct run {
    struct storm storm;
    struct lab lab;
    struct random random;
    struct hull *hull;
    uint32_t created;
    uint64_t hash;
};

// Usually between `low` and `high`. In a wild storm, often of any size from `least` to `most`.
static double amount(struct run *run, double low, double high, double least, double most) {
    if (!run->storm.wild || random_below(&run->random, 4) > 0)
        return random_between(&run->random, low, high);
    uint32_t pick = random_below(&run->random, 4);
    return pick == 0 ? least : pick == 1 ? most : exp(random_between(&run->random, log(least), log(most)));
}

static double number(struct run *run, double usual, double most) {
    double value = amount(run, 0, usual, 1e-30, most);
    return random_below(&run->random, 2) ? value : -value;
}

static vec3 vector(struct run *run, double usual, double most) {
    double x = number(run, usual, most), y = number(run, usual, most);
    return v3(x, y, number(run, usual, most));
}

static vec3 place(struct run *run) {
    vec3 spot = vector(run, 3, COORDINATE_LIMIT);
    return v3(spot.x, spot.y, fabs(spot.z));
}

static uint64_t handle_of(const struct run *run, uint32_t serial) {
    return handle_make(1 + (uint32_t)run->storm.scramble,
                       serial ^ (uint32_t)mix_bits(run->storm.scramble) >> 1 ^ 1u << 31);
}

static struct shape any_shape(struct run *run, enum body_kind kind) {
    double sizes[3];
    for (int i = 0; i < 3; i++)
        sizes[i] = amount(run, 0.1, 1.5, SIZE_LOWEST, SIZE_LIMIT);
    const struct map_model *mesh = map_find_model(run->lab.map, 2);
    switch (random_below(&run->random, kind == BODY_STATIC ? 6 : kind == BODY_MOVING ? 5 : 2)) {
    case 0:
        return (struct shape){box_spec(v3(sizes[0], sizes[1], sizes[2]))};
    case 1:
        return (struct shape){sphere_spec(sizes[0] / 2)};
    case 2:
        return (struct shape){cylinder_spec(sizes[0] / 2, sizes[1])};
    case 3:
        return (struct shape){capsule_spec(min_of(sizes[0], sizes[1]) / 2, max_of(sizes[0], sizes[1]))};
    case 4:
        return (struct shape){{SHAPE_HULL, v3_scale(aabb_half(run->hull->bounds), 2), run->hull->centre, 2},
                              run->hull};
    default:
        return (struct shape){
            {SHAPE_MESH, v3_scale(aabb_half(mesh->bounds), 2), aabb_centre(mesh->bounds), 2}, .mesh = mesh};
    }
}

static void apply(struct run *run, struct command command, struct shape shape) {
    struct error error;
    if (command_check(&command, &error))
        sim_apply(run->lab.sim, &command, &shape);
}

static void create(struct run *run) {
    uint32_t pick = random_below(&run->random, 20);
    struct body body = body_defaults(pick <= BODY_ACTOR ? pick : BODY_MOVING);
    struct shape shape = any_shape(run, body.kind);
    if (shape.spec.kind < SHAPE_HULL && random_below(&run->random, 5) == 0)
        shape.spec.offset = vector(run, 0.5, SIZE_LIMIT);
    body.handle = handle_of(run, run->created);
    body.id = (int32_t)run->created++;
    body.shape = shape.spec;
    body.position = place(run);
    body.rotation = quat_from_turn(vector(run, 2, 2));
    body.mass = amount(run, 1, 50, MASS_LOWEST, MASS_LIMIT);
    apply(run, (struct command){COMMAND_CREATE, .create = body}, shape);
}

static struct command any_number_write(struct run *run, uint64_t handle) {
    enum property property =
        PROPERTY_WORLD + random_below(&run->random, PROPERTY_COLLISION_SPEED - PROPERTY_WORLD + 1);
    double value = number(run, 1, NUMBER_LIMIT);
    if (property <= PROPERTY_INTERIOR)
        value = (int)random_below(&run->random, 3) - 1;
    else if (property == PROPERTY_PLANAR || property == PROPERTY_COLLISIONS)
        value = random_below(&run->random, property == PROPERTY_PLANAR ? 2 : COLLIDE_ALL + 1);
    else if (property == PROPERTY_MASS)
        value = amount(run, 1, 50, MASS_LOWEST, MASS_LIMIT);
    else if (!run->storm.wild)
        value = fabs(value);
    return (struct command){COMMAND_SET, .set = {handle, property, value}};
}

static struct command any_control(struct run *run, uint64_t handle) {
    static const enum property properties[] = {PROPERTY_ROLLING_RESISTANCE, PROPERTY_AIR_DRAG, PROPERTY_LIFT};
    uint32_t pick = random_below(&run->random, 7);
    if (pick < COUNT_OF(properties))
        return (struct command){COMMAND_SET,
                                .set = {handle, properties[pick], fabs(number(run, 0.3, NUMBER_LIMIT))}};
    if (pick == 3)
        return (struct command){COMMAND_SET, .set = {handle, PROPERTY_FROZEN, random_below(&run->random, 2)}};
    if (pick < 6)
        return (struct command){pick == 4 ? COMMAND_WAKE : COMMAND_SLEEP, .wake = {handle}};
    uint64_t other = handle_of(run, random_below(&run->random, run->created));
    return (struct command){COMMAND_IGNORE, .ignore = {handle, other == handle ? 0 : other}};
}

static struct command any_change(struct run *run, uint64_t handle) {
    if (run->storm.controls && random_below(&run->random, 2))
        return any_control(run, handle);
    vec3 spot = place(run), value = vector(run, 10, NUMBER_LIMIT);
    quat rotation = quat_from_turn(vector(run, 2, 2));
    switch (random_below(&run->random, 12)) {
    case 0:
        return (struct command){COMMAND_DESTROY, .destroy = {handle}};
    case 1:
        return (struct command){COMMAND_SET_VECTOR, .set_vector = {handle, PROPERTY_POSITION, spot}};
    case 2:
        return (struct command){
            COMMAND_SET_VECTOR,
            .set_vector = {handle, PROPERTY_VELOCITY + random_below(&run->random, 3), value}};
    case 3:
        return (struct command){COMMAND_SET_ROTATION, .set_rotation = {handle, rotation}};
    case 4:
        return (struct command){COMMAND_PUSH, .push = {handle, value, true, spot}};
    case 5:
    case 6:
        return (struct command){COMMAND_TRAVEL,
                                .travel = {handle, spot, rotation, amount(run, 1, 9, 1e-30, NUMBER_LIMIT)}};
    case 7:
    case 8:
        sim_drive_character(run->lab.sim, handle, spot, value);
        return (struct command){COMMAND_POSE, .pose = {handle, spot, rotation, value}};
    case 9:
        return (struct command){COMMAND_BUILDING,
                                .building = {random_below(&run->random, 3), 1, 2, spot, 5, -1, -1}};
    default:
        return any_number_write(run, handle);
    }
}

// Adding zero makes one of the two zeros, which the solver's two widths may differ in.
static void mix_numbers(struct run *run, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double value = numbers[i] + 0.0;
        uint64_t bits;
        CHECK(isfinite(value));
        memcpy(&bits, &value, sizeof bits);
        run->hash = mix_bits(run->hash + bits);
    }
}

static void mix_output(struct run *run) {
    ARRAY_EACH (motion, &run->lab.output.motions) {
        vec3 p = motion->position, v = motion->velocity, w = motion->spin;
        quat q = motion->rotation;
        const double numbers[] = {lab_body(&run->lab, motion->handle)->id,
                                  p.x,
                                  p.y,
                                  p.z,
                                  v.x,
                                  v.y,
                                  v.z,
                                  w.x,
                                  w.y,
                                  w.z,
                                  q.x,
                                  q.y,
                                  q.z,
                                  q.w};
        mix_numbers(run, numbers, COUNT_OF(numbers));
    }
    ARRAY_EACH (event, &run->lab.output.events) {
        const double numbers[] = {event->kind,       lab_body(&run->lab, event->subject)->id,
                                  event->other.id,   event->position.x,
                                  event->position.y, event->position.z,
                                  event->amount};
        mix_numbers(run, numbers, COUNT_OF(numbers));
    }
}

// A floor, a block on it, and water ankle deep.
static struct map *storm_map(void) {
    struct map_builder *builder = map_builder_create();
    const vec3 water[] = {{-9, -9, 0.3}, {9, -9, 0.3}, {-9, 9, 0.3}, {9, 9, 0.3}};
    struct error error;
    fixture_require(map_builder_add_water(builder, water, 4, &error), &error);
    fixture_add_grid(builder, 1, 10, 3, 0);
    fixture_add_box_mesh(builder, 2, aabb_make(v3(0, 0, 0), v3(2, 1, 1)), 0);
    fixture_place(builder, 1, v3(0, 0, 0), quat_identity());
    fixture_place(builder, 2, v3(0, 0, 0), quat_from_turn(v3(0.2, 0, 0)));
    return fixture_bake(builder);
}

uint64_t storm_run(struct storm storm) {
    static const vec3 wedge[] = {{0, 0, 0},   {1, 0, 0},     {0, 0.6, 0},
                                 {1, 0.6, 0}, {0, 0.1, 0.5}, {0.2, 0.6, 0.4}};
    struct run run = {
        storm, lab_on_map(storm_map(), lab_settings()), {storm.seed}, hull_build(wedge, COUNT_OF(wedge))};
    if (storm.portable)
        sim_avoid_avx2(run.lab.sim);
    while (run.created < FIRST_BODIES)
        create(&run);
    for (int step = 0; step < storm.steps; step++) {
        if (step % 4 == 0)
            create(&run);
        for (int i = 0; i < COMMANDS_PER_STEP; i++)
            apply(&run, any_change(&run, handle_of(&run, random_below(&run.random, run.created))),
                  (struct shape){0});
        lab_step(&run.lab);
        mix_output(&run);
    }
    lab_close(&run.lab);
    free(run.hull);
    return run.hash;
}
