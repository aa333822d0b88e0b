// The body of a forecast, and its contacts with planes.
#pragma once

#include "daemon/plan/surroundings.h"

enum { TUMBLER_CORNERS_LIMIT = HULL_POINTS_LIMIT + NEAR_SUPPORTS_LIMIT };

// Its mass is 1. It touches planes only with its corners, which are balls of `radius`.
struct tumbler {
    vec3 centre, velocity, spin;
    quat rotation;

    vec3 corners[TUMBLER_CORNERS_LIMIT]; // From the centre, in the body's axes.
    int corner_count;
    double radius, outer_radius;
    vec3 inverse_inertia; // About the body's axes.
    bool planar;

    // A cylinder's first corners move round its rims, to wherever they are lowest.
    vec3 rim_axis;
    double rim_radius, rim_half_height;
};

void tumbler_make(struct tumbler *tumbler, const struct body *body, const struct shape *shape,
                  const struct surroundings *near);

struct tumbler_touch {
    bool touching;
    double jolt; // The change of velocity that an impact in this step makes.
    vec3 travel; // The velocity and spin that carry it through this step, up to the touch.
    vec3 turning;
};

// Changes the velocity and spin as the planes would over the `interval` seconds from `time` on.
struct tumbler_touch tumbler_collide(struct tumbler *tumbler, const struct surroundings *near, double time,
                                     double interval, double bounce_speed);

// A bit for each plane that it is in front of, or no deeper behind than `depth`.
uint64_t tumbler_planes_cleared(struct tumbler *tumbler, const struct surroundings *near, double time,
                                double depth);
