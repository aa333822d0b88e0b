// # Characters

#if defined _INC_A3D_CHARACTERS
	#endinput
#endif
#define _INC_A3D_CHARACTERS

enum A3D_STATE (<<= 1)
{
	A3D_STATE_ON_GROUND = 1,
	A3D_STATE_IN_WATER,
	A3D_STATE_IN_LAVA,
	A3D_STATE_ON_LADDER,
	A3D_STATE_AGAINST_WALL
}

// What stops a character, besides the map and statics.
enum A3D_OBSTACLE (<<= 1)
{
	A3D_OBSTACLE_CHARACTERS = 1,
	A3D_OBSTACLE_HEAVY,
	A3D_OBSTACLE_VEHICLES,
	A3D_OBSTACLE_PLAYERS,
	A3D_OBSTACLE_ACTORS
}

#define A3D_OBSTACLE_NONE (A3D_OBSTACLE:0)
#define A3D_OBSTACLE_ALL (A3D_OBSTACLE:31)

enum A3D_RULES
{
	A3D_RULES_DOCUMENTED,
	A3D_RULES_VANILLA
}

enum A3D_MEDIUM
{
	A3D_MEDIUM_NONE,
	A3D_MEDIUM_WATER,
	A3D_MEDIUM_LAVA,
	A3D_MEDIUM_LADDER
}

native Physic:A3D_CreateCharacter(modelid, Float:x, Float:y, Float:z, Float:width = 0.6, Float:height = 1.8, worldid = -1, interiorid = -1);
native bool:A3D_GetCharacterInput(Physic:physicid, &Float:moveX, &Float:moveY, &bool:jump = false, &bool:sneak = false);
native bool:A3D_SetCharacterInput(Physic:physicid, Float:moveX, Float:moveY, bool:jump = false, bool:sneak = false);
native bool:A3D_KnockBack(Physic:physicid, Float:directionX = 0.0, Float:directionY = 0.0, Float:strength = 1.0);
native Float:A3D_GetCharacterSpeed(Physic:physicid);
native bool:A3D_SetCharacterSpeed(Physic:physicid, Float:factor);
native bool:A3D_GetCharacterCollisions(Physic:physicid, &A3D_OBSTACLE:obstacles, &Float:heavyMass = 0.0);
native bool:A3D_SetCharacterCollisions(Physic:physicid, A3D_OBSTACLE:obstacles, Float:heavyMass = 80.0);
native A3D_STATE:A3D_GetCharacterState(Physic:physicid);
native A3D_RULES:A3D_GetCharacterRules(Physic:physicid);
native bool:A3D_SetCharacterRules(Physic:physicid, A3D_RULES:rules);
native A3D_MEDIUM:A3D_GetZoneMedium(Physic:zoneid);
native bool:A3D_SetZoneMedium(Physic:zoneid, A3D_MEDIUM:medium);
native bool:A3D_AttachActor(Physic:physicid, actorid, bool:animate = true);
native A3D_GetAttachedActor(Physic:physicid);
native A3D_GetAttachedNPC(Physic:physicid);
native bool:A3D_AttachNPC(Physic:physicid, npcid, bool:animate = true);

forward A3D_OnCharacterLanded(Physic:physicid, Float:fallDistance);
forward A3D_OnCharacterStateChanged(Physic:physicid, A3D_STATE:newState, A3D_STATE:oldState);
