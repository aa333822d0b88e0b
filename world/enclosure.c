#include "world/enclosure.h"

#include "world/compound.h"

// The probes of map_point_inside() and map_model_holds_point().
enum { PROBE_WORK = 2 * RAY_WORK };

struct enclosure {
    const struct query_world *world;
    struct hit *found;
    bool in_doubt;
};

// What lies between two points of a convex shape is inside it.
static bool convex_holds(const struct shape *shape, transform place, vec3 point) {
    aabb bounds = aabb_transform(shape_local_bounds(shape), place);
    struct map_hit unused;
    return shape_ray(shape, place, v3(point.x, point.y, max_of(bounds.max.z, point.z) + 1), point, &unused) &&
           shape_ray(shape, place, v3(point.x, point.y, min_of(bounds.min.z, point.z) - 1), point, &unused);
}

// `point` is in the body's frame.
static bool shape_holds(const struct shape *shape, vec3 point) {
    if (shape->mesh)
        return map_model_holds_point(shape->mesh, point);
    if (!shape->compound)
        return convex_holds(shape, transform_make(v3_splat(0), quat_identity()), point);
    for (size_t i = 0; i < shape->compound->count; i++)
        if (convex_holds(&shape->compound->parts[i].shape, shape->compound->parts[i].place, point))
            return true;
    return false;
}

static bool visit_body(void *context, const struct indexed_body *entry) {
    struct enclosure *enclosure = context;
    const struct query_world *world = enclosure->world;
    struct shape shape = indexed_shape(entry);
    vec3 point = transform_unpoint(body_place(entry->body), enclosure->found->point);
    if (!aabb_contains(aabb_grow(shape_local_bounds(&shape), world->bodies->margin), aabb_make(point, point)))
        return true;
    if (world->is_exact && !world->is_exact(entry)) {
        enclosure->in_doubt = true;
        return false;
    }
    if (hit_is_beaten(enclosure->found, 0, entry->body->handle) && shape_holds(&shape, point))
        *enclosure->found = (struct hit){true, body_party(entry->body), enclosure->found->point};
    return work_spend(world->work, shape.mesh || shape.compound ? PROBE_WORK : 1);
}

bool find_enclosure(const struct query_world *world, vec3 point, const struct query_filter *filter,
                    struct hit *found) {
    *found = (struct hit){.point = point};
    double depth;
    int32_t model;
    if (filter->flags & COLLIDE_MAP && work_spend(world->work, PROBE_WORK) &&
        map_point_inside_what(world->map, query_map_filter(world, filter), point, &depth, &model)) {
        *found = (struct hit){true, {HIT_MAP, 0, model}, point};
        return true;
    }
    struct enclosure enclosure = {world, found};
    const double whole = 1;
    body_index_visit(world->bodies, &(struct body_search){filter, aabb_make(point, point), .limit = &whole,
                                                          world->work, visit_body, &enclosure});
    return !enclosure.in_doubt && !world->bodies->incomplete;
}
