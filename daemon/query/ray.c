#include "daemon/query/cast.h"
#include "world/command.h"
#include "world/primitive.h"

struct ray {
    struct scene *scene;
    vec3 from, to;
    bool any;
    struct hit nearest;
    double limit;
    size_t count; // Of the hits to keep, when all are wanted.
};

static struct hit hit_on_map(const struct map_hit *hit) {
    return (struct hit){.found = true,
                        .party = {HIT_MAP, 0, hit->model},
                        .normal = hit->normal,
                        .fraction = hit->fraction,
                        .material = hit->surface,
                        .placement = hit->placement};
}

static struct hit hit_on_mesh(const struct body *body, const struct map_hit *hit) {
    return body_hit(body, hit->fraction, quat_rotate(body->rotation, hit->normal), hit->surface);
}

static struct hit meet_body(const struct ray *ray, const struct scene_body *shown) {
    const struct body *body = &shown->body;
    transform place = body_place(body);
    if (shown->shape.mesh) {
        struct map_hit hit;
        scene_spend(ray->scene, QUERY_RAY_WORK / 2);
        bool found = map_model_ray(shown->shape.mesh, transform_unpoint(place, ray->from),
                                   transform_unpoint(place, ray->to), &hit);
        return found ? hit_on_mesh(body, &hit) : (struct hit){0};
    }
    struct convex_hit hit;
    bool found;
    if (shown->shape.hull) {
        struct convex convex = shape_convex(&shown->shape, place);
        found = convex_ray(&convex, ray->from, v3_sub(ray->to, ray->from), &hit);
    } else {
        found = primitive_ray(&shown->shape.spec, place, ray->from, ray->to, &hit.fraction, &hit.normal);
    }
    return found ? body_hit(body, hit.fraction, hit.normal, kind_material(body->kind)) : (struct hit){0};
}

static void take_if_nearer(struct ray *ray, struct hit hit) {
    if (hit.found && hit_is_beaten(&ray->nearest, hit.fraction, hit.party.handle)) {
        ray->nearest = hit;
        ray->limit = hit.fraction;
    }
}

static bool visit_for_nearest(void *context, const struct scene_body *shown) {
    struct ray *ray = context;
    take_if_nearer(ray, meet_body(ray, shown));
    return !(ray->any && ray->nearest.found);
}

static void visit_bodies(struct ray *ray, const struct query_filter *filter, scene_body_visitor *visit) {
    scene_visit_bodies(ray->scene, filter, aabb_make(ray->from, ray->from), v3_sub(ray->to, ray->from),
                       &ray->limit, visit, ray);
}

struct hit cast_ray(struct scene *scene, vec3 from, vec3 to, const struct query_filter *filter, bool any) {
    struct ray ray = {scene, from, to, any, .limit = 1};
    if (!scene_spend(scene, QUERY_RAY_WORK) || v3_equal(from, to))
        return ray.nearest;
    if (filter->flags & COLLIDE_MAP) {
        struct map_filter seen = scene_map_filter(scene, filter->world, filter->interior);
        struct map_hit hit;
        if (any && map_ray_any(scene->map, seen, from, to))
            return (struct hit){.found = true};
        if (!any && map_ray(scene->map, seen, from, to, &hit))
            take_if_nearer(&ray, hit_on_map(&hit));
    }
    double fraction;
    if (filter->flags & COLLIDE_WATER && map_water_ray(scene->map, from, to, &fraction))
        take_if_nearer(&ray, water_hit(from, to, fraction));
    visit_bodies(&ray, filter, visit_for_nearest);
    if (any || !ray.nearest.found)
        return (struct hit){.found = ray.nearest.found};
    ray.nearest.point = v3_lerp(from, to, ray.nearest.fraction);
    return ray.nearest;
}

static int compare_hits(const void *left, const void *right) {
    const struct hit *a = left, *b = right;
    if (a->fraction != b->fraction)
        return a->fraction < b->fraction ? -1 : 1;
    if (a->party.handle != b->party.handle)
        return a->party.handle < b->party.handle ? -1 : 1;
    return (a->placement > b->placement) - (a->placement < b->placement);
}

static void keep_nearest(struct ray *ray) {
    struct answer_room *room = &ray->scene->room;
    if (room->hits.count > 1)
        qsort(room->hits.items, room->hits.count, sizeof *room->hits.items, compare_hits);
    if (room->hits.count >= ray->count) {
        room->hits.count = ray->count;
        ray->limit = room->hits.items[ray->count - 1].fraction;
    }
}

static void collect(struct ray *ray, struct hit hit) {
    struct answer_room *room = &ray->scene->room;
    if (!hit.found || hit.fraction > ray->limit)
        return;
    scene_spend(ray->scene, 1);
    hit.point = v3_lerp(ray->from, ray->to, hit.fraction);
    array_push(&room->hits, hit);
    if (room->hits.count == 2 * ray->count)
        keep_nearest(ray);
}

static bool visit_for_all(void *context, const struct scene_body *shown) {
    struct ray *ray = context;
    if (!shown->shape.mesh) {
        collect(ray, meet_body(ray, shown));
        return true;
    }
    struct map_hit *hits = ray->scene->room.map_hits.items;
    transform place = body_place(&shown->body);
    size_t count = map_model_ray_all(shown->shape.mesh, transform_unpoint(place, ray->from),
                                     transform_unpoint(place, ray->to), hits, ray->count);
    for (size_t i = 0; i < count; i++)
        collect(ray, hit_on_mesh(&shown->body, &hits[i]));
    return scene_spend(ray->scene, QUERY_RAY_WORK / 2);
}

void cast_ray_all(struct scene *scene, vec3 from, vec3 to, const struct query_filter *filter, size_t count) {
    struct ray ray = {scene, from, to, .limit = 1, .count = count};
    struct answer_room *room = &scene->room;
    room->hits.count = 0;
    if (!scene_spend(scene, QUERY_RAY_WORK) || count == 0 || v3_equal(from, to))
        return;
    array_reserve(&room->map_hits, count);
    if (filter->flags & COLLIDE_MAP) {
        struct map_filter seen = scene_map_filter(scene, filter->world, filter->interior);
        size_t found = map_ray_all(scene->map, seen, from, to, room->map_hits.items, count);
        for (size_t i = 0; i < found; i++)
            collect(&ray, hit_on_map(&room->map_hits.items[i]));
    }
    double fraction;
    if (filter->flags & COLLIDE_WATER && map_water_ray(scene->map, from, to, &fraction))
        collect(&ray, water_hit(from, to, fraction));
    visit_bodies(&ray, filter, visit_for_all);
    keep_nearest(&ray);
}
