// Everything along a segment, whatever its world, and why each thing does or does not stop it.
#include "daemon/inspect/inspect.h"

enum { SIGHTINGS_LIMIT = 64, MAP_HITS_LIMIT = 512 };

// Described only once it is known to be among the nearest.
struct crossing {
    enum hit_type type;
    const struct body *body;
    struct map_hit hit; // Of a body or of water, only the fraction and the normal.
};

struct trace {
    const struct space *space;
    struct traveller traveller;
    vec3 from, to;
    ARRAY(struct crossing) crossings;
};

static bool cross_shape(const struct shape *shape, transform place, vec3 from, vec3 to, struct map_hit *hit) {
    if (shape->spec.kind == SHAPE_MESH) {
        if (!map_model_ray(shape->mesh, transform_unpoint(place, from), transform_unpoint(place, to), hit))
            return false;
        hit->normal = quat_rotate(place.rotation, hit->normal);
        return true;
    }
    struct convex convex = shape_convex(shape, place);
    struct convex_hit entry;
    if (!convex_ray(&convex, from, v3_sub(to, from), &entry))
        return false;
    *hit = (struct map_hit){entry.fraction, entry.normal};
    return true;
}

// The scene's own rays never see zones.
static void cross_bodies(struct trace *trace) {
    const struct scene *scene = trace->space->scene;
    for (uint32_t index = 0, limit = scene_index_limit(scene); index < limit; index++) {
        const struct scene_body *entry = scene_body_at(scene, index);
        if (!entry || &entry->body == trace->traveller.body)
            continue;
        struct crossing crossing = {body_party(&entry->body).type, &entry->body};
        transform place = transform_make(entry->body.position, entry->body.rotation);
        if (cross_shape(&entry->shape, place, trace->from, trace->to, &crossing.hit))
            array_push(&trace->crossings, crossing);
    }
}

static void cross_map(struct trace *trace) {
    const struct map *map = scene_map(trace->space->scene);
    struct map_hit hits[MAP_HITS_LIMIT + 1];
    size_t count = map_ray_all(map, MAP_EVERYTHING, trace->from, trace->to, hits, MAP_HITS_LIMIT);
    // What stops the traveller may lie beyond all of those.
    struct map_filter filter = {trace->traveller.world, trace->traveller.interior,
                                scene_removals(trace->space->scene)};
    count += map_ray(map, filter, trace->from, trace->to, &hits[count]);
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        while (hits[first].placement != hits[i].placement)
            first++;
        if (first == i)
            array_push(&trace->crossings, (struct crossing){HIT_MAP, NULL, hits[i]});
    }

    struct crossing water = {HIT_WATER, .hit.normal = v3(0, 0, trace->from.z > trace->to.z ? 1 : -1)};
    if (map_water_ray(map, trace->from, trace->to, &water.hit.fraction))
        array_push(&trace->crossings, water);
}

static int compare_crossings(const void *a, const void *b) {
    double first = ((const struct crossing *)a)->hit.fraction,
           second = ((const struct crossing *)b)->hit.fraction;
    return (first > second) - (first < second);
}

static struct sight describe(const struct trace *trace, const struct crossing *crossing) {
    const struct scene *scene = trace->space->scene;
    struct shard_names names = shard_names_of(trace->space);
    struct sight sight;
    if (crossing->body) {
        sight = sight_body(crossing->body, names);
        sight.passed_because = why_passes_body(trace->traveller, crossing->body);
    } else if (crossing->type == HIT_MAP) {
        sight = sight_placement(scene_map(scene), &crossing->hit);
        sight.passed_because = why_passes_placement(trace->traveller, scene_map(scene), scene_removals(scene),
                                                    crossing->hit.placement, names);
    } else {
        sight = sight_water();
        sight.passed_because = why_passes_water(trace->traveller);
    }
    sight.sighting.distance = crossing->hit.fraction * v3_distance(trace->from, trace->to);
    sight.sighting.point = v3_lerp(trace->from, trace->to, crossing->hit.fraction);
    sight.sighting.normal = crossing->hit.normal;
    return sight;
}

// The last place is kept for what stops the ray.
static void tell_story(const struct request *request, const struct trace *trace) {
    struct sight *sights = allocate(SIGHTINGS_LIMIT, sizeof *sights);
    struct sighting sightings[SIGHTINGS_LIMIT];
    struct ray_story story = {.sightings.items = sightings};
    for (size_t i = 0; i < trace->crossings.count && !story.found; i++) {
        size_t at = story.sightings.count;
        sights[at] = describe(trace, &trace->crossings.items[i]);
        sightings[at] = sighting_of(&sights[at]);
        story.found = !sights[at].passed_because.text[0];
        story.sightings.count += story.found || at < SIGHTINGS_LIMIT - 1;
    }
    request_reply(request, &story);
    free(sights);
}

static bool is_in_range(vec3 point) {
    return aabb_contains(aabb_around(v3_splat(0), v3_splat(COORDINATE_LIMIT)), aabb_make(point, point));
}

void handle_explain_ray(const struct request *request) {
    const struct ray_question *question = request->params;
    struct trace trace = {
        requested_space(request), {NULL, question->world, question->interior}, question->from, question->to};
    if (!trace.space)
        return;
    if (!is_in_range(trace.from) || !is_in_range(trace.to)) {
        request_refuse(request, FAILURE_INVALID, "a coordinate is over the limit of %g m", COORDINATE_LIMIT);
        return;
    }
    if (question->body) {
        const struct scene_body *entry = requested_body(request, trace.space, question->body);
        if (!entry)
            return;
        trace.traveller = (struct traveller){&entry->body, entry->body.world, entry->body.interior};
    }
    cross_bodies(&trace);
    cross_map(&trace);
    if (trace.crossings.count)
        qsort(trace.crossings.items, trace.crossings.count, sizeof *trace.crossings.items, compare_crossings);
    tell_story(request, &trace);
    array_free(&trace.crossings);
}
