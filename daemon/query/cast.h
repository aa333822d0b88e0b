// The geometry of queries. All that these return is of no use if scene->work has passed its limit.
#pragma once

#include "daemon/space/scene_state.h"

struct hit cast_ball(struct scene *scene, double radius, vec3 from, vec3 to,
                     const struct query_filter *filter);

// Leaves up to `count` in scene->room.parties.
void find_overlaps(struct scene *scene, const struct convex *convex, const struct query_filter *filter,
                   size_t count);
