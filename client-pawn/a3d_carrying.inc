// Part of a3d.inc.

#if defined _INC_A3D_CARRYING
	#endinput
#endif
#define _INC_A3D_CARRYING

// # Carrying
//
// Moving objects that go with a player or a vehicle. [Carrying](../carrying.md) introduces them. Attaching replaces an
// earlier attachment, on any server, and thaws a frozen body. Nothing here waits for the daemon.

/**
 * <summary>Fixes a moving object to a player or an NPC, as `AttachObjectToPlayer` does an object.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="playerid">Who carries it.</param>
 * <param name="offsetX, offsetY, offsetZ">Metres from the carrier's position: to its right, ahead and up.</param>
 * <param name="rx, ry, rz">Degrees, against the carrier.</param>
 * <returns>`false` for another kind of body, and for a player who is dead, spectating or not spawned.</returns>
 * <example>A3D_AttachToPlayer(crate, playerid, 0.0, 0.8, 0.2);</example>
 */
native bool:A3D_AttachToPlayer(Physic:physicid, playerid, Float:offsetX, Float:offsetY, Float:offsetZ, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0);

/**
 * <summary>Fixes a moving object to a vehicle, as `AttachObjectToVehicle` does an object.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="vehicleid">What carries it.</param>
 * <param name="offsetX, offsetY, offsetZ">Metres from the carrier's position: to its right, ahead and up.</param>
 * <param name="rx, ry, rz">Degrees, against the carrier.</param>
 * <returns>`false` for another kind of body, and for a vehicle that is wrecked or does not exist.</returns>
 * <example>A3D_AttachToVehicle(crate, vehicleid, 0.0, 0.0, 1.1);</example>
 */
native bool:A3D_AttachToVehicle(Physic:physicid, vehicleid, Float:offsetX, Float:offsetY, Float:offsetZ, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0);

/**
 * <summary>Fixes a moving object to a vehicle where it lies now, as a strap would.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="vehicleid">What carries it.</param>
 * <returns>As for `A3D_AttachToVehicle`.</returns>
 * <example>
 * if (!A3D_IsMoving(crate))
 *     A3D_FastenToVehicle(crate, vehicleid);
 * </example>
 */
native bool:A3D_FastenToVehicle(Physic:physicid, vehicleid);

/**
 * <summary>Lets a body go where it is, with its carrier's velocity.</summary>
 * <param name="physicid">A moving object.</param>
 * <returns>`false` if nothing carries it.</returns>
 * <remarks>
 * If it overlaps its carrier it is eased out, unless you call `A3D_IgnorePlayer` or `A3D_IgnoreVehicle`.
 * </remarks>
 * <example>
 * if (A3D_Detach(crate))
 *     A3D_ApplyImpulse(crate, 0.0, 0.0, 25.0);
 * </example>
 */
native bool:A3D_Detach(Physic:physicid);

/**
 * <summary>Says whether anything carries a body, on any server.</summary>
 * <param name="physicid">A body.</param>
 * <returns>`false` also if there is no such body.</returns>
 * <example>
 * if (!A3D_IsAttached(ball))
 *     A3D_AttachToPlayer(ball, playerid, 0.0, 0.6, 0.0);
 * </example>
 */
native bool:A3D_IsAttached(Physic:physicid);

/**
 * <summary>Says who carries a body.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="type">Gets `A3D_HIT_PLAYER` or `A3D_HIT_VEHICLE`.</param>
 * <param name="carrierid">
 * Gets the player's or the vehicle's id. For another server's, it is `A3D_FIRST_FOREIGN_ID` or more.
 * </param>
 * <returns>`false` if nothing carries it.</returns>
 * <example>
 * new A3D_HIT:type, carrier;
 * if (A3D_GetCarrier(ball, type, carrier) &amp;&amp; type == A3D_HIT_PLAYER &amp;&amp; carrier == playerid)
 *     A3D_Detach(ball);
 * </example>
 */
native bool:A3D_GetCarrier(Physic:physicid, &A3D_HIT:type, &carrierid);

/**
 * <summary>Called when a carried body comes loose and no script here asked for that.</summary>
 * <param name="physicid">
 * The body. Its carrier died, left, or was wrecked or destroyed; or another server took it.
 * </param>
 * <remarks>
 * It comes on the carrier's server: in the script that made the body, or in every script if another server did.
 * </remarks>
 * <example>
 * public A3D_OnDropped(Physic:physicid)
 * {
 *     SendClientMessageToAll(-1, "The flag was dropped.");
 * }
 * </example>
 */
forward A3D_OnDropped(Physic:physicid);
