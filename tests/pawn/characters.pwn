// Decks, stairs, ledges and doors; the speed factor, the strength of a knockback, and obstacles.

#include <check>
#include <a3d>

static Physic:deck, Physic:rider, Physic:descender, Physic:climber, Physic:blade, Physic:shoved;
static Physic:door, Physic:swept, Physic:runners[2], Physic:struck[2], Physic:crowd[12], Physic:blocked[3], landings;

main() {}

static Float:Along(Physic:physicid, axis)
{
	new Float:place[3];
	A3D_GetPosition(physicid, place[0], place[1], place[2]);
	return place[axis];
}

static Physic:Stand(Float:x, Float:y, Float:height = 0.0)
{
	return A3D_CreateCharacter(-1, x, y, height + 0.9);
}

static CheckNatives(Physic:character)
{
	new A3D_OBSTACLE:obstacles = A3D_OBSTACLE_ALL, Float:heavy;
	Check(A3D_GetCharacterCollisions(character, obstacles, heavy) && obstacles == A3D_OBSTACLE_NONE && heavy == 80.0 &&
		A3D_GetCharacterSpeed(character) == 1.0, "the defaults");
	Check(!A3D_SetCharacterSpeed(character, -1.0) && !A3D_SetCharacterSpeed(character, 10.5) &&
		!A3D_SetCharacterSpeed(character, Float:0x7fc00000) && !A3D_SetCharacterSpeed(deck, 1.0), "bad speeds fail");
	Check(!A3D_KnockBack(character, 1.0, 0.0, -1.0) && !A3D_KnockBack(character, 1.0, 0.0, 101.0), "bad strengths fail");
	Check(!A3D_SetCharacterCollisions(character, A3D_OBSTACLE:32) &&
		!A3D_SetCharacterCollisions(character, A3D_OBSTACLE_ALL, -1.0), "bad obstacles fail");
	Check(A3D_GetCharacterCollisions(character, obstacles) && obstacles == A3D_OBSTACLE_NONE &&
		A3D_GetCharacterSpeed(character) == 1.0 && A3D_GetSpeed(character) == 0.0, "and change nothing");
}

public OnGameModeInit()
{
	A3D_CreateStaticBox(400.0, 400.0, 2.0, 0.0, 0.0, -1.0);
	deck = A3D_CreateStaticBox(8.0, 4.0, 0.2, 0.0, -20.0, 49.9);
	rider = Stand(0.0, -20.0, 50.0);
	CheckNatives(rider);
	for (new i; i < 20; i++)
	{
		A3D_CreateStaticBox(30.0 - i * 0.4, 4.0, 0.3, 17.0 + i * 0.2, 0.0, 0.15 + i * 0.3);
		A3D_CreateStaticBox(60.0 - i * 0.05, 4.0, 0.45, 32.0 + i * 0.025, 10.0, 0.225 + i * 0.45);
	}
	descender = Stand(12.0, 0.0, 6.0);
	climber = Stand(0.0, 10.0);
	blade = A3D_CreateStaticBox(0.02, 4.0, 3.0, -5.0, 20.0, 1.5);
	shoved = Stand(0.0, 20.0);
	door = A3D_CreateStaticBox(30.0, 0.02, 3.0, -100.0, 0.0, 1.5);
	swept = Stand(-98.0, 1.0);
	for (new i; i < 2; i++)
	{
		runners[i] = Stand(0.0, 30.0 + i);
		struck[i] = Stand(0.0, 40.0 + i);
	}
	for (new i; i < sizeof crowd; i++)
		A3D_SetCharacterCollisions(crowd[i] = Stand(0.0, 60.0), A3D_OBSTACLE_CHARACTERS);
	for (new i; i < sizeof blocked; i++)
		A3D_SetCharacterCollisions(blocked[i] = Stand(0.0, 80.0 + 10.0 * i), A3D_OBSTACLE_ALL, 50.0);
	A3D_CreateBox(-1, 1.0, 1.0, 1.0, 3.5, 80.0, 0.5, .mass = 50.0);
	CreateActor(0, 3.35, 90.0, 1.0, 0.0);
	CreateVehicle(411, 4.195, 100.0, 0.7, 0.0, 1, 1, -1);
	SetTimer("Go", 1000, false);
	return 1;
}

public A3D_OnCharacterLanded(Physic:physicid, Float:fallDistance)
{
	landings += _:(physicid == descender);
	if (physicid == rider)
		CheckNear(fallDistance, 1.252, 0.001, "the height of a jump on the deck");
	return 1;
}

public A3D_OnCharacterStateChanged(Physic:physicid, A3D_STATE:newState, A3D_STATE:oldState)
{
	if (physicid == rider && oldState & A3D_STATE_ON_GROUND)
		A3D_SetCharacterInput(rider, 0.0, 0.0);
	return 1;
}

forward Go();
public Go()
{
	A3D_MoveObject(deck, 15.0, -20.0, 49.9, 5.0);
	A3D_SetCharacterInput(descender, -1.0, 0.0);
	A3D_SetCharacterInput(climber, 1.0, 0.0);
	A3D_MoveObject(blade, 50.0, 20.0, 1.5, 60.0);
	A3D_TurnObject(door, 0.0, 0.0, 90.0, 600.0);
	A3D_SetCharacterSpeed(runners[1], 2.0);
	for (new i; i < 2; i++)
	{
		A3D_SetCharacterInput(runners[i], 1.0, 0.0);
		A3D_KnockBack(struck[i], 1.0, 0.0, 2.0 + 2.0 * i);
	}
	for (new i; i < sizeof blocked; i++)
		A3D_SetCharacterInput(blocked[i], 1.0, 0.0);
	SetTimer("Jump", 700, false);
}

forward Jump();
public Jump()
{
	A3D_SetCharacterInput(rider, 0.0, 0.0, true);
}

public A3D_OnMoved(Physic:physicid)
{
	if (physicid == deck)
		SetTimer("End", 300, false);
	return 1;
}

forward End();
public End()
{
	CheckNear(Along(rider, 0), 15.0, 0.001, "a jump on a deck lands where it began");
	Check(landings == 0 && Along(descender, 2) < 0.91, "stairs are walked down");
	CheckNear(Along(climber, 2), 0.9, 0.001, "a ribbed wall is not climbed");
	CheckNear(Along(shoved, 0), 50.31, 0.001, "a thin, fast wall shoves");
	Check(Along(swept, 0) < -100.3, "a thin, fast door sweeps");
	CheckNear(Along(runners[1], 0) / Along(runners[0], 0), 2.0, 0.001, "twice the factor goes twice as far");
	CheckNear(Along(struck[1], 0) / Along(struck[0], 0), 2.0, 0.001, "twice the strength throws twice as far");
	for (new i; i < sizeof blocked; i++)
		CheckNear(Along(blocked[i], 0), 2.7, 0.15, "a crate, an actor and a car each stop it");
	new overlaps;
	for (new a; a < sizeof crowd; a++)
		for (new b; b < a; b++)
			overlaps += _:(floatabs(Along(crowd[a], 0) - Along(crowd[b], 0)) < 0.599 &&
				floatabs(Along(crowd[a], 1) - Along(crowd[b], 1)) < 0.599);
	CheckEqual(overlaps, 0, "a crowd has spread out");
	Finish();
}
