// The example shows its box at once to a player who stands still, and to nobody in another world.

#include <check>
#include <streamer>
#include <a3d>

static thrower, stranger, Physic:box, object;

main() {}

static Arrive(const name[], world)
{
	new npc = NPC_Create(name);
	NPC_Spawn(npc);
	NPC_SetPos(npc, 100.0, 100.0, 11.0);
	NPC_SetVirtualWorld(npc, world);
	Streamer_Update(npc);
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
	object = A3D_GetExtra(box, 0);
	Check(Streamer_IsItemVisible(thrower, STREAMER_TYPE_OBJECT, object), "the thrower sees the box at once");
	Streamer_Update(stranger);
	Check(!Streamer_IsItemVisible(stranger, STREAMER_TYPE_OBJECT, object), "another world does not");
	SetTimer("Wait", 100, false);
}

forward Wait();
public Wait()
{
	if (A3D_IsValidObject(box))
	{
		SetTimer("Wait", 100, false);
		return;
	}
	new Float:x, Float:y, Float:z;
	GetPlayerObjectPos(thrower, Streamer_GetItemInternalID(thrower, STREAMER_TYPE_OBJECT, object), x, y, z);
	Check(VectorSize(x - 100.0, y - 100.0, 0.0) > 5.0, "the thrower's copy flew");
	CheckNear(z, 10.35, 0.01, "and lies on the ground");
	Finish();
}
