"""Routes on a world.db of version 2, which a running server takes by a reload, with a models.json."""

import struct
import subprocess

from queries import put, world_db

MAP = "scriptfiles/3dandreas/world.db"

# A road runs east along y = -30 from x = -40 to 900. At x = 0 another leaves it, north to y = 400.
ROAD_NODES = [(-40, -30, 0), (0, -30, 0), (450, -30, 0), (900, -30, 0), (0, 400, 0)]
ROAD_LINKS = [(0, 1), (1, 2), (2, 3), (1, 4)]


def graph(nodes, links):
    """All two-way."""
    targets = [[b if a == node else a for a, b in links if node in (a, b)] for node in range(len(nodes))]
    starts = [sum(map(len, targets[:node])) for node in range(len(nodes) + 1)]
    return (struct.pack("<2I", len(nodes), starts[-1])
            + b"".join(struct.pack("<3f2x", *node) for node in nodes)
            + struct.pack(f"<{len(starts)}I", *starts)
            + b"".join(struct.pack("<IfBx", target, 0, 1) for each in targets for target in each))


def world_db_with_paths(nodes=ROAD_NODES, links=ROAD_LINKS):
    return b"PHDB" + struct.pack("<I", 2) + world_db()[8:] + graph(nodes, links) + graph([], [])


def run(lab):
    server = lab.server(config={"test": {"expected_errors": ["keeping the old map and models"]}})
    put(server, MAP, world_db())
    server.start().wait_for("waiting for paths")
    put(server, MAP, world_db_with_paths())
    put(server, "scriptfiles/3dandreas/models.json", b'{\r\n// Heavier.\r\n"1002": {"mass": 77,},\r\n}')
    subprocess.run(["./a3dctl", "reload"], cwd=server.folder, check=True, capture_output=True)
    server.finish()
    assert "models.json: the file is skipped: line 1" in server.log()
