// A filterscript with a pool table, beside the airstrip at Verdant Meadows.
//
//   /pool            takes you there
//   /rack            sets up the balls
//   /shoot [power]   hits the cue ball the way you face; power runs from 1 to 10
//
// The balls are planar: they keep their height, so the table needs no bed, only cushions, and the pockets are
// zones. The table's sizes are estimates for the game's model; adjust them if the balls look off.

#define FILTERSCRIPT
#include <open.mp>
#include <a3d>

#define TABLE_MODEL 2964
#define TABLE_X 300.0
#define TABLE_Y 2530.0
#define FLOOR_Z 15.8
#define BALL_Z (FLOOR_Z + 0.95)
#define HALF_LENGTH 1.0
#define HALF_WIDTH 0.5
#define BALL_RADIUS 0.038
#define POCKET_RADIUS 0.04
#define SPEED_PER_POWER 0.7
#define REACH 3.0

// The cue ball, then the rack from its tip. The black is in the middle.
static const ball_models[] = {3003, 3002, 2995, 3100, 3101, 3106, 2996, 2997, 3102, 2998, 3103, 3104, 2999, 3000, 3105, 3001};

enum { CUE_BALL = 0 }
enum { EXTRA_NUMBER }

static Physic:balls[sizeof (ball_models)] = {INVALID_PHYSIC_ID, ...}, table;
static shooter = INVALID_PLAYER_ID, potted, bool:rolling;

static PlaceBall(number, Float:along, Float:across)
{
	A3D_DestroyObject(balls[number]);
	new Physic:ball = balls[number] = A3D_CreateSphere(ball_models[number], BALL_RADIUS, TABLE_X + along, TABLE_Y + across, BALL_Z, 0.17);
	A3D_SetExtra(ball, EXTRA_NUMBER, number);
	A3D_SetPlanar(ball);
	A3D_SetFriction(ball, 0.0);
	A3D_SetBounce(ball, 0.96);
	A3D_SetDamping(ball, 0.3, 0.3);
	A3D_SetRollingFriction(ball, 0.2);
	A3D_SetSyncError(ball, 0.01);
	// A player who leans on the table must not push them.
	A3D_SetCollisions(ball, A3D_COLLIDE_OBJECTS | A3D_COLLIDE_STATIC);
}

static Rack()
{
	new number = CUE_BALL, Float:spacing = 2.0 * BALL_RADIUS + 0.001;
	PlaceBall(number++, -HALF_LENGTH / 2.0, 0.0);
	for (new row = 0; row < 5; row++)
		for (new place = 0; place <= row; place++)
			PlaceBall(number++, HALF_LENGTH / 2.0 + row * spacing * 0.866, (place - row / 2.0) * spacing);
	rolling = false;
}

static Shoot(playerid, power)
{
	new Float:heading, Float:speed = clamp(power, 1, 10) * SPEED_PER_POWER;
	GetPlayerFacingAngle(playerid, heading);
	rolling = A3D_SetVelocity(balls[CUE_BALL], -floatsin(heading, degrees) * speed, floatcos(heading, degrees) * speed, 0.0);
	shooter = playerid;
	potted = 0;
}

static EndShotIfStill()
{
	for (new number = 0; number < sizeof (balls); number++)
		if (A3D_IsMoving(balls[number]))
			return;
	if (!rolling)
		return;
	rolling = false;
	new bool:foul = balls[CUE_BALL] == INVALID_PHYSIC_ID;
	if (foul)
		PlaceBall(CUE_BALL, -HALF_LENGTH / 2.0, 0.0);
	SendClientMessage(shooter, -1, "%d potted%s.", potted, foul ? (", and the cue ball") : (""));
	printf("Pool: %d potted%s.", potted, foul ? (", and the cue ball") : (""));
}

public OnFilterScriptInit()
{
	table = CreateObject(TABLE_MODEL, TABLE_X, TABLE_Y, FLOOR_Z, 0.0, 0.0, 0.0);
	new Physic:cushions[4];
	if (A3D_CreateArea(TABLE_X - HALF_LENGTH, TABLE_Y - HALF_WIDTH, TABLE_X + HALF_LENGTH, TABLE_Y + HALF_WIDTH, BALL_Z - 0.1, BALL_Z + 0.1, cushions))
		for (new i = 0; i < sizeof (cushions); i++)
			A3D_SetBounce(cushions[i], 0.8);
	for (new along = -1; along <= 1; along++)
		for (new across = -1; across <= 1; across += 2)
			A3D_CreateZoneSphere(along ? 1.5 * POCKET_RADIUS : POCKET_RADIUS, TABLE_X + along * HALF_LENGTH, TABLE_Y + across * HALF_WIDTH, BALL_Z);
	Rack();
	return 1;
}

public OnFilterScriptExit()
{
	DestroyObject(table);
	return 1;
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	new bool:near = IsPlayerInRangeOfPoint(playerid, REACH, TABLE_X, TABLE_Y, BALL_Z);
	if (!strcmp(cmdtext, "/pool", true))
		SetPlayerPos(playerid, TABLE_X - HALF_LENGTH - 0.6, TABLE_Y, FLOOR_Z + 1.0);
	else if (near && !strcmp(cmdtext, "/rack", true))
		Rack();
	else if (!near || strcmp(cmdtext, "/shoot", true, 6))
		return 0;
	else if (rolling)
		SendClientMessage(playerid, -1, "Wait until the balls are still.");
	else
		Shoot(playerid, cmdtext[6] ? strval(cmdtext[7]) : 5);
	return 1;
}

public A3D_OnEntered(Physic:zoneid, Physic:physicid)
{
	// Other scripts' objects set off a zone too.
	new number = A3D_GetExtra(physicid, EXTRA_NUMBER);
	if (!(0 <= number < sizeof (balls)) || balls[number] != physicid)
		return;
	A3D_DestroyObject(physicid);
	balls[number] = INVALID_PHYSIC_ID;
	if (number != CUE_BALL)
		potted++;
	EndShotIfStill();
}

public A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z)
{
	EndShotIfStill();
}
