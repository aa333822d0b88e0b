"""Every query native on a small world.db, once with the map in the server's process and once without."""

import struct

from lab import SOURCE, free_port, wait_until

GROUND, HOUSE, CRATE, BED = 1000, 1001, 1002, 1003
GRASS, STONE, WOOD = 9, 35, 43
BOX_FACES = [(0, 1, 2), (1, 3, 2), (4, 6, 5), (5, 6, 7), (0, 4, 1), (1, 4, 5),
             (2, 3, 6), (3, 7, 6), (0, 2, 4), (2, 6, 4), (1, 5, 3), (3, 5, 7)]
# Closed meshes, as their lowest and highest corner, and their surface.
MODELS = {GROUND: ((-50, -50, -1), (50, 50, 0), GRASS), HOUSE: ((-5, -5, 0.25), (5, 5, 8), STONE),
          CRATE: ((-0.5, -1, 0), (0.5, 1, 3), WOOD), BED: ((-50, -50, -1), (50, 50, 0), STONE)}
PLACEMENTS = [(GROUND, (0, 0, 0)), (HOUSE, (20, 0, 0)), (BED, (150, 0, -10))]
TOKEN = "a-token-for-the-test"


def corners(low, high):
    return [[(low, high)[index >> axis & 1][axis] for axis in range(3)] for index in range(8)]


def world_db(models=MODELS, placements=PLACEMENTS):
    """With a lake at z = -2 over BED, and another in the west, so that the open sea starts beyond both."""
    data = b"PHDB" + struct.pack("<5I", 1, 64, len(models), len(placements), 2)
    for row in range(64):
        name = b"GRASS_SHORT_LUSH" if row == GRASS else b"OTHER"
        data += bytes([len(name)]) + name + b"\4ROAD" + struct.pack("<2fI", 1, 0, (row == GRASS) << 20)
    for model, (low, high, surface) in models.items():
        data += struct.pack("<HBx10f", model, model == CRATE, *low, *high, 0, 0, 1.5, 2)
        if model == CRATE:
            data += struct.pack("<7f4x", 50, 40, 0.99, 0.25, 40, 0, 1)
        data += struct.pack("<2H2I", 0, 0, 8, len(BOX_FACES))
        data += struct.pack("<24h", *(round(128 * n) for corner in corners(low, high) for n in corner))
        data += b"".join(struct.pack("<3HB", *face, surface) for face in BOX_FACES)
    data += b"".join(struct.pack("<H2x7f", model, *place, 0, 0, 0, 1) for model, place in placements)
    for west in (100, -300):
        data += struct.pack("<B12f", 4, *[west, west + 100] * 2, -50, -50, 50, 50, *[-2] * 4)
    return data


def tower_dff():
    """The least that a .dff needs to hold a box of 2 by 2 by 12 m."""
    box = (-1, -1, 0, 1, 1, 12)
    body = bytes(24) + struct.pack("<10f3I6fB3x2I", 6.2, 0, 0, 6, *box, 0, 0, 1, *box, 51, 0, 0)
    data = b"COLL" + struct.pack("<I", len(body)) + body
    for section in (0x253F2FF, 3, 0x10):
        data = struct.pack("<3I", section, len(data), 0x1803FFFF) + data
    return data


def put(server, name, data):
    (server.folder / name).parent.mkdir(parents=True, exist_ok=True)
    (server.folder / name).write_bytes(data)


def put_models(server):
    put(server, "models/tower.dff", tower_dff())
    put(server, "models/tower.txd", b"The server reads no more than a checksum.")
    put(server, "models/bare.dff", struct.pack("<6I", 0x10, 12, 0x1803FFFF, 3, 0, 0x1803FFFF))


def run(lab):
    # The folder is spelled in another letter case than the default path.
    server = lab.server(config={"artwork": {"enable": True}}, defines={"MAP_AT_HAND": 1})
    put(server, "scriptfiles/3DAndreas/World.db", world_db())
    put_models(server)
    server.start().finish()
    assert "custom model -1002 has no collision: models/bare.dff" in server.log()

    folder = lab.folder / "maps"
    folder.mkdir()
    (folder / "world.db").write_bytes(world_db())
    # Over a Unix socket the daemon would pass its map along, so this server comes over TCP.
    address = f"tcp:127.0.0.1:{free_port()}"
    daemon = lab.daemon("--database", folder / "world.db", "--listen", address,
                        config={"models": str(SOURCE / "client-pawn/models.json"),
                                "tokens": [{"token": TOKEN}]})
    wait_until(lambda: "is ready" in daemon.log(), "the daemon")
    folder.rename(lab.folder / "out-of-reach")
    server = lab.server(config={"artwork": {"enable": True},
                                "3dandreas": {"daemon": address, "token": TOKEN}},
                        defines={"MAP_AT_HAND": 0})
    put_models(server)
    server.start().finish()
