#include "client-component/routes/squares.h"

// Only an absurdly thin line has more.
#define SLOTS_LIMIT 1e15

// In widths.
#define LARGEST_DOT 4.0

int64_t route_last_slot(double remaining, double width) {
    return (int64_t)min_of(remaining / width, SLOTS_LIMIT);
}

static struct route_square square_at(const struct stored_route *route, int64_t slot, double width,
                                     double widths) {
    vec3 centre =
        route_point_at(route, route->points.items[route->points.count - 1].along - (double)slot * width);
    return (struct route_square){slot, (float)centre.x, (float)centre.y, (float)(widths * width)};
}

size_t route_lay_squares(const struct stored_route *route, int64_t last, double width, size_t most,
                         struct route_square *squares) {
    int64_t room = (int64_t)most, solid = last < room ? last + 1 : room > 1 ? room / 2 : 1;
    int64_t first_solid = last + 1 - solid, dots = room - solid, spacing = 2;
    while (dots > 0 && spacing * dots < first_solid)
        spacing *= 2;
    size_t count = 0;
    for (int64_t slot = 0; dots > 0 && slot < first_solid; slot += spacing)
        squares[count++] = square_at(route, slot, width, min_of((double)spacing / 2, LARGEST_DOT));
    for (int64_t slot = first_solid; slot <= last; slot++)
        squares[count++] = square_at(route, slot, width, 1);
    return count;
}
