// # ColAndreas
//
// The natives and the functions of ColAndreas 1.5, in `<colandreas>`. A script written for them only needs compiling again.
// [Coming from ColAndreas](../from-colandreas.md) lists each difference. Rays see the map, statics and water, in every world.

#if defined _colandreas_included
	#endinput
#endif
#define _colandreas_included

#include <a3d>

#define COLANDREAS (10500)
#define COLANDREAS_VERSION (10500)

/**
 * <summary>The model that a ray gives for water.</summary>
 */
#define WATER_OBJECT (20000)

/**
 * <summary>The most hits that `CA_RayCastMultiLine` gives.</summary>
 */
#define MAX_MULTICAST_SIZE (99)
#if !defined MAX_CA_OBJECTS
	/**
	 * <summary>How many slots a script has. Define it before the include to change it.</summary>
	 */
	#define MAX_CA_OBJECTS (10000)
#endif

#if !defined FLOAT_INFINITY
	#define FLOAT_INFINITY (Float:0x7F800000)
#endif

/**
 * <summary>The ten numbers that a collision can keep.</summary>
 */
#define CA_EXTRA_1 (0)
#define CA_EXTRA_2 (1)
#define CA_EXTRA_3 (2)
#define CA_EXTRA_4 (3)
#define CA_EXTRA_5 (4)
#define CA_EXTRA_6 (5)
#define CA_EXTRA_7 (6)
#define CA_EXTRA_8 (7)
#define CA_EXTRA_9 (8)
#define CA_EXTRA_10 (9)

/**
 * <summary>What `CA_GetObjectType` gives.</summary>
 */
#define OBJECT_TYPE_OBJECT (0)
#define OBJECT_TYPE_DYNAMIC (1)

/**
 * <summary>The model that a ray gives for a static that `CA_CreateObject` did not make.</summary>
 */
#define CA_OTHER_OBJECT (20001)

// ColAndreas knows fixed collision and water, and nothing that moves.
#define _CA_SOLID (A3D_COLLIDE_MAP | A3D_COLLIDE_STATIC)
#define _CA_SEEN (_CA_SOLID | A3D_COLLIDE_WATER)

// An object is a static whose extras hold what ColAndreas keeps, so every script of the server sees the same.
#define _CA_KEY_SLOTS A3D_EXTRA_KEY(0x0CA00000)
#define _CA_KEY_MODEL A3D_EXTRA_KEY(0x0CA00010)
#define _CA_KEY_TRACKED A3D_EXTRA_KEY(0x0CA00011)

// What -1 becomes in the 16 bits that ColAndreas returns from its rays.
#define _CA_UNTRACKED (65535)

// The parameters of a native may share their names with a script's globals, so those of these functions may too.
#if __Pawn >= 0x030A
	#pragma warning push
	#pragma warning disable 219
#endif

stock _CA_ModelOf(A3D_HIT:type, hitid)
{
	if (type == A3D_HIT_MAP)
		return hitid;
	if (type == A3D_HIT_WATER)
		return WATER_OBJECT;
	new Physic:body = Physic:hitid;
	return A3D_HasExtra(body, _CA_KEY_MODEL) ? A3D_GetExtra(body, _CA_KEY_MODEL) : CA_OTHER_OBJECT;
}

stock Float:_CA_Asin(Float:sine)
{
	return sine >= 1.0 ? 90.0 : sine <= -1.0 ? -90.0 : asin(sine);
}

stock _CA_Tilt(Float:normalX, Float:normalY, &Float:rx, &Float:ry, &Float:rz)
{
	rx = -_CA_Asin(normalY);
	ry = _CA_Asin(normalX);
	rz = 0.0;
}

// ## The map

/**
 * <summary>Says whether there is a map. Nothing needs it to be called.</summary>
 * <returns>1 or 0.</returns>
 * <example>
 * if (!CA_Init())
 *     print("There is no map.");
 * </example>
 */
stock CA_Init()
{
	return _:A3D_IsMapLoaded();
}

/**
 * <summary>Takes away the collision of buildings, as `A3D_RemoveBuilding` does.</summary>
 * <param name="modelid">The model, or -1 for any.</param>
 * <param name="x, y, z, radius">The ball in which a building's origin must lie.</param>
 * <returns>1.</returns>
 * <example>CA_RemoveBuilding(3276, x, y, z, 50.0);</example>
 */
stock CA_RemoveBuilding(modelid, Float:x, Float:y, Float:z, Float:radius)
{
	A3D_RemoveBuilding(modelid, x, y, z, radius);
	return 1;
}

/**
 * <summary>Brings back the collision of buildings, as `A3D_RestoreBuilding` does.</summary>
 * <param name="modelid">The model, or -1 for any.</param>
 * <param name="x, y, z, radius">The ball in which a building's origin must lie.</param>
 * <returns>1.</returns>
 * <example>CA_RestoreBuilding(3276, x, y, z, 50.0);</example>
 */
stock CA_RestoreBuilding(modelid, Float:x, Float:y, Float:z, Float:radius)
{
	A3D_RestoreBuilding(modelid, x, y, z, radius);
	return 1;
}

// ## Rotations

/**
 * <summary>Turns angles into the usual quaternion.</summary>
 * <param name="rx, ry, rz">The angles.</param>
 * <param name="x, y, z, w">Get the quaternion.</param>
 * <returns>1.</returns>
 * <example>
 * new Float:w;
 * CA_EulerToQuat(0.0, 0.0, 90.0, x, y, z, w);
 * </example>
 */
stock CA_EulerToQuat(Float:rx, Float:ry, Float:rz, &Float:x, &Float:y, &Float:z, &Float:w)
{
	new Float:conjugateX, Float:conjugateY, Float:conjugateZ;
	A3D_EulerToQuaternion(rx, ry, rz, w, conjugateX, conjugateY, conjugateZ);
	x = -conjugateX;
	y = -conjugateY;
	z = -conjugateZ;
	return 1;
}

/**
 * <summary>Turns a quaternion into angles. As in ColAndreas, it does not undo `CA_EulerToQuat`.</summary>
 * <param name="x, y, z, w">The quaternion.</param>
 * <param name="rx, ry, rz">Get the angles.</param>
 * <returns>1.</returns>
 * <example>CA_QuatToEuler(0.0, 0.0, 0.0, 1.0, x, y, z);</example>
 */
stock CA_QuatToEuler(Float:x, Float:y, Float:z, Float:w, &Float:rx, &Float:ry, &Float:rz)
{
	rx = atan2(2.0 * (y * z + w * x), w * w - x * x - y * y + z * z);
	ry = -_CA_Asin(2.0 * (x * z + w * y));
	rz = -atan2(2.0 * (x * y + w * z), w * w + x * x - y * y - z * z);
	return 1;
}

// ## Collision alone

/**
 * <summary>Makes the collision of a model, as a static that players do not see.</summary>
 * <param name="modelid">The model.</param>
 * <param name="x, y, z, rx, ry, rz">Its position and angles.</param>
 * <param name="add">Whether it gets an index, by which it can be changed.</param>
 * <returns>With `add`, its index, which is its `Physic:` id; without, 65535. -1 if the model has no collision.</returns>
 * <example>new index = CA_CreateObject(980, x, y, z, 0.0, 0.0, 0.0, true);</example>
 */
stock CA_CreateObject(modelid, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, bool:add = false)
{
	new Physic:body = A3D_CreateStaticObject(modelid, x, y, z, rx, ry, rz);
	if (body == INVALID_PHYSIC_ID)
		return -1;
	A3D_SetExtra(body, _CA_KEY_MODEL, modelid);
	if (!add)
		return _CA_UNTRACKED;
	A3D_SetExtra(body, _CA_KEY_TRACKED, 1);
	return _:body;
}

/**
 * <summary>Says whether an index is in use.</summary>
 * <param name="index">From `CA_CreateObject`.</param>
 * <returns>1 or 0.</returns>
 * <example>
 * if (CA_IsValidObject(0))
 *     print("There is one.");
 * </example>
 */
