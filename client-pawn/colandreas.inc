// The natives of ColAndreas 1.5, as functions over a3d. A script written for them only needs compiling again.
// docs/from-colandreas.md lists each difference.

#if defined _colandreas_included
	#endinput
#endif
#define _colandreas_included

#include <a3d>

#define COLANDREAS
#define COLANDREAS_VERSION (10500)
#define WATER_OBJECT (20000)
#define MAX_MULTICAST_SIZE (99)
#if !defined MAX_CA_OBJECTS
	#define MAX_CA_OBJECTS (10000)
#endif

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

#define OBJECT_TYPE_OBJECT (0)
#define OBJECT_TYPE_DYNAMIC (1)

// The model that a ray reports for a static that CA_CreateObject did not make.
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

// The map

stock CA_Init()
{
	return _:A3D_IsMapLoaded();
}

stock CA_RemoveBuilding(modelid, Float:x, Float:y, Float:z, Float:radius)
{
	A3D_RemoveBuilding(modelid, x, y, z, radius);
	return 1;
}

stock CA_RestoreBuilding(modelid, Float:x, Float:y, Float:z, Float:radius)
{
	A3D_RestoreBuilding(modelid, x, y, z, radius);
	return 1;
}

// Rotations

stock CA_EulerToQuat(Float:rx, Float:ry, Float:rz, &Float:x, &Float:y, &Float:z, &Float:w)
{
	new Float:conjugateX, Float:conjugateY, Float:conjugateZ;
	A3D_EulerToQuaternion(rx, ry, rz, w, conjugateX, conjugateY, conjugateZ);
	x = -conjugateX;
	y = -conjugateY;
	z = -conjugateZ;
	return 1;
}

// As in ColAndreas, this is not the inverse of CA_EulerToQuat.
stock CA_QuatToEuler(Float:x, Float:y, Float:z, Float:w, &Float:rx, &Float:ry, &Float:rz)
{
	rx = atan2(2.0 * (y * z + w * x), w * w - x * x - y * y + z * z);
	ry = -_CA_Asin(2.0 * (x * z + w * y));
	rz = -atan2(2.0 * (x * y + w * z), w * w + x * x - y * y - z * z);
	return 1;
}

// Objects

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

stock CA_IsValidObject(index)
{
	return _:A3D_HasExtra(Physic:index, _CA_KEY_TRACKED);
}

stock CA_DestroyObject(index)
{
	return _:(CA_IsValidObject(index) && A3D_DestroyObject(Physic:index));
}

stock CA_SetObjectPos(index, Float:x, Float:y, Float:z)
{
	return _:(CA_IsValidObject(index) && A3D_SetPosition(Physic:index, x, y, z));
}

stock CA_SetObjectRot(index, Float:rx, Float:ry, Float:rz)
{
	return _:(CA_IsValidObject(index) && A3D_SetRotation(Physic:index, rx, ry, rz));
}

stock CA_SetObjectExtraID(index, type, data)
{
	if (CA_EXTRA_1 <= type <= CA_EXTRA_10 && CA_IsValidObject(index))
		A3D_SetExtra(Physic:index, _CA_KEY_SLOTS + type, data);
	return 1;
}

stock CA_GetObjectExtraID(index, type)
{
	if (CA_EXTRA_1 <= type <= CA_EXTRA_10 && A3D_HasExtra(Physic:index, _CA_KEY_SLOTS + type))
		return A3D_GetExtra(Physic:index, _CA_KEY_SLOTS + type);
	return -1;
}

// Models

stock CA_GetModelBoundingSphere(modelid, &Float:offx, &Float:offy, &Float:offz, &Float:radius)
{
	return _:A3D_GetModelBoundingSphere(modelid, offx, offy, offz, radius);
}

stock CA_GetModelBoundingBox(modelid, &Float:minx, &Float:miny, &Float:minz, &Float:maxx, &Float:maxy, &Float:maxz)
{
	return _:A3D_GetModelBoundingBox(modelid, minx, miny, minz, maxx, maxy, maxz);
}

stock CA_LoadFromDff(newid, const dffFileName[])
{
	return A3D_LoadModel(newid, dffFileName);
}

stock CA_ContactTest(modelid, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz)
{
	return _:A3D_IsModelColliding(modelid, x, y, z, rx, ry, rz, .flags = _CA_SOLID);
}

// Rays

