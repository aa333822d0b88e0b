// Breaks on the table of the pool example, then pots the cue ball.

#include <player>

main() {}

public OnGameModeInit()
{
	StandAt(298.4, 2530.0, 16.8, 270.0);
	SetTimer("Play", 200, true);
	return 1;
}

// How many balls are further than a rack's width from the rack, having checked that all are on the table.
static CountScattered()
{
	new scattered, bool:on_table = true, Float:x, Float:y, Float:z;
	for (new Physic:id = Physic:0; id < Physic:100; id++)
	{
		if (ShownModel(id) == -1 || !A3D_GetPosition(id, x, y, z))
			continue;
		on_table = on_table && floatabs(x - 300.0) < 0.97 && floatabs(y - 2530.0) < 0.47 && floatabs(z - 16.75) < 0.001;
		scattered += _:(VectorSize(x - 300.68, y - 2530.0, 0.0) > 0.25);
	}
	Check(on_table, "every ball is on the table");
	return scattered;
}

forward Play();
public Play()
{
	static act;
	new moving, balls = CountShown(-1, moving);
	if (moving || (act == 0 && balls == 0))
		return;
	switch (act++)
	{
		case 0:
		{
			Check(balls == 16 && CountScattered() == 1, "the balls are racked");
			Type("/shoot 10");
		}
		case 1:
		{
			Check(CountScattered() + 16 - balls >= 6, "the break scatters them");
			Type("/rack");
			// From the cue ball's spot, the middle pocket on the left lies at 45 degrees.
			StandAt(298.4, 2530.0, 16.8, 315.0);
		}
		case 2:
		{
			CheckEqual(balls, 16, "they are racked again");
			Type("/shoot 3");
		}
		case 3:
		{
			Check(balls == 16 && CountScattered() == 1, "the potted cue ball is back");
			Finish();
		}
	}
}
