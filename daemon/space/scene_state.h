// The inside of a scene, for this folder alone.
#pragma once

#include "daemon/space/scene.h"

// Where answers are put together. The memory is kept for the next.
struct answer_room {
    union {
        struct nothing nothing;
        struct model_info model;
        struct custom_model custom;
        struct hit hit;
        struct identified_hit identified;
        struct hit_list hit_list;
        struct hit_rows hit_rows;
        struct party_list party_list;
        struct measure measure;
        struct material_info material;
        struct tally tally;
    };
    struct ray_hits ray;
    ARRAY(struct hit_row) rows;
    ARRAY(struct party) parties;
    struct error error;
};

struct scene {
    const struct map *map;
    struct space_models *catalogue;
    struct physics_settings settings;

    struct handle_table bodies; // Of struct scene_body.
    struct body_index index;
    struct record_store records;

    struct answer_room room;
    struct work work;
    struct query_world world; // Which counts that work.
};

// Counts work against QUERY_WORK_LIMIT. Once it is false, the query's result is of no use.
static inline bool scene_spend(struct scene *scene, uint32_t work) {
    return work_spend(&scene->work, work);
}
