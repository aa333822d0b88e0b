#include "daemon/query/cast.h"

struct sweep {
    const struct query_world *world;
    struct convex moving; // At the start.
    vec3 from, to;
    const struct map_sieve *sieve;
    struct hit nearest;
    double limit;
};

// The sweep is made in the model's frame, so that no face is moved.
struct model_sweep {
    struct sweep *sweep;
    struct convex moving;
    vec3 by;
    quat rotation;
    struct party party;
    uint32_t placement;
};

static void take_if_nearer(struct sweep *sweep, struct hit hit) {
    if (!hit_is_beaten(&sweep->nearest, hit.fraction, hit.party.handle))
        return;
    hit.found = true;
    hit.point = v3_lerp(sweep->from, sweep->to, hit.fraction);
    // A centre that starts inside a solid has no nearest side.
    if (v3_length2(hit.normal) == 0)
        hit.normal = v3_normalize(v3_sub(sweep->from, sweep->to));
    sweep->nearest = hit;
    sweep->limit = hit.fraction;
}

static bool visit_part(void *context, const struct map_part *part) {
    const struct model_sweep *local = context;
    struct convex fixed = convex_of_part(part, v3_splat(0), &(mat3){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
    struct convex_hit hit;
    if (!sieve_passes_surface(local->sweep->sieve, part->surface) &&
        convex_sweep(&local->moving, local->by, &fixed, &hit))
        take_if_nearer(local->sweep, (struct hit){.party = local->party,
                                                  .normal = quat_rotate(local->rotation, hit.normal),
                                                  .fraction = hit.fraction,
                                                  .material = part->surface,
                                                  .placement = local->placement});
    // Nothing comes before a touch at the start, however many faces a huge ball holds.
    return work_spend(local->sweep->world->work, 2) && local->sweep->limit > 0;
}

static bool sweep_model(struct sweep *sweep, const struct map_model *model, transform place,
                        struct party party, uint32_t placement) {
    struct convex moving = sweep->moving;
    moving.centre = transform_unpoint(place, sweep->from);
    if (moving.kind == CONVEX_CAPSULE)
        moving.axes = mat3_from_quat(quat_conjugate(place.rotation));
    struct model_sweep local = {
        sweep,          moving, quat_unrotate(place.rotation, v3_sub(sweep->to, sweep->from)),
        place.rotation, party,  placement};
    return work_spend(sweep->world->work, 1) &&
           map_model_visit_swept(model, convex_bounds(&moving), local.by, &sweep->limit, visit_part, &local);
}

static bool visit_placement(void *context, const struct map_placement *placement) {
    const struct sweep *sweep = context;
    return sieve_passes_model(sweep->sieve, placement->model->id) ||
           sweep_model(context, placement->model, placement->transform,
                       (struct party){HIT_MAP, 0, placement->model->id}, placement->index);
}

static bool visit_body(void *context, const struct indexed_body *entry) {
    struct sweep *sweep = context;
    const struct body *body = entry->body;
    struct shape shape = indexed_shape(entry);
    if (shape.mesh)
        return sweep_model(sweep, shape.mesh, body_place(body), body_party(body), 0);
    size_t count = shape_part_count(&shape);
    for (size_t part = 0; part < count; part++) {
        struct convex fixed = shape_part_convex(&shape, part, body_place(body));
        struct convex_hit hit;
        if (convex_sweep(&sweep->moving, v3_sub(sweep->to, sweep->from), &fixed, &hit))
            take_if_nearer(sweep, body_hit(body, hit.fraction, hit.normal, kind_traits(body->kind)->surface));
    }
    return work_spend(sweep->world->work, (uint32_t)count) && sweep->limit > 0;
}

// Water is met by the top or the bottom.
static void sweep_water(struct sweep *sweep, double half_height) {
    const struct map *map = sweep->world->map;
    for (int side = -1; side <= 1; side += 2) {
        vec3 reach = v3(0, 0, side * half_height);
        double fraction;
        if (map_water_ray(map, v3_add(sweep->from, reach), v3_add(sweep->to, reach), &fraction))
            take_if_nearer(sweep, water_hit(sweep->from, sweep->to, fraction));
    }
    vec3 up = v3(0, 0, half_height);
    double straddled;
    if (map_water_ray(map, v3_add(sweep->from, up), v3_sub(sweep->from, up), &straddled))
        take_if_nearer(sweep, water_hit(sweep->from, sweep->to, 0));
}

struct hit cast_capsule(const struct query_world *world, double radius, double height, vec3 from, vec3 to,
                        const struct query_filter *filter) {
    struct map_sieve sieve;
    struct sweep sweep = {world, convex_sphere(from, radius),        from,
                          to,    query_sieve(world, filter, &sieve), .limit = 1};
    if (height > 2 * radius)
        sweep.moving = shape_convex(&(struct shape){capsule_spec(radius, height)},
                                    transform_make(from, quat_identity()));
    if (!work_spend(world->work, RAY_WORK) || v3_equal(from, to))
        return sweep.nearest;
    aabb box = convex_bounds(&sweep.moving);
    vec3 by = v3_sub(to, from);
    if (filter->flags & COLLIDE_MAP)
        map_visit_swept(world->map, query_map_filter(world, filter), box, by, &sweep.limit, visit_placement,
                        &sweep);
    if (filter->flags & COLLIDE_WATER)
        sweep_water(&sweep, max_of(radius, height / 2));
    if (sweep.limit > 0)
        body_index_visit(world->bodies, &(struct body_search){filter, box, by, &sweep.limit, world->work,
                                                              visit_body, &sweep});
    return sweep.nearest;
}

struct hit cast_ball(const struct query_world *world, double radius, vec3 from, vec3 to,
                     const struct query_filter *filter) {
    return cast_capsule(world, radius, 0, from, to, filter);
}
