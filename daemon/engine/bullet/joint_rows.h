// The rows of joints, from Bullet's constraint classes. Any number of threads may call these.
#pragma once

#include "common/vec.h"

#ifdef __cplusplus
extern "C" {
#endif

// Three rows of a Jacobian, as the columns of these matrices. Row x measures the velocity
// linear.x . (v_a - v_b) + angular[0].x . w_a + angular[1].x . w_b, which is the rate of error.x.
struct joint_rows {
    mat3 linear, angular[2];
    vec3 error;
};

// All vectors are in the world's axes. `arms` lead from the centres of a and b to their anchors, and `apart`
// from the centre of a to that of b. The rows lie along the world's axes, and the error is a's anchor less
// b's.
void bullet_point_rows(const vec3 arms[2], vec3 apart, struct joint_rows *point);

// `point` is as above. `turn` gets the turns about the axes of a's frame: the first two keep the z axes of
// the frames together, and the third is the hinge's own, with no error.
void bullet_hinge_rows(const vec3 arms[2], vec3 apart, const mat3 frames[2], struct joint_rows *point,
                       struct joint_rows *turn);

#ifdef __cplusplus
}
#endif
