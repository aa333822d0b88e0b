// Part of a3d.inc.

#if defined _INC_A3D_JOINTS
	#endinput
#endif
#define _INC_A3D_JOINTS

// # Joints
//
// Hinges, ropes and the rest. [Joints](../joints.md) introduces them, and says what the **position** of each kind is.
// Only `A3D_GetJointLoad` waits for the daemon.

// ## Making and destroying
//
// Points and axes are in the world, as the bodies stand at the call. A creator fails, and logs why, for a body of the wrong
// kind, a body joined to itself, an axis of zero, a point over 20,000 m from its body, and in a space that has 65,536 joints.

/**
 * <summary>What a creator gives when it fails. Real ids count up from 1, and are not reused.</summary>
 */
#define INVALID_JOINT_ID (Joint:-1)

/**
 * <summary>Joins two bodies at a point, about which they turn freely.</summary>
 * <param name="a">A moving object.</param>
 * <param name="b">A moving object, a static, or `INVALID_PHYSIC_ID` for the world.</param>
 * <param name="x, y, z">The point.</param>
 * <returns>The joint, or `INVALID_JOINT_ID`.</returns>
 * <example>A3D_CreateBallJoint(crate, INVALID_PHYSIC_ID, x, y, z + 2.0);</example>
 */
native Joint:A3D_CreateBallJoint(Physic:a, Physic:b, Float:x, Float:y, Float:z);

/**
 * <summary>Joins two bodies so that they turn only about an axis.</summary>
 * <param name="a">A moving object.</param>
 * <param name="b">A moving object, a static, or `INVALID_PHYSIC_ID` for the world.</param>
 * <param name="x, y, z">A point on the axis.</param>
 * <param name="axisX, axisY, axisZ">
 * Its direction, of any length. Angles are right-handed about it, so with the default a positive one is anticlockwise
 * from above.
 * </param>
 * <returns>The joint, or `INVALID_JOINT_ID`.</returns>
 * <example>hinge = A3D_CreateHinge(door, INVALID_PHYSIC_ID, x, y, z);</example>
 */
native Joint:A3D_CreateHinge(Physic:a, Physic:b, Float:x, Float:y, Float:z, Float:axisX = 0.0, Float:axisY = 0.0, Float:axisZ = 1.0);

/**
 * <summary>Keeps a point of each body within a distance. It pulls, and never pushes.</summary>
 * <param name="a">A moving object.</param>
 * <param name="b">A moving object, a static, or `INVALID_PHYSIC_ID` for the world.</param>
 * <param name="ax, ay, az">Where it is tied to `a`.</param>
 * <param name="bx, by, bz">Where it is tied to `b`.</param>
 * <param name="length">Metres, up to 20,000. 0 is the present distance between the two points.</param>
 * <returns>The joint, or `INVALID_JOINT_ID`.</returns>
 * <remarks>
 * A rope has no mass, touches nothing and shows nothing. `A3D_GetJointAnchors` says where to draw it.
 * </remarks>
 * <example>rope = A3D_CreateRope(ball, INVALID_PHYSIC_ID, x, y, z, x, y, z + 6.0);</example>
 */
native Joint:A3D_CreateRope(Physic:a, Physic:b, Float:ax, Float:ay, Float:az, Float:bx, Float:by, Float:bz, Float:length = 0.0);

/**
 * <summary>Makes a rope whose far end is on a vehicle.</summary>
 * <param name="a">A moving object.</param>
 * <param name="vehicleid">A vehicle that is not wrecked.</param>
 * <param name="ax, ay, az">Where it is tied to `a`.</param>
 * <param name="bx, by, bz">Where it is tied to the vehicle.</param>
 * <param name="length">Metres, up to 20,000. 0 is the present distance between the two points.</param>
 * <returns>The joint, or `INVALID_JOINT_ID`. It also fails while the setting `vehicles` is off.</returns>
 * <remarks>
 * Nothing pulls the vehicle back, so give the rope a break force if its load can snag. It goes when the vehicle is
 * wrecked or destroyed.
 * </remarks>
 * <example>
 * rope = A3D_CreateTowRope(crate, vehicleid, x, y - 6.0, z, x, y - 2.5, z);
 * A3D_SetJointCollisions(rope);
 * </example>
 */
