// # Properties
//
// What a body is made of. "At first" is what a new one has, unless [models.json](../../server/models.md) or its model's
// collision gives another value. A getter gives what was last set.

#if defined _INC_A3D_PROPERTIES
	#endinput
#endif
#define _INC_A3D_PROPERTIES

// ## Weight

/**
 * <summary>Sets a moving object's mass, and wakes it. Its velocity stays.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="mass">Kilograms, from 0.000001 to 1,000,000,000.</param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_SetMass(crate, 40.0);</example>
 */
native bool:A3D_SetMass(Physic:physicid, Float:mass);

/**
 * <summary>Gives a moving object's mass.</summary>
 * <param name="physicid">A moving object.</param>
 * <returns>Kilograms, or 0.0 for a wrong body.</returns>
 * <example>printf("%.3f", A3D_GetMass(crate));</example>
 */
native Float:A3D_GetMass(Physic:physicid);

/**
 * <summary>Sets the gravity that acts on one moving object. A new value wakes it.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="gravity">In m/s², positive downward. It may be zero or negative. 9.81 at first.</param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_SetGravity(ball, 1.62); // The moon.</example>
 */
native bool:A3D_SetGravity(Physic:physicid, Float:gravity);

/**
 * <summary>Gives the gravity that acts on a moving object.</summary>
 * <param name="physicid">A moving object.</param>
 * <returns>In m/s², or 0.0 for a wrong body.</returns>
 * <example>printf("%.3f", A3D_GetGravity(ball));</example>
 */
native Float:A3D_GetGravity(Physic:physicid);

/**
 * <summary>
 * Adds a lasting acceleration to gravity, such as wind or thrust, and wakes the body. The mass plays no part.
 * </summary>
 * <param name="physicid">A moving object.</param>
 * <param name="ax, ay, az">In m/s². All zero at first.</param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_SetAcceleration(ball, 2.0, 0.0, 0.0);</example>
 */
native bool:A3D_SetAcceleration(Physic:physicid, Float:ax, Float:ay, Float:az);

/**
 * <summary>Gives a moving object's lasting acceleration, without gravity.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="ax, ay, az">Get it, in m/s².</param>
 * <returns>`false` for a wrong body.</returns>
 * <example>A3D_GetAcceleration(ball, x, y, z);</example>
 */
native bool:A3D_GetAcceleration(Physic:physicid, &Float:ax, &Float:ay, &Float:az);

/**
 * <summary>Holds a moving object at its height, as on a pool table. It still turns freely.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="planar">`false` lets it fall again.</param>
 * <returns>`false` for a wrong body.</returns>
 * <example>A3D_SetPlanar(ball);</example>
 */
native bool:A3D_SetPlanar(Physic:physicid, bool:planar = true);

/**
 * <summary>Tells whether a moving object is held at its height.</summary>
 * <param name="physicid">A moving object.</param>
 * <returns>`true` if it is.</returns>
 * <example>A3D_SetPlanar(ball, !A3D_IsPlanar(ball));</example>
 */
native bool:A3D_IsPlanar(Physic:physicid);

// ## Contact

/**
 * <summary>Sets how well a body grips. A contact has the square root of the product of its two sides' frictions.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <param name="friction">0 is ice. 0.5 at first, and the map, players and vehicles have 0.2.</param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_SetFriction(crate, 1.25); // 0.5 against the map.</example>
 */
native bool:A3D_SetFriction(Physic:physicid, Float:friction);

/**
 * <summary>Gives a body's friction.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <returns>The friction, or 0.0 for a wrong body.</returns>
 * <example>printf("%.3f", A3D_GetFriction(crate));</example>
 */
native Float:A3D_GetFriction(Physic:physicid);

/**
 * <summary>
 * Sets how much of its speed a body keeps when it rebounds. A contact has the product of its two sides' bounces.
 * </summary>
 * <param name="physicid">A body of any kind.</param>
 * <param name="bounce">0 for none, 1 for all. 0.3 at first for a moving object, and 1 for anything else.</param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_SetBounce(ball, 0.8);</example>
 */
native bool:A3D_SetBounce(Physic:physicid, Float:bounce);

/**
 * <summary>Gives a body's bounce.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <returns>The bounce, or 0.0 for a wrong body.</returns>
 * <example>printf("%.3f", A3D_GetBounce(ball));</example>
 */
native Float:A3D_GetBounce(Physic:physicid);

/**
 * <summary>
 * Brakes a body as it rolls on whatever it touches, and not in the air. Without it a ball rolls for a long time.
 * </summary>
 * <param name="physicid">A moving object.</param>
 * <param name="coefficient">
 * The tangent of the steepest slope on which it stays put: 0.012 for a pool ball, 0.1 for a football on grass. Not negative,
 * and 0 at first.
 * </param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_SetRollingResistance(ball, 0.1);</example>
 */
