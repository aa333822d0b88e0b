// Plays with the examples solid_map, gate and loot. Each start of the server goes one stage further.

#include <player>

static Physic:crate, Float:rested[16][3], Physic:items[16], count;

main() {}

static Float:Ground(Float:x, Float:y, world)
{
	new Float:hitX, Float:hitY, Float:z = -1.0;
	A3D_RayCast(x, y, 100.0, x, y, 0.0, hitX, hitY, z, .worldid = world);
	return z;
}

static Physic:StaticOf(model)
{
	new Physic:ids[16];
	for (new i = A3D_GetObjects(ids, _, A3D_KIND_STATIC, A3D_ANY_SCRIPT) - 1; i >= 0; i--)
		if (A3D_GetModel(ids[i]) == model)
			return ids[i];
	return INVALID_PHYSIC_ID;
}

// Gives how many of them move.
static FindItems()
{
	new moving;
	count = A3D_GetObjects(items, _, A3D_KIND_MOVING, A3D_ANY_SCRIPT);
	for (new i = 0; i < count; i++)
		moving += _:A3D_IsMoving(items[i]);
	return moving;
}

static PrintItems()
{
	for (new i = 0; i < count; i++)
	{
		A3D_GetPosition(items[i], rested[i][0], rested[i][1], rested[i][2]);
		printf("item: %d in %d at %.4f %.4f %.4f", A3D_GetModel(items[i]), A3D_GetWorld(items[i]), rested[i][0], rested[i][1], rested[i][2]);
	}
}

public OnGameModeInit()
{
	FindItems();
	SetTimer(count == 0 ? ("Begin") : count == 11 ? ("AfterCrash") : ("AfterShutdown"), 300, false);
	return 1;
}

forward Begin();
public Begin()
{
	CheckNear(Ground(2495.0, -1670.0, 0), 20.125, 0.001, "the map is solid, but for its decoration");
	CheckNear(Ground(2495.0, -1670.0, 7), 30.125, 0.001, "world 7 has one floor more");
	CheckNear(Ground(2510.0, -1650.0, 0), 12.3, 0.001, "the pole is gone before any player has come");
	CheckNear(Ground(2512.0, -1650.0, 0), 20.5, 0.001, "and its neighbour is not");

	crate = A3D_CreateBox(-1, 0.4, 0.4, 0.4, 2470.8, -1659.5, 12.5);
	A3D_Sleep(crate);
	StandAt(2480.0, -1640.0, 13.3, 0.0);
	Type("/gate");
	SetTimer("Opened", 100, false);
}

forward Opened();
public Opened()
{
	new Physic:gate = StaticOf(980), Physic:door = StaticOf(1498), Float:x, Float:y, Float:z;
	if (A3D_IsMoving(gate) || A3D_IsMoving(door) || IsObjectMoving(A3D_GetObjectID(gate)) || IsObjectMoving(A3D_GetObjectID(door)))
		return SetTimer("Opened", 100, false);
	GetObjectPos(A3D_GetObjectID(gate), x, y, z);
	CheckPoint(x, y, z, 2450.0, -1660.0, 15.0, 0.002, "the gate's object has slid");
	CheckNear(Ground(2462.0, -1660.0, 0), 12.3, 0.001, "and so has its collision");
	GetObjectRot(A3D_GetObjectID(door), x, y, z);
	CheckNear(z, 90.0, 0.1, "the door's object has swung");
	A3D_GetPosition(crate, x, y, z);
	Check(x < 2470.0 - 0.2, "and the door has swept the crate to its far side");
	A3D_DestroyObject(crate);
	Drop(12);
	return 1;
}

forward Drop(left);
public Drop(left)
{
	static const commands[][] = {"/drop", "/drop 1220", "/drop 346", "/drop 1"};
	StandAt(2480.0 + 0.3 * left, -1640.0, 14.3, 10.0 * left);
	Type(commands[left % 3]);
	Type(commands[3]);
	if (left > 1)
		return SetTimerEx("Drop", 200, false, "i", left - 1);
	FindItems();
	CheckEqual(count, 12, "twelve items were dropped");
	return SetTimer("Take", 700, false);
}

forward Take();
public Take()
{
	Type("/take");
	StandAt(2400.0, -1600.0, 13.3, 0.0);
	Type("/take");
	SetTimer("Settle", 100, false);
}

forward Settle();
public Settle()
{
	if (FindItems())
		return SetTimer("Settle", 100, false);
	CheckEqual(count, 11, "one was taken");
	PrintItems();
	Finish();
	return 1;
}

forward AfterCrash();
public AfterCrash()
{
	new active, updates, Float:milliseconds;
	A3D_GetStats(active, updates, milliseconds);
	CheckEqual(FindItems() + active, 0, "after a crash, nothing moves");
	PrintItems();
	for (new i = 0; i < count; i++)
		A3D_Wake(items[i]);
	SetTimer("Woken", 100, false);
}

forward Woken();
public Woken()
{
	if (FindItems())
		return SetTimer("Woken", 100, false);
	new Float:x, Float:y, Float:z;
	for (new i = 0; i < count; i++)
	{
		A3D_GetPosition(items[i], x, y, z);
		CheckPoint(x, y, z, rested[i][0], rested[i][1], rested[i][2], 0.01, "it was put back in balance");
	}
	StandAt(2400.0, -1600.0, 40.0, 0.0);
	Type("/drop 1946");
	Finish();
	return 1;
}

forward AfterShutdown();
public AfterShutdown()
{
	CheckEqual(FindItems(), 1, "the ball that was in the air goes on falling");
	CheckEqual(count, 12, "and the rest lie");
	Finish();
}
