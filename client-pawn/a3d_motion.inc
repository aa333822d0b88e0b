// # Motion
//
// Where bodies are, how they go, and when they sleep. [Motion and sleep](../motion.md) explains it.

#if defined _INC_A3D_MOTION
	#endinput
#endif
#define _INC_A3D_MOTION

// ## Position and rotation

/**
 * <summary>Gives where a body's origin is. A model's centre of mass may lie elsewhere.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <param name="x, y, z">Get the position.</param>
 * <returns>`false` if there is no such body.</returns>
 * <example>A3D_GetPosition(ball, x, y, z);</example>
 */
native bool:A3D_GetPosition(Physic:physicid, &Float:x, &Float:y, &Float:z);

/**
 * <summary>
 * Teleports a body and its object. It keeps its velocity, wakes with its neighbours, and gives up any travel.
 * </summary>
 * <param name="physicid">A body of any kind.</param>
 * <param name="x, y, z">Where its origin goes.</param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_SetPosition(ball, x, y, z + 1.0);</example>
 */
native bool:A3D_SetPosition(Physic:physicid, Float:x, Float:y, Float:z);

/**
 * <summary>Gives a body's rotation.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <param name="rx, ry, rz">Get degrees from 0 to 360. They may be another triple than was set, for the same rotation.</param>
 * <returns>`false` if there is no such body.</returns>
 * <example>
 * new Float:rx, Float:ry, Float:rz;
 * A3D_GetRotation(crate, rx, ry, rz);
 * </example>
 */
native bool:A3D_GetRotation(Physic:physicid, &Float:rx, &Float:ry, &Float:rz);

/**
 * <summary>
 * Turns a body about its origin at once, with the effects of a teleport. To swing a door, use `A3D_TurnObject`.
 * </summary>
 * <param name="physicid">A body of any kind.</param>
 * <param name="rx, ry, rz">Its rotation in degrees, as for `CreateObject`.</param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_SetRotation(crate, 0.0, 0.0, 45.0);</example>
 */
native bool:A3D_SetRotation(Physic:physicid, Float:rx, Float:ry, Float:rz);

// ## Velocity and spin

/**
 * <summary>Gives a body's velocity.</summary>
 * <param name="physicid">A moving object or a character.</param>
 * <param name="vx, vy, vz">Get metres a second, not the game's units.</param>
 * <returns>`false` for a wrong body.</returns>
 * <example>
 * new Float:vx, Float:vy, Float:vz;
 * A3D_GetVelocity(ball, vx, vy, vz);
 * </example>
 */
native bool:A3D_GetVelocity(Physic:physicid, &Float:vx, &Float:vy, &Float:vz);

/**
 * <summary>Sets a body's velocity, and wakes it. Its spin stays.</summary>
 * <param name="physicid">A moving object or a character.</param>
 * <param name="vx, vy, vz">Metres a second, not the game's units. A speed over 500 is scaled down.</param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_SetVelocity(ball, 0.0, 8.0, 4.0); // North and up.</example>
 */
native bool:A3D_SetVelocity(Physic:physicid, Float:vx, Float:vy, Float:vz);

/**
 * <summary>Gives how fast a body goes.</summary>
 * <param name="physicid">A moving object or a character.</param>
 * <returns>Metres a second, or 0.0 for a wrong body.</returns>
 * <example>
 * if (A3D_GetSpeed(ball) &gt; 20.0)
 *     print("What a shot!");
 * </example>
 */
native Float:A3D_GetSpeed(Physic:physicid);

/**
 * <summary>Gives the heading of a body's velocity, as a facing angle.</summary>
 * <param name="physicid">A moving object or a character.</param>
 * <returns>Degrees from 0 to 360: 0 is north (+y) and 90 west (-x). 0.0 for a wrong body.</returns>
 * <example>SetPlayerFacingAngle(playerid, A3D_GetMoveAngle(ball));</example>
 */
native Float:A3D_GetMoveAngle(Physic:physicid);

/**
 * <summary>Gives how fast a moving object turns.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="x, y, z">Get degrees a second about the world's axes.</param>
 * <returns>`false` for a wrong body.</returns>
 * <example>A3D_GetSpin(ball, x, y, z);</example>
 */
native bool:A3D_GetSpin(Physic:physicid, &Float:x, &Float:y, &Float:z);

/**
 * <summary>Sets how fast a moving object turns, and wakes it.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="x, y, z">
 * Degrees a second about the world's axes. A spin past the [limit](../rules.md#limits) is scaled down.
 * </param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_SetSpin(ball, 0.0, 0.0, 720.0);</example>
 */
