// What the files of daemon/inspect/ share. Until a peer asks for something, none of it runs.
#pragma once

#include "daemon/space/scene.h"
#include "daemon/space/space.h"
#include "daemon/space/stepper.h"
#include "world/explain.h"

enum {
    PEER_JOBS_LIMIT = 16, // Requests of one peer that wait for a worker.
    PACE_STEPS_LIMIT = 100000,
};

// A connection's `inspection`.
struct peer_inspection {
    struct space *haunting; // Whose ghosts it is sent, or NULL.
    bool missed_ghosts;
    struct recorder *recorder;
    unsigned jobs;
};

// A space's `inspection`.
struct space_inspection {
    ARRAY(struct connection *) ghost_watchers;
    struct recorder *recorder;
};

// Made on first use.
struct peer_inspection *inspection_of_peer(struct connection *connection);
struct space_inspection *inspection_of_space(struct space *space);

// The space that a request is about; or NULL, having refused the request.
struct space *requested_space(const struct request *request);

// The body with that handle; or NULL, having refused the request.
const struct scene_body *requested_body(const struct request *request, const struct space *space,
                                        uint64_t handle);

struct shard_names shard_names_of(const struct space *space);

// A request that waits for a worker. Put it first in a larger struct if the job needs more.
struct deferred {
    struct job job;
    struct request request;
    struct space *space;
    void (*answer)(struct deferred *deferred); // Called only if the job ran and the peer is still there.
};

// `size` bytes of zeros, which are freed after the answer; or NULL, having refused the request. Set `job.run`
// and `answer`, then give the job to stepper_run.
void *deferred_create(const struct request *request, struct space *space, size_t size);

// status.c
typedef ARRAY(struct shard_status) shard_status_list;

struct census {
    struct daemon_status status;
    ARRAY(struct space_status) spaces;
    shard_status_list shards;
};

typedef bool space_test(const void *context, const struct space *space);

// Good until the loop runs on.
void census_take(struct census *census, const struct daemon *daemon, space_test *is_visible,
                 const void *context);
void census_free(struct census *census);
void reply_space_status(const struct request *request, const struct space *space);
request_handler handle_status;

// watch.c
request_handler handle_watch, handle_read_map, handle_read_model;
void ghosts_forward(void *context, struct shard *shard, const struct move_report *reports, size_t count);
void ghosts_resume(void *context, struct connection *connection);
void ghosts_stop(struct connection *connection);

// bodies.c, ray.c and admin.c
request_handler handle_find_bodies, handle_inspect, handle_contacts, handle_explain_ray;
request_handler handle_spawn, handle_write, handle_pace;

// recorder.c
request_handler handle_record, handle_stop_recording;
void recorder_lose_peer(struct recorder *recorder);
void recorder_lose_space(struct recorder *recorder);

// metrics.c. NULL with the cause.
struct http_server *metrics_listen(struct daemon *daemon, struct error *error);
