// The a3dd that a server with no `daemon` setting runs for itself. Its output goes to the server's log.
#pragma once

#include <stdbool.h>

// Copies its output, notices its end, and starts it when `wanted`. Each problem is logged once.
void private_daemon_tick(double now, bool wanted);

// It does not run, and its last start failed, so waiting for it is pointless.
bool private_daemon_has_failed(void);

// It has greeted us: from here on, a problem is news again.
void private_daemon_answered(void);

// For one that hangs. It is started again.
void private_daemon_kill(void);

// Ends it, within about three seconds whatever it does.
void private_daemon_stop(void);
