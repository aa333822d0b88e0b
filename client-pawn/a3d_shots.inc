// # Shots and movement
//
// Judging whether a shot or a step was possible. [Shots and movement](../anti-cheat.md) explains the history.


#if defined _INC_A3D_SHOTS
	#endinput
#endif
#define _INC_A3D_SHOTS

/**
 * <summary>
 * Casts a player's shot among things as they were a moment ago. It goes in their world and interior, past them, their vehicle and what either carries,
 * and through water and all that has `A3D_MATERIAL_SHOOT_THROUGH`.
 * </summary>
 * <param name="playerid">The shooter.</param>
 * <param name="startX, startY, startZ, endX, endY, endZ">Where it begins and ends.</param>
 * <param name="x, y, z">Get the point that was hit.</param>
 * <param name="type, hitid, material">
 * Get what was hit (see `A3D_HIT`) and its surface. An object that has since been destroyed has the id -1.
 * </param>
 * <param name="ago">
 * How many milliseconds back. A negative number takes the player's ping. Past what is kept, the oldest moment is used.
 * </param>
 * <returns>
 * Whether it hit anything. `false` also for an unknown player. Before you accuse anybody, ask `A3D_DidQueryFail` and
 * `A3D_DidShotLackHistory`.
 * </returns>
 * <remarks>
 * A vehicle that they have left within `ago` is passed too, even if it has been destroyed. So is what they have dropped since.
 * The first call starts the history, unless the setting `history` has. It waits for the daemon. While that is away, it is cast in
 * the present, as `A3D_RayCast` would be.
 * </remarks>
 * <example>
 * new Float:fromX, Float:fromY, Float:fromZ, A3D_HIT:type;
 * GetPlayerLastShotVectors(playerid, fromX, fromY, fromZ, x, y, z);
 * new bool:walled = A3D_TraceShot(playerid, fromX, fromY, fromZ, x, y, z, x, y, z, type) &amp;&amp; type == A3D_HIT_MAP;
 * </example>
 */
native bool:A3D_TraceShot(playerid, Float:startX, Float:startY, Float:startZ, Float:endX, Float:endY, Float:endZ, &Float:x, &Float:y, &Float:z, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, ago = -1);

/**
 * <summary>Says whether the last `A3D_TraceShot` went less far back than it was asked to.</summary>
 * <param name="ago">Gets how many milliseconds it did go back.</param>
 * <returns>
 * `true` if the history has just begun, the daemon is away or has just come back, or `ago` was too large. That answer then holds
 * only for the map.
 * </returns>
 * <example>
 * if (A3D_DidQueryFail() || A3D_DidShotLackHistory())
 *     return 1; // Give them the benefit of the doubt.
 * </example>
 */
native bool:A3D_DidShotLackHistory(&ago = 0);

/**
 * <summary>Says whether a player has something under their feet. For one in a vehicle, under any of its box. What they carry does not count.</summary>
 * <param name="playerid">The player.</param>
 * <param name="type, hitid, material">Get what they stand on (see `A3D_HIT`) and its surface.</param>
 * <param name="tolerance">How many metres below the feet it may be; 0 or more.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <returns>`false` also for one who is not spawned, and if the query fails.</returns>
 * <remarks>
 * It uses their position at this moment, their world and their interior. Their feet are 1 m below the position, and 0.6 m across. It
 * is answered as a ray is, and waits for the daemon if nothing lies straight below.
 * </remarks>
 * <example>
 * if (!A3D_IsPlayerStanding(playerid) &amp;&amp; !A3D_DidQueryFail())
 *     print("In the air.");
 * </example>
 */
native bool:A3D_IsPlayerStanding(playerid, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, Float:tolerance = 0.5, A3D_COLLIDE:flags = A3D_COLLIDE_ALL);

/**
 * <summary>Says whether a point is inside the map or a body.</summary>
 * <param name="x, y, z">The point.</param>
 * <param name="type, hitid">Get what it is in: see `A3D_HIT`.</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <returns>Whether it is. The map is judged as by `A3D_IsPointInsideMap`.</returns>
 * <remarks>
 * A point is inside a static's model within a box or a sphere, or where its faces show their backs above and below; with none below,
 * they must on all four sides. So a room, whose faces look inwards, is not solid. It waits for the daemon [only in some
 * cases](../queries.md#where-a-ray-is-answered).
 * </remarks>
 * <example>
 * if (A3D_IsPointInsideSolid(x, y, z, .worldid = GetPlayerVirtualWorld(playerid)))
 *     print("In a wall.");
 * </example>
 */
native bool:A3D_IsPointInsideSolid(Float:x, Float:y, Float:z, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_MAP | A3D_COLLIDE_STATIC, interiorid = -1);

/**
 * <summary>Gives a moving object or a character the push of a bullet.</summary>
 * <param name="physicid">The body.</param>
 * <param name="weaponid">The game's id of the weapon.</param>
 * <param name="x, y, z">Where it hits.</param>
 * <param name="directionX, directionY, directionZ">The bullet's direction, of any length but 0.</param>
 * <param name="scale">Multiplies the push.</param>
 * <returns>`false` also for a weapon that fires no bullets.</returns>
 * <remarks>
 * The pushes are about those of the real rounds, which throw a can and hardly stir a barrel.
 *
 * | Weapons | kg·m/s |
 * |---|---|
 * | 9 mm pistols, Uzi, MP5, Tec-9 | 3 |
 * | M4 | 4 |
 * | AK-47 | 6 |
 * | Rifle | 7 |
 * | Minigun | 8 |
 * | Desert Eagle, sniper rifle | 9 |
 * | Sawn-off shotgun | 11 |
 * | Other shotguns | 13 |
 * </remarks>
 * <example>A3D_ApplyShot(crate, WEAPON_SHOTGUN, x, y, z, 0.0, 1.0, 0.0, .scale = 20.0);</example>
 */
native bool:A3D_ApplyShot(Physic:physicid, weaponid, Float:x, Float:y, Float:z, Float:directionX, Float:directionY, Float:directionZ, Float:scale = 1.0);

/**
 * <summary>
 * A bullet has hit the global, nearby or streamer object that shows a body. It is called in the script that owns the body, or in all
 * for another server's.
 * </summary>
 * <param name="physicid">The body.</param>
 * <param name="playerid, weaponid">Who shot, and with what.</param>
 * <param name="x, y, z">Where their game says that it hit, moved into the box around the body if it lies outside.</param>
 * <param name="directionX, directionY, directionZ">The bullet's direction, of length 1.</param>
 * <remarks>
 * A shot that a script refuses in `OnPlayerWeaponShot` does not count, but on a streamer object: the streamer refuses them all
 * unless the gamemode has `OnPlayerShootDynamicObject`. Games report bullets only while `game.lag_compensation_mode` is on, as it is
 * by default, and only on objects that are solid for them.
 * </remarks>
 * <example>
 * public A3D_OnObjectShot(Physic:physicid, playerid, weaponid, Float:x, Float:y, Float:z, Float:directionX, Float:directionY, Float:directionZ)
 * {
 *     A3D_ApplyShot(physicid, weaponid, x, y, z, directionX, directionY, directionZ);
 * }
 * </example>
 */
forward A3D_OnObjectShot(Physic:physicid, playerid, weaponid, Float:x, Float:y, Float:z, Float:directionX, Float:directionY, Float:directionZ);
