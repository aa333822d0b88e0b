// Where two convex solids touch now, or will first touch within a step. Pure functions.
#pragma once

#include "daemon/engine/collide/clip.h"

struct approach {
    vec3 motion;      // Of a in this step, as seen from b.
    double swing;     // How much nearer turning can bring them.
    double slack;     // The swing, plus the gap at which a contact begins.
    double tolerance; // A gap this small is none.
};

struct touch {
    vec3 normal; // From b towards a.
    bool on_face;
    double time;        // The fraction of the motion at which the patch was taken.
    struct patch patch; // Its gaps are those at that time.
};

// False if they stay apart. `touch->normal` is set either way, and then shows that they do.
bool touch_find(const struct convex *a, const struct convex *b, const struct approach *approach,
                struct touch *touch);

// Moves `a` along `motion` until it is within `tolerance` of `b`. `axis` comes in as the one at the start,
// and goes out as the one at the returned fraction. Above 1 for a miss.
double touch_advance(const struct convex *a, const struct convex *b, vec3 motion, double tolerance,
                     struct axis *axis);
