// Models: 1001 is a cube of 2 m, 1002 a door of 4 m along x with its hinge at the origin, 1003 a pillar of 4 m.

#include <check>
#include <streamer>

// Another include's hook, before ours.
static hooked;
stock Earlier_DestroyObject(objectid)
{
	hooked++;
	return DestroyObject(objectid);
}
#define _ALS_DestroyObject
#define DestroyObject Earlier_DestroyObject

#define A3D_SOLID_REMOVALS
#include <a3d_solid>

#include <colandreas>

// And one after.
stock Later_DestroyObject(objectid)
{
	hooked += 10;
	return DestroyObject(objectid);
}
#undef DestroyObject
#define DestroyObject Later_DestroyObject

#define NOTHING (-99.0)

static slider, STREAMER_TAG_OBJECT:door, STREAMER_TAG_OBJECT:lift, STREAMER_TAG_OBJECT:late, Physic:crate, Physic:rider, arrivals;

main() {}

static CheckTop(Float:x, Float:expected, const what[], world = 0, interior = 0, Float:y = 0.0, Float:tolerance = 0.001)
{
	new Float:hitX, Float:hitY, Float:z = NOTHING;
	A3D_RayCast(x, y, 90.0, x, y, -90.0, hitX, hitY, z, .worldid = world, .flags = A3D_COLLIDE_MAP | A3D_COLLIDE_STATIC, .interiorid = interior);
	CheckNear(z, expected, tolerance, what);
}

static CountStatics()
{
	return A3D_CountObjects(A3D_KIND_STATIC, A3D_ANY_SCRIPT);
}

