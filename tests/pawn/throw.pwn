// The example shows its box at once to a player who stands still, and to nobody in another world.

#include <check>
#include <a3d>

static thrower, stranger, Physic:box, object;

main() {}

static Arrive(const name[], world)
{
	new npc = NPC_Create(name);
	NPC_Spawn(npc);
	NPC_SetPos(npc, 100.0, 100.0, 11.0);
	NPC_SetVirtualWorld(npc, world);
	return npc;
}

public OnGameModeInit()
{
	A3D_CreateStaticBox(200.0, 200.0, 2.0, 100.0, 100.0, 9.0);
	SetTimer("Gather", 200, false);
	return 1;
}

forward Gather();
public Gather()
{
	thrower = Arrive("Thrower", 3);
	stranger = Arrive("Stranger", 4);
	SetTimer("Throw", 700, false);
}

forward Throw();
public Throw()
{
	box = Physic:CallRemoteFunction("ThrowBox", "i", thrower);
	SetTimer("Look", 100, false);
}

forward Look();
public Look()
{
	object = A3D_GetPlayerObjectID(box, thrower);
	CheckEqual(GetPlayerObjectModel(thrower, object), 1220, "the thrower sees the box at once");
	Check(IsPlayerObjectMaterialSlotUsed(thrower, object, 0), "in a colour of their own");
	CheckEqual(A3D_GetPlayerObjectID(box, stranger), INVALID_OBJECT_ID, "another world does not");
	CheckEqual(A3D_GetObjectID(box), INVALID_OBJECT_ID, "and it has no global object");
	SetTimer("Wait", 100, false);
}

forward Wait();
public Wait()
{
	if (A3D_IsMoving(box) || IsPlayerObjectMoving(thrower, object))
	{
		SetTimer("Wait", 100, false);
		return;
	}
	new Float:x, Float:y, Float:z;
	GetPlayerObjectPos(thrower, object, x, y, z);
	Check(VectorSize(x - 100.0, y - 100.0, 0.0) > 5.0, "the thrower's copy flew");
	CheckNear(z, 10.35, 0.01, "and lies on the ground");
	Finish();
}
