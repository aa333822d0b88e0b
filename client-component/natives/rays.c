// Rays, sight, the ground, sweeps and throws.
#include "client-component/natives/rays.h"

#include "client-component/local/models.h"
#include "client-component/natives/filters.h"

enum { RAYS_A_CALL_LIMIT = 1 << 16, HIT_NONE = -1 };

static struct ray_query arg_ray(const struct server_call *call, int filter_index, uint32_t flags) {
    return (struct ray_query){arg_vec3(call, 0), arg_vec3(call, 3),
                              arg_ray_filter(call, filter_index, flags)};
}

NATIVE_ROW(A3D_RayCast, 12, false, cast_and_store(call, 6, arg_ray(call, 12, COLLIDE_ALL)));

NATIVE(A3D_RayCastNormal, 15, false) {
    struct ray_query query = arg_ray(call, 15, COLLIDE_ALL);
    struct hit hit;
    return ask_ray(&query, &hit) && hit.found &&
           PUT(call, 6, VECTOR_CELLS(hit.point), VECTOR_CELLS(hit.normal), PARTY_CELLS(hit));
}

NATIVE(A3D_RayCastObject, 22, false) {
    struct ray_query query = arg_ray(call, 22, COLLIDE_ALL);
    struct identified_hit answer;
    if (!v3_finite(query.from) || !v3_finite(query.to) || !put_cells(call, 6, NULL, 16))
        return answer_nothing();
    if (!ask_identity(&query, &answer) || !answer.hit.found)
        return false;
    vec3 angles = quat_to_euler(answer.rotation);
    return PUT(call, 6, VECTOR_CELLS(answer.hit.point), VECTOR_CELLS(answer.hit.normal), answer.model,
               VECTOR_CELLS(answer.position), VECTOR_CELLS(angles), PARTY_CELLS(answer.hit));
}

NATIVE(A3D_RayCastAll, 13, 0) {
    cell size = arg_int(call, 12), *arrays[6];
    struct ray_all_query query = {arg_vec3(call, 0), arg_vec3(call, 3), arg_ray_filter(call, 13, COLLIDE_ALL),
                                  (uint32_t)size};
    for (int i = 0; i < 6; i++)
        if (!(arrays[i] = arg_array(call, 6 + i, size)))
            return answer_nothing();
    if (!v3_finite(query.from) || !v3_finite(query.to))
        return answer_nothing();
    struct hit_list answer;
    if (!ask_all_hits(&query, &answer))
        return 0;
    cell count = 0;
    for (; count < size && (size_t)count < answer.hits.count; count++) {
        const cell row[] = {VECTOR_CELLS(answer.hits.items[count].point),
                            PARTY_CELLS(answer.hits.items[count])};
        for (int i = 0; i < 6; i++)
            arrays[i][count] = row[i];
    }
    return count;
}

static vec3 vec3_of_cells(const cell *cells) {
    return v3(cell_to_float(cells[0]), cell_to_float(cells[1]), cell_to_float(cells[2]));
}

struct many_outputs {
    cell *points, *types, *ids, *materials;
};

static cell store_rows(struct many_outputs out, const struct segment *segments, const struct hit_row *rows,
                       cell count) {
    cell hits = 0;
    for (cell i = 0; i < count; i++) {
        const struct hit_row *row = &rows[i];
        vec3 point = row->found ? row->point : segments[i].to;
        memcpy(out.points + 3 * i, (cell[]){VECTOR_CELLS(point)}, 3 * sizeof(cell));
        out.types[i] = row->found ? (cell)row->type : HIT_NONE;
        out.ids[i] = row->found ? shards_hit_id(&(struct party){row->type, row->handle, row->id}) : 0;
        out.materials[i] = (cell)row->material;
        hits += row->found;
    }
    return hits;
}

NATIVE(A3D_RayCastMany, 11, 0) {
    cell count = arg_int(call, 5);
    if (count > RAYS_A_CALL_LIMIT || count > arg_int(call, 9) / 6 || count > arg_int(call, 10) / 3 ||
        count <= 0)
        return answer_nothing();
    const cell *rays = arg_array(call, 0, 6 * count);
    struct many_outputs out = {arg_array(call, 1, 3 * count), arg_array(call, 2, count),
                               arg_array(call, 3, count), arg_array(call, 4, count)};
    if (!rays || !out.points || !out.types || !out.ids || !out.materials)
        return answer_nothing();

    struct query_filter filter = arg_passing(call, 11, arg_filter(call, 6, COLLIDE_ALL));
    struct segment *segments = malloc((size_t)count * sizeof *segments);
    struct hit_row *rows = malloc((size_t)count * sizeof *rows);
    cell hits = 0;
    link_set_query_failed(true);
    if (segments && rows) {
        for (cell i = 0; i < count; i++)
            segments[i] = (struct segment){vec3_of_cells(rays + 6 * i), vec3_of_cells(rays + 6 * i + 3)};
        if (ask_rays(segments, (size_t)count, &filter, false, rows))
            hits = store_rows(out, segments, rows, count);
    }
    free(segments);
    free(rows);
    return hits;
}

NATIVE(A3D_IsLineOfSight, 6, false) {
    struct ray_query query = arg_ray(call, 6, SIGHT_FLAGS);
    struct hit hit;
    query.any = true;
    if (!v3_finite(query.from) || !v3_finite(query.to))
        return answer_nothing();
    return ask_ray(&query, &hit) && !hit.found;
}

