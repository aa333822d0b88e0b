// The compounds and the hollow model that these tests share.
#pragma once

#include "map/model.h"
#include "world/compound.h"

// Parts in the making. All zeros is none.
struct form {
    struct shape_part parts[COMPOUND_PARTS_LIMIT];
    size_t count;
};

// Each gives the part, for a rotation or a density.
struct shape_part *form_add(struct form *form, struct shape_spec spec, vec3 position);
struct shape_part *form_add_box(struct form *form, vec3 min, vec3 max);

// It lasts as long as the test.
const struct compound *form_compound(const struct form *form);

// Five boxes of BUCKET_WALL around a room of 0.6 x 0.6 x 0.5 m, whose floor is at z = 0.
#define BUCKET_WALL 0.03
struct form bucket_form(void);

// A top of 2 x 1 m, from z = 0.7 to 0.8, on four round legs that stand on z = 0.
struct form table_form(void);

// A round pail that stands on z = 0: radius 0.33 m, 0.5 m high, with walls of BUCKET_WALL or as one sheet.
struct pail {
    int sides;
    bool sheet, inside_out;
};

// It lasts until the next call.
struct map_model_source pail_source(int32_t id, struct pail pail);
