// From a model's collision and its entry in models.json to the bodies that it makes.
#pragma once

#include "daemon/engine/collide/shape.h"
#include "daemon/models/model_settings.h"
#include "world/model_spec.h"

// The box that stands in for the hull of a flat model.
struct shape_spec flat_model_spec(const struct map_model *model);

// Whether the model's moving object has the shape of its hull. `model` is NULL if it has no collision.
bool moves_as_hull(const struct model_setting *setting, const struct map_model *model);

// The `in_game` of a body that shows that model.
uint32_t model_in_game(const struct model_setting *setting, const struct map_model *model);

// `hull` is that shape, or NULL if none is needed or there is none. With no `physics`, the moving object is
// left out.
struct model_info describe_model(const struct model_setting *setting, const struct map_model *model,
                                 const struct shape *hull, const struct physics_settings *physics);
