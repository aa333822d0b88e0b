// The one way to do slow work for a space: `run` on a worker, then `finish` on the loop thread. The peer may
// go and the space may close meanwhile. The space stays in memory until its last job has ended, and with it
// every shape and model that it has handed out.
#pragma once

#include "daemon/space/space.h"

// Unfinished jobs. Past these, a request is refused.
enum { PEER_JOBS_LIMIT = 16, SPACE_JOBS_LIMIT = 1024 };

// Put it first in a struct that holds the work's input and output.
struct job {
    union {
        struct task task;
        struct engine_task engine_task;
    };
    const struct job_type *type;
    struct space *space;
    bool answers;           // Whether the request is the job's to answer.
    struct request request; // If it has one; without params. Answering a peer that has gone does nothing.
};

// Any of the functions may be NULL.
struct job_type {
    size_t size; // Of that struct.

    // If set, the peer's further messages wait for the job, so that they see what it did.
    bool holds_peer;

    // If set, `run` may use the state, but for its models; all else that uses the space waits. Create such a
    // job only if job_may_borrow.
    bool borrows_state;

    // If set, the job runs between two steps, also in a space that is idle, paused or frozen, after every
    // write so far and the steps that stepper_advance owes. If not, it runs beside the steps.
    bool needs_engine;

    // On the loop thread, before `run`. With `needs_engine`, the state now holds just what the engine will.
    void (*prepare)(struct job *job);
    // On a worker, so it may touch nothing of the space that it has not borrowed. `worker` is NULL without
    // `needs_engine`.
    void (*run)(struct job *job, struct worker_context *worker);
    // On the loop thread; it answers the request. If the space has closed, the request is refused instead.
    void (*finish)(struct job *job);
    // Last, and always, even if `run` was not called: frees what the struct points at.
    void (*release)(struct job *job);

    enum task_weight weight; // A first guess, for a job that runs beside the steps.
};

// The struct, zeroed but for its job; or NULL, having refused the request. Fill it in, then start it. With no
// `request` it never fails, so the caller must bound such jobs. The space must be open.
void *job_create(const struct job_type *type, struct space *space, const struct request *request);

// `finish` is never called from within this. The job frees itself.
void job_start(struct job *job);

// Like job_create, for work that a message needs first: the job holds the peer and answers nothing. It never
// fails, because a peer that is held starts no other. `peer` may be NULL.
void *job_create_for(const struct job_type *type, struct space *space, struct space_peer *peer);

// The peer, or NULL if there is none or it has gone.
struct space_peer *job_peer(const struct job *job);

// False while the state is lent, and for a moment after, so that borrowers cannot shut the rest out.
bool job_may_borrow(const struct space *space);
