// # Characters
//
// Boxes that walk, jump, swim and climb, and the NPCs and actors that follow them. [Characters](../characters.md) explains them.

#if defined _INC_A3D_CHARACTERS
	#endinput
#endif
#define _INC_A3D_CHARACTERS

// ## Making and moving one

/**
 * <summary>
 * Creates a character: an upright box that walks on the map and on statics. One that is put inside something is moved out.
 * </summary>
 * <param name="modelid">The object that shows it, or a negative number for none.</param>
 * <param name="x, y, z">The centre of the box, so 0.9 m above the ground at the usual height.</param>
 * <param name="width, height">Of the box, from 0.001 to 20 m.</param>
 * <param name="worldid, interiorid">The virtual world and the interior that it is in. -1 means all.</param>
 * <returns>Its id, or `INVALID_PHYSIC_ID` for a wrong number or past the limit on bodies.</returns>
 * <example>zombie = A3D_CreateCharacter(-1, x, y, z + 0.9);</example>
 */
native Physic:A3D_CreateCharacter(modelid, Float:x, Float:y, Float:z, Float:width = 0.6, Float:height = 1.8, worldid = -1, interiorid = -1);

/**
 * <summary>Sets the controls that a character holds, until they are set again. Setting the same ones does not wake it.</summary>
 * <param name="physicid">A character.</param>
 * <param name="moveX, moveY">The way to go, along the world's axes. Length 1 is full speed.</param>
 * <param name="jump">It jumps whenever it is on the ground, and swims upward in a liquid.</param>
 * <param name="sneak">It goes at 30% of its speed, and holds on to a ladder.</param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <remarks>To send it to a place instead, use `A3D_CharacterGoTo`.</remarks>
 * <example>A3D_SetCharacterInput(zombie, 0.0, 1.0); // North.</example>
 */
native bool:A3D_SetCharacterInput(Physic:physicid, Float:moveX, Float:moveY, bool:jump = false, bool:sneak = false);

/**
 * <summary>Gives the controls that a script has set for a character.</summary>
 * <param name="physicid">A character.</param>
 * <param name="moveX, moveY, jump, sneak">Get what `A3D_SetCharacterInput` takes.</param>
 * <returns>`false` for a wrong body.</returns>
 * <example>A3D_GetCharacterInput(zombie, x, y);</example>
 */
native bool:A3D_GetCharacterInput(Physic:physicid, &Float:moveX, &Float:moveY, &bool:jump = false, &bool:sneak = false);

/**
 * <summary>
 * Scales how fast a character walks, swims and steers in the air. Its jumps, falls and climbs stay as they are.
 * </summary>
 * <param name="physicid">A character.</param>
 * <param name="factor">
 * From 0 to 10. At first it is 1, which walks at 4.317 m/s. The game's own walk is about 0.36, its jog 1.3 and its sprint
 * 2.15.
 * </param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_SetCharacterSpeed(zombie, 0.36);</example>
 */
native bool:A3D_SetCharacterSpeed(Physic:physicid, Float:factor);

/**
 * <summary>Gives a character's speed factor.</summary>
 * <param name="physicid">A character.</param>
 * <returns>The factor, or 0 for a wrong body.</returns>
 * <example>A3D_SetCharacterSpeed(zombie, A3D_GetCharacterSpeed(zombie) / 2.0);</example>
 */
native Float:A3D_GetCharacterSpeed(Physic:physicid);

/**
 * <summary>Throws a character up and back, as a blow does.</summary>
 * <param name="physicid">A character.</param>
 * <param name="directionX, directionY">The way that it flies. Only the heading counts, and zeros throw it straight up.</param>
 * <param name="strength">
 * From 0 to 100. It adds 8 m/s times this along the heading, and as much upward, but the upward speed is held to 8 m/s.
 * </param>
 * <returns>`false` for a wrong body or a wrong number.</returns>
 * <example>A3D_KnockBack(zombie, 1.0, 0.0, 1.5);</example>
 */
native bool:A3D_KnockBack(Physic:physicid, Float:directionX = 0.0, Float:directionY = 0.0, Float:strength = 1.0);

// ## What stops it

/**
 * <summary>
 * What can stop a character besides the map and statics, as flags that can be joined with `|`. It also stands on those, and
 * rides them.
 * </summary>
 * <remarks>Heavy are the moving objects of at least a given mass, and those that are frozen or carried.</remarks>
 */
