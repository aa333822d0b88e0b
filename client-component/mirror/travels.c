#include "client-component/mirror/travels.h"

#include "client-component/mirror/writes.h"
#include "common/rotation.h"
#include "world/travel.h"

quat travels_target_rotation(quat from, vec3 angles) {
    if (v3_equal(angles, v3_splat(KEEP_ANGLE)))
        return from;
    vec3 kept = quat_to_euler(from);
    return quat_from_euler(v3(angles.x == KEEP_ANGLE ? kept.x : angles.x,
                              angles.y == KEEP_ANGLE ? kept.y : angles.y,
                              angles.z == KEEP_ANGLE ? kept.z : angles.z));
}

static double start(struct mirror_body *body, struct command command) {
    return mirror_write(body, command) ? travel_seconds_left(&body->body) : -1;
}

double travels_move(struct mirror_body *body, vec3 position, quat rotation, double speed) {
    return start(body,
                 (struct command){COMMAND_TRAVEL, .travel = {body->body.handle, position, rotation, speed}});
}

double travels_turn(struct mirror_body *body, quat rotation, double speed, vec3 pivot) {
    return start(body, (struct command){COMMAND_TURN, .turn = {body->body.handle, rotation, speed, pivot}});
}

double travels_spin(struct mirror_body *body, vec3 spin, vec3 pivot) {
    struct turn turn = {body->body.handle, quat_identity(), v3_length(spin), pivot, spin};
    return start(body, (struct command){COMMAND_TURN, .turn = turn});
}
