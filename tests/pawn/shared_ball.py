"""Two real servers share a ball that an NPC on either can push, before and after a kill -9 of the daemon."""

import math

REPORT = "the ball and its object rest at "


def resting_place(servers):
    """Asks each server in turn, and checks that they agree."""
    places = []
    for server in servers:
        reports = server.log().count(REPORT)
        server.console("report")
        server.wait_for(REPORT, reports + 1)
        places.append([float(word) for word in server.log().rsplit(REPORT, 1)[1].split()[:3]])
    assert math.dist(*places) < 0.005 and abs(places[0][2] - 10.5) < 0.01, places
    return places[0]


def push_both_ways(east, west):
    for pusher, other, name, way in ((east, west, "east", 1), (west, east, "west", -1)):
        before = resting_place((pusher, other))
        hits = east.log().count(f"pushed from {name}")
        pusher.console("push")
        east.wait_for(f"pushed from {name}", hits + 1)
        assert (resting_place((pusher, other))[0] - before[0]) * way > 1


def run(lab):
    daemon = lab.daemon()
    east, west = servers = [
        lab.server(config={"3dandreas": {"daemon": daemon.address, "space": "pitch", "name": name},
                           "test": {"expected_errors": ["lost the daemon"]}},
                   defines={"OWNER": int(name == "east")}).start()
        for name in ("east", "west")]
    for server in servers:
        server.wait_for("has the ball")
    push_both_ways(east, west)

    before = resting_place(servers)
    daemon.kill()
    for server in servers:
        server.wait_for("connection lost")
    daemon.start()
    for server in servers:
        server.wait_for("connection restored")
    assert math.dist(resting_place(servers), before) < 0.005
    push_both_ways(east, west)

    assert "a body went" not in west.log() and "pushed from" not in west.log()
    east.console("finish")
    east.finish()
    west.wait_for("a body went", 2)
    west.console("finish")
    west.finish()
