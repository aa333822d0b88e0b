// A filterscript with /freekick: a football curves round a wall, and comes down 28 m straight ahead. The kick is
// aimed by predicting it.

#define FILTERSCRIPT
#include <open.mp>
#include <a3d>

// The game has no football, so a basketball stands in.
#define BALL_MODEL 2114
#define BALL_RADIUS 0.11
#define WALL_MODEL 1237
#define WALL_DISTANCE 9.15
#define RANGE 28.0
#define ELEVATION 20.0
// Degrees a second about the vertical, which bends the ball to the left.
#define SIDE_SPIN 3600.0

static Physic:ball = INVALID_PHYSIC_ID, Physic:wall = INVALID_PHYSIC_ID, wall_object = INVALID_OBJECT_ID, bool:flying;

static Physic:CreateFootball(Float:x, Float:y, Float:z, world)
{
	new Physic:football = A3D_CreateSphere(BALL_MODEL, BALL_RADIUS, x, y, z, 0.43, world);
	A3D_SetBounce(football, 0.7);
	A3D_SetDamping(football, 0.0, 0.1);
	A3D_SetAirDrag(football, 0.013);
	A3D_SetLift(football, 0.0058);
	A3D_SetRollingResistance(football, 0.1);
	return football;
}

static Clear()
{
	A3D_DestroyObject(ball);
	A3D_DestroyObject(wall);
	DestroyObject(wall_object);
	ball = wall = INVALID_PHYSIC_ID;
	wall_object = INVALID_OBJECT_ID;
}

// `z` is the ground's. Returns the ball. Other scripts can call it with CallRemoteFunction.
forward Physic:TakeFreeKick(Float:x, Float:y, Float:z, Float:heading, world);
public Physic:TakeFreeKick(Float:x, Float:y, Float:z, Float:heading, world)
{
	Clear();
	ball = CreateFootball(x, y, z + BALL_RADIUS, world);

	// Each round turns the kick by as much as it missed, and scales its speed towards the range.
	new Float:aim = heading, Float:speed = 22.0, Float:vx, Float:vy, Float:vz, Float:hitX, Float:hitY, Float:hitZ;
	for (new round = 0; round < 8; round++)
	{
		A3D_GetOffsetPosition(0.0, 0.0, 0.0, ELEVATION, 0.0, aim, 0.0, speed, 0.0, vx, vy, vz);
		if (!A3D_PredictKick(ball, vx, vy, vz, hitX, hitY, hitZ, .spinZ = SIDE_SPIN))
			break;
		aim -= atan2(x - hitX, hitY - y) - heading;
		speed *= floatsqroot(RANGE / (VectorSize(hitX - x, hitY - y, 0.0) + 0.001));
		if (speed > 40.0)
			speed = 40.0;
	}
	A3D_SetVelocity(ball, vx, vy, vz);
	A3D_SetSpin(ball, 0.0, 0.0, SIDE_SPIN);
	flying = true;

	A3D_GetOffsetPosition(x, y, z, 0.0, 0.0, heading, 0.0, WALL_DISTANCE, 0.0, x, y, z);
	wall = A3D_CreateStaticBox(1.5, 0.4, 6.0, x, y, z + 3.0, 0.0, 0.0, heading, world);
	wall_object = CreateObject(WALL_MODEL, x, y, z, 0.0, 0.0, heading);
	return ball;
}

public A3D_OnCollided(Physic:physicid, A3D_HIT:type, hitid, Float:x, Float:y, Float:z, Float:speed)
{
	if (physicid == ball && flying)
	{
		flying = false;
		CallRemoteFunction("OnFreeKickLanded", "fff", x, y, z);
	}
	return 1;
}

public OnFilterScriptExit()
{
	Clear();
	return 1;
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	if (strcmp(cmdtext, "/freekick", true))
		return 0;
	new Float:x, Float:y, Float:z, Float:heading, world = GetPlayerVirtualWorld(playerid);
	GetPlayerPos(playerid, x, y, z);
	GetPlayerFacingAngle(playerid, heading);
	A3D_GetOffsetPosition(x, y, z, 0.0, 0.0, heading, 0.0, 1.5, 0.0, x, y, z);
	if (A3D_FindGround(x, y, z, z, world))
		TakeFreeKick(x, y, z, heading, world);
	return 1;
}
