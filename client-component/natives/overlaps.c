// Overlaps and explosions.
#include "client-component/local/models.h"
#include "client-component/local/rays.h"
#include "client-component/mirror/shards.h"
#include "client-component/natives/native.h"

// Nearer to the blast than this, a body has no direction from it and goes up.
#define BLAST_CORE 0.01

// Cover is judged from this far above the blast, so that the ground under it shelters nothing.
#define BLAST_LIFT 0.02

static bool ask_overlap(struct overlap_query *query, vec3 angles, struct party_list *answer) {
    vec3 size = query->shape.size;
    if (!v3_finite(query->position) || !v3_finite(angles) || !v3_finite(size) || size.x <= 0 || size.y <= 0 ||
        size.z <= 0)
        return answer_nothing();
    query->shape.size = v3_min(size, v3_splat(NUMBER_LIMIT));
    query->rotation = quat_from_euler(angles);
    return link_call(METHOD_OVERLAP, query, answer);
}

// From `index` on come `types`, `hitids`, `size` and the filter.
static cell list_overlaps(const struct server_call *call, int index, struct shape_spec shape, vec3 position,
                          vec3 angles) {
    cell size = arg_int(call, index + 2);
    cell *types = arg_array(call, index, size), *ids = arg_array(call, index + 1, size);
    if (!types || !ids)
        return answer_nothing();
    struct overlap_query query = {shape, position, .filter = arg_filter(call, index + 3, COLLIDE_ALL),
                                  (uint32_t)size};
    struct party_list answer;
    if (!ask_overlap(&query, angles, &answer))
        return 0;
    cell count = 0;
    for (; count < size && (size_t)count < answer.parties.count; count++) {
        types[count] = (cell)answer.parties.items[count].type;
        ids[count] = shards_hit_id(&answer.parties.items[count]);
    }
    return count;
}

NATIVE(A3D_OverlapSphere, 7, 0) {
    return list_overlaps(call, 4, sphere_spec(arg_float(call, 3)), arg_vec3(call, 0), v3_splat(0));
}

NATIVE(A3D_OverlapBox, 12, 0) {
    return list_overlaps(call, 9, box_spec(arg_vec3(call, 0)), arg_vec3(call, 3), arg_vec3(call, 6));
}

NATIVE(A3D_OverlapModel, 10, 0) {
    const struct model_info *info = models_find(arg_int(call, 0), MODEL_WHOLE);
    return info && info->can_move
               ? list_overlaps(call, 7, info->moving.shape, arg_vec3(call, 1), arg_vec3(call, 4))
               : 0;
}

NATIVE(A3D_IsModelColliding, 4, false) {
    const struct model_info *info = models_find(arg_int(call, 0), MODEL_WHOLE);
    if (!info || !info->can_move)
        return false;
    struct overlap_query query = {info->moving.shape, arg_vec3(call, 1),
                                  .filter = arg_filter(call, 7, COLLIDE_ALL), 1};
    struct party_list answer;
    return ask_overlap(&query, arg_vec3_or(call, 4, v3_splat(0)), &answer) && answer.parties.count > 0;
}

struct blast {
    vec3 centre;
    double radius, force;
    double speed_limit; // Of what it adds, or 0 for none.
    cell pushed;

    // With cover: the bodies within reach, and the way to each.
    ARRAY(uint64_t) handles;
    ARRAY(struct segment) ways;
    bool incomplete;
};

static void push_away(struct blast *blast, struct mirror_body *body) {
    vec3 away = v3_sub(body_centre(&body->body), blast->centre);
    double distance = v3_length(away);
    if (distance >= blast->radius)
        return;
    double impulse = blast->force * (1 - distance / blast->radius),
           most = blast->speed_limit * body->body.mass;
    vec3 direction = distance <= BLAST_CORE ? v3(0, 0, 1) : v3_scale(away, 1 / distance);
    struct impulse push = {body->body.handle,
                           v3_scale(direction, most > 0 ? clamp(impulse, -most, most) : impulse)};
    blast->pushed += mirror_write(body, (struct command){COMMAND_PUSH, .push = push});
}

static bool push_at_once(void *blast, const struct indexed_body *entry) {
    push_away(blast, (struct mirror_body *)entry->body);
    return true;
}

static bool note_target(void *context, const struct indexed_body *entry) {
    struct blast *blast = context;
    struct segment way = {v3_add(blast->centre, v3(0, 0, BLAST_LIFT)), body_centre(entry->body)};
    blast->incomplete =
        v3_distance(way.to, blast->centre) < blast->radius &&
        !(array_try_push(&blast->ways, way) && array_try_push(&blast->handles, entry->body->handle));
    return !blast->incomplete;
}

// Asking the daemon takes frames, in which bodies may go, so each is found again by its handle.
static bool push_the_exposed(struct blast *blast, struct query_filter filter) {
    size_t count = blast->handles.count;
    struct hit_row *rows = malloc((count + 1) * sizeof *rows);
    filter.flags = SIGHT_FLAGS;
    bool known = rows && !blast->incomplete && ask_rays(blast->ways.items, count, &filter, true, rows);
    for (size_t i = 0; known && i < count; i++) {
        struct mirror_body *body = rows[i].found ? NULL : mirror_by_handle(blast->handles.items[i]);
        if (body)
            push_away(blast, body);
    }
    free(rows);
    array_free(&blast->handles);
    array_free(&blast->ways);
    return known;
}

// The pushes go through the mirror, so the next getter sees them, and they need no daemon.
static cell explode(const struct server_call *call, int world_index, double speed_limit, bool cover) {
    struct blast blast = {arg_vec3(call, 0), arg_float(call, 3), arg_float(call, 4), speed_limit};
    if (!v3_finite(blast.centre) || !isfinite(blast.radius) || !isfinite(blast.force) || blast.radius <= 0 ||
        !(blast.speed_limit >= 0))
        return answer_nothing();
    struct query_filter filter = {arg_int_or(call, world_index, -1), arg_int_or(call, world_index + 1, -1),
                                  COLLIDE_OBJECTS};
    const double whole = 1;
    link_make_room();
    struct body_index *index = mirror_index(filter.flags);
    body_index_visit(index, &(struct body_search){
                                &filter, aabb_around(blast.centre, v3_splat(blast.radius)), .limit = &whole,
                                .visit = cover ? note_target : push_at_once, .context = &blast});
    link_set_query_failed(index->incomplete);
    if (cover && !push_the_exposed(&blast, filter))
        link_set_query_failed(true);
    return blast.pushed;
}

NATIVE_ROW(A3D_CreateExplosion, 5, 0, explode(call, 5, 0, false));
NATIVE_ROW(A3D_CreateBlast, 7, 0, explode(call, 7, arg_float(call, 5), arg_int(call, 6)));
