// A filterscript with /throw: the player throws a box that exists only in their virtual world and interior,
// and that they see in gold.

#define FILTERSCRIPT
#include <open.mp>
#include <a3d>

#define BOX_MODEL 1220
#define BOX_SIZE 0.7
#define EXTRA_THROWER 0
#define EXTRA_STOPPED 1

// Returns the body. Other scripts can call it with CallRemoteFunction.
forward Physic:ThrowBox(playerid);
public Physic:ThrowBox(playerid)
{
	new Float:x, Float:y, Float:z, Float:heading;
	GetPlayerPos(playerid, x, y, z);
	GetPlayerFacingAngle(playerid, heading);
	new Float:aheadX = -floatsin(heading, degrees), Float:aheadY = floatcos(heading, degrees);

	new Physic:box = A3D_CreateBox(BOX_MODEL, BOX_SIZE, BOX_SIZE, BOX_SIZE, x + aheadX, y + aheadY, z + 0.5,
		0.0, 0.0, heading, 2.0, GetPlayerVirtualWorld(playerid), GetPlayerInterior(playerid));
	if (box == INVALID_PHYSIC_ID)
		return INVALID_PHYSIC_ID;
	// A global object would show in every world. With "objects": "nearby" in config.json this is so already.
	A3D_SetShowMode(box, A3D_SHOW_NEARBY);
	A3D_SetExtra(box, EXTRA_THROWER, playerid);
	A3D_SetVelocity(box, 7.0 * aheadX, 7.0 * aheadY, 4.0);
	A3D_SetSpin(box, -200.0 * aheadY, 200.0 * aheadX, 0.0);
	return box;
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	if (strcmp(cmdtext, "/throw", true))
		return 0;
	ThrowBox(playerid);
	return 1;
}

// Each player gets an object of their own, and a new one whenever they come back.
public A3D_OnStreamIn(Physic:physicid, playerid, objectid)
{
	if (playerid == A3D_GetExtra(physicid, EXTRA_THROWER))
		SetPlayerObjectMaterial(playerid, objectid, 0, -1, "none", "none", 0xFFFFD700);
}

public A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z)
{
	A3D_SetExtra(physicid, EXTRA_STOPPED, GetTickCount());
	SetTimerEx("DropBox", 30000, false, "ii", _:physicid, A3D_GetExtra(physicid, EXTRA_STOPPED));
}

forward DropBox(Physic:box, stopped);
public DropBox(Physic:box, stopped)
{
	// It may have been kicked since, or be gone and its id reused.
	if (A3D_GetExtra(box, EXTRA_STOPPED) == stopped && !A3D_IsMoving(box))
		A3D_DestroyObject(box);
}
