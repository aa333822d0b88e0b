// The inside of a scene, for this folder alone.
#pragma once

#include "common/box_tree.h"
#include "common/table.h"
#include "daemon/space/scene.h"

// Each group has a tree of its own, so that a query pays only for those that its flags ask for.
enum group { GROUP_STATICS, GROUP_OBJECTS, GROUP_ENTITIES, GROUP_COUNT, GROUP_NONE = GROUP_COUNT };

struct scene_entry {
    uint32_t stale_at; // Its place in its group's `stale`, or SCENE_NO_BODY.
    box_leaf leaf;
    enum group group; // GROUP_NONE for a zone.
    struct scene_body shown;
};

struct body_group {
    struct box_tree tree;  // Of indices.
    ARRAY(uint32_t) stale; // Those that have moved since the last query.
};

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
    ARRAY(struct hit) hits;
    ARRAY(struct map_hit) map_hits;
    ARRAY(struct hit_row) rows;
    ARRAY(struct party) parties;
    struct error error;
};

// A placement that a building change is about.
struct selected {
    uint32_t placement;
    size_t claims; // Before the change.
};

struct scene {
    const struct map *map;
    struct catalogue *catalogue;
    struct physics_settings settings;

    ARRAY(struct scene_entry *) entries; // NULL where free.
    ARRAY(uint32_t) free_indices;
    struct table by_handle;
    struct body_group groups[GROUP_COUNT];

    struct map_removals *removals;
    ARRAY(struct selected) selected;
    ARRAY(uint32_t) changed_placements;

    struct answer_room room;
    uint32_t work;
};

static inline struct map_filter scene_map_filter(const struct scene *scene, int32_t world, int32_t interior) {
    return (struct map_filter){world, interior, scene->removals};
}

// Counts work against QUERY_WORK_LIMIT. Once it is false, the query's result is of no use.
static inline bool scene_spend(struct scene *scene, uint32_t work) {
    scene->work += work;
    return scene->work <= QUERY_WORK_LIMIT;
}

// Returns false to end the visit.
typedef bool scene_body_visitor(void *context, const struct scene_body *body);

// Visits at least the bodies that `filter` sees and that `box` touches on its way; see box_tree_visit_swept.
void scene_visit_bodies(struct scene *scene, const struct query_filter *filter, aabb box, vec3 by,
                        const double *limit, scene_body_visitor *visit, void *context);

// In buildings.c.
enum scene_outcome scene_change_buildings(struct scene *scene, const struct building_change *change,
                                          struct error *error);
uint32_t scene_count_buildings(struct scene *scene, const struct building_change *change);
