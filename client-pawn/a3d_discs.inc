// Discs on a table, for pool and its kin. a3d.inc includes this, and docs/scripting/discs.md describes it.

#if defined _INC_A3D_DISCS
	#endinput
#endif
#define _INC_A3D_DISCS

#define INVALID_DISC_TABLE_ID (DiscTable:-1)

enum A3D_DISC_STEP
{
	A3D_DISC_STEP_MOVE,
	A3D_DISC_STEP_DISC,
	A3D_DISC_STEP_WALL,
	A3D_DISC_STEP_POCKET
}

native DiscTable:A3D_CreateDiscTable(Float:rolling = 0.05, Float:damping = 0.3, Float:stop = 0.01, Float:step = 0.1);
native bool:A3D_DestroyDiscTable(DiscTable:tableid);
native bool:A3D_IsValidDiscTable(DiscTable:tableid);
native A3D_AddDiscWall(DiscTable:tableid, Float:fromX, Float:fromY, Float:toX, Float:toY, Float:bounce = 0.8, Float:keep = 0.95);
native A3D_AddDiscPocket(DiscTable:tableid, Float:x, Float:y, Float:radius);
native A3D_AddDisc(DiscTable:tableid, Float:x, Float:y, Float:radius, Float:bounce = 0.95);
native bool:A3D_SetDiscPosition(DiscTable:tableid, disc, Float:x, Float:y);
native bool:A3D_GetDiscPosition(DiscTable:tableid, disc, &Float:x, &Float:y);
native bool:A3D_SetDiscOnTable(DiscTable:tableid, disc, bool:onTable);
native bool:A3D_IsDiscOnTable(DiscTable:tableid, disc);
native A3D_RunDiscTable(DiscTable:tableid, disc, Float:velocityX, Float:velocityY, Float:limit = 20.0, steps = 4096);
native A3D_GetDiscStepCount(DiscTable:tableid);
native bool:A3D_GetDiscStep(DiscTable:tableid, step, &disc, &A3D_DISC_STEP:kind, &time, &Float:x, &Float:y, &next, &other, &Float:speed);
