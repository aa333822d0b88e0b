#include "client-component/local/rays.h"

#include "client-component/link/link.h"
#include "client-component/local/local_map.h"
#include "client-component/mirror/mirror.h"
#include "client-component/omp/server.h"
#include "world/compound.h"
#include "world/enclosure.h"

enum { RAYS_A_REQUEST = 1024, ALL_HITS_LIMIT = 4096 };

static struct ray_counts counts;

// This process has no hulls, and may lack the mesh of a custom model.
static bool has_known_form(const struct indexed_body *entry) {
    enum shape_kind kind = entry->body->shape.kind;
    if (kind == SHAPE_COMPOUND)
        return entry->compound && entry->compound->whole;
    return !shape_traits(kind)->from_model || (kind == SHAPE_MESH && entry->mesh);
}

// A body that the simulation does not move is where the mirror has it, to the last bit.
static bool is_known_exactly(const struct indexed_body *entry) {
    const struct body *body = entry->body;
    if (kind_is_entity(body->kind))
        return !((const struct mirror_body *)body)->foreign;
    if (body->kind == BODY_MOVING)
        mirror_refresh(entry);
    return body->kind == BODY_STATIC && !body->awake && has_known_form(entry);
}

static struct query_world world_for(const struct query_filter *filter,
                                    bool (*is_exact)(const struct indexed_body *entry)) {
    struct query_world world = local_world();
    world.bodies = mirror_index(filter->flags);
    world.is_exact = is_exact;
    return world;
}

// An older daemon would leave out what it does not know of a question, and so answer another.
static bool ask_daemon(enum method method, const void *params, void *result, bool is_recent) {
    static uint64_t told_in_epoch;
    if (!is_recent || session_welcome()->filters || !link_answers())
        return link_call(method, params, result);
    if (told_in_epoch != session_welcome()->epoch)
        server_log(
            SERVER_LOG_WARNING,
            "a3dd %s is too old for a capsule, `through` or `ignoretype`, so such queries fail: update it",
            session_welcome()->release);
    told_in_epoch = session_welcome()->epoch;
    link_set_query_failed(true);
    return false;
}

static bool passes_any(const struct query_filter *filter) {
    return filter->through || filter->ignores;
}

// False if the daemon has to answer.
static bool cast_locally(const struct map *map, vec3 from, vec3 to, const struct query_filter *filter,
                         bool any, struct hit *nearest) {
    nearest->found = false;
    if (!v3_finite(from) || !v3_finite(to))
        return true;
    if (!map)
        return false;
    struct query_world world = local_world();
    world.bodies = mirror_index_along(filter->flags, from, to);
    world.is_exact = is_known_exactly;
    return ray_cast(&world, from, to, filter, any, nearest);
}

bool cast_in_outage(vec3 from, vec3 to, const struct query_filter *filter, bool any, struct hit *nearest) {
    struct query_world world = world_for(filter, has_known_form);
    bool answered = local_map_in_outage() && ray_cast(&world, from, to, filter, any, nearest);
    link_set_query_failed(!answered);
    return answered;
}

// The daemon does not tell a shard where the players of the others are, and may be late with their bodies.
static const struct map *map_for(const struct query_filter *filter) {
    bool unseen = filter->flags & (COLLIDE_PLAYERS | COLLIDE_VEHICLES | COLLIDE_ACTORS) && space_has_peers();
    unseen |= filter->flags & (COLLIDE_STATIC | COLLIDE_OBJECTS) && mirror_is_behind();
    return unseen ? NULL : local_map_if_current();
}

bool ask_ray(const struct ray_query *query, struct hit *hit) {
    if (cast_locally(map_for(&query->filter), query->from, query->to, &query->filter, query->any, hit)) {
        counts.local++;
        link_set_query_failed(false);
        return true;
    }
    if (ask_daemon(METHOD_RAY, query, hit, passes_any(&query->filter))) {
        counts.remote++;
        return true;
    }
    bool answered = cast_in_outage(query->from, query->to, &query->filter, query->any, hit);
    ++*(answered ? &counts.local : &counts.remote);
    return answered;
}

