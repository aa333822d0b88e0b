// # Queries
//
// Asking what is where. [Queries](../queries.md) has the rules that all of these share, and what each costs.

#if defined _INC_A3D_QUERIES
	#endinput
#endif
#define _INC_A3D_QUERIES

/**
 * <summary>No hit. `A3D_RayCastMany` gives it for a miss, and as an `ignoretype` it ignores nothing.</summary>
 */
#define A3D_HIT_NONE (A3D_HIT:-1)

/**
 * <summary>What the game knows about a surface, as flags. `A3D_GetMaterialFlags` gives them, and a ray's `through` takes them.</summary>
 */
enum A3D_MATERIAL (<<= 1)
{
	A3D_MATERIAL_SOFT_LANDING = 1,
	A3D_MATERIAL_SEE_THROUGH,
	A3D_MATERIAL_SHOOT_THROUGH,
	A3D_MATERIAL_SAND,
	A3D_MATERIAL_WATER,
	A3D_MATERIAL_SHALLOW_WATER,
	A3D_MATERIAL_BEACH,
	A3D_MATERIAL_STEEP,
	A3D_MATERIAL_GLASS,
	A3D_MATERIAL_STAIRS,
	A3D_MATERIAL_SKATEABLE,
	A3D_MATERIAL_PAVEMENT,
	A3D_MATERIAL_ROUGH,
	A3D_MATERIAL_FLAMMABLE,
	A3D_MATERIAL_SPARKS,
	A3D_MATERIAL_NO_SPRINT,
	A3D_MATERIAL_FOOTSTEPS,
	A3D_MATERIAL_FOOT_DUST,
	A3D_MATERIAL_CAR_DIRT,
	A3D_MATERIAL_CAR_CLEAN,
	A3D_MATERIAL_WHEEL_GRASS,
	A3D_MATERIAL_WHEEL_GRAVEL,
	A3D_MATERIAL_WHEEL_MUD,
	A3D_MATERIAL_WHEEL_DUST,
	A3D_MATERIAL_WHEEL_SAND,
	A3D_MATERIAL_WHEEL_SPRAY,
	A3D_MATERIAL_PLANTS,
	A3D_MATERIAL_PROPS,
	A3D_MATERIAL_CLIMBABLE
}

/**
 * <summary>No flags. As `through`, it passes nothing.</summary>
 */
#define A3D_MATERIAL_NONE (A3D_MATERIAL:0)

/**
 * <summary>A part of a vehicle, for `A3D_GetVehiclePartPosition`.</summary>
 */
enum A3D_PART
{
	A3D_PART_FRONT_BUMPER,
	A3D_PART_REAR_BUMPER,
	A3D_PART_ROOF,
	A3D_PART_DRIVER_SEAT,
	A3D_PART_PASSENGER_SEAT,
	A3D_PART_DRIVER_DOOR,
	A3D_PART_PASSENGER_DOOR,
	A3D_PART_REAR_LEFT_DOOR,
	A3D_PART_REAR_RIGHT_DOOR,
	A3D_PART_PETROL_CAP,
	A3D_PART_FRONT_LEFT_WHEEL,
	A3D_PART_FRONT_RIGHT_WHEEL,
	A3D_PART_REAR_LEFT_WHEEL,
	A3D_PART_REAR_RIGHT_WHEEL,
	A3D_PART_MIDDLE_LEFT_WHEEL,
	A3D_PART_MIDDLE_RIGHT_WHEEL
}

// ## Rays
//
// A face is hit from either side. A ray that starts inside a solid shape does not hit that shape, and one of no length hits nothing.
// Of hits at the same distance, the map or water comes before a body.

/**
 * <summary>Finds the first thing on a line.</summary>
 * <param name="startX, startY, startZ, endX, endY, endZ">Where it begins and ends.</param>
 * <param name="x, y, z">Get the point that was hit.</param>
 * <param name="type, hitid, material">Get what was hit (see `A3D_HIT`) and its surface (see `A3D_GetMaterialName`).</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>Whether it hit anything. If not, the outputs keep their values, and `A3D_DidQueryFail` tells a failure from a miss.</returns>
 * <remarks>It waits for the daemon [only in some cases](../queries.md#where-a-ray-is-answered).</remarks>
 * <example>
 * new A3D_HIT:type, hitid;
 * if (A3D_RayCast(x, y, z + 50.0, x, y, z - 50.0, x, y, z, type, hitid) &amp;&amp; type == A3D_HIT_VEHICLE)
 *     printf("Vehicle %d stands there.", hitid);
 * </example>
 */
