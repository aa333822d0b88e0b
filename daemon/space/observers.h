// Peers that look at a space and are not its shards.
#pragma once

#include "daemon/space/space.h"

// Points the peer's queries at a space. With `frames`, it is sent everything in the space and then all that
// changes: players, vehicles and actors too, and every event. With `reports`, it is sent the move reports of
// the shards. If the space closes, a peer that gets frames is dismissed, and any other only leaves.
void observer_enter(struct space_peer *peer, struct space *space, bool frames, bool reports);

// Does nothing if it has no space.
void observer_leave(struct space_peer *peer);

// While there are more calls with true than with false, shards are asked to report every move.
void space_want_reports(struct space *space, bool wanted);

// Passes on what a shard did with its objects. A peer whose output is full misses it.
void observers_forward_reports(const struct shard *shard, const struct move_report *reports, size_t count);

// Call when its output has room again: tells it if it missed reports.
void observer_report_gap(struct space_peer *peer);