bool ask_identity(const struct ray_query *query, struct identified_hit *answer) {
    if (ask_daemon(METHOD_IDENTIFY, query, answer, passes_any(&query->filter)))
        return true;
    *answer = (struct identified_hit){.model = -1, .rotation = quat_identity()};
    if (!cast_in_outage(query->from, query->to, &query->filter, false, &answer->hit))
        return false;
    const struct mirror_body *shown = mirror_by_handle(answer->hit.party.handle);
    if (answer->hit.found && answer->hit.party.type == HIT_MAP) {
        struct map_placement placement = map_placement_at(local_map(), answer->hit.placement);
        *answer = (struct identified_hit){answer->hit, placement.model->id, placement.transform.position,
                                          placement.transform.rotation};
    } else if (shown) {
        const struct body *body = &shown->body;
        *answer = (struct identified_hit){
            answer->hit, shape_traits(body->shape.kind)->from_model ? body->shape.model : body->model,
            body->position, body->rotation};
    }
    return true;
}

static bool check_form(void *all_known, const struct indexed_body *entry) {
    return *(bool *)all_known = has_known_form(entry);
}

bool ask_all_hits(const struct ray_all_query *query, struct hit_list *answer) {
    static struct hit hits[2 * ALL_HITS_LIMIT];
    static struct map_hit of_one_mesh[ALL_HITS_LIMIT];
    if (ask_daemon(METHOD_RAY_ALL, query, answer, passes_any(&query->filter)))
        return true;
    if (!local_map_in_outage())
        return false;
    struct query_world world = world_for(&query->filter, NULL);
    const double whole = 1;
    bool all_known = true;
    body_index_visit(world.bodies, &(struct body_search){&query->filter, aabb_make(query->from, query->from),
                                                         v3_sub(query->to, query->from), &whole,
                                                         .visit = check_form, &all_known});
    if (!all_known || world.bodies->incomplete)
        return false;
    // With this much room it never allocates, and so cannot abort.
    struct ray_hits room = {{hits, 0, COUNT_OF(hits)}, {of_one_mesh, 0, COUNT_OF(of_one_mesh)}};
    ray_cast_all(&world, query->from, query->to, &query->filter,
                 query->count < ALL_HITS_LIMIT ? query->count : ALL_HITS_LIMIT, &room);
    *answer = (struct hit_list){{hits, room.hits.count}};
    link_set_query_failed(false);
    return true;
}

bool ask_sweep(const struct sweep_query *query, struct hit *hit) {
    return ask_daemon(METHOD_SWEEP, query, hit,
                      passes_any(&query->filter) || query->height > 2 * query->radius);
}

static bool enclose_locally(const struct enclosure_query *query,
                            bool (*is_exact)(const struct indexed_body *entry), struct hit *hit) {
    struct query_world world = world_for(&query->filter, is_exact);
    return find_enclosure(&world, query->point, &query->filter, hit);
}

bool ask_enclosure(const struct enclosure_query *query, struct hit *hit) {
    bool answered = (map_for(&query->filter) && enclose_locally(query, is_known_exactly, hit)) ||
                    link_call(METHOD_ENCLOSURE, query, hit) ||
                    (local_map_in_outage() && enclose_locally(query, has_known_form, hit));
    link_set_query_failed(!answered);
    return answered;
}

// The rays that wait for one request, and the rows that their answers go to.
static struct {
    struct segment segments[RAYS_A_REQUEST];
    struct hit_row *rows[RAYS_A_REQUEST];
    size_t count;
} waiting;

// The daemon answers as many as its limit of work allows, and is asked again for the rest.
static bool ask_waiting(const struct query_filter *filter, bool any) {
    size_t done = 0;
    while (done < waiting.count) {
        struct rays_query query = {{waiting.segments + done, waiting.count - done}, *filter, any};
        struct hit_rows answer;
        if (!ask_daemon(METHOD_RAYS, &query, &answer, passes_any(filter)) || answer.rows.count == 0 ||
            answer.rows.count > query.segments.count)
            break;
        counts.remote += (uint32_t)answer.rows.count;
        ARRAY_EACH (row, &answer.rows)
            *waiting.rows[done++] = *row;
    }
    for (struct hit hit; done < waiting.count; done++, counts.local++) {
        if (!cast_in_outage(waiting.segments[done].from, waiting.segments[done].to, filter, any, &hit))
            return false;
        *waiting.rows[done] = hit.found ? row_of_hit(&hit) : (struct hit_row){0};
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
