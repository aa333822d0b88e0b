// # Routes
//
// A **route** is the best way along the game's roads, boat lanes or footpaths. [Routes](../routes.md) says how it is chosen,
// and what the map must have.

#if defined _INC_A3D_ROUTES
	#endinput
#endif
#define _INC_A3D_ROUTES

// ## Finding
//
// These wait for the daemon. `A3D_DidQueryFail` tells "no answer" from "no route".

/**
 * <summary>What `A3D_FindRoute` gives when it fails.</summary>
 */
#define INVALID_ROUTE_ID (Route:-1)

/**
 * <summary>Which paths a route may use, and what makes one the best.</summary>
 */
enum A3D_ROUTE
{
	A3D_ROUTE_FASTEST,  // Roads, obeying one-way streets. The least time.
	A3D_ROUTE_SHORTEST, // The same roads. The least length, with 100 m for each turn back.
	A3D_ROUTE_ANY_WAY,  // Roads, in either direction. The least time.
	A3D_ROUTE_TRAFFIC,  // As the fastest, but only on roads where the game has traffic.
	A3D_ROUTE_BOAT,     // Boat lanes. The least time.
	A3D_ROUTE_WALK      // Footpaths, roads and the navigation mesh. It shuns roads a little.
}

/**
 * <summary>Finds the best route between two places, and keeps it. It waits for the daemon.</summary>
 * <param name="fromX, fromY, fromZ">The start.</param>
 * <param name="toX, toY, toZ">The goal.</param>
 * <param name="type">An `A3D_ROUTE`.</param>
 * <param name="heading">
 * A vehicle's Z angle, or negative for none. Setting off more than 107.5 degrees from it counts as turning back. Boats and
 * walks ignore it.
 * </param>
 * <param name="reach">Metres, above 0: how far each end may be from a path.</param>
 * <returns>
 * The route. `INVALID_ROUTE_ID` if the map has no paths, an end is out of reach, nothing joins the two, or at a
 * [limit](../routes.md#limits).
 * </returns>
 * <remarks>
 * Any script may use the route. It lasts until `A3D_DestroyRoute`, or until the script that found it unloads.
 * </remarks>
 * <example>new Route:route = A3D_FindRoute(x, y, z, -1985.0, 138.0, 27.0);</example>
 */
native Route:A3D_FindRoute(Float:fromX, Float:fromY, Float:fromZ, Float:toX, Float:toY, Float:toZ, A3D_ROUTE:type = A3D_ROUTE_FASTEST, Float:heading = -1.0, Float:reach = 300.0);

/**
 * <summary>Gives the length and the time of the best route, without keeping it. It waits for the daemon.</summary>
 * <param name="fromX, fromY, fromZ">The start.</param>
 * <param name="toX, toY, toZ">The goal.</param>
 * <param name="length">Receives metres.</param>
 * <param name="time">Receives seconds.</param>
 * <param name="type, heading, reach">As for `A3D_FindRoute`.</param>
 * <returns>`false` if there is no route.</returns>
 * <example>
 * new Float:length, Float:time;
 * if (A3D_MeasureRoute(x, y, z, -1985.0, 138.0, 27.0, length, time))
 *     GivePlayerMoney(playerid, -floatround(length / 100.0));
 * </example>
 */
native bool:A3D_MeasureRoute(Float:fromX, Float:fromY, Float:fromZ, Float:toX, Float:toY, Float:toZ, &Float:length, &Float:time, A3D_ROUTE:type = A3D_ROUTE_FASTEST, Float:heading = -1.0, Float:reach = 300.0);

/**
 * <summary>Picks the target with the best route to it, such as the nearest hospital. It waits for the daemon.</summary>
 * <param name="x, y, z">The start.</param>
 * <param name="targetX, targetY, targetZ">The targets. One that is out of reach or not finite is passed over.</param>
 * <param name="count">How many targets there are, up to 1,024.</param>
 * <param name="type, heading, reach">As for `A3D_FindRoute`.</param>
 * <returns>Its index, the lowest of equals. -1 if none can be reached.</returns>
 * <remarks>It does not use the navigation mesh.</remarks>
 * <example>
 * new const Float:xs[] = {1177.0, 2034.0}, Float:ys[] = {-1323.0, -1404.0}, Float:zs[] = {14.0, 17.0};
 * new hospital = A3D_FindNearestByRoute(x, y, z, xs, ys, zs);
 * </example>
 */
