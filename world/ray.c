#include "world/ray.h"

#include "common/ray_clip.h"

struct ray {
    const struct query_world *world;
    vec3 from, to;
    double limit; // Nothing beyond this fraction matters any more.

    // When one hit is wanted.
    bool any;
    struct hit *nearest;
    double doubt; // From this fraction on, it may meet a body that is not known exactly.

    // When several are.
    struct ray_hits *all;
    size_t count;

    struct map_filter map_filter;
};

static void prepare_filter(struct ray *ray, const struct query_filter *filter, struct map_sieve *room) {
    ray->map_filter = query_map_filter(ray->world, filter);
    ray->map_filter.sieve = query_sieve(ray->world, filter, room);
}

static struct hit hit_on_map(const struct map_hit *hit) {
    return (struct hit){.found = true,
                        .party = {HIT_MAP, 0, hit->model},
                        .normal = hit->normal,
                        .fraction = hit->fraction,
                        .material = hit->surface,
                        .placement = hit->placement};
}

static size_t meet_mesh(const struct ray *ray, const struct indexed_body *entry, struct map_hit *hits,
                        size_t capacity) {
    transform place = body_place(entry->body);
    size_t count =
        map_model_ray_sifted(entry->mesh, ray->map_filter.sieve, transform_unpoint(place, ray->from),
                             transform_unpoint(place, ray->to), ray->limit, hits, capacity);
    for (size_t i = 0; i < count; i++)
        hits[i].normal = quat_rotate(place.rotation, hits[i].normal);
    return count;
}

static bool meet_body(const struct ray *ray, const struct indexed_body *entry, struct hit *hit) {
    const struct body *body = entry->body;
    struct shape shape = indexed_shape(entry);
    struct map_hit met;
    work_spend(ray->world->work, shape.mesh       ? RAY_WORK / 2
                                 : shape.compound ? (uint32_t)shape.compound->count / 4
                                                  : 0);
    if (shape.mesh ? !meet_mesh(ray, entry, &met, 1)
                   : !shape_ray(&shape, body_place(body), ray->from, ray->to, &met))
        return false;
    *hit =
        body_hit(body, met.fraction, met.normal, shape.mesh ? met.surface : kind_traits(body->kind)->surface);
    return true;
}

static void visit_bodies(struct ray *ray, const struct query_filter *filter, body_visitor *visit) {
    const struct query_world *world = ray->world;
    struct body_search search = {filter,
                                 aabb_make(ray->from, ray->from),
                                 v3_sub(ray->to, ray->from),
                                 .limit = &ray->limit,
                                 world->work,
                                 visit,
                                 ray,
                                 world->zones};
    if (world->visit_bodies)
        world->visit_bodies(world->context, &search);
    else
        body_index_visit(world->bodies, &search);
}

static void take_if_nearer(struct ray *ray, struct hit hit) {
    if (hit_is_beaten(ray->nearest, hit.fraction, hit.party.handle)) {
        *ray->nearest = hit;
        ray->limit = min_of(ray->limit, hit.fraction);
    }
}

static void doubt_near(struct ray *ray, const struct indexed_body *entry) {
    struct shape shape = indexed_shape(entry);
    transform place = body_place(entry->body);
    struct span span = {0, 1};
    if (clip_to_box(&span, transform_unpoint(place, ray->from),
                    quat_unrotate(place.rotation, v3_sub(ray->to, ray->from)),
                    aabb_grow(shape_local_bounds(&shape), ray->world->bodies->margin), 0)) {
        ray->doubt = min_of(ray->doubt, span.enter);
        ray->limit = min_of(ray->limit, span.enter);
    }
}

static bool visit_for_nearest(void *context, const struct indexed_body *entry) {
    struct ray *ray = context;
    struct hit hit;
    if (ray->world->is_exact && !ray->world->is_exact(entry))
        doubt_near(ray, entry);
    else if (meet_body(ray, entry, &hit))
        take_if_nearer(ray, hit);
    return !(ray->any && ray->nearest->found);
}

