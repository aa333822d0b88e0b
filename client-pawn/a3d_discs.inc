// # Discs
//
// A flat table on which one call computes a whole shot. [Discs](../discs.md) explains it. None of this needs the daemon.

#if defined _INC_A3D_DISCS
	#endinput
#endif
#define _INC_A3D_DISCS

// ## Tables

/**
 * <summary>No disc table.</summary>
 */
#define INVALID_DISC_TABLE_ID (DiscTable:-1)

/**
 * <summary>Creates an empty table, which goes when the script unloads.</summary>
 * <param name="rolling">The speed that a disc loses each second, in m/s. At least 0.</param>
 * <param name="damping">The share of its speed that it loses each second besides. At least 0.</param>
 * <param name="stop">A disc stops once it is no faster than this, in m/s. At least 0.</param>
 * <param name="step">The seconds between two slowings, above 0. Discs keep their speed in between.</param>
 * <returns>Its id, or `INVALID_DISC_TABLE_ID` for a wrong number or past 1,024 tables.</returns>
 * <example>new DiscTable:ice = A3D_CreateDiscTable(.rolling = 0.02, .damping = 0.0);</example>
 */
native DiscTable:A3D_CreateDiscTable(Float:rolling = 0.05, Float:damping = 0.3, Float:stop = 0.01, Float:step = 0.1);

/**
 * <summary>Destroys a table with all that is on it. Its id is the next to be given out.</summary>
 * <param name="tableid">A table.</param>
 * <returns>`false` for an unknown table.</returns>
 * <example>
 * new DiscTable:table = A3D_CreateDiscTable();
 * A3D_DestroyDiscTable(table);
 * </example>
 */
native bool:A3D_DestroyDiscTable(DiscTable:tableid);

/**
 * <summary>Tells whether a table has that id.</summary>
 * <param name="tableid">Any id.</param>
 * <returns>`true` if it has.</returns>
 * <example>
 * new DiscTable:table = A3D_CreateDiscTable();
 * if (A3D_IsValidDiscTable(table))
 *     print("The table is ready.");
 * </example>
 */
native bool:A3D_IsValidDiscTable(DiscTable:tableid);

/**
 * <summary>Adds a straight cushion, which is solid on both sides and at its ends.</summary>
 * <param name="tableid">A table.</param>
 * <param name="fromX, fromY, toX, toY">Its ends. One of no length does nothing.</param>
 * <param name="bounce">The share of its speed towards the wall that a disc comes back with.</param>
 * <param name="keep">The share of its speed along the wall that a disc keeps.</param>
 * <returns>Its index on the table, from 0; or -1 for an unknown table, a wrong number, or past the limit of 4,096.</returns>
 * <example>
 * new DiscTable:table = A3D_CreateDiscTable();
 * A3D_AddDiscWall(table, x - 1.0, y + 0.5, x + 1.0, y + 0.5);
 * </example>
 */
native A3D_AddDiscWall(DiscTable:tableid, Float:fromX, Float:fromY, Float:toX, Float:toY, Float:bounce = 0.8, Float:keep = 0.95);

/**
 * <summary>Adds a pocket. A disc whose edge runs into it stops there, and is out of play.</summary>
 * <param name="tableid">A table.</param>
 * <param name="x, y">Its centre.</param>
 * <param name="radius">At least 0.</param>
 * <returns>Its index on the table, from 0; or -1 for an unknown table, a wrong number, or past the limit of 1,024.</returns>
 * <example>
 * new DiscTable:table = A3D_CreateDiscTable();
 * A3D_AddDiscPocket(table, x + 1.0, y + 0.5, 0.03);
 * </example>
 */
native A3D_AddDiscPocket(DiscTable:tableid, Float:x, Float:y, Float:radius);

// ## Discs

/**
 * <summary>Adds a disc, in play. All discs have one mass.</summary>
 * <param name="tableid">A table.</param>
 * <param name="x, y">Its centre.</param>
 * <param name="radius">Above 0.</param>
 * <param name="bounce">Two discs rebound with the mean of theirs.</param>
 * <returns>Its index on the table, from 0; or -1 for an unknown table, a wrong number, or past the limit of 1,024.</returns>
 * <example>new DiscTable:table = A3D_CreateDiscTable(), cue = A3D_AddDisc(table, x, y, 0.04);</example>
 */
native A3D_AddDisc(DiscTable:tableid, Float:x, Float:y, Float:radius, Float:bounce = 0.95);

/**
 * <summary>Moves a disc. One that is out of play stays so.</summary>
 * <param name="tableid">A table.</param>
 * <param name="disc">The index of a disc on it.</param>
 * <param name="x, y">Its new centre.</param>
 * <returns>`false` for an unknown table or disc, or a wrong number.</returns>
 * <example>
 * new DiscTable:table = A3D_CreateDiscTable(), cue = A3D_AddDisc(table, x, y, 0.04);
 * A3D_SetDiscPosition(table, cue, x - 0.5, y);
 * </example>
 */
native bool:A3D_SetDiscPosition(DiscTable:tableid, disc, Float:x, Float:y);

