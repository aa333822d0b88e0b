// What the daemon has said about models.
#pragma once

#include "world/shape.h"

enum { MODEL_CACHE_LIMIT = 32768 };

enum model_detail { MODEL_FIXED, MODEL_WHOLE }; // Only the whole has `can_move` and `moving`.

// A model's first use waits for the daemon; NULL if that fails. Good until the next call.
const struct model_info *models_find(int32_t model, enum model_detail detail);

// The mirror's collision_finder.
const struct map_model *models_collision(const struct shape_spec *shape);

// Each answer is asked for again at its next use, and stands in for as long as that fails.
void models_expire_all(void);
void models_expire(int32_t model);

void models_clear(void);
