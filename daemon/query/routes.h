// Answers the requests about routes: at once where that is quick, and else on a worker.
#pragma once

#include "daemon/space/space.h"

// `scratch` is the loop thread's.
void routes_serve(struct route_scratch *scratch, const struct request *request);
