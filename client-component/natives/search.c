#include "client-component/natives/search.h"

#include "client-component/local/rays.h"
#include "client-component/natives/filters.h"

#define CHEST_HEIGHT 0.5

enum { ENTITIES_LIMIT = SERVER_MAX_VEHICLES, SIGHT_RAYS_AT_ONCE = 128 };

struct candidate {
    double distance;
    vec3 chest;
    int id;
};

static int compare_candidates(const void *left, const void *right) {
    const struct candidate *a = left, *b = right;
    return a->distance != b->distance ? (a->distance < b->distance ? -1 : 1) : a->id - b->id;
}

static bool is_candidate(const struct entity_search *search, int id, struct candidate *candidate) {
    vec3 position;
    if (id == search->except || !server_entity_position(search->kind, id, &position))
        return false;
    vec3 chest = v3_add(position, v3(0, 0, search->kind == SERVER_VEHICLE ? 0 : CHEST_HEIGHT));
    *candidate =
        (struct candidate){v3_distance(search->origin, search->by_chest ? chest : position), chest, id};
    struct server_entity entity;
    return candidate->distance <= search->range && (!search->holds || search->holds(search->region, chest)) &&
           server_entity_get(search->kind, id, &entity) &&
           (search->kind != SERVER_PLAYER || entity.state != SERVER_STATE_ABSENT) &&
           layers_meet(entity.world, search->world) && layers_meet(entity.interior, search->interior);
}

// Moves those in sight to the front, stopping once there are `wanted`. Returns how many; 0 on failure.
static size_t keep_in_sight(const struct server_call *call, const struct entity_search *search,
                            struct candidate *found, size_t count, size_t wanted) {
    struct query_filter filter = arg_passing(
        call, search->passing_index, (struct query_filter){search->world, search->interior, SIGHT_FLAGS});
    size_t kept = 0;
    for (size_t first = 0; first < count && kept < wanted; first += SIGHT_RAYS_AT_ONCE) {
        struct segment lines[SIGHT_RAYS_AT_ONCE];
        struct hit_row rows[SIGHT_RAYS_AT_ONCE];
        size_t rays = 0;
        for (; rays < SIGHT_RAYS_AT_ONCE && first + rays < count; rays++)
            lines[rays] = (struct segment){search->origin, found[first + rays].chest};
        if (!ask_rays(lines, rays, &filter, true, rows))
            return 0;
        for (size_t i = 0; i < rays; i++)
            if (!rows[i].found)
                found[kept++] = found[first + i];
    }
    return kept;
}

cell search_entities(const struct server_call *call, int index, const struct entity_search *search) {
    static struct candidate found[ENTITIES_LIMIT];
    cell size = arg_int(call, index + 1), *out = arg_array(call, index, size);
    link_set_query_failed(false);
    if (!out)
        return 0;
    const uint16_t *ids;
    size_t total = server_entity_ids(search->kind, &ids), count = 0;
    for (size_t i = 0; i < total && count < ENTITIES_LIMIT; i++)
        count += is_candidate(search, ids[i], &found[count]);
    qsort(found, count, sizeof *found, compare_candidates);
    if (search->sight)
        count = keep_in_sight(call, search, found, count, (size_t)size);
    cell written = 0;
    for (; written < size && (size_t)written < count; written++)
        out[written] = found[written].id;
    return written;
}

// Actors show in every interior, so their natives take none.
static int read_layers_and_sight(const struct server_call *call, int index, struct entity_search *search) {
    search->world = arg_int_or(call, index++, -1);
    search->interior = search->kind == SERVER_ACTOR ? -1 : arg_int_or(call, index++, -1);
    search->sight = arg_int_or(call, index++, false);
    return index;
}

static cell search_ball(const struct server_call *call, enum server_entity_kind kind) {
    struct entity_search search = {kind, arg_vec3(call, 0), arg_float(call, 3), .except = -1};
    search.passing_index = read_layers_and_sight(call, 6, &search);
    return search_entities(call, 4, &search);
}

struct cone {
    vec3 apex, direction;
    double half_angle; // Radians.
};

static bool cone_holds(const void *region, vec3 point) {
    const struct cone *cone = region;
    vec3 to = v3_sub(point, cone->apex);
    return v3_length2(to) == 0 ||
           atan2(v3_length(v3_cross(cone->direction, to)), v3_dot(cone->direction, to)) <= cone->half_angle;
}

static cell search_cone(const struct server_call *call, enum server_entity_kind kind) {
    struct cone cone = {arg_vec3(call, 0), arg_vec3(call, 3), arg_float(call, 6) * RADIANS_PER_DEGREE};
    struct entity_search search = {kind, cone.apex, arg_float(call, 7), true, .holds = cone_holds, &cone};
    int next = read_layers_and_sight(call, 10, &search);
    search.except = kind == SERVER_PLAYER ? arg_int_or(call, next++, -1) : -1;
    search.passing_index = next;
    if (!(v3_length2(cone.direction) > 0 && search.range > 0))
        return answer_nothing();
    return search_entities(call, 8, &search);
}

NATIVE_ROW(A3D_GetPlayersInSphere, 6, 0, search_ball(call, SERVER_PLAYER));
NATIVE_ROW(A3D_GetVehiclesInSphere, 6, 0, search_ball(call, SERVER_VEHICLE));
NATIVE_ROW(A3D_GetActorsInSphere, 6, 0, search_ball(call, SERVER_ACTOR));
NATIVE_ROW(A3D_GetPlayersInCone, 10, 0, search_cone(call, SERVER_PLAYER));
NATIVE_ROW(A3D_GetActorsInCone, 10, 0, search_cone(call, SERVER_ACTOR));
