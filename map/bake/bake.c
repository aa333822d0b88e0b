// Lays a builder's contents out as a baked image.
#include "common/text.h"
#include "map/bake/builder_state.h"
#include "map/bake/files.h"
#include "map/internal.h"
#include "map/tree_build.h"

#include <string.h>

// Above this many vertices, a turned model is bounded by its turned box rather than by its vertices.
enum { MOST_VERTICES_TURNED = 2048 };

struct bake {
    const struct map_builder *builder;
    const struct map_model **models; // By id.
    struct table index_of_id;
    struct pending_placement *placements; // Only the solid ones, in the order of their tree.
    uint32_t placement_count;
    struct owned_tree placement_tree, origin_tree;
    struct map_model *water;
};

static int compare_ids(const void *left, const void *right) {
    int32_t a = (*(const struct map_model *const *)left)->id,
            b = (*(const struct map_model *const *)right)->id;
    return (a > b) - (a < b);
}

static void sort_models(struct bake *bake) {
    size_t count = bake->builder->models.count;
    bake->models = allocate(count, sizeof *bake->models);
    for (size_t i = 0; i < count; i++)
        bake->models[i] = bake->builder->models.items[i];
    qsort(bake->models, count, sizeof *bake->models, compare_ids);
    for (size_t i = 0; i < count; i++)
        table_set(&bake->index_of_id, (uint32_t)bake->models[i]->id, (uint32_t)i);
}

// The tighter these are, the fewer models a ray has to enter.
static aabb placed_bounds(const struct map_model *model, transform where) {
    if (model->box_count || model->sphere_count || model->vertex_count > MOST_VERTICES_TURNED)
        return aabb_transform(model->bounds, where);
    mat3 axes = mat3_from_quat(where.rotation);
    aabb box = aabb_empty();
    for (uint32_t i = 0; i < model->vertex_count; i++)
        box = aabb_include(box, mat3_mul(&axes, map_vec3(model->vertices[i])));
    return aabb_make(v3_add(box.min, where.position), v3_add(box.max, where.position));
}

static struct owned_tree build_or_stop(struct tree_item *items, uint32_t count) {
    struct owned_tree owned = tree_build(items, count, (struct map_tree){0});
    if (!owned.tree)
        out_of_memory();
    return owned;
}

// Numbers the placements as the tree's leaves are met, so that neighbours share pages of memory.
static void order_placements(struct bake *bake, const struct tree_item *items) {
    uint32_t *number = allocate(bake->builder->placements.count, sizeof *number);
    bake->placements = allocate(bake->placement_count, sizeof *bake->placements);
    for (uint32_t i = 0; i < bake->placement_count; i++) {
        number[items[i].index] = i;
        bake->placements[i] = bake->builder->placements.items[items[i].index];
    }
    struct tree_node *nodes = (struct tree_node *)tree_nodes(bake->placement_tree.tree);
    for (uint32_t i = 0; i < bake->placement_tree.tree->node_count; i++)
        for (uint32_t *child = nodes[i].children; child < nodes[i].children + 4; child++)
            if (*child & LEAF_BIT && leaf_count(*child))
                *child = leaf_make(LEAF_PLACEMENT, number[leaf_first(*child)], 1);
    free(number);
}

static void build_world_trees(struct bake *bake) {
    const struct map_builder *builder = bake->builder;
    struct tree_item *items = allocate(builder->placements.count, sizeof *items);
    for (uint32_t i = 0; i < builder->placements.count; i++) {
        const struct pending_placement *placement = &builder->placements.items[i];
        const struct map_model *model = map_builder_find_model(builder, placement->model);
        if (model && map_model_is_solid(model))
            items[bake->placement_count++] =
                tree_item_make(placed_bounds(model, placement->where), LEAF_PLACEMENT, i);
    }
    bake->placement_tree = build_or_stop(items, bake->placement_count);
    order_placements(bake, items);
    for (uint32_t i = 0; i < bake->placement_count; i++) {
        vec3 origin = bake->placements[i].where.position;
        items[i] = tree_item_make(aabb_make(origin, origin), LEAF_PLACEMENT, i);
    }
    bake->origin_tree = build_or_stop(items, bake->placement_count);
    free(items);
}

static struct map_model *build_water(const struct map_builder *builder, struct error *error) {
    uint32_t count = (uint32_t)builder->water.count, *corners = allocate(count, sizeof *corners);
    for (uint32_t i = 0; i < count; i++)
        corners[i] = i;
    struct map_model_source source = {.vertices = builder->water.items,
                                      .corners = corners,
                                      .surfaces = builder->water_kinds.items,
                                      .vertex_count = count,
                                      .face_count = count / 3};
    struct map_model *water = map_model_create(&source, error);
    free(corners);
    return water;
}

static struct baked_paths count_paths(const struct map_builder *builder) {
    struct baked_paths paths;
    for (int kind = 0; kind < MAP_GRAPH_KINDS; kind++) {
        paths.node_counts[kind] = (uint32_t)builder->path_nodes[kind].count;
        paths.link_counts[kind] = (uint32_t)builder->path_links[kind].count;
    }
    return paths;
}

static void write_paths(const struct map_builder *builder, struct baked_paths *paths) {
    *paths = count_paths(builder);
    for (enum map_graph_kind kind = 0; kind < MAP_GRAPH_KINDS; kind++) {
        struct map_graph graph = baked_graph(paths, kind);
        if (graph.node_count)
            memcpy((void *)graph.nodes, builder->path_nodes[kind].items,
                   graph.node_count * sizeof *graph.nodes);
        if (graph.link_count)
            memcpy((void *)graph.links, builder->path_links[kind].items,
                   graph.link_count * sizeof *graph.links);
    }
}

