// # Solid objects
//
// `#include <a3d_solid>` makes the objects that a script creates solid, and keeps them so. Put it after the streamer's include,
// in every script that creates or changes objects. Define `A3D_SOLID_REMOVALS` before it, and `RemoveBuildingForPlayer` takes a
// building's collision too. [Solid objects](../solid.md) says what it follows.

#if defined _INC_A3D_SOLID
	#endinput
#endif
#define _INC_A3D_SOLID

#include <a3d>

#if !defined _streamer_included
	// Its objects would not be solid, so the streamer's include must not compile after this one.
	#define Streamer_GetTickRate() Streamer_GetTickRate(wrong = include_streamer_before_a3d)
#endif

// ## From object to static, and back

/**
 * <summary>The most that the worlds of one object times its interiors may come to. Past it, the object is not solid.</summary>
 */
#define A3D_MAX_OBJECT_STATICS (1024)

/**
 * <summary>Gives the static that stands for an object, to set its friction or keep an extra on it.</summary>
 * <param name="objectid, dynamic">A global object or, with `dynamic`, a streamer object.</param>
 * <param name="index">Counts through its worlds, lowest first, and within each through its interiors.</param>
 * <returns>The static, or `INVALID_PHYSIC_ID` if there is none.</returns>
 * <example>A3D_SetFriction(A3D_GetObjectStatic(objectid), 0.0); // An ice rink.</example>
 */
native Physic:A3D_GetObjectStatic(objectid, bool:dynamic = false, index = 0);

/**
 * <summary>Gives the object that a static stands for.</summary>
 * <param name="physicid">A static, such as the `hitid` of an `A3D_HIT_STATIC`.</param>
 * <param name="objectid">Gets the object.</param>
 * <param name="dynamic">Gets whether the id is the streamer's.</param>
 * <returns>`false` if the body stands for no object.</returns>
 * <example>
 * new bool:dynamic;
 * if (A3D_GetStaticObject(wall, objectid, dynamic) &amp;&amp; dynamic)
 *     DestroyDynamicObject(objectid);
 * </example>
 */
native bool:A3D_GetStaticObject(Physic:physicid, &objectid, &bool:dynamic = false);

// ## For other streamers
//
// The include's hooks are made of these natives, which can tell of any object that has an id. A script that uses only the
// server's objects and the streamer's needs none of them.

/**
 * <summary>Tells a3d that an object exists, in place of any that had its id.</summary>
 * <param name="objectid, dynamic">The object: a global one or, with `dynamic`, one of the streamer's series of ids.</param>
 * <param name="modelid">Its model.</param>
 * <param name="x, y, z, rx, ry, rz">Its position and rotation.</param>
 * <param name="solid">`false` leaves it out for now.</param>
 * <param name="worlds, interiors, worldCount, interiorCount">
 * Where it exists, and how long those lists are. A list that is empty or holds a negative number means all.
 * </param>
 * <returns>`false` for a global object that the server does not have.</returns>
 * <example>A3D_SolidAdd(objectid, true, 980, x, y, z, 0.0, 0.0, 90.0);</example>
 */
native bool:A3D_SolidAdd(objectid, bool:dynamic, modelid, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, bool:solid = true, const worlds[] = { -1 }, const interiors[] = { -1 }, worldCount = sizeof (worlds), interiorCount = sizeof (interiors));

/**
 * <summary>Tells a3d an object's new model, worlds and interiors.</summary>
 * <param name="objectid, dynamic">The object: a global one or, with `dynamic`, one of the streamer's series of ids.</param>
 * <param name="modelid">Its model.</param>
 * <param name="worlds, interiors, worldCount, interiorCount">
 * Where it exists, and how long those lists are. A list that is empty or holds a negative number means all.
 * </param>
 * <returns>`false` for an object that was never added.</returns>
 * <example>A3D_SolidChange(objectid, true, 980, {1, 2}, {-1});</example>
 */
native bool:A3D_SolidChange(objectid, bool:dynamic, modelid, const worlds[], const interiors[], worldCount = sizeof (worlds), interiorCount = sizeof (interiors));

/**
 * <summary>Takes an object in, or leaves it out.</summary>
 * <param name="objectid, dynamic">The object: a global one or, with `dynamic`, one of the streamer's series of ids.</param>
 * <param name="solid">Whether it should have statics.</param>
 * <returns>`false` for an object that was never added.</returns>
 * <example>A3D_SolidEnable(objectid, true, false);</example>
 */
native bool:A3D_SolidEnable(objectid, bool:dynamic, bool:solid);

