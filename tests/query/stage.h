// One state for a test, driven as the daemon drives it.
#pragma once

#include "daemon/query/answer.h"
#include "tests/support/check.h"
#include "world/command.h"

extern struct state *stage;
extern struct query_run stage_query;

// Takes the map. `settings` is the text of a models.json, or NULL.
void stage_open(struct map *map, const char *settings);
void stage_close(void);

// The warnings of reading the settings, one a line.
const char *stage_warnings(void);

// The command must be applied.
struct state_change stage_apply(struct command command);

// Each gives the new body's handle, which is also its id.
uint64_t stage_add(struct body body);
uint64_t stage_put(enum body_kind kind, struct shape_spec shape, vec3 position);

// The request must be answered.
const void *stage_ask(enum method method, const void *params);
#define ASK(result, method, params, ...) \
    (*(const struct result *)stage_ask(method, &(struct params){__VA_ARGS__}))

// The request must be refused.
struct failure stage_refusal(enum method method, const void *params);

static inline struct query_filter seeing(uint32_t flags) {
    return (struct query_filter){-1, -1, flags};
}

static inline struct hit stage_ray(vec3 from, vec3 to, struct query_filter filter) {
    return ASK(hit, METHOD_RAY, ray_query, from, to, filter);
}