native A3D_FindNearestByRoute(Float:x, Float:y, Float:z, const Float:targetX[], const Float:targetY[], const Float:targetZ[], count = sizeof (targetX), A3D_ROUTE:type = A3D_ROUTE_FASTEST, Float:heading = -1.0, Float:reach = 300.0);

/**
 * <summary>Finds the nearest point on a road, a boat lane or a footpath. It waits for the daemon.</summary>
 * <param name="x, y, z">Where to look from.</param>
 * <param name="pathX, pathY, pathZ">Receive the point.</param>
 * <param name="angle">Receives the path's heading as a Z angle, with the traffic if it is one-way.</param>
 * <param name="type">An `A3D_ROUTE`: only the paths that it uses count.</param>
 * <param name="reach">Metres, above 0.</param>
 * <returns>`false` if there is none within reach.</returns>
 * <example>
 * new Float:angle;
 * if (A3D_GetNearestPathPoint(x, y, z, x, y, z, angle))
 *     CreateVehicle(420, x, y, z + 1.0, angle, -1, -1, -1);
 * </example>
 */
native bool:A3D_GetNearestPathPoint(Float:x, Float:y, Float:z, &Float:pathX, &Float:pathY, &Float:pathZ, &Float:angle = 0.0, A3D_ROUTE:type = A3D_ROUTE_FASTEST, Float:reach = 100.0);

// ## Reading
//
// Routes are kept in the server, so these need no daemon, and a route outlasts a restart or a reload of it. Ids count from
// 0, and the one freed last is used first.

/**
 * <summary>What a driver does at a fork.</summary>
 * <remarks>
 * A fork has the angle between the last 12 m before it and the first 12 m after. Forks within 25 m of the first of them
 * add up to one turn.
 * </remarks>
 */
enum A3D_TURN
{
	A3D_TURN_NONE,         // Under 25 degrees
	A3D_TURN_SLIGHT_LEFT,  // Under 60
	A3D_TURN_LEFT,         // Under 120
	A3D_TURN_SHARP_LEFT,   // Under 160
	A3D_TURN_SLIGHT_RIGHT, // Under 60
	A3D_TURN_RIGHT,        // Under 120
	A3D_TURN_SHARP_RIGHT,  // Under 160
	A3D_TURN_BACK          // More; or at point 0, for a start against the heading
}

/**
 * <summary>Frees a route and its id, and takes it off every radar.</summary>
 * <param name="routeid">A route.</param>
 * <returns>`false` for an unknown id. Nothing is logged, so there is no need to check first.</returns>
 * <example>A3D_DestroyRoute(A3D_GetPlayerRoute(playerid));</example>
 */
native bool:A3D_DestroyRoute(Route:routeid);

/**
 * <summary>Tells whether a route exists.</summary>
 * <param name="routeid">Any id.</param>
 * <returns>`true` if it is in use.</returns>
 * <example>
 * if (!A3D_IsValidRoute(A3D_GetPlayerRoute(playerid)))
 *     return SendClientMessage(playerid, -1, "Mark a place first.");
 * </example>
 */
native bool:A3D_IsValidRoute(Route:routeid);

/**
 * <summary>Gives the length of a route.</summary>
 * <param name="routeid">A route.</param>
 * <returns>Metres; 0.0 for an unknown id.</returns>
 * <example>printf("%.0f m", A3D_GetRouteLength(A3D_GetPlayerRoute(playerid)));</example>
 */
native Float:A3D_GetRouteLength(Route:routeid);

/**
 * <summary>Gives how long a route takes, with its turns.</summary>
 * <param name="routeid">A route.</param>
 * <returns>Seconds, at [fixed speeds](../routes.md#how-the-best-is-chosen); 0.0 for an unknown id.</returns>
 * <example>printf("%.0f s", A3D_GetRouteTime(A3D_GetPlayerRoute(playerid)));</example>
 */
