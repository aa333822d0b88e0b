// The requests of protocol/records/queries.def.
#include "common/random.h"
#include "daemon/query/cast.h"
#include "world/buildings.h"

// Those of the table's lists.
enum { HITS_LIMIT = 4096, PARTIES_LIMIT = 65536 };

enum { BYTES_A_UNIT_OF_WORK = 256 };

enum { CHORDS_A_SECOND = 30, SPOT_PICKS = 16 };
#define SPOT_NORMAL_LOWEST 0.7
#define SPOT_LIFT 0.05

// Each gives its result, or NULL with the cause in the room's error.
typedef const void *handler(struct scene *scene, const void *params);

// Squares and sums of such numbers stay finite.
static struct hit cast_ray(struct scene *scene, vec3 from, vec3 to, const struct query_filter *filter,
                           bool any) {
    struct hit hit;
    ray_cast(&scene->world, from, to, filter, any, &hit);
    return hit;
}

static bool in_range(struct scene *scene, vec3 v) {
    vec3 size = v3_abs(v);
    return (size.x <= NUMBER_LIMIT && size.y <= NUMBER_LIMIT && size.z <= NUMBER_LIMIT) ||
           fail(&scene->room.error, "a number is too large for a 32-bit float");
}

static bool is_positive(struct scene *scene, double value, const char *name) {
    return (value > 0 || fail(&scene->room.error, "%s must be above 0", name)) &&
           in_range(scene, v3_splat(value));
}

static size_t at_most(size_t count, size_t limit) {
    return count < limit ? count : limit;
}

static const void *give_hit(struct scene *scene, struct hit hit) {
    scene->room.hit = hit;
    return &scene->room.hit;
}

static const void *give_measure(struct scene *scene, bool found, double value) {
    scene_spend(scene, RAY_WORK);
    scene->room.measure = (struct measure){found, found ? value : 0};
    return &scene->room.measure;
}

static const void *answer_model(struct scene *scene, const void *params) {
    const struct model_request *request = params;
    scene->room.model =
        space_models_describe(scene->catalogue, request->model, request->fixed ? NULL : &scene->settings);
    return &scene->room.model;
}

static const void *answer_define_model(struct scene *scene, const void *params) {
    return space_models_define(scene->catalogue, params, &scene->room.error) ? &scene->room.nothing : NULL;
}

static const void *answer_model_collision(struct scene *scene, const void *params) {
    const struct model_request *request = params;
    scene->room.custom = space_models_custom_latest(scene->catalogue, request->model);
    scene_spend(scene, (uint32_t)(scene->room.custom.collision.size / BYTES_A_UNIT_OF_WORK));
    return &scene->room.custom;
}

static const void *answer_ray(struct scene *scene, const void *params) {
    const struct ray_query *query = params;
    if (!in_range(scene, query->from) || !in_range(scene, query->to))
        return NULL;
    return give_hit(scene, cast_ray(scene, query->from, query->to, &query->filter, query->any));
}

static const void *answer_identify(struct scene *scene, const void *params) {
    struct ray_query query = *(const struct ray_query *)params;
    query.any = false;
    if (!answer_ray(scene, &query))
        return NULL;
    struct identified_hit answer = {scene->room.hit, -1, .rotation = quat_identity()};
    const struct scene_body *shown = scene_body_at(scene, scene_find(scene, answer.hit.party.handle));
    if (answer.hit.found && answer.hit.party.type == HIT_MAP) {
        struct map_placement placement = map_placement_at(scene->map, answer.hit.placement);
        answer.model = placement.model->id;
        answer.position = placement.transform.position;
        answer.rotation = placement.transform.rotation;
    } else if (shown) {
        answer.model = shown->shape.mesh || shown->shape.hull ? shown->shape.spec.model : shown->body.model;
        answer.position = shown->body.position;
        answer.rotation = shown->body.rotation;
    }
    scene->room.identified = answer;
    return &scene->room.identified;
}

static const void *answer_ray_all(struct scene *scene, const void *params) {
    const struct ray_all_query *query = params;
    struct answer_room *room = &scene->room;
    if (!in_range(scene, query->from) || !in_range(scene, query->to))
        return NULL;
    ray_cast_all(&scene->world, query->from, query->to, &query->filter, at_most(query->count, HITS_LIMIT),
                 &scene->room.ray);
    room->hit_list = (struct hit_list){{room->ray.hits.items, room->ray.hits.count}};
    return &room->hit_list;
}