stock CA_IsValidObject(index)
{
	return _:A3D_HasExtra(Physic:index, _CA_KEY_TRACKED);
}

/**
 * <summary>Destroys a collision.</summary>
 * <param name="index">From `CA_CreateObject`.</param>
 * <returns>1, or 0 for an index that is not in use.</returns>
 * <example>CA_DestroyObject(0);</example>
 */
stock CA_DestroyObject(index)
{
	return _:(CA_IsValidObject(index) && A3D_DestroyObject(Physic:index));
}

/**
 * <summary>Moves a collision at once.</summary>
 * <param name="index">From `CA_CreateObject`.</param>
 * <param name="x, y, z">Its new position.</param>
 * <returns>1, or 0 for an index that is not in use.</returns>
 * <example>CA_SetObjectPos(0, x, y, z);</example>
 */
stock CA_SetObjectPos(index, Float:x, Float:y, Float:z)
{
	return _:(CA_IsValidObject(index) && A3D_SetPosition(Physic:index, x, y, z));
}

/**
 * <summary>Turns a collision at once.</summary>
 * <param name="index">From `CA_CreateObject`.</param>
 * <param name="rx, ry, rz">The angles.</param>
 * <returns>1, or 0 for an index that is not in use.</returns>
 * <example>CA_SetObjectRot(0, 0.0, 0.0, 90.0);</example>
 */
stock CA_SetObjectRot(index, Float:rx, Float:ry, Float:rz)
{
	return _:(CA_IsValidObject(index) && A3D_SetRotation(Physic:index, rx, ry, rz));
}

/**
 * <summary>Keeps one of ten numbers on a collision.</summary>
 * <param name="index">From `CA_CreateObject`.</param>
 * <param name="type">Which of the ten, from `CA_EXTRA_1` to `CA_EXTRA_10`.</param>
 * <param name="data">The number.</param>
 * <returns>1.</returns>
 * <example>CA_SetObjectExtraID(0, CA_EXTRA_1, objectid);</example>
 */
stock CA_SetObjectExtraID(index, type, data)
{
	if (CA_EXTRA_1 <= type <= CA_EXTRA_10 && CA_IsValidObject(index))
		A3D_SetExtra(Physic:index, _CA_KEY_SLOTS + type, data);
	return 1;
}

/**
 * <summary>Reads one of the ten numbers of a collision.</summary>
 * <param name="index">From `CA_CreateObject`.</param>
 * <param name="type">Which of the ten, from `CA_EXTRA_1` to `CA_EXTRA_10`.</param>
 * <returns>The number, or -1 if it was never set.</returns>
 * <example>objectid = CA_GetObjectExtraID(0, CA_EXTRA_1);</example>
 */
stock CA_GetObjectExtraID(index, type)
{
	if (CA_EXTRA_1 <= type <= CA_EXTRA_10 && A3D_HasExtra(Physic:index, _CA_KEY_SLOTS + type))
		return A3D_GetExtra(Physic:index, _CA_KEY_SLOTS + type);
	return -1;
}

// ## Models

/**
 * <summary>Gives the sphere that a model's file states.</summary>
 * <param name="modelid">The model.</param>
 * <param name="offx, offy, offz, radius">Get its centre, from the model's origin, and its radius.</param>
 * <returns>1, or 0 for a model that is not known.</returns>
 * <example>
 * new Float:radius;
 * CA_GetModelBoundingSphere(980, x, y, z, radius);
 * </example>
 */
stock CA_GetModelBoundingSphere(modelid, &Float:offx, &Float:offy, &Float:offz, &Float:radius)
{
	return _:A3D_GetModelBoundingSphere(modelid, offx, offy, offz, radius);
}

/**
 * <summary>Gives the box that a model's file states.</summary>
 * <param name="modelid">The model.</param>
 * <param name="minx, miny, minz, maxx, maxy, maxz">Get its corners, from the model's origin.</param>
 * <returns>1, or 0 for a model that is not known.</returns>
 * <example>
 * new Float:maxX, Float:maxY, Float:maxZ;
 * CA_GetModelBoundingBox(980, x, y, z, maxX, maxY, maxZ);
 * </example>
 */
stock CA_GetModelBoundingBox(modelid, &Float:minx, &Float:miny, &Float:minz, &Float:maxx, &Float:maxy, &Float:maxz)
{
	return _:A3D_GetModelBoundingBox(modelid, minx, miny, minz, maxx, maxy, maxz);
}

/**
 * <summary>Gives a custom model the collision of a file.</summary>
 * <param name="newid">A negative id.</param>
 * <param name="dffFileName">A file in the server's models folder.</param>
 * <returns>As for `A3D_LoadModel`.</returns>
 * <example>CA_LoadFromDff(-1001, "tower.dff");</example>
 */
stock CA_LoadFromDff(newid, const dffFileName[])
{
	return A3D_LoadModel(newid, dffFileName);
}

/**
 * <summary>Says whether a model would touch the map or a static.</summary>
 * <param name="modelid">The model.</param>
 * <param name="x, y, z, rx, ry, rz">Its position and angles.</param>
 * <returns>1 or 0.</returns>
 * <remarks>It waits for the daemon.</remarks>
 * <example>
 * if (CA_ContactTest(1271, x, y, z, 0.0, 0.0, 0.0))
 *     print("It does not fit.");
 * </example>
 */
stock CA_ContactTest(modelid, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz)
{
	return _:A3D_IsModelColliding(modelid, x, y, z, rx, ry, rz, .flags = _CA_SOLID);
}

// ## Rays

/**
 * <summary>Finds the first thing on a line.</summary>
 * <param name="StartX, StartY, StartZ, EndX, EndY, EndZ">Where the ray begins and ends.</param>
 * <param name="x, y, z">Get the point that was hit.</param>
 * <returns>The model that was hit, `WATER_OBJECT` or `CA_OTHER_OBJECT`; 0 on a miss.</returns>
 * <example>
 * if (CA_RayCastLine(x, y, 50.0, x, y, -50.0, x, y, z) == WATER_OBJECT)
 *     print("Water.");
 * </example>
 */
stock CA_RayCastLine(Float:StartX, Float:StartY, Float:StartZ, Float:EndX, Float:EndY, Float:EndZ, &Float:x, &Float:y, &Float:z)
{
	new A3D_HIT:type, hitid;
	if (!A3D_RayCast(StartX, StartY, StartZ, EndX, EndY, EndZ, x, y, z, type, hitid, .flags = _CA_SEEN))
		return 0;
	return _CA_ModelOf(type, hitid);
}

/**
 * <summary>Finds the first thing on a line, and gives its index.</summary>
 * <param name="StartX, StartY, StartZ, EndX, EndY, EndZ">Where the ray begins and ends.</param>
 * <param name="x, y, z">Get the point that was hit.</param>
 * <returns>The index; 65535 for anything without one; 0 on a miss, as for index 0.</returns>
 * <example>new index = CA_RayCastLineID(x, y, 50.0, x, y, -50.0, x, y, z);</example>
 */
stock CA_RayCastLineID(Float:StartX, Float:StartY, Float:StartZ, Float:EndX, Float:EndY, Float:EndZ, &Float:x, &Float:y, &Float:z)
{
	new A3D_HIT:type, hitid;
	if (!A3D_RayCast(StartX, StartY, StartZ, EndX, EndY, EndZ, x, y, z, type, hitid, .flags = _CA_SEEN))
		return 0;
	return type == A3D_HIT_STATIC && CA_IsValidObject(hitid) ? hitid : _CA_UNTRACKED;
}

/**
 * <summary>Finds the first thing on a line, and gives one of its ten numbers.</summary>
 * <param name="type">Which of the ten, from `CA_EXTRA_1` to `CA_EXTRA_10`.</param>
 * <param name="StartX, StartY, StartZ, EndX, EndY, EndZ">Where the ray begins and ends.</param>
 * <param name="x, y, z">Get the point that was hit.</param>
 * <returns>The low 16 bits of the number; 65535 if it has none; 0 on a miss.</returns>
 * <example>objectid = CA_RayCastLineExtraID(CA_EXTRA_1, x, y, 50.0, x, y, -50.0, x, y, z);</example>
 */
