// A filterscript with /throw: the player throws a box that exists only in their virtual world.
//
// A global object would show in every world, so the body has no model and moves a streamer object instead.

#define FILTERSCRIPT
#include <open.mp>
#include <streamer>
#include <a3d>

#define BOX_MODEL 1220
#define BOX_SIZE 0.7
#define SEEN_FROM 100.0
#define EXTRA_OBJECT 0

// Returns the body. Other scripts can call it with CallRemoteFunction.
forward Physic:ThrowBox(playerid);
public Physic:ThrowBox(playerid)
{
	new Float:x, Float:y, Float:z, Float:heading;
	GetPlayerPos(playerid, x, y, z);
	GetPlayerFacingAngle(playerid, heading);
	new Float:aheadX = -floatsin(heading, degrees), Float:aheadY = floatcos(heading, degrees);
	new world = GetPlayerVirtualWorld(playerid), interior = GetPlayerInterior(playerid);
	x += aheadX;
	y += aheadY;
	z += 0.5;

	new Physic:box = A3D_CreateBox(-1, BOX_SIZE, BOX_SIZE, BOX_SIZE, x, y, z, 0.0, 0.0, heading, 2.0, world, interior);
	if (box == INVALID_PHYSIC_ID)
		return INVALID_PHYSIC_ID;
	new object = CreateDynamicObject(BOX_MODEL, x, y, z, 0.0, 0.0, heading, world, interior, .streamdistance = SEEN_FROM);
	A3D_AttachDynamicObject(box, object);
	A3D_SetExtra(box, EXTRA_OBJECT, object);
	A3D_SetVelocity(box, 7.0 * aheadX, 7.0 * aheadY, 4.0);
	A3D_SetSpin(box, -200.0 * aheadY, 200.0 * aheadX, 0.0);

	// The streamer looks for new objects only around players who move, so tell it about those who stand still.
	for (new viewer = 0; viewer < MAX_PLAYERS; viewer++)
	{
		if (IsPlayerInRangeOfPoint(viewer, SEEN_FROM, x, y, z) && GetPlayerVirtualWorld(viewer) == world)
			Streamer_Update(viewer, STREAMER_TYPE_OBJECT);
	}
	return box;
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	if (strcmp(cmdtext, "/throw", true))
		return 0;
	ThrowBox(playerid);
	return 1;
}

public A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z)
{
	// The box lies there for a while, but needs no body for that. Give its object time to glide to rest.
	SetTimerEx("DropBody", 1000, false, "ii", _:physicid, A3D_GetExtra(physicid, EXTRA_OBJECT));
	return 1;
}

forward DropBody(Physic:box, object);
public DropBody(Physic:box, object)
{
	// It may have been kicked since, or be gone and its id reused.
	if (A3D_GetObjectPhysic(object, .dynamic = true) != box || A3D_IsMoving(box))
		return;
	A3D_DestroyObject(box);
	SetTimerEx("DropObject", 30000, false, "i", object);
}

forward DropObject(object);
public DropObject(object)
{
	DestroyDynamicObject(object);
}
