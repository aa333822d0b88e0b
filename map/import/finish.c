// Decides which placements stay, and bakes.
#include "map/import/state.h"

// An LOD placement borrows its building's collision in the game, so keeping both could double a wall.
static void mark_lods(struct import *import) {
    ARRAY_EACH (link, &import->lod_links) {
        uint32_t area = table_get(&import->area_of_name, link->area);
        if (area != TABLE_ABSENT && link->row < import->areas.items[area].count)
            import->placings.items[import->areas.items[area].first + link->row].is_lod = true;
    }
}

static int compare_x(const void *left, const void *right) {
    double a = (*(struct placing *const *)left)->where.position.x;
    double b = (*(struct placing *const *)right)->where.position.x;
    return (a > b) - (a < b);
}

static bool has_collision(const struct import *import, int32_t id) {
    const struct map_model *model = map_builder_find_model(import->builder, id);
    return model && map_model_is_solid(model);
}

static void apply_removal(struct import *import, const struct building_removal *removal,
                          struct placing **sorted, size_t count) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (sorted[middle]->where.position.x < removal->centre.x - removal->radius)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < count && sorted[low]->where.position.x <= removal->centre.x + removal->radius; low++) {
        struct placing *placing = sorted[low];
        if (!placing->is_removed && (removal->model == -1 || removal->model == placing->model) &&
            v3_distance(placing->where.position, removal->centre) <= removal->radius) {
            placing->is_removed = true;
            import->counts.removed_placements++;
        }
    }
}

static void apply_removals(struct import *import) {
    ARRAY(struct placing *) buildings = {0};
    ARRAY_EACH (placing, &import->placings)
        if (!placing->scripted && !placing->is_lod && has_collision(import, placing->model))
            array_push(&buildings, placing);
    if (buildings.count && import->removals.count)
        qsort(buildings.items, buildings.count, sizeof *buildings.items, compare_x);
    ARRAY_EACH (removal, &import->removals)
        apply_removal(import, removal, buildings.items, buildings.count);
    array_free(&buildings);
}

static bool place_all(struct import *import, struct error *error) {
    struct table told = {0};
    size_t placed = 0;
    ARRAY_EACH (placing, &import->placings) {
        if (placing->is_lod || placing->is_removed) {
            import->counts.lod_placements += placing->is_lod;
        } else if (!has_collision(import, placing->model)) {
            import->counts.collisionless_placements++;
            if (placing->scripted && table_get(&told, (uint32_t)placing->model) == TABLE_ABSENT) {
                table_set(&told, (uint32_t)placing->model, 0);
                import_note(import, IMPORT_SKIPPED, placing->file, placing->line,
                            "no input gives collision for model %d, so its objects are left out",
                            placing->model);
            }
        } else if (++placed > MAP_MAX_PLACEMENTS) {
            break;
        } else if (!map_builder_place(import->builder, placing->model, placing->where, placing->world,
                                      placing->interior, error)) {
            import_note(import, IMPORT_PROBLEM, placing->file, placing->line, "%s", error->text);
        }
    }
    table_free(&told);
    return placed <= MAP_MAX_PLACEMENTS ||
           fail(error, "a map holds at most %d placements", MAP_MAX_PLACEMENTS);
}

struct map *import_finish(struct import *import, struct error *error) {
    import_note(import, IMPORT_PROGRESS, "", 0, "building the models");
    read_vehicles(import);
    if (!bind_models(import, error))
        return NULL;
    bind_nodes(import);
    mark_lods(import);
    apply_removals(import);
    if (!place_all(import, error))
        return NULL;
    import_note(import, IMPORT_PROGRESS, "", 0, "baking");
    return map_builder_bake(import->builder, error);
}