stock CA_RayCastLineExtraID(type, Float:StartX, Float:StartY, Float:StartZ, Float:EndX, Float:EndY, Float:EndZ, &Float:x, &Float:y, &Float:z)
{
	new A3D_HIT:hit, hitid;
	if (!A3D_RayCast(StartX, StartY, StartZ, EndX, EndY, EndZ, x, y, z, hit, hitid, .flags = _CA_SEEN))
		return 0;
	return hit == A3D_HIT_STATIC ? CA_GetObjectExtraID(hitid, type) & 0xFFFF : _CA_UNTRACKED;
}

/**
 * <summary>Finds everything on a line, nearest first.</summary>
 * <param name="StartX, StartY, StartZ, EndX, EndY, EndZ">Where the ray begins and ends.</param>
 * <param name="retx, rety, retz, retdist, ModelIDs">Get each hit's point, its distance from the start, and its model.</param>
 * <param name="size">Of the arrays, from 1 to 99.</param>
 * <returns>How many hits there are; 0 if they are more than `size`; -1 for a bad `size`.</returns>
 * <remarks>It waits for the daemon.</remarks>
 * <example>
 * new Float:xs[9], Float:ys[9], Float:zs[9], Float:distances[9], models[9];
 * new count = CA_RayCastMultiLine(x, y, 50.0, x, y, -50.0, xs, ys, zs, distances, models);
 * </example>
 */
stock CA_RayCastMultiLine(Float:StartX, Float:StartY, Float:StartZ, Float:EndX, Float:EndY, Float:EndZ, Float:retx[], Float:rety[], Float:retz[], Float:retdist[], ModelIDs[], size = sizeof (retx))
{
	// One more than fits, to learn whether there are too many.
	static Float:x[MAX_MULTICAST_SIZE + 1], Float:y[sizeof (x)], Float:z[sizeof (x)];
	static A3D_HIT:types[sizeof (x)], hitids[sizeof (x)], materials[sizeof (x)];
	if (size < 1 || size > MAX_MULTICAST_SIZE)
		return -1;
	new count = A3D_RayCastAll(StartX, StartY, StartZ, EndX, EndY, EndZ, x, y, z, types, hitids, materials, size + 1,
		.flags = _CA_SEEN);
	if (count > size)
		return 0;
	for (new i = 0; i < count; i++)
	{
		retx[i] = x[i];
		rety[i] = y[i];
		retz[i] = z[i];
		retdist[i] = VectorSize(x[i] - StartX, y[i] - StartY, z[i] - StartZ);
		ModelIDs[i] = _CA_ModelOf(types[i], hitids[i]);
	}
	return count;
}

/**
 * <summary>Finds the first thing on a line, and the normal of its surface.</summary>
 * <param name="startx, starty, startz, endx, endy, endz">Where the ray begins and ends.</param>
 * <param name="x, y, z">Get the point that was hit.</param>
 * <param name="nx, ny, nz">Get the normal.</param>
 * <returns>As for `CA_RayCastLine`.</returns>
 * <example>
 * new Float:a, Float:b, Float:c;
 * CA_RayCastLineNormal(x, y, 50.0, x, y, -50.0, x, y, z, a, b, c);
 * </example>
 */
stock CA_RayCastLineNormal(Float:startx, Float:starty, Float:startz, Float:endx, Float:endy, Float:endz, &Float:x, &Float:y, &Float:z, &Float:nx, &Float:ny, &Float:nz)
{
	new A3D_HIT:type, hitid;
	if (!A3D_RayCastNormal(startx, starty, startz, endx, endy, endz, x, y, z, nx, ny, nz, type, hitid, .flags = _CA_SEEN))
		return 0;
	return _CA_ModelOf(type, hitid);
}

/**
 * <summary>Finds the first thing on a line, and how its surface tilts.</summary>
 * <param name="StartX, StartY, StartZ, EndX, EndY, EndZ">Where the ray begins and ends.</param>
 * <param name="x, y, z">Get the point that was hit.</param>
 * <param name="rx, ry, rz">Get the angles that stand a model on the surface.</param>
 * <returns>As for `CA_RayCastLine`.</returns>
 * <example>
 * new Float:a, Float:b, Float:c;
 * CA_RayCastLineAngle(x, y, 50.0, x, y, -50.0, x, y, z, a, b, c);
 * </example>
 */
stock CA_RayCastLineAngle(Float:StartX, Float:StartY, Float:StartZ, Float:EndX, Float:EndY, Float:EndZ, &Float:x, &Float:y, &Float:z, &Float:rx, &Float:ry, &Float:rz)
{
	new Float:nx, Float:ny, Float:nz;
	new modelid = CA_RayCastLineNormal(StartX, StartY, StartZ, EndX, EndY, EndZ, x, y, z, nx, ny, nz);
	if (modelid)
		_CA_Tilt(nx, ny, rx, ry, rz);
	return modelid;
}

/**
 * <summary>Finds the first thing on a line, and where the ray would bounce.</summary>
 * <param name="startx, starty, startz, endx, endy, endz">Where the ray begins and ends.</param>
 * <param name="x, y, z">Get the point that was hit.</param>
 * <param name="nx, ny, nz">Get the direction after the bounce, of length 1.</param>
 * <returns>As for `CA_RayCastLine`.</returns>
 * <example>
 * new Float:a, Float:b, Float:c;
 * CA_RayCastReflectionVector(x, y, 50.0, x, y, -50.0, x, y, z, a, b, c);
 * </example>
 */
stock CA_RayCastReflectionVector(Float:startx, Float:starty, Float:startz, Float:endx, Float:endy, Float:endz, &Float:x, &Float:y, &Float:z, &Float:nx, &Float:ny, &Float:nz)
{
	new Float:normalX, Float:normalY, Float:normalZ;
	new modelid = CA_RayCastLineNormal(startx, starty, startz, endx, endy, endz, x, y, z, normalX, normalY, normalZ);
	if (modelid)
	{
		new Float:length = VectorSize(endx - startx, endy - starty, endz - startz);
		A3D_GetReflection((endx - startx) / length, (endy - starty) / length, (endz - startz) / length,
			normalX, normalY, normalZ, nx, ny, nz);
	}
	return modelid;
}

// The hit with its normal, and the origin and the quaternion of what was hit.
stock _CA_RayCastObject(Float:StartX, Float:StartY, Float:StartZ, Float:EndX, Float:EndY, Float:EndZ,
	&Float:x, &Float:y, &Float:z, &Float:nx, &Float:ny, &Float:cx, &Float:cy, &Float:cz,
	&Float:qx, &Float:qy, &Float:qz, &Float:qw)
{
	new Float:nz, modelid, Float:rx, Float:ry, Float:rz, A3D_HIT:type, hitid;
	if (!A3D_RayCastObject(StartX, StartY, StartZ, EndX, EndY, EndZ, x, y, z, nx, ny, nz, modelid, cx, cy, cz,
		rx, ry, rz, type, hitid, .flags = _CA_SEEN))
		return 0;
	CA_EulerToQuat(rx, ry, rz, qx, qy, qz, qw);
	return _CA_ModelOf(type, hitid);
}

/**
 * <summary>Finds the first thing on a line, with its quaternion and its origin.</summary>
 * <param name="StartX, StartY, StartZ, EndX, EndY, EndZ">Where the ray begins and ends.</param>
 * <param name="x, y, z">Get the point that was hit.</param>
 * <param name="rx, ry, rz, rw">Get its quaternion.</param>
 * <param name="cx, cy, cz">Get its origin.</param>
 * <returns>As for `CA_RayCastLine`.</returns>
 * <remarks>It waits for the daemon.</remarks>
 * <example>
 * new Float:q[4], Float:at[3];
 * CA_RayCastLineEx(x, y, 50.0, x, y, -50.0, x, y, z, q[0], q[1], q[2], q[3], at[0], at[1], at[2]);
 * </example>
 */
