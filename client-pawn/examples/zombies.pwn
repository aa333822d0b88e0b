// A filterscript with /zombies: a horde rises round the player, and chases them round walls, up stairs and ladders,
// and into cars. A shot knocks a zombie back. The server needs a free bot slot for each (`max_bots`).

#define FILTERSCRIPT
#include <open.mp>
#include <a3d>

#define HORDE 50
#define RISING_RADIUS 25.0
#define BITE_RANGE 1.5

// By the NPC's id.
static Physic:body[MAX_PLAYERS] = {INVALID_PHYSIC_ID, ...}, prey[MAX_PLAYERS];

// In a new place the mesh may not be ready at once, so they rise by a timer, and one that fails tries again.
forward Raise(playerid, left);
public Raise(playerid, left)
{
	static serial;
	new Float:x, Float:y, Float:z, name[MAX_PLAYER_NAME];
	new world = GetPlayerVirtualWorld(playerid), interior = GetPlayerInterior(playerid);
	if (!GetPlayerPos(playerid, x, y, z) || !A3D_GetRandomWalkPoint(x, y, z, RISING_RADIUS, x, y, z, world, interior))
		return IsPlayerConnected(playerid) && A3D_DidQueryFail() && SetTimerEx("Raise", 100, false, "ii", playerid, left);
	format(name, sizeof (name), "Zombie%d", ++serial);
	new npcid = NPC_Create(name);
	// On a full server it gives INVALID_PLAYER_ID, and not INVALID_NPC_ID.
	if (!NPC_IsValid(npcid))
		return 0;
	NPC_Spawn(npcid);
	NPC_SetSkin(npcid, 162);
	NPC_SetVirtualWorld(npcid, world);
	NPC_SetInterior(npcid, interior);
	body[npcid] = A3D_CreateCharacter(-1, x, y, z + 0.9, .worldid = world, .interiorid = interior);
	prey[npcid] = playerid;
	A3D_SetExtra(body[npcid], 0, npcid);
	A3D_AttachNPC(body[npcid], npcid);
	A3D_SetCharacterSpeed(body[npcid], 0.8 + random(30) / 100.0);
	A3D_CharacterFollowPlayer(body[npcid], playerid, 1.0);
	return left > 1 && SetTimerEx("Raise", 20, false, "ii", playerid, left - 1);
}

forward Bury(npcid);
public Bury(npcid)
{
	if (!A3D_DestroyObject(body[npcid]))
		return;
	body[npcid] = INVALID_PHYSIC_ID;
	NPC_Destroy(npcid);
}

// One at the back of the horde has arrived too, and one behind a wall may have, so distance and sight decide.
forward Bite();
public Bite()
{
	for (new npcid, Float:x, Float:y, Float:z, Float:toX, Float:toY, Float:toZ, Float:health; npcid < MAX_PLAYERS; npcid++)
		if (A3D_GetCharacterGoal(body[npcid]) == A3D_GOAL_ARRIVED && A3D_GetPosition(body[npcid], x, y, z) &&
			IsPlayerInRangeOfPoint(prey[npcid], BITE_RANGE, x, y, z) && GetPlayerHealth(prey[npcid], health) && GetPlayerPos(prey[npcid], toX, toY, toZ) &&
			A3D_IsLineOfSight(x, y, z, toX, toY, toZ, GetPlayerVirtualWorld(prey[npcid]), .interiorid = GetPlayerInterior(prey[npcid])))
			SetPlayerHealth(prey[npcid], health - 5.0);
}

public A3D_OnCharacterBlocked(Physic:physicid, A3D_GOAL:reason)
{
	if (reason == A3D_GOAL_TARGET_GONE)
		Bury(A3D_GetExtra(physicid, 0));
}

public OnNPCTakeDamage(npcid, issuerid, Float:amount, WEAPON:weaponid, bodypart)
{
	new Float:x, Float:y, Float:z, Float:fromX, Float:fromY;
	if (A3D_GetPosition(body[npcid], x, y, z) && GetPlayerPos(issuerid, fromX, fromY, z))
		A3D_KnockBack(body[npcid], x - fromX, y - fromY, 0.5 + amount / 50.0);
	return 1;
}

public OnNPCDeath(npcid, killerid, WEAPON:reason)
{
	if (A3D_CharacterStop(body[npcid]))
		SetTimerEx("Bury", 3000, false, "i", npcid);
	return 1;
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	if (strcmp(cmdtext, "/zombies", true))
		return 0;
	Raise(playerid, HORDE);
	return 1;
}

public OnFilterScriptInit()
	return SetTimer("Bite", 1000, true);

public OnFilterScriptExit()
{
	for (new npcid; npcid < MAX_PLAYERS; npcid++)
		Bury(npcid);
	return 1;
}
