// Each of the 29 functions of colandreas.inc. ca_stocks.py makes the map; WHOLE gives it water, and loads the streamer.

#include <check>
#if WHOLE
	#include <streamer>
#endif
#define MAX_CA_OBJECTS 8
#include <colandreas>

const GROUND = 1000, CRATE = 1002, BARRIER = 4515, BREAKABLE = 17968;
const Float:CLOSE = 0.001;

static Float:x, Float:y, Float:z, npc, car, left;

// The include uses these names too, and must not warn of that.
new slot, pose, index, level;
#pragma unused slot, pose, index, level

main() {}

ModelAt(Float:atX, Float:atY)
{
	return CA_RayCastLine(atX, atY, 50.0, atX, atY, -50.0, x, y, z);
}

CheckPlaces()
{
	// A room between x = -5 and 5, y = -3 and 3, z = 800 and 804.
	new Physic:walls[4];
	A3D_CreateArea(-5.0, -3.0, 5.0, 3.0, 800.0, 804.0, walls);
	A3D_CreateStaticBox(11.0, 7.0, 1.0, 0.0, 0.0, 799.5);
	A3D_CreateStaticBox(11.0, 7.0, 1.0, 0.0, 0.0, 804.5);
	for (new i = 0; i < 2; i++)
		Check(CA_FindZ_For2DCoord(1.0, 1.0, z) == 1 && floatabs(z) < CLOSE, "CA_FindZ_For2DCoord misses the room");
	Check(CA_FindZ_For2DCoord(150.0, 0.0, z) == 1 && floatabs(z + 10.0 - 8.0 * WHOLE) < CLOSE, "it gives the lake's surface, or else its bed");
	z = 7.0;
	Check(!CA_FindZ_For2DCoord(75.0, 0.0, z) && z == 7.0, "and nothing over a gap");
	CheckNear(CA_GetRoomHeight(1.0, 1.0, 801.0), 4.0, CLOSE, "its height");
	CheckNear(CA_GetRoomHeight(30.0, 30.0, 1.0), 0.0, 0.0, "none in the open");
	CheckNear(CA_GetRoomCenter(1.0, 1.0, 801.0, x, y), 3.7965, CLOSE, "the radius that ColAndreas gives");
	CheckPoint(x, y, 0.0, 1.4813, -0.4259, 0.0, CLOSE, "and its centre");
	// Two hits are on the west wall, at (-5, ±1.732), and one at (5, 0).
	CheckNear(CA_GetRoomCenter(-4.0, 0.0, 801.0, x, y), 5.15, CLOSE, "with two hits on one wall");
	Check(CA_GetRoomCenter(30.0, 30.0, 20.0, x, y) == -1.0 && floatabs(x + 0.15) < CLOSE, "no room");

	static Float:hits[3456][3], Float:few[5][3];
	new const Float:angles[] = {5.0, 10.0, 20.0, 22.5, 45.0, 90.0, 360.0, 0.5, 7.0, 25.0, 0.0}, counts[] = {3456, 864, 216, 176, 44, 12, 2, 0, 0, 0, 0};
	for (new i = 0; i < sizeof (angles); i++)
		CheckEqual(CA_RayCastExplode(0.0, 0.0, 802.0, 20.0, angles[i], hits), counts[i], "the rays of an explosion");
	CheckEqual(CA_RayCastExplode(0.0, 0.0, 802.0, 20.0, _, few), 5, "no more than fit");
	CheckPoint(few[0][0], few[0][1], few[0][2], 0.0, 3.0, 802.0, CLOSE, "the first goes north");
	CheckPoint(few[1][0], few[1][1], few[1][2], 1.0919, 3.0, 802.0, CLOSE, "the second 20 degrees to the east");
	CheckEqual(CA_RayCastExplode(0.0, 0.0, 802.0, 20.0, _, hits, 0), 216, "all, into an array of unknown size");
	CheckEqual(CA_RayCastExplode(0.0, 0.0, 802.0, 1.0, _, few), 0, "misses are left out");

	Check(CA_RemoveBarriers() == 1 && ModelAt(-40.0, 0.0) == GROUND && ModelAt(-40.0, 10.0) == BREAKABLE, "barriers go");
	Check(CA_RemoveBreakableBuildings() == 1 && ModelAt(-40.0, 10.0) == GROUND, "and what can be broken");
	Check(CA_RestoreBuilding(BARRIER, -40.0, 0.0, 0.0, 1.0) && ModelAt(-40.0, 0.0) == BARRIER, "one comes back");
}

