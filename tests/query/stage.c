#include "tests/query/stage.h"

#include "protocol/schema.h"
#include "tests/support/scratch.h"

#include <string.h>

struct state *stage;
struct query_run stage_query;

static struct map *stage_map;
static struct model_cache *cache;
static char warnings[1 << 15];
static uint32_t last_serial;

static void keep_warning(void *context, const char *warning) {
    (void)context;
    size_t length = strlen(warnings);
    snprintf(warnings + length, sizeof warnings - length, "%s\n", warning);
}

void stage_open(struct map *map, const char *settings) {
    stage_map = map;
    cache = model_cache_create(map);
    warnings[0] = 0;
    if (settings)
        model_cache_read_settings(cache, scratch_write_text("models.json", settings), true, keep_warning,
                                  NULL);
    struct physics_settings physics;
    record_init(physics_settings_schema(), &physics);
    stage = state_create(cache, &physics);
}

void stage_close(void) {
    query_run_free(&stage_query);
    state_destroy(stage);
    model_cache_destroy(cache);
    map_close(stage_map);
}

const char *stage_warnings(void) {
    return warnings;
}

struct state_change stage_apply(struct command command) {
    struct error error = {"it was ignored"};
    struct state_change change;
    CHECK_THAT(command_check(&command, &error) &&
                   state_apply(stage, &command, (struct key_sink){0}, &change, &error) == APPLY_DONE,
               "%s", error.text);
    return change;
}

uint64_t stage_add(struct body body) {
    body.handle = ++last_serial;
    body.id = (int32_t)last_serial;
    stage_apply((struct command){COMMAND_CREATE, .create = body});
    return body.handle;
}

uint64_t stage_put(enum body_kind kind, struct shape_spec shape, vec3 position) {
    struct body body = body_defaults(kind);
    body.shape = shape;
    body.position = position;
    return stage_add(body);
}

const void *stage_ask(enum method method, const void *params) {
    struct failure failure;
    const void *result = query_answer(&stage_query, stage, method, params, &failure);
    CHECK_THAT(result, "%s", failure.reason);
    return result;
}

struct failure stage_refusal(enum method method, const void *params) {
    struct failure failure;
    CHECK(!query_answer(&stage_query, stage, method, params, &failure));
    return failure;
}
