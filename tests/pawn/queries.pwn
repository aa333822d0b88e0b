// Every native of a3d_queries.inc. queries.py makes the map.

#include <check>
#include <3DAndreas>

const GROUND = 1000, HOUSE = 1001, CRATE = 1002, GRASS = 9, STONE = 35;
const Float:CLOSE = 0.001;

static Float:x, Float:y, Float:z, Float:a, Float:b, Float:c, Float:d, A3D_HIT:type, hitid, material;
static A3D_HIT:types[8], found[8], viewer, walker, hidden, car, actor;

main() {}

CheckRays()
{
	Check(A3D_RayCast(1.0, 1.0, 5.0, 1.0, 1.0, -5.0, x, y, z, type, hitid, material), "a ray hits");
	CheckPoint(x, y, z, 1.0, 1.0, 0.0, CLOSE, "the ground");
	Check(type == A3D_HIT_MAP && hitid == GROUND && material == GRASS, "and names it");
	new local, remote;
	Check(A3D_GetRayStats(local, remote) && local == MAP_AT_HAND && remote == 1 - MAP_AT_HAND, "where it was answered");

	new Physic:wall = A3D_CreateStaticBox(1.0, 4.0, 4.0, 5.0, 0.0, 4.0, .worldid = 1);
	Check(A3D_RayCastNormal(0.0, 0.0, 4.0, 40.0, 0.0, 4.0, x, y, z, a, b, c, type, hitid, .worldid = 1), "the next line");
	Check(type == A3D_HIT_STATIC && Physic:hitid == wall, "hits a new wall");
	CheckPoint(a, b, c, -1.0, 0.0, 0.0, CLOSE, "its normal");
	Check(!A3D_IsLineOfSight(0.0, 0.0, 4.0, 9.0, 0.0, 4.0, .worldid = 1), "it blocks its world");
	Check(A3D_IsLineOfSight(0.0, 0.0, 4.0, 9.0, 0.0, 4.0, .worldid = 2), "and no other");

	new Float:xs[8], Float:ys[8], Float:zs[8], materials[8];
	CheckEqual(A3D_RayCastAll(0.0, 1.0, 4.0, 40.0, 1.0, 4.0, xs, ys, zs, types, found, materials), 3, "all hits");
	CheckPoint(xs[0], xs[1], xs[2], 4.5, 15.0, 25.0, CLOSE, "in order");
	A3D_DestroyObject(wall);

	new modelid;
	Check(A3D_RayCastObject(0.0, 1.0, 4.0, 40.0, 1.0, 4.0, x, y, z, d, d, d, modelid, a, b, c, d, d, d), "a ray's object");
	Check(modelid == HOUSE && a == 20.0 && b == 0.0 && c == 0.0, "is the house");

	new const Float:rays[] = {20.0, 0.0, 50.0, 20.0, 0.0, 0.0, 900.0, 0.0, 9.0, 900.0, 0.0, 5.0};
	CheckEqual(A3D_RayCastMany(rays, xs, types, found, materials, 2), 1, "many rays");
	Check(types[0] == A3D_HIT_MAP && found[0] == HOUSE && materials[0] == STONE && types[1] == A3D_HIT_NONE, "their types");
	CheckPoint(xs[0], xs[1], xs[2], 20.0, 0.0, 8.0, CLOSE, "their points");
	CheckEqual(A3D_RayCastMany(rays, xs, types, found, materials), 0, "more rays than were given");

	Check(A3D_FindGround(20.0, 0.0, 50.0, z) && floatabs(z - 8.0) < CLOSE, "the ground on a roof");
	z = 77.0;
	Check(!A3D_FindGround(900.0, 0.0, 50.0, z) && z == 77.0 && !A3D_DidQueryFail(), "no ground");
}

