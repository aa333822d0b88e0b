// The example's grenade stays on the thrower's side of a wall, throws a crate, and spares what is in cover.

#include "player.inc"

static covered, Physic:crate, Physic:sheltered, hits[MAX_PLAYERS];

main() {}

public OnGameModeInit()
{
	// A yard of 3 by 3 m with high walls.
	new Physic:walls[4];
	A3D_CreateStaticBox(50.0, 50.0, 2.0, 0.0, 0.0, -1.0);
	A3D_CreateArea(-1.5, -1.5, 1.5, 1.5, 0.0, 20.0, walls, .width = 0.05);
	crate = A3D_CreateBox(-1, 0.3, 0.3, 0.3, 1.3, -1.3, 0.15, .mass = 10.0);
	sheltered = A3D_CreateBox(-1, 0.5, 0.5, 0.5, 3.0, 0.0, 0.25, .mass = 10.0);
	SetTimer("Gather", 200, false);
	return 1;
}

forward Gather();
public Gather()
{
	StandAt(0.0, 1.1, 1.0, 0.0);
	covered = NPC_Create("Covered");
	NPC_Spawn(covered);
	NPC_SetPos(covered, 0.0, 3.0, 1.0);
	SetTimer("Throw", 500, false);
}

forward Throw();
public Throw()
{
	Type("/grenade");
	SetTimer("Look", 100, false);
}

forward Look();
public Look()
{
	CheckEqual(CountShown(342), 1, "a grenade shows");
	SetTimer("Wait", 20, false);
}

forward OnPlayerHitByGrenade(playerid, Float:damage);
public OnPlayerHitByGrenade(playerid, Float:damage)
{
	hits[playerid]++;
	Check(0.0 < damage < 90.0, "the damage falls with the distance");
	new Float:x, Float:y, Float:z;
	A3D_GetVelocity(crate, x, y, z);
	Check(VectorSize(x, y, z) > 5.0, "the blast throws the crate in the yard");
	A3D_GetVelocity(sheltered, x, y, z);
	Check(VectorSize(x, y, z) < 0.01, "and not the one behind the wall");
}

forward Wait();
public Wait()
{
	if (CountShown(342))
	{
		SetTimer("Wait", 20, false);
		return;
	}
	CheckEqual(hits[player], 1, "the thrower is hurt");
	CheckEqual(hits[covered], 0, "the player behind the wall is not");
	Finish();
}
