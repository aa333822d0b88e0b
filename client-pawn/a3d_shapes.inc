// # Compound and hollow bodies
//
// Bodies of several parts, and models that keep their hollows. [Shapes](../shapes.md) explains them. a3d.inc includes this file.

#if defined _INC_A3D_SHAPES
	#endinput
#endif
#define _INC_A3D_SHAPES

// ## Lists of parts

/**
 * <summary>No list of parts.</summary>
 */
#define INVALID_COMPOUND_ID (Compound:-1)

/**
 * <summary>Begins an empty list of parts. It makes any number of bodies, and goes with its script.</summary>
 * <returns>Its id, or `INVALID_COMPOUND_ID` if 1,024 exist.</returns>
 * <example>
 * new Compound:parts = A3D_CreateCompound();
 * A3D_AddSpherePart(parts, 0.5, 0.0, 0.0, 0.0);
 * </example>
 */
native Compound:A3D_CreateCompound();

/**
 * <summary>Destroys a list of parts. Its bodies stay as they are.</summary>
 * <param name="compoundid">From `A3D_CreateCompound`.</param>
 * <returns>False if there is no such list.</returns>
 * <example>
 * new Compound:parts = A3D_CreateCompound();
 * A3D_DestroyCompound(parts);
 * </example>
 */
native bool:A3D_DestroyCompound(Compound:compoundid);

/**
 * <summary>Tells whether a list of parts exists.</summary>
 * <param name="compoundid">Any id.</param>
 * <returns>True if it does.</returns>
 * <example>
 * new Compound:parts = A3D_CreateCompound();
 * if (!A3D_IsValidCompound(parts))
 * 	print("Too many lists of parts.");
 * </example>
 */
native bool:A3D_IsValidCompound(Compound:compoundid);

/**
 * <summary>Adds a box to a list of parts.</summary>
 * <param name="compoundid">From `A3D_CreateCompound`.</param>
 * <param name="sizeX, sizeY, sizeZ">Full lengths in metres, from 0.001 to 20,000.</param>
 * <param name="x, y, z">Its centre, in metres from the body's origin and along the body's axes.</param>
 * <param name="rx, ry, rz">Degrees, as an object's. They turn it about its centre.</param>
 * <param name="density">Against the other parts, from 0.000001 to 1,000,000. The body's mass is shared out by volume times this.</param>
 * <returns>False, with the cause in the log, for a bad number, for an id that is no compound, and past 64 parts.</returns>
 * <example>
 * new Compound:parts = A3D_CreateCompound();
 * A3D_AddBoxPart(parts, 2.0, 1.0, 0.1, 0.0, 0.0, 0.75);
 * </example>
 */
native bool:A3D_AddBoxPart(Compound:compoundid, Float:sizeX, Float:sizeY, Float:sizeZ, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:density = 1.0);

/**
 * <summary>Adds a sphere to a list of parts.</summary>
 * <param name="compoundid">From `A3D_CreateCompound`.</param>
 * <param name="radius">Metres, from 0.0005 to 10,000.</param>
 * <param name="x, y, z">Its centre, in metres from the body's origin and along the body's axes.</param>
 * <param name="density">Against the other parts, from 0.000001 to 1,000,000. The body's mass is shared out by volume times this.</param>
 * <returns>False, with the cause in the log, for a bad number, for an id that is no compound, and past 64 parts.</returns>
 * <example>
 * new Compound:parts = A3D_CreateCompound();
 * A3D_AddSpherePart(parts, 0.1, 0.0, 0.0, -0.8, .density = 50.0); // A keel.
 * </example>
 */
native bool:A3D_AddSpherePart(Compound:compoundid, Float:radius, Float:x, Float:y, Float:z, Float:density = 1.0);

/**
 * <summary>Adds a cylinder to a list of parts. It is upright until it is turned.</summary>
 * <param name="compoundid">From `A3D_CreateCompound`.</param>
 * <param name="radius">Metres, from 0.0005 to 10,000.</param>
 * <param name="height">Metres, from 0.001 to 20,000.</param>
 * <param name="x, y, z">Its centre, in metres from the body's origin and along the body's axes.</param>
 * <param name="rx, ry, rz">Degrees, as an object's. They turn it about its centre.</param>
 * <param name="density">Against the other parts, from 0.000001 to 1,000,000. The body's mass is shared out by volume times this.</param>
 * <returns>False, with the cause in the log, for a bad number, for an id that is no compound, and past 64 parts.</returns>
 * <example>
 * new Compound:parts = A3D_CreateCompound();
 * A3D_AddCylinderPart(parts, 0.35, 0.2, 0.9, 1.2, 0.35, .ry = 90.0); // A wheel.
 * </example>
 */
native bool:A3D_AddCylinderPart(Compound:compoundid, Float:radius, Float:height, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:density = 1.0);

