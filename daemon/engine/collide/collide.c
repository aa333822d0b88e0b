#include "daemon/engine/collide/collide.h"

#include "daemon/engine/collide/support_face.h"

enum { ADVANCES_LIMIT = 16 };

double touch_advance(const struct convex *a, const struct convex *b, vec3 motion, double tolerance,
                     struct axis *axis) {
    double time = 0;
    for (int i = 0; i < ADVANCES_LIMIT && axis->distance > tolerance; i++) {
        double closing = -v3_dot(motion, axis->normal);
        if (closing * (1 - time) < axis->distance)
            return INFINITY;
        time += (axis->distance - tolerance / 4) / closing;
        struct convex moved = *a;
        moved.centre = v3_add_scaled(a->centre, motion, time);
        *axis = axis_between(&moved, b, INFINITY, tolerance);
    }
    return time;
}

// A contact ahead of time is a plane that the solver will not let the body cross. Taken where the solids are
// now, it would stop bodies that were going to miss, and send the others off at the wrong angle. So it is
// taken where they will meet.
bool touch_find(const struct convex *a, const struct convex *b, const struct approach *approach,
                struct touch *touch) {
    double travel2 = v3_length2(approach->motion), tolerance = approach->tolerance;
    struct axis axis = axis_between(a, b, approach->slack + sqrt(travel2), tolerance);
    double closing = -v3_dot(approach->motion, axis.normal);
    touch->normal = axis.normal;
    if (axis.distance > approach->slack + max_of(closing, 0))
        return false;

    struct convex moved;
    touch->time = 0;
    bool head_on =
        travel2 - closing * closing < 16 * tolerance * tolerance && axis.distance < approach->slack;
    if (axis.distance > tolerance && closing > axis.distance && !head_on) {
        struct axis ahead = axis;
        double time = touch_advance(a, b, approach->motion, tolerance, &ahead);
        if (time <= 1) {
            moved = *a;
            moved.centre = v3_add_scaled(a->centre, approach->motion, time);
            a = &moved;
            axis = ahead;
            touch->time = time;
        } else if (axis.distance > approach->swing) {
            return false;
        }
    }
    touch->normal = axis.normal;
    touch->on_face = axis.on_face;
    patch_between(a, b, &axis, tolerance, &touch->patch);
    if (touch->patch.count == 0 && axis.distance <= (axis.on_face ? -2 * tolerance : tolerance)) {
        // Corner to corner, or so deep that the facing sides have passed each other.
        vec3 arm = v3_sub(surface_support(a, v3_neg(axis.normal)), a->centre);
        touch->patch = (struct patch){1, {{arm, axis.distance}}};
    }
    return touch->patch.count > 0;
}
