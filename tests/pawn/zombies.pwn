// The example's horde chases an NPC round a wall and up the stairs to a terrace, and a shot knocks one back.
// zombies.py kills the daemon on the way.

#include "player.inc"

#define HORDE 50
#define TERRACE 3.0

// The runner's way: past the end of the wall, and up the stairs.
static const Float:WAY[][3] = {{-2.0, 9.0, 1.0}, {4.0, 9.0, 1.0}, {4.0, 0.0, 1.0}, {8.0, 0.0, 1.0}, {14.0, 0.0, 4.0}, {21.0, 0.0, 4.0}};

static leg, samples, overlapping, inside_wall, started, victim, Float:gap_before, Float:height_before, Float:lift;

main() {}

public OnGameModeInit()
{
	A3D_CreateStaticBox(60.0, 40.0, 2.0, 0.0, 0.0, -1.0);
	A3D_CreateStaticBox(0.4, 26.0, 5.0, 1.0, -7.0, 2.5);
	for (new step = 1; step <= 15; step++)
		A3D_CreateStaticBox(0.4, 2.5, step * 0.2, 7.8 + step * 0.4, 0.0, step * 0.1);
	A3D_CreateStaticBox(12.0, 12.0, TERRACE, 20.0, 0.0, TERRACE / 2.0);
	SetTimer("Start", 200, false);
	return 1;
}

forward Start();
public Start()
{
	StandAt(-15.0, -10.0, 1.0, 0.0);
	NPC_SetInvulnerable(player, true);
	Check(A3D_IsWalkMeshLoaded(), "the daemon builds meshes");
	started = GetTickCount();
	Type("/zombies");
	AwaitHorde();
}

forward AwaitHorde();
public AwaitHorde()
{
	new npcs[MAX_PLAYERS];
	if (NPC_GetAll(npcs) <= HORDE)
	{
		SetTimer("AwaitHorde", 100, false);
		return;
	}
	printf("raising the horde took %d ms", GetTickCount() - started);
	OnNPCFinishMove(player);
	SetTimer("Watch", 100, true);
}

public OnNPCFinishMove(npcid)
{
	if (npcid == player && leg < sizeof (WAY))
	{
		NPC_Move(player, WAY[leg][0], WAY[leg][1], WAY[leg][2], NPC_MOVE_TYPE_JOG);
		if (++leg == 3)
			print("halfway");
	}
	return 1;
}

static Float:Gap(npcid)
{
	new Float:x, Float:y, Float:z;
	NPC_GetPos(npcid, x, y, z);
	return GetPlayerDistanceFromPoint(player, x, y, z);
}

forward Watch();
public Watch()
{
	new npcs[MAX_PLAYERS], count = NPC_GetAll(npcs), Float:at[HORDE + 1][3], up;
	for (new i; i < count; i++)
		NPC_GetPos(npcs[i], at[i][0], at[i][1], at[i][2]);
	for (new i; i < count; i++)
	{
		if (npcs[i] == player)
			continue;
		new bool:overlaps;
		for (new k; k < count; k++)
			overlaps = overlaps || k != i && npcs[k] != player && floatabs(at[i][0] - at[k][0]) < 0.4 &&
				floatabs(at[i][1] - at[k][1]) < 0.4 && floatabs(at[i][2] - at[k][2]) < 1.8;
		samples++;
		overlapping += _:overlaps;
		inside_wall += _:(floatabs(at[i][0] - 1.0) < 0.45 && at[i][1] < 6.2);
		// The last may stand on the top steps.
		up += _:(at[i][2] - 1.0 > TERRACE - 1.0);
		if (!victim || (gap_before == 0.0 && Gap(npcs[i]) > Gap(victim)))
			victim = npcs[i];
		if (npcs[i] == victim && gap_before > 0.0 && at[i][2] - height_before > lift)
			lift = at[i][2] - height_before;
	}
	new arrived;
	for (new Physic:id; id < Physic:200; id++)
		arrived += _:(A3D_GetCharacterGoal(id) == A3D_GOAL_ARRIVED);
	if (gap_before > 0.0 || up < HORDE || arrived < HORDE)
		return;
	printf("all arrived after %d ms; %d of %d samples overlap", GetTickCount() - started, overlapping, samples);
	Check(overlapping * 50 < samples, "under 2 in 100 samples overlap");
	CheckEqual(inside_wall, 0, "none went through the wall");
	Check(Gap(victim) < 9.0, "they stand round the runner");
	NPC_GetPos(victim, at[0][0], at[0][1], at[0][2]);
	gap_before = Gap(victim);
	height_before = at[0][2];
	// The shots of an invulnerable NPC do no damage.
	NPC_SetInvulnerable(player, false);
	NPC_SetWeapon(player, WEAPON_M4);
	NPC_SetAmmo(player, 10);
	NPC_Shoot(player, WEAPON_M4, victim, _:BULLET_HIT_TYPE_PLAYER, at[0][0], at[0][1], at[0][2], 0.0, 0.0, 0.0, true, NPC_ENTITY_CHECK_NONE);
	SetTimer("AfterShot", 400, false);
}

forward AfterShot();
public AfterShot()
{
	Check(Gap(victim) > gap_before + 0.5, "a shot throws a zombie back");
	Check(lift > 0.3, "and lifts it");
	NPC_Destroy(player);
	SetTimer("AfterLeaving", 300, false);
}

forward AfterLeaving();
public AfterLeaving()
{
	new npcs[MAX_PLAYERS];
	CheckEqual(NPC_GetAll(npcs), 0, "the horde goes when its prey has left");
	Finish();
}
