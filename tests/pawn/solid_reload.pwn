// Solid objects through a reload of the map: a gate on its way with a rope on it, and a model that gains collision.

#include <check>
#include <streamer>
#include <a3d_solid>

#define HOUSE 1001
#define CRATE 1002

static gate, late, Physic:ball, Joint:rope, Float:x, Float:y, Float:z;

main() {}

public OnGameModeInit()
{
	gate = CreateDynamicObject(HOUSE, 0.0, 0.0, 50.0, 0.0, 0.0, 0.0, .worldid = 3);
	late = CreateObject(CRATE, 0.0, 30.0, 50.0, 0.0, 0.0, 0.0);
	Check(A3D_IsDynamicObjectSolid(gate) && !A3D_IsObjectSolid(late), "the first map lacks one model");
	ball = A3D_CreateSphere(-1, 0.3, 0.0, 0.0, 48.0, .worldid = 3);
	rope = A3D_CreateRope(ball, A3D_GetObjectStatic(gate, true), 0.0, 0.0, 48.0, 0.0, 0.0, 50.0, 2.0);
	MoveDynamicObject(gate, 0.0, 0.0, 80.0, 1.0);
	print("waiting for a map");
	return 1;
}

public A3D_OnReloaded(bool:success)
{
	SetTimer("Look", 1500, false);
}

forward Look();
public Look()
{
	new Float:gateZ;
	GetDynamicObjectPos(gate, x, y, gateZ);
	Check(A3D_RayCast(0.0, 0.0, 100.0, 0.0, 0.0, 0.0, x, y, z, .worldid = 3), "the gate is still solid");
	CheckNear(z, gateZ + 8.0, 0.3, "and has kept up with its object");
	Check(A3D_IsValidJoint(rope) && A3D_GetPosition(ball, x, y, z), "the rope holds");
	CheckNear(z, gateZ - 2.0, 0.4, "and lifts the ball");
	Check(A3D_IsObjectSolid(late), "the other has become solid");
	Finish();
}
