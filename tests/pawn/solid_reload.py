"""The second map has a model that the first lacks."""

import subprocess

from queries import CRATE, MODELS, put, world_db

MAP = "scriptfiles/3dandreas/world.db"


def run(lab):
    server = lab.server()
    put(server, MAP, world_db({model: box for model, box in MODELS.items() if model != CRATE}))
    server.start().wait_for("waiting for a map")
    put(server, MAP, world_db())
    subprocess.run(["./a3dctl", "reload"], cwd=server.folder, check=True, capture_output=True)
    server.finish()
