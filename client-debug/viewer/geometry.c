// Triangles for the page: tiles of the map, one placement, the water, and the outline of a body's model.
#include "client-debug/viewer/live.h"

#include "common/random.h"

enum {
    RESPONSE_TRIANGLES_LIMIT = 1 << 19,
    SPHERE_BANDS = 6,
    SPHERE_SECTORS = 10,
};

#define TILE_METRES_LIMIT 1024.0
#define SEA_REACH 12000.0

struct colour {
    uint8_t red, green, blue;
};

// As page/forms.js reads it.
struct corner {
    float x, y, z;
    struct colour colour;
    uint8_t number; // In its triangle.
};

struct pen {
    byte_buffer *out;
    transform place;
    uint64_t shade; // Tells neighbouring placements apart.
    struct colour colour;
};

static bool put_triangle(const struct pen *pen, vec3 a, vec3 b, vec3 c) {
    vec3 points[] = {a, b, c};
    for (uint8_t i = 0; i < 3; i++) {
        vec3 point = transform_point(pen->place, points[i]);
        struct corner corner = {(float)point.x, (float)point.y, (float)point.z, pen->colour, i};
        buffer_append(pen->out, &corner, sizeof corner);
    }
    return pen->out->count < RESPONSE_TRIANGLES_LIMIT * (3 * sizeof(struct corner));
}

static bool put_quad(const struct pen *pen, vec3 a, vec3 b, vec3 c, vec3 d) {
    return put_triangle(pen, a, b, c) && put_triangle(pen, a, c, d);
}

