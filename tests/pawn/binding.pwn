// Every function of the binding, against the server's own natives.
#include <check>
#if WITH_STREAMER
	#include <streamer>
#endif
#include <probe>

new walker, driver, car, mover;
new Float:walkerStart, Float:carStart, startTime;
new Float:fields[ENTITY_FIELDS];
new early[4];

main()
{
}

bool:CheckAt(first, Float:x, Float:y, Float:z, Float:tolerance, const what[])
{
	return CheckPoint(fields[first], fields[first + 1], fields[first + 2], x, y, z, tolerance, what);
}

forward Digits(a, b, c);
public Digits(a, b, c)
{
	return 100 * a + 10 * b + c;
}

CheckScripts()
{
	CheckEqual(Probe_CountArguments(1), -1, "too few arguments");
	CheckEqual(Probe_CountArguments(1, 2, 3), 3, "enough arguments");
	CheckEqual(Probe_CallPublic("Digits", 1, 2, 3), 123, "a public's arguments and result");
	CheckEqual(Probe_CallPublic("Absent", 1, 2, 3), -1, "an absent public");

	new local[8];
	Check(Probe_IsArray(early, sizeof early) && Probe_IsArray(local, sizeof local), "real arrays");
	Check(!Probe_IsArray(local, 1000) && !Probe_IsArray(early, cellmax), "arrays that run past the top");
	new size = 1;
	while (Probe_IsArray(early, size))
		size++;
	new bool:bridged;
	for (new larger = size; larger < size + 20000; larger++)
		bridged = bridged || Probe_IsArray(early, larger);
	Check(!bridged, "no array spans the gap between heap and stack");

	Check(Probe_CopyString(!"packed", 64, local, sizeof local), "a packed string");
	CheckText(local, "packed", "is unpacked");
	Check(Probe_CopyString("longer than eight", 64, local, sizeof local), "a long string");
	CheckText(local, "longer ", "is cut");

	new args[4];
#if WITH_STREAMER
	args[0] = CreateDynamicObject(1220, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0);
	Check(Probe_CallNative("GetDynamicObjectPos", args, 4, 0b1110), "the streamer, by name");
	CheckPoint(Float:args[1], Float:args[2], Float:args[3], 1.0, 2.0, 3.0, 0.0, "with references");
#endif
	// One of our own natives stands in for a plugin's where there is no streamer, as on a 64-bit server.
	CheckEqual(Probe_CallNative("Probe_CountArguments", args, 3, 0), 3, "a native by name");
	CheckEqual(Probe_CallNative("NoSuchNative", args, 1, 0), 0, "an unknown name");
}

CheckSettings()
{
	new value, Float:number, text[32];
	Check(Probe_ConfigInt("probe.int", value) == PROBE_FOUND && value == -100, "an integer");
	Check(Probe_ConfigFloat("probe.int", number) == PROBE_FOUND && number == -100.0, "an integer as a float");
	Check(Probe_ConfigFloat("probe.half", number) == PROBE_FOUND && number == 0.5, "a float");
	Check(Probe_ConfigBool("probe.bool", value) == PROBE_FOUND && value == 1, "a bool");
	CheckEqual(Probe_ConfigInt("probe.none", value), PROBE_NO_KEY, "an absent key");
	CheckEqual(Probe_ConfigInt("probe.text", value), PROBE_WRONG_TYPE, "a wrong type");
	Probe_ConfigString("probe.text", text, sizeof text);
	CheckText(text, "pitch", "a string");

	AddSimpleModel(-1, 19379, -1001, "wall.dff", "wall.txd");
	Probe_ModelPath(-1001, text, sizeof text);
	CheckText(text, "models/wall.dff", "a custom model's path");
	Check(!Probe_ModelPath(-1002, text, sizeof text), "no such custom model");
}

CheckObjects()
{
	new id = Probe_CreateObject(1220, 1.0, 2.0, 3.0);
	CheckEqual(GetObjectModel(id), 1220, "an object is created");
	DestroyObject(id);
	CheckEqual(CreateObject(1221, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0), id, "a script reuses its id");
	Check(!Probe_DestroyObject(id) && IsValidObject(id), "which is no longer ours");

	id = Probe_CreateObject(1220, 1.0, 2.0, 3.0);
	Check(Probe_PlaceObject(id, 5.0, 6.0, 7.0, 120.0, 20.0, 30.0) && Probe_Object(id, fields), "placed");
	CheckAt(0, 5.0, 6.0, 7.0, 0.0, "its position");
	CheckAt(3, 60.0, 200.0, 210.0, 0.01, "its angles");
	Check(Probe_DestroyObject(id) && !IsValidObject(id), "destroyed");

	mover = Probe_CreateObject(1220, 0.0, 0.0, 0.0);
	Check(Probe_MoveObject(mover, 0.0, 1.0, 0.0, 5.0, 10.0, -1000.0, 30.0) && IsObjectMoving(mover), "moving");
}

CheckHeading(kind, id, const what[])
{
	Check(Probe_Entity(kind, id, fields), what);
	CheckAt(AT_POSITION, 1.0, 2.0, 3.0, 0.0, what);
	CheckAt(AT_AXIS, 0.0, 0.0, floatsqroot(0.5), 0.0001, what);
	CheckNear(fields[AT_W], floatsqroot(0.5), 0.0001, what);
	CheckNear(fields[AT_WORLD], 7.0, 0.0, what);
	CheckEqual(floatround(fields[AT_STATE]), PROBE_PRESENT, what);
}

