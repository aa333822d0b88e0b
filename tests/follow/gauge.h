// Watches a rig as a player would, frame by frame, and compares each object on the screen with its body.
#pragma once

#include "tests/follow/rig.h"
#include "tests/follow/screen.h"
#include "tests/follow/traffic.h"

// Out of step with both the simulation and the server's ticks.
#define GAUGE_FRAME_SECONDS (1 / 59.3)

struct spread {
    double median, p99, worst;
};

typedef ARRAY(double) samples;

// Also frees them.
struct spread spread_of(samples *values);

// Between two steps a body is taken to move evenly. A character stays where its last tick left it.
struct drawn body_at(const struct rig_body *record, double time);

struct view {
    // Over the frames in which the body is awake or has been asleep for under a fifth of a second, so that
    // sleepers do not flatter the percentiles.
    struct spread distance, degrees;
    double depth; // The deepest that an object on screen got into the ground or a static box.
};

struct reading {
    struct traffic traffic;
    struct view views[2];               // With no latency, and with 100 ms.
    double end_depth;                   // The same as `depth`, for the targets of moves.
    double body_depth;                  // And for the bodies themselves.
    double rest_distance, rest_degrees; // The worst, a fifth of a second after falling asleep.
    double awake;                       // The mean number of bodies.
    size_t frames, rests;
};

struct gauge;

// Takes the rig's `on_step`. The ground is level, at `ground`. What happens before `from` is left out.
struct gauge *gauge_start(double ground, double from);

// Also frees the gauge.
struct reading gauge_finish(struct gauge *gauge);

// How deep a ball or a box, drawn there, is in an upright box that lies along the world's axes.
double depth_in_block(const struct shape_spec *shape, struct drawn drawn, aabb block);