native bool:A3D_RayCast(Float:startX, Float:startY, Float:startZ, Float:endX, Float:endY, Float:endZ, &Float:x, &Float:y, &Float:z, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

/**
 * <summary>Finds the first thing on a line, and which way its surface faces.</summary>
 * <param name="startX, startY, startZ, endX, endY, endZ">Where it begins and ends.</param>
 * <param name="x, y, z">Get the point that was hit.</param>
 * <param name="normalX, normalY, normalZ">Get the surface's normal, of length 1, on the side that the ray came from.</param>
 * <param name="type, hitid, material">Get what was hit (see `A3D_HIT`) and its surface (see `A3D_GetMaterialName`).</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>Whether it hit anything. If not, the outputs keep their values, and `A3D_DidQueryFail` tells a failure from a miss.</returns>
 * <remarks>It waits for the daemon [only in some cases](../queries.md#where-a-ray-is-answered).</remarks>
 * <example>
 * new Float:nx, Float:ny, Float:nz;
 * if (A3D_RayCastNormal(x, y, z, x, y, z - 5.0, x, y, z, nx, ny, nz) &amp;&amp; nz &lt; 0.7)
 *     print("It is steep here.");
 * </example>
 */
native bool:A3D_RayCastNormal(Float:startX, Float:startY, Float:startZ, Float:endX, Float:endY, Float:endZ, &Float:x, &Float:y, &Float:z, &Float:normalX, &Float:normalY, &Float:normalZ, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

/**
 * <summary>Finds everything on a line, nearest first. That is each face crossed, each solid entered, and water once.</summary>
 * <param name="startX, startY, startZ, endX, endY, endZ">Where it begins and ends.</param>
 * <param name="x, y, z">Get the point of each hit.</param>
 * <param name="types, hitids, materials">Get what each hit is (see `A3D_HIT`), and its surface.</param>
 * <param name="size">Of the arrays. No more than 4,096 hits are given.</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>How many hits it wrote.</returns>
 * <remarks>It waits for the daemon.</remarks>
 * <example>
 * new Float:xs[8], Float:ys[8], Float:zs[8], A3D_HIT:types[8], ids[8], materials[8];
 * printf("%d hits", A3D_RayCastAll(x, y, 100.0, x, y, -100.0, xs, ys, zs, types, ids, materials));
 * </example>
 */
native A3D_RayCastAll(Float:startX, Float:startY, Float:startZ, Float:endX, Float:endY, Float:endZ, Float:x[], Float:y[], Float:z[], A3D_HIT:types[], hitids[], materials[], size = sizeof (x), worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

/**
 * <summary>Finds the first thing on a line, with its model and its place.</summary>
 * <param name="startX, startY, startZ, endX, endY, endZ">Where it begins and ends.</param>
 * <param name="x, y, z">Get the point that was hit.</param>
 * <param name="normalX, normalY, normalZ">Get the surface's normal, of length 1, on the side that the ray came from.</param>
 * <param name="modelid">Gets the model of what was hit, or -1 if it has none.</param>
 * <param name="objectX, objectY, objectZ, rx, ry, rz">Get its origin and its angles.</param>
 * <param name="type, hitid, material">Get what was hit (see `A3D_HIT`) and its surface (see `A3D_GetMaterialName`).</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>Whether it hit anything. If not, the outputs keep their values, and `A3D_DidQueryFail` tells a failure from a miss.</returns>
 * <remarks>It waits for the daemon.</remarks>
 * <example>
 * new Float:unused, modelid, Float:ox, Float:oy, Float:oz;
 * if (A3D_RayCastObject(x, y, z, x, y + 20.0, z, x, y, z, unused, unused, unused, modelid, ox, oy, oz, unused, unused, unused))
 *     RemoveBuildingForPlayer(playerid, modelid, ox, oy, oz, 0.25);
 * </example>
 */
native bool:A3D_RayCastObject(Float:startX, Float:startY, Float:startZ, Float:endX, Float:endY, Float:endZ, &Float:x, &Float:y, &Float:z, &Float:normalX, &Float:normalY, &Float:normalZ, &modelid, &Float:objectX, &Float:objectY, &Float:objectZ, &Float:rx, &Float:ry, &Float:rz, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

/**
 * <summary>Casts many rays in one call. Those that need the daemon go up to 1,024 in one trip.</summary>
 * <param name="rays">Six numbers for each ray: its start, then its end.</param>
 * <param name="points">Gets three numbers for each: the point that was hit, or its end on a miss.</param>
 * <param name="types, hitids, materials">Get what each hit (see `A3D_HIT`; `A3D_HIT_NONE` on a miss), and its surface.</param>
 * <param name="count">How many rays, from 1 to 65,536.</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <param name="raysSize, pointsSize">Leave these alone.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>How many hit. 0, with nothing written, if an array is too short or `count` is out of range.</returns>
 * <remarks>It waits for the daemon [only in some cases](../queries.md#where-a-ray-is-answered).</remarks>
 * <example>
 * new const Float:rays[] = {0.0, 0.0, 50.0, 0.0, 0.0, -50.0, 9.0, 0.0, 50.0, 9.0, 0.0, -50.0};
 * new Float:points[2 * 3], A3D_HIT:types[2], ids[2], materials[2];
 * A3D_RayCastMany(rays, points, types, ids, materials);
 * </example>
 */
native A3D_RayCastMany(const Float:rays[], Float:points[], A3D_HIT:types[], hitids[], materials[], count = sizeof (types), worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1, raysSize = sizeof (rays), pointsSize = sizeof (points), A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

/**
 * <summary>Says whether nothing lies between two points.</summary>
 * <param name="x1, y1, z1, x2, y2, z2">The two points.</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>`true` if the line is clear. `false` also if the query fails, or a number is not finite.</returns>
 * <remarks>It waits for the daemon [only in some cases](../queries.md#where-a-ray-is-answered).</remarks>
 * <example>
 * if (A3D_IsLineOfSight(x, y, z, 0.0, 0.0, 5.0, .through = A3D_MATERIAL_SEE_THROUGH))
 *     print("The farm is in sight.");
 * </example>
 */
native bool:A3D_IsLineOfSight(Float:x1, Float:y1, Float:z1, Float:x2, Float:y2, Float:z2, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_MAP | A3D_COLLIDE_STATIC, interiorid = -1, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

/**
 * <summary>Finds the height of the first thing under a point.</summary>
 * <param name="x, y, z">Where to look down from.</param>
 * <param name="groundZ">Gets the height.</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <param name="depth">How many metres down to look. It may be infinite.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>Whether there is anything.</returns>
 * <remarks>It waits for the daemon [only in some cases](../queries.md#where-a-ray-is-answered).</remarks>
 * <example>
 * if (A3D_FindGround(x, y, 500.0, z))
 *     SetPlayerPos(playerid, x, y, z + 1.0);
 * </example>
 */
native bool:A3D_FindGround(Float:x, Float:y, Float:z, &Float:groundZ, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_MAP | A3D_COLLIDE_STATIC, Float:depth = 1000.0, interiorid = -1, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

/**
 * <summary>Counts the rays that were answered in the server, and those that went to the daemon.</summary>
 * <param name="local, remote">Get the two counts since the server started. They wrap round.</param>
 * <returns>`true`.</returns>
 * <remarks>`A3D_RayCastAll`, `A3D_RayCastObject` and `A3D_TraceShot` are not counted.</remarks>
 * <example>
 * new local, remote;
 * A3D_GetRayStats(local, remote);
 * </example>
 */
native bool:A3D_GetRayStats(&local, &remote);

// ## Sweeps and overlaps

/**
 * <summary>Moves a ball along a line, and finds where it first touches something.</summary>
 * <param name="radius">In metres, above 0.</param>
 * <param name="startX, startY, startZ, endX, endY, endZ">Where it begins and ends.</param>
 * <param name="x, y, z">Get where its centre is at the first touch: the start, if it touches there, and the end on a miss.</param>
 * <param name="type, hitid, material">Get what was hit (see `A3D_HIT`) and its surface (see `A3D_GetMaterialName`).</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>Whether it touches anything. A line of no length touches nothing.</returns>
 * <remarks>Water is touched by its top or its bottom. It waits for the daemon.</remarks>
 * <example>A3D_SweepSphere(0.1, x, y, z, x, y + 1.0, z, x, y, z); // As far north as it fits.</example>
 */
native bool:A3D_SweepSphere(Float:radius, Float:startX, Float:startY, Float:startZ, Float:endX, Float:endY, Float:endZ, &Float:x, &Float:y, &Float:z, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

/**
 * <summary>Moves an upright capsule along a line, and finds where it first touches something.</summary>
 * <param name="radius, height">
 * In metres; the height includes the caps. A player is 0.35 and 1.8. One that is no higher than it is wide is a ball.
 * </param>
 * <param name="startX, startY, startZ, endX, endY, endZ">Where it begins and ends.</param>
 * <param name="x, y, z">Get where its centre is at the first touch: the start, if it touches there, and the end on a miss.</param>
 * <param name="type, hitid, material">Get what was hit (see `A3D_HIT`) and its surface (see `A3D_GetMaterialName`).</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>Whether it touches anything. A line of no length touches nothing.</returns>
 * <remarks>It waits for the daemon.</remarks>
 * <example>
 * if (A3D_SweepCapsule(0.35, 1.8, x, y, z, x + 2.0, y, z, x, y, z, .ignoretype = A3D_HIT_PLAYER, .ignoreid = playerid))
 *     print("The way east is blocked.");
 * </example>
 */
native bool:A3D_SweepCapsule(Float:radius, Float:height, Float:startX, Float:startY, Float:startZ, Float:endX, Float:endY, Float:endZ, &Float:x, &Float:y, &Float:z, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

/**
 * <summary>Lists what a ball touches.</summary>
 * <param name="x, y, z">Its centre.</param>
 * <param name="radius">In metres.</param>
 * <param name="types, hitids, size">Get each thing's `A3D_HIT` and id, up to `size` of them.</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <returns>How many it wrote.</returns>
 * <remarks>
 * Each body and each placed model of the map counts once, in no set order. A mesh is hollow: only its faces count. Water never does.
 * It waits for the daemon.
 * </remarks>
 * <example>
 * new A3D_HIT:types[16], ids[16];
 * printf("%d things are here.", A3D_OverlapSphere(x, y, z, 2.0, types, ids));
 * </example>
 */
native A3D_OverlapSphere(Float:x, Float:y, Float:z, Float:radius, A3D_HIT:types[], hitids[], size = sizeof (hitids), worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1);

/**
 * <summary>Lists what a box touches.</summary>
 * <param name="sizeX, sizeY, sizeZ">Its full lengths, in metres.</param>
 * <param name="x, y, z">Its centre.</param>
 * <param name="rx, ry, rz">Its angles.</param>
 * <param name="types, hitids, size">Get each thing's `A3D_HIT` and id, up to `size` of them.</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <returns>How many it wrote.</returns>
 * <remarks>As for `A3D_OverlapSphere`. It waits for the daemon.</remarks>
 * <example>
 * new A3D_HIT:types[1], ids[1];
 * new bool:taken = A3D_OverlapBox(2.5, 5.5, 1.5, x, y, z, 0.0, 0.0, 90.0, types, ids, .flags = A3D_COLLIDE_VEHICLES) &gt; 0;
 * </example>
 */
native A3D_OverlapBox(Float:sizeX, Float:sizeY, Float:sizeZ, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, A3D_HIT:types[], hitids[], size = sizeof (hitids), worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1);

/**
 * <summary>Lists what a model would touch.</summary>
 * <param name="modelid">Its shape is the one that `A3D_CreateObject` would give it.</param>
 * <param name="x, y, z">Its origin.</param>
 * <param name="rx, ry, rz">Its angles.</param>
 * <param name="types, hitids, size">Get each thing's `A3D_HIT` and id, up to `size` of them.</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <returns>How many it wrote.</returns>
 * <remarks>As for `A3D_OverlapSphere`. It waits for the daemon.</remarks>
 * <example>
 * new A3D_HIT:types[8], ids[8];
 * new count = A3D_OverlapModel(1271, x, y, z, 0.0, 0.0, 0.0, types, ids);
 * </example>
 */
native A3D_OverlapModel(modelid, Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, A3D_HIT:types[], hitids[], size = sizeof (hitids), worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1);

/**
 * <summary>Says whether a model would touch anything.</summary>
 * <param name="modelid">Its shape is the one that `A3D_CreateObject` would give it.</param>
 * <param name="x, y, z">Its origin.</param>
 * <param name="rx, ry, rz">Its angles.</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <returns>`false` also for a model with no shape.</returns>
 * <remarks>It waits for the daemon.</remarks>
 * <example>
 * if (!A3D_IsModelColliding(1271, x, y, z))
 *     crate = A3D_CreateObject(1271, x, y, z);
 * </example>
 */
native bool:A3D_IsModelColliding(modelid, Float:x, Float:y, Float:z, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1);

// ## Flights

/**
 * <summary>Finds where a plain throw first hits. It knows no drag, and is tested in straight pieces of 1/30 s.</summary>
 * <param name="x, y, z">Where it starts.</param>
 * <param name="vx, vy, vz">Its velocity, in m/s.</param>
 * <param name="hitX, hitY, hitZ">Get the point that is hit; with a `radius`, the ball's centre.</param>
 * <param name="time">Gets the seconds until then.</param>
 * <param name="type, hitid, material">Get what was hit (see `A3D_HIT`) and its surface (see `A3D_GetMaterialName`).</param>
 * <param name="radius">Of a ball, in metres. 0 throws a point.</param>
 * <param name="gravity">In m/s², downwards.</param>
 * <param name="duration">How many seconds to look ahead.</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <returns>`false` if it hits nothing within `duration`, or falls below the `floor` setting.</returns>
 * <remarks>It waits for the daemon.</remarks>
 * <example>
 * if (A3D_PredictTrajectory(x, y, z, 0.0, 12.0, 6.0, x, y, z))
 *     SetPlayerCheckpoint(playerid, x, y, z, 1.0);
 * </example>
 */
native bool:A3D_PredictTrajectory(Float:x, Float:y, Float:z, Float:vx, Float:vy, Float:vz, &Float:hitX, &Float:hitY, &Float:hitZ, &Float:time = 0.0, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, Float:radius = 0.0, Float:gravity = 9.81, Float:duration = 10.0, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1);

/**
 * <summary>Finds where a moving object will first touch something.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="hitX, hitY, hitZ">Get where the body's origin is at the first touch.</param>
 * <param name="time">Gets the seconds until then.</param>
 * <param name="type, hitid, material">Get what was hit (see `A3D_HIT`) and its surface (see `A3D_GetMaterialName`).</param>
 * <param name="duration">How many seconds to look ahead.</param>
 * <returns>`false` if it touches nothing within `duration`, and for a frozen body.</returns>
 * <remarks>
 * It is flown as the simulation would fly it, with its shape, gravity, acceleration, damping, rolling friction, air drag, lift and
 * spin. All else is held still meanwhile. It meets what `A3D_SetCollisions` allows, and water if it has buoyancy. It waits for the
 * daemon.
 * </remarks>
 * <example>
 * new Float:seconds;
 * if (A3D_PredictLanding(ball, x, y, z, seconds))
 *     printf("It lands in %.1f s.", seconds);
 * </example>
 */
native bool:A3D_PredictLanding(Physic:physicid, &Float:hitX, &Float:hitY, &Float:hitZ, &Float:time = 0.0, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, Float:duration = 10.0);

/**
 * <summary>Finds where a moving object would first touch something if it were kicked now. Nothing is moved.</summary>
 * <param name="physicid">A moving object.</param>
 * <param name="vx, vy, vz">Its velocity, in m/s.</param>
 * <param name="hitX, hitY, hitZ">Get where the body's origin is at the first touch.</param>
 * <param name="time">Gets the seconds until then.</param>
 * <param name="type, hitid, material">Get what was hit (see `A3D_HIT`) and its surface (see `A3D_GetMaterialName`).</param>
 * <param name="duration">How many seconds to look ahead.</param>
 * <param name="spinX, spinY, spinZ">Its spin, in degrees a second.</param>
 * <returns>`false` if it touches nothing within `duration`, and for a frozen body.</returns>
 * <remarks>As for `A3D_PredictLanding`. It waits for the daemon.</remarks>
 * <example>A3D_PredictKick(ball, 0.0, 24.0, 8.0, x, y, z, .spinZ = 3000.0);</example>
 */
native bool:A3D_PredictKick(Physic:physicid, Float:vx, Float:vy, Float:vz, &Float:hitX, &Float:hitY, &Float:hitZ, &Float:time = 0.0, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, Float:duration = 10.0, Float:spinX = 0.0, Float:spinY = 0.0, Float:spinZ = 0.0);

/**
 * <summary>Finds where a model would first touch something if it were made and thrown now.</summary>
 * <param name="modelid">It has the shape and the properties that `A3D_CreateObject` would give it.</param>
 * <param name="x, y, z">Where its origin starts.</param>
 * <param name="vx, vy, vz">Its velocity, in m/s.</param>
 * <param name="hitX, hitY, hitZ">Get where the body's origin is at the first touch.</param>
 * <param name="time">Gets the seconds until then.</param>
 * <param name="type, hitid, material">Get what was hit (see `A3D_HIT`) and its surface (see `A3D_GetMaterialName`).</param>
 * <param name="duration">How many seconds to look ahead.</param>
 * <param name="spinX, spinY, spinZ">Its spin, in degrees a second.</param>
 * <param name="rx, ry, rz">Its angles.</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <returns>`false` if it touches nothing within `duration`, or the model cannot move.</returns>
 * <remarks>As for `A3D_PredictLanding`. It waits for the daemon.</remarks>
 * <example>A3D_PredictThrow(342, x, y, z + 0.6, 0.0, 11.0, 5.0, x, y, z); // A grenade.</example>
 */
native bool:A3D_PredictThrow(modelid, Float:x, Float:y, Float:z, Float:vx, Float:vy, Float:vz, &Float:hitX, &Float:hitY, &Float:hitZ, &Float:time = 0.0, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, Float:duration = 10.0, Float:spinX = 0.0, Float:spinY = 0.0, Float:spinZ = 0.0, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0, worldid = -1, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, interiorid = -1);

// ## Explosions

/**
 * <summary>Pushes moving objects and characters away from a point.</summary>
 * <param name="x, y, z">The centre.</param>
 * <param name="radius">In metres.</param>
 * <param name="force">The push at the centre, in kg·m/s. It falls to 0 at `radius`, measured to each body's centre of mass.</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <returns>How many it pushed.</returns>
 * <remarks>
 * Walls give no cover, and players see nothing. A body within 1 cm of the centre goes up. It needs no daemon, and the next getter
 * sees the push.
 * </remarks>
 * <example>A3D_CreateExplosion(x, y, z, 8.0, 120.0);</example>
 */
native A3D_CreateExplosion(Float:x, Float:y, Float:z, Float:radius, Float:force, worldid = -1, interiorid = -1);

/**
 * <summary>Pushes moving objects and characters away from a point, but spares those behind walls.</summary>
 * <param name="x, y, z">The centre.</param>
 * <param name="radius">In metres.</param>
 * <param name="force">The push at the centre, in kg·m/s. It falls to 0 at `radius`, measured to each body's centre of mass.</param>
 * <param name="maxspeed">The most m/s that a body gains. 0 is no limit.</param>
 * <param name="cover">Whether a body is spared if the map or a static lies between its centre and a point 2 cm above the blast.</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <returns>How many it pushed.</returns>
 * <remarks>
 * With `cover` it casts a line of sight for each body; if those fail, nothing is pushed and `A3D_DidQueryFail` is `true`. Without,
 * it needs no daemon.
 * </remarks>
 * <example>A3D_CreateBlast(x, y, z, 8.0, 120.0, .maxspeed = 25.0);</example>
 */
native A3D_CreateBlast(Float:x, Float:y, Float:z, Float:radius, Float:force, Float:maxspeed = 30.0, bool:cover = true, worldid = -1, interiorid = -1);

// ## Searches
//
// These use the positions that the server has at this moment, and find only its own players, vehicles and actors, nearest first and
// then by id. Players who are dead, spectating or not spawned are left out. `sight` casts a ray to the chest, which is 0.5 m above
// the position; for a vehicle, to the position.

/**
 * <summary>Lists the players near a point. Those in vehicles count too.</summary>
 * <param name="x, y, z">The centre.</param>
 * <param name="radius">How many metres away their position may be.</param>
 * <param name="players, size">Gets up to `size` ids.</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="sight">Whether to leave out those whom the map or a static hides.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>How many ids it wrote.</returns>
 * <example>
 * new ids[16];
 * new count = A3D_GetPlayersInSphere(x, y, z, 20.0, ids, .sight = true);
 * </example>
 */
native A3D_GetPlayersInSphere(Float:x, Float:y, Float:z, Float:radius, players[], size = sizeof (players), worldid = -1, interiorid = -1, bool:sight = false, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

/**
 * <summary>Lists the players whose chest is in a cone.</summary>
 * <param name="x, y, z">Its tip.</param>
 * <param name="directionX, directionY, directionZ">The direction, of any length but 0.</param>
 * <param name="angle">How many degrees off the direction they may be.</param>
 * <param name="range">How far to look, in metres.</param>
 * <param name="players, size">Gets up to `size` ids.</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="sight">Whether to leave out those whom the map or a static hides.</param>
 * <param name="exceptid">A player to leave out.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>How many ids it wrote.</returns>
 * <example>
 * new ids[16];
 * new count = A3D_GetPlayersInCone(x, y, z, 0.0, 1.0, 0.0, 45.0, 30.0, ids, .sight = true);
 * </example>
 */
native A3D_GetPlayersInCone(Float:x, Float:y, Float:z, Float:directionX, Float:directionY, Float:directionZ, Float:angle, Float:range, players[], size = sizeof (players), worldid = -1, interiorid = -1, bool:sight = false, exceptid = INVALID_PLAYER_ID, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

/**
 * <summary>Lists the vehicles near a point.</summary>
 * <param name="x, y, z">The centre.</param>
 * <param name="radius">How many metres away their position may be.</param>
 * <param name="vehicles, size">Gets up to `size` ids.</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <param name="sight">Whether to leave out those whom the map or a static hides.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>How many ids it wrote.</returns>
 * <example>
 * new ids[16];
 * new count = A3D_GetVehiclesInSphere(x, y, z, 20.0, ids, .sight = true);
 * </example>
 */
native A3D_GetVehiclesInSphere(Float:x, Float:y, Float:z, Float:radius, vehicles[], size = sizeof (vehicles), worldid = -1, interiorid = -1, bool:sight = false, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

/**
 * <summary>Lists the actors near a point.</summary>
 * <param name="x, y, z">The centre.</param>
 * <param name="radius">How many metres away their position may be.</param>
 * <param name="actors, size">Gets up to `size` ids.</param>
 * <param name="worldid">The virtual world to look in. -1 means all.</param>
 * <param name="sight">Whether to leave out those whom the map or a static hides.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>How many ids it wrote.</returns>
 * <example>
 * new ids[16];
 * new count = A3D_GetActorsInSphere(x, y, z, 20.0, ids, .sight = true);
 * </example>
 */
native A3D_GetActorsInSphere(Float:x, Float:y, Float:z, Float:radius, actors[], size = sizeof (actors), worldid = -1, bool:sight = false, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

/**
 * <summary>Lists the actors whose chest is in a cone.</summary>
 * <param name="x, y, z">Its tip.</param>
 * <param name="directionX, directionY, directionZ">The direction, of any length but 0.</param>
 * <param name="angle">How many degrees off the direction they may be.</param>
 * <param name="range">How far to look, in metres.</param>
 * <param name="actors, size">Gets up to `size` ids.</param>
 * <param name="worldid">The virtual world to look in. -1 means all.</param>
 * <param name="sight">Whether to leave out those whom the map or a static hides.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>How many ids it wrote.</returns>
 * <example>
 * new ids[16];
 * new count = A3D_GetActorsInCone(x, y, z, 0.0, 1.0, 0.0, 45.0, 30.0, ids, .sight = true);
 * </example>
 */
native A3D_GetActorsInCone(Float:x, Float:y, Float:z, Float:directionX, Float:directionY, Float:directionZ, Float:angle, Float:range, actors[], size = sizeof (actors), worldid = -1, bool:sight = false, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

// ## The map
//
// These are answered in the server if it has the map, and otherwise wait for the daemon.

/**
 * <summary>Takes away the collision of buildings of the map. Players still see them: call `RemoveBuildingForPlayer` too.</summary>
 * <param name="modelid">The model, or -1 for any.</param>
 * <param name="x, y, z, radius">The ball in which a building's origin must lie.</param>
 * <param name="worldid, interiorid">
 * Where to remove them. -1 means all. For a body or a query of world -1, a building that is gone from only one world still stands.
 * </param>
 * <returns>How many are newly gone.</returns>
 * <remarks>
 * What lay on them wakes. They come back when the last script that removed them unloads, and stay away through a restart of the
 * daemon, unless its new map lacks them. All servers of a space share their removals. One that is made while the daemon is away
 * holds for this server's rays at once; a server that lacks the map then gets 0, and `A3D_DidQueryFail` is `true`.
 * </remarks>
 * <example>A3D_RemoveBuilding(3276, x, y, z, 50.0);</example>
 */
native A3D_RemoveBuilding(modelid, Float:x, Float:y, Float:z, Float:radius, worldid = -1, interiorid = -1);

/**
 * <summary>Cancels removals of buildings, whoever made them.</summary>
 * <param name="modelid">The model, or -1 for any.</param>
 * <param name="x, y, z, radius">The ball in which a building's origin must lie.</param>
 * <param name="worldid, interiorid">World -1 cancels the removals of every world. One world cannot undo a removal from all.</param>
 * <returns>How many came back.</returns>
 * <example>A3D_RestoreBuilding(-1, x, y, z, 50.0);</example>
 */
native A3D_RestoreBuilding(modelid, Float:x, Float:y, Float:z, Float:radius, worldid = -1, interiorid = -1);

/**
 * <summary>Says whether a point is inside a building or under the ground. `A3D_IsPointInsideSolid` sees statics too.</summary>
 * <param name="x, y, z">The point.</param>
 * <param name="depth">Gets the metres up to the face above; 0 in a box or a sphere.</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <returns>
 * `true` in a box or a sphere of the map; where the next face above shows its back and so does the next below, if there is one; and
 * where one model closes the point in.
 * </returns>
 * <example>
 * if (A3D_IsPointInsideMap(x, y, z))
 *     print("That is no place to spawn.");
 * </example>
 */
native bool:A3D_IsPointInsideMap(Float:x, Float:y, Float:z, &Float:depth = 0.0, worldid = -1, interiorid = -1);

/**
 * <summary>
 * Picks a random place to stand, on the map or a static. It is dry, no steeper than about 45°, and clear of every body, player,
 * vehicle and actor.
 * </summary>
 * <param name="x, y, z">The middle of the search.</param>
 * <param name="radius">How many metres to the side it may be; 0 or more.</param>
 * <param name="spotX, spotY, spotZ">Get the point on the ground.</param>
 * <param name="height">How many metres up or down it may be; above 0.</param>
 * <param name="clearance">The radius of a ball that must fit there.</param>
 * <param name="worldid, interiorid">The virtual world and the interior to look in. -1 means all.</param>
 * <returns>`false` after 16 tries.</returns>
 * <remarks>It waits for the daemon.</remarks>
 * <example>
 * if (A3D_FindRandomPoint(0.0, 0.0, 3.0, 30.0, x, y, z))
 *     SetPlayerPos(playerid, x, y, z + 1.0);
 * </example>
 */
native bool:A3D_FindRandomPoint(Float:x, Float:y, Float:z, Float:radius, &Float:spotX, &Float:spotY, &Float:spotZ, Float:height = 5.0, Float:clearance = 0.5, worldid = -1, interiorid = -1);

/**
 * <summary>Says whether there is a map.</summary>
 * <returns>Whether the daemon had one when it last told this server.</returns>
 * <example>
 * if (!A3D_IsMapLoaded())
 *     print("Things will fall through the ground.");
 * </example>
 */
native bool:A3D_IsMapLoaded();

// ## Water

/**
 * <summary>Finds the highest water over or under a spot, without waves. Beyond all the water of the map lies open sea at 0.</summary>
 * <param name="x, y">The spot.</param>
 * <param name="level">Gets its height.</param>
 * <returns>Whether there is any.</returns>
 * <remarks>A `.cadb` has no water. The log says once how to add it.</remarks>
 * <example>
 * if (A3D_GetWaterLevel(x, y, z))
 *     CreateVehicle(473, x, y, z, 0.0, -1, -1, -1);
 * </example>
 */
native bool:A3D_GetWaterLevel(Float:x, Float:y, &Float:level);

/**
 * <summary>Says whether a point is under water.</summary>
 * <param name="x, y, z">The point.</param>
 * <param name="depth">Gets the metres up to the surface.</param>
 * <param name="worldid">The virtual world to look in. -1 means all.</param>
 * <returns>
 * `true` at or under a surface of water with no map in between. So a tunnel below sea level is dry, and so is the land under the
 * pool of an interior.
 * </returns>
 * <remarks>A `.cadb` has no water. The log says once how to add it.</remarks>
 * <example>
 * new Float:depth;
 * if (A3D_IsPointInWater(x, y, z, depth) &amp;&amp; depth &gt; 1.0)
 *     print("Diving.");
 * </example>
 */
native bool:A3D_IsPointInWater(Float:x, Float:y, Float:z, &Float:depth = 0.0, worldid = -1);

// ## Models and surfaces
//
// The first use of a model waits for the daemon. The answer is kept, also while the daemon is away.

/**
 * <summary>Gives the box that a model's file states.</summary>
 * <param name="modelid">The model.</param>
 * <param name="minX, minY, minZ, maxX, maxY, maxZ">Get its corners, from the model's origin.</param>
 * <param name="rx, ry, rz">With angles, it gives the upright box around the turned one.</param>
 * <returns>`false` for a model that is not known.</returns>
 * <example>
 * new Float:low, Float:unused;
 * A3D_GetModelBoundingBox(1271, unused, unused, low, unused, unused, unused);
 * CreateObject(1271, x, y, z - low, 0.0, 0.0, 0.0);
 * </example>
 */
native bool:A3D_GetModelBoundingBox(modelid, &Float:minX, &Float:minY, &Float:minZ, &Float:maxX, &Float:maxY, &Float:maxZ, Float:rx = 0.0, Float:ry = 0.0, Float:rz = 0.0);

/**
 * <summary>Gives the sphere that a model's file states.</summary>
 * <param name="modelid">The model.</param>
 * <param name="x, y, z, radius">Get its centre, from the model's origin, and its radius.</param>
 * <returns>`false` for a model that is not known.</returns>
 * <example>
 * new Float:radius;
 * A3D_GetModelBoundingSphere(1271, x, y, z, radius);
 * </example>
 */
native bool:A3D_GetModelBoundingSphere(modelid, &Float:x, &Float:y, &Float:z, &Float:radius);

/**
 * <summary>Gives a model's row of the game's object.dat. `A3D_CreateObject` does not use it.</summary>
 * <param name="modelid">The model.</param>
 * <param name="mass, bounce, buoyancy, damping">Get those, in the units of their setters.</param>
 * <returns>`false` if it has none.</returns>
 * <example>
 * new Float:mass, Float:unused;
 * if (A3D_GetModelPhysics(1271, mass, unused, unused, unused))
 *     A3D_SetMass(crate, mass);
 * </example>
 */
native bool:A3D_GetModelPhysics(modelid, &Float:mass, &Float:bounce, &Float:buoyancy, &Float:damping);

/**
 * <summary>Gives a custom model the collision of a file. Models of `AddSimpleModel` need no such call.</summary>
 * <param name="modelid">A negative id.</param>
 * <param name="file">A `.dff` or `.col` in the server's models folder.</param>
 * <returns>1; 0 if the file has no usable collision; -1 if there is no such file, or the id is not negative.</returns>
 * <example>A3D_LoadModel(-1001, "tower.col");</example>
 */
native A3D_LoadModel(modelid, const file[]);

/**
 * <summary>Gives the name of a surface, such as `TARMAC`.</summary>
 * <param name="material">
 * A row of the game's table of surfaces, as a hit gives it. Players and actors are 62 and vehicles 63. Water, moving objects, plain
 * shapes and all of a `.cadb` are 0.
 * </param>
 * <param name="name, size">Gets the name, cut to fit.</param>
 * <returns>`false` if the map has no such row.</returns>
 * <example>
 * new name[32];
 * A3D_GetMaterialName(1, name);
 * </example>
 */
native bool:A3D_GetMaterialName(material, name[], size = sizeof (name));

/**
 * <summary>Gives what the game knows about a surface.</summary>
 * <param name="material">As a hit gives it.</param>
 * <returns>Its `A3D_MATERIAL` flags; none for an unknown row.</returns>
 * <example>
 * new material;
 * if (A3D_RayCast(x, y, z, x, y, z - 2.0, x, y, z, .material = material) &amp;&amp; A3D_GetMaterialFlags(material) &amp; A3D_MATERIAL_SAND)
 *     print("Sand.");
 * </example>
 */
native A3D_MATERIAL:A3D_GetMaterialFlags(material);

// ## Geometry
//
// These need no daemon. Angles are those of `CreateObject`, and come back between 0 and 360.

/**
 * <summary>Turns angles into a quaternion.</summary>
 * <param name="rx, ry, rz">The angles.</param>
 * <param name="w, x, y, z">Get the quaternion as `GetVehicleRotationQuat` gives it, which is the conjugate of the usual one.</param>
 * <returns>`true`. It does not check that the numbers are finite.</returns>
 * <example>
 * new Float:w;
 * A3D_EulerToQuaternion(0.0, 0.0, 90.0, w, x, y, z);
 * </example>
 */
native bool:A3D_EulerToQuaternion(Float:rx, Float:ry, Float:rz, &Float:w, &Float:x, &Float:y, &Float:z);

/**
 * <summary>Turns a quaternion into angles.</summary>
 * <param name="w, x, y, z">The quaternion as `GetVehicleRotationQuat` gives it, which is the conjugate of the usual one.</param>
 * <param name="rx, ry, rz">Get the angles.</param>
 * <returns>`true`. It does not check that the numbers are finite.</returns>
 * <example>
 * new Float:w, Float:rx, Float:ry, Float:rz;
 * GetVehicleRotationQuat(vehicleid, w, x, y, z);
 * A3D_QuaternionToEuler(w, x, y, z, rx, ry, rz);
 * </example>
 */
native bool:A3D_QuaternionToEuler(Float:w, Float:x, Float:y, Float:z, &Float:rx, &Float:ry, &Float:rz);

/**
 * <summary>Gives the angles that stand a model on a surface.</summary>
 * <param name="normalX, normalY, normalZ">The surface's normal, of any length but 0.</param>
 * <param name="rx, ry, rz">Get the angles.</param>
 * <param name="heading">Degrees by which the model is turned first.</param>
 * <returns>`false` for a normal of 0.</returns>
 * <example>
 * new Float:rx, Float:ry, Float:rz;
 * A3D_GetSurfaceRotation(0.0, 0.5, 1.0, rx, ry, rz, .heading = 90.0);
 * </example>
 */
native bool:A3D_GetSurfaceRotation(Float:normalX, Float:normalY, Float:normalZ, &Float:rx, &Float:ry, &Float:rz, Float:heading = 0.0);

/**
 * <summary>Gives the direction after a bounce.</summary>
 * <param name="directionX, directionY, directionZ">The direction before.</param>
 * <param name="normalX, normalY, normalZ">The surface's normal, of any length but 0.</param>
 * <param name="x, y, z">Get the direction after, which is just as long.</param>
 * <returns>`false` for a normal of 0.</returns>
 * <example>A3D_GetReflection(1.0, 0.0, -1.0, 0.0, 0.0, 1.0, x, y, z); // 1, 0, 1</example>
 */
native bool:A3D_GetReflection(Float:directionX, Float:directionY, Float:directionZ, Float:normalX, Float:normalY, Float:normalZ, &Float:x, &Float:y, &Float:z);

/**
 * <summary>Finds the point that lies so far to an object's right, ahead of it and above it.</summary>
 * <param name="x, y, z, rx, ry, rz">The object's position and angles.</param>
 * <param name="offsetX, offsetY, offsetZ">Metres along the object's own axes.</param>
 * <param name="worldX, worldY, worldZ">Get the point.</param>
 * <returns>`true`. It does not check that the numbers are finite.</returns>
 * <example>A3D_GetOffsetPosition(x, y, z, 0.0, 0.0, 90.0, 0.0, 2.0, 0.0, x, y, z); // 2 m to the west.</example>
 */
native bool:A3D_GetOffsetPosition(Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, Float:offsetX, Float:offsetY, Float:offsetZ, &Float:worldX, &Float:worldY, &Float:worldZ);

/**
 * <summary>Finds how far a point lies to an object's right, ahead of it and above it.</summary>
 * <param name="x, y, z, rx, ry, rz">The object's position and angles.</param>
 * <param name="worldX, worldY, worldZ">The point.</param>
 * <param name="offsetX, offsetY, offsetZ">Get the metres along the object's own axes.</param>
 * <returns>`true`. It does not check that the numbers are finite.</returns>
 * <example>
 * new Float:right, Float:ahead, Float:above;
 * A3D_GetPositionOffset(0.0, 0.0, 3.0, 0.0, 0.0, 90.0, x, y, z, right, ahead, above);
 * </example>
 */
native bool:A3D_GetPositionOffset(Float:x, Float:y, Float:z, Float:rx, Float:ry, Float:rz, Float:worldX, Float:worldY, Float:worldZ, &Float:offsetX, &Float:offsetY, &Float:offsetZ);

/**
 * <summary>Gives the angles of something that is attached to a turned object.</summary>
 * <param name="rx, ry, rz">The object's angles.</param>
 * <param name="offsetRX, offsetRY, offsetRZ">Those of the attachment.</param>
 * <param name="worldRX, worldRY, worldRZ">Get the two together.</param>
 * <returns>`true`. It does not check that the numbers are finite.</returns>
 * <example>
 * new Float:rx, Float:ry, Float:rz;
 * A3D_GetOffsetRotation(0.0, 0.0, 90.0, 30.0, 0.0, 0.0, rx, ry, rz);
 * </example>
 */
native bool:A3D_GetOffsetRotation(Float:rx, Float:ry, Float:rz, Float:offsetRX, Float:offsetRY, Float:offsetRZ, &Float:worldRX, &Float:worldRY, &Float:worldRZ);

/**
 * <summary>Gives the angles, with no roll, that point a model's y axis at a target.</summary>
 * <param name="x, y, z">Where the model is.</param>
 * <param name="targetX, targetY, targetZ">The target.</param>
 * <param name="rx, ry, rz">Get the angles.</param>
 * <returns>`false` if the two points are the same.</returns>
 * <example>
 * new Float:rx, Float:ry, Float:rz;
 * if (A3D_GetLookRotation(0.0, 0.0, 9.0, x, y, z, rx, ry, rz))
 *     SetObjectRot(objectid, rx, ry, rz);
 * </example>
 */
native bool:A3D_GetLookRotation(Float:x, Float:y, Float:z, Float:targetX, Float:targetY, Float:targetZ, &Float:rx, &Float:ry, &Float:rz);

/**
 * <summary>Finds the point that lies so far to a vehicle's right, ahead of it and above it.</summary>
 * <param name="vehicleid">The vehicle.</param>
 * <param name="offsetX, offsetY, offsetZ">Metres along the vehicle's own axes.</param>
 * <param name="x, y, z">Get the point.</param>
 * <returns>`false` if there is no such vehicle.</returns>
 * <example>A3D_GetVehicleOffsetPosition(vehicleid, 0.0, -4.0, 0.0, x, y, z); // Behind it.</example>
 */
native bool:A3D_GetVehicleOffsetPosition(vehicleid, Float:offsetX, Float:offsetY, Float:offsetZ, &Float:x, &Float:y, &Float:z);

/**
 * <summary>Finds how far a point lies to a vehicle's right, ahead of it and above it.</summary>
 * <param name="vehicleid">The vehicle.</param>
 * <param name="x, y, z">The point.</param>
 * <param name="offsetX, offsetY, offsetZ">Get the metres along the vehicle's own axes.</param>
 * <returns>`false` if there is no such vehicle.</returns>
 * <example>
 * new Float:right, Float:ahead, Float:above;
 * A3D_GetVehiclePositionOffset(vehicleid, x, y, z, right, ahead, above);
 * </example>
 */
native bool:A3D_GetVehiclePositionOffset(vehicleid, Float:x, Float:y, Float:z, &Float:offsetX, &Float:offsetY, &Float:offsetZ);

/**
 * <summary>Finds a part of a vehicle, by the server's table of vehicle models.</summary>
 * <param name="vehicleid">The vehicle.</param>
 * <param name="part">See `A3D_PART`.</param>
 * <param name="x, y, z">Get where it is in the world.</param>
 * <returns>`false` if there is no such vehicle, or its model lacks the part.</returns>
 * <example>A3D_GetVehiclePartPosition(vehicleid, A3D_PART_PETROL_CAP, x, y, z);</example>
 */
native bool:A3D_GetVehiclePartPosition(vehicleid, A3D_PART:part, &Float:x, &Float:y, &Float:z);

// ## The screen
//
// The screen is 640 by 448 with (0, 0) at the top left, as for text draws. The camera is a pinhole with no roll, made from the
// player's last aim data: its zoom is the horizontal field of view (70° if it reports none), and its aspect ratio is 4:3 if it
// reports none. Each native uses the player's world and interior, and fails for a player who has sent no camera yet. They were
// tested with the camera of an NPC, never with a game client.

/**
 * <summary>Finds what lies straight ahead of a player's camera, apart from them and their vehicle.</summary>
 * <param name="playerid">The player.</param>
 * <param name="x, y, z">Get the point that was hit.</param>
 * <param name="type, hitid, material">Get what was hit (see `A3D_HIT`) and its surface (see `A3D_GetMaterialName`).</param>
 * <param name="range">How far to look, in metres.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>Whether it hit anything. If not, the outputs keep their values, and `A3D_DidQueryFail` tells a failure from a miss.</returns>
 * <remarks>It waits for the daemon [only in some cases](../queries.md#where-a-ray-is-answered).</remarks>
 * <example>
 * new A3D_HIT:type, hitid;
 * if (A3D_GetPlayerTarget(playerid, x, y, z, type, hitid) &amp;&amp; type == A3D_HIT_OBJECT)
 *     A3D_ApplyImpulse(Physic:hitid, 0.0, 0.0, 5.0);
 * </example>
 */
native bool:A3D_GetPlayerTarget(playerid, &Float:x, &Float:y, &Float:z, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, Float:range = 100.0, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

/**
 * <summary>Finds where a point shows on a player's screen.</summary>
 * <param name="playerid">The player.</param>
 * <param name="x, y, z">The point.</param>
 * <param name="screenX, screenY">Get where it shows, which may be past the edges.</param>
 * <returns>`false` if it is less than 0.1 m in front of the camera.</returns>
 * <example>
 * new Float:screenX, Float:screenY;
 * if (A3D_WorldToScreen(playerid, x, y, z, screenX, screenY))
 *     CreatePlayerTextDraw(playerid, screenX, screenY, "Here");
 * </example>
 */
native bool:A3D_WorldToScreen(playerid, Float:x, Float:y, Float:z, &Float:screenX, &Float:screenY);

/**
 * <summary>Gives the direction from a player's camera through a point of the screen.</summary>
 * <param name="playerid">The player.</param>
 * <param name="screenX, screenY">A point of the screen.</param>
 * <param name="directionX, directionY, directionZ">Get the direction, of length 1.</param>
 * <returns>`false` for a player with no camera.</returns>
 * <example>A3D_ScreenToWorld(playerid, 320.0, 224.0, x, y, z);</example>
 */
native bool:A3D_ScreenToWorld(playerid, Float:screenX, Float:screenY, &Float:directionX, &Float:directionY, &Float:directionZ);

/**
 * <summary>Finds what shows at a point of a player's screen, apart from them and their vehicle.</summary>
 * <param name="playerid">The player.</param>
 * <param name="screenX, screenY">A point of the screen.</param>
 * <param name="x, y, z">Get the point that was hit.</param>
 * <param name="type, hitid, material">Get what was hit (see `A3D_HIT`) and its surface (see `A3D_GetMaterialName`).</param>
 * <param name="range">How far to look, in metres.</param>
 * <param name="flags">The kinds of thing to see: see `A3D_COLLIDE`.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>Whether it hit anything. If not, the outputs keep their values, and `A3D_DidQueryFail` tells a failure from a miss.</returns>
 * <remarks>It waits for the daemon [only in some cases](../queries.md#where-a-ray-is-answered).</remarks>
 * <example>A3D_GetScreenTarget(playerid, 339.0, 179.0, x, y, z);</example>
 */
native bool:A3D_GetScreenTarget(playerid, Float:screenX, Float:screenY, &Float:x, &Float:y, &Float:z, &A3D_HIT:type = A3D_HIT_MAP, &hitid = 0, &material = 0, Float:range = 100.0, A3D_COLLIDE:flags = A3D_COLLIDE_ALL, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

/**
 * <summary>Says whether a player sees a point.</summary>
 * <param name="playerid">The player.</param>
 * <param name="x, y, z">The point.</param>
 * <param name="sight">Whether the map and statics must also not hide it.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>Whether it shows within the edges of their screen.</returns>
 * <example>
 * if (!A3D_IsPointOnScreen(playerid, x, y, z, .sight = true))
 *     print("Nobody would see it appear.");
 * </example>
 */
native bool:A3D_IsPointOnScreen(playerid, Float:x, Float:y, Float:z, bool:sight = false, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

/**
 * <summary>Lists the other players whose chest shows on a player's screen. The nearest come first.</summary>
 * <param name="playerid">The player.</param>
 * <param name="players, size">Gets up to `size` ids.</param>
 * <param name="sight">Whether to leave out those whom the map or a static hides.</param>
 * <param name="range">How far to look, in metres.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>How many ids it wrote.</returns>
 * <example>
 * new ids[16];
 * new count = A3D_GetPlayersOnScreen(playerid, ids, .sight = true);
 * </example>
 */
native A3D_GetPlayersOnScreen(playerid, players[], size = sizeof (players), bool:sight = false, Float:range = 300.0, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

/**
 * <summary>Lists the vehicles that show on a player's screen, but for their own. The nearest come first.</summary>
 * <param name="playerid">The player.</param>
 * <param name="vehicles, size">Gets up to `size` ids.</param>
 * <param name="sight">Whether to leave out those whom the map or a static hides.</param>
 * <param name="range">How far to look, in metres.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>How many ids it wrote.</returns>
 * <example>
 * new ids[16];
 * new count = A3D_GetVehiclesOnScreen(playerid, ids, .sight = true);
 * </example>
 */
native A3D_GetVehiclesOnScreen(playerid, vehicles[], size = sizeof (vehicles), bool:sight = false, Float:range = 300.0, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);

/**
 * <summary>Lists the actors whose chest shows on a player's screen. The nearest come first.</summary>
 * <param name="playerid">The player.</param>
 * <param name="actors, size">Gets up to `size` ids.</param>
 * <param name="sight">Whether to leave out those whom the map or a static hides.</param>
 * <param name="range">How far to look, in metres.</param>
 * <param name="through, ignoretype, ignoreid">
 * Surfaces to pass, and one thing to leave out: see [passing through things](../queries.md#passing-through-things).
 * </param>
 * <returns>How many ids it wrote.</returns>
 * <example>
 * new ids[16];
 * new count = A3D_GetActorsOnScreen(playerid, ids, .sight = true);
 * </example>
 */
native A3D_GetActorsOnScreen(playerid, actors[], size = sizeof (actors), bool:sight = false, Float:range = 300.0, A3D_MATERIAL:through = A3D_MATERIAL_NONE, A3D_HIT:ignoretype = A3D_HIT_NONE, ignoreid = 0);
