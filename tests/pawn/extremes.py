"""Absurd numbers in queries and setters, on the small map of queries.py."""

from queries import put, world_db


def run(lab):
    # A busy machine must not pass for a daemon that hangs.
    server = lab.server(config={"3dandreas": {"timeout": 20000}})
    put(server, "scriptfiles/3dandreas/world.db", world_db())
    server.start().finish()
