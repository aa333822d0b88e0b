// The zombie example on a server with room for three of them, who bite in the open but not through a wall.

#include "player.inc"

#define ROOM 3

// SetPlayerHealth does not reach an NPC, so the example's calls are counted.
new bites;
#define SetPlayerHealth(%0,%1) bites++
#include "../../client-pawn/examples/zombies.pwn"

main() {}

public OnGameModeInit()
{
	A3D_CreateStaticBox(12.0, 12.0, 2.0, 0.0, 0.0, -1.0);
	SetTimer("Start", 200, false);
	return 1;
}

forward Start();
public Start()
{
	StandAt(0.0, 0.0, 1.0, 0.0);
	Raise(player, HORDE);
	SetTimer("AwaitHorde", 500, false);
}

static CountInReach()
{
	new count;
	for (new Physic:id, Float:x, Float:y, Float:z; id < Physic:20; id++)
		if (A3D_GetCharacterGoal(id) == A3D_GOAL_ARRIVED && A3D_GetPosition(id, x, y, z))
			count += _:IsPlayerInRangeOfPoint(player, BITE_RANGE, x, y, z);
	return count;
}

forward AwaitHorde();
public AwaitHorde()
{
	if (CountInReach() < ROOM)
	{
		SetTimer("AwaitHorde", 100, false);
		return;
	}
	new npcs[MAX_PLAYERS];
	CheckEqual(NPC_GetAll(npcs), ROOM + 1, "the horde fills the server");
	Bite();
	CheckEqual(bites, ROOM, "each bites in the open");
	A3D_CreateStaticBox(0.3, 0.3, 4.0, 0.0, 0.0, 2.0);
	CheckEqual(CountInReach(), ROOM, "they stand as near to a booth");
	Bite();
	CheckEqual(bites, ROOM, "but none bites through its wall");
	Finish();
}