static const void *answer_rays(struct scene *scene, const void *params) {
    const struct rays_query *query = params;
    struct answer_room *room = &scene->room;
    room->rows.count = 0;
    for (size_t i = 0; i < query->segments.count; i++) {
        const struct segment *segment = &query->segments.items[i];
        struct hit hit = cast_ray(scene, segment->from, segment->to, &query->filter, query->any);
        // The ray that ran out of work has the whole limit when it is asked for again, as the first.
        if (i > 0 && !scene_spend(scene, 0)) {
            scene->work.spent = QUERY_WORK_LIMIT;
            break;
        }
        array_push(&room->rows, row_of_hit(&hit));
    }
    room->hit_rows = (struct hit_rows){{room->rows.items, room->rows.count}};
    return &room->hit_rows;
}

static const void *answer_sweep(struct scene *scene, const void *params) {
    const struct sweep_query *query = params;
    if (!is_positive(scene, query->radius, "the radius") || !in_range(scene, query->from) ||
        !in_range(scene, query->to))
        return NULL;
    return give_hit(scene, cast_ball(scene, query->radius, query->from, query->to, &query->filter));
}

static bool check_probe(struct scene *scene, const struct shape_spec *spec) {
    if (spec->kind == SHAPE_HULL)
        return true;
    if (!shape_traits(spec->kind)->convex || spec->axis > 2)
        return fail(&scene->room.error, "an overlap takes a sphere, a box, a cylinder, a capsule or a hull, "
                                        "and an axis from 0 to 2");
    return is_positive(scene, min_of(spec->size.x, min_of(spec->size.y, spec->size.z)), "each size") &&
           in_range(scene, spec->size) && in_range(scene, spec->offset);
}

static const void *answer_overlap(struct scene *scene, const void *params) {
    const struct overlap_query *query = params;
    struct answer_room *room = &scene->room;
    struct shape shape;
    if (!check_probe(scene, &query->shape) || !in_range(scene, query->position) ||
        !space_models_shape(scene->catalogue, &query->shape, &shape, &room->error))
        return NULL;
    struct convex convex =
        shape_convex(&shape, transform_make(query->position, quat_normalize(query->rotation)));
    find_overlaps(scene, &convex, &query->filter, at_most(query->count, PARTIES_LIMIT));
    room->party_list = (struct party_list){{room->parties.items, room->parties.count}};
    return &room->party_list;
}

static vec3 throw_position(const struct throw_query *query, double time) {
    vec3 position = v3_add_scaled(query->position, query->velocity, time);
    position.z -= query->gravity * time * time / 2;
    return position;
}

static const void *answer_throw(struct scene *scene, const void *params) {
    const struct throw_query *query = params;
    if (!in_range(scene, query->position) || !in_range(scene, query->velocity) ||
        !in_range(scene, v3(query->radius, query->gravity, 0)))
        return NULL;
    vec3 from = query->position;
    double start = 0;
    for (int chord = 1; start < query->duration && scene_spend(scene, 0); chord++) {
        double end = min_of((double)chord / CHORDS_A_SECOND, query->duration);
        vec3 to = throw_position(query, end);
        struct hit hit = query->radius > 0 ? cast_ball(scene, query->radius, from, to, &query->filter)
                                           : cast_ray(scene, from, to, &query->filter, false);
        if (hit.found) {
            hit.fraction = start + (end - start) * hit.fraction;
            return give_hit(scene, hit);
        }
        if (to.z < scene->settings.floor)
            break;
        from = to;
        start = end;
    }
    return give_hit(scene, (struct hit){0});
}

static const void *answer_inside_map(struct scene *scene, const void *params) {
    const struct point_query *query = params;
    double depth = 0;
    bool inside = map_point_inside(
        scene->map, (struct map_filter){query->world, query->interior, scene->records.removals}, query->point,
        &depth);
    return give_measure(scene, inside, depth);
}

static const void *answer_water_level(struct scene *scene, const void *params) {
    const struct point_query *query = params;
    double level = 0;
    bool found = map_water_level(scene->map, query->point.x, query->point.y, &level);
    return give_measure(scene, found, level);
}

static const void *answer_in_water(struct scene *scene, const void *params) {
    const struct point_query *query = params;
    double depth = 0;
    bool wet = map_point_in_water(scene->map, (struct map_filter){query->world, -1, scene->records.removals},
                                  query->point, &depth);
    return give_measure(scene, wet, depth);
}

