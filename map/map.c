// Opens and closes maps, and finds their models and surfaces.
#include "map/internal.h"

#include <stdlib.h>
#include <string.h>

static struct map empty = {.info = {.path = "", .version = BAKED_VERSION}};

struct map *map_empty(void) {
    return &empty;
}

void map_close(struct map *map) {
    if (!map || map == &empty)
        return;
    mapping_close(&map->mapping);
    free(map->memory);
    free(map->models);
    free(map->water_triangles);
    free(map);
}

static void view_models(struct map *map, const struct baked_model *baked) {
    for (uint32_t i = 0; i < map->info.model_count; i++) {
        struct map_model *model = &map->models[i];
        *model = model_view(tree_at(map, baked[i].tree));
        model->name = baked[i].name;
        model->stored = baked[i].stored;
        model->physics = baked[i].has_physics ? &baked[i].physics : NULL;
        map->info.face_count += model->face_count;
        map->info.box_count += model->box_count;
        map->info.sphere_count += model->sphere_count;
    }
    for (uint32_t i = 0; i < map->info.placement_count; i++) {
        map->info.placed_face_count += map->models[map->placements[i].model].face_count;
        map->info.has_interiors |= map->placements[i].interior >= 0;
    }
}

static void view_water(struct map *map) {
    const struct map_vertex *vertices = map->water.vertices;
    for (uint32_t i = 0; i < map->water.face_count; i++) {
        const struct map_face *face = &map->water.faces[i];
        map->water_triangles[i] =
            (struct map_water){{vertices[face->a], vertices[face->b], vertices[face->c]}};
    }
}

static bool attach(struct map *map, const char *image, size_t size, struct error *error) {
    if (!baked_validate(image, size, error))
        return false;
    const struct baked_header *header = (const struct baked_header *)image;
    const void *sections[SECTION_COUNT];
    for (enum section section = 0; section < SECTION_COUNT; section++)
        sections[section] = image + header->sections[section].offset;
    map->image = image;
    map->surfaces = sections[SECTION_SURFACES];
    map->placements = sections[SECTION_PLACEMENTS];
    map->placement_tree = sections[SECTION_PLACEMENT_TREE];
    map->origin_tree = sections[SECTION_ORIGIN_TREE];
    map->water = model_view(sections[SECTION_WATER_TREE]);
    map->info = (struct map_info){
        .path = map->mapping.path ? map->mapping.path : "",
        .checksum = header->checksum,
        .size = size,
        .version = header->version,
        .model_count = header->sections[SECTION_MODELS].size / sizeof(struct baked_model),
        .placement_count = header->sections[SECTION_PLACEMENTS].size / sizeof(struct baked_placement),
        .surface_count = header->sections[SECTION_SURFACES].size / sizeof(struct map_surface),
        .water_count = map->water.face_count,
        .bounds = tree_bounds(map->placement_tree)};
    map->models = calloc((size_t)map->info.model_count + 1, sizeof *map->models);
    map->water_triangles = calloc((size_t)map->info.water_count + 1, sizeof *map->water_triangles);
    if (!map->models || !map->water_triangles)
        return fail(error, "out of memory");
    view_models(map, sections[SECTION_MODELS]);
    view_water(map);
    return true;
}

// Takes the mapping, whether it was `opened` or not.
static struct map *adopt_mapping(struct mapping *mapping, bool opened, struct error *error) {
    struct map *map = opened ? calloc(1, sizeof *map) : NULL;
    if (!map) {
        if (opened)
            error_set(error, "out of memory");
        mapping_close(mapping);
        return NULL;
    }
    map->mapping = *mapping;
    if (attach(map, mapping->data, mapping->size, error))
        return map;
    map_close(map);
    return NULL;
}

static struct map *open_file(const char *path, bool shareable, struct error *error) {
    struct mapping mapping = {0};
    struct map *map =
        adopt_mapping(&mapping, mapping_open(&mapping, path, MAP_MAX_SIZE, shareable, error), error);
    if (!map)
        error_set(error, "%s: %s", path, error->text);
    return map;
}

struct map *map_open(const char *path, struct error *error) {
    return open_file(path, false, error);
}

struct map *map_open_shareable(const char *path, struct error *error) {
    return open_file(path, true, error);
}

struct map *map_make_shareable(struct map *map) {
    struct mapping mapping = {0};
    struct error ignored;
    struct map *shareable =
        adopt_mapping(&mapping, mapping_share(&mapping, map->image, (size_t)map->info.size), &ignored);
    if (!shareable)
        return map;
    map_close(map);
    return shareable;
}

int map_descriptor(const struct map *map) {
    return map->mapping.is_shareable ? map->mapping.descriptor : -1;
}

struct map *map_open_descriptor(int descriptor, struct error *error) {
    struct mapping mapping = {0};
    return adopt_mapping(&mapping, mapping_open_sealed(&mapping, descriptor, MAP_MAX_SIZE, error), error);
}

char *image_allocate(size_t size, void **memory) {
    *memory = calloc(1, size + LINE);
    return (char *)(uintptr_t)round_to_line((uintptr_t)*memory);
}

struct map *map_adopt(void *memory, const char *image, size_t size, struct error *error) {
    struct map *map = memory ? calloc(1, sizeof *map) : NULL;
    if (!map) {
        free(memory);
        error_set(error, "out of memory");
        return NULL;
    }
    map->memory = memory;
    if (attach(map, image, size, error))
        return map;
    map_close(map);
    return NULL;
}

struct map *map_open_image(const void *image, size_t size, struct error *error) {
    if (size > MAP_MAX_SIZE) {
        error_set(error, "the map is larger than the limit of %u bytes", MAP_MAX_SIZE);
        return NULL;
    }
    void *memory;
    char *copy = image_allocate(size, &memory);
    if (copy && size)
        memcpy(copy, image, size);
    return map_adopt(memory, copy, size, error);
}

const struct map_info *map_info(const struct map *map) {
    return &map->info;
}

const void *map_image(const struct map *map) {
    return map->image;
}

const struct map_model *map_model_at(const struct map *map, uint32_t index) {
    return index < map->info.model_count ? &map->models[index] : NULL;
}

const struct map_model *map_find_model(const struct map *map, int32_t id) {
    uint32_t low = 0, high = map->info.model_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (map->models[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    const struct map_model *model = map_model_at(map, low);
    return model && model->id == id ? model : NULL;
}

const struct map_surface *map_surface_at(const struct map *map, int32_t row) {
    return (uint32_t)row < map->info.surface_count ? &map->surfaces[row] : NULL;
}

struct map_graph map_graph(const struct map *map, enum map_graph_kind kind) {
    const struct baked_header *header = map_image(map);
    if (!header || header->paths.size == 0)
        return (struct map_graph){0};
    return baked_graph((const struct baked_paths *)((const char *)header + header->paths.offset), kind);
}
