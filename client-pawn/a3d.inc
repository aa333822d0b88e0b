// a3d: server-side physics for open.mp. docs/scripting/natives.md describes all that is declared here.
//
// Include it after open.mp's own include, and after the streamer's if you use that.
// Units are metres, seconds, kilograms and degrees, and z is up.

#if defined _INC_A3D
	#endinput
#endif
#define _INC_A3D

#define INVALID_PHYSIC_ID (Physic:-1)

// What was hit. A character counts as an object.
enum A3D_HIT
{
	A3D_HIT_MAP,
	A3D_HIT_OBJECT,
	A3D_HIT_STATIC,
	A3D_HIT_PLAYER,
	A3D_HIT_VEHICLE,
	A3D_HIT_WATER,
	A3D_HIT_ACTOR
}

// What a moving object or a query meets.
enum A3D_COLLIDE (<<= 1)
{
	A3D_COLLIDE_MAP = 1,
	A3D_COLLIDE_OBJECTS,
	A3D_COLLIDE_STATIC,
	A3D_COLLIDE_PLAYERS,
	A3D_COLLIDE_VEHICLES,
	A3D_COLLIDE_WATER,
	A3D_COLLIDE_ACTORS
}

// All but water.
#define A3D_COLLIDE_ALL (A3D_COLLIDE:95)

enum A3D_KIND (<<= 1)
{
	A3D_KIND_MOVING = 1,
	A3D_KIND_STATIC,
	A3D_KIND_ZONE,
	A3D_KIND_CHARACTER
}

#define A3D_KIND_NONE (A3D_KIND:0)
#define A3D_KIND_ALL (A3D_KIND:15)

enum A3D_SHAPE
{
	A3D_SHAPE_NONE = -1,
	A3D_SHAPE_SPHERE,
	A3D_SHAPE_BOX,
	A3D_SHAPE_CYLINDER,
	A3D_SHAPE_CAPSULE,
	A3D_SHAPE_HULL,
	A3D_SHAPE_MESH,
	A3D_SHAPE_COMPOUND
}

// In place of a script's id, when listing bodies.
#define A3D_THIS_SCRIPT (-1)
#define A3D_ANY_SCRIPT (-2)

enum A3D_SHOW
{
	A3D_SHOW_GLOBAL,
	A3D_SHOW_NEARBY,
	A3D_SHOW_NONE
}

// Makes a key for an extra beyond the slots 0 to 7.
#define A3D_EXTRA_KEY(%0) (_:(%0) | 0x40000000)

// A hitid from here up is another shard's player, vehicle or actor.
#define A3D_FIRST_FOREIGN_ID (65536)

// Holds the name of any shard.
#define A3D_MAX_SHARD_NAME (65)

// Objects

native Physic:A3D_CreateObject(modelid, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:mass = 0.0, worldid = -1, interiorid = -1);
native Physic:A3D_CreateSphere(modelid, Float:radius, Float:x, Float:y, Float:z, Float:mass = 1.0, worldid = -1, interiorid = -1);
native Physic:A3D_CreateBox(modelid, Float:sizeX, Float:sizeY, Float:sizeZ, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:mass = 1.0, worldid = -1, interiorid = -1);
native Physic:A3D_CreateCylinder(modelid, Float:radius, Float:height, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:mass = 1.0, worldid = -1, interiorid = -1);
native Physic:A3D_CreateCapsule(modelid, Float:radius, Float:height, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:mass = 1.0, worldid = -1, interiorid = -1);
native Physic:A3D_CreateStaticObject(modelid, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, worldid = -1, interiorid = -1);
native Physic:A3D_CreateStaticBox(Float:sizeX, Float:sizeY, Float:sizeZ, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, worldid = -1, interiorid = -1);
native Physic:A3D_CreateStaticCylinder(Float:radius, Float:height, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, worldid = -1, interiorid = -1);
native Physic:A3D_CreateZone(Float:sizeX, Float:sizeY, Float:sizeZ, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, worldid = -1, interiorid = -1);
native Physic:A3D_CreateZoneSphere(Float:radius, Float:x, Float:y, Float:z, worldid = -1, interiorid = -1);
native bool:A3D_DestroyObject(Physic:physicid);
native bool:A3D_IsValidObject(Physic:physicid);
native A3D_MoveObject(Physic:physicid, Float:x, Float:y, Float:z, Float:speed, Float:rx = -1000.0, Float:ry = -1000.0, Float:rz = -1000.0);
native A3D_TurnObject(Physic:physicid, Float:rx, Float:ry, Float:rz, Float:speed, Float:pivotX = 0.0, Float:pivotY = 0.0, Float:pivotZ = 0.0);
native bool:A3D_SpinObject(Physic:physicid, Float:x, Float:y, Float:z, Float:pivotX = 0.0, Float:pivotY = 0.0, Float:pivotZ = 0.0);
native bool:A3D_GetMoveTarget(Physic:physicid, &Float:x, &Float:y, &Float:z, &Float:rx = 0.0, &Float:ry = 0.0, &Float:rz = 0.0);
native bool:A3D_StopObject(Physic:physicid);

