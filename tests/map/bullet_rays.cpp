#include <btBulletCollisionCommon.h>

#include <deque>
#include <memory>
#include <unordered_map>

extern "C" {
#include "tests/map/bullet_rays.h"
}

namespace {

struct Mesh {
    btTriangleMesh faces;
    std::unique_ptr<btBvhTriangleMeshShape> shape;
};

template <typename Point> btVector3 to_bullet(Point point) {
    return {float(point.x), float(point.y), float(point.z)};
}

void fill(Mesh &mesh, const map_model *model) {
    for (const map_face *face = model->faces; face < model->faces + model->face_count; face++)
        mesh.faces.addTriangle(to_bullet(model->vertices[face->a]), to_bullet(model->vertices[face->c]),
                               to_bullet(model->vertices[face->b]));
    mesh.shape = std::make_unique<btBvhTriangleMeshShape>(&mesh.faces, true);
}

} // namespace

struct bullet_rays {
    std::unordered_map<int32_t, Mesh> meshes;
    std::deque<btCollisionObject> objects;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase tree;
    btCollisionWorld world{&dispatcher, &tree, &configuration};
};

bullet_rays *bullet_rays_create(const struct map *map) {
    auto *peer = new bullet_rays;
    for (uint32_t i = 0; i < map_info(map)->placement_count; i++) {
        map_placement placement = map_placement_at(map, i);
        if (!placement.model->face_count)
            continue;
        Mesh &mesh = peer->meshes[placement.model->id];
        if (!mesh.shape)
            fill(mesh, placement.model);
        quat q = placement.transform.rotation;
        btCollisionObject &object = peer->objects.emplace_back();
        object.setCollisionShape(mesh.shape.get());
        object.setWorldTransform(btTransform(btQuaternion(float(q.x), float(q.y), float(q.z), float(q.w)),
                                             to_bullet(placement.transform.position)));
        // Statics do not pair with each other.
        peer->world.addCollisionObject(&object, btBroadphaseProxy::StaticFilter,
                                       btBroadphaseProxy::DefaultFilter);
    }
    peer->tree.optimize();
    return peer;
}

void bullet_rays_destroy(bullet_rays *peer) {
    delete peer;
}

size_t bullet_rays_nearest(const bullet_rays *peer, const struct fixture_ray *rays, size_t count) {
    size_t hits = 0;
    for (const fixture_ray *ray = rays; ray < rays + count; ray++) {
        btVector3 from = to_bullet(ray->from), to = to_bullet(ray->to);
        btCollisionWorld::ClosestRayResultCallback result(from, to);
        peer->world.rayTest(from, to, result);
        hits += result.hasHit();
    }
    return hits;
}