CheckObjects()
{
	new object = CA_CreateObject_SC(CRATE, 0.0, -40.0, 0.0, 0.0, 0.0, 0.0);
	Check(GetObjectModel(object) == CRATE && ModelAt(0.0, -40.0) == CRATE, "a lasting object");

	new pair = CA_CreateObject_DC(CRATE, 10.0, -40.0, 0.0, 0.0, 0.0, 0.0);
	object = CA_GetObjectID(pair);
	Check(IsValidObject(object) && CA_GetObjectType(pair) == OBJECT_TYPE_OBJECT, "one that can be changed");
	CheckEqual(CA_RayCastLineID(10.0, -40.0, 9.0, 10.0, -40.0, 0.0, x, y, z), pair, "a ray gives its slot");
	CheckEqual(CA_GetCollisionObjectID(pair), pair, "which is its index");
	Check(CA_SetObjectPos_DC(pair, 20.0, -40.0, 0.0) == 1 && CA_SetObjectRot_DC(pair, 0.0, 0.0, 90.0) == 1, "it is moved and turned");
	Check(ModelAt(10.0, -40.0) == GROUND && ModelAt(20.9, -40.0) == CRATE && ModelAt(20.0, -39.1) == GROUND, "for rays");
	Check(GetObjectPos(object, x, y, z) && x == 20.0 && GetObjectRot(object, x, y, z) && floatabs(z - 90.0) < 0.01, "and for players");
	Check(CA_DestroyObject_DC(pair) == 1 && !IsValidObject(object) && ModelAt(20.0, -40.0) == GROUND, "and destroyed");
	Check(CA_DestroyObject_DC(pair) == -1 && CA_SetObjectPos_DC(pair, 0.0, 0.0, 0.0) == -1 && CA_SetObjectRot_DC(-1, 0.0, 0.0, 0.0) == -1, "once");
	Check(CA_GetObjectID(pair) == -2 && CA_GetObjectType(8) == -1 && CA_GetCollisionObjectID(-1) == -1, "slots that hold nothing");
	pair = CA_CreateObject_DC(77, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	Check(IsValidObject(CA_GetObjectID(pair)) && CA_GetCollisionObjectID(pair) == -1 && CA_DestroyObject_DC(pair) == 1, "a model with no collision");

#if WHOLE
	new STREAMER_TAG_OBJECT:dynamic = CA_CreateDynamicObject_SC(CRATE, 0.0, -30.0, 0.0, 0.0, 0.0, 0.0, 5);
	Check(Streamer_GetIntData(STREAMER_TYPE_OBJECT, dynamic, E_STREAMER_WORLD_ID) == 5 && ModelAt(0.0, -30.0) == CRATE, "a lasting one of the streamer");
	dynamic = CA_CreateDynamicObjectEx_SC(CRATE, 10.0, -30.0, 0.0, 0.0, 0.0, 0.0, .worlds = {3, 4});
	Check(Streamer_IsInArrayData(STREAMER_TYPE_OBJECT, dynamic, E_STREAMER_WORLD_ID, 4) && ModelAt(10.0, -30.0) == CRATE, "in several worlds");

	pair = CA_CreateDynamicObject_DC(CRATE, 20.0, -30.0, 0.0, 0.0, 0.0, 0.0);
	dynamic = STREAMER_TAG_OBJECT:CA_GetObjectID(pair);
	while (!IsValidObject(_:dynamic))
		CreateObject(CRATE, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	Check(CA_GetObjectType(pair) == OBJECT_TYPE_DYNAMIC && CA_SetObjectPos_DC(pair, 30.0, -30.0, 0.0) == 1 && CA_SetObjectRot_DC(pair, 0.0, 0.0, 90.0) == 1, "one of the streamer is moved");
	Check(GetDynamicObjectPos(dynamic, x, y, z) && x == 30.0 && GetDynamicObjectRot(dynamic, x, y, z) && z == 90.0 && ModelAt(30.9, -30.0) == CRATE, "with its collision");
	Check(GetObjectPos(_:dynamic, x, y, z) && x == 0.0, "and without the global object of the same id");
	pair = CA_CreateDynamicObjectEx_DC(CRATE, 40.0, -30.0, 0.0, 0.0, 0.0, 0.0, 111.0, 222.0);
	Streamer_GetFloatData(STREAMER_TYPE_OBJECT, CA_GetObjectID(pair), E_STREAMER_STREAM_DISTANCE, x);
	Check(x == 111.0 && ModelAt(40.0, -30.0) == CRATE, "the distances keep their order");
#endif

	new made = 2 * WHOLE;
	while (CA_CreateObject_DC(CRATE, 0.0, -20.0, 0.0, 0.0, 0.0, 0.0) != -1)
		made++;
	CheckEqual(made, MAX_CA_OBJECTS, "every slot can be used");
	object = CreateObject(CRATE, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	DestroyObject(object);
	Check(CA_CreateObject_DC(CRATE, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0) == -1 && !IsValidObject(object), "and one more leaves nothing behind");
	CA_DestroyAllObjects_DC();
	Check(ModelAt(0.0, -20.0) == GROUND && ModelAt(40.0, -30.0) == GROUND && ModelAt(0.0, -40.0) == CRATE, "all go but the lasting ones");
#if WHOLE
	Check(!IsValidDynamicObject(dynamic), "the streamer's too");
#endif
}

Put(Float:atX, Float:atY, Float:atZ, Float:heading)
{
	NPC_SetPos(npc, atX, atY, atZ);
	NPC_SetFacingAngle(npc, heading);
	DestroyVehicle(car);
	car = CreateVehicle(411, atX, atY, atZ, heading, -1, -1, -1);
}

CheckBoth(ofPlayer, ofVehicle, expected, const what[])
{
	CheckEqual(ofPlayer, expected, what);
	CheckEqual(ofVehicle, expected, what);
}

CheckEntities()
{
	Put(14.0, 0.0, 2.0, 270.0);
	CheckBoth(CA_IsPlayerOnSurface(npc), CA_IsVehicleOnSurface(car), 0, "2 m up is no surface");
	CheckBoth(CA_IsPlayerOnSurface(npc, 2.1), CA_IsVehicleOnSurface(car, 2.1), 1, "but for a larger tolerance");
	CheckBoth(CA_IsPlayerBlocked(npc), CA_IsVehicleBlocked(car), 1, "the house is ahead");
	CheckBoth(CA_IsPlayerBlocked(npc, 0.9), CA_IsVehicleBlocked(car, 0.9), 0, "by 1 m");
	CheckBoth(CA_IsPlayerBlocked(npc, _, 0.9), CA_IsVehicleBlocked(car, _, 0.9), 0, "a larger height looks under it");
	Put(14.0, 0.0, 2.0, 90.0);
	CheckBoth(CA_IsPlayerBlocked(npc), CA_IsVehicleBlocked(car), 0, "with the back to it");
	CheckBoth(CA_IsPlayerOnSurface(500), CA_IsVehicleOnSurface(500), 0, "nobody is on no surface");

	// The lake is at z = -2 from x = 100 on, and its bed at z = -10.
	Put(98.0, 0.0, 0.0, 270.0);
	CheckBoth(CA_IsPlayerNearWater(npc), CA_IsVehicleNearWater(car), WHOLE, "near the lake");
	CheckBoth(CA_IsPlayerNearWater(npc, 2.2), CA_IsVehicleNearWater(car, 2.2), 0, "though no ray goes due east");
	CheckBoth(CA_IsPlayerFacingWater(npc), CA_IsVehicleFacingWater(car), WHOLE, "facing it");
	CheckBoth(CA_IsPlayerFacingWater(npc, _, 1.9), CA_IsVehicleFacingWater(car, _, 1.9), 0, "from 2 m above");
	Put(98.0, 0.0, 0.0, 0.0);
	CheckBoth(CA_IsPlayerFacingWater(npc), CA_IsVehicleFacingWater(car), 0, "facing north");

	new Float:depths[4];
	CheckBoth(CA_IsPlayerInWater(npc, depths[0], depths[1]), CA_IsVehicleInWater(car, depths[2], depths[3]), 0, "on the shore");
	new const Float:places[][] = {{150.0, -5.0, 9.0, 3.0}, {150.0, -0.5, 9.0, -1.5}, {150.0, 0.5, 9.0, -2.5}, {-250.0, -3.0, 100.0, 1.0}};
	for (new i = 0; i < sizeof (places) * WHOLE; i++)
	{
		Put(places[i][0], 0.0, places[i][1], 0.0);
		CheckBoth(CA_IsPlayerInWater(npc, depths[0], depths[1]), CA_IsVehicleInWater(car, depths[2], depths[3]), _:(i != 2), "in water, or up to 2 m above");
		CheckPoint(depths[0], depths[1], 0.0, places[i][2], places[i][3], 0.0, CLOSE, "a player's depths, to the underside of the bed");
		CheckPoint(depths[2], depths[3], 0.0, places[i][2], places[i][3], 0.0, CLOSE, "a vehicle's");
	}

	Put(150.0, 0.0, -1.5, 0.0);
	CheckBoth(CA_IsPlayerOnSurface(npc), CA_IsVehicleOnSurface(car), WHOLE, "one who floats is on a surface");
	Put(150.0, 0.0, -2.5, 0.0);
	CheckBoth(CA_IsPlayerNearWater(npc), CA_IsVehicleNearWater(car), WHOLE, "one under water is near it");
	CheckBoth(CA_IsPlayerFacingWater(npc), CA_IsVehicleFacingWater(car), 0, "but does not face it");
#if WHOLE
	// Closed meshes of 3 m, so 140 hits under the bed.
	for (new i = 1; i <= 70; i++)
		CA_CreateObject(CRATE, 150.1, 0.0, -20.0 - 4.0 * i, 0.0, 0.0, 0.0);
	CheckEqual(CA_IsPlayerInWater(npc, depths[0], depths[1]), 1, "in water above very many things");
	CheckNear(depths[0], 298.0, CLOSE, "the depth reaches the lowest");
#endif
}

public OnGameModeInit()
{
	CheckEqual(COLANDREAS, COLANDREAS_VERSION, "the version");
	CheckObjects();
	CheckPlaces();
	SetTimer("Gather", 200, false);
	return 1;
}

forward Gather();
public Gather()
{
	npc = NPC_Create("Player");
	NPC_Spawn(npc);
	CheckEntities();
	SendRconCommand("loadfs ca_stocks_leaver");
	SetTimer("Unload", 200, false);
}

forward Unload();
public Unload()
{
	left = GetSVarInt("object");
	Check(GetObjectModel(left) == CRATE && ModelAt(0.0, 40.0) == CRATE, "a filterscript's object");
	SendRconCommand("unloadfs ca_stocks_leaver");
	SetTimer("Unloaded", 200, false);
}

forward Unloaded();
public Unloaded()
{
	Check(!IsValidObject(left) && ModelAt(0.0, 40.0) == GROUND, "goes with it");
	CheckEqual(GetSVarInt("exited"), 1, "and its own callback still runs");
	Finish();
}