// Listing

native A3D_GetObjects(Physic:ids[], size = sizeof (ids), A3D_KIND:kinds = A3D_KIND_ALL, scriptid = A3D_THIS_SCRIPT, Physic:after = INVALID_PHYSIC_ID);
native A3D_CountObjects(A3D_KIND:kinds = A3D_KIND_ALL, scriptid = A3D_THIS_SCRIPT);
native A3D_GetObjectsInRange(Float:x, Float:y, Float:z, Float:range, Physic:ids[], size = sizeof (ids), A3D_KIND:kinds = A3D_KIND_ALL, scriptid = A3D_ANY_SCRIPT, worldid = -1, interiorid = -1);
native A3D_GetObjectsInArea(Float:minX, Float:minY, Float:minZ, Float:maxX, Float:maxY, Float:maxZ, Physic:ids[], size = sizeof (ids), A3D_KIND:kinds = A3D_KIND_ALL, scriptid = A3D_ANY_SCRIPT, worldid = -1, interiorid = -1);
native A3D_KIND:A3D_GetKind(Physic:physicid);
native A3D_GetModel(Physic:physicid);
native A3D_SHAPE:A3D_GetShape(Physic:physicid, &Float:sizeX = 0.0, &Float:sizeY = 0.0, &Float:sizeZ = 0.0, &Float:offsetX = 0.0, &Float:offsetY = 0.0, &Float:offsetZ = 0.0, &axis = 0);
native A3D_GetObjectScript(Physic:physicid);

// What players see

native bool:A3D_SetShowMode(Physic:physicid, A3D_SHOW:mode);
native A3D_SHOW:A3D_GetShowMode(Physic:physicid);
native A3D_GetObjectID(Physic:physicid);
native Physic:A3D_GetObjectPhysic(objectid, bool:dynamic = false);
native A3D_GetPlayerObjectID(Physic:physicid, playerid);
native Physic:A3D_GetPlayerObjectPhysic(playerid, objectid);
native bool:A3D_AttachDynamicObject(Physic:physicid, objectid);
native A3D_GetDynamicObjectID(Physic:physicid);
native bool:A3D_DetachDynamicObject(Physic:physicid);
native Float:A3D_GetSyncError(Physic:physicid);
native bool:A3D_SetSyncError(Physic:physicid, Float:error);

// Pose and motion

native bool:A3D_GetPosition(Physic:physicid, &Float:x, &Float:y, &Float:z);
native bool:A3D_SetPosition(Physic:physicid, Float:x, Float:y, Float:z);
native bool:A3D_GetRotation(Physic:physicid, &Float:rx, &Float:ry, &Float:rz);
native bool:A3D_SetRotation(Physic:physicid, Float:rx, Float:ry, Float:rz);
native bool:A3D_GetVelocity(Physic:physicid, &Float:vx, &Float:vy, &Float:vz);
native bool:A3D_SetVelocity(Physic:physicid, Float:vx, Float:vy, Float:vz);
native Float:A3D_GetSpeed(Physic:physicid);
native Float:A3D_GetMoveAngle(Physic:physicid);
native bool:A3D_GetSpin(Physic:physicid, &Float:x, &Float:y, &Float:z);
native bool:A3D_SetSpin(Physic:physicid, Float:x, Float:y, Float:z);
native bool:A3D_ApplyImpulse(Physic:physicid, Float:x, Float:y, Float:z);
native bool:A3D_ApplyImpulseAt(Physic:physicid, Float:x, Float:y, Float:z, Float:pointX, Float:pointY, Float:pointZ);
native bool:A3D_IsMoving(Physic:physicid);
native bool:A3D_Wake(Physic:physicid);
native bool:A3D_Sleep(Physic:physicid);
native bool:A3D_SetFrozen(Physic:physicid, bool:frozen = true);
native bool:A3D_IsFrozen(Physic:physicid);

