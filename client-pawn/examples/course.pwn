// A filterscript in which an NPC runs an obstacle course, over and over: up a slope, across a gap, up a ladder,
// through a pool, and into a blow that knocks it back.
//
// The course runs east along the airstrip at Verdant Meadows. It is made of statics and zones, which players
// cannot see: watch it with `a3dctl view`, or build it over with objects. The server needs a free bot slot.

#define FILTERSCRIPT
#include <open.mp>
#include <a3d>

#define START_X 200.0
#define START_Y 2500.0
#define START_Z 15.5
#define WIDTH 4.0

static Physic:runner = INVALID_PHYSIC_ID, npc = INVALID_NPC_ID;

// Pieces are given by where they start and end, along the course and above its floor.
static Block(Float:from, Float:to, Float:bottom, Float:top)
{
	A3D_CreateStaticBox(to - from, WIDTH, top - bottom, START_X + (from + to) / 2.0, START_Y, START_Z + (bottom + top) / 2.0);
}

static Fill(A3D_MEDIUM:medium, Float:from, Float:to, Float:bottom, Float:top)
{
	new Physic:zone = A3D_CreateZone(to - from, WIDTH, top - bottom, START_X + (from + to) / 2.0, START_Y, START_Z + (bottom + top) / 2.0);
	A3D_SetZoneMedium(zone, medium);
}

static Slope(Float:from, Float:to, Float:top)
{
	A3D_CreateStaticBox(VectorSize(to - from, 0.0, top), WIDTH, 0.02, START_X + (from + to) / 2.0, START_Y, START_Z + top / 2.0,
		.ry = -atan2(top, to - from));
}

// A zone that calls A3D_OnEntered with a cue in its first extra.
enum { CUE_JUMP = 1, CUE_BLOW }

static Cue(cue, Float:along, Float:height)
{
	A3D_SetExtra(A3D_CreateZone(0.2, WIDTH, 1.0, START_X + along, START_Y, START_Z + height + 1.0), 0, cue);
}

public OnFilterScriptInit()
{
	Block(-3.0, 36.0, -1.0, 0.0);
	Slope(0.0, 8.0, 2.0);
	Block(8.0, 12.0, 0.0, 2.0);
	Cue(CUE_JUMP, 11.7, 2.0);
	Block(13.5, 18.0, 0.0, 2.0);
	Fill(A3D_MEDIUM_LADDER, 17.8, 18.0, 2.0, 6.0);
	Block(18.0, 21.0, 0.0, 6.0);
	Fill(A3D_MEDIUM_WATER, 21.0, 26.0, 0.0, 6.0);
	Block(26.0, 36.0, 0.0, 6.0);
	Cue(CUE_BLOW, 33.0, 6.0);

	npc = NPC_Create("Runner");
	NPC_Spawn(npc);
	runner = A3D_CreateCharacter(-1, START_X, START_Y, START_Z + 0.9);
	A3D_AttachNPC(runner, npc);
	Course_Start();
	return 1;
}

// The bodies go with the script by themselves.
public OnFilterScriptExit()
{
	NPC_Destroy(npc);
	return 1;
}

forward Course_Start();
public Course_Start()
{
	A3D_SetPosition(runner, START_X - 2.0, START_Y, START_Z + 0.9);
	A3D_SetCharacterInput(runner, 1.0, 0.0);
	print("course: off it goes");
}

public A3D_OnEntered(Physic:zoneid, Physic:physicid)
{
	if (physicid != runner)
		return;
	switch (A3D_GetExtra(zoneid, 0))
	{
		case CUE_JUMP:
		{
			print("course: jumps the gap");
			A3D_SetCharacterInput(runner, 1.0, 0.0, .jump = true);
		}
		case CUE_BLOW:
		{
			print("course: is knocked back");
			A3D_SetCharacterInput(runner, 0.0, 0.0);
			A3D_KnockBack(runner, -1.0, 0.0);
			SetTimer("Course_Start", 4000, false);
		}
	}
}

static bool:IsHeadingEast(Physic:physicid)
{
	new Float:vx, Float:vy, Float:vz;
	A3D_GetVelocity(physicid, vx, vy, vz);
	return vx >= 0.0;
}

public A3D_OnCharacterStateChanged(Physic:physicid, A3D_STATE:newState, A3D_STATE:oldState)
{
	new A3D_STATE:gained = newState & ~oldState, A3D_STATE:lost = oldState & ~newState;
	if (gained & A3D_STATE_ON_LADDER)
		print("course: takes the ladder");

	// Jump is a held key: down to swim, and up again as soon as the feet have left the ground or the water.
	if (gained & A3D_STATE_IN_WATER)
		A3D_SetCharacterInput(physicid, 1.0, 0.0, .jump = true);
	else if (lost & (A3D_STATE_IN_WATER | A3D_STATE_ON_GROUND) && IsHeadingEast(physicid))
		A3D_SetCharacterInput(physicid, 1.0, 0.0);
}

public A3D_OnCharacterLanded(Physic:physicid, Float:fallDistance)
{
	printf("course: lands after %.2f m", fallDistance);
}
