#include "daemon/query/answer.h"

#include "common/random.h"
#include "world/buildings.h"
#include "world/enclosure.h"

// The protocol's limits on the lists in answers.
enum { HITS_LIMIT = 4096, PARTIES_LIMIT = 65536 };

enum { CHORDS_A_SECOND = 30, SPOT_PICKS = 16 };
#define SPOT_NORMAL_LOWEST 0.7
#define SPOT_LIFT 0.05

// Each gives its result, or NULL with the cause in `run->error`.
typedef const void *handler(struct query_run *run, const void *params);

static struct hit cast_ray(struct query_run *run, vec3 from, vec3 to, const struct query_filter *filter,
                           bool any) {
    struct hit hit;
    ray_cast(&run->world, from, to, filter, any, &hit);
    return hit;
}

// Within this range, squares and sums of doubles stay finite.
static bool in_range(struct query_run *run, vec3 v) {
    vec3 size = v3_abs(v);
    return (size.x <= NUMBER_LIMIT && size.y <= NUMBER_LIMIT && size.z <= NUMBER_LIMIT) ||
           fail(&run->error, "a number is too large for a 32-bit float");
}

static bool is_positive(struct query_run *run, double value, const char *name) {
    return (value > 0 || fail(&run->error, "%s must be above 0", name)) && in_range(run, v3_splat(value));
}

static size_t at_most(size_t count, size_t limit) {
    return count < limit ? count : limit;
}

static const void *give_hit(struct query_run *run, struct hit hit) {
    run->hit = hit;
    return &run->hit;
}

static const void *give_measure(struct query_run *run, bool found, double value) {
    work_spend(&run->work, RAY_WORK);
    run->measure = (struct measure){found, found ? value : 0};
    return &run->measure;
}

static const void *answer_model(struct query_run *run, const void *params) {
    run->model = space_models_answer(run->state->models, params, &run->state->settings);
    return &run->model;
}

static const void *answer_define_model(struct query_run *run, const void *params) {
    return space_models_define(run->state->models, params, &run->error) ? &run->nothing : NULL;
}

static const void *answer_define_compound(struct query_run *run, const void *params) {
    return space_models_add_compound(run->state->models, params, &run->error) ? &run->nothing : NULL;
}

static const void *answer_read_compound(struct query_run *run, const void *params) {
    const struct compound_request *request = params;
    const struct compound *compound = space_models_compound(run->state->models, request->compound);
    if (!compound)
        error_set(&run->error, "the space has no such compound");
    return compound ? &compound->spec : NULL;
}

static const void *answer_model_collision(struct query_run *run, const void *params) {
    const struct model_request *request = params;
    run->custom = space_models_custom_latest(run->state->models, request->model);
    return &run->custom;
}

static const void *answer_ray(struct query_run *run, const void *params) {
    const struct ray_query *query = params;
    if (!in_range(run, query->from) || !in_range(run, query->to))
        return NULL;
    return give_hit(run, cast_ray(run, query->from, query->to, &query->filter, query->any));
}

static const void *answer_identify(struct query_run *run, const void *params) {
    struct ray_query query = *(const struct ray_query *)params;
    query.any = false;
    if (!answer_ray(run, &query))
        return NULL;
    struct identified_hit answer = {run->hit, -1, .rotation = quat_identity()};
    const struct stored_body *shown = state_find(run->state, answer.hit.party.handle);
    if (answer.hit.found && answer.hit.party.type == HIT_MAP) {
        struct map_placement placement = map_placement_at(run->state->map, answer.hit.placement);
        answer.model = placement.model->id;
        answer.position = placement.transform.position;
        answer.rotation = placement.transform.rotation;
    } else if (shown) {
        answer.model = shown->shape.mesh || shown->shape.hull ? shown->shape.spec.model : shown->body.model;
        answer.position = shown->body.position;
        answer.rotation = shown->body.rotation;
    }
    run->identified = answer;
    return &run->identified;
}

static const void *answer_keep_history(struct query_run *run, const void *params) {
    double seconds = ((const struct history_request *)params)->seconds;
    struct state *state = run->state;
    if (!(seconds > 0 && seconds <= HISTORY_SECONDS_LIMIT)) {
        error_set(&run->error, "a history is longer than 0 and no longer than %g s", HISTORY_SECONDS_LIMIT);
        return NULL;
    }
    if (!state->history)
        state->history = history_create(&state->index, run->past.bytes_limit, run->past.now);
    history_lengthen(state->history, seconds, run->past.now);
    return &run->nothing;
}

