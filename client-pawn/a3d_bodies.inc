// # Bodies
//
// Making, destroying, listing and marking bodies. [Bodies](../bodies.md) explains the kinds.

#if defined _INC_A3D_BODIES
	#endinput
#endif
#define _INC_A3D_BODIES

/**
 * <summary>No body. Start every global `Physic:` variable at this, since 0 is an id.</summary>
 */
#define INVALID_PHYSIC_ID (Physic:-1)

// ## Moving objects
//
// They fall, roll, bounce and push each other. Cylinders and capsules stand along their own z.

/**
 * <summary>
 * Makes a moving object of a model. Its shape, mass and surface come from [models.json](../../server/models.md), or else
 * from the model's collision in the map.
 * </summary>
 * <param name="modelid">The model, which players also see.</param>
 * <param name="x, y, z">Where the model's origin goes.</param>
 * <param name="rx, ry, rz">Its rotation in degrees, as for `CreateObject`.</param>
 * <param name="mass">Kilograms. 0 or less means the model's own.</param>
 * <param name="worldid, interiorid">The virtual world and the interior that it is in. -1 means all.</param>
 * <returns>
 * The new body, or `INVALID_PHYSIC_ID` with the cause in the log. It fails for a model that has neither an entry nor
 * collision.
 * </returns>
 * <remarks>The first use of each model waits for the daemon, and fails while that is away.</remarks>
 * <example>ball = A3D_CreateObject(1946, x, y, z + 5.0); // A basketball.</example>
 */
native Physic:A3D_CreateObject(modelid, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:mass = 0.0, worldid = -1, interiorid = -1);

/**
 * <summary>Makes a moving ball.</summary>
 * <param name="modelid">The model that players see. It has no say in the shape. A negative one shows nothing.</param>
 * <param name="radius">In metres.</param>
 * <param name="x, y, z">Where its centre goes.</param>
 * <param name="mass">Kilograms. 0 or less means 1.</param>
 * <param name="worldid, interiorid">The virtual world and the interior that it is in. -1 means all.</param>
 * <returns>The new body, or `INVALID_PHYSIC_ID` with the cause in the log.</returns>
 * <example>ball = A3D_CreateSphere(1598, 0.3, x, y, z, .mass = 0.45);</example>
 */
native Physic:A3D_CreateSphere(modelid, Float:radius, Float:x, Float:y, Float:z, Float:mass = 1.0, worldid = -1, interiorid = -1);

/**
 * <summary>Makes a moving box.</summary>
 * <param name="modelid">The model that players see. It has no say in the shape. A negative one shows nothing.</param>
 * <param name="sizeX, sizeY, sizeZ">Its full lengths along its own axes, in metres.</param>
 * <param name="x, y, z">Where its centre goes.</param>
 * <param name="rx, ry, rz">Its rotation in degrees, as for `CreateObject`.</param>
 * <param name="mass">Kilograms. 0 or less means 1.</param>
 * <param name="worldid, interiorid">The virtual world and the interior that it is in. -1 means all.</param>
 * <returns>The new body, or `INVALID_PHYSIC_ID` with the cause in the log.</returns>
 * <example>crate = A3D_CreateBox(1220, 0.73, 0.76, 0.68, x, y, z, .mass = 8.0);</example>
 */
native Physic:A3D_CreateBox(modelid, Float:sizeX, Float:sizeY, Float:sizeZ, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:mass = 1.0, worldid = -1, interiorid = -1);

/**
 * <summary>Makes a moving cylinder.</summary>
 * <param name="modelid">The model that players see. It has no say in the shape. A negative one shows nothing.</param>
 * <param name="radius, height">In metres.</param>
 * <param name="x, y, z">Where its centre goes.</param>
 * <param name="rx, ry, rz">Its rotation in degrees, as for `CreateObject`.</param>
 * <param name="mass">Kilograms. 0 or less means 1.</param>
 * <param name="worldid, interiorid">The virtual world and the interior that it is in. -1 means all.</param>
 * <returns>The new body, or `INVALID_PHYSIC_ID` with the cause in the log.</returns>
 * <example>new Physic:barrel = A3D_CreateCylinder(1217, 0.3, 0.9, x, y, z, .mass = 20.0);</example>
 */
