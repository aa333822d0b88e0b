// The example passes honest NPCs and reports those that cheat. The house stands at x = 15..25, y = -5..5, 8 m high.

#include <check>
#include <a3d>

static shooter, target, walker, ghost, flier, faller, climber, shots, reasons[MAX_PLAYERS][40], Float:fallerZ = 45.0;

main() {}

Spawn(const name[], Float:x, Float:y, Float:z)
{
	new npc = NPC_Create(name);
	NPC_Spawn(npc);
	NPC_SetPos(npc, x, y, z);
	return npc;
}

forward OnPlayerSuspected(playerid, const reason[]);
public OnPlayerSuspected(playerid, const reason[])
{
	if (!reasons[playerid][0])
		strcat(reasons[playerid], reason);
}

public OnPlayerWeaponShot(playerid, WEAPON:weaponid, BULLET_HIT_TYPE:hittype, hitid, Float:fX, Float:fY, Float:fZ)
{
	shots += _:(hittype == BULLET_HIT_TYPE_PLAYER && hitid == target);
	return 1;
}

// The shooter claims a hit on the target at that place.
Shoot(Float:x, Float:y, const expected[], const what[])
{
	new before = shots;
	reasons[shooter][0] = 0;
	NPC_Shoot(shooter, WEAPON_M4, target, BULLET_HIT_TYPE_PLAYER, x, y, 1.0, 0.0, 0.0, 0.0, true, NPC_ENTITY_CHECK_NONE);
	CheckEqual(shots, before + 1, "the server takes the shot");
	CheckText(reasons[shooter], expected, what);
}

public OnGameModeInit()
{
	SetTimer("Gather", 200, false);
	return 1;
}

forward Gather();
public Gather()
{
	shooter = Spawn("Shooter", 0.0, 6.0, 1.0);
	target = Spawn("Target", 27.0, 6.0, 1.0);
	walker = Spawn("Walker", 12.0, -5.4, 1.0);
	ghost = Spawn("Ghost", 12.0, -2.0, 1.0);
	flier = Spawn("Flier", -20.0, 0.0, 10.0);
	faller = Spawn("Faller", -30.0, 0.0, fallerZ);
	climber = Spawn("Climber", 25.2, 0.0, 9.0);
	NPC_Move(walker, 30.0, -5.4, 1.0, NPC_MOVE_TYPE_JOG);
	NPC_Move(ghost, 30.0, -2.0, 1.0, NPC_MOVE_TYPE_JOG);
	SetTimer("Fall", 100, true);
	// By then each has the others streamed in.
	SetTimer("Duck", 2500, false);
}

forward Fall();
public Fall()
{
	if (fallerZ > 1.0)
		NPC_SetPos(faller, -30.0, 0.0, fallerZ -= 1.0);
}

forward Duck();
public Duck()
{
	Shoot(27.0, 6.0, "", "a shot at one in the open passes");
	Shoot(27.0, 6.6, "", "and so does one at an arm");
	NPC_SetPos(target, 27.0, 2.0, 1.0);
	SetTimer("ShootLate", 60, false);
}

forward ShootLate();
public ShootLate()
{
	Check(!A3D_IsLineOfSight(0.0, 6.0, 1.0, 27.0, 2.0, 1.0), "the target is behind the house by now");
	Shoot(27.0, 6.0, "", "a shot at where they were a moment ago passes");
	Shoot(27.0, 2.0, "shooting through a wall", "one through the house does not");
	SetTimer("ShootTooLate", 700, false);
}

forward ShootTooLate();
public ShootTooLate()
{
	Shoot(27.0, 6.0, "hitting one who was elsewhere", "nor does one at where they were long ago");
	SetTimer("Judge", 1000, false);
}

forward Judge();
public Judge()
{
	new Float:x, Float:y, Float:z;
	Check(NPC_GetPos(walker, x, y, z) && x > 26.0, "the walker has passed the house");
	CheckText(reasons[walker], "", "close along its wall, which is honest");
	CheckText(reasons[target], "", "so is standing");
	CheckText(reasons[climber], "", "also on the very edge of the roof");
	CheckText(reasons[faller], "", "and falling for four seconds");
	CheckText(reasons[ghost], "walking through a wall", "walking through the house is not");
	CheckText(reasons[flier], "flying", "nor is hovering");
	NPC_SetPos(target, 20.0, 0.0, 3.0);
	CheckText(reasons[target], "hiding in a wall", "nor a jump into the house");
	Finish();
}
