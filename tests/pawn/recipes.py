"""Three recipes. The server is killed once and shut down once, and the loot stays as it lay."""

import re

from lab import wait_until
from stand_ins import with_boxes

GROUND = 1000
BOXES = {GROUND: ((-100, -100, -1), (100, 100, 0)), 19377: ((-0.125, -5, -5), (0.125, 5, 5)),
         1308: ((-0.25, -0.25, 0), (0.25, 0.25, 8)), 980: ((-5.75, -0.125, -2.7), (5.75, 0.125, 2.7)),
         1498: ((0, -0.0625, 0), (1.5, 0.0625, 2.5))}
PLACEMENTS = [(GROUND, (2480, -1660, 12.3)), (1308, (2510, -1650, 12.5)), (1308, (2512, -1650, 12.5))]


def run(lab):
    server = with_boxes(lab.server(), BOXES, PLACEMENTS).start()
    server.wait_for("check: finished")
    assert "The gate is open." in server.log()
    server.kill()
    wait_until(lambda: not lab.strays(), "the private daemon to go with its server")
    for count in (2, 3):
        server.start().wait_for("check: finished", count)
        server.stop()
    lists = [re.findall(r"item: (.*)", part) for part in server.log().split("check: finished")]
    assert len(lists[0]) == 11 and sorted(lists[0]) == sorted(lists[1]), lists