native Joint:A3D_CreateTowRope(Physic:a, vehicleid, Float:ax, Float:ay, Float:az, Float:bx, Float:by, Float:bz, Float:length = 0.0);

/**
 * <summary>Joins two bodies so that `a` moves only along an axis, and does not turn.</summary>
 * <param name="a">A moving object.</param>
 * <param name="b">A moving object, a static, or `INVALID_PHYSIC_ID` for the world.</param>
 * <param name="axisX, axisY, axisZ">The direction, of any length.</param>
 * <returns>The joint, or `INVALID_JOINT_ID`.</returns>
 * <example>new Joint:rail = A3D_CreateSlider(door, INVALID_PHYSIC_ID, 0.0, 1.0, 0.0);</example>
 */
native Joint:A3D_CreateSlider(Physic:a, Physic:b, Float:axisX = 0.0, Float:axisY = 0.0, Float:axisZ = 1.0);

/**
 * <summary>Joins two bodies so that they move as one.</summary>
 * <param name="a">A moving object.</param>
 * <param name="b">A moving object, a static, or `INVALID_PHYSIC_ID` for the world.</param>
 * <returns>The joint, or `INVALID_JOINT_ID`.</returns>
 * <remarks>For parts that never come apart, a [compound](../shapes.md) is cheaper.</remarks>
 * <example>A3D_SetJointBreakForce(A3D_CreateWeld(crate, wall), 2000.0);</example>
 */
native Joint:A3D_CreateWeld(Physic:a, Physic:b);

/**
 * <summary>Destroys a joint, and wakes its bodies.</summary>
 * <param name="jointid">A joint.</param>
 * <returns>`false` if there is no such joint.</returns>
 * <example>A3D_DestroyJoint(rope);</example>
 */
native bool:A3D_DestroyJoint(Joint:jointid);

/**
 * <summary>Says whether a joint exists.</summary>
 * <param name="jointid">Any number.</param>
 * <returns>`false` once it is destroyed or broken, or has lost a body.</returns>
 * <example>
 * if (!A3D_IsValidJoint(rope))
 *     print("The rope is gone.");
 * </example>
 */
native bool:A3D_IsValidJoint(Joint:jointid);

// ## Limits, motors and springs
//
// These are in the unit of the joint's position: degrees for a hinge and a ball joint, metres for a slider and a rope. A setter
// fails for a kind that it does not suit. One that changes something wakes both bodies.

/**
 * <summary>Keeps the position of a hinge, a slider or a ball joint in a range.</summary>
 * <param name="jointid">A joint.</param>
 * <param name="low, high">
 * For a hinge, within ±360 and at most 360 apart. For a slider, within ±20,000. For a ball joint, 0 and the half-
 * angle of a cone, up to 180. Equal limits lock it there.
 * </param>
 * <returns>`false` for a rope, a weld, or limits out of range or in the wrong order.</returns>
 * <example>A3D_SetJointLimits(hinge, 0.0, 100.0);</example>
 */
native bool:A3D_SetJointLimits(Joint:jointid, Float:low, Float:high);

/**
 * <summary>Gives the limits.</summary>
 * <param name="jointid">A joint.</param>
 * <param name="low, high">Get them.</param>
 * <returns>`false` if it has none.</returns>
 * <example>
 * new Float:low, Float:high;
 * A3D_GetJointLimits(hinge, low, high);
 * </example>
 */
native bool:A3D_GetJointLimits(Joint:jointid, &Float:low, &Float:high);

/**
 * <summary>Takes the limits away.</summary>
 * <param name="jointid">A joint.</param>
 * <returns>`false` for a rope or a weld.</returns>
 * <example>A3D_RemoveJointLimits(hinge);</example>
 */
native bool:A3D_RemoveJointLimits(Joint:jointid);

/**
 * <summary>Drives the position of a hinge, a slider or a rope at a speed.</summary>
 * <param name="jointid">A joint.</param>
 * <param name="speed">Up to 2,700 degrees or 500 m a second, either way. 0 makes a brake, or friction.</param>
 * <param name="maxForce">The most that it gives: newtons, or N·m for a hinge. 0 turns it off.</param>
 * <returns>`false` for a ball joint, a weld, or a number out of range.</returns>
 * <remarks>
 * On a rope it is a winch, which only pulls: a negative speed reels in, down to 0.1 m. The rope's length stays as it was set.
 * </remarks>
 * <example>A3D_SetJointMotor(hinge, 30.0, 500.0);</example>
 */
