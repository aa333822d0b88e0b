#include "daemon/engine/step/dynamics.h"
#include "daemon/engine/step/tumble.h"
#include "daemon/query/cast.h"

// One step of one part: it goes straight, turned as it is halfway.
struct leg {
    struct work *work;
    struct convex convex;
    vec3 by;
    aabb bounds;
    struct hit nearest;
};

static bool visit_part(void *context, const struct part *part) {
    struct leg *leg = context;
    struct convex_hit hit;
    // A body that starts on the ground touches it, and does not land on it as long as it is leaving.
    // One that has turned into something may be given no normal.
    if (convex_sweep(&leg->convex, leg->by, &part->convex, &hit) &&
        (v3_dot(hit.normal, leg->by) < 0 || v3_length2(hit.normal) == 0) &&
        hit_is_beaten(&leg->nearest, hit.fraction, part->party.handle))
        leg->nearest = (struct hit){true,
                                    part->party,
                                    .normal = hit.normal,
                                    .fraction = hit.fraction,
                                    .material = part->surface,
                                    .placement = part->party.type == HIT_MAP ? part->placement : 0};
    return work_spend(leg->work, 2);
}

static bool visit_body(void *context, const struct indexed_body *entry) {
    const struct leg *leg = context;
    struct shape shape = indexed_shape(entry);
    return shape_visit_parts(&shape, body_place(entry->body), body_party(entry->body), leg->bounds,
                             visit_part, context);
}

static void cast_leg(const struct query_world *world, const struct query_filter *filter, struct leg *leg) {
    const double whole = 1;
    aabb start = convex_bounds(&leg->convex);
    leg->bounds = aabb_make(v3_min(start.min, v3_add(start.min, leg->by)),
                            v3_max(start.max, v3_add(start.max, leg->by)));
    if (filter->flags & COLLIDE_MAP)
        map_visit_world_parts(world->map, query_map_filter(world, filter), leg->bounds, visit_part, leg);
    vec3 bottom = v3(leg->convex.centre.x, leg->convex.centre.y, start.min.z), end = v3_add(bottom, leg->by);
    double fraction;
    if (filter->flags & COLLIDE_WATER && leg->by.z < 0 && map_water_ray(world->map, bottom, end, &fraction) &&
        hit_is_beaten(&leg->nearest, fraction, 0))
        leg->nearest = water_hit(bottom, end, fraction);
    body_index_visit(world->bodies,
                     &(struct body_search){filter, start, leg->by, &whole, world->work, visit_body, leg});
}

// Where the origin is, when the centre of mass is there.
static transform place_around(vec3 centre, quat rotation, vec3 offset) {
    return transform_make(v3_sub(centre, quat_rotate(rotation, offset)), rotation);
}

static quat turned_after(const struct inertia *inertia, double seconds, quat rotation, vec3 spin) {
    tumble(inertia, seconds, &rotation, &spin);
    return rotation;
}

struct hit cast_flight(const struct query_world *world, const struct body *body, const struct shape *shape,
                       double step, double duration, double floor) {
    struct query_filter filter = {body->world, body->interior,
                                  body->collisions | (body->buoyancy > 0 ? COLLIDE_WATER : 0), body->handle,
                                  body->ignored};
    struct body flying = *body;
    struct inertia inertia = inertia_make(shape_unit_inertia(shape));
    vec3 offset = shape_centre(shape), centre = transform_point(body_place(body), offset);
    if (flying.planar)
        flying.velocity.z = 0;
    for (int steps = 0;
         steps * step < duration && centre.z >= floor && !body->frozen && work_spend(world->work, RAY_WORK);
         steps++) {
        vec3 velocity = flying.velocity, spin = flying.spin;
        apply_flight_forces(&flying, body_acceleration(&flying), step, &velocity, &spin);
        quat halfway = turned_after(&inertia, step / 2, flying.rotation, spin);
        struct leg leg = {world->work, .by = v3_scale(v3_add(flying.velocity, velocity), step / 2)};
        for (size_t part = 0; part < shape_part_count(shape); part++) {
            leg.convex = shape_part_convex(shape, part, place_around(centre, halfway, offset));
            cast_leg(world, &filter, &leg);
        }
        struct hit hit = leg.nearest;
        if (hit.found) {
            quat rotation = turned_after(&inertia, step * hit.fraction, flying.rotation, spin);
            hit.point = place_around(v3_add_scaled(centre, leg.by, hit.fraction), rotation, offset).position;
            hit.fraction = (steps + hit.fraction) * step;
            return hit.fraction <= duration ? hit : (struct hit){0};
        }
        centre = v3_add(centre, leg.by);
        tumble(&inertia, step, &flying.rotation, &spin);
        flying.velocity = velocity;
        flying.spin = body_limit_spin(&flying, spin);
    }
    return (struct hit){0};
}
