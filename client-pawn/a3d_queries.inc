// The natives that ask about collision. a3d.inc includes this file, and docs/scripting/queries.md describes it.

#if defined _INC_A3D_QUERIES
	#endinput
#endif
#define _INC_A3D_QUERIES

// What A3D_RayCastMany gives for a ray that hit nothing, and the `ignoretype` that ignores nothing.
#define A3D_HIT_NONE (A3D_HIT:-1)

enum A3D_MATERIAL (<<= 1)
{
	A3D_MATERIAL_SOFT_LANDING = 1,
	A3D_MATERIAL_SEE_THROUGH,
	A3D_MATERIAL_SHOOT_THROUGH,
	A3D_MATERIAL_SAND,
	A3D_MATERIAL_WATER,
	A3D_MATERIAL_SHALLOW_WATER,
	A3D_MATERIAL_BEACH,
	A3D_MATERIAL_STEEP,
	A3D_MATERIAL_GLASS,
	A3D_MATERIAL_STAIRS,
	A3D_MATERIAL_SKATEABLE,
	A3D_MATERIAL_PAVEMENT,
	A3D_MATERIAL_ROUGH,
	A3D_MATERIAL_FLAMMABLE,
	A3D_MATERIAL_SPARKS,
	A3D_MATERIAL_NO_SPRINT,
	A3D_MATERIAL_FOOTSTEPS,
	A3D_MATERIAL_FOOT_DUST,
	A3D_MATERIAL_CAR_DIRT,
	A3D_MATERIAL_CAR_CLEAN,
	A3D_MATERIAL_WHEEL_GRASS,
	A3D_MATERIAL_WHEEL_GRAVEL,
	A3D_MATERIAL_WHEEL_MUD,
	A3D_MATERIAL_WHEEL_DUST,
	A3D_MATERIAL_WHEEL_SAND,
	A3D_MATERIAL_WHEEL_SPRAY,
	A3D_MATERIAL_PLANTS,
	A3D_MATERIAL_PROPS,
	A3D_MATERIAL_CLIMBABLE
}

#define A3D_MATERIAL_NONE (A3D_MATERIAL:0)

enum A3D_PART
{
	A3D_PART_FRONT_BUMPER,
	A3D_PART_REAR_BUMPER,
	A3D_PART_ROOF,
	A3D_PART_DRIVER_SEAT,
	A3D_PART_PASSENGER_SEAT,
	A3D_PART_DRIVER_DOOR,
	A3D_PART_PASSENGER_DOOR,
	A3D_PART_REAR_LEFT_DOOR,
	A3D_PART_REAR_RIGHT_DOOR,
	A3D_PART_PETROL_CAP,
	A3D_PART_FRONT_LEFT_WHEEL,
	A3D_PART_FRONT_RIGHT_WHEEL,
	A3D_PART_REAR_LEFT_WHEEL,
	A3D_PART_REAR_RIGHT_WHEEL,
	A3D_PART_MIDDLE_LEFT_WHEEL,
	A3D_PART_MIDDLE_RIGHT_WHEEL
}

// Rays, sweeps, overlaps and explosions

