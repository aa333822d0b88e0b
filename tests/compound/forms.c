#include "tests/compound/forms.h"

#include "daemon/engine/collide/hull.h"
#include "tests/support/check.h"

struct shape_part *form_add(struct form *form, struct shape_spec spec, vec3 position) {
    spec.offset = position;
    form->parts[form->count] = primitive_part(&spec, quat_identity(), 1);
    return &form->parts[form->count++];
}

struct shape_part *form_add_box(struct form *form, vec3 min, vec3 max) {
    return form_add(form, box_spec(v3_sub(max, min)), v3_lerp(min, max, 0.5));
}

const struct compound *form_compound(const struct form *form) {
    static struct compound_set made;
    struct error error;
    const struct compound *compound =
        compound_set_add(&made, &(struct compound_spec){{form->parts, form->count}}, hull_build, &error);
    CHECK_THAT(compound, "%s", error.text);
    return compound;
}

struct form bucket_form(void) {
    struct form form = {0};
    double in = 0.3, out = in + BUCKET_WALL;
    form_add_box(&form, v3(-out, -out, -BUCKET_WALL), v3(out, out, 0));
    form_add_box(&form, v3(-out, -out, 0), v3(-in, out, 0.5));
    form_add_box(&form, v3(in, -out, 0), v3(out, out, 0.5));
    form_add_box(&form, v3(-in, -out, 0), v3(in, -in, 0.5));
    form_add_box(&form, v3(-in, in, 0), v3(in, out, 0.5));
    return form;
}

struct form table_form(void) {
    struct form form = {0};
    form_add_box(&form, v3(-1, -0.5, 0.7), v3(1, 0.5, 0.8));
    for (int i = 0; i < 4; i++)
        form_add(&form, cylinder_spec(0.05, 0.7), v3(i & 1 ? 0.9 : -0.9, i & 2 ? 0.4 : -0.4, 0.35));
    return form;
}

struct map_model_source pail_source(int32_t id, struct pail pail) {
    // Radii and heights, from the middle of the underside round to that of the floor.
    static const double profile[][2] = {{0, 0},     {0.33, 0},          {0.33, 0.5},
                                        {0.3, 0.5}, {0.3, BUCKET_WALL}, {0, BUCKET_WALL}};
    static ARRAY(struct map_vertex) vertices;
    static ARRAY(uint32_t) corners;
    vertices.count = corners.count = 0;
    uint32_t rings = pail.sheet ? 3 : COUNT_OF(profile), sides = (uint32_t)pail.sides;
    for (uint32_t i = 0; i < rings * sides; i++) {
        const double *at = profile[i / sides], angle = 2 * PI * (i % sides) / sides;
        array_push(&vertices, (struct map_vertex){at[0] * cos(angle), at[0] * sin(angle), at[1]});
        uint32_t next = i - i % sides + (i + 1) % sides;
        const uint32_t quad[] = {i, next + sides, next, i, i + sides, next + sides};
        for (int k = 0; k < 6 && i < (rings - 1) * sides; k++)
            array_push(&corners, quad[pail.inside_out ? 5 - k : k]);
    }
    return (struct map_model_source){id, .vertices = vertices.items, .corners = corners.items,
                                     .vertex_count = (uint32_t)vertices.count,
                                     .face_count = (uint32_t)corners.count / 3};
}
