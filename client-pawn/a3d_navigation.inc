// # Navigation
//
// Characters that find their own way. [Navigation](../navigation.md) explains it, and gives the limits.

#if defined _INC_A3D_NAVIGATION
	#endinput
#endif
#define _INC_A3D_NAVIGATION

// ## Goals
//
// None of these waits for a path.

/**
 * <summary>How a character's goal stands.</summary>
 * <remarks>`A3D_GOAL_GOING`: it is on its way, or its path is being found. `A3D_GOAL_ARRIVED`: it is in range, or stands behind others with the same goal who have arrived.
 * `A3D_GOAL_NO_WAY`: the goal cannot be reached, or is in another world or interior. `A3D_GOAL_STUCK`: it has gained under half a metre in 3 s, or failed three times at a jump or a ladder.
 * `A3D_GOAL_TARGET_GONE`: what it followed was destroyed or has left, or its server has. `A3D_GOAL_OVER_LIMIT`: a [limit](../navigation.md#limits) is in the way.</remarks>
 */
enum A3D_GOAL
{
	A3D_GOAL_NONE,
	A3D_GOAL_GOING,
	A3D_GOAL_ARRIVED,
	A3D_GOAL_NO_WAY,
	A3D_GOAL_STUCK,
	A3D_GOAL_TARGET_GONE,
	A3D_GOAL_OVER_LIMIT
}

/**
 * <summary>Sends a character to a place.</summary>
 * <param name="physicid">A character.</param>
 * <param name="x, y, z">A point on the ground, or the position of someone who stands there.</param>
 * <param name="stopRange">How near it comes, in metres along its path. A place where it does not fit is reached from [the nearest ground](../navigation.md#what-to-know), even across a wall.</param>
 * <returns>`false`, with the old goal kept, for a wrong body, a number that is not finite, or a negative range.</returns>
 * <remarks>The goal ends with `A3D_OnCharacterArrived` or `A3D_OnCharacterBlocked`. Giving the same goal again costs nothing, and one nearby keeps the path, so a timer may repeat either.
 * With a speed of 0 it waits, and the goal stays `A3D_GOAL_GOING`.</remarks>
 * <example>A3D_CharacterGoTo(zombie, x, y, z);</example>
 */
native bool:A3D_CharacterGoTo(Physic:physicid, Float:x, Float:y, Float:z, Float:stopRange = 0.5);

/**
 * <summary>Sends a character after another body, until it is told otherwise.</summary>
 * <param name="physicid">A character.</param>
 * <param name="targetid">Any other body.</param>
 * <param name="stopRange">How near it comes, in metres along its path: to the centre of a character, or else to the nearest side of the target's box, and then at least its own width.</param>
 * <returns>`false`, with the old goal kept, for a wrong body, a wrong target, a number that is not finite, or a negative range.</returns>
 * <remarks>It waits in range, and sets off again when the target moves off. With no way it goes as near as it can, and keeps looking; when it is stuck, it keeps trying.
 * From a person who has a goal too, or is one of its obstacles, the range is at least 1.5 times the mean of their widths.</remarks>
 * <example>A3D_CharacterFollow(zombie, ball, 1.0);</example>
 */
native bool:A3D_CharacterFollow(Physic:physicid, Physic:targetid, Float:stopRange = 1.5);

/**
 * <summary>Sends a character after a player or an NPC.</summary>
 * <param name="physicid">A character.</param>
 * <param name="playerid">It follows them into and out of vehicles, and waits while they are dead or spectating.</param>
 * <param name="stopRange">How near it comes, in metres along its path: to their centre, or to the side of their vehicle.</param>
 * <returns>`false`, with the old goal kept, for a wrong body, an unknown player, a number that is not finite, or a negative range.</returns>
 * <remarks>Otherwise as `A3D_CharacterFollow`.</remarks>
 * <example>A3D_CharacterFollowPlayer(zombie, playerid);</example>
 */
native bool:A3D_CharacterFollowPlayer(Physic:physicid, playerid, Float:stopRange = 1.5);

