"""The GPS example, on the roads of routes.py."""

from queries import put
from routes import MAP, world_db_with_paths


def run(lab):
    server = lab.server()
    put(server, MAP, world_db_with_paths())
    server.start()
    server.finish()
