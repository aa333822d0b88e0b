#include "daemon/nav/recast/recast.h"

#include "daemon/nav/recast/axes.hpp"

#include <climits>
#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/Recast.h>
#include <vector>

namespace {

// In cells. An outline may stray this far from the floors; under 1, slanting walls come out as staircases.
const float OUTLINE_ERROR = 1.1f;
const int LONGEST_EDGE = 48, SMALLEST_ISLAND = 9, SMALLEST_REGION = 400;

// In metres.
const float HEIGHT_SAMPLE_GAP = 1.2f, HEIGHT_ERROR = 0.25f, LINK_REACH = 0.35f;

} // namespace

struct recast_field {
    field_spec spec;
    rcContext context{false};
    rcHeightfield solid;
    rcCompactHeightfield open;
    rcPolyMesh polygons;
    std::vector<recast_floor> floors;
    std::vector<int> first;
};

// Triangles go in relative to the origin, where floats are exact enough.
recast_field *recast_field_create(const field_spec *spec) {
    auto *field = new recast_field;
    field->spec = *spec;
    double side = spec->cells * spec->cell;
    need(rcCreateHeightfield(&field->context, field->solid, spec->cells, spec->cells, Point(),
                             Point(vec3{side, side, FIELD_LEVELS * spec->level}), float(spec->cell),
                             float(spec->level)));
    return field;
}

void recast_field_destroy(recast_field *field) {
    delete field;
}

void recast_add_triangle(recast_field *field, const vec3 corners[3], walk_area area) {
    vec3 origin = field->spec.origin;
    need(rcRasterizeTriangle(&field->context, Point(v3_sub(corners[0], origin)),
                             Point(v3_sub(corners[1], origin)), Point(v3_sub(corners[2], origin)), area,
                             field->solid, field->spec.climb));
}

void recast_add_span(recast_field *field, int x, int y, int bottom, int top, walk_area area) {
    need(rcAddSpan(&field->context, field->solid, x, y, uint16_t(bottom), uint16_t(top), area, 1));
}

recast_gap recast_gap_at(const recast_field *field, int x, int y, int level) {
    recast_gap gap = {-1, INT_MAX};
    const rcSpan *span = field->solid.spans[y * field->spec.cells + x];
    for (; span && int(span->smin) < level; span = span->next)
        gap.floor = span->smax;
    if (span)
        gap.ceiling = span->smin;
    return gap;
}

recast_floors recast_find_floors(recast_field *field) {
    const field_spec &spec = field->spec;
    rcCompactHeightfield &open = field->open;
    rcFilterLowHangingWalkableObstacles(&field->context, spec.climb, field->solid);
    rcFilterWalkableLowHeightSpans(&field->context, spec.room, field->solid);
    need(rcBuildCompactHeightfield(&field->context, spec.room, spec.climb, field->solid, open));
    field->floors.resize(open.spanCount);
    field->first.reserve(spec.cells * spec.cells + 1);
    int count = 0;
    for (int column = 0; column < spec.cells * spec.cells; column++) {
        field->first.push_back(count);
        for (unsigned left = open.cells[column].count; left > 0; left--, count++) {
            const rcCompactSpan &span = open.spans[count];
            recast_floor &floor = field->floors[count];
            floor = {span.y, span.y + int(span.h), {-1, -1, -1, -1}, walk_area(open.areas[count])};
            for (int side = 0; side < 4; side++) {
                int beside = column + rcGetDirOffsetX(side) + rcGetDirOffsetY(side) * spec.cells;
                if (rcGetCon(span, side) != RC_NOT_CONNECTED)
                    floor.next[side] = int(open.cells[beside].index) + rcGetCon(span, side);
            }
        }
    }
    field->first.push_back(count);
    return {field->floors.data(), count, field->first.data()};
}

int recast_make_polygons(recast_field *field) {
    rcContext *context = &field->context;
    rcCompactHeightfield &open = field->open;
    bool has_floor = false;
    for (size_t i = 0; i < field->floors.size(); i++)
        has_floor |= (open.areas[i] = field->floors[i].area) != AREA_NONE;
    if (!has_floor)
        return 0;
    // The watershed's regions have holes, whose outlines cost the cube of their number, and Recast's layers
    // make one region of land and water. Monotone regions do neither.
    bool divided =
        rcBuildRegionsMonotone(context, open, field->spec.border, SMALLEST_ISLAND, SMALLEST_REGION);
    rcContourSet outlines;
    bool made = divided && rcBuildContours(context, open, OUTLINE_ERROR, LONGEST_EDGE, outlines) &&
                outlines.nconts > 0 &&
                rcBuildPolyMesh(context, outlines, DT_VERTS_PER_POLYGON, field->polygons);
    return made ? field->polygons.npolys : 0;
}

recast_tile recast_make_tile(recast_field *field, int x, int y, int layer, const recast_link *links,
                             int link_count) {
    const field_spec &spec = field->spec;
    rcPolyMesh &polygons = field->polygons;
    rcPolyMeshDetail *heights = need(rcAllocPolyMeshDetail());
    dtNavMeshCreateParams params = {};
    if (rcBuildPolyMeshDetail(&field->context, polygons, field->open, HEIGHT_SAMPLE_GAP, HEIGHT_ERROR,
                              *heights)) {
        for (int i = 0; i < heights->nverts; i++)
            rcVadd(&heights->verts[3 * i], &heights->verts[3 * i], Point(spec.origin));
        params.detailMeshes = heights->meshes;
        params.detailVerts = heights->verts;
        params.detailVertsCount = heights->nverts;
        params.detailTris = heights->tris;
        params.detailTriCount = heights->ntris;
    }
    for (int i = 0; i < polygons.npolys; i++)
        polygons.flags[i] = uint16_t(AREA_BIT(polygons.areas[i]));
    params.verts = polygons.verts;
    params.vertCount = polygons.nverts;
    params.polys = polygons.polys;
    params.polyAreas = polygons.areas;
    params.polyFlags = polygons.flags;
    params.polyCount = polygons.npolys;
    params.nvp = polygons.nvp;

    std::vector<float> ends, reaches(link_count, LINK_REACH);
    std::vector<uint16_t> flags;
    std::vector<uint8_t> areas, directions;
    for (const recast_link *link = links; link < links + link_count; link++) {
        for (Point end : {Point(link->top), Point(link->bottom)})
            ends.insert(ends.end(), end.v, end.v + 3);
        flags.push_back(uint16_t(AREA_BIT(link->area)));
        areas.push_back(link->area);
        directions.push_back(link->both_ways ? DT_OFFMESH_CON_BIDIR : 0);
    }
    params.offMeshConVerts = ends.data();
    params.offMeshConRad = reaches.data();
    params.offMeshConFlags = flags.data();
    params.offMeshConAreas = areas.data();
    params.offMeshConDir = directions.data();
    params.offMeshConCount = link_count;

    params.tileX = x;
    params.tileY = y;
    params.tileLayer = layer;
    rcVcopy(params.bmin, Point(v3_add(game_point(polygons.bmin), spec.origin)));
    rcVcopy(params.bmax, Point(v3_add(game_point(polygons.bmax), spec.origin)));
    params.walkableHeight = float(spec.room * spec.level);
    params.walkableClimb = float(spec.climb * spec.level);
    params.cs = float(spec.cell);
    params.ch = float(spec.level);
    params.buildBvTree = true;
    recast_tile tile = {};
    dtCreateNavMeshData(&params, &tile.data, &tile.size);
    rcFreePolyMeshDetail(heights);
    return tile;
}

void recast_tile_free(recast_tile tile) {
    dtFree(tile.data);
}
