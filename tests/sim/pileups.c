#include "tests/sim/pileups.h"

#include "protocol/schema.h"
#include "tests/map/fixtures.h"
#include "world/command.h"

struct pileup pileup_open(uint32_t count) {
    struct physics_settings settings;
    record_init(physics_settings_schema(), &settings);
    settings.rate = PILEUP_RATE;
    struct map *map = fixture_flat_map(v3(0, 0, 0), 40, 20);
    return (struct pileup){map, engine_create(map, &settings, 0), count};
}

void pileup_close(struct pileup *pileup) {
    engine_destroy(pileup->engine);
    map_close(pileup->map);
}

struct body pileup_body(enum body_kind kind, struct shape_spec shape) {
    struct body body = body_defaults(kind);
    body.shape = shape;
    body.position = v3(3, 5, shape.size.z / 2);
    return body;
}

uint64_t pileup_add(struct pileup *pileup, struct body body, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        body.handle = ++pileup->last_handle;
        engine_apply(pileup->engine,
                     &(struct resolved_command){{COMMAND_CREATE, .create = body}, {body.shape}});
    }
    return pileup->last_handle - count + 1;
}

void pileup_apply(struct pileup *pileup, struct command command) {
    engine_apply(pileup->engine, &(struct resolved_command){command});
}

struct step_result pileup_step(struct pileup *pileup) {
    struct step_result result = engine_step(pileup->engine);
    size_t memory = engine_memory(pileup->engine);
    pileup->limits_met |= result.limits_met;
    pileup->most_memory = memory > pileup->most_memory ? memory : pileup->most_memory;
    return result;
}

static struct body cube(enum body_kind kind, double size) {
    return pileup_body(kind, box_spec(v3_splat(size)));
}

void pileup_add_mixture(struct pileup *pileup) {
    for (uint32_t i = 0; i < pileup->count; i++)
        pileup_add(pileup, i % 2 ? pileup_body(BODY_MOVING, sphere_spec(0.12)) : cube(BODY_MOVING, 1), 1);
}

static void crates(struct pileup *pileup) {
    pileup_add(pileup, cube(BODY_MOVING, 1), pileup->count);
}

static void sleepers(struct pileup *pileup) {
    struct body body = cube(BODY_MOVING, 1);
    body.awake = false;
    pileup_add(pileup, body, pileup->count);
}

static void every_size(struct pileup *pileup) {
    for (uint32_t i = 0; i < pileup->count; i++)
        pileup_add(pileup, cube(BODY_MOVING, 0.02 * pow(3, i % 7)), 1);
}

// They overlap in the broad phase, and most do not meet.
static void strangers(struct pileup *pileup) {
    for (uint32_t i = 0; i < pileup->count; i++) {
        struct body body = cube(BODY_MOVING, 1);
        body.interior = (int32_t)(i % 31);
        body.collisions = i % 100 < 50 ? COLLIDE_ALL : COLLIDE_MAP;
        pileup_add(pileup, body, 1);
    }
}

static void thrown_objects(struct pileup *pileup) {
    struct body body = cube(BODY_MOVING, 1);
    body.tracked = true;
    body.velocity = v3(10, 0, 3);
    pileup_add(pileup, body, pileup->count);
}

// In these, the things that the case is about come first, and have the handles from 1 to the count.

static void statics_and_crates(struct pileup *pileup) {
    pileup_add(pileup, cube(BODY_STATIC, 2), pileup->count);
    crates(pileup);
}

static void statics_and_sleepers(struct pileup *pileup) {
    pileup_add(pileup, cube(BODY_STATIC, 2), pileup->count);
    sleepers(pileup);
}

static void zones_and_crates(struct pileup *pileup) {
    pileup_add(pileup, cube(BODY_ZONE, 50), pileup->count);
    crates(pileup);
}

// The crates are within the bounds of the zones, and outside them.
static void zones_beside_crates(struct pileup *pileup) {
    struct body zone = pileup_body(BODY_ZONE, sphere_spec(20));
    zone.position = v3(21, 23, 18);
    pileup_add(pileup, zone, pileup->count);
    crates(pileup);
}

static void players_and_crates(struct pileup *pileup) {
    pileup_add(pileup, pileup_body(BODY_PLAYER, body_defaults(BODY_PLAYER).shape), pileup->count);
    crates(pileup);
}

static void vehicles_and_sleepers(struct pileup *pileup) {
    pileup_add(pileup, pileup_body(BODY_VEHICLE, box_spec(v3(2, 5, 1.5))), pileup->count);
    sleepers(pileup);
}

static void characters(struct pileup *pileup) {
    struct body body = pileup_body(BODY_CHARACTER, box_spec(v3(0.6, 0.6, 1.8)));
    body.input = v3(1, 0, 0);
    pileup_add(pileup, body, pileup->count);
}

