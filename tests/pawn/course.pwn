// Watches the NPC of the course example through the server alone, and checks each leg of its run.

#include <check>

// Metres along the course, and of the feet above its floor.
static Float:furthest = -100.0, Float:highest_over_gap, Float:lowest_in_pool = 100.0, Float:highest_after_blow;
static on_slope, off_slope, on_ladder, in_gap, still;

main() {}

public OnGameModeInit()
{
	SetTimer("Watch", 20, true);
	return 1;
}

forward Watch();
public Watch()
{
	static Float:last_along;
	new npcs[1], Float:along, Float:across, Float:feet;
	if (NPC_GetAll(npcs) == 0 || !NPC_GetPos(npcs[0], along, across, feet) || floatabs(across - 2500.0) > 0.01)
		return;
	along -= 200.0;
	feet -= 15.5 + 1.0;

	// The box rests on its leading edge, 0.3 m further up the slope, which rises by one in four.
	if (along > 1.0 && along < 7.0)
	{
		if (floatabs(feet - (along + 0.3) / 4.0) < 0.15)
			on_slope++;
		else
			off_slope++;
	}
	if (along > 12.3 && along < 13.2)
	{
		if (feet > highest_over_gap)
			highest_over_gap = feet;
		if (feet < 2.0)
			in_gap++;
	}
	if (floatabs(along - 17.7) < 0.01 && feet > 2.5 && feet < 5.5)
		on_ladder++;
	if (along > 21.3 && along < 25.8 && feet < lowest_in_pool)
		lowest_in_pool = feet;
	if (along > furthest)
		furthest = along;
	if (furthest > 32.0 && feet > highest_after_blow)
		highest_after_blow = feet;
	still = along == last_along ? still + 1 : 0;
	last_along = along;
	if (furthest < 32.0 || still != 40)
		return;

	Check(on_slope > 10 && off_slope == 0, "it walks up the slope, on its surface");
	Check(in_gap == 0 && highest_over_gap > 2.8, "it jumps the gap");
	Check(on_ladder > 10, "it climbs the ladder");
	Check(lowest_in_pool < 5.6 && lowest_in_pool > 3.0, "it swims across the pool");
	CheckNear(highest_after_blow, 6.784, 0.15, "the blow lifts it");
	Check(along < furthest - 1.0, "the blow throws it back");
	CheckNear(feet, 6.0, 0.15, "it ends on its feet, out of the pool");
	Finish();
}
