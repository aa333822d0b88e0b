#include "client-debug/viewer/viewer.h"

#include <string.h>

static void drop_space(struct viewer *viewer) {
    mirror_destroy(viewer->mirror);
    space_models_destroy(viewer->models);
}

static void drop_map(struct viewer *viewer) {
    model_cache_destroy(viewer->model_cache);
    if (viewer->map)
        map_close(viewer->map);
}

void viewer_reset(struct viewer *viewer, struct map *map) {
    drop_space(viewer);
    if (map != viewer->map) {
        drop_map(viewer);
        viewer->map = map;
        viewer->model_cache = model_cache_create(map);
    }
    viewer->models = space_models_create(viewer->model_cache);
    viewer->mirror = mirror_create(map);
    viewer->samples.count = 0;
    viewer->trouble.text[0] = viewer->memory.text[0] = 0;
    viewer->samples_version = viewer->mirror->version;
    viewer->epoch++;
}

void viewer_free(struct viewer *viewer) {
    drop_space(viewer);
    drop_map(viewer);
    array_free(&viewer->spaces);
    array_free(&viewer->samples);
}

// The page sends only numbers, of which nothing but an exponent's plus would need decoding.
static const char *find_parameter(const char *query, const char *name) {
    size_t length = strlen(name);
    for (const char *at = query; *at; at += strcspn(at, "&"), at += *at == '&')
        if (strncmp(at, name, length) == 0 && at[length] == '=')
            return at + length + 1;
    return "";
}

double query_number(const char *query, const char *name) {
    double number = strtod(find_parameter(query, name), NULL);
    return isfinite(number) ? number : 0;
}

int32_t query_integer(const char *query, const char *name) {
    return (int32_t)clamp(query_number(query, name), INT32_MIN, INT32_MAX);
}

uint64_t query_count(const char *query, const char *name) {
    return (uint64_t)clamp(query_number(query, name), 0, 0x1p53);
}

uint64_t query_handle(const char *query, const char *name) {
    return strtoull(find_parameter(query, name), NULL, 16);
}

vec3 query_vector(const char *query, const char *prefix) {
    double numbers[3];
    for (int axis = 0; axis < 3; axis++) {
        char name[16];
        snprintf(name, sizeof name, "%s%c", prefix, "xyz"[axis]);
        numbers[axis] = clamp(query_number(query, name), -COORDINATE_LIMIT, COORDINATE_LIMIT);
    }
    return v3(numbers[0], numbers[1], numbers[2]);
}

const struct mirror_slot *query_body(const struct viewer *viewer, const char *query, const char *name,
                                     struct http_response *response) {
    const struct mirror_slot *slot = mirror_find(viewer->mirror, query_handle(query, name));
    if (!slot)
        http_refuse(response, 404, "This body %s.",
                    viewer->playback ? "does not exist at this step" : "is gone");
    return slot;
}
