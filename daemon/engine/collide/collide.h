// Where two convex solids touch now, or will first touch within a step. Pure functions.
#pragma once

#include "daemon/engine/collide/clip.h"

struct approach {
    vec3 motion;           // Of a in this step, as seen from b.
    double angular_margin; // How much nearer turning can bring them.
    double margin;         // The angular margin, plus the gap at which a contact begins.
    double tolerance;      // A gap this small is none.
    vec3 hint;             // The normal of the last step, or zero.
};

struct collision {
    vec3 normal; // From b towards a.
    bool on_face;
    double time;            // The fraction of the motion at which the contacts were found.
    struct contact_set set; // Its gaps are those at that time.
};

// False if they stay apart. `collision->normal` is set either way, and is then a separating axis.
bool collide(const struct convex *a, const struct convex *b, const struct approach *approach,
             struct collision *collision);

// Conservative advancement: moves `a` along `motion` until it is within `tolerance` of `b`. `axis` comes in
// as the one at the start, and goes out as the one at the returned fraction. Above 1 for a miss.
double time_of_impact(const struct convex *a, const struct convex *b, vec3 motion, double tolerance,
                      struct separation *axis);
