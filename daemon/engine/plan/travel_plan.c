#include "daemon/engine/plan/travel_plan.h"

#include "world/travel.h"

#define LONGEST_SECONDS 50.0 // A shard takes no move of over a minute.
#define SHORTEST_SECONDS 0.1

// The server's floats cannot carry an object more slowly than a few centimetres a second. So a slow move runs
// ahead, or rises, by that much, and rounding puts its pace off by up to a fifth. It must be short.
#define SLOW_SPEED 0.1
#define SLOW_SECONDS 1.0
#define SLOW_TURN (PI / 6)

// Of the sync error: how far a chord may leave its arc. The eye sees a hinge wander.
#define CHORD_SHARE 0.1

static double longest_move(const struct body *body) {
    double speed = body->travel_speed, spin = v3_length(body->spin);
    double seconds = LONGEST_SECONDS;
    if (travel_is_turn(body)) {
        // A chord over the angle a leaves an arc of radius r by r a^2 / 8.
        double radius = v3_distance(body->position, body->travel_position);
        speed = radius * body->turn_speed;
        if (radius > 0)
            seconds = min_of(seconds, sqrt(8 * CHORD_SHARE * body->sync_error / radius) / body->turn_speed);
        seconds = max_of(seconds, SHORTEST_SECONDS);
    }
    if (speed < SLOW_SPEED)
        seconds = min_of(seconds,
                         spin > 0 ? clamp(SLOW_TURN / spin, SHORTEST_SECONDS, SLOW_SECONDS) : SLOW_SECONDS);
    return spin > 0 ? min_of(seconds, MOST_TURN / spin) : seconds;
}

struct current_move travel_plan(const struct body *body, transform shown, double now, double interval) {
    double left = travel_seconds_left(body);
    double longest = max_of(1, floor(longest_move(body) / interval + 1e-6)) * interval;
    double seconds = clamp(left, interval, longest);
    struct current_move move = straight_move(shown, travel_pose_after(body, seconds), now, seconds, interval);
    if (left <= longest)
        move.renewal = move.end + interval;
    return move;
}
