// A crowd that is given new goals in every tick of the server gets as far as one that is given them once.
// It is so large that a tick of its steering outlasts a tick of the server.

#include <check>
#include <a3d>

#define CROWD 2000
#define ROW 50
#define GAP 0.9

enum { BUILDING, ONCE, MOVING, ROUNDS }

static Physic:walker[CROWD], Physic:clock, round, ticks, Float:gone[ROUNDS];

main() {}

static LineUp()
{
	for (new i; i < CROWD; i++)
	{
		A3D_DestroyObject(walker[i]);
		walker[i] = A3D_CreateCharacter(-1, -GAP * (i / ROW), GAP * (i % ROW), 0.9);
	}
	// It walks by its input alone, and so measures the daemon's time.
	A3D_DestroyObject(clock);
	clock = A3D_CreateCharacter(-1, 0.0, -5.0, 0.9);
	A3D_SetCharacterInput(clock, 1.0, 0.0);
	ticks = 0;
}

public OnGameModeInit()
{
	A3D_CreateStaticBox(100.0, 60.0, 2.0, 0.0, 20.0, -1.0);
	clock = INVALID_PHYSIC_ID;
	for (new i; i < CROWD; i++)
		walker[i] = INVALID_PHYSIC_ID;
	LineUp();
	SetTimer("Tick", 1, true);
	return 1;
}

forward Tick();
public Tick()
{
	if (round == ROUNDS)
		return;
	if (ticks++ == 0 || round == MOVING)
		for (new i; i < CROWD; i++)
			A3D_CharacterGoTo(walker[i], 15.0 - GAP * (i / ROW) + 0.001 * ticks, GAP * (i % ROW), 0.0);
	new Float:x, Float:y, Float:z;
	A3D_GetPosition(clock, x, y, z);
	if (x < 8.0)
		return;
	for (new i, Float:time = x; i < CROWD; i++)
	{
		A3D_GetPosition(walker[i], x, y, z);
		gone[round] += (x + GAP * (i / ROW)) / CROWD / time;
	}
	printf("round %d: %.2f of a walk, in %d ticks", round, gone[round], ticks);
	if (++round < ROUNDS)
	{
		LineUp();
		return;
	}
	Check(gone[ONCE] > 0.5, "the crowd walks");
	Check(gone[MOVING] > 0.8 * gone[ONCE], "and as far with a new goal in every tick");
	Finish();
}
