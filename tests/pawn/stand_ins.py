"""A map in which boxes stand in for the game's models."""

import struct

from queries import BOX_FACES, corners, put


def boxes_cadb(boxes, placements=()):
    """`boxes` gives each model its lowest and highest corner. A placement is a model and a position."""
    data = b"cadf" + struct.pack("<2HI", 2, len(boxes), len(placements))
    for model, (low, high, *_) in boxes.items():
        data += struct.pack("<4H", model, 0, 0, len(BOX_FACES))
        points = corners(low, high)
        data += b"".join(struct.pack("<3f", *points[index]) for face in BOX_FACES for index in face)
    return data + b"".join(struct.pack("<H7f", model, *place, 0, 0, 0, 1) for model, place in placements)


def with_boxes(server, boxes, placements=()):
    put(server, "scriptfiles/colandreas/ColAndreas.cadb", boxes_cadb(boxes, placements))
    return server
