// The geometry of queries. All that these return is of no use if scene->work has passed its limit.
#pragma once

#include "daemon/space/scene_state.h"

// With `any`, only `found` is filled in.
struct hit cast_ray(struct scene *scene, vec3 from, vec3 to, const struct query_filter *filter, bool any);

// Leaves the nearest `count` in scene->room.hits.
void cast_ray_all(struct scene *scene, vec3 from, vec3 to, const struct query_filter *filter, size_t count);

struct hit cast_ball(struct scene *scene, double radius, vec3 from, vec3 to,
                     const struct query_filter *filter);

// Leaves up to `count` in scene->room.parties.
void find_overlaps(struct scene *scene, const struct convex *convex, const struct query_filter *filter,
                   size_t count);
