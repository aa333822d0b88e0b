// A filterscript with /bowl: ten pins stand up 18 m ahead, a ball rolls at them, and the fallen are counted.

#define FILTERSCRIPT
#include <open.mp>
#include <a3d>

// The game has no pins and no bowling ball, so bottles and a basketball stand in.
#define PIN_MODEL 344
#define BALL_MODEL 2114
#define PIN_RADIUS 0.05
#define PIN_HEIGHT 0.38
#define PIN_PITCH 0.305
#define BALL_RADIUS 0.108
#define LANE_LENGTH 18.3
#define BALL_SPEED 8.5
// To the right of the head pin.
#define POCKET 0.06

// The pins, the ball and the lane.
static Physic:bodies[12] = {INVALID_PHYSIC_ID, ...}, timer;

static Clear()
{
	KillTimer(timer);
	for (new i = 0; i < sizeof (bodies); i++)
	{
		A3D_DestroyObject(bodies[i]);
		bodies[i] = INVALID_PHYSIC_ID;
	}
}

// The lane is level, with its top at `z`. Other scripts can call this with CallRemoteFunction.
forward Bowl(Float:x, Float:y, Float:z, Float:heading, world);
public Bowl(Float:x, Float:y, Float:z, Float:heading, world)
{
	Clear();
	new Float:atX, Float:atY, Float:atZ, count;
	for (new row = 0; row < 4; row++)
	{
		for (new place = 0; place <= row; place++)
		{
			A3D_GetOffsetPosition(x, y, z, 0.0, 0.0, heading, (place - row / 2.0) * PIN_PITCH, LANE_LENGTH + row * 0.866 * PIN_PITCH, PIN_HEIGHT / 2.0, atX, atY, atZ);
			new Physic:pin = bodies[count++] = A3D_CreateCylinder(PIN_MODEL, PIN_RADIUS, PIN_HEIGHT, atX, atY, atZ, .mass = 1.55, .worldid = world);
			A3D_SetBounce(pin, 0.7);
			A3D_SetRollingResistance(pin, 0.03);
		}
	}

	A3D_GetOffsetPosition(x, y, z, 0.0, 0.0, heading, POCKET, 0.0, BALL_RADIUS, atX, atY, atZ);
	new Physic:ball = bodies[count++] = A3D_CreateSphere(BALL_MODEL, BALL_RADIUS, atX, atY, atZ, 7.0, world);
	A3D_SetBounce(ball, 0.7);
	A3D_SetDamping(ball, 0.0, 0.0);
	A3D_SetRollingResistance(ball, 0.005);
	A3D_GetOffsetPosition(0.0, 0.0, 0.0, 0.0, 0.0, heading, 0.0, BALL_SPEED, 0.0, atX, atY, atZ);
	A3D_SetVelocity(ball, atX, atY, 0.0);

	A3D_GetOffsetPosition(x, y, z, 0.0, 0.0, heading, 0.0, 10.0, -0.1, atX, atY, atZ);
	bodies[count] = A3D_CreateStaticBox(1.5, 21.0, 0.2, atX, atY, atZ, 0.0, 0.0, heading, world);
	timer = SetTimerEx("Bowling_Count", 5000, false, "f", z);
}

forward Bowling_Count(Float:lane);
public Bowling_Count(Float:lane)
{
	new fallen, Float:x, Float:y, Float:z;
	for (new i = 0; i < 10; i++)
		if (A3D_GetPosition(bodies[i], x, y, z) && z < lane + PIN_HEIGHT / 3.0)
			fallen++;
	GameTextForAll("%d down", 2000, 3, fallen);
	CallRemoteFunction("OnPinsCounted", "i", fallen);
}

public OnFilterScriptExit()
{
	Clear();
	return 1;
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	if (strcmp(cmdtext, "/bowl", true))
		return 0;
	new Float:x, Float:y, Float:z, Float:heading;
	GetPlayerPos(playerid, x, y, z);
	GetPlayerFacingAngle(playerid, heading);
	A3D_GetOffsetPosition(x, y, z, 0.0, 0.0, heading, 0.0, 1.5, -0.9, x, y, z);
	Bowl(x, y, z, heading, GetPlayerVirtualWorld(playerid));
	return 1;
}
