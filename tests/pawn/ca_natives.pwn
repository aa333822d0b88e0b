// Every function of colandreas.inc. ca_natives.py makes the map.

#include <check>
#include <colandreas>

const GROUND = 1000, HOUSE = 1001, CRATE = 1002, BED = 1003;
const Float:CLOSE = 0.001;

static Float:x, Float:y, Float:z, Float:a, Float:b, Float:c, Float:d, Float:e, Float:f, Float:g;

// The include uses these names too, and must not warn of that.
new type, count, modelid;
#pragma unused type, count, modelid

main() {}

CheckMap()
{
	CheckEqual(CA_RemoveBuilding(HOUSE, 20.0, 0.0, 0.0, 0.25), 1, "a removal before CA_Init");
	CheckEqual(CA_Init(), 1, "CA_Init");
	CheckEqual(CA_RayCastLine(20.0, 0.0, 50.0, 20.0, 0.0, -50.0, x, y, z), GROUND, "the house is gone");
	CheckEqual(CA_RestoreBuilding(-1, 20.0, 0.0, 0.0, 0.25), 1, "restoring");
	Check(CA_FindZ_For2DCoord(20.0, 0.0, z) && floatabs(z - 8.0) < CLOSE, "the roof is back");
	Check(!CA_RayCastLine(0.0, 0.0, 50.0, 0.0, 0.0, 40.0, x, y, z) && floatabs(z - 8.0) < CLOSE, "a miss");
	new const lake[] = {BED, WATER_OBJECT};
	CheckEqual(CA_RayCastLine(150.0, 0.0, 50.0, 150.0, 0.0, -50.0, x, y, z), lake[HAS_WATER], "the lake");

	new Float:xs[4], Float:ys[4], Float:zs[4], Float:distances[4], models[4];
	CheckEqual(CA_RayCastMultiLine(10.0, 1.0, 4.0, 40.0, 1.0, 4.0, xs, ys, zs, distances, models), 2, "both walls");
	Check(models[1] == HOUSE && floatabs(distances[1] - 15.0) < CLOSE, "the far one");
	CheckEqual(CA_RayCastMultiLine(10.0, 1.0, 4.0, 40.0, 1.0, 4.0, xs, ys, zs, distances, models, 1), 0, "too many");
	CheckEqual(CA_RayCastMultiLine(10.0, 1.0, 4.0, 40.0, 1.0, 4.0, xs, ys, zs, distances, models, 100), -1, "a bad size");
}

CheckObjects()
{
	new Physic:foreign = A3D_CreateStaticBox(1.0, 1.0, 1.0, -30.0, 0.0, 9.0);
	CheckEqual(CA_RayCastLine(-30.0, 0.0, 50.0, -30.0, 0.0, 0.0, x, y, z), CA_OTHER_OBJECT, "a static of a3d's own");
	Check(!CA_IsValidObject(_:foreign) && !CA_DestroyObject(_:foreign), "is no object of ours");
	A3D_CreateSphere(-1, 1.0, -20.0, 0.0, 20.0);
	CheckEqual(CA_RayCastLine(-20.0, 0.0, 50.0, -20.0, 0.0, -9.0, x, y, z), GROUND, "moving objects do not count");

	CheckEqual(CA_CreateObject(77, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, true), -1, "an unknown model");
	CheckEqual(CA_CreateObject(CRATE, -10.0, 0.0, 0.0, 0.0, 0.0, 0.0), 65535, "an object with no index");
	CheckEqual(CA_RayCastLine(-10.0, 0.0, 50.0, -10.0, 0.0, 0.0, x, y, z), CRATE, "is hit");
	CheckEqual(CA_RayCastLineID(-10.0, 0.0, 50.0, -10.0, 0.0, 0.0, x, y, z), 65535, "but has no id");

	new index = CA_CreateObject(CRATE, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, true);
	Check(CA_IsValidObject(index) && CA_SetObjectPos(index, 0.0, 0.0, 20.0) && CA_SetObjectRot(index, 0.0, 30.0, 0.0), "one with an index");
	CheckEqual(CA_GetObjectExtraID(index, CA_EXTRA_10), -1, "an unset extra");
	CA_SetObjectExtraID(index, CA_EXTRA_10, 1234);
	CheckEqual(CA_GetObjectExtraID(index, CA_EXTRA_10), 1234, "a set one");
	CheckEqual(CA_RayCastLineID(1.5, 0.0, 50.0, 1.5, 0.0, 0.0, x, y, z), index, "a ray gives the index");
	CheckEqual(CA_RayCastLineExtraID(CA_EXTRA_10, 1.5, 0.0, 50.0, 1.5, 0.0, 0.0, x, y, z), 1234, "or the extra");

	// Its top leans 30 degrees to the east.
	CheckEqual(CA_RayCastLineNormal(1.5, 0.0, 50.0, 1.5, 0.0, 0.0, x, y, z, a, b, c), CRATE, "a ray with a normal");
	CheckPoint(a, b, c, 0.5, 0.0, 0.86603, CLOSE, "the normal");
	CA_RayCastLineAngle(1.5, 0.0, 50.0, 1.5, 0.0, 0.0, x, y, z, a, b, c);
	CheckPoint(a, b, c, 0.0, 30.0, 0.0, CLOSE, "the tilt");
	CA_RayCastReflectionVector(1.5, 0.0, 50.0, 1.5, 0.0, 0.0, x, y, z, a, b, c);
	CheckPoint(a, b, c, 0.86603, 0.0, 0.5, CLOSE, "the reflection");
	CheckEqual(CA_RayCastLineEx(1.5, 0.0, 50.0, 1.5, 0.0, 0.0, x, y, z, a, b, c, d, e, f, g), CRATE, "a ray with a pose");
	CheckPoint(a, b, d, 0.0, 0.25882, 0.96593, CLOSE, "the quaternion");
	CheckPoint(e, f, g, 0.0, 0.0, 20.0, CLOSE, "the origin");
	CA_RayCastLineAngleEx(1.5, 0.0, 50.0, 1.5, 0.0, 0.0, x, y, z, d, d, d, e, f, g, a, b, c);
	CheckPoint(a, b, c, 0.0, -30.0, 0.0, CLOSE, "the angles, as ColAndreas gives them");

	CheckEqual(CA_ContactTest(CRATE, 0.0, 0.0, 19.0, 0.0, 0.0, 0.0), 1, "a contact");
	Check(CA_DestroyObject(index) && !CA_IsValidObject(index), "destroying");
	CheckEqual(CA_ContactTest(CRATE, 0.0, 0.0, 19.0, 0.0, 0.0, 0.0), 0, "ends it");
}

public OnGameModeInit()
{
	CheckMap();
	CheckObjects();

	CA_EulerToQuat(10.0, 20.0, 30.0, x, y, z, d);
	CheckPoint(x, y, z, 0.03813, 0.18931, 0.26854, 0.0001, "a quaternion");
	CA_QuatToEuler(x, y, z, d, a, b, c);
	CheckPoint(a, b, c, 10.628, -22.197, -33.616, 0.002, "is not undone");

	CheckEqual(CA_LoadFromDff(-1001, "absent.dff"), -1, "no file");
	CheckEqual(CA_LoadFromDff(-1001, "bare.dff"), 0, "no collision");
	CheckEqual(CA_LoadFromDff(-1001, "tower.dff"), 1, "a .dff");
	Check(CA_GetModelBoundingBox(-1001, x, y, z, a, b, c) && c == 12.0, "its box");
	Check(CA_GetModelBoundingSphere(-1001, x, y, z, d) && z == 6.0, "its sphere");
	Finish();
	return 1;
}
