#include "common/rotation.h"

// How near to 1 the sine of the pitch must be for open.mp to treat it as vertical.
#define VERTICAL_TOLERANCE 2e-6

quat quat_from_euler(vec3 degrees) {
    vec3 half = v3_scale(degrees, RADIANS_PER_DEGREE / 2);
    double cx = cos(half.x), cy = cos(half.y), cz = cos(half.z);
    double sx = sin(half.x), sy = sin(half.y), sz = sin(half.z);
    return quat_make(sx * cy * cz - cx * sy * sz, cx * sy * cz + sx * cy * sz, cx * cy * sz + sx * sy * cz,
                     cx * cy * cz - sx * sy * sz);
}

double wrap_degrees(double degrees) {
    double wrapped = degrees - 360 * floor(degrees / 360);
    return (float)wrapped >= 360.0f || wrapped <= 0 ? 0 : wrapped;
}

static vec3 wrapped_angles(double rx, double ry, double rz) {
    return v3(wrap_degrees(rx / RADIANS_PER_DEGREE), wrap_degrees(ry / RADIANS_PER_DEGREE),
              wrap_degrees(rz / RADIANS_PER_DEGREE));
}

vec3 quat_to_euler(quat q) {
    mat3 m = mat3_from_quat(q);
    if (fabs(m.y.z) < 1 - VERTICAL_TOLERANCE)
        return wrapped_angles(asin(m.y.z), atan2(-m.x.z, m.z.z), atan2(-m.y.x, m.y.y));
    double sign = m.y.z > 0 ? 1 : -1;
    double share = atan2(m.x.y, m.x.x) / 2;
    return wrapped_angles(sign * PI / 2, sign * share, share);
}

quat quat_from_turn(vec3 turn) {
    double angle = v3_length(turn);
    vec3 part = v3_scale(turn, angle > 1e-8 ? sin(angle / 2) / angle : 0.5);
    return quat_make(part.x, part.y, part.z, cos(angle / 2));
}

vec3 quat_to_turn(quat q) {
    vec3 part = v3_scale(v3(q.x, q.y, q.z), q.w < 0 ? -1 : 1);
    double sine = v3_length(part);
    return v3_scale(part, sine > 1e-8 ? 2 * atan2(sine, fabs(q.w)) / sine : 2);
}

vec3 quat_turn_between(quat from, quat to) {
    return quat_to_turn(quat_mul(to, quat_conjugate(from)));
}

quat quat_slerp(quat from, quat to, double t) {
    return quat_normalize(quat_mul(quat_from_turn(v3_scale(quat_turn_between(from, to), t)), from));
}