native Physic:A3D_CreateCylinder(modelid, Float:radius, Float:height, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:mass = 1.0, worldid = -1, interiorid = -1);

/**
 * <summary>Makes a moving capsule: a cylinder with round ends.</summary>
 * <param name="modelid">The model that players see. It has no say in the shape. A negative one shows nothing.</param>
 * <param name="radius, height">In metres. The height includes both ends, so it is at least twice the radius.</param>
 * <param name="x, y, z">Where its centre goes.</param>
 * <param name="rx, ry, rz">Its rotation in degrees, as for `CreateObject`.</param>
 * <param name="mass">Kilograms. 0 or less means 1.</param>
 * <param name="worldid, interiorid">The virtual world and the interior that it is in. -1 means all.</param>
 * <returns>The new body, or `INVALID_PHYSIC_ID` with the cause in the log.</returns>
 * <example>new Physic:bottle = A3D_CreateCapsule(1486, 0.04, 0.3, x, y, z, .mass = 0.4);</example>
 */
native Physic:A3D_CreateCapsule(modelid, Float:radius, Float:height, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, Float:mass = 1.0, worldid = -1, interiorid = -1);

// ## Statics
//
// They stop moving objects and characters, and nothing pushes them. Players see one only if you [ask for that](showing.md), and
// walk through one that they do not see.

/**
 * <summary>Makes a static with a model's exact collision, hollows and all. models.json plays no part.</summary>
 * <param name="modelid">A model of the map, or a custom one.</param>
 * <param name="x, y, z">Where the model's origin goes.</param>
 * <param name="rx, ry, rz">Its rotation in degrees, as for `CreateObject`.</param>
 * <param name="worldid, interiorid">The virtual world and the interior that it is in. -1 means all.</param>
 * <returns>The new body, or `INVALID_PHYSIC_ID` with the cause in the log. It fails for a model with no collision.</returns>
 * <remarks>
 * The first use of a custom model waits for the daemon. So does that of any model, on a server that does not [have the
 * map](../../server/map.md#formats) itself.
 * </remarks>
 * <example>door = A3D_CreateStaticObject(1498, x, y, z, .rz = 90.0);</example>
 */
native Physic:A3D_CreateStaticObject(modelid, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, worldid = -1, interiorid = -1);

/**
 * <summary>Makes a static box.</summary>
 * <param name="sizeX, sizeY, sizeZ">Its full lengths along its own axes, in metres.</param>
 * <param name="x, y, z">Where its centre goes.</param>
 * <param name="rx, ry, rz">Its rotation in degrees, as for `CreateObject`.</param>
 * <param name="worldid, interiorid">The virtual world and the interior that it is in. -1 means all.</param>
 * <returns>The new body, or `INVALID_PHYSIC_ID` with the cause in the log.</returns>
 * <example>wall = A3D_CreateStaticBox(10.0, 0.2, 3.0, x, y, z + 1.5);</example>
 */
native Physic:A3D_CreateStaticBox(Float:sizeX, Float:sizeY, Float:sizeZ, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, worldid = -1, interiorid = -1);

/**
 * <summary>Makes a static cylinder, which stands along its own z.</summary>
 * <param name="radius, height">In metres.</param>
 * <param name="x, y, z">Where its centre goes.</param>
 * <param name="rx, ry, rz">Its rotation in degrees, as for `CreateObject`.</param>
 * <param name="worldid, interiorid">The virtual world and the interior that it is in. -1 means all.</param>
 * <returns>The new body, or `INVALID_PHYSIC_ID` with the cause in the log.</returns>
 * <example>new Physic:post = A3D_CreateStaticCylinder(0.06, 2.4, x, y, z + 1.2);</example>
 */
native Physic:A3D_CreateStaticCylinder(Float:radius, Float:height, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, worldid = -1, interiorid = -1);

// ## Zones
//
// They stop nothing, and report the moving objects and characters that touch them, through `A3D_OnEntered` and `A3D_OnLeft`.
// Rays and overlaps do not see them.

