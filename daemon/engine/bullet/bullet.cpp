#include "daemon/engine/bullet/solid.h"

#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>

bool bullet_penetration(bullet_solid a, bullet_solid b, vec3 near_point, vec3 guess, vec3 *normal,
                        vec3 *point) {
    const Solid first(a, near_point), second(b, near_point);
    const btTransform identity(btMatrix3x3(1, 0, 0, 0, 1, 0, 0, 0, 1), btVector3(0, 0, 0));
    btGjkEpaSolver2::sResults result;
    if (!btGjkEpaSolver2::Penetration(&first, identity, &second, identity, to_bullet(guess), result, false))
        return false;
    *normal = from_bullet(result.normal);
    *point = v3_add(from_bullet(result.witnesses[0]), near_point);
    return fabs(v3_length2(*normal) - 1) < 1e-6 && v3_finite(*point);
}
