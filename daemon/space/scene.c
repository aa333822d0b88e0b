#include "daemon/space/scene_state.h"

// A box is a little larger than its body, so that rounding cannot hide a touch.
#define BOX_MARGIN 1e-6

struct scene *scene_create(struct model_cache *library, const struct physics_settings *settings) {
    struct scene *scene = allocate(1, sizeof *scene);
    scene->map = model_cache_map(library);
    scene->catalogue = space_models_create(library);
    scene->settings = *settings;
    scene->index.margin = BOX_MARGIN;
    scene->work.limit = QUERY_WORK_LIMIT;
    if (!record_store_open(&scene->records, scene->map))
        out_of_memory();
    scene->world = scene_world(scene);
    scene->world.work = &scene->work;
    return scene;
}

static void free_body(struct scene_body *entry) {
    if (entry)
        array_free(&entry->extras);
    free(entry);
}

void scene_destroy(struct scene *scene) {
    if (!scene)
        return;
    ARRAY_EACH (entry, &scene->bodies.slots)
        free_body(*entry);
    handle_table_free(&scene->bodies);
    body_index_free(&scene->index);
    record_store_close(&scene->records);
    ray_hits_free(&scene->room.ray);
    array_free(&scene->room.rows);
    array_free(&scene->room.parties);
    space_models_destroy(scene->catalogue);
    free(scene);
}

struct space_models *scene_catalogue(const struct scene *scene) {
    return scene->catalogue;
}

const struct map *scene_map(const struct scene *scene) {
    return scene->map;
}

const struct physics_settings *scene_settings(const struct scene *scene) {
    return &scene->settings;
}

const struct record_store *scene_records(const struct scene *scene) {
    return &scene->records;
}

struct query_world scene_world(struct scene *scene) {
    return (struct query_world){scene->map, scene->records.removals, &scene->index};
}

uint32_t scene_find(const struct scene *scene, uint64_t handle) {
    return handle_table_slot(&scene->bodies, handle);
}

uint32_t scene_index_limit(const struct scene *scene) {
    return handle_table_slot_limit(&scene->bodies);
}

uint32_t scene_body_count(const struct scene *scene) {
    return handle_table_count(&scene->bodies);
}

const struct scene_body *scene_body_at(const struct scene *scene, uint32_t index) {
    return handle_table_at(&scene->bodies, index);
}

static bool create_body(struct scene *scene, const struct body *body, uint32_t *index, struct error *error) {
    if (scene_find(scene, body->handle) != SCENE_NO_BODY)
        return fail(error, "the handle of a new body is already in use");
    if (scene_body_count(scene) == SPACE_BODIES_LIMIT)
        return fail(error, "the space is at its limit of %d bodies", SPACE_BODIES_LIMIT);
    struct shape shape;
    if (!space_models_shape(scene->catalogue, &body->shape, &shape, error))
        return false;

    struct scene_body *entry = allocate(1, sizeof *entry);
    *entry = (struct scene_body){*body, shape};
    body_take_shape(&entry->body, &shape);
    *index = handle_table_add(&scene->bodies, body->handle, entry);
    if (*index != NO_SLOT)
        body_index_put(&scene->index, *index, &entry->body, shape.hull, shape.mesh);
    if (*index == NO_SLOT || scene->index.incomplete)
        out_of_memory();
    return true;
}

enum scene_outcome scene_apply(struct scene *scene, const struct command *command, struct key_sink records,
                               struct scene_change *change, struct error *error) {
    *change = (struct scene_change){.index = SCENE_NO_BODY};
    enum command_subject subject = command_traits(command->op)->subject;
    if (subject == SUBJECT_NONE)
        return SCENE_APPLIED;
    if (subject == SUBJECT_RECORD)
        return record_store_apply(&scene->records, command, records, error) ? SCENE_APPLIED : SCENE_REFUSED;
    if (command->op == COMMAND_CREATE)
        return create_body(scene, &command->create, &change->index, error) ? SCENE_APPLIED : SCENE_REFUSED;

    uint32_t index = scene_find(scene, command_handle(command));
    struct scene_body *entry = handle_table_at(&scene->bodies, index);
    if (!entry || !command_fits(command, &entry->body))
        return SCENE_IGNORED;
    change->index = index;
    if (command->op == COMMAND_DESTROY) {
        body_index_remove(&scene->index, index);
        handle_table_remove(&scene->bodies, entry->body.handle);
        free_body(entry);
    } else if (command->op == COMMAND_SET_EXTRA) {
        if (!extras_apply(&entry->extras, &command->set_extra)) {
            error_set(error, "a body is at its limit of %d extras", BODY_EXTRAS_LIMIT);
            return SCENE_REFUSED;
        }
    } else {
        change->changed = body_apply(&entry->body, command);
        if (change->changed & (CHANGED_MOTION | CHANGED_POSE))
            body_index_moved(&scene->index, index);
    }
    return SCENE_APPLIED;
}

void scene_prefetch(const struct scene *scene, const struct motion *motions, size_t count) {
    if (count)
        handle_table_prefetch(&scene->bodies, &motions->handle, sizeof *motions, count,
                              offsetof(struct body, inertia));
}

uint32_t scene_take_motion(struct scene *scene, const struct motion *motion) {
    uint32_t index = scene_find(scene, motion->handle);
    if (index != SCENE_NO_BODY) {
        struct scene_body *entry = handle_table_at(&scene->bodies, index);
        body_take_motion(&entry->body, motion);
        body_index_moved(&scene->index, index);
    }
    return index;
}
