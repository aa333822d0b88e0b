"""On the map of queries.py with nothing placed, for the model of a solid object."""

from queries import put, world_db


def run(lab):
    server = lab.server()
    put(server, "scriptfiles/3dandreas/world.db", world_db(placements=[]))
    server.start().finish()
