#include "daemon/models/substance.h"

#include "common/array.h"

struct rows {
    uint8_t first, last;
};

// The rows are those of the game's surface table. The first class takes all that no other does.
static const struct {
    struct substance substance;
    struct rows rows[8];
} CLASSES[] = {
    {{80, 0.5, 0.3}},
    {{100, 1.01, 0.2},
     {{50, 59}, {63, 65}, {162, 162}, {164, 164}, {167, 168}, {171, 171}, {178, 178}}},  // metal
    {{50, 1.25, 0.3}, {{42, 44}, {70, 70}, {72, 73}, {90, 95}, {158, 158}, {172, 174}}}, // wood
    {{300, 0.61, 0.2}, {{45, 47}, {175, 175}}},                                          // glass
    {{70, 0.8, 0.35}, {{68, 68}, {159, 159}, {169, 170}}},                               // plastic
    {{150, 1.8, 0.5}, {{60, 60}, {67, 67}}},                                             // rubber
    {{15, 1.25, 0.05}, {{61, 61}}},                                                      // cardboard
    {{30, 1.8, 0.03}, {{66, 66}, {71, 71}, {163, 163}, {166, 166}}},                     // fabric
    {{1500, 1.25, 0.1}, {{1, 8}, {34, 37}, {69, 69}, {89, 89}, {101, 101}, {161, 161}, {165, 165}}}, // stone
    {{50, 1.8, 0.05}, {{19, 19}, {23, 23}, {40, 41}, {176, 176}}},                                   // plant
};

static size_t class_of(unsigned surface) {
    for (size_t index = 1; index < COUNT_OF(CLASSES); index++)
        for (const struct rows *rows = CLASSES[index].rows; rows->first; rows++)
            if (surface >= rows->first && surface <= rows->last)
                return index;
    return 0;
}

static vec3 box_sides(const struct map_box *box) {
    return v3_sub(map_vec3(box->max), map_vec3(box->min));
}

struct substance model_substance(const struct map_model *model) {
    if (!model)
        return CLASSES[0].substance;

    double by_surface[UINT8_MAX + 1] = {0};
    for (uint32_t i = 0; i < model->face_count; i++) {
        struct map_face face = model->faces[i];
        vec3 a = map_vec3(model->vertices[face.a]);
        vec3 ab = v3_sub(map_vec3(model->vertices[face.b]), a),
             ac = v3_sub(map_vec3(model->vertices[face.c]), a);
        by_surface[face.surface] += v3_length(v3_cross(ab, ac)) / 2;
    }
    for (uint32_t i = 0; i < model->box_count; i++) {
        vec3 sides = box_sides(&model->boxes[i]);
        by_surface[(uint8_t)model->boxes[i].surface] += 2 * v3_dot(sides, v3(sides.y, sides.z, sides.x));
    }
    for (uint32_t i = 0; i < model->sphere_count; i++)
        by_surface[(uint8_t)model->spheres[i].surface] += 4 * PI * pow(model->spheres[i].radius, 2);

    double by_class[COUNT_OF(CLASSES)] = {0};
    for (unsigned surface = 0; surface < COUNT_OF(by_surface); surface++)
        if (by_surface[surface] > 0)
            by_class[class_of(surface)] += by_surface[surface];
    size_t most = 0;
    for (size_t index = 1; index < COUNT_OF(CLASSES); index++)
        if (by_class[index] > by_class[most])
            most = index;
    return CLASSES[most].substance;
}

double model_solids_volume(const struct map_model *model) {
    double volume = 0;
    for (uint32_t i = 0; i < model->box_count; i++) {
        vec3 sides = box_sides(&model->boxes[i]);
        volume += sides.x * sides.y * sides.z;
    }
    for (uint32_t i = 0; i < model->sphere_count; i++)
        volume += 4 * PI / 3 * pow(model->spheres[i].radius, 3);
    return volume;
}
