"""Solid objects among the other features, and through a reload that gives a model collision."""

from queries import CRATE, HOUSE, MODELS, PLACEMENTS, put, world_db

LATE = 1500
PATH = "scriptfiles/3dandreas/world.db"


def run(lab):
    first = world_db()
    second = world_db({**MODELS, LATE: MODELS[CRATE]}, [*PLACEMENTS, (HOUSE, (-20, 30, 0))])
    server = lab.server()
    put(server, PATH, first)
    put(server, "scriptfiles/second.db", second)
    put(server, "scriptfiles/first.db", first)
    server.start().finish()
