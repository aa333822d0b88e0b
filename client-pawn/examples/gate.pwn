// A filterscript with /gate: a gate that slides and a door that swings. Each is one static, which players see,
// and which shoves whatever lies in its way.

#define FILTERSCRIPT
#include <open.mp>
#include <a3d>

static Physic:gate = INVALID_PHYSIC_ID, Physic:door = INVALID_PHYSIC_ID, bool:opened;

public OnFilterScriptInit()
{
	gate = A3D_CreateStaticObject(980, 2460.0, -1660.0, 15.0);
	A3D_SetShowMode(gate, A3D_SHOW_GLOBAL);
	door = A3D_CreateStaticObject(1498, 2470.0, -1660.0, 12.3);
	A3D_SetShowMode(door, A3D_SHOW_GLOBAL);
	return 1;
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	if (strcmp(cmdtext, "/gate", true))
		return 0;
	opened = !opened;
	A3D_MoveObject(gate, opened ? 2450.0 : 2460.0, -1660.0, 15.0, 5.0);
	// This model has its origin at the hinge. For one that has not, give the pivot too.
	A3D_TurnObject(door, 0.0, 0.0, opened ? 90.0 : 0.0, 60.0);
	return 1;
}

public A3D_OnMoved(Physic:physicid)
{
	if (physicid == gate)
		print(opened ? ("The gate is open.") : ("The gate is shut."));
}
