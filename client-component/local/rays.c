#include "client-component/local/rays.h"

#include "client-component/link/link.h"
#include "client-component/local/local_map.h"
#include "client-component/mirror/mirror.h"

enum { RAYS_A_REQUEST = 1024 };

static struct ray_counts counts;

// A body that the simulation does not move is where the mirror has it, to the last bit.
static bool is_known_exactly(const struct indexed_body *entry) {
    const struct body *body = entry->body;
    if (kind_is_entity(body->kind))
        return !((const struct mirror_body *)body)->foreign;
    return body->kind == BODY_STATIC && !body->awake &&
           (!shape_traits(body->shape.kind)->from_model || (body->shape.kind == SHAPE_MESH && entry->mesh));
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
    world.bodies = mirror_index(filter->flags);
    world.is_exact = is_known_exactly;
    return ray_cast(&world, from, to, filter, any, nearest);
}

// The daemon does not tell a shard where the players of the others are.
static const struct map *map_for(const struct query_filter *filter) {
    bool unseen = filter->flags & (COLLIDE_PLAYERS | COLLIDE_VEHICLES | COLLIDE_ACTORS) && space_has_peers();
    return unseen ? NULL : local_map_if_current();
}

bool ask_ray(const struct ray_query *query, struct hit *hit) {
    if (cast_locally(map_for(&query->filter), query->from, query->to, &query->filter, query->any, hit)) {
        counts.local++;
        link_set_query_failed(false);
        return true;
    }
    counts.remote++;
    return link_call(METHOD_RAY, query, hit);
}

// The rays that wait for one request, and the rows that their answers go to.
static struct {
    struct segment segments[RAYS_A_REQUEST];
    struct hit_row *rows[RAYS_A_REQUEST];
    size_t count;
} waiting;

// The daemon answers as many as its limit of work allows, and is asked again for the rest.
static bool ask_waiting(const struct query_filter *filter, bool any) {
    counts.remote += (uint32_t)waiting.count;
    for (size_t done = 0; done < waiting.count;) {
        struct rays_query query = {{waiting.segments + done, waiting.count - done}, *filter, any};
        struct hit_rows answer;
        if (!link_call(METHOD_RAYS, &query, &answer) || answer.rows.count == 0 ||
            answer.rows.count > query.segments.count) {
            link_set_query_failed(true);
            return false;
        }
        ARRAY_EACH (row, &answer.rows)
            *waiting.rows[done++] = *row;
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
