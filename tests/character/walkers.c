#include "tests/character/walkers.h"

#include "tests/map/fixtures.h"
#include "world/command.h"

void walkers_create(struct engine *engine, const struct map *map, size_t count) {
    struct fixture_ray *rays = allocate(count, sizeof *rays);
    synthetic_rays(map, SYNTHETIC_RAYS_GROUND, 1, rays, count);
    for (size_t i = 0; i < count; i++) {
        struct map_hit hit = {.fraction = 0.5};
        map_ray(map, MAP_EVERYTHING, rays[i].from, rays[i].to, &hit);
        struct body body = body_defaults(BODY_CHARACTER);
        body.handle = i + 1;
        body.shape = box_spec(v3(0.6, 0.6, 1.8));
        body.position = v3_add(v3_lerp(rays[i].from, rays[i].to, hit.fraction), v3(0, 0, 1.2));
        engine_apply(engine, &(struct resolved_command){{COMMAND_CREATE, .create = body}, {body.shape}});
    }
    free(rays);
}

void walkers_steer(struct engine *engine, size_t count, int step, struct random *random) {
    for (uint64_t handle = 1 + step % WALKERS_TURN_STEPS; handle <= count; handle += WALKERS_TURN_STEPS) {
        double heading = random_between(random, 0, 2 * PI);
        struct vector_write write = {handle, PROPERTY_INPUT, {cos(heading), sin(heading), 0}};
        engine_apply(engine, &(struct resolved_command){{COMMAND_SET_VECTOR, .set_vector = write}});
    }
}