stock CA_RayCastLineEx(Float:StartX, Float:StartY, Float:StartZ, Float:EndX, Float:EndY, Float:EndZ, &Float:x, &Float:y, &Float:z, &Float:rx, &Float:ry, &Float:rz, &Float:rw, &Float:cx, &Float:cy, &Float:cz)
{
	new Float:nx, Float:ny;
	return _CA_RayCastObject(StartX, StartY, StartZ, EndX, EndY, EndZ, x, y, z, nx, ny, cx, cy, cz, rx, ry, rz, rw);
}

/**
 * <summary>Finds the first thing on a line, with the tilt of its surface, its origin and its angles.</summary>
 * <param name="StartX, StartY, StartZ, EndX, EndY, EndZ">Where the ray begins and ends.</param>
 * <param name="x, y, z">Get the point that was hit.</param>
 * <param name="rx, ry, rz">Get the angles that stand a model on the surface.</param>
 * <param name="ocx, ocy, ocz">Get its origin.</param>
 * <param name="orx, ory, orz">Get its angles, as `CA_QuatToEuler` gives them.</param>
 * <returns>As for `CA_RayCastLine`.</returns>
 * <remarks>It waits for the daemon.</remarks>
 * <example>
 * new Float:tilt[3], Float:at[3], Float:r[3];
 * CA_RayCastLineAngleEx(x, y, 50.0, x, y, -50.0, x, y, z, tilt[0], tilt[1], tilt[2], at[0], at[1], at[2], r[0], r[1], r[2]);
 * </example>
 */
stock CA_RayCastLineAngleEx(Float:StartX, Float:StartY, Float:StartZ, Float:EndX, Float:EndY, Float:EndZ, &Float:x, &Float:y, &Float:z, &Float:rx, &Float:ry, &Float:rz, &Float:ocx, &Float:ocy, &Float:ocz, &Float:orx, &Float:ory, &Float:orz)
{
	new Float:nx, Float:ny, Float:qx, Float:qy, Float:qz, Float:qw;
	new modelid = _CA_RayCastObject(StartX, StartY, StartZ, EndX, EndY, EndZ, x, y, z, nx, ny, ocx, ocy, ocz,
		qx, qy, qz, qw);
	if (modelid)
	{
		_CA_Tilt(nx, ny, rx, ry, rz);
		CA_QuatToEuler(qx, qy, qz, qw, orx, ory, orz);
	}
	return modelid;
}

// ## Places

/**
 * <summary>
 * Finds the ground or the water at a spot. It looks down from z = 700, and so misses interiors and whatever is built in the sky.
 * </summary>
 * <param name="x, y">The spot.</param>
 * <param name="z">Gets the height.</param>
 * <returns>1, or 0 if there is nothing down to z = -1000.</returns>
 * <remarks>`A3D_FindGround` starts where you say.</remarks>
 * <example>
 * if (CA_FindZ_For2DCoord(x, y, z))
 *     SetPlayerPos(playerid, x, y, z + 1.0);
 * </example>
 */
stock CA_FindZ_For2DCoord(Float:x, Float:y, &Float:z)
{
	// Only the first calls look for that mistake, so that the rest cost one ray.
	static looks = 256;
	if (looks > 0)
	{
		new Float:above;
		looks--;
		if (A3D_FindGround(x, y, 20700.0, above, .flags = A3D_COLLIDE_STATIC, .depth = 20000.0))
		{
			looks = 0;
			printf("[a3d] CA_FindZ_For2DCoord looks down from z = 700, so it misses the object at (%.1f, %.1f, %.1f); A3D_FindGround starts where you say", x, y, above);
		}
	}
	return _:A3D_FindGround(x, y, 700.0, z, .flags = _CA_SEEN, .depth = 1700.0);
}

/**
 * <summary>Measures from the floor under a point to the ceiling over it.</summary>
 * <param name="x, y, z">The point.</param>
 * <returns>The metres; 0.0 if either is not within 1,000 m.</returns>
 * <example>new Float:height = CA_GetRoomHeight(x, y, z);</example>
 */
stock Float:CA_GetRoomHeight(Float:x, Float:y, Float:z)
{
	new Float:floor, Float:ceiling, Float:unused;
	if (!CA_RayCastLine(x, y, z, x, y, z - 1000.0, unused, unused, floor) ||
		!CA_RayCastLine(x, y, z, x, y, z + 1000.0, unused, unused, ceiling))
		return 0.0;
	return ceiling - floor;
}

/**
 * <summary>Finds the circle through the hits of three level rays. That is not the middle of the room.</summary>
 * <param name="x, y, z">Where the rays begin.</param>
 * <param name="m_x, m_y">Get its centre.</param>
 * <returns>Its radius; -1.0 if a ray misses, or the hits are in a line.</returns>
 * <example>new Float:radius = CA_GetRoomCenter(x, y, z, x, y);</example>
 */
stock Float:CA_GetRoomCenter(Float:x, Float:y, Float:z, &Float:m_x, &Float:m_y)
{
	new Float:hitX[3], Float:hitY[3], Float:unused;
	for (new i = 0; i < 3; i++)
	{
		if (!CA_RayCastLine(x, y, z, x + 1000.0 * floatcos(120.0 * i, degrees), y + 1000.0 * floatsin(120.0 * i, degrees), z,
			hitX[i], hitY[i], unused))
			return -1.0;
	}
	// Measured from the first hit, so that floats keep their digits far from the origin.
	new Float:bx = hitX[1] - hitX[0], Float:by = hitY[1] - hitY[0], Float:cx = hitX[2] - hitX[0], Float:cy = hitY[2] - hitY[0];
	new Float:b2 = bx * bx + by * by, Float:c2 = cx * cx + cy * cy, Float:divisor = 2.0 * (bx * cy - by * cx);
	if (floatabs(divisor) <= 0.000001 * (b2 + c2))
		return -1.0;
	new Float:offsetX = (cy * b2 - by * c2) / divisor, Float:offsetY = (bx * c2 - cx * b2) / divisor;
	m_x = hitX[0] + offsetX;
	m_y = hitY[0] + offsetY;
	return VectorSize(offsetX, offsetY, 0.0);
}

/**
 * <summary>Casts rays all around a point.</summary>
 * <param name="cX, cY, cZ">The centre.</param>
 * <param name="Radius">The length of each ray.</param>
 * <param name="intensity">Degrees between two rays, from 1 to 360. It must divide 360. 20 casts 216 rays, and 10 casts 864.</param>
 * <param name="collisions, size">Gets the point of each hit, up to `size`. With a `size` of 0 the array must hold them all.</param>
 * <returns>How many hits it wrote.</returns>
 * <example>
 * new Float:hits[216][3];
 * new count = CA_RayCastExplode(x, y, z, 10.0, _, hits);
 * </example>
 */
stock CA_RayCastExplode(Float:cX, Float:cY, Float:cZ, Float:Radius, Float:intensity = 20.0, Float:collisions[][3], size = sizeof (collisions))
{
	if (!(1.0 <= intensity <= 360.0) || floatfract(360.0 / intensity) != 0.0)
		return 0;
	new count = 0, rings = floatround(480.0 / intensity, floatround_ceil), spokes = floatround(180.0 / intensity, floatround_ceil);
	for (new ring = 0; ring < rings; ring++)
	{
		new Float:pitch = -180.0 + 0.75 * intensity * ring;
		new Float:across = Radius * floatcos(pitch, degrees), Float:up = Radius * floatsin(pitch, degrees);
		// The compiler gives a size of 0 for an array whose size it does not know.
		for (new spoke = 0; spoke < spokes && (count < size || size == 0); spoke++)
		{
			new Float:turn = -90.0 + intensity * spoke;
			if (CA_RayCastLine(cX, cY, cZ, cX - across * floatcos(turn, degrees), cY + across * floatsin(turn, degrees), cZ + up,
				collisions[count][0], collisions[count][1], collisions[count][2]))
				count++;
		}
	}
	return count;
}

// ## Players and vehicles
//
// Each counts as a point with a heading.

enum _CA_POSE
{
	Float:_CA_X,
	Float:_CA_Y,
	Float:_CA_Z,
	Float:_CA_HEADING
}

