// Says in words what a thing is, who made it, and why something passes through it. The daemon and the viewer
// share these, so a recording is explained as a live space is.
#pragma once

#include "map/lookup/removals.h"
#include "world/command.h"

struct phrase {
    char text[200];
};

// Gives the name of the shard with that identity, or NULL.
struct shard_names {
    const char *(*find)(const void *context, uint32_t identity);
    const void *context;
};

// "object 12", "player 3".
struct phrase name_body(enum body_kind kind, int32_t id);

// "static 3", "map model 1000", "water".
struct phrase name_party(struct party party);

// "filterscript 2 of shard main".
struct phrase name_maker(const struct body *body, struct shard_names names);

// What goes along a way: a body, or with none a ray.
struct traveller {
    const struct body *body;
    int32_t world, interior;
};

// Each is empty if the thing stops the traveller.
struct phrase why_passes_body(struct traveller traveller, const struct body *other);
struct phrase why_passes_placement(struct traveller traveller, const struct map *map,
                                   const struct map_removals *removals, uint32_t placement,
                                   struct shard_names names);
struct phrase why_passes_water(struct traveller traveller);

// A sighting, and the text that it points at once sighting_of has been called.
struct sight {
    struct sighting sighting;
    struct phrase what, maker, surface, passed_because;
};

// These leave the distance, the point, the normal and the reason to the caller.
struct sight sight_body(const struct body *body, struct shard_names names);
struct sight sight_placement(const struct map *map, uint32_t placement, uint8_t material);
struct sight sight_water(void);

struct sighting sighting_of(const struct sight *sight);