/**
 * <summary>Sends a character after a vehicle.</summary>
 * <param name="physicid">A character.</param>
 * <param name="vehicleid">A vehicle.</param>
 * <param name="stopRange">How near it comes to the vehicle's nearest side, in metres; at least its own width.</param>
 * <returns>`false`, with the old goal kept, for a wrong body, an unknown vehicle, a number that is not finite, or a negative range.</returns>
 * <remarks>Otherwise as `A3D_CharacterFollow`.</remarks>
 * <example>A3D_CharacterFollowVehicle(zombie, vehicleid);</example>
 */
native bool:A3D_CharacterFollowVehicle(Physic:physicid, vehicleid, Float:stopRange = 1.5);

/**
 * <summary>Sends a character after an actor.</summary>
 * <param name="physicid">A character.</param>
 * <param name="actorid">An actor.</param>
 * <param name="stopRange">How near it comes, in metres along its path, from centre to centre.</param>
 * <returns>`false`, with the old goal kept, for a wrong body, an unknown actor, a number that is not finite, or a negative range.</returns>
 * <remarks>Otherwise as `A3D_CharacterFollow`.</remarks>
 * <example>A3D_CharacterFollowActor(zombie, actorid, 2.0);</example>
 */
native bool:A3D_CharacterFollowActor(Physic:physicid, actorid, Float:stopRange = 1.5);

/**
 * <summary>Ends a character's goal, with no callback, and lets go of its move and its jump.</summary>
 * <param name="physicid">A character.</param>
 * <returns>`false` for a wrong body.</returns>
 * <remarks>`A3D_SetCharacterInput` with a move also ends the goal. With none, it only sets the jump and the sneak.</remarks>
 * <example>A3D_CharacterStop(zombie);</example>
 */
native bool:A3D_CharacterStop(Physic:physicid);

/**
 * <summary>Tells how a character's goal stands, and where it is.</summary>
 * <param name="physicid">A character.</param>
 * <param name="x, y, z">Receive the place, or where the target is. They stay as they are while that is unknown.</param>
 * <param name="stopRange">Receives the range that it was given.</param>
 * <returns>`A3D_GOAL_NONE`, with nothing written, for a wrong body or one with no goal. A goal that has ended stays until the next, or `A3D_CharacterStop`.</returns>
 * <example>
 * if (A3D_GetCharacterGoal(zombie, x, y, z) == A3D_GOAL_NO_WAY)
 *     printf("It cannot reach %f, %f, %f.", x, y, z);
 * </example>
 */
native A3D_GOAL:A3D_GetCharacterGoal(Physic:physicid, &Float:x = 0.0, &Float:y = 0.0, &Float:z = 0.0, &Float:stopRange = 0.0);

/**
 * <summary>A character has reached its place, or has caught up with what it follows.</summary>
 * <param name="physicid">The character.</param>
 * <remarks>It may have arrived behind others, out of range, or across a wall from a goal where it does not fit. It goes to the script that made the character, and never comes for a goal that has since been replaced.</remarks>
 * <example>
 * public A3D_OnCharacterArrived(Physic:physicid)
 * {
 *     printf("Character %d is there.", _:physicid);
 * }
 * </example>
 */
forward A3D_OnCharacterArrived(Physic:physicid);

/**
 * <summary>A character cannot get to its goal.</summary>
 * <param name="physicid">The character.</param>
 * <param name="reason">`A3D_GOAL_NO_WAY`, `A3D_GOAL_STUCK`, `A3D_GOAL_TARGET_GONE` or `A3D_GOAL_OVER_LIMIT`. Each ends the way to a place; only the last two end a following.</param>
 * <remarks>It goes to the script that made the character, and never comes for a goal that has since been replaced. A goal that is given here, or later, starts afresh.</remarks>
 * <example>
 * public A3D_OnCharacterBlocked(Physic:physicid, A3D_GOAL:reason)
 * {
 *     if (reason == A3D_GOAL_TARGET_GONE)
 *         A3D_DestroyObject(physicid);
 * }
 * </example>
 */
