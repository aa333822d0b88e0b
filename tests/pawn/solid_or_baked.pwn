// Runs a map's calls, casts rays, and writes where each hit. solid_or_baked.py makes the two includes.

#pragma compress 0

#include <check>
#include <streamer>
#define A3D_SOLID_REMOVALS
#include <a3d_solid>
#include "rays"

main() {}

public OnGameModeInit()
{
	new playerid = INVALID_PLAYER_ID, File:out = fopen("rays.txt", io_write), line[96], Float:at[6];
	#include "calls"
	for (new i = 0; i < sizeof (rays); i++)
	{
		new bool:hit = A3D_RayCastNormal(rays[i][0], rays[i][1], rays[i][2], rays[i][3], rays[i][4], rays[i][5],
			at[0], at[1], at[2], at[3], at[4], at[5], .worldid = 0, .interiorid = 0);
		format(line, sizeof (line), "%f %f %f %f %f %f\n", at[0], at[1], at[2], at[3], at[4], at[5]);
		fwrite(out, hit ? line : ("\n"));
	}
	fclose(out);
	Check(!IsPlayerConnected(playerid), "no player was needed");
	Finish();
	return 1;
}
