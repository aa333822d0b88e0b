#include "daemon/engine/bullet/decompose.h"

#include <HACD/hacdHACD.h>
#include <chrono>
#include <vector>

using Clock = std::chrono::steady_clock;

// HACD's callback takes no context.
static thread_local HACD::HACD *running;
static thread_local Clock::time_point began;
static thread_local double allowed_seconds;

static bool stop_if_late(const char *, double, double, size_t) {
    if (std::chrono::duration<double>(Clock::now() - began).count() > allowed_seconds)
        running->SetNClusters(running->GetNTriangles());
    return true;
}

size_t bullet_decompose(const bullet_mesh *mesh, double concavity, double seconds, uint32_t *patch_of_face) {
    std::vector<HACD::Vec3<HACD::Real>> points;
    std::vector<HACD::Vec3<long>> triangles;
    for (const vec3 *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count; vertex++)
        points.emplace_back(vertex->x, vertex->y, vertex->z);
    for (const uint32_t *corner = mesh->corners; corner < mesh->corners + 3 * mesh->face_count; corner += 3)
        triangles.emplace_back(corner[0], corner[1], corner[2]);

    HACD::HACD hacd;
    hacd.SetPoints(points.data());
    hacd.SetNPoints(points.size());
    hacd.SetTriangles(triangles.data());
    hacd.SetNTriangles(triangles.size());
    hacd.SetNClusters(1);
    // It scales the diagonal to twice its factor.
    hacd.SetConcavity(concavity * 2 * hacd.GetScaleFactor());
    hacd.SetConnectDist(-1);
    // Without the points of the far side of each wall, the outside of a bucket passes for convex.
    hacd.SetAddExtraDistPoints(true);
    hacd.SetAddFacesPoints(true);
    running = &hacd;
    began = Clock::now();
    allowed_seconds = seconds;
    hacd.SetCallBack(stop_if_late);
    hacd.Compute();
    running = nullptr;
    for (size_t face = 0; face < mesh->face_count; face++)
        patch_of_face[face] = static_cast<uint32_t>(hacd.GetPartition()[face]);
    return hacd.GetNClusters();
}
