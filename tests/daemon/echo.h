// The least that a trip across a Unix socket can cost.
#pragma once

#include "protocol/socket.h"

#include <sys/types.h>

// A process that does nothing but send back what it gets, until its one peer hangs up.
struct socket *start_echo(pid_t *process);

// Seconds that one short message takes there and back.
double time_echo(struct socket *echo);
