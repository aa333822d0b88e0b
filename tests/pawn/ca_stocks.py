"""The 29 functions of colandreas.inc, with the streamer and water, and with neither."""

from ca_natives import cadb
from queries import CRATE, MODELS, PLACEMENTS, put, world_db

BARRIER, BREAKABLE = 4515, 17968


def run(lab):
    models = {**MODELS, BARRIER: MODELS[CRATE], BREAKABLE: MODELS[CRATE]}
    placements = [*PLACEMENTS, (BARRIER, (-40, 0, 0)), (BREAKABLE, (-40, 10, 0))]
    databases = {"colandreas/ColAndreas.cadb": cadb, "3dandreas/world.db": world_db}
    for whole, (path, make) in enumerate(databases.items()):
        server = lab.server(defines={"WHOLE": whole}, config={"test": {"streamer": bool(whole)}})
        put(server, f"scriptfiles/{path}", make(models, placements))
        server.start().finish()
        assert server.log().count("water.dat") == 1 - whole
        assert server.log().count("CA_FindZ_For2DCoord looks down from z = 700") == 1
