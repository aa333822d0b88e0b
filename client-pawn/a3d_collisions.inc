// # Collisions and zones
//
// What bodies meet, and how a script hears of it. [Events and zones](../events.md) explains it.

#if defined _INC_A3D_COLLISIONS
	#endinput
#endif
#define _INC_A3D_COLLISIONS

// ## What was hit

/**
 * <summary>
 * What a body or a query has hit. A character counts as an object. The `hitid` that comes with it says which one:
 * </summary>
 * <remarks>
 * | Type | `hitid` |
 * |---|---|
 * | `A3D_HIT_MAP` | The model of the building. |
 * | `A3D_HIT_OBJECT`, `A3D_HIT_STATIC` | The body's id, without its tag. If that body has gone, an id that is not in use, or -1. |
 * | `A3D_HIT_PLAYER`, `A3D_HIT_VEHICLE`, `A3D_HIT_ACTOR` | Its id. If servers [share a space](../sharing.md) it may be another server's, so check it before you index an array with it. |
 * | `A3D_HIT_WATER` | 0. |
 * </remarks>
 */
enum A3D_HIT
{
	A3D_HIT_MAP,
	A3D_HIT_OBJECT,
	A3D_HIT_STATIC,
	A3D_HIT_PLAYER,
	A3D_HIT_VEHICLE,
	A3D_HIT_WATER,
	A3D_HIT_ACTOR
}

/**
 * <summary>
 * A moving object has hit something. It is called in the script that owns the body, and once for each of two moving objects.
 * </summary>
 * <param name="physicid">The moving object.</param>
 * <param name="type, hitid">What it hit: see `A3D_HIT`.</param>
 * <param name="x, y, z">Where they touched.</param>
 * <param name="speed">How fast they closed, in m/s along the normal of the surface.</param>
 * <example>
 * public A3D_OnCollided(Physic:physicid, A3D_HIT:type, hitid, Float:x, Float:y, Float:z, Float:speed)
 * {
 *     if (type == A3D_HIT_PLAYER &amp;&amp; hitid &lt; MAX_PLAYERS &amp;&amp; speed &gt; 5.0)
 *         SendClientMessage(hitid, -1, "Ouch!");
 * }
 * </example>
 */
forward A3D_OnCollided(Physic:physicid, A3D_HIT:type, hitid, Float:x, Float:y, Float:z, Float:speed);

/**
 * <summary>Sets how hard a hit must be to call `A3D_OnCollided`.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="speed">
 * In m/s, not negative. At first the [setting](../../server/settings.md) `collision_speed`, which is 1.
 * </param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_SetCollisionSpeed(ball, 4.0);</example>
 */
native bool:A3D_SetCollisionSpeed(Physic:physicid, Float:speed);

/**
 * <summary>Gives the speed from which a hit is reported.</summary>
 * <param name="physicid">A moving object.</param>
 * <returns>In m/s, or 0.0 for a wrong body.</returns>
 * <example>printf("%.3f", A3D_GetCollisionSpeed(ball));</example>
 */
native Float:A3D_GetCollisionSpeed(Physic:physicid);

/**
 * <summary>A moving object or a character has begun to touch a zone. It is called in the script that owns the zone.</summary>
 * <param name="zoneid">The zone.</param>
 * <param name="physicid">The moving object or the character.</param>
 * <remarks>
 * It also comes for a body that was created inside the zone, or that the zone has moved over. Players, vehicles and actors
 * are not reported.
 * </remarks>
 * <example>
 * public A3D_OnEntered(Physic:zoneid, Physic:physicid)
 * {
 *     print("Goal!");
 *     A3D_SetVelocity(physicid, 0.0, 0.0, 0.0);
 * }
 * </example>
 */
forward A3D_OnEntered(Physic:zoneid, Physic:physicid);

/**
 * <summary>A moving object or a character has ceased to touch a zone. It is called in the script that owns the zone.</summary>
 * <param name="zoneid">The zone.</param>
 * <param name="physicid">The moving object or the character.</param>
 * <remarks>Falling asleep inside is not leaving, and destroying either of them calls nothing.</remarks>
 * <example>
 * public A3D_OnLeft(Physic:zoneid, Physic:physicid)
 * {
 *     print("Out of bounds.");
 * }
 * </example>
 */
forward A3D_OnLeft(Physic:zoneid, Physic:physicid);

// ## What a body meets

/**
 * <summary>
 * What a moving object or a query meets, as flags that can be joined with `|`. Water counts only for queries: for a body,
 * see `A3D_SetBuoyancy`.
 * </summary>
 */
enum A3D_COLLIDE (<<= 1)
{
	A3D_COLLIDE_MAP = 1,
	A3D_COLLIDE_OBJECTS,
	A3D_COLLIDE_STATIC,
	A3D_COLLIDE_PLAYERS,
	A3D_COLLIDE_VEHICLES,
	A3D_COLLIDE_WATER,
	A3D_COLLIDE_ACTORS
}

/**
 * <summary>All but water.</summary>
 */
#define A3D_COLLIDE_ALL (A3D_COLLIDE:95)

/**
 * <summary>
 * Sets what a moving object meets, and wakes it. It passes through all else, but no flag hides it from zones.
 * </summary>
 * <param name="physicid">A moving object.</param>
 * <param name="flags">Any of the `A3D_COLLIDE` flags. `A3D_COLLIDE_ALL` at first.</param>
 * <returns>`false` for a wrong body.</returns>
 * <remarks>If either of two moving objects lacks `A3D_COLLIDE_OBJECTS`, they pass through each other.</remarks>
 * <example>A3D_SetCollisions(ball, A3D_COLLIDE_ALL &amp; ~A3D_COLLIDE_PLAYERS);</example>
 */
