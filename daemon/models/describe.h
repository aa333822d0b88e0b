// From a model's collision and its entry in models.json to the bodies that it makes.
#pragma once

#include "daemon/models/model_settings.h"

// Sizes are held within the protocol's limits, so that a flat model still makes a valid spec.
struct shape_spec spec_around(enum shape_kind kind, aabb bounds, int32_t model);

// The box that stands in for the hull of a flat model.
struct shape_spec flat_model_spec(const struct map_model *model);

struct model_info describe_model(struct space_models *catalogue, const struct model_setting *setting,
                                 const struct physics_settings *physics);
