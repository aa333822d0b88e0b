// A filterscript that leads a player to their marker on the map. It draws the way on the radar, calls out the
// turns, and finds a new way when they leave it. /gps ends the trip. It needs a map with paths.

#define FILTERSCRIPT
#include <open.mp>
#include <a3d>

#define CALL_OUT_METRES 150.0

// The goal is on the road that is nearest to the marker.
static Float:goal[MAX_PLAYERS][3], Route:routes[MAX_PLAYERS] = {INVALID_ROUTE_ID, ...};

static const TURN_NAMES[A3D_TURN][] = {"Arrive", "Bear left", "Turn left", "Sharp left", "Bear right", "Turn right",
	"Sharp right", "Turn back"};

// Destroying a route takes it off the radar.
static EndTrip(playerid)
{
	A3D_DestroyRoute(routes[playerid]);
	routes[playerid] = INVALID_ROUTE_ID;
}

static A3D_ROUTE:WayOfTravel(playerid)
{
	return IsPlayerInAnyVehicle(playerid) ? A3D_ROUTE_FASTEST : A3D_ROUTE_WALK;
}

static bool:Lead(playerid)
{
	new Float:x, Float:y, Float:z, Float:heading = -1.0;
	GetPlayerPos(playerid, x, y, z);
	if (IsPlayerInAnyVehicle(playerid))
		GetVehicleZAngle(GetPlayerVehicleID(playerid), heading);
	new Route:route = A3D_FindRoute(x, y, z, goal[playerid][0], goal[playerid][1], goal[playerid][2],
		WayOfTravel(playerid), heading);
	// With no answer the old route stays. Shown afresh, it reports again when the player strays further.
	if (A3D_DidQueryFail())
	{
		A3D_ShowRouteForPlayer(playerid, routes[playerid]);
		SendClientMessage(playerid, -1, "The GPS has no signal.");
		return false;
	}
	// The squares that both routes have are not sent again.
	EndTrip(playerid);
	routes[playerid] = route;
	if (A3D_ShowRouteForPlayer(playerid, routes[playerid]))
		return true;
	EndTrip(playerid);
	SendClientMessage(playerid, -1, "There is no way there.");
	return false;
}

public OnPlayerClickMap(playerid, Float:fX, Float:fY, Float:fZ)
{
	// A marker that is far from the player has no height.
	A3D_FindGround(fX, fY, 1000.0, fZ, .depth = 1100.0);
	if (!A3D_GetNearestPathPoint(fX, fY, fZ, goal[playerid][0], goal[playerid][1], goal[playerid][2],
		.type = WayOfTravel(playerid), .reach = 300.0))
		SendClientMessage(playerid, -1, A3D_DidQueryFail() ? ("The GPS has no signal.") : ("There is no road near that place."));
	else if (Lead(playerid))
		SendClientMessage(playerid, -1, "%.0f m, about %.0f s.", A3D_GetRouteLength(routes[playerid]),
			A3D_GetRouteTime(routes[playerid]));
	return 1;
}

public A3D_OnRouteAdvanced(playerid, Route:routeid, Float:remaining, A3D_TURN:turn, Float:turnDistance)
{
	if (turnDistance < CALL_OUT_METRES)
		GameTextForPlayer(playerid, "%s in %.0f m", 2000, 4, TURN_NAMES[turn], turnDistance);
}

public A3D_OnRouteLeft(playerid, Route:routeid, Float:distance)
{
	Lead(playerid);
}

public A3D_OnRouteArrived(playerid, Route:routeid)
{
	GameTextForPlayer(playerid, "You have arrived", 3000, 4);
	EndTrip(playerid);
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	if (strcmp(cmdtext, "/gps", true))
		return 0;
	EndTrip(playerid);
	return 1;
}

public OnPlayerDisconnect(playerid, reason)
{
	EndTrip(playerid);
	return 1;
}
