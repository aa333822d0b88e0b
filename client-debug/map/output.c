#include "client-debug/map/output.h"

#include "common/text.h"
#include "map/paths.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

void map_quit(const struct invocation *invocation, enum exit_code code, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (invocation->json) {
        byte_buffer out = json_begin('{');
        map_json_text(&out, "error", text);
        json_end(&out);
    }
    quit(code, "%s%s", text, code == EXIT_CODE_USAGE ? " (see --help)" : "");
}

void map_json_text(byte_buffer *out, const char *key, const char *text) {
    size_t size = 4 * strlen(text) + 1;
    char *escaped = allocate(size, 1);
    json_text(out, key, text_escape(escaped, size, text));
    free(escaped);
}

static void put_point(byte_buffer *out, const char *key, vec3 point) {
    json_open(out, key, '[');
    json_double(out, NULL, point.x);
    json_double(out, NULL, point.y);
    json_double(out, NULL, point.z);
    json_close(out, ']');
}

void map_json_bounds(byte_buffer *out, aabb box) {
    json_open(out, "bounds", '{');
    put_point(out, "min", box.min);
    put_point(out, "max", box.max);
    json_close(out, '}');
}

byte_buffer map_json_contents(const struct map *map, const char *path) {
    const struct map_info *info = map_info(map);
    byte_buffer out = json_begin('{');
    json_handle(&out, "checksum", info->checksum);
    json_number(&out, "baked_bytes", (double)info->size);
    json_number(&out, "models", info->model_count);
    json_number(&out, "triangles", (double)info->face_count);
    json_number(&out, "boxes", (double)info->box_count);
    json_number(&out, "spheres", (double)info->sphere_count);
    json_number(&out, "placements", info->placement_count);
    json_number(&out, "placed_triangles", (double)info->placed_face_count);
    json_flag(&out, "interiors", info->has_interiors);
    json_number(&out, "water_triangles", info->water_count);
    json_number(&out, "surfaces", info->surface_count);
    json_number(&out, "road_nodes", map_graph(map, MAP_ROADS).node_count);
    json_number(&out, "foot_nodes", map_graph(map, MAP_FOOTPATHS).node_count);
    map_json_bounds(&out, info->bounds);
    map_json_text(&out, "path", path);
    return out;
}

void map_print_bounds(aabb box) {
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
        map_print_bounds(info->bounds);
    }
    printf("Water:       %u triangles\n", info->water_count);
    printf("Surfaces:    %u\n", info->surface_count);
    printf("Paths:       %u nodes of roads, %u of footpaths\n", map_graph(map, MAP_ROADS).node_count,
           map_graph(map, MAP_FOOTPATHS).node_count);
    printf("Baked size:  %.1f MB\n", (double)info->size / 1e6);
    printf("Checksum:    %016" PRIx64 "\n", info->checksum);
}