enum A3D_OBSTACLE (<<= 1)
{
	A3D_OBSTACLE_CHARACTERS = 1,
	A3D_OBSTACLE_HEAVY,
	A3D_OBSTACLE_VEHICLES,
	A3D_OBSTACLE_PLAYERS,
	A3D_OBSTACLE_ACTORS
}

/**
 * <summary>No kind of obstacle, as a new character has; and every kind.</summary>
 */
#define A3D_OBSTACLE_NONE (A3D_OBSTACLE:0)
#define A3D_OBSTACLE_ALL (A3D_OBSTACLE:31)

/**
 * <summary>Chooses [which other bodies stop a character](../characters.md#other-bodies).</summary>
 * <param name="physicid">A character.</param>
 * <param name="obstacles">`A3D_OBSTACLE` flags.</param>
 * <param name="heavyMass">From how many kilograms a moving object is heavy. It goes on pushing lighter ones.</param>
 * <returns>`false` for a wrong body, an unknown flag or a wrong number.</returns>
 * <example>A3D_SetCharacterCollisions(zombie, A3D_OBSTACLE_CHARACTERS | A3D_OBSTACLE_VEHICLES);</example>
 */
native bool:A3D_SetCharacterCollisions(Physic:physicid, A3D_OBSTACLE:obstacles, Float:heavyMass = 80.0);

/**
 * <summary>Gives which other bodies stop a character.</summary>
 * <param name="physicid">A character.</param>
 * <param name="obstacles, heavyMass">Get what `A3D_SetCharacterCollisions` takes.</param>
 * <returns>`false` for a wrong body.</returns>
 * <example>
 * new A3D_OBSTACLE:obstacles;
 * A3D_GetCharacterCollisions(zombie, obstacles);
 * </example>
 */
native bool:A3D_GetCharacterCollisions(Physic:physicid, &A3D_OBSTACLE:obstacles, &Float:heavyMass = 0.0);

// ## Where it is

/**
 * <summary>What a character stands on, is in, or is pressing against, as flags. With none it is in the air.</summary>
 */
enum A3D_STATE (<<= 1)
{
	A3D_STATE_ON_GROUND = 1,
	A3D_STATE_IN_WATER,
	A3D_STATE_IN_LAVA,
	A3D_STATE_ON_LADDER,
	A3D_STATE_AGAINST_WALL
}

/**
 * <summary>Gives a character's state after its last tick.</summary>
 * <param name="physicid">A character.</param>
 * <returns>`A3D_STATE` flags, or 0 for a wrong body.</returns>
 * <example>
 * if (A3D_GetCharacterState(zombie) &amp; A3D_STATE_AGAINST_WALL)
 *     A3D_SetCharacterInput(zombie, 0.0, 1.0, .jump = true);
 * </example>
 */
native A3D_STATE:A3D_GetCharacterState(Physic:physicid);

/**
 * <summary>Called in the script that made a character when its state changes.</summary>
 * <param name="physicid">The character.</param>
 * <param name="newState, oldState">Its `A3D_STATE` flags now, and before.</param>
 * <example>
 * public A3D_OnCharacterStateChanged(Physic:physicid, A3D_STATE:newState, A3D_STATE:oldState)
 * {
 *     if (newState &amp; A3D_STATE_IN_LAVA)
 *         A3D_DestroyObject(physicid);
 * }
 * </example>
 */
forward A3D_OnCharacterStateChanged(Physic:physicid, A3D_STATE:newState, A3D_STATE:oldState);

/**
 * <summary>
 * Called in the script that made a character when it comes down on the ground. Walking down a slope or stairs is no landing.
 * </summary>
 * <param name="physicid">The character.</param>
 * <param name="fallDistance">
 * The metres that it has fallen since it last stood, swam, held a ladder or was teleported. A jump on level ground gives
 * 1.25.
 * </param>
 * <example>
 * public A3D_OnCharacterLanded(Physic:physicid, Float:fallDistance)
 * {
 *     if (fallDistance > 10.0)
 *         NPC_Kill(A3D_GetAttachedNPC(physicid));
 * }
 * </example>
 */
forward A3D_OnCharacterLanded(Physic:physicid, Float:fallDistance);

// ## NPCs and actors

/**
 * <summary>Makes one of the server's own NPCs follow a character, in place of any NPC or actor that did.</summary>
 * <param name="physicid">A character.</param>
 * <param name="npcid">An NPC from `NPC_Create`. A negative id or `INVALID_PLAYER_ID` lets the present one go.</param>
 * <param name="animate">Whether it [shows the gait](../characters.md#npcs-and-actors) of the character.</param>
 * <returns>
 * `false` for a wrong body; and for an NPC that does not exist, is dead or is in a vehicle, which also lets the present one
 * go.
 * </returns>
 * <remarks>
 * The character takes the NPC's virtual world, and queries hit the character in place of the NPC. An NPC that dies or enters
 * a vehicle is let go.
 * </remarks>
 * <example>A3D_AttachNPC(zombie, npcid);</example>
 */