static bool is_good_spot(struct scene *scene, const struct hit *ground, double clearance,
                         const struct query_filter *filter) {
    vec3 lifted = v3_add(ground->point, v3(0, 0, SPOT_LIFT));
    double depth;
    if (!ground->found || ground->party.type == HIT_WATER || ground->normal.z < SPOT_NORMAL_LOWEST ||
        map_point_in_water(scene->map, (struct map_filter){filter->world, -1, scene->records.removals},
                           lifted, &depth))
        return false;
    if (clearance == 0)
        return true;
    // On a slope a ball rests higher than its radius.
    struct convex ball = convex_sphere(v3_add(lifted, v3(0, 0, clearance / ground->normal.z)), clearance);
    find_overlaps(scene, &ball, filter, 1);
    return scene->room.parties.count == 0;
}

static const void *answer_find_spot(struct scene *scene, const void *params) {
    const struct spot_query *query = params;
    if (!is_positive(scene, query->height, "the height") || !in_range(scene, query->centre) ||
        !in_range(scene, v3(query->radius, query->clearance, 0)))
        return NULL;
    struct query_filter filter = {query->world, query->interior,
                                  COLLIDE_MAP | COLLIDE_STATIC | COLLIDE_WATER};
    struct random random = {query->seed};
    vec3 up = v3(0, 0, query->height);
    for (int pick = 0; pick < SPOT_PICKS && query->clearance >= 0; pick++) {
        double angle = random_between(&random, 0, 2 * PI);
        double distance = query->radius * sqrt(random_between(&random, 0, 1));
        vec3 at = v3_add_scaled(query->centre, v3(cos(angle), sin(angle), 0), distance);
        struct hit ground = cast_ray(scene, v3_add(at, up), v3_sub(at, up), &filter, false);
        if (is_good_spot(scene, &ground, query->clearance, &filter))
            return give_hit(scene, ground);
    }
    return give_hit(scene, (struct hit){0});
}

static const void *answer_material(struct scene *scene, const void *params) {
    const struct material_request *request = params;
    const struct map_surface *surface = map_surface_at(scene->map, request->material);
    scene->room.material = surface ? (struct material_info){true, surface->name, surface->flags}
                                   : (struct material_info){.name = ""};
    return &scene->room.material;
}

static const void *answer_count_buildings(struct scene *scene, const void *params) {
    struct command command = {COMMAND_BUILDING, .building = *(const struct building_change *)params};
    if (!command_check(&command, &scene->room.error))
        return NULL;
    uint32_t tested = 0;
    scene->room.tally.count =
        buildings_count(scene->map, scene->records.removals, &command.building, &tested);
    scene_spend(scene, tested / 16); // Far cheaper than a test of a face.
    return &scene->room.tally;
}

static handler *const HANDLERS[METHOD_UNKNOWN] = {
    [METHOD_MODEL] = answer_model,
    [METHOD_DEFINE_MODEL] = answer_define_model,
    [METHOD_MODEL_COLLISION] = answer_model_collision,
    [METHOD_RAY] = answer_ray,
    [METHOD_IDENTIFY] = answer_identify,
    [METHOD_RAY_ALL] = answer_ray_all,
    [METHOD_RAYS] = answer_rays,
    [METHOD_SWEEP] = answer_sweep,
    [METHOD_OVERLAP] = answer_overlap,
    [METHOD_THROW] = answer_throw,
    [METHOD_INSIDE_MAP] = answer_inside_map,
    [METHOD_FIND_SPOT] = answer_find_spot,
    [METHOD_WATER_LEVEL] = answer_water_level,
    [METHOD_IN_WATER] = answer_in_water,
    [METHOD_MATERIAL] = answer_material,
    [METHOD_COUNT_BUILDINGS] = answer_count_buildings,
};

bool scene_answers(enum method method) {
    return method < METHOD_UNKNOWN && HANDLERS[method];
}

const void *scene_answer(struct scene *scene, enum method method, const void *params,
                         struct failure *failure) {
    scene->work.spent = 1;
    const void *result = HANDLERS[method](scene, params);
    if (scene->work.spent > QUERY_WORK_LIMIT) {
        error_set(
            &scene->room.error,
            "the query would test more than the limit of %d bodies and faces: make it smaller or shorter",
            QUERY_WORK_LIMIT);
        *failure = (struct failure){FAILURE_LIMIT, scene->room.error.text};
        return NULL;
    }
    if (!result)
        *failure = (struct failure){FAILURE_INVALID, scene->room.error.text};
    return result;
}

uint32_t scene_last_work(const struct scene *scene) {
    return scene->work.spent;
}
