// # What players see
//
// The objects that a3d moves to show its bodies. [What players see](../showing.md) compares the ways.

#if defined _INC_A3D_SHOWING
	#endinput
#endif
#define _INC_A3D_SHOWING

/**
 * <summary>
 * How a body's model shows: as one global object for everybody in every world, as a player object for each player who is
 * near it and in its world and interior, or not at all.
 * </summary>
 */
enum A3D_SHOW
{
	A3D_SHOW_GLOBAL,
	A3D_SHOW_NEARBY,
	A3D_SHOW_NONE
}

/**
 * <summary>Sets how a body's model shows on this server.</summary>
 * <param name="physicid">A moving object, a character, or a static of a model.</param>
 * <param name="mode">
 * An `A3D_SHOW`. A static starts as `A3D_SHOW_NONE`, and the others as the [setting](../../server/settings.md) `objects`
 * says.
 * </param>
 * <returns>`false` for a wrong body or mode.</returns>
 * <remarks>An attached streamer object stays, and the mode counts once that is detached.</remarks>
 * <example>A3D_SetShowMode(ball, A3D_SHOW_NEARBY);</example>
 */
native bool:A3D_SetShowMode(Physic:physicid, A3D_SHOW:mode);

/**
 * <summary>Gives how a body's model was told to show on this server.</summary>
 * <param name="physicid">A moving object, a static or a character.</param>
 * <returns>Its `A3D_SHOW`, or `A3D_SHOW_NONE` for a wrong body.</returns>
 * <example>
 * if (A3D_GetShowMode(door) == A3D_SHOW_NONE)
 *     A3D_SetShowMode(door, A3D_SHOW_GLOBAL);
 * </example>
 */
native A3D_SHOW:A3D_GetShowMode(Physic:physicid);

/**
 * <summary>
 * Sets how far the object that players see may stray from its body. The less it may, the more moves it costs.
 * </summary>
 * <param name="physicid">A moving object or a character.</param>
 * <param name="error">
 * Metres, above 0. At first its model's, or the [setting](../../server/settings.md) `sync_error`, which is 0.1.
 * </param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_SetSyncError(ball, 0.03);</example>
 */
native bool:A3D_SetSyncError(Physic:physicid, Float:error);

/**
 * <summary>Gives how far a body's object may stray from it.</summary>
 * <param name="physicid">A moving object or a character.</param>
 * <returns>Metres, or 0.0 for a wrong body.</returns>
 * <example>printf("%.3f", A3D_GetSyncError(ball));</example>
 */
native Float:A3D_GetSyncError(Physic:physicid);

// ## Global objects

/**
 * <summary>Gives a body's global object, to set its materials.</summary>
 * <param name="physicid">A moving object, a static or a character.</param>
 * <returns>
 * The object, or `INVALID_OBJECT_ID` if the body has no model, has a streamer object, or does not show globally.
 * </returns>
 * <remarks>A body that lives through a gamemode restart gets another.</remarks>
 * <example>SetObjectMaterial(A3D_GetObjectID(ball), 0, -1, "none", "none", 0xFFFF0000);</example>
 */
native A3D_GetObjectID(Physic:physicid);

/**
 * <summary>Gives the body that a global object or a streamer object shows.</summary>
 * <param name="objectid">The object.</param>
 * <param name="dynamic">`true` if the id is the streamer's.</param>
 * <returns>The body, or `INVALID_PHYSIC_ID`.</returns>
 * <example>
 * if (A3D_GetObjectPhysic(objectid) != INVALID_PHYSIC_ID)
 *     return 1; // In OnObjectMoved: that was a move of a3d's.
 * </example>
 */
native Physic:A3D_GetObjectPhysic(objectid, bool:dynamic = false);

// ## Player objects
//
// These are for a body that shows nearby.

/**
 * <summary>Gives one player's object of a body.</summary>
 * <param name="physicid">A moving object, a static or a character.</param>
 * <param name="playerid">The player.</param>
 * <returns>
 * The player object, or `INVALID_OBJECT_ID` if they have none. The id differs from player to player, and from one
 * `A3D_OnStreamIn` to the next.
 * </returns>
 * <example>
 * if (A3D_GetPlayerObjectID(ball, playerid) != INVALID_OBJECT_ID)
 *     SendClientMessage(playerid, -1, "The ball is near you.");
 * </example>
 */
native A3D_GetPlayerObjectID(Physic:physicid, playerid);

/**
 * <summary>Gives the body that a player object shows.</summary>
 * <param name="playerid, objectid">The player, and their object.</param>
 * <returns>The body, or `INVALID_PHYSIC_ID`.</returns>
 * <example>
 * if (A3D_GetPlayerObjectPhysic(playerid, objectid) != INVALID_PHYSIC_ID)
 *     return 1; // In OnPlayerObjectMoved: that was a move of a3d's.
 * </example>
 */