native Float:A3D_GetRouteTime(Route:routeid);

/**
 * <summary>Counts the points of a route.</summary>
 * <param name="routeid">A route.</param>
 * <returns>1 or more; 0 for an unknown id.</returns>
 * <remarks>
 * They are its start on the paths, every node that it passes, and its end on the paths. Over the navigation mesh they are
 * its corners.
 * </remarks>
 * <example>new last = A3D_GetRoutePointCount(A3D_GetPlayerRoute(playerid)) - 1;</example>
 */
native A3D_GetRoutePointCount(Route:routeid);

/**
 * <summary>Gives one point of a route.</summary>
 * <param name="routeid">A route.</param>
 * <param name="index">From 0.</param>
 * <param name="x, y, z">Receive the point. It lies on the middle of the road, and not in a lane.</param>
 * <returns>`false` for an unknown id or index.</returns>
 * <example>
 * if (A3D_GetRoutePoint(A3D_GetPlayerRoute(playerid), 0, x, y, z))
 *     SetPlayerCheckpoint(playerid, x, y, z, 4.0);
 * </example>
 */
native bool:A3D_GetRoutePoint(Route:routeid, index, &Float:x, &Float:y, &Float:z);

/**
 * <summary>Copies the points of a route.</summary>
 * <param name="routeid">A route.</param>
 * <param name="x, y, z">Receive the points.</param>
 * <param name="start">The index of the first to copy.</param>
 * <param name="size">The size of each array.</param>
 * <returns>How many were copied; 0 for an unknown id, or a `start` past the end.</returns>
 * <example>
 * new Float:xs[64], Float:ys[64], Float:zs[64];
 * new count = A3D_GetRoutePoints(A3D_GetPlayerRoute(playerid), xs, ys, zs);
 * </example>
 */
native A3D_GetRoutePoints(Route:routeid, Float:x[], Float:y[], Float:z[], start = 0, size = sizeof (x));

/**
 * <summary>Counts the turns of a route.</summary>
 * <param name="routeid">A route.</param>
 * <returns>The count; 0 for an unknown id.</returns>
 * <example>printf("%d turns", A3D_GetRouteTurnCount(A3D_GetPlayerRoute(playerid)));</example>
 */
native A3D_GetRouteTurnCount(Route:routeid);

/**
 * <summary>Gives one turn of a route.</summary>
 * <param name="routeid">A route.</param>
 * <param name="index">From 0.</param>
 * <param name="x, y, z">Receive its junction.</param>
 * <param name="distance">Receives the metres from the start of the route.</param>
 * <returns>An `A3D_TURN`; `A3D_TURN_NONE` for an unknown id or index.</returns>
 * <example>
 * if (A3D_GetRouteTurn(A3D_GetPlayerRoute(playerid), 0, x, y, z) == A3D_TURN_BACK)
 *     SendClientMessage(playerid, -1, "Turn round.");
 * </example>
 */
native A3D_TURN:A3D_GetRouteTurn(Route:routeid, index, &Float:x, &Float:y, &Float:z, &Float:distance = 0.0);

/**
 * <summary>Tells where a position is on a route.</summary>
 * <param name="routeid">A route.</param>
 * <param name="x, y, z">The position.</param>
 * <param name="remaining">Receives the metres to the end.</param>
 * <param name="away">Receives the metres between the position and the route.</param>
 * <param name="next">Receives the index of the point ahead.</param>
 * <param name="turn">Receives the next turn, or `A3D_TURN_NONE`.</param>
 * <param name="turnDistance">Receives the metres to it, or to the end if there is none.</param>
 * <returns>`false` for an unknown id.</returns>
 * <remarks>
 * The route remembers the answer and prefers the part near it, so a road that is driven twice is told apart.
 * </remarks>
 * <example>
 * new Float:remaining;
 * A3D_GetRouteProgress(A3D_GetPlayerRoute(playerid), x, y, z, remaining);
 * </example>
 */
native bool:A3D_GetRouteProgress(Route:routeid, Float:x, Float:y, Float:z, &Float:remaining, &Float:away = 0.0, &next = 0, &A3D_TURN:turn = A3D_TURN_NONE, &Float:turnDistance = 0.0);

