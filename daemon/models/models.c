#include "daemon/models/models.h"

#include "daemon/models/describe.h"
#include "world/command.h"

#include <string.h>

// Hulls by the address of their model. A flat model has a NULL entry.
struct hull_cache {
    struct table by_model;
    ARRAY(struct hull *) hulls;
};

struct model_cache {
    const struct map *map;
    struct model_settings settings;
    struct hull_cache hulls;
};

struct definition {
    struct map_model *model;
    void *collision;
    size_t size;
};

struct space_models {
    struct model_cache *cache;
    ARRAY(struct definition) definitions;
    struct table latest; // From a model's id to its definition.
    size_t bytes;
    struct hull_cache hulls;
};

static const struct hull *cached_hull(struct hull_cache *cache, const struct map_model *model) {
    uint32_t index = table_get(&cache->by_model, (uintptr_t)model);
    if (index == TABLE_ABSENT) {
        index = (uint32_t)cache->hulls.count;
        array_push(&cache->hulls, hull_of_model(model));
        table_set(&cache->by_model, (uintptr_t)model, index);
    }
    return cache->hulls.items[index];
}

static void free_hulls(struct hull_cache *cache) {
    ARRAY_EACH (hull, &cache->hulls)
        free(*hull);
    array_free(&cache->hulls);
    table_free(&cache->by_model);
}

struct model_cache *model_cache_create(const struct map *map) {
    struct model_cache *cache = allocate(1, sizeof *cache);
    cache->map = map;
    return cache;
}

void model_cache_destroy(struct model_cache *cache) {
    if (!cache)
        return;
    model_settings_free(&cache->settings);
    free_hulls(&cache->hulls);
    free(cache);
}

const struct map *model_cache_map(const struct model_cache *cache) {
    return cache->map;
}

size_t model_cache_read_settings(struct model_cache *cache, const char *path, bool required,
                                 warning_sink *warn, void *context) {
    model_settings_read(&cache->settings, path, required, warn, context);
    return cache->settings.entries.count;
}

struct space_models *space_models_create(struct model_cache *cache) {
    struct space_models *models = allocate(1, sizeof *models);
    models->cache = cache;
    return models;
}

void space_models_destroy(struct space_models *models) {
    if (!models)
        return;
    ARRAY_EACH (definition, &models->definitions) {
        map_model_destroy(definition->model);
        free(definition->collision);
    }
    array_free(&models->definitions);
    table_free(&models->latest);
    free_hulls(&models->hulls);
    free(models);
}

static const struct definition *find_definition(const struct space_models *models, int32_t model) {
    uint32_t index = table_get(&models->latest, (uint32_t)model);
    return index == TABLE_ABSENT ? NULL : &models->definitions.items[index];
}

const struct map_model *space_models_find(const struct space_models *models, int32_t model) {
    const struct definition *definition = find_definition(models, model);
    return definition ? definition->model : map_find_model(models->cache->map, model);
}

bool space_models_shape(struct space_models *models, const struct shape_spec *spec, struct shape *shape,
                        struct error *error) {
    if (!shape_traits(spec->kind)->from_model) {
        *shape = (struct shape){*spec};
        return true;
    }
    const struct map_model *model = space_models_find(models, spec->model);
    if (!model || !map_model_is_solid(model))
        return fail(error, "model %d has no collision", (int)spec->model);

    *shape = (struct shape){spec_around(spec->kind, model->bounds, model->id)};
    if (spec->kind == SHAPE_MESH) {
        shape->mesh = model;
        return true;
    }
    bool custom = find_definition(models, model->id);
    shape->hull = cached_hull(custom ? &models->hulls : &models->cache->hulls, model);
    if (shape->hull)
        shape->spec.offset = shape->hull->centre;
    else
        shape->spec = flat_model_spec(model);
    return true;
}

uint32_t space_models_in_game(const struct space_models *models, const struct body *body) {
    if (!body_has_model(body) || kind_is_entity(body->kind))
        return 0;
    struct model_setting setting = model_settings_get(&models->cache->settings, body->model);
    return model_in_game(&setting, space_models_find(models, body->model));
}

struct model_info space_models_describe(struct space_models *models, int32_t model,
                                        const struct physics_settings *settings) {
    struct model_setting setting = model_settings_get(&models->cache->settings, model);
    const struct map_model *collision = space_models_find(models, model);
    struct shape hull;
    struct error no_collision;
    bool has_hull = settings && moves_as_hull(&setting, collision) &&
                    space_models_shape(models, &(struct shape_spec){.kind = SHAPE_HULL, .model = model},
                                       &hull, &no_collision);
    return describe_model(&setting, collision, has_hull ? &hull : NULL, settings);
}

bool space_models_define(struct space_models *models, const struct custom_model *model, struct error *error) {
    int id = (int)model->model;
    size_t size = model->collision.size;
    if (id >= 0)
        return fail(error, "model %d: a custom model's id must be negative", id);
    const struct definition *old = find_definition(models, id);
    if (old && old->size == size && memcmp(old->collision, model->collision.data, size) == 0)
        return true;
    if (size > CUSTOM_MODEL_BYTES_LIMIT)
        return fail(error, "model %d: its collision is over the limit of %d MB", id,
                    CUSTOM_MODEL_BYTES_LIMIT >> 20);
    if (models->definitions.count == CUSTOM_MODELS_LIMIT || models->bytes + size > CUSTOM_MODELS_BYTES_LIMIT)
        return fail(error,
                    "model %d: the space is at its limit of %d custom models or %d MB of their collision", id,
                    CUSTOM_MODELS_LIMIT, CUSTOM_MODELS_BYTES_LIMIT >> 20);

    struct map_model *parsed = map_model_from_col(id, model->collision.data, size, error);
    if (!parsed)
        return fail(error, "model %d: %s", id, error->text);
    struct definition definition = {parsed, memcpy(allocate(size, 1), model->collision.data, size), size};
    table_set(&models->latest, (uint32_t)id, (uint32_t)models->definitions.count);
    array_push(&models->definitions, definition);
    models->bytes += size;
    return true;
}

struct custom_model space_models_custom_latest(const struct space_models *models, int32_t model) {
    const struct definition *definition = find_definition(models, model);
    if (!definition)
        return (struct custom_model){model};
    return (struct custom_model){model, {definition->collision, definition->size}};
}

size_t space_models_custom_count(const struct space_models *models) {
    return models->definitions.count;
}

struct custom_model space_models_custom_at(const struct space_models *models, size_t index) {
    const struct definition *definition = &models->definitions.items[index];
    return (struct custom_model){definition->model->id, {definition->collision, definition->size}};
}

bool space_models_custom_of(const struct space_models *models, const struct shape *shape,
                            struct custom_model *model) {
    if ((!shape->mesh && !shape->hull) || shape->spec.model >= 0)
        return false;
    for (size_t index = models->definitions.count; index-- > 0;) {
        const struct map_model *collision = models->definitions.items[index].model;
        if (collision->id != shape->spec.model)
            continue;
        uint32_t hull = table_get(&models->hulls.by_model, (uintptr_t)collision);
        if (shape->mesh ? shape->mesh == collision
                        : hull != TABLE_ABSENT && models->hulls.hulls.items[hull] == shape->hull) {
            *model = space_models_custom_at(models, index);
            return true;
        }
    }
    return false;
}
