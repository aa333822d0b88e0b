// Where one body is going: a small simulation of that body alone among the things near it, which keep their
// velocities. It only has to be right to a few centimetres for a fraction of a second.
#pragma once

#include "daemon/engine/plan/local_geometry.h"

enum { FORECAST_STEPS_LIMIT = 128 };

// How far a forecast may leave a body inside something. The corner of a box can be 1.7 times as deep.
#define FORECAST_DEPTH 0.009

// Of a step: no sample comes sooner after the last.
#define FORECAST_LEAST_SHARE 0.1

struct forecast_sample {
    double time; // A whole number of intervals, except at a touch that ends the forecast.
    transform pose;
    vec3 spin;
    vec3 turned; // The sum of the spins so far, times the interval: the turn with no whole turns left out.
    uint64_t cleared; // A bit for each plane that the body is known to be clear of.
};

struct forecast {
    double interval; // Seconds between samples.
    int last;        // The index of the last sample, from 1. Sample 0 is the present.
    bool cut_short;  // It ends before the steps that were asked for.
    struct forecast_sample samples[FORECAST_STEPS_LIMIT + 1];
};

struct forecast_request {
    const struct body *body;
    const struct shape *shape;
    vec3 acceleration; // All that acts on it in the open.
    bool thorough;     // See local_geometry_gather().
    double interval;
    int steps;
    int least_steps;     // For a body that stops sooner.
    double bounce_speed; // Slower impacts do not rebound.
    double hard_speed;   // It ends at the touch of an impact that would change the velocity by more,
    double touch_reach;  // unless that touch is in the first step and no further off than this.
};

// Also ends where the body stops, where it meets something that it cannot work out, and where it leaves the
// known geometry. That is left in `near`.
void forecast_run(struct forecast *forecast, struct local_geometry *near, const struct sim *sim,
                  const struct forecast_request *request);

// Its two ends, for another way of finding the samples. The first gives the steps for which `near` is known.
int forecast_begin(struct forecast *forecast, struct local_geometry *near, const struct sim *sim,
                   const struct forecast_request *request);
void forecast_end(struct forecast *forecast, struct local_geometry *near,
                  const struct forecast_request *request);
