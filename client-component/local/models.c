#include "client-component/local/models.h"

#include "client-component/link/link.h"
#include "client-component/local/compounds.h"
#include "client-component/local/custom_models.h"
#include "client-component/local/local_map.h"
#include "client-component/settings/settings.h"
#include "common/system.h"
#include "common/text.h"
#include "world/handle_table.h"

#define HOLLOW_POLL_SECONDS 0.002

struct cached_model {
    struct model_info info;
    bool whole; // `moving` was asked for.
    bool expired;
    bool replaced; // Its collision is another by now, so it does not stand in for a hollow shape to come.
    char problem[128];
};

static struct handle_table cache;

static uint64_t key_of(int32_t model, bool hollow) {
    return (uint64_t)hollow << 32 | (uint32_t)model;
}

static const struct model_info *info_of(struct cached_model *cached) {
    cached->info.problem = cached->problem;
    return &cached->info;
}

static void remember(uint64_t key, const struct cached_model *answer) {
    struct cached_model *cached = handle_table_find(&cache, key);
    if (!cached && handle_table_count(&cache) == MODEL_CACHE_LIMIT)
        models_clear();
    if (cached || ((cached = malloc(sizeof *cached)) && handle_table_add(&cache, key, cached) != NO_SLOT))
        *cached = *answer;
    else
        free(cached);
}

// Takes what lasts only until the next message.
static void keep_lists(struct cached_model *answer) {
    struct model_info *info = &answer->info;
    text_escape(answer->problem, sizeof answer->problem, info->problem);
    struct error error;
    if (info->can_move && info->moving.shape.kind == SHAPE_COMPOUND &&
        !compounds_add(&info->compound, &error)) {
        info->can_move = false;
        text_copy(answer->problem, sizeof answer->problem, error.text);
    }
    info->compound = (struct compound_spec){0};
}

static bool ask(const struct model_request *request, bool waits, struct cached_model *answer) {
    int32_t model = request->model;
    if (model < 0 && !custom_model_prepare(model))
        return false;
    *answer = (struct cached_model){.whole = !request->fixed};
    for (double deadline = link_deadline();; system_sleep(HOLLOW_POLL_SECONDS)) {
        if (!link_call_by(deadline, METHOD_MODEL, request, &answer->info))
            return false;
        // The last question needs time for its answer, or the daemon would be taken for late.
        if (!answer->info.pending || !waits || system_now() >= deadline - settings()->timeout / 2)
            break;
    }
    keep_lists(answer);
    // A script may yet add the model, or another shard may.
    answer->expired = model < 0 && !answer->info.has_bounds;
    return model >= 0 || !answer->info.is_solid || custom_model_borrow(model);
}

static const struct model_info *find(int32_t model, enum model_detail detail, bool waits) {
    static struct cached_model answer;
    uint64_t key = key_of(model, detail == MODEL_HOLLOW);
    struct cached_model *cached = handle_table_find(&cache, key);
    if (cached && detail != MODEL_FIXED && !cached->whole)
        cached = NULL;
    if (!cached || cached->expired) {
        bool whole = detail != MODEL_FIXED || (cached && cached->whole);
        bool stands_in = cached && cached->info.can_move && !cached->replaced;
        struct model_request request = {model, !whole, true, detail == MODEL_HOLLOW};
        bool answered = ask(&request, waits && !stands_in && detail != MODEL_FIXED, &answer);
        if (answered && !answer.info.pending)
            remember(key, &answer);
        if (answered && !(answer.info.pending && stands_in))
            return info_of(&answer);
        if (!cached)
            return NULL;
    }
    link_set_query_failed(false);
    return info_of(cached);
}

const struct model_info *models_find(int32_t model, enum model_detail detail) {
    return find(model, detail, true);
}

const struct model_info *models_peek(int32_t model, enum model_detail detail) {
    return find(model, detail, false);
}

static const struct map_model *collision_of(const struct shape_spec *shape) {
    // Another shard may have given the space other collision under a custom id.
    if (!shape_traits(shape->kind)->from_model || (shape->model < 0 && settings()->space[0]))
        return NULL;
    const struct map_model *custom = custom_model_collision(shape->model);
    return custom || !local_map() ? custom : map_find_model(local_map(), shape->model);
}

struct shape models_shape(const struct shape_spec *shape) {
    return (struct shape){*shape, NULL, collision_of(shape), compounds_find(shape)};
}

void models_expire_all(void) {
    ARRAY_EACH (cached, &cache.slots)
        ((struct cached_model *)*cached)->expired = true;
}

void models_expire(int32_t model) {
    for (int hollow = 0; hollow < 2; hollow++) {
        struct cached_model *cached = handle_table_find(&cache, key_of(model, hollow));
        if (cached)
            cached->expired = cached->replaced = true;
    }
}

void models_clear(void) {
    ARRAY_EACH (cached, &cache.slots)
        free(*cached);
    handle_table_free(&cache);
}
