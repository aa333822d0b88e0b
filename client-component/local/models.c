#include "client-component/local/models.h"

#include "client-component/link/link.h"
#include "client-component/local/custom_models.h"
#include "client-component/local/queries.h"
#include "common/table.h"

struct cached_model {
    struct model_info info;
    bool whole; // `moving` was asked for.
    bool expired;
};

static ARRAY(struct cached_model) cache;
static struct table by_model;

static struct cached_model *find_cached(int32_t model) {
    uint32_t index = table_get(&by_model, (uint32_t)model);
    return index == TABLE_ABSENT ? NULL : &cache.items[index];
}

static void remember(int32_t model, struct cached_model answer) {
    struct cached_model *cached = find_cached(model);
    if (cached) {
        *cached = answer;
        return;
    }
    if (cache.count == MODEL_CACHE_LIMIT) {
        cache.count = 0;
        table_clear(&by_model);
    }
    if (array_try_push(&cache, answer) &&
        !table_try_set(&by_model, (uint32_t)model, (uint32_t)cache.count - 1))
        cache.count--;
}

static const struct model_info *look_up(int32_t model, bool whole) {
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

const struct model_info *queries_model(int32_t model) {
    return look_up(model, true);
}

const struct model_info *queries_fixed_model(int32_t model) {
    return look_up(model, false);
}

void models_expire_all(void) {
    ARRAY_EACH (cached, &cache)
        cached->expired = true;
}

void models_expire(int32_t model) {
    struct cached_model *cached = find_cached(model);
    if (cached)
        cached->expired = true;
}

void models_stop(void) {
    array_free(&cache);
    table_free(&by_model);
}