static bool lay_out(const struct bake *bake, struct baked_header *header, struct error *error) {
    uint64_t sizes[SECTION_COUNT] = {
        [SECTION_SURFACES] = bake->builder->surfaces.count * sizeof(struct map_surface),
        [SECTION_MODELS] = bake->builder->models.count * sizeof(struct baked_model),
        [SECTION_PLACEMENTS] = bake->placement_count * sizeof(struct baked_placement),
        [SECTION_PLACEMENT_TREE] = tree_size(bake->placement_tree.tree),
        [SECTION_ORIGIN_TREE] = tree_size(bake->origin_tree.tree),
        [SECTION_WATER_TREE] = tree_size(bake->water->tree)};
    for (size_t i = 0; i < bake->builder->models.count; i++)
        sizes[SECTION_MODEL_TREES] += tree_size(bake->models[i]->tree);
    uint64_t offset = sizeof *header;
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        header->sections[section].offset = (uint32_t)offset;
        header->sections[section].size = (uint32_t)sizes[section];
        offset += round_to_line(sizes[section]);
    }
    struct baked_paths paths = count_paths(bake->builder);
    if (baked_paths_size(&paths) > sizeof paths) {
        header->paths.offset = (uint32_t)offset;
        header->paths.size = (uint32_t)baked_paths_size(&paths);
        offset += round_to_line(header->paths.size);
    }
    if (offset > MAP_MAX_SIZE)
        return fail(error, "the map would take %llu bytes, past the limit of %u", (unsigned long long)offset,
                    MAP_MAX_SIZE);
    memcpy(header->magic, BAKED_MAGIC, BAKED_MAGIC_SIZE);
    header->version = BAKED_VERSION;
    header->size = (uint32_t)offset;
    return true;
}

// Returns the offset that follows the tree.
static uint32_t write_tree(char *image, uint32_t offset, const struct map_tree *tree) {
    memcpy(image + offset, tree, (size_t)tree_size(tree));
    return offset + (uint32_t)tree_size(tree);
}

static void write_sections(const struct bake *bake, const struct baked_header *header, char *image) {
    struct map_surface *surfaces = (struct map_surface *)(image + header->sections[SECTION_SURFACES].offset);
    for (size_t i = 0; i < bake->builder->surfaces.count; i++)
        surfaces[i] = bake->builder->surfaces.items[i];

    struct baked_model *models = (struct baked_model *)(image + header->sections[SECTION_MODELS].offset);
    uint32_t offset = header->sections[SECTION_MODEL_TREES].offset;
    for (size_t i = 0; i < bake->builder->models.count; i++) {
        const struct map_model *model = bake->models[i];
        models[i] = (struct baked_model){model->id, offset, "", model->stored, model->physics != NULL};
        text_copy(models[i].name, sizeof models[i].name, model->name);
        if (model->physics)
            models[i].physics = *model->physics;
        offset = write_tree(image, offset, model->tree);
    }

    struct baked_placement *placements =
        (struct baked_placement *)(image + header->sections[SECTION_PLACEMENTS].offset);
    for (uint32_t i = 0; i < bake->placement_count; i++) {
        const struct pending_placement *placement = &bake->placements[i];
        uint32_t model = table_get(&bake->index_of_id, (uint32_t)placement->model);
        placements[i] = (struct baked_placement){.rotation = placement->where.rotation,
                                                 .position = vertex_from(placement->where.position),
                                                 .model = model,
                                                 .tree = models[model].tree,
                                                 .world = placement->world,
                                                 .interior = placement->interior};
    }
    write_tree(image, header->sections[SECTION_PLACEMENT_TREE].offset, bake->placement_tree.tree);
    write_tree(image, header->sections[SECTION_ORIGIN_TREE].offset, bake->origin_tree.tree);
    write_tree(image, header->sections[SECTION_WATER_TREE].offset, bake->water->tree);
    if (header->paths.size)
        write_paths(bake->builder, (struct baked_paths *)(image + header->paths.offset));
}

static struct map *write_image(const struct bake *bake, struct error *error) {
    struct baked_header header = {0};
    if (!lay_out(bake, &header, error))
        return NULL;
    void *memory;
    char *image = image_allocate(header.size, &memory);
    if (image) {
        memcpy(image, &header, sizeof header);
        write_sections(bake, &header, image);
        ((struct baked_header *)image)->checksum = map_checksum(image + LINE, header.size - LINE);
    }
    return map_adopt(memory, image, header.size, error);
}

struct map *map_builder_bake(const struct map_builder *builder, struct error *error) {
    struct bake bake = {.builder = builder, .water = build_water(builder, error)};
    if (!bake.water)
        return NULL;
    sort_models(&bake);
    build_world_trees(&bake);
    struct map *map = write_image(&bake, error);
    free(bake.models);
    table_free(&bake.index_of_id);
    free(bake.placements);
    free(bake.placement_tree.memory);
    free(bake.origin_tree.memory);
    map_model_destroy(bake.water);
    return map;
}

bool map_save(const struct map *map, const char *path, struct error *error) {
    if (!map->image)
        return fail(error, "cannot write %s: there is no map to save", path);
    return file_replace(path, map->image, (size_t)map->info.size, error) ||
           fail(error, "cannot write %s: %s", path, error->text);
}