struct moment {
    const struct history *history;
    double time;
};

static void visit_past_bodies(void *context, const struct body_search *search) {
    const struct moment *moment = context;
    history_visit(moment->history, moment->time, search);
}

static const void *answer_past_ray(struct query_run *run, const void *params) {
    const struct past_ray_query *query = params;
    const struct history *history = run->state->history;
    double ago = 0, waited = run->past.now - run->past.asked;
    if (history)
        ago = clamp(query->ago, 0, max_of(history_reach(history, run->past.now) - waited, 0));
    struct moment moment = {history, run->past.asked - ago};
    run->world.visit_bodies = history ? visit_past_bodies : NULL;
    run->world.context = &moment;
    const struct hit *hit = answer_ray(run, &query->ray);
    run->world = state_world(run->state, &run->work);
    if (!hit)
        return NULL;
    struct past_hit answer = {*hit, ago};
    run->past_hit = answer;
    return &run->past_hit;
}

static const void *answer_ray_all(struct query_run *run, const void *params) {
    const struct ray_all_query *query = params;
    if (!in_range(run, query->from) || !in_range(run, query->to))
        return NULL;
    ray_cast_all(&run->world, query->from, query->to, &query->filter, at_most(query->count, HITS_LIMIT),
                 &run->ray);
    run->hit_list = (struct hit_list){{run->ray.hits.items, run->ray.hits.count}};
    return &run->hit_list;
}

static const void *answer_rays(struct query_run *run, const void *params) {
    const struct rays_query *query = params;
    run->rows.count = 0;
    for (size_t i = 0; i < query->segments.count; i++) {
        const struct segment *segment = &query->segments.items[i];
        struct hit hit = cast_ray(run, segment->from, segment->to, &query->filter, query->any);
        // The answer ends before the ray that ran out of work. The peer asks again, starting with that one.
        if (!work_spend(&run->work, 0)) {
            if (i > 0)
                run->work.spent = run->work.limit;
            break;
        }
        array_push(&run->rows, row_of_hit(&hit));
    }
    run->hit_rows = (struct hit_rows){{run->rows.items, run->rows.count}};
    return &run->hit_rows;
}

static const void *answer_sweep(struct query_run *run, const void *params) {
    const struct sweep_query *query = params;
    if (!is_positive(run, query->radius, "the radius") || !in_range(run, query->from) ||
        !in_range(run, query->to) || !in_range(run, v3_splat(query->height)))
        return NULL;
    return give_hit(
        run, cast_capsule(&run->world, query->radius, query->height, query->from, query->to, &query->filter));
}

static bool check_probe(struct query_run *run, const struct shape_spec *spec) {
    if (spec->kind == SHAPE_HULL || spec->kind == SHAPE_COMPOUND)
        return true;
    if (!shape_traits(spec->kind)->convex || spec->axis > 2)
        return fail(&run->error,
                    "an overlap takes a sphere, a box, a cylinder, a capsule, a hull or a compound, "
                    "and an axis from 0 to 2");
    return is_positive(run, min_of(spec->size.x, min_of(spec->size.y, spec->size.z)), "each size") &&
           in_range(run, spec->size) && in_range(run, spec->offset);
}

static const void *answer_overlap(struct query_run *run, const void *params) {
    const struct overlap_query *query = params;
    if (!check_probe(run, &query->shape) || !in_range(run, query->position) ||
        (!run->has_probe && !space_models_shape(run->state->models, &query->shape, &run->probe, &run->error)))
        return NULL;
    transform place = transform_make(query->position, quat_normalize(query->rotation));
    find_overlaps(&run->world, &run->probe, place, &query->filter, at_most(query->count, PARTIES_LIMIT),
                  &run->parties);
    run->party_list = (struct party_list){{run->parties.items, run->parties.count}};
    return &run->party_list;
}

static vec3 throw_position(const struct throw_query *query, double time) {
    vec3 position = v3_add_scaled(query->position, query->velocity, time);
    position.z -= query->gravity * time * time / 2;
    return position;
}

