// Moving an attached NPC raises OnPlayerUpdate inside the component's call. Any native may be used there.

#include <check>
#include <a3d>

#define BALLS 900
#define BALL_MODEL 1946

static npc, Physic:walker = INVALID_PHYSIC_ID, Physic:balls[BALLS], count, updates, unseen, walkers;

main() {}

static StartWalker()
{
	walker = A3D_CreateCharacter(BALL_MODEL, 0.0, 0.0, 1.0);
	A3D_AttachNPC(walker, npc);
	A3D_SetCharacterInput(walker, 1.0, 0.0);
	walkers++;
}

public OnGameModeInit()
{
	A3D_CreateStaticBox(400.0, 400.0, 1.0, 0.0, 0.0, -0.5);
	npc = NPC_Create("Walker");
	NPC_Spawn(npc);
	SetTimer("Start", 500, false);
	return 1;
}

forward Start();
public Start()
{
	StartWalker();
}

public OnPlayerUpdate(playerid)
{
	if (walker == INVALID_PHYSIC_ID || count == BALLS)
		return 1;
	updates++;
	A3D_SetCharacterInput(walker, floatsin(float(updates)), floatcos(float(updates)));
	for (new i = 0; i < 20; i++, count++)
	{
		balls[count] = A3D_CreateSphere(BALL_MODEL, 0.2, 50.0 + float(count % 30), float(count / 30), 0.2);
		if (i % 2 && GetObjectModel(A3D_GetObjectID(balls[count])) != BALL_MODEL)
			unseen++;
	}
	// A query takes frames, and the character that is being sent goes.
	new Float:x, Float:y, Float:z;
	A3D_SweepSphere(0.1, 9.0, 9.0, 9.0, 9.0, 9.0, -9.0, x, y, z);
	if (updates % 5 == 0)
	{
		A3D_DestroyObject(walker);
		StartWalker();
	}
	if (count == BALLS)
		SetTimer("End", 200, false);
	return 1;
}

static CountObjects()
{
	new objects = 0;
	for (new id = 1; id < MAX_OBJECTS; id++)
		objects += _:IsValidObject(id);
	return objects;
}

forward End();
public End()
{
	CheckEqual(unseen, 0, "a body that is made inside the sync has an object when asked");
	CheckEqual(walkers, 1 + BALLS / 100, "the character was replaced inside its own sync");
	CheckEqual(CountObjects(), BALLS + 1, "each body has one object");
	for (new i = 0; i < BALLS; i++)
		A3D_DestroyObject(balls[i]);
	CheckEqual(CountObjects(), 1, "and it goes with the body");
	Finish();
}
