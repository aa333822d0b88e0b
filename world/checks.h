// Checks of the numbers in a command. Each fails with words that start with `name`.
#pragma once

#include "common/error.h"
#include "common/vec.h"

bool check_number(double value, double lowest, double highest, const char *name, struct error *error);
bool check_vector(vec3 value, double lowest, double highest, const char *name, struct error *error);

// Within COORDINATE_LIMIT; and within the range of a float.
bool check_position(vec3 value, const char *name, struct error *error);
bool check_any_vector(vec3 value, const char *name, struct error *error);

// Scales it to unit length. A unit rotation is left alone, so that checking a command twice does not change a
// bit of it.
bool check_rotation(quat *rotation, struct error *error);