static const void *answer_throw(struct query_run *run, const void *params) {
    const struct throw_query *query = params;
    if (!in_range(run, query->position) || !in_range(run, query->velocity) ||
        !in_range(run, v3(query->radius, query->gravity, 0)))
        return NULL;
    vec3 from = query->position;
    double start = 0;
    for (int chord = 1; start < query->duration && work_spend(&run->work, 0); chord++) {
        double end = min_of((double)chord / CHORDS_A_SECOND, query->duration);
        vec3 to = throw_position(query, end);
        struct hit hit = query->radius > 0 ? cast_ball(&run->world, query->radius, from, to, &query->filter)
                                           : cast_ray(run, from, to, &query->filter, false);
        if (hit.found) {
            hit.fraction = start + (end - start) * hit.fraction;
            return give_hit(run, hit);
        }
        if (to.z < run->state->settings.floor)
            break;
        from = to;
        start = end;
    }
    return give_hit(run, (struct hit){0});
}

static const void *answer_flight(struct query_run *run, const void *params) {
    const struct flight_query *query = params;
    struct command check = {COMMAND_CREATE, .create = query->body};
    struct body *body = &check.create;
    body->kind = BODY_MOVING;
    body->handle = 1; // Any will do for the check, but none.
    if (!command_check(&check, &run->error))
        return NULL;
    body->handle = query->body.handle;
    // A body keeps the hull that it was made with, also if its model has been replaced since.
    const struct stored_body *existing = state_find(run->state, body->handle);
    if (existing && !existing->shape.mesh)
        run->probe = existing->shape;
    else if (!run->has_probe &&
             !space_models_shape(run->state->models, &body->shape, &run->probe, &run->error))
        return NULL;
    body_take_shape(body, &run->probe);
    const struct physics_settings *settings = &run->state->settings;
    return give_hit(run, cast_flight(&run->world, body, &run->probe, 1 / settings->rate, query->duration,
                                     settings->floor));
}

static const void *answer_inside_map(struct query_run *run, const void *params) {
    const struct point_query *query = params;
    double depth = 0;
    bool inside = map_point_inside(
        run->state->map, (struct map_filter){query->world, query->interior, run->state->records.removals},
        query->point, &depth);
    return give_measure(run, inside, depth);
}

static const void *answer_enclosure(struct query_run *run, const void *params) {
    const struct enclosure_query *query = params;
    if (!in_range(run, query->point))
        return NULL;
    find_enclosure(&run->world, query->point, &query->filter, &run->hit);
    return &run->hit;
}

static const void *answer_water_level(struct query_run *run, const void *params) {
    const struct point_query *query = params;
    double level = 0;
    bool found = map_water_level(run->state->map, query->point.x, query->point.y, &level);
    return give_measure(run, found, level);
}

static const void *answer_in_water(struct query_run *run, const void *params) {
    const struct point_query *query = params;
    double depth = 0;
    bool wet = map_point_in_water(run->state->map,
                                  (struct map_filter){query->world, -1, run->state->records.removals},
                                  query->point, &depth);
    return give_measure(run, wet, depth);
}

static bool is_good_spot(struct query_run *run, const struct hit *ground, double clearance,
                         const struct query_filter *filter) {
    vec3 lifted = v3_add(ground->point, v3(0, 0, SPOT_LIFT));
    double depth;
    if (!ground->found || ground->party.type == HIT_WATER || ground->normal.z < SPOT_NORMAL_LOWEST ||
        map_point_in_water(run->state->map,
                           (struct map_filter){filter->world, -1, run->state->records.removals}, lifted,
                           &depth))
        return false;
    // With no clearance a place may touch a wall, but still lies in nobody.
    struct query_filter blocking = *filter;
    blocking.flags = clearance > 0 ? COLLIDE_ALL : COLLIDE_ALL & ~(uint32_t)(COLLIDE_MAP | COLLIDE_STATIC);
    // On a slope a ball rests higher than its radius.
    transform place = transform_make(v3_add(lifted, v3(0, 0, clearance / ground->normal.z)), quat_identity());
    find_overlaps(&run->world, &(struct shape){sphere_spec(clearance)}, place, &blocking, 1, &run->parties);
    return run->parties.count == 0;
}

