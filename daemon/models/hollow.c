#include "daemon/models/hollow.h"

#include "daemon/engine/bullet/decompose.h"
#include "daemon/engine/collide/hull.h"

// Shares of the diagonal of the model's box: how far a hull may stand off the middles of the faces, and how
// thick a flat patch is made.
#define CONCAVITY 0.015
#define WALL_SHARE 0.02
#define WALL_THINNEST 0.004
#define WALL_THICKEST 0.2

typedef ARRAY(vec3) point_list;

// A part in the making. It is a hull of its points, unless it is still one of the model's solids.
struct hollow_piece {
    struct shape_part solid;
    point_list points;
    aabb bounds;
};

struct hollowing {
    const struct map_model *model;
    double wall;
    point_list vertices;
    ARRAY(uint32_t) corners; // The model's faces come first.
    ARRAY(struct hollow_piece) pieces;
};

bool hollow_is_possible(const struct map_model *model, struct error *error) {
    if (!model || !map_model_is_solid(model))
        return fail(error, "it has no collision");
    if (model->face_count > HOLLOW_FACES_LIMIT)
        return fail(error, "its collision has %u faces, and a hollow shape takes up to %d",
                    (unsigned)model->face_count, HOLLOW_FACES_LIMIT);
    return model->box_count + model->sphere_count <= HOLLOW_SOLIDS_LIMIT ||
           fail(error, "its collision has %u boxes and spheres, and a hollow shape takes up to %d",
                (unsigned)(model->box_count + model->sphere_count), HOLLOW_SOLIDS_LIMIT);
}

static void add_point(struct hollow_piece *piece, vec3 point) {
    piece->bounds = piece->points.count ? aabb_include(piece->bounds, point) : aabb_make(point, point);
    array_push(&piece->points, point);
}

static void add_solid(struct hollowing *work, struct shape_spec spec, vec3 centre) {
    spec.offset = centre;
    struct hollow_piece piece = {primitive_part(&spec, quat_identity(), 1)};
    for (int i = 0; i < 27; i++) {
        int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
        vec3 way = spec.kind == SHAPE_BOX ? v3(x, y, z) : v3_normalize(v3(x, y, z));
        add_point(&piece, v3_add_scaled(centre, v3_mul(way, spec.size), 0.5));
    }
    array_push(&work->pieces, piece);
}

static void add_solids(struct hollowing *work) {
    const struct map_model *model = work->model;
    for (const struct map_box *box = model->boxes; box && box < model->boxes + model->box_count; box++) {
        vec3 low = map_vec3(box->min), high = map_vec3(box->max);
        add_solid(work, box_spec(v3_max(v3_sub(high, low), v3_splat(WALL_THINNEST))),
                  v3_lerp(low, high, 0.5));
    }
    for (uint32_t i = 0; i < model->sphere_count; i++)
        add_solid(work, sphere_spec(max_of(model->spheres[i].radius, WALL_THINNEST / 2)),
                  map_vec3(model->spheres[i].centre));
}

static vec3 corner_at(const struct hollowing *work, size_t corner) {
    return work->vertices.items[work->corners.items[corner]];
}

static vec3 outward_of(const struct hollowing *work, size_t face) {
    vec3 first = corner_at(work, 3 * face);
    return v3_normalize(
        v3_cross(v3_sub(corner_at(work, 3 * face + 1), first), v3_sub(corner_at(work, 3 * face + 2), first)));
}