native bool:A3D_SetJointMotor(Joint:jointid, Float:speed, Float:maxForce);

/**
 * <summary>Gives the motor's settings.</summary>
 * <param name="jointid">A joint.</param>
 * <param name="speed, maxForce">Get them.</param>
 * <returns>`false` for a ball joint or a weld.</returns>
 * <example>
 * new Float:speed, Float:force;
 * A3D_GetJointMotor(hinge, speed, force);
 * </example>
 */
native bool:A3D_GetJointMotor(Joint:jointid, &Float:speed, &Float:maxForce);

/**
 * <summary>Pulls a hinge or a slider towards a position, or makes a rope elastic.</summary>
 * <param name="jointid">A joint.</param>
 * <param name="frequency">Swings a second, whatever the mass, up to 1,000. 0 turns it off.</param>
 * <param name="damping">0 swings for ever, and 1 just fails to overshoot. Up to 1,000.</param>
 * <param name="rest">The position that it pulls towards. A rope ignores it, and stretches past its length.</param>
 * <returns>`false` for a ball joint, a weld, or a number out of range.</returns>
 * <example>A3D_SetJointSpring(hinge, 0.5, 0.8);</example>
 */
native bool:A3D_SetJointSpring(Joint:jointid, Float:frequency, Float:damping = 0.0, Float:rest = 0.0);

/**
 * <summary>Gives the spring's settings.</summary>
 * <param name="jointid">A joint.</param>
 * <param name="frequency, damping, rest">Get them.</param>
 * <returns>`false` for a ball joint or a weld.</returns>
 * <example>
 * new Float:frequency, Float:damping, Float:rest;
 * A3D_GetJointSpring(hinge, frequency, damping, rest);
 * </example>
 */
native bool:A3D_GetJointSpring(Joint:jointid, &Float:frequency, &Float:damping, &Float:rest);

/**
 * <summary>Changes a rope's length. One that is now too short draws its load in at 3 m/s.</summary>
 * <param name="jointid">A rope.</param>
 * <param name="length">Metres, up to 20,000. 0 is the present distance between the two points.</param>
 * <returns>`false` for any other joint, or a length out of range.</returns>
 * <example>A3D_SetRopeLength(rope, A3D_GetRopeLength(rope) + 0.5);</example>
 */
native bool:A3D_SetRopeLength(Joint:jointid, Float:length);

/**
 * <summary>Gives a rope's length.</summary>
 * <param name="jointid">A rope.</param>
 * <returns>Metres; 0.0 for any other joint.</returns>
 * <example>new bool:slack = A3D_GetJointPosition(rope) &lt; A3D_GetRopeLength(rope) - 0.05;</example>
 */
native Float:A3D_GetRopeLength(Joint:jointid);

// ## Breaking and colliding

/**
 * <summary>Makes a joint break when it bears more than a force.</summary>
 * <param name="jointid">A joint.</param>
 * <param name="force">
 * Newtons: a kilogram that hangs still pulls with 9.81, and a jerk with many times that. Torque does not count. 0,
 * the default, is never.
 * </param>
 * <returns>`false` for a negative force.</returns>
 * <example>A3D_SetJointBreakForce(rope, 5000.0);</example>
 */
native bool:A3D_SetJointBreakForce(Joint:jointid, Float:force);

/**
 * <summary>Gives the break force.</summary>
 * <param name="jointid">A joint.</param>
 * <returns>Newtons; 0.0 if it never breaks.</returns>
 * <example>A3D_SetJointBreakForce(rope, A3D_GetJointBreakForce(rope) * 0.9);</example>
 */
native Float:A3D_GetJointBreakForce(Joint:jointid);

/**
 * <summary>Called once when a joint breaks, in the script that made it.</summary>
 * <param name="jointid">The joint, which is invalid by now.</param>
 * <example>
 * public A3D_OnJointBroken(Joint:jointid)
 * {
 *     printf("Joint %d has snapped.", _:jointid);
 * }
 * </example>
 */
forward A3D_OnJointBroken(Joint:jointid);

/**
 * <summary>Says whether a joint's two bodies collide with each other. At first they do not.</summary>
 * <param name="jointid">A joint.</param>
 * <param name="collide">`true` for a rope whose load should hit what it is tied to.</param>
 * <returns>`false` if there is no such joint.</returns>
 * <example>A3D_SetJointCollisions(rope);</example>
 */
