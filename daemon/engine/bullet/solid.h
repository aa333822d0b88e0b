// Our solids as Bullet sees them. C++.
#pragma once

#include "daemon/engine/bullet/bullet.h"

#include <BulletCollision/CollisionShapes/btConvexInternalShape.h>

inline btVector3 to_bullet(vec3 v) {
    return {v.x, v.y, v.z};
}

inline vec3 from_bullet(const btVector3 &v) {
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
