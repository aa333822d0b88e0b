#include "common/prefetch.h"
#include "daemon/space/scene_state.h"
#include "world/primitive.h"

// A box is a little larger than its body, so that rounding cannot hide a touch. Once the body has moved
// it is larger still, so that most steps leave the tree alone.
#define RESTING_PADDING 1e-6
#define MOVING_PADDING 0.4

static const uint32_t GROUP_FLAGS[GROUP_COUNT] = {
    [GROUP_STATICS] = COLLIDE_STATIC,
    [GROUP_OBJECTS] = COLLIDE_OBJECTS,
    [GROUP_ENTITIES] = COLLIDE_PLAYERS | COLLIDE_VEHICLES | COLLIDE_ACTORS,
};

struct scene *scene_create(struct library *library, const struct physics_settings *settings) {
    struct scene *scene = allocate(1, sizeof *scene);
    scene->map = library_map(library);
    scene->catalogue = catalogue_create(library);
    scene->settings = *settings;
    scene->removals = map_removals_create(scene->map);
    if (!scene->removals)
        out_of_memory();
    return scene;
}

static void free_entry(struct scene_entry *entry) {
    if (entry)
        array_free(&entry->shown.extras);
    free(entry);
}

void scene_destroy(struct scene *scene) {
    if (!scene)
        return;
    ARRAY_EACH (entry, &scene->entries)
        free_entry(*entry);
    array_free(&scene->entries);
    array_free(&scene->free_indices);
    table_free(&scene->by_handle);
    for (int group = 0; group < GROUP_COUNT; group++) {
        box_tree_free(&scene->groups[group].tree);
        array_free(&scene->groups[group].stale);
    }
    map_removals_destroy(scene->removals);
    array_free(&scene->selected);
    array_free(&scene->changed_placements);
    array_free(&scene->room.hits);
    array_free(&scene->room.map_hits);
    array_free(&scene->room.rows);
    array_free(&scene->room.parties);
    catalogue_destroy(scene->catalogue);
    free(scene);
}

struct catalogue *scene_catalogue(const struct scene *scene) {
    return scene->catalogue;
}

const struct map *scene_map(const struct scene *scene) {
    return scene->map;
}

const struct physics_settings *scene_settings(const struct scene *scene) {
    return &scene->settings;
}

uint32_t scene_find(const struct scene *scene, uint64_t handle) {
    _Static_assert(SCENE_NO_BODY == TABLE_ABSENT, "an absent handle is no body");
    return table_get(&scene->by_handle, handle);
}

uint32_t scene_index_limit(const struct scene *scene) {
    return (uint32_t)scene->entries.count;
}

uint32_t scene_body_count(const struct scene *scene) {
    return (uint32_t)scene->by_handle.count;
}

const struct scene_body *scene_body_at(const struct scene *scene, uint32_t index) {
    return index < scene->entries.count && scene->entries.items[index] ? &scene->entries.items[index]->shown
                                                                       : NULL;
}

static enum group group_of(enum body_kind kind) {
    if (kind == BODY_ZONE)
        return GROUP_NONE;
    return kind == BODY_STATIC ? GROUP_STATICS : kind_is_entity(kind) ? GROUP_ENTITIES : GROUP_OBJECTS;
}

static aabb bounds_of(const struct scene_entry *entry) {
    return aabb_grow(shape_bounds(&entry->shown.shape, body_place(&entry->shown.body)), RESTING_PADDING);
}

static void mark_moved(struct scene *scene, uint32_t index) {
    struct scene_entry *entry = scene->entries.items[index];
    if (entry->stale_at != SCENE_NO_BODY || entry->group == GROUP_NONE)
        return;
    struct body_group *group = &scene->groups[entry->group];
    entry->stale_at = (uint32_t)group->stale.count;
    array_push(&group->stale, index);
}

static void catch_up(struct scene *scene, struct body_group *group) {
    ARRAY_EACH (index, &group->stale) {
        struct scene_entry *entry = scene->entries.items[*index];
        box_tree_move(&group->tree, entry->leaf, bounds_of(entry), MOVING_PADDING);
        entry->stale_at = SCENE_NO_BODY;
    }
    group->stale.count = 0;
}

