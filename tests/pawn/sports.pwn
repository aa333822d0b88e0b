// The examples' free kick and bowling, predictions against real flights, and blasts; all far from the origin.

#include <check>
#include <a3d>

#define FAR 2900.0

static Physic:football, Physic:golf, Float:golfX, Float:golfY, waiting = 3;

main() {}

static Done()
{
	if (--waiting == 0)
		Finish();
}

static Float:SpeedOf(Physic:body)
{
	new Float:x, Float:y, Float:z;
	A3D_GetVelocity(body, x, y, z);
	return VectorSize(x, y, z);
}

static TryBlasts()
{
	new Float:x = FAR - 100.0;
	A3D_CreateStaticBox(0.2, 9.0, 9.0, x - 1.0, FAR, 0.0);
	new Physic:knife = A3D_CreateObject(335, x + 1.0, FAR, 0.2);
	new Physic:open = A3D_CreateBox(-1, 0.5, 0.5, 0.5, x, FAR + 2.0, 0.25, .mass = 10.0);
	new Physic:hidden = A3D_CreateBox(-1, 0.5, 0.5, 0.5, x - 2.0, FAR, 0.25, .mass = 10.0);
	CheckEqual(A3D_CreateBlast(x, FAR, 0.0, 8.0, 120.0), 2, "a blast on the ground pushes the two in the open");
	CheckNear(SpeedOf(knife), 30.0, 0.01, "the knife gains no more than the limit");
	CheckNear(SpeedOf(open), 12.0 * (1.0 - VectorSize(0.0, 2.0, 0.25) / 8.0), 0.01, "the crate gets its whole impulse");
	CheckNear(SpeedOf(hidden), 0.0, 0.001, "the wall gives cover");
	CheckEqual(A3D_CreateBlast(x, FAR, 0.0, 8.0, 1.0, .cover = false), 3, "without cover all are pushed");
	CheckEqual(A3D_CreateBlast(x, FAR, 0.0, 8.0, 1.0, -1.0), 0, "a negative limit does nothing");
	CheckEqual(A3D_CreateBlast(x, FAR, 500.0, 8.0, 1.0), 0, "a blast may reach nothing");
	Check(!A3D_DidQueryFail(), "which is no failure");
}

public OnGameModeInit()
{
	new Physic:ground = A3D_CreateStaticBox(900.0, 900.0, 2.0, FAR, FAR, -1.0), Float:x, Float:y, Float:z, Float:seconds;
	Check(!A3D_PredictLanding(ground, x, y, z), "a static does not fly");
	Check(!A3D_PredictThrow(12345, FAR, FAR, 9.0, 0.0, 0.0, 0.0, x, y, z), "nor does a model with no shape");
	TryBlasts();

	Check(A3D_PredictThrow(1974, FAR + 50.0, FAR, 0.03, 0.0, 45.0, 9.0, golfX, golfY, z, seconds, .spinX = 15000.0), "a drive is predicted");
	golf = A3D_CreateObject(1974, FAR + 50.0, FAR, 0.03);
	A3D_SetVelocity(golf, 0.0, 45.0, 9.0);
	A3D_SetSpin(golf, 15000.0, 0.0, 0.0);
	Check(A3D_PredictLanding(golf, x, y, z) && floatabs(y - golfY) < 0.01, "the body's prediction is its model's");
	Check(seconds > 1.5 * 2.0 * 9.0 / 9.81, "backspin holds it up for longer than a stone");

	football = Physic:CallRemoteFunction("TakeFreeKick", "ffffi", FAR, FAR, 0.0, 90.0, -1);
	A3D_GetVelocity(football, x, y, z);
	Check(y > 2.0, "the free kick starts well to the right");
	CallRemoteFunction("Bowl", "ffffi", FAR - 50.0, FAR + 50.0, 1.0, 200.0, -1);
	return 1;
}

public A3D_OnCollided(Physic:physicid, A3D_HIT:type, hitid, Float:x, Float:y, Float:z, Float:speed)
{
	if (physicid == golf)
	{
		golf = INVALID_PHYSIC_ID;
		CheckPoint(x, y, z, golfX, golfY, 0.0, 0.01 * (golfY - FAR), "the drive lands as predicted");
		Done();
	}
	return 1;
}

forward OnFreeKickLanded(Float:x, Float:y, Float:z);
public OnFreeKickLanded(Float:x, Float:y, Float:z)
{
	CheckPoint(x, y, z, FAR - 28.0, FAR, 0.0, 0.28, "the free kick comes down straight behind the wall");
	Done();
}

forward OnPinsCounted(fallen);
public OnPinsCounted(fallen)
{
	printf("%d pins fell", fallen);
	Check(fallen >= 5, "a ball in the pocket fells half of the pins at least");
	Done();
}
