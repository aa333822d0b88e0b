// a3dctl map info
#include "client-debug/map_output.h"
#include "common/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void add_point(cJSON *object, const char *key, vec3 point) {
    cJSON_AddItemToObject(object, key, cJSON_CreateDoubleArray((double[]){point.x, point.y, point.z}, 3));
}

static void add_bounds(cJSON *object, aabb box) {
    cJSON *bounds = cJSON_AddObjectToObject(object, "bounds");
    add_point(bounds, "min", box.min);
    add_point(bounds, "max", box.max);
}

cJSON *map_describe(const struct map *map) {
    const struct map_info *info = map_info(map);
    cJSON *object = cJSON_CreateObject();
    char checksum[17];
    snprintf(checksum, sizeof checksum, "%016" PRIx64, info->checksum);
    cJSON_AddStringToObject(object, "checksum", checksum);
    cJSON_AddNumberToObject(object, "baked_bytes", (double)info->size);
    cJSON_AddNumberToObject(object, "models", info->model_count);
    cJSON_AddNumberToObject(object, "triangles", (double)info->face_count);
    cJSON_AddNumberToObject(object, "boxes", (double)info->box_count);
    cJSON_AddNumberToObject(object, "spheres", (double)info->sphere_count);
    cJSON_AddNumberToObject(object, "placements", info->placement_count);
    cJSON_AddNumberToObject(object, "placed_triangles", (double)info->placed_face_count);
    cJSON_AddBoolToObject(object, "interiors", info->has_interiors);
    cJSON_AddNumberToObject(object, "water_triangles", info->water_count);
    cJSON_AddNumberToObject(object, "surfaces", info->surface_count);
    add_bounds(object, info->bounds);
    return object;
}

static void print_bounds(aabb box) {
    printf("(%.2f, %.2f, %.2f) to (%.2f, %.2f, %.2f)\n", box.min.x, box.min.y, box.min.z, box.max.x,
           box.max.y, box.max.z);
}

void map_print_contents(const struct map *map) {
    const struct map_info *info = map_info(map);
    printf("Models:      %u, with %" PRIu64 " triangles, %" PRIu64 " boxes and %" PRIu64 " spheres\n",
           info->model_count, info->face_count, info->box_count, info->sphere_count);
    printf("Placements:  %u, with %" PRIu64 " triangles; interiors are %s\n", info->placement_count,
           info->placed_face_count, info->has_interiors ? "marked" : "not marked");
    if (info->placement_count) {
        printf("Bounds:      ");
        print_bounds(info->bounds);
    }
    printf("Water:       %u triangles\n", info->water_count);
    printf("Surfaces:    %u\n", info->surface_count);
    printf("Baked size:  %.1f MB\n", (double)info->size / 1e6);
    printf("Checksum:    %016" PRIx64 "\n", info->checksum);
}

static cJSON *describe_model(const struct map_model *model) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "id", model->id);
    map_add_text(object, "name", model->name);
    cJSON_AddNumberToObject(object, "triangles", model->face_count);
    cJSON_AddNumberToObject(object, "boxes", model->box_count);
    cJSON_AddNumberToObject(object, "spheres", model->sphere_count);
    add_bounds(object, model->bounds);
    if (model->physics)
        cJSON_AddNumberToObject(object, "mass", model->physics->mass);
    return object;
}

static void print_model(const struct map_model *model) {
    char name[4 * MAP_NAME_SIZE];
    printf("%6d %-23s %u triangles, %u boxes, %u spheres, ", model->id,
           text_escape(name, sizeof name, model->name), model->face_count, model->box_count,
           model->sphere_count);
    print_bounds(model->bounds);
}

struct request {
    const char *path;
    bool json, all_models, one_model;
    int32_t id;
};

static void print_info(const struct map *map, const struct map_load_report *report, struct request request) {
    cJSON *object = request.json ? map_describe(map) : NULL, *list = NULL;
    if (object) {
        map_add_text(object, "path", report->source);
        cJSON_AddStringToObject(object, "format", map_format_name(report->format));
        cJSON_AddNumberToObject(object, "version", report->format_version);
        if (request.all_models || request.one_model)
            list = cJSON_AddArrayToObject(object, "model_list");
    } else {
        char path[4 * sizeof report->source];
        printf("File:        %s\n", text_escape(path, sizeof path, report->source));
        printf("Format:      %s, version %u\n", map_format_name(report->format), report->format_version);
        map_print_contents(map);
    }
    for (uint32_t i = 0; i < map_info(map)->model_count; i++) {
        const struct map_model *model = map_model_at(map, i);
        if (!request.all_models && !(request.one_model && model->id == request.id))
            continue;
        if (list)
            cJSON_AddItemToArray(list, describe_model(model));
        else
            print_model(model);
    }
    if (object)
        map_print_json(object);
}

static bool read_request(struct map_arguments arguments, struct request *request, struct error *error) {
    for (int at = 0; at < arguments.count; at++) {
        const char *word = arguments.words[at], *value;
        if (strcmp(word, "--models") == 0) {
            request->all_models = true;
        } else if (map_take_option(arguments, &at, "--model", &value)) {
            char *end = NULL;
            long long id = value ? strtoll(value, &end, 10) : 0;
            if (!end || end == value || *end || id != (int32_t)id)
                return fail(error, "--model needs a model's id");
            request->one_model = true;
            request->id = (int32_t)id;
        } else if (word[0] == '-') {
            return fail(error, "no such option: %s", word);
        } else if (request->path) {
            return fail(error, "give one file, not %s and %s", request->path, word);
        } else {
            request->path = word;
        }
    }
    return true;
}

int map_info_command(struct map_arguments arguments) {
    struct request request = {.json = arguments.json};
    struct error error;
    if (!read_request(arguments, &request, &error))
        return map_give_up(request.json, MAP_EXIT_USAGE, "%s", error.text);
    struct map_load_report report;
    struct map *map =
        map_load((struct map_load_options){.path = request.path, .no_cache = true}, &report, &error);
    if (!map)
        return map_give_up(request.json, MAP_EXIT_FAILED, "%s", error.text);
    if (*report.warning.text)
        fprintf(stderr, "warning: %s\n", text_escape(error.text, sizeof error.text, report.warning.text));
    int code = 0;
    if (request.one_model && !map_find_model(map, request.id))
        code = map_give_up(request.json, MAP_EXIT_FAILED, "%s has no model %d", report.source, request.id);
    else
        print_info(map, &report, request);
    map_close(map);
    return code;
}
