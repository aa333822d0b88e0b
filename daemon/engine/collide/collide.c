#include "daemon/engine/collide/collide.h"

#include "daemon/engine/collide/support_face.h"

enum { ADVANCES_LIMIT = 16 };

double time_of_impact(const struct convex *a, const struct convex *b, vec3 motion, double tolerance,
                      struct separation *axis) {
    double time = 0;
    for (int i = 0; i < ADVANCES_LIMIT && axis->distance > tolerance; i++) {
        double closing = -v3_dot(motion, axis->normal);
        if (closing * (1 - time) < axis->distance)
            return INFINITY;
        time += (axis->distance - tolerance / 4) / closing;
        struct convex moved = *a;
        moved.centre = v3_add_scaled(a->centre, motion, time);
        *axis = find_separation_near(&moved, b, axis->normal, INFINITY, tolerance);
    }
    return time;
}

// A speculative contact is a plane that the solver will not let the body cross. Taken where the solids are
// now, it would stop bodies that were going to miss, and deflect the others wrongly. So it is taken where
// they meet.
bool collide(const struct convex *a, const struct convex *b, const struct approach *approach,
             struct collision *collision) {
    double travel2 = v3_length2(approach->motion), tolerance = approach->tolerance;
    struct separation axis =
        find_separation_near(a, b, approach->hint, approach->margin + sqrt(travel2), tolerance);
    double closing = -v3_dot(approach->motion, axis.normal);
    collision->normal = axis.normal;
    if (axis.distance > approach->margin + max_of(closing, 0))
        return false;

    struct convex moved;
    collision->time = 0;
    bool head_on =
        travel2 - closing * closing < 16 * tolerance * tolerance && axis.distance < approach->margin;
    if (axis.distance > tolerance && closing > axis.distance && !head_on) {
        struct separation ahead = axis;
        double time = time_of_impact(a, b, approach->motion, tolerance, &ahead);
        if (time <= 1) {
            moved = *a;
            moved.centre = v3_add_scaled(a->centre, approach->motion, time);
            a = &moved;
            axis = ahead;
            collision->time = time;
        } else if (axis.distance > approach->angular_margin) {
            return false;
        }
    }
    collision->normal = axis.normal;
    collision->on_face = axis.on_face;
    clip_contacts(a, b, &axis, tolerance, &collision->set);
    if (collision->set.count == 0 && axis.distance <= (axis.on_face ? -2 * tolerance : tolerance)) {
        // Corner to corner, or so deep that the facing sides have passed each other.
        vec3 arm = v3_sub(surface_support(a, v3_neg(axis.normal)), a->centre);
        collision->set = (struct contact_set){1, {{arm, axis.distance}}};
    }
    return collision->set.count > 0;
}