stock bool:_CA_OfPlayer(playerid, pose[_CA_POSE])
{
	return GetPlayerPos(playerid, pose[_CA_X], pose[_CA_Y], pose[_CA_Z]) && GetPlayerFacingAngle(playerid, pose[_CA_HEADING]);
}

stock bool:_CA_OfVehicle(vehicleid, pose[_CA_POSE])
{
	return GetVehiclePos(vehicleid, pose[_CA_X], pose[_CA_Y], pose[_CA_Z]) && GetVehicleZAngle(vehicleid, pose[_CA_HEADING]);
}

stock _CA_Cast(Float:StartX, Float:StartY, Float:StartZ, Float:EndX, Float:EndY, Float:EndZ)
{
	new Float:unused;
	return CA_RayCastLine(StartX, StartY, StartZ, EndX, EndY, EndZ, unused, unused, unused);
}

stock bool:_CA_IsOnSurface(const pose[_CA_POSE], Float:tolerance)
{
	return _CA_Cast(pose[_CA_X], pose[_CA_Y], pose[_CA_Z], pose[_CA_X], pose[_CA_Y], pose[_CA_Z] - tolerance) != 0;
}

// Whether water is the first thing between two heights, `dist` away along a heading.
stock bool:_CA_IsWaterAt(const pose[_CA_POSE], Float:heading, Float:dist, Float:above, Float:below)
{
	new Float:x = pose[_CA_X] - dist * floatsin(heading, degrees), Float:y = pose[_CA_Y] + dist * floatcos(heading, degrees), Float:level;
	// Asking for the level also has the log say so if the map has no water at all.
	return A3D_GetWaterLevel(x, y, level) && _CA_Cast(x, y, pose[_CA_Z] + above, x, y, pose[_CA_Z] - below) == WATER_OBJECT;
}

stock bool:_CA_IsNearWater(const pose[_CA_POSE], Float:dist, Float:height)
{
	for (new i = 0; i < 6; i++)
	{
		if (_CA_IsWaterAt(pose, 60.0 * i, dist, height, height))
			return true;
	}
	return false;
}

stock bool:_CA_IsBlocked(const pose[_CA_POSE], Float:dist, Float:height)
{
	new Float:z = pose[_CA_Z] - 1.0 - height;
	return _CA_Cast(pose[_CA_X], pose[_CA_Y], z, pose[_CA_X] - dist * floatsin(pose[_CA_HEADING], degrees),
		pose[_CA_Y] + dist * floatcos(pose[_CA_HEADING], degrees), z) != 0;
}

stock bool:_CA_IsInWater(const pose[_CA_POSE], &Float:depth, &Float:under)
{
	static Float:unused[MAX_MULTICAST_SIZE], Float:heights[sizeof (unused)], A3D_HIT:types[sizeof (unused)], ids[sizeof (unused)];
	new Float:x = pose[_CA_X], Float:y = pose[_CA_Y], Float:z = pose[_CA_Z], Float:level;
	if (!A3D_GetWaterLevel(x, y, level) || !A3D_FindGround(x, y, z + 1000.0, level, .flags = A3D_COLLIDE_WATER, .depth = 2000.0))
		return false;
	under = level - z;
	new Float:lowest = level, count;
	// With the arrays full, it goes on from the last hit.
	do
	{
		count = A3D_RayCastAll(x, y, lowest, x, y, z - 1000.0, unused, unused, heights, types, ids, ids, .flags = _CA_SEEN);
		if (count > 0)
			lowest = heights[count - 1];
	}
	while (count == sizeof (heights) && lowest < heights[0]);
	depth = level - lowest > 0.001 ? level - lowest : 100.0;
	return under >= -2.0;
}

/**
 * <summary>Says whether anything lies straight under a player. Water counts.</summary>
 * <param name="playerid">The player.</param>
 * <param name="tolerance">How many metres below the position to look.</param>
 * <returns>1 or 0; 0 for an unknown player.</returns>
 * <example>
 * if (CA_IsPlayerOnSurface(playerid))
 *     print("Not flying.");
 * </example>
 */
stock CA_IsPlayerOnSurface(playerid, Float:tolerance = 1.5)
{
	new pose[_CA_POSE];
	return _:(_CA_OfPlayer(playerid, pose) && _CA_IsOnSurface(pose, tolerance));
}

/**
 * <summary>Says whether water is the first thing at any of six spots around a player.</summary>
 * <param name="playerid">The player.</param>
 * <param name="dist">How many metres away the spots are.</param>
 * <param name="height">How many metres above and below the position to look.</param>
 * <returns>1 or 0; 0 for an unknown player.</returns>
 * <example>
 * if (CA_IsPlayerNearWater(playerid))
 *     print("A place to fish.");
 * </example>
 */
stock CA_IsPlayerNearWater(playerid, Float:dist = 3.0, Float:height = 3.0)
{
	new pose[_CA_POSE];
	return _:(_CA_OfPlayer(playerid, pose) && _CA_IsNearWater(pose, dist, height));
}

/**
 * <summary>Says whether water is the first thing at a spot ahead of a player.</summary>
 * <param name="playerid">The player.</param>
 * <param name="dist">How many metres ahead the spot is.</param>
 * <param name="height">How many metres below the position to look.</param>
 * <returns>1 or 0; 0 for an unknown player.</returns>
 * <example>
 * if (CA_IsPlayerFacingWater(playerid))
 *     print("A place to fish.");
 * </example>
 */
stock CA_IsPlayerFacingWater(playerid, Float:dist = 3.0, Float:height = 3.0)
{
	new pose[_CA_POSE];
	return _:(_CA_OfPlayer(playerid, pose) && _CA_IsWaterAt(pose, pose[_CA_HEADING], dist, 0.0, height));
}

/**
 * <summary>Says whether a level ray ahead of a player hits anything.</summary>
 * <param name="playerid">The player.</param>
 * <param name="dist">The length of the ray.</param>
 * <param name="height">
 * The ray runs 1 m and this much below the position. The default puts it under a player's feet, so pass a negative number.
 * </param>
 * <returns>1 or 0; 0 for an unknown player.</returns>
 * <example>
 * if (CA_IsPlayerBlocked(playerid, .height = -0.5))
 *     print("Something is in the way.");
 * </example>
 */
stock CA_IsPlayerBlocked(playerid, Float:dist = 1.5, Float:height = 0.5)
{
	new pose[_CA_POSE];
	return _:(_CA_OfPlayer(playerid, pose) && _CA_IsBlocked(pose, dist, height));
}

/**
 * <summary>Says whether a player is under water, or up to 2 m above it.</summary>
 * <param name="playerid">The player.</param>
 * <param name="depth">Gets the metres from the surface to the lowest hit under it, or 100.0 with none.</param>
 * <param name="playerdepth">Gets the metres from the surface down to the position.</param>
 * <returns>1 or 0; 0 for an unknown player.</returns>
 * <remarks>Over water it waits for the daemon.</remarks>
 * <example>
 * new Float:depth, Float:under;
 * if (CA_IsPlayerInWater(playerid, depth, under) &amp;&amp; under &gt; 0.0)
 *     print("Under water.");
 * </example>
 */
stock CA_IsPlayerInWater(playerid, &Float:depth, &Float:playerdepth)
{
	new pose[_CA_POSE];
	return _:(_CA_OfPlayer(playerid, pose) && _CA_IsInWater(pose, depth, playerdepth));
}

/**
 * <summary>Says whether anything lies straight under a vehicle. Water counts.</summary>
 * <param name="vehicleid">The vehicle.</param>
 * <param name="tolerance">How many metres below the position to look.</param>
 * <returns>1 or 0; 0 for an unknown vehicle.</returns>
 * <example>
 * if (CA_IsVehicleOnSurface(vehicleid))
 *     print("Not flying.");
 * </example>
 */
stock CA_IsVehicleOnSurface(vehicleid, Float:tolerance = 1.5)
{
	new pose[_CA_POSE];
	return _:(_CA_OfVehicle(vehicleid, pose) && _CA_IsOnSurface(pose, tolerance));
}

