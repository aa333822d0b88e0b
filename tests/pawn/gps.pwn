// A driver follows the example's route, misses the turn, comes back and arrives. See gps.py.

#include <check>
#include <3DAndreas>

static driver, car, own_zone, stage, bystander, Route:own_route, advanced, left, arrived;

main() {}

// How many gang zones the player has, and whether one of them covers that point.
static CountZones(playerid, Float:x = 0.0, Float:y = 0.0, &bool:covered = false)
{
	new count, Float:minX, Float:minY, Float:maxX, Float:maxY;
	covered = false;
	for (new zone; zone < 1024; zone++)
	{
		if (!PlayerGangZoneGetPos(playerid, zone, minX, minY, maxX, maxY) || !IsPlayerGangZoneVisible(playerid, zone))
			continue;
		count++;
		covered |= minX <= x <= maxX && minY <= y <= maxY;
	}
	return count;
}

static bool:IsDrawn(Float:x, Float:y)
{
	new bool:covered;
	CountZones(driver, x, y, covered);
	return covered;
}

static DriveTo(Float:x, Float:y)
{
	NPC_SetPos(driver, x, y, 1.0);
}

public OnGameModeInit()
{
	NPC_Spawn(driver = NPC_Create("Driver"));
	NPC_Spawn(bystander = NPC_Create("Bystander"));
	car = CreateVehicle(411, -30.0, -30.0, 1.0, 270.0, 1, 1, -1);
	NPC_PutInVehicle(driver, car, 0);
	NPC_SetPos(bystander, 300.0, -30.0, 1.0);
	SetTimer("Next", 700, true);
	return 1;
}

public A3D_OnRouteAdvanced(playerid, Route:routeid, Float:remaining, A3D_TURN:turn, Float:turnDistance)
{
	Check(playerid == bystander && routeid == own_route, "only the script that found a route hears of it");
	if (advanced++ == 0)
		Check(floatabs(remaining - 100.0) < 0.01 && turn == A3D_TURN_NONE && turnDistance == remaining, "what is left");
}

public A3D_OnRouteLeft(playerid, Route:routeid, Float:distance)
{
	left++;
	CheckNear(distance, 50.01, 0.01, "how far off it is");
}

public A3D_OnRouteArrived(playerid, Route:routeid)
{
	arrived++;
}

forward Next();
public Next()
{
	switch (stage++)
	{
	case 0:
	{
		PlayerGangZoneShow(driver, own_zone = CreatePlayerGangZone(driver, -2000.0, 0.0, -1990.0, 10.0), -1);
		CallRemoteFunction("OnPlayerClickMap", "ifff", driver, 20.0, 302.0, 0.0);
		own_route = A3D_FindRoute(300.0, -30.0, 0.0, 400.0, -30.0, 0.0);
		Check(A3D_ShowRouteForPlayer(bystander, own_route, .colour = 0xFF0000AA, .width = 30.0), "a route is shown");
	}
	case 1:
	{
		CheckNear(A3D_GetRouteLength(A3D_GetPlayerRoute(driver)), 362.0, 0.01, "the way to the marker");
		CheckEqual(CountZones(driver), 1 + 46, "a square for every 8 m");
		Check(IsDrawn(-27.0, -30.0) && IsDrawn(0.0, 100.0) && IsDrawn(0.0, 302.0) && !IsDrawn(50.0, -30.0), "on the road");
		Check(CountZones(bystander) == 4 && PlayerGangZoneGetColour(bystander, 0) == 0xFF0000AA, "the width and the colour");
		DriveTo(100.0, -30.0);
		NPC_SetPos(bystander, 350.0, 20.0, 1.0);
	}
	case 2:
	{
		Check(IsDrawn(50.0, -30.0) && IsDrawn(0.0, 100.0) && !IsDrawn(-27.0, -30.0), "a new way after a missed turn");
		DriveTo(0.0, 200.0);
		NPC_SetPos(bystander, 390.0, -30.0, 1.0);
	}
	case 3:
	{
		Check(CountZones(driver) == 1 + 13 && !IsDrawn(0.0, 100.0), "what lies behind is taken off");
		Check(advanced > 0 && left == 1 && arrived == 1, "each callback came");
		Check(A3D_HideRouteForPlayer(bystander) && A3D_IsValidRoute(own_route), "a route is hidden");
		DriveTo(0.0, 295.0);
	}
	case 4:
	{
		Check(A3D_GetPlayerRoute(driver) == INVALID_ROUTE_ID && CountZones(bystander) == 0, "the trips are over");
		Check(CountZones(driver) == 1 && IsValidPlayerGangZone(driver, own_zone), "only the script's own zone is left");
		CallRemoteFunction("OnPlayerClickMap", "ifff", driver, 800.0, -30.0, 0.0);
		CallRemoteFunction("OnPlayerClickMap", "ifff", bystander, 5000.0, 5000.0, 0.0);
	}
	case 5:
	{
		Check(IsDrawn(800.0, -30.0) && CountZones(driver) <= 1 + 128, "a long way is drawn to its end");
		Check(A3D_GetPlayerRoute(bystander) == INVALID_ROUTE_ID, "there is no way to the open sea");
		SendRconCommand("unloadfs gps");
	}
	case 6:
	{
		CheckEqual(CountZones(driver), 1, "a route goes with its script");
		Finish();
	}
	}
}
