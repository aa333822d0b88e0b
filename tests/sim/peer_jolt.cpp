// Jolt with our settings and continuous collision. It is spared all events, and keeps its contact cache.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <unordered_map>

// In C, a function may share its name with a struct.
#pragma GCC diagnostic ignored "-Wshadow"
extern "C" {
#include "tests/sim/scenes.h"
}

namespace {

enum : JPH::ObjectLayer { FIXED, MOVING, GHOST, LAYERS };
enum { TREES = 2 };

struct World {
    JPH::BroadPhaseLayerInterfaceTable layers{LAYERS, TREES};
    JPH::ObjectLayerPairFilterTable pairs{LAYERS};
    std::unique_ptr<JPH::ObjectVsBroadPhaseLayerFilterTable> filter;
    JPH::PhysicsSystem system;
    JPH::TempAllocatorImpl scratch{128 << 20};
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    JPH::ShapeRefC moving_shapes[SHAPE_MESH]; // The latest of each kind, for the next that is like it.
    vec3 moving_sizes[SHAPE_MESH] = {};
    JPH::Array<JPH::BodyID> ids, new_awake, new_asleep;
};

JPH::Vec3 to_jolt(vec3 v) {
    return {float(v.x), float(v.y), float(v.z)};
}

JPH::Quat to_jolt(quat q) {
    return JPH::Quat(float(q.x), float(q.y), float(q.z), float(q.w)).Normalized();
}

JPH::ShapeRefC make_mesh(const map_model *model) {
    JPH::VertexList vertices;
    JPH::IndexedTriangleList faces;
    for (const map_vertex *vertex = model->vertices; vertex < model->vertices + model->vertex_count; vertex++)
        vertices.emplace_back(vertex->x, vertex->y, vertex->z);
    for (const map_face *face = model->faces; face < model->faces + model->face_count; face++)
        faces.emplace_back(face->a, face->c, face->b, 0);
    return JPH::MeshShapeSettings(vertices, faces).Create().Get();
}

JPH::ShapeRefC make_shape(const shape &shape) {
    JPH::Vec3 half = to_jolt(shape.spec.size) / 2;
    switch (shape.spec.kind) {
    case SHAPE_SPHERE:
        return new JPH::SphereShape(half.GetX());
    case SHAPE_CYLINDER:
        return new JPH::CylinderShape(half.GetZ(), half.GetX());
    case SHAPE_CAPSULE:
        return new JPH::CapsuleShape(half.GetZ() - half.GetX(), half.GetX());
    case SHAPE_HULL: {
        JPH::Array<JPH::Vec3> points;
        for (size_t i = 0; i < shape.hull->point_count; i++)
            points.push_back(to_jolt(v3_add(shape.hull->points[i], shape.hull->centre)));
        return JPH::ConvexHullShapeSettings(points).Create().Get();
    }
    default:
        return new JPH::BoxShape(half);
    }
}

void add_map(World &world, const map *map) {
    std::unordered_map<int32_t, JPH::ShapeRefC> shapes;
    for (uint32_t i = 0; i < map_info(map)->placement_count; i++) {
        map_placement placement = map_placement_at(map, i);
        JPH::ShapeRefC &shape = shapes[placement.model->id];
        if (!shape)
            shape = make_mesh(placement.model);
        JPH::BodyCreationSettings settings(shape, to_jolt(placement.transform.position),
                                           to_jolt(placement.transform.rotation), JPH::EMotionType::Static,
                                           FIXED);
        settings.mFriction = 0.2f;
        settings.mRestitution = 1;
        world.new_asleep.push_back(world.system.GetBodyInterfaceNoLock().CreateBody(settings)->GetID());
    }
}

void *create(const scene *scene, size_t body_count, size_t most_awake) {
    if (!JPH::Factory::sInstance) {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }
    auto *world = new World;
    for (JPH::ObjectLayer layer : {FIXED, MOVING}) {
        world->layers.MapObjectToBroadPhaseLayer(layer, JPH::BroadPhaseLayer(layer));
        world->pairs.EnableCollision(layer, MOVING);
    }
    world->layers.MapObjectToBroadPhaseLayer(GHOST, JPH::BroadPhaseLayer(MOVING));
    world->filter =
        std::make_unique<JPH::ObjectVsBroadPhaseLayerFilterTable>(world->layers, TREES, world->pairs, LAYERS);
    // Jolt clears tables of these sizes in each step, so they are kept near to what the scenes need.
    auto contacts = JPH::uint(std::max<size_t>(8 * most_awake, 64));
    world->system.Init(JPH::uint(body_count + map_info(scene_map(scene))->placement_count), 0, 2 * contacts,
                       contacts, world->layers, *world->filter, world->pairs);
    JPH::PhysicsSettings settings;
    settings.mMinVelocityForRestitution = float(scene_settings().bounce_speed);
    settings.mSpeculativeContactDistance = float(scene_settings().contact_distance);
    world->system.SetPhysicsSettings(settings);
    world->system.SetGravity(JPH::Vec3(0, 0, -9.81f));
    world->system.SetCombineRestitution(
        [](const JPH::Body &a, const JPH::SubShapeID &, const JPH::Body &b, const JPH::SubShapeID &) {
            return a.GetRestitution() * b.GetRestitution();
        });
    add_map(*world, scene_map(scene));
    return world;
}

void add_body(World &world, const body &body, const shape &shape) {
    bool moves = body.kind == BODY_MOVING;
    JPH::ShapeRefC own, &form = moves ? world.moving_shapes[shape.spec.kind] : own;
    if (!form || !v3_equal(world.moving_sizes[shape.spec.kind], shape.spec.size))
        form = make_shape(shape);
    if (moves)
        world.moving_sizes[shape.spec.kind] = shape.spec.size;
    // Jolt's round shapes lie along y.
    JPH::Quat rotation = to_jolt(body.rotation);
    if (shape.spec.kind == SHAPE_CYLINDER || shape.spec.kind == SHAPE_CAPSULE)
        rotation = rotation * JPH::Quat::sRotation(JPH::Vec3::sAxisX(), JPH::JPH_PI / 2);
    JPH::BodyCreationSettings settings(form, to_jolt(body.position), rotation,
                                       moves ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static,
                                       !moves            ? FIXED
                                       : body.collisions ? MOVING
                                                         : GHOST);
    settings.mMotionQuality =
        body.collisions ? JPH::EMotionQuality::LinearCast : JPH::EMotionQuality::Discrete;
    settings.mFriction = float(body.friction);
    settings.mRestitution = float(body.bounce);
    settings.mLinearDamping = float(body.linear_damping);
    settings.mAngularDamping = float(body.angular_damping);
    settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    settings.mMassPropertiesOverride.mMass = float(body.mass);
    world.ids.push_back(world.system.GetBodyInterfaceNoLock().CreateBody(settings)->GetID());
    (body.awake ? world.new_awake : world.new_asleep).push_back(world.ids.back());
}

// A ball joint or a hinge, between bodies that do not touch.
void add_joint(World &world, const joint &joint) {
    JPH::BodyInterface &bodies = world.system.GetBodyInterfaceNoLock();
    JPH::BodyID a = world.ids[uint32_t(joint.a) - 1],
                b = joint.b ? world.ids[uint32_t(joint.b) - 1] : JPH::BodyID();
    JPH::RMat44 frame = bodies.GetWorldTransform(a) *
                        JPH::Mat44::sRotationTranslation(to_jolt(joint.frame_a), to_jolt(joint.anchor_a));
    JPH::PointConstraintSettings ball;
    JPH::HingeConstraintSettings hinge;
    ball.mPoint1 = ball.mPoint2 = hinge.mPoint1 = hinge.mPoint2 = frame.GetTranslation();
    hinge.mHingeAxis1 = hinge.mHingeAxis2 = frame.GetAxisZ();
    hinge.mNormalAxis1 = hinge.mNormalAxis2 = frame.GetAxisX();
    world.system.AddConstraint(joint.kind == JOINT_BALL ? bodies.CreateConstraint(&ball, b, a)
                                                        : bodies.CreateConstraint(&hinge, b, a));
}

void apply(void *context, const command *command, const shape *shape) {
    World &world = *static_cast<World *>(context);
    if (command->op == COMMAND_CREATE) {
        add_body(world, command->create, *shape);
        return;
    }
    if (command->op == COMMAND_JOIN) {
        add_joint(world, command->join);
        return;
    }
    JPH::BodyID id = world.ids[uint32_t(command->set_vector.handle) - 1];
    if (command->set_vector.property == PROPERTY_VELOCITY)
        world.system.GetBodyInterfaceNoLock().SetLinearVelocity(id, to_jolt(command->set_vector.value));
    else
        world.system.GetBodyInterfaceNoLock().SetAngularVelocity(id, to_jolt(command->set_vector.value));
}

void add_batch(World &world, JPH::Array<JPH::BodyID> &ids, JPH::EActivation activation) {
    if (ids.empty())
        return;
    JPH::BodyInterface &bodies = world.system.GetBodyInterfaceNoLock();
    int count = int(ids.size());
    bodies.AddBodiesFinalize(ids.data(), count, bodies.AddBodiesPrepare(ids.data(), count), activation);
    world.system.OptimizeBroadPhase();
    ids.clear();
}

uint32_t step(void *context) {
    World &world = *static_cast<World *>(context);
    add_batch(world, world.new_asleep, JPH::EActivation::DontActivate);
    add_batch(world, world.new_awake, JPH::EActivation::Activate);
    if (world.system.Update(float(1 / scene_settings().rate), 1, &world.scratch, &world.jobs) !=
        JPH::EPhysicsUpdateError::None) {
        std::fputs("Jolt ran out of room for contacts\n", stderr);
        std::exit(1);
    }
    return world.system.GetNumActiveBodies(JPH::EBodyType::RigidBody);
}

void destroy(void *world) {
    delete static_cast<World *>(world);
}

} // namespace

const peer *peer_jolt_with_avx2() {
    static const peer jolt = {"Jolt", create, apply, step, destroy};
    return &jolt;
}
