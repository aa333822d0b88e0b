// A gamemode through which the streamer hears of players. See filterscripts/nearby.pwn.

#include <check>
#include <streamer>

main() {}