native bool:A3D_SetJointCollisions(Joint:jointid, bool:collide = true);

/**
 * <summary>Says whether its two bodies collide.</summary>
 * <param name="jointid">A joint.</param>
 * <returns>What was set.</returns>
 * <example>A3D_SetJointCollisions(rope, !A3D_GetJointCollisions(rope));</example>
 */
native bool:A3D_GetJointCollisions(Joint:jointid);

// ## Reading

/**
 * <summary>Gives a hinge's angle, a slider's way, or the distance between a rope's ends.</summary>
 * <param name="jointid">A joint.</param>
 * <returns>Degrees or metres. 0.0 for a weld, and for another server's tow rope.</returns>
 * <remarks>
 * A hinge's angle lies within 180 of the middle of its limits, or of 0 if it has none. A ball joint gives the angle
 * by which `a` has swung.
 * </remarks>
 * <example>
 * if (floatabs(A3D_GetJointPosition(hinge)) &lt; 2.0)
 *     print("The door is shut.");
 * </example>
 */
native Float:A3D_GetJointPosition(Joint:jointid);

/**
 * <summary>Gives what a joint bore in the last step that its bodies were awake. Waits for the daemon.</summary>
 * <param name="jointid">A joint.</param>
 * <param name="force">Gets the newtons.</param>
 * <param name="torque">Gets the N·m.</param>
 * <returns>
 * `false` if the daemon does not answer, or has made no such step: for a new joint, or one that has slept since the
 * daemon started again.
 * </returns>
 * <example>
 * new Float:force;
 * if (A3D_GetJointLoad(rope, force))
 *     A3D_SetJointBreakForce(rope, 3.0 * force);
 * </example>
 */
native bool:A3D_GetJointLoad(Joint:jointid, &Float:force, &Float:torque = 0.0);

/**
 * <summary>The kinds of joint. A tow rope is a rope.</summary>
 */
enum A3D_JOINT
{
	A3D_JOINT_NONE = -1,
	A3D_JOINT_BALL,
	A3D_JOINT_HINGE,
	A3D_JOINT_ROPE,
	A3D_JOINT_SLIDER,
	A3D_JOINT_WELD
}

/**
 * <summary>Gives the kind of a joint.</summary>
 * <param name="jointid">A joint.</param>
 * <returns>`A3D_JOINT_NONE` if there is no such joint.</returns>
 * <example>new bool:turns = A3D_GetJointType(hinge) == A3D_JOINT_HINGE;</example>
 */
native A3D_JOINT:A3D_GetJointType(Joint:jointid);

/**
 * <summary>Gives a joint's two bodies.</summary>
 * <param name="jointid">A joint.</param>
 * <param name="a, b">Get them. `b` is `INVALID_PHYSIC_ID` for the world and for a vehicle.</param>
 * <returns>`false` if there is no such joint.</returns>
 * <example>A3D_GetJointObjects(hinge, door, wall);</example>
 */
native bool:A3D_GetJointObjects(Joint:jointid, &Physic:a, &Physic:b);

/**
 * <summary>Gives where a joint's two ends are now.</summary>
 * <param name="jointid">A joint.</param>
 * <param name="ax, ay, az">Get the end on `a`.</param>
 * <param name="bx, by, bz">Get the end on `b`.</param>
 * <returns>`false` if there is no such joint, or it is another server's tow rope.</returns>
 * <example>
 * new Float:topX, Float:topY, Float:topZ;
 * A3D_GetJointAnchors(rope, x, y, z, topX, topY, topZ);
 * </example>
 */
native bool:A3D_GetJointAnchors(Joint:jointid, &Float:ax, &Float:ay, &Float:az, &Float:bx, &Float:by, &Float:bz);

/**
 * <summary>Lists a body's joints, those of other scripts and servers too.</summary>
 * <param name="physicid">A body.</param>
 * <param name="joints, size">Gets as many as fit.</param>
 * <returns>How many it has, which may be more than `size`.</returns>
 * <example>
 * new Joint:joints[1];
 * while (A3D_GetObjectJoints(crate, joints))
 *     A3D_DestroyJoint(joints[0]);
 * </example>
 */
native A3D_GetObjectJoints(Physic:physicid, Joint:joints[], size = sizeof (joints));
