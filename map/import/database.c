// A finished map, in any of the three formats, as the base of a new one.
#include "common/text.h"
#include "map/import/load.h"
#include "map/import/state.h"
#include "map/internal.h"

static bool copy_model(struct import *import, const struct map_model *model, struct error *error) {
    uint32_t *corners = allocate(model->face_count, 3 * sizeof *corners);
    uint8_t *surfaces = allocate(model->face_count, 1);
    for (size_t i = 0; i < model->face_count; i++) {
        struct map_face face = model->faces[i];
        memcpy(corners + 3 * i, (uint32_t[]){face.a, face.b, face.c}, 3 * sizeof *corners);
        surfaces[i] = face.surface;
    }
    struct map_model_source source = {
        model->id,         model->name,    model->spheres,      model->boxes,     model->vertices,
        corners,           surfaces,       model->sphere_count, model->box_count, model->vertex_count,
        model->face_count, &model->stored, model->physics};
    bool added = map_builder_add_model(import->builder, &source, error);
    free(surfaces);
    free(corners);
    if (*model->name) {
        struct item_definition definition = {model->id};
        text_copy(definition.name, sizeof definition.name, model->name);
        array_push(&import->definitions, definition);
    }
    return added;
}

static bool copy_map(struct import *import, const char *file, const struct map *map, struct error *error) {
    const struct map_info *info = map_info(map);
    bool copied = true;
    for (uint32_t i = 0; copied && i < info->model_count; i++)
        copied = copy_model(import, map_model_at(map, i), error);
    for (uint32_t i = 0; i < info->placement_count; i++) {
        struct map_placement placement = map_placement_at(map, i);
        array_push(&import->placings, (struct placing){placement.transform, placement.model->id,
                                                       placement.world, placement.interior, file});
    }
    for (uint32_t i = 0; copied && i < info->water_count; i++) {
        const struct map_vertex *corners = map_water_at(map, i)->corners;
        bool is_limited = map->water.faces[i].surface == WATER_LIMITED;
        copied = (is_limited ? map_builder_add_limited_water : map_builder_add_water)(
            import->builder, (vec3[]){map_vec3(corners[0]), map_vec3(corners[1]), map_vec3(corners[2])}, 3,
            error);
    }
    for (uint32_t i = 0; copied && !import->has_surfaces && i < info->surface_count; i++)
        copied = map_builder_add_surface(import->builder, map_surface_at(map, (int32_t)i), error);
    for (enum map_graph_kind kind = 0; copied && kind < MAP_GRAPH_KINDS; kind++) {
        struct map_graph graph = map_graph(map, kind);
        copied = graph.node_count == 0 || map_builder_set_graph(import->builder, kind, &graph, error);
    }
    import->has_surfaces |= info->surface_count > 0;
    return copied;
}

bool import_database(struct import *import, const char *path, struct error *error) {
    if (!import_first_visit(import, path))
        return true;
    struct map_load_report report;
    struct map *map = map_load((struct map_load_options){.path = path, .no_cache = true}, &report, error);
    if (map && *report.path_warning.text)
        import_note(import, IMPORT_PROBLEM, path, 0, "%s", report.path_warning.text);
    bool copied = map && (copy_map(import, import_keep(import, text_format("%s", path)), map, error) ||
                          fail(error, "%s: %s", path, error->text));
    map_close(map);
    return copied;
}
