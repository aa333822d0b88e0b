// A filterscript with a delivery job on the airstrip at Verdant Meadows. /delivery goes there. The key Y picks up the
// nearest crate or throws it, and a crate that comes to rest on the pick-up is strapped down.

#define FILTERSCRIPT
#include <open.mp>
#include <a3d>

#define DEPOT_X 120.0
#define DEPOT_Y 2500.0
#define DEPOT_Z 15.5
#define CRATE_MODEL 1220
#define BOBCAT 422
#define REACH 2.0

static Physic:held[MAX_PLAYERS] = {INVALID_PHYSIC_ID, ...}, truck, loaded;

public OnFilterScriptInit()
{
	A3D_CreateStaticBox(60.0, 60.0, 1.0, DEPOT_X, DEPOT_Y, DEPOT_Z - 0.5);
	for (new i = 0; i < 3; i++)
		A3D_CreateObject(CRATE_MODEL, DEPOT_X + i, DEPOT_Y, DEPOT_Z + 0.4);
	truck = CreateVehicle(BOBCAT, DEPOT_X + 10.0, DEPOT_Y, DEPOT_Z + 0.9, 0.0, 6, 6, -1);
	return 1;
}

public OnFilterScriptExit()
{
	DestroyVehicle(truck);
	return 1;
}

static PickUp(playerid)
{
	new Float:x, Float:y, Float:z, Physic:near[8];
	GetPlayerPos(playerid, x, y, z);
	new count = A3D_GetObjectsInRange(x, y, z, REACH, near, .kinds = A3D_KIND_MOVING, .scriptid = A3D_THIS_SCRIPT);
	for (new i = 0; i < count; i++)
	{
		if (!A3D_IsAttached(near[i]) && A3D_AttachToPlayer(near[i], playerid, 0.0, 0.8, 0.4))
		{
			held[playerid] = near[i];
			SetPlayerSpecialAction(playerid, SPECIAL_ACTION_CARRY);
			return;
		}
	}
}

static Forget(playerid)
{
	held[playerid] = INVALID_PHYSIC_ID;
	SetPlayerSpecialAction(playerid, SPECIAL_ACTION_NONE);
}

static Throw(playerid)
{
	new Float:heading, Float:mass = A3D_GetMass(held[playerid]);
	GetPlayerFacingAngle(playerid, heading);
	A3D_Detach(held[playerid]);
	// 2 m/s ahead and 3 m/s up, on top of the player's own velocity.
	A3D_ApplyImpulse(held[playerid], -2.0 * mass * floatsin(heading, degrees), 2.0 * mass * floatcos(heading, degrees), 3.0 * mass);
	Forget(playerid);
}

public OnPlayerKeyStateChange(playerid, KEY:newkeys, KEY:oldkeys)
{
	if (!(newkeys & ~oldkeys & KEY_YES))
		return 1;
	if (held[playerid] == INVALID_PHYSIC_ID)
		PickUp(playerid);
	else
		Throw(playerid);
	return 1;
}

// Its carrier has died or left.
public A3D_OnDropped(Physic:physicid)
{
	for (new playerid = 0; playerid < MAX_PLAYERS; playerid++)
		if (held[playerid] == physicid)
			Forget(playerid);
}

public A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z)
{
	new Float:unused, A3D_HIT:type, vehicleid;
	if (A3D_RayCast(x, y, z, x, y, z - 0.6, unused, unused, unused, type, vehicleid, .flags = A3D_COLLIDE_VEHICLES)
		&& vehicleid == truck && A3D_FastenToVehicle(physicid, truck))
		GameTextForAll("%d loaded", 2000, 3, ++loaded);
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	if (strcmp(cmdtext, "/delivery", true))
		return 0;
	SetPlayerPos(playerid, DEPOT_X + 1.0, DEPOT_Y - 3.0, DEPOT_Z + 1.0);
	return 1;
}
