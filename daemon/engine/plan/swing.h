// The forecast of a body that has joints. Simulating it alone would say nothing, and its whole mechanism
// would cost too much. So it goes on as it has been going: round the axis that it spins about, with the
// accelerations of its last step, until one of its joints reaches a limit.
#pragma once

#include "daemon/engine/plan/forecast.h"

// In place of forecast_run(). It is given the body's velocity and spin of one interval ago, and takes no
// notice of the request's acceleration.
void forecast_swing(struct forecast *forecast, struct local_geometry *near, const struct sim *sim,
                    struct forecast_request request, vec3 last_velocity, vec3 last_spin);