/**
 * <summary>Makes a zone that is a box.</summary>
 * <param name="sizeX, sizeY, sizeZ">Its full lengths along its own axes, in metres.</param>
 * <param name="x, y, z">Where its centre goes.</param>
 * <param name="rx, ry, rz">Its rotation in degrees, as for `CreateObject`.</param>
 * <param name="worldid, interiorid">The virtual world and the interior that it is in. -1 means all.</param>
 * <returns>The new body, or `INVALID_PHYSIC_ID` with the cause in the log.</returns>
 * <example>zone = A3D_CreateZone(1.0, 7.3, 2.4, x, y, z + 1.2); // A goal.</example>
 */
native Physic:A3D_CreateZone(Float:sizeX, Float:sizeY, Float:sizeZ, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, worldid = -1, interiorid = -1);

/**
 * <summary>Makes a zone that is a ball.</summary>
 * <param name="radius">In metres.</param>
 * <param name="x, y, z">Where its centre goes.</param>
 * <param name="worldid, interiorid">The virtual world and the interior that it is in. -1 means all.</param>
 * <returns>The new body, or `INVALID_PHYSIC_ID` with the cause in the log.</returns>
 * <example>zone = A3D_CreateZoneSphere(0.06, x, y, z); // A pocket.</example>
 */
native Physic:A3D_CreateZoneSphere(Float:radius, Float:x, Float:y, Float:z, worldid = -1, interiorid = -1);

// ## Any body

/**
 * <summary>
 * Destroys a body. The objects that a3d made for it go too, an attached streamer object stays, and what lay against it
 * wakes.
 * </summary>
 * <param name="physicid">A body of any kind.</param>
 * <returns>`false` if there is no such body.</returns>
 * <remarks>The next body that is made gets its id. Callbacks that were waiting for it are dropped.</remarks>
 * <example>
 * A3D_DestroyObject(ball);
 * ball = INVALID_PHYSIC_ID;
 * </example>
 */
native bool:A3D_DestroyObject(Physic:physicid);

/**
 * <summary>Tells whether an id is in use.</summary>
 * <param name="physicid">Any number.</param>
 * <returns>`true` if some body has it, which need not be the body that you once made.</returns>
 * <example>
 * if (!A3D_IsValidObject(ball))
 *     ball = A3D_CreateObject(1946, x, y, z);
 * </example>
 */
native bool:A3D_IsValidObject(Physic:physicid);

/**
 * <summary>The four kinds of body, as flags that can be joined with `|`.</summary>
 */
enum A3D_KIND (<<= 1)
{
	A3D_KIND_MOVING = 1,
	A3D_KIND_STATIC,
	A3D_KIND_ZONE,
	A3D_KIND_CHARACTER
}

/**
 * <summary>No kind, and all four.</summary>
 */
#define A3D_KIND_NONE (A3D_KIND:0)
#define A3D_KIND_ALL (A3D_KIND:15)

/**
 * <summary>Tells what kind a body is.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <returns>One `A3D_KIND` flag, or `A3D_KIND_NONE` if there is no such body.</returns>
 * <example>
 * if (A3D_GetKind(ball) == A3D_KIND_MOVING)
 *     A3D_Wake(ball);
 * </example>
 */
native A3D_KIND:A3D_GetKind(Physic:physicid);

/**
 * <summary>Gives the model that a body was made with.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <returns>The model, or -1 if it has none or there is no such body.</returns>
 * <example>printf("model %d", A3D_GetModel(crate));</example>
 */
native A3D_GetModel(Physic:physicid);

/**
 * <summary>
 * The form of a body. A hull wraps a model's collision like cling film, a mesh is that collision exactly, and a compound has
 * [several parts](../shapes.md).
 * </summary>
 */
enum A3D_SHAPE
{
	A3D_SHAPE_NONE = -1,
	A3D_SHAPE_SPHERE,
	A3D_SHAPE_BOX,
	A3D_SHAPE_CYLINDER,
	A3D_SHAPE_CAPSULE,
	A3D_SHAPE_HULL,
	A3D_SHAPE_MESH,
	A3D_SHAPE_COMPOUND
}

