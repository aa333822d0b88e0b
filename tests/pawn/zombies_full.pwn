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
	SetTimer("AwaitHorde", 100, false);
}

// One may rise where the player stands, so the player then moves to new ground.
forward AwaitHorde();
public AwaitHorde()
{
	new npcs[MAX_PLAYERS];
	if (NPC_GetAll(npcs) <= ROOM)
	{
		SetTimer("AwaitHorde", 100, false);
		return;
	}
	A3D_CreateStaticBox(6.0, 12.0, 2.0, 9.0, 0.0, -1.0);
	StandAt(9.0, 0.0, 1.0, 0.0);
	SetTimer("AwaitBites", 300, false);
}

static CountInReach()
{
	new count;
	for (new Physic:id, Float:x, Float:y, Float:z; id < Physic:20; id++)
		if (A3D_GetCharacterGoal(id) == A3D_GOAL_ARRIVED && A3D_GetPosition(id, x, y, z))
			count += _:IsPlayerInRangeOfPoint(player, BITE_RANGE, x, y, z);
	return count;
}

forward AwaitBites();
public AwaitBites()
{
	new near = CountInReach(), npcs[MAX_PLAYERS];
	if (near == 0)
	{
		SetTimer("AwaitBites", 100, false);
		return;
	}
	CheckEqual(NPC_GetAll(npcs), ROOM + 1, "the horde fills the server");
	Bite();
	Check(bites >= near, "those in reach bite in the open");
	bites = 0;
	A3D_CreateStaticBox(0.3, 0.3, 4.0, 9.0, 0.0, 2.0);
	Check(CountInReach() > 0, "they stand as near to a booth");
	Bite();
	CheckEqual(bites, 0, "but none bites through its wall");
	Finish();
}
