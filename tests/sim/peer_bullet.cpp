// Bullet's stock world, for the scenes of boxes on one flat mesh.
#include <btBulletDynamicsCommon.h>

#include <cmath>
#include <memory>
#include <vector>

// In C, a function may share its name with a struct.
#pragma GCC diagnostic ignored "-Wshadow"
extern "C" {
#include "tests/sim/scenes.h"
}

namespace {

struct World {
    btTriangleMesh ground;
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btRigidBody>> bodies; // The ground, then by handle.
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

btVector3 to_bullet(vec3 v) {
    return {v.x, v.y, v.z};
}

btRigidBody &add(World &world, btCollisionShape *shape, double mass, transform place, double friction,
                 double bounce) {
    btVector3 inertia(0, 0, 0);
    if (mass > 0)
        shape->calculateLocalInertia(mass, inertia);
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape, inertia);
    quat q = place.rotation;
    info.m_startWorldTransform = btTransform(btQuaternion(q.x, q.y, q.z, q.w), to_bullet(place.position));
    info.m_friction = friction;
    info.m_restitution = bounce;
    world.shapes.emplace_back(shape);
    world.bodies.push_back(std::make_unique<btRigidBody>(info));
    world.world.addRigidBody(world.bodies.back().get());
    return *world.bodies.back();
}

void *create(const scene *scene, size_t, size_t) {
    gDeactivationTime = 0.5;
    auto *world = new World;
    world->world.setGravity({0, 0, -9.81});
    map_placement placement = map_placement_at(scene_map(scene), 0);
    const map_model *model = placement.model;
    auto corner = [model](uint16_t index) { return to_bullet(map_vec3(model->vertices[index])); };
    for (const map_face *face = model->faces; face < model->faces + model->face_count; face++)
        world->ground.addTriangle(corner(face->a), corner(face->c), corner(face->b));
    add(*world, new btBvhTriangleMeshShape(&world->ground, true), 0, placement.transform, 0.2, 1);
    return world;
}

void apply(void *context, const command *command, const shape *) {
    World &world = *static_cast<World *>(context);
    if (command->op == COMMAND_CREATE) {
        const body &body = command->create;
        btVector3 half = to_bullet(body.shape.size) / 2;
        btRigidBody &rigid = add(world, new btBoxShape(half), body.kind == BODY_MOVING ? body.mass : 0,
                                 transform_make(body.position, body.rotation), body.friction, body.bounce);
        rigid.setDamping(body.linear_damping, body.angular_damping);
        rigid.setSleepingThresholds(0.03, 0.05);
        rigid.setCcdMotionThreshold(0.75 * half.x());
        rigid.setCcdSweptSphereRadius(0.9 * half.x());
        return;
    }
    btRigidBody &rigid = *world.bodies[uint32_t(command->set_vector.handle)];
    rigid.activate();
    if (command->set_vector.property == PROPERTY_VELOCITY)
        rigid.setLinearVelocity(to_bullet(command->set_vector.value));
    else
        rigid.setAngularVelocity(to_bullet(command->set_vector.value));
}

uint32_t step(void *context) {
    World &world = *static_cast<World *>(context);
    world.world.stepSimulation(1 / scene_settings().rate, 0);
    uint32_t awake = 0;
    for (const auto &body : world.bodies)
        awake += body->isActive() && !body->isStaticObject();
    return awake;
}

void destroy(void *world) {
    delete static_cast<World *>(world);
}

} // namespace

const peer *peer_bullet() {
    static const peer bullet = {"Bullet", create, apply, step, destroy};
    return &bullet;
}
