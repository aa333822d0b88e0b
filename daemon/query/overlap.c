#include "daemon/query/cast.h"

struct overlap {
    const struct query_world *world;
    const struct convex *parts;
    size_t part_count;
    aabb bounds;
    size_t count;
    party_array *found;
};

// Ends the visit of one thing at its first part that is touched.
static bool visit_part(void *context, const struct part *part) {
    const struct overlap *overlap = context;
    for (size_t i = 0; i < overlap->part_count; i++) {
        if (convex_overlap(&overlap->parts[i], &part->convex)) {
            array_push(overlap->found, part->party);
            return false;
        }
    }
    return work_spend(overlap->world->work, (uint32_t)overlap->part_count);
}

static bool test_shape(struct overlap *overlap, const struct shape *shape, transform place,
                       struct party party) {
    shape_visit_parts(shape, place, party, overlap->bounds, visit_part, overlap);
    return work_spend(overlap->world->work, 1) && overlap->found->count < overlap->count;
}

static bool visit_placement(void *context, const struct map_placement *placement) {
    struct shape shape = {{.kind = SHAPE_MESH}, .mesh = placement->model};
    return test_shape(context, &shape, placement->transform,
                      (struct party){HIT_MAP, 0, placement->model->id});
}

static bool visit_body(void *context, const struct indexed_body *entry) {
    struct shape shape = indexed_shape(entry);
    return test_shape(context, &shape, body_place(entry->body), body_party(entry->body));
}

void find_overlaps(const struct query_world *world, const struct shape *shape, transform place,
                   const struct query_filter *filter, size_t count, party_array *found) {
    struct convex parts[COMPOUND_PARTS_LIMIT];
    for (size_t i = 0; i < shape_part_count(shape); i++)
        parts[i] = shape_part_convex(shape, i, place);
    struct overlap overlap = {world, parts, shape_part_count(shape), shape_bounds(shape, place),
                              count, found};
    const double whole = 1;
    found->count = 0;
    if (count == 0)
        return;
    if (filter->flags & COLLIDE_MAP &&
        !map_visit(world->map, query_map_filter(world, filter), overlap.bounds, visit_placement, &overlap))
        return;
    body_index_visit(world->bodies, &(struct body_search){filter, overlap.bounds, v3_splat(0), &whole,
                                                          world->work, visit_body, &overlap});
}