stock CA_RayCastLine(Float:StartX, Float:StartY, Float:StartZ, Float:EndX, Float:EndY, Float:EndZ,
	&Float:x, &Float:y, &Float:z)
{
	new A3D_HIT:type, hitid;
	if (!A3D_RayCast(StartX, StartY, StartZ, EndX, EndY, EndZ, x, y, z, type, hitid, .flags = _CA_SEEN))
		return 0;
	return _CA_ModelOf(type, hitid);
}

stock CA_FindZ_For2DCoord(Float:x, Float:y, &Float:z)
{
	return _:A3D_FindGround(x, y, 700.0, z, .flags = _CA_SEEN, .depth = 1700.0);
}

stock CA_RayCastLineID(Float:StartX, Float:StartY, Float:StartZ, Float:EndX, Float:EndY, Float:EndZ,
	&Float:x, &Float:y, &Float:z)
{
	new A3D_HIT:type, hitid;
	if (!A3D_RayCast(StartX, StartY, StartZ, EndX, EndY, EndZ, x, y, z, type, hitid, .flags = _CA_SEEN))
		return 0;
	return type == A3D_HIT_STATIC && CA_IsValidObject(hitid) ? hitid : _CA_UNTRACKED;
}

stock CA_RayCastLineExtraID(type, Float:StartX, Float:StartY, Float:StartZ, Float:EndX, Float:EndY, Float:EndZ,
	&Float:x, &Float:y, &Float:z)
{
	new A3D_HIT:hit, hitid;
	if (!A3D_RayCast(StartX, StartY, StartZ, EndX, EndY, EndZ, x, y, z, hit, hitid, .flags = _CA_SEEN))
		return 0;
	return hit == A3D_HIT_STATIC ? CA_GetObjectExtraID(hitid, type) & 0xFFFF : _CA_UNTRACKED;
}

stock CA_RayCastMultiLine(Float:StartX, Float:StartY, Float:StartZ, Float:EndX, Float:EndY, Float:EndZ,
	Float:retx[], Float:rety[], Float:retz[], Float:retdist[], ModelIDs[], size = sizeof (retx))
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

stock CA_RayCastLineNormal(Float:startx, Float:starty, Float:startz, Float:endx, Float:endy, Float:endz,
	&Float:x, &Float:y, &Float:z, &Float:nx, &Float:ny, &Float:nz)
{
	new A3D_HIT:type, hitid;
	if (!A3D_RayCastNormal(startx, starty, startz, endx, endy, endz, x, y, z, nx, ny, nz, type, hitid, .flags = _CA_SEEN))
		return 0;
	return _CA_ModelOf(type, hitid);
}

stock CA_RayCastLineAngle(Float:StartX, Float:StartY, Float:StartZ, Float:EndX, Float:EndY, Float:EndZ,
	&Float:x, &Float:y, &Float:z, &Float:rx, &Float:ry, &Float:rz)
{
	new Float:nx, Float:ny, Float:nz;
	new modelid = CA_RayCastLineNormal(StartX, StartY, StartZ, EndX, EndY, EndZ, x, y, z, nx, ny, nz);
	if (modelid)
		_CA_Tilt(nx, ny, rx, ry, rz);
	return modelid;
}

stock CA_RayCastReflectionVector(Float:startx, Float:starty, Float:startz, Float:endx, Float:endy, Float:endz,
	&Float:x, &Float:y, &Float:z, &Float:nx, &Float:ny, &Float:nz)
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

stock CA_RayCastLineEx(Float:StartX, Float:StartY, Float:StartZ, Float:EndX, Float:EndY, Float:EndZ,
	&Float:x, &Float:y, &Float:z, &Float:rx, &Float:ry, &Float:rz, &Float:rw, &Float:cx, &Float:cy, &Float:cz)
{
	new Float:nx, Float:ny;
	return _CA_RayCastObject(StartX, StartY, StartZ, EndX, EndY, EndZ, x, y, z, nx, ny, cx, cy, cz, rx, ry, rz, rw);
}

stock CA_RayCastLineAngleEx(Float:StartX, Float:StartY, Float:StartZ, Float:EndX, Float:EndY, Float:EndZ,
	&Float:x, &Float:y, &Float:z, &Float:rx, &Float:ry, &Float:rz, &Float:ocx, &Float:ocy, &Float:ocz,
	&Float:orx, &Float:ory, &Float:orz)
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

#if __Pawn >= 0x030A
	#pragma warning pop
#endif
