// Rays, sight, the ground, sweeps and throws.
#include "client-component/local/rays.h"
#include "client-component/natives/query_natives.h"
#include "common/rotation.h"

enum { RAYS_A_CALL_LIMIT = 1 << 16, HIT_NONE = -1 };

static struct ray_query arg_ray(const struct server_call *call, int filter_index, uint32_t flags) {
    return (struct ray_query){arg_vec3(call, 0), arg_vec3(call, 3), arg_filter(call, filter_index, flags)};
}

cell cast_and_store(const struct server_call *call, int index, const struct ray_query *query) {
    struct hit hit;
    cell *refs[6];
    if (!ask_ray(query, &hit) || !hit.found || !arg_refs(call, index, 6, refs))
        return false;
    store_vec3(refs, hit.point);
    store_party(refs + 3, &hit);
    return true;
}

static cell ray_cast(const struct server_call *call) {
    struct ray_query query = arg_ray(call, 12, COLLIDE_ALL);
    return cast_and_store(call, 6, &query);
}

static cell ray_cast_normal(const struct server_call *call) {
    struct ray_query query = arg_ray(call, 15, COLLIDE_ALL);
    struct hit hit;
    cell *refs[9];
    if (!ask_ray(&query, &hit) || !hit.found || !arg_refs(call, 6, 9, refs))
        return false;
    store_vec3(refs, hit.point);
    store_vec3(refs + 3, hit.normal);
    store_party(refs + 6, &hit);
    return true;
}

static cell ray_cast_object(const struct server_call *call) {
    struct ray_query query = arg_ray(call, 22, COLLIDE_ALL);
    struct identified_hit answer;
    cell *refs[16];
    if (!v3_finite(query.from) || !v3_finite(query.to) || !arg_refs(call, 6, 16, refs))
        return answer_nothing();
    if (!link_call(METHOD_IDENTIFY, &query, &answer) || !answer.hit.found)
        return false;
    store_vec3(refs, answer.hit.point);
    store_vec3(refs + 3, answer.hit.normal);
    *refs[6] = answer.model;
    store_vec3(refs + 7, answer.position);
    store_vec3(refs + 10, quat_to_euler(answer.rotation));
    store_party(refs + 13, &answer.hit);
    return true;
}

static cell ray_cast_all(const struct server_call *call) {
    cell size = arg_int(call, 12), *arrays[6];
    struct ray_all_query query = {arg_vec3(call, 0), arg_vec3(call, 3), arg_filter(call, 13, COLLIDE_ALL),
                                  (uint32_t)size};
    for (int i = 0; i < 6; i++)
        if (!(arrays[i] = arg_array(call, 6 + i, size)))
            return answer_nothing();
    if (!v3_finite(query.from) || !v3_finite(query.to))
        return answer_nothing();
    struct hit_list answer;
    if (!link_call(METHOD_RAY_ALL, &query, &answer))
        return 0;
    cell count = 0;
    for (; count < size && (size_t)count < answer.hits.count; count++) {
        cell *refs[6];
        for (int i = 0; i < 6; i++)
            refs[i] = arrays[i] + count;
        store_vec3(refs, answer.hits.items[count].point);
        store_party(refs + 3, &answer.hits.items[count]);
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
        cell *point = out.points + 3 * i;
        store_vec3((cell *[]){point, point + 1, point + 2}, row->found ? row->point : segments[i].to);
        out.types[i] = row->found ? (cell)row->type : HIT_NONE;
        out.ids[i] = row->found ? mirror_hit_id(&(struct party){row->type, row->handle, row->id}) : 0;
        out.materials[i] = (cell)row->material;
        hits += row->found;
    }
    return hits;
}

