// The life of a space: it opens, is frozen while its shards rebuild it, and closes.
#pragma once

#include "daemon/space/space.h"

struct space *space_open(struct space_set *set, const char *name, bool shared);

// Call once it has no shards. Its observers are sent away, and its step is abandoned.
void space_close(struct space *space);

// Notes the shards that a returning one expects, if the space is new enough that they may still come.
void space_await(struct space *space, const uint32_t *identities, size_t count);

// Freezes or thaws it, after a change in who is rebuilding or awaited.
void space_review_freeze(struct space *space);