// ## Showing
//
// A route [shows on a player's radar](../routes.md#showing-a-route) as a line of squares, from where they are to its end.

/**
 * <summary>Shows a route on a player's radar, in place of any other. It appears from the next tick on.</summary>
 * <param name="playerid">A player.</param>
 * <param name="routeid">A route.</param>
 * <param name="colour">RGBA.</param>
 * <param name="width">Of a square, in metres, above 0. Squares lie that far apart.</param>
 * <param name="squares">
 * The most to use, above 0. More than 512 count as 512. If the route needs more, half of them draw the part ahead, and the
 * others are dots along the rest.
 * </param>
 * <returns>`false` for an unknown player or route, and for an NPC unless the setting `show_to_npcs` is on.</returns>
 * <remarks>Showing a route again starts its callbacks afresh.</remarks>
 * <example>
 * new Route:route = A3D_FindRoute(x, y, z, -1985.0, 138.0, 27.0);
 * A3D_ShowRouteForPlayer(playerid, route);
 * </example>
 */
native bool:A3D_ShowRouteForPlayer(playerid, Route:routeid, colour = 0x9966FFFF, Float:width = 8.0, squares = 128);

/**
 * <summary>Takes the route off a player's radar. The route itself stays.</summary>
 * <param name="playerid">A player.</param>
 * <returns>`false` if none was shown.</returns>
 * <example>A3D_HideRouteForPlayer(playerid);</example>
 */
native bool:A3D_HideRouteForPlayer(playerid);

/**
 * <summary>Gives the route that a player is shown.</summary>
 * <param name="playerid">A player.</param>
 * <returns>The route, or `INVALID_ROUTE_ID`.</returns>
 * <example>new Route:route = A3D_GetPlayerRoute(playerid);</example>
 */
native Route:A3D_GetPlayerRoute(playerid);

// ## Callbacks
//
// Every 0.2 s each shown route follows its player, in any state and world. Then the first of these that applies goes to the
// script that found the route.

/**
 * <summary>
 * A player has at most 15 m left, and is within 30 m of the route. It comes once, and the route stays on the radar.
 * </summary>
 * <param name="playerid, routeid">The player, and the route that they are shown.</param>
 * <example>
 * public A3D_OnRouteArrived(playerid, Route:routeid)
 * {
 *     A3D_DestroyRoute(routeid);
 * }
 * </example>
 */
forward A3D_OnRouteArrived(playerid, Route:routeid);

/**
 * <summary>
 * A player is 30 m further from the route than at their closest. They are back on it within 15 m of that closest.
 * </summary>
 * <param name="playerid, routeid">The player, and the route that they are shown.</param>
 * <param name="distance">Metres from the route.</param>
 * <example>
 * public A3D_OnRouteLeft(playerid, Route:routeid, Float:distance)
 * {
 *     GameTextForPlayer(playerid, "Wrong way", 2000, 4);
 * }
 * </example>
 */
forward A3D_OnRouteLeft(playerid, Route:routeid, Float:distance);

/**
 * <summary>
 * A player's next turn is of another kind, or its distance has passed a multiple of 10 m. It also comes at the first
 * update, and never while they are off the route.
 * </summary>
 * <param name="playerid, routeid">The player, and the route that they are shown.</param>
 * <param name="remaining">Metres to the end.</param>
 * <param name="turn">The next turn, or `A3D_TURN_NONE`.</param>
 * <param name="turnDistance">Metres to it, or to the end if there is none.</param>
 * <example>
 * public A3D_OnRouteAdvanced(playerid, Route:routeid, Float:remaining, A3D_TURN:turn, Float:turnDistance)
 * {
 *     if (turn == A3D_TURN_LEFT &amp;&amp; turnDistance &lt; 50.0)
 *         GameTextForPlayer(playerid, "Left", 1000, 4);
 * }
 * </example>
 */
forward A3D_OnRouteAdvanced(playerid, Route:routeid, Float:remaining, A3D_TURN:turn, Float:turnDistance);
