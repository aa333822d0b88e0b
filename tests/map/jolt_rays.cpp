#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <cmath>
#include <unordered_map>

// In C, a function may share its name with a struct.
#pragma GCC diagnostic ignored "-Wshadow"
extern "C" {
#include "tests/map/jolt_rays.h"
}

struct jolt_rays {
    JPH::BroadPhaseLayerInterfaceTable layers{1, 1};
    JPH::ObjectLayerPairFilterTable pairs{1};
    JPH::ObjectVsBroadPhaseLayerFilterTable filter{layers, 1, pairs, 1};
    JPH::PhysicsSystem system;
    JPH::Array<JPH::BodyID> waiting;
};

static JPH::Vec3 to_jolt(vec3 v) {
    return {float(v.x), float(v.y), float(v.z)};
}

static JPH::RRayCast to_jolt(const fixture_ray &ray) {
    return {to_jolt(ray.from), to_jolt(v3_sub(ray.to, ray.from))};
}

static JPH::ShapeRefC make_shape(const map_model *model) {
    JPH::VertexList vertices;
    JPH::IndexedTriangleList faces;
    for (uint32_t i = 0; i < model->vertex_count; i++)
        vertices.emplace_back(model->vertices[i].x, model->vertices[i].y, model->vertices[i].z);
    for (uint32_t i = 0; i < model->face_count; i++)
        faces.emplace_back(model->faces[i].a, model->faces[i].c, model->faces[i].b, 0);
    return JPH::MeshShapeSettings(vertices, faces).Create().Get();
}

static void add_body(struct jolt_rays *peer, const JPH::Shape *shape, transform where) {
    quat q = where.rotation;
    JPH::BodyCreationSettings settings(shape, to_jolt(where.position),
                                       JPH::Quat(float(q.x), float(q.y), float(q.z), float(q.w)),
                                       JPH::EMotionType::Static, 0);
    peer->waiting.push_back(peer->system.GetBodyInterfaceNoLock().CreateBody(settings)->GetID());
}

static void optimize(struct jolt_rays *peer) {
    JPH::BodyInterface &bodies = peer->system.GetBodyInterfaceNoLock();
    int count = int(peer->waiting.size());
    if (count)
        bodies.AddBodiesFinalize(peer->waiting.data(), count,
                                 bodies.AddBodiesPrepare(peer->waiting.data(), count),
                                 JPH::EActivation::DontActivate);
    peer->waiting.clear();
    peer->system.OptimizeBroadPhase();
}

struct jolt_rays *jolt_rays_create(const struct map *map) {
    if (!JPH::Factory::sInstance) {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }
    auto *peer = new jolt_rays;
    uint32_t count = map_info(map)->placement_count;
    peer->system.Init(count, 0, 1024, 1024, peer->layers, peer->filter, peer->pairs);
    std::unordered_map<int32_t, JPH::ShapeRefC> shapes;
    for (uint32_t i = 0; i < count; i++) {
        map_placement placement = map_placement_at(map, i);
        if (!placement.model->face_count)
            continue;
        JPH::ShapeRefC &shape = shapes[placement.model->id];
        if (!shape)
            shape = make_shape(placement.model);
        add_body(peer, shape, placement.transform);
    }
    optimize(peer);
    return peer;
}

void jolt_rays_destroy(struct jolt_rays *peer) {
    delete peer;
}

size_t jolt_rays_nearest(const struct jolt_rays *peer, const struct fixture_ray *rays, size_t count,
                         double *fractions) {
    const JPH::NarrowPhaseQuery &query = peer->system.GetNarrowPhaseQueryNoLock();
    size_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        JPH::RayCastResult result;
        bool hit = query.CastRay(to_jolt(rays[i]), result);
        hits += hit;
        if (fractions)
            fractions[i] = hit ? result.mFraction : 2;
    }
    return hits;
}

size_t jolt_rays_any(const struct jolt_rays *peer, const struct fixture_ray *rays, size_t count) {
    const JPH::NarrowPhaseQuery &query = peer->system.GetNarrowPhaseQueryNoLock();
    JPH::RayCastSettings settings;
    settings.SetBackFaceMode(JPH::EBackFaceMode::CollideWithBackFaces);
    size_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        JPH::AnyHitCollisionCollector<JPH::CastRayCollector> collector;
        query.CastRay(to_jolt(rays[i]), settings, collector);
        hits += collector.HadHit();
    }
    return hits;
}