/**
 * <summary>Says whether water is the first thing at any of six spots around a vehicle.</summary>
 * <param name="vehicleid">The vehicle.</param>
 * <param name="dist">How many metres away the spots are.</param>
 * <param name="height">How many metres above and below the position to look.</param>
 * <returns>1 or 0; 0 for an unknown vehicle.</returns>
 * <example>
 * if (CA_IsVehicleNearWater(vehicleid))
 *     print("A place to fish.");
 * </example>
 */
stock CA_IsVehicleNearWater(vehicleid, Float:dist = 3.0, Float:height = 3.0)
{
	new pose[_CA_POSE];
	return _:(_CA_OfVehicle(vehicleid, pose) && _CA_IsNearWater(pose, dist, height));
}

/**
 * <summary>Says whether water is the first thing at a spot ahead of a vehicle.</summary>
 * <param name="vehicleid">The vehicle.</param>
 * <param name="dist">How many metres ahead the spot is.</param>
 * <param name="height">How many metres below the position to look.</param>
 * <returns>1 or 0; 0 for an unknown vehicle.</returns>
 * <example>
 * if (CA_IsVehicleFacingWater(vehicleid))
 *     print("A place to fish.");
 * </example>
 */
stock CA_IsVehicleFacingWater(vehicleid, Float:dist = 3.0, Float:height = 3.0)
{
	new pose[_CA_POSE];
	return _:(_CA_OfVehicle(vehicleid, pose) && _CA_IsWaterAt(pose, pose[_CA_HEADING], dist, 0.0, height));
}

/**
 * <summary>Says whether a level ray ahead of a vehicle hits anything.</summary>
 * <param name="vehicleid">The vehicle.</param>
 * <param name="dist">The length of the ray.</param>
 * <param name="height">
 * The ray runs 1 m and this much below the position. The default puts it under the wheels of a car, so pass a negative number.
 * </param>
 * <returns>1 or 0; 0 for an unknown vehicle.</returns>
 * <example>
 * if (CA_IsVehicleBlocked(vehicleid, .height = -0.5))
 *     print("Something is in the way.");
 * </example>
 */
stock CA_IsVehicleBlocked(vehicleid, Float:dist = 1.5, Float:height = 0.5)
{
	new pose[_CA_POSE];
	return _:(_CA_OfVehicle(vehicleid, pose) && _CA_IsBlocked(pose, dist, height));
}

/**
 * <summary>Says whether a vehicle is under water, or up to 2 m above it.</summary>
 * <param name="vehicleid">The vehicle.</param>
 * <param name="depth">Gets the metres from the surface to the lowest hit under it, or 100.0 with none.</param>
 * <param name="vehicledepth">Gets the metres from the surface down to the position.</param>
 * <returns>1 or 0; 0 for an unknown vehicle.</returns>
 * <remarks>Over water it waits for the daemon.</remarks>
 * <example>
 * new Float:depth, Float:under;
 * if (CA_IsVehicleInWater(vehicleid, depth, under) &amp;&amp; under &gt; 0.0)
 *     print("Under water.");
 * </example>
 */
stock CA_IsVehicleInWater(vehicleid, &Float:depth, &Float:vehicledepth)
{
	new pose[_CA_POSE];
	return _:(_CA_OfVehicle(vehicleid, pose) && _CA_IsInWater(pose, depth, vehicledepth));
}

// ## Parts of the map
//
// These take away collision, and nothing that players see.

// `ranges` holds the first and the last model of each run.
stock _CA_RemoveModels(const ranges[], size = sizeof (ranges))
{
	for (new i = 0; i < size; i += 2)
	{
		for (new modelid = ranges[i]; modelid <= ranges[i + 1]; modelid++)
			CA_RemoveBuilding(modelid, 0.0, 0.0, 0.0, 4242.6407);
	}
	return 1;
}

/**
 * <summary>Takes away the collision of the single-player game's road blocks, which no player of a server sees.</summary>
 * <returns>1.</returns>
 * <example>CA_RemoveBarriers();</example>
 */
stock CA_RemoveBarriers()
{
	static const ranges[] = {1662, 1662, 4504, 4527, 16436, 16439};
	return _CA_RemoveModels(ranges);
}

/**
 * <summary>Takes away the collision of 297 models that players can break or push over, such as lamp posts and fences.</summary>
 * <returns>1.</returns>
 * <example>CA_RemoveBreakableBuildings();</example>
 */
stock CA_RemoveBreakableBuildings()
{
	static const ranges[] =
	{
		625, 633, 642, 644, 646, 646, 650, 650, 716, 716, 717, 717, 737, 737, 738, 738, 792, 792, 858, 858, 881, 895,
		904, 904, 905, 905, 941, 941, 955, 955, 956, 956, 959, 959, 961, 961, 990, 990, 993, 993, 996, 996,
		1209, 1209, 1211, 1211, 1213, 1213, 1219, 1221, 1223, 1232, 1235, 1235, 1238, 1238, 1244, 1244, 1251, 1251,
		1255, 1255, 1257, 1257, 1262, 1262, 1264, 1264, 1265, 1265, 1270, 1270, 1280, 1291, 1293, 1293, 1294, 1294,
		1297, 1297, 1300, 1300, 1302, 1302, 1315, 1315, 1328, 1330, 1338, 1338, 1350, 1352, 1370, 1370, 1373, 1375,
		1407, 1415, 1417, 1426, 1428, 1428, 1429, 1429, 1431, 1433, 1436, 1438, 1440, 1440, 1441, 1441, 1443, 1452,
		1456, 1483, 1514, 1514, 1517, 1517, 1520, 1520, 1534, 1534, 1543, 1545, 1551, 1551, 1553, 1553, 1554, 1554,
		1558, 1558, 1564, 1564, 1568, 1568, 1582, 1584, 1588, 1592, 1645, 1647, 1654, 1654, 1664, 1664, 1666, 1670,
		1672, 1672, 1676, 1676, 1684, 1684, 1686, 1686, 1775, 1775, 1776, 1776, 1949, 1951, 1960, 1962, 1975, 1977,
		2647, 2647, 2663, 2663, 2682, 2682, 2683, 2683, 2885, 2887, 2900, 2900, 2918, 2918, 2920, 2920, 2925, 2925,
		2932, 2932, 2933, 2933, 2942, 2942, 2943, 2943, 2945, 2945, 2947, 2947, 2958, 2958, 2959, 2959, 2966, 2966,
		2968, 2968, 2971, 2971, 2977, 2977, 2987, 2989, 2991, 2991, 2994, 2994, 3006, 3006, 3018, 3024, 3029, 3029,
		3032, 3032, 3036, 3036, 3058, 3058, 3059, 3059, 3067, 3067, 3083, 3083, 3091, 3091, 3221, 3221, 3260, 3265,
		3267, 3267, 3275, 3275, 3276, 3276, 3278, 3278, 3280, 3282, 3302, 3302, 3374, 3374, 3409, 3409, 3460, 3460,
		3516, 3516, 3794, 3794, 3795, 3795, 3797, 3797, 3853, 3853, 3855, 3855, 3864, 3864, 3884, 3884, 11103, 11103,
		12840, 12840, 16627, 16636, 16732, 16732, 17968, 17968
	};
	return _CA_RemoveModels(ranges);
}

// ## Objects with their collision
//
// A pair that can be changed (`_DC`) has a slot in its script's table.

enum _CA_SLOT
{
	bool:_CA_USED,
	_CA_TYPE,
	_CA_OBJECT,
	_CA_INDEX
}

static _CA_slots[MAX_CA_OBJECTS][_CA_SLOT], _CA_slotsUsed, _CA_highestFree = MAX_CA_OBJECTS - 1;

// If a3d_solid came first, its hooks have given the object a static already, which would hide this one from rays.
stock _CA_GiveCollision(objectid, type, modelid, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, bool:add)
{
#if defined _INC_A3D_SOLID
	A3D_SolidRemove(objectid, type == OBJECT_TYPE_DYNAMIC);
#else
	#pragma unused objectid, type
#endif
	return CA_CreateObject(modelid, x, y, z, rx, ry, rz, add);
}

