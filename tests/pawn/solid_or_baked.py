"""A public server's maps give the same rays through a3d_solid as through the baker, on stand-in collision."""

import math
import random
import re
import shutil
from pathlib import Path

from lab import HERE, shared_data
from lab import run as execute
from queries import put
from stand_ins import boxes_cadb

GLOBAL_OBJECTS = 900
RAYS_PER_TARGET = 3


def read_calls(folder):
    text = "\n".join(path.read_text(errors="replace") for path in sorted(folder.rglob("*.map")))
    text = re.sub("//.*", "", text)
    calls = re.findall(r"(Create(?:Dynamic)?Object|RemoveBuildingForPlayer)\(([^()]*)\)", text)
    return [(name, [part.strip() for part in inside.split(",")]) for name, inside in calls]


def lopsided_box(model):
    """No turn maps it onto itself, and it holds its origin."""
    dice = random.Random(model)
    return [-dice.uniform(0.2, 1) for _ in "xyz"], [dice.uniform(1.2, 4) for _ in "xyz"]


def cast_rays(lab, database, calls, rays):
    rows = ",\n".join("{%.3f, %.3f, %.3f, %.3f, %.3f, %.3f}" % ray for ray in rays)
    (lab.folder / "rays.inc").write_text("new const Float:rays[][6] = {\n" + rows + "};\n")
    lines = (f"\t{name}({', '.join(parts)});\n" for name, parts in calls)
    (lab.folder / "calls.inc").write_text("".join(lines))
    source = Path(shutil.copy(HERE / "solid_or_baked.pwn", lab.folder))
    server = lab.server(source, {"a3d": {"database": "map"}})
    put(server, "map", database.read_bytes())
    server.start().finish()
    lines = (server.folder / "scriptfiles/rays.txt").read_text().splitlines()
    return [[float(word) for word in line.split()] for line in lines], server.log()


def agree(a, b):
    """Each is a point and a normal, or empty for a miss."""
    if not a or not b:
        return a == b
    return math.dist(a[:3], b[:3]) < 0.005 and math.dist(a[3:], b[3:]) < 0.001


def run(lab):
    folder = shared_data("map-scripts")
    calls = read_calls(folder)
    objects = [parts for name, parts in calls if name.startswith("Create")]
    removals = [parts[1:] for name, parts in calls if name.startswith("Remove")]
    assert len(objects) == 4141 and len(removals) == 86
    calls = [(name, ["playerid", *parts[1:]] if name.startswith("Remove") else parts)
             for name, parts in calls]
    # The pool holds too few for them all.
    calls = [("CreateDynamicObject" if name == "CreateObject" and index >= GLOBAL_OBJECTS else name, parts)
             for index, (name, parts) in enumerate(calls)]

    used = {int(parts[0]) for parts in objects}
    removed = {int(parts[0]) for parts in removals} - {-1}
    lacking = {model for model in used - removed if model % 50 == 0}
    buildings = [(int(model), (float(x) + aside, float(y), float(z)))
                 for model, x, y, z, _ in removals if int(model) != -1 for aside in (0, 30)]
    base, baked = lab.folder / "base.cadb", lab.folder / "baked.a3dmap"
    boxes = {model: lopsided_box(model) for model in (used | removed) - lacking}
    base.write_bytes(boxes_cadb(boxes, buildings))
    execute(lab.program("a3dctl"), "map", "build", "-o", baked, base, folder)

    dice = random.Random(18)
    rays = []
    for point in [[float(part) for part in parts[1:4]] for parts in objects] + [at for _, at in buildings]:
        for _ in range(RAYS_PER_TARGET):
            rays.append(tuple(n + dice.uniform(-reach, reach) for reach in (12, 0.1) for n in point))
    theirs, _ = cast_rays(lab, baked, [], rays)
    ours, log = cast_rays(lab, base, calls, rays)

    assert len(ours) == len(theirs) == len(rays) and sum(map(bool, theirs)) > 0.8 * len(rays)
    apart = [(ray, a, b) for ray, a, b in zip(rays, ours, theirs) if not agree(a, b)]
    assert not apart, f"{len(apart)} of {len(rays)} rays differ, such as {apart[:5]}"
    logged = re.findall(r"a3d_solid failed for model (\d+)", log)
    assert lacking and sorted(map(int, logged)) == sorted(lacking)
    print(f"# {len(rays)} rays agree, of which {sum(map(bool, ours))} hit")
