"""a3d_solid, also through a killed daemon and a restart. It must compile with the streamer's tags too."""

import os
import signal

from lab import HERE, Failure
from stand_ins import with_boxes

BOXES = {1001: ((-1, -1, -1), (1, 1, 1)), 1002: ((0, -0.125, 0), (4, 0.125, 3)),
         1003: ((-1, -1, -2), (1, 1, 2)), 1004: ((-1, -1, -3), (1, 1, 3))}


def compile_includes(server, *names):
    source = server.folder / "includes.pwn"
    source.write_text("".join(f"#include <{name}>\n" for name in names) + "new x, speed, type;\n"
                      "main() { DestroyObject(CreateObject(x + speed + type, 0, 0, 0, 0, 0, 0)); }\n")
    server.compile(source, "gamemodes", {})


def check_orders_of_includes(server):
    compile_includes(server, "open.mp", "a3d_solid")
    compile_includes(server, "open.mp", "streamer", "3DAndreas", "colandreas", "a3d_solid", "a3d_solid")
    try:
        compile_includes(server, "open.mp", "a3d_solid", "streamer")
    except Failure as failure:
        assert 'undefined symbol "include_streamer_before_a3d"' in str(failure)
    else:
        raise Failure("the streamer's include compiled after a3d_solid")


def run(lab):
    server = with_boxes(lab.server(defines={"STREAMER_ENABLE_TAGS": 1}), BOXES, [(1001, (500, 0, 0))])
    server.compile(HERE / "solid.pwn", "gamemodes", {})
    check_orders_of_includes(server)
    server.start().wait_for("kill the daemon")
    os.kill(server.private_daemon(), signal.SIGKILL)
    server.finish()
    for line in ("a3d_solid failed for model 4000: the map has no collision for it",
                 "worlds times its interiors are over the limit of 1024"):
        assert server.log().count(line) == 1, line
