// The rotation of a body that no torque acts on, by Euler's equations.
#pragma once

#include "common/vec.h"

// Besides the number of the one axis about which a body's inertia is round.
enum { SYMMETRY_NONE = 3, SYMMETRY_FULL };

// In the body's axes, for any mass.
struct inertia {
    int symmetry;
    mat3 tensor, inverse;
};

// The tensor must be symmetric and positive.
struct inertia inertia_make(mat3 tensor);

// Advances the rotation and the spin, which is about the world's axes. Keeps the energy and the angular
// momentum.
void tumble(const struct inertia *inertia, double step, quat *rotation, vec3 *spin);