// Scripts pass slots to the natives as if they were indices of collision, so a slot is its index wherever it can be.
// The others are taken from the top, out of the way. One must be free.
stock _CA_Pair(objectid, type, modelid, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz)
{
	new index = _CA_GiveCollision(objectid, type, modelid, x, y, z, rx, ry, rz, true), slot = index;
	if (!(0 <= slot < MAX_CA_OBJECTS) || _CA_slots[slot][_CA_USED])
	{
		while (_CA_slots[_CA_highestFree][_CA_USED])
			_CA_highestFree--;
		slot = _CA_highestFree;
	}
	_CA_slots[slot][_CA_USED] = true;
	_CA_slots[slot][_CA_TYPE] = type;
	_CA_slots[slot][_CA_OBJECT] = objectid;
	_CA_slots[slot][_CA_INDEX] = index;
	_CA_slotsUsed++;
	return slot;
}

stock _CA_ReadSlot(slot, _CA_SLOT:field)
{
	if (!(0 <= slot < MAX_CA_OBJECTS))
		return -1;
	return _CA_slots[slot][_CA_USED] ? (_:_CA_slots[slot][field]) : -2;
}

/**
 * <summary>Gives the object that players see of a slot.</summary>
 * <param name="index">A slot.</param>
 * <returns>Its id, or the streamer's. -1 for a slot out of range, and -2 for a free one.</returns>
 * <example>objectid = CA_GetObjectID(0);</example>
 */
stock CA_GetObjectID(const index)
{
	return _CA_ReadSlot(index, _CA_OBJECT);
}

/**
 * <summary>Says whether a slot's object is global or the streamer's.</summary>
 * <param name="index">A slot.</param>
 * <returns>`OBJECT_TYPE_OBJECT` or `OBJECT_TYPE_DYNAMIC`. -1 for a slot out of range, and -2 for a free one.</returns>
 * <example>new bool:streamed = CA_GetObjectType(0) == OBJECT_TYPE_DYNAMIC;</example>
 */
stock CA_GetObjectType(const index)
{
	return _CA_ReadSlot(index, _CA_TYPE);
}

/**
 * <summary>Gives the index of a slot's collision.</summary>
 * <param name="index">A slot.</param>
 * <returns>The index, or -1 if the model has no collision. -1 for a slot out of range, and -2 for a free one.</returns>
 * <example>CA_SetObjectExtraID(CA_GetCollisionObjectID(0), CA_EXTRA_1, 7);</example>
 */
stock CA_GetCollisionObjectID(const index)
{
	return _CA_ReadSlot(index, _CA_INDEX);
}

/**
 * <summary>Makes a global object, with collision that lasts until the script unloads.</summary>
 * <param name="modelid">The model.</param>
 * <param name="x, y, z, rx, ry, rz">Its position and angles.</param>
 * <param name="drawdistance">As for `CreateObject`.</param>
 * <returns>The object's id, or `INVALID_OBJECT_ID`.</returns>
 * <example>CA_CreateObject_SC(980, x, y, z, 0.0, 0.0, 0.0);</example>
 */
stock CA_CreateObject_SC(modelid, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, Float:drawdistance = 300.0)
{
	new objectid = CreateObject(modelid, x, y, z, rx, ry, rz, drawdistance);
	if (objectid != INVALID_OBJECT_ID)
		_CA_GiveCollision(objectid, OBJECT_TYPE_OBJECT, modelid, x, y, z, rx, ry, rz, false);
	return objectid;
}

/**
 * <summary>Makes a global object, with collision that can be moved and destroyed along with it.</summary>
 * <param name="modelid">The model.</param>
 * <param name="x, y, z, rx, ry, rz">Its position and angles.</param>
 * <param name="drawdistance">As for `CreateObject`.</param>
 * <returns>Their slot, below `MAX_CA_OBJECTS`. -1, with nothing made, if no slot or no object is to be had.</returns>
 * <example>new slot = CA_CreateObject_DC(980, x, y, z, 0.0, 0.0, 0.0);</example>
 */
stock CA_CreateObject_DC(modelid, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, Float:drawdistance = 300.0)
{
	if (_CA_slotsUsed == MAX_CA_OBJECTS)
		return -1;
	new objectid = CreateObject(modelid, x, y, z, rx, ry, rz, drawdistance);
	return objectid == INVALID_OBJECT_ID ? -1 : _CA_Pair(objectid, OBJECT_TYPE_OBJECT, modelid, x, y, z, rx, ry, rz);
}

#if defined STREAMER_TYPE_OBJECT
	/**
	 * <summary>Makes a streamer object, with collision that lasts until the script unloads.</summary>
	 * <param name="modelid">The model.</param>
	 * <param name="x, y, z, rx, ry, rz">Its position and angles.</param>
	 * <param name="vw, interior, playerid, streamdistance, drawdistance, areaid, priority">
	 * As for `CreateDynamicObject`. They do not limit the collision.
	 * </param>
	 * <returns>The object's id, or `INVALID_STREAMER_ID`.</returns>
	 * <remarks>It exists only if the streamer is included first.</remarks>
	 * <example>CA_CreateDynamicObject_SC(980, x, y, z, 0.0, 0.0, 0.0);</example>
	 */
	stock STREAMER_TAG_OBJECT:CA_CreateDynamicObject_SC(modelid, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, vw = -1, interior = -1, playerid = -1, Float:streamdistance = STREAMER_OBJECT_SD, Float:drawdistance = STREAMER_OBJECT_DD, STREAMER_TAG_AREA:areaid = STREAMER_TAG_AREA:-1, priority = 0)
	{
		new STREAMER_TAG_OBJECT:objectid = CreateDynamicObject(modelid, x, y, z, rx, ry, rz, vw, interior, playerid,
			streamdistance, drawdistance, areaid, priority);
		if (_:objectid != INVALID_STREAMER_ID)
			_CA_GiveCollision(_:objectid, OBJECT_TYPE_DYNAMIC, modelid, x, y, z, rx, ry, rz, false);
		return objectid;
	}

	/**
	 * <summary>Makes a streamer object, with collision that can be moved and destroyed along with it.</summary>
	 * <param name="modelid">The model.</param>
	 * <param name="x, y, z, rx, ry, rz">Its position and angles.</param>
	 * <param name="vw, interior, playerid, streamdistance, drawdistance, areaid, priority">
	 * As for `CreateDynamicObject`. They do not limit the collision.
	 * </param>
	 * <returns>Their slot, below `MAX_CA_OBJECTS`. -1, with nothing made, if no slot or no object is to be had.</returns>
	 * <remarks>It exists only if the streamer is included first.</remarks>
	 * <example>new slot = CA_CreateDynamicObject_DC(980, x, y, z, 0.0, 0.0, 0.0);</example>
	 */
	stock CA_CreateDynamicObject_DC(modelid, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, vw = -1, interior = -1, playerid = -1, Float:streamdistance = STREAMER_OBJECT_SD, Float:drawdistance = STREAMER_OBJECT_DD, STREAMER_TAG_AREA:areaid = STREAMER_TAG_AREA:-1, priority = 0)
	{
		if (_CA_slotsUsed == MAX_CA_OBJECTS)
			return -1;
		new STREAMER_TAG_OBJECT:objectid = CreateDynamicObject(modelid, x, y, z, rx, ry, rz, vw, interior, playerid,
			streamdistance, drawdistance, areaid, priority);
		return _:objectid == INVALID_STREAMER_ID ? -1 : _CA_Pair(_:objectid, OBJECT_TYPE_DYNAMIC, modelid, x, y, z, rx, ry, rz);
	}

	/**
	 * <summary>Makes a streamer object for several worlds, with collision that lasts until the script unloads.</summary>
	 * <param name="modelid">The model.</param>
	 * <param name="x, y, z, rx, ry, rz">Its position and angles.</param>
	 * <param name="streamdistance, drawdistance, worlds, interiors, players, areas, priority, maxworlds, maxinteriors, maxplayers, maxareas">
	 * As for `CreateDynamicObjectEx`. They do not limit the collision.
	 * </param>
	 * <returns>The object's id, or `INVALID_STREAMER_ID`.</returns>
	 * <remarks>It exists only if the streamer is included first.</remarks>
	 * <example>CA_CreateDynamicObjectEx_SC(980, x, y, z, 0.0, 0.0, 0.0);</example>
	 */
	stock STREAMER_TAG_OBJECT:CA_CreateDynamicObjectEx_SC(modelid, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, Float:streamdistance = STREAMER_OBJECT_SD, Float:drawdistance = STREAMER_OBJECT_DD, const worlds[] = { -1 }, const interiors[] = { -1 }, const players[] = { -1 }, const STREAMER_TAG_AREA:areas[] = { STREAMER_TAG_AREA:-1 }, priority = 0, maxworlds = sizeof worlds, maxinteriors = sizeof interiors, maxplayers = sizeof players, maxareas = sizeof areas)
	{
		new STREAMER_TAG_OBJECT:objectid = CreateDynamicObjectEx(modelid, x, y, z, rx, ry, rz, streamdistance, drawdistance,
			worlds, interiors, players, areas, priority, maxworlds, maxinteriors, maxplayers, maxareas);
		if (_:objectid != INVALID_STREAMER_ID)
			_CA_GiveCollision(_:objectid, OBJECT_TYPE_DYNAMIC, modelid, x, y, z, rx, ry, rz, false);
		return objectid;
	}

	/**
	 * <summary>Makes a streamer object for several worlds, with collision that can be moved and destroyed along with it.</summary>
	 * <param name="modelid">The model.</param>
	 * <param name="x, y, z, rx, ry, rz">Its position and angles.</param>
	 * <param name="streamdistance, drawdistance, worlds, interiors, players, areas, priority, maxworlds, maxinteriors, maxplayers, maxareas">
	 * As for `CreateDynamicObjectEx`. They do not limit the collision.
	 * </param>
	 * <returns>Their slot, below `MAX_CA_OBJECTS`. -1, with nothing made, if no slot or no object is to be had.</returns>
	 * <remarks>It exists only if the streamer is included first.</remarks>
	 * <example>new slot = CA_CreateDynamicObjectEx_DC(980, x, y, z, 0.0, 0.0, 0.0);</example>
	 */
	stock CA_CreateDynamicObjectEx_DC(modelid, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, Float:streamdistance = STREAMER_OBJECT_SD, Float:drawdistance = STREAMER_OBJECT_DD, const worlds[] = { -1 }, const interiors[] = { -1 }, const players[] = { -1 }, const STREAMER_TAG_AREA:areas[] = { STREAMER_TAG_AREA:-1 }, priority = 0, maxworlds = sizeof worlds, maxinteriors = sizeof interiors, maxplayers = sizeof players, maxareas = sizeof areas)
	{
		if (_CA_slotsUsed == MAX_CA_OBJECTS)
			return -1;
		new STREAMER_TAG_OBJECT:objectid = CreateDynamicObjectEx(modelid, x, y, z, rx, ry, rz, streamdistance, drawdistance,
			worlds, interiors, players, areas, priority, maxworlds, maxinteriors, maxplayers, maxareas);
		return _:objectid == INVALID_STREAMER_ID ? -1 : _CA_Pair(_:objectid, OBJECT_TYPE_DYNAMIC, modelid, x, y, z, rx, ry, rz);
	}