native bool:A3D_SetSpin(Physic:physicid, Float:x, Float:y, Float:z);

/**
 * <summary>
 * Pushes a body at its centre of mass, and wakes it. The velocity changes at once, by the impulse over the mass.
 * </summary>
 * <param name="physicid">A moving object or a character.</param>
 * <param name="x, y, z">The impulse, in kg·m/s.</param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_ApplyImpulse(crate, 0.0, 0.0, 3.0 * A3D_GetMass(crate)); // 3 m/s upward.</example>
 */
native bool:A3D_ApplyImpulse(Physic:physicid, Float:x, Float:y, Float:z);

/**
 * <summary>Pushes a body at a point, which also spins a moving object.</summary>
 * <param name="physicid">A moving object or a character.</param>
 * <param name="x, y, z">The impulse, in kg·m/s.</param>
 * <param name="pointX, pointY, pointZ">Where the push acts, in the world.</param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>
 * A3D_GetPosition(crate, x, y, z);
 * A3D_ApplyImpulseAt(crate, 20.0, 0.0, 0.0, x, y, z + 0.3); // Topples it.
 * </example>
 */
native bool:A3D_ApplyImpulseAt(Physic:physicid, Float:x, Float:y, Float:z, Float:pointX, Float:pointY, Float:pointZ);

// ## Sleep

/**
 * <summary>Tells whether a moving object or a character is awake, or a static or a zone is travelling.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <returns>`true` if it is. A new moving object is awake.</returns>
 * <example>
 * if (!A3D_IsMoving(ball))
 *     print("Take your shot.");
 * </example>
 */
native bool:A3D_IsMoving(Physic:physicid);

/**
 * <summary>Wakes a body.</summary>
 * <param name="physicid">A moving object or a character.</param>
 * <returns>`false` for a wrong body, or a frozen one.</returns>
 * <example>A3D_Wake(crate);</example>
 */
native bool:A3D_Wake(Physic:physicid);

/**
 * <summary>
 * Stops a moving object and puts it to sleep, even in the air, with no `A3D_OnStopped`. Whatever wakes other sleepers wakes
 * it.
 * </summary>
 * <param name="physicid">A moving object.</param>
 * <returns>`false` for a wrong body.</returns>
 * <remarks>One that was in motion stops where the daemon has it, up to a step past `A3D_GetPosition`.</remarks>
 * <example>
 * crate = A3D_CreateObject(1220, x, y, z);
 * A3D_Sleep(crate); // It takes no step until something touches it.
 * </example>
 */
native bool:A3D_Sleep(Physic:physicid);

/**
 * <summary>
 * Holds a moving object where it is, or lets it go. While frozen it stops other moving objects as a static does.
 * </summary>
 * <param name="physicid">A moving object.</param>
 * <param name="frozen">`false` thaws it, and it starts from rest.</param>
 * <returns>`false` for a wrong body.</returns>
 * <remarks>
 * Pushes and velocities are lost on a frozen body, but it can be teleported, and it gets no `A3D_OnCollided`. Players,
 * vehicles and actors pass through it, and so do characters unless `A3D_SetCharacterCollisions` says otherwise.
 * </remarks>
 * <example>A3D_SetFrozen(crate);</example>
 */
native bool:A3D_SetFrozen(Physic:physicid, bool:frozen = true);

/**
 * <summary>Tells whether a moving object is frozen.</summary>
 * <param name="physicid">A moving object.</param>
 * <returns>`true` if it is.</returns>
 * <example>A3D_SetFrozen(crate, !A3D_IsFrozen(crate));</example>
 */
native bool:A3D_IsFrozen(Physic:physicid);

/**
 * <summary>
 * A moving object has fallen asleep, or was stopped under the `floor` [setting](../../server/settings.md). It is called in
 * the script that owns the body.
 * </summary>
 * <param name="physicid">The body.</param>
 * <param name="x, y, z">Where it lies.</param>
 * <remarks>It is skipped if the body has woken again meanwhile.</remarks>
 * <example>
 * public A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z)
 * {
 *     if (z &lt; -90.0)
 *         A3D_DestroyObject(physicid);
 * }
 * </example>
 */
forward A3D_OnStopped(Physic:physicid, Float:x, Float:y, Float:z);

// ## Travels
//
// A **travel** takes a static or a zone along a path that you give: a line, a turn or a spin. Nothing blocks it, and a static
// carries and shoves what it meets. A new travel takes the place of the last.