bool ray_cast(const struct query_world *world, vec3 from, vec3 to, const struct query_filter *filter,
              bool any, struct hit *nearest) {
    struct ray ray = {world, from, to, 1, any, nearest, INFINITY};
    *nearest = (struct hit){0};
    if (!work_spend(world->work, RAY_WORK) || v3_equal(from, to))
        return true;
    struct map_sieve sieve;
    prepare_filter(&ray, filter, &sieve);
    if (filter->flags & COLLIDE_MAP) {
        struct map_hit hit;
        if (any && map_ray_any(world->map, ray.map_filter, from, to))
            return nearest->found = true;
        if (!any && map_ray(world->map, ray.map_filter, from, to, &hit))
            take_if_nearer(&ray, hit_on_map(&hit));
    }
    double fraction;
    if (filter->flags & COLLIDE_WATER && map_water_ray(world->map, from, to, &fraction))
        take_if_nearer(&ray, water_hit(from, to, fraction));
    visit_bodies(&ray, filter, visit_for_nearest);
    if (world->bodies->incomplete)
        return false;
    if (!nearest->found)
        return ray.doubt > 1;
    if (any)
        *nearest = (struct hit){.found = true};
    else
        nearest->point = v3_lerp(from, to, nearest->fraction);
    return any || nearest->fraction < ray.doubt;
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
    struct ray_hits *all = ray->all;
    if (all->hits.count > 1)
        qsort(all->hits.items, all->hits.count, sizeof *all->hits.items, compare_hits);
    if (all->hits.count >= ray->count) {
        all->hits.count = ray->count;
        ray->limit = all->hits.items[ray->count - 1].fraction;
    }
}

static void collect(struct ray *ray, struct hit hit) {
    if (hit.fraction > ray->limit)
        return;
    work_spend(ray->world->work, 1);
    hit.point = v3_lerp(ray->from, ray->to, hit.fraction);
    array_push(&ray->all->hits, hit);
    if (ray->all->hits.count == 2 * ray->count)
        keep_nearest(ray);
}

static bool collect_parts(struct ray *ray, const struct body *body, const struct compound *compound) {
    for (const struct compound_part *part = compound->parts; part < compound->parts + compound->count;
         part++) {
        struct map_hit met;
        if (shape_ray(&part->shape, transform_mul(body_place(body), part->place), ray->from, ray->to, &met))
            collect(ray, body_hit(body, met.fraction, met.normal, kind_traits(body->kind)->surface));
    }
    return work_spend(ray->world->work, (uint32_t)compound->count / 4);
}

static bool visit_for_all(void *context, const struct indexed_body *entry) {
    struct ray *ray = context;
    if (entry->compound)
        return collect_parts(ray, entry->body, entry->compound);
    if (!entry->mesh) {
        struct hit hit;
        if (meet_body(ray, entry, &hit))
            collect(ray, hit);
        return true;
    }
    struct map_hit *hits = ray->all->of_one_mesh.items;
    size_t count = meet_mesh(ray, entry, hits, ray->count);
    for (size_t i = 0; i < count; i++)
        collect(ray, body_hit(entry->body, hits[i].fraction, hits[i].normal, hits[i].surface));
    return work_spend(ray->world->work, RAY_WORK / 2);
}

void ray_cast_all(const struct query_world *world, vec3 from, vec3 to, const struct query_filter *filter,
                  size_t count, struct ray_hits *out) {
    struct ray ray = {world, from, to, 1, .all = out, .count = count};
    out->hits.count = 0;
    if (!work_spend(world->work, RAY_WORK) || count == 0 || v3_equal(from, to))
        return;
    array_reserve(&out->of_one_mesh, count);
    struct map_sieve sieve;
    prepare_filter(&ray, filter, &sieve);
    if (filter->flags & COLLIDE_MAP) {
        size_t found = map_ray_all(world->map, ray.map_filter, from, to, out->of_one_mesh.items, count);
        for (size_t i = 0; i < found; i++)
            collect(&ray, hit_on_map(&out->of_one_mesh.items[i]));
    }
    double fraction;
    if (filter->flags & COLLIDE_WATER && map_water_ray(world->map, from, to, &fraction))
        collect(&ray, water_hit(from, to, fraction));
    visit_bodies(&ray, filter, visit_for_all);
    keep_nearest(&ray);
}

void ray_hits_free(struct ray_hits *hits) {
    array_free(&hits->hits);
    array_free(&hits->of_one_mesh);
}
