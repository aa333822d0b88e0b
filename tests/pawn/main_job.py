"""The main job, on a real mesh and with no setting but the map's path.

The mesh is read here too, by other code than a3d's, so that the script knows where the ground must be.
"""

import struct

from lab import run as run_command, shared_data

MESH = "wild-west/castles/a/keep.col"
PLACE = (1000, 2000, 10)
# Two spots on the keep's roof, from its origin.
SPOTS = {"BALL": (3, 2), "CRATE": (-3, 1)}


def read_triangles(path):
    """Of a COL2 or COL3 file with one record."""
    data = path.read_bytes()
    count, = struct.unpack_from("<H", data, 76)
    vertices, faces = (4 + offset for offset in struct.unpack_from("<2I", data, 96))
    return [[[unit / 128 for unit in struct.unpack_from("<3h", data, vertices + 6 * index)]
             for index in struct.unpack_from("<3H", data, faces + 8 * face)] for face in range(count)]


def top_at(triangles, x, y):
    heights = []
    for a, b, c in triangles:
        weights = [(p[0] - x) * (q[1] - y) - (q[0] - x) * (p[1] - y) for p, q in ((b, c), (c, a), (a, b))]
        if sum(weights) != 0 and all(weight / sum(weights) >= 0 for weight in weights):
            heights.append((weights[0] * a[2] + weights[1] * b[2] + weights[2] * c[2]) / sum(weights))
    return max(heights)


def build_map(lab):
    path = lab.folder / "keep.a3dmap"
    run_command(lab.program("a3dctl"), "map", "build", "-o", path,
                f"5000={shared_data(MESH)}@{','.join(map(str, PLACE))}")
    return path


def spots_on_the_ground():
    """In tenths of a millimetre, since the compiler's command line takes only integers."""
    triangles = read_triangles(shared_data(MESH))
    return {f"{name}_{axis}": round(10000 * (origin + offset))
            for name, (x, y) in SPOTS.items()
            for axis, origin, offset in zip("XYZ", PLACE, (x, y, top_at(triangles, x, y)))}


def run(lab):
    server = lab.server(config={"3dandreas": {"database": build_map(lab)}}, defines=spots_on_the_ground())
    server.start().finish()
    assert "[Warning] [a3d]" not in server.log()
