// What the two bindings share. Recast has y up. Exchanging y and z mirrors the world, which does no harm
// since nothing here depends on the winding of the triangles that go in.
#pragma once

#include "common/vec.h"

extern "C" __attribute__((noreturn)) void out_of_memory(void);

struct Point {
    float v[3];
    Point() : v{} {
    }
    Point(vec3 p) : v{float(p.x), float(p.z), float(p.y)} {
    }
    operator float *() {
        return v;
    }
    operator const float *() const {
        return v;
    }
};

inline vec3 game_point(const float *v) {
    return vec3{v[0], v[2], v[1]};
}

template <typename T> T need(T result) {
    if (!result)
        out_of_memory();
    return result;
}
