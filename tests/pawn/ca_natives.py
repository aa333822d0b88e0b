"""colandreas.inc on a .cadb at ColAndreas' own path, and on a world.db, which has water."""

import struct

from queries import BOX_FACES, MODELS, PLACEMENTS, corners, put, put_models, world_db


def cadb(models=MODELS, placements=PLACEMENTS):
    data = b"cadf" + struct.pack("<2HI", 2, len(models), len(placements))
    for model, (low, high, _) in models.items():
        data += struct.pack("<4H", model, 0, 0, len(BOX_FACES))
        points = corners(low, high)
        data += b"".join(struct.pack("<3f", *points[index]) for face in BOX_FACES for index in face)
    return data + b"".join(struct.pack("<H7f", model, *place, 0, 0, 0, 1) for model, place in placements)


def run(lab):
    databases = {"colandreas/ColAndreas.cadb": cadb(), "3dandreas/world.db": world_db()}
    for has_water, (path, data) in enumerate(databases.items()):
        server = lab.server(defines={"HAS_WATER": has_water})
        put(server, f"scriptfiles/{path}", data)
        put_models(server)
        server.start().finish()
