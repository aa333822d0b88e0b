// Types each command of the playground example.

#include <player>

main() {}

public OnGameModeInit()
{
	A3D_CreateStaticBox(400.0, 400.0, 1.0, 0.0, 0.0, 9.5);
	StandAt(0.0, 0.0, 11.0, 90.0);
	SetTimer("Play", 200, true);
	return 1;
}

forward Play();
public Play()
{
	static act;
	new moving, Float:highest, crates = CountShown(1220, moving, highest);
	if (moving && act < 3)
		return;
	switch (act++)
	{
		case 0: Type("/tower");
		case 1:
		{
			CheckEqual(crates, 10, "the tower has ten crates");
			CheckNear(highest, 10.0 + 3.5 * 0.678, 0.03, "and stands");
			Type("/blast");
			CountShown(1220, moving);
			CheckEqual(moving, 10, "the blast moves them all");
		}
		case 2:
		{
			Check(highest < 11.5, "the tower is down");
			Type("/clear");
			CheckEqual(CountShown(), 0, "everything is cleared");
			Type("/ball");
			Type("/barrel");
		}
		case 3:
		{
			Check(CountShown(1946) == 1 && CountShown(1225) == 1, "a ball and a barrel are thrown");
			for (new i = 0; i < 40; i++)
				Type("/crate");
		}
		case 4:
		{
			CheckEqual(CountShown(), 30, "a player has thirty things at most");
			NPC_Destroy(player);
		}
		case 5:
		{
			new bodies;
			for (new Physic:id = Physic:0; id < Physic:100; id++)
				bodies += _:A3D_IsValidObject(id);
			CheckEqual(bodies, 1, "they go with their player, and leave the ground");
			Finish();
		}
	}
}
