// Vectors, rotations and boxes, in doubles, passed by value. Z is up; quaternions are the textbook kind.
#pragma once

#include <math.h>
#include <stdbool.h>

#define PI 3.14159265358979323846
#define RADIANS_PER_DEGREE (PI / 180.0)

typedef struct {
    double x, y, z;
} vec3;

typedef struct {
    double x, y, z, w;
} quat;

// The columns: where the local axes point.
typedef struct {
    vec3 x, y, z;
} mat3;

// Takes a local point v to position + rotation * v.
typedef struct {
    vec3 position;
    quat rotation;
} transform;

typedef struct {
    vec3 min, max;
} aabb;

// Unlike fmin and fmax, these compile to one instruction. They do not skip NaN.
static inline double min_of(double a, double b) {
    return a < b ? a : b;
}
static inline double max_of(double a, double b) {
    return a > b ? a : b;
}
static inline double clamp(double v, double low, double high) {
    return min_of(max_of(v, low), high);
}

static inline vec3 v3(double x, double y, double z) {
    vec3 v = {x, y, z};
    return v;
}
static inline vec3 v3_splat(double s) {
    return v3(s, s, s);
}
static inline vec3 v3_add(vec3 a, vec3 b) {
    return v3(a.x + b.x, a.y + b.y, a.z + b.z);
}
static inline vec3 v3_sub(vec3 a, vec3 b) {
    return v3(a.x - b.x, a.y - b.y, a.z - b.z);
}
static inline vec3 v3_mul(vec3 a, vec3 b) {
    return v3(a.x * b.x, a.y * b.y, a.z * b.z);
}
static inline vec3 v3_scale(vec3 a, double s) {
    return v3(a.x * s, a.y * s, a.z * s);
}
static inline vec3 v3_neg(vec3 a) {
    return v3(-a.x, -a.y, -a.z);
}
static inline vec3 v3_abs(vec3 a) {
    return v3(fabs(a.x), fabs(a.y), fabs(a.z));
}
static inline vec3 v3_min(vec3 a, vec3 b) {
    return v3(min_of(a.x, b.x), min_of(a.y, b.y), min_of(a.z, b.z));
}
static inline vec3 v3_max(vec3 a, vec3 b) {
    return v3(max_of(a.x, b.x), max_of(a.y, b.y), max_of(a.z, b.z));
}

