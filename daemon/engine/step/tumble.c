#include "daemon/engine/step/tumble.h"

#include "daemon/engine/step/dynamics.h"

// Moments that differ by less than this share of the least count as equal.
#define SAME_MOMENT 1e-4

// Radians in one substep. With more than the limit of substeps, which takes a very low rate, the body keeps
// its axis.
#define SUBSTEP_TURN 0.2
enum { SUBSTEPS_LIMIT = 32, ROUNDS_LIMIT = 10 };

static int symmetry_of(mat3 m) {
    double small = SAME_MOMENT * min_of(m.x.x, min_of(m.y.y, m.z.z));
    if (fabs(m.x.y) + fabs(m.x.z) + fabs(m.y.z) > small)
        return SYMMETRY_NONE;
    bool about_x = fabs(m.y.y - m.z.z) < small, about_y = fabs(m.x.x - m.z.z) < small;
    if (about_x || about_y)
        return about_x && about_y ? SYMMETRY_FULL : about_y;
    return fabs(m.x.x - m.y.y) < small ? 2 : SYMMETRY_NONE;
}

struct inertia inertia_make(mat3 tensor) {
    mat3 m = tensor;
    // The inverse of a symmetric matrix: its cofactors over its determinant.
    double scale = 1 / v3_dot(m.x, v3_cross(m.y, m.z));
    mat3 inverse = {v3_scale(v3_cross(m.y, m.z), scale), v3_scale(v3_cross(m.z, m.x), scale),
                    v3_scale(v3_cross(m.x, m.y), scale)};
    return (struct inertia){symmetry_of(m), m, inverse};
}

// The symmetric top, in closed form: its axis goes round the angular momentum at a steady rate, while it
// turns about that axis at another.
static void precess(const struct inertia *inertia, double step, quat *rotation, vec3 *spin) {
    int k = inertia->symmetry;
    vec3 axis = v3(k == 0, k == 1, k == 2),
         moments = v3(inertia->tensor.x.x, inertia->tensor.y.y, inertia->tensor.z.z);
    vec3 before = quat_rotate(*rotation, axis);
    double own = v3_dot(*spin, before) * (1 - v3_get(moments, k) / v3_get(moments, (k + 1) % 3));
    vec3 precession = v3_add_scaled(*spin, before, -own);
    *rotation = integrate_rotation(*rotation, v3_scale(before, own * step), false);
    *rotation = integrate_rotation(*rotation, v3_scale(precession, step), false);
    *spin = v3_add_scaled(precession, quat_rotate(*rotation, axis), own);
}

// The implicit midpoint rule for I dw/dt = (I w) x w. It keeps every quadratic invariant, and the energy and
// the square of the angular momentum are two. Returns the spin in the middle of the step.
static vec3 midpoint_spin(const struct inertia *inertia, vec3 spin, double step) {
    vec3 middle = spin;
    for (int round = 0; round < ROUNDS_LIMIT; round++) {
        vec3 torque = v3_cross(mat3_mul(&inertia->tensor, middle), middle), last = middle;
        middle = v3_add_scaled(spin, mat3_mul(&inertia->inverse, torque), step / 2);
        if (v3_length2(v3_sub(middle, last)) <= 1e-20 * v3_length2(spin))
            break;
    }
    return middle;
}

void tumble(const struct inertia *inertia, double step, quat *rotation, vec3 *spin) {
    if (inertia->symmetry != SYMMETRY_NONE && inertia->symmetry != SYMMETRY_FULL) {
        precess(inertia, step, rotation, spin);
        return;
    }
    double substeps = inertia->symmetry == SYMMETRY_FULL ? 0 : ceil(v3_length(*spin) * step / SUBSTEP_TURN);
    if (substeps == 0 || substeps > SUBSTEPS_LIMIT) {
        *rotation = integrate_rotation(*rotation, v3_scale(*spin, step), false);
        return;
    }
    vec3 local = quat_unrotate(*rotation, *spin);
    for (int i = 0; i < substeps; i++) {
        vec3 middle = midpoint_spin(inertia, local, step / substeps);
        *rotation =
            integrate_rotation(*rotation, quat_rotate(*rotation, v3_scale(middle, step / substeps)), false);
        local = v3_sub(v3_scale(middle, 2), local);
    }
    *spin = quat_rotate(*rotation, local);
}
