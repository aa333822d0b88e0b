// A global object and a streamer object follow thrown boxes, and an actor and an NPC follow characters.
// With BRIDGE 0 the streamer's include comes too late for the bridge, and the component calls the plugin itself.

#include <check>
#if BRIDGE
	#include <streamer>
	#include <a3d>
#else
	#include <a3d>
	#include <streamer>
#endif

#define X 2900.0
#define Y -2900.0
#define Z 20.0

static Physic:boxes[2], Physic:walkers[2], object, dynamicObject, actor, npc;
static looks, closeLooks[2], timer, stillLooks;

main() {}

static Physic:Throw(model, Float:y)
{
	new Physic:box = A3D_CreateBox(model, 0.6, 0.4, 0.4, X, y, Z + 1.0, 10.0, 20.0, 30.0);
	A3D_SetVelocity(box, 4.0, 0.5, 5.0);
	A3D_SetSpin(box, 100.0, -300.0, 200.0);
	return box;
}

public OnGameModeInit()
{
	A3D_CreateStaticBox(200.0, 200.0, 2.0, X, Y, Z - 1.0);
	SetTimer("Start", 300, false);
	npc = NPC_Create("Walker");
	NPC_Spawn(npc);
	actor = CreateActor(7, 0.0, 0.0, 3.0, 0.0);
	return 1;
}

