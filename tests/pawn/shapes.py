"""Compounds from Pawn and from models.json, a hollow custom model and a truck's bed, through a kill -9."""

import json
import math
import struct

from queries import put

TABLE = {"shape": "compound", "mass": 20, "parts": [
    {"shape": "box", "size": [1.9, 1.0, 0.06], "offset": [0, 0, 0.77]},
    {"shape": "cylinder", "radius": 0.06, "height": 0.7, "offset": [0, 0, 0.39]},
    {"shape": "box", "size": [0.8, 0.5, 0.04], "offset": [0, 0, 0.02], "density": 5}]}


def bin_col(sides=16):
    """A COL record of version 1: a round bin of one sheet, 1 m wide and 1 m high, that stands on z = 0."""
    angles = [2 * math.pi * i / sides for i in range(sides)]
    points = [(math.cos(a) / 2, math.sin(a) / 2, z) for z in (0, 1) for a in angles] + [(0, 0, 0)]
    faces = []
    for i in range(sides):
        j = (i + 1) % sides
        faces += [(2 * sides, i, j), (i, j + sides, j), (i, i + sides, j + sides)]
    body = struct.pack("<22sH10f4I", b"bin", 0, 1, 0, 0, 0.5, -0.5, -0.5, 0, 0.5, 0.5, 1, 0, 0, 0,
                       len(points))
    body += b"".join(struct.pack("<3f", *point) for point in points) + struct.pack("<I", len(faces))
    body += b"".join(struct.pack("<4I", *face, 0) for face in faces)
    return b"COLL" + struct.pack("<I", len(body)) + body


def haul():
    """An NPC's recording of a drive north: it gains 3 m/s each second for 3 s, and loses them again."""
    data = struct.pack("<2I", 1000, 1)
    for milliseconds in range(0, 6500, 30):
        time = min(milliseconds / 1000, 6)
        way, speed = (1.5 * time**2, 3 * time) if time < 3 else (27 - 1.5 * (6 - time)**2, 3 * (6 - time))
        data += struct.pack("<I4H4f3f3ff5BHI", milliseconds, 1, 0, 0, 8, 1, 0, 0, 0, 0, way, 1.4,
                            0, speed / 50, 0, 1000, 100, *[0] * 6)
    return data


def run(lab):
    (lab.folder / "models.json").write_text(json.dumps({"2115": TABLE}))
    daemon = lab.daemon("--models", str(lab.folder / "models.json"))
    server = lab.server(config={"a3d": {"daemon": daemon.address},
                                "test": {"expected_errors": ["lost the daemon", "cannot use the daemon"]}})
    put(server, "models/bin.col", bin_col())
    put(server, "npcmodes/recordings/haul.rec", haul())
    server.start().wait_for("all is loaded")
    daemon.kill()
    daemon.start()
    server.finish()
