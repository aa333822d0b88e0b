// What the server's own getters say of NPCs and actors that follow characters.

#include <check>
#include <a3d>

enum { WALKER, RUNNER, SPRINTER, JUMPER, FALLER, SWIMMER, CLIMBER, PLAIN, VICTIM, DRIVER, BOARDER, TRAVELLER, BOTS }

static npc[BOTS], Physic:body[BOTS], actor, Physic:actor_body, car, Float:died_at;
static bool:jump_key_seen, runner_syncs, odd_syncs, bool:watching, finished_moves;

main() {}

static Float:East(Physic:physicid)
{
	new Float:x, Float:y, Float:z;
	A3D_GetPosition(physicid, x, y, z);
	return x;
}

public OnGameModeInit()
{
	A3D_CreateStaticBox(400.0, 400.0, 2.0, 0.0, 0.0, 9.0);
	A3D_SetZoneMedium(A3D_CreateZone(100.0, 4.0, 6.0, 0.0, SWIMMER * 10.0, 13.0), A3D_MEDIUM_WATER);
	A3D_CreateStaticBox(1.0, 4.0, 100.0, 1.0, CLIMBER * 10.0, 60.0);
	A3D_SetZoneMedium(A3D_CreateZone(1.0, 4.0, 100.0, 0.5, CLIMBER * 10.0, 60.0), A3D_MEDIUM_LADDER);
	for (new i, name[MAX_PLAYER_NAME]; i < BOTS; i++)
	{
		format(name, sizeof name, "bot%d", i);
		npc[i] = NPC_Create(name);
		NPC_Spawn(npc[i]);
		body[i] = A3D_CreateCharacter(-1, 0.0, i * 10.0, i == FALLER ? 900.0 : 10.9);
		Check(A3D_AttachNPC(body[i], npc[i], .animate = i != PLAIN), "an NPC is attached");
		A3D_SetCharacterInput(body[i], i == FALLER || i == TRAVELLER ? 0.0 : 1.0, 0.0, i == JUMPER || i == SWIMMER);
	}
	A3D_SetCharacterSpeed(body[WALKER], 0.36);
	A3D_SetCharacterSpeed(body[SPRINTER], 2.15);
	NPC_SetVirtualWorld(npc[TRAVELLER], 7);
	car = CreateVehicle(411, 100.0, DRIVER * 10.0, 11.0, 0.0, 1, 1, -1);

	actor = CreateActor(0, 0.0, -10.0, 11.0, 0.0);
	actor_body = A3D_CreateCharacter(-1, 0.0, -10.0, 10.9);
	A3D_AttachActor(actor_body, actor);
	A3D_SetCharacterInput(actor_body, 0.0, -1.0);
	SetTimer("Interrupt", 1500, false);
	return 1;
}

public OnPlayerUpdate(playerid)
{
	new KEY:keys, up_down, left_right, Float:x, Float:y, Float:z;
	GetPlayerKeys(playerid, keys, up_down, left_right);
	GetPlayerVelocity(playerid, x, y, z);
	jump_key_seen |= playerid == npc[JUMPER] && keys & KEY_JUMP && z > 0.0;
	if (playerid == npc[RUNNER] && watching)
	{
		runner_syncs++;
		odd_syncs += _:(up_down != KEY_UP || floatabs(x * 50.0 - 4.317) > 0.01);
	}
	return 1;
}

public OnNPCFinishMove(npcid)
{
	finished_moves += _:(npcid != npc[BOARDER]);
	return 1;
}

forward Interrupt();
public Interrupt()
{
	watching = true;
	died_at = East(body[VICTIM]);
	NPC_Kill(npc[VICTIM]);
	NPC_PutInVehicle(npc[DRIVER], car, 0);
	NPC_EnterVehicle(npc[BOARDER], CreateVehicle(411, East(body[BOARDER]) - 6.0, BOARDER * 10.0, 11.0, 0.0, 1, 1, -1), 0);
	SetTimer("Look", 1500, false);
}

static CheckLook(bot, up_down, KEY:keys, const animation[], Float:speed, const what[])
{
	new KEY:held, axis, sideways, library[32], name[32], Float:x, Float:y, Float:z;
	GetPlayerKeys(npc[bot], held, axis, sideways);
	Check(held == keys && axis == up_down, what);
	if (GetPlayerAnimationIndex(npc[bot]))
		GetAnimationName(GetPlayerAnimationIndex(npc[bot]), library, sizeof library, name, sizeof name);
	CheckText(name, animation, what);
	GetPlayerVelocity(npc[bot], x, y, z);
	CheckNear(50.0 * (bot == CLIMBER ? z : x), speed, 0.3, what);
}