native bool:A3D_SetRollingResistance(Physic:physicid, Float:coefficient);

/**
 * <summary>Gives a moving object's rolling resistance.</summary>
 * <param name="physicid">A moving object.</param>
 * <returns>The coefficient, or 0.0 for a wrong body.</returns>
 * <example>printf("%.3f", A3D_GetRollingResistance(ball));</example>
 */
native Float:A3D_GetRollingResistance(Physic:physicid);

/**
 * <summary>
 * Brakes a body's horizontal motion at a steady rate, in the air too, and slows its spin alike. `A3D_SetRollingResistance`
 * is truer to life.
 * </summary>
 * <param name="physicid">A moving object.</param>
 * <param name="deceleration">In m/s². Not negative, and 0 at first.</param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_SetRollingFriction(ball, 0.15);</example>
 */
native bool:A3D_SetRollingFriction(Physic:physicid, Float:deceleration);

/**
 * <summary>Gives a moving object's rolling friction.</summary>
 * <param name="physicid">A moving object.</param>
 * <returns>In m/s², or 0.0 for a wrong body.</returns>
 * <example>printf("%.3f", A3D_GetRollingFriction(ball));</example>
 */
native Float:A3D_GetRollingFriction(Physic:physicid);

// ## Air and water

/**
 * <summary>
 * Sets how quickly a moving object loses velocity and spin, whatever it touches. Each step of dt seconds takes the share
 * damping × dt off them.
 * </summary>
 * <param name="physicid">A moving object.</param>
 * <param name="linear">Of its velocity, per second. 0.1 at first.</param>
 * <param name="angular">Of its spin, per second. 0.3 at first.</param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_SetDamping(ball, 0.0, 0.1);</example>
 */
native bool:A3D_SetDamping(Physic:physicid, Float:linear, Float:angular);

/**
 * <summary>Gives a moving object's damping.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="linear, angular">Get that of its velocity and of its spin, per second.</param>
 * <returns>`false` for a wrong body.</returns>
 * <example>
 * new Float:linear, Float:angular;
 * A3D_GetDamping(ball, linear, angular);
 * </example>
 */
native bool:A3D_GetDamping(Physic:physicid, &Float:linear, &Float:angular);

/**
 * <summary>
 * Slows a moving object by drag × speed², so that it falls no faster than √(gravity ÷ drag). Damping acts as well.
 * </summary>
 * <param name="physicid">A moving object.</param>
 * <param name="drag">
 * Per metre: 0.6 × drag coefficient × cross-section ÷ mass, which is about 0.013 for a football. Not negative, and 0 at
 * first.
 * </param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_SetAirDrag(ball, 0.013);</example>
 */
native bool:A3D_SetAirDrag(Physic:physicid, Float:drag);

/**
 * <summary>Gives a moving object's air drag.</summary>
 * <param name="physicid">A moving object.</param>
 * <returns>The drag per metre, or 0.0 for a wrong body.</returns>
 * <example>printf("%.3f", A3D_GetAirDrag(ball));</example>
 */
native Float:A3D_GetAirDrag(Physic:physicid);

/**
 * <summary>Curves the flight of a spinning body. Backspin lifts it, and a positive spin about z turns it left.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="lift">
 * It is accelerated by this × (spin × velocity), with the spin in radians a second. About 0.006 for a football. Not
 * negative, and 0 at first.
 * </param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>
 * A3D_SetLift(ball, 0.006);
 * A3D_SetSpin(ball, 0.0, 0.0, 3600.0);
 * </example>
 */
native bool:A3D_SetLift(Physic:physicid, Float:lift);

/**
 * <summary>Gives a moving object's lift.</summary>
 * <param name="physicid">A moving object.</param>
 * <returns>The lift, or 0.0 for a wrong body.</returns>
 * <example>printf("%.3f", A3D_GetLift(ball));</example>
 */
native Float:A3D_GetLift(Physic:physicid);

/**
 * <summary>Makes a moving object float in the map's water, and wakes it.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="buoyancy">
 * The water's density over its own: with 2 it floats half under. With 0, as at first, it ignores water. Not negative.
 * </param>
 * <param name="drag">Its damping while it is wet, per second. Not negative.</param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_SetBuoyancy(crate, 2.0);</example>
 */
native bool:A3D_SetBuoyancy(Physic:physicid, Float:buoyancy, Float:drag = 1.0);

/**
 * <summary>Gives how a moving object floats.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="buoyancy, drag">Get what `A3D_SetBuoyancy` takes.</param>
 * <returns>`false` for a wrong body.</returns>
 * <example>
 * new Float:buoyancy;
 * A3D_GetBuoyancy(crate, buoyancy);
 * </example>
 */
native bool:A3D_GetBuoyancy(Physic:physicid, &Float:buoyancy, &Float:drag = 0.0);