static cell ray_cast_many(const struct server_call *call) {
    cell count = arg_int(call, 5);
    if (count > RAYS_A_CALL_LIMIT || count > arg_int(call, 9) / 6 || count > arg_int(call, 10) / 3 ||
        count <= 0)
        return answer_nothing();
    const cell *rays = arg_array(call, 0, 6 * count);
    struct many_outputs out = {arg_array(call, 1, 3 * count), arg_array(call, 2, count),
                               arg_array(call, 3, count), arg_array(call, 4, count)};
    if (!rays || !out.points || !out.types || !out.ids || !out.materials)
        return answer_nothing();

    struct query_filter filter = arg_filter(call, 6, COLLIDE_ALL);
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

static cell is_line_of_sight(const struct server_call *call) {
    struct ray_query query = arg_ray(call, 6, SIGHT_FLAGS);
    struct hit hit;
    query.any = true;
    return ask_ray(&query, &hit) && !hit.found;
}

static cell find_ground(const struct server_call *call) {
    vec3 from = arg_vec3(call, 0);
    // Scripts pass infinity for "all the way down".
    double depth = min_of(2 * COORDINATE_LIMIT + fabs(from.z), arg_float_or(call, 6, 1000));
    if (!(depth > 0))
        return answer_nothing();
    struct ray_query query = {
        from,
        v3(from.x, from.y, from.z - depth),
        {arg_int_or(call, 4, -1), arg_int_or(call, 7, -1), (uint32_t)arg_int_or(call, 5, SIGHT_FLAGS)}};
    struct hit hit;
    return ask_ray(&query, &hit) && hit.found && put_float(call, 3, hit.point.z);
}

static cell sweep_sphere(const struct server_call *call) {
    struct sweep_query query = {arg_float(call, 0), arg_vec3(call, 1), arg_vec3(call, 4),
                                arg_filter(call, 13, COLLIDE_ALL)};
    struct hit hit;
    cell *refs[6];
    if (!arg_refs(call, 7, 6, refs))
        return answer_nothing();
    store_vec3(refs, query.to);
    if (query.radius <= 0 || !isfinite(query.radius) || !v3_finite(query.from) || !v3_finite(query.to))
        return answer_nothing();
    if (!link_call(METHOD_SWEEP, &query, &hit) || !hit.found)
        return false;
    store_vec3(refs, hit.point);
    store_party(refs + 3, &hit);
    return true;
}

static cell predict_trajectory(const struct server_call *call) {
    struct throw_query query = {arg_vec3(call, 0),
                                arg_vec3(call, 3),
                                arg_float_or(call, 13, 0),
                                arg_float_or(call, 14, 9.81),
                                min_of(NUMBER_LIMIT, arg_float_or(call, 15, 10)),
                                arg_filter(call, 16, COLLIDE_ALL)};
    struct hit hit;
    cell *refs[7];
    if (!arg_refs(call, 6, 7, refs) || !v3_finite(query.position) || !v3_finite(query.velocity) ||
        !v3_finite(v3(query.radius, query.gravity, query.duration)))
        return answer_nothing();
    if (!link_call(METHOD_THROW, &query, &hit) || !hit.found)
        return false;
    store_vec3(refs, hit.point);
    *refs[3] = float_result(hit.fraction);
    store_party(refs + 4, &hit);
    return true;
}

static cell get_ray_stats(const struct server_call *call) {
    cell *refs[2];
    if (!arg_refs(call, 0, 2, refs))
        return false;
    *refs[0] = (cell)ray_counts().local;
    *refs[1] = (cell)ray_counts().remote;
    return true;
}

void add_ray_natives(void) {
    static const struct server_native natives[] = {
        {"A3D_RayCast", ray_cast, 12, false},
        {"A3D_RayCastNormal", ray_cast_normal, 15, false},
        {"A3D_RayCastObject", ray_cast_object, 22, false},
        {"A3D_RayCastAll", ray_cast_all, 13, 0},
        {"A3D_RayCastMany", ray_cast_many, 11, 0},
        {"A3D_IsLineOfSight", is_line_of_sight, 6, false},
        {"A3D_FindGround", find_ground, 4, false},
        {"A3D_SweepSphere", sweep_sphere, 13, false},
        {"A3D_PredictTrajectory", predict_trajectory, 13, false},
        {"A3D_GetRayStats", get_ray_stats, 2, false},
    };
    server_add_natives(natives, COUNT_OF(natives));
}
