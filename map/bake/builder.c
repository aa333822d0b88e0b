#include "common/text.h"
#include "map/bake/builder_state.h"
#include "map/format.h"

struct map_builder *map_builder_create(void) {
    return allocate(1, sizeof(struct map_builder));
}

void map_builder_destroy(struct map_builder *builder) {
    if (!builder)
        return;
    ARRAY_EACH (model, &builder->models)
        map_model_destroy(*model);
    array_free(&builder->models);
    table_free(&builder->model_of_id);
    array_free(&builder->placements);
    array_free(&builder->water);
    array_free(&builder->surfaces);
    array_free(&builder->water_kinds);
    for (int kind = 0; kind < MAP_GRAPH_KINDS; kind++) {
        array_free(&builder->path_nodes[kind]);
        array_free(&builder->path_links[kind]);
    }
    free(builder);
}

bool map_builder_add_model(struct map_builder *builder, const struct map_model_source *source,
                           struct error *error) {
    uint32_t index = table_get(&builder->model_of_id, (uint32_t)source->id);
    if (index == TABLE_ABSENT && builder->models.count == MAP_MAX_MODELS)
        return fail(error, "a map holds at most %d models", MAP_MAX_MODELS);
    struct map_model *model = map_model_create(source, error);
    if (!model)
        return false;
    if (index == TABLE_ABSENT) {
        table_set(&builder->model_of_id, (uint32_t)source->id, (uint32_t)builder->models.count);
        array_push(&builder->models, model);
    } else {
        map_model_destroy(builder->models.items[index]);
        builder->models.items[index] = model;
    }
    return true;
}

const struct map_model *map_builder_find_model(const struct map_builder *builder, int32_t id) {
    uint32_t index = table_get(&builder->model_of_id, (uint32_t)id);
    return index == TABLE_ABSENT ? NULL : builder->models.items[index];
}

bool map_builder_place(struct map_builder *builder, int32_t model, transform where, int32_t world,
                       int32_t interior, struct error *error) {
    double length2 = quat_dot(where.rotation, where.rotation);
    if (!point_fits(where.position))
        return fail(error, "the position is not finite or is beyond 1,000 km");
    if (!isfinite(length2))
        return fail(error, "the rotation is not finite");
    if (builder->placements.count == MAP_MAX_PLACEMENTS)
        return fail(error, "a map holds at most %d placements", MAP_MAX_PLACEMENTS);
    // Adding zero makes -0 into 0, so that the way a number is written does not change the checksum.
    quat q = length2 > 1e-30 ? quat_normalize(where.rotation) : quat_identity();
    where.rotation = quat_make(q.x + 0.0, q.y + 0.0, q.z + 0.0, q.w + 0.0);
    where.position = v3_add(round_to_floats(where.position), v3_splat(0));
    array_push(&builder->placements, (struct pending_placement){where, model, world < 0 ? -1 : world,
                                                                interior < 0 ? -1 : interior});
    return true;
}

bool map_builder_add_water(struct map_builder *builder, const vec3 *corners, int count, struct error *error) {
    static const int strip[] = {0, 1, 2, 1, 3, 2};
    if (count != 3 && count != 4)
        return fail(error, "water has 3 or 4 corners, not %d", count);
    for (int i = 0; i < count; i++)
        if (!point_fits(corners[i]))
            return fail(error, "a corner of the water is not finite or is beyond 1,000 km");
    if (builder->water.count / 3 + (size_t)count - 2 > MAP_MAX_WATER)
        return fail(error, "a map holds at most %d triangles of water", MAP_MAX_WATER);
    for (int i = 0; i < 3 * (count - 2); i++)
        array_push(&builder->water, vertex_from(corners[strip[i]]));
    array_pad(&builder->water_kinds, builder->water.count / 3);
    return true;
}

bool map_builder_add_limited_water(struct map_builder *builder, const vec3 *corners, int count,
                                   struct error *error) {
    size_t triangle = builder->water_kinds.count;
    bool added = map_builder_add_water(builder, corners, count, error);
    while (triangle < builder->water_kinds.count)
        builder->water_kinds.items[triangle++] = WATER_LIMITED;
    return added;
}

bool map_builder_set_graph(struct map_builder *builder, enum map_graph_kind kind,
                           const struct map_graph *graph, struct error *error) {
    if (!map_graph_check(graph, error))
        return false;
    builder->path_nodes[kind].count = builder->path_links[kind].count = 0;
    for (uint32_t i = 0; i < graph->node_count; i++)
        array_push(&builder->path_nodes[kind], graph->nodes[i]);
    for (uint32_t i = 0; i < graph->link_count; i++)
        array_push(&builder->path_links[kind], graph->links[i]);
    return true;
}

bool map_builder_add_surface(struct map_builder *builder, const struct map_surface *surface,
                             struct error *error) {
    if (builder->surfaces.count == MAP_MAX_SURFACES)
        return fail(error, "a map holds at most %d surfaces", MAP_MAX_SURFACES);
    if (!isfinite(surface->tyre_grip) || !isfinite(surface->wet_grip))
        return fail(error, "the surface's grip is not finite");
    // A fresh row, so that nothing behind the names reaches the file.
    struct map_surface row = {"", "", surface->tyre_grip, surface->wet_grip, surface->flags};
    text_copy(row.name, sizeof row.name, surface->name);
    text_copy(row.adhesion, sizeof row.adhesion, surface->adhesion);
    array_push(&builder->surfaces, row);
    return true;
}
