// What a model is made of, judged by the surfaces of its collision.
#pragma once

#include "map/model.h"

struct substance {
    double density; // kg/m³ of the whole shape, hollows included.
    double friction, bounce;
};

// The class that covers the most area. `model` may be NULL.
struct substance model_substance(const struct map_model *model);

// Of its boxes and spheres together.
double model_solids_volume(const struct map_model *model);