forward Look();
public Look()
{
	watching = false;
	CheckLook(WALKER, KEY_UP, KEY_WALK, "WALK_CIVI", 1.55, "a walk");
	CheckLook(RUNNER, KEY_UP, KEY_NONE, "RUN_CIVI", 4.317, "a run");
	CheckLook(SPRINTER, KEY_UP, KEY_SPRINT, "SPRINT_CIVI", 9.28, "a sprint");
	CheckLook(FALLER, 0, KEY_NONE, "FALL_FALL", 0.0, "a fall");
	CheckLook(SWIMMER, KEY_UP, KEY_NONE, "SWIM_BREAST", 1.96, "a swim");
	CheckLook(CLIMBER, 0, KEY_NONE, "CLIMB_IDLE", 2.352, "a climb");
	CheckLook(PLAIN, 0, KEY_NONE, "", 0.0, "one that the script animates");
	Check(jump_key_seen, "a jump holds the key on the way up");
	Check(runner_syncs > 10 && odd_syncs == 0, "every sync of a runner has the key and the velocity");
	CheckEqual(finished_moves, 0, "no move of the server's own is involved");

	new Float:x, Float:y, Float:z;
	NPC_GetPos(npc[RUNNER], x, y, z);
	CheckPoint(x, y, z, East(body[RUNNER]), RUNNER * 10.0, 11.0, 0.001, "an NPC is in place, 1 m above its feet");
	NPC_GetPos(npc[VICTIM], x, y, z);
	CheckNear(x, died_at, 0.001, "a dead NPC stays where it died");
	GetVehiclePos(car, x, y, z);
	CheckNear(x, 100.0, 0.01, "a seated NPC does not drag its car");
	for (new i = VICTIM; i <= BOARDER; i++)
	{
		CheckEqual(A3D_GetAttachedNPC(body[i]), INVALID_PLAYER_ID, "it was let go");
		Check(i == BOARDER || !A3D_AttachNPC(body[i], npc[i]), "and cannot be attached");
	}
	NPC_GetPos(npc[BOARDER], x, y, z);
	Check(x < 3.0, "an NPC walks back to the car that it is to enter");
	NPC_Respawn(npc[VICTIM]);
	Check(A3D_AttachNPC(body[VICTIM], npc[VICTIM]), "one that has respawned can be attached");
	Check(!A3D_RayCast(-5.0, TRAVELLER * 10.0, 11.0, 5.0, TRAVELLER * 10.0, 11.0, x, y, z, .worldid = 0) &&
		A3D_RayCast(-5.0, TRAVELLER * 10.0, 11.0, 5.0, TRAVELLER * 10.0, 11.0, x, y, z, .worldid = 7),
		"a character is in its NPC's world");

	new library[32], name[32], Float:blend, bool:loop, bool:flag, time;
	GetActorAnimation(actor, library, sizeof library, name, sizeof name, blend, loop, flag, flag, flag, time);
	Check(loop && !strcmp(library, "PED"), "an actor has a looping animation");
	CheckText(name, "RUN_CIVI", "an actor runs");
	A3D_AttachActor(actor_body, INVALID_ACTOR_ID);
	ApplyActorAnimation(actor, "PED", "KO_SHOT_FRONT", 4.1, false, true, true, true, 0);
	A3D_AttachNPC(body[RUNNER], INVALID_PLAYER_ID);
	A3D_SetCharacterInput(body[WALKER], 0.0, 0.0);
	SetTimer("End", 1200, false);
}

forward End();
public End()
{
	CheckLook(RUNNER, 0, KEY_NONE, "", 0.0, "one that was let go");
	CheckLook(WALKER, 0, KEY_NONE, "", 0.0, "one that has stopped");
	CheckLook(VICTIM, KEY_UP, KEY_NONE, "RUN_CIVI", 4.317, "one that has respawned");
	new library[32], name[32], Float:blend, bool:flag, time;
	GetActorAnimation(actor, library, sizeof library, name, sizeof name, blend, flag, flag, flag, flag, time);
	CheckText(name, "KO_SHOT_FRONT", "an actor keeps what the script gave it after it was let go");
	Finish();
}