CheckShapes()
{
	Check(A3D_SweepSphere(2.5, 0.0, 0.0, 9.5, 30.0, 0.0, 9.5, x, y, z, type, hitid) && hitid == HOUSE, "a sweep");
	CheckPoint(x, y, z, 13.0, 0.0, 9.5, CLOSE, "stops at the edge");
	CheckEqual(A3D_OverlapSphere(15.0, 0.0, 0.0, 0.4, types, found), 2, "a ball overlaps two");
	CheckEqual(A3D_OverlapBox(0.2, 6.0, 0.2, 13.0, 0.0, 4.0, 0.0, 0.0, 90.0, types, found), 1, "a turned box one");
	CheckEqual(A3D_OverlapModel(CRATE, 0.0, 0.0, 2.0, 180.0, 0.0, 0.0, types, found), 1, "an upturned model one");
	Check(!A3D_IsModelColliding(CRATE, 0.0, 0.0, 2.0) && A3D_IsModelColliding(1598, 0.0, 0.0, 0.25), "models.json counts");

	Check(A3D_PredictTrajectory(0.0, 0.0, 19.62, 0.0, 3.0, 0.0, x, y, z, d), "a throw");
	CheckPoint(y, z, d, 6.0, 0.0, 2.0, 0.003, "lands after two seconds");

	new Physic:ball = A3D_CreateSphere(-1, 0.5, 3.0, 4.0, 200.0, 2.0);
	CheckEqual(A3D_CreateExplosion(0.0, 0.0, 200.0, 10.0, 40.0), 1, "an explosion");
	A3D_GetVelocity(ball, x, y, z);
	CheckPoint(x, y, z, 6.0, 8.0, 0.0, 0.5, "pushes at once");
	A3D_DestroyObject(ball);
}

CheckMap()
{
	Check(A3D_IsMapLoaded(), "a map");
	CheckEqual(A3D_RemoveBuilding(HOUSE, 20.0, 0.0, 0.0, 0.25), 1, "a removal");
	Check(A3D_FindGround(20.0, 0.0, 50.0, z) && z < 1.0, "takes the house away");
	CheckEqual(A3D_RestoreBuilding(-1, 20.0, 0.0, 0.0, 0.25), 1, "restoring");
	Check(A3D_IsPointInsideMap(20.0, 1.0, 5.0, d) && floatabs(d - 3.0) < CLOSE, "brings it back");
	Check(!A3D_IsPointInsideMap(0.0, 0.0, 5.0), "the open air");
	Check(A3D_FindRandomPoint(0.0, 0.0, 1.0, 5.0, x, y, z) && VectorSize(x, y, z) < 5.001, "a random point");

	Check(A3D_GetWaterLevel(150.0, 0.0, z) && z == -2.0, "the lake's level");
	Check(A3D_IsPointInWater(150.0, 0.0, -5.0, d) && floatabs(d - 3.0) < CLOSE, "in the lake");
	Check(!A3D_IsPointInWater(150.0, 0.0, -15.0), "under its bed");
	Check(A3D_RayCast(150.0, 0.0, 9.0, 150.0, 0.0, -20.0, x, y, z, type, .flags = A3D_COLLIDE_ALL | A3D_COLLIDE_WATER)
		&& type == A3D_HIT_WATER, "a ray into water");
}

CheckModels()
{
	Check(A3D_GetModelBoundingBox(CRATE, x, y, z, a, b, c, .rz = 90.0), "a bounding box");
	CheckPoint(a, b, c, 1.0, 0.5, 3.0, CLOSE, "turned");
	Check(A3D_GetModelBoundingSphere(CRATE, x, y, z, d) && z == 1.5 && d == 2.0, "a bounding sphere");
	Check(A3D_GetModelPhysics(CRATE, x, y, z, d) && !A3D_GetModelPhysics(HOUSE, a, b, c, d), "object.dat");
	CheckPoint(x, y, z, 50.0, 0.25, 2.5, CLOSE, "its row");
	new name[32];
	A3D_GetMaterialName(GRASS, name);
	CheckText(name, "GRASS_SHORT_LUSH", "a surface's name");
	Check(A3D_GetMaterialFlags(GRASS) == A3D_MATERIAL_WHEEL_GRASS, "its flags");

	AddSimpleModel(-1, 19379, -1001, "tower.dff", "tower.txd");
	AddSimpleModel(-1, 19379, -1002, "bare.dff", "tower.txd");
	CheckEqual(A3D_LoadModel(-1003, "tower.dff"), 1, "a model loaded by the script");
	CheckEqual(A3D_CreateStaticObject(-1002, 0.0, 0.0, 0.0), INVALID_PHYSIC_ID, "a .dff with no collision");
	for (new modelid = -1003; modelid <= -1001; modelid += 2)
	{
		new Physic:tower = A3D_CreateStaticObject(modelid, -30.0, 0.0, 0.0);
		Check(A3D_FindGround(-30.0, 0.0, 50.0, z) && floatabs(z - 12.0) < CLOSE, "a custom model's collision");
		A3D_DestroyObject(tower);
	}
}

