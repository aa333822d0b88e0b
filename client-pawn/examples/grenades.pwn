// A filterscript with /grenade: it bounces off the map, then throws the things and hurts the players that
// are near and have no cover.

#define FILTERSCRIPT
#include <open.mp>
#include <a3d>

#define GRENADE_MODEL 342
#define THROW_SPEED 12.0
#define FUSE_MILLISECONDS 3000
#define BLAST_RADIUS 8.0
#define BLAST_FORCE 120.0
#define BLAST_SPEED_LIMIT 25.0
#define BLAST_DAMAGE 90.0
// It looks like a blast, and does no damage of its own.
#define HARMLESS_EXPLOSION 12

// Returns the body. Other scripts can call it with CallRemoteFunction.
forward Physic:ThrowGrenade(playerid);
public Physic:ThrowGrenade(playerid)
{
	new Float:x, Float:y, Float:z, Float:heading;
	GetPlayerPos(playerid, x, y, z);
	GetPlayerFacingAngle(playerid, heading);
	new world = GetPlayerVirtualWorld(playerid), interior = GetPlayerInterior(playerid);

	// The hand may be through a wall, so the grenade starts as far towards it as it can get.
	new Float:handX, Float:handY, Float:handZ;
	A3D_GetOffsetPosition(x, y, z, 0.0, 0.0, heading, 0.0, 0.7, 0.6, handX, handY, handZ);
	A3D_SweepSphere(0.08, x, y, z + 0.6, handX, handY, handZ, handX, handY, handZ, .worldid = world,
		.flags = A3D_COLLIDE_MAP | A3D_COLLIDE_STATIC, .interiorid = interior);

	// Its shape, mass and bounce come from models.json.
	new Physic:grenade = A3D_CreateObject(GRENADE_MODEL, handX, handY, handZ, .worldid = world, .interiorid = interior);
	if (grenade == INVALID_PHYSIC_ID)
		return INVALID_PHYSIC_ID;
	A3D_GetOffsetPosition(0.0, 0.0, 0.0, 25.0, 0.0, heading, 0.0, THROW_SPEED, 0.0, x, y, z);
	A3D_SetVelocity(grenade, x, y, z);
	SetTimerEx("Detonate", FUSE_MILLISECONDS, false, "i", _:grenade);
	return grenade;
}

forward Detonate(Physic:grenade);
public Detonate(Physic:grenade)
{
	new Float:x, Float:y, Float:z;
	if (!A3D_GetPosition(grenade, x, y, z))
		return;
	new world = A3D_GetWorld(grenade), interior = A3D_GetInterior(grenade);
	A3D_DestroyObject(grenade);
	A3D_CreateBlast(x, y, z, BLAST_RADIUS, BLAST_FORCE, BLAST_SPEED_LIMIT, .worldid = world, .interiorid = interior);

	new players[MAX_PLAYERS];
	for (new i = A3D_GetPlayersInSphere(x, y, z, 200.0, players, .worldid = world, .interiorid = interior); i--;)
		CreateExplosionForPlayer(players[i], x, y, z, HARMLESS_EXPLOSION, 0.0);

	// From a little above the ground, so that a kerb is no cover.
	z += 0.3;
	for (new i = A3D_GetPlayersInSphere(x, y, z, BLAST_RADIUS, players, .worldid = world, .interiorid = interior, .sight = true); i--;)
	{
		new Float:health, Float:damage = BLAST_DAMAGE * (1.0 - GetPlayerDistanceFromPoint(players[i], x, y, z) / BLAST_RADIUS);
		GetPlayerHealth(players[i], health);
		SetPlayerHealth(players[i], health > damage ? health - damage : 0.0);
		CallRemoteFunction("OnPlayerHitByGrenade", "if", players[i], damage);
	}
}

public OnPlayerCommandText(playerid, cmdtext[])
{
	if (strcmp(cmdtext, "/grenade", true))
		return 0;
	ThrowGrenade(playerid);
	return 1;
}