// Properties

native Float:A3D_GetMass(Physic:physicid);
native bool:A3D_SetMass(Physic:physicid, Float:mass);
native bool:A3D_GetAcceleration(Physic:physicid, &Float:ax, &Float:ay, &Float:az);
native bool:A3D_SetAcceleration(Physic:physicid, Float:ax, Float:ay, Float:az);
native Float:A3D_GetGravity(Physic:physicid);
native bool:A3D_SetGravity(Physic:physicid, Float:gravity);
native Float:A3D_GetFriction(Physic:physicid);
native bool:A3D_SetFriction(Physic:physicid, Float:friction);
native Float:A3D_GetRollingFriction(Physic:physicid);
native bool:A3D_SetRollingFriction(Physic:physicid, Float:deceleration);
native Float:A3D_GetRollingResistance(Physic:physicid);
native bool:A3D_SetRollingResistance(Physic:physicid, Float:coefficient);
native Float:A3D_GetAirDrag(Physic:physicid);
native bool:A3D_SetAirDrag(Physic:physicid, Float:drag);
native Float:A3D_GetLift(Physic:physicid);
native bool:A3D_SetLift(Physic:physicid, Float:lift);
native Float:A3D_GetBounce(Physic:physicid);
native bool:A3D_SetBounce(Physic:physicid, Float:bounce);
native bool:A3D_GetDamping(Physic:physicid, &Float:linear, &Float:angular);
native bool:A3D_SetDamping(Physic:physicid, Float:linear, Float:angular);
native bool:A3D_GetBuoyancy(Physic:physicid, &Float:buoyancy, &Float:drag = 0.0);
native bool:A3D_SetBuoyancy(Physic:physicid, Float:buoyancy, Float:drag = 1.0);
native bool:A3D_IsPlanar(Physic:physicid);
native bool:A3D_SetPlanar(Physic:physicid, bool:planar = true);
native A3D_COLLIDE:A3D_GetCollisions(Physic:physicid);
native bool:A3D_SetCollisions(Physic:physicid, A3D_COLLIDE:flags);
native Float:A3D_GetCollisionSpeed(Physic:physicid);
native bool:A3D_SetCollisionSpeed(Physic:physicid, Float:speed);
native A3D_GetWorld(Physic:physicid);
native bool:A3D_SetWorld(Physic:physicid, worldid);
native A3D_GetInterior(Physic:physicid);
native bool:A3D_SetInterior(Physic:physicid, interiorid);

// Passing through one thing

native bool:A3D_IgnoreObject(Physic:physicid, Physic:otherid, Float:seconds = 0.0);
native bool:A3D_IgnorePlayer(Physic:physicid, playerid, Float:seconds = 0.0);
native bool:A3D_IgnoreVehicle(Physic:physicid, vehicleid, Float:seconds = 0.0);
native bool:A3D_IgnoreActor(Physic:physicid, actorid, Float:seconds = 0.0);
native bool:A3D_IgnoreNothing(Physic:physicid);
native bool:A3D_GetIgnored(Physic:physicid, &A3D_HIT:type, &hitid);

// Extras

native bool:A3D_SetExtra(Physic:physicid, slot, value);
native A3D_GetExtra(Physic:physicid, slot);
native bool:A3D_HasExtra(Physic:physicid, slot);
native A3D_GetExtraKeys(Physic:physicid, keys[], size = sizeof (keys));
native bool:A3D_RemoveExtra(Physic:physicid, slot);

// The daemon and other shards

native bool:A3D_GetStats(&active, &updates, &Float:milliseconds);
native bool:A3D_IsConnected();
native bool:A3D_Reload();
native bool:A3D_DidQueryFail();
native bool:A3D_GetShardName(name[], size = sizeof (name));
native bool:A3D_IsForeignObject(Physic:physicid);
native bool:A3D_GetObjectOwner(Physic:physicid, name[], size = sizeof (name));
native bool:A3D_GetForeignEntity(hitid, &remoteid, name[], size = sizeof (name));

// Callbacks

