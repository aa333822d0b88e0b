// The game's Euler angles, and arcs between rotations.
#pragma once

#include "common/vec.h"

// Angles are degrees, as CreateObject takes them: R = Rz * Rx * Ry.
quat quat_from_euler(vec3 degrees);

// The angles that open.mp would report: each in [0, 360), also once rounded to a float. When the
// model points straight up or down, ry and rz share the turn equally.
vec3 quat_to_euler(quat q);

// Into [0, 360), also once rounded to a float.
double wrap_degrees(double degrees);

// A turn is an axis whose length is the angle in radians.
quat quat_from_turn(vec3 turn);

// The shortest turn that gives `q`: at most pi long.
vec3 quat_to_turn(quat q);

// The shortest turn, about the world's axes, that takes `from` to `to`.
vec3 quat_turn_between(quat from, quat to);

// Along the shortest arc at a steady rate; `t` is 0 at `from` and 1 at `to`.
quat quat_slerp(quat from, quat to, double t);