/**
 * <summary>Gives where a disc lies. After a run that is where it ended, or where it touched a pocket.</summary>
 * <param name="tableid">A table.</param>
 * <param name="disc">The index of a disc on it.</param>
 * <param name="x, y">Get its centre.</param>
 * <returns>`false` for an unknown table or disc.</returns>
 * <example>
 * new DiscTable:table = A3D_CreateDiscTable(), cue = A3D_AddDisc(table, x, y, 0.04);
 * A3D_GetDiscPosition(table, cue, x, y);
 * </example>
 */
native bool:A3D_GetDiscPosition(DiscTable:tableid, disc, &Float:x, &Float:y);

/**
 * <summary>Puts a disc in play, or takes it out. Nothing meets a disc that is out of play.</summary>
 * <param name="tableid">A table.</param>
 * <param name="disc">The index of a disc on it.</param>
 * <param name="onTable">Whether it is in play.</param>
 * <returns>`false` for an unknown table or disc.</returns>
 * <example>
 * new DiscTable:table = A3D_CreateDiscTable(), cue = A3D_AddDisc(table, x, y, 0.04);
 * A3D_SetDiscOnTable(table, cue, false);
 * </example>
 */
native bool:A3D_SetDiscOnTable(DiscTable:tableid, disc, bool:onTable);

/**
 * <summary>Tells whether a disc is in play.</summary>
 * <param name="tableid">A table.</param>
 * <param name="disc">The index of a disc on it.</param>
 * <returns>`false` if it is not, or for an unknown table or disc.</returns>
 * <example>
 * new DiscTable:table = A3D_CreateDiscTable(), cue = A3D_AddDisc(table, x, y, 0.04);
 * if (!A3D_IsDiscOnTable(table, cue))
 *     SendClientMessage(playerid, -1, "Foul!");
 * </example>
 */
native bool:A3D_IsDiscOnTable(DiscTable:tableid, disc);

// ## Shots

/**
 * <summary>
 * Launches a disc and computes the whole shot. Its steps replace those of the table's last run, and each disc is left where
 * it ends.
 * </summary>
 * <param name="tableid">A table.</param>
 * <param name="disc">The index of a disc that is in play. All others start at rest.</param>
 * <param name="velocityX, velocityY">In m/s.</param>
 * <param name="limit">Seconds, above 0. If discs still move by then, the run ends at the next event.</param>
 * <param name="steps">
 * The most steps that it may record: at least 4 for each disc of the table. It ends when only 3 for each are left.
 * </param>
 * <returns>
 * The number of steps. It is 0, and nothing changes, for an unknown table, a disc that is not in play, or a wrong number.
 * </returns>
 * <example>
 * new DiscTable:table = A3D_CreateDiscTable(), cue = A3D_AddDisc(table, x, y, 0.04);
 * new steps = A3D_RunDiscTable(table, cue, 3.0, 0.2);
 * </example>
 */
native A3D_RunDiscTable(DiscTable:tableid, disc, Float:velocityX, Float:velocityY, Float:limit = 20.0, steps = 4096);

/**
 * <summary>Gives the number of steps in a table's last run.</summary>
 * <param name="tableid">A table.</param>
 * <returns>The number; 0 before the first run, and for an unknown table.</returns>
 * <example>
 * new DiscTable:table = A3D_CreateDiscTable();
 * new steps = A3D_GetDiscStepCount(table);
 * </example>
 */
native A3D_GetDiscStepCount(DiscTable:tableid);

/**
 * <summary>Why a disc's velocity changed in a step: a launch or a slowing, another disc, a wall, or a pocket.</summary>
 */
enum A3D_DISC_STEP
{
	A3D_DISC_STEP_MOVE,
	A3D_DISC_STEP_DISC,
	A3D_DISC_STEP_WALL,
	A3D_DISC_STEP_POCKET
}

/**
 * <summary>Reads one [step](../discs.md#steps) of a table's last run: a point at which a disc's velocity changes.</summary>
 * <param name="tableid">A table.</param>
 * <param name="step">From 0, in order of time.</param>
 * <param name="disc, kind">Get the disc, and what happened to it.</param>
 * <param name="time">Gets the milliseconds since the launch.</param>
 * <param name="x, y">Get the disc's centre then.</param>
 * <param name="next">Gets that disc's following step, or -1.</param>
 * <param name="other">Gets the index of the disc, wall or pocket that it met, or -1.</param>
 * <param name="speed">Gets how fast it closed on that disc or wall, or 0.</param>
 * <returns>`false` for an unknown table or step.</returns>
 * <example>
 * new DiscTable:table = A3D_CreateDiscTable();
 * new disc, A3D_DISC_STEP:kind, time, next, other, Float:speed;
 * A3D_GetDiscStep(table, 0, disc, kind, time, x, y, next, other, speed);
 * </example>
 */
native bool:A3D_GetDiscStep(DiscTable:tableid, step, &disc, &A3D_DISC_STEP:kind, &time, &Float:x, &Float:y, &next, &other, &Float:speed);
