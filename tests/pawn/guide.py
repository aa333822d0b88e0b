"""The guide's first script compiles and does what it says."""

import re

from lab import SOURCE


def run(lab):
    script = re.search(r"```pawn\n(.*?)```", (SOURCE / "docs/scripting/guide.md").read_text(), re.DOTALL).group(1)
    path = lab.folder / "guide.pwn"
    ending = '\tCheckNear(z, 3.208, 0.006, "it rests on the static");\n\tFinish();'
    path.write_text(script.replace("<open.mp>", "<check>").replace("\tball = INVALID_PHYSIC_ID;", ending))
    server = lab.server(path)
    server.start().finish()
    assert server.log().count("bounce at") > 3
