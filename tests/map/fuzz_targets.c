#include "tests/map/fuzz_targets.h"

#include "map/format.h"
#include "map/import/databases.h"
#include "map/import/state.h"
#include "map/lookup/removals.h"

#define INSIST(condition) ((condition) ? (void)0 : (fprintf(stderr, "broken: %s\n", #condition), abort()))

static struct error error;

static void check_hits(const struct map_hit *hits, size_t count) {
    for (size_t i = 0; i < count; i++)
        INSIST(hits[i].fraction >= 0 && hits[i].fraction <= 1 && v3_finite(hits[i].normal));
}

static bool see_part(void *context, const struct map_part *part) {
    (void)context;
    INSIST(part->kind != MAP_PART_FACE || v3_finite(part->corners[2]));
    return true;
}

static void query_model(const struct map_model *model) {
    struct map_hit hits[4];
    aabb box = aabb_grow(model->bounds, 1);
    check_hits(hits, map_model_ray_all(model, box.min, box.max, hits, COUNT_OF(hits)));
    map_model_visit(model, box, see_part, NULL);
    map_model_visit_swept(model, aabb_around(box.max, v3_splat(1)), v3_sub(box.min, box.max), &(double){1},
                          see_part, NULL);
    INSIST(strlen(model->name) < MAP_NAME_SIZE);
}

// Closes the map.
static bool query_map(struct map *map) {
    if (!map)
        return false;
    struct map_removals *removals = map_removals_create(map);
    struct map_filter filter = {0, 0, removals};
    for (uint32_t i = 0; i < map_info(map)->model_count && i < 4; i++)
        query_model(map_model_at(map, i));
    for (uint32_t i = 0; i < map_info(map)->placement_count && i < 4; i++) {
        vec3 origin = map_placement_at(map, i).transform.position;
        struct map_hit hits[4];
        check_hits(hits, map_ray_all(map, filter, v3_add(origin, v3(9, 1, 9)), v3_sub(origin, v3(9, 1, 9)),
                                     hits, 4));
        map_point_inside(map, MAP_EVERYTHING, origin, &(double){0});
        map_remove(removals, (struct map_selection){-1, origin, 5, -1, -1}, 1, NULL, NULL);
    }
    for (uint32_t i = 0; i < map_info(map)->water_count && i < 4; i++) {
        vec3 corner = map_vec3(map_water_at(map, i)->corners[0]);
        double level = 0;
        map_water_level(map, corner.x, corner.y, &level);
        map_point_in_water(map, filter, corner, &level);
        INSIST(isfinite(level));
    }
    for (enum map_graph_kind kind = 0; kind < MAP_GRAPH_KINDS; kind++) {
        struct map_graph graph = map_graph(map, kind);
        for (uint32_t i = 0; i < graph.link_count; i++)
            INSIST(v3_finite(map_vec3(graph.nodes[graph.links[i].target].position)));
    }
    map_removals_destroy(removals);
    map_close(map);
    return true;
}

// What a reader has accepted must bake.
static bool query_baked(struct map *map) {
    if (!map)
        fprintf(stderr, "%s\n", error.text);
    INSIST(map);
    return query_map(map);
}

// The size and the checksum are made true, so that the checks behind them are reached.
static bool fuzz_baked(struct file_bytes *bytes) {
    struct baked_header *header = (struct baked_header *)bytes->data;
    if (bytes->size >= sizeof *header) {
        header->size = (uint32_t)bytes->size;
        header->checksum = map_checksum(bytes->data + LINE, bytes->size - LINE);
    }
    return query_map(map_open_image(bytes->data, bytes->size, &error));
}

static bool fuzz_database(bool (*read)(struct reader *, struct map_builder *), const uint8_t *data,
                          size_t size) {
    struct map_builder *builder = map_builder_create();
    bool taken = read(&(struct reader){data, size, 0, &error}, builder) &&
                 query_baked(map_builder_bake(builder, &error));
    map_builder_destroy(builder);
    return taken;
}

