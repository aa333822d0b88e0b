// A player for the football example. On the console command "shoot", they shoot from the centre towards HEADING.

#include <player>

main() {}

public OnRconCommand(cmd[])
{
	if (!strcmp(cmd, "shoot"))
		SetTimer("Shoot", 100, false);
	else if (!strcmp(cmd, "finish"))
		Finish();
	return 1;
}

forward Shoot();
public Shoot()
{
	new moving;
	CheckEqual(CountShown(1598, moving), 1, "this server shows the one ball");
	if (moving)
		return SetTimer("Shoot", 500, false);
	StandAt(300.0 + floatsin(HEADING, degrees), 2500.0, 16.5, HEADING);
	return SetTimer("PressFire", 200, false);
}

forward PressFire();
public PressFire()
{
	CallRemoteFunction("OnPlayerKeyStateChange", "iii", player, _:KEY_FIRE, 0);
	NPC_SetPos(player, 0.0, 0.0, 0.0);
}