/**
 * <summary>Tells a3d that an object is attached to something, and so has no statics.</summary>
 * <param name="objectid, dynamic">The object: a global one or, with `dynamic`, one of the streamer's series of ids.</param>
 * <param name="attached">`false` once it is detached.</param>
 * <returns>`false` for an object that was never added.</returns>
 * <example>A3D_SolidAttach(objectid, true, true);</example>
 */
native bool:A3D_SolidAttach(objectid, bool:dynamic, bool:attached);

/**
 * <summary>Tells a3d that an object was put somewhere. A move goes on from there.</summary>
 * <param name="objectid, dynamic">The object: a global one or, with `dynamic`, one of the streamer's series of ids.</param>
 * <param name="x, y, z">Its position.</param>
 * <returns>`false` for an object that was never added.</returns>
 * <example>A3D_SolidPlace(objectid, true, x, y, z);</example>
 */
native bool:A3D_SolidPlace(objectid, bool:dynamic, Float:x, Float:y, Float:z);

/**
 * <summary>Tells a3d that an object was given new angles.</summary>
 * <param name="objectid, dynamic">The object: a global one or, with `dynamic`, one of the streamer's series of ids.</param>
 * <param name="rx, ry, rz">Degrees.</param>
 * <returns>`false` for an object that was never added.</returns>
 * <example>A3D_SolidRotate(objectid, true, 0.0, 0.0, 90.0);</example>
 */
native bool:A3D_SolidRotate(objectid, bool:dynamic, Float:rx, Float:ry, Float:rz);

/**
 * <summary>Tells a3d that an object has set off.</summary>
 * <param name="objectid, dynamic">The object: a global one or, with `dynamic`, one of the streamer's series of ids.</param>
 * <param name="x, y, z, speed, rx, ry, rz">As `MoveObject` takes them.</param>
 * <returns>`false` for an object that was never added.</returns>
 * <example>A3D_SolidMove(objectid, true, x, y, z, 2.0, -1000.0, -1000.0, -1000.0);</example>
 */
native bool:A3D_SolidMove(objectid, bool:dynamic, Float:x, Float:y, Float:z, Float:speed, Float:rx, Float:ry, Float:rz);

/**
 * <summary>Tells a3d that an object has stopped.</summary>
 * <param name="objectid, dynamic">The object: a global one or, with `dynamic`, one of the streamer's series of ids.</param>
 * <param name="x, y, z">Where it stands.</param>
 * <returns>`false` for an object that was never added.</returns>
 * <example>A3D_SolidHalt(objectid, true, x, y, z);</example>
 */
native bool:A3D_SolidHalt(objectid, bool:dynamic, Float:x, Float:y, Float:z);

/**
 * <summary>Tells a3d that an object has gone.</summary>
 * <param name="objectid, dynamic">The object: a global one or, with `dynamic`, one of the streamer's series of ids.</param>
 * <returns>`false` for an object that was never added.</returns>
 * <example>A3D_SolidRemove(objectid, true);</example>
 */
native bool:A3D_SolidRemove(objectid, bool:dynamic);

/**
 * <summary>Tells a3d that all dynamic objects have gone.</summary>
 * <param name="serverWide">`false` for only this script's.</param>
 * <returns>`true`.</returns>
 * <example>A3D_SolidRemoveAll(false);</example>
 */
native bool:A3D_SolidRemoveAll(bool:serverWide);

/**
 * <summary>Tells a3d whether this script's dynamic objects stay when it unloads.</summary>
 * <param name="outlive">`false` at first.</param>
 * <returns>`true`.</returns>
 * <example>A3D_SolidOutlive(true);</example>
 */
native bool:A3D_SolidOutlive(bool:outlive);

/**
 * <summary>
 * Does what `A3D_RemoveBuilding` does in every world, but only the first time that a script gives those arguments.
 * </summary>
 * <param name="modelid, x, y, z, radius">As `RemoveBuildingForPlayer` takes them.</param>
 * <returns>How many buildings went.</returns>
 * <example>A3D_SolidRemoveBuilding(1308, x, y, z, 0.25);</example>
 */
native A3D_SolidRemoveBuilding(modelid, Float:x, Float:y, Float:z, Float:radius);

// Parameters may share their names with globals of the script, and older compilers cut the longest _ALS_ names.
#if __Pawn >= 0x030A
	#pragma warning push
	#pragma warning disable 200
	#pragma warning disable 219
#endif

static stock bool:a3d_solid_at_first = true;

// ## Leaving objects out

