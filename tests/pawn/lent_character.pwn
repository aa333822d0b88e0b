// One server sends the other's character after its own NPC. lent_character.py kills the daemon, and then that server.

#include <check>
#include <a3d>

#if OWNER
static arrivals;
#else
static prey;
#endif

main() {}

#if OWNER
public OnGameModeInit()
{
	A3D_CreateStaticBox(40.0, 40.0, 2.0, 0.0, 0.0, -1.0);
	A3D_SetExtra(A3D_CreateCharacter(-1, 2.0, 0.0, 0.9), 0, 1);
	return 1;
}

public A3D_OnCharacterArrived(Physic:physicid)
{
	printf("arrival %d", ++arrivals);
}

public A3D_OnCharacterBlocked(Physic:physicid, A3D_GOAL:reason)
{
	CheckEqual(arrivals, 2, "the goal outlived the daemon");
	CheckEqual(_:reason, _:A3D_GOAL_TARGET_GONE, "and ends with the other server");
	Finish();
}
#else
public OnGameModeInit()
{
	prey = NPC_Create("Prey");
	NPC_Spawn(prey);
	NPC_SetPos(prey, 6.0, 0.0, 1.0);
	return 1;
}

public A3D_OnForeignCreated(Physic:physicid)
{
	if (A3D_GetExtra(physicid, 0))
		Check(A3D_CharacterFollowPlayer(physicid, prey), "a foreign character is sent");
}

public A3D_OnConnectionRestored()
{
	NPC_SetPos(prey, 10.0, 0.0, 1.0);
}
#endif
