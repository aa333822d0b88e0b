// Making a compound, a shape of several convex parts; and the set of those that a process knows. Nothing here
// aborts.
#pragma once

#include "common/error.h"
#include "world/handle_table.h"
#include "world/shape.h"

// Of the different compounds in one set. None leaves it, because nothing counts who holds a shape.
enum { COMPOUNDS_LIMIT = 32768, COMPOUNDS_BYTES_LIMIT = 128 << 20 };

#define DENSITY_LOWEST 1e-6
#define DENSITY_LIMIT 1e6

// As hull_build.
typedef struct hull *hull_maker(const vec3 *points, size_t count);

// A part in the shape of a primitive, whose offset and axis it takes over. It turns about its own centre.
struct shape_part primitive_part(const struct shape_spec *spec, quat rotation, double density);

// The check at the boundary.
bool shape_part_check(const struct shape_part *part, struct error *error);

// Never 0.
uint64_t compound_hash(const struct compound_spec *spec);

// Checks and copies the spec. NULL, with the cause, if it is bad or memory runs out. `make_hull` may be NULL.
struct compound *compound_create(const struct compound_spec *spec, hull_maker *make_hull,
                                 struct error *error);
void compound_destroy(struct compound *compound);

// Its spec is that of the least box about the centre of mass that holds all the parts.
struct shape compound_shape(const struct compound *compound);

// All zeros is an empty set.
struct compound_set {
    struct handle_table by_hash; // Its slots are in the order of arrival.
    size_t bytes;
};

// The set's compound of those parts, which it makes if they are new. NULL, with the cause, also at a limit.
const struct compound *compound_set_add(struct compound_set *set, const struct compound_spec *spec,
                                        hull_maker *make_hull, struct error *error);

// The same for one that is made already. It takes that over, and frees it if it does not keep it.
const struct compound *compound_set_adopt(struct compound_set *set, struct compound *compound,
                                          struct error *error);
void compound_set_free(struct compound_set *set);

static inline const struct compound *compound_set_find(const struct compound_set *set, uint64_t hash) {
    return (const struct compound *)handle_table_find(&set->by_hash, hash);
}