static bool read_world_db(struct reader *reader, struct map_builder *builder) {
    return world_db_read(reader, builder, &(struct error){0});
}

static bool fuzz_dff(const uint8_t *data, size_t size) {
    const void *record;
    struct map_model *model = map_dff_collision(data, size, &record, &size, &error)
                                  ? map_model_from_col(-1000, record, size, &error)
                                  : NULL;
    bool taken = model;
    if (model)
        query_model(model);
    map_model_destroy(model);
    return taken;
}

static bool fuzz_file_list(struct file_bytes *bytes) {
    struct listed_files files = {0};
    read_file_list(bytes, &files);
    ARRAY_EACH (file, &files.list)
        INSIST(*file->path && !strchr(file->path, '\n'));
    bool taken = files.list.count;
    array_free(&files.list);
    return taken;
}

static bool read_col_bytes(struct import *import, const char *file, struct file_bytes *bytes,
                           struct error *why) {
    return read_loose_model(import, file, bytes, &(struct import_input){.has_place = true}, why);
}

static bool read_img_bytes(struct import *import, const char *file, struct file_bytes *bytes,
                           struct error *why) {
    FILE *stream = fmemopen(bytes->data, bytes->size + 1, "rb");
    bool read = read_img(import, file, stream, bytes->size, why);
    fclose(stream);
    return read;
}

static bool read_node_bytes(struct import *import, const char *file, struct file_bytes *bytes,
                            struct error *why) {
    (void)file;
    return read_node_area(import, 0, bytes, why);
}

static void see_note(void *context, enum import_note kind, const char *where, const char *text) {
    (void)context;
    INSIST(kind < IMPORT_NOTE_KINDS && where && *text);
}

// Model 1000, named "house", is there for rows to place and to replace.
static bool fuzz_import(file_reader *read, struct file_bytes *bytes) {
    struct import *import = import_create((struct import_options){.note = see_note});
    struct map_model_source house = {
        .id = 1000, .spheres = &(struct map_sphere){{0, 0, 0}, 1}, .sphere_count = 1};
    INSIST(map_builder_add_model(import->builder, &house, &error));
    array_push(&import->definitions, (struct item_definition){1000, "house"});
    array_push(&import->placings, (struct placing){.model = 1000, .file = "town.ipl"});
    bool taken = read(import, "town_stream0.ipl", bytes, &error);
    import->custom_models.count = 0; // Names that the fuzzer made up must not reach the disk.
    taken = taken && query_map(import_finish(import, &error));
    import_destroy(import);
    return taken;
}

bool fuzz_one(const char *target, const uint8_t *data, size_t size) {
    static const struct {
        const char *name;
        file_reader *read;
    } readers[] = {{"col", read_col_bytes},     {"img", read_img_bytes},         {"ide", read_ide},
                   {"ipl", read_ipl},           {"binary_ipl", read_ipl},        {"water", read_water},
                   {"surfinfo", read_surfinfo}, {"object_dat", read_object_dat}, {"script", read_script},
                   {"nodes", read_node_bytes}};
    if (strcmp(target, "cadb") == 0 || strcmp(target, "world_db") == 0)
        return fuzz_database(*target == 'c' ? cadb_read : read_world_db, data, size);
    if (strcmp(target, "dff") == 0)
        return fuzz_dff(data, size);
    struct file_bytes bytes = {memcpy(allocate(size + 1, 1), data, size), size};
    if (strcmp(target, "binary_ipl") == 0 && size >= 4)
        memcpy(bytes.data, "bnry", 4);
    bool taken = strcmp(target, "baked") == 0       ? fuzz_baked(&bytes)
                 : strcmp(target, "file_list") == 0 ? fuzz_file_list(&bytes)
                                                    : false;
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (strcmp(target, readers[i].name) == 0)
            taken = fuzz_import(readers[i].read, &bytes);
    free(bytes.data);
    return taken;
}