CheckGeometry()
{
	A3D_EulerToQuaternion(10.0, 20.0, 30.0, d, a, b, c);
	CheckPoint(a, b, c, -0.03813, -0.18931, -0.26854, 0.0001, "a quaternion");
	A3D_QuaternionToEuler(d, a, b, c, x, y, z);
	CheckPoint(x, y, z, 10.0, 20.0, 30.0, CLOSE, "and back");
	A3D_GetOffsetPosition(0.0, 0.0, 0.0, 10.0, 20.0, 30.0, 1.0, 2.0, 3.0, x, y, z);
	CheckPoint(x, y, z, 0.93265, 2.3161, 2.78672, CLOSE, "an offset");
	A3D_GetPositionOffset(0.0, 0.0, 0.0, 10.0, 20.0, 30.0, x, y, z, a, b, c);
	CheckPoint(a, b, c, 1.0, 2.0, 3.0, CLOSE, "and back");
	A3D_GetOffsetRotation(30.0, 0.0, 60.0, 0.0, 45.0, 0.0, x, y, z);
	CheckPoint(x, y, z, 30.0, 45.0, 60.0, CLOSE, "two rotations");
	A3D_GetLookRotation(0.0, 0.0, 0.0, 2.0, 0.0, -2.0, x, y, z);
	CheckPoint(x, y, z, 315.0, 0.0, 270.0, CLOSE, "a look");
	A3D_GetSurfaceRotation(1.0, 0.0, 1.0, x, y, z);
	CheckPoint(x, y, z, 0.0, 45.0, 0.0, CLOSE, "a slope");
	A3D_GetReflection(1.0, 2.0, -3.0, 0.0, 0.0, 9.0, x, y, z);
	CheckPoint(x, y, z, 1.0, 2.0, 3.0, CLOSE, "a reflection");
}

static Arrive(const name[], Float:atX, Float:atY)
{
	new npc = NPC_Create(name);
	NPC_Spawn(npc);
	NPC_SetPos(npc, atX, atY, 1.0);
	return npc;
}

public OnGameModeInit()
{
	CheckRays();
	CheckShapes();
	CheckMap();
	CheckModels();
	CheckGeometry();
	car = CreateVehicle(411, 8.0, 2.0, 1.0, 90.0, 0, 0, -1);
	actor = CreateActor(0, 12.0, -2.0, 1.0, 0.0);
	SetTimer("Gather", 200, false);
	return 1;
}

forward Gather();
public Gather()
{
	viewer = Arrive("Viewer", 0.0, 0.0);
	walker = Arrive("Walker", 10.0, 0.0);
	hidden = Arrive("Hidden", 30.0, 0.0);
	Check(!A3D_GetPlayerTarget(viewer, x, y, z), "no target before any aim");
	NPC_SetWeapon(viewer, WEAPON_M4);
	NPC_AimAt(viewer, 10.0, 0.0, 1.0, false, 0, true, 0.0, 0.0, 0.0);
	SetTimer("Look", 700, false);
}

