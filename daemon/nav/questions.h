// Answers the requests of protocol/records/navigation.def from an atlas. None waits: where tiles are lacking,
// they are ordered and the answer is WALK_PENDING.
#pragma once

#include "daemon/nav/atlas.h"

// Metres. A larger radius counts as this one, and a longer ray or path is refused.
#define WALK_RADIUS_LIMIT 60.0
#define WALK_LENGTH_LIMIT 1000.0

enum { WALK_POINTS_LIMIT = 2048, WALK_LINES_LIMIT = 16384 };

#define DEFAULT_CHARACTER_WIDTH 0.6
#define DEFAULT_CHARACTER_HEIGHT 1.8

typedef ARRAY(struct walk_point) walk_point_list;
typedef ARRAY(struct walk_line) walk_line_list;

// `query` has finite numbers, and gets the ticket to ask again with. The points are added to the list, at the
// heights of the mesh, which lies up to a few decimetres off the ground. False, with the cause, past a limit.
bool atlas_ask(struct atlas *atlas, enum method method, struct walk_query *query, enum walk_outcome *outcome,
               walk_point_list *points, struct error *error);

// Adds the lines of the tiles within `radius`, as far as the limit allows.
enum walk_outcome atlas_draw(struct atlas *atlas, struct mesh_key key, vec3 centre, double radius,
                             walk_line_list *lines);
