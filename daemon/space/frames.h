// Turns a subscriber's dirty set into frames. Each frame is kept small, so that others are served in between.
#pragma once

#include "daemon/space/subscriber.h"

// Scratch memory, one for the daemon.
struct frame_parts;

struct frame_parts *frame_parts_create(void);
void frame_parts_destroy(struct frame_parts *parts);

// Sends one frame, if there is anything to tell and the peer has taken all that it was sent. The connection
// is woken if there is more.
void frames_offer(struct subscriber *subscriber);

// The same for every subscriber.
void frames_offer_all(struct space *space);

// The next two send a frame however slow the peer, and give true once no more are needed. Call them until
// then.

// For a ping: sends the prompt lane, every record and every event that there was at the `first` call, and
// a few frames more. A component forgets its record commands, and what it awaits, on the strength of this.
bool frames_catch_up(struct subscriber *subscriber, bool first);

// For an answer: sends the bodies of subscriber_want.
bool frames_introduce(struct subscriber *subscriber);