#endif

/**
 * <summary>Destroys a slot's object and its collision.</summary>
 * <param name="index">A slot.</param>
 * <returns>1, or -1 for a slot that is not in use.</returns>
 * <example>CA_DestroyObject_DC(0);</example>
 */
stock CA_DestroyObject_DC(index)
{
	new type = CA_GetObjectType(index);
	if (type < 0)
		return -1;
	_CA_slots[index][_CA_USED] = false;
	_CA_slotsUsed--;
	_CA_highestFree = max(_CA_highestFree, index);
	CA_DestroyObject(_CA_slots[index][_CA_INDEX]);
	if (type == OBJECT_TYPE_OBJECT)
		DestroyObject(_CA_slots[index][_CA_OBJECT]);
#if defined STREAMER_TYPE_OBJECT
	else
		DestroyDynamicObject(STREAMER_TAG_OBJECT:_CA_slots[index][_CA_OBJECT]);
#endif
	return 1;
}

/**
 * <summary>Moves a slot's object and its collision at once.</summary>
 * <param name="index">A slot.</param>
 * <param name="x, y, z">Their new position.</param>
 * <returns>1, or -1 for a slot that is not in use.</returns>
 * <example>CA_SetObjectPos_DC(0, x, y, z);</example>
 */
stock CA_SetObjectPos_DC(index, Float:x, Float:y, Float:z)
{
	new type = CA_GetObjectType(index);
	if (type < 0)
		return -1;
	CA_SetObjectPos(_CA_slots[index][_CA_INDEX], x, y, z);
	if (type == OBJECT_TYPE_OBJECT)
		SetObjectPos(_CA_slots[index][_CA_OBJECT], x, y, z);
#if defined STREAMER_TYPE_OBJECT
	else
		SetDynamicObjectPos(STREAMER_TAG_OBJECT:_CA_slots[index][_CA_OBJECT], x, y, z);
#endif
	return 1;
}

/**
 * <summary>Turns a slot's object and its collision at once.</summary>
 * <param name="index">A slot.</param>
 * <param name="rx, ry, rz">The angles.</param>
 * <returns>1, or -1 for a slot that is not in use.</returns>
 * <example>CA_SetObjectRot_DC(0, 0.0, 0.0, 90.0);</example>
 */
stock CA_SetObjectRot_DC(index, Float:rx, Float:ry, Float:rz)
{
	new type = CA_GetObjectType(index);
	if (type < 0)
		return -1;
	CA_SetObjectRot(_CA_slots[index][_CA_INDEX], rx, ry, rz);
	if (type == OBJECT_TYPE_OBJECT)
		SetObjectRot(_CA_slots[index][_CA_OBJECT], rx, ry, rz);
#if defined STREAMER_TYPE_OBJECT
	else
		SetDynamicObjectRot(STREAMER_TAG_OBJECT:_CA_slots[index][_CA_OBJECT], rx, ry, rz);
#endif
	return 1;
}

stock _CA_DestroyPairs(bool:dynamicToo)
{
	for (new slot = 0; slot < MAX_CA_OBJECTS && _CA_slotsUsed > 0; slot++)
	{
		if (dynamicToo || CA_GetObjectType(slot) == OBJECT_TYPE_OBJECT)
			CA_DestroyObject_DC(slot);
	}
}

/**
 * <summary>Destroys the object and the collision of every slot of this script.</summary>
 * <returns>Nothing.</returns>
 * <example>CA_DestroyAllObjects_DC();</example>
 */
stock CA_DestroyAllObjects_DC()
{
	_CA_DestroyPairs(true);
}

#if __Pawn >= 0x030A
	#pragma warning pop
#endif

// Global objects would outlive a filterscript, and do not outlive the gamemode. The streamer looks after its own.

public OnGameModeExit()
{
	_CA_DestroyPairs(false);
#if defined CA_OnGameModeExit
	return CA_OnGameModeExit();
#else
	return 1;
#endif
}
#if defined _ALS_OnGameModeExit
	#undef OnGameModeExit
#else
	#define _ALS_OnGameModeExit
#endif
#define OnGameModeExit CA_OnGameModeExit
#if defined CA_OnGameModeExit
	/** <internal/> */
	forward CA_OnGameModeExit();
#endif

public OnFilterScriptExit()
{
	_CA_DestroyPairs(false);
#if defined CA_OnFilterScriptExit
	return CA_OnFilterScriptExit();
#else
	return 1;
#endif
}
#if defined _ALS_OnFilterScriptExit
	#undef OnFilterScriptExit
#else
	#define _ALS_OnFilterScriptExit
#endif
#define OnFilterScriptExit CA_OnFilterScriptExit
#if defined CA_OnFilterScriptExit
	/** <internal/> */
	forward CA_OnFilterScriptExit();
#endif
