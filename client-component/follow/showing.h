// Whether a body shows as a global object or to nearby players, and the object ids that the two share.
#pragma once

#include "client-component/follow/followers.h"

// A streamer object stays, and the mode counts once that is detached.
void showing_set_mode(struct follower *follower, const struct body *body, enum show_mode mode);

// A daemon has answered, which knows nothing yet of what shows nearby, and may be too old to learn.
void showing_daemon_changed(bool streams);

// Player objects take their ids from the global pool. So while bodies show nearby because that is full, this
// turns a few global objects a tick into nearby ones, until there are ids for them. It leaves alone those
// whose ids scripts know.
void showing_free_ids(void);
