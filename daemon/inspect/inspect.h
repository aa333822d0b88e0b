// The requests that a3dctl makes, and what their handlers share. Until a peer asks, none of it runs.
#pragma once

#include "daemon/space/space.h"
#include "world/explain.h"

// The body with that handle; or NULL, having refused the request.
const struct stored_body *requested_body(const struct request *request, const struct space *space,
                                         uint64_t handle);

struct shard_names shard_names_of(const struct space *space);

request_handler handle_status, handle_watch, handle_read_map, handle_stop_recording;

// For a request about the space that its peer has picked.
typedef void space_handler(const struct request *request, struct space *space);
space_handler handle_find_bodies, handle_inspect, handle_contacts, handle_explain_ray, handle_read_model;
space_handler handle_spawn, handle_write, handle_pace, handle_record, handle_viewers;
space_handler handle_find_joints, handle_joint_load;

// Call when the connection of a peer that has a recorder ends.
void recorder_lose_peer(struct recorder *recorder);

// Serves the metrics at the address in the settings. NULL with the cause.
struct http_server *metrics_listen(struct space_set *spaces, struct error *error);
