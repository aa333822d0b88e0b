#include "daemon/engine/bullet/joint_rows.h"

#include "daemon/engine/bullet/solid.h"

#include <BulletDynamics/ConstraintSolver/btHingeConstraint.h>
#include <BulletDynamics/ConstraintSolver/btPoint2PointConstraint.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

namespace {

// A constraint must be made with bodies, but is given their poses with each call and then only reads them. So
// one serves all. Making it writes a global of Bullet's, which a local static does once and under a lock.
btRigidBody &any_body() {
    static btRigidBody body(0, nullptr, nullptr);
    return body;
}

// Where Bullet writes its rows. It leaves out the entries that are zero.
template <int count> struct Rows {
    enum { WIDTH = 4 }; // It writes whole btVector3s.
    btScalar linear_a[count][WIDTH] = {}, linear_b[count][WIDTH], angular_a[count][WIDTH],
             angular_b[count][WIDTH], error[count][WIDTH], unused[count][WIDTH];

    btTypedConstraint::btConstraintInfo2 info() {
        return {1,      1,       *linear_a, *angular_a, *linear_b, *angular_b, WIDTH,
                *error, *unused, *unused,   *unused,    1,         1};
    }

    static mat3 columns(const btScalar (*rows)[WIDTH]) {
        return {v3(rows[0][0], rows[0][1], rows[0][2]), v3(rows[1][0], rows[1][1], rows[1][2]),
                v3(rows[2][0], rows[2][1], rows[2][2])};
    }

    // Bullet gives the velocity that would undo the error.
    void copy(int first, joint_rows *rows) const {
        rows->linear = columns(linear_a + first);
        rows->angular[0] = columns(angular_a + first);
        rows->angular[1] = columns(angular_b + first);
        rows->error = v3(-error[first][0], -error[first + 1][0], -error[first + 2][0]);
    }
};

btTransform shifted(vec3 by) {
    return btTransform(btMatrix3x3(1, 0, 0, 0, 1, 0, 0, 0, 1), to_bullet(by));
}

btTransform frame_at(const mat3 &axes, vec3 arm) {
    const vec3 x = axes.x, y = axes.y, z = axes.z;
    return btTransform(btMatrix3x3(x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z), to_bullet(arm));
}

} // namespace

void bullet_point_rows(const vec3 arms[2], vec3 apart, joint_rows *point) {
    btRigidBody &body = any_body();
    btPoint2PointConstraint constraint(body, body, to_bullet(arms[0]), to_bullet(arms[1]));
    Rows<3> rows;
    btTypedConstraint::btConstraintInfo2 info = rows.info();
    constraint.getInfo2NonVirtual(&info, shifted(v3_splat(0)), shifted(apart));
    rows.copy(0, point);
}

void bullet_hinge_rows(const vec3 arms[2], vec3 apart, const mat3 frames[2], joint_rows *point,
                       joint_rows *turn) {
    btRigidBody &body = any_body();
    btHingeConstraint constraint(body, body, frame_at(frames[0], arms[0]), frame_at(frames[1], arms[1]));
    // Only a motor makes it give the sixth row.
    constraint.enableAngularMotor(true, 0, 0);
    Rows<6> rows;
    btTypedConstraint::btConstraintInfo2 info = rows.info();
    const btVector3 still(0, 0, 0);
    constraint.getInfo2Internal(&info, shifted(v3_splat(0)), shifted(apart), still, still);
    rows.copy(0, point);
    rows.copy(3, turn);
    turn->error.z = 0;
}
