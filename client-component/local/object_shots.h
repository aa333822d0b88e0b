// Tells scripts of the bullets that hit the objects of bodies.
#pragma once

#include "client-component/omp/server.h"

// Queues A3D_OnObjectShot if that object shows a body. It runs no script.
void object_shots_take(const struct server_bullet *bullet);
