#include "client-component/local/rays.h"

#include "client-component/link/link.h"
#include "client-component/local/local_map.h"
#include "client-component/local/obstacles.h"
#include "world/primitive.h"

enum { RAYS_A_REQUEST = 1024 };

static struct ray_counts counts;

struct local_ray {
    vec3 from, to;
    bool any;
    struct hit *nearest;
    double limit;
    double doubt; // From this fraction on, only the daemon knows what the ray meets.
};

static void take_if_nearer(struct local_ray *ray, struct hit hit) {
    if (hit_is_beaten(ray->nearest, hit.fraction, hit.party.handle)) {
        *ray->nearest = hit;
        ray->limit = min_of(ray->limit, hit.fraction);
    }
}

static void doubt_near(struct local_ray *ray, const struct body *body, const struct map_model *model) {
    aabb bounds = aabb_grow(obstacle_bounds(&body->shape, model), MIRROR_ROUNDING);
    struct shape_spec box = {
        .kind = SHAPE_BOX, .size = v3_sub(bounds.max, bounds.min), .offset = aabb_centre(bounds)};
    vec3 start = transform_unpoint(body_place(body), ray->from), normal;
    double fraction = 0;
    if (aabb_contains(bounds, aabb_make(start, start)) ||
        primitive_ray(&box, body_place(body), ray->from, ray->to, &fraction, &normal)) {
        ray->doubt = min_of(ray->doubt, fraction);
        ray->limit = min_of(ray->limit, fraction);
    }
}

// A body that the simulation does not move is where the mirror has it, to the last bit.
static bool is_known_exactly(const struct mirror_body *body, const struct map_model *model) {
    if (kind_is_entity(body->body.kind))
        return !body->foreign;
    enum shape_kind shape = body->body.shape.kind;
    return body->body.kind == BODY_STATIC && !body->body.awake &&
           (shape < SHAPE_HULL || (shape == SHAPE_MESH && model));
}

static bool visit_obstacle(void *context, struct mirror_body *mirrored, const struct map_model *model) {
    struct local_ray *ray = context;
    const struct body *body = &mirrored->body;
    transform place = body_place(body);
    struct map_hit hit;
    if (!is_known_exactly(mirrored, model)) {
        doubt_near(ray, body, model);
    } else if (!model) {
        if (primitive_ray(&body->shape, place, ray->from, ray->to, &hit.fraction, &hit.normal))
            take_if_nearer(ray, body_hit(body, hit.fraction, hit.normal, kind_material(body->kind)));
    } else if (map_model_ray(model, transform_unpoint(place, ray->from), transform_unpoint(place, ray->to),
                             &hit)) {
        take_if_nearer(ray,
                       body_hit(body, hit.fraction, quat_rotate(body->rotation, hit.normal), hit.surface));
    }
    return !(ray->any && ray->nearest->found);
}

// False if the daemon has to answer.
static bool cast_locally(const struct map *map, vec3 from, vec3 to, const struct query_filter *filter,
                         bool any, struct hit *nearest) {
    nearest->found = false;
    if (!v3_finite(from) || !v3_finite(to))
        return true;
    if (!map)
        return false;
    struct local_ray ray = {from, to, any, nearest, 1, INFINITY};
    if (filter->flags & COLLIDE_MAP) {
        struct map_filter seen = local_filter(filter->world, filter->interior);
        struct map_hit hit;
        if (any && map_ray_any(map, seen, from, to)) {
            *nearest = (struct hit){.found = true};
            return true;
        }
        if (!any && map_ray(map, seen, from, to, &hit))
            take_if_nearer(&ray, (struct hit){true,
                                              {HIT_MAP, 0, hit.model},
                                              .normal = hit.normal,
                                              hit.fraction,
                                              hit.surface,
                                              hit.placement});
    }
    double fraction;
    if (filter->flags & COLLIDE_WATER && map_water_ray(map, from, to, &fraction))
        take_if_nearer(&ray, water_hit(from, to, fraction));
    if (!obstacles_visit(filter, aabb_make(from, from), v3_sub(to, from), &ray.limit, visit_obstacle, &ray))
        return false;
    if (!nearest->found)
        return ray.doubt > 1;
    nearest->point = v3_lerp(from, to, nearest->fraction);
    return any || nearest->fraction < ray.doubt;
}

// The daemon does not tell a shard where the players of the others are.
static const struct map *map_for(const struct query_filter *filter) {
    bool unseen = filter->flags & (COLLIDE_PLAYERS | COLLIDE_VEHICLES | COLLIDE_ACTORS) && space_has_peers();
    return unseen ? NULL : local_map_if_current();
}

bool ask_ray(const struct ray_query *query, struct hit *hit) {
    if (cast_locally(map_for(&query->filter), query->from, query->to, &query->filter, query->any, hit)) {
        counts.local++;
        link_set_query_failed(false);
        return true;
    }
    counts.remote++;
    return link_call(METHOD_RAY, query, hit);
}

// The rays that wait for one request, and the rows that their answers go to.
static struct {
    struct segment segments[RAYS_A_REQUEST];
    struct hit_row *rows[RAYS_A_REQUEST];
    size_t count;
} waiting;

// The daemon answers as many as its limit of work allows, and is asked again for the rest.
static bool ask_waiting(const struct query_filter *filter, bool any) {
    counts.remote += (uint32_t)waiting.count;
    for (size_t done = 0; done < waiting.count;) {
        struct rays_query query = {{waiting.segments + done, waiting.count - done}, *filter, any};
        struct hit_rows answer;
        if (!link_call(METHOD_RAYS, &query, &answer) || answer.rows.count == 0 ||
            answer.rows.count > query.segments.count) {
            link_set_query_failed(true);
            return false;
        }
        ARRAY_EACH (row, &answer.rows)
            *waiting.rows[done++] = *row;
    }
    waiting.count = 0;
    return true;
}

bool ask_rays(const struct segment *segments, size_t count, const struct query_filter *filter, bool any,
              struct hit_row *rows) {
    link_set_query_failed(false);
    waiting.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct hit hit;
        if (cast_locally(map_for(filter), segments[i].from, segments[i].to, filter, any, &hit)) {
            counts.local++;
            rows[i] = hit.found ? row_of_hit(&hit) : (struct hit_row){0};
            continue;
        }
        waiting.segments[waiting.count] = segments[i];
        waiting.rows[waiting.count++] = &rows[i];
        if (waiting.count == RAYS_A_REQUEST && !ask_waiting(filter, any))
            return false;
    }
    return waiting.count == 0 || ask_waiting(filter, any);
}

struct ray_counts ray_counts(void) {
    return counts;
}
