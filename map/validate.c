// The checksum catches damage. These checks are for a forged file: they keep every look-up inside the
// image, bound its work by the image's size, and keep numbers that are not finite from its users.
#include "map/format.h"

#include <string.h>

struct image {
    const char *bytes;
    const struct baked_header *header;
    struct error *error;
};

static bool refuse(const struct image *image, const void *where, const char *cause) {
    return fail(image->error, "at offset %zu: %s", (size_t)((const char *)where - image->bytes), cause);
}

static const void *section_start(const struct image *image, enum section section) {
    return image->bytes + image->header->sections[section].offset;
}

static uint32_t section_count(const struct image *image, enum section section, size_t item_size) {
    return image->header->sections[section].size / (uint32_t)item_size;
}

// The loop has no exit, so that it is vectorised. Sums of coordinates, such as bounds, need the larger limit.
static bool floats_fit(const void *floats, size_t count, float limit) {
    int misfits = 0;
    for (size_t i = 0; i < count; i++)
        misfits |= !(fabsf(((const float *)floats)[i]) <= limit);
    return !misfits;
}

#define WIDE_LIMIT (8 * (float)MAP_MAX_COORDINATE)

// Breadth-first order means that each node is reached exactly once, and it tells the depth.
static bool check_nodes(const struct image *image, const struct map_tree *tree, uint32_t placement_count) {
    const uint32_t item_counts[8] = {[MAP_PART_FACE] = tree->face_count,
                                     [MAP_PART_BOX] = tree->box_count,
                                     [MAP_PART_SPHERE] = tree->sphere_count,
                                     [LEAF_PLACEMENT] = placement_count};
    uint32_t next = 1, level_end = 1, depth = 1;
    for (uint32_t index = 0; index < tree->node_count; index++) {
        const struct tree_node *node = &tree_nodes(tree)[index];
        if (index == level_end) {
            level_end = next;
            depth++;
        }
        bool wrong = index >= next || depth > TREE_MAX_DEPTH;
        for (int slot = 0; slot < 4; slot++) {
            uint32_t child = node->children[slot], is_leaf = child >> 31;
            uint32_t too_far = leaf_first(child) + leaf_count(child) > item_counts[leaf_kind(child)];
            uint32_t too_long = leaf_count(child) > LEAF_MAX_FACES, out_of_turn = child != next;
            wrong |=
                (is_leaf & (too_far | too_long)) | (~is_leaf & out_of_turn); // With no branch to mispredict.
            next += !is_leaf;
        }
        if (wrong)
            return refuse(image, node, "a node of a tree points to the wrong place");
    }
    return next == tree->node_count || refuse(image, tree, "a tree has the wrong number of nodes");
}

static bool check_parts(const struct image *image, const struct map_tree *tree) {
    const struct map_face *faces = tree_faces(tree);
    uint16_t highest[4] = {0};
    for (uint32_t i = 0; i < tree->face_count; i++)
        for (int word = 0; word < 4; word++) {
            uint16_t value = ((const uint16_t *)&faces[i])[word];
            highest[word] = value > highest[word] ? value : highest[word];
        }
    for (int corner = 0; tree->face_count && corner < 3; corner++)
        if (highest[corner] >= tree->vertex_count)
            return refuse(image, faces, "a face uses a vertex that its model lacks");
    if (!floats_fit(tree_vertices(tree), 3 * (size_t)tree->vertex_count, MAP_MAX_COORDINATE))
        return refuse(image, tree_vertices(tree), "a vertex is out of range");
    for (const struct map_box *box = tree_boxes(tree); box < tree_boxes(tree) + tree->box_count; box++)
        if (!floats_fit(box, 6, MAP_MAX_COORDINATE) || box->surface > UINT8_MAX)
            return refuse(image, box, "a box is out of range");
    const struct map_sphere *spheres = tree_spheres(tree);
    for (const struct map_sphere *sphere = spheres; sphere < spheres + tree->sphere_count; sphere++)
        if (!floats_fit(sphere, 4, MAP_MAX_COORDINATE) || sphere->radius < 0 || sphere->surface > UINT8_MAX)
            return refuse(image, sphere, "a sphere is out of range");
    return true;
}

static bool check_tree(const struct image *image, const struct map_tree *tree, uint32_t room,
                       uint32_t placement_count) {
    if (room < sizeof *tree || tree_size(tree) > room)
        return refuse(image, tree, "a tree runs past its section");
    if (tree->face_count > MAP_MAX_MODEL_FACES || tree->vertex_count > MAP_MAX_MODEL_VERTICES ||
        tree->box_count > MAP_MAX_MODEL_SOLIDS || tree->sphere_count > MAP_MAX_MODEL_SOLIDS)
        return refuse(image, tree, "a model has too many parts");
    if (!floats_fit(&tree->min, 3, WIDE_LIMIT) || !floats_fit(&tree->max, 3, WIDE_LIMIT) ||
        !floats_fit(&tree->scale, 3, WIDE_LIMIT) || !floats_fit(&tree->reach, 1, WIDE_LIMIT))
        return refuse(image, tree, "a tree's bounds are out of range");
    return check_nodes(image, tree, placement_count) && check_parts(image, tree);
}

