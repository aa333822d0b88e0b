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

// Empties the dirty set, however slow the peer.
void frames_send_all(struct subscriber *subscriber);

// Sends frames until the peer has heard of every body, so that an answer may name any of them.
void frames_introduce_bodies(struct subscriber *subscriber);

// A large space takes many frames to tell. These let a caller spread them over several turns: how many
// full frames the bodies that are new to the peer would make, and the sending of one.
size_t frames_for_new_bodies(const struct subscriber *subscriber, bool own_too);
void frames_send_one(struct subscriber *subscriber);