/**
 * <summary>
 * Sets whether the objects that this script creates from now on are solid. Put it around a stretch of decoration.
 * </summary>
 * <param name="solid">`true` at first.</param>
 * <returns>Nothing.</returns>
 * <example>
 * A3D_SetNewObjectsSolid(false);
 * CreateDynamicObject(870, x, y, z, 0.0, 0.0, 0.0);
 * A3D_SetNewObjectsSolid(true);
 * </example>
 */
stock A3D_SetNewObjectsSolid(bool:solid)
{
	a3d_solid_at_first = solid;
}

/**
 * <summary>Tells whether the objects that this script creates now are solid.</summary>
 * <returns>What `A3D_SetNewObjectsSolid` last set.</returns>
 * <example>new bool:before = A3D_AreNewObjectsSolid();</example>
 */
stock bool:A3D_AreNewObjectsSolid()
{
	return a3d_solid_at_first;
}

// Global objects

/**
 * <summary>Leaves a global object out, or takes it in. It may be one that another script made without the include.</summary>
 * <param name="objectid">The object.</param>
 * <param name="solid">`false` lets balls and rays pass.</param>
 * <returns>`false` if there is no such object.</returns>
 * <example>A3D_SetObjectSolid(objectid, false);</example>
 */
stock bool:A3D_SetObjectSolid(objectid, bool:solid = true)
{
	if (A3D_SolidEnable(objectid, false, solid))
		return true;
	// It was made without this include.
	new Float:a3d_at[6];
	return GetObjectPos(objectid, a3d_at[0], a3d_at[1], a3d_at[2])
		&& GetObjectRot(objectid, a3d_at[3], a3d_at[4], a3d_at[5])
		&& A3D_SolidAdd(objectid, false, GetObjectModel(objectid), a3d_at[0], a3d_at[1], a3d_at[2], a3d_at[3], a3d_at[4], a3d_at[5], solid);
}

/**
 * <summary>Tells whether a global object has a static now.</summary>
 * <param name="objectid">The object.</param>
 * <returns>`false` if it is left out or attached, or if its model has no collision.</returns>
 * <example>
 * if (!A3D_IsObjectSolid(objectid))
 *     print("Balls will fall through it.");
 * </example>
 */
stock bool:A3D_IsObjectSolid(objectid)
{
	return A3D_GetObjectStatic(objectid) != INVALID_PHYSIC_ID;
}

stock a3d_CreateObject(modelid, Float:x, Float:y, Float:z, Float:rotationX, Float:rotationY, Float:rotationZ, Float:drawDistance = 0.0)
{
	new a3d_result = CreateObject(modelid, x, y, z, rotationX, rotationY, rotationZ, drawDistance);
	A3D_SolidAdd(a3d_result, false, modelid, x, y, z, rotationX, rotationY, rotationZ, a3d_solid_at_first);
	return a3d_result;
}
#if defined _ALS_CreateObject
	#undef CreateObject
#else
	#define _ALS_CreateObject
#endif
#define CreateObject a3d_CreateObject

// The server puts off the destruction of an object that it is calling a script about.
stock bool:a3d_DestroyObject(objectid)
{
	new bool:a3d_result = bool:DestroyObject(objectid);
	A3D_SolidRemove(objectid, false);
	return a3d_result;
}
#if defined _ALS_DestroyObject
	#undef DestroyObject
#else
	#define _ALS_DestroyObject
#endif
#define DestroyObject a3d_DestroyObject

stock bool:a3d_SetObjectPos(objectid, Float:x, Float:y, Float:z)
{
	new bool:a3d_result = bool:SetObjectPos(objectid, x, y, z);
	A3D_SolidPlace(objectid, false, x, y, z);
	return a3d_result;
}
#if defined _ALS_SetObjectPos
	#undef SetObjectPos
#else
	#define _ALS_SetObjectPos
#endif
#define SetObjectPos a3d_SetObjectPos

stock bool:a3d_SetObjectRot(objectid, Float:rotationX, Float:rotationY, Float:rotationZ)
{
	new bool:a3d_result = bool:SetObjectRot(objectid, rotationX, rotationY, rotationZ);
	A3D_SolidRotate(objectid, false, rotationX, rotationY, rotationZ);
	return a3d_result;
}
#if defined _ALS_SetObjectRot
	#undef SetObjectRot
#else
	#define _ALS_SetObjectRot
#endif
#define SetObjectRot a3d_SetObjectRot

