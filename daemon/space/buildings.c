// A space's building removals.
#include "daemon/space/scene_state.h"
#include "world/command.h"

enum { PLACEMENT_CLAIMS_LIMIT = 4096 }; // That of `removal.claims`.

struct selecting {
    struct scene *scene;
    int32_t model;
};

static size_t claim_count(const struct scene *scene, uint32_t placement) {
    return map_removals_of(scene->removals, placement, NULL, 0);
}

static bool select_placement(void *context, const struct map_placement *placement) {
    const struct selecting *selecting = context;
    if (selecting->model == -1 || selecting->model == placement->model->id)
        array_push(&selecting->scene->selected,
                   (struct selected){placement->index, claim_count(selecting->scene, placement->index)});
    return true;
}

// Fills scene->selected with the placements that a removal or a restoring is about, gone or not.
static void select_placements(struct scene *scene, const struct building_change *change) {
    scene->selected.count = 0;
    map_visit_origins(scene->map, (struct map_filter){change->world, change->interior}, change->centre,
                      change->radius, select_placement, &(struct selecting){scene, change->model});
}

static int compare_indices(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void release(struct scene *scene, uint64_t owner) {
    for (size_t i = 0; i < map_removals_count(scene->removals); i++) {
        struct map_removal entry = map_removals_at(scene->removals, i);
        if (entry.owner == owner)
            array_push(&scene->changed_placements, entry.placement);
    }
    uint32_t *placements = scene->changed_placements.items;
    size_t count = scene->changed_placements.count, distinct = 0;
    if (count == 0)
        return;
    qsort(placements, count, sizeof *placements, compare_indices);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || placements[i] != placements[distinct - 1])
            placements[distinct++] = placements[i];
    scene->changed_placements.count = distinct;
    map_removals_drop_owner(scene->removals, owner, NULL, NULL);
}

static bool remove_selected(struct scene *scene, struct map_selection selection, uint64_t owner,
                            struct error *error) {
    ARRAY_EACH (selected, &scene->selected)
        if (selected->claims >= PLACEMENT_CLAIMS_LIMIT)
            return fail(error, "a building is at its limit of %d removals", PLACEMENT_CLAIMS_LIMIT);
    return map_remove(scene->removals, selection, owner, NULL, NULL) >= 0 ||
           fail(error, "the space is at its limit of %d building removals", MAP_MAX_REMOVALS);
}

enum scene_outcome scene_change_buildings(struct scene *scene, const struct building_change *change,
                                          struct error *error) {
    scene->changed_placements.count = 0;
    if (change->action == BUILDING_RELEASE) {
        release(scene, change->owner);
        return SCENE_APPLIED;
    }
    struct map_selection selection = {change->model, change->centre, change->radius, change->world,
                                      change->interior};
    select_placements(scene, change);
    if (change->action == BUILDING_RESTORE)
        map_restore(scene->removals, selection, NULL, NULL);
    else if (!remove_selected(scene, selection, change->owner, error))
        return SCENE_REFUSED;
    ARRAY_EACH (selected, &scene->selected)
        if (claim_count(scene, selected->placement) != selected->claims)
            array_push(&scene->changed_placements, selected->placement);
    return SCENE_APPLIED;
}

static bool would_change(const struct scene *scene, const struct building_change *change,
                         const struct selected *selected) {
    bool stands_here = map_shows(scene->map, scene_map_filter(scene, change->world, -1), selected->placement);
    if (change->action == BUILDING_REMOVE)
        return stands_here;
    if (change->world < 0)
        return selected->claims > 0;
    return !stands_here && map_shows(scene->map, scene_map_filter(scene, -1, -1), selected->placement);
}

uint32_t scene_count_buildings(struct scene *scene, const struct building_change *change) {
    uint32_t count = 0;
    if (change->action == BUILDING_RELEASE)
        return 0;
    select_placements(scene, change);
    ARRAY_EACH (selected, &scene->selected)
        count += would_change(scene, change, selected);
    scene_spend(scene, (uint32_t)scene->selected.count / 16); // Far cheaper than a test of a face.
    return count;
}

const struct map_removals *scene_removals(const struct scene *scene) {
    return scene->removals;
}

struct removal scene_removal(const struct scene *scene, uint32_t placement, claim_list *claims) {
    size_t count = claim_count(scene, placement), first = claims->count;
    struct map_removal *entries = allocate(count + 1, sizeof *entries);
    map_removals_of(scene->removals, placement, entries, count);
    for (size_t i = 0; i < count; i++)
        array_push(claims, (struct removal_claim){entries[i].owner, entries[i].world});
    free(entries);

    struct map_placement placed = map_placement_at(scene->map, placement);
    // Asking for every interior would also pick out a twin that belongs to one.
    int32_t interior = placed.interior < 0 ? MAP_EVERY_INTERIOR : placed.interior;
    return (struct removal){placement,
                            placed.model->id,
                            placed.transform.position,
                            interior,
                            {count ? claims->items + first : NULL, count}};
}

bool scene_find_removal_owner(const struct scene *scene, uint32_t identity, uint64_t *owner) {
    for (size_t i = map_removals_count(scene->removals); i-- > 0;) {
        *owner = map_removals_at(scene->removals, i).owner;
        if (handle_identity(*owner) == identity)
            return true;
    }
    return false;
}