/**
 * <summary>Adds a capsule to a list of parts. It is upright until it is turned.</summary>
 * <param name="compoundid">From `A3D_CreateCompound`.</param>
 * <param name="radius">Metres, from 0.0005 to 10,000.</param>
 * <param name="height">Metres, with its caps: at least twice the radius.</param>
 * <param name="x, y, z">Its centre, in metres from the body's origin and along the body's axes.</param>
 * <param name="rx, ry, rz">Degrees, as an object's. They turn it about its centre.</param>
 * <param name="density">Against the other parts, from 0.000001 to 1,000,000. The body's mass is shared out by volume times this.</param>
 * <returns>False, with the cause in the log, for a bad number, for an id that is no compound, and past 64 parts.</returns>
 * <example>
 * new Compound:parts = A3D_CreateCompound();
 * A3D_AddCapsulePart(parts, 0.03, 1.0, 0.0, 0.0, 0.5);
 * </example>
 */
native bool:A3D_AddCapsulePart(Compound:compoundid, Float:radius, Float:height, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:density = 1.0);

// ## Compound bodies

/**
 * <summary>Creates a moving object of the parts that a list has now. Its centre of mass and its inertia follow from them.</summary>
 * <param name="modelid">What players see, which may be a custom model; -1 for nothing.</param>
 * <param name="compoundid">From `A3D_CreateCompound`.</param>
 * <param name="x, y, z">Where its origin is.</param>
 * <param name="rx, ry, rz">Degrees, as an object's.</param>
 * <param name="mass">Of the whole, in kilograms. 0 or less means 1.</param>
 * <param name="worldid, interiorid">Where it exists; -1 for all.</param>
 * <returns>Its id; or `INVALID_PHYSIC_ID`, with the cause in the log, for an empty list, a bad number or a [limit](../shapes.md#limits).</returns>
 * <example>
 * new Compound:parts = A3D_CreateCompound();
 * A3D_AddBoxPart(parts, 2.0, 1.0, 0.1, 0.0, 0.0, 0.75);
 * A3D_CreateCompoundObject(2115, parts, x, y, z, .mass = 20.0);
 * </example>
 */
native Physic:A3D_CreateCompoundObject(modelid, Compound:compoundid, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:mass = 1.0, worldid = -1, interiorid = -1);

/**
 * <summary>Creates a static of the parts that a list has now. It can be moved and turned as any static.</summary>
 * <param name="compoundid">From `A3D_CreateCompound`.</param>
 * <param name="x, y, z">Where its origin is.</param>
 * <param name="rx, ry, rz">Degrees, as an object's.</param>
 * <param name="worldid, interiorid">Where it exists; -1 for all.</param>
 * <returns>Its id; or `INVALID_PHYSIC_ID`, with the cause in the log, for an empty list, a bad number or a [limit](../shapes.md#limits).</returns>
 * <example>
 * new Compound:parts = A3D_CreateCompound();
 * A3D_AddBoxPart(parts, 4.0, 0.4, 0.5, 0.0, 0.0, 2.75);
 * A3D_CreateStaticCompound(parts, x, y, z);
 * </example>
 */
native Physic:A3D_CreateStaticCompound(Compound:compoundid, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, worldid = -1, interiorid = -1);

// ## Hollow models

/**
 * <summary>How far a model's hollow shape is.</summary>
 * <remarks>It is impossible for a model with no collision, or with more than 2,048 faces or 1,024 boxes and spheres.</remarks>
 */
enum A3D_HOLLOW
{
	A3D_HOLLOW_IMPOSSIBLE = -1,
	A3D_HOLLOW_PENDING,
	A3D_HOLLOW_READY
}

/**
 * <summary>Creates a moving object in its model's own form, with the hollows that `A3D_CreateObject` fills in. All else is as that native gives it.</summary>
 * <param name="modelid">A model of the map, or a custom one.</param>
 * <param name="x, y, z">Where its origin is.</param>
 * <param name="rx, ry, rz">Degrees, as an object's.</param>
 * <param name="mass">Kilograms. 0 or less means the model's own.</param>
 * <param name="worldid, interiorid">Where it exists; -1 for all.</param>
 * <returns>Its id; or `INVALID_PHYSIC_ID`, with the cause in the log, if the shape is impossible or not ready in time.</returns>
 * <remarks>A model's first use waits for the daemon to make the shape: about 5 s at most before the server's first tick, and half the `timeout` setting after that. So call `A3D_PrepareHollowModel` early.</remarks>
 * <example>
 * A3D_CreateHollowObject(1331, x, y, z);
 * </example>
 */
native Physic:A3D_CreateHollowObject(modelid, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:mass = 0.0, worldid = -1, interiorid = -1);

/**
 * <summary>Has a model's hollow shape made, and tells how far it is. It waits for the daemon's answer, but not for the shape.</summary>
 * <param name="modelid">A model of the map, or a custom one.</param>
 * <returns>`A3D_HOLLOW_READY`; `A3D_HOLLOW_PENDING`, also while the daemon is away; or `A3D_HOLLOW_IMPOSSIBLE`, with the cause in the log.</returns>
 * <example>
 * if (A3D_PrepareHollowModel(1331) == A3D_HOLLOW_READY)
 * 	A3D_CreateHollowObject(1331, x, y, z);
 * </example>
 */
native A3D_HOLLOW:A3D_PrepareHollowModel(modelid);
