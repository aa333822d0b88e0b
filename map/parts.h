// What models and maps are made of, as the baked file holds it.
#pragma once

#include "common/vec.h"

#include <stdint.h>

#define MAP_MAX_MODEL_VERTICES 65536 // Once equal ones are merged.
#define MAP_MAX_MODEL_FACES 262144
#define MAP_MAX_MODEL_SOLIDS 65535 // Spheres, and boxes.
#define MAP_MAX_COORDINATE 1e6     // Metres from the origin, in a model and in the world.
#define MAP_NAME_SIZE 24
#define MAP_NO_PLACEMENT UINT32_MAX

struct map_vertex {
    float x, y, z;
};

// Clockwise seen from outside, as in the game: the outward normal is (c - a) x (b - a).
struct map_face {
    uint16_t a, b, c;
    uint8_t surface, unused;
};

struct map_sphere {
    struct map_vertex centre;
    float radius;
    uint32_t surface;
};

struct map_box {
    struct map_vertex min, max;
    uint32_t surface;
};

// A row of object.dat. A mass of 99999 or more stands for fixed.
struct map_physics {
    float mass, turn_mass, air_resistance, elasticity, percent_submerged, uproot_limit, damage_multiplier;
    uint8_t damage_effect, special_response, camera_avoid, explodes;
};

// The bounds that the model's file states. They need not hold its parts.
struct map_bounds {
    struct map_vertex min, max, centre;
    float radius;
};

// A row of surfinfo.dat.
struct map_surface {
    char name[32], adhesion[16];
    float tyre_grip, wet_grip;
    uint32_t flags; // The A3D_MATERIAL bits.
};

enum map_part_kind { MAP_PART_FACE, MAP_PART_BOX, MAP_PART_SPHERE };

static inline vec3 map_vec3(struct map_vertex v) {
    return v3(v.x, v.y, v.z);
}