/**
 * <summary>Gives a body's form and size.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <param name="sizeX, sizeY, sizeZ">Get its full lengths along its own axes, so diameters where it is round.</param>
 * <param name="offsetX, offsetY, offsetZ">Get the centre of the shape, from the body's origin and along its own axes.</param>
 * <param name="axis">Gets what a cylinder or a capsule lies along: 0 for x, 1 for y, 2 for z.</param>
 * <returns>Its `A3D_SHAPE`, or `A3D_SHAPE_NONE` if there is no such body.</returns>
 * <example>
 * new Float:diameter;
 * if (A3D_GetShape(ball, diameter) == A3D_SHAPE_SPHERE)
 *     printf("radius %.2f", diameter / 2.0);
 * </example>
 */
native A3D_SHAPE:A3D_GetShape(Physic:physicid, &Float:sizeX = 0.0, &Float:sizeY = 0.0, &Float:sizeZ = 0.0, &Float:offsetX = 0.0, &Float:offsetY = 0.0, &Float:offsetZ = 0.0, &axis = 0);

/**
 * <summary>Tells which script owns a body.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <returns>
 * The server's id for that script. -1 if there is no such body, if it is another server's, or if it stands for a [solid
 * object](../solid.md).
 * </returns>
 * <example>printf("its script has %d bodies", A3D_CountObjects(.scriptid = A3D_GetObjectScript(ball)));</example>
 */
native A3D_GetObjectScript(Physic:physicid);

// ## A fence

// The parameters below may share their names with globals of the script.
#if __Pawn >= 0x030A
	#pragma warning push
	#pragma warning disable 219
#endif

/**
 * <summary>
 * Fences a rectangle with four static boxes just outside it. The corners are closed, and there is no floor or lid.
 * </summary>
 * <param name="minX, minY, maxX, maxY">The rectangle.</param>
 * <param name="minZ, maxZ">The bottom and the top of the walls.</param>
 * <param name="walls">Gets the south, north, west and east ones.</param>
 * <param name="width">How thick they are, in metres.</param>
 * <param name="worldid, interiorid">The virtual world and the interior that it is in. -1 means all.</param>
 * <returns>`false` if a maximum is not above its minimum, or if a wall fails. None is left then.</returns>
 * <example>
 * new Physic:walls[4];
 * A3D_CreateArea(x - 20.0, y - 10.0, x + 20.0, y + 10.0, z, z + 5.0, walls);
 * </example>
 */
stock bool:A3D_CreateArea(Float:minX, Float:minY, Float:maxX, Float:maxY, Float:minZ, Float:maxZ, Physic:walls[4], worldid = -1, Float:width = 0.2, interiorid = -1)
{
	if (maxX <= minX || maxY <= minY || maxZ <= minZ)
	{
		static bool:a3d_told;
		if (!a3d_told)
			print("[a3d] A3D_CreateArea failed: each maximum must be above its minimum");
		a3d_told = true;
		return false;
	}

	// Prefixed, because a local may not share its name with a global of the script.
	new Float:a3d_x = (minX + maxX) / 2.0, Float:a3d_y = (minY + maxY) / 2.0, Float:a3d_z = (minZ + maxZ) / 2.0;
	new Float:a3d_long = maxX - minX + 2.0 * width, Float:a3d_half = width / 2.0, Physic:a3d_made[4];
	a3d_made[0] = A3D_CreateStaticBox(a3d_long, width, maxZ - minZ, a3d_x, minY - a3d_half, a3d_z, .worldid = worldid, .interiorid = interiorid);
	a3d_made[1] = A3D_CreateStaticBox(a3d_long, width, maxZ - minZ, a3d_x, maxY + a3d_half, a3d_z, .worldid = worldid, .interiorid = interiorid);
	a3d_made[2] = A3D_CreateStaticBox(width, maxY - minY, maxZ - minZ, minX - a3d_half, a3d_y, a3d_z, .worldid = worldid, .interiorid = interiorid);
	a3d_made[3] = A3D_CreateStaticBox(width, maxY - minY, maxZ - minZ, maxX + a3d_half, a3d_y, a3d_z, .worldid = worldid, .interiorid = interiorid);

	if (a3d_made[0] == INVALID_PHYSIC_ID || a3d_made[1] == INVALID_PHYSIC_ID || a3d_made[2] == INVALID_PHYSIC_ID || a3d_made[3] == INVALID_PHYSIC_ID)
	{
		for (new a3d_wall = sizeof (a3d_made) - 1; a3d_wall >= 0; a3d_wall--)
			A3D_DestroyObject(a3d_made[a3d_wall]);
		return false;
	}
	walls = a3d_made;
	return true;
}

