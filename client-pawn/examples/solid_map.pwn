// A filterscript with a map as an editor exports it. One include makes it solid for balls, rays and characters.

#define FILTERSCRIPT
#include <open.mp>
#include <streamer>
#define A3D_SOLID_REMOVALS
#include <a3d_solid>

static RemoveBuildings(playerid)
{
	RemoveBuildingForPlayer(playerid, 1308, 2510.0, -1650.0, 12.5, 0.25);
}

public OnFilterScriptInit()
{
	CreateDynamicObject(19377, 2495.0, -1670.0, 20.0, 0.0, 90.0, 0.0);
	CreateDynamicObject(19377, 2495.0, -1670.0, 30.0, 0.0, 90.0, 0.0, .worldid = 7);

	// Decoration, which balls and rays should pass.
	A3D_SetDynamicObjectSolid(CreateDynamicObject(19377, 2495.0, -1670.0, 40.0, 0.0, 90.0, 0.0), false);

	// The collision goes now, and not only when the first player comes.
	RemoveBuildings(INVALID_PLAYER_ID);
	return 1;
}

public OnPlayerConnect(playerid)
{
	RemoveBuildings(playerid);
	return 1;
}
