// What the daemon has said about models.
#pragma once

#include "world/shape.h"

enum { MODEL_CACHE_LIMIT = 32768 };

// All but the first have `can_move` and `moving`.
enum model_detail { MODEL_FIXED, MODEL_WHOLE, MODEL_HOLLOW };

// A model's first use waits for the daemon; NULL if that fails. It waits for a hollow shape too, and is
// `pending` if that takes too long. The parts of a compound are in compounds.h, and not here. Good until the
// next call.
const struct model_info *models_find(int32_t model, enum model_detail detail);

// The same, with no wait for a hollow shape.
const struct model_info *models_peek(int32_t model, enum model_detail detail);

// The mirror's shape_finder.
struct shape models_shape(const struct shape_spec *shape);

// Each answer is asked for again at its next use, and stands in for as long as that fails.
void models_expire_all(void);
void models_expire(int32_t model);

void models_clear(void);