#if __Pawn >= 0x030A
	#pragma warning pop
#endif

// ## Listing
//
// None of these waits for the daemon, and all work while it is away.

/**
 * <summary>
 * In place of a script's id: the script that calls, and every script. The second takes in the bodies of other servers and
 * the statics of solid objects too.
 * </summary>
 */
#define A3D_THIS_SCRIPT (-1)
#define A3D_ANY_SCRIPT (-2)

/**
 * <summary>Lists bodies in the order of their ids.</summary>
 * <param name="ids, size">Gets the ids, `size` at most.</param>
 * <param name="kinds">Any of the `A3D_KIND` flags.</param>
 * <param name="scriptid">Whose bodies: `A3D_THIS_SCRIPT`, `A3D_ANY_SCRIPT`, or an id from `A3D_GetObjectScript`.</param>
 * <param name="after">Only higher ids are listed. To walk through more than fit, pass the last id of the call before.</param>
 * <returns>How many it wrote.</returns>
 * <example>
 * new Physic:ids[100];
 * for (new i = A3D_GetObjects(ids, .kinds = A3D_KIND_MOVING) - 1; i &gt;= 0; i--)
 *     A3D_Wake(ids[i]);
 * </example>
 */
native A3D_GetObjects(Physic:ids[], size = sizeof (ids), A3D_KIND:kinds = A3D_KIND_ALL, scriptid = A3D_THIS_SCRIPT, Physic:after = INVALID_PHYSIC_ID);

/**
 * <summary>Counts bodies.</summary>
 * <param name="kinds">Any of the `A3D_KIND` flags.</param>
 * <param name="scriptid">Whose bodies: `A3D_THIS_SCRIPT`, `A3D_ANY_SCRIPT`, or an id from `A3D_GetObjectScript`.</param>
 * <returns>How many there are.</returns>
 * <example>printf("%d moving objects", A3D_CountObjects(A3D_KIND_MOVING, A3D_ANY_SCRIPT));</example>
 */
native A3D_CountObjects(A3D_KIND:kinds = A3D_KIND_ALL, scriptid = A3D_THIS_SCRIPT);

/**
 * <summary>
 * Lists the bodies near a point, nearest first. What counts is the centre of each shape: for what a ball touches, use
 * `A3D_OverlapSphere`.
 * </summary>
 * <param name="x, y, z">The point.</param>
 * <param name="range">In metres.</param>
 * <param name="ids, size">Gets the ids, `size` at most.</param>
 * <param name="kinds">Any of the `A3D_KIND` flags.</param>
 * <param name="scriptid">Whose bodies: `A3D_THIS_SCRIPT`, `A3D_ANY_SCRIPT`, or an id from `A3D_GetObjectScript`.</param>
 * <param name="worldid, interiorid">Only bodies that meet this world and this interior. -1 means any.</param>
 * <returns>How many it wrote.</returns>
 * <example>
 * new Physic:nearest[1];
 * if (A3D_GetObjectsInRange(x, y, z, 2.0, nearest, .kinds = A3D_KIND_MOVING))
 *     A3D_DestroyObject(nearest[0]);
 * </example>
 */
native A3D_GetObjectsInRange(Float:x, Float:y, Float:z, Float:range, Physic:ids[], size = sizeof (ids), A3D_KIND:kinds = A3D_KIND_ALL, scriptid = A3D_ANY_SCRIPT, worldid = -1, interiorid = -1);

