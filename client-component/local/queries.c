#include "client-component/local/queries.h"

#include "client-component/local/buildings.h"
#include "client-component/local/custom_models.h"
#include "client-component/local/local_map.h"
#include "client-component/local/models.h"
#include "client-component/local/obstacles.h"
#include "client-component/local/records.h"
#include "client-component/natives/query_natives.h"

void queries_start(void) {
    add_ray_natives();
    add_overlap_natives();
    add_search_natives();
    add_map_natives();
    add_model_natives();
    add_geometry_natives();
    add_screen_natives();
}

void queries_stop(void) {
    obstacles_stop();
    buildings_stop();
    records_stop();
    models_stop();
    custom_models_stop();
    local_map_stop();
}

void queries_script_unloading(struct server_script *script) {
    buildings_release(server_script_serial(script));
}

void queries_body_changed(const struct mirror_body *body) {
    obstacles_changed(body);
}

void queries_body_gone(const struct mirror_body *body) {
    obstacles_gone(body);
}

void queries_connected(const struct welcome *welcome) {
    bool other_map = local_map_connected(welcome);
    custom_models_connected(welcome->resumed);
    records_connected(welcome);
    if (!welcome->resumed)
        models_expire_all();
    // Rebuilt bodies get the latest collision of their model.
    if (other_map || !welcome->resumed)
        obstacles_map_changed();
}

void queries_frame(const struct frame *frame) {
    local_map_frame(frame);
    records_frame(frame);
}