native bool:A3D_AttachNPC(Physic:physicid, npcid, bool:animate = true);

/**
 * <summary>Gives the NPC that follows a character.</summary>
 * <param name="physicid">A character.</param>
 * <returns>Its id, or `INVALID_PLAYER_ID`.</returns>
 * <example>npcid = A3D_GetAttachedNPC(zombie);</example>
 */
native A3D_GetAttachedNPC(Physic:physicid);

/**
 * <summary>Makes an actor follow a character, in place of any NPC or actor that did.</summary>
 * <param name="physicid">A character.</param>
 * <param name="actorid">An actor. A negative id or `INVALID_ACTOR_ID` lets the present one go.</param>
 * <param name="animate">Whether it [shows the gait](../characters.md#npcs-and-actors) of the character.</param>
 * <returns>`false` for a wrong body; and for an actor that does not exist, which also lets the present one go.</returns>
 * <remarks>
 * The character takes the actor's virtual world, and queries hit the character in place of the actor. A walking actor costs
 * each player near it 20 to 40 RPCs a second, so use NPCs for a crowd.
 * </remarks>
 * <example>A3D_AttachActor(zombie, actorid);</example>
 */
native bool:A3D_AttachActor(Physic:physicid, actorid, bool:animate = true);

/**
 * <summary>Gives the actor that follows a character.</summary>
 * <param name="physicid">A character.</param>
 * <returns>Its id, or `INVALID_ACTOR_ID`.</returns>
 * <example>actorid = A3D_GetAttachedActor(zombie);</example>
 */
native A3D_GetAttachedActor(Physic:physicid);

// ## Water, lava and ladders

/**
 * <summary>What fills a zone, for characters.</summary>
 */
enum A3D_MEDIUM
{
	A3D_MEDIUM_NONE,
	A3D_MEDIUM_WATER,
	A3D_MEDIUM_LAVA,
	A3D_MEDIUM_LADDER
}

/**
 * <summary>Fills a zone with water or lava, or makes it a ladder. Only characters feel that.</summary>
 * <param name="zoneid">A zone. Put a ladder against a wall: a character climbs by walking into that wall.</param>
 * <param name="medium">At first it is `A3D_MEDIUM_NONE`.</param>
 * <returns>`false` for a wrong body or an unknown medium.</returns>
 * <example>A3D_SetZoneMedium(zone, A3D_MEDIUM_LADDER);</example>
 */
native bool:A3D_SetZoneMedium(Physic:zoneid, A3D_MEDIUM:medium);

/**
 * <summary>Gives what fills a zone.</summary>
 * <param name="zoneid">A zone.</param>
 * <returns>The medium, or `A3D_MEDIUM_NONE` for a wrong body.</returns>
 * <example>
 * if (A3D_GetZoneMedium(zone) == A3D_MEDIUM_LAVA)
 *     A3D_SetZoneMedium(zone, A3D_MEDIUM_WATER);
 * </example>
 */
native A3D_MEDIUM:A3D_GetZoneMedium(Physic:zoneid);

// ## Rule sets

/**
 * <summary>
 * [Two sets of rules](../character-movement.md#the-two-rule-sets), which differ in knockbacks and in leaving water.
 * </summary>
 */
enum A3D_RULES
{
	A3D_RULES_DOCUMENTED,
	A3D_RULES_VANILLA
}

/**
 * <summary>Chooses the rules that move a character.</summary>
 * <param name="physicid">A character.</param>
 * <param name="rules">At first they are `A3D_RULES_DOCUMENTED`.</param>
 * <returns>`false` for a wrong body or unknown rules.</returns>
 * <example>A3D_SetCharacterRules(zombie, A3D_RULES_VANILLA);</example>
 */
native bool:A3D_SetCharacterRules(Physic:physicid, A3D_RULES:rules);

/**
 * <summary>Gives the rules that move a character.</summary>
 * <param name="physicid">A character.</param>
 * <returns>The rules, or `A3D_RULES_DOCUMENTED` for a wrong body.</returns>
 * <example>new A3D_RULES:rules = A3D_GetCharacterRules(zombie);</example>
 */
native A3D_RULES:A3D_GetCharacterRules(Physic:physicid);
