#include "client-component/follow/linear_move.h"

#include "common/rotation.h"
#include "protocol/bounds.h"

#include <float.h>

#define SAME_PLACE 0.0007 // Metres.
#define SAME_ANGLE (0.05 * RADIANS_PER_DEGREE)
#define EXACT_SLACK 0.0004 // How far an exact move may end off its mark, sideways and upwards each.
#define LOOSE_SLACK 0.01   // How far any other may, sideways.
#define LEAST_TRAVEL 0.001

// A move whose time has run out still takes this long, so that it is no jump.
#define CATCH_UP_SECONDS 0.1

#define LONGEST_MOVE_SECONDS 60.0
#define SHORTEST_MOVE_SECONDS 1e-5

static double progress(const struct linear_move *move, double now) {
    return max_of(0, (now - move->start) / (move->end - move->start));
}

vec3 move_position(const struct linear_move *move, double now) {
    if (now >= move->end)
        return move->to.position;
    return v3_lerp(move->from.position, move->to.position, progress(move, now));
}

// The server works in floats, and the C library's functions for those need no large tables in the cache.
static quat turn_part_way(quat from, quat to, double share) {
    quat change = quat_mul(to, quat_conjugate(from));
    vec3 axis = v3_scale(v3(change.x, change.y, change.z), change.w < 0 ? -1 : 1);
    double sine = v3_length(axis);
    float angle = atan2f((float)sine, (float)fabs(change.w)) * (float)share;
    axis = v3_scale(axis, sine > 1e-8 ? sinf(angle) / sine : share);
    return quat_normalize(quat_mul(quat_make(axis.x, axis.y, axis.z, cosf(angle)), from));
}

transform move_pose(const struct linear_move *move, double now) {
    if (now >= move->end)
        return move->to;
    return transform_make(move_position(move, now),
                          turn_part_way(move->from.rotation, move->to.rotation, progress(move, now)));
}

bool positions_match(vec3 a, vec3 b) {
    return v3_length2(v3_sub(a, b)) <= SAME_PLACE * SAME_PLACE;
}

bool rotations_match(quat a, quat b) {
    quat change = quat_mul(a, quat_conjugate(b));
    return v3_length2(v3(change.x, change.y, change.z)) <= SAME_ANGLE * SAME_ANGLE / 4;
}

// The gap between neighbouring floats around a coordinate.
static double float_spacing(double coordinate) {
    int exponent;
    frexp(max_of(fabs(coordinate), 1), &exponent);
    return ldexp(FLT_EPSILON, exponent - 1);
}

// Any slower, and a tick's progress along that coordinate could round to nothing.
static double least_speed(double coordinate, double tick) {
    return 1.25 * float_spacing(coordinate) / tick;
}

static vec3 round_to_floats(vec3 v) {
    volatile float x = (float)v.x, y = (float)v.y,
                   z = (float)v.z; // GCC 12 drops the rounding when it vectorises.
    return v3(x, y, z);
}

struct linear_move move_plan(transform from, transform to, double now, double duration, double tick,
                             bool exact) {
    vec3 start = from.position = round_to_floats(from.position), end = round_to_floats(to.position);
    double upward_speed = least_speed(max_of(fabs(start.z), fabs(end.z)), tick);
    double sideways_speed = least_speed(max_of(fabs(end.x), fabs(end.y)), tick);
    double sideways = v3_length(v3(end.x - start.x, end.y - start.y, 0));

    // Heights are small numbers with fine floats, so a turn on the spot travels along z alone.
    bool too_slow = v3_distance(start, end) < sideways_speed * duration;
    if (too_slow && sideways <= (exact ? EXACT_SLACK : LOOSE_SLACK))
        end = v3(start.x, start.y, end.z), sideways = 0;
    double least =
        exact ? max_of(EXACT_SLACK, float_spacing(end.z)) : max_of(LEAST_TRAVEL, upward_speed * duration);
    if (v3_distance(start, end) < least)
        end.z = (float)(end.z + (end.z >= start.z ? least : -least));

    double length = v3_distance(start, end);
    double speed = max_of(length / duration, max_of(upward_speed, sideways > 0 ? sideways_speed : 0));
    return (struct linear_move){from, transform_make(end, to.rotation), now, now + length / speed};
}

double move_speed(const struct linear_move *move) {
    return v3_distance(move->from.position, move->to.position) / (move->end - move->start);
}

static double degrees_towards(double y, double x) {
    return wrap_degrees(atan2f((float)y, (float)x) / RADIANS_PER_DEGREE);
}

vec3 exact_angles(quat rotation) {
    mat3 m = mat3_from_quat(rotation);
    double level = sqrt(m.y.x * m.y.x + m.y.y * m.y.y);
    // Where the heading is ill-defined any will do, because the last angle is taken from what it leaves.
    double cosine = level > 1e-9 ? m.y.y / level : 1, sine = level > 1e-9 ? -m.y.x / level : 0;
    return v3(degrees_towards(m.y.z, level),
              degrees_towards(cosine * m.z.x + sine * m.z.y, cosine * m.x.x + sine * m.x.y),
              degrees_towards(sine, cosine));
}

bool move_is_needed(const struct linear_move *current, const struct waiting_move *move, double now) {
    return !positions_match(current->to.position, move->target.position) ||
           !rotations_match(current->to.rotation, move->target.rotation) ||
           current->end > max_of(move->arrival, now) + CATCH_UP_SECONDS;
}

double move_seconds_left(const struct waiting_move *move, double now, bool late) {
    return max_of(move->arrival - now, min_of(move->duration, CATCH_UP_SECONDS) * (late ? 1 : 0.5));
}

bool pose_is_sane(vec3 position, quat rotation) {
    return v3_length2(position) < 100 * COORDINATE_LIMIT * COORDINATE_LIMIT &&
           fabs(quat_dot(rotation, rotation) - 1) < 0.01;
}

bool duration_is_sane(double seconds) {
    return seconds >= SHORTEST_MOVE_SECONDS && seconds <= LONGEST_MOVE_SECONDS;
}
