// The life of a shard: it joins, may be away for a while and resume, and goes.
#pragma once

#include "daemon/space/space.h"

// Gives the peer the shard that `hello` resumes, or else a new one. Returns false if a limit
// forbids it, or, having called peer_retry, if it must wait for the bodies of a predecessor to go.
bool shard_join(struct space_peer *peer, const struct hello *hello, bool *resumed, struct error *error);

// Keeps a place in a new space for a shard of another, which is about to be disconnected and will rebuild.
void shard_expect(struct space *space, const struct shard *old);

// Its connection has ended. Its players, vehicles and actors go, and the grace period begins.
void shard_disconnect(struct shard *shard);

// Takes it and all that it owns out of its space, which closes if no other is left. Many bodies go a
// slice at a time, and the shard stays in the list until they have.
void shard_remove(struct shard *shard);

// Closes a space with all its shards.
void shard_remove_all(struct space *space);

// Call after a batch. A shard of a shared space that has players there and falls silent is disconnected.
void shard_watch_for_stall(struct shard *shard);

// Applies a batch from a connected shard. False if it stopped for others to have their turn, or
// after peer_retry: call it again with the same batch. `finite` says that no number in it is NaN or infinite.
bool shard_take_batch(struct shard *shard, const struct batch *batch, bool finite);