static bool put_box(const struct pen *pen, aabb box) {
    static const int sides[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    vec3 points[8];
    for (int i = 0; i < 8; i++)
        points[i] =
            v3(i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y, i & 4 ? box.max.z : box.min.z);
    bool room = true;
    for (int i = 0; i < 6; i++)
        room =
            put_quad(pen, points[sides[i][0]], points[sides[i][1]], points[sides[i][2]], points[sides[i][3]]);
    return room;
}

// A rounded solid about z. A ball has no `core`; `flat` takes the height out of the caps.
struct round {
    vec3 centre;
    double radius, core;
    bool flat;
};

// Two rings lie at the middle band, one at each end of the core.
static vec3 on_round(const struct round *round, int ring, int sector) {
    bool lower = ring > SPHERE_BANDS / 2;
    double down = PI * (ring - lower) / SPHERE_BANDS, around = 2 * PI * sector / SPHERE_SECTORS;
    vec3 way = v3(sin(down) * cos(around), sin(down) * sin(around), round->flat ? 0 : cos(down));
    return v3_add_scaled(v3_add(round->centre, v3(0, 0, lower ? -round->core : round->core)), way,
                         round->radius);
}

static bool put_round(const struct pen *pen, const struct round *round) {
    bool room = true;
    for (int ring = 0; ring <= SPHERE_BANDS; ring++)
        for (int sector = 0; sector < SPHERE_SECTORS && (ring != SPHERE_BANDS / 2 || round->core > 0);
             sector++)
            room = put_quad(pen, on_round(round, ring, sector), on_round(round, ring + 1, sector),
                            on_round(round, ring + 1, sector + 1), on_round(round, ring, sector + 1));
    return room;
}

// Muted, so that bodies stand out. Each surface has its own tint, and each placement its own brightness.
static struct colour colour_of(uint8_t surface, uint64_t shade) {
    static const struct colour tints[] = {{86, 96, 112}, {82, 102, 98},   {104, 100, 92}, {78, 92, 116},
                                          {92, 104, 88}, {100, 102, 110}, {106, 94, 88}};
    struct colour tint = tints[surface % COUNT_OF(tints)];
    int lift = (int)(shade % 20) - 10;
    return (struct colour){(uint8_t)(tint.red + lift), (uint8_t)(tint.green + lift),
                           (uint8_t)(tint.blue + lift)};
}

static bool put_part(void *context, const struct map_part *part) {
    struct pen *pen = context;
    pen->colour = colour_of(part->surface, pen->shade);
    if (part->kind == MAP_PART_FACE)
        return put_triangle(pen, part->corners[0], part->corners[1], part->corners[2]);
    return part->kind == MAP_PART_BOX
               ? put_box(pen, part->box)
               : put_round(pen, &(struct round){part->sphere.centre, part->sphere.radius});
}

struct tile {
    struct pen pen;
    aabb box;
    vec3 origin;
};

// A part that reaches into several tiles is in each of them, so that no tile depends on a distant one.
static bool put_part_in_tile(void *context, const struct map_part *part) {
    struct tile *tile = context;
    if (part->kind == MAP_PART_FACE) {
        aabb bounds = aabb_empty();
        for (int i = 0; i < 3; i++)
            bounds = aabb_include(bounds,
                                  v3_add(transform_point(tile->pen.place, part->corners[i]), tile->origin));
        if (!aabb_overlaps(bounds, tile->box))
            return true;
    }
    return put_part(&tile->pen, part);
}

static bool put_placement_in_tile(void *context, const struct map_placement *placement) {
    struct tile *tile = context;
    aabb bounds = aabb_transform(placement->model->bounds, placement->transform);
    aabb shared =
        aabb_grow(aabb_make(v3_max(bounds.min, tile->box.min), v3_min(bounds.max, tile->box.max)), 0.01);
    if (!aabb_overlaps(bounds, tile->box))
        return true;
    tile->pen.place =
        transform_make(v3_sub(placement->transform.position, tile->origin), placement->transform.rotation);
    tile->pen.shade = mix_bits(placement->index);
    return map_model_visit(placement->model, aabb_transform(shared, transform_inverse(placement->transform)),
                           put_part_in_tile, tile);
}

static struct pen start_drawing(struct http_response *response) {
    response->type = BYTES_TYPE;
    return (struct pen){&response->body, transform_make(v3_splat(0), quat_identity())};
}

// Its points are relative to its corner, where floats are exact enough.
void serve_tile(struct viewer *viewer, const char *query, struct http_response *response) {
    vec3 origin = query_vector(query, "");
    double size = clamp(query_number(query, "size"), 0, TILE_METRES_LIMIT);
    aabb box = aabb_make(v3(origin.x, origin.y, -MAP_MAX_COORDINATE),
                         v3(origin.x + size, origin.y + size, MAP_MAX_COORDINATE));
    struct tile tile = {start_drawing(response), box, origin};
    struct map_filter filter = {query_integer(query, "world"), query_integer(query, "interior"),
                                viewer->mirror->records.removals};
    map_visit(viewer->map, filter, box, put_placement_in_tile, &tile);
}

static void put_model(struct pen *pen, const struct map_model *model) {
    map_model_visit(model, aabb_grow(model->bounds, 1), put_part, pen);
}

void serve_placement(struct viewer *viewer, const char *query, struct http_response *response) {
    uint32_t index = (uint32_t)query_integer(query, "index");
    if (index >= map_info(viewer->map)->placement_count) {
        http_refuse(response, 404, "The map has no such placement.");
        return;
    }
    struct map_placement placement = map_placement_at(viewer->map, index);
    struct pen pen = start_drawing(response);
    pen.place = placement.transform;
    put_model(&pen, placement.model);
}

static void put_sea(const struct pen *pen, double west, double south, double east, double north) {
    put_quad(pen, v3(west, south, 0), v3(east, south, 0), v3(east, north, 0), v3(west, north, 0));
}

void serve_water(struct viewer *viewer, const char *query, struct http_response *response) {
    (void)query;
    struct pen pen = start_drawing(response);
    aabb area = aabb_empty();
    for (uint32_t index = 0; index < map_info(viewer->map)->water_count; index++) {
        const struct map_vertex *corners = map_water_at(viewer->map, index)->corners;
        put_triangle(&pen, map_vec3(corners[0]), map_vec3(corners[1]), map_vec3(corners[2]));
        for (int i = 0; i < 3; i++)
            area = aabb_include(area, map_vec3(corners[i]));
    }
    if (map_info(viewer->map)->water_count == 0)
        return;
    aabb sea = aabb_grow(area, SEA_REACH);
    put_sea(&pen, sea.min.x, sea.min.y, area.min.x, sea.max.y);
    put_sea(&pen, area.max.x, sea.min.y, sea.max.x, sea.max.y);
    put_sea(&pen, area.min.x, sea.min.y, area.max.x, area.min.y);
    put_sea(&pen, area.min.x, area.max.y, area.max.x, sea.max.y);
}

static void put_hull(struct pen *pen, const struct hull *hull) {
    pen->place.position = transform_point(pen->place, hull->centre);
    for (size_t index = 0; index < hull->face_count; index++) {
        const uint16_t *loop = hull->loops + hull->faces[index].first;
        for (size_t i = 2; i < hull->faces[index].count; i++)
            put_triangle(pen, hull->points[loop[0]], hull->points[loop[i - 1]], hull->points[loop[i]]);
    }
}

// What is round lies along z.
static void put_convex(struct pen *pen, const struct shape *shape) {
    vec3 half = v3_scale(shape->spec.size, 0.5);
    bool flat = shape->spec.kind == SHAPE_CYLINDER;
    if (shape->hull)
        put_hull(pen, shape->hull);
    else if (shape_traits(shape->spec.kind)->round)
        put_round(pen, &(struct round){shape->spec.offset, half.x, flat ? half.z : half.z - half.x, flat});
    else
        put_box(pen, aabb_around(shape->spec.offset, half));
}

static bool fetch_compound(struct viewer *viewer, uint64_t hash, struct error *error) {
    struct compound_spec spec;
    return space_models_compound(viewer->models, hash) ||
           (live_call(viewer, METHOD_READ_COMPOUND, &(struct compound_request){hash}, &spec, error) &&
            space_models_add_compound(viewer->models, &spec, error));
}

void serve_outline(struct viewer *viewer, const char *query, struct http_response *response) {
    const struct mirror_slot *slot = query_body(viewer, query, "body", response);
    if (!slot)
        return;
    struct shape_spec spec = slot->body.shape;
    struct shape shape;
    struct error error;
    if ((viewer->live && spec.model < 0 && !live_fetch_models(viewer, &error)) ||
        (viewer->live && spec.kind == SHAPE_COMPOUND && !fetch_compound(viewer, spec.compound, &error)) ||
        !space_models_shape(viewer->models, &spec, &shape, &error)) {
        http_refuse(response, 404, "%s", error.text);
        return;
    }
    struct pen pen = start_drawing(response);
    if (shape.mesh)
        put_model(&pen, shape.mesh);
    else if (!shape.compound)
        put_convex(&pen, &shape);
    for (size_t i = 0; shape.compound && i < shape.compound->count; i++) {
        pen.place = shape.compound->parts[i].place;
        put_convex(&pen, &shape.compound->parts[i].shape);
    }
}
