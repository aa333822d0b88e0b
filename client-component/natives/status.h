// What the natives for statistics need to be told.
#pragma once

// Time that the server's thread spent on physics, for A3D_GetStats.
void status_add_seconds(double seconds);
