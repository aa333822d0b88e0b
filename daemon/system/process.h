// What the daemon needs from the system as a process: its parent, its log, and a service manager.
#pragma once

#include "common/error.h"

// Keeps a broken socket from ending the process, and lets it open as many as the system allows.
void process_prepare(void);

// Makes the process stop when its parent, which has that id, is gone, and not at the signals of a
// terminal that the two share. False if the parent has gone already.
bool process_follow_parent(long id, struct error *error);

// Makes the calling thread give way at once to one that wakes, such as the loop or a game server, while
// keeping its share of the processor. Does nothing where the system cannot.
void process_mark_worker(void);

// The calling thread's id, and the processor time that it has used.
long process_thread_id(void);
double process_thread_seconds(void);

// Lowers the priority of a worker for the rest of its life, so that `count` such threads together compete for
// a processor like one ordinary thread at most.
void process_demote_thread(long id, size_t count);

// Call once the signal has a handler. From its first coming, the process has that long to end, whatever its
// threads are doing.
void process_bound_exit(int number, double seconds);

// 0 while the process can open another file or socket; else its limit on them.
unsigned long process_descriptors_used_up(void);

// Whether other users can read that file.
bool process_file_is_public(const char *path);

// Whether standard error goes to the journal; and whether a line can be written to it without waiting.
bool process_logs_to_journal(void);
bool process_log_is_ready(void);

// Tells the service manager, if there is one, lines such as "READY=1".
void process_notify(const char *state);

// How many seconds the service manager waits for "WATCHDOG=1", or 0.
double process_watchdog_interval(void);
