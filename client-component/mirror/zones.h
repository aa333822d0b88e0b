// Who is inside this shard's zones, as far as its scripts were told. A rebuilt space starts from that, so no
// crossing is reported twice.
#pragma once

#include "client-component/mirror/mirror.h"

enum { ZONE_MEMBERS_LIMIT = 1 << 20 };

// Notes a crossing. False if it is no news.
bool zones_enter(const struct mirror_body *zone, const struct mirror_body *body);
bool zones_leave(const struct mirror_body *zone, const struct mirror_body *body);

// Logs COMMAND_INSIDE for each pair.
void zones_rebuild(void);

void zones_stop(void);