NATIVE(A3D_FindGround, 4, false) {
    vec3 from = arg_vec3(call, 0);
    // Scripts pass infinity for "all the way down".
    double depth = min_of(2 * COORDINATE_LIMIT + fabs(from.z), arg_float_or(call, 6, 1000));
    if (!(depth > 0))
        return answer_nothing();
    struct ray_query query = {
        from,
        v3(from.x, from.y, from.z - depth),
        {arg_int_or(call, 4, -1), arg_int_or(call, 7, -1), (uint32_t)arg_int_or(call, 5, SIGHT_FLAGS)}};
    query.filter = arg_passing(call, 8, query.filter);
    struct hit hit;
    return ask_ray(&query, &hit) && hit.found && put_float(call, 3, hit.point.z);
}

// From `index` on come the start, the end, the outputs and the filter.
static cell sweep_and_store(const struct server_call *call, int index, double height) {
    struct sweep_query query = {arg_float(call, 0), arg_vec3(call, index), arg_vec3(call, index + 3),
                                arg_ray_filter(call, index + 12, COLLIDE_ALL), height};
    struct hit hit;
    if (!put_cells(call, index + 6, NULL, 6) || !put_vec3(call, index + 6, query.to) || query.radius <= 0 ||
        height < 0 || !isfinite(query.radius + height) || !v3_finite(query.from) || !v3_finite(query.to))
        return answer_nothing();
    return ask_sweep(&query, &hit) && hit.found &&
           PUT(call, index + 6, VECTOR_CELLS(hit.point), PARTY_CELLS(hit));
}

NATIVE_ROW(A3D_SweepSphere, 13, false, sweep_and_store(call, 1, 0));
NATIVE_ROW(A3D_SweepCapsule, 14, false, sweep_and_store(call, 2, arg_float(call, 1)));

NATIVE(A3D_PredictTrajectory, 13, false) {
    struct throw_query query = {arg_vec3(call, 0),
                                arg_vec3(call, 3),
                                arg_float_or(call, 13, 0),
                                arg_float_or(call, 14, 9.81),
                                min_of(NUMBER_LIMIT, arg_float_or(call, 15, 10)),
                                arg_filter(call, 16, COLLIDE_ALL)};
    struct hit hit;
    if (!put_cells(call, 6, NULL, 7) || !v3_finite(query.position) || !v3_finite(query.velocity) ||
        !v3_finite(v3(query.radius, query.gravity, query.duration)))
        return answer_nothing();
    return link_call(METHOD_THROW, &query, &hit) && hit.found &&
           PUT(call, 6, VECTOR_CELLS(hit.point), cell_from_float(hit.fraction), PARTY_CELLS(hit));
}

// From `index` on come the outputs of A3D_PredictTrajectory, and the duration.
static cell predict_flight(const struct server_call *call, int index, struct body body) {
    struct flight_query query = {body, min_of(NUMBER_LIMIT, arg_float_or(call, index + 7, 10))};
    struct hit hit;
    if (body.kind != BODY_MOVING || !put_cells(call, index, NULL, 7) || !v3_finite(body.position) ||
        !v3_finite(body.velocity) || !v3_finite(body.spin) || !isfinite(body.rotation.w + query.duration))
        return answer_nothing();
    query.body.position = within_world(body.position);
    return link_call(METHOD_FLIGHT, &query, &hit) && hit.found &&
           PUT(call, index, VECTOR_CELLS(hit.point), cell_from_float(hit.fraction), PARTY_CELLS(hit));
}

static vec3 arg_spin(const struct server_call *call, int index) {
    return v3_scale(arg_vec3_or(call, index, v3_splat(0)), RADIANS_PER_DEGREE);
}

NATIVE(A3D_PredictLanding, 8, false) {
    const struct mirror_body *body = arg_body(call, 0);
    return body ? predict_flight(call, 1, body->body) : answer_nothing();
}

NATIVE(A3D_PredictKick, 11, false) {
    const struct mirror_body *body = arg_body(call, 0);
    if (!body)
        return answer_nothing();
    struct body kicked = body->body;
    kicked.velocity = arg_vec3(call, 1);
    kicked.spin = arg_spin(call, 12);
    return predict_flight(call, 4, kicked);
}

NATIVE(A3D_PredictThrow, 14, false) {
    const struct model_info *info = models_find(arg_int(call, 0), MODEL_WHOLE);
    if (!info || !info->can_move)
        return false;
    struct body thrown = info->moving;
    thrown.kind = BODY_MOVING;
    thrown.position = arg_vec3(call, 1);
    thrown.velocity = arg_vec3(call, 4);
    thrown.spin = arg_spin(call, 15);
    thrown.rotation = quat_from_euler(arg_vec3_or(call, 18, v3_splat(0)));
    struct query_filter filter = arg_filter(call, 21, COLLIDE_ALL);
    thrown.world = filter.world;
    thrown.interior = filter.interior;
    thrown.collisions = filter.flags & (COLLIDE_ALL | COLLIDE_WATER);
    return predict_flight(call, 7, thrown);
}

NATIVE_ROW(A3D_GetRayStats, 2, false, PUT(call, 0, (cell)ray_counts().local, (cell)ray_counts().remote));
