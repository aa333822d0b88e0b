#include "world/travel.h"

#include "common/rotation.h"
#include "world/command.h"

// So that rounding leaves no sliver of the way for one more step.
#define ARRIVAL_SLACK (1 + 1e-6)

static vec3 turn_left(const struct body *body) {
    return quat_turn_between(body->rotation, body->travel_rotation);
}

double travel_seconds_left(const struct body *body) {
    if (travel_is_endless(body))
        return INFINITY;
    return travel_is_turn(body) ? v3_length(turn_left(body)) / body->turn_speed
                                : v3_distance(body->position, body->travel_position) / body->travel_speed;
}

static transform pose_on_line(const struct body *body, double seconds) {
    double left = v3_distance(body->position, body->travel_position), distance = body->travel_speed * seconds;
    if (left <= distance * ARRIVAL_SLACK)
        return transform_make(body->travel_position, body->travel_rotation);
    return transform_make(v3_lerp(body->position, body->travel_position, distance / left),
                          quat_slerp(body->rotation, body->travel_rotation, distance / left));
}

static transform pose_in_turn(const struct body *body, double seconds) {
    bool endless = travel_is_endless(body);
    vec3 way = endless ? body->turn_axis : turn_left(body);
    double angle = body->turn_speed * seconds;
    bool arrives = !endless && v3_length(way) <= angle * ARRIVAL_SLACK;
    quat change = quat_from_turn(arrives ? way : v3_scale(way, angle / v3_length(way)));
    vec3 arm = quat_rotate(change, v3_sub(body->position, body->travel_position));
    return transform_make(within_world(v3_add(body->travel_position, arm)),
                          arrives ? body->travel_rotation : quat_normalize(quat_mul(change, body->rotation)));
}

transform travel_pose_after(const struct body *body, double seconds) {
    return travel_is_turn(body) ? pose_in_turn(body, seconds) : pose_on_line(body, seconds);
}

bool travel_has_arrived(const struct body *body) {
    if (!travel_is_turn(body))
        return v3_equal(body->position, body->travel_position);
    quat at = body->rotation, to = body->travel_rotation;
    return !travel_is_endless(body) && at.x == to.x && at.y == to.y && at.z == to.z && at.w == to.w;
}