CheckEntities()
{
	new ids[4];
	CheckEqual(Probe_EntityIds(PROBE_VEHICLE, ids, 4) + Probe_EntityIds(PROBE_ACTOR, ids, 4), 0, "none yet");
	new parked = CreateVehicle(411, 1.0, 2.0, 3.0, 90.0, 0, 0, -1), actor = CreateActor(0, 0.0, 0.0, 0.0, 0.0);
	SetVehicleVirtualWorld(parked, 7);
	SetActorVirtualWorld(actor, 7);
	Check(Probe_PlaceActor(actor, 1.0, 2.0, 3.0, 90.0), "an actor is placed");
	CheckHeading(PROBE_VEHICLE, parked, "a vehicle's pose");
	CheckHeading(PROBE_ACTOR, actor, "an actor's pose");
	Check(Probe_EntityIds(PROBE_VEHICLE, ids, 4) == 1 && ids[0] == parked, "the vehicle is listed");
	Check(Probe_EntityIds(PROBE_ACTOR, ids, 4) == 1 && ids[0] == actor, "the actor is listed");
	DestroyVehicle(parked);
	DestroyActor(actor);
	CheckEqual(Probe_EntityIds(PROBE_VEHICLE, ids, 4) + Probe_EntityIds(PROBE_ACTOR, ids, 4), 0, "both gone");

	Check(Probe_ModelInfo(411, 1, fields) && !Probe_ModelInfo(399, 1, fields), "vehicle models");
	CheckAt(0, 2.39, 5.78, 1.37, 0.02, "an Infernus's size");

	walker = NPC_Create("Walker");
	driver = NPC_Create("Driver");
	Check(Probe_Entity(PROBE_PLAYER, walker, fields) && fields[AT_STATE] == 0.0, "an unspawned NPC is absent");
	NPC_Spawn(walker);
	NPC_Spawn(driver);
	NPC_SetVirtualWorld(walker, 7);
	Check(Probe_PlaceNPC(walker, 1.0, 2.0, 3.0, 90.0), "an NPC is placed");
	CheckHeading(PROBE_PLAYER, walker, "an NPC's pose");
	CheckEqual(Probe_EntityIds(PROBE_PLAYER, ids, 4), 2, "NPCs are listed");
	Check(!Probe_Camera(walker, fields), "no camera yet");

	car = CreateVehicle(411, 0.0, 50.0, 3.0, 0.0, 0, 0, -1);
	NPC_PutInVehicle(driver, car, 0);
	NPC_Move(walker, 1000.0, 2.0, 3.0, NPC_MOVE_TYPE_JOG);
	NPC_Move(driver, 1000.0, 50.0, 3.0, NPC_MOVE_TYPE_DRIVE, 1.0);
}

public OnGameModeInit()
{
	if (GetSVarInt("restarted"))
		return;
	SetSVarInt("restarted", 1);
	CheckScripts();
	CheckSettings();
	CheckObjects();
	CheckEntities();
	SetTimer("StartClock", 500, false);
}

forward StartClock();
public StartClock()
{
	new Float:unused;
	GetPlayerPos(walker, walkerStart, unused, unused);
	GetVehiclePos(car, carStart, unused, unused);
	startTime = GetTickCount();
	SetTimer("StopClock", 2000, false);
}

// The distance that it covered is the judge of the reported velocity.
CheckVelocity(kind, id, Float:start, const what[])
{
	Probe_Entity(kind, id, fields);
	new Float:speed = (fields[AT_POSITION] - start) * 1000.0 / (GetTickCount() - startTime);
	Check(speed > 1.0, what);
	CheckAt(AT_VELOCITY, speed, 0.0, 0.0, 0.25 * speed, what);
}

forward StopClock();
public StopClock()
{
	CheckVelocity(PROBE_PLAYER, walker, walkerStart, "a walking NPC's velocity");
	CheckVelocity(PROBE_VEHICLE, car, carStart, "the velocity of an NPC's car");
	Check(fields[AT_NPC] == 1.0 && fields[AT_DRIVEN] == 1.0, "the car is driven by an NPC");
	Probe_Entity(PROBE_PLAYER, driver, fields);
	Check(floatround(fields[AT_STATE]) == PROBE_DRIVER && floatround(fields[AT_VEHICLE]) == car, "its driver");

	Check(Probe_Object(mover, fields) && fields[6] == 0.0, "the move ended");
	CheckAt(0, 0.0, 1.0, 0.0, 0.0, "at its target");
	CheckAt(3, 10.0, 0.0, 30.0, 0.01, "with one angle kept");
	Check(Probe_Ticks() > 10, "ticks arrive");

	NPC_StopMove(walker);
	SetTimer("Rest", 500, false);
}

forward Rest();
public Rest()
{
	Probe_Entity(PROBE_PLAYER, walker, fields);
	CheckAt(AT_VELOCITY, 0.0, 0.0, 0.0, 0.0, "a standing NPC's velocity");
	SetModeRestartTime(0.1);
	print("ready for a restart");
}
