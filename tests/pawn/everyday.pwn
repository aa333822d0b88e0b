// Everyday physics far from the origin: a truck and an actor that are put elsewhere, a golf ball's putt and drive,
// a tower of coins, a cradle, and a crate whose gravity comes back.

#include <check>
#include <a3d>

const Float:AWAY = 2900.0;

static truck, actor, Physic:between[2], Physic:beneath, Physic:golf[2], Physic:coin, Physic:cradle[7];
static Physic:lifted, Physic:tossed, Float:fastest;
static const Float:putts[] = {3.0, 35.0};

main() {}

static Float:HeightOf(Physic:physicid)
{
	new Float:x, Float:y, Float:z;
	A3D_GetPosition(physicid, x, y, z);
	return z;
}

public OnGameModeInit()
{
	A3D_CreateStaticBox(900.0, 900.0, 1.0, AWAY, AWAY, -0.5);
	truck = CreateVehicle(414, AWAY, AWAY, 1.1, 0.0, 1, 1, -1);
	actor = CreateActor(1, AWAY + 20.0, AWAY, 1.0, 0.0);
	between[0] = A3D_CreateSphere(-1, 0.3, AWAY, AWAY + 7.0, 0.3);
	between[1] = A3D_CreateSphere(-1, 0.3, AWAY + 20.0, AWAY + 1.5, 0.3);
	beneath = A3D_CreateBox(-1, 0.8, 0.8, 0.8, AWAY + 1.0, AWAY + 15.0, 0.4);
	A3D_SetBounce(beneath, 1.0);

	for (new i; i < sizeof golf; i++)
	{
		golf[i] = A3D_CreateSphere(-1, 0.0213, AWAY + 30.0 + i, AWAY - 400.0, 0.0213);
		A3D_SetDamping(golf[i], 0.0, 0.0);
		A3D_SetFriction(golf[i], 2.0);
		A3D_SetVelocity(golf[i], 0.0, putts[i], 0.0);
	}
	for (new i; i < 50; i++)
		coin = A3D_CreateCylinder(-1, 0.015, 0.003, AWAY + 40.0, AWAY, 0.0015 + 0.003 * i);
	for (new i; i < sizeof cradle; i++)
	{
		// A float holds quarters exactly, even this far out.
		cradle[i] = A3D_CreateSphere(-1, 0.125, AWAY + 50.0 + (i ? 0.25 * i : -1.0), AWAY, 5.0);
		A3D_SetGravity(cradle[i], 0.0);
		A3D_SetBounce(cradle[i], 1.0);
		A3D_SetDamping(cradle[i], 0.0, 0.0);
	}
	A3D_SetVelocity(cradle[0], 3.0, 0.0, 0.0);

	lifted = A3D_CreateBox(-1, 1.0, 1.0, 1.0, AWAY - 20.0, AWAY, 2.0);
	A3D_SetGravity(lifted, 0.0);
	tossed = A3D_CreateSphere(-1, 0.2, AWAY - 30.0, AWAY, 20.0);
	A3D_SetGravity(tossed, 0.05);
	A3D_SetVelocity(tossed, 0.0, 0.0, 0.05);
	SetTimer("Change", 1500, false);
	SetTimer("Watch", 20, true);
	SetTimer("Judge", 4500, false);
	return 1;
}

forward Change();
public Change()
{
	Check(!A3D_IsMoving(lifted), "a crate with no gravity sleeps in the air");
	A3D_SetGravity(lifted, 9.81);
	SetVehiclePos(truck, AWAY, AWAY + 15.0, 1.1);
	SetVehicleZAngle(truck, 20.0);
	SetActorPos(actor, AWAY + 20.0, AWAY + 3.0, 1.0);
}

forward Watch();
public Watch()
{
	new Float:x, Float:y, Float:z;
	A3D_GetVelocity(beneath, x, y, z);
	if (VectorSize(x, y, 0.0) > fastest)
		fastest = VectorSize(x, y, 0.0);
}

forward Judge();
public Judge()
{
	new Float:x, Float:y, Float:z;
	A3D_GetPosition(between[0], x, y, z);
	CheckPoint(x, y, z, AWAY, AWAY + 7.0, 0.3, 0.005, "the truck passes a ball by");
	A3D_GetPosition(between[1], x, y, z);
	CheckPoint(x, y, z, AWAY + 20.0, AWAY + 1.5, 0.3, 0.005, "and so does the actor");
	A3D_GetPosition(beneath, x, y, z);
	Check(fastest <= 1.0 && VectorSize(x - AWAY - 1.0, y - AWAY - 15.0, 0.0) > 0.1, "what the truck lands in is eased out");

	for (new i; i < sizeof golf; i++)
		CheckNear(A3D_GetSpeed(golf[i]), putts[i] * 5.0 / 7.0, 0.01 * putts[i], "a golf ball rolls on at five sevenths");
	Check(!A3D_IsMoving(coin), "the tower sleeps");
	CheckNear(HeightOf(coin), 0.1485, 0.001, "and stands");
	for (new i; i < sizeof cradle; i++)
		CheckNear(A3D_GetSpeed(cradle[i]), i == sizeof cradle - 1 ? 3.0 : 0.0, 0.15, "only the last ball leaves");
	CheckNear(HeightOf(lifted), 0.5, 0.005, "the crate falls when its gravity is back");
	Check(A3D_IsMoving(tossed) && HeightOf(tossed) < 20.0, "a ball in faint gravity comes down");
	Finish();
}
