// A thread for work that must not hold up the server. It gets none of the server's signals.
#pragma once

struct thread;

// NULL if none can be had.
struct thread *thread_start(void (*run)(void *context), void *context);

// Waits for its end, and frees it.
void thread_join(struct thread *thread);

// Lets it end by itself, and keeps the component's code loaded for good so that it can.
void thread_abandon(struct thread *thread);
