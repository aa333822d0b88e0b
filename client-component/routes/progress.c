// Where somebody is on a route. The figures are those of 3DAndreas.
#include "client-component/routes/routes.h"
#include "world/route_line.h"

enum { SEGMENTS_BEHIND = 16, SEGMENTS_AHEAD = 64 };

// What a metre from the cursor adds to the squared distance: enough to tell two passes of one road apart.
#define JUMP_WEIGHT 0.05
#define LOST_METRES 30.0
#define PASSED_METRES 1.0 // A turn that is no farther ahead has been taken.

struct route_match {
    struct route_cursor cursor;
    double away;
};

static struct route_match best_of(const struct stored_route *route, size_t first, size_t end,
                                  double last_along, vec3 position) {
    struct route_match best = {{first}};
    double least = INFINITY;
    for (size_t segment = first; segment < end && segment + 1 < route->points.count; segment++) {
        const struct stored_point *point = &route->points.items[segment];
        double fraction, score = route_project(point->position, point[1].position, position, &fraction);
        double along = point->along + fraction * (point[1].along - point->along);
        score += JUMP_WEIGHT * fabs(along - last_along);
        if (score < least) {
            least = score;
            best = (struct route_match){
                {segment, along},
                v3_distance(v3_lerp(point->position, point[1].position, fraction), position)};
        }
    }
    return best;
}

struct route_progress route_follow(const struct stored_route *route, struct route_cursor *cursor,
                                   vec3 position) {
    const struct stored_point *points = route->points.items;
    if (route->points.count == 1)
        return (struct route_progress){.away = v3_distance(points->position, position), .next = 1};
    size_t first = cursor->segment > SEGMENTS_BEHIND ? cursor->segment - SEGMENTS_BEHIND : 0;
    struct route_match best =
        best_of(route, first, cursor->segment + SEGMENTS_AHEAD + 1, cursor->along, position);
    if (best.away > LOST_METRES)
        best = best_of(route, 0, route->points.count, cursor->along, position);
    *cursor = best.cursor;

    double remaining = max_of(points[route->points.count - 1].along - cursor->along, 0);
    ARRAY_EACH (turn, &route->turns) {
        double ahead = points[turn->point].along - cursor->along;
        if (ahead > PASSED_METRES || (turn->point == 0 && cursor->along <= PASSED_METRES))
            return (struct route_progress){remaining, best.away, cursor->segment + 1, turn->kind,
                                           max_of(ahead, 0)};
    }
    return (struct route_progress){remaining, best.away, cursor->segment + 1, TURN_NONE, remaining};
}

vec3 route_point_at(const struct stored_route *route, double along) {
    const struct stored_point *points = route->points.items;
    size_t low = 0, high = route->points.count - 1;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(points[middle].along <= along ? &low : &high) = middle;
    }
    double span = points[high].along - points[low].along;
    return v3_lerp(points[low].position, points[high].position,
                   span > 0 ? clamp((along - points[low].along) / span, 0, 1) : 0);
}