forward A3D_OnCharacterBlocked(Physic:physicid, A3D_GOAL:reason);

// ## Asking the mesh
//
// These wait for the daemon, and see all that the script has done so far. They answer for a character of the default size, on foot: no jump, ladder or swim.
// In a new place they wait while tiles are built, for 60% of the `timeout` setting: 60 ms by default, or 3 s before the server's first tick.
// If that is not enough they fail, `A3D_DidQueryFail` says so, and the tiles are built all the same. So ask again a moment later.

/**
 * <summary>Tells whether the daemon builds navigation meshes.</summary>
 * <returns>`false` with no daemon, or one that was [built without Recast](../navigation.md#without-recast).</returns>
 * <example>
 * if (!A3D_IsWalkMeshLoaded())
 *     print("Characters will head straight for their goals.");
 * </example>
 */
native bool:A3D_IsWalkMeshLoaded();

/**
 * <summary>Finds the nearest point that a character can stand on.</summary>
 * <param name="x, y, z">Where to look.</param>
 * <param name="walkX, walkY, walkZ">Receive the point, on the ground.</param>
 * <param name="reach">How far to look along x and y, in metres above 0, of which at most 60 count. It looks twice as far up and down.</param>
 * <param name="worldid, interiorid">Whose mesh to ask. With -1, the statics of all count.</param>
 * <returns>`false`, with nothing written, if there is none or the query fails.</returns>
 * <example>
 * if (A3D_GetNearestWalkPoint(x, y, z, x, y, z))
 *     A3D_CreateCharacter(-1, x, y, z + 0.9);
 * </example>
 */
native bool:A3D_GetNearestWalkPoint(Float:x, Float:y, Float:z, &Float:walkX, &Float:walkY, &Float:walkZ, Float:reach = 3.0, worldid = -1, interiorid = -1);

/**
 * <summary>Picks a point that can be walked to from a centre.</summary>
 * <param name="x, y, z">The centre. It must be within 3 m of the mesh sideways, and 6 m vertically.</param>
 * <param name="radius">In metres above 0, of which at most 60 count.</param>
 * <param name="walkX, walkY, walkZ">Receive the point, on the ground.</param>
 * <param name="worldid, interiorid">Whose mesh to ask. With -1, the statics of all count.</param>
 * <returns>`false`, with nothing written, if the centre is off the mesh or the query fails.</returns>
 * <example>
 * if (A3D_GetRandomWalkPoint(x, y, z, 20.0, x, y, z))
 *     A3D_CharacterGoTo(zombie, x, y, z);
 * </example>
 */
native bool:A3D_GetRandomWalkPoint(Float:x, Float:y, Float:z, Float:radius, &Float:walkX, &Float:walkY, &Float:walkZ, worldid = -1, interiorid = -1);

/**
 * <summary>Tells whether a straight walk is blocked, and where.</summary>
 * <param name="fromX, fromY, fromZ">The start. It must be within 3 m of the mesh sideways, and 6 m vertically.</param>
 * <param name="toX, toY, toZ">The end, at most 1,000 m off. Its height is ignored.</param>
 * <param name="x, y, z">Receive the last point of a blocked walk, on the ground.</param>
 * <param name="worldid, interiorid">Whose mesh to ask. With -1, the statics of all count.</param>
 * <returns>`true` if it is blocked. With a start off the mesh, no mesh or a failed query, it is blocked at the start; with a number that is not finite, nothing is written.</returns>
 * <example>
 * if (!A3D_WalkRayCast(x, y, z, x + 10.0, y, z))
 *     print("The way east is clear.");
 * </example>
 */
native bool:A3D_WalkRayCast(Float:fromX, Float:fromY, Float:fromZ, Float:toX, Float:toY, Float:toZ, &Float:x = 0.0, &Float:y = 0.0, &Float:z = 0.0, worldid = -1, interiorid = -1);
