#include "tests/sim/peer_geometry.h"

#include "daemon/engine/bullet/solid.h"

#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>
#include <LinearMath/btConvexHullComputer.h>

bool peer_distance(bullet_solid a, bullet_solid b, vec3 guess, double *distance, vec3 *normal) {
    const Solid first(a, v3(0, 0, 0)), second(b, v3(0, 0, 0));
    const btTransform &identity = btTransform::getIdentity();
    btGjkEpaSolver2::sResults result;
    if (!btGjkEpaSolver2::Distance(&first, identity, &second, identity, to_bullet(guess), result))
        return false;
    *distance = result.distance;
    *normal = from_bullet(result.normal);
    return true;
}

size_t peer_hull(const vec3 *points, size_t count, void (*visit)(void *context, vec3 normal, double offset),
                 void *context) {
    btConvexHullComputer hull;
    hull.compute(&points->x, sizeof *points, static_cast<int>(count), 0, 0);
    for (int i = 0; visit && i < hull.faces.size(); i++) {
        const btConvexHullComputer::Edge *first = &hull.edges[hull.faces[i]];
        const btVector3 corner = hull.vertices[first->getSourceVertex()];
        btVector3 area(0, 0, 0);
        for (const auto *edge = first->getNextEdgeOfFace(); edge != first; edge = edge->getNextEdgeOfFace())
            area += (hull.vertices[edge->getSourceVertex()] - corner)
                        .cross(hull.vertices[edge->getTargetVertex()] - corner);
        vec3 normal = v3_normalize(from_bullet(area));
        visit(context, normal, v3_dot(normal, from_bullet(corner)));
    }
    return static_cast<size_t>(hull.vertices.size());
}