forward A3D_OnCollided(Physic:physicid, A3D_HIT:type, hitid, Float:x, Float:y, Float:z, Float:speed);
forward A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z);
forward A3D_OnStreamIn(Physic:physicid, playerid, objectid);
forward A3D_OnStreamOut(Physic:physicid, playerid, objectid);
forward A3D_OnEntered(Physic:zoneid, Physic:physicid);
forward A3D_OnLeft(Physic:zoneid, Physic:physicid);
forward A3D_OnMoved(Physic:physicid);
forward A3D_OnObjectLost(Physic:physicid);
forward A3D_OnForeignCreated(Physic:physicid);
forward A3D_OnForeignDestroyed(Physic:physicid);
forward A3D_OnConnectionLost();
forward A3D_OnConnectionRestored();
forward A3D_OnReloaded(bool:success);

#include <a3d_characters>
#include <a3d_joints>
#include <a3d_discs>
#include <a3d_navigation>
#include <a3d_queries>
#include <a3d_routes>
#include <a3d_shapes>
#include <a3d_shots>

// The parameters below may share their names with globals of the script.
#if __Pawn >= 0x030A
	#pragma warning push
	#pragma warning disable 219
#endif

// Fences a rectangle with four static boxes just outside it: south, north, west and east.
stock bool:A3D_CreateArea(Float:minX, Float:minY, Float:maxX, Float:maxY, Float:minZ, Float:maxZ, Physic:walls[4], worldid = -1, Float:width = 0.2, interiorid = -1)
{
	if (maxX <= minX || maxY <= minY || maxZ <= minZ)
	{
		static bool:a3d_told;
		if (!a3d_told)
			print("[a3d] A3D_CreateArea failed: each maximum must be above its minimum");
		a3d_told = true;
		return false;
	}

	// Prefixed, because a local may not share its name with a global of the script.
	new Float:a3d_x = (minX + maxX) / 2.0, Float:a3d_y = (minY + maxY) / 2.0, Float:a3d_z = (minZ + maxZ) / 2.0;
	new Float:a3d_long = maxX - minX + 2.0 * width, Float:a3d_half = width / 2.0, Physic:a3d_made[4];
	a3d_made[0] = A3D_CreateStaticBox(a3d_long, width, maxZ - minZ, a3d_x, minY - a3d_half, a3d_z, .worldid = worldid, .interiorid = interiorid);
	a3d_made[1] = A3D_CreateStaticBox(a3d_long, width, maxZ - minZ, a3d_x, maxY + a3d_half, a3d_z, .worldid = worldid, .interiorid = interiorid);
	a3d_made[2] = A3D_CreateStaticBox(width, maxY - minY, maxZ - minZ, minX - a3d_half, a3d_y, a3d_z, .worldid = worldid, .interiorid = interiorid);
	a3d_made[3] = A3D_CreateStaticBox(width, maxY - minY, maxZ - minZ, maxX + a3d_half, a3d_y, a3d_z, .worldid = worldid, .interiorid = interiorid);

	if (a3d_made[0] == INVALID_PHYSIC_ID || a3d_made[1] == INVALID_PHYSIC_ID || a3d_made[2] == INVALID_PHYSIC_ID || a3d_made[3] == INVALID_PHYSIC_ID)
	{
		for (new a3d_wall = sizeof (a3d_made) - 1; a3d_wall >= 0; a3d_wall--)
			A3D_DestroyObject(a3d_made[a3d_wall]);
		return false;
	}
	walls = a3d_made;
	return true;
}

#if defined _streamer_included
	// The component moves streamer objects through this, so that hooks on the streamer's natives see it.
	// A speed of 0 puts the object there at once.
	forward @A3D_MoveDynamicObject(objectid, Float:x, Float:y, Float:z, Float:speed, Float:rx, Float:ry, Float:rz);
	@A3D_MoveDynamicObject(objectid, Float:x, Float:y, Float:z, Float:speed, Float:rx, Float:ry, Float:rz)
	{
		if (speed > 0.0)
		{
			// The streamer starts a move from its stored position, which asking brings up to date.
			new Float:a3d_unused;
			GetDynamicObjectPos(STREAMER_TAG_OBJECT:objectid, a3d_unused, a3d_unused, a3d_unused);
			return MoveDynamicObject(STREAMER_TAG_OBJECT:objectid, x, y, z, speed, rx, ry, rz);
		}
		StopDynamicObject(STREAMER_TAG_OBJECT:objectid);
		SetDynamicObjectPos(STREAMER_TAG_OBJECT:objectid, x, y, z);
		return SetDynamicObjectRot(STREAMER_TAG_OBJECT:objectid, rx, ry, rz);
	}
#endif

#if __Pawn >= 0x030A
	#pragma warning pop
#endif