static void characters_and_crates(struct pileup *pileup) {
    characters(pileup);
    crates(pileup);
}

static void statics_and_characters(struct pileup *pileup) {
    pileup_add(pileup, cube(BODY_STATIC, 2), pileup->count);
    characters(pileup);
}

static void pools_and_characters(struct pileup *pileup) {
    struct body zone = cube(BODY_ZONE, 4);
    zone.medium = MEDIUM_WATER;
    pileup_add(pileup, zone, pileup->count);
    characters(pileup);
}

static void destroy(struct pileup *pileup) {
    for (uint64_t handle = 1; handle <= pileup->count; handle++)
        pileup_apply(pileup, (struct command){COMMAND_DESTROY, .destroy = {handle}});
}

static void teleport(struct pileup *pileup) {
    for (uint64_t handle = 1; handle <= pileup->count; handle++)
        pileup_apply(pileup, (struct command){COMMAND_SET_VECTOR,
                                              .set_vector = {handle, PROPERTY_POSITION, {3, 5, 1}}});
}

static void set_all(struct pileup *pileup, enum property property, double value) {
    for (uint64_t handle = 1; handle <= pileup->count; handle++)
        pileup_apply(pileup, (struct command){COMMAND_SET, .set = {handle, property, value}});
}

static void change_layers(struct pileup *pileup) {
    set_all(pileup, PROPERTY_WORLD, 7);
    set_all(pileup, PROPERTY_INTERIOR, 100);
    set_all(pileup, PROPERTY_COLLISIONS, COLLIDE_MAP | COLLIDE_OBJECTS);
}

static void travel(struct pileup *pileup) {
    for (uint64_t handle = 1; handle <= pileup->count; handle++)
        pileup_apply(pileup,
                     (struct command){COMMAND_TRAVEL, .travel = {handle, {3, 15, 1}, quat_identity(), 2}});
}

static void pose(struct pileup *pileup) {
    for (uint64_t handle = 1; handle <= pileup->count; handle++) {
        vec3 position =
            v3_add(engine_body(pileup->engine, handle)->position, v3(0, handle % 2 ? 0.2 : 40, 0));
        pileup_apply(pileup,
                     (struct command){COMMAND_POSE, .pose = {handle, position, quat_identity(), {0, 4, 0}}});
    }
}

static void add_statics_and_zones(struct pileup *pileup) {
    pileup_add(pileup, cube(BODY_STATIC, 2), pileup->count);
    pileup_add(pileup, cube(BODY_ZONE, 2), pileup->count);
}

static void flicker_ground(struct pileup *pileup) {
    for (uint32_t i = 0; i < pileup->count; i++) {
        struct building_change change = {
            i % 2 ? BUILDING_RESTORE : BUILDING_REMOVE, 1, -1, {0, 0, 0}, 1, -1, -1};
        pileup_apply(pileup, (struct command){COMMAND_BUILDING, .building = change});
    }
}

const struct pileup_case pileup_cases[] = {
    {"crates destroyed", 15000, crates, destroy},
    {"crates teleported", 500, crates, teleport},
    {"crates and balls", 10000, pileup_add_mixture},
    {"zones over as many crates", 3000, zones_and_crates, .fills_zones = true},
    {"sleepers destroyed", 1000, sleepers, destroy},
    {"cubes of seven sizes", 1000, every_size},
    {"crates in 31 interiors", 1000, strangers, teleport},
    {"crates that change world, interior and collisions", 1000, crates, change_layers},
    {"thrown objects, with their moves", 1000, thrown_objects},
    {"statics and zones made over crates", 1000, crates, add_statics_and_zones, .fills_zones = true},
    {"statics teleported among crates", 1000, statics_and_crates, teleport},
    {"statics destroyed among sleepers", 1000, statics_and_sleepers, destroy},
    {"statics that travel among sleepers", 1000, statics_and_sleepers, travel},
    {"zones that travel over crates", 1000, zones_and_crates, travel, .fills_zones = true},
    {"zones destroyed over crates", 1000, zones_and_crates, destroy, .fills_zones = true},
    {"zones beside crates", 1000, zones_beside_crates},
    {"the ground removed and restored under crates", 1000, crates, flicker_ground},
    {"players among crates", 1000, players_and_crates, pose},
    {"vehicles among sleepers", 1000, vehicles_and_sleepers, pose},
    {"characters among crates", 1000, characters_and_crates, teleport},
    {"statics teleported among characters", 1000, statics_and_characters, teleport},
    {"pools teleported over characters", 1000, pools_and_characters, teleport, .fills_zones = true},
};
const size_t pileup_case_count = COUNT_OF(pileup_cases);
