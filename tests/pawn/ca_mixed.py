"""colandreas.inc with a3d_solid in either order, through a gmx."""

from queries import put, world_db


def run(lab):
    for solid_first in (0, 1):
        server = lab.server(defines={"SOLID_FIRST": solid_first})
        put(server, "scriptfiles/3dandreas/world.db", world_db())
        server.start().wait_for("restart me")
        server.console("gmx")
        server.finish()
