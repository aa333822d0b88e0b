// A child process whose output we read. Nothing here waits, or touches the server's signals or its other
// children.
#pragma once

#include "common/error.h"

struct process;

// The daemon's file in the server's folder.
extern const char process_daemon_file[];

unsigned long process_own_id(void);

// `arguments` starts with the program's path and ends with NULL. The child inherits no descriptor. On
// failure the error says what to do.
struct process *process_start(const char *const *arguments, struct error *error);

// What it has printed since the last call; 0 if nothing.
size_t process_read(struct process *process, char *text, size_t size);

// True once it has ended and left nothing behind. `status` is its exit status, or minus the signal.
bool process_has_ended(struct process *process, int *status);

// Asks it to end, or with `force` gives it no choice.
void process_end(struct process *process, bool force);

void process_free(struct process *process);