CheckSearches()
{
	Check(A3D_GetPlayersInSphere(9.0, 0.0, 1.0, 50.0, found) == 3 && found[0] == walker && found[2] == hidden, "players in a ball");
	CheckEqual(A3D_GetPlayersInSphere(9.0, 0.0, 1.0, 50.0, found, .sight = true), 2, "those in sight");
	Check(A3D_GetPlayersInCone(0.0, 0.0, 1.5, 1.0, 0.0, 0.0, 5.0, 20.0, found, .exceptid = viewer) == 1 && found[0] == walker, "in a cone");
	Check(A3D_GetVehiclesInSphere(0.0, 0.0, 1.0, 10.0, found) == 1 && found[0] == car, "vehicles in a ball");
	Check(A3D_GetActorsInSphere(0.0, 0.0, 1.0, 13.0, found) == 1 && found[0] == actor, "actors in a ball");
	CheckEqual(A3D_GetActorsInCone(0.0, 0.0, 1.5, 1.0, 0.0, 0.0, 10.0, 20.0, found), 1, "in a cone");
	CheckEqual(A3D_GetActorsInCone(0.0, 0.0, 1.5, 1.0, 0.0, 0.0, 9.0, 20.0, found), 0, "outside a narrower one");

	A3D_GetVehicleOffsetPosition(car, 1.0, 2.0, 3.0, x, y, z);
	CheckPoint(x, y, z, 6.0, 3.0, 4.0, CLOSE, "a point of a car that faces west");
	A3D_GetVehiclePositionOffset(car, 6.0, 3.0, 4.0, x, y, z);
	CheckPoint(x, y, z, 1.0, 2.0, 3.0, CLOSE, "and back");
	GetVehicleModelInfo(411, VEHICLE_MODEL_INFO_WHEELSFRONT, a, b, c);
	A3D_GetVehiclePartPosition(car, A3D_PART_FRONT_LEFT_WHEEL, x, y, z);
	CheckPoint(x, y, z, 8.0 - b, 2.0 - a, 1.0 + c, CLOSE, "its front left wheel");
	GetVehicleModelInfo(411, VEHICLE_MODEL_INFO_SIZE, a, b, c);
	GetVehicleModelInfo(411, VEHICLE_MODEL_INFO_FRONT_BUMPER, d, d, c);
	Check(A3D_GetVehiclePartPosition(car, A3D_PART_FRONT_BUMPER, x, y, z), "it has a bumper");
	CheckPoint(x, y, z, 8.0 - b / 2.0, 2.0, 1.0 + c, CLOSE, "at the front");
	Check(!A3D_GetVehiclePartPosition(car, A3D_PART_MIDDLE_LEFT_WHEEL, x, y, z), "and no middle wheels");
}

CheckScreen()
{
	Check(A3D_GetPlayerTarget(viewer, x, y, z, type, hitid) && type == A3D_HIT_PLAYER && hitid == walker, "the target");
	Check(A3D_WorldToScreen(viewer, x, y, z, a, b), "is on the screen");
	CheckPoint(a, b, 0.0, 320.0, 224.0, 0.0, 0.1, "in its middle");
	Check(A3D_GetScreenTarget(viewer, 500.0, 400.0, x, y, z, type, hitid) && hitid == GROUND && y < 0.0, "low on the right");
	GetPlayerCameraFrontVector(viewer, a, b, c);
	A3D_ScreenToWorld(viewer, 320.0, 224.0, x, y, z);
	CheckPoint(x, y, z, a, b, c, CLOSE, "the middle is straight ahead");
	Check(A3D_IsPointOnScreen(viewer, 30.0, 0.0, 1.0) && !A3D_IsPointOnScreen(viewer, 30.0, 0.0, 1.0, true), "behind the house");
	CheckEqual(A3D_GetPlayersOnScreen(viewer, found), 2, "players on the screen");
	Check(A3D_GetPlayersOnScreen(viewer, found, .sight = true) == 1 && found[0] == walker, "those in sight");
	Check(A3D_GetVehiclesOnScreen(viewer, found) == 1 && found[0] == car, "vehicles");
	Check(A3D_GetActorsOnScreen(viewer, found) == 1 && found[0] == actor, "actors");
}

forward Look();
public Look()
{
	if (!A3D_ScreenToWorld(viewer, 0.0, 0.0, x, y, z))
	{
		SetTimer("Look", 100, false);
		return;
	}
	CheckSearches();
	CheckScreen();
	Finish();
}
