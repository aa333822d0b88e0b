#include "daemon/route/rules.h"

#include "world/route_line.h"

#define REVERSAL_METRES 100.0
#define REVERSAL_DEGREES 150.0
#define TURN_DEGREES 30.0
#define LEFT_TURN_SECONDS 5.0
#define RIGHT_TURN_SECONDS 2.0

bool leg_is_usable(const struct path_network *network, enum route_type type, uint32_t leg) {
    const struct stretch *stretch = leg_stretch(network, leg);
    if (stretch->kind & LINK_SHORE || (type == ROUTE_BOAT) != ((stretch->kind & LINK_BOAT) != 0) ||
        (type == ROUTE_TRAFFIC && stretch->kind & LINK_NO_TRAFFIC))
        return false;
    return !route_type_drives(type) || type == ROUTE_ANY_WAY || stretch->is_open[leg % 2];
}

double stretch_speed(enum route_type type, const struct stretch *stretch) {
    if (!route_type_drives(type))
        return type == ROUTE_BOAT ? 15 : ROUTE_WALKING_SPEED;
    return stretch->kind & LINK_HIGHWAY ? 36 : stretch->kind & LINK_NO_TRAFFIC ? 14 : 22;
}

double stretch_cost_per_metre(enum route_type type, const struct stretch *stretch) {
    double weight = stretch->kind & LINK_HIGHWAY ? 2.5 : stretch->kind & LINK_ROAD ? 1.25 : 1;
    return type == ROUTE_SHORTEST ? 1 : (type == ROUTE_WALK ? weight : 1) / stretch_speed(type, stretch);
}

struct passage passage_between(const struct path_network *network, enum route_type type, uint32_t from,
                               uint32_t to) {
    uint32_t degree = junction_degree(network, leg_start(network, to)), back = leg_reversed(from);
    double angle =
        leg_stretch(network, to)->headings[to % 2] - leg_stretch(network, back)->headings[back % 2];
    angle += angle > 0 ? -180 : 180; // The heading of `back` is opposite to that of the arrival.
    struct passage passage = {to == back ? 180 : angle, .is_allowed = to != back || degree != 2,
                              .is_choice = to == back || degree > 2};
    if (!route_type_drives(type))
        return passage;
    if (fabs(passage.angle) > REVERSAL_DEGREES)
        passage.seconds = REVERSAL_SECONDS;
    else if (degree > 2 && fabs(angle) > TURN_DEGREES)
        passage.seconds = angle > 0 ? LEFT_TURN_SECONDS : RIGHT_TURN_SECONDS;
    return passage;
}

double passage_cost(enum route_type type, double seconds) {
    return type != ROUTE_SHORTEST ? seconds : seconds == REVERSAL_SECONDS ? REVERSAL_METRES : 0;
}