native bool:A3D_SetCollisions(Physic:physicid, A3D_COLLIDE:flags);

/**
 * <summary>Gives what a moving object meets.</summary>
 * <param name="physicid">A moving object.</param>
 * <returns>Its `A3D_COLLIDE` flags, or 0 for a wrong body.</returns>
 * <example>A3D_SetCollisions(ball, A3D_GetCollisions(ball) | A3D_COLLIDE_VEHICLES);</example>
 */
native A3D_COLLIDE:A3D_GetCollisions(Physic:physicid);

// ## Worlds and interiors
//
// Two things meet if their [worlds and their interiors](../worlds.md) both match.

/**
 * <summary>
 * Puts a body in a virtual world, and wakes it and its neighbours. Its global object still shows in every world.
 * </summary>
 * <param name="physicid">A body of any kind.</param>
 * <param name="worldid">Any number. A negative one means all.</param>
 * <returns>`false` if there is no such body.</returns>
 * <example>A3D_SetWorld(ball, GetPlayerVirtualWorld(playerid));</example>
 */
native bool:A3D_SetWorld(Physic:physicid, worldid);

/**
 * <summary>Gives a body's virtual world.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <returns>The world. -1 means all, or that there is no such body.</returns>
 * <example>SetPlayerVirtualWorld(playerid, max(A3D_GetWorld(ball), 0));</example>
 */
native A3D_GetWorld(Physic:physicid);

/**
 * <summary>Puts a body in an interior, and wakes it and its neighbours.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <param name="interiorid">Any number. A negative one means all.</param>
 * <returns>`false` if there is no such body.</returns>
 * <example>A3D_SetInterior(ball, GetPlayerInterior(playerid));</example>
 */
native bool:A3D_SetInterior(Physic:physicid, interiorid);

/**
 * <summary>Gives a body's interior.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <returns>The interior. -1 means all, or that there is no such body.</returns>
 * <example>SetPlayerInterior(playerid, max(A3D_GetInterior(ball), 0));</example>
 */
native A3D_GetInterior(Physic:physicid);

// ## Passing through one thing
//
// A moving object can ignore one thing at a time, so each call takes the place of the last. The two then pass through each
// other, with no `A3D_OnCollided`, and queries still see both. The body wakes at the start and at the end, and when the player
// that it ignores gets into or out of a vehicle or the daemon comes back.

/**
 * <summary>Lets a moving object pass through one other body.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="otherid">Another moving object, a static or a character.</param>
 * <param name="seconds">How long it lasts. 0 means until you change it.</param>
 * <returns>`false` if either of the two is wrong, or the time is negative.</returns>
 * <example>A3D_IgnoreObject(ball, wall, 2.0);</example>
 */
native bool:A3D_IgnoreObject(Physic:physicid, Physic:otherid, Float:seconds = 0.0);

/**
 * <summary>
 * Lets a moving object pass through one player, such as its thrower, and through whichever vehicle they sit in at the time.
 * </summary>
 * <param name="physicid">A moving object.</param>
 * <param name="playerid">A player or an NPC of this server. It ends when they leave.</param>
 * <param name="seconds">How long it lasts. 0 means until you change it.</param>
 * <returns>`false` if either of the two is wrong, or the time is negative.</returns>
 * <example>A3D_IgnorePlayer(ball, playerid, 0.5);</example>
 */
native bool:A3D_IgnorePlayer(Physic:physicid, playerid, Float:seconds = 0.0);

/**
 * <summary>Lets a moving object pass through one vehicle.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="vehicleid">A vehicle of this server.</param>
 * <param name="seconds">How long it lasts. 0 means until you change it.</param>
 * <returns>`false` if either of the two is wrong, or the time is negative.</returns>
 * <example>A3D_IgnoreVehicle(crate, vehicleid, 1.0);</example>
 */
native bool:A3D_IgnoreVehicle(Physic:physicid, vehicleid, Float:seconds = 0.0);

/**
 * <summary>Lets a moving object pass through one actor.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="actorid">An actor of this server.</param>
 * <param name="seconds">How long it lasts. 0 means until you change it.</param>
 * <returns>`false` if either of the two is wrong, or the time is negative.</returns>
 * <example>A3D_IgnoreActor(ball, actorid, 0.5);</example>
 */
native bool:A3D_IgnoreActor(Physic:physicid, actorid, Float:seconds = 0.0);

/**
 * <summary>Makes a moving object meet what it was ignoring.</summary>
 * <param name="physicid">A moving object.</param>
 * <returns>`false` for a wrong body.</returns>
 * <example>A3D_IgnoreNothing(ball);</example>
 */
native bool:A3D_IgnoreNothing(Physic:physicid);

/**
 * <summary>Tells what a moving object is ignoring now.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="type, hitid">Get it as a callback would name it: see `A3D_HIT`.</param>
 * <returns>`false` for a wrong body, or if it ignores nothing.</returns>
 * <example>
 * new A3D_HIT:type, hitid;
 * if (A3D_GetIgnored(ball, type, hitid) &amp;&amp; type == A3D_HIT_PLAYER)
 *     printf("just thrown by player %d", hitid);
 * </example>
 */
native bool:A3D_GetIgnored(Physic:physicid, &A3D_HIT:type, &hitid);
