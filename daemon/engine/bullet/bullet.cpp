#include "daemon/engine/bullet/bullet.h"

#include <BulletCollision/CollisionShapes/btConvexInternalShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>

namespace {

btVector3 to_bullet(vec3 v) {
    return {v.x, v.y, v.z};
}

vec3 from_bullet(const btVector3 &v) {
    return v3(v.x(), v.y(), v.z());
}

// Shows Bullet one of our solids, with no margin, as seen from `origin`.
class Solid final : public btConvexInternalShape {
  public:
    Solid(bullet_solid solid, vec3 origin) : solid_(solid), origin_(origin) {
        m_shapeType = CUSTOM_CONVEX_SHAPE_TYPE;
        m_collisionMargin = 0;
    }

    btVector3 localGetSupportingVertexWithoutMargin(const btVector3 &direction) const override {
        return to_bullet(v3_sub(solid_.support(solid_.shape, from_bullet(direction)), origin_));
    }

    void batchedUnitVectorGetSupportingVertexWithoutMargin(const btVector3 *directions, btVector3 *points,
                                                           int count) const override {
        for (int i = 0; i < count; i++)
            points[i] = localGetSupportingVertexWithoutMargin(directions[i]);
    }

    // Bullet never moves these, so they are massless to it.
    void calculateLocalInertia(btScalar, btVector3 &inertia) const override {
        inertia.setZero();
    }

    const char *getName() const override {
        return "a3d";
    }

  private:
    bullet_solid solid_;
    vec3 origin_;
};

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
