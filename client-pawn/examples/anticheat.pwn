// A filterscript that reports shots through walls, hits on a target who was elsewhere, flying, and walking through
// walls. It only reports: lag and the game's own glitches can look like any of these.
//
// a3d must know every object that players can stand on or hide behind: see docs/scripting/solid.md.
// Set "a3d": {"history": 1000} in config.json, so that the first shot can be judged too.

#define FILTERSCRIPT
#include <open.mp>
#include <a3d>

#define SOLID (A3D_COLLIDE_MAP | A3D_COLLIDE_STATIC)

// A game shows others somewhat later than its ping explains. Moments up to this much older are tried too.
#define EXTRA_LAG 200
#define LAG_STEP 50
// Metres by which arms and legs reach out of a player's capsule.
#define LIMBS 0.5

// Slimmer and shorter than a player, so that it clears corners and steps.
#define TRUNK_RADIUS 0.2
#define TRUNK_HEIGHT 1.0
// A way is checked once it is this long. One longer than the second is a teleport.
#define STRIDE 0.5
#define LONGEST_STRIDE 4.0

// Whoever is in the air for this many milliseconds must have dropped this many metres.
#define FLIGHT_TIME 2500
#define FLIGHT_DROP 2.0

enum E_WATCH
{
	Float:lastX,
	Float:lastY,
	Float:lastZ,
	Float:groundedZ,
	groundedAt
}

static watches[MAX_PLAYERS][E_WATCH];

Suspect(playerid, const reason[])
{
	printf("Player %d is suspected of %s.", playerid, reason);
	CallRemoteFunction("OnPlayerSuspected", "is", playerid, reason);
}

// Shots

enum E_VERDICT
{
	VERDICT_FAIR,
	VERDICT_WALL,
	VERDICT_ELSEWHERE
}

E_VERDICT:JudgeShot(playerid, targetid, ago)
{
	new Float:fromX, Float:fromY, Float:fromZ, Float:toX, Float:toY, Float:toZ;
	GetPlayerLastShotVectors(playerid, fromX, fromY, fromZ, toX, toY, toZ);
	new Float:length = VectorSize(toX - fromX, toY - fromY, toZ - fromZ);
	if (length < 1.0)
		return VERDICT_FAIR;
	new Float:alongX = (toX - fromX) / length, Float:alongY = (toY - fromY) / length, Float:alongZ = (toZ - fromZ) / length;

	// The bullet's own line first, then one to each side of it. All go a metre past the reported hit.
	static const Float:sides[] = {0.0, LIMBS, -LIMBS};
	for (new i = 0; i < sizeof (sides); i++)
	{
		new Float:x, Float:y, Float:z, A3D_HIT:type, hitid;
		new bool:hit = A3D_TraceShot(playerid, fromX, fromY, fromZ, toX + alongX + alongY * sides[i], toY + alongY - alongX * sides[i],
			toZ + alongZ, x, y, z, type, hitid, .ago = ago);
		if (A3D_DidQueryFail() || A3D_DidShotLackHistory())
			return VERDICT_FAIR;
		if (!hit)
			continue;
		if ((type == A3D_HIT_PLAYER && hitid == targetid) || (type == A3D_HIT_VEHICLE && hitid == GetPlayerVehicleID(targetid)))
			return VERDICT_FAIR;
		if (i > 0 || VectorSize(x - fromX, y - fromY, z - fromZ) > length - LIMBS)
			continue;
		// Whatever else was in the way is only roughly the shape that players see, so the bullet may have passed it.
		return type == A3D_HIT_MAP || type == A3D_HIT_STATIC ? VERDICT_WALL : VERDICT_FAIR;
	}
	return VERDICT_ELSEWHERE;
}

public OnPlayerWeaponShot(playerid, WEAPON:weaponid, BULLET_HIT_TYPE:hittype, hitid, Float:fX, Float:fY, Float:fZ)
{
	if (hittype != BULLET_HIT_TYPE_PLAYER)
		return 1;
	new E_VERDICT:verdict = VERDICT_FAIR;
	for (new extra = 0; extra <= EXTRA_LAG; extra += LAG_STEP)
	{
		verdict = JudgeShot(playerid, hitid, GetPlayerPing(playerid) + extra);
		if (verdict == VERDICT_FAIR)
			return 1;
	}
	Suspect(playerid, verdict == VERDICT_WALL ? ("shooting through a wall") : ("hitting one who was elsewhere"));
	return 1;
}

// Movement

CheckWay(playerid, Float:x, Float:y, Float:z)
{
	new Float:way = VectorSize(x - watches[playerid][lastX], y - watches[playerid][lastY], z - watches[playerid][lastZ]);
	if (way < STRIDE)
		return;
	new world = GetPlayerVirtualWorld(playerid), interior = GetPlayerInterior(playerid), Float:unused;
	if (way > LONGEST_STRIDE)
	{
		if (A3D_IsPointInsideSolid(x, y, z, .worldid = world, .interiorid = interior))
			Suspect(playerid, "hiding in a wall");
	}
	else if (A3D_SweepCapsule(TRUNK_RADIUS, TRUNK_HEIGHT, watches[playerid][lastX], watches[playerid][lastY], watches[playerid][lastZ],
		x, y, z, unused, unused, unused, .worldid = world, .flags = SOLID, .interiorid = interior))
	{
		Suspect(playerid, "walking through a wall");
	}
	watches[playerid][lastX] = x;
	watches[playerid][lastY] = y;
	watches[playerid][lastZ] = z;
}

public OnPlayerUpdate(playerid)
{
	new Float:x, Float:y, Float:z;
	if (GetPlayerState(playerid) == PLAYER_STATE_ONFOOT && GetPlayerPos(playerid, x, y, z))
		CheckWay(playerid, x, y, z);
	return 1;
}

bool:MayBeWhereTheyAre(playerid, Float:x, Float:y, Float:z)
{
	return GetPlayerState(playerid) != PLAYER_STATE_ONFOOT || GetPlayerSpecialAction(playerid) == SPECIAL_ACTION_USEJETPACK ||
		GetPlayerSurfingVehicleID(playerid) != INVALID_VEHICLE_ID || A3D_IsPointInWater(x, y, z - 1.0) ||
		A3D_IsPlayerStanding(playerid, .tolerance = 1.0) || A3D_DidQueryFail();
}

forward CheckFlight();
public CheckFlight()
{
	// With no map there is nothing to stand on.
	new now = GetTickCount(), bool:judges = A3D_IsMapLoaded();
	for (new playerid = 0; playerid < MAX_PLAYERS; playerid++)
	{
		new Float:x, Float:y, Float:z;
		if (!IsPlayerConnected(playerid) || !GetPlayerPos(playerid, x, y, z))
			continue;
		if (judges && watches[playerid][groundedAt] && !MayBeWhereTheyAre(playerid, x, y, z) && z > watches[playerid][groundedZ] - FLIGHT_DROP)
		{
			if (now - watches[playerid][groundedAt] < FLIGHT_TIME)
				continue;
			Suspect(playerid, "flying");
		}
		watches[playerid][groundedAt] = now;
		watches[playerid][groundedZ] = z;
	}
}

public OnPlayerConnect(playerid)
{
	static const fresh[E_WATCH];
	watches[playerid] = fresh;
	return 1;
}

public OnFilterScriptInit()
{
	SetTimer("CheckFlight", 250, true);
	return 1;
}
