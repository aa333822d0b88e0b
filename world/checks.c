#include "world/checks.h"

#include "protocol/bounds.h"

// So that the float nearest to a limit, which is what a script passes, is within it.
#define FLOAT_SLACK 1e-7

bool check_number(double value, double lowest, double highest, const char *name, struct error *error) {
    if (value >= lowest - (lowest > 0 ? lowest * FLOAT_SLACK : 0) && value <= highest)
        return true;
    if (!isfinite(value))
        return fail(error, "%s is not finite", name);
    return fail(error, "%s is %g, outside %g to %g", name, value, lowest, highest);
}

bool check_vector(vec3 value, double lowest, double highest, const char *name, struct error *error) {
    return check_number(value.x, lowest, highest, name, error) &&
           check_number(value.y, lowest, highest, name, error) &&
           check_number(value.z, lowest, highest, name, error);
}

bool check_position(vec3 value, const char *name, struct error *error) {
    return check_vector(value, -COORDINATE_LIMIT, COORDINATE_LIMIT, name, error);
}

bool check_any_vector(vec3 value, const char *name, struct error *error) {
    return check_vector(value, -NUMBER_LIMIT, NUMBER_LIMIT, name, error);
}

bool check_rotation(quat *rotation, struct error *error) {
    double length2 = quat_dot(*rotation, *rotation);
    if (!isfinite(length2))
        return fail(error, "rotation is not finite");
    if (length2 < 1e-12)
        return fail(error, "rotation is zero");
    if (fabs(length2 - 1) > 1e-12)
        *rotation = quat_normalize(*rotation);
    return true;
}
