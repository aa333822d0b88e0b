// A filterscript for a match between two servers, on the airstrip at Verdant Meadows. Load it on both, and give
// both the same `a3d.daemon` and `a3d.space`.
//
// An admin of one server types "kickoff" in its console. That server then owns the pitch, the goals and the
// ball, and its players play towards the east. The other sees the same ball, and plays towards the west. Players
// dribble by running into the ball, and shoot with the fire key. /pitch takes a player there.
//
// Goals are reported only to the script that owns the zones. It writes the score on the ball, as extras, which
// every server can read.

#define FILTERSCRIPT
#include <open.mp>
#include <a3d>

#define CENTRE_X 300.0
#define CENTRE_Y 2500.0
#define GROUND_Z 15.5
#define HALF_LENGTH 20.0
#define HALF_WIDTH 10.0
#define GOAL_WIDTH 7.0
#define GOAL_HEIGHT 2.5
#define GOAL_DEPTH 1.0

#define BALL_MODEL 1598
#define BALL_RADIUS 0.3
#define POST_MODEL 1237
#define KICK_REACH 1.8
#define KICK_SPEED 16.0

// Keys, so that they cannot clash with the extras of other scripts.
#define IS_MATCH_BALL A3D_EXTRA_KEY(0xF00)
#define GOALS_OF(%0) A3D_EXTRA_KEY(0xF01 + (%0))
#define SCORES_FOR A3D_EXTRA_KEY(0xF03)

enum { HOME, AWAY }

static Physic:ball = INVALID_PHYSIC_ID, shown_goals, posts[4];

static Float:GoalLine(team)
{
	return team == HOME ? CENTRE_X + HALF_LENGTH : CENTRE_X - HALF_LENGTH;
}

static CentreBall()
{
	A3D_SetPosition(ball, CENTRE_X, CENTRE_Y, GROUND_Z + 1.0);
	A3D_SetVelocity(ball, 0.0, 0.0, 0.0);
	A3D_SetSpin(ball, 0.0, 0.0, 0.0);
}

static BuildPitch()
{
	new Physic:walls[4], Float:reach = HALF_LENGTH + GOAL_DEPTH;
	A3D_CreateStaticBox(2.0 * reach, 2.0 * HALF_WIDTH, 1.0, CENTRE_X, CENTRE_Y, GROUND_Z - 0.5);
	A3D_CreateArea(CENTRE_X - reach, CENTRE_Y - HALF_WIDTH, CENTRE_X + reach, CENTRE_Y + HALF_WIDTH, GROUND_Z, GROUND_Z + 50.0, walls);
	for (new team = HOME; team <= AWAY; team++)
	{
		new Float:x = GoalLine(team) + (team == HOME ? GOAL_DEPTH : -GOAL_DEPTH) / 2.0;
		A3D_SetExtra(A3D_CreateZone(GOAL_DEPTH, GOAL_WIDTH, GOAL_HEIGHT, x, CENTRE_Y, GROUND_Z + GOAL_HEIGHT / 2.0), SCORES_FOR, team);
	}
}

static KickOff()
{
	static bool:has_pitch;
	if (ball == INVALID_PHYSIC_ID)
	{
		if (!has_pitch)
			BuildPitch();
		has_pitch = true;
		ball = A3D_CreateSphere(BALL_MODEL, BALL_RADIUS, CENTRE_X, CENTRE_Y, GROUND_Z + 1.0, 0.45);
		A3D_SetBounce(ball, 0.6);
		A3D_SetRollingResistance(ball, 0.11);
		A3D_SetSyncError(ball, 0.05);
		A3D_SetExtra(ball, IS_MATCH_BALL, true);
	}
	// On the other server, this starts the match again with the same ball.
	A3D_SetExtra(ball, GOALS_OF(HOME), 0);
	A3D_SetExtra(ball, GOALS_OF(AWAY), 0);
	CentreBall();
}

public OnFilterScriptInit()
{
	for (new i = 0; i < sizeof (posts); i++)
		posts[i] = CreateObject(POST_MODEL, GoalLine(i / 2), CENTRE_Y + (i % 2 - 0.5) * GOAL_WIDTH, GROUND_Z, 0.0, 0.0, 0.0);
	SetTimer("Football_ShowScore", 200, true);
	return 1;
}

public OnFilterScriptExit()
{
	for (new i = 0; i < sizeof (posts); i++)
		DestroyObject(posts[i]);
	return 1;
}

public OnRconCommand(cmd[])
{
	if (strcmp(cmd, "kickoff", true))
		return 0;
	KickOff();
	return 1;
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	if (strcmp(cmdtext, "/pitch", true))
		return 0;
	SetPlayerPos(playerid, CENTRE_X + (A3D_IsForeignObject(ball) ? 5.0 : -5.0), CENTRE_Y, GROUND_Z + 1.0);
	return 1;
}

public OnPlayerKeyStateChange(playerid, KEY:newkeys, KEY:oldkeys)
{
	new Float:x, Float:y, Float:z, Float:heading;
	if (newkeys & ~oldkeys & KEY_FIRE && A3D_GetPosition(ball, x, y, z) && IsPlayerInRangeOfPoint(playerid, KICK_REACH, x, y, z))
	{
		GetPlayerFacingAngle(playerid, heading);
		A3D_SetVelocity(ball, -floatsin(heading, degrees) * KICK_SPEED, floatcos(heading, degrees) * KICK_SPEED, 3.0);
	}
	return 1;
}

public A3D_OnEntered(Physic:zoneid, Physic:physicid)
{
	if (physicid != ball)
		return;
	new key = GOALS_OF(A3D_GetExtra(zoneid, SCORES_FOR));
	A3D_SetExtra(ball, key, A3D_GetExtra(ball, key) + 1);
	CentreBall();
}

forward Football_ShowScore();
public Football_ShowScore()
{
	new home = A3D_GetExtra(ball, GOALS_OF(HOME)), away = A3D_GetExtra(ball, GOALS_OF(AWAY)), host[A3D_MAX_SHARD_NAME];
	if (home + away > shown_goals && A3D_GetObjectOwner(ball, host))
	{
		printf("Goal! %s %d, visitors %d", host, home, away);
		GameTextForAll("GOAL!~n~%d - %d", 3000, 3, home, away);
	}
	shown_goals = home + away;
}

public A3D_OnForeignCreated(Physic:physicid)
{
	if (ball == INVALID_PHYSIC_ID && A3D_HasExtra(physicid, IS_MATCH_BALL))
	{
		ball = physicid;
		print("The match is on.");
	}
}

public A3D_OnForeignDestroyed(Physic:physicid)
{
	if (physicid == ball)
		ball = INVALID_PHYSIC_ID;
}

public A3D_OnObjectLost(Physic:physicid)
{
	if (physicid == ball)
		ball = INVALID_PHYSIC_ID;
}
