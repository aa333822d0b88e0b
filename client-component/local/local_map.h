// The daemon's baked map in this process, for the questions that need not cross the socket.
#pragma once

#include "world/ray.h"
#include "world/record_store.h"

// Maps the sealed copy that came with the greeting, or else reads the file that it names, if the checksum is
// the daemon's. Returns whether it is another map. Unless the session was resumed, every
// pointer into the old one is invalid even if it is not.
bool local_map_connected(const struct welcome *welcome);
void local_map_frame(const struct frame *frame);
void local_map_stop(void);

// Lets go of the map until the next greeting, when memory has run out.
void local_map_give_up(void);

// NULL if there is none.
const struct map *local_map(void);

// NULL with no map. records.c keeps them current.
struct record_store *local_records(void);

// How well those records match the daemon's.
enum record_trust {
    TRUST_NONE,       // They were never told for this map.
    TRUST_LAST_KNOWN, // They have this server's changes, but may lack the latest news.
    TRUST_CURRENT,
};
enum record_trust local_map_trust(void);
void local_map_set_trust(enum record_trust trust);

// The map, if its records are of any use; and the same only while the daemon does not answer.
const struct map *local_map_as_last_known(void);
const struct map *local_map_in_outage(void);

// The map, if it may answer in the daemon's place: the daemon is up, and has told all about the space.
const struct map *local_map_if_current(void);

// That map with its records, and no bodies.
struct query_world local_world(void);

// Whether any other shard is in the space.
bool space_has_peers(void);

// Whether the daemon is holding back what other shards wrote to bodies.
bool mirror_is_behind(void);
