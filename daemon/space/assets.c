#include "daemon/space/assets.h"

#include "daemon/settings/text_file.h"
#include "daemon/system/log.h"
#include "map/bake/files.h"
#include "map/format.h"

#include <string.h>

static void keep_warning(void *context, const char *warning) {
    struct assets_report *report = context;
    array_push(&report->model_warnings, text_format("%s", warning));
}

static uint64_t checksum_of(const char *path) {
    struct error ignored;
    char *text = text_file_read_up_to(path, MODEL_SETTINGS_BYTES_LIMIT, &ignored);
    uint64_t checksum = text ? map_checksum(text, strlen(text)) | 1 : 0;
    free(text);
    return checksum;
}

struct assets *assets_load(struct asset_paths paths, struct assets_report *report) {
    struct assets *assets = allocate(1, sizeof *assets);
    assets->holds = 1;
    *report = (struct assets_report){0};
    struct map_load_options options = {.path = paths.database,
                                       .cache_folder = *paths.cache ? paths.cache : NULL,
                                       .no_cache = paths.no_cache,
                                       .shareable = true};
    assets->map = map_load(options, &report->map, &report->map_error);
    report->has_map = assets->map;
    if (!assets->map)
        assets->map = map_empty();
    assets->router = router_create(assets->map);

    const char *models = *paths.models ? paths.models : MODELS_DEFAULT_PATH;
    // First, so that a file that changes in between counts as new at the next reload.
    assets->models_checksum = checksum_of(models);
    assets->model_cache = model_cache_create(assets->map);
    assets->model_count =
        model_cache_read_settings(assets->model_cache, models, *paths.models, keep_warning, report);
    model_cache_add_built_in(assets->model_cache);
    return assets;
}

void assets_report_log(const struct assets_report *report, const struct assets *assets,
                       const char *models_path) {
    const struct map_info *info = map_info(assets->map);
    if (report->has_map && *report->map.warning.text)
        log_warning("%s", report->map.warning.text);
    if (report->has_map && *report->map.path_warning.text)
        log_warning("%s: %s", report->map.source, report->map.path_warning.text);
    if (report->has_map)
        log_info("the map %s has %u models and %u placements", report->map.source, info->model_count,
                 info->placement_count);
    ARRAY_EACH (warning, &report->model_warnings)
        log_warning("%s", *warning);
    if (assets->model_count > 0)
        log_info("%s describes %zu models", *models_path ? models_path : MODELS_DEFAULT_PATH,
                 assets->model_count);
}

void assets_report_free(struct assets_report *report) {
    ARRAY_EACH (warning, &report->model_warnings)
        free(*warning);
    array_free(&report->model_warnings);
}

struct assets *assets_hold(struct assets *assets) {
    if (assets)
        assets->holds++;
    return assets;
}

void assets_release(struct assets *assets) {
    if (!assets || --assets->holds > 0)
        return;
    model_cache_destroy(assets->model_cache);
    router_destroy(assets->router);
    map_close(assets->map);
    free(assets);
}