static const void *answer_find_spot(struct query_run *run, const void *params) {
    const struct spot_query *query = params;
    if (!is_positive(run, query->height, "the height") || !in_range(run, query->centre) ||
        !in_range(run, v3(query->radius, query->clearance, 0)))
        return NULL;
    if (query->radius < 0) {
        error_set(&run->error, "the radius must not be negative");
        return NULL;
    }
    struct query_filter filter = {query->world, query->interior,
                                  COLLIDE_MAP | COLLIDE_STATIC | COLLIDE_WATER};
    struct random random = {query->seed};
    vec3 up = v3(0, 0, query->height);
    for (int pick = 0; pick < SPOT_PICKS && query->clearance >= 0; pick++) {
        double angle = random_between(&random, 0, 2 * PI);
        double distance = query->radius * sqrt(random_between(&random, 0, 1));
        vec3 at = v3_add_scaled(query->centre, v3(cos(angle), sin(angle), 0), distance);
        struct hit ground = cast_ray(run, v3_add(at, up), v3_sub(at, up), &filter, false);
        if (is_good_spot(run, &ground, query->clearance, &filter))
            return give_hit(run, ground);
    }
    return give_hit(run, (struct hit){0});
}

static const void *answer_material(struct query_run *run, const void *params) {
    const struct material_request *request = params;
    const struct map_surface *surface = map_surface_at(run->state->map, request->material);
    run->material = surface ? (struct material_info){true, surface->name, surface->flags}
                            : (struct material_info){.name = ""};
    return &run->material;
}

static const void *answer_count_buildings(struct query_run *run, const void *params) {
    struct command command = {COMMAND_BUILDING, .building = *(const struct building_change *)params};
    if (!command_check(&command, &run->error))
        return NULL;
    if (run->hurried && record_command_is_slow(&run->state->records, &command)) {
        work_spend(&run->work, HURRIED_WORK_LIMIT);
        return NULL;
    }
    uint32_t tested = 0;
    run->tally.count =
        buildings_count(run->state->map, run->state->records.removals, &command.building, &tested);
    work_spend(&run->work, tested / 16); // Far cheaper than a test of a face.
    return &run->tally;
}

static handler *const HANDLERS[METHOD_UNKNOWN] = {
    [METHOD_MODEL] = answer_model,
    [METHOD_DEFINE_MODEL] = answer_define_model,
    [METHOD_DEFINE_COMPOUND] = answer_define_compound,
    [METHOD_READ_COMPOUND] = answer_read_compound,
    [METHOD_MODEL_COLLISION] = answer_model_collision,
    [METHOD_RAY] = answer_ray,
    [METHOD_IDENTIFY] = answer_identify,
    [METHOD_KEEP_HISTORY] = answer_keep_history,
    [METHOD_PAST_RAY] = answer_past_ray,
    [METHOD_RAY_ALL] = answer_ray_all,
    [METHOD_RAYS] = answer_rays,
    [METHOD_SWEEP] = answer_sweep,
    [METHOD_OVERLAP] = answer_overlap,
    [METHOD_THROW] = answer_throw,
    [METHOD_FLIGHT] = answer_flight,
    [METHOD_INSIDE_MAP] = answer_inside_map,
    [METHOD_ENCLOSURE] = answer_enclosure,
    [METHOD_FIND_SPOT] = answer_find_spot,
    [METHOD_WATER_LEVEL] = answer_water_level,
    [METHOD_IN_WATER] = answer_in_water,
    [METHOD_MATERIAL] = answer_material,
    [METHOD_COUNT_BUILDINGS] = answer_count_buildings,
};

bool query_is_method(enum method method) {
    return method < METHOD_UNKNOWN && HANDLERS[method];
}

const void *query_answer(struct query_run *run, struct state *state, enum method method, const void *params,
                         struct failure *failure) {
    run->state = state;
    run->work = run->hurried ? (struct work){1, HURRIED_WORK_LIMIT, HURRIED_REFIT_LIMIT}
                             : (struct work){1, QUERY_WORK_LIMIT};
    run->world = state_world(state, &run->work);
    const void *result = HANDLERS[method](run, params);
    run->gave_up = run->hurried && run->work.spent > run->work.limit;
    if (run->work.spent > run->work.limit) {
        error_set(
            &run->error,
            "the query would test more than the limit of %d bodies and faces: make it smaller or shorter",
            QUERY_WORK_LIMIT);
        *failure = (struct failure){FAILURE_LIMIT, run->error.text};
        return NULL;
    }
    if (!result)
        *failure = (struct failure){FAILURE_INVALID, run->error.text};
    return result;
}

void query_run_free(struct query_run *run) {
    ray_hits_free(&run->ray);
    array_free(&run->rows);
    array_free(&run->parties);
}
