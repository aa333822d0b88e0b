// A model's own form as a compound: its boxes and spheres, and a hull for each nearly convex patch of its
// faces.
#pragma once

#include "world/compound.h"

enum { HOLLOW_FACES_LIMIT = 2048, HOLLOW_SOLIDS_LIMIT = 1024 };

// A smooth surface of many faces would take minutes. After this long, a rougher method does the rest.
#define HOLLOW_SECONDS 3.0

// Whether the model is within those limits, and has collision. It may be NULL.
bool hollow_is_possible(const struct map_model *model, struct error *error);

// For such a model. May take seconds; any thread may call it. NULL, with the cause, if the result is past the
// limits of a compound.
struct compound *hollow_of_model(const struct map_model *model, struct error *error);
