// Loose loads: balls in a bucket that an NPC runs about with, and crates on and behind trucks that the script moves.

#include <player>

#define BALLS 3
#define FLATBED 455
#define HEIGHT 1.4
#define ON_BED (HEIGHT + 0.1 + 0.339)

static Physic:bucket, Physic:balls[BALLS], leg;

// Each of these is moved by a timer of its own. The last counts its calls in place of reading the clock.
static const periods[] = {10, 20, 50, 100, 30};
static haulers[sizeof periods], Physic:hauled[sizeof periods], timers[sizeof periods], calls, began;

// Right, ahead, up, and a turn.
static const Float:leaps[][4] = {{0.0, -2.5, 0.0, 0.0}, {0.0, 0.0, 0.5, 0.0}, {1.3, 0.0, 0.0, 0.0}, {0.0, 0.0, 0.0, 180.0},
	{0.0, 90.0, 0.0, 90.0}};
static leapers[sizeof leaps], Physic:leapt[sizeof leaps], tower, Physic:towed;

main() {}

static LoadTruck(Float:x, &Physic:crate)
{
	crate = A3D_CreateObject(1220, x, -2.0, ON_BED + 0.3);
	return CreateVehicle(FLATBED, x, 0.0, HEIGHT, 0.0, 0, 0, -1);
}

public OnGameModeInit()
{
	A3D_CreateStaticBox(400.0, 400.0, 1.0, 0.0, 0.0, -0.5);
	for (new i = 0; i < sizeof periods; i++)
		haulers[i] = LoadTruck(20.0 + 10.0 * i, hauled[i]);
	for (new i = 0; i < sizeof leaps; i++)
		leapers[i] = LoadTruck(-30.0 - 20.0 * i, leapt[i]);
	tower = CreateVehicle(FLATBED, 100.0, 0.0, HEIGHT, 0.0, 0, 0, -1);
	towed = A3D_CreateObject(1220, 100.0, -8.0, 0.35);

	new Compound:parts = A3D_CreateCompound();
	A3D_AddBoxPart(parts, 0.46, 0.46, 0.03, 0.0, 0.0, -0.015);
	A3D_AddBoxPart(parts, 0.03, 0.46, 0.4, -0.215, 0.0, 0.2);
	A3D_AddBoxPart(parts, 0.03, 0.46, 0.4, 0.215, 0.0, 0.2);
	A3D_AddBoxPart(parts, 0.4, 0.03, 0.4, 0.0, -0.215, 0.2);
	A3D_AddBoxPart(parts, 0.4, 0.03, 0.4, 0.0, 0.215, 0.2);
	bucket = A3D_CreateCompoundObject(2713, parts, 0.0, 1.0, 0.03, .mass = 2.0);
	for (new i = 0; i < BALLS; i++)
		balls[i] = A3D_CreateSphere(-1, 0.08, 0.1 * (i - 1), 0.9 + 0.2 * (i % 2), 0.2, 0.3);
	StandAt(0.0, 0.0, 1.0, 0.0);
	SetTimer("Begin", 2500, false);
	return 1;
}

static CheckBalls(const what[])
{
	new Float:x, Float:y, Float:z, Float:bx, Float:by, Float:bz, inside;
	A3D_GetPosition(bucket, bx, by, bz);
	for (new i = 0; i < BALLS; i++)
	{
		A3D_GetPosition(balls[i], x, y, z);
		inside += _:(VectorSize(x - bx, y - by, 0.0) < 0.2 && 0.0 < z - bz < 0.4);
	}
	CheckEqual(inside, BALLS, what);
}

forward Begin();
public Begin()
{
	CheckBalls("the balls lie in the bucket");
	A3D_AttachToPlayer(bucket, player, 0.0, 0.6, -0.2);
	SetTimer("Rest", 500, false);

	began = GetTickCount();
	for (new i = 0; i < sizeof periods; i++)
		timers[i] = SetTimerEx("Haul", periods[i], true, "i", i);

	Check(A3D_CreateTowRope(towed, tower, 100.0, -7.7, 0.35, 100.0, -4.7, 0.8) != INVALID_JOINT_ID, "a crate is in tow");
	SetTimer("Leap", 500, false);
	SetTimer("Conclude", 9000, false);
}

forward Rest();
public Rest()
{
	NPC_StopMove(player);
	SetTimer("Walk", 300, false);
}

forward Walk();
public Walk()
{
	static const Float:corners[][2] = {{0.0, 2.0}, {4.0, 2.0}, {-4.0, 2.0}, {0.0, -4.0}};
	static const NPC_MOVE_TYPE:gaits[] = {NPC_MOVE_TYPE_WALK, NPC_MOVE_TYPE_JOG, NPC_MOVE_TYPE_SPRINT, NPC_MOVE_TYPE_SPRINT};
	CheckBalls(leg ? ("they stay in it on the way") : ("they are picked up with it"));
	if (leg == sizeof corners)
		return;
	NPC_Move(player, corners[leg][0], corners[leg][1], 1.0, gaits[leg]);
	leg++;
	SetTimer("Rest", 1500, false);
}

// It gains 3 m/s each second for 3 s, and loses them again. Friction holds a crate up to 9.8.
forward Haul(i);
public Haul(i)
{
	new Float:time = (i == sizeof periods - 1 ? ++calls * periods[i] : GetTickCount() - began) / 1000.0;
	if (time >= 6.0)
	{
		time = 6.0;
		KillTimer(timers[i]);
	}
	SetVehiclePos(haulers[i], 20.0 + 10.0 * i, time < 3.0 ? 1.5 * time * time : 27.0 - 1.5 * (6.0 - time) * (6.0 - time), HEIGHT);
}

forward Leap();
public Leap()
{
	for (new i = 0; i < sizeof leaps; i++)
	{
		SetVehiclePos(leapers[i], -30.0 - 20.0 * i + leaps[i][0], leaps[i][1], HEIGHT + leaps[i][2]);
		SetVehicleZAngle(leapers[i], leaps[i][3]);
	}
	SetVehiclePos(tower, 100.0, -60.0, HEIGHT);
	SetTimer("Leapt", 400, false);
}

forward Leapt();
public Leapt()
{
	new Float:x, Float:y, Float:z;
	GetObjectPos(A3D_GetObjectID(leapt[sizeof leaps - 1]), x, y, z);
	CheckPoint(x, y, z, -108.0, 90.0, ON_BED, 0.1, "players soon see a crate where its truck has gone");
}

forward Conclude();
public Conclude()
{
	new Float:x, Float:y, Float:z;
	for (new i = 0; i < sizeof periods; i++)
	{
		A3D_GetPosition(hauled[i], x, y, z);
		printf("moved every %d ms, the crate slid %.3f m", periods[i], y - 25.0);
		CheckPoint(x, y, z, 20.0 + 10.0 * i, 25.0, ON_BED, 0.1, "a crate stays put on a truck that the script moves");
	}
	for (new i = 0; i < sizeof leaps; i++)
	{
		A3D_GetPosition(leapt[i], x, y, z);
		CheckPoint(x, y, z, -30.0 - 20.0 * i + leaps[i][0] + 2.0 * floatsin(leaps[i][3], degrees),
			leaps[i][1] - 2.0 * floatcos(leaps[i][3], degrees), ON_BED + leaps[i][2], 0.03, "and on one that is teleported");
	}
	A3D_GetPosition(towed, x, y, z);
	CheckPoint(x, y, z, 100.0, -68.0, 0.339, 0.05, "a crate in tow is behind its truck after a teleport");
	Finish();
}
