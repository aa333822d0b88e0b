// Finds where a character can jump down from a ledge, hop up on to one, or climb a ladder.
#pragma once

#include "daemon/nav/mesh/field.h"

// Metres.
#define DROP_HEIGHT_LIMIT 4.0
#define HOP_HEIGHT_LIMIT 1.1

typedef ARRAY(struct recast_link) link_list;

// Those whose top is in the tile, ladders first, and no more than `limit`.
link_list links_find(const struct tile_field *field, size_t limit);
