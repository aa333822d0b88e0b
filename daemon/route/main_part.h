// The largest strongly connected part of a graph.
#pragma once

#include "daemon/route/hierarchy.h"

// Whether each vertex is in it, for free(). `plain` is all core, so that it has the graph's own arcs and
// numbers.
bool *main_part_find(const struct hierarchy *plain);
