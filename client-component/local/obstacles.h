// The mirror's bodies in trees of boxes. A change only marks its body; the trees catch up when they are
// asked.
#pragma once

#include "client-component/mirror/mirror.h"
#include "map/model.h"

void obstacles_changed(const struct mirror_body *body);
void obstacles_gone(const struct mirror_body *body);

// Looks up every body's model again.
void obstacles_map_changed(void);
void obstacles_stop(void);

// `model` is the collision behind a hull or a mesh, if this process has it. Returns false to end the visit.
// It may write to the body.
typedef bool obstacle_visitor(void *context, struct mirror_body *body, const struct map_model *model);

// Visits at least the bodies that `filter` sees and that `box` touches on its way; see box_tree_visit_swept.
// False if memory has run out, so that some may be missing.
bool obstacles_visit(const struct query_filter *filter, aabb box, vec3 by, const double *limit,
                     obstacle_visitor *visit, void *context);

// In the body's frame, and never too small.
aabb obstacle_bounds(const struct shape_spec *shape, const struct map_model *model);

// How far a pose from a frame, which holds floats, may be from the daemon's.
#define MIRROR_ROUNDING 0.02
