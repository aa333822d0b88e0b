#include "daemon/engine/bullet/solid.h"

#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>

namespace {

btTransform identity() {
    return btTransform(btMatrix3x3(1, 0, 0, 0, 1, 0, 0, 0, 1), btVector3(0, 0, 0));
}

bool take_result(const btGjkEpaSolver2::sResults &result, vec3 origin, bullet_gap *gap) {
    *gap = {result.distance, from_bullet(result.normal), v3_add(from_bullet(result.witnesses[0]), origin)};
    return fabs(v3_length2(gap->normal) - 1) < 1e-6 && v3_finite(gap->point);
}

} // namespace

bool bullet_distance(bullet_solid a, bullet_solid b, vec3 near_point, vec3 guess, bullet_gap *gap) {
    const Solid first(a, near_point), second(b, near_point);
    btGjkEpaSolver2::sResults result;
    return btGjkEpaSolver2::Distance(&first, identity(), &second, identity(), to_bullet(guess), result) &&
           take_result(result, near_point, gap);
}

bool bullet_depth(bullet_solid a, bullet_solid b, vec3 near_point, vec3 guess, bullet_gap *gap) {
    const Solid first(a, near_point), second(b, near_point);
    btGjkEpaSolver2::sResults result;
    return btGjkEpaSolver2::Penetration(&first, identity(), &second, identity(), to_bullet(guess), result,
                                        false) &&
           take_result(result, near_point, gap);
}
