// Rolling resistance, the air, sleep, freezing and ignoring, as docs/scripting/reference/properties.md describes them.

#include <check>
#include <a3d>

static npc, car, Physic:rolling, Physic:feather, Physic:curving, Physic:frozen, Physic:dropped, Physic:asleep,
	Physic:ghost, Physic:thrown, Physic:late, Float:frozenAt;

main() {}

static Physic:Ball(Float:x, Float:y, Float:z, Float:gravity = 9.81)
{
	new Physic:ball = A3D_CreateSphere(-1, 0.2, x, y, z);
	A3D_SetDamping(ball, 0.0, 0.0);
	A3D_SetGravity(ball, gravity);
	return ball;
}

static Float:Coordinate(Physic:body, axis)
{
	new Float:position[3];
	A3D_GetPosition(body, position[0], position[1], position[2]);
	return position[axis];
}

public OnGameModeInit()
{
	A3D_CreateStaticBox(400.0, 400.0, 1.0, 0.0, 0.0, -0.5);
	car = CreateVehicle(411, 60.0, 0.0, 0.7, 0.0, 0, 0, -1);
	npc = NPC_Create("Thrower");
	NPC_Spawn(npc);
	frozen = Ball(20.0, 0.0, 50.0);
	SetTimer("Seat", 300, false);
	SetTimer("Go", 1000, false);
	SetTimer("End", 5000, false);
	return 1;
}

forward Seat();
public Seat()
{
	NPC_PutInVehicle(npc, car, 0);
}

forward Go();
public Go()
{
	rolling = Ball(0.0, 0.0, 0.2);
	A3D_SetRollingResistance(rolling, 0.2);
	A3D_SetVelocity(rolling, 0.0, 3.0, 0.0);
	feather = Ball(10.0, 0.0, 100.0);
	A3D_SetAirDrag(feather, 9.81 / 4.0);
	curving = Ball(-50.0, 0.0, 20.0, 0.0);
	A3D_SetLift(curving, 0.005);
	A3D_SetVelocity(curving, 0.0, 20.0, 0.0);
	A3D_SetSpin(curving, 0.0, 0.0, 1800.0);

	Check(A3D_SetFrozen(frozen) && A3D_IsFrozen(frozen) && !A3D_Wake(frozen), "a falling ball freezes");
	frozenAt = Coordinate(frozen, 2);
	A3D_ApplyImpulse(frozen, 100.0, 0.0, 0.0);
	dropped = A3D_CreateBox(-1, 0.1, 0.1, 0.1, 20.0, -2.0, frozenAt);
	A3D_SetGravity(dropped, 0.0);
	A3D_SetVelocity(dropped, 0.0, 5.0, 0.0);
	asleep = Ball(30.0, 0.0, 5.0);
	A3D_Sleep(asleep);

	new Physic:shelf = A3D_CreateStaticBox(4.0, 4.0, 0.5, 40.0, 0.0, 3.0);
	ghost = Ball(39.0, 0.0, 5.0);
	A3D_IgnoreObject(ghost, shelf);
	late = Ball(41.0, 0.0, 5.0);
	A3D_IgnoreObject(late, shelf, 0.1);
	thrown = Ball(60.0, 0.0, 0.7, 0.0);
	Check(A3D_IgnorePlayer(thrown, npc), "a ball ignores its thrower");
	A3D_SetVelocity(thrown, 0.0, 3.0, 0.0);

	Check(!A3D_SetAirDrag(feather, -1.0) && !A3D_SetLift(shelf, 0.1) && !A3D_Sleep(shelf) && !A3D_IgnoreObject(shelf, ghost)
		&& !A3D_IgnoreObject(ghost, INVALID_PHYSIC_ID) && !A3D_IgnorePlayer(thrown, INVALID_PLAYER_ID), "mistakes fail");
}

forward End();
public End()
{
	Check(!A3D_IsMoving(rolling) && Coordinate(rolling, 1) > 1.0, "a ball rolls to a stop");
	CheckNear(A3D_GetSpeed(feather), 2.0, 0.04, "a body falls at its terminal speed");
	Check(Coordinate(curving, 0) < -60.0, "a spin about z curves a ball to its left");
	CheckNear(Coordinate(frozen, 2), frozenAt, 0.001, "a frozen ball stays where the script saw it");
	Check(Coordinate(dropped, 1) < 0.0 && Coordinate(frozen, 0) == 20.0, "and stops a box");
	CheckNear(Coordinate(asleep, 2), 5.0, 0.001, "a ball sleeps in the air");
	CheckNear(Coordinate(ghost, 2), 0.2, 0.01, "a ball falls through what it ignores");
	CheckNear(Coordinate(late, 2), 3.45, 0.01, "but not after its time");
	CheckNear(A3D_GetSpeed(thrown), 3.0, 0.001, "a throw leaves the thrower's car untouched");
	A3D_Wake(asleep);
	A3D_SetFrozen(frozen, false);
	SetTimer("Fallen", 1000, false);
}

forward Fallen();
public Fallen()
{
	Check(Coordinate(asleep, 2) < 4.0 && Coordinate(frozen, 2) < frozenAt - 1.0, "woken and thawed, they fall");
	Finish();
}
