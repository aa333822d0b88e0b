// The cheap stand-in for a body in a forecast, and its contacts with planes, by sequential impulses.
#pragma once

#include "daemon/engine/plan/local_geometry.h"

enum { PROXY_CORNERS_LIMIT = HULL_POINTS_LIMIT + NEAR_SUPPORTS_LIMIT };

// Its mass is 1. It touches planes only with its corners, which are balls of `radius`.
struct proxy_body {
    vec3 centre, velocity, spin;
    quat rotation;

    vec3 corners[PROXY_CORNERS_LIMIT]; // From the centre, in the body's axes.
    int corner_count;
    double radius, outer_radius;
    vec3 inverse_inertia; // About the body's axes.
    bool planar;

    // A cylinder's first corners move round its rims, to wherever they are lowest.
    vec3 rim_axis;
    double rim_radius, rim_half_height;
};

void proxy_make(struct proxy_body *proxy, const struct body *body, const struct shape *shape,
                const struct local_geometry *near);

struct proxy_response {
    bool near_plane; // It is within reach of one.
    bool touching, bounces;
    bool strikes;           // A contact that pushes is an impact.
    double velocity_change; // The change of velocity that the contacts make.
    double share;           // Of the step, that passes before the first of them that closes.
    vec3 travel, turning;   // The velocity and spin that bring it up to the planes by the end of the step.
};

struct proxy_step {
    double time, seconds;
    // A corner that closes no faster than `pressing` would make it, plus `impact_speed`, is only being
    // pressed on.
    vec3 pressing;
    double impact_speed;
    double bounce_speed;
};

// Changes the velocity and spin as the planes would over that step.
struct proxy_response proxy_collide(struct proxy_body *proxy, const struct local_geometry *near,
                                    const struct proxy_step *step);

// Lifts it out of the faces that it has sunk into. Gives a bit for each plane that it is then in front of, or
// no deeper behind than `depth`.
uint64_t proxy_depenetrate(struct proxy_body *proxy, const struct local_geometry *near, double time,
                           double depth);
