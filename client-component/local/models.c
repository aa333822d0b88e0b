#include "client-component/local/models.h"

#include "client-component/link/link.h"
#include "client-component/local/custom_models.h"
#include "client-component/local/local_map.h"
#include "client-component/settings/settings.h"
#include "world/handle_table.h"

struct cached_model {
    struct model_info info;
    bool whole; // `moving` was asked for.
    bool expired;
};

static struct handle_table cache; // By model.

static struct cached_model *find_cached(int32_t model) {
    return handle_table_find(&cache, (uint32_t)model);
}

static void remember(int32_t model, struct cached_model answer) {
    struct cached_model *cached = find_cached(model);
    if (!cached && handle_table_count(&cache) == MODEL_CACHE_LIMIT)
        models_clear();
    if (cached ||
        ((cached = malloc(sizeof *cached)) && handle_table_add(&cache, (uint32_t)model, cached) != NO_SLOT))
        *cached = answer;
    else
        free(cached);
}

const struct model_info *models_find(int32_t model, enum model_detail detail) {
    bool whole = detail == MODEL_WHOLE;
    static struct model_info answer;
    const struct cached_model *cached = find_cached(model);
    if (cached && whole && !cached->whole)
        cached = NULL;
    if (!cached || cached->expired) {
        whole = whole || (cached && cached->whole);
        if ((model >= 0 || custom_model_prepare(model)) &&
            link_call(METHOD_MODEL, &(struct model_request){model, !whole}, &answer) &&
            (model >= 0 || !answer.is_solid || custom_model_borrow(model))) {
            // A script may yet add the model, or another shard may.
            remember(model, (struct cached_model){answer, whole, model < 0 && !answer.has_bounds});
            return &answer;
        }
        if (!cached)
            return NULL;
    }
    link_set_query_failed(false);
    return &cached->info;
}

const struct map_model *models_collision(const struct shape_spec *shape) {
    // Another shard may have given the space other collision under a custom id.
    if (!shape_traits(shape->kind)->from_model || (shape->model < 0 && settings()->space[0]))
        return NULL;
    const struct map_model *custom = custom_model_collision(shape->model);
    return custom || !local_map() ? custom : map_find_model(local_map(), shape->model);
}

void models_expire_all(void) {
    ARRAY_EACH (cached, &cache.slots)
        ((struct cached_model *)*cached)->expired = true;
}

void models_expire(int32_t model) {
    struct cached_model *cached = find_cached(model);
    if (cached)
        cached->expired = true;
}

void models_clear(void) {
    ARRAY_EACH (cached, &cache.slots)
        free(*cached);
    handle_table_free(&cache);
}
