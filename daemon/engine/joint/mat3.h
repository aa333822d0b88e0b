// Arithmetic on 3 by 3 matrices: tensors of inertia, and the blocks of the joints' matrices.
#pragma once

#include "common/vec.h"

static inline mat3 mat3_diagonal(vec3 d) {
    return (mat3){{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}};
}

static inline vec3 diagonal_of(const mat3 *m) {
    return v3(m->x.x, m->y.y, m->z.z);
}

static inline void add_to_diagonal(mat3 *m, vec3 d) {
    m->x.x += d.x;
    m->y.y += d.y;
    m->z.z += d.z;
}

static inline mat3 mat3_scaled(const mat3 *m, double s) {
    return (mat3){v3_scale(m->x, s), v3_scale(m->y, s), v3_scale(m->z, s)};
}

static inline mat3 mat3_transposed(const mat3 *m) {
    return (mat3){{m->x.x, m->y.x, m->z.x}, {m->x.y, m->y.y, m->z.y}, {m->x.z, m->y.z, m->z.z}};
}

static inline mat3 mat3_product(const mat3 *a, const mat3 *b) {
    return (mat3){mat3_mul(a, b->x), mat3_mul(a, b->y), mat3_mul(a, b->z)};
}

// a times the transpose of b.
static inline mat3 mat3_product_transposed(const mat3 *a, const mat3 *b) {
    mat3 transposed = mat3_transposed(b);
    return mat3_product(a, &transposed);
}

// R T R^T, for a symmetric T. That of a box, a ball, a cylinder or a capsule is diagonal.
static inline mat3 in_world_axes(const mat3 *tensor, const mat3 *axes) {
    mat3 half = tensor->x.y == 0 && tensor->x.z == 0 && tensor->y.z == 0
                    ? (mat3){v3_scale(axes->x, tensor->x.x), v3_scale(axes->y, tensor->y.y),
                             v3_scale(axes->z, tensor->z.z)}
                    : mat3_product(axes, tensor);
    mat3 full = mat3_product_transposed(&half, axes);
    return (mat3){full.x, {full.x.y, full.y.y, full.y.z}, {full.x.z, full.y.z, full.z.z}};
}

// The inverse of a symmetric matrix that is positive or negative definite, by L D L^T of its lower half.
// `least` has its sign, and is what its pivots are known to reach; one that rounding has left short of that
// is raised.
static inline mat3 definite_inverse(const mat3 *m, vec3 least) {
    double sign = least.x > 0 ? 1 : -1;
    double p = sign / max_of(sign * m->x.x, sign * least.x), yx = m->x.y * p, zx = m->x.z * p;
    double q = sign / max_of(sign * (m->y.y - yx * m->x.y), sign * least.y);
    double rest = m->y.z - zx * m->x.y, zy = rest * q;
    double r = sign / max_of(sign * (m->z.z - zx * m->x.z - zy * rest), sign * least.z);
    double corner = yx * zy - zx, xz = corner * r, yz = -zy * r, xy = corner * yz - yx * q;
    return (mat3){{p + yx * yx * q + corner * xz, xy, xz}, {xy, q - zy * yz, yz}, {xz, yz, r}};
}