static uint32_t root_of(uint32_t *parents, uint32_t vertex) {
    while (parents[vertex] != vertex)
        vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

// Marks the vertices of each connected sheet that has a rim: an edge with a face on one side only.
static void find_open_sheets(const struct hollowing *work, bool *open) {
    const uint32_t *corners = work->corners.items, count = (uint32_t)work->vertices.count;
    uint32_t *parents = allocate(count, sizeof *parents);
    for (uint32_t i = 0; i < count; i++)
        parents[i] = i;
    struct table edges = {0};
    for (size_t i = 0; i < work->corners.count; i++) {
        uint32_t from = corners[i], to = corners[i - i % 3 + (i + 1) % 3], root = root_of(parents, from);
        table_set(&edges, (uint64_t)from << 32 | to, 0);
        parents[root] = root_of(parents, to);
    }
    for (size_t i = 0; i < work->corners.count; i++)
        if (table_get(&edges, (uint64_t)corners[i - i % 3 + (i + 1) % 3] << 32 | corners[i]) == TABLE_ABSENT)
            open[root_of(parents, corners[i])] = true;
    for (uint32_t i = 0; i < count; i++)
        open[i] = open[root_of(parents, i)];
    table_free(&edges);
    free(parents);
}

// The game's faces are solid from both sides, so some models are inside out.
static void turn_right_side_out(struct hollowing *work, const bool *open) {
    uint32_t *corners = work->corners.items;
    double volume = 0;
    for (size_t i = 0; i < work->corners.count; i += 3)
        if (!open[corners[i]])
            volume += v3_dot(corner_at(work, i), v3_cross(corner_at(work, i + 1), corner_at(work, i + 2)));
    for (size_t i = 0; i < work->corners.count && volume < 0; i += 3) {
        uint32_t first = corners[i];
        corners[i] = corners[i + 1];
        corners[i + 1] = first;
    }
}

// For the same reason a bin may be one sheet. The decomposition sees a hollow only by the faces that look
// into it, so such a sheet gets a lining.
static void line_open_sheets(struct hollowing *work, const bool *open) {
    size_t count = work->vertices.count, corner_count = work->corners.count;
    vec3 *outward = allocate(count, sizeof *outward);
    for (size_t i = 0; i < corner_count; i++) {
        uint32_t vertex = work->corners.items[i], flipped = work->corners.items[i - i % 3 + 2 - i % 3];
        outward[vertex] = v3_add(outward[vertex], outward_of(work, i / 3));
        if (open[vertex])
            array_push(&work->corners, (uint32_t)count + flipped);
    }
    for (size_t i = 0; i < count; i++) {
        vec3 behind = v3_add_scaled(work->vertices.items[i], v3_normalize(outward[i]), -work->wall / 4);
        array_push(&work->vertices, behind);
    }
    free(outward);
}

static bool is_thin(const struct hollow_piece *piece, double wall) {
    struct hull *hull = hull_build(piece->points.items, piece->points.count);
    bool thin = !hull || hull->inner_radius < wall / 2;
    free(hull);
    return thin;
}

static void add_patch(struct hollowing *work, const uint32_t *patches, uint32_t patch) {
    struct hollow_piece piece = {{SHAPE_HULL}};
    vec3 outward = v3_splat(0);
    for (size_t face = 0; face < work->model->face_count; face++) {
        if (patches[face] != patch)
            continue;
        for (size_t corner = 3 * face; corner < 3 * face + 3; corner++)
            add_point(&piece, corner_at(work, corner));
        // Both sides of a thin plate may be in one patch.
        vec3 normal = outward_of(work, face);
        outward = v3_add_scaled(outward, normal, v3_dot(outward, normal) < 0 ? -1 : 1);
    }
    if (piece.points.count == 0)
        return;
    for (size_t i = is_thin(&piece, work->wall) ? piece.points.count : 0; i-- > 0;)
        add_point(&piece, v3_add_scaled(piece.points.items[i], v3_normalize(outward), -work->wall));
    array_push(&work->pieces, piece);
}

static void add_patches(struct hollowing *work) {
    const struct map_model *model = work->model;
    for (uint32_t i = 0; i < model->vertex_count; i++)
        array_push(&work->vertices, map_vec3(model->vertices[i]));
    for (uint32_t i = 0; i < model->face_count; i++) {
        array_push(&work->corners, model->faces[i].a);
        array_push(&work->corners, model->faces[i].c);
        array_push(&work->corners, model->faces[i].b);
    }
    bool *open = allocate(model->vertex_count, sizeof *open);
    find_open_sheets(work, open);
    turn_right_side_out(work, open);
    line_open_sheets(work, open);
    free(open);
    struct bullet_mesh mesh = {work->vertices.items, work->corners.items, work->vertices.count,
                               work->corners.count / 3};
    uint32_t *patches = allocate(mesh.face_count, sizeof *patches);
    size_t count = bullet_decompose(&mesh, CONCAVITY, HOLLOW_SECONDS, patches);
    for (uint32_t patch = 0; patch < count; patch++)
        add_patch(work, patches, patch);
    free(patches);
}

static double box_volume(aabb box) {
    vec3 half = aabb_half(box);
    return half.x * half.y * half.z;
}

// The smallest piece joins the one whose box it enlarges least.
static void merge_smallest(struct hollowing *work) {
    struct hollow_piece *smallest = work->pieces.items;
    ARRAY_EACH (piece, &work->pieces)
        smallest = box_volume(piece->bounds) < box_volume(smallest->bounds) ? piece : smallest;
    struct hollow_piece gone = *smallest, *host = work->pieces.items;
    array_swap_remove(&work->pieces, (size_t)(smallest - work->pieces.items));
    double least = INFINITY;
    ARRAY_EACH (piece, &work->pieces) {
        double growth = box_volume(aabb_union(piece->bounds, gone.bounds)) - box_volume(piece->bounds);
        host = growth < least ? piece : host;
        least = min_of(growth, least);
    }
    host->solid.kind = SHAPE_HULL;
    ARRAY_EACH (point, &gone.points)
        add_point(host, *point);
    array_free(&gone.points);
}

// Keeps only the corners of its hull. A sliver that has none becomes a box.
static struct shape_part finish_piece(struct hollow_piece *piece) {
    if (piece->solid.kind != SHAPE_HULL)
        return piece->solid;
    struct hull *hull = hull_build(piece->points.items, piece->points.count);
    struct shape_part part = {SHAPE_BOX,
                              v3_max(v3_scale(aabb_half(piece->bounds), 2), v3_splat(WALL_THINNEST)),
                              aabb_centre(piece->bounds), quat_identity(), 1};
    if (hull && hull->inner_radius > SIZE_LOWEST / 10) {
        memcpy(piece->points.items, hull->points, hull->point_count * sizeof *hull->points);
        part = (struct shape_part){SHAPE_HULL,
                                   .position = hull->centre,
                                   quat_identity(),
                                   1,
                                   {piece->points.items, hull->point_count}};
    }
    free(hull);
    return part;
}

struct compound *hollow_of_model(const struct map_model *model, struct error *error) {
    double diagonal = v3_distance(model->bounds.min, model->bounds.max);
    struct hollowing work = {model, clamp(WALL_SHARE * diagonal, WALL_THINNEST, WALL_THICKEST)};
    add_solids(&work);
    if (model->face_count > 0)
        add_patches(&work);
    while (work.pieces.count > COMPOUND_PARTS_LIMIT)
        merge_smallest(&work);
    struct shape_part parts[COMPOUND_PARTS_LIMIT];
    for (size_t i = 0; i < work.pieces.count; i++)
        parts[i] = finish_piece(&work.pieces.items[i]);
    struct compound *compound =
        compound_create(&(struct compound_spec){{parts, work.pieces.count}}, hull_build, error);
    ARRAY_EACH (piece, &work.pieces)
        array_free(&piece->points);
    array_free(&work.pieces);
    array_free(&work.corners);
    array_free(&work.vertices);
    return compound;
}
