#include "daemon/route/itinerary.h"

#include "world/route_line.h"

#define MERGED_TURN_METRES 25.0
#define LEAST_TURN_DEGREES 25.0

static inline void add_point(struct itinerary *itinerary, vec3 position) {
    if (!route_points_merge(itinerary->points.items[itinerary->points.count - 1].position, position))
        itinerary->points.items[itinerary->points.count++].position = position;
}

// Adds the nodes that the leg passes. NULL stands for its own start or end.
static void add_leg(struct itinerary *itinerary, const struct route_plan *plan, uint32_t leg,
                    const struct path_place *start, const struct path_place *goal) {
    const struct stretch *stretch = leg_stretch(plan->network, leg);
    const struct stretch_point *points = plan->network->points.items;
    const struct path_place *low = leg % 2 ? goal : start, *high = leg % 2 ? start : goal;
    uint32_t first = low ? low->point + 1 : stretch->first_point,
             last = high ? high->point : stretch->last_point;
    array_reserve(&itinerary->points,
                  itinerary->points.count + stretch->last_point - stretch->first_point + 2);
    for (uint32_t i = first; i <= last; i++)
        add_point(itinerary, map_vec3(points[leg % 2 ? first + last - i : i].position));
    if (goal)
        add_point(itinerary, goal->position);
    double length = fabs((high ? high->along : stretch->length) - (low ? low->along : 0));
    itinerary->length += length;
    itinerary->time += length / stretch_speed(plan->type, stretch);
}

// A bend that takes several junctions is one turn, at the first of them. `place` is how far along that is.
static void add_turn(struct itinerary *itinerary, double angle, double *place) {
    if (itinerary->turns.count > 0 && itinerary->length - *place < MERGED_TURN_METRES) {
        itinerary->turns.items[itinerary->turns.count - 1].angle += angle;
        return;
    }
    *place = itinerary->length;
    array_push(&itinerary->turns, (struct route_turn){(uint32_t)itinerary->points.count - 1, angle});
}

static void drop_slight_turns(struct itinerary *itinerary) {
    size_t kept = 0;
    ARRAY_EACH (turn, &itinerary->turns)
        if (fabs(turn->angle) >= LEAST_TURN_DEGREES)
            itinerary->turns.items[kept++] = (struct route_turn){turn->point, clamp(turn->angle, -180, 180)};
    itinerary->turns.count = kept;
}

void itinerary_make(struct itinerary *itinerary, const struct route_plan *plan) {
    itinerary->points.count = itinerary->turns.count = 0;
    itinerary->length = 0;
    itinerary->time = plan->starts_backwards ? REVERSAL_SECONDS : 0;
    array_push(&itinerary->points, (struct route_point){plan->start.position});
    double turn_place = 0;
    if (plan->starts_backwards)
        add_turn(itinerary, 180, &turn_place);
    for (size_t i = 0; i < plan->leg_count; i++) {
        bool is_last = i + 1 == plan->leg_count;
        add_leg(itinerary, plan, plan->legs[i], i == 0 ? &plan->start : NULL, is_last ? &plan->goal : NULL);
        if (is_last)
            break;
        struct passage passage = passage_between(plan->network, plan->type, plan->legs[i], plan->legs[i + 1]);
        itinerary->time += passage.seconds;
        if (passage.is_choice)
            add_turn(itinerary, passage.angle, &turn_place);
    }
    drop_slight_turns(itinerary);
}

void itinerary_free(struct itinerary *itinerary) {
    array_free(&itinerary->points);
    array_free(&itinerary->turns);
}