static bool check_world_trees(const struct image *image) {
    uint32_t placement_count = section_count(image, SECTION_PLACEMENTS, sizeof(struct baked_placement));
    for (enum section section = SECTION_PLACEMENT_TREE; section <= SECTION_WATER_TREE; section++) {
        const struct map_tree *tree = section_start(image, section);
        bool water = section == SECTION_WATER_TREE;
        if (!check_tree(image, tree, image->header->sections[section].size, water ? 0 : placement_count))
            return false;
        if (tree->box_count || tree->sphere_count || (tree->face_count && !water))
            return refuse(image, tree, "a tree holds parts of the wrong kind");
    }
    return true;
}

static bool check_models(const struct image *image) {
    const struct baked_model *models = section_start(image, SECTION_MODELS);
    uint32_t offset = image->header->sections[SECTION_MODEL_TREES].offset;
    uint32_t end = offset + image->header->sections[SECTION_MODEL_TREES].size;
    for (uint32_t i = 0; i < section_count(image, SECTION_MODELS, sizeof *models); i++) {
        const struct baked_model *model = &models[i];
        if (model->tree != offset || (i > 0 && model->id <= model[-1].id))
            return refuse(image, model, "a model is out of order");
        if (model->name[MAP_NAME_SIZE - 1] || !floats_fit(&model->stored, 10, WIDE_LIMIT) ||
            !floats_fit(&model->physics, 7, 0x1.fffffep127f))
            return refuse(image, model, "a model's name, bounds or physics is out of range");
        const struct map_tree *tree = (const struct map_tree *)(image->bytes + offset);
        if (!check_tree(image, tree, end - offset, 0))
            return false;
        if (tree->id != model->id)
            return refuse(image, tree, "a tree belongs to another model");
        offset += (uint32_t)tree_size(tree);
    }
    return true;
}

static bool check_placements(const struct image *image) {
    const struct baked_model *models = section_start(image, SECTION_MODELS);
    const struct baked_placement *placements = section_start(image, SECTION_PLACEMENTS);
    uint32_t model_count = section_count(image, SECTION_MODELS, sizeof *models);
    for (uint32_t i = 0; i < section_count(image, SECTION_PLACEMENTS, sizeof *placements); i++) {
        const struct baked_placement *placement = &placements[i];
        if (placement->model >= model_count || placement->tree != models[placement->model].tree)
            return refuse(image, placement, "a placement names a model that the map lacks");
        if (!point_fits(map_vec3(placement->position)) ||
            !(fabs(quat_dot(placement->rotation, placement->rotation) - 1) < 1e-9))
            return refuse(image, placement, "a placement's position or rotation is out of range");
    }
    return true;
}

static bool check_surfaces(const struct image *image) {
    const struct map_surface *surfaces = section_start(image, SECTION_SURFACES);
    for (uint32_t i = 0; i < section_count(image, SECTION_SURFACES, sizeof *surfaces); i++) {
        const struct map_surface *surface = &surfaces[i];
        if (surface->name[sizeof surface->name - 1] || surface->adhesion[sizeof surface->adhesion - 1] ||
            !isfinite(surface->tyre_grip) || !isfinite(surface->wet_grip))
            return refuse(image, surface, "a surface's name or grip is out of range");
    }
    return true;
}

static bool check_paths(const struct image *image) {
    const struct baked_header *header = image->header;
    if (header->paths.size == 0)
        return true;
    if (header->paths.offset % LINE || header->paths.size < sizeof(struct baked_paths) ||
        (uint64_t)header->paths.offset + header->paths.size > header->size)
        return refuse(image, &header->paths, "the paths are out of place");
    const struct baked_paths *paths = (const struct baked_paths *)(image->bytes + header->paths.offset);
    if (baked_paths_size(paths) != header->paths.size)
        return refuse(image, paths, "the paths do not fill their section");
    for (enum map_graph_kind kind = 0; kind < MAP_GRAPH_KINDS; kind++) {
        struct map_graph graph = baked_graph(paths, kind);
        struct error cause;
        if (!map_graph_check(&graph, &cause))
            return refuse(image, graph.nodes, cause.text);
    }
    return true;
}

static bool check_header(const struct image *image, size_t size) {
    const struct baked_header *header = image->header;
    if (size < BAKED_MAGIC_SIZE || memcmp(header->magic, BAKED_MAGIC, BAKED_MAGIC_SIZE) != 0)
        return fail(image->error, "at offset 0: this is not a baked map");
    if (size < sizeof *header)
        return fail(image->error, "at offset %zu: the file is truncated inside its header", size);
    if (header->version != BAKED_VERSION)
        return fail(image->error, "at offset 8: the map has version %u, and this release reads version %d",
                    header->version, BAKED_VERSION);
    if (header->size != size)
        return fail(image->error, "at offset %zu: the file is %s: it should have %u bytes", size,
                    size < header->size ? "truncated" : "too long", header->size);
    if (header->checksum != map_checksum(image->bytes + LINE, size - LINE))
        return refuse(image, &header->checksum, "the checksum does not match: the file is corrupt");
    if (memcmp(header->unused, (uint8_t[sizeof header->unused]){0}, sizeof header->unused) != 0)
        return refuse(image, header->unused, "the header is corrupt");
    uint64_t offset = sizeof *header;
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        bool in_place = header->sections[section].offset == offset;
        offset += round_to_line(header->sections[section].size);
        if (!in_place || offset > size)
            return refuse(image, &header->sections[section], "a section is out of place");
    }
    return true;
}

bool baked_validate(const void *bytes, size_t size, struct error *error) {
    const struct image image = {bytes, bytes, error};
    return check_header(&image, size) && check_surfaces(&image) && check_models(&image) &&
           check_placements(&image) && check_world_trees(&image) && check_paths(&image);
}