static bool create_body(struct scene *scene, const struct body *body, uint32_t *index, struct error *error) {
    if (scene_find(scene, body->handle) != SCENE_NO_BODY)
        return fail(error, "the handle of a new body is already in use");
    if (scene_body_count(scene) == SPACE_BODIES_LIMIT)
        return fail(error, "the space is at its limit of %d bodies", SPACE_BODIES_LIMIT);
    struct shape shape;
    if (!catalogue_shape(scene->catalogue, &body->shape, &shape, error))
        return false;

    if (scene->free_indices.count) {
        *index = scene->free_indices.items[--scene->free_indices.count];
    } else {
        *index = (uint32_t)scene->entries.count;
        array_push(&scene->entries, NULL);
    }
    struct scene_entry *entry = scene->entries.items[*index] = allocate(1, sizeof *entry);
    entry->stale_at = SCENE_NO_BODY;
    entry->group = group_of(body->kind);
    entry->shown.body = *body;
    entry->shown.body.shape = shape.spec;
    entry->shown.shape = shape;
    table_set(&scene->by_handle, body->handle, *index);
    if (entry->group != GROUP_NONE) {
        entry->leaf = box_tree_add(&scene->groups[entry->group].tree, bounds_of(entry), *index);
        if (!entry->leaf)
            out_of_memory();
    }
    return true;
}

static void destroy_body(struct scene *scene, uint32_t index) {
    struct scene_entry *entry = scene->entries.items[index];
    if (entry->group != GROUP_NONE) {
        struct body_group *group = &scene->groups[entry->group];
        box_tree_remove(&group->tree, entry->leaf);
        if (entry->stale_at != SCENE_NO_BODY) {
            scene->entries.items[group->stale.items[group->stale.count - 1]]->stale_at = entry->stale_at;
            array_swap_remove(&group->stale, entry->stale_at);
        }
    }
    table_remove(&scene->by_handle, entry->shown.body.handle);
    free_entry(entry);
    scene->entries.items[index] = NULL;
    array_push(&scene->free_indices, index);
}

enum scene_outcome scene_apply(struct scene *scene, const struct command *command,
                               struct scene_change *change, struct error *error) {
    *change = (struct scene_change){.index = SCENE_NO_BODY};
    if (command->op == COMMAND_CREATE)
        return create_body(scene, &command->create, &change->index, error) ? SCENE_APPLIED : SCENE_REFUSED;
    if (command->op == COMMAND_INSIDE)
        return SCENE_APPLIED;
    if (command->op == COMMAND_BUILDING) {
        enum scene_outcome outcome = scene_change_buildings(scene, &command->building, error);
        change->placements.items = scene->changed_placements.items;
        change->placements.count = scene->changed_placements.count;
        return outcome;
    }

    uint32_t index = scene_find(scene, command_handle(command));
    if (index == SCENE_NO_BODY)
        return SCENE_IGNORED;
    struct scene_body *shown = &scene->entries.items[index]->shown;
    if (!command_fits(command, &shown->body))
        return SCENE_IGNORED;
    change->index = index;
    if (command->op == COMMAND_DESTROY) {
        destroy_body(scene, index);
    } else if (command->op == COMMAND_SET_EXTRA) {
        if (!extras_apply(&shown->extras, &command->set_extra)) {
            error_set(error, "a body is at its limit of %d extras", BODY_EXTRAS_LIMIT);
            return SCENE_REFUSED;
        }
    } else {
        change->changed = body_apply(&shown->body, command);
        if (change->changed & (CHANGED_MOTION | CHANGED_POSE))
            mark_moved(scene, index);
    }
    return SCENE_APPLIED;
}

void scene_prefetch(const struct scene *scene, const struct motion *motions, size_t count) {
    for (size_t i = 0; i < count; i++)
        table_prefetch(&scene->by_handle, motions[i].handle);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = scene_find(scene, motions[i].handle);
        if (index == SCENE_NO_BODY)
            continue;
        const struct body *body = &scene->entries.items[index]->shown.body;
        prefetch_bytes(body, offsetof(struct body, mass));
        prefetch_bytes(&body->state, sizeof *scene->entries.items[index] - offsetof(struct body, state));
    }
}

uint32_t scene_take_motion(struct scene *scene, const struct motion *motion) {
    uint32_t index = scene_find(scene, motion->handle);
    if (index != SCENE_NO_BODY) {
        body_take_motion(&scene->entries.items[index]->shown.body, motion);
        mark_moved(scene, index);
    }
    return index;
}

struct body_search {
    struct scene *scene;
    const struct query_filter *filter;
    scene_body_visitor *visit;
    void *context;
};

static bool visit_if_seen(void *context, uint32_t index) {
    const struct body_search *search = context;
    const struct scene_body *shown = &search->scene->entries.items[index]->shown;
    return scene_spend(search->scene, 1) &&
           (!filter_sees(search->filter, &shown->body) || search->visit(search->context, shown));
}

void scene_visit_bodies(struct scene *scene, const struct query_filter *filter, aabb box, vec3 by,
                        const double *limit, scene_body_visitor *visit, void *context) {
    struct body_search search = {scene, filter, visit, context};
    for (int index = 0; index < GROUP_COUNT; index++) {
        struct body_group *group = &scene->groups[index];
        if (!(filter->flags & GROUP_FLAGS[index]))
            continue;
        catch_up(scene, group);
        if (!box_tree_visit_swept(&group->tree, box, by, limit, visit_if_seen, &search))
            return;
    }
}