static GlobalObjects()
{
	new object = CreateObject(1001, 0.0, 0.0, 5.0, 0.0, 0.0, 0.0, .drawDistance = 100.0), found, bool:dynamic = true;
	CheckTop(0.0, 6.0, "a global object is solid at once, in every world", 9, 9);
	Check(A3D_GetStaticObject(A3D_GetObjectStatic(object), found, dynamic) && found == object && !dynamic, "its static names it");
	CheckEqual(A3D_CountObjects(), 0, "and is no body of this script");
	SetObjectPos(object, 10.0, 0.0, 7.0);
	SetObjectRot(object, 45.0, 0.0, 0.0);
	CheckTop(0.0, NOTHING, "it leaves its place");
	CheckTop(10.0, 8.4142, "and stands on its edge at the new one");
	A3D_SetObjectSolid(object, false);
	Check(!A3D_IsObjectSolid(object), "it can be left out");
	SetObjectPos(object, 20.0, 0.0, 7.0);
	CheckTop(20.0, NOTHING, "also after a teleport");
	A3D_SetObjectSolid(object);
	CheckTop(20.0, 8.4142, "and taken in again");
	SetObjectPos(object, 1.0e6, 0.0, 0.0);
	CheckTop(20.0, NOTHING, "it leaves nothing behind when it is put out of the world");
	SetObjectPos(object, 20.0, 0.0, 0.0);
	CheckTop(20.0, 1.4142, "and comes back");

	new car = CreateVehicle(411, 0.0, 900.0, 0.0, 0.0, 0, 0, -1);
	AttachObjectToVehicle(object, car, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	CheckTop(20.0, NOTHING, "an attached object is not solid");
	AttachObjectToVehicle(object, INVALID_VEHICLE_ID, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	CheckTop(20.0, 1.4142, "until it is detached");
	DestroyObject(object);
	CheckEqual(hooked, 11, "the hooks before and after ours both ran");

	CallRemoteFunction("PlainDestroy", "i", CreateObject(1001, 30.0, 0.0, 0.0, 0.0, 0.0, 0.0));
	CheckTop(30.0, NOTHING, "a script without the include can destroy one");
	object = CallRemoteFunction("PlainCreate", "f", 30.0);
	Check(!A3D_IsObjectSolid(object) && A3D_SetObjectSolid(object), "its own objects are solid when asked");
	CheckTop(30.0, 1.0, "where they are");
	DestroyObject(object);
	Check(!A3D_SetObjectSolid(object), "but not one that has gone");
}

static DynamicObjects()
{
	new STREAMER_TAG_OBJECT:object = CreateDynamicObject(1001, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, .interiorid = 4, .worldid = 3);
	CheckTop(0.0, 1.0, "a streamer object is solid in its world and interior", 3, 4);
	CheckTop(0.0, NOTHING, "in no other world", 0, 4);
	CheckTop(0.0, NOTHING, "and no other interior", 3, 0);
	new Physic:first = A3D_GetObjectStatic(_:object, true);
	Streamer_AppendArrayData(STREAMER_TYPE_OBJECT, object, E_STREAMER_WORLD_ID, 8);
	CheckTop(0.0, 1.0, "it follows a world that is added", 8, 4);
	CheckEqual(A3D_GetObjectStatic(_:object, true), first, "and keeps its first static");
	Streamer_RemoveArrayData(STREAMER_TYPE_OBJECT, object, E_STREAMER_WORLD_ID, 3);
	CheckTop(0.0, NOTHING, "and one that is removed", 3, 4);
	Streamer_SetIntData(STREAMER_TYPE_OBJECT, object, E_STREAMER_INTERIOR_ID, -1);
	Streamer_SetArrayData(STREAMER_TYPE_OBJECT, object, E_STREAMER_WORLD_ID, {0, 1});
	Streamer_SetIntData(STREAMER_TYPE_OBJECT, object, E_STREAMER_MODEL_ID, 1003);
	CheckTop(0.0, 2.0, "it follows new lists and a new model", 1, 17);
	Streamer_SetFloatData(STREAMER_TYPE_OBJECT, object, E_STREAMER_Z, 10.0);
	CheckTop(0.0, 12.0, "and a new height");
	Streamer_SetFloatData(STREAMER_TYPE_OBJECT, object, E_STREAMER_R_X, 90.0);
	Streamer_SetItemPos(STREAMER_TYPE_OBJECT, object, 10.0, 0.0, 3.0);
	CheckTop(10.0, 4.0, "and angle, and position");
	new STREAMER_TAG_PICKUP:pickup = CreateDynamicPickup(1001, 1, 50.0, 0.0, 0.0);
	Streamer_SetItemPos(STREAMER_TYPE_PICKUP, pickup, 60.0, 0.0, 0.0);
	Streamer_DestroyAllItems(STREAMER_TYPE_PICKUP);
	CheckTop(10.0, 4.0, "but not a pickup with the same id");
	AttachDynamicObjectToVehicle(object, 1, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	Check(!A3D_IsDynamicObjectSolid(object), "attached, it is not solid");
	Streamer_SetIntData(STREAMER_TYPE_OBJECT, object, E_STREAMER_ATTACHED_VEHICLE, INVALID_VEHICLE_ID);
	CheckTop(10.0, 4.0, "detached, it is");

	new Physic:ball = A3D_CreateSphere(-1, 0.5, 20.0, 0.0, 30.0);
	A3D_AttachDynamicObject(ball, _:object);
	CheckEqual(CountStatics(), 0, "an object that a body drives has no static to run into");
	A3D_DestroyObject(ball);
	A3D_SetDynamicObjectSolid(object);
	CheckTop(20.0, 32.0, "and can be made solid where it was left");
	DestroyDynamicObject(object);

	object = CreateDynamicObjectEx(1001, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, .worlds = {5, 2, 5}, .interiors = {1, 6});
	CheckEqual(CountStatics(), 4, "two worlds and two interiors make four statics");
	SetDynamicObjectPos(object, 0.0, 0.0, 1.0);
	SetDynamicObjectRot(object, 0.0, 45.0, 0.0);
	CheckTop(0.0, 2.4142, "which all follow", 5, 6);
	CheckTop(0.0, NOTHING, "and no more", 5, 2);
	new many[40];
	for (new i = 0; i < sizeof (many); i++)
		many[i] = i;
	CreateDynamicObjectEx(1001, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, .worlds = many, .interiors = many);
	CreateDynamicObject(4000, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	CreateDynamicObject(4000, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	A3D_SetNewObjectsSolid(false);
	CreateDynamicObject(1001, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	A3D_SetNewObjectsSolid(true);
	Check(CountStatics() == 4 && CountDynamicObjects() == 5, "objects that cannot or should not be solid are made all the same");
	DestroyAllDynamicObjects();
}

public OnGameModeInit()
{
	if (GetSVarInt("restarted"))
	{
		CheckTop(300.0, NOTHING, "a restart takes the global objects of all scripts");
		CheckTop(330.0, 1.0, "but not what the streamer keeps");
		CheckEqual(CountStatics(), CountDynamicObjects(), "and no static is left over");
		Finish();
		return 1;
	}
	GlobalObjects();
	DynamicObjects();
	CA_CreateObject_DC(1001, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	CA_CreateDynamicObject_DC(1001, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	CA_CreateDynamicObjectEx_DC(1001, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	CheckEqual(CountStatics(), 3, "an object of ColAndreas' functions has its collision once");
	CA_DestroyAllObjects_DC();
	CheckEqual(CountStatics(), 0, "no static is left over");

	CheckTop(500.0, 1.0, "a building stands");
	for (new i = 0; i < 100000; i++)
		RemoveBuildingForPlayer(i % 100, 1001, 500.0, 0.0, 0.0, 1.0);
	CheckTop(500.0, NOTHING, "until it is removed, however often");

	slider = CreateObject(1001, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	CheckEqual(_:MoveObject(slider, 20.0, 0.0, 0.0, 10.0), 2000, "a move gives its time as before");
	lift = CreateDynamicObject(1001, 100.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	rider = A3D_CreateBox(-1, 0.5, 0.5, 0.5, 100.0, 0.0, 1.25);
	MoveDynamicObject(lift, 100.0, 0.0, 10.0, 2.0);
	// The usual way to turn an object on the spot.
	A3D_CreateStaticBox(30.0, 30.0, 1.0, 200.0, 0.0, -0.5);
	door = CreateDynamicObject(1002, 200.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	crate = A3D_CreateBox(-1, 0.5, 0.5, 0.5, 201.5, 1.0, 0.25);
	A3D_Sleep(crate);
	MoveDynamicObject(door, 200.0, 0.0, 0.0001, 0.00005, 0.0, 0.0, 90.0);
	SetTimer("HalfWay", 1000, false);
	return 1;
}

public A3D_OnMoved(Physic:physicid)
{
	arrivals++;
}

forward HalfWay();
public HalfWay()
{
	new Float:x, Float:y, Float:z, Float:ourX, Float:ourY, Float:ourZ;
	GetObjectPos(slider, x, y, z);
	A3D_GetPosition(A3D_GetObjectStatic(slider), ourX, ourY, ourZ);
	CheckPoint(ourX, ourY, ourZ, x, y, z, 3.0, "the static keeps pace with its object");
	SetObjectPos(slider, 20.0, 5.0, 0.0);
	Check(A3D_IsMoving(A3D_GetObjectStatic(slider)), "a teleport does not end the move");
	A3D_GetRotation(A3D_GetObjectStatic(_:door, true), x, y, z);
	CheckNear(z, 45.0, 20.0, "the door is half open");
	StopDynamicObject(lift);
	SetTimer("Arrived", 1600, false);
}

forward Arrived();
public Arrived()
{
	new Float:x, Float:y, Float:z, Float:height;
	CheckTop(20.0, 1.0, "the slider's static has arrived");
	CheckTop(200.0, 3.0001, "the door's has turned", .y = 3.5);
	A3D_GetPosition(crate, x, y, z);
	Check(x < 200.0, "and has swept the crate along");
	GetDynamicObjectPos(lift, x, y, height);
	CheckTop(100.0, height + 1.0, "the lift's has stopped with it");
	A3D_GetPosition(rider, x, y, z);
	Check(height > 1.0 && floatabs(z - height - 1.25) < 0.01, "and has carried its load");
	CheckEqual(arrivals, 0, "the script hears nothing of their travels");

	MoveObject(slider, 20.0, 0.0, 10.0, 10.0);
	print("kill the daemon");
}

public A3D_OnConnectionLost()
{
	late = CreateDynamicObject(1004, 400.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	SetDynamicObjectPos(late, 410.0, 0.0, 0.0);
	CheckTop(410.0, 3.0, "a new model is solid even without the daemon");
}

public A3D_OnConnectionRestored()
{
	SetTimer("Restored", 1500, false);
}

forward Restored();
public Restored()
{
	CheckTop(410.0, 3.0, "and still is once that is back");
	CheckTop(20.0, 11.0, "a move has gone on through the outage");
	SendRconCommand("loadfs solid_side");
	SetTimer("Loaded", 200, false);
}

forward Loaded();
public Loaded()
{
	CheckTop(310.0, 1.0, "a filterscript's objects are solid");
	CallRemoteFunction("SideLift", "i", _:lift);
	CheckTop(320.0, 6.0, "and it can move ours");
	CallRemoteFunction("SideClear", "");
	CheckTop(310.0, NOTHING, "it clears its own");
	CheckTop(320.0, 6.0, "and not ours");
	SendRconCommand("unloadfs solid_side");
	SetTimer("Unloaded", 200, false);
}

forward Unloaded();
public Unloaded()
{
	CheckTop(330.0, NOTHING, "its streamer objects go with it");
	CheckTop(300.0, 1.0, "while its global objects stay, and stay solid");
	SendRconCommand("loadfs solid_side");
	SetTimer("Restart", 200, false);
}

forward Restart();
public Restart()
{
	CallRemoteFunction("SideClear", "");
	CallRemoteFunction("SideOutlive", "");
	SendRconCommand("unloadfs solid_side");
	SetSVarInt("restarted", 1);
	SetModeRestartTime(0.1);
	SendRconCommand("gmx");
}