native Physic:A3D_GetPlayerObjectPhysic(playerid, objectid);

/**
 * <summary>A player has just been given a player object of a body. Set its materials here.</summary>
 * <param name="physicid">The body.</param>
 * <param name="playerid, objectid">The player, and their player object.</param>
 * <remarks>It is called in the script that owns the body, or in every script for another server's body.</remarks>
 * <example>
 * public A3D_OnStreamIn(Physic:physicid, playerid, objectid)
 * {
 *     SetPlayerObjectMaterial(playerid, objectid, 0, -1, "none", "none", 0xFFFFD700);
 * }
 * </example>
 */
forward A3D_OnStreamIn(Physic:physicid, playerid, objectid);

/**
 * <summary>A player's object of a body is about to be destroyed, while the body lives on.</summary>
 * <param name="physicid">The body.</param>
 * <param name="playerid, objectid">The player, and their player object.</param>
 * <remarks>
 * It is called in the same scripts as `A3D_OnStreamIn`. It does not come when the body goes, the player leaves or the
 * gamemode restarts.
 * </remarks>
 * <example>
 * public A3D_OnStreamOut(Physic:physicid, playerid, objectid)
 * {
 *     printf("player %d no longer sees body %d", playerid, _:physicid);
 * }
 * </example>
 */
forward A3D_OnStreamOut(Physic:physicid, playerid, objectid);

// ## Streamer objects
//
// Include the streamer before a3d, so that other includes' hooks on its natives see these moves.

/**
 * <summary>
 * Makes a body drive a streamer object, in place of the objects that a3d would make. The object is put on the body at once.
 * </summary>
 * <param name="physicid">A moving object, a static or a character.</param>
 * <param name="objectid">The streamer's object.</param>
 * <returns>`false` for a wrong body. A wrong object, or a missing streamer, gives `true` and one line in the log.</returns>
 * <remarks>Detach it before you destroy the object, since the streamer reuses ids.</remarks>
 * <example>
 * crate = A3D_CreateBox(-1, 0.73, 0.76, 0.68, x, y, z, .worldid = 7);
 * A3D_AttachDynamicObject(crate, CreateDynamicObject(1220, x, y, z, 0.0, 0.0, 0.0, 7));
 * </example>
 */
native bool:A3D_AttachDynamicObject(Physic:physicid, objectid);

/**
 * <summary>Gives the streamer object that a body drives.</summary>
 * <param name="physicid">A moving object, a static or a character.</param>
 * <returns>The object, or 0 if there is none.</returns>
 * <example>
 * objectid = A3D_GetDynamicObjectID(crate);
 * A3D_DestroyObject(crate);
 * DestroyDynamicObject(objectid);
 * </example>
 */
native A3D_GetDynamicObjectID(Physic:physicid);

/**
 * <summary>Leaves a body's streamer object where it is. The body's own model then shows as its mode says.</summary>
 * <param name="physicid">A moving object, a static or a character.</param>
 * <returns>`false` if none was attached.</returns>
 * <example>A3D_DetachDynamicObject(crate);</example>
 */
native bool:A3D_DetachDynamicObject(Physic:physicid);

// The parameters below may share their names with globals of the script.
#if __Pawn >= 0x030A
	#pragma warning push
	#pragma warning disable 219
#endif

#if defined _streamer_included
	// The component moves streamer objects through this, so that hooks on the streamer's natives see it.
	// A speed of 0 puts the object there at once.
	forward @A3D_MoveDynamicObject(objectid, Float:x, Float:y, Float:z, Float:speed, Float:rx, Float:ry, Float:rz);
	@A3D_MoveDynamicObject(objectid, Float:x, Float:y, Float:z, Float:speed, Float:rx, Float:ry, Float:rz)
	{
		if (speed > 0.0)
		{
			// The streamer starts a move from its stored position, which asking brings up to date.
			new Float:a3d_unused;
			GetDynamicObjectPos(STREAMER_TAG_OBJECT:objectid, a3d_unused, a3d_unused, a3d_unused);
			return MoveDynamicObject(STREAMER_TAG_OBJECT:objectid, x, y, z, speed, rx, ry, rz);
		}
		StopDynamicObject(STREAMER_TAG_OBJECT:objectid);
		SetDynamicObjectPos(STREAMER_TAG_OBJECT:objectid, x, y, z);
		return SetDynamicObjectRot(STREAMER_TAG_OBJECT:objectid, rx, ry, rz);
	}
#endif

#if __Pawn >= 0x030A
	#pragma warning pop
#endif