// a + b * s
static inline vec3 v3_add_scaled(vec3 a, vec3 b, double s) {
    return v3(a.x + b.x * s, a.y + b.y * s, a.z + b.z * s);
}
static inline vec3 v3_lerp(vec3 a, vec3 b, double t) {
    return v3_add_scaled(a, v3_sub(b, a), t);
}
static inline double v3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline vec3 v3_cross(vec3 a, vec3 b) {
    return v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static inline double v3_length2(vec3 a) {
    return v3_dot(a, a);
}
static inline double v3_length(vec3 a) {
    return sqrt(v3_dot(a, a));
}
static inline double v3_distance(vec3 a, vec3 b) {
    return v3_length(v3_sub(a, b));
}
static inline double v3_get(vec3 a, int axis) {
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}
static inline bool v3_equal(vec3 a, vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
static inline bool v3_finite(vec3 a) {
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

// The zero vector stays zero.
static inline vec3 v3_normalize(vec3 a) {
    double length = v3_length(a);
    return length > 0 ? v3_scale(a, 1 / length) : a;
}

// The same direction, no longer than `limit`.
static inline vec3 v3_limit(vec3 a, double limit) {
    double length2 = v3_length2(a);
    return length2 > limit * limit ? v3_scale(a, limit / sqrt(length2)) : a;
}

static inline quat quat_make(double x, double y, double z, double w) {
    quat q = {x, y, z, w};
    return q;
}
static inline quat quat_identity(void) {
    return quat_make(0, 0, 0, 1);
}
static inline bool quat_equal(quat a, quat b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}
static inline quat quat_conjugate(quat q) {
    return quat_make(-q.x, -q.y, -q.z, q.w);
}
static inline double quat_dot(quat a, quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

// The zero quaternion becomes the identity.
static inline quat quat_normalize(quat q) {
    double length = sqrt(quat_dot(q, q));
    return length > 0 ? quat_make(q.x / length, q.y / length, q.z / length, q.w / length) : quat_identity();
}

// Turns by b, then by a.
static inline quat quat_mul(quat a, quat b) {
    return quat_make(
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
}

static inline vec3 quat_rotate(quat q, vec3 v) {
    vec3 axis = v3(q.x, q.y, q.z);
    vec3 t = v3_scale(v3_cross(axis, v), 2);
    return v3_add(v3_add_scaled(v, t, q.w), v3_cross(axis, t));
}

static inline vec3 quat_unrotate(quat q, vec3 v) {
    return quat_rotate(quat_conjugate(q), v);
}

static inline mat3 mat3_from_quat(quat q) {
    mat3 m = {{1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.w * q.z), 2 * (q.x * q.z - q.w * q.y)},
              {2 * (q.x * q.y - q.w * q.z), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z + q.w * q.x)},
              {2 * (q.x * q.z + q.w * q.y), 2 * (q.y * q.z - q.w * q.x), 1 - 2 * (q.x * q.x + q.y * q.y)}};
    return m;
}

static inline vec3 mat3_mul(const mat3 *m, vec3 v) {
    return v3_add_scaled(v3_add_scaled(v3_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}
static inline vec3 mat3_mul_transposed(const mat3 *m, vec3 v) {
    return v3(v3_dot(m->x, v), v3_dot(m->y, v), v3_dot(m->z, v));
}

static inline transform transform_make(vec3 position, quat rotation) {
    transform t = {position, rotation};
    return t;
}
static inline vec3 transform_point(transform t, vec3 local) {
    return v3_add(t.position, quat_rotate(t.rotation, local));
}
static inline vec3 transform_unpoint(transform t, vec3 world) {
    return quat_unrotate(t.rotation, v3_sub(world, t.position));
}
static inline transform transform_inverse(transform t) {
    return transform_make(transform_unpoint(t, v3_splat(0)), quat_conjugate(t.rotation));
}

// Applies b, then a.
static inline transform transform_mul(transform a, transform b) {
    return transform_make(transform_point(a, b.position), quat_mul(a.rotation, b.rotation));
}

static inline aabb aabb_make(vec3 min, vec3 max) {
    aabb box = {min, max};
    return box;
}

// Holds nothing; a union with it gives the other box.
static inline aabb aabb_empty(void) {
    return aabb_make(v3_splat(INFINITY), v3_splat(-INFINITY));
}
static inline aabb aabb_around(vec3 centre, vec3 half) {
    return aabb_make(v3_sub(centre, half), v3_add(centre, half));
}
static inline vec3 aabb_centre(aabb a) {
    return v3_scale(v3_add(a.min, a.max), 0.5);
}
static inline vec3 aabb_half(aabb a) {
    return v3_scale(v3_sub(a.max, a.min), 0.5);
}
static inline aabb aabb_union(aabb a, aabb b) {
    return aabb_make(v3_min(a.min, b.min), v3_max(a.max, b.max));
}
static inline aabb aabb_include(aabb a, vec3 point) {
    return aabb_make(v3_min(a.min, point), v3_max(a.max, point));
}
static inline aabb aabb_grow(aabb a, double by) {
    return aabb_make(v3_sub(a.min, v3_splat(by)), v3_add(a.max, v3_splat(by)));
}

// All that the box covers while it travels by `by`.
static inline aabb aabb_sweep(aabb a, vec3 by) {
    return aabb_union(a, aabb_make(v3_add(a.min, by), v3_add(a.max, by)));
}

static inline bool aabb_overlaps(aabb a, aabb b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

static inline bool aabb_contains(aabb outer, aabb inner) {
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           inner.max.x <= outer.max.x && inner.max.y <= outer.max.y && inner.max.z <= outer.max.z;
}

// The box around the eight turned corners.
static inline aabb aabb_transform(aabb a, transform t) {
    mat3 m = mat3_from_quat(t.rotation);
    mat3 reach = {v3_abs(m.x), v3_abs(m.y), v3_abs(m.z)};
    return aabb_around(v3_add(t.position, mat3_mul(&m, aabb_centre(a))), mat3_mul(&reach, aabb_half(a)));
}
