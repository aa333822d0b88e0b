// Characters that find their way. a3d.inc includes this file, and docs/scripting/navigation.md describes it.

#if defined _INC_A3D_NAVIGATION
	#endinput
#endif
#define _INC_A3D_NAVIGATION

// How a character's goal stands.
enum A3D_GOAL
{
	A3D_GOAL_NONE,
	A3D_GOAL_GOING,
	A3D_GOAL_ARRIVED,
	A3D_GOAL_NO_WAY,
	A3D_GOAL_STUCK,
	A3D_GOAL_TARGET_GONE,
	A3D_GOAL_OVER_LIMIT
}

native bool:A3D_CharacterGoTo(Physic:physicid, Float:x, Float:y, Float:z, Float:stopRange = 0.5);
native bool:A3D_CharacterFollow(Physic:physicid, Physic:targetid, Float:stopRange = 1.5);
native bool:A3D_CharacterFollowPlayer(Physic:physicid, playerid, Float:stopRange = 1.5);
native bool:A3D_CharacterFollowVehicle(Physic:physicid, vehicleid, Float:stopRange = 1.5);
native bool:A3D_CharacterFollowActor(Physic:physicid, actorid, Float:stopRange = 1.5);
native bool:A3D_CharacterStop(Physic:physicid);
native A3D_GOAL:A3D_GetCharacterGoal(Physic:physicid, &Float:x = 0.0, &Float:y = 0.0, &Float:z = 0.0, &Float:stopRange = 0.0);

forward A3D_OnCharacterArrived(Physic:physicid);
forward A3D_OnCharacterBlocked(Physic:physicid, A3D_GOAL:reason);

native bool:A3D_IsWalkMeshLoaded();
native bool:A3D_GetNearestWalkPoint(Float:x, Float:y, Float:z, &Float:walkX, &Float:walkY, &Float:walkZ, Float:reach = 3.0, worldid = -1, interiorid = -1);
native bool:A3D_GetRandomWalkPoint(Float:x, Float:y, Float:z, Float:radius, &Float:walkX, &Float:walkY, &Float:walkZ, worldid = -1, interiorid = -1);
native bool:A3D_WalkRayCast(Float:fromX, Float:fromY, Float:fromZ, Float:toX, Float:toY, Float:toZ, &Float:x = 0.0, &Float:y = 0.0, &Float:z = 0.0, worldid = -1, interiorid = -1);
