// Routes along the game's roads and footpaths. a3d.inc includes this file, and docs/scripting/routes.md describes it.

#if defined _INC_A3D_ROUTES
	#endinput
#endif
#define _INC_A3D_ROUTES

#define INVALID_ROUTE_ID (Route:-1)

enum A3D_ROUTE
{
	A3D_ROUTE_FASTEST,
	A3D_ROUTE_SHORTEST,
	A3D_ROUTE_ANY_WAY,
	A3D_ROUTE_TRAFFIC,
	A3D_ROUTE_BOAT,
	A3D_ROUTE_WALK
}

enum A3D_TURN
{
	A3D_TURN_NONE,
	A3D_TURN_SLIGHT_LEFT,
	A3D_TURN_LEFT,
	A3D_TURN_SHARP_LEFT,
	A3D_TURN_SLIGHT_RIGHT,
	A3D_TURN_RIGHT,
	A3D_TURN_SHARP_RIGHT,
	A3D_TURN_BACK
}

native Route:A3D_FindRoute(Float:fromX, Float:fromY, Float:fromZ, Float:toX, Float:toY, Float:toZ, A3D_ROUTE:type = A3D_ROUTE_FASTEST, Float:heading = -1.0, Float:reach = 300.0);
native bool:A3D_MeasureRoute(Float:fromX, Float:fromY, Float:fromZ, Float:toX, Float:toY, Float:toZ, &Float:length, &Float:time, A3D_ROUTE:type = A3D_ROUTE_FASTEST, Float:heading = -1.0, Float:reach = 300.0);
native A3D_FindNearestByRoute(Float:x, Float:y, Float:z, const Float:targetX[], const Float:targetY[], const Float:targetZ[], count = sizeof (targetX), A3D_ROUTE:type = A3D_ROUTE_FASTEST, Float:heading = -1.0, Float:reach = 300.0);
native bool:A3D_GetNearestPathPoint(Float:x, Float:y, Float:z, &Float:pathX, &Float:pathY, &Float:pathZ, &Float:angle = 0.0, A3D_ROUTE:type = A3D_ROUTE_FASTEST, Float:reach = 100.0);

native bool:A3D_DestroyRoute(Route:routeid);
native bool:A3D_IsValidRoute(Route:routeid);
native Float:A3D_GetRouteLength(Route:routeid);
native Float:A3D_GetRouteTime(Route:routeid);
native A3D_GetRoutePointCount(Route:routeid);
native bool:A3D_GetRoutePoint(Route:routeid, index, &Float:x, &Float:y, &Float:z);
native A3D_GetRoutePoints(Route:routeid, Float:x[], Float:y[], Float:z[], start = 0, size = sizeof (x));
native A3D_GetRouteTurnCount(Route:routeid);
native A3D_TURN:A3D_GetRouteTurn(Route:routeid, index, &Float:x, &Float:y, &Float:z, &Float:distance = 0.0);
native bool:A3D_GetRouteProgress(Route:routeid, Float:x, Float:y, Float:z, &Float:remaining, &Float:away = 0.0, &next = 0, &A3D_TURN:turn = A3D_TURN_NONE, &Float:turnDistance = 0.0);

native bool:A3D_ShowRouteForPlayer(playerid, Route:routeid, colour = 0x9966FFFF, Float:width = 8.0, squares = 128);
native bool:A3D_HideRouteForPlayer(playerid);
native Route:A3D_GetPlayerRoute(playerid);

forward A3D_OnRouteArrived(playerid, Route:routeid);
forward A3D_OnRouteLeft(playerid, Route:routeid, Float:distance);
forward A3D_OnRouteAdvanced(playerid, Route:routeid, Float:remaining, A3D_TURN:turn, Float:turnDistance);