forward Start();
public Start()
{
	boxes[0] = Throw(1271, Y);
	object = A3D_GetObjectID(boxes[0]);
	Check(IsValidObject(object), "a body with a model has a global object at once");
	CheckEqual(A3D_GetObjectPhysic(object), boxes[0], "the object names its body");

	boxes[1] = Throw(1271, Y + 10.0);
	new dropped = A3D_GetObjectID(boxes[1]), Float:x, Float:y, Float:z;
	dynamicObject = CreateDynamicObject(1271, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
	Check(A3D_AttachDynamicObject(boxes[1], dynamicObject), "a streamer object attaches");
	Check(!IsValidObject(dropped), "and the global object goes");
	GetDynamicObjectPos(dynamicObject, x, y, z);
	CheckPoint(x, y, z, X, Y + 10.0, Z + 1.0, 0.001, "it is put on the body at once");

	Check(A3D_AttachDynamicObject(Throw(-1, Y + 20.0), 4321), "a wrong id is only logged");

	for (new i = 0; i < 2; i++)
	{
		walkers[i] = A3D_CreateCharacter(-1, X, Y - 10.0 - 5.0 * i, Z + 1.0);
		A3D_SetCharacterInput(walkers[i], i ? 1.0 : -1.0, 0.0);
	}
	Check(A3D_AttachActor(walkers[0], actor), "an actor attaches");
	Check(A3D_AttachNPC(walkers[1], npc), "an NPC attaches");
	timer = SetTimer("Look", 40, true);
}

static Float:Gap(Physic:body, Float:x, Float:y, Float:z)
{
	new Float:bodyX, Float:bodyY, Float:bodyZ;
	A3D_GetPosition(body, bodyX, bodyY, bodyZ);
	return VectorSize(x - bodyX, y - bodyY, z - bodyZ);
}

static Float:ObjectGap(which)
{
	new Float:x, Float:y, Float:z;
	if (which)
		GetDynamicObjectPos(dynamicObject, x, y, z);
	else
		GetObjectPos(object, x, y, z);
	return Gap(boxes[which], x, y, z);
}

forward Look();
public Look()
{
	if (A3D_IsMoving(boxes[0]) || A3D_IsMoving(boxes[1]))
	{
		looks++;
		for (new i = 0; i < 2; i++)
			closeLooks[i] += _:(ObjectGap(i) < 0.3);
		return;
	}
	for (new i = 0; i < 2; i++)
		A3D_SetCharacterInput(walkers[i], 0.0, 0.0);
	new Float:x, Float:y, Float:z, Float:speed;
	for (new i = 0; i < 2; i++)
	{
		A3D_GetVelocity(walkers[i], x, y, z);
		speed += floatabs(x);
	}
	if (speed < 0.001 && ++stillLooks == 15)
	{
		KillTimer(timer);
		CheckRest();
		CheckPeds();
		Finish();
	}
}

static CheckAngle(Float:actual, Float:expected, const what[])
{
	CheckNear(floatsin((actual - expected) / 2.0, degrees), 0.0, floatsin(0.05, degrees), what);
}

// By where two of its axes point, since one rotation has many triples of angles.
static CheckRotation(Physic:body, Float:rx, Float:ry, Float:rz, const what[])
{
	new Float:bx, Float:by, Float:bz, Float:shown[6], Float:truth[6];
	A3D_GetRotation(body, bx, by, bz);
	Axes(rx, ry, rz, shown);
	Axes(bx, by, bz, truth);
	for (new i = 0; i < 6; i += 3)
		CheckPoint(shown[i], shown[i + 1], shown[i + 2], truth[i], truth[i + 1], truth[i + 2], 0.0017, what);
}

static Axes(Float:rx, Float:ry, Float:rz, Float:axes[6])
{
	new Float:sx = floatsin(rx, degrees), Float:cx = floatcos(rx, degrees), Float:sy = floatsin(ry, degrees);
	new Float:cy = floatcos(ry, degrees), Float:sz = floatsin(rz, degrees), Float:cz = floatcos(rz, degrees);
	axes[0] = cz * cy - sz * sx * sy;
	axes[1] = sz * cy + cz * sx * sy;
	axes[2] = -cx * sy;
	axes[3] = -sz * cx;
	axes[4] = cz * cx;
	axes[5] = sx;
}

static CheckRest()
{
	printf("close in %d and %d of %d looks", closeLooks[0], closeLooks[1], looks);
	Check(looks > 5 && 2 * closeLooks[0] > looks, "the global object kept up with its box");
	Check(looks > 5 && 2 * closeLooks[1] > looks, "the streamer object kept up with its box");
	Check(Gap(boxes[0], X, Y, Z) > 3.0, "the box flew");
	CheckNear(ObjectGap(0), 0.0, 0.001, "the global object rests on its box");
	CheckNear(ObjectGap(1), 0.0, 0.001, "the streamer object rests on its box");
	Check(!IsObjectMoving(object) && !IsDynamicObjectMoving(dynamicObject), "both have finished moving");

	new Float:rx, Float:ry, Float:rz;
	GetObjectRot(object, rx, ry, rz);
	CheckRotation(boxes[0], rx, ry, rz, "the global object is turned as its box");
	GetDynamicObjectRot(dynamicObject, rx, ry, rz);
	CheckRotation(boxes[1], rx, ry, rz, "the streamer object is turned as its box");

	// What a player gets who comes near only now.
	new visitor = NPC_Create("Visitor");
	NPC_Spawn(visitor);
	Streamer_UpdateEx(visitor, X, Y, Z, 0, 0, STREAMER_TYPE_OBJECT, .freezeplayer = 0);
	new copy = Streamer_GetItemInternalID(visitor, STREAMER_TYPE_OBJECT, dynamicObject), Float:x, Float:y, Float:z;
	Check(GetPlayerObjectPos(visitor, copy, x, y, z), "it streams in");
	CheckNear(Gap(boxes[1], x, y, z), 0.0, 0.001, "at its true position");
	GetPlayerObjectRot(visitor, copy, rx, ry, rz);
	CheckRotation(boxes[1], rx, ry, rz, "and with its true rotation");

	new active, updates, Float:milliseconds;
	A3D_GetStats(active, updates, milliseconds);
	Check(updates > 20, "the updates are counted");
}

static CheckPeds()
{
	new Float:x, Float:y, Float:z, Float:heading, A3D_HIT:type, hit;
	GetActorPos(actor, x, y, z);
	Check(x < X - 2.0, "the actor walked west");
	CheckNear(Gap(walkers[0], x, y, z - 0.1), 0.0, 0.002, "it stands where its character does");
	GetActorFacingAngle(actor, heading);
	CheckAngle(heading, 90.0, "it faces west");
	Check(!A3D_RayCast(x, y, z + 3.0, x, y, z, x, y, z, type, hit, .flags = A3D_COLLIDE_ACTORS), "it has no capsule");

	GetPlayerPos(npc, x, y, z);
	Check(x > X + 2.0, "the NPC walked east");
	CheckNear(Gap(walkers[1], x, y, z - 0.1), 0.0, 0.002, "it stands where its character does");
	GetPlayerFacingAngle(npc, heading);
	CheckAngle(heading, 270.0, "it faces east");
	Check(!A3D_RayCast(x, y, z + 3.0, x, y, z, x, y, z, type, hit, .flags = A3D_COLLIDE_PLAYERS), "it has no capsule");
}