native bool:A3D_RayCast(Float:startX, Float:startY, Float:startZ, Float:endX, Float:endY, Float:endZ, &Float:x, &Float:y, &Float:z, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
native bool:A3D_RayCastNormal(Float:startX, Float:startY, Float:startZ, Float:endX, Float:endY, Float:endZ, &Float:x, &Float:y, &Float:z, &Float:normalX, &Float:normalY, &Float:normalZ, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
native A3D_RayCastAll(Float:startX, Float:startY, Float:startZ, Float:endX, Float:endY, Float:endZ, Float:x[], Float:y[], Float:z[], A3D_HIT:types[], hitids[], materials[], size = sizeof (x), worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
native bool:A3D_RayCastObject(Float:startX, Float:startY, Float:startZ, Float:endX, Float:endY, Float:endZ, &Float:x, &Float:y, &Float:z, &Float:normalX, &Float:normalY, &Float:normalZ, &modelid, &Float:objectX, &Float:objectY, &Float:objectZ, &Float:rx, &Float:ry, &Float:rz, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
native A3D_RayCastMany(const Float:rays[], Float:points[], A3D_HIT:types[], hitids[], materials[], count = sizeof (types), worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1, raysSize = sizeof (rays), pointsSize = sizeof (points), A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
native bool:A3D_IsLineOfSight(Float:x1, Float:y1, Float:z1, Float:x2, Float:y2, Float:z2, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_MAP | A3D_COLLIDE_STATIC, interiorid = -1, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
native bool:A3D_FindGround(Float:x, Float:y, Float:z, &Float:groundZ, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_MAP | A3D_COLLIDE_STATIC, Float:depth = 1000.0, interiorid = -1, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
native bool:A3D_SweepSphere(Float:radius, Float:startX, Float:startY, Float:startZ, Float:endX, Float:endY, Float:endZ, &Float:x, &Float:y, &Float:z, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
native bool:A3D_SweepCapsule(Float:radius, Float:height, Float:startX, Float:startY, Float:startZ, Float:endX, Float:endY, Float:endZ, &Float:x, &Float:y, &Float:z, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
native A3D_OverlapSphere(Float:x, Float:y, Float:z, Float:radius, A3D_HIT:types[], hitids[], size = sizeof (hitids), worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1);
native A3D_OverlapBox(Float:sizeX, Float:sizeY, Float:sizeZ, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, A3D_HIT:types[], hitids[], size = sizeof (hitids), worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1);
native A3D_OverlapModel(modelid, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, A3D_HIT:types[], hitids[], size = sizeof (hitids), worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1);
native bool:A3D_IsModelColliding(modelid, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1);
native bool:A3D_PredictTrajectory(Float:x, Float:y, Float:z, Float:vx, Float:vy, Float:vz, &Float:hitX, &Float:hitY, &Float:hitZ, &Float:time = 0.0, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, Float:radius = 0.0, Float:gravity = 9.81, Float:duration = 10.0, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1);
native bool:A3D_PredictLanding(Physic:physicid, &Float:hitX, &Float:hitY, &Float:hitZ, &Float:time = 0.0, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, Float:duration = 10.0);
native bool:A3D_PredictKick(Physic:physicid, Float:vx, Float:vy, Float:vz, &Float:hitX, &Float:hitY, &Float:hitZ, &Float:time = 0.0, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, Float:duration = 10.0, Float:spinX = 0.0, Float:spinY = 0.0, Float:spinZ = 0.0);
native bool:A3D_PredictThrow(modelid, Float:x, Float:y, Float:z, Float:vx, Float:vy, Float:vz, &Float:hitX, &Float:hitY, &Float:hitZ, &Float:time = 0.0, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, Float:duration = 10.0, Float:spinX = 0.0, Float:spinY = 0.0, Float:spinZ = 0.0, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1);
native A3D_CreateExplosion(Float:x, Float:y, Float:z, Float:radius, Float:force, worldid = -1, interiorid = -1);
native A3D_CreateBlast(Float:x, Float:y, Float:z, Float:radius, Float:force, Float:maxspeed = 30.0, bool:cover = true, worldid = -1, interiorid = -1);
native bool:A3D_GetRayStats(&local, &remote);

// Searches

native A3D_GetPlayersInSphere(Float:x, Float:y, Float:z, Float:radius, players[], size = sizeof (players), worldid = -1, interiorid = -1, bool:sight = false, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
native A3D_GetPlayersInCone(Float:x, Float:y, Float:z, Float:directionX, Float:directionY, Float:directionZ, Float:angle, Float:range, players[], size = sizeof (players), worldid = -1, interiorid = -1, bool:sight = false, exceptid = INVALID_PLAYER_ID, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
native A3D_GetVehiclesInSphere(Float:x, Float:y, Float:z, Float:radius, vehicles[], size = sizeof (vehicles), worldid = -1, interiorid = -1, bool:sight = false, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
native A3D_GetActorsInSphere(Float:x, Float:y, Float:z, Float:radius, actors[], size = sizeof (actors), worldid = -1, bool:sight = false, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
native A3D_GetActorsInCone(Float:x, Float:y, Float:z, Float:directionX, Float:directionY, Float:directionZ, Float:angle, Float:range, actors[], size = sizeof (actors), worldid = -1, bool:sight = false, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

// The map

native A3D_RemoveBuilding(modelid, Float:x, Float:y, Float:z, Float:radius, worldid = -1, interiorid = -1);
native A3D_RestoreBuilding(modelid, Float:x, Float:y, Float:z, Float:radius, worldid = -1, interiorid = -1);
native bool:A3D_IsPointInsideMap(Float:x, Float:y, Float:z, &Float:depth = 0.0, worldid = -1, interiorid = -1);
native bool:A3D_FindRandomPoint(Float:x, Float:y, Float:z, Float:radius, &Float:spotX, &Float:spotY, &Float:spotZ, Float:height = 5.0, Float:clearance = 0.5, worldid = -1, interiorid = -1);
native bool:A3D_IsMapLoaded();

// Water

native bool:A3D_GetWaterLevel(Float:x, Float:y, &Float:level);
native bool:A3D_IsPointInWater(Float:x, Float:y, Float:z, &Float:depth = 0.0, worldid = -1);

// Models and surfaces

native bool:A3D_GetModelBoundingBox(modelid, &Float:minX, &Float:minY, &Float:minZ, &Float:maxX, &Float:maxY, &Float:maxZ, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0);
native bool:A3D_GetModelBoundingSphere(modelid, &Float:x, &Float:y, &Float:z, &Float:radius);
native bool:A3D_GetModelPhysics(modelid, &Float:mass, &Float:bounce, &Float:buoyancy, &Float:damping);
native A3D_LoadModel(modelid, const file[]);
native bool:A3D_GetMaterialName(material, name[], size = sizeof (name));
native A3D_MATERIAL:A3D_GetMaterialFlags(material);

// Geometry

native bool:A3D_EulerToQuaternion(Float:rx, Float:ry, Float:rz, &Float:w, &Float:x, &Float:y, &Float:z);
native bool:A3D_QuaternionToEuler(Float:w, Float:x, Float:y, Float:z, &Float:rx, &Float:ry, &Float:rz);
native bool:A3D_GetSurfaceRotation(Float:normalX, Float:normalY, Float:normalZ, &Float:rx, &Float:ry, &Float:rz, Float:heading = 0.0);
native bool:A3D_GetReflection(Float:directionX, Float:directionY, Float:directionZ, Float:normalX, Float:normalY, Float:normalZ, &Float:x, &Float:y, &Float:z);
native bool:A3D_GetOffsetPosition(Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, Float:offsetX, Float:offsetY, Float:offsetZ, &Float:worldX, &Float:worldY, &Float:worldZ);
native bool:A3D_GetPositionOffset(Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, Float:worldX, Float:worldY, Float:worldZ, &Float:offsetX, &Float:offsetY, &Float:offsetZ);
native bool:A3D_GetOffsetRotation(Float:rx, Float:ry, Float:rz, Float:offsetRX, Float:offsetRY, Float:offsetRZ, &Float:worldRX, &Float:worldRY, &Float:worldRZ);
native bool:A3D_GetLookRotation(Float:x, Float:y, Float:z, Float:targetX, Float:targetY, Float:targetZ, &Float:rx, &Float:ry, &Float:rz);
native bool:A3D_GetVehicleOffsetPosition(vehicleid, Float:offsetX, Float:offsetY, Float:offsetZ, &Float:x, &Float:y, &Float:z);
native bool:A3D_GetVehiclePositionOffset(vehicleid, Float:x, Float:y, Float:z, &Float:offsetX, &Float:offsetY, &Float:offsetZ);
native bool:A3D_GetVehiclePartPosition(vehicleid, A3D_PART:part, &Float:x, &Float:y, &Float:z);

// The screen

native bool:A3D_GetPlayerTarget(playerid, &Float:x, &Float:y, &Float:z, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, Float:range = 100.0, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
native bool:A3D_WorldToScreen(playerid, Float:x, Float:y, Float:z, &Float:screenX, &Float:screenY);
native bool:A3D_ScreenToWorld(playerid, Float:screenX, Float:screenY, &Float:directionX, &Float:directionY, &Float:directionZ);
native bool:A3D_GetScreenTarget(playerid, Float:screenX, Float:screenY, &Float:x, &Float:y, &Float:z, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, Float:range = 100.0, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
native bool:A3D_IsPointOnScreen(playerid, Float:x, Float:y, Float:z, bool:sight = false, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
native A3D_GetPlayersOnScreen(playerid, players[], size = sizeof (players), bool:sight = false, Float:range = 300.0, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
native A3D_GetVehiclesOnScreen(playerid, vehicles[], size = sizeof (vehicles), bool:sight = false, Float:range = 300.0, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
native A3D_GetActorsOnScreen(playerid, actors[], size = sizeof (actors), bool:sight = false, Float:range = 300.0, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
