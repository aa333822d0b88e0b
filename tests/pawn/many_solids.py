"""50,000 streamer objects of 2,000 models, with a3d_solid and without. The times are for people to read."""

import re
from pathlib import Path

from stand_ins import with_boxes

BOXES = {model: ((-1, -1, -1), (1, 1, 1)) for model in range(1000, 3000)}


def run(lab):
    for solid in (0, 1):
        server = with_boxes(lab.server(defines={"SOLID": solid}), BOXES)
        server.start().wait_for("check: finished")
        nanoseconds = int(Path(f"/proc/{server.process.pid}/schedstat").read_text().split()[0])
        server.stop()
        print(f"# {('without', 'with')[solid]} a3d_solid:", *re.findall(r"took (.*)", server.log()))
        print(f"#   the server's thread has used {nanoseconds / 1e6:.0f} ms in all")
