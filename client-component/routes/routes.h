// The routes that scripts have found. The daemon only searches, so these need none, and outlast it.
#pragma once

#include "common/array.h"
#include "protocol/records.h"

enum { NO_ROUTE = -1, ROUTES_LIMIT = 1 << 16, STORED_POINTS_LIMIT = 1 << 21 }; // The last is of all routes.

// As scripts have them.
enum turn_kind {
    TURN_NONE,
    TURN_SLIGHT_LEFT,
    TURN_LEFT,
    TURN_SHARP_LEFT,
    TURN_SLIGHT_RIGHT,
    TURN_RIGHT,
    TURN_SHARP_RIGHT,
    TURN_BACK
};

struct stored_point {
    vec3 position;
    double along; // Metres from the start.
};

struct stored_turn {
    uint32_t point;
    enum turn_kind kind;
};

// Where somebody was last found on a route. All zeros is its start.
struct route_cursor {
    size_t segment;
    double along;
};

struct stored_route {
    uint32_t script;
    uint64_t serial; // Never reused, unlike its id.
    double length, time;
    ARRAY(struct stored_point) points; // At least one, once it is kept.
    ARRAY(struct stored_turn) turns;
    struct route_cursor cursor; // That of A3D_GetRouteProgress.
    bool is_incomplete;         // Memory ran out.
};

// These add to the end of a route that starts as all zeros. An answer comes first, if at all. Of the others,
// a first point that is at the last one is left out.
void route_add_answer(struct stored_route *route, const struct route_answer *answer);
void route_add_walk(struct stored_route *route, const struct walk_answer *answer);
void route_append(struct stored_route *route, const struct stored_route *more);
void route_free(struct stored_route *route);

// Takes the route over, and gives its id; or NO_ROUTE, having logged why.
int routes_keep(struct stored_route *route, uint32_t script);

// NULL if there is none. Good until that route is destroyed.
struct stored_route *route_find(int id);

bool routes_destroy(int id);

void routes_script_unloading(uint32_t script);
void routes_stop(void);

struct route_progress {
    double remaining, away;
    size_t next; // The index of the point ahead.
    enum turn_kind turn;
    double turn_distance;
};

// Finds a finite position on the route, preferring the part near the cursor, and moves the cursor there.
struct route_progress route_follow(const struct stored_route *route, struct route_cursor *cursor,
                                   vec3 position);

// The place that many metres from the start, or the nearer end.
vec3 route_point_at(const struct stored_route *route, double along);