stock bool:a3d_MoveObject(objectid, Float:targetX, Float:targetY, Float:targetZ, Float:speed, Float:rotationX = -1000.0, Float:rotationY = -1000.0, Float:rotationZ = -1000.0)
{
	new bool:a3d_result = bool:MoveObject(objectid, targetX, targetY, targetZ, speed, rotationX, rotationY, rotationZ);
	if (IsObjectMoving(objectid))
		A3D_SolidMove(objectid, false, targetX, targetY, targetZ, speed, rotationX, rotationY, rotationZ);
	return a3d_result;
}
#if defined _ALS_MoveObject
	#undef MoveObject
#else
	#define _ALS_MoveObject
#endif
#define MoveObject a3d_MoveObject

stock bool:a3d_StopObject(objectid)
{
	new bool:a3d_result = bool:StopObject(objectid), Float:a3d_at[3];
	if (GetObjectPos(objectid, a3d_at[0], a3d_at[1], a3d_at[2]))
		A3D_SolidHalt(objectid, false, a3d_at[0], a3d_at[1], a3d_at[2]);
	return a3d_result;
}
#if defined _ALS_StopObject
	#undef StopObject
#else
	#define _ALS_StopObject
#endif
#define StopObject a3d_StopObject

stock bool:a3d_AttachObjectToVehicle(objectid, parentid, Float:offsetX, Float:offsetY, Float:offsetZ, Float:rotationX, Float:rotationY, Float:rotationZ)
{
	new bool:a3d_result = bool:AttachObjectToVehicle(objectid, parentid, offsetX, offsetY, offsetZ, rotationX, rotationY, rotationZ);
	A3D_SolidAttach(objectid, false, GetVehicleModel(parentid) != 0);
	return a3d_result;
}
#if defined _ALS_AttachObjectToVehicle
	#undef AttachObjectToVehicle
#else
	#define _ALS_AttachObjectToVehicle
#endif
#define AttachObjectToVehicle a3d_AttachObjectToVehicle

stock bool:a3d_AttachObjectToPlayer(objectid, parentid, Float:offsetX, Float:offsetY, Float:offsetZ, Float:rotationX, Float:rotationY, Float:rotationZ)
{
	new bool:a3d_result = bool:AttachObjectToPlayer(objectid, parentid, offsetX, offsetY, offsetZ, rotationX, rotationY, rotationZ);
	A3D_SolidAttach(objectid, false, bool:IsPlayerConnected(parentid));
	return a3d_result;
}
#if defined _ALS_AttachObjectToPlayer
	#undef AttachObjectToPlayer
#else
	#define _ALS_AttachObjectToPlayer
#endif
#define AttachObjectToPlayer a3d_AttachObjectToPlayer

stock bool:a3d_AttachObjectToObject(objectid, parentid, Float:offsetX, Float:offsetY, Float:offsetZ, Float:rotationX, Float:rotationY, Float:rotationZ, bool:syncRotation = true)
{
	new bool:a3d_result = bool:AttachObjectToObject(objectid, parentid, offsetX, offsetY, offsetZ, rotationX, rotationY, rotationZ, syncRotation);
	A3D_SolidAttach(objectid, false, bool:IsValidObject(parentid));
	return a3d_result;
}
#if defined _ALS_AttachObjectToObject
	#undef AttachObjectToObject
#else
	#define _ALS_AttachObjectToObject
#endif
#define AttachObjectToObject a3d_AttachObjectToObject

#if defined A3D_SOLID_REMOVALS
	stock bool:a3d_RemoveBuildingForPlayer(playerid, modelid, Float:centerX, Float:centerY, Float:centerZ, Float:radius)
	{
		A3D_SolidRemoveBuilding(modelid, centerX, centerY, centerZ, radius);
		return bool:RemoveBuildingForPlayer(playerid, modelid, centerX, centerY, centerZ, radius);
	}
	#if defined _ALS_RemoveBuildingForPlayer
		#undef RemoveBuildingForPlayer
	#else
		#define _ALS_RemoveBuildingForPlayer
	#endif
	#define RemoveBuildingForPlayer a3d_RemoveBuildingForPlayer
#endif

// The streamer's objects

