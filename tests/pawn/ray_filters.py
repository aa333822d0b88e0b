"""Filters on rays, and random places, on the map of queries.py."""

from queries import put, world_db


def run(lab):
    server = lab.server()
    put(server, "scriptfiles/3dandreas/world.db", world_db())
    server.start().finish()
