// See ../nearby.py. Each round throws every body, and ends when each viewer has exactly the objects of their
// place, lying on their bodies.

#define FILTERSCRIPT
#include <check>
#include <streamer>
#include <a3d>

const PLACES = 6;
const BODIES = 250;
const DECORATIONS = 200;

static Physic:bodies[PLACES][BODIES], viewers[PLACES], round, streamedIn, unreachable, checks, bool:followed;

static Float:PlaceX(place)
{
	return 700.0 * place - 2000.0;
}

static Arrive(place)
{
	static visits;
	new name[24];
	format(name, sizeof name, "Viewer%d", ++visits);
	new npc = viewers[place] = NPC_Create(name);
	NPC_Spawn(npc);
	NPC_SetPos(npc, PlaceX(place), -5.0, 11.0);
	NPC_SetVirtualWorld(npc, place % 2);
	Streamer_Update(npc, STREAMER_TYPE_OBJECT);
}

static Throw()
{
	for (new place = 0; place < PLACES; place++)
		for (new i = 0; i < BODIES; i++)
			A3D_SetVelocity(bodies[place][i], 1.0, 0.5, 5.0);
	followed = false;
	checks = 0;
}

public OnFilterScriptInit()
{
	for (new place = 0; place < PLACES; place++)
	{
		A3D_CreateStaticBox(200.0, 200.0, 2.0, PlaceX(place), 0.0, 9.0);
		for (new i = 0; i < BODIES; i++)
		{
			bodies[place][i] = A3D_CreateBox(1271, 0.5, 0.5, 0.5, PlaceX(place) + 2.0 * (i % 16), 2.0 * (i / 16), 10.25,
				.worldid = place % 2);
		}
		for (new i = 0; i < DECORATIONS; i++)
			CreateDynamicObject(1337, PlaceX(place) + i % 20, -20.0 - i / 20, 10.0, 0.0, 0.0, 0.0);
	}
	SetTimer("Gather", 300, false);
	return 1;
}

forward Gather();
public Gather()
{
	for (new place = 0; place < PLACES; place++)
		Arrive(place);
	Throw();
	SetTimer("Look", 100, false);
}

public A3D_OnStreamIn(Physic:physicid, playerid, objectid)
{
	streamedIn++;
	unreachable += _:(A3D_GetPlayerObjectID(physicid, playerid) != objectid
		|| A3D_GetPlayerObjectPhysic(playerid, objectid) != physicid);
}

static CountObjects(playerid, modelid)
{
	new count;
	for (new object = 1; object < 1000; object++)
		count += _:(IsValidPlayerObject(playerid, object) && GetPlayerObjectModel(playerid, object) == modelid);
	return count;
}

// How many bodies move, or have no object within a millimetre.
static CountAstray()
{
	new astray, Float:x, Float:y, Float:z, Float:shownX, Float:shownY, Float:shownZ;
	for (new place = 0; place < PLACES; place++)
	{
		for (new i = 0; i < BODIES; i++)
		{
			new Physic:body = bodies[place][i], object = A3D_GetPlayerObjectID(body, viewers[place]);
			A3D_GetPosition(body, x, y, z);
			new bool:shown = object != INVALID_OBJECT_ID
				&& GetPlayerObjectPos(viewers[place], object, shownX, shownY, shownZ);
			followed = followed || (shown && shownZ > 10.6 && IsPlayerObjectMoving(viewers[place], object));
			astray += _:(!shown || A3D_IsMoving(body) || VectorSize(x - shownX, y - shownY, z - shownZ) > 0.001);
		}
	}
	return astray;
}

static CheckCounts()
{
	for (new place = 0; place < PLACES; place++)
	{
		CheckEqual(CountObjects(viewers[place], 1271), BODIES, "a viewer has the bodies of their place, and no more");
		CheckEqual(CountObjects(viewers[place], 1337), DECORATIONS, "and all of the streamer's objects");
	}
}

forward Look();
public Look()
{
	new astray = CountAstray();
	if (astray > 0 && ++checks < 300)
	{
		SetTimer("Look", 100, false);
		return;
	}
	printf("round %d", ++round);
	CheckEqual(astray, 0, "every object lies on its body");
	Check(followed, "objects flew with their bodies");
	for (new place = 0; place < PLACES; place++)
		Streamer_Update(viewers[place], STREAMER_TYPE_OBJECT);
	CheckCounts();
	// Each body streams in once for each arrival, and the daemon's death adds none.
	static const arrivals[] = {PLACES, PLACES + 1, 2 * PLACES + 1, 2 * PLACES + 1};
	CheckEqual(streamedIn, arrivals[round - 1] * BODIES, "nothing flickered");
	switch (round)
	{
		case 1:
		{
			NPC_Destroy(viewers[0]);
			SetTimer("Return", 50, false);
		}
		case 2:
		{
			SetModeRestartTime(0.1);
			SendRconCommand("gmx");
		}
		case 3:
		{
			Throw();
			print("kill the daemon");
		}
		default:
		{
			CheckEqual(unreachable, 0, "callbacks can reach their objects");
			Check(CreateObject(1337, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0) != INVALID_OBJECT_ID, "global ids are left");
			Finish();
		}
	}
}

forward Return();
public Return()
{
	Arrive(0);
	Throw();
	SetTimer("Look", 100, false);
}

public OnGameModeInit()
{
	if (round == 2)
		SetTimer("Gather", 300, false);
	return 1;
}

public A3D_OnConnectionLost()
{
	CheckCounts();
	print("start the daemon");
}

public A3D_OnConnectionRestored()
{
	if (round != 3)
		return;
	Throw();
	SetTimer("Look", 100, false);
}
