#include "daemon/models/models.h"

#include "daemon/models/describe.h"
#include "daemon/models/hollow.h"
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

// With neither a compound nor a problem, it is yet to be made.
struct hollow {
    const struct map_model *model;
    const struct compound *compound;
    char *problem;
};

struct space_models {
    struct model_cache *cache;
    ARRAY(struct definition) definitions;
    struct table latest; // From a model's id to its definition.
    size_t bytes, parsed_bytes;
    struct compound_set compounds;
    ARRAY(struct hollow) hollows; // In the order in which they were asked for, and are made.
    struct table hollow_of;       // By the address of the model.
    size_t hollows_begun, hollows_done;
    struct error problem; // Of the last description.
    struct hull_cache hulls;
};

static bool is_cached(const struct hull_cache *cache, const struct map_model *model) {
    return table_get(&cache->by_model, (uintptr_t)model) != TABLE_ABSENT;
}

static void keep_hull(struct hull_cache *cache, const struct map_model *model, struct hull *hull) {
    table_set(&cache->by_model, (uintptr_t)model, (uint32_t)cache->hulls.count);
    array_push(&cache->hulls, hull);
}

static const struct hull *cached_hull(struct hull_cache *cache, const struct map_model *model) {
    if (!is_cached(cache, model))
        keep_hull(cache, model, hull_of_model(model));
    return cache->hulls.items[table_get(&cache->by_model, (uintptr_t)model)];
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

void model_cache_add_built_in(struct model_cache *cache) {
    model_settings_add_built_in(&cache->settings);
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
    compound_set_free(&models->compounds);
    ARRAY_EACH (hollow, &models->hollows)
        free(hollow->problem);
    array_free(&models->hollows);
    table_free(&models->hollow_of);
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

static struct hull_cache *hulls_for(struct space_models *models, const struct map_model *model) {
    return map_find_model(models->cache->map, model->id) == model ? &models->cache->hulls : &models->hulls;
}

const struct map_model *space_models_slow_hull(struct space_models *models, int32_t model) {
    enum { QUICK_POINTS = 512 };
    const struct map_model *found = space_models_find(models, model);
    bool slow = found && found->vertex_count + 8 * (found->box_count + found->sphere_count) > QUICK_POINTS;
    return slow && !is_cached(hulls_for(models, found), found) ? found : NULL;
}

void space_models_adopt_hull(struct space_models *models, const struct map_model *model, struct hull *hull) {
    if (is_cached(hulls_for(models, model), model))
        free(hull);
    else
        keep_hull(hulls_for(models, model), model, hull);
}

size_t space_models_memory(const struct space_models *models) {
    return models->bytes + models->parsed_bytes + models->compounds.bytes +
           models->hulls.hulls.count * sizeof(struct hull);
}

const struct compound *space_models_add_compound(struct space_models *models,
                                                 const struct compound_spec *spec, struct error *error) {
    return compound_set_add(&models->compounds, spec, hull_build, error);
}

const struct compound *space_models_adopt_compound(struct space_models *models, struct compound *compound,
                                                   struct error *error) {
    return compound_set_adopt(&models->compounds, compound, error);
}

const struct map_model *space_models_begin_hollow(struct space_models *models) {
    bool idle = models->hollows_begun == models->hollows_done;
    return idle && models->hollows_begun < models->hollows.count
               ? models->hollows.items[models->hollows_begun++].model
               : NULL;
}

void space_models_adopt_hollow(struct space_models *models, struct compound *compound, struct error *error) {
    struct hollow *hollow = &models->hollows.items[models->hollows_done++];
    hollow->compound = compound ? space_models_adopt_compound(models, compound, error) : NULL;
    if (!hollow->compound)
        hollow->problem = memcpy(allocate(1, sizeof error->text), error->text, sizeof error->text);
}

const struct compound *space_models_compound(const struct space_models *models, uint64_t hash) {
    return compound_set_find(&models->compounds, hash);
}

bool space_models_shape(struct space_models *models, const struct shape_spec *spec, struct shape *shape,
                        struct error *error) {
    if (spec->kind == SHAPE_COMPOUND) {
        const struct compound *compound = space_models_compound(models, spec->compound);
        if (!compound)
            return fail(error, "the space was not given the parts of that compound");
        *shape = compound_shape(compound);
        return true;
    }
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
    shape->hull = cached_hull(hulls_for(models, model), model);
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

double space_models_friction(const struct space_models *models, const struct body *body) {
    if (body->kind != BODY_VEHICLE || shape_traits(body->shape.kind)->convex)
        return body->friction;
    double given = model_settings_get(&models->cache->settings, body->model).friction;
    return isnan(given) ? body->friction : given;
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

// NULL while it is being made, and with a cause in `problem` if there is none.
static const struct compound *want_hollow(struct space_models *models, const struct map_model *model) {
    if (!hollow_is_possible(model, &models->problem))
        return NULL;
    if (table_get(&models->hollow_of, (uintptr_t)model) == TABLE_ABSENT) {
        table_set(&models->hollow_of, (uintptr_t)model, (uint32_t)models->hollows.count);
        array_push(&models->hollows, (struct hollow){model});
    }
    const struct hollow *hollow = &models->hollows.items[table_get(&models->hollow_of, (uintptr_t)model)];
    if (hollow->problem)
        error_set(&models->problem, "%s", hollow->problem);
    return hollow->compound;
}

struct model_info space_models_answer(struct space_models *models, const struct model_request *request,
                                      const struct physics_settings *settings) {
    struct model_info info = space_models_describe(models, request->model, request->fixed ? NULL : settings);
    struct model_setting setting = model_settings_get(&models->cache->settings, request->model);
    bool hollow = request->hollow || setting.hollow;
    if (request->fixed || (!hollow && !setting.compound))
        return info;
    if (!request->compounds) {
        if (setting.compound)
            body_take_shape(&info.moving,
                            &(struct shape){spec_around(SHAPE_BOX, setting.compound->bounds, 0)});
        return info;
    }
    models->problem.text[0] = 0;
    const struct compound *compound =
        hollow ? want_hollow(models, space_models_find(models, request->model))
               : space_models_add_compound(models, &setting.compound->spec, &models->problem);
    info.problem = models->problem.text;
    info.pending = !compound && !info.problem[0];
    info.can_move = compound;
    if (compound) {
        struct shape shape = compound_shape(compound);
        body_take_shape(&info.moving, &shape);
        info.compound = compound->spec;
    }
    return info;
}

size_t model_cache_vehicles(const struct model_cache *cache, struct vehicle_shape vehicles[VEHICLE_MODELS]) {
    size_t count = 0;
    for (int32_t id = VEHICLE_MODEL_FIRST; id < VEHICLE_MODEL_FIRST + VEHICLE_MODELS; id++) {
        const struct compound *compound = model_settings_get(&cache->settings, id).compound;
        const struct map_model *model = map_find_model(cache->map, id);
        if (compound)
            vehicles[count++] = (struct vehicle_shape){id, compound_shape(compound).spec, compound->spec};
        else if (model && map_model_is_solid(model))
            vehicles[count++] = (struct vehicle_shape){id, spec_around(SHAPE_MESH, model->bounds, id)};
    }
    return count;
}

static bool is_defined_as(const struct space_models *models, int id, const void *collision, size_t size) {
    const struct definition *old = find_definition(models, id);
    return old && old->size == size && memcmp(old->collision, collision, size) == 0;
}

static bool may_define(const struct space_models *models, int id, size_t size, struct error *error) {
    if (id >= 0)
        return fail(error, "model %d: a custom model's id must be negative", id);
    if (size > CUSTOM_MODEL_BYTES_LIMIT)
        return fail(error, "model %d: its collision is over the limit of %d MB", id,
                    CUSTOM_MODEL_BYTES_LIMIT >> 20);
    if (models->definitions.count == CUSTOM_MODELS_LIMIT || models->bytes + size > CUSTOM_MODELS_BYTES_LIMIT)
        return fail(error,
                    "model %d: the space is at its limit of %d custom models or %d MB of their collision", id,
                    CUSTOM_MODELS_LIMIT, CUSTOM_MODELS_BYTES_LIMIT >> 20);

    return true;
}

bool space_models_adopt(struct space_models *models, struct map_model *parsed, void *collision, size_t size,
                        struct error *error) {
    enum { MODEL_BYTES = 512, PART_BYTES = 48 }; // With its share of the tree.
    bool same = is_defined_as(models, parsed->id, collision, size);
    if (same || !may_define(models, parsed->id, size, error)) {
        map_model_destroy(parsed);
        free(collision);
        return same;
    }
    table_set(&models->latest, (uint32_t)parsed->id, (uint32_t)models->definitions.count);
    array_push(&models->definitions, (struct definition){parsed, collision, size});
    models->bytes += size;
    models->parsed_bytes +=
        MODEL_BYTES + parsed->vertex_count * sizeof *parsed->vertices +
        (size_t)PART_BYTES * (parsed->face_count + parsed->box_count + parsed->sphere_count);
    return true;
}

bool space_models_define(struct space_models *models, const struct custom_model *model, struct error *error) {
    int id = (int)model->model;
    size_t size = model->collision.size;
    if (is_defined_as(models, id, model->collision.data, size))
        return true;
    if (!may_define(models, id, size, error))
        return false;
    struct map_model *parsed = map_model_from_col(id, model->collision.data, size, error);
    if (!parsed)
        return fail(error, "model %d: %s", id, error->text);
    return space_models_adopt(models, parsed, memcpy(allocate(size, 1), model->collision.data, size), size,
                              error);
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
