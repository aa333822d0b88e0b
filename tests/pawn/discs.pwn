// The disc natives with their default arguments, and a shot that objects play back as docs/scripting/discs.md shows.

#include <check>
#include <a3d>

#define TABLE_Z (1.0)

static DiscTable:table, ball[2];

main() {}

static CheckFreeShot(Float:launch, steps, milliseconds, Float:distance)
{
	new DiscTable:free = A3D_CreateDiscTable(), disc = A3D_AddDisc(free, 0.0, 0.0, 0.04);
	CheckEqual(A3D_RunDiscTable(free, disc, launch, 0.0), steps, "the steps of a free shot");
	new A3D_DISC_STEP:kind, time, Float:x, Float:y, next, other, Float:speed;
	Check(A3D_GetDiscStep(free, steps - 1, disc, kind, time, x, y, next, other, speed), "its last step");
	Check(kind == A3D_DISC_STEP_MOVE && next == -1 && other == -1 && time == milliseconds, "what that step says");
	CheckNear(x, distance, 0.0006, "its distance");
	Check(A3D_DestroyDiscTable(free) && !A3D_IsValidDiscTable(free), "a table is destroyed");
}

static CheckPocket()
{
	new DiscTable:other = A3D_CreateDiscTable(), disc = A3D_AddDisc(other, 9.0, 9.0, 0.04), Float:x, Float:y;
	CheckEqual(A3D_AddDiscPocket(other, 1.0, 0.0, 0.06), 0, "the first pocket");
	Check(A3D_SetDiscPosition(other, disc, 0.0, 0.0) && A3D_RunDiscTable(other, disc, 2.0, 0.0) > 1, "a shot at it");
	Check(!A3D_IsDiscOnTable(other, disc) && A3D_GetDiscPosition(other, disc, x, y), "the disc is out of play");
	CheckNear(x, 0.9, 0.00001, "where it touched the pocket");
	Check(A3D_SetDiscOnTable(other, disc, true) && A3D_IsDiscOnTable(other, disc), "it comes back");
	Check(A3D_CreateDiscTable(.step = 0.0) == INVALID_DISC_TABLE_ID, "a table needs a step");
}

public OnGameModeInit()
{
	CheckFreeShot(2.0, 84, 8300, 5.262);
	CheckFreeShot(5.0, 112, 11100, 14.786);
	CheckPocket();

	table = A3D_CreateDiscTable(0.6);
	A3D_AddDiscWall(table, 1.5, -5.0, 1.5, 5.0);
	A3D_AddDisc(table, 0.0, 0.0, 0.04);
	A3D_AddDisc(table, 1.0, 0.03, 0.04);
	ball[0] = CreateObject(3003, 0.0, 0.0, TABLE_Z, 0.0, 0.0, 0.0);
	ball[1] = CreateObject(3002, 1.0, 0.03, TABLE_Z, 0.0, 0.0, 0.0);
	A3D_RunDiscTable(table, 0, 2.0, 0.0);
	new disc, A3D_DISC_STEP:kind, time, Float:x, Float:y, next, other, Float:speed, kinds[A3D_DISC_STEP];
	for (new step, count = A3D_GetDiscStepCount(table); step < count; step++)
	{
		A3D_GetDiscStep(table, step, disc, kind, time, x, y, next, other, speed);
		kinds[kind]++;
		SetTimerEx("PlayStep", 500 + time, false, "dd", _:table, step);
	}
	Check(kinds[A3D_DISC_STEP_DISC] == 2 && kinds[A3D_DISC_STEP_WALL] >= 1, "the shot has a knock and a rebound");
	SetTimer("End", 1000 + time, false);
	return 1;
}

forward PlayStep(DiscTable:tableid, step);
public PlayStep(DiscTable:tableid, step)
{
	new disc, A3D_DISC_STEP:kind, time, Float:x, Float:y, next, other, Float:speed;
	A3D_GetDiscStep(tableid, step, disc, kind, time, x, y, next, other, speed);
	new arrival, Float:toX, Float:toY;
	if (A3D_GetDiscStep(tableid, next, disc, kind, arrival, toX, toY, next, other, speed) && arrival > time)
		MoveObject(ball[disc], toX, toY, TABLE_Z, VectorSize(toX - x, toY - y, 0.0) * 1000.0 / (arrival - time));
}

forward End();
public End()
{
	for (new disc, Float:x, Float:y, Float:seenX, Float:seenY, Float:seenZ; disc < sizeof ball; disc++)
	{
		A3D_GetDiscPosition(table, disc, x, y);
		GetObjectPos(ball[disc], seenX, seenY, seenZ);
		CheckPoint(seenX, seenY, seenZ, x, y, TABLE_Z, 0.02, "an object ends where its disc does");
	}
	Finish();
}
