// Making a body for a script, and saying in the log why that failed.
#pragma once

#include "client-component/local/models.h"
#include "client-component/mirror/body.h"
#include "client-component/omp/server.h"

enum { CREATION_COMPLAINTS_LIMIT = 2048, NO_MODEL_ID = -1 };

// Logs one line for each native, model and cause. Causes that differ only in their numbers are one.
PRINTF_LIKE(3, 4) void creation_failed(const char *native, int32_t model, const char *format, ...);

// The defaults of that kind, with the configured thresholds.
struct body creation_defaults(enum body_kind kind, struct shape_spec shape, vec3 position);

// Each fills in a body of that model at the origin, or logs why it cannot.
bool creation_moving(const char *native, int32_t model, enum model_detail detail, struct body *body);
bool creation_static(const char *native, int32_t model, struct body *body);

// Adds the body to the mirror. With no `owner`, it belongs to no script. NULL, with the cause in the log.
struct mirror_body *creation_add(const char *native, struct body *body, const struct server_script *owner);

void creation_stop(void);
