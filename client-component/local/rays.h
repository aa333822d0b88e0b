// Rays, answered in this process where the mirror proves that the daemon would say the same, and from
// the last known state while the daemon does not answer.
#pragma once

#include "protocol/records.h"

// Each is false if the daemon was needed and gave no answer. A ray that is not finite misses.
bool ask_ray(const struct ray_query *query, struct hit *hit);

// These two ask the daemon first, and take finite rays only. The list lasts until the next query.
bool ask_identity(const struct ray_query *query, struct identified_hit *answer);
bool ask_all_hits(const struct ray_all_query *query, struct hit_list *answer);

// These take finite numbers only.
bool ask_sweep(const struct sweep_query *query, struct hit *hit);
bool ask_enclosure(const struct enclosure_query *query, struct hit *hit);

// For a ray that the daemon has failed to answer. While it is away, players see each body where the mirror
// has it, so that is where it counts. False, and the query has failed, if a body of unknown form may be hit.
bool cast_in_outage(vec3 from, vec3 to, const struct query_filter *filter, bool any, struct hit *nearest);

// Fills in a row for each segment.
bool ask_rays(const struct segment *segments, size_t count, const struct query_filter *filter, bool any,
              struct hit_row *rows);

struct ray_counts {
    uint32_t local, remote;
};

// Since the start; they wrap round.
struct ray_counts ray_counts(void);
