// A filterscript for trying things out. Everything appears in front of the player who asks:
//
//   /ball, /crate, /barrel   throws one
//   /tower                   stacks a wall of crates, to drive through
//   /blast                   sets off an explosion there
//   /clear                   removes your things
//
// It needs the map, or there is no ground to land on.

#define FILTERSCRIPT
#include <open.mp>
#include <a3d>

#define BALL_MODEL 1946
#define CRATE_MODEL 1220
#define BARREL_MODEL 1225
#define CRATE_SIDE 0.76
#define CRATE_HEIGHT 0.68
#define TOWER_ROWS 4
#define THROW_SPEED 8.0

// Each player's newest things. The oldest makes way, so that nobody can fill the server's pool of objects.
#define THINGS_EACH 30
static Physic:things[MAX_PLAYERS][THINGS_EACH], next_thing[MAX_PLAYERS];

static Clear(playerid)
{
	for (new i = 0; i < THINGS_EACH; i++)
	{
		A3D_DestroyObject(things[playerid][i]);
		things[playerid][i] = INVALID_PHYSIC_ID;
	}
}

// Ids are reused, so one that has gone must not stay in a list.
static Forget(Physic:physicid)
{
	for (new playerid = 0; playerid < MAX_PLAYERS; playerid++)
		for (new i = 0; i < THINGS_EACH; i++)
			if (things[playerid][i] == physicid)
				things[playerid][i] = INVALID_PHYSIC_ID;
}

static Physic:Spawn(playerid, modelid, Float:x, Float:y, Float:z, Float:heading)
{
	new slot = next_thing[playerid];
	next_thing[playerid] = (slot + 1) % THINGS_EACH;
	A3D_DestroyObject(things[playerid][slot]);
	things[playerid][slot] = A3D_CreateObject(modelid, x, y, z, .rz = heading, .worldid = GetPlayerVirtualWorld(playerid));
	return things[playerid][slot];
}

// A point so far ahead of the player and so far to their right. Gives their heading.
static Float:Ahead(playerid, Float:distance, Float:right, &Float:x, &Float:y, &Float:z)
{
	new Float:heading;
	GetPlayerPos(playerid, x, y, z);
	GetPlayerFacingAngle(playerid, heading);
	A3D_GetOffsetPosition(x, y, z, 0.0, 0.0, heading, right, distance, 0.0, x, y, z);
	return heading;
}

static Throw(playerid, modelid)
{
	new Float:x, Float:y, Float:z, Float:heading = Ahead(playerid, 1.2, 0.0, x, y, z);
	new Physic:thing = Spawn(playerid, modelid, x, y, z + 0.5, heading);
	A3D_SetVelocity(thing, -floatsin(heading, degrees) * THROW_SPEED, floatcos(heading, degrees) * THROW_SPEED, 3.0);
}

static Tower(playerid)
{
	new Float:x, Float:y, Float:z, Float:ground;
	Ahead(playerid, 6.0, 0.0, x, y, z);
	if (!A3D_FindGround(x, y, z + 2.0, ground, GetPlayerVirtualWorld(playerid), .depth = 10.0))
	{
		SendClientMessage(playerid, -1, A3D_DidQueryFail() ? ("Physics is not running.") : ("There is no ground ahead."));
		return;
	}
	for (new row = 0; row < TOWER_ROWS; row++)
	{
		for (new place = 0; place < TOWER_ROWS - row; place++)
		{
			new Float:heading = Ahead(playerid, 6.0, (place - (TOWER_ROWS - row - 1) / 2.0) * CRATE_SIDE, x, y, z);
			Spawn(playerid, CRATE_MODEL, x, y, ground + (row + 0.5) * CRATE_HEIGHT, heading);
		}
	}
}

static Blast(playerid)
{
	new Float:x, Float:y, Float:z;
	Ahead(playerid, 5.0, 0.0, x, y, z);
	CreateExplosion(x, y, z - 1.0, 12, 1.0);
	A3D_CreateExplosion(x, y, z - 1.0, 6.0, 100.0, GetPlayerVirtualWorld(playerid));
}

public OnFilterScriptInit()
{
	for (new playerid = 0; playerid < MAX_PLAYERS; playerid++)
		for (new i = 0; i < THINGS_EACH; i++)
			things[playerid][i] = INVALID_PHYSIC_ID;
	return 1;
}

public OnPlayerDisconnect(playerid, reason)
{
	Clear(playerid);
	return 1;
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	if (!strcmp(cmdtext, "/ball", true))
		Throw(playerid, BALL_MODEL);
	else if (!strcmp(cmdtext, "/crate", true))
		Throw(playerid, CRATE_MODEL);
	else if (!strcmp(cmdtext, "/barrel", true))
		Throw(playerid, BARREL_MODEL);
	else if (!strcmp(cmdtext, "/tower", true))
		Tower(playerid);
	else if (!strcmp(cmdtext, "/blast", true))
		Blast(playerid);
	else if (!strcmp(cmdtext, "/clear", true))
		Clear(playerid);
	else
		return 0;
	return 1;
}

public A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z)
{
	// It fell out of the world.
	if (z < -90.0)
	{
		Forget(physicid);
		A3D_DestroyObject(physicid);
	}
}

public A3D_OnObjectLost(Physic:physicid)
{
	Forget(physicid);
}
