// Sends statics and zones on their way. Each of these gives the seconds that it will take, or -1 with nothing
// changed.
#pragma once

#include "client-component/mirror/body.h"

#define KEEP_ANGLE (-1000.0)

// `angles` as MoveObject takes them: KEEP_ANGLE keeps that axis of `from`. They must be finite.
quat travels_target_rotation(quat from, vec3 angles);

double travels_move(struct mirror_body *body, vec3 position, quat rotation, double speed);

// `speed` is in radians a second, and `pivot` in the body's frame.
double travels_turn(struct mirror_body *body, quat rotation, double speed, vec3 pivot);
double travels_spin(struct mirror_body *body, vec3 spin, vec3 pivot);