#if defined _streamer_included
	static stock bool:a3d_IsDynamicAttached(STREAMER_TAG_OBJECT:objectid)
	{
		return Streamer_GetIntData(STREAMER_TYPE_OBJECT, objectid, E_STREAMER_ATTACHED_OBJECT) != INVALID_STREAMER_ID
			|| Streamer_GetIntData(STREAMER_TYPE_OBJECT, objectid, E_STREAMER_ATTACHED_PLAYER) != _:INVALID_PLAYER_ID
			|| Streamer_GetIntData(STREAMER_TYPE_OBJECT, objectid, E_STREAMER_ATTACHED_VEHICLE) != _:INVALID_VEHICLE_ID;
	}

	// A list that is too long fills the array, which is refused with a line in the log.
	static stock a3d_ReadDynamicList(STREAMER_TAG_OBJECT:objectid, data, list[A3D_MAX_OBJECT_STATICS + 1])
	{
		new a3d_length = min(Streamer_GetArrayDataLength(STREAMER_TYPE_OBJECT, objectid, data), sizeof (list));
		if (a3d_length > 0)
			Streamer_GetArrayData(STREAMER_TYPE_OBJECT, objectid, data, list, a3d_length);
		return a3d_length;
	}

	// Tells what the streamer now has for one field of an item.
	static stock a3d_ReadDynamicData(type, STREAMER_TAG_OBJECT:objectid, data)
	{
		static a3d_worlds[A3D_MAX_OBJECT_STATICS + 1], a3d_interiors[A3D_MAX_OBJECT_STATICS + 1];
		new Float:a3d_at[3];
		if (type != STREAMER_TYPE_OBJECT || !IsValidDynamicObject(objectid))
			return;
		switch (data)
		{
			case E_STREAMER_X, E_STREAMER_Y, E_STREAMER_Z:
			{
				GetDynamicObjectPos(objectid, a3d_at[0], a3d_at[1], a3d_at[2]);
				A3D_SolidPlace(_:objectid, true, a3d_at[0], a3d_at[1], a3d_at[2]);
			}
			case E_STREAMER_R_X, E_STREAMER_R_Y, E_STREAMER_R_Z:
			{
				GetDynamicObjectRot(objectid, a3d_at[0], a3d_at[1], a3d_at[2]);
				A3D_SolidRotate(_:objectid, true, a3d_at[0], a3d_at[1], a3d_at[2]);
			}
			case E_STREAMER_MODEL_ID, E_STREAMER_WORLD_ID, E_STREAMER_INTERIOR_ID:
			{
				new a3d_world_count = a3d_ReadDynamicList(objectid, E_STREAMER_WORLD_ID, a3d_worlds);
				new a3d_interior_count = a3d_ReadDynamicList(objectid, E_STREAMER_INTERIOR_ID, a3d_interiors);
				A3D_SolidChange(_:objectid, true, Streamer_GetIntData(type, objectid, E_STREAMER_MODEL_ID), a3d_worlds, a3d_interiors, a3d_world_count, a3d_interior_count);
			}
			case E_STREAMER_ATTACHED_OBJECT, E_STREAMER_ATTACHED_PLAYER, E_STREAMER_ATTACHED_VEHICLE:
				A3D_SolidAttach(_:objectid, true, a3d_IsDynamicAttached(objectid));
		}
	}

	/**
	 * <summary>Leaves a streamer object out, or takes it in. It may be one that another script made without the include.</summary>
	 * <param name="objectid">The object.</param>
	 * <param name="solid">`false` lets balls and rays pass.</param>
	 * <returns>`false` if there is no such object.</returns>
	 * <example>A3D_SetDynamicObjectSolid(objectid, false);</example>
	 */
	stock bool:A3D_SetDynamicObjectSolid(STREAMER_TAG_OBJECT:objectid, bool:solid = true)
	{
		if (A3D_SolidEnable(_:objectid, true, solid))
			return true;
		// It was made without this include, or a body has driven it.
		if (!IsValidDynamicObject(objectid) || !A3D_SolidAdd(_:objectid, true, 0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, false))
			return false;
		a3d_ReadDynamicData(STREAMER_TYPE_OBJECT, objectid, E_STREAMER_X);
		a3d_ReadDynamicData(STREAMER_TYPE_OBJECT, objectid, E_STREAMER_R_X);
		a3d_ReadDynamicData(STREAMER_TYPE_OBJECT, objectid, E_STREAMER_MODEL_ID);
		a3d_ReadDynamicData(STREAMER_TYPE_OBJECT, objectid, E_STREAMER_ATTACHED_OBJECT);
		return A3D_SolidEnable(_:objectid, true, solid);
	}

	/**
	 * <summary>Tells whether a streamer object has a static now.</summary>
	 * <param name="objectid">The object.</param>
	 * <returns>`false` if it is left out or attached, or if its model has no collision.</returns>
	 * <example>
	 * if (!A3D_IsDynamicObjectSolid(objectid))
	 *     print("Balls will fall through it.");
	 * </example>
	 */
	stock bool:A3D_IsDynamicObjectSolid(STREAMER_TAG_OBJECT:objectid)
	{
		return A3D_GetObjectStatic(_:objectid, true) != INVALID_PHYSIC_ID;
	}

	stock STREAMER_TAG_OBJECT:a3d_CreateDynamicObject(modelid, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, worldid = -1, interiorid = -1, playerid = -1, Float:streamdistance = STREAMER_OBJECT_SD, Float:drawdistance = STREAMER_OBJECT_DD, STREAMER_TAG_AREA:areaid = STREAMER_TAG_AREA:-1, priority = 0)
	{
		new STREAMER_TAG_OBJECT:a3d_result = CreateDynamicObject(modelid, x, y, z, rx, ry, rz, worldid, interiorid, playerid, streamdistance, drawdistance, areaid, priority);
		new a3d_world[1], a3d_interior[1];
		a3d_world[0] = worldid;
		a3d_interior[0] = interiorid;
		if (_:a3d_result != INVALID_STREAMER_ID)
			A3D_SolidAdd(_:a3d_result, true, modelid, x, y, z, rx, ry, rz, a3d_solid_at_first, a3d_world, a3d_interior);
		return a3d_result;
	}
	#if defined _ALS_CreateDynamicObject
		#undef CreateDynamicObject
	#else
		#define _ALS_CreateDynamicObject
	#endif
	#define CreateDynamicObject a3d_CreateDynamicObject

	stock STREAMER_TAG_OBJECT:a3d_CreateDynamicObjectEx(modelid, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, Float:streamdistance = STREAMER_OBJECT_SD, Float:drawdistance = STREAMER_OBJECT_DD, const worlds[] = { -1 }, const interiors[] = { -1 }, const players[] = { -1 }, const STREAMER_TAG_AREA:areas[] = { STREAMER_TAG_AREA:-1 }, priority = 0, maxworlds = sizeof worlds, maxinteriors = sizeof interiors, maxplayers = sizeof players, maxareas = sizeof areas)
	{
		new STREAMER_TAG_OBJECT:a3d_result = CreateDynamicObjectEx(modelid, x, y, z, rx, ry, rz, streamdistance, drawdistance, worlds, interiors, players, areas, priority, maxworlds, maxinteriors, maxplayers, maxareas);
		if (_:a3d_result != INVALID_STREAMER_ID)
			A3D_SolidAdd(_:a3d_result, true, modelid, x, y, z, rx, ry, rz, a3d_solid_at_first, worlds, interiors, maxworlds, maxinteriors);
		return a3d_result;
	}
	#if defined _ALS_CreateDynamicObjectEx
		#undef CreateDynamicObjectEx
	#else
		#define _ALS_CreateDynamicObjectEx
	#endif
	#define CreateDynamicObjectEx a3d_CreateDynamicObjectEx

	stock a3d_DestroyDynamicObject(STREAMER_TAG_OBJECT:objectid)
	{
		A3D_SolidRemove(_:objectid, true);
		return DestroyDynamicObject(objectid);
	}
	#if defined _ALS_DestroyDynamicObject
		#undef DestroyDynamicObject
	#else
		#define _ALS_DestroyDynamicObject
	#endif
	#define DestroyDynamicObject a3d_DestroyDynamicObject

	stock a3d_DestroyAllDynamicObjects()
	{
		A3D_SolidRemoveAll(true);
		return DestroyAllDynamicObjects();
	}
	#if defined _ALS_DestroyAllDynamicObjects
		#undef DestroyAllDynamicObjects
	#else
		#define _ALS_DestroyAllDynamicObjects
	#endif
	#define DestroyAllDynamicObjects a3d_DestroyAllDynamicObjects

	stock a3d_Streamer_DestroyAllItems(type, serverwide = 1)
	{
		if (type == STREAMER_TYPE_OBJECT)
			A3D_SolidRemoveAll(serverwide != 0);
		return Streamer_DestroyAllItems(type, serverwide);
	}
	#if defined _ALS_Streamer_DestroyAllItems
		#undef Streamer_DestroyAllItems
	#else
		#define _ALS_Streamer_DestroyAllItems
	#endif
	#define Streamer_DestroyAllItems a3d_Streamer_DestroyAllItems

	stock a3d_AmxUnloadDestroyItems(toggle)
	{
		A3D_SolidOutlive(!toggle);
		return Streamer_AmxUnloadDestroyItems(toggle);
	}
	#if defined _ALS_Streamer_AmxUnloadDestroyItems
		#undef Streamer_AmxUnloadDestroyItems
	#else
		#define _ALS_Streamer_AmxUnloadDestroyItems
	#endif
	#define Streamer_AmxUnloadDestroyItems a3d_AmxUnloadDestroyItems

	stock a3d_SetDynamicObjectPos(STREAMER_TAG_OBJECT:objectid, Float:x, Float:y, Float:z)
	{
		new a3d_result = SetDynamicObjectPos(objectid, x, y, z);
		A3D_SolidPlace(_:objectid, true, x, y, z);
		return a3d_result;
	}
	#if defined _ALS_SetDynamicObjectPos
		#undef SetDynamicObjectPos
	#else
		#define _ALS_SetDynamicObjectPos
	#endif
	#define SetDynamicObjectPos a3d_SetDynamicObjectPos

	stock a3d_SetDynamicObjectRot(STREAMER_TAG_OBJECT:objectid, Float:rx, Float:ry, Float:rz)
	{
		new a3d_result = SetDynamicObjectRot(objectid, rx, ry, rz);
		A3D_SolidRotate(_:objectid, true, rx, ry, rz);
		return a3d_result;
	}
	#if defined _ALS_SetDynamicObjectRot
		#undef SetDynamicObjectRot
	#else
		#define _ALS_SetDynamicObjectRot
	#endif
	#define SetDynamicObjectRot a3d_SetDynamicObjectRot

	stock a3d_MoveDynamicObject(STREAMER_TAG_OBJECT:objectid, Float:x, Float:y, Float:z, Float:speed, Float:rx = -1000.0, Float:ry = -1000.0, Float:rz = -1000.0)
	{
		new a3d_result = MoveDynamicObject(objectid, x, y, z, speed, rx, ry, rz);
		if (speed != 0.0 && IsDynamicObjectMoving(objectid))
			A3D_SolidMove(_:objectid, true, x, y, z, speed, rx, ry, rz);
		return a3d_result;
	}
	#if defined _ALS_MoveDynamicObject
		#undef MoveDynamicObject
	#else
		#define _ALS_MoveDynamicObject
	#endif
	#define MoveDynamicObject a3d_MoveDynamicObject

	// Asking brings the streamer's stored position up to date, so that it stops where players see it.
	stock a3d_StopDynamicObject(STREAMER_TAG_OBJECT:objectid)
	{
		new Float:a3d_at[3];
		if (IsDynamicObjectMoving(objectid) && GetDynamicObjectPos(objectid, a3d_at[0], a3d_at[1], a3d_at[2]))
			A3D_SolidHalt(_:objectid, true, a3d_at[0], a3d_at[1], a3d_at[2]);
		return StopDynamicObject(objectid);
	}
	#if defined _ALS_StopDynamicObject
		#undef StopDynamicObject
	#else
		#define _ALS_StopDynamicObject
	#endif
	#define StopDynamicObject a3d_StopDynamicObject

	stock a3d_AttachDynamicToObject(STREAMER_TAG_OBJECT:objectid, attachtoid, Float:offsetx, Float:offsety, Float:offsetz, Float:rx, Float:ry, Float:rz, syncrotation = 1)
	{
		new a3d_result = AttachDynamicObjectToObject(objectid, attachtoid, offsetx, offsety, offsetz, rx, ry, rz, syncrotation);
		a3d_ReadDynamicData(STREAMER_TYPE_OBJECT, objectid, E_STREAMER_ATTACHED_OBJECT);
		return a3d_result;
	}
	#if defined _ALS_AttachDynamicObjectToObject
		#undef AttachDynamicObjectToObject
	#else
		#define _ALS_AttachDynamicObjectToObject
	#endif
	#define AttachDynamicObjectToObject a3d_AttachDynamicToObject

	stock a3d_AttachDynamicToPlayer(STREAMER_TAG_OBJECT:objectid, playerid, Float:offsetx, Float:offsety, Float:offsetz, Float:rx, Float:ry, Float:rz)
	{
		new a3d_result = AttachDynamicObjectToPlayer(objectid, playerid, offsetx, offsety, offsetz, rx, ry, rz);
		a3d_ReadDynamicData(STREAMER_TYPE_OBJECT, objectid, E_STREAMER_ATTACHED_PLAYER);
		return a3d_result;
	}
	#if defined _ALS_AttachDynamicObjectToPlayer
		#undef AttachDynamicObjectToPlayer
	#else
		#define _ALS_AttachDynamicObjectToPlayer
	#endif
	#define AttachDynamicObjectToPlayer a3d_AttachDynamicToPlayer

	stock a3d_AttachDynamicToVehicle(STREAMER_TAG_OBJECT:objectid, vehicleid, Float:offsetx, Float:offsety, Float:offsetz, Float:rx, Float:ry, Float:rz)
	{
		new a3d_result = AttachDynamicObjectToVehicle(objectid, vehicleid, offsetx, offsety, offsetz, rx, ry, rz);
		a3d_ReadDynamicData(STREAMER_TYPE_OBJECT, objectid, E_STREAMER_ATTACHED_VEHICLE);
		return a3d_result;
	}
	#if defined _ALS_AttachDynamicObjectToVehicle
		#undef AttachDynamicObjectToVehicle
	#else
		#define _ALS_AttachDynamicObjectToVehicle
	#endif
	#define AttachDynamicObjectToVehicle a3d_AttachDynamicToVehicle

	stock a3d_Streamer_SetIntData(type, STREAMER_ALL_TAGS:id, data, value)
	{
		new a3d_result = Streamer_SetIntData(type, id, data, value);
		a3d_ReadDynamicData(type, STREAMER_TAG_OBJECT:id, data);
		return a3d_result;
	}
	#if defined _ALS_Streamer_SetIntData
		#undef Streamer_SetIntData
	#else
		#define _ALS_Streamer_SetIntData
	#endif
	#define Streamer_SetIntData a3d_Streamer_SetIntData

	stock a3d_Streamer_SetFloatData(type, STREAMER_ALL_TAGS:id, data, Float:value)
	{
		new a3d_result = Streamer_SetFloatData(type, id, data, value);
		a3d_ReadDynamicData(type, STREAMER_TAG_OBJECT:id, data);
		return a3d_result;
	}
	#if defined _ALS_Streamer_SetFloatData
		#undef Streamer_SetFloatData
	#else
		#define _ALS_Streamer_SetFloatData
	#endif
	#define Streamer_SetFloatData a3d_Streamer_SetFloatData

	stock a3d_Streamer_SetArrayData(type, STREAMER_ALL_TAGS:id, data, const src[], maxsrc = sizeof src)
	{
		new a3d_result = Streamer_SetArrayData(type, id, data, src, maxsrc);
		a3d_ReadDynamicData(type, STREAMER_TAG_OBJECT:id, data);
		return a3d_result;
	}
	#if defined _ALS_Streamer_SetArrayData
		#undef Streamer_SetArrayData
	#else
		#define _ALS_Streamer_SetArrayData
	#endif
	#define Streamer_SetArrayData a3d_Streamer_SetArrayData

	stock a3d_Streamer_AppendArrayData(type, STREAMER_ALL_TAGS:id, data, value)
	{
		new a3d_result = Streamer_AppendArrayData(type, id, data, value);
		a3d_ReadDynamicData(type, STREAMER_TAG_OBJECT:id, data);
		return a3d_result;
	}
	#if defined _ALS_Streamer_AppendArrayData
		#undef Streamer_AppendArrayData
	#else
		#define _ALS_Streamer_AppendArrayData
	#endif
	#define Streamer_AppendArrayData a3d_Streamer_AppendArrayData

	stock a3d_Streamer_RemoveArrayData(type, STREAMER_ALL_TAGS:id, data, value)
	{
		new a3d_result = Streamer_RemoveArrayData(type, id, data, value);
		a3d_ReadDynamicData(type, STREAMER_TAG_OBJECT:id, data);
		return a3d_result;
	}
	#if defined _ALS_Streamer_RemoveArrayData
		#undef Streamer_RemoveArrayData
	#else
		#define _ALS_Streamer_RemoveArrayData
	#endif
	#define Streamer_RemoveArrayData a3d_Streamer_RemoveArrayData

	stock a3d_Streamer_SetItemPos(type, STREAMER_ALL_TAGS:id, Float:x, Float:y, Float:z)
	{
		new a3d_result = Streamer_SetItemPos(type, id, x, y, z);
		a3d_ReadDynamicData(type, STREAMER_TAG_OBJECT:id, E_STREAMER_X);
		return a3d_result;
	}
	#if defined _ALS_Streamer_SetItemPos
		#undef Streamer_SetItemPos
	#else
		#define _ALS_Streamer_SetItemPos
	#endif
	#define Streamer_SetItemPos a3d_Streamer_SetItemPos
#endif

#if __Pawn >= 0x030A
	#pragma warning pop
#endif
