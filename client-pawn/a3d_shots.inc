// Judging shots and movement. a3d.inc includes this file, and docs/scripting/anti-cheat.md describes it.

#if defined _INC_A3D_SHOTS
	#endinput
#endif
#define _INC_A3D_SHOTS

native bool:A3D_TraceShot(playerid, Float:startX, Float:startY, Float:startZ, Float:endX, Float:endY, Float:endZ, &Float:x, &Float:y, &Float:z, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, ago = -1);
native bool:A3D_DidShotLackHistory(&ago = 0);

native bool:A3D_IsPlayerStanding(playerid, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, Float:tolerance = 0.5, A3D_COLLIDE:flags = A3D_COLLIDE_ALL);
native bool:A3D_IsPointInsideSolid(Float:x, Float:y, Float:z, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_MAP | A3D_COLLIDE_STATIC, interiorid = -1);

native bool:A3D_ApplyShot(Physic:physicid, weaponid, Float:x, Float:y, Float:z, Float:directionX, Float:directionY, Float:directionZ, Float:scale = 1.0);

forward A3D_OnObjectShot(Physic:physicid, playerid, weaponid, Float:x, Float:y, Float:z, Float:directionX, Float:directionY, Float:directionZ);