/**
 * <summary>Sends a static or a zone along a straight line, turning as it goes. `A3D_OnMoved` follows.</summary>
 * <param name="physicid">A static or a zone.</param>
 * <param name="x, y, z">Where its origin ends.</param>
 * <param name="speed">Metres a second, above 0.</param>
 * <param name="rx, ry, rz">
 * The rotation at the end, in degrees. It turns the short way round. -1000.0 keeps that angle.
 * </param>
 * <returns>The milliseconds that it will take. 0 for a wrong body or number.</returns>
 * <remarks>
 * A travel of under 1 mm happens at once, gives 0, and still ends in `A3D_OnMoved`. To turn on the spot, use
 * `A3D_TurnObject`.
 * </remarks>
 * <example>A3D_MoveObject(door, x, y, z + 3.0, 1.5);</example>
 */
native A3D_MoveObject(Physic:physicid, Float:x, Float:y, Float:z, Float:speed, Float:rx = -1000.0, Float:ry = -1000.0, Float:rz = -1000.0);

/**
 * <summary>Swings a static or a zone about a pivot, to a new rotation. `A3D_OnMoved` follows.</summary>
 * <param name="physicid">A static or a zone.</param>
 * <param name="rx, ry, rz">
 * The rotation at the end, in degrees. It turns the short way round. -1000.0 keeps that angle.
 * </param>
 * <param name="speed">Degrees a second, above 0. More than 2,700 counts as that.</param>
 * <param name="pivotX, pivotY, pivotZ">
 * The point that stays where it is, such as a hinge: metres from the body's origin, along its own axes.
 * </param>
 * <returns>The milliseconds that it will take. 0 for a wrong body or number.</returns>
 * <example>
 * door = A3D_CreateStaticBox(1.5, 0.1, 2.5, x, y, z);
 * A3D_TurnObject(door, 0.0, 0.0, 90.0, 60.0, .pivotX = -0.75); // About its edge.
 * </example>
 */
native A3D_TurnObject(Physic:physicid, Float:rx, Float:ry, Float:rz, Float:speed, Float:pivotX = 0.0, Float:pivotY = 0.0, Float:pivotZ = 0.0);

/**
 * <summary>Keeps a static or a zone turning, until it is stopped, sent elsewhere or teleported.</summary>
 * <param name="physicid">A static or a zone.</param>
 * <param name="x, y, z">Degrees a second about the world's axes. More than 2,700 in all is scaled down.</param>
 * <param name="pivotX, pivotY, pivotZ">
 * The point that stays where it is, such as a hinge: metres from the body's origin, along its own axes.
 * </param>
 * <returns>`false` for a wrong body or number, or a spin of zero.</returns>
 * <example>A3D_SpinObject(A3D_CreateStaticCylinder(4.0, 0.2, x, y, z), 0.0, 0.0, 30.0); // A turntable.</example>
 */
native bool:A3D_SpinObject(Physic:physicid, Float:x, Float:y, Float:z, Float:pivotX = 0.0, Float:pivotY = 0.0, Float:pivotZ = 0.0);

/**
 * <summary>Gives where a travel will end.</summary>
 * <param name="physicid">A static or a zone.</param>
 * <param name="x, y, z">Get the position.</param>
 * <param name="rx, ry, rz">Get the rotation, in degrees.</param>
 * <returns>`false` for a wrong body, or one that stands or spins.</returns>
 * <example>
 * if (A3D_GetMoveTarget(door, x, y, z))
 *     printf("going to a height of %.1f", z);
 * </example>
 */
native bool:A3D_GetMoveTarget(Physic:physicid, &Float:x, &Float:y, &Float:z, &Float:rx = 0.0, &Float:ry = 0.0, &Float:rz = 0.0);

/**
 * <summary>Ends a travel where `A3D_GetPosition` has the body, with no callback.</summary>
 * <param name="physicid">A static or a zone.</param>
 * <returns>`false` if it was not travelling.</returns>
 * <example>A3D_StopObject(door);</example>
 */
native bool:A3D_StopObject(Physic:physicid);

/**
 * <summary>
 * A static or a zone has reached the end of its line or its turn. It is called in the script that owns the body.
 * </summary>
 * <param name="physicid">The body.</param>
 * <example>
 * public A3D_OnMoved(Physic:physicid)
 * {
 *     if (A3D_GetExtra(physicid, 0)) // A door that shuts by itself.
 *         A3D_TurnObject(physicid, 0.0, 0.0, 0.0, 30.0);
 *     A3D_SetExtra(physicid, 0, false);
 * }
 * </example>
 */
forward A3D_OnMoved(Physic:physicid);
