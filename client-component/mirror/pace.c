#include "client-component/mirror/pace.h"

#define PLAYBACK_SHARE (1.0 / 20)

// After a longer pause it starts afresh, and its first step is taken to have lasted FIRST_STEP_SECONDS.
#define PAUSE_SECONDS 0.25
#define FIRST_STEP_SECONDS 0.1

#define MEMORY_SECONDS 0.15 // The velocity is an average over about this long.

// Positions are read once a step and change on another clock, so a single step's speed is this uncertain.
#define SPEED_RATIO 2.5
#define LEAST_COSINE 0.7

enum { STEADY_STEPS = 2 };

static bool speeds_agree(vec3 a, vec3 b) {
    double first = v3_length(a), second = v3_length(b);
    return first < second * SPEED_RATIO && second < first * SPEED_RATIO;
}

void pace_note(struct pace *pace, vec3 step, double seconds) {
    bool paused = seconds > PAUSE_SECONDS;
    vec3 velocity = v3_scale(step, 1 / (paused ? FIRST_STEP_SECONDS : max_of(seconds, 0.001)));
    bool alike = !paused && speeds_agree(velocity, pace->latest) &&
                 v3_dot(v3_normalize(velocity), v3_normalize(pace->latest)) > LEAST_COSINE;
    double kept = 1 / (1 + seconds / MEMORY_SECONDS);
    pace->steady = alike ? pace->steady + (pace->steady < STEADY_STEPS) : 0;
    pace->way = alike ? v3_add_scaled(step, pace->way, kept) : v3_splat(0);
    pace->seconds = alike ? seconds + pace->seconds * kept : 0;
    pace->latest = velocity;
}

vec3 pace_velocity(struct pace *pace, vec3 reported, double fastest) {
    vec3 played = v3_scale(reported, PLAYBACK_SHARE);
    if (pace->steady == 0 || pace->seconds <= 0)
        return pace->walks && speeds_agree(reported, pace->latest) ? reported : played;
    vec3 measured = v3_scale(pace->way, 1 / pace->seconds);
    if (v3_dot(reported, measured) > 0 &&
        (speeds_agree(reported, measured) || speeds_agree(played, measured))) {
        pace->walks = speeds_agree(reported, measured);
        return pace->walks ? reported : played;
    }
    return pace->steady == STEADY_STEPS && v3_length(measured) <= fastest ? measured : v3_splat(0);
}
