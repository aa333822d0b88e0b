// a3d_solid and statics that show, with ColAndreas' functions, shots and reloads. solid_mixed.py makes the maps.

#include <check>
#include <streamer>
#define A3D_SOLID_REMOVALS
#include <a3d_solid>
#include <colandreas>

const GROUND = 1000, HOUSE = 1001, CRATE = 1002, LATE = 1500;

static Float:gotX, Float:gotY, Float:gotZ, npc, gate, lift, late, reloads, shots, Physic:shown, Physic:rider, Physic:iced;

main() {}

Float:TopAt(Float:atX, Float:atY)
{
	new Float:top = -1.0;
	A3D_FindGround(atX, atY, 50.0, top);
	return top;
}

Switch(const name[])
{
	new File:from = fopen(name, io_read), File:to = fopen("3dandreas/world.db", io_write);
	for (new left = flength(from); left > 0; left--)
		fputchar(to, fgetchar(from, false), false);
	fclose(from);
	fclose(to);
	Check(A3D_Reload(), "a reload is granted");
}

public OnGameModeInit()
{
	new slot = CA_CreateDynamicObject_DC(CRATE, 0.0, -40.0, 0.0, 0.0, 0.0, 0.0);
	CheckEqual(CA_RayCastLineID(0.0, -40.0, 9.0, 0.0, -40.0, 0.0, gotX, gotY, gotZ), slot, "an object of ColAndreas keeps its index");
	CA_CreateObject_SC(CRATE, 5.0, -40.0, 0.0, 0.0, 0.0, 0.0);
	CheckEqual(CA_RayCastLine(5.0, -40.0, 9.0, 5.0, -40.0, 0.0, gotX, gotY, gotZ), CRATE, "and its model");
	CheckEqual(A3D_CountObjects(A3D_KIND_STATIC, A3D_ANY_SCRIPT), 2, "and each has one static");

	gate = _:CreateDynamicObject(CRATE, 0.0, -20.0, 5.0, 0.0, 0.0, 0.0);
	lift = CreateObject(CRATE, -10.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	rider = A3D_CreateBox(-1, 0.5, 0.5, 0.5, -10.0, 0.0, 3.25);
	late = CreateObject(LATE, -20.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	iced = A3D_GetObjectStatic(lift);
	A3D_SetFriction(iced, 0.25);
	shown = A3D_CreateStaticObject(CRATE, 0.0, 20.0, 0.0);
	A3D_SetShowMode(shown, A3D_SHOW_GLOBAL);
	RemoveBuildingForPlayer(INVALID_PLAYER_ID, HOUSE, -20.0, 30.0, 0.0, 1.0);
	SetTimer("Gather", 200, false);
	return 1;
}

forward Gather();
public Gather()
{
	npc = NPC_Create("Shooter");
	NPC_Spawn(npc);
	NPC_SetPos(npc, 0.0, 10.0, 1.0);
	SetTimer("Shut", 700, false);
}

public A3D_OnObjectShot(Physic:physicid, playerid, weaponid, Float:x, Float:y, Float:z, Float:directionX, Float:directionY, Float:directionZ)
{
	shots += _:(physicid == shown);
}

forward Shut();
public Shut()
{
	NPC_Shoot(npc, WEAPON_M4, A3D_GetObjectID(shown), BULLET_HIT_TYPE_OBJECT, 0.0, 20.0, 1.0, 0.0, 0.0, 0.0, true, NPC_ENTITY_CHECK_NONE);
	MoveDynamicObject(gate, 0.0, -20.0, 0.0, 50.0);
	SetTimer("Shoot", 250, false);
}

forward Shoot();
public Shoot()
{
	CheckEqual(shots, 1, "a shot at a static that shows is heard of");
	Check(A3D_TraceShot(npc, 0.0, 10.0, 1.0, 0.0, -30.0, 1.0, gotX, gotY, gotZ, .ago = 0), "a gate that has shut stops a shot");
	Check(!A3D_TraceShot(npc, 0.0, 10.0, 1.0, 0.0, -30.0, 1.0, gotX, gotY, gotZ, .ago = 800) && !A3D_DidShotLackHistory(), "but not one from before");
	MoveObject(lift, -10.0, 0.0, 2.0, 2.0);
	A3D_TurnObject(shown, 0.0, 0.0, 90.0, 90.0);
	Switch("second.db");
}

public A3D_OnReloaded(bool:success)
{
	CheckEqual(success, reloads == 0, "a map is taken unless it lacks the model of a solid object");
	SetTimer(++reloads == 1 ? ("OnSecondMap") : ("OnRefused"), 1800, false);
}

forward OnSecondMap();
public OnSecondMap()
{
	CheckNear(TopAt(-10.0, 0.0), 5.0, 0.01, "a lift that was under way arrives");
	Check(A3D_GetPosition(rider, gotX, gotY, gotZ) && floatabs(gotZ - 5.25) < 0.05, "with its load");
	Check(A3D_GetObjectStatic(lift) == iced && A3D_GetFriction(iced) == 0.25, "its static keeps its id and its friction");
	Check(GetObjectRot(A3D_GetObjectID(shown), gotX, gotY, gotZ) && floatabs(gotZ - 90.0) < 0.5, "a static that was turning shows where it ends");
	Check(A3D_IsObjectSolid(late) && floatabs(TopAt(-20.0, 0.0) - 3.0) < 0.01, "a model that has gained collision is solid");
	RemoveBuildingForPlayer(npc, HOUSE, -20.0, 30.0, 0.0, 1.0);
	CheckNear(TopAt(-20.0, 30.0), 0.0, 0.01, "the next player's removal takes a building that only the new map has");
	Check(A3D_TraceShot(npc, 0.0, 10.0, 1.0, 0.0, -30.0, 1.0, gotX, gotY, gotZ, .ago = 500) && !A3D_DidShotLackHistory(), "the history has begun again");
	Switch("first.db");
}

forward OnRefused();
public OnRefused()
{
	CheckNear(TopAt(-20.0, 0.0), 3.0, 0.01, "which stays solid");
	CheckEqual(CA_RayCastLine(0.0, 40.0, 9.0, 0.0, 40.0, -9.0, gotX, gotY, gotZ), GROUND, "the ground is there still");
	Finish();
}