/**
 * <summary>Lists the bodies whose shape has its centre in a box. Those nearest to the middle of the box come first.</summary>
 * <param name="minX, minY, minZ, maxX, maxY, maxZ">Its lowest and its highest corner.</param>
 * <param name="ids, size">Gets the ids, `size` at most.</param>
 * <param name="kinds">Any of the `A3D_KIND` flags.</param>
 * <param name="scriptid">Whose bodies: `A3D_THIS_SCRIPT`, `A3D_ANY_SCRIPT`, or an id from `A3D_GetObjectScript`.</param>
 * <param name="worldid, interiorid">Only bodies that meet this world and this interior. -1 means any.</param>
 * <returns>How many it wrote.</returns>
 * <example>
 * new Physic:ids[50];
 * printf("%d in the room", A3D_GetObjectsInArea(x, y, z, x + 8.0, y + 6.0, z + 3.0, ids));
 * </example>
 */
native A3D_GetObjectsInArea(Float:minX, Float:minY, Float:minZ, Float:maxX, Float:maxY, Float:maxZ, Physic:ids[], size = sizeof (ids), A3D_KIND:kinds = A3D_KIND_ALL, scriptid = A3D_ANY_SCRIPT, worldid = -1, interiorid = -1);

// ## Extras
//
// Numbers of your own on a body of any kind, such as the item that it stands for. All scripts, and all servers that share the
// body, see the same extras. So a filterscript that marks other scripts' bodies should use keys.

/**
 * <summary>Makes a key for an extra beyond the slots 0 to 7, from any number from 0 to 2³⁰ - 1.</summary>
 */
#define A3D_EXTRA_KEY(%0) (_:(%0) | 0x40000000)

/**
 * <summary>Keeps a number on a body.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <param name="slot">0 to 7, or a key from `A3D_EXTRA_KEY`.</param>
 * <param name="value">Any cell.</param>
 * <returns>`false` for a wrong body or slot, or for a new key past the [limit](../rules.md#limits).</returns>
 * <example>A3D_SetExtra(ball, 0, playerid);</example>
 */
native bool:A3D_SetExtra(Physic:physicid, slot, value);

/**
 * <summary>Reads a number that was kept on a body.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <param name="slot">0 to 7, or a key from `A3D_EXTRA_KEY`.</param>
 * <returns>The value. 0 if it is not set, or if there is no such body.</returns>
 * <example>new thrower = A3D_GetExtra(ball, 0);</example>
 */
native A3D_GetExtra(Physic:physicid, slot);

/**
 * <summary>Tells whether a body has an extra. Slots 0 to 7 always exist, and a key exists once it is set, even to 0.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <param name="slot">0 to 7, or a key from `A3D_EXTRA_KEY`.</param>
 * <returns>`true` if it exists.</returns>
 * <example>
 * if (A3D_HasExtra(ball, A3D_EXTRA_KEY(500)))
 *     print("That is the match ball.");
 * </example>
 */
native bool:A3D_HasExtra(Physic:physicid, slot);

/**
 * <summary>Lists the keys that a body has, lowest first. The slots 0 to 7 are left out.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <param name="keys, size">Gets the keys, as `A3D_EXTRA_KEY` gives them, `size` at most.</param>
 * <returns>How many it wrote.</returns>
 * <example>
 * new keys[16];
 * for (new i = A3D_GetExtraKeys(crate, keys) - 1; i &gt;= 0; i--)
 *     A3D_RemoveExtra(crate, keys[i]);
 * </example>
 */
native A3D_GetExtraKeys(Physic:physicid, keys[], size = sizeof (keys));

/**
 * <summary>Zeroes a slot, or deletes a key.</summary>
 * <param name="physicid">A body of any kind.</param>
 * <param name="slot">0 to 7, or a key from `A3D_EXTRA_KEY`.</param>
 * <returns>`false` for a wrong body, or for a key that did not exist.</returns>
 * <example>A3D_RemoveExtra(ball, A3D_EXTRA_KEY(500));</example>
 */
native bool:A3D_RemoveExtra(Physic:physicid, slot);
