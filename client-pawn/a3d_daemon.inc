// # The daemon
//
// The simulation runs in another process, the **daemon**. [The daemon and time](../daemon.md) says what that means for a
// script.

#if defined _INC_A3D_DAEMON
	#endinput
#endif
#define _INC_A3D_DAEMON

/**
 * <summary>Tells whether the daemon is there, has been told this server's bodies, and answers.</summary>
 * <returns>`true` if so.</returns>
 * <example>
 * if (!A3D_IsConnected())
 *     return SendClientMessage(playerid, -1, "Physics is paused.");
 * </example>
 */
native bool:A3D_IsConnected();

/**
 * <summary>
 * Tells whether the latest query got no answer. A failed query gives what a miss gives, so this tells them apart.
 * </summary>
 * <returns>`true` if it got none.</returns>
 * <example>
 * if (!A3D_FindGround(x, y, 500.0, z) &amp;&amp; A3D_DidQueryFail())
 *     return SendClientMessage(playerid, -1, "Try again in a moment.");
 * </example>
 */
native bool:A3D_DidQueryFail();

/**
 * <summary>The daemon has gone, or is late with an answer. It is called in every script.</summary>
 * <remarks>A daemon that is late again within 5 s counts as slow: queries that need it fail, with no call.</remarks>
 * <example>
 * public A3D_OnConnectionLost()
 * {
 *     SendClientMessageToAll(-1, "The match is paused.");
 * }
 * </example>
 */
forward A3D_OnConnectionLost();

/**
 * <summary>The daemon is back, and both ends have caught up. It is called in every script.</summary>
 * <remarks>It also comes when a daemon appears for the first time after the scripts have loaded.</remarks>
 * <example>
 * public A3D_OnConnectionRestored()
 * {
 *     SendClientMessageToAll(-1, "Play on.");
 * }
 * </example>
 */
forward A3D_OnConnectionRestored();

/**
 * <summary>
 * Asks the daemon to [read its map and models.json again](../../server/map.md#reloading). It waits for a yes or a no, and
 * not for the reading: `A3D_OnReloaded` follows.
 * </summary>
 * <returns>`false` if the daemon is away or refuses. A separate one must grant this server the role admin.</returns>
 * <example>
 * if (IsPlayerAdmin(playerid))
 *     A3D_Reload();
 * </example>
 */
native bool:A3D_Reload();

/**
 * <summary>A new map or models.json is in force, whoever asked for it. It is called in every script.</summary>
 * <param name="success">`false` if the old files stay. The log says why.</param>
 * <remarks>After `A3D_Reload` it comes in any case, also if nothing had changed.</remarks>
 * <example>
 * public A3D_OnReloaded(bool:success)
 * {
 *     print(success ? ("The new map is in.") : ("The old map stays."));
 * }
 * </example>
 */
forward A3D_OnReloaded(bool:success);

/**
 * <summary>Gives how busy a3d is.</summary>
 * <param name="active">
 * Gets the number of moving objects and characters that are awake, zones, and statics, vehicles and actors in motion.
 * </param>
 * <param name="updates">Gets how many updates of objects have been sent since the start.</param>
 * <param name="milliseconds">
 * Gets the time spent since the start by the daemon on this server's simulation and by the component, without callbacks.
 * </param>
 * <returns>`true`.</returns>
 * <example>
 * new active, updates, Float:milliseconds;
 * A3D_GetStats(active, updates, milliseconds);
 * </example>
 */
native bool:A3D_GetStats(&active, &updates, &Float:milliseconds);
